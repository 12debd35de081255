# Each target sets up what it needs in .venv. Only Python 3.10 or later is required.
PYTHON ?= python3
BIN = .venv/bin
BRICK_SIDE = shared robot $(wildcard desktop/animat_desktop/*/on_brick)

.PHONY: demo test lint format bench

demo: .venv/with-product
	$(BIN)/animat demo $(ARGS)

test: .venv/with-test
	$(BIN)/pytest -n auto --dist worksteal $(ARGS)

lint: .venv/with-lint
	$(BIN)/ruff check .
	$(BIN)/black -q --check --diff -t py35 $(BRICK_SIDE)
	$(BIN)/black -q --check --diff -t py310 --extend-exclude on_brick desktop tests examples *.py
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo
	shellcheck deploy.sh .ci/run desktop/animat_desktop/deploy/on_brick/actions.sh
	npx --yes @biomejs/biome@2.6.12 ci

format: .venv/with-lint
	$(BIN)/black -q -t py35 $(BRICK_SIDE)
	$(BIN)/black -q -t py310 --extend-exclude on_brick desktop tests examples *.py

BENCHMARKS = animal_tasks maze_steps maze_regret maze_signs maze_cpu maze_calls gym_regret conditioning floor brick longest_ticks task_ticks

bench: export PATH := $(CURDIR)/.tools/bin:$(PATH):/usr/sbin
bench: .venv/with-test
	set -e; for name in $(BENCHMARKS); do $(BIN)/python tests/benchmarks/$$name.py; done

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/with-product: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/with-%: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[$*]'
	touch $@ .venv/with-product
