"""Time and memory of each reader and each main command, at a usual size and at ten times that. One thread."""

import gzip
import json
from collections.abc import Callable
from pathlib import Path

from harness import ARCWISE, WORK, cached, header, middle, peak_bytes, row, run

# Each is a function of the size.
File = Callable[[int], Path]
Arguments = Callable[[int], list[object]]

RING = "let n = 3\nvar x[1..n] in 1..3\nx[i] != x[i mod n + 1] for i in 1..n\n"
RISING = "let n = 3\nvar x[1..n] in 0..1\nx[1] = 1\nx[i] <= x[i + 1] for i in 1..n - 1\nx[n] = 0\n"


def written(name: str, size: int, text: Callable[[int], str]) -> Path:
    return cached(f"{size}-{name}", lambda: [text(size)])


def made(name: str, size: int, *args: object) -> Path:
    """A file that arcwise itself writes."""
    path = WORK / f"{size}-{name}"
    assert run(ARCWISE, *args, output=path).code == 0, args
    return path


def model(name: str, text: str) -> File:
    return lambda n: written(name, n, lambda n: text.replace("n = 3", f"n = {n}"))


ring, rising = model("ring.model", RING), model("rising.model", RISING)


def rank3(n: int) -> Path:
    return written("chain.csp", n, lambda n: "".join(f"22: {i} {i + 1} {i + 2} 0\n" for i in range(1, n + 1)))


def dimacs(n: int) -> Path:
    return written(
        "chain.cnf", n, lambda n: f"p cnf {n + 1} {n}\n" + "".join(f"-{i} {i + 1} 0\n" for i in range(1, n + 1))
    )


def packed(n: int) -> Path:
    path = WORK / f"{n}-chain.cnf.gz"
    path.write_bytes(gzip.compress(dimacs(n).read_bytes(), 1))
    return path


def with_data(extension: str, text: Callable[[int], str]) -> File:
    def files(n: int) -> Path:
        data = written(f"least.{extension}", n, text)
        rules = (
            f'data least from "{data.name}"\nvar x[1..len(least)] in 0..9\nx[i] >= least[i] for i in 1..len(least)\n'
        )
        return written(f"{extension}.model", n, lambda _: rules)

    return files


def flatzinc(n: int) -> Path:
    def text(n: int) -> str:
        variables = "".join(f"var 1..3: x{i} :: output_var;\n" for i in range(n))
        return variables + "".join(f"constraint int_ne(x{i}, x{(i + 1) % n});\n" for i in range(n)) + "solve satisfy;\n"

    return written("ring.fzn", n, text)


def puzzles(n: int) -> Path:
    return made("puzzles.txt", n, "sudoku", "puzzle", "-c", n)


def solved(problem: File) -> Arguments:
    return lambda n: ["verify", problem(n), made("solution.txt", n, "solve", problem(n))]


def on(command: str, problem: File, *flags: object) -> Arguments:
    return lambda n: [*command.split(), problem(n), *flags]


ONE = "-j", 1
JSON = with_data("json", lambda n: json.dumps({"least": [i % 10 for i in range(n)]}))
CSV = with_data("csv", lambda n: "least\n" + "".join(f"{i % 10}\n" for i in range(n)))

# A title, the usual size, the exit code, and the arguments for a size.
TASKS: list[tuple[str, int, int, Arguments]] = [
    ("`solve`, rank-3 constraints", 100_000, 0, on("solve", rank3, *ONE)),
    ("`solve`, DIMACS clauses", 100_000, 0, on("solve", dimacs, *ONE)),
    ("`solve`, the same in gzip", 100_000, 0, on("solve", packed, *ONE)),
    ("`solve`, a model's rules", 100_000, 0, on("solve", ring, *ONE)),
    ("`solve`, numbers of JSON data", 20_000, 0, on("solve", JSON, *ONE)),
    ("`solve`, rows of CSV data", 20_000, 0, on("solve", CSV, *ONE)),
    (
        "`solve`, CSPIF constraints",
        10_000,
        0,
        on("solve", lambda n: made("ring.xml", n, "convert", ring(n), "--to", "xml"), *ONE),
    ),
    ("`flatzinc`, constraints", 20_000, 0, on("flatzinc", flatzinc)),
    ("`verify`, rank-3 constraints", 100_000, 0, solved(rank3)),
    ("`verify`, a model's rules", 20_000, 0, solved(ring)),
    ("`count`, rank-3 constraints", 10_000, 0, on("count", rank3, *ONE)),
    ("`count`, a model's rules", 2_000, 0, on("count", ring, *ONE)),
    (
        "`explain`, DIMACS clauses, all needed",
        10_000,
        1,
        lambda n: ["explain", dimacs(n), "--why-not", f"x1 = 1, x{n + 1} = 0", *ONE],
    ),
    ("`explain`, a model's rules, all needed", 200, 1, on("explain", rising, *ONE)),
    ("`convert --to cnf`, a model's rules", 20_000, 0, on("convert", ring, "--to", "cnf")),
    ("`trace --ac-only`, a model's rules", 10_000, 0, on("trace", ring, "--ac-only")),
    ("`sudoku generate`, boards", 100_000, 0, lambda n: ["sudoku", "generate", "-c", n, "-o", "-"]),
    (
        "`sudoku validate`, boards",
        100_000,
        0,
        on("sudoku validate", lambda n: made("boards.txt", n, "-c", n, "-o", "-")),
    ),
    ("`sudoku puzzle`, puzzles", 2_000, 0, lambda n: ["sudoku", "puzzle", "-c", n, *ONE]),
    ("`sudoku solve`, puzzles", 10_000, 0, on("sudoku solve", puzzles, *ONE)),
    ("`sudoku rate`, puzzles", 1_000, 0, on("sudoku rate", puzzles)),
]


def measure(arguments: list[object], code: int) -> tuple[float, float]:
    runs = [run(ARCWISE, *arguments, timeout=60) for _ in range(3)]
    assert all(one.code == code for one in runs), f"{arguments} gave {runs}"
    return middle(runs).wall, peak_bytes(ARCWISE, *arguments) / 1e6


def main() -> None:
    header("command and input", "size", "time (s)", "at ten times", "ratio", "memory (MB)", "at ten times", "ratio")
    for title, size, code, arguments in TASKS:
        (time, memory), (later, more) = (measure(arguments(n), code) for n in (size, 10 * size))
        row(
            title,
            f"{size:,}",
            time,
            later,
            f"{later / time:.1f}",
            f"{memory:.0f}",
            f"{more:.0f}",
            f"{more / memory:.1f}",
        )
