"""The notation of a cell: variants, loans, doubt, notes, look-alikes, non-words and orthography profiles."""

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from histling.common.errors import InputError
from histling.proto.cognates import Annotation, format_prediction, format_protoform, is_exact_match
from histling.proto.segments import split_segments
from histling.proto.tables.notation import MAX_READINGS, Conventions, parse_cell
from histling.proto.tables.reader import read_cognates


def read_row(protoform="*mata", reflex="mata", **arguments):
    """The first set of a table whose other cells are plain."""
    cells = {
        "Proto-Polynesian": [protoform, "*lima", "*ika"],
        "A": [reflex, "lima", "ika"],
        "B": ["maka", "rima", "ia"],
    }
    return read_cognates(pd.DataFrame(cells), **arguments).sets[0]


@pytest.mark.parametrize(
    "cell",
    [
        "kuki (loan)",
        "kuki (< English)",
        "kuki < Eng. cook",
        "kuki [borrowed from Tongan]",
        "(kuki)",
        "(loan) kuki",
        "kuki(loan)",
        "kuki (loan?)",
    ],
)
def test_loans_are_kept_apart(cell):
    entry = read_row(reflex=cell)
    assert (list(entry.reflexes), entry.loans) == (["B"], {"A": tuple("kuki")})


@pytest.mark.parametrize(
    "cell",
    [
        "kuki (not a loan)",
        "kuki < *kuki",
        "kuki (< PPn kuki)",
        "kuki ‘loan’",
        "kofi (loan), kuki",
        "kuki (from Biggs 1979)",
        "[kuki]",
    ],
)
def test_inherited_words_are_not_taken_for_loans(cell):
    assert read_row(reflex=cell).reflexes["A"] == tuple("kuki")


@pytest.mark.parametrize(
    ("protoform", "reflex"),
    [("*ika?", "?ika"), ("?*ika", "ika?"), ("*ika (?)", "ika (?)"), ("*?ika", "? ika")],
)
def test_doubt_marks_are_flags(protoform, reflex):
    entry = read_row(protoform, reflex)
    assert entry.protoform == entry.reflexes["A"] == tuple("ika")
    assert entry.annotations == dict.fromkeys(["Proto-Polynesian", "A"], Annotation(is_doubtful=True))


def test_question_marks_are_sounds_in_a_column_that_has_them_inside_words():
    table = read_cognates(pd.DataFrame({"Proto": ["*kaka", "*maka"], "A": ["?a?a", "ma?a"]}))
    assert table.sets[0].reflexes["A"] == tuple("?a?a")


@pytest.mark.parametrize(
    ("cell", "readings"),
    [
        ("*(l,r)aŋi", ["laŋi", "raŋi"]),
        ("*ika or *iʔa", ["ika", "iʔa"]),
        ("*te {or} *re", ["te", "re"]),
        ("*ʔale(l)o", ["ʔalelo", "ʔaleo"]),
        ("*kam[iØ]u", ["kamiu", "kamu"]),
        ("*tuna₁", ["tuna"]),
        ("*b<in>eli", ["bineli"]),
    ],
)
def test_every_reading_of_a_protoform_is_right_and_its_text_is_shown(cell, readings):
    entry = read_row(cell)
    assert entry.readings == tuple(map(tuple, readings)) and format_protoform(entry) == cell
    assert all(is_exact_match(entry, reading) for reading in readings) and not is_exact_match(entry, "mata")


def test_hyphens_and_spaces_are_shown_and_are_no_error():
    entry = read_row("*manifi-nifi ana")
    assert format_protoform(entry) == "*manifi-nifi ana" and is_exact_match(entry, "manifinifiana")


@pytest.mark.parametrize(
    ("cell", "form", "annotation"),
    [
        ("te- {in} tekha", "te-", Annotation(note="{in} tekha")),
        ("ri- inalienable", "ri-", Annotation(note="inalienable")),
        ("[†ði- {in} thi-ta]", "ði-", Annotation(note="{in} thi-ta", is_doubtful=True)),
        ("mata ‘face, point’ (rare; old)", "mata", Annotation("face, point", "rare; old")),
    ],
)
def test_notes_and_glosses_are_kept_and_are_no_sounds(cell, form, annotation):
    entry = read_row(reflex=cell)
    assert (entry.reflexes["A"], entry.annotations["A"]) == (tuple(form), annotation)


@pytest.mark.parametrize(
    "cell",
    [
        "[old reconstruction only]",
        "[(as in Aru)]",
        "(loan)",
        "#",
        "2027-03-01",
        "1-Mar",
        "TRUE",
        "#NAME?",
        "=A2&B2",
        "TODO",
        "17",
        pd.Timestamp("2027-03-01"),
        True,
    ],
)
def test_cells_with_no_word_are_counted_gaps(cell):
    entry = read_row(cell, cell)
    assert (entry.protoform, list(entry.reflexes), entry.loans) == (None, ["B"], {})


@pytest.mark.parametrize("placeholder", ["CHECK", "NA", "missing", "fehlt noch"])
def test_repeated_placeholders_are_gaps(placeholder):
    words = [consonant + vowel for consonant in "ptkm" for vowel in "aiu"]
    table = read_cognates(
        pd.DataFrame({"Proto": [f"*{word}" for word in words] + [placeholder] * 12, "A": words * 2})
    )
    assert len(table.known()) == 12
    assert table.provenance.changes["Numbers, dates, errors and placeholders taken as gaps"] == 12


@pytest.mark.parametrize(
    ("cells", "expected", "rewritten_count"),
    [
        (["t’ima", "t'ima", "tʼima"], "tʼ i m a", 2),
        (["'a'a", "’a’a", "ʼaʼa"], "ʼ a ʼ a", 2),
        (["pεt", "pɛt"], "p ɛ t", 1),
        (["pәt", "pǝt", "pət"], "p ə t", 2),
        (["pa:ta", "paːta"], "p aː t a", 1),
        (["to·ka", "to•ka", "toˑka"], "t oˑ k a", 2),
        (["pa.ta", "pata"], "p a t a", 1),
        (["gata", "ɡata"], "ɡ a t a", 1),
        (["paᴬ"], "p a ᴬ", 0),
        (["ph₂teh₂"], "p h₂ t e h₂", 0),
    ],
)
def test_lookalikes_give_the_same_segments_and_are_counted(cells, expected, rewritten_count):
    table = read_cognates(pd.DataFrame({"Proto": "pata", "A": cells}))
    assert {" ".join(entry.reflexes["A"]) for entry in table.sets} == {expected}
    assert (
        len(table.provenance.rewritings)
        == sum(
            table.provenance.changes.get(name, 0)
            for name in {*case.changes for case in table.provenance.rewritings}
        )
        == rewritten_count
    )


def test_other_scripts_and_a_consistent_colon_are_unchanged():
    entry = read_cognates(pd.DataFrame({"Proto": ["*ma:ter"], "Doric": ["ματερ"], "Kazakh": ["әке"]})).sets[0]
    assert (entry.protoform[1], entry.reflexes) == ("a:", {"Doric": tuple("ματερ"), "Kazakh": tuple("әке")})


def test_a_subscript_that_also_occurs_inside_words_is_a_sound():
    table = read_cognates(pd.DataFrame({"Proto": ["*t₁ama", "*mat₁", "*mak₂"], "A": "mata"}))
    assert [entry.protoform[-1] for entry in table.sets] == ["a", "t₁", "k"]


@pytest.mark.parametrize(
    ("cell", "cause"), [("\u0361sa", "tie bar"), ("at\u0361", "tie bar"), ('"', "ditto mark")]
)
def test_malformed_cells_are_refused_with_their_row(cell, cause):
    with pytest.raises(InputError, match=f"row 1, A: .*{cause}"):
        read_row(reflex=cell)


def test_ipa_saved_as_plain_csv_is_refused(tmp_path):
    text = "Gloss,Proto,A\nwater,*ika,ika\ncafé,*wasiʔm,wasiŋa\n"
    (path := tmp_path / "plain.csv").write_bytes(text.encode("cp1252", "replace"))
    with pytest.raises(InputError, match=r"row 3, Proto: '\*wasi\?m'.*plain CSV"):
        read_cognates(path)
    profile = pd.DataFrame({"Grapheme": ["?"], "IPA": ["ʔ"]})
    assert read_cognates(path, profile=profile).sets[1].protoform == tuple("wasiʔm")


def test_a_profile_segments_a_practical_spelling(tmp_path):
    (profile := tmp_path / "profile.tsv").write_text(
        "Grapheme\tIPA\tSamoan\nng\tŋ\nwh\tf\nuu\tuː\nū\tuː\ng\t\tŋ\n'\tʔ\nh$\tNULL\n"
    )
    cells = {
        "Proto": ["*langi", "*whetu’u"],
        "Maori": ["rangih (rare)", "whetuu"],
        "Samoan": ["lagi", "fetu\u0304"],
    }
    table = read_cognates(pd.DataFrame(cells), profile=profile)
    assert table.sets[0].reflexes == {"Maori": tuple("raŋi"), "Samoan": tuple("laŋi")}
    assert set(table.sets[1].reflexes.values()) == {("f", "e", "t", "uː")}
    assert format_prediction(tuple("faŋa"), table.spellings) == "*whanga"


@pytest.mark.parametrize(
    ("reflex", "profile", "message"),
    [
        ("mata", {"Letter": ["ng"]}, "column called Grapheme"),
        ("mata", {"Grapheme": ["ng", ""], "IPA": ["ŋ", "f"]}, "row 2: a grapheme must have"),
        ("m a t a", {"Grapheme": ["ng"]}, "segmented already"),
    ],
)
def test_unusable_profiles_are_refused(reflex, profile, message):
    with pytest.raises(InputError, match=message):
        read_cognates(pd.DataFrame({"Proto": [reflex], "A": [reflex]}), profile=pd.DataFrame(profile))


@given(
    st.lists(
        st.sampled_from(["t", "a", "tʰ", "t͡s", "aː", "ã", "ᵐb", "kʷʼ", "˥˩"]), min_size=1, max_size=8
    ).map("".join)
)
def test_a_profile_that_does_not_apply_changes_nothing(word):
    assert read_row(reflex=word, profile=pd.DataFrame({"Grapheme": ["ng"]})).reflexes["A"] == split_segments(
        word
    )


@given(st.text("ka *()[]{}/~,;-+.<>?'‘’ʼ₁\n", max_size=40), st.sampled_from(["written", "spaced", "tokens"]))
def test_a_protoform_has_the_first_reading_of_the_same_reflex(cell, style):
    protoform, reflex = (parse_cell(cell, Conventions(style, is_protoform=flag)) for flag in (True, False))
    assert all(protoform.readings) and len(protoform.readings) <= MAX_READINGS
    assert not reflex.readings or reflex.form in protoform.readings


@pytest.mark.parametrize(
    "cell",
    [
        "(" * 490 + "a" + ")" * 490,
        "[" * 490 + "a" + "]" * 490,
        "*" + "(a,e)" * 90,
        "a (" * 300,
        "a" + " ‘b" * 300,
    ],
)
def test_extreme_cells_raise_no_other_error(cell):
    assert len(parse_cell(cell, Conventions(is_protoform=True)).readings) <= MAX_READINGS


def test_the_description_shows_coverage_segments_and_every_rewriting():
    table = read_cognates(
        pd.DataFrame({"Proto": ["pata", "tata"], "A": ["pa.ta", "t’a.ta"], "B": ["fata", ""]})
    )
    lines = table.describe(max_examples=None).split("\n")
    assert lines[lines.index("B: 1 forms (50% of sets), 3 segments") + 1] == "  a 2, f 1, t 1"
    start = lines.index("Syllable dots removed: 2")
    assert lines[start + 1 : start + 3] == ["  row 1, A: pa.ta → p a t a", "  row 2, A: t’a.ta → tʼ a t a"]


@pytest.mark.parametrize(
    ("cell", "note"),
    [("cf. mata", "cf."), ("mata pl.", "pl."), ("mata (borrowed into B)", "borrowed into B")],
)
def test_remarks_beside_a_form_are_neither_sounds_nor_loan_marks(cell, note):
    entry = read_row(reflex=cell)
    assert entry.reflexes["A"] == tuple("mata")
    assert entry.annotations["A"] == Annotation("", note, is_doubtful=note == "cf.")


def test_optional_initial_sounds_do_not_make_a_column_bracketed():
    frame = pd.DataFrame({"Proto": ["*kuki", "*ama", "*ita"], "A": ["(kuki)", "(h)ama", "(h)ita"], "B": "ka"})
    assert read_cognates(frame).sets[0].loans == {"A": tuple("kuki")}


def test_profile_with_a_preaspirate_an_empty_segment_and_a_row_for_the_space():
    profile = pd.DataFrame({"Grapheme": ["ht", " ", "e$", "H"], "IPA": ["ʰt", "+", "∅", "ʰ"]})
    assert read_row(reflex="pHahte", profile=profile).reflexes["A"] == ("pʰ", "a", "ʰt")
