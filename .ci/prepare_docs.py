"""Copy the notebooks to _proc/ for Quarto, without hidden cells and nbdev's directives.

nbdev's own processing would replace each exported cell by its signature, and these pages are meant to show the code.
"""

import re
import shutil
from pathlib import Path

import nbformat

shutil.rmtree("_proc", ignore_errors=True)
shutil.copytree("nbs", "_proc", ignore=shutil.ignore_patterns(".*"))
shutil.rmtree("_proc/reproduce/results")
shutil.copy("_quarto.yml", "_proc")
for path in Path("_proc").rglob("*.ipynb"):
    page = nbformat.read(path, as_version=4)
    page.cells = [cell for cell in page.cells if not re.search(r"(?m)^#\| ?(hide$|default_exp)", cell.source)]
    for cell in page.cells:
        cell.source = re.sub(r"(?m)^#\| ?\w+\n", "", cell.source)
    nbformat.write(page, path)
