"""Sudoku of any size and with any variant rules.

A puzzle is text in any layout that `arcwise sudoku` reads, such as an f-puzzles link, or rows of numbers with 0 or
`None` for a blank.
"""

from __future__ import annotations

import json
import os
import warnings
from collections.abc import Iterable
from typing import Any

from . import jobs, values

Puzzle = str | Iterable[Iterable[int | None]]


def _ask(task: str, puzzle: Puzzle, **request: Any) -> Any:
    if not isinstance(puzzle, str):
        rows = [" ".join(values.cell(digit) or "0" for digit in row) for row in puzzle]
        puzzle = "\n".join([f"variant {len(rows)}x{len(rows)}", *rows])
    facts = json.loads(jobs.finish(jobs.start(None, {"task": task, **request}, puzzle.encode())).facts())
    for warning in facts["warnings"]:
        warnings.warn(warning, stacklevel=3)
    return facts["value"]


def solve(puzzle: Puzzle, *, timeout: float | None = None) -> list[list[int]] | None:
    """The rows of a solution, or `None` if there is none."""
    rows: list[list[int]] | None = _ask("solve", puzzle, timeout=timeout)
    return rows


def count(puzzle: Puzzle, *, limit: int = 1_000_000, timeout: float | None = None) -> int:
    """The number of solutions, or `limit` if there are more."""
    return int(_ask("count", puzzle, limit=limit, timeout=timeout))


def candidates(puzzle: Puzzle, *, timeout: float | None = None) -> list[list[list[int]]]:
    """The digits that each cell has in some solution, by rows."""
    return list(_ask("candidates", puzzle, timeout=timeout))


def fault(grid: Puzzle) -> str | None:
    """What keeps a full grid from being a solution, or `None` if it is one."""
    found: str | None = _ask("validate", grid)
    return found


def puzzle(size: int = 9, variant: str = "classic", *, seed: int | None = None) -> str:
    """A new puzzle with one solution: "classic", "killer", "jigsaw" or "diagonal"."""
    seed = int.from_bytes(os.urandom(8), "big") if seed is None else seed
    return str(_ask("puzzle", "", size=size, variant=variant, seed=seed))


def svg(puzzle: Puzzle) -> str:
    """A drawing to print."""
    return str(_ask("svg", puzzle))
