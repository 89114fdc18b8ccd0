"""What the benchmarks share."""

import os
import shlex
import shutil
import statistics
import subprocess
import threading
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

ARCWISE = os.path.abspath(os.environ.get("ARCWISE", "target/release/arcwise"))
WORK = Path(ARCWISE).parent.parent / "bench"
WORK.mkdir(exist_ok=True)
OUTPUT = WORK / "output.txt"


@dataclass
class Run:
    wall: float
    cpu: float
    code: int | None  # None after a timeout


def run(*command: object, timeout: float = 600, output: Path = OUTPUT) -> Run:
    """One run in the C locale, with its stdout in a file."""
    with open(output, "wb") as out:
        start = time.perf_counter()
        child = subprocess.Popen(
            list(map(str, command)), stdout=out, stderr=subprocess.DEVNULL, env=os.environ | {"LC_ALL": "C"}
        )
        alarm = threading.Timer(timeout, child.kill)
        alarm.start()
        _, status, usage = os.wait4(child.pid, 0)
        wall = time.perf_counter() - start
        alarm.cancel()
    child.returncode = os.waitstatus_to_exitcode(status)
    if wall >= timeout:
        return Run(timeout, timeout, None)
    return Run(wall, usage.ru_utime + usage.ru_stime, child.returncode)


def middle(runs: Sequence[Run]) -> Run:
    """The run with the median wall time."""
    wall = statistics.median_low(one.wall for one in runs)
    return next(one for one in runs if one.wall == wall)


def median(*command: object, repeat: int = 5, code: int = 0, output: Path = OUTPUT) -> Run:
    runs = [run(*command, output=output) for _ in range(repeat)]
    assert all(one.code == code for one in runs), f"{command} gave {runs}"
    return middle(runs)


def peak_bytes(*command: object) -> float:
    """Peak resident memory. GNU time measures it, since a child of this script would inherit ours."""
    if not shutil.which("time"):
        return float("nan")
    report = WORK / "memory.txt"
    run("time", "-f", "%M", "-o", report, *command)
    return 1024 * int(report.read_text().split()[-1])


def peer(variable: str, default: str = "") -> list[str] | None:
    """A peer's command from the environment, or None if it is absent."""
    command = shlex.split(os.environ.get(variable, default))
    if command and shutil.which(command[0]):
        return command
    print(f"skipped: the peer that {variable} names\n")
    return None


def corpus(name: str) -> Path | None:
    """A folder of the corpus, or None if it is absent."""
    folder = Path(os.environ.get("CORPUS") or "corpus", name)
    if folder.is_dir():
        return folder
    print(f"skipped: what needs {name}/ in the folder that CORPUS names\n")
    return None


def cached(name: str, lines: Callable[[], Iterable[str]]) -> Path:
    """A generated input, written once. `lines` is a function that yields its text."""
    path = WORK / name
    if not path.exists():
        with open(WORK / "partial", "w") as file:
            file.writelines(lines())
        (WORK / "partial").rename(path)
    return path


def header(*cells: object) -> None:
    row(*cells)
    print("|" + "---|" * len(cells))


def row(*cells: object) -> None:
    print(
        "| " + " | ".join(f"{cell:.3g}" if isinstance(cell, float) else str(cell) for cell in cells) + " |", flush=True
    )
