ARCWISE := $(or $(CARGO_TARGET_DIR),target)/release/arcwise
WORK := $(or $(CARGO_TARGET_DIR),target)/demo
PYTHON ?= python3
export ARCWISE CORPUS

BROWSER_TESTS := tests/browser
NODE_TOOLS := $(BROWSER_TESTS)/node_modules/.bin
PAGE := src/workbench/page

.PHONY: build demo test test-browser test-install browser-tools lint lint-page portable licences corpus bench

build:
	cargo build --release --locked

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
	cargo test --locked

browser-tools: $(NODE_TOOLS)
	@test -n "$$CHROMIUM" || command -v google-chrome >/dev/null || tests/need.sh chromium fonts-dejavu-core

test-browser: build browser-tools
	node --test --test-concurrency=2 --test-reporter=spec $(BROWSER_TESTS)/*.test.js

$(NODE_TOOLS): $(BROWSER_TESTS)/package-lock.json
	npm ci --prefix $(BROWSER_TESTS) --no-audit --no-fund
	@touch $@

lint-page: $(NODE_TOOLS)
	$(NODE_TOOLS)/prettier --check $(PAGE) $(BROWSER_TESTS)/*.js
	$(NODE_TOOLS)/eslint --max-warnings 0 -c $(BROWSER_TESTS)/eslint.config.js $(PAGE) $(BROWSER_TESTS)
	$(NODE_TOOLS)/tsc -p $(BROWSER_TESTS)

lint:
	cargo fmt --check
	cargo clippy --locked --all-targets -- -D warnings

test-install:
	tests/install.sh

portable:
	tests/portable.sh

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
