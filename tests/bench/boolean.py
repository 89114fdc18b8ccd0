"""`solve` beside kissat and CryptoMiniSat, on the problems of `families.py` and on public DIMACS files."""

import statistics
from collections.abc import Sequence
from pathlib import Path

from families import FAMILIES, files
from harness import ARCWISE, WORK, Run, corpus, header, middle, peak_bytes, peer, row, run

SEEDS = (1, 2, 3)
TIMEOUT = 30
SATISFIABLE, UNSATISFIABLE = 10, 20

Command = Sequence[object]


def ours(file: Path, *flags: object) -> Command:
    return ARCWISE, "solve", "--sat-exit-codes", file, *flags


def steady(command: Command) -> Run:
    """Short runs are repeated, since they are noisy."""
    first = run(*command, timeout=TIMEOUT)
    return first if first.wall > 0.5 else middle([first, run(*command), run(*command)])


def compare(problems: Sequence[Sequence[Command]], is_satisfiable: bool | None = None) -> list[Run]:
    """Each solver's median run. A problem is given as a command for each solver."""
    allowed = {None: {SATISFIABLE, UNSATISFIABLE}, True: {SATISFIABLE}, False: {UNSATISFIABLE}}[is_satisfiable]
    runs: list[list[Run]] = [[] for _ in problems[0]]
    for commands in problems:
        for own, command in zip(runs, commands, strict=True):
            # Two timeouts of three settle the median.
            own.append(own[0] if [one.code for one in own] == [None, None] else steady(command))
        verdicts = {own[-1].code for own in runs} - {None}
        assert len(verdicts) <= 1 and verdicts <= allowed, f"{commands} gave {verdicts}"
    return [middle(own) for own in runs]


def table(peers: dict[str, list[str]]) -> None:
    ratio = ["times as fast as kissat, .csp and .cnf"] * ("kissat" in peers)
    header("family", ".csp (CPU)", ".cnf (CPU)", *peers, *ratio)
    for name, family in FAMILIES.items():
        problems = [
            [ours(csp), ours(cnf), *((*other, cnf) for other in peers.values())]
            for csp, cnf in (files(name, seed) for seed in SEEDS)
        ]
        runs = compare(problems, family.is_satisfiable)
        own, theirs = runs[:2], {title: one.wall for title, one in zip(peers, runs[2:], strict=True)}
        ratios = [", ".join(f"{theirs['kissat'] / one.wall:.1f}" for one in own)] if ratio else []
        row(name, *(f"{one.wall:.3f} ({one.cpu:.3f})" for one in own), *theirs.values(), *ratios)


def scaling() -> None:
    print()
    header("ten times the size", "time (s)", "times the time", "memory (MB)", "times the memory")
    slowest = 0.0
    for name in ("2sat", "horn"):
        for small, large in zip(files(name, 1), files(name, 1, scale=10), strict=True):
            times = [middle([run(*ours(file)) for _ in range(5)]).wall for file in (small, large)]
            memory = [peak_bytes(*ours(file)) for file in (small, large)]
            row(f"{name}-x10{large.suffix}", times[1], times[1] / times[0], memory[1] / 1e6, memory[1] / memory[0])
            slowest = max(slowest, run(*ours(large, "--timeout", 0.2)).wall)
    print(f"\nWith `--timeout 0.2`, each of these has ended after {slowest:.2f} s.\n")


def dimacs(folder: Path, kissat: Command) -> None:
    """kissat refuses some quirks, so both read each file as arcwise rewrites it."""
    header("DIMACS file", "arcwise", "kissat")
    plain, pairs = WORK / "plain.cnf", []
    for file in sorted(folder.glob("*.cnf")):
        run(ARCWISE, "convert", file, "--to", "cnf", output=plain)
        pairs.append([one.wall for one in compare([[ours(plain), (*kissat, plain)]])])
        if max(pairs[-1]) > 0.05:
            row(file.name, *pairs[-1])
    row(f"all {len(pairs)} files", *map(sum, zip(*pairs, strict=True)))
    mean = statistics.geometric_mean(theirs / own for own, theirs in pairs)
    print(f"\nIn geometric mean, arcwise is {mean:.1f} times as fast.")


def main() -> None:
    found = {"kissat": peer("KISSAT", "kissat"), "CryptoMiniSat": peer("CRYPTOMINISAT", "cryptominisat5 --verb 0")}
    peers = {name: command for name, command in found.items() if command}
    table(peers)
    scaling()
    if "kissat" in peers and (folder := corpus("dimacs")):
        dimacs(folder, peers["kissat"])
