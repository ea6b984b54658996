"""Long work shows progress, even while its count does not change."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import redirect_stderr
from io import StringIO

import pytest
from tqdm import tqdm

import histling as hl
from histling.change.model.encoder import Encoder
from histling.change.substitution import Substituter
from histling.change.testing import build_miniature_corpus
from histling.common import progress
from histling.proto.simulation import simulate_family


def wait_until(condition, timeout=30):
    deadline = time.monotonic() + timeout
    while not condition():
        assert time.monotonic() < deadline, f"condition is still false after {timeout} s"
        time.sleep(0.01)


@pytest.fixture
def bars(monkeypatch):
    """Every progress bar, in order of creation. Each lists the increments that it received."""
    created = []

    class RecordingBar(tqdm):
        def __init__(self, *arguments, **options):
            super().__init__(*arguments, **options)
            self.increments = []
            created.append(self)

        def update(self, increment=1):
            self.increments.append(increment)
            return super().update(increment)

    monkeypatch.setattr(progress, "tqdm", RecordingBar)
    return created


def test_a_bar_without_updates_is_redrawn_and_then_erased(monkeypatch):
    monkeypatch.setattr(progress, "PROGRESS_DELAY", 0.05)
    with redirect_stderr(StringIO()) as stderr, progress.show_progress(total=512):
        wait_until(lambda: stderr.getvalue().count("0/512") >= 2)
    assert stderr.getvalue().split("\r")[-2].isspace()


def test_nested_steps_share_one_line_and_the_inner_one_is_shown(monkeypatch):
    monkeypatch.setattr(progress, "PROGRESS_DELAY", 0.05)
    with redirect_stderr(StringIO()) as stderr, progress.show_elapsed_time("outer"):
        wait_until(lambda: "outer: 00:" in stderr.getvalue())
        with progress.show_progress(total=512, label="inner"):
            wait_until(lambda: stderr.getvalue().count("inner") >= 5)
            assert "outer" not in stderr.getvalue().partition("inner")[2]
        wait_until(lambda: "outer" in stderr.getvalue().partition("inner")[2])
    assert "\n" not in stderr.getvalue()


def test_a_deferring_bar_is_drawn_once_until_its_first_update(monkeypatch):
    monkeypatch.setattr(progress, "PROGRESS_DELAY", 0.05)
    with redirect_stderr(StringIO()) as stderr, progress.show_progress(total=6, defer_to_worker=True) as bar:
        wait_until(lambda: "0/6" in stderr.getvalue())
        time.sleep(0.2)
        bar.update()
        wait_until(lambda: stderr.getvalue().count("1/6") >= 2)
    assert stderr.getvalue().count("0/6") == 1


@pytest.mark.parametrize("method", ["default", "paper"])
def test_every_forward_pass_advances_a_bar(model, bars, monkeypatch, method):
    mask_counts, forward = [], Encoder._forward

    def record_forward(encoder, lines, *arguments):
        mask_counts.append(sum(len(line.masks) for line in lines))
        return forward(encoder, lines, *arguments)

    monkeypatch.setattr(Encoder, "_forward", record_forward)
    hl.ChangeDetector(model=model, method=method, max_uses=30, cache=False).fit(
        build_miniature_corpus(), ["plane"]
    )
    reading_bars = [bar for bar in bars if bar.unit == "use"]
    probe_count = 2 if method == "default" else 0  # the two short lines that test for custom attention masks
    assert [*bar.increments for bar in reading_bars] == mask_counts[probe_count:]
    assert all(bar.n == bar.total > 0 for bar in reading_bars)


def test_an_executor_advances_the_bar_once_for_each_use(model, bars):
    with ThreadPoolExecutor(1) as pool:
        detector = hl.ChangeDetector(model=model, max_uses=30, n_background=0, cache=False, executor=pool)
        detector.fit(build_miniature_corpus(), ["plane"])
    [bar] = [bar for bar in bars if bar.desc == "Reading"]
    assert bar.n == bar.total == 60


def test_top_k_advances_the_bar_for_each_batch(model, bars):
    Substituter(model, device="cpu").top_k(["the pilot flew the plane"] * 300, [(4, 9)] * 300)
    assert bars[-1].increments == [109, 109, 82]  # a batch has up to 768 tokens, and a line has 7


def test_prediction_counts_its_sets(bars):
    reconstructor = hl.Reconstructor(effort=0.02).fit(simulate_family(20, 3).table)
    table = simulate_family(600, 3).table
    predictions = reconstructor.predict(table.blanked(range(600)))
    assert bars[-1].n == bars[-1].total == len(predictions) and len(bars[-1].increments) > 1
