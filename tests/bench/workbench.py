"""How soon a step shows in the workbench, on a sudoku of 81 variables and 737 constraints."""

import json
import subprocess
from pathlib import Path

from harness import corpus, header, peer, row


def main() -> None:
    folder, node = corpus("cspif"), peer("NODE", "node")
    if not folder or not node:
        return
    tests = Path(__file__).parent.parent / "browser"
    if not (tests / "node_modules").is_dir():
        return print("skipped: run `make test-browser` first, which installs the browser's driver\n")
    command: list[Path | str] = [*node, tests / "latency.js", (folder / "sudoku_final2.xml").resolve()]
    header("button", "median (ms)", "95th percentile (ms)", "slowest (ms)")
    for line in subprocess.run(command, check=True, capture_output=True, text=True).stdout.splitlines():
        times = json.loads(line)
        row(times["button"], times["median"], times["p95"], times["most"])
