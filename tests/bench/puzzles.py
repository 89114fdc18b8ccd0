"""`sudoku puzzle` on one thread, beside the peer, and its cost for each size and difficulty."""

from harness import ARCWISE, OUTPUT, WORK, header, median, peer, row, run

PUZZLES = WORK / "puzzles.txt"
DIFFICULTIES = ("easy", "medium", "hard", "expert")


def make(count: int, *options: object, repeat: int = 3) -> float:
    """Seconds a puzzle. They must all be distinct, and have one solution each."""
    command = (ARCWISE, "sudoku", "puzzle", "-j", 1, "--seed", 1, "-c", count, *options)
    wall = median(*command, repeat=repeat, output=PUZZLES).wall
    assert len(set(PUZZLES.read_text().split())) == count
    assert run(ARCWISE, "sudoku", "solve", "--unique", PUZZLES).code == 0
    return wall / count


def check_minimal(count: int) -> None:
    """Without any one of its clues, each of the first puzzles has several solutions."""
    lines = PUZZLES.read_text().split()[:count]
    fewer = [f"{line[:at]}.{line[at + 1 :]}\n" for line in lines for at in range(81) if line[at] != "."]
    (WORK / "fewer.txt").write_text("".join(fewer))
    run(ARCWISE, "sudoku", "solve", "--unique", WORK / "fewer.txt")
    assert OUTPUT.read_text().split() == ["multiple"] * len(fewer)


def rated(size: int, difficulty: str, count: int) -> float:
    """Milliseconds a puzzle, over a second or more."""
    while (seconds := make(count, "--size", size, "--difficulty", difficulty, repeat=1)) * count < 1:
        count = int(1.3 / seconds) + 1
    assert run(ARCWISE, "sudoku", "rate", "--size", size, PUZZLES).code == 0
    assert {line.split()[0] for line in OUTPUT.read_text().splitlines()} == {difficulty}
    return 1e3 * seconds


def main() -> None:
    ours = make(100_000)
    check_minimal(1000)
    cells: list[object] = ["", ""]
    if command := peer("SUDOKU_PEER"):
        theirs = median(*command, "puzzles", 10_000, repeat=3).wall / 10_000
        cells = [1e6 * theirs, theirs / ours]
    header("task", "`puzzle -j 1` (µs)", "peer (µs)", "times as fast")
    row("a minimal 9x9 puzzle", 1e6 * ours, *cells)
    print()
    header("size", *(f"{difficulty} (ms)" for difficulty in DIFFICULTIES))
    for size, count in ((9, 2000), (16, 20), (25, 2)):
        row(f"{size}x{size}", *(rated(size, difficulty, count) for difficulty in DIFFICULTIES))
