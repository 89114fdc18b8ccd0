"""MiniZinc's benchmark models, through `minizinc --solver arcwise` after `arcwise minizinc install`."""

import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from checks import ARCWISE, check, folder, table

SECONDS = 30
OWN = Path(__file__).parent / "minizinc-models"


def minizinc(home: str, *args: object) -> str:
    command = ["minizinc", "--solver", "arcwise", "--output-mode", "dzn", "--output-objective", *map(str, args)]
    try:
        run = subprocess.run(command, capture_output=True, text=True, timeout=SECONDS, env=os.environ | {"HOME": home})
    except subprocess.TimeoutExpired:
        return f"no answer in {SECONDS} s"
    return run.stdout if run.returncode == 0 else run.stderr


def answer(said: str, is_counted: bool) -> tuple[str, str, str] | str:
    """The status, the optimum and the number of solutions, as the table has them."""
    solutions = said.count("----------\n")
    is_complete = "==========\n" in said
    objectives = re.findall(r"^_objective = (-?\d+);", said, re.M)
    if "=====UNSATISFIABLE=====" in said:
        return "UNSAT", "-", "0"
    if objectives and is_complete:
        return "OPTIMAL", objectives[-1], "-"
    if solutions and (is_complete or not is_counted):
        return "SAT", "-", str(solutions) if is_counted else "-"
    return said


def main() -> None:
    if not shutil.which("minizinc"):
        return check("minizinc is on the PATH", False, True)
    with tempfile.TemporaryDirectory() as home:
        subprocess.run([ARCWISE, "minizinc", "install"], env={"HOME": home}, check=True, capture_output=True)
        for row in table(folder("minizinc") / "expected.tsv"):
            files = [folder("minizinc") / name for name in (row["model"], row["data"]) if name != "-"]
            is_counted = row["solutions"] != "-"
            said = minizinc(home, *(["-a"] if is_counted else []), *files)
            check(
                files[-1].parent.name + "/" + files[-1].name,
                answer(said, is_counted),
                (row["status"], row["optimum"], row["solutions"]),
            )
        # These reach the parts of the library that the benchmarks leave out. Each states its own answer.
        for model in sorted(OWN.glob("*.mzn")):
            expected = tuple(re.findall(r"^% expected: (.*)", model.read_text(), re.M)[0].split())
            check(model.name, answer(minizinc(home, "-a", model), True), expected)
