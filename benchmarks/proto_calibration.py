"""Measure the default Reconstructor's calibration on whole sets and on sets thinned to one reflex.

    python benchmarks/proto_calibration.py [--only panoan,takanan] [--effort 1] [--seed 0]

The model trains on 150 random sets of a table, and is tested on up to 400 others that are related to none of them.
The rows "whole sets only" give the same networks one calibration for every reflex count. The calibration was designed
on other tables: Romance, Bai, Purus, Proto-Micronesian, WikiHan and a simulated family. Results are stored for the manual.
"""

import argparse
from dataclasses import replace
from itertools import chain
from random import Random

import numpy as np
import pandas as pd
from proto_paper import RESULTS
from proto_tables import read_known

from histling import Reconstructor
from histling.proto.cognates import is_exact_match
from histling.proto.ensemble.calibration import compute_calibration_error
from histling.proto.ensemble.folds import group_related_sets

TABLES = ["panoan", "takanan", "chuukic", "sinitic"]
TRAINING_SET_COUNT, MAX_TEST_SETS = 150, 400


def split_table(table, random):
    groups, training_indices = group_related_sets(table.sets), []
    random.shuffle(groups)
    while len(training_indices) < TRAINING_SET_COUNT:
        training_indices += groups.pop()
    return table.take(training_indices), table.take([*chain(*groups)][:MAX_TEST_SETS])


def thin_table(table, random):
    sets = [replace(entry, reflexes=dict([random.choice([*entry.reflexes.items()])])) for entry in table.sets]
    return replace(table, sets=tuple(sets))


def score_confidences(model, table):
    "Each set's confidence, and whether its reconstruction is an exact match."
    predictions = model.predict(table.blanked(range(len(table))))
    is_exact = map(is_exact_match, table.sets, predictions.segments.str.split(), strict=True)
    return predictions.confidence.fillna(0).to_numpy(), np.fromiter(is_exact, bool)


def measure_calibration(model, whole, thinned):
    row, confidences = {"set_count": len(whole)}, {}
    for name, table in {"whole": whole, "thinned": thinned}.items():
        confidences[name], is_exact = score_confidences(model, table)
        row[f"{name}_accuracy"], row[f"{name}_confidence"] = is_exact.mean(), confidences[name].mean()
        row[f"{name}_error"] = compute_calibration_error(confidences[name], is_exact)
    lost_reflexes = [len(entry.reflexes) > 1 for entry in whole.sets]
    return row | {"raised_share": (confidences["thinned"] > confidences["whole"])[lost_reflexes].mean()}


def measure_table(name, effort, seed):
    random = Random(seed)
    training, whole = split_table(read_known(name), random)
    model, thinned = Reconstructor(effort=effort, seed=seed).fit(training), thin_table(whole, random)
    rows = {"default": measure_calibration(model, whole, thinned)}
    calibration = model.system_.calibration_
    model.system_.calibration_ = replace(calibration, single_reflex=calibration.full)
    rows["whole sets only"] = measure_calibration(model, whole, thinned)
    return pd.DataFrame.from_dict(rows, orient="index").rename_axis("calibration")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--only", default=",".join(TABLES), help="tables, separated by commas")
    parser.add_argument("--effort", type=float, default=1)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    for name in arguments.only.split(","):
        frame = measure_table(name, arguments.effort, arguments.seed).round(4)
        frame.assign(effort=arguments.effort, seed=arguments.seed).to_csv(RESULTS / f"calibration-{name}.csv")
        print(name, frame.round(3).to_string(), sep="\n", flush=True)


if __name__ == "__main__":
    main()
