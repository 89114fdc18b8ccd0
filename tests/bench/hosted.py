"""The static site that `make site` has written."""

import subprocess
from pathlib import Path

from harness import WORK, peer


def main() -> None:
    node, tests, site = peer("NODE", "node"), Path(__file__).parent.parent / "browser", WORK.parent / "site"
    if node and site.is_dir() and (tests / "node_modules").is_dir():
        subprocess.run([*node, str(tests / "speed.js"), str(site)], check=True)
    else:
        print("skipped: run `make site browser-tools` first\n")
