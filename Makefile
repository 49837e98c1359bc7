PYTHON ?= python3
BIN := .venv/bin
ARGS ?= solve wisp --seed 1
PYTEST := $(BIN)/pytest --numprocesses logical --maxprocesses 4 --dist worksteal

.PHONY: run lint compile test quick bench clean

run: .venv/.run
	$(BIN)/spidersolve $(ARGS)

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# Between them these commands compile every module and kernel, so that the test processes do not each do so.
compile: .venv/.dev
	$(BIN)/python -m compileall -q solver
	$(BIN)/spidersolve analyze wisp --seed 1368 >/dev/null
	$(BIN)/spidersolve analyze tarantula --seed 1 >/dev/null
	$(BIN)/spidersolve solve wisp --seed 1 --strength greedy >/dev/null
	$(BIN)/spidersolve solve tarantula --count 40 --format json | $(BIN)/spidersolve verify - >/dev/null

test: lint compile
	$(PYTEST)

quick: .venv/.dev
	$(PYTEST) -m 'not slow'

bench: .venv/.dev
	$(BIN)/python -m benchmarks $(BENCH)

clean:
	rm -rf .venv build dist *.egg-info

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.run: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/.dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[dev,plot,cluster]'
	touch $@ .venv/.run
