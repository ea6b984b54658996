"""A floor under the default method's accuracy, with BERT on SemEval-2020's English sentences."""

import pytest

import histling as hl
from histling.change.corpora.corpus import build_corpus
from histling.change.corpora.texts import Text
from histling.change.evaluation import evaluate, read_gold
from histling.datasets import locate

CHANGED_WORDS, STABLE_WORDS = ["plane", "graft", "record"], ["tree", "risk", "face"]
USE_COUNT = 10  # for each word and period


@pytest.fixture(scope="module")
def detector(data):
    """Fitted on evenly spaced short sentences, which keeps BERT's work to about 30 seconds on one core."""
    full_corpus = hl.read_corpus(locate("semeval_eng_usages"))
    uses = full_corpus.marked[full_corpus.marked.word.isin(CHANGED_WORDS + STABLE_WORDS)]
    texts = []
    for (word, period), group in uses.groupby(["word", full_corpus.sources.period[uses.text].to_numpy()]):
        sentences = [full_corpus.texts[index] for index in group.text.unique()]
        sentences = [text for text in sentences if 8 <= len(text.split()) <= 30 and word in text.split()]
        step = max(1, len(sentences) // USE_COUNT)
        texts += [Text(text, text, group=period) for text in sentences[::step][:USE_COUNT]]
    detector = hl.ChangeDetector(n_background=0, precision="float32", cache=False)
    return detector.fit(build_corpus(texts), CHANGED_WORDS + STABLE_WORDS)


def test_changed_words_outscore_stable_ones(detector):
    scores = detector.scores_.set_index("word")
    changed, stable = scores.raw[CHANGED_WORDS].mean(), scores.raw[STABLE_WORDS].mean()
    assert changed - stable > 0.245  # measured: 0.261
    assert changed / stable > 11.5  # measured: 13.1
    assert (
        evaluate(detector.scores_, read_gold(locate("semeval_gold") / "eng")).pearson > 0.87
    )  # measured: 0.895


def test_exactly_the_changed_words_are_flagged(detector):
    assert set(detector.scores_.word[detector.scores_.flagged]) == set(CHANGED_WORDS)


def test_substitutes_and_senses_tell_geometry_from_flight(detector):
    early, late = detector.corpus_.periods
    senses = detector.senses("plane")
    [geometry] = senses[senses.substitutes.str.contains("surface")].to_dict("records")
    [flight] = senses[senses.substitutes.str.contains("aircraft")].to_dict("records")
    assert geometry[early] > 0.8 and flight[late] > 0.8
