PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check
PYTEST := OPENBLAS_NUM_THREADS=1 $(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist worksteal
NPM := npm --prefix frontend
SPA := services/assessment-api/src/halfsplit_api/static/index.html
SPA_SOURCES := $(shell find frontend services/engine/src \( -name node_modules -o -name __pycache__ \) -prune -o -type f -print)
LOCK_FLAGS := --quiet --universal --python-version 3.11 --no-header --no-annotate
# Every pin must have a wheel for each.
PLATFORMS := x86_64-manylinux_2_28 aarch64-manylinux_2_28 x86_64-apple-darwin aarch64-apple-darwin windows

.PHONY: run demo setup test test-slow lint lint-python lint-frontend generate bench lock

run: setup ## Start on SQLite. ARGS="--port 9000" is passed on.
	$(BIN)/halfsplit serve $(ARGS)

demo: setup ## A throwaway server with simulated people
	$(BIN)/halfsplit demo $(ARGS)

setup: .venv/installed $(SPA)

test: setup .venv/installed-dev
	$(NPM) test
	$(PYTEST) $(ARGS)

test-slow: setup .venv/installed-dev tests/counterparts/node_modules/.package-lock.json
	$(PYTEST) -m slow $(ARGS)

lint: lint-python lint-frontend

lint-python: setup .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

lint-frontend: frontend/node_modules/.package-lock.json
	$(NPM) run lint
	$(NPM) run format:check
	$(NPM) run typecheck
	$(NPM) run generate:check

generate: setup ## After a change to a route or schema
	$(BIN)/python -m scripts.generate_openapi
	$(NPM) run generate

bench: setup .venv/installed-dev
	$(PIP) --constraint requirements-dev.txt --editable ".[bench]"
	$(BIN)/python -m benchmarks $(ARGS)

lock: ## After a change to the dependencies. Needs uv.
	uv pip compile pyproject.toml $(LOCK_FLAGS) --extra dev -o requirements-dev.txt
	uv pip compile pyproject.toml $(LOCK_FLAGS) -c requirements-dev.txt -o requirements.txt
	for platform in $(PLATFORMS); do MACOSX_DEPLOYMENT_TARGET=14.0 uv pip compile requirements.txt \
		--quiet --only-binary :all: --python-version 3.11 --python-platform $$platform >/dev/null || exit; done

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Halfsplit needs Python 3.11 or later. Try: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/dependencies: requirements.txt | $(BIN)/python
	$(PIP) --requirement requirements.txt
	@touch $@

.venv/installed: pyproject.toml | .venv/dependencies $(SPA)
	$(PIP) --no-deps --editable .
	@touch $@

.venv/installed-dev: requirements-dev.txt | .venv/installed
	$(PIP) --requirement requirements-dev.txt
	@touch $@

frontend/node_modules/.package-lock.json: frontend/package-lock.json
	@command -v npm >/dev/null || { echo "Halfsplit needs Node.js 20 or later, with npm, to build its screens."; exit 1; }
	$(NPM) ci --include=dev --no-audit --no-fund

tests/counterparts/node_modules/.package-lock.json: tests/counterparts/package-lock.json
	npm --prefix tests/counterparts ci --include=dev

$(SPA): frontend/node_modules/.package-lock.json $(SPA_SOURCES) | $(BIN)/python
	PYTHON=$(abspath $(BIN)/python) $(NPM) run build
