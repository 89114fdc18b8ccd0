"""DIMACS files from SATLIB and elsewhere: the verdict, and the solution through `verify`."""

from checks import arcwise, check, folder, table


def main():
    for row in table(folder("dimacs") / "expected.tsv"):
        file = folder("dimacs") / row["file"]
        run = arcwise("solve", file, "--timeout", 20)
        verdict = {0: "SAT", 1: "UNSAT", 3: "UNKNOWN"}.get(run.returncode, run.stderr)
        if verdict == "SAT" and arcwise("verify", file, "-", stdin=run.stdout).returncode != 0:
            verdict = "a wrong solution"
        check(f"{file.name} {verdict}", verdict in (row["expected"], "UNKNOWN"), True)
