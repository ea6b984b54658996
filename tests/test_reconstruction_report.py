"""The reconstruction report, in headless Chromium."""

from concurrent.futures import ThreadPoolExecutor
from html import unescape

import numpy as np
import pandas as pd
import pytest

import histling as hl
from histling.proto.cognates import format_prediction, spell
from histling.proto.results.report import write_report
from histling.proto.simulation import simulate_family

MARKUP = "<script>document.title='run'</script><img src=x>"


@pytest.fixture(scope="module")
def table():
    cells = simulate_family(60, 4).table.cells.rename(columns={"Aldic": "<b>Aldic</b>"})
    cells["id"] = [f'"><i>{i}' for i in cells["id"]]
    cells["Boric"] = [cell and f"{cell} (<u>rare</u>)" for cell in cells["Boric"]]
    return hl.read_cognates(cells.assign(Gloss=[f"word{i}; {MARKUP}" for i in range(60)]))


@pytest.fixture(scope="module")
def model(table):
    with ThreadPoolExecutor(1) as executor:
        return hl.Reconstructor(effort=0.1, executor=executor).fit(table)


@pytest.fixture(scope="module")
def report(model, table, tmp_path_factory):
    model.to_html(table, path := tmp_path_factory.mktemp("report") / "report.html")
    return path


def get_column(page, table_id, number):
    return page.locator(
        f"#{table_id} > tbody > tr:not([hidden]) > td:nth-child({number})"
    ).all_text_contents()


def test_shows_the_models_answers(open_page, report, model, table):
    page = open_page(report)
    predictions = model.predict(table).sort_values("confidence", ascending=False, kind="stable")
    assert get_column(page, "reconstructions", 1) == predictions["id"].tolist()
    assert page.locator("#reconstructions td:nth-child(3) > b").all_text_contents() == list(
        predictions["reconstruction"]
    )
    assert page.locator("#reconstructions u").count() == len(" ".join(predictions["doubtful"]).split())
    assert get_column(page, "audit", 1) == model.audit(table)["id"].tolist()
    assert len(get_column(page, "gaps", 1)) == len(model.predict_reflexes(table))
    assert f"{model.estimate_['accuracy']:.0%} exactly right" in page.inner_text("#trust")
    assert page.locator("#tree svg text", has_text="Calic").count() == 2
    assert all(word in page.inner_text("#repeat") for word in ["Comments, which are shown", "seed", "Kim"])


def test_sorts_and_filters_from_the_keyboard(open_page, report, model, table):
    page, confidences = open_page(report), model.predict(table).set_index("id")["confidence"].round(4)
    page.locator("#reconstructions th button", has_text="Confidence").press("Enter")
    assert confidences[get_column(page, "reconstructions", 1)].is_monotonic_increasing
    slider = page.locator("#reconstructed input[type=range]")
    for step in range(1, 21):
        slider.press("ArrowRight")
        assert (
            page.locator("#reconstructions > tbody > tr:visible").count() == (confidences >= step / 20).sum()
        )
    slider.press("Home")
    query = table.unknown().notes["Gloss"][0].split()[0]
    page.locator("#reconstructed input[type=search]").press_sequentially(query)
    assert get_column(page, "reconstructions", 1) == [table.unknown().sets[0].id]


def test_evidence_opens_and_leads_to_known_sets(open_page, report, table):
    page = open_page(report)
    position, entry = next((i, entry) for i, entry in enumerate(table.sets) if entry.protoform is None)
    page.locator(f"#s{position} summary").press("Enter")
    page.wait_for_selector(f"#s{position} table")
    for row in page.locator(f"#s{position} tr").all()[1:]:
        sounds = "".join(row.locator("td").all_text_contents()[:-1]).replace("·", "")
        assert sounds == spell(entry.reflexes[row.locator("th").text_content()])
    page.evaluate("for (const set of document.querySelectorAll('#reconstructions details')) set.open = true")
    link = page.locator("#reconstructions li a").first
    link.press("Enter")
    cited = page.locator("#audit > tbody > tr", has=page.locator("details[open]"))
    assert cited.locator("td:nth-child(3) > b").text_content() == link.text_content()


def test_users_text_stays_text(open_page, report):
    page = open_page(report)
    page.evaluate("for (const details of document.querySelectorAll('details')) details.open = true")
    page.wait_for_selector("#language1 table")
    assert page.title() == "Reconstructing Proto-Simulated"
    assert page.locator("img, main script, td i, td td u, th b, summary b").count() == 0
    assert all(text in page.text_content("main") for text in [MARKUP, "<b>Aldic</b>", "(<u>rare</u>)"])


def test_prints_every_row_within_the_page(open_page, report):
    page = open_page(report)
    page.emulate_media(media="print")
    page.set_viewport_size({"width": 720, "height": 1000})
    assert page.locator("#audit summary:visible").count() == 48
    assert page.evaluate("document.documentElement.scrollWidth") <= 720


def test_tables_with_nothing_to_predict_or_nothing_to_check(open_page, model, table, tmp_path):
    for part, shown, absent in [
        (table.known(), "audit", "reconstructions"),
        (table.unknown(), "reconstructions", "audit"),
    ]:
        model.to_html(part, tmp_path / "part.html")
        page = open_page(tmp_path / "part.html")
        assert len(get_column(page, shown, 1)) == len(part) and not page.locator(f"#{absent}").count()
        assert page.evaluate(
            "[...document.querySelectorAll('nav a')].every((a) => document.querySelector(a.hash))"
        )


class StubModel:
    """A stub of a trained model, whose results are of full size."""

    has_networks, writes_reflexes = False, True
    estimate_ = pd.Series({"n_sets": 0})
    held_out_ = pd.DataFrame(columns=["protoform", "segments", "confidence", "is_exact"])

    def predict(self, table):
        forms = [next(iter(entry.reflexes.values())) for entry in table.sets]
        starred = [format_prediction(form, table.spellings) for form in forms]
        rows = pd.DataFrame(
            {"id": [entry.id for entry in table.sets], "reconstruction": starred, "doubtful": "1 3"}
        )
        rows["alternatives"] = [f"{form} (0.21); " * 4 for form in starred]
        return rows.assign(
            segments=list(map(" ".join, forms)), confidence=np.linspace(0, 1, len(rows)), note=""
        )

    def audit(self, table):
        return self.predict(table.known()).assign(protoform="*pataka", disagreement=0.5)

    def misfits(self, table):
        return self.predict(table).assign(
            language=table.languages[0], reflex="pataka", expected="badaga", surprise=9, misfit=True
        )

    predict_reflexes = misfits

    def settings(self):
        return {}


def test_shows_loans_doubts_notes_glosses_and_reflex_counts(open_page, tmp_path):
    columns = ["DOCULECT", "CONCEPT", "FORM", "TOKENS", "COGID", "LOAN", "DOUBT", "NOTE"]
    rows = [
        ["Proto", "come", "*(t,d)aᴮ", "t a ᴮ/¹¹", "1", "", "", ""],
        ["=Hoan", "arrive", "ta¹¹", "t a ¹¹", "1", "", "1", "only in songs"],
        ["Beka", "come", "kam", "k a m", "1", "1", "", ""],
        ["=Hoan", "go", "ma¹¹", "m a ¹¹", "2", "", "", ""],
        ["Beka", "go", "mo¹¹", "m o ¹¹", "2", "", "", ""],
        ["Beka", "cook", "kuki", "k u k i", "3", "1", "", ""],
    ]
    write_report(
        StubModel(), hl.read_cognates(pd.DataFrame(rows, columns=columns)), path := tmp_path / "report.html"
    )
    page = open_page(path)
    page.locator("#s0 summary").press("Enter")
    page.wait_for_selector("#s0 table")
    assert page.locator("#s0 tr > td:last-child").all_text_contents() == [
        "ta¹¹ (?) ‘arrive’ (doubtful) only in songs",
        "kam (loan)",
    ]
    assert get_column(page, "loans", 3)[0].strip() == "Beka kuki"
    assert page.locator("#s0 .loan").text_content() == "loan: no evidence"
    assert [get_column(page, "audit", number) for number in (3, 4, 6)] == [["*(t,d)aᴮ"], ["agrees"], ["1"]]
    assert [get_column(page, "reconstructions", number) for number in (3, 5)] == [["*maᴮ"], ["2"]]


def test_ignored_and_unrecognised_columns_are_not_in_the_report(tmp_path):
    frame = pd.DataFrame(
        {
            "Phone": ["555-0101", "555-0102", "555-0103"],
            "Meaning (private)": "SECRET",
            "Proto": ["*pa", "", "*ka"],
            "A": ["fa", "ta", ""],
        }
    )
    write_report(
        StubModel(), hl.read_cognates(frame, ignore="Meaning (private)"), path := tmp_path / "report.html"
    )
    assert [
        text for text in ["SECRET", "(private)", "555-01", "Phone"] if text in path.read_text("utf-8")
    ] == []


def test_any_language_name_reaches_the_tree(tmp_path):
    names = ["=Hoan", "Ju|'hoan (north)", "a_b $1$"]
    cells = simulate_family(20, 3).table.cells
    table = hl.read_cognates(
        cells.set_axis([*cells.columns[:2], *names], axis=1).assign(Loaned="kofi (loan)")
    )
    write_report(StubModel(), table, path := tmp_path / "report.html")
    tree = path.read_text("utf-8").partition('<section id="tree">')[2].partition("</section>")[0]
    assert [name for name in names if f">{name}<" not in unescape(tree)] == []


def test_five_thousand_sets_stay_under_15_megabytes(open_page, tmp_path):
    write_report(
        StubModel(), simulate_family(5000, 15, unknown=0.8, n_laws=3).table, path := tmp_path / "large.html"
    )
    assert path.stat().st_size < 15_000_000
    page = open_page(path)
    assert page.evaluate("document.querySelectorAll('.sets details').length") == 5000
    assert "more reflexes are not shown" in path.read_text("utf-8")


def test_audit_and_report_name_the_irregular_reflex(open_page, tmp_path):
    cells = simulate_family(80, 3, n_laws=2, unknown=0, loss=0, borrowing=0).table.cells
    inherited = cells.loc[0, "Boric"]
    cells.loc[0, "Boric"] = "zuzu"
    table = hl.read_cognates(cells)
    model = hl.Reconstructor("random").fit(table)
    row = model.audit(table).set_index("id").loc["1"]
    assert (row["regular"], row["irregular"]) == ("Aldic, Calic", f"Boric (expected {inherited})")
    model.to_html(table, tmp_path / "report.html")
    page = open_page(tmp_path / "report.html")
    page.locator("#s0 > summary").click()
    assert page.locator("#s0 .irregular").text_content() == f"✗ {inherited}"
    assert page.locator("#audit > tbody > tr:has(#s0) > td:nth-last-child(2)").text_content().strip() == "2/3"
