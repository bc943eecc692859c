PYTHON ?= python3
BIN := .venv/bin
MINUTES ?= 60

.PHONY: verify test lint docs nightly bench

verify: .venv/.base
	$(BIN)/boundcheck run

test: .venv/.dev
	$(BIN)/pytest -n auto --dist worksteal

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

docs: .venv/.base
	$(BIN)/python docs/generate.py

# Every step runs even if one before it fails, so that a bad night still gets its report.
# A partial results file is resumed; a complete one becomes the baseline.
nightly: .venv/.base
	@mkdir -p nightly
	@if grep -qs '^{.*"complete": true' nightly/results.json; then mv nightly/results.json nightly/previous.json; fi
	@status=0; against=$$(test -f nightly/previous.json && echo --against nightly/previous.json); \
	$(BIN)/boundcheck run --profile nightly --minutes $(MINUTES) --json nightly/results.json --resume $$against $(ARGS) || status=1; \
	$(BIN)/boundcheck mutants --profile nightly --json nightly/mutants.json $(ARGS) || status=1; \
	$(BIN)/boundcheck constants $(ARGS) > nightly/constants.txt || status=1; \
	$(BIN)/python benchmarks/search_power.py --profile nightly --seeds 1 --first-seed $$(date +%s) > nightly/search.txt || status=1; \
	for page in report.html summary.md; do \
		$(BIN)/boundcheck report nightly/results.json --mutants nightly/mutants.json $$against -o nightly/$$page || status=1; \
	done; exit $$status

bench: .venv/.bench
	$(BIN)/python benchmarks/run.py

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.base: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet -e .
	@touch $@

.venv/.dev .venv/.bench: .venv/.%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet -e '.[$*]'
	@touch $@ .venv/.base
