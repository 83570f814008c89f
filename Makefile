PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
PRINT := --format html,pdf --document book,reference

.PHONY: build test lint clean

build: $(VENV)/installed
	$(BIN)/ruledsl build rulebooks --format py,md --document book,reference,changes --lang all
	$(BIN)/ruledsl build rulebooks --format html,pdf --document all
	$(BIN)/ruledsl build rulebooks/skirmish/skirmish.rules $(PRINT) --lang ru
	$(BIN)/ruledsl build rulebooks/hex_entry/hex_entry.rules $(PRINT) --lang es
	$(BIN)/ruledsl build rulebooks/napoleonic/napoleonic.rules $(PRINT) --lang fr

test: $(VENV)/installed
	$(BIN)/python -m pytest -n auto

lint: $(VENV)/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(VENV)/installed: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	touch $@

clean:
	rm -rf $(VENV) dist
