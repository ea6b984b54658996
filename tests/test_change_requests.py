"""Loading a model requests its files once, and nothing else. The hub is a mock transport, so no socket is opened."""

import hashlib
import os
import threading

import httpx2
import huggingface_hub
import pytest
import torch
from huggingface_hub import constants
from huggingface_hub.utils._http import default_client_factory
from safetensors.torch import load_file

from histling.change.substitution import Substituter

NAME = "example/miniature"


@pytest.fixture
def requests(model, tmp_path, monkeypatch):
    """The requests to a mock hub, whose one model has its weights in the older format only."""
    torch.save(load_file(model / "model.safetensors"), tmp_path / "weights")
    files = {path.name: path.read_bytes() for path in model.glob("*.json")}
    files["pytorch_model.bin"] = (tmp_path / "weights").read_bytes()
    received = []

    def respond(request):
        received.append(request)
        content = files.get(request.url.path.rpartition("/")[2])
        headers = {"X-Repo-Commit": "0" * 40}
        if content is None:
            return httpx2.Response(404, headers=headers | {"X-Error-Code": "EntryNotFound"})
        headers |= {"ETag": hashlib.sha256(content).hexdigest(), "Content-Length": str(len(content))}
        return httpx2.Response(200, headers=headers, content=content if request.method == "GET" else b"")

    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_TELEMETRY", False)
    monkeypatch.delenv("DISABLE_SAFETENSORS_CONVERSION", raising=False)
    huggingface_hub.set_client_factory(lambda: httpx2.Client(transport=httpx2.MockTransport(respond)))
    yield received
    huggingface_hub.set_client_factory(default_client_factory)


def test_a_first_load_starts_no_conversion_and_sends_no_telemetry(requests, monkeypatch):
    conversions = []
    monkeypatch.setattr(
        "transformers.modeling_utils.auto_conversion", lambda *arguments, **_: conversions.append(arguments)
    )
    Substituter(NAME)
    for thread in threading.enumerate():
        if "conversion" in thread.name:
            thread.join()
    assert not conversions
    assert requests and all(NAME in request.url.path for request in requests)
    assert all(
        "telemetry/off" in request.headers["user-agent"]
        for request in requests
        if request.method == "GET" and "/resolve/" in request.url.path
    )
    assert not constants.HF_HUB_DISABLE_TELEMETRY and "DISABLE_SAFETENSORS_CONVERSION" not in os.environ


def test_a_downloaded_or_local_model_loads_with_no_request(requests, model, monkeypatch):
    monkeypatch.setattr("transformers.modeling_utils.auto_conversion", lambda *_, **__: None)
    Substituter(NAME)
    requests.clear()
    assert Substituter(NAME).encoder.checksum == Substituter(model).encoder.checksum
    assert not requests
