"""The Reconstructor as a user meets it: every method, odd tables, and tables of other families."""

import html
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from tiny_recipe import TINY_RECIPE

from histling import Reconstructor
from histling.common.errors import InputError
from histling.proto.cognates import CognateSet, CognateTable
from histling.proto.ensemble.methods import METHODS, RECIPES
from histling.proto.neural.encoding import END, PAD, build_padded_batch


@pytest.fixture(scope="module")
def syllables():
    """Monosyllables, which every method accepts."""
    words = [(c, v) for c in "ptkmns" for v in "aeiou"]
    sets = [
        CognateSet(str(i), None if i % 6 == 5 else word, {"A": word, "B": (*word, "n"), "C": word[1:]})
        for i, word in enumerate(words)
    ]
    return CognateTable("Proto", ("A", "B", "C"), tuple(sets))


@pytest.mark.parametrize("method", METHODS)
def test_every_method_predicts_audits_and_survives_saving(method, syllables, tmp_path):
    model = Reconstructor(method, effort=0.01 if method in RECIPES else 1).fit(syllables)
    predictions, audit = model.predict(syllables), model.audit(syllables)
    assert predictions.id.tolist() == ["5", "11", "17", "23", "29"]
    assert predictions.reconstruction.str.startswith("*").all() and predictions.confidence.between(0, 1).all()
    assert len(audit) == 25 and audit.disagreement.count() == model.estimate_["n_sets"] > 0
    assert model.predict(syllables.known()).empty and model.audit(syllables.unknown()).empty

    model.save(tmp_path / "model")
    copy = Reconstructor.load(tmp_path / "model")
    pd.testing.assert_frame_equal(copy.predict(syllables), predictions)
    pd.testing.assert_frame_equal(copy.audit(syllables), audit, atol=1e-4)
    assert copy.settings() == model.settings()


@pytest.mark.parametrize("method", ["default", "rnn", "random"])
def test_report_for_each_kind_of_method(method, syllables, tmp_path):
    model = Reconstructor(method, effort=0.01 if method in RECIPES else 1).fit(syllables)
    model.to_html(syllables, tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert f"{model.estimate_['accuracy']:.0%}" in page
    assert all(
        html.escape(form.removeprefix("*")) in page for form in model.predict(syllables).reconstruction
    )
    assert ("language embeddings" in page) == (method != "random")


def test_a_seed_repeats_and_another_differs(syllables):
    first, again, other = (
        Reconstructor(seed=s, recipe=TINY_RECIPE).fit(syllables).predict(syllables) for s in (1, 1, 2)
    )
    assert first.equals(again) and not first.equals(other)


def test_a_prediction_does_not_depend_on_the_other_sets_or_the_order_of_columns(syllables, tmp_path):
    model = Reconstructor(recipe=TINY_RECIPE).fit(syllables)
    model.save(tmp_path)
    last = syllables.sets[-1]
    alone = CognateTable(
        "Proto", ("C", "B", "A"), (replace(last, reflexes=dict(reversed(last.reflexes.items()))),)
    )
    expected = model.predict(syllables).tail(1).reset_index(drop=True)
    pd.testing.assert_frame_equal(Reconstructor.load(tmp_path).predict(alone), expected, atol=1e-4)


@pytest.mark.parametrize(
    "build_forms",
    [
        lambda i: (("a",), {"A": ("a",) * (1 + i)}),
        lambda i: (("a", "b"), {"A": ("x",) * (100 if i == 3 else 1 + i)}),
        lambda i: ((f"p{i}", "<end>"), {"AB"[i % 2]: (f"r{i}", "<pad>")}),
        lambda i: (("a", "b"), {"A": ("a", str(i))} if i % 10 else {}),
    ],
    ids=["one sound", "one very long form", "nothing recurs", "sets without reflexes"],
)
def test_odd_tables(build_forms):
    table = CognateTable(
        "P", ("A", "B", "Empty"), tuple(CognateSet(str(i), *build_forms(i)) for i in range(14))
    ).blanked([1])
    model = Reconstructor(recipe=TINY_RECIPE).fit(table)
    assert 0 < model.predict(table).confidence.item() < 1
    assert len(model.audit(table)) == 13
    assert np.isfinite(model.misfits(table).surprise).all()
    assert model.predict_reflexes(table).confidence.between(0, 1).all()


@pytest.mark.parametrize(
    "settings",
    [
        {"method": "svn"},
        {"effort": -1},
        {"effort": "high"},
        {"seed": 0.5},
        {"device": "tpu"},
        {"recipe": "big"},
    ],
)
def test_bad_settings(settings, syllables):
    with pytest.raises(InputError):
        Reconstructor(**settings).fit(syllables)


words = st.tuples(st.integers(0, 5), st.lists(st.integers(4, 9), min_size=1, max_size=6).map(tuple))


@given(st.lists(st.lists(words, min_size=1, max_size=4), min_size=1, max_size=4), st.integers(1, 8))
def test_padding_keeps_every_token(rows, multiple):
    batch = build_padded_batch(rows, torch.device("cpu"), add_start_token=False, multiple=multiple)
    assert batch.segments.shape[1] % multiple == 0
    for row, tokens in zip(rows, torch.stack(batch, dim=-1).tolist(), strict=True):
        expected = [
            [segment, language, i, len(form) - i]
            for language, form in row
            for i, segment in enumerate([*form, END])
        ]
        assert [token for token in tokens if token[0] != PAD] == expected


def test_copies_of_a_few_sets_are_too_few_to_learn_from(syllables):
    with pytest.raises(InputError, match="Only 4 of the 40 .* are not repeats"):
        Reconstructor(recipe=TINY_RECIPE).fit(syllables.take([0, 1, 2, 3] * 10))


@pytest.fixture(scope="module", params=["default", "random"])
def fitted(request, syllables):
    return Reconstructor(request.param, recipe=TINY_RECIPE if request.param == "default" else None).fit(
        syllables
    )


def rename_languages(table, names):
    sets = [
        replace(entry, reflexes={names[key]: form for key, form in entry.reflexes.items() if key in names})
        for entry in table.sets
    ]
    return CognateTable(table.proto, tuple(names.values()), tuple(sets))


@pytest.mark.parametrize(
    "operation", ["predict", "candidates", "audit", "misfits", "predict_reflexes", "to_html"]
)
def test_another_family_or_proto_language_is_refused(fitted, syllables, operation, tmp_path):
    arguments = [tmp_path / "report.html"] if operation == "to_html" else []
    other_proto = CognateTable("Proto-West", syllables.languages, syllables.sets)
    for table, message in [
        (other_proto, "reconstructs Proto, and the table's proto-language is Proto-West"),
        (other_proto.unknown(), "Proto-West"),
        (
            rename_languages(syllables, {"A": "A", "B": "Y", "C": "Z"}),
            "daughters are A, B, C, and the table's are A, Y, Z",
        ),
    ]:
        with pytest.raises(InputError, match=message):
            getattr(fitted, operation)(table, *arguments)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("names", "reflex_count"),
    [({"A": "A", "B": "B", "C": "C"}, 3), ({"A": "A", "B": "B", "C": "New"}, 2), ({"B": "B"}, 1)],
)
def test_new_and_missing_daughters_are_accepted_and_readable_reflexes_counted(
    fitted, syllables, names, reflex_count
):
    table = rename_languages(syllables, names)
    assert fitted.predict(table.unknown()).reflex_count.tolist() == [reflex_count] * 5
    assert fitted.audit(table).reflex_count.tolist() == [reflex_count] * 25


def test_results_use_the_authors_notation_and_ignore_boundaries(tmp_path):
    words = [(consonant, vowel) for consonant in "ptkmns" for vowel in "aeiou"]
    sets = [CognateSet(str(i), ("-", *word), {"A": word}) for i, word in enumerate(words)]
    table = CognateTable("Proto", ("A",), tuple(sets), spellings={"a": "ā"})
    Reconstructor("random").fit(table).save(tmp_path)
    model = Reconstructor.load(tmp_path)
    assert model.estimate_[["accuracy", "ped"]].tolist() == [1, 0] and model.held_out_.is_exact.all()
    blank_table = CognateTable("Proto", ("A",), (replace(sets[0], protoform=None),))
    assert model.predict(blank_table)[["reconstruction", "segments"]].iloc[0].tolist() == ["*pā", "p a"]
