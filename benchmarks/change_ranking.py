"""Rank the words of three benchmarks by the default method, the paper's, and variants of the default.

python benchmarks/change_ranking.py
"""

import pandas as pd
from change_scores import LANGUAGES, read_dataset_gold, store_results, to_records

import histling as hl
from histling.change.evaluation import evaluate
from histling.change.measures.distances import compute_raw_scores
from histling.change.measures.fingerprint_distance import FingerprintDistance
from histling.datasets import locate

DATASETS = ["dwug_en", "dwug_de", "latinise"]


def score_variant(evidence, mask_weight, sample_size):
    documents = pd.factorize(evidence.uses.document, sort=True)[0]
    measure = FingerprintDistance(evidence.outputs.fingerprints, documents, sample_size, mask_weight)
    return compute_raw_scores(measure, evidence.document_labels)[0]


def main():
    methods, variants = {}, {}
    for dataset in DATASETS:
        corpus, gold = hl.read_corpus(locate(dataset)), read_dataset_gold(dataset)
        for method in ["paper", "default"]:
            detector = hl.ChangeDetector(LANGUAGES[dataset], method=method).fit(corpus)
            methods[method, dataset] = evaluate(detector.scores_, gold)
        for weight in [0, 0.25, 0.5, 1]:
            for size in [1, 50, 100, float("inf")]:
                raws = pd.Series(
                    {
                        word: score_variant(evidence, weight, size)
                        for word, evidence in detector.evidence_.items()
                    }
                )
                variants.setdefault(dataset, {})[f"mask weight {weight}, m = {size}"] = raws.corr(
                    gold, "spearman"
                )

    methods, variants = pd.DataFrame(methods).T.rename_axis(["method", "dataset"]), pd.DataFrame(variants)
    summary = methods.spearman.astype(float).unstack()[DATASETS]
    chosen = {dataset: variants.drop(columns=dataset).mean(axis=1).idxmax() for dataset in DATASETS}
    summary.loc["raw variant chosen on the other two"] = [variants[name][chosen[name]] for name in DATASETS]
    for table in (summary, variants):
        print(table.assign(mean=table.mean(axis=1)).round(3).to_string(), end="\n\n")
    print("Chosen on the other two:", chosen)
    store_results(
        "ranking",
        methods=to_records(methods.reset_index()),
        variants=to_records(variants.reset_index(names="variant")),
    )


if __name__ == "__main__":
    main()
