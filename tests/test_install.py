"""`make` reuses an installed torch, and names the cause when the interpreter or .venv is too old."""

import importlib.util
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


@pytest.fixture
def installer(tmp_path, monkeypatch):
    """.ci/install.py, with an empty virtual environment and a `run_pip` that only records its calls."""
    spec = importlib.util.spec_from_file_location("install", ROOT / ".ci/install.py")
    spec.loader.exec_module(module := importlib.util.module_from_spec(spec))
    module.VENV, module.pip_calls = tmp_path / ".venv", []
    module.run_pip = lambda *arguments: module.pip_calls.append(arguments)
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", module.VENV], check=True)
    return module


def get_site_directory(installer):
    return Path(sysconfig.get_path("purelib", "venv", {"base": installer.VENV}))


def write_package(directory, name, version):
    (directory / name).mkdir(parents=True)
    (directory / name / "__init__.py").write_text(f"__version__ = {version!r}")
    (directory / f"{name}-{version}.dist-info").mkdir()
    (directory / f"{name}-{version}.dist-info/METADATA").write_text(f"Name: {name}\nVersion: {version}\n")


def run_installer(installer, search_path):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sys, "path", [*map(str, search_path), sysconfig.get_path("stdlib")])
        installer.main([])


def locate_package(installer, name):
    """The directory from which the virtual environment imports a package, or None."""
    program = f"import importlib.util as u; spec = u.find_spec({name!r}); print(spec.origin if spec else '')"
    origin = subprocess.check_output([installer.VENV / "bin/python", "-I", "-c", program], text=True).strip()
    return Path(origin).parent.parent if origin else None


def test_an_installed_torch_is_reused_and_nothing_beside_it_shadows_the_checkout(installer, tmp_path):
    write_package(tmp_path / "external", "torch", "99.0.0+cpu")
    write_package(tmp_path / "external", "histling", "0.0.1")
    run_installer(installer, [tmp_path / "external"])
    assert locate_package(installer, "torch") == tmp_path / "external"
    assert locate_package(installer, "histling") == ROOT.resolve()
    requested = {requirement.partition(">=")[0] for requirement in installer.pip_calls[0]}
    assert "transformers" in requested and "torch" not in requested

    run_installer(installer, [])  # a later run, with the other environment no longer active
    assert locate_package(installer, "torch") == tmp_path / "external"


@pytest.mark.parametrize("location, version", [("external", "2.9.0"), ("venv", "99.0.0")])
def test_an_old_torch_or_the_environments_own_is_not_linked(installer, tmp_path, location, version):
    site_directory = get_site_directory(installer)
    write_package(site_directory if location == "venv" else tmp_path / "external", "torch", version)
    run_installer(installer, [tmp_path / "external"])
    assert not list(site_directory.glob("*.pth"))
    assert [call[0] for call in installer.pip_calls] == ["--editable"]


def test_an_environment_of_an_older_python_is_reported_and_kept(installer):
    old_directory = get_site_directory(installer).parent.move(installer.VENV / "lib/python3.11")
    with pytest.raises(SystemExit, match="Delete it and run make again"):
        run_installer(installer, [])
    assert old_directory.is_dir() and not installer.pip_calls
