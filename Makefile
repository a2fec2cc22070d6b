PYTHON ?= python3
CORES ?= all
WORKERS ?= 2
BIN := .venv/bin

.PHONY: report test bench lint
report: .venv/installed
	$(BIN)/snakemake --cores $(CORES) --rerun-incomplete --quiet rules host reason
	@sed -n 's|^name: *\([^ #]*\).*|reports/\1/report.html|p' config.yaml

test: .venv/installed
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses $(WORKERS) --dist loadgroup

bench: .venv/installed
	$(BIN)/python -m benchmarks $(ROWS)

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	PATH="$(BIN):$$PATH" $(BIN)/snakefmt --check Snakefile workflow
	$(BIN)/snakemake --lint

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --editable '.[dev]'
	$(BIN)/python -m compileall -q src  # or, with PYTHONDONTWRITEBYTECODE, every job would
	touch $@
