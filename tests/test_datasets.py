"""Downloading, against a local server."""

import threading
import zipfile
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from histling.common.errors import InputError
from histling.datasets import DATASETS, find, locate


@pytest.fixture
def published(tmp_path, monkeypatch):
    """The path at which a local server publishes the archive of `mcd`."""
    server = HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    monkeypatch.delenv("HISTLING_DATA", raising=False)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setitem(
        DATASETS, "mcd", DATASETS["mcd"]._replace(origin=f"http://127.0.0.1:{server.server_port}/mcd.zip")
    )
    yield tmp_path / "mcd.zip"
    server.shutdown()
    server.server_close()


def test_a_set_is_downloaded_once(published):
    with zipfile.ZipFile(published, "w") as archive:
        archive.writestr("mcd-1cabc58/cldf/forms.csv", "ID,Form")
    assert (locate("mcd") / "forms.csv").read_text() == "ID,Form"
    published.unlink()
    assert (locate("mcd") / "forms.csv").exists()


@pytest.mark.parametrize("content", [None, b"not an archive"])
def test_a_failed_download_leaves_nothing(published, content):
    if content:
        published.write_bytes(content)
    with pytest.raises(InputError, match="Fetch it yourself"):
        locate("mcd")
    assert find("mcd") is None
