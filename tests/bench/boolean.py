"""`solve` beside kissat and CryptoMiniSat, on the families that the script named by FAMILIES writes."""

import math
import os
import subprocess
import sys

from harness import ARCWISE, WORK, corpus, header, middle, peak_bytes, peer, row, run

SEEDS = (1, 2, 3)
TIMEOUT = 30


def families(seed, *names):
    folder = WORK / f"families-{seed}{'-x10' * bool(names)}"
    if not folder.exists():
        subprocess.run([sys.executable, os.environ["FAMILIES"], WORK / "new", "--seed", str(seed), *names], check=True)
        (WORK / "new").rename(folder)
    return folder


def ours(file, *flags):
    return ARCWISE, "solve", "--sat-exit-codes", file, *flags


def steady(*command):
    """Short runs are repeated, since they are noisy."""
    first = run(*command, timeout=TIMEOUT)
    return first if first.wall > 0.5 else middle([first, run(*command), run(*command)])


def compare(files, peers):
    """For arcwise on each form, and each peer on the CNF, the median run over the files."""
    forms = [suffix for suffix in (".csp", ".cnf") if files[0].with_suffix(suffix).exists()]
    commands = [lambda file, form=form: ours(file.with_suffix(form)) for form in forms]
    commands += [lambda file, other=other: (*other, file) for other in peers]
    runs = [[] for _ in commands]
    for file in files:
        for own, command in zip(runs, commands):
            # Two timeouts of three settle the median.
            own.append(own[0] if [one.code for one in own] == [None, None] else steady(*command(file)))
        assert len({own[-1].code for own in runs} - {None}) <= 1, f"{file}: the verdicts differ"
    return [middle(own) for own in runs]


def table(kissat, cms):
    header("family", ".csp (CPU)", ".cnf (CPU)", "kissat", "CryptoMiniSat", "times as fast as kissat, .csp and .cnf")
    for name in sorted(file.name for file in families(1).glob("*.cnf")):
        csp, cnf, one, other = compare([families(seed) / name for seed in SEEDS], [kissat, cms])
        times = [f"{own.wall:.3f} ({own.cpu:.3f})" for own in (csp, cnf)]
        row(name[:-4], *times, one.wall, other.wall, f"{one.wall / csp.wall:.1f}, {one.wall / cnf.wall:.1f}")


def scaling():
    print()
    header("ten times the size", "time (s)", "times the time", "memory (MB)", "times the memory")
    tenfold = families(1, "2sat-x10", "horn-x10")
    for large in sorted(tenfold.iterdir()):
        small = families(1) / large.name.replace("-x10", "")
        times = [middle([run(*ours(file)) for _ in range(5)]).wall for file in (small, large)]
        memory = [peak_bytes(*ours(file)) for file in (small, large)]
        row(large.name, times[1], times[1] / times[0], memory[1] / 1e6, memory[1] / memory[0])
    slowest = max(run(*ours(file, "--timeout", 0.2)).wall for file in tenfold.iterdir())
    print(f"\nWith `--timeout 0.2`, each of these has ended after {slowest:.2f} s.\n")


def dimacs(folder, kissat):
    """kissat refuses some quirks, so both read each file as arcwise rewrites it."""
    header("DIMACS file", "arcwise", "kissat")
    ratios, totals = [], [0, 0]
    for file in sorted(folder.glob("*.cnf")):
        run(ARCWISE, "convert", file, "--to", "cnf", output=WORK / "plain.cnf")
        times = [one.wall for one in compare([WORK / "plain.cnf"], [kissat])]
        ratios.append(times[1] / times[0])
        totals = [total + time for total, time in zip(totals, times)]
        if max(times) > 0.05:
            row(file.name, *times)
    row(f"all {len(ratios)} files", *totals)
    print(f"\nIn geometric mean, arcwise is {math.prod(ratios) ** (1 / len(ratios)):.1f} times as fast.")


def main():
    kissat, cms = peer("KISSAT"), peer("CRYPTOMINISAT", "cryptominisat5 --verb 0")
    if "FAMILIES" not in os.environ:
        print("skipped: the families of the script that FAMILIES names\n")
    else:
        if kissat and cms:
            table(kissat, cms)
        scaling()
    if kissat and (folder := corpus("dimacs")):
        dimacs(folder, kissat)
