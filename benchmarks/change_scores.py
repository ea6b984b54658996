"""Score one benchmark with one model, and store the result for the notebooks in nbs/reproduce.

python benchmarks/change_scores.py latinise
python benchmarks/change_scores.py dwug_de --model google-bert/bert-base-multilingual-uncased
python benchmarks/change_scores.py gems --corpus COHA --periods 1960-1969,1990-1999 --gold gems.csv
"""

import argparse
import json
import shlex
import sys
from pathlib import Path

import numpy as np
import pandas as pd

import histling as hl
from histling.change.adaptation import adapt
from histling.change.corpora.languages import get_default_model
from histling.change.corpora.spelling import fold_word
from histling.change.evaluation import evaluate, read_gold
from histling.change.model.loading import load_model
from histling.common.cache import get_cache_directory
from histling.datasets import locate

RESULTS = Path(__file__).parent.parent / "nbs/reproduce/results/card"
LANGUAGES = {
    **dict.fromkeys(["dwug_en", "semeval_eng", "semeval_eng_usages", "gems"], "en"),
    **dict.fromkeys(["dwug_de", "semeval_ger"], "de"),
    **dict.fromkeys(["latinise", "semeval_lat"], "la"),
    "semeval_swe": "sv",
}


def read_dataset_gold(dataset):
    return read_gold(locate("semeval_gold") / "eng" if dataset == "semeval_eng_usages" else locate(dataset))


def to_records(frame):
    return json.loads(frame.to_json(orient="records", double_precision=4))


def store_results(name, **results):
    """Write results, with the command that made them."""
    command = shlex.join(["python", f"benchmarks/{Path(sys.argv[0]).name}", *sys.argv[1:]])
    path = RESULTS / f"{name}.json"
    path.parent.mkdir(parents=True, exist_ok=True)
    lines = (f"{json.dumps(key)}: {json.dumps(value, ensure_ascii=False)}" for key, value in results.items())
    path.write_text("{" + ",\n".join([f'"command": {json.dumps(command)}', *lines]) + "}\n", "utf-8")


def compute_corpus_statistics(detector, model):
    """The columns of the paper's Table 5. Forms and contexts are those of the sampled uses."""
    tokenizer, texts, words = load_model(model)[0], detector.corpus_.texts, detector.evidence_.values()
    uses = pd.concat([word.uses for word in words])
    uses["form"] = [fold_word(texts[use.text][use.start : use.end]) for use in uses.itertuples()]
    headwords = [(word.uses.headword.iloc[0], word.uses.word.iloc[0][0].isupper()) for word in words]
    token_ids = [
        tokenizer.tokenize(f" {word.capitalize() if capital else word}") for word, capital in headwords
    ]
    return {
        "lower count": float(detector.scores_.filter(regex="^n_").min(axis=1).median()),
        "forms": float(uses.groupby("word").form.nunique().median()),
        "context": float(np.median([texts[text].count(" ") + 1 for text in uses.text])),
        "% whole": round(100 * float(np.mean([len(split) == 1 for split in token_ids])), 1),
        "vocabulary": len(tokenizer),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("dataset", choices=LANGUAGES)
    for name in ["model", "corpus", "periods", "gold"]:
        parser.add_argument(f"--{name}")
    parser.add_argument("--method", default="paper")
    parser.add_argument("--max-uses", type=int, default=200)
    parser.add_argument("--n-background", type=int)
    parser.add_argument("--epochs", type=float, default=0, help="of continued training")
    parser.add_argument("--setting", default="laptop", help="the directory of results to write to")
    args = parser.parse_args()

    language = LANGUAGES[args.dataset]
    corpus = hl.read_corpus(args.corpus or locate(args.dataset), periods=args.periods)
    gold = read_gold(args.gold) if args.gold else read_dataset_gold(args.dataset)
    model = base = args.model or get_default_model(language)
    name = f"{args.dataset}_{Path(base).name}"
    if args.epochs:
        model = get_cache_directory() / "adapted" / f"{name}_{args.epochs:g}"
        if not (model / "adaptation.json").exists():
            print(adapt(corpus, model, base, epochs=args.epochs))
    detector = hl.ChangeDetector(language, model, args.method, args.max_uses, args.n_background)
    scores = detector.fit(corpus, corpus.targets or list(gold.index)).scores_
    agreement = pd.DataFrame({column: evaluate(scores, gold, column) for column in ["score", "raw"]}).T
    print(name, args.method, agreement.to_string(), sep="\n")

    rated = scores.assign(gold=scores.word.map(gold))
    fifths = rated.groupby(pd.qcut(rated.score.rank(method="first"), 5))[["score", "gold"]].mean()
    common = {
        word: detector.substitutes(word, 6).groupby("period", sort=False).substitute
        for word in detector.evidence_
    }
    store_results(
        f"{args.setting}/{name}_{args.method}",
        dataset=args.dataset,
        model=Path(base).name,
        method=args.method,
        settings={"max_uses": args.max_uses, "epochs": args.epochs, "scaled": detector.scaled_},
        agreement=dict(zip(agreement.index, to_records(agreement), strict=True)),
        fifths=to_records(fifths),
        statistics=compute_corpus_statistics(detector, model),
        scores=to_records(scores.filter(regex="^(word|score|raw|q_value|n_.*)$")),
        background=to_records(detector.background_),
        substitutes={word: list(groups.agg(" ".join)) for word, groups in common.items()},
    )


if __name__ == "__main__":
    main()
