"""Accuracy floors for the default Reconstructor: 100 sets to train on, and 500 others to test on.

Each limit on the edit distance lies between the worst measured seed and 1.15 times the result of seed 0. Another
processor's rounding changes less than another seed does. After an improvement, tighten the limits.
"""

from dataclasses import replace
from random import Random
from statistics import fmean

import pytest

from histling import Reconstructor, read_cognates
from histling.proto.ensemble.folds import get_split_indices
from histling.proto.metrics import score
from histling.proto.simulation import simulate_family

TRAINING_SET_COUNT, TEST_SET_COUNT = 100, 500


def fit_default_reconstructor(table, seed=0):
    "The fitted model, and the test sets."
    model = Reconstructor(seed=seed, device="cpu").fit(table.take(range(TRAINING_SET_COUNT)))
    return model, table.take(range(TRAINING_SET_COUNT, len(table)))


def predict_all(model, table):
    predictions = model.predict(table.blanked(range(len(table))))
    return predictions.assign(form=predictions.segments.str.split().map(tuple))


def score_model(model, table):
    return score([entry.protoform for entry in table.sets], predict_all(model, table).form.tolist())


def read_romance_sample(data):
    table = read_cognates(data / "proto/splits/romance_phon.tsv", "Latin")
    training_indices, development_indices = get_split_indices(table, "train"), get_split_indices(table, "dev")
    return table.take(training_indices[:TRAINING_SET_COUNT] + development_indices[:TEST_SET_COUNT])


def simulate_table():
    return simulate_family(TRAINING_SET_COUNT + TEST_SET_COUNT, 4, unknown=0).table


def test_accuracy_on_romance(data):
    scores = score_model(*fit_default_reconstructor(read_romance_sample(data)))
    assert scores["ped"] < 1.80
    assert scores["accuracy"] > 0.18


@pytest.fixture(scope="module")
def simulated():
    return fit_default_reconstructor(simulate_table())


def test_accuracy_on_a_simulated_family(simulated):
    scores = score_model(*simulated)
    assert scores["ped"] < 0.35
    assert scores["accuracy"] > 0.73


def test_confidence_is_calibrated_for_one_reflex(simulated):
    model, table = simulated
    random = Random(0)
    sets = [replace(entry, reflexes=dict([random.choice([*entry.reflexes.items()])])) for entry in table.sets]
    full, thinned = predict_all(model, table), predict_all(model, replace(table, sets=tuple(sets)))
    is_exact = [form == entry.protoform for form, entry in zip(thinned.form, sets, strict=True)]
    assert thinned.confidence.mean() == pytest.approx(fmean(is_exact), abs=0.06)
    assert (thinned.confidence > full.confidence + 0.01).mean() < 0.1
