PYTHON ?= python3
BIN = .venv/bin

.PHONY: demo test lint

demo: .venv/.demo
	$(BIN)/python grade.py submissions/alice --own-code

# The tests start the grader thousands of times, so it is compiled first, even where Python is told not to.
test: .venv/.test
	$(BIN)/python -m compileall -q autograder
	$(BIN)/python -m pytest -q -n auto --dist loadgroup

lint: .venv/.test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.demo: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install -q -e '.[science]'
	touch $@

.venv/.test: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install -q -e '.[science,cluster,dev]'
	touch $@
