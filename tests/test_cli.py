"""The commands, as a user types them."""

import subprocess
import sys

import pandas as pd
import pytest

import histling as hl
from histling.change.testing import build_miniature_corpus, build_miniature_model
from histling.cli import main
from histling.proto.simulation import simulate_family

PERIODS = "--periods 1800-1829,1950-1979"


@pytest.fixture(scope="module")
def input_directory(tmp_path_factory):
    directory, corpus = tmp_path_factory.mktemp("input_directory"), build_miniature_corpus()
    build_miniature_model(directory / "model")
    texts = pd.Series(corpus.texts).groupby(corpus.sources.year).agg(" ".join)
    texts.rename("text").to_csv(directory / "annals.csv")
    simulate_family(50, 4).table.cells.to_csv(directory / "family.csv", index=False)
    return directory


@pytest.fixture
def run_command(input_directory, monkeypatch):
    monkeypatch.chdir(input_directory)
    return lambda command_line: main(command_line.split())


def test_change_writes_what_the_library_gives(run_command, input_directory):
    words = "Plane+planes,pilot,=absent"
    assert (
        run_command(
            f"change annals.csv {PERIODS} --words {words} --model model --max-uses 20 --seed 3 --out c"
        )
        == 0
    )
    corpus = hl.read_corpus("annals.csv", periods=["1800-1829", "1950-1979"])
    expected = hl.ChangeDetector(model="model", max_uses=20, seed=3, cache=False).fit(corpus, words).scores_
    written = pd.read_csv("c/scores.csv")
    assert written.word.tolist() == ["Plane+planes", "pilot", "'=absent"]
    numeric_columns = ["score", "raw", "q_value", "n_1800-1829", "n_1950-1979"]
    pd.testing.assert_frame_equal(written[numeric_columns], expected[numeric_columns], atol=1e-4)
    assert written.score.isna().tolist() == written.note.notna().tolist() == [False, False, True]
    assert "<mark>plane</mark>" in (input_directory / "c/report.html").read_text("utf-8")


def test_an_adapted_model_can_be_used(run_command):
    assert run_command(f"adapt annals.csv {PERIODS} --model model --max-steps 2 --out adapted") == 0
    assert (
        run_command(
            f"change annals.csv {PERIODS} --model adapted --words graft --method paper --max-uses 40 --out a"
        )
        == 0
    )
    assert pd.read_csv("a/scores.csv").score[0] > 0.8


def test_a_saved_model_reconstructs_the_same(run_command, input_directory):
    assert (
        run_command("reconstruct family.csv --proto Proto-Simulated --effort 0.05 --save saved --out first")
        == 0
    )
    assert run_command("reconstruct family.csv --load saved --out second") == 0
    for name in ["reconstructions.csv", "audit.csv"]:
        pd.testing.assert_frame_equal(pd.read_csv(f"first/{name}"), pd.read_csv(f"second/{name}"))
    given = pd.read_csv("family.csv")
    assert (
        pd.read_csv("first/reconstructions.csv").id.tolist()
        == given.id[given["Proto-Simulated"].isna()].tolist()
    )
    assert (
        (input_directory / "first/reconstructions.csv")
        .read_bytes()
        .startswith(b"\xef\xbb\xbfid,reconstruction,segments,confidence")
    )


@pytest.mark.parametrize(
    "command_line, message",
    [
        (f"change anals.csv {PERIODS} --out o", "Did you mean 'annals.csv'"),
        ("change annals.csv --out o", "dated from 1800 to 1979"),
        ("change annals.csv --periods 1800-1950,1950-1979 --out o", "both hold the year 1950"),
        (f"change annals.csv {PERIODS} --text-column txt --out o", "Did you mean 'text'"),
        (f"change annals.csv {PERIODS} --max-uses 0 --out o", "max_uses must be"),
        (f"change annals.csv {PERIODS} --method papre --out o", "Did you mean 'paper'"),
        (f"change annals.csv {PERIODS} --out annals.csv", "not a writable directory"),
        ("reconstruct family.csv --proto Proto-Simulted --out o", "Did you mean 'Proto-Simulated'"),
        ("reconstruct family.csv --load saved --method rnn --out o", "takes no method"),
    ],
)
def test_a_mistake_is_one_line_and_status_2(run_command, input_directory, capsys, command_line, message):
    assert run_command(command_line) == 2
    [line] = capsys.readouterr().err.splitlines()
    assert message in line and not (input_directory / "o").exists()


def test_help_and_reading_load_no_model_library(input_directory):
    program = (
        "import sys, histling, histling.cli; histling.cli.build_parser().format_help(); assert 'pandas' not in sys.modules;"
        "histling.read_cognates('family.csv'); histling.read_corpus('annals.csv', periods='1800s,1950s');"
        "assert not {'torch', 'transformers'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", program], cwd=input_directory, check=True)
