"""Run one of Kim et al.'s systems, or the default, on a benchmark, and store the run for nbs/reproduce.

    python benchmarks/proto_paper.py sinitic paper --seeds 0,1,2

The set's own test rows are hidden. Without --batch-size and --epochs, a network is trained as Tables 5 and 6 say,
which takes hours on the Romance sets. An interrupted run resumes.
"""

import argparse
import sys
from dataclasses import replace
from pathlib import Path

from proto_tables import LARGE, read_known

from histling.common.cache import get_cache_directory
from histling.proto.ensemble.methods import METHODS, Method
from histling.proto.experiments import compare, summarise
from histling.proto.neural.recipes import PRESETS, override_budget

RESULTS = Path(__file__).parents[1] / "nbs/reproduce/results/kim"
# The features that the paper reports in Tables 3 and 7.
FEATURES = {
    "svm": {"sinitic": "PosStr", "romance_phon": "PosStrIni", "romance_orth": "PosStr"},
    "corpar": {"sinitic": "none", "romance_phon": "Ini", "romance_orth": "PosStrIni"},
}


def build_published_method(dataset, name, batch_size=None, epoch_count=None, effort=1):
    "A method with the settings that the paper gives it on this set."
    if name not in ("paper", "rnn"):
        return Method(name, effort, features=FEATURES.get(name, {}).get(dataset))
    dataset = "sinitic" if dataset == "wikihan" else dataset
    recipe = PRESETS[f"rnn_{dataset}" if name == "rnn" else f"transformer_{dataset.split('_')[0]}"]
    if batch_size or epoch_count:
        schedule = recipe.schedule
        recipe = override_budget(recipe, batch_size or schedule.batch_size, epoch_count or schedule.n_epochs)
    return Method(name, effort, recipe)


def run_and_store(dataset, label, method, seeds):
    table, orthographic = read_known(dataset), dataset == "romance_orth"
    runs = compare(
        table, {label: method}, seeds, orthographic=orthographic, folder=get_cache_directory() / "runs"
    )
    command = " ".join(["python", f"benchmarks/{Path(sys.argv[0]).name}", *sys.argv[1:]])
    for run in runs:
        replace(run, command=command).save(RESULTS / f"{dataset}_{label}_{run.seed}.json")
    return runs


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("dataset", choices=LARGE)
    parser.add_argument("method", choices=METHODS)
    parser.add_argument("--seeds", default="0")
    parser.add_argument("--batch-size", type=int)
    parser.add_argument("--epochs", type=int)
    parser.add_argument("--effort", type=float, default=1)
    parser.add_argument("--label", help="the name under which to store the run, if not the method's")
    arguments = parser.parse_args()
    method = build_published_method(
        arguments.dataset, arguments.method, arguments.batch_size, arguments.epochs, arguments.effort
    )
    seeds = [int(seed) for seed in arguments.seeds.split(",")]
    runs = run_and_store(arguments.dataset, arguments.label or arguments.method, method, seeds)
    print(summarise(runs).dropna(axis=1).round(4).to_string())


if __name__ == "__main__":
    main()
