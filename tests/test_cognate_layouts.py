"""The rows and columns of spreadsheets and wordlists: what is a language, a set, a morpheme or a loan."""

import pandas as pd
import pytest
from openpyxl import Workbook

from histling.common.errors import InputError
from histling.proto.cognates import Annotation, format_prediction, format_protoform
from histling.proto.tables.reader import read_cognates

WIDE = pd.DataFrame(
    [
        ["fish", "*ika", "ika", "iʔa"],
        ["sky", "*laŋi", "laŋi", "lani"],
        ["louse", "*kutu", "kutu", "ʔuku"],
        ["man", "*taŋata", "taŋata", "kanaka"],
        ["eye", "*mata", "mata", "maka"],
    ],
    columns=["Gloss", "Proto", "Tongan", "Hawaiian"],
)
EXPECTED = read_cognates(WIDE)


def insert_row(frame, index, row):
    return pd.concat([frame[:index], pd.DataFrame([row], columns=frame.columns), frame[index:]])


def read_wordlist(header, *rows, **arguments):
    return read_cognates(pd.DataFrame([row.split("|") for row in rows], columns=header.split()), **arguments)


def list_forms(table):
    return {
        entry.id: {
            name: "".join(form)
            for name, form in {"*": entry.protoform or (), **entry.reflexes}.items()
            if form
        }
        for entry in table.sets
    }


@pytest.mark.parametrize(
    ("index", "row"),
    [
        (0, ["", "PPn (Biggs)", "Tongan (Churchward)", "Hawaiian (Pukui)"]),
        (0, ["source", "Biggs 1979", "Churchward", "Pukui"]),
        (0, ["", "", "tong1325", "hawa1245"]),
        (5, ["total", "5", "5", "5"]),
    ],
)
def test_second_headers_and_totals_are_set_aside(index, row):
    table = read_cognates(insert_row(WIDE, index, row))
    assert table == EXPECTED and table.provenance.unused.to_numpy().tolist() == [row]


def test_a_proper_name_in_the_first_row_is_a_set():
    assert len(read_cognates(insert_row(WIDE, 0, ["a god", "", "Tangaloa", "Kanaloa"]))) == 6


@pytest.mark.parametrize("codes", [["1", "2"], ["A", "B"], ["1?", "1, 2"]])
def test_rows_of_cognate_codes_are_refused(codes):
    frame = WIDE
    for index in range(5, 0, -1):
        frame = insert_row(frame, index, ["", "", *codes])
    with pytest.raises(InputError, match="row 2 holds codes"):
        read_cognates(frame)


@pytest.mark.parametrize("is_merged_down", [False, True])
def test_merged_group_names_above_the_languages(tmp_path, is_merged_down):
    frame = WIDE.assign(Niuean=WIDE["Tongan"], Tahitian=WIDE["Hawaiian"]).iloc[:, [0, 1, 2, 4, 3, 5]]
    sheet = (book := Workbook()).active
    for row in [
        ["Gloss", "Proto", "Tongic", None, "Eastern", None],
        list(frame.columns),
        *frame.to_numpy().tolist(),
    ]:
        sheet.append(row)
    for cells in ["C1:D1", "E1:F1", *(["A1:A2", "B1:B2"] if is_merged_down else [])]:
        sheet.merge_cells(cells)
    book.save(tmp_path / "groups.xlsx")
    assert read_cognates(tmp_path / "groups.xlsx") == read_cognates(frame)


def test_reflexes_with_no_header_are_refused():
    with pytest.raises(InputError, match="column 4 has no header"):
        read_cognates(WIDE.rename(columns={"Hawaiian": ""}))


@pytest.mark.parametrize("repeat_count", [1, 5])
def test_english_glosses_are_no_daughter_even_when_cells_quote_them(repeat_count):
    frame = WIDE.assign(Hawaiian=WIDE["Hawaiian"] + " '" + WIDE["Gloss"] + "es'").rename(
        columns={"Gloss": "English"}
    )
    table = read_cognates(pd.concat([frame] * repeat_count))
    assert (table.languages, table.sets[0].gloss) == (EXPECTED.languages, "fish")


def test_english_reflexes_are_a_daughter():
    cells = {"English": ["tooth", "two"], "German": ["Zahn", "zwei"], "Proto": ["*tanþ", "*twai"]}
    assert read_cognates(pd.DataFrame(cells)).languages == ("English", "German")


@pytest.mark.parametrize("name", ["Source_number", "Pollex"])
def test_codes_are_no_daughter(name):
    assert read_cognates(WIDE.assign(**{name: ["001a", "002a", "C59:12", "4b", "5"]})) == EXPECTED


def test_the_columns_of_one_language_are_joined():
    extras = {
        "Tongan-Value": WIDE["Tongan"] + " (C59)",
        "Tongan gloss": ["turtle", "", "", "", ""],
        "Hawaiian notes": ["", "loan", "", "", ""],
    }
    table = read_cognates(WIDE.rename(columns={"Tongan": "Tongan-Form"}).assign(**extras))
    assert table.languages == EXPECTED.languages and table.sets[0] == EXPECTED.sets[0]
    assert (table.sets[0].gloss, table.sets[0].annotations) == ("fish", {"Tongan": Annotation("turtle")})
    assert list(table.sets[1].loans) == ["Hawaiian"]


def test_a_column_of_loans_names_languages():
    table = read_cognates(
        WIDE.assign(Loans=["hawaiian", "", "", "", ""], Speaker=["Mele", "Sione", "", "", ""])
    )
    assert (table.languages, list(table.sets[0].loans)) == (EXPECTED.languages, ["Hawaiian"])


def test_any_starred_column_of_a_wordlist_holds_protoforms():
    table = read_wordlist("Language Form PPn COGID", "Tongan|mata|*mata|1.0", "Ｔｏｎｇａｎ|nima|*lima|2.0")
    assert (table.proto, table.languages, list_forms(table)["2"]["*"]) == ("PPn", ("Tongan",), "lima")


@pytest.mark.parametrize("name", ["no", "=Hoan", "ǃXóõ", "Juǀʼhoan (north)"])
def test_any_language_name(name):
    table = read_cognates(WIDE.rename(columns={"Tongan": name}))
    assert (table.languages, table.sets[0].id) == ((name, "Hawaiian"), "fish")


def test_languages_of_a_wordlist_may_be_called_id_and_concept():
    table = read_wordlist(
        "DOCULECT CONCEPT FORM COGID", "Proto|eye|mata|1", "id|eye|mata|1", "concept|eye|maka|1"
    )
    assert table.languages == ("id", "concept") and table.cells["concept"].tolist() == ["maka"]


def test_protoforms_with_no_reflex_are_kept_with_unique_ids():
    frame = insert_row(insert_row(WIDE, 5, ["cook", "*kuki", "kuki (loan)", ""]), 6, ["sea", "*tahi", "", ""])
    table = read_cognates(frame.assign(ID=[*"abcdef", "a"]))
    assert [(entry.id, entry.gloss) for entry in table.unattested] == [("f", "cook"), ("row 7", "sea")]
    assert len(table) == 5 and table.known().unattested == ()


def test_the_advice_for_repeated_ids_works():
    frame = WIDE.assign(Number=["1", "1", "2", "3", "4"])
    with pytest.raises(InputError, match="name 'Number' in --ignore"):
        read_cognates(frame)
    table = read_cognates(frame, ignore="Number")
    assert len(table) == 5 and "Taken as ignored: Number" in table.summary()


@pytest.mark.parametrize(
    ("header", "cells"),
    [
        ("COGID LOAN", ["1|False", "1|True"]),
        ("COGID BORROWING", ["1|0", "1|Tongan"]),
        ("COGID NOTE", ["1|not a loan", "1|loan from A"]),
        ("COGID", ["1", "-1"]),
    ],
)
def test_loans_in_a_wordlist(header, cells):
    inherited, borrowed = cells
    rows = [f"Proto|i k a|{inherited}", f"A|i a|{inherited}", f"B|i k a|{borrowed}"]
    (entry,) = read_wordlist(f"DOCULECT TOKENS {header}", *rows).sets
    assert (entry.reflexes, entry.loans) == ({"A": ("i", "a")}, {"B": tuple("ika")})


def test_partial_cognacy_goes_before_whole_words():
    rows = ["Proto|w a i + m a t a|1|1 2", "A|l o i _ m a t a|2|3 2", "B|+ w a i|3|1"]
    assert list_forms(read_wordlist("DOCULECT TOKENS COGID COGIDS", *rows)) == {
        "1": {"*": "wai", "B": "wai"},
        "2": {"*": "mata", "A": "mata"},
        "3": {"A": "loi"},
    }
    assert list_forms(read_wordlist("DOCULECT TOKENS COGID COGIDS", "Proto|k a|1|", "A|k o|1|")) == {
        "1": {"*": "ka", "A": "ko"}
    }


def test_morphemes_of_written_forms():
    table = read_wordlist("DOCULECT FORM COGIDS", "Proto|*wai+mata|1 2", "A|vai-maka|1 2")
    assert list_forms(table) == {"1": {"*": "wai", "A": "vai"}, "2": {"*": "mata", "A": "maka"}}


def test_doubtful_and_multiple_set_numbers():
    table = read_wordlist("Language Form Cognacy", "Proto|mata|1", "A|maka|1?", "B|matasu|1, 2")
    assert list_forms(table) == {"1": {"*": "mata", "A": "maka", "B": "matasu"}, "2": {"B": "matasu"}}
    assert table.sets[0].annotations == {"A": Annotation(is_doubtful=True)}


def test_set_numbers_that_restart_in_a_sparse_list():
    rows = [
        "Proto|hand|lima|1",
        "A|hand|rima|1",
        "A|water|wai|1",
        "Proto|water|wai|1",
        "C|stone|fatu|1",
        "Proto|stone|patu|1",
    ]
    assert list(list_forms(read_wordlist("DOCULECT CONCEPT FORM COGID", *rows))) == [
        "hand-1",
        "water-1",
        "stone-1",
    ]


def test_a_set_may_span_concepts_and_each_reflex_keeps_its_gloss():
    rows = ["A|face|mata|1", "Proto|eye|mata|1", "B|eye|maka|1", "B|point|makamaka|1"]
    (entry,) = read_wordlist("DOCULECT CONCEPT FORM COGID", *rows).sets
    assert (entry.gloss, entry.annotations) == ("eye", {"A": Annotation("face")})


def test_only_the_aligned_part_is_evidence():
    rows = [
        "Proto|m a t a|( - - ) m a t a|1",
        "A|n u m a t a|( n u ) m a t a|1",
        "B|m o t o|( n u ) m a t -|1",
    ]
    table = read_wordlist("DOCULECT TOKENS ALIGNMENT COGID", *rows)
    assert list_forms(table) == {"1": {"*": "mata", "A": "mata", "B": "moto"}}  # B's alignment is out of date


@pytest.mark.parametrize("written", ["*taᴮ", ""])
def test_slashed_and_grouped_tokens(written):
    table = read_wordlist("DOCULECT FORM TOKENS COGID", f"Proto|{written}|!t/d a ᴮ/¹¹|1", "A||t a ɦ.¹¹|1")
    (entry,) = table.sets
    assert (entry.protoform, entry.reflexes["A"]) == (("d", "a", "¹¹"), ("t", "a", "ɦ", "¹¹"))
    assert (format_protoform(entry), format_prediction(("d", "o", "¹¹"), table.spellings)) == ("*taᴮ", "*toᴮ")


@pytest.mark.parametrize("arguments", [{}, {"proto": "root"}, {"ignore": "COGID"}])
def test_protoforms_in_a_column(arguments):
    table = read_wordlist(
        "DOCULECT FORM COGID ROOT", "A|mata|1|*mata", "B|maka|1|*mata", "A|lima|2|*lima", **arguments
    )
    assert list(list_forms(table).values()) == [
        {"*": "mata", "A": "mata", "B": "maka"},
        {"*": "lima", "A": "lima"},
    ]


@pytest.mark.parametrize(
    ("header", "full", "short"), [("COGID\tTOKENS", "1\tm a", "1m a"), ("TOKENS\tCOGID", "m a\t1", "m a1")]
)
def test_a_row_with_a_missing_tab_is_refused(tmp_path, header, full, short):
    (path := tmp_path / "list.tsv").write_text(
        f"ID\tDOCULECT\t{header}\n1\tProto\t{full}\n2\tA\t{full}\n3\tB\t{short}\n"
    )
    with pytest.raises(InputError, match="row 4 has fewer cells"):
        read_cognates(path)


def test_trimmed_trailing_tabs_are_harmless(tmp_path):
    (path := tmp_path / "list.tsv").write_text(
        "ID\tDOCULECT\tTOKENS\tCOGID\tNOTE\n1\tProto\tm a\t1\n2\tA\tm o\t1\told\n3\tA\tk a\n"
    )
    assert list_forms(read_cognates(path)) == {"1": {"*": "ma", "A": "mo"}}


def build_long_table(set_ids, concept="Concept", form="Form"):
    """Three languages with distinct words for each of `set_ids`, which has one id per concept."""
    rows = [
        (language, f"meaning {index}", f"{onset}a{'ptkmnslrwjbd'[index]}a", set_id)
        for index, set_id in enumerate(set_ids)
        for language, onset in [("Proto", "p"), ("A", "f"), ("B", "h")]
    ]
    return pd.DataFrame(rows, columns=["Language", concept, form, "Cognacy"])


@pytest.mark.parametrize("cell", ["-3", "−3", "–3", "‐3", "(3)", "3-", "−3.0", "- 3"])
def test_every_notation_of_a_negative_set_number_is_a_loan(cell):
    frame = build_long_table(["3"]).assign(Cognacy=["3", "3", cell])
    (entry,) = read_cognates(frame).sets
    assert (list(entry.reflexes), list(entry.loans)) == (["A"], ["B"])


@pytest.mark.parametrize(
    ("concept", "form"),
    [("Word", "Item"), ("Item", "Word"), ("Word", "IPA"), ("English", "Word"), ("Concept_ID", "Form")],
)
def test_concept_columns_with_other_names_separate_restarting_set_numbers(concept, form):
    table = read_cognates(build_long_table(["1"] * 3, concept, form))
    assert [(entry.gloss, "".join(entry.protoform)) for entry in table.sets] == [
        ("meaning 0", "papa"),
        ("meaning 1", "pata"),
        ("meaning 2", "paka"),
    ]


def test_restarting_set_numbers_without_a_concept_column_are_refused():
    with pytest.raises(InputError, match="Set '1' has 12 different words in Proto.*--columns concept=NAME"):
        read_cognates(build_long_table(["1"] * 12, "Bedeutungsfeld"))


def test_tones_end_morphemes_and_a_language_with_no_usable_word_is_counted():
    rows = [("Proto", "k a ⁵⁵ + t u ²¹"), ("A", "k a ⁵⁵ t u ²¹"), ("B", "k a t u")]
    table = read_cognates(pd.DataFrame(rows, columns=["DOCULECT", "TOKENS"]).assign(COGIDS="1 2"))
    assert [entry.reflexes for entry in table.sets] == [{"A": ("k", "a", "⁵⁵")}, {"A": ("t", "u", "²¹")}]
    assert "morphemes and set numbers differ in number: 1" in table.summary()


def test_an_item_column_of_row_numbers_leaves_word_as_the_form():
    frame = build_long_table(["1", "2"], "Item", "Word").assign(
        Item=range(6), Word=["pata"] * 3 + ["kuna"] * 3
    )
    assert ["".join(entry.protoform) for entry in read_cognates(frame).sets] == ["pata", "kuna"]
