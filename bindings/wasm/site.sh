#!/usr/bin/env bash
# site.sh FOLDER PROFILE: writes the workbench as a static site.
set -euo pipefail
cd "$(dirname "$0")/../.."
target=wasm32-unknown-unknown
built=${CARGO_TARGET_DIR:-target}

if [[ -d $(rustc --print target-libdir --target $target) ]]; then
  cargo build --locked --target $target --package arcwise-wasm --package arcwise-unpack --profile "$2"
else
  # It fetches a Rust that has the target.
  tests/portable.sh $target build --package arcwise-wasm --package arcwise-unpack --profile "$2"
  built+=/portable
fi
rm -rf "$1"
cargo run --locked --package arcwise-site -- "$built/$target/${2/dev/debug}" "$1"
