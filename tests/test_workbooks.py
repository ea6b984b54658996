"""Workbooks, read as their user sees them."""

import io
from datetime import date
from zipfile import ZIP_DEFLATED, ZipFile

import pandas as pd
import pytest
from openpyxl import Workbook
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.styles import Font, PatternFill
from openpyxl.utils.datetime import MAC_EPOCH
from openpyxl.worksheet.formula import ArrayFormula

from histling.common.errors import InputError
from histling.common.table_formats import workbooks
from histling.common.table_formats.cells import get_cell_type
from histling.common.table_formats.writers import write_xlsx
from histling.common.tables import read_table
from histling.common.tally import Tally

ROWS = [["Gloss", "A", "B"], ["eye", "mata", "maka"], ["hand", "lima", "rima"]]


def build_sheet(rows=ROWS):
    sheet = Workbook().active
    for cells in rows:
        sheet.append(cells)
    return sheet


@pytest.fixture
def path(tmp_path):
    return tmp_path / "a.xlsx"


@pytest.fixture
def tally():
    return Tally()


@pytest.fixture
def read_sheet(path, tally):
    "A function that saves a sheet's workbook, replaces strings in its XML, and reads its header and rows."

    def save_and_read(sheet, replacements=(), added_parts=(), /, **options):
        sheet.parent.save(content := io.BytesIO())
        with ZipFile(content) as original:
            parts = {name: original.read(name).decode() for name in original.namelist()}
        for old, new in replacements:
            assert any(old in part for part in parts.values())
            parts = {name: part.replace(old, new) for name, part in parts.items()}
        with ZipFile(path, "w", ZIP_DEFLATED) as edited:
            for name, part in [*parts.items(), *added_parts]:
                edited.writestr(name, part)
        table = read_table(path, tally=tally, **options)
        return [table.columns.tolist(), *table.to_numpy().tolist()]

    return save_and_read


def test_cells_keep_their_type(read_sheet):
    values = [date(2027, 3, 1), True, "#NAME?", "=A1&B1", "=ka", "=-ta", "TRUE", 1850, 0.1 + 0.2]
    cells = [cell for [cell] in read_sheet(build_sheet([[value] for value in ["Form", *values]]))[1:]]
    assert cells == ["2027-03-01", "TRUE", "#NAME?", "=A1&B1", "=ka", "-ta", "TRUE", "1850", "0.3"]
    assert list(map(get_cell_type, cells)) == ["date", "boolean", "error", "formula", *["text"] * 5]


def test_array_formula_gives_its_stored_value(read_sheet):
    sheet = build_sheet()
    sheet["C2"] = ArrayFormula("C2", "=B2:B2")
    assert read_sheet(sheet, [('r="C2"', 'r="C2" t="str"'), ("</f><v></v>", "</f><v>maka</v>")]) == ROWS


def test_fonts_give_the_visible_text(read_sheet, tally):
    sheet = build_sheet()
    sheet["B2"] = CellRichText("k", TextBlock(InlineFont(vertAlign="superscript"), "w"), "is")
    sheet["C2"] = CellRichText("h", TextBlock(InlineFont(vertAlign="subscript"), "2"), "e")
    sheet["B3"] = CellRichText(TextBlock(InlineFont(strike=True), "nima"), "lima")
    sheet["C3"].font = Font(strike=True)
    assert read_sheet(sheet)[1:] == [["eye", "kʷis", "h₂e"], ["hand", "lima", ""]]
    assert tally.counts["Skipped struck-out text"] == 2
    assert tally.examples["Skipped struck-out text"] == "a.xlsx, cell B3"


def test_shared_strings_are_read_with_their_fonts(read_sheet):
    strings = """<sst xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main">
        <si><t>mata</t><rPh sb="0" eb="4"><t>guide</t></rPh></si>
        <si><r><t>k</t></r><r><rPr><strike val="0"/><vertAlign val="superscript"/></rPr><t>w</t></r></si></sst>"""
    replacements = [
        ('t="inlineStr"><is><t>mata</t></is>', 't="s"><v>0</v>'),
        ('t="inlineStr"><is><t>maka</t></is>', 't="s"><v>1</v>'),
        ('/theme" Target="theme/theme1.xml"', '/sharedStrings" Target="strings.xml"'),
    ]
    assert read_sheet(build_sheet(), replacements, [("xl/strings.xml", strings)])[1] == ["eye", "mata", "kʷ"]


def test_merged_cells_cover_their_range(read_sheet, tally):
    sheet = build_sheet([["My cognates"], *ROWS, ["arm", None, "rima"]])
    for reference in ["A1:C1", "B3:C3", "B4:B1000"]:
        sheet.merge_cells(reference)
    assert read_sheet(sheet) == [ROWS[0], ["eye", "mata", "mata"], ROWS[2], ["arm", "lima", "rima"]]
    assert tally.counts["Merged cells, read in every cell that they cover"] == 2


def test_section_heading_is_no_reflex(read_sheet):
    sheet = build_sheet([*ROWS, ["Animals"], ["fish", "ika", "ika"]])
    sheet.merge_cells("A4:C4")
    assert read_sheet(sheet)[3] == ["Animals", "", ""]


@pytest.mark.parametrize(
    ("upper", "lower", "references"),
    [
        (
            ["Gloss", "Proto", "West", None, "East"],
            [None, None, *"ABCD"],
            ["A1:A2", "B1:B2", "C1:D1", "E1:F1"],
        ),
        (["Gloss", "Proto", "West", None, "East"], [None, None, *"ABCD"], ["C1:D1", "E1:F1"]),
        ([None, None, "West", None, "East"], ["Gloss", "Proto", *"ABCD"], ["C1:D1", "E1:F1"]),
        (["Sets", None, "West", "North", "East"], ["Gloss", "Proto", *"ABCD"], ["A1:B1", "E1:F1"]),
    ],
)
def test_group_names_are_not_the_header(read_sheet, upper, lower, references):
    sheet = build_sheet([upper, lower, row := ["eye", "*ka", "ka", "ga", "xa", "ha"]])
    for reference in references:
        sheet.merge_cells(reference)
    assert read_sheet(sheet) == [["Gloss", "Proto", *"ABCD"], row]


def test_title_with_an_expected_name_is_not_the_header(read_sheet):
    rows = [["Metadata", None, "Content"], ["author", "year", "text"], ["Polk", "1850", "Peace"]]
    assert read_sheet(build_sheet(rows), expected=["text", "content"]) == rows[1:]


def test_hidden_parts_are_skipped_and_counted(read_sheet, tally):
    sheet = build_sheet([["Gloss", "X", "Y", "A", "B"], ["eye", "x", "y", "mata", "maka"], ["draft"]])
    sheet.append(["hand", "x", "y", "lima", "rima"])
    sheet.row_dimensions[3].hidden = True
    sheet.column_dimensions.group("B", "C", hidden=True)
    hidden_sheet = sheet.parent.create_sheet("Old", 0)
    hidden_sheet["A1"], hidden_sheet.sheet_state, sheet.parent.active = "old", "hidden", 1
    assert read_sheet(sheet) == ROWS
    assert tally.counts == {
        "Skipped hidden rows": 1,
        "Skipped hidden columns": 2,
        "Skipped other sheets of the workbook": 1,
    }
    assert read_sheet(sheet, sheet="Old") == [["old"]]


@pytest.mark.parametrize("other_value", [1950, date(1950, 1, 1), "1950"])
def test_year_in_a_date_cell_is_refused(read_sheet, other_value):
    sheet = build_sheet([["year"], [1860], [other_value]])
    sheet["A2"].number_format = "dd/mm/yyyy"
    with pytest.raises(InputError, match="cell A2: the number 1860 is formatted as the date 1905-02-02"):
        read_sheet(sheet)


@pytest.mark.parametrize("epoch", [None, MAC_EPOCH])
def test_real_dates_are_read(read_sheet, epoch):
    dates = [date(year, 2, 3) for year in range(1890, 1920)]
    sheet = build_sheet([["date"], *zip(dates)])
    sheet.parent.epoch = epoch or sheet.parent.epoch
    assert read_sheet(sheet)[1:] == [[day.isoformat()] for day in dates]


@pytest.mark.parametrize(
    "replacements",
    [
        [("<fill><patternFill/></fill>", "<fill/>")],
        [
            ("schemas.openxmlformats.org/spreadsheetml/2006/main", "purl.oclc.org/ooxml/spreadsheetml/main"),
            ("schemas.openxmlformats.org/officeDocument/2006/", "purl.oclc.org/ooxml/officeDocument/"),
        ],
        [(' r="B2"', ""), ('<row r="3"', "<row")],
    ],
    ids=["empty fill", "strict", "no references"],
)
def test_other_writers_are_read(read_sheet, replacements):
    assert read_sheet(build_sheet(), replacements) == ROWS


def test_distant_formatted_cell_adds_no_cells(read_sheet, path):
    sheet = build_sheet()
    sheet["XFD1048576"].fill = PatternFill("solid", fgColor="FFFF00")
    assert read_sheet(sheet) == ROWS
    assert dict(workbooks.read_workbook_rows(path, None, Tally())) == dict(enumerate(ROWS, 1))


def test_sheet_past_the_limit_is_refused(read_sheet, monkeypatch):
    monkeypatch.setattr(workbooks, "MAX_SHEET_CELLS", 8)
    with pytest.raises(InputError, match="uses 3 rows and 3 columns, and the limit is 8 cells"):
        read_sheet(build_sheet())


def test_flipped_byte_is_harmless_or_refused(path):
    build_sheet().parent.save(path)
    content, refusal_count = path.read_bytes(), 0
    for offset in range(0, len(content), 23):
        path.write_bytes(content[:offset] + bytes([content[offset] ^ 0xFF]) + content[offset + 1 :])
        try:
            assert read_table(path).to_numpy().tolist() == ROWS[1:]
        except InputError as error:
            assert "is damaged" in str(error) or "holds more than" in str(error)
            refusal_count += 1
    assert refusal_count > 50


def test_written_workbook_round_trips(path):
    forms = ["=ka", "'-a", "a\vb", "_x0041_", "#NAME?", "a\nb"]
    write_xlsx(pd.DataFrame({"form": forms}), path)
    assert read_table(path).form.tolist() == forms
