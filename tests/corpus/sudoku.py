"""Public sudoku sets. Solutions are checked here too, apart from arcwise's own validator."""

import math
from collections.abc import Sequence
from pathlib import Path

from checks import arcwise, check, folder, table


def solves(solution: Sequence[str], puzzle: Sequence[str]) -> bool:
    size = math.isqrt(len(solution))
    order = math.isqrt(size)
    units = {
        (kind, unit, value)
        for cell, value in enumerate(solution)
        for kind, unit in enumerate((cell // size, cell % size, (cell // size // order, cell % size // order)))
    }
    keeps = all(clue in (".", "0", "-1", value) for clue, value in zip(puzzle, solution, strict=True))
    return keeps and len(set(solution)) == size and len(units) == 3 * size * size


def puzzles(file: Path) -> list[str]:
    lines = [line for line in file.read_text().splitlines() if not line.startswith(("#", "Grid"))]
    if len(lines[0]) == 9:
        return ["".join(lines[start : start + 9]) for start in range(0, len(lines), 9)]
    return [line[:81] for line in lines if line]


def main() -> None:
    root = folder("sudoku")
    for row in table(root / "variants.tsv"):
        run = arcwise("sudoku", "solve", "--unique", "--format", "grid", row["link"])
        check(f"variant {row['title']}", "".join(run.stdout.split()), row["solution"])
    for row in table(root / "SOURCES.tsv"):
        name, file = row["file"], root / row["file"]
        if name.startswith("large/"):
            run = arcwise("sudoku", "solve", file, "--timeout", 60, "--format", "grid")
            is_right = run.stdout == "unknown\n" or solves(run.stdout.split(), file.read_text().split()[2:])
            check(f"{name} {'unknown' if run.returncode == 3 else 'solved'}", is_right, True)
        elif name.startswith("formats/"):
            run = arcwise("sudoku", "solve", file)
            check(name, (len(run.stdout.split()), run.stderr), (int(row["puzzles"]), ""))
        elif name.startswith("tdoku"):
            counts = [line.split(":")[1] for line in file.read_text().split()]
            check(name, arcwise("sudoku", "solve", file, "--count").stdout.split(), counts)
        else:
            is_unique = "multi" not in name
            for engine in ("auto", "sat") if name == "top95.txt" else ("auto",):
                found = arcwise("sudoku", "solve", file, "--engine", engine, *["--unique"] * is_unique).stdout.split()
                right = sum(
                    len(one) == 81 and solves(one, puzzle) for one, puzzle in zip(found, puzzles(file), strict=False)
                )
                check(f"{name} by {engine}", right, int(row["puzzles"]))
            if not is_unique:
                found = arcwise("sudoku", "solve", file, "--unique").stdout.split()
                check(f"{name} is not unique", found, ["multiple"] * int(row["puzzles"]))
