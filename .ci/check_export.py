"""Fail if exporting the notebooks would change histling/ or README.md. The export is made in a copy."""

import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory


def read_exported_files(root):
    return {
        path.relative_to(root): path.read_bytes()
        for path in [*root.glob("histling/**/*.py"), root / "README.md"]
    }


with TemporaryDirectory() as scratch:
    for directory in ["nbs", "histling"]:
        shutil.copytree(directory, Path(scratch, directory))
    shutil.copy("pyproject.toml", scratch)
    subprocess.run([Path(sys.executable).with_name("nbdev-export")], cwd=scratch, check=True)
    subprocess.run([sys.executable, Path(".ci/write_readme.py").resolve()], cwd=scratch, check=True)
    stale = sorted(
        {
            str(path)
            for path, _ in read_exported_files(Path()).items() ^ read_exported_files(Path(scratch)).items()
        }
    )
sys.exit(f"Not what the notebooks export: {', '.join(stale)}. Run: make export" if stale else 0)
