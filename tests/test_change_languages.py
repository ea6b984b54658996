"""The language is identified before the model loads, and stop lists hold function words in the right encoding."""

import gzip
import logging

import pytest

import histling as hl
from histling.change.adaptation import adapt
from histling.change.corpora.corpus import build_corpus
from histling.change.corpora.language_identification import resolve_language
from histling.change.corpora.languages import get_stop_words
from histling.change.corpora.texts import Text
from histling.common.errors import ModelError

GERMAN = [
    "Der Herr gieng durch die Thuͤr in das Haus.",
    "Wir haben das Haus ſeit vielen Jahren nicht geſehen.",
]
CORPUS = build_corpus(
    [Text(f"{GERMAN[index % 2]} {index}", str(index), group=group) for group in "ab" for index in range(12)]
)


@pytest.fixture
def loaded_models(monkeypatch, caplog):
    """The name of each model that is loaded, with the log up to that moment. Every load fails."""
    loads = []

    def record_load(name):
        loads.append((name, caplog.text))
        raise ModelError("not loaded")

    caplog.set_level(logging.WARNING)
    for module in ["model.encoder", "adaptation"]:
        monkeypatch.setattr(f"histling.change.{module}.load_model", record_load)
    return loads


@pytest.mark.parametrize(
    "language, expected_model, expected_message",
    [
        (None, "deepset/gbert-base", "identified as German"),
        ("en", "google-bert/bert-base-uncased", "appear to be in German"),
    ],
)
def test_the_language_is_announced_before_the_model_loads(
    loaded_models, caplog, tmp_path, language, expected_model, expected_message
):
    with pytest.raises(ModelError):
        hl.ChangeDetector(language).fit(CORPUS, ["Haus"])
    caplog.clear()
    with pytest.raises(ModelError):
        adapt(CORPUS, tmp_path, language=language)
    assert [(name, expected_message in log) for name, log in loaded_models] == [(expected_model, True)] * 2


@pytest.mark.parametrize("language, expected", [(None, "de"), ("English", "en")])
def test_the_result_gives_the_resolved_language_in_its_first_note(model, language, expected):
    detector = hl.ChangeDetector(language, model, cache=False).fit(CORPUS, ["Haus"])
    assert detector.settings()["language"] == expected and "German (de)" in detector.notes_[0]


@pytest.mark.parametrize("language", ["de", "German", "gmh"])
def test_a_matching_or_unknown_language_does_not_clash(language):
    assert resolve_language(language, CORPUS)[1] == []


@pytest.mark.parametrize(
    "name, expected", [("de_gsd", "de"), ("en_ewt", "en"), ("la_perseus", "la"), ("sv_talbanken", "sv")]
)
def test_real_text_and_its_lemmas_are_identified(data, name, expected):
    path = data / f"change/ud/{name}-ud-test.conllu.gz"
    rows = [
        line.split("\t") for line in gzip.decompress(path.read_bytes()).decode().splitlines() if "\t" in line
    ]
    for column in [1, 2]:
        text = " ".join(row[column] for row in rows)
        corpus = build_corpus([Text(text[:9000], "a", group="a"), Text(text[9000:], "b", group="b")])
        code, notes = resolve_language(None, corpus)
        assert (code, len(notes)) == (expected, 1)


@pytest.mark.parametrize(
    "language, function_word, content_word",
    [
        ("de", "derselbe", "tag"),
        ("es", "nosotras", "día"),
        ("fr", "de", "jour"),
        ("grc", "πρός", "λόγος"),
        ("hu", "ők", "nap"),
        ("it", "nostri", "giorno"),
        ("la", "atque", "res"),
        ("nl", "niet", "dag"),
        ("no", "på", "dag"),
        ("pt", "não", "povo"),
        ("ru", "что", "жизнь"),
        ("sv", "varför", "dag"),
        ("tr", "bazı", "gün"),
    ],
)
def test_stop_lists_hold_function_words_only(language, function_word, content_word):
    assert function_word in get_stop_words(language) and content_word not in get_stop_words(language)
