"""One family in every format and as people really save it, files that must be refused, and properties of the parts."""

import json
import unicodedata
import zipfile
from dataclasses import replace

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pycldf import Wordlist
from rapidfuzz.distance import Levenshtein

from histling.common.alignment import align_pairs
from histling.common.errors import InputError
from histling.proto.cognates import CognateSet, CognateTable, spell
from histling.proto.comparative.baselines import SVM, _import_lingpy
from histling.proto.comparative.features import build_similarity_costs
from histling.proto.correspondences import find_correspondences, find_evidence
from histling.proto.exports import write_filled_xlsx, write_wordlist
from histling.proto.segments import split_segments
from histling.proto.simulation import simulate_family
from histling.proto.tables.notation import Conventions, parse_cell
from histling.proto.tables.reader import read_cognates

ROWS = [
    ["ID", "Gloss", "Proto-X", "Āa", "Bee", "Cee"],
    ["1", "father", "*patēr", "padre", "pʰɛr (old)", "nan"],
    ["2", "yes, indeed", "*ka(n)", "NA", "t͡ʃã ~ t͡ʃa", "—"],
    ["3", "suffix", "", "-ta", "=ka", "null"],
]
SETS = (
    CognateSet("1", tuple("patēr"), {"Āa": tuple("padre"), "Bee": ("pʰ", "ɛ", "r"), "Cee": tuple("nan")}),
    CognateSet("2", tuple("kan"), {"Āa": tuple("NA"), "Bee": ("t͡ʃ", "ã")}),
    CognateSet("3", None, {"Āa": tuple("-ta"), "Bee": tuple("=ka"), "Cee": tuple("null")}),
)
EXPECTED = CognateTable("Proto-X", ("Āa", "Bee", "Cee"), SETS)
FRAME = pd.DataFrame(ROWS[1:], columns=ROWS[0])
NO_PREDICTIONS = pd.DataFrame(columns=["id", "segments", "confidence"])


def list_words(table=EXPECTED):
    for entry in table.sets:
        for language, form in [(table.proto, entry.protoform), *entry.reflexes.items()]:
            if form:
                yield entry.id, language, form


def write_file(tmp_path, name, text, encoding="utf-8"):
    (tmp_path / name).write_bytes(text.encode(encoding))
    return tmp_path / name


@pytest.mark.parametrize(
    ("name", "text", "encoding"),
    [
        ("plain.csv", FRAME.to_csv(index=False), "utf-8"),
        ("excel.csv", FRAME.to_csv(index=False, sep=";", lineterminator="\r\n"), "utf-8-sig"),
        ("unicode.txt", FRAME.to_csv(index=False, sep="\t"), "utf-16"),
        ("decomposed.tsv", unicodedata.normalize("NFD", FRAME.to_csv(index=False, sep="\t")), "utf-8"),
        (
            "titled.csv",
            "My cognates,,,,,\n,,,,,\n" + FRAME.to_csv(index=False).replace("\n", "\n\n"),
            "utf-8",
        ),
        ("padded.tsv", FRAME.to_csv(index=False, sep="\t").replace("\t", " \t\u00a0"), "utf-8"),
        ("records.jsonl", FRAME.to_json(orient="records", lines=True), "utf-8"),
    ],
    ids=lambda value: value if len(value) < 20 else "",
)
def test_wide_text_files(tmp_path, name, text, encoding):
    assert read_cognates(write_file(tmp_path, name, text, encoding), "PROTO-X") == EXPECTED


def test_workbook_and_data_frame(tmp_path):
    with pd.ExcelWriter(tmp_path / "book.xlsx") as book:
        pd.DataFrame({"Read me": ["first"]}).to_excel(book, sheet_name="About", index=False)
        FRAME.astype({"ID": int}).to_excel(book, sheet_name="Sets", index=False, startrow=2, startcol=1)
    assert read_cognates(tmp_path / "book.xlsx", sheet="Sets") == EXPECTED
    assert read_cognates(FRAME.replace("", None)) == read_cognates(FRAME.set_index("ID")) == EXPECTED


def test_segmented_and_long_tables():
    long = pd.DataFrame(
        [[i, name, " ".join(form)] for i, name, form in list_words()], columns=["Set", "Language", "Form"]
    )
    assert read_cognates(long) == EXPECTED
    assert read_cognates(long.pivot(index="Set", columns="Language", values="Form")).sets == SETS
    renamed = long.set_axis(["Wurzel", "Sprache", "Wort"], axis=1)
    assert (
        read_cognates(renamed, columns={"set": "wurzel", "language": "Sprache", "form": "Wort"}) == EXPECTED
    )


@pytest.mark.parametrize(
    "header", ["ID\tDOCULECT\tCONCEPT\tTOKENS\tCOGID", "id\ttaxon\tgloss\talignment\tcogids"]
)
def test_lingpy_wordlists(tmp_path, header):
    table = EXPECTED.take([0, 1])
    gap = " -" * ("alignment" in header)
    lines = [
        f'{n}\t{name}\t"open #{i}\t{" ".join(form)}{gap}\t{i}'
        for n, (i, name, form) in enumerate(list_words(table))
    ]
    lines += ["98\tBee\tloan\tx a\t-1", "99\tBee\tstray\tx u\t0"]
    text = "\n".join(["# Wordlist", "@author: nobody", header, "#", *lines, "<msa id='1'>", "a\tb", "</msa>"])
    result = read_cognates(write_file(tmp_path, "list.tsv", text))
    assert result == table
    assert "x" not in result.sets[0].reflexes["Bee"]
    assert result.provenance.changes["Words or morphemes in no cognate set"] == 1


def test_sets_numbered_within_each_concept():
    rows = [
        [concept, name, concept[:3], "1"]
        for concept in ["hand", "foot", "eye"]
        for name in ["Proto", "A", "B"]
    ]
    table = read_cognates(pd.DataFrame(rows, columns=["Concept", "Doculect", "IPA", "Cognacy"]))
    assert [entry.id for entry in table.sets] == ["hand-1", "foot-1", "eye-1"]


@pytest.fixture
def cldf_directory(tmp_path):
    dataset = Wordlist.in_dir(tmp_path / "cldf")
    dataset.add_component("CognateTable")
    dataset.add_component("LanguageTable", "Is_Proto")
    codes = {"Proto-X": "px", "Āa": "a", "Bee": "b", "Cee": "c", "Ursprache": "ur"}
    words = [*list_words(), ("1", "Ursprache", ("p", "a"))]
    dataset.write(
        LanguageTable=[
            {"ID": code, "Name": name, "Is_Proto": str(code == "ur")} for name, code in codes.items()
        ],
        FormTable=[
            {
                "ID": n,
                "Language_ID": codes[name],
                "Parameter_ID": i,
                "Form": spell(form),
                "Segments": [*form, "+", "s"],
            }
            for n, (i, name, form) in enumerate(words)
        ],
        CognateTable=[
            {"ID": n, "Form_ID": n, "Cognateset_ID": i, "Segment_Slice": ["1"]}
            for n, (i, _, _) in enumerate(words)
        ],
    )
    return tmp_path / "cldf"


def test_cldf_by_directory_or_metadata_and_zipped(cldf_directory):
    table = read_cognates(cldf_directory, "Proto-X")
    assert (table.proto, table.languages) == ("px", ("a", "b", "c"))
    assert [form for _, _, form in list_words(table)] == [form for _, _, form in list_words()]
    with zipfile.ZipFile(cldf_directory / "forms.csv.zip", "w") as archive:
        archive.write(cldf_directory / "forms.csv", "forms.csv")
    (cldf_directory / "forms.csv").unlink()
    assert (
        read_cognates(cldf_directory / "Wordlist-metadata.json", "px")
        == read_cognates(cldf_directory.parent, "px")
        == table
    )


def test_cldf_stays_in_its_directory(cldf_directory):
    (cldf_directory / "forms.csv").rename(cldf_directory.parent / "forms.csv")
    metadata = cldf_directory / "Wordlist-metadata.json"
    with pytest.raises(InputError, match="cannot be read as CLDF"):
        read_cognates(cldf_directory, "px")
    metadata.write_text(metadata.read_text().replace('"forms.csv"', '"../forms.csv"'))
    with pytest.raises(InputError, match="whole in one directory"):
        read_cognates(cldf_directory, "px")
    for damaged in ["{", "[]", "3", json.dumps({"tables": 3})]:
        metadata.write_text(damaged)
        with pytest.raises(InputError):
            read_cognates(cldf_directory, "px")


@pytest.mark.parametrize(
    ("frame", "arguments", "message"),
    [
        (FRAME[:0], {}, "no rows"),
        (FRAME[["ID", "Proto-X"]], {}, "no reflexes"),
        (FRAME.assign(ProtoY="*a"), {}, "It could be: Proto-X, ProtoY"),
        (FRAME.set_index("ID").T.reset_index(), {"proto": "Proto-X"}, "transpose"),
        (FRAME, {"sheet": "Sets"}, "only an .xlsx"),
        (FRAME, {"columns": {"form": "Bee"}}, "name its language, set and form"),
        (ROWS, {}, "a path or a data frame"),
        (FRAME, {"languages": ["Bea"]}, "Did you mean 'Bee'"),
        (FRAME, {"columns": {"langauge": "Bee"}}, "Did you mean 'language'"),
        (FRAME.replace("padre", "(" * 100_000), {}, "row 1, Āa: .* 100,000 characters"),
        (pd.DataFrame([["a"] * 2001], columns=[f"L{i}" for i in range(2001)]), {}, "limit is 2,000"),
    ],
)
def test_invalid_input_is_refused_with_its_cause(frame, arguments, message):
    with pytest.raises(InputError, match=message):
        read_cognates(frame, **arguments)


def test_columns_can_be_overruled():
    assert read_cognates(FRAME, ignore="cee").languages == ("Āa", "Bee")
    assert read_cognates(FRAME, languages=["Gloss", "Bee"]).languages == ("Gloss", "Bee")
    assert [entry.id for entry in read_cognates(FRAME.assign(ID="7"), ignore=["id"]).sets] == ["1", "2", "3"]


def test_lingpy_opens_our_wordlist(tmp_path):
    predictions = pd.DataFrame({"id": ["3"], "segments": ["- t a"], "confidence": [0.5]})
    write_wordlist(read_cognates(FRAME), predictions, tmp_path / "out.tsv")
    wordlist = _import_lingpy().Wordlist(str(tmp_path / "out.tsv"))
    result = [
        (str(wordlist[i, "cogid"]), wordlist[i, "doculect"], tuple(wordlist[i, "tokens"])) for i in wordlist
    ]
    assert sorted(result) == sorted([*list_words(), ("3", "Proto-X", tuple("-ta"))])


@pytest.mark.parametrize(
    ("path", "proto", "daughter_count", "known_count"),
    [
        ("cldf/carvalhopurus", "ProtoPurus", 3, 206),
        ("cldf/mcd", "Proto-Chuukic", 38, 846),
        ("list2022/wordlists/Bai.tsv", "ProtoBai", 9, 465),
        ("list2022/wordlists/Purus.tsv", "ProtoPurus", 3, 217),
        ("list2022/wordlists/Romance.tsv", "Latin", 5, 5419),
    ],
)
def test_published_data_sets_can_be_read_and_learnt_from(data, path, proto, daughter_count, known_count):
    table = read_cognates(data / "proto" / path, proto).known()
    assert (len(table.languages), len(table)) == (daughter_count, known_count)
    assert not {"uraustronesisch", "protooceanic"} & set(table.languages)
    assert not {character for _, _, form in list_words(table) for character in "".join(form)} & set("<>[]/+*")
    sample = table.take(range(60))
    guesses = [ranked[0][0] for ranked in SVM().fit(sample).reconstruct(sample)]
    assert sum(guess == entry.protoform for guess, entry in zip(guesses, sample.sets, strict=True)) > 20


@pytest.mark.parametrize("name", ["Bai", "Purus"])
def test_wordlists_give_the_sets_that_their_authors_made(data, name):
    ours = {entry.id: entry for entry in read_cognates(data / f"proto/list2022/wordlists/{name}.tsv").sets}
    theirs = read_cognates(data / f"proto/list2022/splits/{name}.tsv").sets
    assert [ours[entry.id] for entry in theirs] == list(theirs)


@given(st.text() | st.text("atʰːˈ˥5⁵ⁿ-: \u0303\u0361"))
def test_segmentation_loses_no_character(text):
    decomposed = unicodedata.normalize("NFD", text)
    assert split_segments(text) == split_segments(decomposed) and all(split_segments(text))
    assert not any(character.isspace() for character in "".join(split_segments(text)))
    assert unicodedata.normalize("NFD", "".join(split_segments(text))).replace("_", "") == "".join(
        decomposed.split()
    ).replace("_", "")


@given(st.text("ka *()[]/~,;|-+.<>?'‘’˥頭\n") | st.text(), st.sampled_from(["written", "spaced", "tokens"]))
def test_no_cell_loses_a_character_in_silence(cell, style):
    parsed = parse_cell(cell, Conventions(style))
    form, changes = parsed.form, parsed.changes or parsed.is_doubtful
    assert all(sound and sound == "".join(sound.split()) for sound in form)
    kept, written = (
        unicodedata.normalize("NFD", "".join(parts)).replace("_", "") for parts in (form, cell.split())
    )
    assert changes or kept == written


forms = st.lists(
    st.sampled_from(["p", "tʰ", "t͡s", "a", "ã", "iː", "n", "N", "š"]), min_size=1, max_size=7
).map(tuple)


@given(st.lists(st.tuples(forms | st.just(()), forms), max_size=8))
def test_alignments_spell_both_forms(pairs):
    for (a, b), plain, phonetic in zip(
        pairs, align_pairs(pairs), align_pairs(pairs, build_similarity_costs), strict=True
    ):
        assert sum(x != y for x, y in plain) == Levenshtein.distance(a, b)
        assert (tuple(x for x, _ in phonetic if x), tuple(y for _, y in phonetic if y)) == (a, b)


@st.composite
def generate_tables(draw):
    rows = draw(st.lists(st.tuples(st.none() | forms, forms, st.none() | forms), max_size=5))
    sets = [CognateSet("0", ("a",), {"A": ("a",), "B": ("a",)})]
    sets += [CognateSet(str(i), p, {"A": a} | ({"B": b} if b else {})) for i, (p, a, b) in enumerate(rows, 1)]
    return CognateTable("Proto", ("A", "B"), tuple(replace(entry, id=f"s{entry.id}") for entry in sets))


@given(generate_tables())
def test_what_we_write_reads_back(tmp_path_factory, table):
    directory = tmp_path_factory.mktemp("written")
    write_filled_xlsx(table, NO_PREDICTIONS, directory / "table.xlsx")
    write_wordlist(table, NO_PREDICTIONS, directory / "list.tsv")
    assert read_cognates(directory / "table.xlsx") == table
    assert (
        read_cognates(directory / "list.tsv")
        == read_cognates(directory / "list.tsv", columns={"set": "SET"})
        == table
    )


@given(generate_tables())
def test_evidence_shows_every_sound_of_every_reflex(table):
    protoforms = [entry.protoform or ("a", "p") for entry in table.sets]
    result = find_evidence(find_correspondences(table), table, protoforms)
    for entry, protoform, evidence in zip(table.sets, protoforms, result, strict=True):
        assert tuple(filter(None, evidence.protoform)) == protoform
        assert {name: spell(row) for name, row in evidence.reflexes.items()} == {
            name: spell(form) for name, form in entry.reflexes.items()
        }
        assert entry.id not in [parallel.id for column in evidence.parallels for parallel in column]
        assert all(n is None or n >= 0 for row in evidence.support.values() for n in row)


def test_a_simulated_family_survives_being_saved(tmp_path):
    table = simulate_family(60, 5).table
    table.cells.to_csv(tmp_path / "family.csv", index=False)
    assert read_cognates(tmp_path / "family.csv") == table


def test_bars_that_cannot_part_variants_are_clicks():
    cells = {"Proto": ["*|ae", "*||ae", "*n|ae"], "A": ["|ae", "pa|ba", "n|ae"]}
    sets = read_cognates(pd.DataFrame(cells)).sets
    assert ["".join(entry.protoform) for entry in sets] == ["ǀae", "ǁae", "nǀae"]
    assert ["".join(entry.reflexes["A"]) for entry in sets] == ["ǀae", "pa", "nǀae"]
