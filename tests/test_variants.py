"""Tables of old spellings: reading them, counting by them, and what the model and the cache make of them."""

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import histling as hl
from histling.change.corpora.orthography import Orthography
from histling.change.corpora.variants import read_variants
from histling.change.testing import build_miniature_corpus
from histling.change.uses.word_index import WordIndex
from histling.common.errors import InputError

PERIODS = ["1800-1829", "1950-1979"]


@pytest.mark.parametrize(
    "content",
    [
        "variant,standard\nloue,love\nvertue,virtue\n",
        "loue,love\nvertue,virtue\n",
        "alt;neu\r\nLoue;love\r\nvertue;virtue\r\nlove;love\r\n",
        "modern\tas printed\nlove\tloue\nvirtue\tvertue\n",
        "count,Standard,Old spelling\n3,love,loue\n1,virtue,vertue\n",
    ],
)
def test_tables_as_people_save_them(tmp_path, content):
    (path := tmp_path / "variants.csv").write_text(content, "utf-8-sig")
    standard_forms, _ = read_variants(path)
    assert standard_forms == {"loue": "love", "vertue": "virtue"}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a,b,c\nloue,love,1\n", "variants.csv: .* needs two columns"),
        ("old,new\nbee,be\nBee,by\n", "variants.csv, row 3: .*variants.csv, row 2"),
        ("old,new\nbee,be/by\n", "row 2: 'be/by' is several"),
    ],
)
def test_an_ambiguous_table_is_refused(tmp_path, content, message):
    (path := tmp_path / "variants.csv").write_text(content)
    with pytest.raises(InputError, match=message):
        read_variants(path)


def test_variants_are_counted_as_their_standard_form():
    table = pd.DataFrame(
        {"year": [1800, 1950], "text": ["Loue, lou’d to morrow; shalbe.", "love shall be morrow"]}
    )
    variants = {"loue": "love", "lou'd": "loved", "to morrow": "tomorrow", "shalbe": "shall be"}
    index = WordIndex(hl.read_corpus(table, periods=PERIODS, variants=variants))
    expected = {
        "love": [1, 1], "loue": [1, 1], "love+not:loue": [0, 1], "case:Love": [1, 0], "loved": [1, 0], "lou": [0, 0],
        "tomorrow": [1, 0], "to morrow": [1, 0], "morrow": [0, 1], "shall be": [1, 1],
    }  # fmt: skip
    assert {query: index.count(query).tolist() for query in expected} == expected


STANDARD_FORMS = {
    "warre": "war",
    "Warre": "War",
    "ye": "the",
    "to morrow": "tomorrow",
    "to": "to",
    "wa-\nr": "wa-\nr",
}


@given(st.lists(st.tuples(st.sampled_from(list(STANDARD_FORMS)), st.sampled_from([" ", ", ", "\n"]))))
def test_spans_follow_their_words(words):
    text, spans = "", []
    for word, separator in words:
        spans.append((len(text), len(text) + len(word)))
        text += word + separator
    orthography = Orthography(variants={"warre": "war", "ye": "the", "to morrow": "tomorrow"})
    standard_text, moved_spans = orthography.standardise(text, spans)
    assert standard_text == "".join(STANDARD_FORMS[word] + separator for word, separator in words)
    assert [standard_text[start:end] for start, end in moved_spans] == [
        STANDARD_FORMS[word] for word, _ in words
    ]


@pytest.mark.parametrize("method", ["default", "paper"])
def test_the_model_reads_standard_forms_and_passages_are_quoted_as_printed(trained_model, tmp_path, method):
    miniature = build_miniature_corpus()
    modern = miniature.sources.assign(text=list(miniature.texts))[["year", "document", "text"]]
    variants = {"playne": "plane", "ye": "the", "mesurd": "measured"}
    old_texts = modern.text.replace({rf"\b{new}\b": old for old, new in variants.items()}, regex=True)
    old = modern.assign(text=old_texts.where(modern.year < 1900, modern.text))

    def fit(table, variants=None):
        options = {"max_uses": 10, "n_background": 0, "precision": "float32", "cache": tmp_path}
        detector = hl.ChangeDetector(model=trained_model, method=method, **options)
        return detector.fit(hl.read_corpus(table, periods=PERIODS, variants=variants), ["plane", "student"])

    expected = fit(modern).scores_.set_index("word").raw
    as_printed = fit(old).scores_.set_index("word")  # fills the cache with readings of the old text
    assert as_printed.raw["student"] != pytest.approx(expected["student"], abs=1e-6)
    assert "playne (" in as_printed.note["plane"]
    detector = fit(old, variants)
    assert detector.scores_.set_index("word").raw.to_dict() == pytest.approx(expected.to_dict(), abs=1e-6)
    passages = detector.examples("plane", period=PERIODS[0])
    assert set(passages.match) == {"playne"} and passages.before.str.endswith("ye ").all()
