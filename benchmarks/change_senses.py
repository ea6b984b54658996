"""Compare induced senses with DWUG's clusters, and store those of plane and graft.

python benchmarks/change_senses.py
"""

import argparse

import pandas as pd
from change_scores import LANGUAGES, store_results, to_records
from sklearn.metrics import adjusted_rand_score

import histling as hl
from histling.common.tables import read_table
from histling.datasets import locate


def compute_rand_indices(detector, directory):
    """By word, the adjusted Rand index. Uses that the annotators set aside as noise are left out."""
    identifiers, indices = detector.corpus_.marked.set_index("text").identifier, {}
    for word, evidence in detector.evidence_.items():
        clusters = read_table(directory / "clusters/opt" / f"{word}.csv", quoted=False).set_index(
            "identifier"
        )
        gold = clusters.cluster.astype(int).reindex(identifiers[evidence.uses.text], fill_value=-1).to_numpy()
        indices[word] = adjusted_rand_score(gold[gold >= 0], evidence.sense_numbers[gold >= 0])
    return pd.Series(indices)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--model", help="for plane and graft")
    parser.add_argument("--max-uses", type=int, default=100)
    parser.add_argument("--setting", default="laptop", help="the directory of results to write to")
    args = parser.parse_args()

    agreement, examples = [], {}
    for method in ["paper", "default"]:
        for dataset in ["dwug_en", "dwug_de"]:
            detector = hl.ChangeDetector(LANGUAGES[dataset], method=method, max_uses=args.max_uses)
            indices = compute_rand_indices(detector.fit(hl.read_corpus(locate(dataset))), locate(dataset))
            agreement.append(
                {"method": method, "dataset": dataset, "n_words": len(indices), "ari": indices.mean()}
            )
        detector = hl.ChangeDetector(model=args.model, method=method, max_uses=args.max_uses)
        detector.fit(hl.read_corpus(locate("semeval_eng_usages")), ["plane", "graft"])
        for word, evidence in detector.evidence_.items():
            print(method, word, evidence.describe_senses().round(2).to_string(), sep="\n")
            examples[f"{word}, {method}"] = {
                "senses": to_records(evidence.describe_senses()),
                "uses": [" ".join(use) for use in evidence.other_words],
                "numbers": evidence.sense_numbers.tolist(),
            }
    print(pd.DataFrame(agreement).round(3).to_string(index=False))
    store_results(f"{args.setting}/senses", agreement=to_records(pd.DataFrame(agreement)), examples=examples)


if __name__ == "__main__":
    main()
