"""MiniZinc's benchmark models beside Gecode with its native globals, by the time that each solver reports.

Each is compiled beforehand for each solver, and run on one thread. GECODE_MSC names Gecode's configuration.
"""

import csv
import json
import os
import re
import statistics
import subprocess
from pathlib import Path

from harness import ARCWISE, OUTPUT, WORK, corpus, header, peer, row, run

REPEAT = 5
TIMEOUT = 30
# The ratio leaves out what is too quick to tell apart from the clock and a cold cache.
FLOOR = 0.001


def measure(command: list[str], flags: list[str], file: Path) -> tuple[float, list[str] | int]:
    """The median of the seconds spent reading and solving, and the answer."""
    seconds = []
    for _ in range(REPEAT):
        run(*command, *flags, "-s", "-p", 1, "-t", 1000 * TIMEOUT, file)
        said = OUTPUT.read_text()
        seconds.append(sum(map(float, re.findall(r"^%%%mzn-stat: (?:initTime|solveTime)=(\S+)", said, re.M))))
    return statistics.median(seconds), re.findall(r"^=====.*", said, re.M) or said.count("----------")


def main() -> None:
    folder, minizinc, gecode = corpus("minizinc"), peer("MINIZINC", "minizinc"), os.environ.get("GECODE_MSC")
    if not (folder and minizinc and gecode):
        return print("skipped: it needs the corpus, minizinc and GECODE_MSC\n")
    run(ARCWISE, "minizinc", "install", WORK / "solvers")
    solvers: list[tuple[Path | str, list[str]]] = [
        (WORK / "solvers/arcwise.msc", [ARCWISE, "flatzinc"]),
        (gecode, [json.loads(Path(gecode).read_text())["executable"]]),
    ]
    header("model", "question", "arcwise (ms)", "Gecode (ms)", "Gecode / arcwise")
    ratios = []
    with open(folder / "expected.tsv", newline="") as file:
        tasks = list(csv.DictReader(file, delimiter="\t"))
    for task in tasks:
        files = [folder / name for name in (task["model"], task["data"]) if name != "-"]
        name = f"{files[-1].parent.name} {files[-1].stem}" if len(files) > 1 else files[0].parent.name
        question = "optimum" if task["optimum"] != "-" else "all" if task["solutions"] != "-" else "first"
        results = []
        for number, (configuration, command) in enumerate(solvers):
            flat = WORK / f"{name.replace(' ', '-')}-{number}.fzn"
            compiler: list[Path | str] = [
                *minizinc,
                "-c",
                "--solver",
                configuration,
                "--output-mode",
                "dzn",
                "--no-output-ozn",
            ]
            subprocess.run([*compiler, *files, "--fzn", flat], check=True, capture_output=True)
            results.append(measure(command, ["-a"] if question == "all" else [], flat))
        (ours, answer), (theirs, expected) = results
        assert answer == expected, f"{name}: {answer} is not {expected}"
        ratios.append((theirs / ours, max(theirs, FLOOR) / max(ours, FLOOR)))
        row(name, question, 1000 * ours, 1000 * theirs, theirs / ours)
    plain, floored = (statistics.geometric_mean(column) for column in zip(*ratios, strict=True))
    print(f"\ngeometric mean: {plain:.2f}; with no time counted as under {1000 * FLOOR:g} ms: {floored:.2f}")
