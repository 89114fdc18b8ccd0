#!/usr/bin/env bash
# Installs the committed source as users would, from its package and from a git URL, and tries each
# binary, and the Python package, away from the checkout.
set -euo pipefail
cd "$(dirname "$0")/.."
root=$PWD
work=$(mktemp -d)
trap 'kill $(jobs -p) 2>/dev/null || true; rm -rf "$work"' EXIT
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$root/target}

cargo package --locked --no-verify
tar -xzf "$(ls -t "$CARGO_TARGET_DIR"/package/arcwise-*.crate | head -n 1)" -C "$work"
cargo install "$@" --locked --root "$work/package" --path "$work"/arcwise-*/
cargo install "$@" --locked --root "$work/git" --git "file://$root" --rev "$(git rev-parse HEAD)" arcwise
rm -r "$work"/arcwise-*/

for way in package git; do
  cd "$work/$way"
  bin/arcwise examples -o instances >/dev/null
  diff -r instances "$root/instances"
  [[ $(bin/arcwise count instances/queens.model) == 92 ]]
  [[ $(bin/arcwise solve instances/jobshop.model) == *"s OPTIMUM FOUND"* ]]
  [[ $(bin/arcwise flatzinc -a instances/queens.fzn) == *========== ]]
  bin/arcwise sudoku crosscheck instances/sudoku9.txt >/dev/null
  bin/arcwise minizinc install solvers >/dev/null
  [[ $(bin/arcwise man) == *".TH arcwise 1"* ]]
  exec {server}< <(exec bin/arcwise serve --no-open --port 0)
  pid=$!
  read -r address <&"$server"
  for file in "$root"/src/workbench/page/*.{html,css,js}; do
    curl -fsS --noproxy '*' "$address${file##*/}" | cmp - "$file"
  done
  kill "$pid"
  echo "installed from the $way: ok"
done

# The README's example in Python, in a fresh environment for each way.
cd "$work"
sed -n '/^```python/,/^```$/{/```/!p}' "$root/README.md" >example.py
python3 -m pip wheel --quiet --no-deps --wheel-dir wheels "$root/bindings/python"
for source in wheels/*.whl "git+file://$root@$(git -C "$root" rev-parse HEAD)#subdirectory=bindings/python"; do
  python3 -m venv --clear env
  env/bin/pip install --quiet "$source" pandas
  [[ $(env/bin/python example.py) == optimal* ]]
  [[ $(env/bin/arcwise count git/instances/queens.model) == 92 ]]
  echo "installed from ${source%%[/+]*}: ok"
done
