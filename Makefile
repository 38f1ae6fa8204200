PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALLED := $(VENV)/.installed
READY := $(VENV)/.dev-installed

.PHONY: demo test test-long proofs coqchk lint docs coverage unsound mutate mutate-theory

demo: $(INSTALLED)
	$(BIN)/microchoice certify

test: $(READY)
	$(BIN)/pytest -q -n 2

test-long: $(READY)
	$(BIN)/pytest -q -n 2 --hypothesis-profile long

proofs: coqchk
	$(BIN)/pytest -q -n 2 proofs_checks -m coq --require-coq

coqchk: $(READY)
	$(BIN)/python -m proofs_checks.coq

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: $(READY)
	$(BIN)/sphinx-build --quiet --fresh-env --fail-on-warning docs build/docs

# A part of proofs_checks is enough, and is quicker to trace than all of it.
coverage: $(READY)
	$(BIN)/coverage run -m pytest -q proofs_checks/whole_path proofs_checks/paper/test_s6_4_edges.py \
		proofs_checks/extensions/test_accounting.py proofs_checks/extensions/test_verified_bounds.py
	$(BIN)/coverage report

unsound: $(READY)
	$(BIN)/python -m tests.mutation.unsound
	$(BIN)/python -m tests.mutation.statements

mutate: $(READY)
	$(BIN)/python -m pip install --quiet --editable ".[mutate]"
	$(BIN)/python -m tests.mutation.cosmic

mutate-theory: $(READY)
	$(BIN)/python -m tests.mutation.definitions
	$(BIN)/python -m tests.mutation.sources

$(INSTALLED): pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

$(READY): $(INSTALLED)
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	touch $@
