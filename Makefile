PYTHON ?= python3
PORT ?= 8000
BIN := .venv/bin
# Each of these files marks an installation, which is made when a target first needs it.
READER := .venv/.installed
DEVELOPER := .venv/.installed-dev
NPM := node_modules/.installed
# Kernels and tools are found by name, so put this environment first.
export PATH := $(CURDIR)/$(BIN):$(PATH)

.PHONY: book serve lab refresh pdf test test-site bench

book: $(READER)
	$(BIN)/jupyter-book build . -W -n --keep-going

# Only this computer can reach the address. For another port: make serve PORT=8080
serve: book
	$(BIN)/python -m http.server $(PORT) --bind 127.0.0.1 --directory _build/html

lab: $(READER)
	$(BIN)/jupyter lab

# All notebooks, or some: make refresh NB=chapters/11.03-l2-loss.ipynb
refresh: $(READER)
	$(BIN)/riskmin refresh $(NB)
	$(BIN)/python -m riskmin_course.assessment.published

pdf: $(READER)
	$(BIN)/riskmin pdf . --solutions

# Everything that needs neither a browser nor a built site. In their own order, the tests
# end with the notebooks, which are short, so that no core sits idle at the end.
test: $(DEVELOPER)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	OMP_NUM_THREADS=1 $(BIN)/pytest -n auto -m "not site" --no-loadscope-reorder

# The site comes first, or one test process would sit waiting while the other built it.
test-site: $(DEVELOPER) $(NPM) book
	node_modules/.bin/biome ci --error-on-warnings
	OMP_NUM_THREADS=1 $(BIN)/pytest -n auto -m site

bench: $(DEVELOPER) book
	$(BIN)/python -m benchmarks.package
	$(BIN)/python -m benchmarks.tables
	$(BIN)/python -m benchmarks.your_data
	$(BIN)/python -m benchmarks.public_tables
	$(BIN)/python -m benchmarks.book
	$(BIN)/python -m benchmarks.lab

$(READER): requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(0 if sys.version_info >= (3, 11) else \
		"Python 3.11 or later is needed. Name one: make PYTHON=python3.11")'
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet -r requirements.txt
	touch $@

$(DEVELOPER): $(READER) requirements-dev.txt
	$(BIN)/python -m pip install --quiet -r requirements-dev.txt
	touch $@

$(NPM): package.json package-lock.json
	@command -v npm >/dev/null || { echo "The site's tests need Node.js and npm."; exit 1; }
	npm ci
	touch $@
