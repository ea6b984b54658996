"""Every setting changes the result or is refused, and `settings()` gives what ran."""

import pandas as pd
import pytest

import histling as hl
from histling.change.testing import build_miniature_corpus
from histling.common.errors import InputError

CORPUS = build_miniature_corpus()


def fit_detector(words=("plane",), **settings):
    return hl.ChangeDetector(**{"max_uses": 6, "cache": False, **settings}).fit(CORPUS, words)


def summarise_results(detector):
    return detector.scores_.to_csv() + detector.substitutes("plane", n=None).to_csv()


@pytest.mark.parametrize("method, words", [("default", ["plane"]), ("paper", ["plane"]), ("paper", None)])
def test_every_setting_changes_the_result(trained_model, method, words):
    baseline = fit_detector(words, model=trained_model, method=method)
    changes = {"max_uses": 7, "n_background": 10, "seed": 1, "k": 2, "factor": 1.01}
    changes["stop_words"] = ["the", baseline.substitutes("plane").substitute[0]]
    if method == "paper":
        changes["window"] = 1
    for name, value in changes.items():
        detector = fit_detector(words, model=trained_model, method=method, **{name: value})
        assert summarise_results(detector) != summarise_results(baseline), name


@pytest.mark.parametrize(
    "settings",
    [
        {"max_uses": 0},
        {"max_uses": 2.5},
        {"seed": -1},
        {"factor": 0.5},
        {"language": "klingon"},
        {"window": 10},
        {"factor": 3, "n_background": 0},
    ],
)
def test_an_invalid_or_ineffective_setting_is_refused_before_the_model_loads(settings):
    with pytest.raises(InputError, match=next(iter(settings))):
        fit_detector(model="no such model", **settings)


def test_a_window_beyond_the_models_length_is_refused(model):
    with pytest.raises(InputError, match="window must be at most 254"):
        fit_detector(model=model, method="paper", window=300)


@pytest.mark.parametrize("settings", [{}, {"method": "paper", "stop_words": ["The"]}, {"n_background": 0}])
def test_the_reported_settings_repeat_the_result(model, settings):
    detector = fit_detector(model=model, **settings)
    reported = detector.settings()
    assert reported["language"] == "en" and reported["precision"] != "auto" and reported["device"]
    assert reported.get("window") == (50 if detector.method == "paper" else None)
    detector.seed = 5
    assert detector.settings() == reported
    pd.testing.assert_frame_equal(fit_detector(**reported).scores_, detector.scores_)
