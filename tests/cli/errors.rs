use insta::assert_snapshot;

use crate::common::{Folder, arcwise};

fn refusals(texts: &[&str]) -> String {
    let refusal = |text: &&str| {
        let run = arcwise(&["solve", "-"], text);
        assert_eq!((run.code, run.stdout.as_str()), (2, ""), "{text}");
        run.stderr
    };
    texts.iter().map(refusal).collect()
}

#[test]
fn bad_rank3_files() {
    assert_snapshot!(refusals(&[
        "",
        "c nothing here\n",
        "Dear reader, this is prose.\n",
        "256: 1 2 3 0\n",
        "22: 1 0 3 0\n",
        "p 3 1\n22: 1 2 4 0\n",
        "22: 1 2 3 4 0\n",
        "22: 1 2 3\n",
        "22: 1 -2 3 0\n",
        "22: 1 2.5 3 0\n",
        "22: 1 2 0\n",
        "22: 1 2 3 0\n22 1 2 3 0\n",
        "22: 1 2 3 0\np 3 1\n",
        "22: 1 2 99999999999999999999999 0\n",
        "22 9223372036854775807: 1 2 3 0\n22: 1 2 3 0\n",
        "p 4000000000 1\n",
    ]));
}

#[test]
fn bad_dimacs_files() {
    assert_snapshot!(refusals(&[
        "1 2 0\n",
        "p cnf 2\n",
        "p wcnf 2 1 9\n",
        "p cnf 2 1\n1 two 0\n",
        "p cnf 2 1\n1-2 0\n",
        "p cnf 2 1\n1 -4000000000 0\n",
        "p cnf 2 1\n1 \u{1b}[2J 0\n",
    ]));
}

#[test]
fn a_wrong_count_is_a_warning() {
    assert_snapshot!(arcwise(&["count", "-"], "p 3 2\n22: 1 2 3 0\n"));
}

#[test]
fn files_that_cannot_be_read() {
    let folder = Folder::with(&[("prose.cnf", "Dear reader\n")]);
    assert_snapshot!(
        ["missing.csp", ".", "prose.cnf"]
            .map(|file| folder.arcwise(&["solve", file], "").to_string())
            .join("\n")
    );
}

#[test]
fn with_json_an_error_is_also_on_stdout() {
    let model = "var x in 1..3\nx < y\nx = z";
    for (line, input, place) in [
        ("solve -", model, Some((2, 5))),
        ("count -", model, Some((2, 5))),
        ("explain -", model, Some((2, 5))),
        ("trace -", model, Some((2, 5))),
        ("solve -", "p cnf 2 1\n1 x 0", Some((2, 3))),
        ("solve missing.cnf", "", None),
        ("solve - --timeout soon", "", None),
        ("sudoku solve missing.txt", "", None),
        ("sudoku puzzle --size 5", "", None),
    ] {
        let args: Vec<&str> = line.split(' ').collect();
        let (plain, run) =
            (arcwise(&args, input), arcwise(&[&args[..], &["--json"]].concat(), input));
        assert_eq!((run.code, &run.stderr, &*plain.stdout), (2, &plain.stderr, ""), "{line}");
        let json: serde_json::Value = serde_json::from_str(&run.stdout).unwrap();
        let first = &json["errors"][0];
        assert!(
            json["status"] == "ERROR" && run.stderr.contains(first["message"].as_str().unwrap()),
            "{run}"
        );
        assert_eq!(first["line"].as_u64().zip(first["column"].as_u64()), place, "{run}");
    }
}
