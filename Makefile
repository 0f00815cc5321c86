# Settings, as in `make SOLUTIONS=false`:
#   PYTHON       the Python, 3.11 to 3.14, that .venv is made from
#   TORCH_INDEX  where to get PyTorch. On Linux, https://download.pytorch.org/whl/cpu saves gigabytes
#   SITE_URL, REPO_URL, SOLUTIONS  see docs/en/maintainers.md
PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --disable-pip-version-check -c constraints.txt
LANGUAGES := $(patsubst docs/%/site.toml,%,$(wildcard docs/*/site.toml))
BENCHMARKS ?= check classroom scale gradescope build reading copies forecast

.PHONY: all site serve lint test calibrate fairness benchmark clean
.NOTPARALLEL:

all: site
	for language in $(LANGUAGES); do $(BIN)/grader check solutions/$$language || exit; done
	@echo
	@echo "The site is in site/, and the reference solutions pass. Next:"
	@echo "  make serve                         read the course in your browser"
	@echo "  $(BIN)/grader start exercises   get the starter notebooks"
	@echo "  make test                          run lint, types and tests"

site: .venv/with-site
	$(BIN)/python -m sitegen build

# Not strict: a translation that has fallen behind should not stop a preview.
serve: .venv/with-site
	$(BIN)/mkdocs serve --livereload --no-strict

lint: .venv/with-test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# Building first runs the notebooks on every core. The browser tests then find them in the cache.
test: lint site
	$(BIN)/python -m pytest -n auto --maxprocesses 4 --dist loadfile

calibrate: .venv/with-test
	$(BIN)/grader calibrate solutions/en tests/calibration/right/*.py

fairness: .venv/with-test
	$(BIN)/python -m tests.calibration.fairness

benchmark: .venv/with-benchmark
	for name in $(BENCHMARKS); do $(BIN)/python -m tests.benchmarks.$$name || exit; done

clean:
	rm -rf .cache site site.draft

.venv/with-site: EXTRAS := site
.venv/with-test: EXTRAS := site,cluster,test
.venv/with-benchmark: EXTRAS := site,cluster,test,benchmark
.venv/with-site .venv/with-test .venv/with-benchmark: pyproject.toml constraints.txt | $(BIN)/pip
	$(if $(TORCH_INDEX),$(INSTALL) --no-deps --index-url $(TORCH_INDEX) torch)
	$(INSTALL) -e ".[$(EXTRAS)]"
	touch .venv/with-site $@

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(not (3, 11) <= sys.version_info < (3, 15) and "The versions in constraints.txt need Python 3.11 to 3.14. Try: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
