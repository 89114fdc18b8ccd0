"""`verify` beside `wc -w`, on random constraints that a random assignment satisfies."""

import random
from collections.abc import Iterator
from pathlib import Path

from harness import ARCWISE, cached, header, median, peak_bytes, row


def files(constraints: int) -> tuple[Path, Path]:
    variables = constraints // 4
    rng = random.Random(constraints)
    values = [0, *(rng.getrandbits(1) for _ in range(variables))]

    def instance() -> Iterator[str]:
        yield f"p {variables} {constraints}\n"
        for _ in range(constraints):
            a, b, c = (1 + int(rng.random() * variables) for _ in range(3))
            yield f"{rng.getrandbits(8) | 1 << 4 * values[a] + 2 * values[b] + values[c]}: {a} {b} {c} 0\n"

    def assignment() -> Iterator[str]:
        return (f"{v if values[v] else -v} " for v in range(1, variables + 1))

    return cached(f"verify-{constraints}.csp", instance), cached(f"verify-{constraints}.txt", assignment)


def main() -> None:
    header("constraints", "`verify` (s)", "`wc -w` (s)", "ratio", "peak bytes per constraint")
    for constraints in (1_000_000, 10_000_000):
        instance, assignment = files(constraints)
        command = (ARCWISE, "verify", instance, assignment)
        ours, wc = median(*command).wall, median("wc", "-w", instance).wall
        row(f"{constraints:,}", ours, wc, ours / wc, peak_bytes(*command) / constraints)
