PYTHON ?= python3
BIN := .venv/bin

.PHONY: play test lint bench animation

play: .venv/installed
	$(BIN)/p2pfleet

test: .venv/installed-dev
	$(BIN)/python -m compileall -q p2pfleet protocol
	$(BIN)/pytest -q --numprocesses auto --dist worksteal

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/installed-dev
	$(BIN)/python -m tests.benchmarks

animation: .venv/installed-dev
	$(BIN)/python -m tests.ui.film docs/play.gif

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/installed-dev: .venv/installed
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	touch $@
