"""Times whole processes, beside their peers, and prints Markdown tables: `make bench [ONLY=PART]`."""

import importlib
import sys
from pathlib import Path

parts = sorted(
    path.stem for path in Path(__file__).parent.glob("*.py") if path.stem not in ("__main__", "families", "harness")
)
for part in sys.argv[1:] or parts:
    print(f"\n## {part}\n", flush=True)
    importlib.import_module(part).main()
