"""Substitutes from real models and tokenizers, and what the detector does at the edges."""

import pandas as pd
import pytest
import transformers
from hypothesis import given
from hypothesis import strategies as st

import histling as hl
from histling.change.corpora.corpus import build_corpus
from histling.change.corpora.spelling import WORD, fold_word
from histling.change.corpora.texts import Text
from histling.change.model.passages import (
    build_shared_sequences,
    split_into_passages,
    supports_custom_attention_mask,
)
from histling.change.substitution import Substituter, build_masked_sequences, find_whole_word_tokens
from histling.change.testing import build_miniature_corpus

BERT = "google-bert/bert-base-uncased"
PLANES = [
    "The pilot flew the plane across the Atlantic.",
    "Two straight lines in one plane meet at an angle.",
]
SPANS = [(text.index("plane"), text.index("plane") + 5) for text in PLANES]


@pytest.fixture(scope="module")
def tokenizer(model):
    return transformers.AutoTokenizer.from_pretrained(model)


def test_real_bert_gives_the_pipelines_substitutes():
    substituter = Substituter(BERT, precision="float32")
    guesses = transformers.pipeline("fill-mask", BERT)(
        [text.replace("plane", "[MASK]") for text in PLANES], top_k=50
    )
    expected = [
        [guess["token_str"] for guess in row if guess["token"] in substituter.words][:5] for row in guesses
    ]
    assert substituter.top_k(PLANES, SPANS) == expected
    assert "aircraft" in expected[0] and "aircraft" not in expected[1]
    assert supports_custom_attention_mask(substituter.encoder)


@pytest.mark.parametrize("name", ["FacebookAI/roberta-base", "FacebookAI/xlm-roberta-base"])
def test_bpe_and_sentencepiece_windows_and_words(name):
    tokenizer = transformers.AutoTokenizer.from_pretrained(name)
    expected = tokenizer([text.replace("plane", tokenizer.mask_token) for text in PLANES])["input_ids"]
    assert [sequence.ids for sequence in build_masked_sequences(tokenizer, PLANES, SPANS, 50)] == expected
    [sequence] = build_shared_sequences(tokenizer, PLANES[0], [(*SPANS[0], "plane")])
    assert tokenizer.decode([sequence.ids[index] for index in sequence.word_spans[0]]).strip() == "plane"
    words, token_ids = find_whole_word_tokens(tokenizer), tokenizer.get_vocab()
    assert words[token_ids.get("Ġplane") or token_ids["▁plane"]] == "plane" and token_ids["tion"] not in words
    assert "xlm" not in name or words[token_ids["水果"]] == "水果"


@given(
    st.lists(
        st.sampled_from(["plane", "ſaid", "ﬁne", "ab-\ncd", "word.", "[MASK]", "道", ",", "\n\n"]),
        min_size=1,
        max_size=400,
    )
)
def test_every_word_is_whole_in_its_passage_and_gets_one_mask(tokenizer, parts):
    text = " ".join(parts)
    passages = split_into_passages(text)
    for passage, following in zip(
        passages, [*(later.first_use_offset for later in passages[1:]), len(text)], strict=True
    ):
        words = [word for word in WORD.finditer(text) if passage.first_use_offset <= word.start() < following]
        assert all(passage.start <= word.start() and word.end() <= passage.end for word in words)
        uses = [
            (word.start() - passage.start, word.end() - passage.start, fold_word(word[0])) for word in words
        ]
        sequences = build_shared_sequences(tokenizer, text[passage.start : passage.end], uses)
        assert sum(sequence.ids.count(tokenizer.mask_token_id) for sequence in sequences) == len(words)
        decoded = [
            tokenizer.decode(sequence.ids[word.start : word.stop])
            for sequence in sequences
            for word in sequence.word_spans
        ]
        assert decoded == [headword.replace("道", "[UNK]") for *_, headword in uses]


@pytest.mark.parametrize("method", ["default", "paper"])
def test_a_tiny_corpus_is_ranked_by_raw_score_and_says_so(model, method):
    lines = {"old": "The geometer drew the plane.", "new": "The pilot flew the plane, null."}
    texts = [
        Text(f"{line} {n}", f"{group} {n}", group=group) for group, line in lines.items() for n in range(6)
    ]
    detector = hl.ChangeDetector(model=model, method=method, cache=False)
    scores = detector.fit(build_corpus(texts), ["null", "plane"]).scores_.set_index("word")
    assert scores.score["plane"] == scores.raw["plane"] and "raw score" in scores.note["plane"]
    assert pd.isna(scores.score["null"]) and "0 in old" in scores.note["null"]
    assert detector.senses("plane").n_uses.sum() == len(detector.examples("plane", n=None)) == 12
    assert detector.plot_graph("plane").axes and detector.plot_frequency().axes


def test_words_that_cannot_be_scored_load_no_model():
    scores = hl.ChangeDetector(model="no such model").fit(build_miniature_corpus(), ["zeppelin"]).scores_
    assert scores.score.isna().all() and scores.note[0].startswith("Not found")


@pytest.mark.parametrize("method", ["default", "paper"])
def test_the_model_reads_variants_in_their_standard_spelling(trained_model, method):
    sentences = list(build_miniature_corpus().texts)
    standard = [
        Text(text, str(index), group="ab"[index // 100])
        for index, text in enumerate(sentences[:100] + sentences[-100:])
    ]
    archaic = [
        text._replace(text=text.text.replace("the", "ye").replace("plane", "playne")) for text in standard
    ]
    detector = hl.ChangeDetector(
        "en", trained_model, method, n_background=0, precision="float32", cache=False
    )
    expected = detector.fit(build_corpus(standard), ["plane"]).substitutes("plane")
    corpus = build_corpus(archaic, variants={"ye": "the", "playne": "plane"})
    pd.testing.assert_frame_equal(detector.fit(corpus, ["plane"]).substitutes("plane"), expected)
