# Each target makes the environment that it needs. Pass options with ARGS="--children 8".
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: run serve test lint bench

run: $(VENV)/.has-core
	@$(BIN)/python run_sim.py play $(ARGS)

serve: $(VENV)/.has-web
	@$(BIN)/python run_sim.py serve $(ARGS)

test: $(VENV)/.has-test
	$(BIN)/python -m pytest -n auto --maxprocesses 4 --dist loadfile $(ARGS)

lint: $(VENV)/.has-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: $(VENV)/.has-bench
	$(BIN)/python -m benchmarks $(ARGS)

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.has-%: setup.cfg | $(BIN)/python
	@echo "Installing muddylab into $(VENV) (once, about a minute)"
	@$(BIN)/python -m pip install --quiet --editable ".$(if $(filter core,$*),,[$*])"
	@touch $@
