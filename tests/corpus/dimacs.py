"""DIMACS files from SATLIB and elsewhere: the verdict, and its evidence.

A solution goes through `verify`, and a refutation through `--check`. If RATE names a DRAT checker,
it is given the proof as well.
"""

import os
import subprocess
import tempfile
from pathlib import Path

from checks import arcwise, check, folder, table


def is_proved(file: Path) -> bool:
    with tempfile.TemporaryDirectory() as work:
        arcwise("convert", file, "--to", "cnf", "-o", f"{work}/cnf")
        arcwise("solve", file, "--proof", f"{work}/drat")
        return subprocess.run([os.environ["RATE"], f"{work}/cnf", f"{work}/drat"], capture_output=True).returncode == 0


def main() -> None:
    for row in table(folder("dimacs") / "expected.tsv"):
        file = folder("dimacs") / row["file"]
        run = arcwise("solve", file, "--timeout", 60)
        verdict = {0: "SAT", 1: "UNSAT", 3: "UNKNOWN"}.get(run.returncode, run.stderr)
        check(f"{file.name} {verdict}", verdict, row["expected"])
        if verdict == "SAT":
            check(f"{file.name} verify", arcwise("verify", file, "-", stdin=run.stdout).stdout, "true\n")
        else:
            check(f"{file.name} --check", "c certified" in arcwise("solve", file, "--check").stdout, True)
            if "RATE" in os.environ:
                check(f"{file.name} --proof", is_proved(file), True)
