"""What the parts of the corpus run share."""

import csv
import os
import subprocess
import time
from pathlib import Path

ARCWISE = os.path.abspath(os.environ.get("ARCWISE", "target/release/arcwise"))
CORPUS = os.environ.get("CORPUS", "")
passed = 0
failed: list[str] = []
_clock = time.monotonic()


def folder(name: str) -> Path:
    return Path(CORPUS, name)


def table(path: Path) -> list[dict[str, str]]:
    with open(path, newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def arcwise(*args: object, stdin: str | None = None) -> subprocess.CompletedProcess[str]:
    return subprocess.run([ARCWISE, *map(str, args)], input=stdin, capture_output=True, text=True, timeout=300)


def check(name: str, found: object, expected: object) -> None:
    """Records one comparison, with the time since the last."""
    global passed, _clock
    seconds, _clock = time.monotonic() - _clock, time.monotonic()
    if found == expected:
        passed += 1
        print(f"ok    {seconds:6.2f} s  {name}", flush=True)
    else:
        failed.append(name)
        print(f"FAIL  {name}: expected {str(expected)[:200]}, found {str(found)[:200]}", flush=True)
