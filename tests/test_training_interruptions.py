"""Training the reconstructor in worker processes, and with interruptions, failing caches and damaged checkpoints."""

import errno
import signal
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import psutil
import pytest
from tiny_recipe import TINY_RECIPE

from histling import Reconstructor
from histling.proto.experiments import compare
from histling.proto.neural.training import Trainer
from histling.proto.simulation import simulate_family

TABLE = simulate_family(30, 3).table
STEPS_PER_MEMBER = 4
# The script has no `__main__` guard, as a linguist's would not.
SCRIPT = """
import sys, time
from histling import Reconstructor
from histling.proto.ensemble import members
from histling.proto.simulation import simulate_family
from tiny_recipe import TINY_RECIPE

members._choose_worker_count = lambda *_: 2
"""


def write_script(directory, body):
    path = directory / "script.py"
    path.write_text(f"import sys; sys.path.append({str(Path(__file__).parent)!r}){SCRIPT}{body}")
    return path


@pytest.fixture(scope="module")
def expected():
    return Reconstructor(recipe=TINY_RECIPE).fit(TABLE).predict(TABLE)


def test_worker_processes_give_the_same_model(tmp_path, expected):
    script = write_script(
        tmp_path, "Reconstructor(recipe=TINY_RECIPE).fit(simulate_family(30, 3).table).save(sys.argv[1])"
    )
    subprocess.run([sys.executable, script, tmp_path / "model"], check=True, timeout=300)
    assert Reconstructor.load(tmp_path / "model").predict(TABLE).equals(expected)


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
@pytest.mark.parametrize("signal_name", ["SIGTERM", "SIGKILL"])
def test_workers_exit_when_the_parent_is_killed(signal_name, tmp_path):
    body = """
def block(job):
    print("started", flush=True)
    time.sleep(600)

run_jobs = members.run_jobs
members.run_jobs = lambda _, jobs, executor: run_jobs(block, jobs, executor)
Reconstructor(recipe=TINY_RECIPE).fit(simulate_family(30, 3).table)
"""
    with subprocess.Popen(
        [sys.executable, write_script(tmp_path, body)], stdout=subprocess.PIPE, text=True
    ) as parent:
        assert parent.stdout.readline().startswith("started")
        children = psutil.Process(parent.pid).children(recursive=True)
        assert len(children) >= 2
        parent.send_signal(getattr(signal, signal_name))
        try:
            parent.communicate(timeout=60)  # returns when every child has exited and closed the pipe
        except subprocess.TimeoutExpired:
            for child in children:
                child.kill()
            raise


def interrupt_second_member(model):
    "Fit until the first member has written its checkpoint."
    step = Trainer.step

    def interrupt(*arguments):
        if spy.call_count > STEPS_PER_MEMBER:
            raise KeyboardInterrupt
        step(*arguments)

    with (
        patch.object(Trainer, "step", autospec=True, side_effect=interrupt) as spy,
        pytest.raises(KeyboardInterrupt),
    ):
        model.fit(TABLE)


@pytest.mark.parametrize(
    ("damage", "trained_member_count"),
    [
        (lambda content: content, 1),
        (lambda content: content[:-50], 2),
        (lambda content: content[:-50] + b"\x7f" * 50, 2),
    ],
    ids=["intact", "truncated", "overwritten"],
)
def test_an_interrupted_fit_resumes_from_an_intact_checkpoint_only(
    damage, trained_member_count, tmp_path, expected
):
    model = Reconstructor(recipe=TINY_RECIPE, checkpoints=tmp_path)
    interrupt_second_member(model)
    (path,) = tmp_path.rglob("*.safetensors")
    path.write_bytes(damage(path.read_bytes()))
    with patch.object(Trainer, "step", autospec=True, side_effect=Trainer.step) as spy:
        model.fit(TABLE)
    assert spy.call_count == trained_member_count * STEPS_PER_MEMBER
    assert model.predict(TABLE).equals(expected) and not list(tmp_path.iterdir())


@pytest.mark.parametrize("code", [errno.EROFS, errno.ENOSPC], ids=["read-only", "full"])
def test_an_unwritable_cache_changes_no_result(code, tmp_path, expected):
    (expected_run,) = compare(TABLE, ["random"])
    with patch("os.mkdir", side_effect=OSError(code, "cannot write")):
        model = Reconstructor(recipe=TINY_RECIPE, checkpoints=tmp_path / "cache").fit(TABLE)
        (run,) = compare(TABLE, ["random"], folder=tmp_path / "cache")
    assert model.predict(TABLE).equals(expected) and run.predictions == expected_run.predictions


def test_a_damaged_cached_run_is_computed_again(tmp_path):
    (expected_run,) = compare(TABLE, ["random"], folder=tmp_path)
    (path,) = tmp_path.glob("*.json")
    path.write_text("{")
    (run,) = compare(TABLE, ["random"], folder=tmp_path)
    assert replace(run, cpu_seconds=0) == replace(expected_run, cpu_seconds=0)
