"""Checks the binary on public files with known answers: `make corpus CORPUS=FOLDER`."""

import importlib
import sys
from pathlib import Path

import checks

if not checks.CORPUS or not Path(checks.CORPUS).is_dir():
    sys.exit("usage: make corpus CORPUS=FOLDER [ONLY=PART]")
parts = sorted(path.stem for path in Path(__file__).parent.glob("*.py") if path.stem not in ("__main__", "checks"))
for part in sys.argv[1:] or parts:
    print(f"== {part}", flush=True)
    importlib.import_module(part).main()
print(f"{checks.passed} passed, {len(checks.failed)} failed", *checks.failed, sep="\n  ")
sys.exit(bool(checks.failed))
