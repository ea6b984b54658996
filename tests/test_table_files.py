"""Delimited files and JSON Lines, read as tables."""

import json

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from histling.common import tables
from histling.common.errors import InputError
from histling.common.inputs import NoTextError
from histling.common.table_formats.writers import write_csv
from histling.common.tables import find_short_rows, parse_table, read_table
from histling.common.tally import Tally


@given(
    st.lists(st.text("'=+-@\t\n\",; aʔ", max_size=5), min_size=1, max_size=6),
    st.sampled_from(["=Hoan", "'Are"]),
)
def test_written_csv_round_trips(tmp_path_factory, forms, language):
    path = tmp_path_factory.mktemp("csv") / "forms.csv"
    frame = pd.DataFrame({"id": "1", language: forms, "gloss": "eye", "note": "none"})
    write_csv(frame, path)
    assert read_table(path).to_dict("list") == frame.to_dict("list")


@pytest.mark.parametrize("separator", ",\t")
def test_only_escaping_apostrophes_are_removed(separator):
    tally = Tally()
    text = "a,b,c,d\n'=ka,'ava,'tis,'\n'-ta,-ta,''-a,ka'-\n".replace(",", separator)
    assert parse_table(text, "a.csv", tally=tally).to_numpy().tolist() == [
        ["=ka", "'ava", "'tis", "'"],
        ["-ta", "-ta", "'-a", "ka'-"],
    ]
    assert list(tally.counts.values()) == [3]


def test_unquoted_formats_keep_their_character_offsets(tmp_path):
    (tmp_path / "uses.csv").write_text("context\tindexes\n'--so he said\t3:5\n")
    assert read_table(tmp_path / "uses.csv", quoted=False).context.tolist() == ["'--so he said"]


@pytest.mark.parametrize("separator", ",;")
@pytest.mark.parametrize("column", range(3))
@pytest.mark.parametrize("last_row", [3, 4])
def test_ditto_marks_are_refused_with_the_row(separator, column, last_row):
    rows = [["Gloss", "A", "B"], *[[f"word{index}", "ka", "ta"] for index in range(5)]]
    rows[2][column] = rows[last_row][column] = '"'
    with pytest.raises(InputError, match=r"a\.csv, row 3: .*ditto"):
        parse_table("\n".join(map(separator.join, rows)), "a.csv")


def test_text_between_line_breaks_is_no_ditto_mark():
    table = parse_table('year,text\n1850,"\nPeace, war,\nand trade,\n"\n', "a.csv")
    assert table.text.tolist() == ["\nPeace, war,\nand trade,\n"]


def test_extra_separator_is_refused_with_the_row():
    text = "Gloss\tProto\tA\tB\tC\neye\t*mata\tmata\tmaka\t\nhand\t*lima\t\trima\tnima\t\nstone\t*patu\tfatu\thaku\tvatu\n"
    with pytest.raises(InputError, match="row 3 has 6 cells, where the others have 5, and its 'A' is empty"):
        parse_table(text, "a.tsv")


@pytest.mark.parametrize(
    "body", ["eye,,maka,\nhand,lima,rima,\n", "eye,,maka\nhand,lima,rima,\nsky,lani,rani\n"]
)
def test_trailing_separators_that_shift_nothing_are_ignored(body):
    assert parse_table(f"Gloss,A,B\n{body}", "a.csv").B.tolist()[:2] == ["maka", "rima"]


def test_space_after_the_separator_is_no_text():
    table = parse_table('year, text\n1850, "Peace, war"\n1851, Trade\n', "a.csv")
    assert table.text.tolist() == ["Peace, war", "Trade"]


def test_padding_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(tables, "MAX_MISSING_CELLS", 3)
    with pytest.raises(InputError, match="row 5: the rows so far lack more than 3 cells"):
        parse_table("A\tB\tC\n" + "a\tb\n" * 9, "a.tsv")


def test_short_rows_differ_from_empty_cells():
    assert find_short_rows(
        parse_table("Gloss\tA\tB\neye\tmata\t\nhand\tlima\nsky\tlani\trani\n", "a.tsv")
    ) == [3]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Metadata,Content\nyear,text\n1850,Peace", "year text"),
        ("Metadata,,Content\nauthor,year,text\nPolk,1850,Peace", "author year text"),
        ("Gloss,Proto,West,,East,\n,,A,B,C,D\neye,*ka,ka,ka,ka,ka", "Gloss Proto A B C D"),
        ("Gloss,Proto,All,,,,\n,,A,B,C,D,E\neye,*ka,ka,ka,ka,ka,ka", "Gloss Proto A B C D E"),
        (",West,,East,\nGloss,A,B,C,D\neye,ka,ka,ka,ka", "Gloss A B C D"),
        ("Latin,French,Spanish\nnon,non,no\nnoctem,nuit,noche", "Latin French Spanish"),
        ("Proto,A,B,\n,mata,maka,check\n*ka,ka,ka,", "Proto A B column 4"),
        ("Gloss,Proto,A,B,C,\neye,,,,ka,check\nsky,*ka,ka,ka,ka,", "Gloss Proto A B C column 6"),
        ("My table,,\n,A,B\neye,ka,ka", "column 1 A B"),
    ],
)
def test_header_is_found(text, names):
    table = parse_table(text, "a.csv", expected=["year", "text", "content", "gloss", "no"])
    assert " ".join(table.columns) == names


def test_skipped_rows_are_counted():
    tally = Tally()
    table = parse_table("Title,,\nGloss,A,B\neye,a,b\n,,\n\ufeffGloss,A,B\nsky,c,d\n\n", "a.csv", tally=tally)
    assert table.index.tolist() == [3, 6]
    assert tally.counts == {
        "Skipped rows above the header": 1,
        "Skipped empty rows": 1,
        "Skipped repeats of the header": 1,
    }


def test_empty_table_has_no_text():
    with pytest.raises(NoTextError, match=r"a\.csv is empty"):
        parse_table(",,\n\n", "a.csv")


def test_half_a_surrogate_pair_is_replaced_and_counted(tmp_path):
    (tmp_path / "a.jsonl").write_text(r'{"text": "a \ud83d\ude00"}' + "\n" + r'{"text": "b \ud83d"}')
    frame = pd.DataFrame({"text": ["a 😀", "b \ud83d"]}, dtype=object)
    for source in [tmp_path / "a.jsonl", frame]:
        tally = Tally()
        assert read_table(source, tally=tally).text.tolist() == ["a 😀", "b \ufffd"]
        assert [example[-5:] for example in tally.examples.values()] == ["row 2"]


@pytest.mark.parametrize("depth", [2000, 200_000])
def test_deep_nesting_is_refused_with_the_row(depth, tmp_path):
    (tmp_path / "a.jsonl").write_text('{"text": "a"}\n{"text": ' + "[" * depth + "]" * depth + "}")
    with pytest.raises(InputError, match="row 2: the record is nested too deeply"):
        read_table(tmp_path / "a.jsonl")


def test_differing_keys_do_not_widen_the_table(tmp_path):
    records = [{"text": "Peace", f"key{index}": 1} for index in range(1000)] + [{"year": 1850}]
    (tmp_path / "a.jsonl").write_text("\n".join(map(json.dumps, records)))
    tally = Tally()
    table = read_table(tmp_path / "a.jsonl", expected=["year"], tally=tally)
    assert table.columns.tolist() == ["text", "year"]
    assert tally.counts == {"Skipped keys that under 1% of the records have": 1000}
