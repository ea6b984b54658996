"""Metrics, baselines, trees and segmentation against published files and independent programs."""

import shutil
import subprocess
import unicodedata
from collections import Counter
from random import Random

import numpy as np
import pandas as pd
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from pytest import approx

from histling.proto.comparative.baselines import SVM, CorPaR
from histling.proto.comparative.trees import build_consensus_tree, find_clades, read_tree
from histling.proto.dendrograms import build_embedding_tree, build_ward_tree, quartet_distance
from histling.proto.metrics import score
from histling.proto.tables.reader import read_cognates


def read_tsv(path):
    return pd.read_csv(
        path, sep="\t", quoting=3, keep_default_na=False, na_values={"FER": ""}, dtype={"id": str}
    )


def score_stored_predictions(path, orthographic=False):
    rows = read_tsv(path)
    return score(rows["gold"].str.split().tolist(), rows["predicted"].str.split().tolist(), orthographic)


def test_metrics_equal_those_of_the_authors_predictions(data):
    directory = data / "proto/predictions"
    expected = read_tsv(directory / "scores.tsv")
    assert len(expected) == 13
    for row in expected.itertuples():
        actual = score_stored_predictions(directory / row.file, row.unit == "character")
        reference = [row.PED, row.NPED, row.accuracy, row.FER, row.BCFS]
        assert actual[["ped", "nped", "accuracy", "fer", "bcfs"]].tolist() == approx(
            reference, abs=1e-6, nan_ok=True
        )


def test_metrics_equal_those_of_list_2022(data):
    directory = data / "proto/list2022"
    expected = read_tsv(directory / "scores.tsv")
    assert len(expected) == 48
    for row in expected.itertuples():
        actual = score_stored_predictions(directory / "predictions" / row.file)[
            ["ped", "nped", "accuracy", "bcfs"]
        ]
        assert actual.tolist() == approx([row.PED, row.NPED, row.accuracy, row.BCFS], abs=1e-6), row.file


@pytest.mark.parametrize("name", ["Bai", "Purus"])
@pytest.mark.parametrize("model", [SVM("PosStr"), CorPaR("Ini")], ids=["svm", "corpar"])
def test_baselines_repeat_their_authors_predictions(data, name, model):
    directory = data / "proto/list2022"
    table = read_cognates(directory / f"splits/{name}.tsv")
    held_out = np.flatnonzero(table.notes["split"] == "test")
    hidden = table.blanked(held_out)
    actual = [ranked[0][0] for ranked in model.fit(hidden).reconstruct(hidden.unknown())]
    stored = directory / f"predictions/{name}_{type(model).__name__.lower()}_{model.features}.tsv"
    reference = read_tsv(stored).set_index("id")["predicted"]
    sets = table.take(held_out).sets
    assert (
        np.mean([" ".join(form) == reference[entry.id] for form, entry in zip(actual, sets, strict=True)])
        >= 0.95
    )
    assert score([entry.protoform for entry in sets], actual)["ped"] == approx(
        score_stored_predictions(stored)["ped"], abs=0.05
    )


def test_quartet_distances_equal_the_stored_ones(data):
    directory = data / "proto/trees"
    expected = read_tsv(directory / "gqd.tsv")
    assert len(expected) == 33
    for row in expected.itertuples():
        gold, predicted = ((directory / name).read_text("utf-8") for name in (row.gold, row.predicted))
        assert quartet_distance(gold, predicted) == approx(row.GQD, abs=1e-6), row.predicted


def build_random_tree(names, random, max_children=2):
    nodes = list(names)
    while len(nodes) > 1:
        random.shuffle(nodes)
        size = random.randint(2, min(max_children, len(nodes)))
        nodes = [*nodes[size:], f"({','.join(nodes[:size])})"]
    return nodes[0] + ";"


@given(
    st.lists(
        st.text("a1 _='\"()[]{},:;\\/|\t\n", min_size=1, max_size=4), min_size=3, max_size=6, unique=True
    )
)
@example(["=Hoan", "Ju|'hoan", 'the "north"', "A (north)", "B [x]", "(", "1"])
def test_any_language_name_survives_in_a_tree(names):
    embeddings = pd.DataFrame(np.random.default_rng(0).normal(size=(len(names), 4)), index=names)
    distances = pd.DataFrame(1 - np.eye(len(names)), index=names, columns=names)
    for tree in [build_ward_tree(distances), build_embedding_tree([embeddings, embeddings**2])]:
        assert sorted(leaf.label for leaf in read_tree(tree).leaf_nodes()) == sorted(names)


def test_quartet_distance_agrees_with_tqdist():
    tqdist = pytest.importorskip("tqdist")
    random = Random(0)
    for language_count in [5, 8, 13, 30, 120]:
        names = [f"L{i}" for i in range(language_count)]
        gold, predicted = build_random_tree(names, random), build_random_tree(names, random, max_children=5)
        assert quartet_distance(gold, predicted) == approx(tqdist.quartet_distance(gold, predicted))


def run_consense(trees, directory):
    """PHYLIP's rooted extended majority-rule consensus."""
    if not (shutil.which("consense") or shutil.which("phylip")):
        pytest.skip("needs PHYLIP's consense")
    directory.mkdir()
    (directory / "intree").write_text("\n".join(tree.replace('"', "").strip() for tree in trees) + "\n")
    command = ["consense"] if shutil.which("consense") else ["phylip", "consense"]
    subprocess.run(command, cwd=directory, input=b"R\nY\n", capture_output=True, check=True, timeout=30)
    return (directory / "outtree").read_text()


def check_equal_except_for_ties(trees, reference):
    """Where two consensus trees first differ, each must have chosen one of two equally frequent, clashing clades."""
    counts = Counter(clade for tree in trees for clade in find_clades(tree))
    actual, reference = find_clades(build_consensus_tree(trees)), find_clades(reference)
    if actual == reference:
        return True
    level = max(counts[clade] for clade in actual ^ reference)
    assert level <= len(trees) / 2
    for one, other in [(actual, reference), (reference, actual)]:
        rivals = [clade for clade in other - one if counts[clade] == level]
        for clade in (clade for clade in one - other if counts[clade] == level):
            assert any(clade & rival and clade - rival and rival - clade for rival in rivals)
    return False


def test_consensus_agrees_with_phylip(tmp_path):
    random, identical_count = Random(0), 0
    for trial in range(20):
        kinds = [build_random_tree("ABCDEFG", random) for _ in range(4)]
        trees = random.choices(kinds, weights=[4, 3, 2, 1], k=25)
        identical_count += check_equal_except_for_ties(trees, run_consense(trees, tmp_path / str(trial)))
    assert identical_count >= 15


@pytest.mark.parametrize("name", ["romance_phon", "romance_orth", "sinitic"])
def test_consensus_of_the_authors_runs(data, name):
    texts = {
        path.stem: path.read_text("utf-8") for path in (data / "proto/trees").glob(f"{name}_transformer_*")
    }
    reference = texts.pop(f"{name}_transformer_consensus")
    assert len(texts) == 10
    assert check_equal_except_for_ties(list(texts.values()), reference) == (name == "romance_orth")


@pytest.mark.parametrize(
    ("name", "proto", "spelling_difference_count", "segmentation_difference_count"),
    [
        ("romance_phon", "Latin", 0, 0),
        ("romance_orth", "Latin", 5, 0),  # the authors drop a gender mark after five words
        ("sinitic", "Middle Chinese", 3, 35),  # they drop a tilde after a tone, and part ï from its dots
        ("wikihan", "Middle Chinese", 1, 9357),  # they drop one mistyped cell, and join diphthongs
    ],
)
def test_raw_tables_are_segmented_like_the_authors(
    data, name, proto, spelling_difference_count, segmentation_difference_count
):
    raw = read_cognates(data / f"proto/raw/{name}.tsv", proto)
    reference = read_tsv(data / f"proto/splits/{name}.tsv").set_index("id")
    ids = [entry.id for entry in raw.sets]
    if "Character" in raw.cells:
        ids = raw.cells["Character"] + (raw.cells.groupby("Character").cumcount() + 1).astype(str)
    spelt = cut = 0
    for entry, row in zip(raw.sets, reference.loc[ids].to_dict("records"), strict=True):
        protoform = " ".join(entry.protoform).translate(str.maketrans("¹²³⁴", "平上去入"))
        assert protoform == unicodedata.normalize("NFC", row[proto])
        for language in raw.languages:
            actual, cell = entry.reflexes.get(language, ()), row[language.title()]
            is_same_text = "".join(actual) == unicodedata.normalize("NFC", cell.replace(" ", ""))
            spelt += not is_same_text
            cut += is_same_text and " ".join(actual) != unicodedata.normalize("NFC", cell)
    assert (spelt, cut) == (spelling_difference_count, segmentation_difference_count)
