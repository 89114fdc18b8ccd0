#!/usr/bin/env bash
# portable.sh TARGET COMMAND [FLAG…]: runs cargo for a target, with the oldest Rust that Cargo.toml allows.
set -euo pipefail
cd "$(dirname "$0")/.."
version=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)
target=$1
folder=${CARGO_TARGET_DIR:-$PWD/target}/portable/$version-$target

# conda-forge's Rust stays inside the target folder, so it is tried first.
if command -v micromamba >/dev/null; then
  [[ -x $folder/rust/bin/cargo ]] || micromamba create -q -y -p "$folder/rust" -c conda-forge --no-deps \
    "rust=$version" "rust-std-"{"$(uname -m)-unknown-linux-gnu","$target"}"=$version"
  export PATH=$folder/rust/bin:$PATH
else
  rustup toolchain install "$version" --profile minimal --target "$target"
  export RUSTUP_TOOLCHAIN=$version
fi
[[ $(rustc --version) == "rustc $version"* ]]
cargo "$2" --locked --target-dir "${folder%/*}" --target "$target" "${@:3}"
