"""Every notebook runs from top to bottom, and its examples assert."""

from pathlib import Path

import nbformat
import pytest
from nbdev.test import test_nb as run_notebook

NBS = Path(__file__).parent.parent / "nbs"
NOTEBOOKS = sorted(path for path in NBS.rglob("*.ipynb") if ".ipynb_checkpoints" not in path.parts)


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.relative_to(NBS).as_posix())
def test_notebook(path):
    passed, *_ = run_notebook(path, skip_flags=["slow"], do_print=True)
    assert passed


@pytest.mark.parametrize(
    "source, expected",
    [
        ("import warnings; warnings.warn('removed soon', DeprecationWarning)", False),
        ("import pandas as pd; pd.DataFrame().infer_objects(copy=False)", False),
        ("import pandas as pd; pd.DataFrame().infer_objects()", True),
    ],
)
def test_a_deprecated_call_fails_its_notebook(tmp_path, source, expected):
    nbformat.write(
        nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(source)]), tmp_path / "page.ipynb"
    )
    passed, *_ = run_notebook(tmp_path / "page.ipynb", showerr=False)
    assert passed == expected
