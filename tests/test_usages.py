"""Properties of the index, of sampling and of lemma alignment."""

import runpy
from collections import Counter
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

from histling.change.corpora.corpus import build_corpus
from histling.change.corpora.spelling import WORD, fold_word
from histling.change.corpora.texts import Text
from histling.change.uses.lemma_alignment import align_lemmas
from histling.change.uses.offsets import join_into_blocks
from histling.change.uses.word_index import WordIndex

SPELLINGS = {
    "ſea": "sea",
    "Sea": "sea",
    "se-\na": "sea",
    "muͤde": "müde",
    "müde": "müde",
    "ﬁrst": "first",
    "𐌰𐌽": "𐌰𐌽",
}
written_words = st.lists(
    st.tuples(st.sampled_from(list(SPELLINGS)), st.sampled_from([" ", ", ", "\n", "—", "'"])), min_size=1
)
documents = st.lists(written_words, min_size=4, max_size=8)


def build_index(documents):
    texts = [
        Text("".join(map("".join, words)), "source", group="ab"[number % 2])
        for number, words in enumerate(documents)
    ]
    return WordIndex(build_corpus(texts))


@given(documents)
def test_offsets_lead_to_every_use(documents):
    index = build_index(documents)
    uses = index.sample(set(SPELLINGS.values()), None)
    use_counts = Counter(
        (use.text, use.word, index.corpus.texts[use.text][use.start : use.end]) for use in uses.itertuples()
    )
    assert use_counts == Counter(
        (number, SPELLINGS[word], word) for number, words in enumerate(documents) for word, _ in words
    )
    assert index.counts.to_numpy().sum() == len(uses)


@given(documents, st.integers(1, 4), st.integers(0, 9))
def test_a_sample_is_the_start_of_a_larger_one_whatever_else_is_asked(documents, size, seed):
    index = build_index(documents)
    larger = index.sample(["müde", "sea"], size + 3, seed).query("word == 'sea'")
    assert (
        index.sample(["sea"], size, seed).to_numpy().tolist()
        == larger.groupby("period").head(size).to_numpy().tolist()
    )


@given(documents, st.integers(1, 30))
def test_blocks_never_cut_a_word(documents, size):
    texts = build_index(documents).corpus.texts
    blocks = list(join_into_blocks(texts, size))
    assert "".join(blocks) == "".join(f"{text}\0" for text in texts)
    assert [fold_word(word) for block in blocks for word in WORD.findall(block)] == [
        SPELLINGS[word] for words in documents for word, _ in words
    ]


lines = st.lists(st.sampled_from(["saw", "saws", "see", "the", "log", "logs", ",", "a"]), max_size=14).map(
    " ".join
)


@given(lines, lines)
def test_links_never_cross_or_share_a_word(text, lemma_line):
    words = [word for _, word in sorted(align_lemmas(text, lemma_line).items())]
    assert words == sorted(set(words))


@given(lines)
def test_a_line_aligns_with_itself(line):
    assert align_lemmas(line, line) == {word.span(): word.span() for word in WORD.finditer(line)}


def test_links_on_damaged_treebanks(data):
    measure_links = runpy.run_path(Path(__file__).parent.parent / "benchmarks/alignment.py")["measure_links"]
    results = [measure_links(path, rate=0.1) for path in (data / "change/ud").glob("*.conllu.gz")]
    assert len(results) == 4
    assert all(result["right"] >= 0.99 and result["content words kept"] >= 0.95 for result in results)
