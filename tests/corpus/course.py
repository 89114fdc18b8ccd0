"""The course's rank-3 files: their counts, in both formats, and one known solution."""

from checks import arcwise, check, folder, table


def main() -> None:
    for row in table(folder("course") / "expected.tsv"):
        file = folder("course") / row["file"]
        cnf = arcwise("convert", file, "--to", "cnf").stdout
        counts = [arcwise("count", file).stdout.strip(), arcwise("count", "-", stdin=cnf).stdout.strip()]
        check(f"{file.name} count", counts, [row["solutions"]] * 2)
        check(f"{file.name} verify", arcwise("verify", file, "-", stdin=row["first solution"]).stdout, "true\n")
