"""What a query matches: spellings, scripts, letter case, wildcards and exclusions."""

import fnmatch
import sys
import unicodedata

import pandas as pd
import pytest
import regex
from hypothesis import given
from hypothesis import strategies as st

import histling as hl
from histling.change.corpora import segmentation
from histling.change.corpora.corpus import build_corpus
from histling.change.corpora.spelling import SPACED_WORD, UNSPACED_RUN, WORD
from histling.change.corpora.texts import Text
from histling.change.uses.selection import Sampling, parse_word_list, sample_uses, select_words
from histling.change.uses.word_index import WordIndex
from histling.common.errors import HistlingError, InputError


def build_index(early, late, **options):
    table = pd.DataFrame({"year": [1800, 1801, 1900, 1901], "text": [early, "1", late, "2"]})
    return WordIndex(hl.read_corpus(table, periods="1800-1899,1900-1999", **options))


def build_lemma_index(early, early_lemmas, late, late_lemmas):
    texts = [Text(early, "a", group="a", lemmas=early_lemmas), Text(late, "b", group="b", lemmas=late_lemmas)]
    return WordIndex(build_corpus(texts))


def read_uses(index, query):
    uses = index.sample([query], None).sort_values(["text", "start"])
    assert len(uses) == index.count(query).sum()
    return [index.corpus.texts[use.text][use.start : use.end] for use in uses.itertuples()]


def get_note(index, query):
    return select_words(index, [query], Sampling(min_uses=1), frozenset(), "en").notes[query]


@pytest.mark.parametrize(
    ("early", "late", "query", "expected"),
    [
        ("KIRMIZI ışık. Kırmızı kuş.", "Bir kırmızı ağaç.", "kırmızı", [2, 1]),
        ("SINIR ve SİNİR başka. İyi.", "Bu sinir değil, sınır.", "sinir", [1, 1]),
        ("INK and Ink", "the ink", "ink", [2, 1]),
        ("ὁ καλὸς ἀνήρ. ΚΑΛΟΣ.", "ὁ καλός.", "καλός", [2, 1]),
        ("ὁ ἄγγελός τις", "ὁ ἄγγελος", "ἄγγελος", [1, 1]),
        ("ἡ ἀγάπη", "η αγάπη", "αγάπη", [1, 1]),
        ("ὁ νόμος, ὁ νομός", "ὁ νόμος", "νομός", [1, 0]),
        ("סֵפֶר טוֹב", "ספר טוב", "ספר", [1, 1]),
        ("كِتَابٌ و كتـــاب", "كتاب", "كِتاب", [2, 1]),
        ("доро́га идёт", "дорога идет", "дорога идёт", [1, 1]),
        ("cīvitās Rōmāna", "civitas Romana", "civitas", [1, 1]),
        ("Rīt būs kāzas.", "Kazas ēd zāli.", "kazas", [0, 1]),
        ("par\u200bliament par\u2060liament \u200bparliament", "par\ufeffliament", "parliament", [3, 1]),
        ("Frei=\nheit Frei¬\nheit Frei⸗\r\nheit Frei\u200cheit", "Freiheit frei", "freiheit", [4, 1]),
        ("Frei=\nheit", "frei", "frei", [0, 1]),
        ("schön", "schon SCHON", "schon", [0, 2]),
        ("提高人民生活水平。", "我们要改善民生。", "民生", [0, 1]),
        ("提高人\n民生活水平。", "提高人民生活水平。", "人民", [1, 1]),
        ("建设社会主义国家。", "社会主义好。", "社会主义", [1, 1]),
        ("東京都に住んでいる。", "京都に行きました。", "京都", [0, 1]),
        ("ประชาชนต้องการเสรีภาพมากขึ้น", "เสรีภาพเป็นสิ่งสำคัญของทุกคน", "เสรีภาพ", [1, 1]),
        ("자유는 소중하다. 자유를 지키자.", "자유의 나라, 자유", "자유", [2, 2]),
    ],
)
def test_spellings_of_one_word_are_counted_together(early, late, query, expected):
    index = build_index(early, late)
    assert index.count(query).tolist() == expected
    assert len(read_uses(index, query)) == sum(expected)


def test_unspaced_words_are_counted():
    assert build_index("提高人民生活水平。", "我们改善民生。").corpus.sizes.words.tolist() == [4 + 1, 3 + 1]


@pytest.fixture
def no_segmenters(monkeypatch):
    for module in ["icu4py.breakers", "kiwipiepy"]:
        monkeypatch.setitem(sys.modules, module, None)
    for loader in ["_load_word_breaker", "_load_kiwi"]:
        monkeypatch.setattr(segmentation, loader, getattr(segmentation, loader).__wrapped__)


@pytest.mark.parametrize(
    ("text", "extra"), [("提高人民生活水平。", "segmentation"), ("도서관에서", "korean")]
)
def test_a_missing_segmenter_is_named(no_segmenters, text, extra):
    with pytest.raises(HistlingError, match=rf"\[{extra}\]"):
        build_index(text, text)


def test_a_corpus_with_its_own_tokens_needs_no_segmenter(no_segmenters):
    assert build_index("提高 人民 生活 水平", "改善 民生").count("民生").tolist() == [0, 1]
    assert build_index("A name, 孔子家語. " + "And much English. " * 30, "More").count("name").sum() == 1
    lemmatised = build_lemma_index("人民生活", "人民 生活", "改善民生", "改善 民生")
    assert lemmatised.count("民生").tolist() == [0, 1] and lemmatised.corpus.sizes.words.tolist() == [2, 2]
    assert build_lemma_index("자유는", "자유+는", "자유를", "자유+를").count("자유").tolist() == [1, 1]


def test_the_commas_of_other_keyboards_separate_words():
    assert parse_word_list("发展，市场、民生\nعلم،أدب") == ["发展", "市场", "民生", "علم", "أدب"]


def test_numbered_lemmas_are_found_and_named():
    index = build_lemma_index("legem libri liber mp3", "lex1 liber#2 liber#1 mp3", "lex libri", "lex liber")
    assert read_uses(index, "lex") == ["legem", "lex"] and read_uses(index, "liber#2") == ["libri"]
    assert read_uses(index, "liber+not:liber#1") == ["libri", "libri"] and not read_uses(index, "mp")
    assert index.counts.loc["lex"].tolist() == [1, 1]
    assert get_note(index, "liber") == "Homonyms counted together: liber (1), liber#1 (1), liber#2 (1)."
    assert set(sample_uses(index, ["lex1"], None, 0).headword) == {"lex"}


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("estado", "Estado estado ESTADO"),
        ("case:Estado", "Estado"),
        ("case:estado", "estado"),
        ("case:ESTADO+case:estado", "estado ESTADO"),
        ("estad%", "Estado estado ESTADO Estados estados estadio"),
        ("estado+estado*", "Estado estado ESTADO Estados estados"),
        ("case:Estad%", "Estado Estados"),
        ("estad%+not:estadio+not:%s", "Estado estado ESTADO"),
        ("estado+not:case:Estado", "estado ESTADO"),
        ("estados+not:estados unidos", "estados"),
        ("estad% unid%", "Estados Unidos"),
    ],
)
def test_case_wildcards_and_exclusions(query, expected):
    index = build_index("El Estado ha estado. ESTADO.", "Estados Unidos y otros estados, en el estadio.")
    assert " ".join(read_uses(index, query)) == expected


def test_case_and_exclusions_apply_to_the_printed_form_of_a_lemma():
    index = build_lemma_index("the States state", "the state state", "stating states", "state state")
    assert read_uses(index, "case:State") == ["States"]
    assert read_uses(index, "state+not:stating") == ["States", "state", "states"]
    assert read_uses(build_index("planes", "plane", lemmatise="en"), "plane+not:planes") == ["plane"]


def test_a_lemma_is_not_lemmatised_again():
    index = build_index("they founded it", "they find it", lemmatise="en")
    assert index.counts.loc["found"].tolist() == [1, 0] and read_uses(index, "found") == ["founded"]


def test_a_wildcard_names_its_matches_and_takes_the_commonest_as_headword():
    index = build_index("loved love lovely", "love lover")
    assert get_note(index, "lov%+not:lovely") == "Matched: love (2), loved (1), lover (1)."
    assert set(sample_uses(index, ["lov%"], None, 0).headword) == {"love"}


@pytest.mark.parametrize("query", ["%", "free %", "not:love", "love+not:", "case:"])
def test_a_query_without_a_word_is_refused(query):
    with pytest.raises(InputError, match="word"):
        parse_word_list([query])


def test_uncounted_forms_are_listed_until_they_are_counted():
    early, late = "vertue vertue vertues virtue venture", "virtue virtues"
    expected = "Similar forms that were not counted: vertue (2), vertues (1), virtues (1)."
    assert get_note(build_index(early, late), "virtue") == expected
    assert get_note(build_index(early, late, variants={"vertue": "virtue"}), "virtue+%tues") == (
        "Matched: virtue (4), vertues (1), virtues (1)."
    )


def test_a_period_below_min_uses_is_not_sampled_whatever_max_uses_is():
    index = build_index("power " * 3, "power " * 9)
    assert select_words(index, ["power"], Sampling(max_uses=2, min_uses=5), frozenset(), "en").targets == []
    assert len(select_words(index, ["power"], Sampling(max_uses=2, min_uses=3), frozenset(), "en").uses) == 4


short_words = st.lists(st.text("abAB", min_size=1, max_size=3), min_size=1, max_size=12)
patterns = st.from_regex(r"\*?[ab]{1,2}\*?[ab]?", fullmatch=True)


@given(short_words, short_words, patterns, patterns)
def test_wildcards_and_exclusions_agree_with_a_scan(early, late, included, excluded):
    texts = [Text(" ".join(words), "source", group=group) for words, group in [(early, "a"), (late, "b")]]
    expected = [
        word
        for word in early + late
        if fnmatch.fnmatchcase(word.lower(), included) and not fnmatch.fnmatchcase(word.lower(), excluded)
    ]
    assert read_uses(WordIndex(build_corpus(texts)), f"{included}+not:{excluded}") == expected


mixed_text = st.text("aZ1éIıšāΣὸάῶёа́מֶكَـ民生のประ ,.-=\n\u200b\u200c\u0304", max_size=30)


@given(mixed_text, mixed_text)
def test_every_key_finds_at_least_its_own_uses_in_any_script(early, late):
    index = build_index(early + " a", late + " a")
    assert "".join(index.corpus.orthography.split_text(early)) == early
    for key, counts in index.counts.iterrows():
        assert (index.count(key) >= counts).all(), unicodedata.normalize("NFD", key)


@given(mixed_text)
def test_the_ascii_branch_of_the_word_pattern_changes_no_match(text):
    assert WORD.findall(text) == regex.findall(f"{SPACED_WORD}|{UNSPACED_RUN}", text, regex.V1)
