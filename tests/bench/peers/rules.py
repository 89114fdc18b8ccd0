"""Prints the seconds in which the library that is named builds and solves a model of 100,000 rules."""

import random
import sys
import time
from collections.abc import Callable, Sequence
from typing import Any

RULES, VARIABLES = 100_000, 50_000
rng = random.Random(1)
PLANTED = [rng.randrange(10) for _ in range(VARIABLES)]
SCOPES = [rng.sample(range(VARIABLES), 3) for _ in range(RULES)]


def state(add: Callable[[Any], object], x: Sequence[Any]) -> None:
    for a, b, c in SCOPES:
        if sys.argv[2] == "differences" and PLANTED[a] != PLANTED[b]:
            add(x[a] != x[b])
        else:
            add(x[a] + x[b] - x[c] <= PLANTED[a] + PLANTED[b] - PLANTED[c] + 2)


def with_arcwise() -> Callable[[], bool]:
    import arcwise

    def solve() -> bool:
        model = arcwise.Model()
        state(model.add, list(model.integers("x", 0, 9, VARIABLES)))
        return bool(model.solve())

    return solve


def with_ortools() -> Callable[[], bool]:
    from ortools.sat.python import cp_model

    def solve() -> bool:
        model = cp_model.CpModel()
        state(model.add, [model.new_int_var(0, 9, "") for _ in range(VARIABLES)])
        return bool(cp_model.CpSolver().solve(model) == cp_model.OPTIMAL)

    return solve


start = time.perf_counter()
solve = with_arcwise() if sys.argv[1] == "arcwise" else with_ortools()
imported = time.perf_counter()
assert solve()
print(imported - start, time.perf_counter() - imported)
