"""Models with known answers, in `tasks` and `proofs` beside the corpus folder: with no flags but `--set`."""

import re
import subprocess
from pathlib import Path

from checks import ARCWISE, CORPUS, arcwise, check, table

# The tests' build is several times slower than a release.
SECONDS = 40 if Path(ARCWISE).parent.name == "debug" else 10


def answer(question: str, file: Path, said: str) -> str:
    if question == "count":
        return said.strip()
    if question == "explain":
        return str(len(re.findall(rf"^{re.escape(str(file))}:\d+:", said, re.M)))
    last = re.findall(r"^o ([^=\s]\S*)", said, re.M) or re.findall(r"^s ([A-Z].+)", said, re.M)
    return last[-1] if last else said


def run_all(tasks: Path) -> None:
    if not (tasks / "expected.tsv").is_file():
        print(f"skipped: there is no {tasks.name}/expected.tsv beside the corpus folder")
        return
    for row in table(tasks / "expected.tsv"):
        file, question = tasks / row["model"], row["question"]
        flags = [] if row["set"] == "-" else ["--set", row["set"]]
        name = " ".join([row["model"], *flags, question])
        command = [ARCWISE, "solve" if question == "optimum" else question, str(file), *flags]
        try:
            run = subprocess.run(command, capture_output=True, text=True, timeout=SECONDS)
        except subprocess.TimeoutExpired:
            check(name, f"no answer in {SECONDS} s", row["answer"])
            continue
        # Exit code 0 is what tells a proved optimum from the best so far.
        code = int(
            question == "explain" or row["answer"] == "UNSATISFIABLE" or (question, row["answer"]) == ("count", "0")
        )
        check(name, (answer(question, file, run.stdout) or run.stderr, run.returncode), (row["answer"], code))
        if command[1] == "solve" and run.returncode == 0:
            verdict = arcwise("verify", file, "-", *flags, stdin=run.stdout)
            check(
                f"{name} verify", (verdict.stdout.partition("\n")[0] or verdict.stderr, verdict.returncode), ("true", 0)
            )


def main() -> None:
    for name in ("tasks", "proofs"):
        run_all(Path(CORPUS).resolve().parent / name)
