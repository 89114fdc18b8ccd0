#!/usr/bin/env bash
# Usage: run.sh SECONDS [TARGET...]. Gives each target that much processor time, JOBS targets at once,
# and fails if any finds a fault.
set -euo pipefail
cd "$(dirname "$0")/../.."
seconds=$1
shift
targets=${*:-$(ls tests/fuzz/seeds)}
work=${CARGO_TARGET_DIR:-target}/fuzz
host=$(rustc -vV | sed -n 's/^host: //p')

# The targets use the same versions of the dependencies as the product.
cp Cargo.lock tests/fuzz
# Naming the target keeps these flags away from build scripts, which do not link libFuzzer.
coverage=(level=4 inline-8bit-counters pc-table trace-compares)
RUSTFLAGS="-Cpasses=sancov-module ${coverage[*]/#/-Cllvm-args=-sanitizer-coverage-}" \
  cargo build --manifest-path tests/fuzz/Cargo.toml --target "$host" --target-dir "$work"

# Sets `spent` to the whole seconds of processor time that this shell's children have used.
measure() {
  times >"$1"
  spent=$(awk -F '[m ]' 'NR == 2 { print int(60 * ($1 + $3) + $2 + $4) }' "$1")
}

fuzz() {
  local folder=$work/$1 spent=0 runs=0 round
  rm -rf "$folder/faults"
  mkdir -p "$folder"/{corpus,faults}
  awk -v to="$folder/corpus/seed-" '/^~~~$/ { n++; next } { print > (to (n + 0)) }' "tests/fuzz/seeds/$1"
  case $1 in
    rank3) cp instances/verify-*.csp "$folder/corpus" ;;
    model) cp instances/*.model "$folder/corpus" ;;
    sudoku) cp instances/sudoku*.txt "$folder/corpus" ;;
  esac
  # libFuzzer goes by the clock, so on a busy machine it takes several rounds.
  while ((spent < seconds)); do
    FUZZ_TARGET=$1 "$work/$host/debug/arcwise-fuzz" "$folder/corpus" -dict=tests/fuzz/words.dict \
      -max_len=2048 -max_total_time=$((seconds - spent + 10)) -timeout=60 -rss_limit_mb=2048 \
      -fork=1 -ignore_crashes=1 -ignore_timeouts=1 -ignore_ooms=1 -artifact_prefix="$folder/faults/" \
      >"$folder/log" 2>&1 || true
    round=$(sed -n 's/^#\([0-9]*\): .*/\1/p' "$folder/log" | tail -1)
    [[ -n $round ]] || { echo "$1 did not run: see $folder/log" | tee "$folder/faults/no-run"; return; }
    runs=$((runs + round))
    measure "$folder/times"
  done
  echo "$1: $runs executions in $spent s of processor time"
}

for target in $targets; do
  [[ -f tests/fuzz/seeds/$target ]] || { echo "there is no target $target" >&2; exit 2; }
done
trap 'kill 0' INT
for target in $targets; do
  while (($(jobs -pr | wc -l) >= ${JOBS:-$(getconf _NPROCESSORS_ONLN)})); do wait -n; done
  fuzz "$target" &
done
wait

status=0
for target in $targets; do
  if find "$work/$target/faults" -type f ! -name 'slow-unit-*' | grep .; then status=1; fi
done
exit $status
