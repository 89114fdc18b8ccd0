ARCWISE := $(or $(CARGO_TARGET_DIR),target)/release/arcwise
WORK := $(or $(CARGO_TARGET_DIR),target)/demo
PYTHON ?= python3
export ARCWISE CORPUS

.PHONY: build demo test lint corpus bench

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

lint:
	cargo fmt --check
	cargo clippy --locked --all-targets -- -D warnings

# ONLY names the parts to run, as in `make bench ONLY=verify`.
corpus: build
	$(PYTHON) -B tests/corpus $(ONLY)

bench: build
	$(PYTHON) -B tests/bench $(ONLY)
