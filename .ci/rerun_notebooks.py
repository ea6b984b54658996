"""Rerun the notebooks, slow cells included, and store their outputs. Then run the quick reproductions.

    python .ci/rerun_notebooks.py [PATTERN...]     # such as tutorials, or quick/kim

The quick reproductions run in a copy, _quick/, so that the stored results stay as they are.
"""

import os
import re
import shutil
import sys
import time
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError

os.environ["PYTHON_COLORS"] = "0"  # or argparse writes escape codes into the stored help
failed = []


def rerun_notebook(path, quick=False):
    if not re.search("|".join(sys.argv[1:]), ("quick/" + path.name) if quick else path.as_posix()):
        return
    page, started = nbformat.read(path, as_version=4), time.perf_counter()
    for cell in page.cells if quick else []:
        cell.source = cell.source.replace('SETTING = "stored"', 'SETTING = "quick"')
    client = NotebookClient(
        page, record_timing=False, coalesce_streams=True, extra_arguments=["--log-level=ERROR"]
    )
    try:
        client.execute(cwd=path.parent)
    except CellExecutionError as error:
        print(f"{path} failed.\n{error}", flush=True)
        return failed.append(path)
    for cell in page.cells:
        if cell.cell_type == "code":  # progress bars and warnings are not part of a page
            cell.outputs = [output for output in cell.outputs if output.get("name") != "stderr"]
    nbformat.write(page, path)
    print(f"{path}: {time.perf_counter() - started:.0f} s", flush=True)


for path in sorted(Path("nbs").glob("**/*.ipynb")):
    if ".ipynb_checkpoints" not in path.parts:
        rerun_notebook(path)

for directory in ["nbs/reproduce", "benchmarks"]:
    shutil.copytree(directory, Path("_quick", directory), dirs_exist_ok=True)
for path in sorted(Path("_quick/nbs/reproduce").glob("*.ipynb")):
    if '\\"quick\\"' in path.read_text("utf-8"):
        rerun_notebook(path, quick=True)

sys.exit(f"Failed: {', '.join(map(str, failed))}" if failed else 0)
