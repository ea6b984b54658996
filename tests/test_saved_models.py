"""Saved models: every format opens, finds its training sets after edits, and replaces no foreign file.

The samples in `saved/` were trained on `saved/table.csv`, which is simulated.
"""

import json
import shutil
from dataclasses import replace
from pathlib import Path
from random import Random
from unittest.mock import patch

import pandas as pd
import pytest
from tiny_recipe import TINY_RECIPE

from histling import Reconstructor, read_cognates
from histling.common.errors import InputError, ModelError
from histling.proto.cognates import CognateSet, CognateTable
from histling.proto.ensemble import voting
from histling.proto.results.saving import FORMAT_VERSION

SAVED = Path(__file__).parent / "saved"
FORMATS = [f"format_{version}" for version in range(1, FORMAT_VERSION + 1)]


@pytest.fixture(scope="module")
def table():
    return read_cognates(SAVED / "table.csv")


@pytest.mark.parametrize("name", [*FORMATS, "format_2_baseline"])
def test_a_saved_model_predicts_as_it_did_and_survives_saving_over_itself(name, table, tmp_path):
    expected = pd.read_csv(SAVED / f"{name}.csv", dtype={"id": str})
    directory = shutil.copytree(SAVED / name, tmp_path / name)
    for _ in range(2):
        model = Reconstructor.load(directory, "cpu")
        pd.testing.assert_frame_equal(model.predict(table)[list(expected)], expected, atol=1e-3)
        audit = model.audit(table).dropna(subset="disagreement")
        assert dict(audit[["id", "segments"]].to_numpy()) == dict(
            model.held_out_[["id", "segments"]].to_numpy()
        )
        model.save(directory)
    assert json.loads((directory / "model.json").read_bytes())["format_version"] == FORMAT_VERSION


def get_auditing_members(directory, table):
    "For each row that is audited, by index, the members that audit it."
    model, members = Reconstructor.load(directory, "cpu"), {}
    indices = {entry.id: index for index, entry in enumerate(table.sets)}
    with patch.object(voting, "generate_candidates", wraps=voting.generate_candidates) as spy:
        model.audit(table)
    for call in spy.call_args_list:
        networks, _, entries, *_ = call.args
        members |= {
            indices[entry.id]: list(map(model.system_.networks_.index, networks)) for entry in entries
        }
    return members


def remove_reflex(entry, table):
    return replace(
        entry,
        reflexes=dict(
            [*entry.reflexes.items()][-2:] if len(entry.reflexes) > 2 else [*entry.reflexes.items()][-1:]
        ),
    )


def add_reflex(entry, table):
    language = next((language for language in table.languages if language not in entry.reflexes), None)
    return replace(entry, reflexes={**entry.reflexes, language: ("t", "a")}) if language else entry


def correct_reflex(entry, table):
    language = min(entry.reflexes)
    return replace(entry, reflexes={**entry.reflexes, language: (*entry.reflexes[language], "a")})


def revise_protoform(entry, table):
    return replace(entry, protoform=("a", *entry.protoform[::-1]))


def keep_set(entry, table):
    return entry


@pytest.mark.parametrize("edit", [keep_set, remove_reflex, add_reflex, correct_reflex, revise_protoform])
@pytest.mark.parametrize("name", FORMATS)
def test_a_moved_and_edited_set_is_audited_by_the_member_that_held_it_out(name, edit, table):
    known = table.known()
    expected = get_auditing_members(SAVED / name, known)
    assert len(expected) == len(known) and all(len(members) == 1 for members in expected.values())
    order = Random(0).sample(range(len(known)), len(known))
    sets = [replace(edit(known.sets[index], table), id=str(row)) for row, index in enumerate(order, start=1)]
    actual = get_auditing_members(SAVED / name, CognateTable(table.proto, table.languages, tuple(sets)))
    assert actual == {row: expected[index] for row, index in enumerate(order)}


@pytest.mark.parametrize("name", FORMATS)
def test_a_new_set_is_audited_by_all_members(name, table):
    entry = CognateSet("1", tuple("pelipeli"), dict.fromkeys(table.languages, tuple("pelipeli")))
    assert get_auditing_members(SAVED / name, CognateTable(table.proto, table.languages, (entry,))) == {
        0: [0, 1]
    }


@pytest.mark.parametrize("method", ["rnn", "random"])
def test_renumbering_does_not_make_training_sets_auditable(method, table, tmp_path):
    Reconstructor(method, effort=0.01 if method == "rnn" else 1).fit(table).save(tmp_path)
    model = Reconstructor.load(tmp_path)
    renumbered = replace(table, sets=tuple(replace(entry, id=f"new {entry.id}") for entry in table.sets))
    audited_ids = model.audit(renumbered).dropna(subset="disagreement").id
    assert set(audited_ids) == set("new " + model.held_out_.id)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("model.json", '{"format_version": 1, "layers": []}'),
        ("model.json", ""),
        ("weights.safetensors", "foreign"),
    ],
)
def test_save_refuses_another_programs_files(name, content, table, tmp_path):
    (tmp_path / name).write_text(content)
    with pytest.raises(InputError, match=f"{name} is not part of a histling model"):
        Reconstructor("random").fit(table).save(tmp_path)
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {name: content}


def test_a_damaged_model_is_refused(table, tmp_path):
    with pytest.raises(ModelError, match="no saved model"):
        Reconstructor.load(tmp_path)
    Reconstructor(recipe=TINY_RECIPE).fit(table).save(tmp_path)
    weights_path = tmp_path / "weights.safetensors"
    weights_path.write_bytes(weights_path.read_bytes()[:-4] + b"\0\0\x80\x7f")
    with pytest.raises(ModelError, match="checksum"):
        Reconstructor.load(tmp_path)
    weights_path.unlink()
    with pytest.raises(ModelError, match="damaged"):
        Reconstructor.load(tmp_path)
