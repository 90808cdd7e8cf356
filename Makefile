PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.installed
# Kernels and tools are found by name, so put this environment first.
export PATH := $(CURDIR)/$(BIN):$(PATH)

.PHONY: book test lab refresh pdf bench

book: $(READY)
	$(BIN)/jupyter-book build . -W -n --keep-going

# The site comes first, or one test process would sit waiting while the other built it.
test: book
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	OMP_NUM_THREADS=1 $(BIN)/pytest -n auto

lab: $(READY)
	$(BIN)/jupyter lab

# All notebooks, or some: make refresh NB=chapters/11.03-l2-loss.ipynb
refresh: $(READY)
	$(BIN)/python -m riskmin_course.editions.refresh $(NB)

pdf: book
	$(BIN)/riskmin pdf .

bench: $(READY)
	$(BIN)/python -m benchmarks.package
	$(BIN)/python -m benchmarks.tables
	$(BIN)/python -m benchmarks.book

$(READY): requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(0 if sys.version_info >= (3, 11) else \
		"Python 3.11 or later is needed. Name one: make PYTHON=python3.11")'
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet -r requirements.txt
	touch $@
