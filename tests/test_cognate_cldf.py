"""CLDF data sets: made-up ones for each convention, and published ones against counts made with pycldf."""

import json
from collections import defaultdict

import pytest
from pycldf import Dataset, Wordlist

from histling.common import inputs
from histling.common.errors import InputError
from histling.proto.cognates import Annotation
from histling.proto.tables.reader import read_cognates


def write_dataset(directory, forms, cognates, **tables):
    """`forms` has (language, segments, other cells) for the forms 0, 1, …, and `cognates` (form, set, other cells)."""
    tables["FormTable"] = [
        {
            "ID": index,
            "Language_ID": language,
            "Parameter_ID": "eye",
            "Form": tokens.replace(" ", ""),
            "Segments": tokens.split(),
        }
        | cells
        for index, (language, tokens, cells) in enumerate(forms)
    ]
    tables["CognateTable"] = [
        {"ID": index, "Form_ID": form, "Cognateset_ID": set_id} | cells
        for index, (form, set_id, cells) in enumerate(cognates)
    ]
    dataset = Wordlist.in_dir(directory)
    for component, rows in tables.items():
        if component not in dataset:
            dataset.add_component(component)
        dataset.add_columns(
            component, *(name for name in {*row for row in rows} if (component, name) not in dataset)
        )
    dataset.write(**tables)
    return directory


FORMS = [("Proto", "m a t a", {}), ("A", "m a t a", {}), ("B", "m a k a", {})]
COGNATES = [(index, "1", {}) for index in range(3)]


def test_loans_doubts_glosses_and_comments(tmp_path):
    forms = [
        *FORMS[:2],
        ("B", "m a k a", {"Loan": "true"}),
        ("C", "m a t", {}),
        ("D", "m u l u", {"Parameter_ID": "face", "Comment": "[Ross](Source#cldf:r)"}),
    ]
    cognates = [*COGNATES, (3, "1", {}), (4, "1", {"Doubt": "true"})]
    sets = [{"ID": "1", "Description": "eye, face"}]
    write_dataset(
        tmp_path, forms, cognates, CognatesetTable=sets, BorrowingTable=[{"ID": "1", "Target_Form_ID": "3"}]
    )
    (entry,) = read_cognates(tmp_path).sets
    assert (list(entry.reflexes), list(entry.loans), entry.gloss) == (["A", "D"], ["B", "C"], "eye, face")
    assert entry.annotations["D"] == Annotation("face", "Ross", is_doubtful=True)
    assert read_cognates(tmp_path, ignore="comment").sets[0].annotations["D"].note == ""


def test_languages_that_are_left_out_give_no_gloss_and_no_counts(tmp_path):
    forms = [
        ("X", "m a", {"Parameter_ID": "mouth"}),
        ("X", "m o", {}),
        ("X", "k a", {}),
        ("A", "m a", {}),
        ("Proto", "t a", {}),
    ]
    write_dataset(tmp_path, forms, [(0, "1", {}), (1, "1", {}), (3, "1", {}), (3, "2", {}), (4, "2", {})])
    table = read_cognates(tmp_path, languages=["A"])
    assert (table.sets[0].gloss, table.provenance.changes) == ("eye", {})


@pytest.mark.parametrize(
    ("first", "second"), [("1", "2"), ("0", "1"), ("41", "17")], ids=["from 1", "from 0", "labels"]
)
def test_morpheme_index(tmp_path, first, second):
    forms = [
        (name, tokens, {"Cognacy": f"{first} {second}"})
        for name, tokens in [("Proto", "w a i + m a t a"), ("A", "v a i + m a k a")]
    ]
    cognates = [
        (form, set_id, {"Morpheme_Index": index})
        for form in (0, 1)
        for set_id, index in [("b", second), ("a", first)]
    ]
    table = read_cognates(write_dataset(tmp_path, forms, cognates))
    assert {entry.id: "".join(entry.reflexes["A"]) for entry in table.sets} == {"a": "vai", "b": "maka"}


def test_the_aligned_part(tmp_path):
    cognates = [*COGNATES[:2], (2, "1", {"Alignment": ["m", "a", "(", "k", "a", ")"]})]
    assert read_cognates(write_dataset(tmp_path, FORMS, cognates)).sets[0].reflexes["B"] == ("m", "a")


def test_one_analysis_is_read_and_named(tmp_path):
    analyses = {"lexstat": ["x", "x", "x"], "expert": ["1", "1", "2"]}
    cognates = [
        (form, set_id, {"Cognate_Detection_Method": method})
        for method, ids in analyses.items()
        for form, set_id in enumerate(ids)
    ]
    table = read_cognates(write_dataset(tmp_path, FORMS, cognates))
    assert [entry.id for entry in table.sets] == [
        "1",
        "2",
    ] and "the analysis 'expert' was read" in table.summary()


def test_roots_of_several_levels_and_numbered_languages(tmp_path):
    sets = [
        {"ID": "1", "Root_Form": "*mata", "Root_Language": "Proto-Oceanic", "Root_Gloss": "eye, face"},
        {"ID": "2", "Root_Form": "*lima", "Root_Language": "Proto-Polynesian"},
    ]
    forms, cognates = [("17", "m a t a", {}), ("17", "n i m a", {})], [(0, "1", {}), (1, "2", {})]
    write_dataset(
        tmp_path, forms, cognates, CognatesetTable=sets, LanguageTable=[{"ID": "17", "Name": "Tongan"}]
    )
    with pytest.raises(InputError, match="It could be: Proto-Oceanic, Proto-Polynesian"):
        read_cognates(tmp_path)
    table = read_cognates(tmp_path, "Proto-Oceanic")
    assert [entry.protoform for entry in table.sets] == [tuple("mata"), None]
    assert (table.languages, table.sets[0].gloss) == (("Tongan",), "eye, face")


def test_metadata_and_cells_that_are_not_needed_stop_nothing(tmp_path):
    write_dataset(tmp_path, FORMS, COGNATES, LanguageTable=[{"ID": "A", "Latitude": 12}])
    languages, metadata = tmp_path / "languages.csv", tmp_path / "Wordlist-metadata.json"
    languages.write_text(languages.read_text().replace("12", "NA"))
    description = json.loads(metadata.read_text())
    description["dc:license"] = {"name": "CC BY", "url": "https://licence.invalid/by"}
    description["tables"][0]["tableSchema"]["columns"][0]["dc:source"] = "https://source.invalid/"
    metadata.write_text(json.dumps(description))
    assert read_cognates(tmp_path).languages == ("A", "B")


def test_a_table_over_the_size_limit_is_refused_unread(tmp_path):
    write_dataset(tmp_path, FORMS, COGNATES)
    with open(tmp_path / "forms.csv", "ab") as file:
        file.truncate(inputs.MAX_BYTES + 1)  # sparse
    with pytest.raises(InputError, match=r"forms\.csv holds more than"):
        read_cognates(tmp_path)
    (tmp_path / "forms.csv").unlink()


@pytest.mark.parametrize(
    ("name", "proto"),
    [
        ("carvalhopurus", "ProtoPurus"),
        ("mannburmish", "WrittenBurmese"),
        ("mcd", "protochuukic"),
        ("oliveiraprotopanoan", "Proto-Panoan"),
    ],
)
def test_published_data_sets_agree_with_pycldf(data, name, proto):
    dataset = Dataset.from_metadata(data / "proto/cldf" / name / "cldf-metadata.json")
    other_protos = {row["ID"] for row in dataset["LanguageTable"] if row.get("Is_Proto")} - {proto}
    forms = {row["ID"]: row for row in dataset["FormTable"]}
    members = defaultdict(set)
    for row in dataset["CognateTable"]:
        form = forms[row["Form_ID"]]
        if form["Language_ID"] not in other_protos and form["Form"].strip("Ø-"):  # Ø is a zero morpheme
            members[row["Cognateset_ID"]].add(form["Language_ID"])
    expected = {set_id: languages for set_id, languages in members.items() if languages - {proto}}
    table = read_cognates(data / "proto/cldf" / name, proto)
    assert {
        entry.id: {*entry.reflexes, *entry.loans, *([proto] if entry.protoform else [])}
        for entry in table.sets
    } == expected


def test_one_faulty_morpheme_slice_does_not_change_the_others(tmp_path):
    forms = [("Proto", "m a + t a", {}), *[(name, "n u + m a", {}) for name in "ABCDEFGHIJK"]]
    cognates = [(index, "1", {"Segment_Slice": [{0: "1", 11: "3"}.get(index, "2")]}) for index in range(12)]
    table = read_cognates(write_dataset(tmp_path, forms, cognates))
    assert table.sets[0].reflexes == dict.fromkeys("ABCDEFGHIJ", ("m", "a"))
    assert "Segment_Slice does not fit them: 1 (first: form 11)" in table.summary()


def test_morpheme_slices_of_forms_without_segments(tmp_path):
    forms = [("Proto", "", {"Form": "ma+ta"}), ("A", "", {"Form": "nu+ma"}), ("B", "+ m e", {})]
    cognates = [(index, "1", {"Segment_Slice": [span]}) for index, span in enumerate("122")]
    (entry,) = read_cognates(write_dataset(tmp_path, forms, cognates)).sets
    assert (entry.protoform, entry.reflexes) == (("m", "a"), {"A": ("m", "a"), "B": ("m", "e")})
