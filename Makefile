PYTHON ?= python3
BIN := .venv/bin
PAGE_TOOLS := .ci/page/node_modules
NEW_ENOUGH := import sys; sys.exit(sys.version_info < (3, 11))

# Or each of the many processes that the tests start would compile everything again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: play test test-long lint bench wheels animation

play: .venv/installed
	$(BIN)/p2pfleet

test: .venv/installed-dev
	$(BIN)/pytest -q --numprocesses auto --dist worksteal

test-long: .venv/installed-dev $(PAGE_TOOLS)/installed
	$(BIN)/pytest -q --numprocesses 2 --dist worksteal -m long

lint: .venv/installed-dev $(PAGE_TOOLS)/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --platform linux --cache-dir .mypy_cache/linux
	$(BIN)/mypy --platform win32 --cache-dir .mypy_cache/win32
	$(BIN)/mypy --platform darwin --cache-dir .mypy_cache/darwin
	$(BIN)/lint-imports
	$(PAGE_TOOLS)/.bin/biome ci --error-on-warnings
	$(PAGE_TOOLS)/.bin/tsc --project .ci/page

bench: .venv/installed-dev
	$(BIN)/python -m tests.benchmarks $(ONLY)

wheels: .venv/installed-dev
	$(BIN)/python -m tests.app.system.wheels

animation: .venv/installed-dev
	$(BIN)/python -m tests.app.ui.browser.lie_film docs/lie.gif
	$(BIN)/python -m tests.app.ui.animation docs/play.gif
	$(BIN)/python -m tests.app.ui.browser.gallery docs/browser.webp

# A .venv that an earlier try left half made, or made with an old Python, is made again.
.venv/installed: pyproject.toml
	@if $(BIN)/python -c 'import pip; $(NEW_ENOUGH)' 2>/dev/null; then :; \
	elif ! $(PYTHON) -c '$(NEW_ENOUGH)' 2>/dev/null; then \
		echo "p2pfleet needs Python 3.11 or newer, and $(PYTHON) is $$($(PYTHON) -V 2>/dev/null || echo missing):" \
			"name a newer one, as in 'make $(or $(MAKECMDGOALS),play) PYTHON=python3.13', or see docs/install.md." >&2; \
		exit 1; \
	elif ! $(PYTHON) -c 'import ensurepip, venv' 2>/dev/null; then \
		echo "$(PYTHON) cannot make a virtual environment:" \
			"install its venv package ('sudo apt install python3-venv'), or name another Python with PYTHON=." >&2; \
		exit 1; \
	else $(PYTHON) -m venv --clear .venv; fi
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/installed-dev: .venv/installed
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	touch $@

$(PAGE_TOOLS)/installed: .ci/page/package.json
	npm install --prefix .ci/page --no-package-lock --ignore-scripts --no-audit --no-fund
	touch $@
