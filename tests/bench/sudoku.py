"""`sudoku solve --unique` beside the `sudoku` crate, on public sets expanded by seeded permutation."""

import filecmp
import operator
import os
import random
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path

from harness import ARCWISE, OUTPUT, WORK, cached, corpus, header, median, peer, row, run

# Enough of each for a second or more of work.
SETS = {
    "kaggle_1m_first10k.csv": 3_000_000,
    "17_clue.txt": 2_000_000,
    "top1465.txt": 400_000,
    "forum_hardest_1106.txt": 40_000,
}


def permuted(path: Path, count: int) -> Iterator[str]:
    puzzles = [
        line[:81].replace("0", ".") for line in path.read_text().splitlines() if len(line) >= 81 and line[0] != "#"
    ]
    rng = random.Random(1)

    def lines() -> list[int]:
        return [3 * band + line for band in rng.sample(range(3), 3) for line in rng.sample(range(3), 3)]

    def shuffle() -> Callable[[str], Iterable[str]]:
        rows, columns, (across, down) = lines(), lines(), rng.sample((1, 9), 2)
        return operator.itemgetter(*(row * down + column * across for row in rows for column in columns))

    shuffles = [shuffle() for _ in range(20_000)]
    labels = [str.maketrans("123456789", "".join(rng.sample("123456789", 9))) for _ in range(20_000)]
    for index in range(count):
        yield "".join(rng.choice(shuffles)(puzzles[index % len(puzzles)])).translate(rng.choice(labels)) + "\n"


def main() -> None:
    folder, other = corpus("sudoku"), peer("SUDOKU_PEER")
    if not folder:
        return
    levels = ("avx512", "avx2", "portable")
    header("set", "peer (µs)", *(f"{level} (µs, times as fast)" for level in levels), "two threads against one")
    for name, count in SETS.items():
        file = cached(f"sudoku-{count}-{name}.txt", partial(permuted, folder / name, count))
        expected = WORK / "expected.txt"
        theirs = median(*other, "unique", file, repeat=3, output=expected).wall if other else float("nan")
        command, cells = (ARCWISE, "sudoku", "solve", "--unique", file, "-j"), []
        for level in levels:
            os.environ["ARCWISE_SIMD"] = level
            if run(*command, 1).code == 2:
                cells.append("absent")
                continue
            ours = median(*command, 1, repeat=3).wall
            assert not other or filecmp.cmp(OUTPUT, expected, shallow=False), f"{name}: the answers differ"
            cells.append(f"{ours / count * 1e6:.3g}, {theirs / ours:.1f}")
        del os.environ["ARCWISE_SIMD"]
        row(name.split(".")[0], theirs / count * 1e6, *cells, median(*command, 1).wall / median(*command, 2).wall)
