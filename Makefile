# `make demo` and `make test` install into .venv, at the versions in constraints.txt.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt
PYTEST := $(BIN)/python -m pytest -n 2 --dist loadfile --no-loadscope-reorder

# Without bytecode, every command and every test's process would compile vvb anew.
COMPILE := $(BIN)/python -m compileall -q vvb_core
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test test-all lint browser models

demo: $(VENV)/installed
	$(BIN)/vvb demo $(ARGS)

test: $(VENV)/installed-dev browser
	$(PYTEST) -m "not slow" $(ARGS)

test-all: $(VENV)/installed-dev browser
	$(PYTEST) $(ARGS)
	$(BIN)/mypy --platform win32 --cache-dir .mypy_cache/win32

lint: $(VENV)/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	npx --yes @biomejs/biome@2.6.12 lint --error-on-warnings .

browser: $(VENV)/installed-dev
	@$(BIN)/python -m tests.install_browser

# PyTorch is large, so the tests of local models skip until this has run.
models: $(VENV)/installed-dev
	$(PIP) --no-compile accelerate diffusers sentencepiece torch transformers

$(VENV)/pyvenv.cfg:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("vvb needs Python 3.11 or newer: try make PYTHON=python3.12")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/installed: pyproject.toml constraints.txt | $(VENV)/pyvenv.cfg
	@echo "Installing into $(VENV), which takes about a minute ..."
	$(PIP) -e .
	@$(COMPILE)
	@touch $@

$(VENV)/installed-dev: pyproject.toml constraints.txt | $(VENV)/pyvenv.cfg
	$(PIP) -e '.[dev]'
	@$(COMPILE)
	@touch $@ $(VENV)/installed
