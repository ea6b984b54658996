"""Write README.md from nbs/index.ipynb, with its links leading into nbs/."""

import re
from pathlib import Path

import nbformat

text = "\n\n".join(cell.source for cell in nbformat.read("nbs/index.ipynb", as_version=4).cells)
text = re.sub(r"\]\((?!https?:)", "](nbs/", text)
Path("README.md").write_text(f"<!-- Made from nbs/index.ipynb by `make export`. -->\n\n{text}\n", "utf-8")
