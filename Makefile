# Each target creates .venv and installs what it needs, once. After that it needs no network.
PYTHON ?= python3
PROFILE ?= quick
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --constraint constraints.txt --editable

.PHONY: book site test lint store students wheel benchmarks-setup

book: .venv/book.stamp  ## Run every chapter, and build _build/html from that run
	$(BIN)/paradigmlib run --profile $(PROFILE)

site: .venv/book.stamp  ## Build _build/html from the stored outputs
	$(BIN)/paradigmlib build

test: lint  ## Everything that CI checks, the quickest first
	$(BIN)/paradigmlib check
	$(BIN)/pytest
	$(BIN)/paradigmlib run --profile quick

lint: .venv/dev.stamp
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

store: .venv/book.stamp  ## Renew the outputs that are committed with the chapters
	$(BIN)/paradigmlib run --profile laptop --store

students: .venv/book.stamp  ## Write the tutorials' notebooks to _build/students
	$(BIN)/paradigmlib students

wheel: $(BIN)/python  ## Build the library, with the book inside, in dist/
	$(BIN)/python -m pip wheel --no-deps --wheel-dir dist .

benchmarks-setup: .venv/book.stamp  ## Install the tools that the benchmarks compare with
	$(INSTALL) '.[book,chapters,benchmarks]'

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("The book needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/book.stamp: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) '.[book,chapters]'
	touch $@

.venv/dev.stamp: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) '.[book,chapters,dev]'
	touch .venv/book.stamp $@
