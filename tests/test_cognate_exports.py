"""Round trips through filled.xlsx and wordlist.tsv: guesses stay guesses, and nothing leaks or is lost."""

import csv

import pandas as pd
import pytest

from histling.proto.cognates import format_protoform
from histling.proto.comparative.baselines import _import_lingpy
from histling.proto.exports import write_filled_xlsx, write_wordlist
from histling.proto.tables.reader import read_cognates

FRAME = pd.DataFrame(
    [
        ["0", "=1+1", "*(l,r)aŋi", "-laŋi ‘heaven’ (rare)", "lani?", "@see Biggs"],
        ["sea", "sea", "", "tahi", "kai (loan)", ""],
        ["eye", '"=eye', "", "mata", "maka", "ask again"],
    ],
    columns=["ID", "Gloss", "Proto", "=Hoan", "B", "Notes"],
)
TABLE = read_cognates(FRAME)
PREDICTIONS = pd.DataFrame(
    {
        "id": ["sea", "eye"],
        "segments": ["t a h i", "m a t a"],
        "confidence": [0.8, 0.0],
        "alternatives": ["*tai (0.10)", ""],
    }
)
WRITERS = {"filled.xlsx": write_filled_xlsx, "wordlist.tsv": write_wordlist}


def write_and_load(directory, name, table=TABLE):
    """The cells of the file `name`, written for `table`."""
    WRITERS[name](table, PREDICTIONS, directory / name)
    if name.endswith(".xlsx"):
        return pd.read_excel(directory / name, dtype=str, keep_default_na=False)
    return pd.read_csv(directory / name, sep="\t", dtype=str, keep_default_na=False, quoting=csv.QUOTE_NONE)


def list_protoforms(frame, **arguments):
    return ["".join(entry.protoform or ()) for entry in read_cognates(frame, **arguments).sets]


@pytest.mark.parametrize("first", WRITERS)
@pytest.mark.parametrize("second", WRITERS)
def test_guesses_stay_guesses_through_two_round_trips_and_csv(tmp_path, first, second):
    write_and_load(tmp_path, first).to_csv(tmp_path / "saved.csv", index=False)
    reread = read_cognates(tmp_path / first)
    write_and_load(tmp_path, second, reread)
    assert reread == read_cognates(tmp_path / "saved.csv") == read_cognates(tmp_path / second) == TABLE
    assert "Guesses by histling, read as blank" in reread.summary()


@pytest.mark.parametrize("name", WRITERS)
def test_loans_doubts_notes_glosses_and_notation_are_read_back(tmp_path, name):
    write_and_load(tmp_path, name)
    for entry, original in zip(read_cognates(tmp_path / name).sets, TABLE.sets, strict=True):
        for field in ["loans", "gloss", "note", "annotations", "notation"]:
            assert getattr(entry, field) == getattr(original, field)


@pytest.mark.parametrize(
    ("name", "column", "old", "new", "expected"),
    [
        ("filled.xlsx", "Guess for Proto (histling)", "*tahi", "", "tahi"),
        ("filled.xlsx", "Proto", "*tahi", "*tasi", "tasi"),
        ("wordlist.tsv", "HISTLING_GUESS", "*tahi [t a h i]", "", "tahi"),
        ("wordlist.tsv", "VALUE", "*tahi", "*tasi", "tasi"),
        ("wordlist.tsv", "FORM", "tahi", "tasi", "tasi"),
        ("wordlist.tsv", "TOKENS", "t a h i", "t a s i", "tasi"),
    ],
)
def test_an_accepted_or_edited_guess_is_the_users_for_good(tmp_path, name, column, old, new, expected):
    frame = write_and_load(tmp_path, name)
    frame.loc[frame[column].eq(old).idxmax(), column] = new
    assert list_protoforms(frame) == ["laŋi", expected, ""]
    assert format_protoform((table := read_cognates(frame)).sets[1]) == f"*{expected}"
    for second in WRITERS:
        assert list_protoforms(write_and_load(tmp_path, second, table)) == ["laŋi", expected, ""]


@pytest.mark.parametrize("rename", [str.upper, lambda name: name.replace("(", "（").replace(")", "）")])
def test_guesses_survive_retyped_headers(tmp_path, rename):
    assert list_protoforms(write_and_load(tmp_path, "filled.xlsx").rename(columns=rename)) == ["laŋi", "", ""]


@pytest.mark.parametrize("name", WRITERS)
def test_a_set_of_loans_is_not_reconstructed_and_not_lost(tmp_path, name):
    cook = pd.DataFrame([["cook", "cook", "", "kuki (< English)", "", ""]], columns=FRAME.columns)
    table = read_cognates(write_and_load(tmp_path, name, read_cognates(pd.concat([FRAME, cook]))))
    assert table == TABLE and [entry.loans for entry in table.provenance.loan_sets] == [
        {"=Hoan": tuple("kuki")}
    ]


def test_guesses_belong_to_their_own_proto_language(tmp_path):
    table = read_cognates(FRAME.assign(POc=["*laŋit", "*tahi", "*mata"]), "Proto")
    assert list_protoforms(write_and_load(tmp_path, "filled.xlsx", table), proto="POc") == [
        "laŋit",
        "tahi",
        "mata",
    ]


def test_workbooks_with_only_a_confidence_column(tmp_path):
    frame = FRAME.assign(
        **{
            "Proto": ["*laŋi", "*tahi", "*maka"],
            "Confidence (histling)": ["", "0.8", "0"],
            "Alternatives (histling)": ["", "", "*maka (0.10)"],
        }
    )
    assert list_protoforms(frame) == ["laŋi", "", "maka"]  # the user has chosen an alternative
    rewritten = write_and_load(tmp_path, "filled.xlsx", read_cognates(frame))
    assert list_protoforms(rewritten) == ["laŋi", "", "maka"]
    assert rewritten["Earlier guess (histling)"].tolist() == ["", "*tahi", ""]


def test_wordlists_with_only_a_note():
    guesses = [["*tahi", "tahi", "t a h i"], ["*tahi", "tahi", "t a s i"], ["*tasi", "tahi", "t a h i"]]
    rows = [["Proto", *cells, index, "predicted by histling"] for index, cells in enumerate(guesses, 1)]
    rows += [["A", "tai", "tai", "t a i", index, ""] for index in (1, 2, 3)]
    table = read_cognates(
        pd.DataFrame(rows, columns=["DOCULECT", "VALUE", "FORM", "TOKENS", "COGID", "NOTE"])
    )
    assert {entry.id: entry.protoform for entry in table.sets} == {
        "1": None,
        "2": tuple("tasi"),
        "3": tuple("tasi"),
    }


def test_marks_that_an_earlier_wordlist_has_only_in_its_values():
    rows = [["Proto", "*ika?", "i k a ?"], ["A", "ika (loan)", "i k a"], ["B", "?ia", "ʔ i a"]]
    frame = pd.DataFrame(rows, columns=["DOCULECT", "VALUE", "TOKENS"]).assign(
        FORM="ika", COGID=1, SET="fish", CONFIDENCE=""
    )
    (entry,) = read_cognates(frame).sets
    assert (entry.id, entry.protoform, list(entry.loans)) == ("fish", tuple("ika"), ["A"])
    assert [name for name in entry.annotations if entry.annotations[name].is_doubtful] == ["Proto"]


def test_an_accepted_guess_keeps_its_segments(tmp_path):
    table = read_cognates(pd.DataFrame({"Proto": ["ts a", "k a i", ""], "A": ["s a", "k e", "s o"]}))
    write_filled_xlsx(
        table,
        pd.DataFrame({"id": ["3"], "segments": ["ts ou"], "confidence": [0.5]}),
        tmp_path / "filled.xlsx",
    )
    accepted = pd.read_excel(tmp_path / "filled.xlsx").drop(
        columns=["Guess for Proto (histling)", "Confidence (histling)"]
    )
    assert read_cognates(accepted).sets[2].protoform == ("ts", "ou")


def test_no_cell_of_a_wordlist_is_a_formula_and_lingpy_reads_it_exactly(tmp_path):
    cells = write_and_load(tmp_path, "wordlist.tsv").drop(columns="COGID")
    assert [cell for cell in cells.to_numpy().ravel() if cell.startswith(tuple('=+-@"'))] == []
    wordlist = _import_lingpy().Wordlist(str(tmp_path / "wordlist.tsv"))
    assert [wordlist[2, column] for column in ("doculect", "concept", "form")] == ["=Hoan", "=1+1", "-laŋi"]
    assert list(wordlist[2, "tokens"]) == list("-laŋi") and wordlist[6, "cogid"] == -2


def test_ignored_columns_stay_in_the_workbook_and_out_of_the_wordlist(tmp_path):
    frame = (
        FRAME.assign(Gloss="SECRET", Notes="SECRET", Phone=["555-0101", "555-0102", "555-0103"])
        .rename(columns={"B": "B-Form"})
        .assign(**{"B-Value": "lani (P12)"})
    )
    table = read_cognates(frame, ignore=["gloss", "notes"])
    assert not write_and_load(tmp_path, "wordlist.tsv", table).stack().str.contains("SECRET|555-").any()
    kept = frame.columns.drop("Proto")
    assert write_and_load(tmp_path, "filled.xlsx", table)[kept].to_dict("list") == frame[kept].to_dict("list")


def test_an_ignored_column_of_a_wordlist_is_not_read(tmp_path):
    frame = write_and_load(tmp_path, "wordlist.tsv").assign(CONCEPT="SECRET", NOTE="SECRET")
    table = read_cognates(frame, ignore=["concept", "note"])
    assert (
        table == TABLE
        and not write_and_load(tmp_path, "wordlist.tsv", table).stack().str.contains("SECRET").any()
    )


@pytest.mark.parametrize(
    ("columns", "name"),
    [
        (["Notes (private)"], "Notes"),
        (["English gloss"], "English"),
        (["C", "C notes"], "C"),
        (["C", "C gloss"], "C"),
        (["C-Form", "C-Value", "C gloss"], "C"),
    ],
)
def test_ignored_columns_named_by_their_first_word_or_their_language_are_not_exported(
    tmp_path, columns, name
):
    frame = FRAME.drop(columns=["Gloss", "Notes"]).assign(**dict.fromkeys(columns, "secret"))
    table = read_cognates(frame, ignore=[name])
    assert "secret" not in write_and_load(tmp_path, "wordlist.tsv", table).to_csv() + table.notes.to_csv()


@pytest.mark.parametrize("name", WRITERS)
def test_an_ignored_language_of_a_wordlist_is_not_exported(tmp_path, name):
    rows = [(language, "mata", set_id, "") for language in "AB" for set_id in ("sea", "eye")]
    rows += [("Proto", "*ika", "fish", ""), ("A", "ika", "fish", ""), ("C", "secret", "eye", "secret")]
    table = read_cognates(pd.DataFrame(rows, columns=["Language", "Form", "Set", "Note"]), ignore=["C"])
    assert "secret" not in write_and_load(tmp_path, name, table).to_csv() + table.notes.to_csv()
