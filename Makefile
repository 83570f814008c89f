PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
GAMES := $(foreach name,skirmish hex_entry napoleonic,rulebooks/$(name)/$(name).rules)

.PHONY: build text test lint clean

build: text
	$(BIN)/ruledsl build $(GAMES) --format html,pdf --document book,reference,kit --lang all
	$(BIN)/ruledsl build rulebooks --format py,html,pdf --document all

# What is committed: every book, and the base games' resolvers. `make text CHECK=--check` fails if they are stale.
text: $(VENV)/installed
	$(BIN)/ruledsl build rulebooks --format md $(CHECK)
	$(BIN)/ruledsl build $(GAMES) --format py $(CHECK)
	$(BIN)/ruledsl build $(GAMES) --format md --lang all $(CHECK)

test: $(VENV)/installed
	$(BIN)/python -m pytest -n auto --dist worksteal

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
