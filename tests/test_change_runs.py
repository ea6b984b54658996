"""Runs repeat: after a kill, on a cluster that loses a worker, in threads, and with a faulty cache."""

import os
import shutil
import signal
import sqlite3
import subprocess
import sys
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from importlib.metadata import version

import pandas as pd
import pytest
from dask.distributed import Client, LocalCluster

from histling.change.corpora.corpus import build_corpus
from histling.change.corpora.texts import Text
from histling.change.detector import ChangeDetector
from histling.change.inference import runner
from histling.change.inference.cache import ResultCache
from histling.change.substitution import Substituter
from histling.change.testing import build_miniature_corpus, build_miniature_model

CORPUS = build_miniature_corpus()


@pytest.fixture(scope="module")
def expected_scores(model):
    return ChangeDetector(model=model, max_uses=30, cache=False).fit(CORPUS).scores_


@pytest.fixture
def inferred_uses(monkeypatch):
    """The uses that go through the model."""
    uses, run_shard = [], runner.run_shard

    def record_shard(shard, **options):
        uses.extend(use for excerpt in shard.excerpts for use in excerpt.uses)
        return run_shard(shard, **options)

    monkeypatch.setattr(runner, "run_shard", record_shard)
    return uses


KILLED_AFTER_TWO_SHARDS = """
import os, sys
from histling.change.inference.cache import ResultCache
from histling.change.detector import ChangeDetector
from histling.change.testing import build_miniature_corpus

put, writes = ResultCache.put, iter(range(99))
ResultCache.put = lambda *arguments: put(*arguments) if next(writes) < 3 else os._exit(9)
ChangeDetector(model=sys.argv[1], max_uses=30, cache=sys.argv[2]).fit(build_miniature_corpus())
"""


def test_a_killed_run_resumes_with_the_same_result(model, expected_scores, inferred_uses, tmp_path):
    assert subprocess.run([sys.executable, "-c", KILLED_AFTER_TWO_SHARDS, model, tmp_path]).returncode == 9
    resumed = ChangeDetector(model=model, max_uses=30, cache=tmp_path).fit(CORPUS)
    pd.testing.assert_frame_equal(resumed.scores_, expected_scores, check_exact=True)
    assert 0 < len(inferred_uses) <= sum(len(word.uses) for word in resumed.evidence_.values()) - 2 * 256


@pytest.mark.parametrize("method", ["default", "paper"])
def test_one_more_word_costs_only_that_word(model, inferred_uses, tmp_path, method):
    detector = ChangeDetector(model=model, method=method, max_uses=10, n_background=0, cache=tmp_path)
    before = detector.fit(CORPUS, ["plane"]).scores_.raw[0]
    inferred_uses.clear()
    after = detector.fit(CORPUS, ["graft", "plane"]).scores_.set_index("word").raw
    assert [CORPUS.texts[text][start:end] for text, start, end, _ in inferred_uses] == ["graft"] * 20
    assert after["plane"] == before


def test_an_edited_corpus_or_model_meets_no_stale_results(model, inferred_uses, tmp_path):
    settings = {"method": "paper", "max_uses": 10, "n_background": 0, "cache": tmp_path / "cache"}
    ChangeDetector(model=model, **settings).fit(CORPUS, ["plane"])
    ChangeDetector(model=model, **settings).fit(
        replace(CORPUS, texts=CORPUS.texts.take(reversed(range(len(CORPUS.texts))))), ["plane"]
    )
    for max_steps in (0, 1):  # the same weights in another directory, then other weights in that directory
        shutil.rmtree(tmp_path / "model", ignore_errors=True)
        ChangeDetector(model=build_miniature_model(tmp_path / "model", max_steps), **settings).fit(
            CORPUS, ["plane"]
        )
    assert len(inferred_uses) == 3 * 20


@pytest.mark.parametrize("library", ["torch", "transformers", "tokenizers"])
def test_a_cache_from_another_library_version_is_recomputed(
    model, inferred_uses, tmp_path, monkeypatch, library
):
    detector = ChangeDetector(model=model, max_uses=10, n_background=0, cache=tmp_path)
    with monkeypatch.context() as patch:
        patch.setattr(runner, "version", lambda name: "0.1" if name == library else version(name))
        detector.fit(CORPUS, ["plane"])
    for expected_count in (20, 0):
        inferred_uses.clear()
        detector.fit(CORPUS, ["plane"])
        assert len(inferred_uses) == expected_count


@pytest.mark.skipif(sys.platform == "win32", reason="uses SIGKILL")
def test_a_cluster_that_loses_a_worker_gives_the_one_process_result(model, expected_scores, monkeypatch):
    with (
        LocalCluster(n_workers=2, threads_per_worker=2, host="127.0.0.1", dashboard_address=None) as cluster,
        Client(cluster) as client,
    ):
        worker_pids, put = list(client.run(os.getpid).values())[:1], ResultCache.put

        def kill_after_the_first_shard(cache, records):
            if len(records) > 1 and worker_pids:
                os.kill(worker_pids.pop(), signal.SIGKILL)
            put(cache, records)

        monkeypatch.setattr(ResultCache, "put", kill_after_the_first_shard)
        detector = ChangeDetector(model=model, max_uses=30, cache=False, executor=client.get_executor())
        pd.testing.assert_frame_equal(detector.fit(CORPUS).scores_, expected_scores, check_exact=True)
        assert not worker_pids


def test_a_thread_pool_gives_the_one_thread_result_and_later_loads_work(model, expected_scores):
    with ThreadPoolExecutor(4) as pool:
        detector = ChangeDetector(model=model, max_uses=30, cache=False, executor=pool).fit(CORPUS)
    pd.testing.assert_frame_equal(detector.scores_, expected_scores, check_exact=True)
    assert Substituter(model).top_k(["the plane"], [(4, 9)], k=1)


def test_threads_may_load_models_and_share_one(model):
    texts, spans = ["the [MASK] flew the plane"] * 3, [(20, 25)] * 3
    with ThreadPoolExecutor(4) as pool:
        substituter, *_ = pool.map(Substituter, [model] * 8)
        results = list(pool.map(substituter.top_k, [texts] * 100, [spans] * 100))
    assert results == [Substituter(model).top_k(texts, spans)] * 100


def fit_plane(model, cache):
    return (
        ChangeDetector("en", model, max_uses=10, n_background=0, cache=cache).fit(CORPUS, ["plane"]).scores_
    )


@pytest.mark.parametrize("pragma", ["query_only = ON", "max_page_count = 2"], ids=["read-only", "full"])
@pytest.mark.parametrize("is_warm", [False, True])
def test_an_unwritable_cache_only_slows_the_run(model, inferred_uses, tmp_path, monkeypatch, pragma, is_warm):
    expected, connect = fit_plane(model, tmp_path if is_warm else False), sqlite3.connect

    def connect_with_limit(*arguments, **options):
        database = connect(*arguments, **options)
        database.executescript(f"PRAGMA page_size = 512; PRAGMA {pragma}")
        return database

    monkeypatch.setattr(sqlite3, "connect", connect_with_limit)
    inferred_uses.clear()
    pd.testing.assert_frame_equal(fit_plane(model, tmp_path), expected)
    assert len(inferred_uses) == (0 if is_warm else 20)


def test_a_cache_directory_that_cannot_be_created_only_slows_the_run(model, tmp_path, caplog):
    (tmp_path / "file").write_text("notes")
    pd.testing.assert_frame_equal(fit_plane(model, tmp_path / "file"), fit_plane(model, False))
    assert (tmp_path / "file").read_text() == "notes" and caplog.text.count("Cannot write the cache") == 1


@pytest.mark.parametrize("damaged_bytes", [slice(0, 16), slice(4096, 4110), slice(-600, -300)])
def test_a_damaged_cache_is_recomputed_and_repaired(model, inferred_uses, tmp_path, damaged_bytes):
    expected = fit_plane(model, tmp_path)
    [path] = tmp_path.iterdir()
    content = bytearray(path.read_bytes())
    content[damaged_bytes] = bytes(byte ^ 0x55 for byte in content[damaged_bytes])
    path.write_bytes(content)
    for _ in range(3):
        inferred_uses.clear()
        pd.testing.assert_frame_equal(fit_plane(model, tmp_path), expected)
    assert not inferred_uses


@pytest.mark.parametrize("method", ["default", "paper"])
def test_a_hundred_periods_need_little_memory(model, method):
    fit_plane(model, cache=False)  # imports are not measured
    texts = [Text("The pilot flew the plane.", str(index), group=f"p{index // 10}") for index in range(1000)]
    corpus = build_corpus([*texts, Text("A plane.", "last", group="p0")])
    tracemalloc.start()
    ChangeDetector("en", model, method, n_background=0, cache=False).fit(corpus, ["plane"])
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 80e6  # one dense batch of 500 shuffles alone would take 200 MB
