"""SoundLaws as a user meets it: finding, ordering and repairing laws, and the files that it writes."""

import subprocess
import sys
from dataclasses import replace
from random import Random

import pandas as pd
import pytest

import histling as hl
from histling.cli import main
from histling.common.errors import InputError
from histling.proto.cognates import CognateSet, CognateTable
from histling.proto.laws.engine import apply_laws
from histling.proto.laws.rule_files import read_rules
from histling.proto.results.law_accuracy import split_sets
from histling.proto.results.regularity import find_quick_laws, judge_reflexes
from histling.proto.simulation import simulate_family


def build_table(rules, word_count=150, seed=0):
    """A table of random words, and their reflexes in North under `rules`."""
    random = Random(seed)
    words = [
        tuple(
            sound for _ in range(random.choice([2, 3])) for sound in map(random.choice, ["ptkmnslh", "aeiou"])
        )
        + random.choice([(), (), ("t",), ("n",)])
        for _ in range(word_count)
    ]
    reflexes = apply_laws(read_rules(rules, ["North"])["North"], words)
    pairs = enumerate(zip(words, reflexes, strict=True))
    sets = [
        CognateSet(str(index), word, {"North": tuple(sound.lstrip("ˈ") for sound in reflex)})
        for index, (word, reflex) in pairs
    ]
    return CognateTable("Proto", ("North",), tuple(sets))


def replace_reflexes(table, reflexes):
    sets = [
        replace(entry, reflexes={"North": tuple(reflexes[entry.id])}) if entry.id in reflexes else entry
        for entry in table.sets
    ]
    return replace(table, sets=tuple(sets))


@pytest.mark.parametrize(
    "rules, kind",
    [
        ("k > ʔ\nt > k", "counterfeeding"),
        ("a > ∅ / _ #\nt > ʔ / _ #", "feeding"),
        ("t > s / _ i\ne > i", "counterfeeding"),
        ("a > ∅ / _ #\np t k > b d ɡ / V _ V", "bleeding"),
        ("p t k > b d ɡ / V _ V\na > ∅ / _ #", "counterbleeding"),
    ],
)
def test_interacting_laws_are_found_in_their_order(rules, kind):
    model = hl.SoundLaws().fit(build_table(rules))
    assert model.laws()["law"].tolist() == rules.split("\n")
    assert model.orderings()["kind"].tolist() == [kind]


def test_independent_laws_are_free():
    model = hl.SoundLaws().fit(build_table("h > ∅\nl > r"))
    assert (
        model.orderings().empty and model.laws()[["earliest", "latest"]].to_numpy().tolist() == [[1, 2]] * 2
    )


@pytest.mark.parametrize(
    "rules", ["V > ∅ / _ #", "k > t͡ʃ / _ V[+front]", "∅ > e / # _ s", "a > e / _ C₀ i", "e o > o e"]
)
def test_single_law_is_found_as_one_law(rules):
    model = hl.SoundLaws().fit(build_table(rules))
    assert len(model.cascades_["North"]) == 1
    assert (model.predict(build_table(rules, seed=1))["status"] == "regular").all()


def test_class_is_stated_for_its_members():
    assert hl.SoundLaws().fit(build_table("V > ∅ / _ #")).laws()["law"].tolist() == ["V > ∅ / _ #"]


def test_unwritten_stress_is_found():
    rules = "stress: penultimate\nˈe ˈo > je we\nˈa ˈi ˈu > aː iː uː"
    model = hl.SoundLaws().fit(build_table(rules))
    assert (model.predict(build_table(rules, seed=1))["status"] == "regular").all()
    assert len(model.cascades_["North"]) <= 4


def test_irregular_words_are_exceptions_and_get_no_law():
    table = replace_reflexes(build_table("p > f"), {"3": "zuzuzu", "40": "ɡrob", "77": "wiɲaɲa"})
    model = hl.SoundLaws().fit(table)
    assert model.laws()["law"].tolist() == ["p > f"]
    assert model.derivations().query("status == 'exception'")["id"].tolist() == ["3", "40", "77"]


def test_held_out_words_do_not_reach_the_tested_laws():
    table = build_table("p > f")
    _, held_out = split_sets(table.sets, seed=0)
    # Only the held-out words undergo this change, so a search that saw them would get them right.
    changed = {entry.id: ["ʔ", *entry.reflexes["North"]] for entry in held_out}
    accuracy = hl.SoundLaws().fit(replace_reflexes(table, changed)).accuracy_.iloc[0]
    assert (accuracy["held_out_count"], accuracy["accuracy"], accuracy["edit_distance"]) == (
        len(held_out),
        0,
        1,
    )


def test_simulated_families_reach_the_accuracy_floor():
    tables = [
        simulate_family(300, 2, n_laws=10, unknown=0, loss=0, borrowing=0, seed=seed).table for seed in (0, 1)
    ]
    accuracy = pd.concat(hl.SoundLaws().fit(table).accuracy_ for table in tables)
    assert accuracy["accuracy"].mean() >= 0.97 and accuracy["law_count"].max() <= 13


@pytest.mark.parametrize(
    "faulty, action",
    [
        ("p t k > b d ɡ / V _ V\na > ∅ / _ #", "add"),
        ("p t k > b d ɡ\na > ∅ / _ #\nh > ∅", "change"),
        ("p t > b d / V _ V\na > ∅ / _ #\nh > ∅", "change"),
        ("p t k > f d ɡ / V _ V\na > ∅ / _ #\nh > ∅", "change"),
        ("a > ∅ / _ #\np t k > b d ɡ / V _ V\nh > ∅", "move"),
        ("p t k > b d ɡ / V _ V\na > ∅ / _ #\nh > ∅\nl > r", "remove"),
    ],
)
def test_one_repair_corrects_one_fault(faulty, action):
    table = build_table("p t k > b d ɡ / V _ V\na > ∅ / _ #\nh > ∅")
    model = hl.SoundLaws(rules=faulty).fit(table)
    wrong_count = (model.predict(table)["status"] == "exception").sum()
    assert model.repairs()[["action", "corrected_count", "accuracy"]].to_numpy().tolist() == [
        [action, wrong_count, 1]
    ]
    assert hl.SoundLaws(rules=model.to_text(repaired=True)).fit(table).accuracy_["regular_share"][0] == 1


@pytest.fixture(scope="module")
def family():
    return simulate_family(150, 4, n_laws=3, seed=3)


@pytest.fixture(scope="module")
def fitted(family):
    return hl.SoundLaws().fit(family.table)


def test_shared_laws_support_the_true_subgroups(family, fitted):
    assert family.tree == "((Aldic,Calic),(Boric,Dunic));"
    assert set(fitted.subgroups()["languages"].unique()[:3]) >= {"Aldic, Calic", "Boric, Dunic"}


@pytest.mark.parametrize("name", ["laws.txt", "laws.csv"])
def test_written_laws_read_back_to_the_same_derivations(family, fitted, tmp_path, name):
    fitted.write(tmp_path)
    written = pd.read_csv(tmp_path / "derivations.csv", dtype=str, keep_default_na=False)
    assert len(written) == len(family.table.known()) * 4 and (written["attested"] == "").any()
    reread = hl.SoundLaws(rules=tmp_path / name).fit(family.table).derivations()
    columns = ["id", "language", "derived", "attested", "steps"]
    assert reread[columns].to_numpy().tolist() == written[columns].to_numpy().tolist()


def test_command_reads_its_own_laws_and_names_a_malformed_line(tmp_path, capsys):
    build_table("k > ʔ\nt > k", 60).cells.to_csv(table_path := tmp_path / "table.csv", index=False)

    def run_command(output_name, *options):
        return main(["laws", str(table_path), "--out", str(tmp_path / output_name), *options])

    assert not run_command("found")
    assert not run_command("applied", "--rules", str(tmp_path / "found/laws.txt"))
    found, applied = ((tmp_path / name / "derivations.csv").read_text() for name in ("found", "applied"))
    assert found == applied and found.count("regular") == 60
    (tmp_path / "bad.txt").write_text("k > ʔ\nt > k / i\n")
    assert run_command("refused", "--rules", str(tmp_path / "bad.txt")) == 2
    assert "bad.txt, line 2" in capsys.readouterr().err and not (tmp_path / "refused").exists()


def test_only_confident_reconstructions_are_used(family):
    first, second, *_ = (entry.id for entry in family.table.unknown().sets)
    frame = pd.DataFrame({"id": [first, second], "segments": ["p a", "t a"], "confidence": [0.9, 0.5]})
    ids = set(hl.SoundLaws(rules="p > f").fit(family.table, frame).derivations()["id"])
    assert first in ids and second not in ids
    with pytest.raises(InputError, match="no set with the id 'x'"):
        hl.SoundLaws().fit(family.table, frame.assign(id=["x", "y"]))
    with pytest.raises(InputError, match="--reconstructions"):
        hl.SoundLaws().fit(family.table.unknown())


def test_loans_readings_hyphens_and_stress_are_respected():
    cells = {
        "Proto": ["*(l,r)ipa", "*-pu", "*ˈpola", "*pata", "*pika"],
        "North": ["rifa", "-fu", "fola", "pata (loan)", ""],
    }
    table = hl.read_cognates(pd.DataFrame(cells), proto="Proto")
    rows = hl.SoundLaws(rules="p > f").fit(table).predict(table)
    assert rows["status"].tolist() == ["regular", "regular", "regular", "loan", "gap"]
    assert rows["derived"].tolist() == ["r i f a", "- f u", "f o l a", "f a t a", "f i k a"]


@pytest.mark.parametrize("rules", [None, "a > ∅"])
@pytest.mark.parametrize("set_count", [1, 12])
def test_tiny_table_with_an_empty_language_is_written(tmp_path, rules, set_count):
    sets = tuple(
        CognateSet(str(index), ("a",) * (index + 1), {"=N; [x]": ("a",)}) for index in range(set_count)
    )
    table = CognateTable("Proto", ("=N; [x]", "Empty"), sets)
    model = hl.SoundLaws(rules=rules).fit(table)
    model.write(tmp_path)
    assert hl.SoundLaws(rules=tmp_path / "laws.txt").fit(table).cascades_ == model.cascades_


def test_reflex_is_not_regular_by_a_change_that_only_it_needs():
    table = build_table("p t > b d / V _ V")
    table = replace(table, sets=(*table.sets, CognateSet("alone", tuple("aqa"), {"North": tuple("aɢa")})))
    assert hl.SoundLaws().fit(table).predict(table)["status"].iloc[-1] == "regular"
    *others, alone = judge_reflexes(table.sets, find_quick_laws(table))
    assert alone.expected == {"North": "aqa"} and all(verdict.regular == ["North"] for verdict in others)


def test_report_opens_offline_and_escapes_its_text(open_page, tmp_path):
    table = build_table("p t k > b d ɡ / V _ V\na > ∅ / _ #")
    model = hl.SoundLaws(rules="p t > b d / V _ V ; <i>lenition</i>\na > ∅ / _ #").fit(table)
    model.to_html(tmp_path / "report.html")
    page = open_page(tmp_path / "report.html")
    assert page.locator("#language1-1 small").text_content() == "<i>lenition</i>"
    assert page.locator("#language1-repairs .law:not(.old)").all_text_contents() == ["p t k > b d ɡ / V _ V"]
    page.locator("#language1-order summary").click()
    page.get_by_role("cell", name="counterbleeding").wait_for()
    page.locator("input[data-filters=language1-words]").fill("regular")
    regular_count = (model.predict(table)["status"] == "regular").sum()
    assert page.locator("#language1-words tbody tr:not([hidden])").count() == regular_count


def test_laws_need_no_torch_and_ignore_the_hash_seed():
    script = (
        "import sys, histling as hl; from histling.proto.simulation import simulate_family\n"
        "print(hl.SoundLaws().fit(simulate_family(80, 2, borrowing=0.2).table).to_text())\n"
        "assert 'torch' not in sys.modules"
    )
    output = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert output.strip() == hl.SoundLaws().fit(simulate_family(80, 2, borrowing=0.2).table).to_text().strip()
