#!/usr/bin/env bash
# Holds the dependencies to `.deny.toml`, and installs cargo-deny in the target folder if there is none.
set -euo pipefail
cd "$(dirname "$0")/.."
folder=${CARGO_TARGET_DIR:-$PWD/target}/deny
export PATH=$PATH:$folder/bin

if ! command -v cargo-deny >/dev/null; then
  if command -v micromamba >/dev/null; then
    micromamba create -q -y -p "$folder" -c conda-forge cargo-deny
  else
    cargo install --locked --root "$folder" cargo-deny
  fi
fi
cargo-deny --locked check licenses sources
