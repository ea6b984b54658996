"""Result files: no user's file is lost, and a run's files appear together or not at all."""

import errno
import os
import stat
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import histling as hl
from histling.cli import main
from histling.common.errors import InputError
from histling.common.outputs import write_result, write_results
from histling.common.table_formats.writers import write_xlsx
from histling.proto.exports import write_filled_xlsx, write_wordlist
from histling.proto.simulation import simulate_family

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX permissions and limits")
RECONSTRUCT = ["reconstruct", "family.csv", "--method", "random", "--out", "results"]
RESULT_NAMES = {"reconstructions.csv", "audit.csv", "filled.xlsx", "wordlist.tsv", "report.html"}


@pytest.fixture(autouse=True)
def working_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    simulate_family(40, 3).table.cells.to_csv("family.csv", index=False)


def read_files(directory):
    return {path.name: path.read_bytes() for path in Path(directory).glob("[!.]*")}


def test_a_rerun_replaces_unchanged_results_and_keeps_edited_ones(capsys):
    assert main(RECONSTRUCT) == 0
    first = read_files("results")
    assert main([*RECONSTRUCT, "--seed", "1"]) == 0
    second = read_files("results")
    assert second.keys() == RESULT_NAMES and second["reconstructions.csv"] != first["reconstructions.csv"]

    Path("results/audit.csv").write_bytes(edited := second["audit.csv"] + b"my note")
    assert main(RECONSTRUCT) == 0
    third = read_files("results")
    assert third.keys() == RESULT_NAMES | {"audit.backup-1.csv"}
    assert (third["audit.backup-1.csv"], third["audit.csv"]) == (edited, first["audit.csv"])
    assert "kept as audit.backup-1.csv" in capsys.readouterr().err


def test_no_method_destroys_a_file_that_it_did_not_write():
    table = hl.read_cognates("family.csv")
    model = hl.Reconstructor("random").fit(table)
    for name in ["a.html", "a.xlsx", "a.tsv"]:
        Path(name).write_text(f"my own {name}")
    model.to_html(table, "a.html")
    write_filled_xlsx(table, model.predict(table), "a.xlsx")
    write_wordlist(table, model.predict(table), "a.tsv")
    for extension in ["html", "xlsx", "tsv"]:
        assert Path(f"a.backup-1.{extension}").read_text() == f"my own a.{extension}"


@given(st.lists(st.tuples(st.sampled_from(["user", "histling", "delete manifest"]), st.sampled_from("ab"))))
def test_whatever_the_user_last_wrote_survives_any_sequence_of_runs(actions):
    with TemporaryDirectory() as directory:
        user_contents = set()
        for step, (action, name) in enumerate(actions):
            path, content = Path(directory, name), f"{action} {step}".encode()
            if action == "user":
                user_contents.discard(path.read_bytes() if path.exists() else None)
                user_contents.add(content)
                path.write_bytes(content)
            elif action == "histling":
                with write_result(path) as temporary_path:
                    temporary_path.write_bytes(content)
                assert path.read_bytes() == content
            else:
                Path(directory, ".histling-manifest.json").unlink(missing_ok=True)
        assert user_contents <= set(read_files(directory).values())


@pytest.mark.parametrize("source", ["~/wordlist.tsv", "wordlist.tsv"])
@pytest.mark.parametrize("output_directory", ["~", ".", "new/.."])
def test_an_input_is_refused_as_a_result_however_its_path_is_spelt(source, output_directory, capsys):
    Path("family.csv").rename("wordlist.tsv")
    expected = read_files(".")
    assert main(["reconstruct", source, "--method", "random", f"--out={output_directory}"]) == 2
    assert "is an input" in capsys.readouterr().err and read_files(".") == expected


def test_a_source_in_the_output_directory_is_not_replaced(capsys):
    Path("texts").mkdir()
    Path("texts/scores.csv").write_text("year,text\n1800,an old text\n1900,a new text\n")
    expected = read_files("texts")
    assert main(["change", "texts", "--periods", "1800-1849,1900-1949", "--out", "texts"]) == 2
    assert "is an input" in capsys.readouterr().err and read_files("texts") == expected


@posix_only
@pytest.mark.parametrize("max_file_size", [3_000, 30_000])  # fails at the workbook, and at the report
def test_a_full_disk_leaves_the_last_run_whole(max_file_size):
    assert main(RECONSTRUCT) == 0
    expected = read_files("results")
    program = (
        "import resource, sys; from histling.cli import main;"
        f"resource.setrlimit(resource.RLIMIT_FSIZE, ({max_file_size}, {max_file_size})); sys.exit(main())"
    )
    command = [sys.executable, "-B", "-c", program, *RECONSTRUCT, "--seed", "1"]
    process = subprocess.run(command, capture_output=True, text=True)
    assert process.returncode == 2 and "Traceback" not in process.stderr
    assert f"Cannot write {Path('results').resolve()}: " in process.stderr
    assert read_files("results") == expected and len(os.listdir("results")) == len(expected) + 1


@pytest.mark.parametrize("failing_move", range(5))
def test_a_failed_rename_is_rolled_back(monkeypatch, failing_move):
    with write_results("results") as staging_directory:
        (staging_directory / "a").write_text("old")
    Path("results/b").write_text("the user's")
    expected, move, move_numbers = read_files("results"), Path.move, iter(range(99))

    def move_or_fail(path, target):
        if next(move_numbers) == failing_move:
            raise OSError(errno.EACCES, "open in another program")
        return move(path, target)

    monkeypatch.setattr(Path, "move", move_or_fail)
    with (
        pytest.raises(InputError, match="open in another program"),
        write_results("results") as staging_directory,
    ):
        for name in "abc":
            (staging_directory / name).write_text("new")
    assert read_files("results") == expected


@posix_only
def test_a_private_report_stays_private():
    assert main(RECONSTRUCT) == 0
    Path("results/report.html").chmod(0o600)
    assert main([*RECONSTRUCT, "--seed", "1"]) == 0
    assert stat.S_IMODE(Path("results/report.html").stat().st_mode) == 0o600


@pytest.mark.parametrize("note", ["ab" * 20_000, "𐌰" * 40_000], ids=["Latin", "Gothic"])
def test_a_workbook_keeps_a_long_note_in_cells_that_excel_accepts(note):
    write_xlsx(pd.DataFrame({"Notes": [note], "Latin": ["pater"]}), "long.xlsx")
    row = pd.read_excel("long.xlsx").iloc[0]
    assert "".join(row.drop("Latin")) == note
    assert max(len(cell.encode("utf-16-le")) for cell in row) <= 2 * 32_767
