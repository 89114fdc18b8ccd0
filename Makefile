# With PROFILE=test, the targets run the binary that `make test` builds, and need no release build.
ifeq ($(PROFILE),test)
# PACKAGES builds the Python package with it, on the same dependencies.
BUILD := cargo test --no-run $(PACKAGES)
ARCWISE := $(or $(CARGO_TARGET_DIR),target)/debug/arcwise
else
BUILD := cargo build --release
ARCWISE := $(or $(CARGO_TARGET_DIR),target)/release/arcwise
endif
WORK := $(or $(CARGO_TARGET_DIR),target)/demo
PYTHON ?= python3
export ARCWISE CORPUS

BROWSER_TESTS := tests/browser
NODE_TOOLS := $(BROWSER_TESTS)/node_modules/.bin
PAGE := src/workbench/page bindings/wasm/page
SITE := $(or $(CARGO_TARGET_DIR),target)/site
BROWSE := node --test --test-concurrency=2 --test-reporter=spec
PYTHON_TOOLS := $(or $(CARGO_TARGET_DIR),target)/python

.PHONY: build demo test site test-browser test-site test-firefox test-pages test-python test-install browser-tools python-tools lint lint-page lint-python wasm portable licences corpus bench

build:
	$(BUILD) --locked

# A sudoku becomes a rank-3 instance, varisat solves it, and the reducer confirms the answer.
demo: build
	@mkdir -p $(WORK)
	cat instances/sudoku9.txt
	$(ARCWISE) sudoku encode instances/sudoku9.txt > $(WORK)/sudoku.csp
	$(ARCWISE) solve $(WORK)/sudoku.csp --engine sat --stats > $(WORK)/solution.txt
	@grep -v '^v' $(WORK)/solution.txt
	$(ARCWISE) verify $(WORK)/sudoku.csp $(WORK)/solution.txt
	$(ARCWISE) sudoku decode $(WORK)/sudoku.csp $(WORK)/solution.txt
	$(ARCWISE) sudoku crosscheck -c 288 --size 4
	$(ARCWISE) sudoku crosscheck -c 100

test:
	cargo test --locked $(PACKAGES)

browser-tools: $(NODE_TOOLS)
	@test -n "$$CHROMIUM" || command -v google-chrome >/dev/null || tests/need.sh chromium fonts-dejavu-core

# ONLY is a pattern for the tests' titles. Those of the main paths start with `main`.
test-browser: build browser-tools
	$(BROWSE) --test-name-pattern='$(or $(ONLY),.)' $(BROWSER_TESTS)/*.test.js

site:
	bindings/wasm/site.sh $(SITE) $(if $(filter test,$(PROFILE)),dev,page)

test-site: build site browser-tools
	SITE=$(SITE) $(BROWSE) --test-name-pattern='$(or $(ONLY),.)' $(BROWSER_TESTS)/*.test.js

test-firefox: export FIREFOX ?= /usr/bin/firefox-esr
test-firefox: build site $(NODE_TOOLS)
	@test -x "$$FIREFOX" || tests/need.sh firefox-esr
	for site in "" $(SITE); do SITE=$$site $(BROWSE) --test-name-pattern='^main' $(BROWSER_TESTS)/*.test.js || exit; done

test-pages: test-browser test-site test-firefox

$(NODE_TOOLS): $(BROWSER_TESTS)/package-lock.json
	npm ci --prefix $(BROWSER_TESTS) --no-audit --no-fund
	@touch $@

lint-page: $(NODE_TOOLS)
	$(NODE_TOOLS)/prettier --check $(PAGE) $(BROWSER_TESTS)/*.js
	$(NODE_TOOLS)/eslint --max-warnings 0 -c $(BROWSER_TESTS)/eslint.config.js $(PAGE) $(BROWSER_TESTS)
	$(NODE_TOOLS)/tsc -p $(BROWSER_TESTS)

python-tools: $(PYTHON_TOOLS)/installed

$(PYTHON_TOOLS)/installed: tests/requirements.txt
	$(PYTHON) -m venv $(@D)
	$(@D)/bin/pip install --quiet --disable-pip-version-check -r $<
	@touch $@

# Each folder is a program of its own, and they have modules of the same name.
lint-python: python-tools
	$(PYTHON_TOOLS)/bin/ruff format --no-cache --check
	$(PYTHON_TOOLS)/bin/ruff check --no-cache
	$(PYTHON_TOOLS)/bin/mypy --cache-dir $(PYTHON_TOOLS)/cache/bench tests/bench
	$(PYTHON_TOOLS)/bin/mypy --cache-dir $(PYTHON_TOOLS)/cache/corpus tests/corpus
	$(PYTHON_TOOLS)/bin/mypy --cache-dir $(PYTHON_TOOLS)/cache/package bindings/python/arcwise

# The package is tested where it stands, which spares a build by maturin. `make test-install` has that.
test-python: python-tools
	cargo build --locked -p arcwise -p arcwise-python --all-targets
	cp $(or $(CARGO_TARGET_DIR),target)/debug/lib_native.so bindings/python/arcwise/_native.abi3.so
	cd bindings/python && $(abspath $(PYTHON_TOOLS))/bin/python -B -m pytest -q -p no:cacheprovider; \
		code=$$?; rm arcwise/_native.abi3.so; exit $$code

lint:
	cargo fmt --all --check
	cargo clippy --locked --workspace --all-targets -- -D warnings

test-install:
	tests/install.sh

wasm:
	tests/portable.sh wasm32-unknown-unknown check --lib --no-default-features
	! cargo tree --locked --no-default-features --edges normal | grep -E ' (clap|tokio|axum|ctrlc) '

portable:
	tests/portable.sh aarch64-unknown-linux-gnu check

licences:
	tests/licences.sh

# ONLY names the parts to run, as in `make bench ONLY=verify`.
corpus: build
	$(PYTHON) -B tests/corpus $(ONLY)

bench: build
	$(PYTHON) -B tests/bench $(ONLY)

.PHONY: fuzz
fuzz:
	tests/fuzz/run.sh $(or $(SECONDS),600) $(ONLY)
