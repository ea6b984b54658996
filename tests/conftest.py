import os
import shutil
from pathlib import Path

import pytest
from hypothesis import settings
from playwright.sync_api import sync_playwright

from histling.change.testing import build_miniature_model

settings.register_profile("quick", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("quick")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    """With HISTLING_REQUIRE_ALL set, as in CI, a skip at run time is a failure. Only `skipif` marks may skip."""
    report = yield
    is_marked = any(mark.args[0] for mark in item.iter_markers("skipif"))
    if report.skipped and os.environ.get("HISTLING_REQUIRE_ALL") and not is_marked:
        report.outcome = "failed"
        report.longrepr = f"HISTLING_REQUIRE_ALL is set, and this test cannot run: {call.excinfo.value}"
    return report


@pytest.fixture(scope="session")
def data():
    """The directory of benchmark data, which is not part of the repository."""
    directory = os.environ.get("HISTLING_DATA")
    if not directory or not Path(directory).is_dir():
        pytest.skip("needs real data: set HISTLING_DATA to the benchmark directory")
    return Path(directory)


@pytest.fixture(scope="session", autouse=True)
def empty_cache(tmp_path_factory):
    """Keep the tests from reading or filling the user's cache. Downloaded models stay where they are."""
    cache_home = Path(os.environ.get("XDG_CACHE_HOME", "~/.cache")).expanduser()
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HF_HOME", os.environ.get("HF_HOME", str(cache_home / "huggingface")))
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    """The directory of a miniature BERT with random weights."""
    return build_miniature_model(tmp_path_factory.mktemp("model"), max_steps=0)


@pytest.fixture(scope="session")
def trained_model(tmp_path_factory):
    """The directory of a miniature BERT that was trained on the miniature corpus."""
    return build_miniature_model(tmp_path_factory.mktemp("trained"))


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs Chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def open_page(browser):
    """Opens a file offline, and fails the test if it asks for anything else or logs an error."""
    context, requests, errors = browser.new_context(offline=True), [], []

    def open_file(path):
        page = context.new_page()
        page.on("request", lambda request: request.url == path.as_uri() or requests.append(request.url))
        page.on("pageerror", lambda error: errors.append(error))
        page.on("console", lambda message: message.type == "error" and errors.append(message.text))
        page.goto(path.as_uri())
        return page

    yield open_file
    context.close()
    assert not requests and not errors
