"""The applets' files: counts, arc-consistent domains and truth tables, as read and after each conversion."""

import itertools
import json
import re
import tempfile
import xml.etree.ElementTree as ET
from pathlib import Path

from checks import arcwise, check, folder

# Counting through clauses is only for files of at most this many variables.
SMALL = 10


def converted(file: Path, targets: list[str], work: str) -> Path:
    for step, target in enumerate(targets):
        output = Path(work, f"{step}.{target}")
        run = arcwise("convert", file, "--to", target, "-o", output)
        if run.returncode:
            raise RuntimeError(f"{file} to {target}: {run.stderr}")
        file = output
    return file


def domains(file: Path) -> dict[str, list[str]]:
    lines = re.findall(r"^(\S+) in \{(.*)\}$", arcwise("trace", file, "--ac-only").stdout, re.MULTILINE)
    return {
        name.strip("`"): sorted(value.strip("`") for value in values.split(", ") if value) for name, values in lines
    }


def problems(work: str) -> None:
    for name, expected in json.loads((folder("cspif") / "expected.json").read_text()).items():
        routes = [[], ["xml"], ["model"], ["model", "xml"]]
        if expected["variables"] <= SMALL:
            routes += [["csp"], ["cnf"]]
        for route in routes:
            file, title = converted(folder("cspif") / name, route, work), " -> ".join([name, *route])
            check(f"{title} count", arcwise("count", file, "--timeout", 60).stdout.strip(), expected["solutions"])
            if not {"csp", "cnf"} & set(route):
                wanted = {variable: sorted(values) for variable, values in expected["arc_consistent_domains"].items()}
                check(f"{title} domains", domains(file), wanted)


def truth_table(file: Path, scope: list[str], values: dict[str, list[str]]) -> str:
    solutions = json.loads(arcwise("solve", file, "--all", "--json").stdout)["solutions"]
    rows = {tuple(json.dumps(solution[name]).strip('"') for name in scope) for solution in solutions}
    return "".join("FT"[row in rows] for row in itertools.product(*(values[name] for name in scope)))


def types(work: str) -> None:
    rows = [line.split("\t") for line in (folder("cspif") / "all_types.tsv").read_text().splitlines()]
    values = {row[1]: row[2:] for row in rows if row[0] == "V"}
    problem = ET.parse(folder("cspif") / "all_types.xml").findall("CSP")[0]
    tables = [row[1:] for row in rows if row[0] == "C"]
    for constraint, (table, *scope) in zip(problem.findall("CONSTRAINT"), tables, strict=True):
        alone = ET.Element("CSP")
        alone.extend([node for node in problem.findall("VARIABLE") if node.findtext("NAME") in scope] + [constraint])
        ET.ElementTree(alone).write(f"{work}/alone.xml")
        found = [
            truth_table(converted(Path(work, "alone.xml"), route, work), scope, values)
            for route in ([], ["xml"], ["model"])
        ]
        check(
            " ".join([constraint.attrib["TYPE"], *constraint.findtext("ARGS", "").split(), *scope]), found, [table] * 3
        )


def main() -> None:
    with tempfile.TemporaryDirectory() as work:
        problems(work)
        types(work)
