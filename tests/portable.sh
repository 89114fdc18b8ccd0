#!/usr/bin/env bash
# Checks that the oldest Rust that Cargo.toml allows compiles the program for aarch64, and the library,
# without its features, for WebAssembly.
set -euo pipefail
cd "$(dirname "$0")/.."
version=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)
arm=aarch64-unknown-linux-gnu
wasm=wasm32-unknown-unknown
folder=${CARGO_TARGET_DIR:-$PWD/target}/portable

# conda-forge's Rust stays inside the target folder, so it is tried first.
if command -v micromamba >/dev/null; then
  [[ -x $folder/$version/bin/cargo ]] || micromamba create -q -y -p "$folder/$version" -c conda-forge --no-deps \
    "rust=$version" "rust-std-"{"$(uname -m)-unknown-linux-gnu",$arm,$wasm}"=$version"
  export PATH=$folder/$version/bin:$PATH
else
  rustup toolchain install "$version" --profile minimal --target "$arm,$wasm"
  export RUSTUP_TOOLCHAIN=$version
fi
[[ $(rustc --version) == "rustc $version"* ]]
export CARGO_TARGET_DIR=$folder
cargo check --locked --target "$arm"
cargo check --locked --lib --no-default-features --target "$wasm"
! cargo tree --locked --no-default-features --edges normal | grep -E ' (clap|tokio|axum|ctrlc) '
