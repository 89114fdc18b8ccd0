"""`sudoku generate` beside a write of the same bytes from memory, and `sudoku validate` beside `wc -w`."""

import os
import statistics
import time
from collections.abc import Iterator, Sequence
from operator import itemgetter

from harness import ARCWISE, OUTPUT, WORK, cached, header, median, peak_bytes, row, run

COUNT = 1_000_000
BOARDS = WORK / "boards.txt"
ROUNDS = 9
# Where the cells of each row, column and box lie among a board's 81 digits.
UNITS = [
    *([9 * r + c for c in range(9)] for r in range(9)),
    *([9 * r + c for r in range(9)] for c in range(9)),
    *([27 * (b // 3) + 3 * (b % 3) + 9 * (i // 3) + i % 3 for i in range(9)] for b in range(9)),
]


def check(text: bytes) -> None:
    """Asserts the layout, and that the boards start with 5, are valid and are distinct."""
    assert len(text) == 163 * COUNT - 1
    assert (
        text.translate(bytes.maketrans(b"123456789", b"d" * 9)) + b"\n" == (b"d d d d d d d d d\n" * 9 + b"\n") * COUNT
    )
    digits = text.translate(None, b" \n")
    assert digits[::81] == b"5" * COUNT
    assert len({digits[start : start + 81] for start in range(0, len(digits), 81)}) == COUNT
    # One integer holds a cell of every board, a byte each. A unit must have each of 1 to 8, and a 9.
    for values, full in ((b"12345678", 255), (b"9", 1)):
        table = bytes(1 << values.index(byte) if byte in values else 0 for byte in range(256))
        cells = [int.from_bytes(digits[cell::81].translate(table), "big") for cell in range(81)]
        for unit in UNITS:
            union = 0
            for cell in itemgetter(*unit)(cells):
                union |= cell
            assert union.to_bytes(COUNT, "big") == bytes([full]) * COUNT, unit


def write_from_memory(text: bytes) -> float:
    """The time to create the file, write it and close it. Like `generate`, it does not sync."""
    BOARDS.unlink(missing_ok=True)
    start = time.perf_counter()
    descriptor, rest = os.open(BOARDS, os.O_WRONLY | os.O_CREAT, 0o644), memoryview(text)
    while rest:
        rest = rest[os.write(descriptor, rest) :]
    os.close(descriptor)
    return time.perf_counter() - start


def generate(command: Sequence[object]) -> float:
    BOARDS.unlink(missing_ok=True)
    result = run(*command)
    assert result.code == 0
    return result.wall


def largest_board() -> Iterator[str]:
    for r in range(1024):
        yield " ".join(str((r % 32 * 32 + r // 32 + c) % 1024 + 1) for c in range(1024)) + "\n"


def main() -> None:
    header("command", "time (s)", "beside", "its time (s)", "ratio", "peak memory (MB)")
    command: Sequence[object] = (ARCWISE, "sudoku", "generate", "-c", COUNT, "-o", BOARDS)
    generate(command)
    text = BOARDS.read_bytes()
    check(text)
    rounds = [(write_from_memory(text), generate(command)) for _ in range(ROUNDS)]
    write, ours = map(statistics.median, zip(*rounds, strict=True))
    row("`generate -c 1000000`", ours, "a write from memory", write, ours / write, peak_bytes(*command) / 1e6)
    for name, path, flags, count in (
        ("`validate`", BOARDS, (), COUNT),
        ("`validate --distinct`", BOARDS, ("--distinct",), COUNT),
        ("`validate`, one 1024x1024", cached("board-1024.txt", largest_board), (), 1),
    ):
        command = (ARCWISE, "sudoku", "validate", path, *flags)
        ours = median(*command).wall
        assert OUTPUT.read_bytes() == b"true\n" * count
        wc = median("wc", "-w", path).wall
        row(name, ours, "`wc -w`", wc, ours / wc, peak_bytes(*command) / 1e6)
    BOARDS.unlink()
