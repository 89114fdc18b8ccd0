"""Variant sudokus, solved and proved unique, beside the same clues in CP-SAT."""

import csv
import statistics
from pathlib import Path

from harness import ARCWISE, OUTPUT, WORK, corpus, header, median, peer, row, run

PEER = Path(__file__).parent / "peers" / "variant.py"


def main() -> None:
    folder, python = corpus("sudoku"), peer("CPSAT_PYTHON")
    if not folder:
        return
    with open(folder / "variants.tsv", newline="", encoding="utf-8") as file:
        puzzles = list(csv.DictReader(file, delimiter="\t"))
    ours, theirs, text = [], [], WORK / "variant.sudoku"
    for puzzle in puzzles:
        ours.append(median(ARCWISE, "sudoku", "solve", "--unique", "--format", "grid", puzzle["link"], repeat=3).wall)
        assert "".join(OUTPUT.read_text().split()) == puzzle["solution"], puzzle["title"]
        if python:
            run(ARCWISE, "sudoku", "convert", puzzle["link"], "--to", "text", output=text)
            run(*python, PEER, text)
            seconds, *solutions = OUTPUT.read_text().split()
            assert solutions in ([puzzle["solution"]], ["timeout"]), puzzle["title"]
            theirs.append(float(seconds))
    header(f"{len(puzzles)} puzzles", "median (s)", "slowest (s)", "all (s)")
    for name, times in (("arcwise", ours), ("CP-SAT", theirs)):
        if times:
            row(name, statistics.median(times), max(times), sum(times))
    if theirs:
        print(f"\narcwise is the faster on {sum(a < b for a, b in zip(ours, theirs, strict=True))} of them.")
