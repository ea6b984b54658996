"""Measure whether regularity under sound laws improves the ranking of candidate protoforms.

    python benchmarks/laws_ranking.py [NAME ...]

For each family the default Reconstructor and the laws learn from the same sets. The candidates for the
held-out sets are then ranked by log confidence plus a weight times one measure of regularity. The weight is
chosen on one half of the held-out sets and tested on the other, both ways round.
"""

import sys

import numpy as np
import pandas as pd
from proto_tables import read_known
from scipy.stats import binomtest

from histling import Reconstructor
from histling.proto.cognates import is_exact_match
from histling.proto.laws.cascades import Cascade, Lexicon
from histling.proto.results.law_accuracy import split_sets
from histling.proto.results.regularity import find_quick_laws

WEIGHTS = [0, 0.05, 0.1, 0.2, 0.4, 0.8, 1.6]
MAX_TEST_SETS = 300


def list_candidates(model, training, test):
    "The candidates for `test`, each with its number of regular reflexes and its reflexes' closeness."
    sets = {entry.id: entry for entry in test.sets}
    candidates = model.candidates(test.blanked(range(len(test))))
    forms = [tuple(segments.split()) for segments in candidates["segments"]]
    entries = [sets[set_id] for set_id in candidates["id"]]
    regular_counts, closeness = np.zeros(len(forms)), np.zeros(len(forms))
    for language, laws in find_quick_laws(training).items():
        indices = [index for index, entry in enumerate(entries) if language in entry.reflexes]
        lexicon = Lexicon((forms[index], entries[index].reflexes[language]) for index in indices)
        costs = Cascade.build(lexicon, laws).word_costs
        regular_counts[indices] += costs == 0
        closeness[indices] -= costs
    is_exact = list(map(is_exact_match, entries, forms, strict=True))
    return candidates.assign(regular_count=regular_counts, closeness=closeness, is_exact=is_exact)


def rerank_candidates(candidates, measure, weight):
    "Whether each set's best candidate is exact, when `measure` counts with `weight`."
    scores = np.log(candidates["confidence"].clip(1e-12)) + weight * candidates[measure]
    return candidates["is_exact"][scores.groupby(candidates["id"], sort=False).idxmax()].to_numpy()


def measure_ranking(model, training, test):
    "A row for each measure: the sets that reranking corrects and breaks."
    candidates, rows = list_candidates(model, training, test), []
    for measure in ["regular_count", "closeness"]:
        outcomes = np.array([rerank_candidates(candidates, measure, weight) for weight in WEIGHTS])
        before, after = outcomes[0], outcomes[0].copy()
        for half in (0, 1):
            after[half::2] = outcomes[outcomes[:, 1 - half :: 2].sum(axis=1).argmax(), half::2]
        rows.append(
            {
                "measure": measure,
                "sets": len(before),
                "before": before.mean(),
                "after": after.mean(),
                "corrected": int((after & ~before).sum()),
                "broken": int((before & ~after).sum()),
            }
        )
    return rows


def print_results(rows):
    frame = pd.DataFrame(rows)
    print(frame.round(3).to_string(index=False))
    for measure, (corrected, broken) in frame.groupby("measure")[["corrected", "broken"]].sum().iterrows():
        p_value = binomtest(corrected, corrected + broken).pvalue if corrected + broken else 1
        print(f"{measure}: {corrected} sets corrected and {broken} broken (sign test, p = {p_value:.2f})")


def measure_family(name):
    table = read_known(name)
    held_out_ids = {entry.id for entry in split_sets(table.sets, seed=0)[1][:MAX_TEST_SETS]}
    training, test = (
        table.take(index for index, entry in enumerate(table.sets) if (entry.id in held_out_ids) == is_test)
        for is_test in (False, True)
    )
    return [{"family": name} | row for row in measure_ranking(Reconstructor().fit(training), training, test)]


if __name__ == "__main__":
    names = sys.argv[1:] or ["purus", "bai", "micronesian", "romance_200"]
    print_results([row for name in names for row in measure_family(name)])
