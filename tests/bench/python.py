"""The Python package beside `ortools`. CPSAT_PYTHON must have both installed."""

from pathlib import Path

from harness import OUTPUT, header, peer, row, run

SCRIPT = Path(__file__).parent / "peers" / "rules.py"


def main() -> None:
    python = peer("CPSAT_PYTHON")
    if not python:
        return
    header("100,000 rules", "library", "import (s)", "build and solve (s)")
    for kind in ("sums", "differences"):
        for library in ("arcwise", "ortools"):
            code = run(*python, SCRIPT, library, kind, timeout=60).code
            assert code in (0, None), f"{library} failed"
            row(kind, library, *(map(float, OUTPUT.read_text().split()) if code == 0 else ("", "timeout (60)")))
