"""Prints CP-SAT's seconds for a variant in the text form, and its solutions, up to two."""

import itertools
import math
import re
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from ortools.sat.python import cp_model

Cell = tuple[int, int]
LINES = Path(sys.argv[1]).read_text().splitlines()
SIZE = int(LINES[0].split("x")[1])
DIGITS = range(1, SIZE + 1)
model = cp_model.CpModel()
grid = {cell: model.new_int_var(1, SIZE, "") for cell in itertools.product(DIGITS, DIGITS)}


def cells_of(text: str) -> list[Cell]:
    return [(int(row), int(column)) for row, column in re.findall(r"r(\d+)c(\d+)", text)]


def read_regions() -> dict[Cell, object]:
    if "regions" in LINES:
        rows = [line.split() for line in LINES[LINES.index("regions") + 1 :]]
        return {(row, column): rows[row - 1][column - 1] for row, column in grid}
    high = max(it for it in range(1, math.isqrt(SIZE) + 1) if SIZE % it == 0)
    return {(row, column): ((row - 1) // high, (column - 1) // (SIZE // high)) for row, column in grid}


REGION = read_regions()
BOXES = [[cell for cell in grid if REGION[cell] == name] for name in dict.fromkeys(REGION.values()) if name != "."]


def marked(*names: str) -> list[set[Cell]]:
    return [set(cells_of(line)) for line in LINES if line.partition(" ")[0] in names]


def apart(*distance: int) -> Iterator[tuple[Cell, Cell]]:
    for one, other in itertools.combinations(grid, 2):
        if tuple(sorted(abs(a - b) for a, b in zip(one, other, strict=True))) == distance:
            yield one, other


def allow(pairs: Any, test: Callable[[int, int], bool], unless: tuple[str, ...] = ()) -> None:
    rows, marks = [pair for pair in itertools.product(DIGITS, DIGITS) if test(*pair)], marked(*unless)
    for pair in pairs:
        if set(pair) not in marks:
            model.add_allowed_assignments([grid[cell] for cell in pair], rows)


def flag(holds: Any, fails: Any) -> Any:
    literal = model.new_bool_var("")
    model.add(holds).only_enforce_if(literal)
    model.add(fails).only_enforce_if(~literal)
    return literal


def equals(value: Any, digit: int) -> Any:
    return flag(value == digit, value != digit)


def add_outside(name: str, number: int, place: Cell) -> None:
    row, column = place
    line = [grid[row, it] if row in DIGITS else grid[it, column] for it in DIGITS][:: 1 if 0 in place else -1]
    if name == "x-sum":
        for digit in DIGITS:
            model.add(sum(line[:digit]) == number).only_enforce_if(equals(line[0], digit))
    elif name == "sandwich":
        low, high = ([equals(it, digit) for it in line] for digit in (1, SIZE))
        for one, other in itertools.permutations(range(SIZE), 2):
            model.add(sum(line[min(one, other) + 1 : max(one, other)]) == number).only_enforce_if(low[one], high[other])
    else:
        tops = [model.new_int_var(1, SIZE, "") for _ in line]
        for at, top in enumerate(tops):
            model.add_max_equality(top, line[: at + 1])
        model.add(sum(flag(it == top, it < top) for it, top in zip(line, tops, strict=True)) == number)


def add_clue(name: str, numbers: list[int], cells: list[Cell], others: list[Cell]) -> None:
    own, number = [grid[cell] for cell in cells if cell in grid], numbers[0] if numbers else 0
    steps, rules = list(itertools.pairwise(cells)), []
    groups = {"cage": [cells], "extra-region": [cells], "renban": [cells], "disjoint-groups": zip(*BOXES, strict=True)}
    groups |= {"diagonal+": [[(it, SIZE + 1 - it) for it in DIGITS]], "diagonal-": [[(it, it) for it in DIGITS]]}
    for group in groups.get(name, []):
        model.add_all_different(grid[cell] for cell in group)
    match name:
        case "marks" | "odd" | "even":
            digits = cp_model.Domain.from_values(numbers or list(DIGITS)[name == "even" :: 2])
            for value in own:
                model.add_linear_expression_in_domain(value, digits)
        case "minimum" | "maximum":
            inside = set().union(*marked(name))
            near = [(a, b) for pair in apart(0, 1) for a, b in (pair, pair[::-1]) if a in cells and b not in inside]
            rules = [grid[a] < grid[b] if name == "minimum" else grid[a] > grid[b] for a, b in near]
        case "column-indexer":
            for row, column in cells:
                model.add_element(grid[row, column] - 1, [grid[row, it] for it in DIGITS], column)
        case "anti-knight" | "anti-king":
            rules = [grid[a] != grid[b] for a, b in apart(1, 1 + (name == "anti-knight"))]
        case "non-consecutive":
            allow(apart(0, 1), lambda a, b: abs(a - b) != 1, ("white", "black"))
        case "negative-black":
            allow(apart(0, 1), lambda a, b: max(a, b) != 2 * min(a, b), ("white", "black"))
        case "cage" | "little-killer" | "x" | "v":
            rules = [sum(own) == total for total in {"x": [10], "v": [5]}.get(name, numbers)]
        case "quadruple":
            rules = [sum(equals(it, digit) for it in own) >= numbers.count(digit) for digit in numbers]
        case "white":
            allow(steps, lambda a, b: abs(a - b) == (number or 1))
        case "black":
            allow(steps, lambda a, b: max(a, b) == (number or 2) * min(a, b))
        case "whisper":
            allow(steps, lambda a, b: abs(a - b) >= (number or (SIZE + 1) // 2))
        case "thermometer" | "slow-thermometer":
            rules = [a + (name == "thermometer") <= b for a, b in itertools.pairwise(own)]
        case "palindrome" | "clone":
            rules = [grid[a] == grid[b] for a, b in zip(cells, others or cells[::-1], strict=True)]
        case "between":
            rises = model.new_bool_var("")
            for value, (low, high, way) in itertools.product(own[1:-1], [(0, -1, rises), (-1, 0, ~rises)]):
                model.add(own[low] < value).only_enforce_if(way)
                model.add(value < own[high]).only_enforce_if(way)
        case "renban":
            rules = [a - b < len(own) for a, b in itertools.permutations(own, 2)]
        case "region-sum":
            sums = [sum(grid[it] for it in part) for _, part in itertools.groupby(cells, REGION.get)]
            rules = [a == b for a, b in itertools.pairwise(sums)]
        case "entropic":
            allow([*steps, *zip(cells, cells[2:], strict=False)], lambda a, b: (a - 1) // 3 != (b - 1) // 3)
        case "zipper":
            sums = [own[at] + own[~at] * (2 * at + 1 < len(own)) for at in range((len(own) + 1) // 2)]
            rules = [a == b for a, b in itertools.pairwise(sums)]
        case "arrow":
            rules = [sum(10**at * it for at, it in enumerate(own[::-1])) == sum(grid[it] for it in others)]
        case "sandwich" | "x-sum" | "skyscraper":
            add_outside(name, number, cells[0])
        case _:
            assert name in groups, f"no model of {name}"
    for rule in rules:
        model.add(rule)


def main() -> None:
    for unit in BOXES + [[cell for cell in grid if cell[axis] == it] for axis in (0, 1) for it in DIGITS]:
        model.add_all_different(grid[cell] for cell in unit)
    at = LINES.index("regions") if "regions" in LINES else len(LINES)
    body = LINES[1:at] + LINES[at + 1 + SIZE :]
    body = [line for line in body if line.partition(" ")[0] not in ("", "title", "author", "note")]
    is_row = [len(line.split()) == SIZE and max(map(len, line.split())) <= 2 for line in body]
    for value, word in zip(grid.values(), " ".join(itertools.compress(body, is_row)).split(), strict=False):
        if word.isdigit():
            model.add(value == int(word))
    for line in itertools.compress(body, [not it for it in is_row]):
        first, _, second = line.partition(">")
        add_clue(line.split()[0], [int(it) for it in line.split() if it.isdigit()], cells_of(first), cells_of(second))
    solver, seconds, found = cp_model.CpSolver(), 0.0, list[str]()
    solver.parameters.max_time_in_seconds = 30
    for _ in range(2):
        status = solver.solve(model)
        seconds += solver.wall_time
        if status != cp_model.OPTIMAL:
            found = found if status == cp_model.INFEASIBLE else ["timeout"]
            break
        digits = [solver.value(it) for it in grid.values()]
        found.append("".join(map(str, digits)))
        model.add_bool_or(~equals(it, digit) for it, digit in zip(grid.values(), digits, strict=True))
    print(seconds, *found)


main()
