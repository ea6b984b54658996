# Each target makes or updates the virtual environment in .venv first.
PYTHON ?= $(if $(shell command -v python3.15),python3.15,python3)
BIN := .venv/bin
CHECK_PYTHON = @$(PYTHON) -c 'import sys; sys.exit("histling needs Python 3.15 or later: run make PYTHON=/path/to/python3.15" if sys.version_info < (3, 15) else 0)'

.PHONY: demo test lab check export notebooks docs

demo: .venv/core  ## Run both jobs, and write their reports to demo-output/
	$(BIN)/histling demo --out demo-output

test: .venv/dev  ## Run the notebooks and the tests
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 2 --dist worksteal --durations 10

lab: .venv/dev  ## Open the notebooks
	$(BIN)/jupyter lab nbs

check: .venv/dev  ## Lint, check types and import order, and fail if histling/ is not what the notebooks export
	$(BIN)/ruff check .
	$(BIN)/ruff format --check nbs tests benchmarks .ci setup.py
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	$(BIN)/python .ci/check_export.py

export: .venv/dev  ## Write histling/ and README.md from the notebooks
	$(BIN)/ruff format --quiet nbs tests benchmarks .ci
	$(BIN)/nbdev-clean
	$(BIN)/nbdev-export
	$(BIN)/python .ci/write_readme.py

notebooks: .venv/dev  ## Rerun every notebook and store its outputs; then run the quick reproductions, into _quick/
	$(BIN)/python .ci/rerun_notebooks.py
	$(BIN)/nbdev-clean

docs: .venv/dev  ## Build the site in _docs/
	@command -v quarto >/dev/null || { echo "Install Quarto first: https://quarto.org/docs/get-started/"; exit 1; }
	$(BIN)/python .ci/prepare_docs.py
	quarto render _proc
	rm -rf _docs && mv _proc/_docs _docs

.venv/core: settings.ini pyproject.toml
	$(CHECK_PYTHON)
	$(PYTHON) .ci/install.py
	@touch $@

.venv/dev: settings.ini pyproject.toml
	$(CHECK_PYTHON)
	$(PYTHON) .ci/install.py baselines search lemmas segmentation korean dev
	@touch $@ .venv/core
