"""What is each ingredient of the default Reconstructor worth? Stores the results for nbs/reproduce.

    python benchmarks/proto_ablation.py [--seeds 2]

One network learns from 200 random sets of a table, at the usual effort and at a quarter of it. It is tested on 200 to 400
others: as they are, and with only two of their reflexes. No test row is used, and each seed draws other sets. An interrupted
run resumes.
"""

import argparse
import time
from dataclasses import replace
from functools import cache
from itertools import product
from random import Random

import numpy as np
import pandas as pd
import torch
from proto_paper import RESULTS
from proto_tables import compute_cached, read_known

from histling.proto.ensemble.calibration import FEATURE_PRIORS
from histling.proto.ensemble.candidates import generate_candidates
from histling.proto.ensemble.folds import get_split_indices
from histling.proto.ensemble.members import train_members
from histling.proto.metrics import compute_edit_distance
from histling.proto.neural.encoding import Vocabulary
from histling.proto.neural.recipes import build_default_recipe
from histling.proto.search import override_settings
from histling.proto.simulation import simulate_family

TABLES = ["romance_phon", "bai", "sinitic", "micronesian", "no_gaps"]
VARIANTS = {
    "default": {},
    "no splicing": {"spliced": 0},
    "no reversed examples": {"reversed": 0},
    "no dropped daughters": {"dropped": 0},
    "no nearness": {"nearness": 0},
    "no reversed examples, and the paper's embeddings": {"reversed": 0, "context": False},
    "with an encoder layer": {"n_encoder_layers": 1},
}


@cache
def sample_table(name, seed):
    if name == "no_gaps":  # a simulated family in which every language has every word
        return simulate_family(600, 5, unknown=0, loss=0, seed=seed).table
    table = read_known(name)
    rows = sorted(set(range(len(table))) - set(get_split_indices(table, "test")))
    Random(seed).shuffle(rows)
    return table.take(rows[:600])


def measure_variant(name, seed, effort, settings):
    "The mean edit distance as usual, with two reflexes a set, and without the backward check."
    table, started = sample_table(name, seed), time.process_time()
    tested, recipe = (
        range(200, len(table)),
        override_settings(build_default_recipe(200).scale_epochs(effort), settings),
    )
    vocabulary = Vocabulary.from_table(table.blanked(tested))
    (member,) = train_members(table, vocabulary, [tested], recipe, seed, torch.device("cpu"))
    sets, seconds, random = table.take(tested).sets, time.process_time() - started, Random(seed)
    thinned = [
        replace(s, reflexes=dict(random.sample([*s.reflexes.items()], min(2, len(s.reflexes))))) for s in sets
    ]
    sparse = generate_candidates(
        [member.network], vocabulary, thinned, recipe.beam_width, recipe.writes_reflexes
    )

    full = [candidates for _, candidates in member.held_out]

    def compute_ped(results, backward=FEATURE_PRIORS["backward"]):
        guesses = [forms[np.argmax(scores @ [1, backward])] for forms, scores, _ in results]
        return np.mean(
            [compute_edit_distance(s.protoform, guess) for s, guess in zip(sets, guesses, strict=True)]
        )

    unchecked = {"ped": compute_ped(full, 0), "sparse_ped": compute_ped(sparse, 0), "cpu_seconds": seconds}
    return unchecked | {"ped": compute_ped(full), "sparse_ped": compute_ped(sparse)}, unchecked


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--seeds", type=int, default=2)
    rows = []
    for effort, seed, name, variant in product([0.25, 1], range(parser.parse_args().seeds), TABLES, VARIANTS):
        key = {"effort": effort, "table": name, "seed": seed, "variant": variant}
        checked, unchecked = compute_cached(measure_variant, name, seed, effort, VARIANTS[variant])
        rows.append(key | checked)
        if variant == "default":
            rows.append(key | unchecked | {"variant": "no backward check"})
    frame = pd.DataFrame(rows).round(4)
    frame.to_csv(RESULTS / "ablation.csv", index=False)
    print(frame.pivot_table(["ped", "sparse_ped"], "variant", "effort", sort=False).round(3).to_string())


if __name__ == "__main__":
    main()
