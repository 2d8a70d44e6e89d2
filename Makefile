PYTHON ?= $(shell command -v python3.11 || command -v python3)
CORPUS ?= ../shared/corpus
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --no-compile --disable-pip-version-check -c constraints.txt -e
# On all cores, where pip would use one.
COMPILE := $(BIN)/python -W ignore -m compileall -qq -j0 -x '/(tests?|pip)/' .venv/lib vedette || true

.PHONY: run watch test lint bench train measure docs

run: .venv/.run  ## Poll the portfolio, judge, build the graph and print the briefing
	@$(BIN)/vedette run --best-effort

watch: .venv/.run  ## Keep polling, on schedules
	@$(BIN)/vedette watch

test: .venv/.test  ## The tests that need nothing but Python
	$(BIN)/pytest -q -n auto --maxprocesses 4 --dist worksteal

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/.run
	$(BIN)/python -m benchmarks.polling
	$(BIN)/python -m benchmarks.search
	$(BIN)/python -m benchmarks.matching $(CORPUS)
	$(BIN)/python -m benchmarks.ingest $(CORPUS)

train: .venv/.dev
	$(BIN)/python -m training.train $(CORPUS)

measure: .venv/.dev
	$(BIN)/python -m training.measure $(CORPUS)

docs: .venv/.run
	$(BIN)/python -m vedette.graph.reference > docs/graph-reference.md

.venv/.run: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Vedette needs Python 3.11 or newer")'
	@echo "Installing Vedette into .venv (once; this needs the package index)" >&2
	@$(PYTHON) -m venv .venv
	@$(INSTALL) .
	@$(COMPILE)
	@touch $@

.venv/.test: .venv/.run
	@$(INSTALL) '.[test]'
	@$(COMPILE)
	@touch $@

.venv/.dev: .venv/.test
	@$(INSTALL) '.[dev]'
	@touch $@
