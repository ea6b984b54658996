"""What limits the paper's method on the Latin corpus: alignment, or the size of the sample?

python benchmarks/change_latin.py
"""

import numpy as np
import pandas as pd
from change_scores import read_dataset_gold, store_results, to_records

import histling as hl
from histling.change.measures.distances import compute_raw_scores
from histling.change.measures.substitute_distance import SubstituteDistance
from histling.datasets import locate


def is_correctly_aligned(corpus, use):
    """Without punctuation, this corpus's words and lemmas match one to one, which gives the true link."""
    before = corpus.texts[use.text][: use.start].split(" ")[:-1]
    index = sum(any(map(str.isalnum, word)) for word in before)
    return corpus.lemmas[use.text].lower().split()[index : index + 1] == [use.headword]


def score_subsample(evidence, use_count, k, random):
    periods = pd.factorize(evidence.uses.period)[0]
    kept = np.concatenate(
        [random.permutation(np.flatnonzero(periods == period))[:use_count] for period in (0, 1)]
    )
    return compute_raw_scores(
        SubstituteDistance(evidence.outputs.substitutes[kept, :k], periods[kept]), np.arange(2)
    )[0]


def main():
    corpus, gold, random = (
        hl.read_corpus(locate("latinise")),
        read_dataset_gold("latinise"),
        np.random.default_rng(0),
    )
    words = hl.ChangeDetector("la", method="paper", n_background=0).fit(corpus).evidence_
    is_aligned = [
        is_correctly_aligned(corpus, use) for evidence in words.values() for use in evidence.uses.itertuples()
    ]
    table = {}
    for use_count in [12, 25, 50, 100, 200]:
        draws = [
            pd.Series(
                {word: score_subsample(evidence, use_count, 5, random) for word, evidence in words.items()}
            )
            for _ in range(20)
        ]
        table[use_count] = pd.Series([raws.corr(gold, "spearman") for raws in draws]).agg(
            ["mean", "min", "max"]
        )
    table = pd.DataFrame(table).T.reset_index(names="uses a period")
    print(
        f"{np.mean(is_aligned):.2%} of {len(is_aligned)} uses are rightly aligned", table.round(3), sep="\n"
    )
    store_results(
        "latin",
        aligned=round(float(np.mean(is_aligned)), 4),
        n_uses=len(is_aligned),
        by_size=to_records(table),
    )


if __name__ == "__main__":
    main()
