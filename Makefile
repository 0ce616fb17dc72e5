PYTHON ?= python3
BIN := .venv/bin
# Modules are compiled as they are first used, which is quicker than compiling them all on install.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test lint install

demo: install
	$(BIN)/tactic run method=tactic store=outputs/store out=outputs/demo wandb.mode=disabled

# The test workers have a core each, so further threads would only wait for one another.
test: install
	OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/pytest -n auto --maxprocesses 4 --dist worksteal

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

install: .venv/installed

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --no-compile --constraint constraints.txt --editable '.[dev]'
	touch $@
