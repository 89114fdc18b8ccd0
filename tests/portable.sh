#!/usr/bin/env bash
# Checks that the oldest Rust that Cargo.toml allows compiles everything, for aarch64.
set -euo pipefail
cd "$(dirname "$0")/.."
version=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)
target=aarch64-unknown-linux-gnu
folder=${CARGO_TARGET_DIR:-$PWD/target}/portable

# conda-forge's Rust stays inside the target folder, so it is tried first.
if command -v micromamba >/dev/null; then
  [[ -x $folder/$version/bin/cargo ]] || micromamba create -q -y -p "$folder/$version" -c conda-forge --no-deps \
    "rust=$version" "rust-std-$(uname -m)-unknown-linux-gnu=$version" "rust-std-$target=$version"
  export PATH=$folder/$version/bin:$PATH
else
  rustup toolchain install "$version" --profile minimal --target "$target"
  export RUSTUP_TOOLCHAIN=$version
fi
[[ $(rustc --version) == "rustc $version"* ]]
cargo check --locked --all-targets --target "$target" --target-dir "$folder"
