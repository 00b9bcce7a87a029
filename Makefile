PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint check-install bench walk screenshot

run: .venv/.run
	$(BIN)/cann-explorer serve

test: .venv/.dev
	$(BIN)/pytest -q -n 2 --dist worksteal

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

check-install: .venv/.dev
	$(BIN)/python -m scripts.check_install

bench: .venv/.dev
	$(BIN)/pip install -q -e ".[bench]"
	$(BIN)/python -m benchmarks

walk: .venv/.dev
	$(BIN)/python -m scripts.walk

screenshot: .venv/.dev
	$(BIN)/python -m scripts.screenshot

.venv/.run: pyproject.toml requirements.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -q -e .
	$(BIN)/pip install -q --only-binary fast-sugiyama -e ".[layout]" || echo "Graphs will get the plainer layout."
	touch $@

.venv/.dev: .venv/.run
	$(BIN)/pip install -q -e ".[dev]"
	touch $@
