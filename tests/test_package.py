"""The package as it is installed, and the rules of its layout."""

import importlib
import inspect
import os
import pkgutil
import shutil
import subprocess
import sys
import tomllib
import zipfile
from collections import Counter
from pathlib import Path

import nbformat

import histling

ROOT = Path(__file__).parent.parent

USE_THE_WHEEL = """
import importlib, pathlib, pkgutil, histling
assert pathlib.Path.cwd() in pathlib.Path(histling.__file__).parents
for module in pkgutil.walk_packages(histling.__path__, "histling."):
    importlib.import_module(module.name)
from histling.cli import main
from histling.proto.simulation import simulate_family
simulate_family(40).table.cells.to_csv("family.csv", index=False)
assert main(["reconstruct", "family.csv", "--method", "random", "--out", "results"]) == 0
"""


def test_a_wheel_built_from_the_sdist_runs_outside_the_checkout(tmp_path):
    shutil.copytree(ROOT / "histling", tmp_path / "source/histling")
    for name in ["pyproject.toml", "setup.py", "settings.ini", "MANIFEST.in", "README.md", "LICENSE"]:
        shutil.copy(ROOT / name, tmp_path / "source")
    subprocess.run([sys.executable, "-m", "build", "--outdir", "dist", "source"], cwd=tmp_path, check=True)
    with zipfile.ZipFile(next(tmp_path.glob("dist/*.whl"))) as wheel:
        wheel.extractall(tmp_path / "installed")
    assert sorted(os.listdir(tmp_path / "installed/histling/templates")) == sorted(
        os.listdir(ROOT / "histling/templates")
    )
    subprocess.run([sys.executable, "-c", USE_THE_WHEEL], cwd=tmp_path / "installed", check=True)
    assert (tmp_path / "installed/results/report.html").exists()


def test_no_directory_holds_more_than_14_modules():
    modules = [path for path in ROOT.glob("histling/**/*.py") if not path.name.startswith("_")]
    [(directory, module_count)] = Counter(path.parent for path in modules).most_common(1)
    assert module_count <= 14, directory


def test_no_code_cell_has_more_than_60_lines():
    long_cells = [
        (path.name, cell.id)
        for path in ROOT.glob("nbs/**/*.ipynb")
        for cell in nbformat.read(path, as_version=4).cells
        if cell.cell_type == "code" and len(cell.source.splitlines()) > 60
    ]
    assert long_cells == []


def test_every_notebook_is_in_the_sidebar():
    sidebar_entries = (ROOT / "_quarto.yml").read_text("utf-8").split()
    notebooks = [path.relative_to(ROOT / "nbs").as_posix() for path in ROOT.glob("nbs/**/*.ipynb")]
    assert {name for name in sidebar_entries if name.endswith(".ipynb")} == {
        n for n in notebooks if ".ipynb_checkpoints" not in n
    }


def test_every_annotation_can_be_evaluated():
    """`help` and `inspect.signature` evaluate annotations, and with them lazy imports and subscripts."""
    functions = []
    for module_info in pkgutil.walk_packages(histling.__path__, "histling."):
        for value in vars(importlib.import_module(module_info.name)).values():
            if getattr(value, "__module__", None) == module_info.name:
                members = vars(value).values() if inspect.isclass(value) else []
                functions += [value, *(getattr(member, "fget", member) for member in members)]
    signatures = [inspect.signature(function) for function in functions if inspect.isfunction(function)]
    assert inspect.signature(histling.Reconstructor.fit) in signatures


def test_the_public_names_are_listed_and_can_be_star_imported():
    program = (
        "import sys, histling; assert set(histling.__all__) <= set(dir(histling)) and 'numpy' not in sys.modules;"
        "from histling import *; assert ChangeDetector().method == Reconstructor().method == 'default'"
    )
    subprocess.run([sys.executable, "-c", program], check=True)


def test_one_python_version_is_required_everywhere():
    version = (ROOT / ".python-version").read_text().strip()
    major, minor = version.split(".")
    config = tomllib.loads((ROOT / "pyproject.toml").read_text())
    assert config["project"]["requires-python"] == f">={version}"
    assert config["tool"]["ruff"]["target-version"] == f"py{major}{minor}"
    assert config["tool"]["mypy"]["python_version"] == version
    assert f"sys.version_info < ({major}, {minor})" in (ROOT / "Makefile").read_text()
    assert f"Python {version}" in (ROOT / "README.md").read_text()
