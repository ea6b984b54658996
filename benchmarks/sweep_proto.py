"""Time each step around the reconstruction model, on a usual table and on one ten times its size.

    python benchmarks/sweep_proto.py [STEP...]

The tables are simulated: 500 and 5,000 sets in 10 languages. The trees have 40 and 400 leaves. Each step runs in a fresh
process, after its imports and its input are ready. Time is processor time; memory is that process's peak, with its
libraries. The steps that need a model use a saved one, fitted briefly on the table's first 500 sets. The report includes
the predictions, audit and misfits that it shows.
"""

import argparse
import resource
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
lazy from pycldf import Wordlist

import histling as hl
from histling.proto import correspondences, dendrograms, exports, metrics
from histling.proto.cognates import spell
from histling.proto.comparative.trees import build_consensus_tree, quartet_distance
from histling.proto.error_analysis import find_errors
from histling.proto.segments import split_segments
from histling.proto.simulation import simulate_family

NO_PREDICTIONS = pd.DataFrame(columns=["id", "segments", "confidence"])


def write_inputs(directory):
    table = simulate_family(500 * int(directory.name), 10).table
    table.cells.to_csv(directory / "table.csv", index=False)
    exports.write_filled_xlsx(table, NO_PREDICTIONS, directory / "table.xlsx")
    exports.write_wordlist(table, NO_PREDICTIONS, directory / "wordlist.tsv")
    words = pd.read_csv(directory / "wordlist.tsv", sep="\t", dtype=str, keep_default_na=False).to_dict(
        "records"
    )
    dataset = Wordlist.in_dir(directory / "cldf")
    dataset.add_component("CognateTable")
    names = {"ID": "ID", "Language_ID": "DOCULECT", "Parameter_ID": "CONCEPT", "Form": "FORM"}
    dataset.write(
        FormTable=[
            {name: word[key] for name, key in names.items()} | {"Segments": word["TOKENS"].split()}
            for word in words
        ],
        CognateTable=[
            {"ID": word["ID"], "Form_ID": word["ID"], "Cognateset_ID": word["COGID"]} for word in words
        ],
    )


def write_model(directory):
    table = hl.read_cognates(directory / "table.csv")
    with ThreadPoolExecutor(1) as executor:
        hl.Reconstructor(effort=0.2, executor=executor).fit(table.take(range(500))).save(directory / "model")


def prepare_reading(name):
    return lambda directory, table, scale: partial(hl.read_cognates, directory / name)


def prepare_scoring(function):
    def prepare_inputs(directory, table, scale):
        sets = table.known().sets
        return partial(function, [s.protoform for s in sets], [next(iter(s.reflexes.values())) for s in sets])

    return prepare_inputs


def prepare_trees(function):
    return lambda directory, table, scale: partial(
        function, [simulate_family(1, 40 * scale, seed=s).tree for s in range(5)]
    )


def prepare_model(function):
    def prepare_inputs(directory, table, scale):
        return partial(function, hl.Reconstructor.load(directory / "model"), table, directory)

    return prepare_inputs


def segment_all(directory, table, scale):
    words = [spell(form) + "a" for entry in table.sets for form in entry.reflexes.values()]
    return lambda: [split_segments(word) for word in words]


def find_all_evidence(table):
    protoforms = [entry.protoform or next(iter(entry.reflexes.values())) for entry in table.sets]
    return correspondences.find_evidence(correspondences.find_correspondences(table), table, protoforms)


# Each step makes its input ready, and gives the call to time.
STEPS = {
    "read csv": prepare_reading("table.csv"),
    "read xlsx": prepare_reading("table.xlsx"),
    "read wordlist": prepare_reading("wordlist.tsv"),
    "read cldf": prepare_reading("cldf"),
    "segment": segment_all,
    "score": prepare_scoring(metrics.score),
    "score intervals": prepare_scoring(metrics.compute_score_intervals),
    "error analysis": prepare_scoring(find_errors),
    "evidence": lambda directory, table, scale: partial(find_all_evidence, table),
    "form distances": lambda directory, table, scale: partial(dendrograms.compute_form_distances, table),
    "quartet distance": prepare_trees(lambda trees: quartet_distance(*trees[:2])),
    "consensus": prepare_trees(build_consensus_tree),
    "write xlsx": lambda directory, table, scale: partial(
        exports.write_filled_xlsx, table, NO_PREDICTIONS, directory / "out.xlsx"
    ),
    "write wordlist": lambda directory, table, scale: partial(
        exports.write_wordlist, table, NO_PREDICTIONS, directory / "out.tsv"
    ),
    "predict": prepare_model(lambda model, table, directory: model.predict(table)),
    "audit": prepare_model(lambda model, table, directory: model.audit(table)),
    "misfits": prepare_model(lambda model, table, directory: model.misfits(table)),
    "report": prepare_model(lambda model, table, directory: model.to_html(table, directory / "report.html")),
}
# Inputs are made in processes of their own too, because a process inherits the peak memory of its parent.
SET_UP = {"inputs": write_inputs, "model": write_model}


def measure_step(step, directory):
    scale = int(directory.name)
    table = None if step.startswith("read") else hl.read_cognates(directory / "table.csv")
    call, started = STEPS[step](directory, table, scale), time.process_time()
    call()
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    print(time.process_time() - started, peak)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("steps", nargs="*", metavar="STEP", help=f"any of: {', '.join(STEPS)}")
    parser.add_argument("--inside", type=Path, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if unknown := set(arguments.steps) - set(STEPS) - set(SET_UP):
        parser.error(f"there is no step {min(unknown)!r}")
    if arguments.inside:
        (step,) = arguments.steps
        return SET_UP[step](arguments.inside) if step in SET_UP else measure_step(step, arguments.inside)
    steps = arguments.steps or list(STEPS)
    with TemporaryDirectory() as root:
        directories = [Path(root) / scale for scale in ("1", "10")]

        def run_step(directory, step):
            directory.mkdir(exist_ok=True)
            command = [sys.executable, __file__, "--inside", directory, step]
            return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout.split()

        for directory in directories:
            run_step(directory, "inputs")
            if {"predict", "audit", "misfits", "report"} & set(steps):
                run_step(directory, "model")
        print(f"{'step':18}{'usual, s':>10}{'MB':>7}{'ten times, s':>14}{'MB':>7}")
        for step in steps:
            (small, small_peak), (large, large_peak) = (
                map(float, run_step(directory, step)) for directory in directories
            )
            print(f"{step:18}{small:10.2f}{small_peak:7.0f}{large:14.2f}{large_peak:7.0f}", flush=True)


if __name__ == "__main__":
    main()
