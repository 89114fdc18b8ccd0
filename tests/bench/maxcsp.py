"""`solve --max` on a family for each of its engines, with the engines that found and proved the optimum."""

import json
import random
from collections.abc import Callable, Iterator
from itertools import combinations

from harness import ARCWISE, OUTPUT, cached, header, row, run

SEEDS = (1, 2, 3)
TIMEOUT = 10
Lines = Iterator[str]


def clause(variables: list[int], rng: random.Random, weight: int = 1) -> str:
    """A rank-3 relation that forbids one random setting of its variables."""
    rows = 1 << len(variables)
    forbidden = rng.randrange(rows)
    relation = sum(1 << r for r in range(8) if r % rows != forbidden)
    return f"{relation} {weight}: {' '.join(map(str, variables))} 0\n"


def clauses(variables: int, count: int, width: int, rng: random.Random) -> Lines:
    return (clause(rng.sample(range(1, variables + 1), width), rng) for _ in range(count))


def cut(rng: random.Random) -> Lines:
    """The heaviest cut of a complete graph: nearly half of the wishes break."""
    return (f"102 {rng.randint(1, 9)}: {a} {b} 0\n" for a, b in combinations(range(1, 33), 2))


def cover(rng: random.Random) -> Lines:
    """The lightest vertex cover of a ladder-like graph: many small cores."""
    size = 2000
    for a in range(1, size + 1):
        yield f"85 {rng.randint(1, 9)}: {a} 0\n"
        yield from (f"238 100: {a} {b} 0\n" for b in range(a + 1, min(a + 5, size + 1)) if rng.random() < 0.4)


def parity(rng: random.Random) -> Lines:
    """Parity equations that can all hold."""
    values = [rng.getrandbits(1) for _ in range(401)]
    for _ in range(420):
        scope = rng.sample(range(1, 401), 3)
        yield f"{150 if sum(values[v] for v in scope) % 2 else 105}: {' '.join(map(str, scope))} 0\n"


FAMILIES: dict[str, Callable[[random.Random], Lines]] = {
    "random 2-SAT, 100 variables": lambda rng: clauses(100, 500, 2, rng),
    "random 3-SAT, 60 variables": lambda rng: clauses(60, 420, 3, rng),
    "random 3-SAT, 5,000 variables": lambda rng: clauses(5000, 30000, 3, rng),
    "maximum cut, 32 nodes": cut,
    "vertex cover, 2,000 nodes": cover,
    "parity, 400 variables": parity,
}


def main() -> None:
    header("family", "proved", "seconds", "broken weight", "found by", "bound by")
    for number, (name, family) in enumerate(FAMILIES.items()):
        answers, seconds, broken = [], 0.0, 0
        for seed in SEEDS:
            file = cached(f"max-{number}-{seed}.csp", family(random.Random(seed)).__iter__)
            seconds += run(ARCWISE, "solve", "--max", file, "-j", 1, "--timeout", TIMEOUT, "--json", "--stats").cpu
            answers.append(json.loads(OUTPUT.read_text()))
            weights = (line.split(":")[0].split()[1:] or ["1"] for line in file.open())
            broken += sum(int(weight[0]) for weight in weights) - answers[-1]["objective"]
        proved = sum(answer["status"] == "OPTIMUM FOUND" for answer in answers)
        engines = [
            sorted({e for a in answers for e in a["stats"][key].split(", ")}) for key in ("found_by", "bound_proved_by")
        ]
        row(name, f"{proved} of {len(SEEDS)}", seconds, broken, *map(", ".join, engines))
