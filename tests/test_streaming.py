"""A corpus that is read in blocks and kept on disk is the same as one that is read whole."""

import pickle
import tracemalloc

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from histling import read_corpus
from histling.change.corpora.texts import SpooledText, Texts
from histling.change.uses.word_index import WordIndex
from histling.common import inputs, tables

PERIODS = ["1790-1860", "1946-2026"]


@pytest.fixture(scope="module", autouse=True)
def small_memory():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(SpooledText.__init__, "__defaults__", (7, 2))
        yield


@given(st.lists(st.text(st.characters(), max_size=30), min_size=1), st.integers(0, 35), st.integers(0, 35))
def test_texts_read_back_as_a_list_does(strings, start, length):
    texts = Texts(strings)
    assert list(texts) == strings and texts[::-2] == strings[::-2] and texts[-1] == strings[-1]
    assert list(texts.iterate_lengths()) == list(map(len, strings))
    spans = [texts.read_span(i, start, start + length) for i in range(len(texts))]
    assert spans == [string[start : start + length] for string in strings]
    assert list(pickle.loads(pickle.dumps(texts))) == strings


def build_speeches(row_count, repeat_count=1):
    texts = [f'Speech {i}: “naïve” power,\nand "more" power. ' * repeat_count for i in range(row_count)]
    return pd.DataFrame({"year": [1800, 1950] * (row_count // 2), "text": texts})


@pytest.mark.parametrize("name", ["a.csv", "a.tsv.gz", "a.jsonl"])
def test_blocks_and_chunks_change_nothing(name, tmp_path, monkeypatch):
    table, path = build_speeches(300), tmp_path / name
    if name == "a.jsonl":
        table.to_json(path, orient="records", lines=True)
    else:
        table.to_csv(path, sep="\t" if "tsv" in name else ",", index=False)
    whole = read_corpus(path, periods=PERIODS)
    monkeypatch.setattr(inputs, "BLOCK_SIZE", 50)
    monkeypatch.setattr(tables, "CHUNK_BYTES", 5000)
    chunked = read_corpus(path, periods=PERIODS)
    assert list(chunked.texts) == table.text.tolist() and chunked.summary() == whole.summary()
    pd.testing.assert_frame_equal(chunked.sources, whole.sources)
    uses = WordIndex(chunked).sample(["naïve"], None)
    assert [chunked.texts[use.text][use.start : use.end] for use in uses.itertuples()] == ["naïve"] * 300


def test_reading_holds_a_fraction_of_the_file(tmp_path, monkeypatch):
    build_speeches(4000, repeat_count=100).to_json(path := tmp_path / "a.jsonl", orient="records", lines=True)
    (
        read_corpus(build_speeches(4), periods=PERIODS),
        inputs.read_text(__file__),
    )  # so that imports are not counted
    monkeypatch.setattr(SpooledText.__init__, "__defaults__", (16_000, 2))
    monkeypatch.setattr(inputs, "BLOCK_SIZE", 100_000)
    monkeypatch.setattr(tables, "CHUNK_BYTES", 100_000)
    tracemalloc.start()
    try:
        corpus, (_, peak) = read_corpus(path, periods=PERIODS), tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert len(corpus.texts) == 4000 and peak < path.stat().st_size / 4
