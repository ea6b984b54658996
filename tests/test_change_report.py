"""The change report, in headless Chromium."""

import re

import pandas as pd
import pytest

import histling as hl
from histling.change.testing import build_miniature_corpus

MARKUP = "</template><script>document.title='run'</script><img src=x>"


@pytest.fixture(scope="module")
def detector(trained_model):
    plain = build_miniature_corpus()
    texts = [f"{text} {MARKUP}" if "plane" in text else text for text in plain.texts]
    groups = plain.sources.period.map(dict(zip(plain.periods, ['"><i>early', "late"], strict=True)))
    table = pd.DataFrame(
        {"text": texts, "period": groups, "year": plain.sources.year, "title": "<u>Annals</u>"}
    )
    words = ["plane", "graft", "pilot", "bread", "<b>absent"]
    return hl.ChangeDetector(model=trained_model, max_uses=20, cache=False).fit(hl.read_corpus(table), words)


@pytest.fixture
def page(open_page, detector, tmp_path):
    detector.to_html(tmp_path / "report.html")
    return open_page(tmp_path / "report.html")


def get_visible_words(page):
    return page.locator("#ranking > tbody > tr:visible > td:first-child").all_text_contents()


def test_the_ranking_sorts_and_searches_from_the_keyboard(page, detector):
    assert get_visible_words(page) == detector.scores_.word.tolist()
    page.locator("#ranking th button", has_text="Raw").press("Enter")
    raw = detector.scores_.set_index("word").raw
    assert (
        raw[get_visible_words(page)].dropna().is_monotonic_increasing
        and get_visible_words(page)[-1] == "<b>absent"
    )
    assert get_visible_words(page)[0] != detector.scores_.word[0]
    page.locator("input[type=search]").press_sequentially("PILO")
    assert "pilot" in get_visible_words(page) and "bread" not in get_visible_words(page)


def test_a_word_leads_to_its_senses_and_passages_which_stay_text(page, detector):
    page.locator("#ranking a", has_text="plane").press("Enter")
    entry = page.locator("details[open]")
    assert set(entry.locator("mark").all_text_contents()) == {"plane"}
    assert all(
        text in entry.inner_text()
        for text in [MARKUP, "<u>Annals</u>", *detector.senses("plane").substitutes]
    )
    assert page.locator("main img, main script, main i, main u").count() == 0
    assert page.title() == 'Changes of meaning: "><i>early and late'


def test_the_figure_and_the_way_to_repeat_it_are_there(page):
    assert page.locator("figure svg text", has_text="graft").count() == 1
    assert all(word in page.inner_text("#repeat") for word in ["max_uses", "transformers", "Card"])


def test_the_report_gives_the_resolved_settings_and_no_window(page, detector):
    settings_text = page.inner_text("#repeat")
    assert re.search(r"language\W+en\b", settings_text) and re.search(r"precision\W+b?float", settings_text)
    assert "window" not in settings_text
