"""A metadata table dates, groups and selects texts, and its other columns reach no output."""

import pandas as pd
import pytest
from corpus_fixtures import PERIODS, build_conllu_row, build_tei, read_directory, write_files

from histling import inspect_corpus, read_corpus
from histling.common.errors import InputError

TABLE = pd.DataFrame(
    {
        "Owner": ["private 1", "private 2", "private 3", "private 4"],
        "Filename": ["a.txt", "b.txt", "c.xml", "d_1700.txt"],
        "Genre": ["comedy", "tragedy", "Comedy", "farce"],
        "Year": [1800, 1801, 1950, 1951],
    }
)


@pytest.fixture
def plays(tmp_path):
    files = {"a.txt": "One", "b.txt": "Two", "c.xml": build_tei(year=1850), "d_1700.txt": "Four"}
    return write_files(tmp_path / "plays", files)


@pytest.mark.parametrize(
    "keys",
    [
        TABLE.Filename,
        ["A", " b ", "c", "d_1700"],
        ["./plays/a.txt", "C:\\old\\b.txt", "c.txt", "/home/plays/d_1700.txt"],
    ],
)
def test_table_overrules_headers_and_names(plays, keys):
    corpus = read_corpus(plays, metadata=TABLE.assign(Filename=keys), periods=PERIODS)
    assert corpus.sources.year.tolist() == TABLE.Year.tolist()
    assert corpus.metadata.owner.tolist() == TABLE.Owner.tolist()
    assert "private" not in f"{corpus}{corpus.sources.to_csv()}"


@pytest.mark.parametrize("name", ["metadata.csv", "catalogue.xlsx"])
def test_table_in_the_directory_is_found(plays, name):
    (TABLE.to_excel if name.endswith("xlsx") else TABLE.to_csv)(plays / name, index=False)
    for metadata in [None, plays / name]:
        corpus = read_corpus(plays, periods=PERIODS, metadata=metadata)
        assert corpus.sources.year.tolist() == TABLE.Year.tolist()
        assert not any(heading.startswith("left out") for heading in corpus.summary())


def test_unmatched_texts_and_rows_are_named(plays):
    table = TABLE.assign(Filename=["a.txt", "typo.txt", "c.xml", "d_1700.txt"], Year=[1800, 1801, "NA", 1951])
    corpus = read_corpus(plays, metadata=table, periods=PERIODS)
    assert corpus.sources.year.tolist() == [1800, 1850, 1951]
    assert corpus.summary()["documents with no metadata row"] == "1 (b.txt)"
    assert corpus.summary()["metadata rows with no text"] == "1 (The data frame: typo.txt in row 2)"


def test_table_describes_the_files_beside_it(tmp_path):
    files = {
        "a/x.txt": "One",
        "a/dates.csv": "file,year\nx,1800",
        "b/x.txt": "Two",
        "b/dates.csv": "file,year\nx,1950",
    }
    assert read_directory(tmp_path, files, periods=PERIODS).sources.year.tolist() == [1800, 1950]


def test_unrelated_table_is_not_taken_for_metadata(tmp_path):
    files = {"1800/a.txt": "One", "1800/b.txt": "Two", "1950/c.txt": "Three"}
    files["first_uses.csv"] = "word,year\na,1150\nplane,1908\njet,1944"
    assert read_directory(tmp_path, files, periods=PERIODS).sources.year.tolist() == [1800, 1800, 1950]


def test_unicode_form_does_not_divide_a_value(plays):
    table = TABLE.assign(Genre=["comédie", "come\u0301die", "farce", "ｆａｒｃｅ"])
    assert read_corpus(plays, metadata=table[:3], group_column="genre").periods == ("comédie", "farce")
    assert len(read_corpus(plays, metadata=table, where="genre=farce", every=1).texts) == 2


def test_join_by_id(tmp_path):
    files = {
        "a.xml": build_tei().replace("<TEI ", '<TEI xml:id="ENG1" '),
        "b.vrt": '<text id="007">\nword\n</text>',
        "c.conllu": f"# newdoc id = doc3\n{build_conllu_row(1, 'a', 'a')}",
        "d.csv": "id,text\nrow4,Four",
    }
    table = pd.DataFrame({"text_id": ["ENG1", 7, "doc3", "row4"], "written": TABLE.Year})
    corpus = read_directory(tmp_path, files, metadata=table, date_column="written", periods=PERIODS)
    assert corpus.sources.year.tolist() == TABLE.Year.tolist()


def test_ambiguous_table_is_refused(plays):
    for table, message in [
        (
            pd.concat([TABLE, TABLE[:1].assign(Year=1999)]),
            "row 1 and The data frame, row 5 have conflicting values for a.txt",
        ),
        (TABLE.assign(Filename=list("wxyz")), "names none of the texts"),
        (TABLE.assign(Year="1325 AH"), "a.txt: the date '1325 AH'.* metadata column Year"),
    ]:
        with pytest.raises(InputError, match=message):
            read_corpus(plays, metadata=table, periods=PERIODS)
    write_files(plays, {"copy/a.txt": "Other"})
    with pytest.raises(InputError, match="row 1: 'a.txt' names several files"):
        read_corpus(plays, metadata=TABLE, periods=PERIODS)


@pytest.mark.parametrize(
    "where, expected",
    [
        ({"genre": "COMEDY"}, [1800, 1950]),
        (["genre=comedy", "Genre = farce"], [1800, 1950, 1951]),
        ({"genre": ["comedy", "farce"], "year": [1800, 1951]}, [1800, 1951]),
    ],
)
def test_where_selects_a_subcorpus(plays, where, expected):
    in_one_table = TABLE.assign(text=list("abcd"))
    for corpus in [
        read_corpus(plays, metadata=TABLE, where=where, periods=PERIODS),
        read_corpus(in_one_table, where=where, periods=PERIODS),
    ]:
        assert corpus.sources.year.tolist() == expected
        assert corpus.tally.counts.total() == 4 - len(expected)


@pytest.mark.parametrize(
    "where, message",
    [
        ("genre", "COLUMN=VALUE"),
        ("genr=comedy", "Did you mean 'Genre'"),
        ("genre=comdy", "Did you mean '[Cc]omedy'"),
        (["genre=farce", "year=1800"], "together"),
    ],
)
def test_invalid_condition_is_refused(plays, where, message):
    with pytest.raises(InputError, match=message):
        read_corpus(plays, metadata=TABLE, where=where, periods=PERIODS)


def test_metadata_columns_take_any_role(plays):
    corpus = read_corpus(plays, metadata=TABLE, group_column="genre", periods=["tragedy", "comedy"])
    assert corpus.sources.period.tolist() == ["comedy", "tragedy", "comedy"]
    table = TABLE.assign(Work=["x", "x", "y", "z"])
    corpus = read_corpus(plays, metadata=table, document_column="work", source_column="work", periods=PERIODS)
    assert corpus.sizes.documents.tolist() == [1, 2] and corpus.sources.source[0] == "x (a.txt)"


def test_unrecognised_column_of_a_text_table_is_not_cited():
    table = TABLE.assign(text=list("abcd"))
    corpus = read_corpus(table, periods=PERIODS)
    assert "private" not in f"{corpus}{corpus.sources.to_csv()}{corpus.metadata.to_csv()}"
    assert read_corpus(table, periods=PERIODS, source_column="owner").sources.source[0] == "private 1 (row 1)"


def test_table_with_no_date_column_is_reported(plays):
    table = TABLE.rename(columns={"Year": "Printed in"})
    assert "no date column" in inspect_corpus(plays, metadata=table)["metadata"]
    assert "no date column" not in inspect_corpus(plays, metadata=table, date_column="Printed in")["metadata"]
    (plays / "c.xml").unlink()
    (plays / "d_1700.txt").unlink()
    with pytest.raises(InputError, match="--date-column.*Filename, Genre, Printed in"):
        read_corpus(plays, metadata=table, periods=PERIODS)
