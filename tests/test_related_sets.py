"""Near-copies of a cognate set share a fold, so that they cannot vouch for each other."""

from dataclasses import replace
from itertools import product
from random import Random
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st
from tiny_recipe import TINY_RECIPE

from histling import Reconstructor
from histling.proto.cognates import CognateSet, CognateTable
from histling.proto.ensemble.members import train_members
from histling.proto.experiments import Trial, compare, get_test_folds
from histling.proto.search import override_settings, search
from histling.proto.simulation import simulate_family

SET_COUNT = 30


def remove_reflex(entry):
    return entry, replace(entry, reflexes=dict([*entry.reflexes.items()][1:]))


def respell_reflexes(entry):
    return entry, replace(
        entry, reflexes={language: (*form, "ə") for language, form in entry.reflexes.items()}
    )


def split_row(entry):
    reflexes = [*entry.reflexes.items()]
    return replace(entry, reflexes=dict(reflexes[:2])), replace(entry, reflexes=dict(reflexes[2:]))


def vary_protoform(entry):
    _, copy = remove_reflex(entry)
    return entry, replace(copy, protoform=(*entry.protoform, "ə"))


def build_near_copies(build_pair):
    "Sets with shuffled protoforms, which nothing can predict. Rows `2 * i` and `2 * i + 1` are near-copies."
    table = simulate_family(SET_COUNT, 4, unknown=0, loss=0).table
    protoforms = [entry.protoform for entry in table.sets]
    pairs = [
        build_pair(replace(entry, protoform=protoforms[index - 1])) for index, entry in enumerate(table.sets)
    ]
    sets = [
        replace(entry, id=str(row)) for row, entry in enumerate(entry for pair in pairs for entry in pair)
    ]
    return CognateTable(table.proto, table.languages, tuple(sets))


def assert_pairs_are_complete(rows):
    rows = set(map(int, rows))
    assert rows and len(rows) == 2 * len({row // 2 for row in rows})


@pytest.mark.parametrize("build_pair", [remove_reflex, respell_reflexes, split_row, vary_protoform])
def test_every_kind_of_fold_keeps_near_copies_together(build_pair):
    table = build_near_copies(build_pair)
    with patch("histling.proto.ensemble.voting.train_members", wraps=train_members) as spy:
        Reconstructor(recipe=TINY_RECIPE).fit(table)
    _, _, ensemble_folds, *_ = spy.call_args.args
    with patch("histling.proto.search.Trial", wraps=Trial) as spy:
        search(table, "default", n_trials=1, space={"width": [16]}, recipe=TINY_RECIPE)
    _, search_folds, *_ = spy.call_args.args
    baseline_fold = Reconstructor("random").fit(table).held_out_.id
    (run,) = compare(table, ["random"])
    for fold in [*ensemble_folds, *search_folds, *get_test_folds(table, 4), baseline_fold, run.predictions]:
        assert_pairs_are_complete(fold)


def test_the_estimate_on_near_copies_with_shuffled_protoforms_is_zero():
    memorising = override_settings(
        TINY_RECIPE,
        {"n_epochs": 5, "n_batches": 25, "width": 32, "spliced": 0, "reversed": 0, "learning_rate": 0.02},
    )
    table = build_near_copies(remove_reflex)
    model = Reconstructor(recipe=memorising).fit(table)
    recalled = model.predict(table.blanked(range(len(table)))).segments == [
        " ".join(entry.protoform) for entry in table.sets
    ]
    assert recalled.mean() > 0.3
    assert model.estimate_["accuracy"] == 0


def test_minimal_pairs_do_not_chain_a_table_into_one_group():
    forms = list(product("ptkmn", repeat=4))  # each differs from 16 others in one reflex
    sets = [
        CognateSet(str(row), form, dict(zip("ABCD", zip(form, strict=True), strict=True)))
        for row, form in enumerate(forms)
    ]
    sizes = list(map(len, get_test_folds(CognateTable("Proto", tuple("ABCD"), tuple(sets)), 5)))
    assert max(sizes) < 1.4 * min(sizes)


@given(st.integers(0, 1000))
def test_folds_partition_any_table_and_keep_shared_reflexes_of_a_protoform_together(seed):
    random = Random(seed)
    sets = [
        CognateSet(
            str(row),
            tuple(random.choices("ptka", k=2)),
            {language: (random.choice("ptka"),) for language in random.sample("ABC", 2)},
        )
        for row in range(random.randint(5, 80))
    ]
    folds = get_test_folds(CognateTable("Proto", tuple("ABC"), tuple(sets)), 4)
    assert sorted(row for fold in folds for row in fold) == list(range(len(sets)))
    keys = [
        {(sets[row].protoform, reflex) for row in fold for reflex in sets[row].reflexes.items()}
        for fold in folds
    ]
    assert sum(map(len, keys)) == len(set().union(*keys))
