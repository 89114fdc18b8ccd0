"""Finite-domain models beside Gecode and CP-SAT, by the time that each solver reports.

GECODE_MSC names a MiniZinc solver configuration, and CPSAT_PYTHON a Python that has `ortools`.
TASKS may name what to run: the tasks of the table, `threads` and `start-up`.
"""

import json
import os
import re
import shutil
import statistics
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from harness import ARCWISE, OUTPUT, WORK, header, median, peer, row, run

PEERS = Path(__file__).parent / "peers"
INSTANCES = Path(__file__).parents[2] / "instances"
TIMEOUT = 5


@dataclass
class Task:
    title: str
    model: str
    question: str
    constants: dict[str, object]
    keys: tuple[str, ...] = ()  # of the JSON file beside the model
    gecode_timeout: int = TIMEOUT

    def data(self) -> dict[str, object]:
        file = INSTANCES / f"{self.model}.json"
        return self.constants | {key: json.loads(file.read_text())[key] for key in self.keys}


@dataclass
class Result:
    answer: int | str | None  # None after a timeout
    seconds: float

    def __str__(self) -> str:
        return f"timeout ({self.seconds:g})" if self.answer is None else f"{self.seconds:.3g}"


Solver = Callable[[Task, int], Result]

TASKS = {
    "queens-12": Task("12 queens, counted", "queens", "count", {"n": 12}),
    "queens-1000": Task("1,000 queens", "queens", "solve", {"n": 1000}, gecode_timeout=8),
    "knight": Task("knight's tour, 8x8", "knight", "solve", {"n": 8}),
    "golomb": Task("Golomb, 9 marks", "golomb", "optimum", {"marks": 9}),
    "jobshop": Task("job shop ft06", "jobshop", "optimum", {}, keys=("machine", "duration")),
    "crowded": Task("15 exams in 14 slots", "crowded", "solve", {"n": 15}),
}


def ours(task: Task, threads: int) -> Result:
    flags = [word for name, value in task.constants.items() for word in ("--set", f"{name}={value}")]
    command = "count" if task.question == "count" else "solve"
    run(
        ARCWISE, command, INSTANCES / f"{task.model}.model", *flags, "-j", threads, "--stats", "--json", "--timeout", 10
    )
    said = json.loads(OUTPUT.read_text())
    if not said["complete"]:
        return Result(None, 10)
    answer = said[{"count": "count", "optimum": "objective", "solve": "status"}[task.question]]
    return Result(answer, said["stats"]["seconds"])


def gecode(configuration: str, task: Task, threads: int) -> Result:
    data, flat = WORK / "data.json", WORK / "model.fzn"
    data.write_text(json.dumps(task.data()))
    compiler: list[Path | str] = ["minizinc", "-c", "--solver", configuration, "--no-output-ozn", "--fzn", flat]
    subprocess.run([*compiler, PEERS / f"{task.model}.mzn", data], check=True, capture_output=True)
    program, timeout = json.loads(Path(configuration).read_text())["executable"], task.gecode_timeout
    flags = ["-a"] * (task.question == "count") + ["-s", "-p", threads, "-time", 1000 * timeout]
    code = run(program, *flags, flat, timeout=timeout + 1).code
    assert code in (0, None), f"Gecode failed on {task.title}"
    said = OUTPUT.read_text()
    stats = dict(re.findall(r"%%%mzn-stat: (\w+)=(\S+)", said))
    answer: int | str
    if "=====UNSATISFIABLE=====" in said:
        answer = 0 if task.question == "count" else "UNSATISFIABLE"
    elif code is None or ("----------" if task.question == "solve" else "==========") not in said:
        return Result(None, timeout)
    elif task.question == "optimum":
        answer = int(re.findall(r"cost = (-?\d+)", said)[-1])
    else:
        answer = int(stats["solutions"]) if task.question == "count" else "SATISFIABLE"
    return Result(answer, float(stats["solveTime"]))


def cpsat(python: list[str], task: Task, threads: int) -> Result:
    arguments = task.model, json.dumps(task.data()), task.question, threads, TIMEOUT
    # It can overrun its own limit, and its start-up is not counted.
    code = run(*python, PEERS / "cpsat.py", *arguments, timeout=TIMEOUT + 1.5).code
    assert code in (0, None), f"CP-SAT failed on {task.title}"
    result = Result(None, TIMEOUT) if code is None else Result(**json.loads(OUTPUT.read_text()))
    return Result(None, TIMEOUT) if result.answer is None else result


def steady(measure: Callable[[], Result], repeat: int = 3) -> Result:
    """Short runs are repeated, since they are noisy."""
    results = [measure()]
    if results[0].seconds < 0.5:
        results += [measure() for _ in range(repeat - 1)]
    return sorted(results, key=lambda result: result.seconds)[len(results) // 2]


def present_peers() -> dict[str, Solver]:
    peers: dict[str, Solver] = {}
    configuration = os.environ.get("GECODE_MSC", "")
    if os.path.isfile(configuration) and shutil.which("minizinc"):
        peers["Gecode"] = partial(gecode, configuration)
    else:
        print("skipped: the peer that GECODE_MSC names\n")
    if python := peer("CPSAT_PYTHON"):
        peers["CP-SAT"] = partial(cpsat, python)
    return peers


def table(tasks: list[Task]) -> None:
    peers, earlier = present_peers(), {}
    for threads in (1, 2):
        header(
            f"seconds with -j {threads}",
            "answer",
            "arcwise",
            *peers,
            *["times as fast as the better peer"] * bool(peers),
        )
        ratios = []
        for task in tasks:
            own, others = steady(partial(ours, task, threads), repeat=5), []
            for name, solver in peers.items():
                # CP-SAT lists solutions on one thread only.
                if not (name == "CP-SAT" and task.question == "count" and threads > 1):
                    earlier[name, task.title] = solver(task, threads)
                others.append(earlier[name, task.title])
            answers = {result.answer for result in (own, *others)} - {None}
            assert len(answers) <= 1, f"{task.title}: the answers differ: {answers}"
            cells = []
            if others:
                best = min(others, key=lambda result: (result.answer is None, result.seconds))
                # The clock's last digit stands in for a time that rounds to zero.
                ratios.append(max(best.seconds, 1e-4) / max(own.seconds, 1e-4))
                cells = [f"{'under ' if own.answer is None else 'over ' * (best.answer is None)}{ratios[-1]:.2f}"]
            row(task.title, next(iter(answers), "unknown"), own, *others, *cells)
        if ratios:
            print(f"\nIn geometric mean, arcwise is {statistics.geometric_mean(ratios):.1f} times as fast.")
        print()
    print("arcwise's time includes reading the model; the peers' do not. CP-SAT counts on one thread in both tables.\n")


def two_threads() -> None:
    task = Task("13 queens", "queens", "count", {"n": 13})
    one, two = (steady(partial(ours, task, threads)) for threads in (1, 2))
    assert one.answer is not None and one.answer == two.answer, f"13 queens: {one.answer} and {two.answer}"
    ratio = one.seconds / two.seconds
    print(f"Counting 13 queens takes {one} s on one thread and {two} s on two: {ratio:.2f} times as fast.\n")


def start_up() -> None:
    wall = median(ARCWISE, "solve", INSTANCES / "australia.model", repeat=21).wall
    print(f"The whole process takes {1000 * wall:.1f} ms on australia.model.\n")


def main() -> None:
    extras = {"threads": two_threads, "start-up": start_up}
    known = [*TASKS, *extras]
    chosen = os.environ.get("TASKS", "").replace(",", " ").split() or known
    if unknown := set(chosen) - set(known):
        raise SystemExit(f"TASKS names {', '.join(sorted(unknown))}; it may name {', '.join(known)}")
    if tasks := [TASKS[name] for name in chosen if name in TASKS]:
        table(tasks)
    for name in chosen:
        if name in extras:
            extras[name]()
