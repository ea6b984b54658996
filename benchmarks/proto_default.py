"""Measure the default Reconstructor beside SVM and CorPaR, and store the results for nbs/reproduce.

    python benchmarks/proto_default.py                 # everything: about an hour and a half on two cores
    python benchmarks/proto_default.py large small     # the table of accuracy
    python benchmarks/proto_default.py small --only bai,purus --seeds 1

large      the four published test sets
small      cross-validation on the small tables, where a single network answers for each fold
quick      a quarter of the effort, beside the time that the paper's recipe takes on this machine
fresh      small training tables with many test sets: the whole ensemble's accuracy, calibration and time
audit      how many corrupted Bai protoforms reach the top of the audit
languages  time and memory as a simulated family grows to 300 languages

Finished runs are kept in the cache directory, so an interrupted benchmark resumes.
"""

import argparse
import resource
import sys
import time
from dataclasses import replace
from random import Random
from statistics import median
from unittest.mock import patch

import pandas as pd
import torch
from proto_paper import RESULTS, build_published_method, run_and_store
from proto_tables import LARGE, SMALL, compute_cached, read_known

from histling import Reconstructor
from histling.common.cache import get_cache_directory
from histling.proto.ensemble.calibration import compute_calibration_error
from histling.proto.ensemble.folds import get_split_indices, split_into_folds
from histling.proto.ensemble.methods import Method
from histling.proto.experiments import Trial, compare, get_cpu_seconds
from histling.proto.metrics import run_paired_test, score
from histling.proto.neural.recipes import build_default_recipe
from histling.proto.search import override_settings
from histling.proto.simulation import simulate_family

PEERS = ["svm", "corpar"]


def get_main_scores(gold, guesses):
    return score(gold, guesses)[["ped", "accuracy"]].to_dict()


def get_peer_scores(runs):
    return {f"{run.method}_{name}": run.scores[name] for run in runs for name in ("ped", "accuracy")}


def compare_with_peers(table, parts, guesses):
    "The scores of our guesses, by set id, and of the peers on the same parts."
    tested = [table.sets[i] for part in parts for i in part]
    gold, actual = [entry.protoform for entry in tested], [guesses[entry.id].split() for entry in tested]
    runs = [Trial(table, parts, Method(peer), folder=get_cache_directory() / "runs").run() for peer in PEERS]
    best = min(runs, key=lambda run: run.scores["ped"])
    test = run_paired_test(gold, actual, [best.predictions[entry.id].split() for entry in tested]).loc["ped"]
    gain = {"fewer_edits": 1 - test["first"] / test["second"], "p_value": test["p_value"]}
    return {"n_tested": len(tested), **get_main_scores(gold, actual), **get_peer_scores(runs), **gain}


def summarise_run(run):
    scores = {name: run.scores[name] for name in ["ped", "accuracy", "calibration_error"]}
    return {"n_tested": len(run.predictions), **scores, "cpu_seconds": run.cpu_seconds}


def measure_large(name, seed):
    (run,) = run_and_store(name, "default", Method(), [seed])
    peers = [run_and_store(name, peer, build_published_method(name, peer), [0])[0] for peer in PEERS]
    best = min(peer.scores["ped"] for peer in peers)
    return summarise_run(run) | get_peer_scores(peers) | {"fewer_edits": 1 - run.scores["ped"] / best}


def cross_validate(name, seed):
    table, started = read_known(name), get_cpu_seconds()
    folds = split_into_folds(table, build_default_recipe(len(table)).n_members)
    # The same folds for every seed.
    with patch("histling.proto.ensemble.voting.choose_held_out_folds", return_value=folds):
        model = Reconstructor(seed=seed).fit(table)
    guesses = dict(model.held_out_[["id", "segments"]].to_numpy())
    return {"guesses": guesses, "folds": folds, "cpu_seconds": get_cpu_seconds() - started}


def measure_small(name, seed):
    run = compute_cached(cross_validate, name, seed)
    return compare_with_peers(read_known(name), run["folds"], run["guesses"]) | {
        "cpu_seconds": run["cpu_seconds"]
    }


def estimate_stock_seconds(table, recipe, set_count=200):
    "The paper's recipe on torch's own Transformer in float32, as its authors built it, from some steps of it."
    shape, schedule = recipe.shape, recipe.schedule
    sizes = shape.width, shape.n_heads, shape.n_encoder_layers, shape.n_decoder_layers, shape.feedforward
    network = torch.nn.Transformer(*sizes, dropout=shape.dropout)
    optimiser, sets = (
        torch.optim.Adam(network.parameters()),
        table.take(get_split_indices(table, "train")).sets,
    )
    seconds = []
    for step in range(max(5, set_count // schedule.batch_size)):
        batch, started = Random(step).sample(sets, schedule.batch_size), time.process_time()
        source_length = max(sum(len(form) + 2 for form in entry.reflexes.values()) for entry in batch)
        target_length = max(len(entry.protoform) + 1 for entry in batch)
        optimiser.zero_grad()
        network(
            *(torch.randn(n, len(batch), shape.width) for n in (source_length, target_length))
        ).sum().backward()
        optimiser.step()
        seconds.append(time.process_time() - started)
    return median(seconds) * schedule.n_epochs * len(sets) / schedule.batch_size


def estimate_paper_seconds(name):
    "The processor time of the paper's recipe: on torch's layers, and on ours, from what one more epoch takes."
    table, recipe = read_known(name), build_published_method(name, "paper").recipe
    short = {str(n): Method("paper", recipe=override_settings(recipe, {"n_epochs": n})) for n in (1, 2)}
    stock, (one_epoch, two_epochs) = estimate_stock_seconds(table, recipe), compare(table, short)
    actual = (two_epochs.cpu_seconds - one_epoch.cpu_seconds) * recipe.schedule.n_epochs
    return {"stock_paper_seconds": stock, "our_paper_seconds": actual}


def measure_quick(name, seed):
    table, folder = read_known(name), get_cache_directory() / "runs"
    (run,) = compare(
        table, {"quick": Method(effort=0.25)}, [seed], orthographic="orth" in name, folder=folder
    )
    return summarise_run(run) | compute_cached(estimate_paper_seconds, name)


def measure_fresh(name, seed):
    if name == "simulated_300":
        table, known_count = simulate_family(800, unknown=0).table, 300
    else:
        table, known_count = read_known("romance_phon"), 200
        table = table.take(get_split_indices(table, "train")[:known_count] + get_split_indices(table, "test"))
    part, started, wall = range(known_count, len(table)), get_cpu_seconds(), time.perf_counter()
    hidden = table.blanked(part)
    model = Reconstructor(seed=seed).fit(hidden)
    predictions = model.predict(hidden)
    times = {"cpu_seconds": get_cpu_seconds() - started, "wall_seconds": time.perf_counter() - wall}
    is_correct = predictions.segments == [" ".join(table.sets[i].protoform) for i in part]
    calibration_scores = {
        "estimated_accuracy": model.estimate_["accuracy"],
        "mean_confidence": predictions.confidence.mean(),
        "calibration_error": compute_calibration_error(predictions.confidence, is_correct),
    }
    return (
        compare_with_peers(table, [part], dict(predictions[["id", "segments"]].to_numpy()))
        | calibration_scores
        | times
    )


def measure_audit(name, seed):
    "Replace one segment in 5% of the protoforms by another, drawn by its frequency in the proto-language."
    table, random = read_known(name), Random(seed)
    sets, sounds = list(table.sets), [sound for entry in table.sets for sound in entry.protoform]
    corrupted = random.sample(range(len(sets)), round(0.05 * len(sets)))
    for i in corrupted:
        form = list(sets[i].protoform)
        position = random.randrange(len(form))
        form[position] = random.choice([sound for sound in sounds if sound != form[position]])
        sets[i] = replace(sets[i], protoform=tuple(form))
    table = replace(table, sets=tuple(sets))
    top = set(Reconstructor(seed=seed).fit(table).audit(table).id[: int(0.15 * len(sets))])
    detected_count = sum(sets[i].id in top for i in corrupted)
    return {"n_sets": len(sets), "n_corrupted": len(corrupted), "n_in_top_15_percent": detected_count}


def measure_languages(name, seed):
    family, started = simulate_family(300, int(name), n_laws=2), get_cpu_seconds()
    model = Reconstructor(seed=seed).fit(family.table)
    predictions, seconds = model.predict(family.table), get_cpu_seconds() - started
    gold = [family.protoforms[key] for key in predictions.id]
    peak = max(resource.getrusage(who).ru_maxrss for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return {
        "n_forms": sum(len(entry.reflexes) for entry in family.table.sets),
        **get_main_scores(gold, predictions.segments.str.split().tolist()),
        "cpu_seconds": seconds,
        "peak_gb_per_process": peak / (1e9 if sys.platform == "darwin" else 1e6),
    }


# Each part's tables, and its usual number of seeds.
PARTS = {
    "large": (measure_large, list(LARGE), 3),
    "small": (measure_small, list(SMALL), 3),
    "quick": (measure_quick, ["sinitic", "romance_phon"], 1),
    "fresh": (measure_fresh, ["simulated_300", "romance_200"], 1),
    "audit": (measure_audit, ["bai"], 1),
    "languages": (measure_languages, ["30", "300"], 1),
}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("parts", nargs="*", metavar="PART")
    parser.add_argument("--only", help="some of the part's tables, separated by commas")
    parser.add_argument("--seeds", type=int)
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(PARTS):
        parser.error(f"there is no part {min(unknown)!r}")
    command = " ".join(["python benchmarks/proto_default.py", *sys.argv[1:]])
    for part, (measure, names, seed_count) in PARTS.items():
        if arguments.parts and part not in arguments.parts:
            continue
        means = {}
        for name in arguments.only.split(",") if arguments.only else names:
            frame = pd.DataFrame([measure(name, seed) for seed in range(arguments.seeds or seed_count)])
            stored = frame.round(4).assign(command=command)
            stored.to_csv(RESULTS / f"{part}-{name}.csv", index_label="seed")
            means[name] = {"n_seeds": len(frame), **frame.mean()}
        print(part, pd.DataFrame(means).T.round(3).to_string(), sep="\n", end="\n\n", flush=True)


if __name__ == "__main__":
    main()
