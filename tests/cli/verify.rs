use insta::assert_snapshot;

use crate::common::{Folder, arcwise, root};

#[test]
fn the_bundled_cases_give_their_outputs() {
    for (name, code) in [("satisfied", 0), ("violated", 1), ("short-lines", 0)] {
        let [csp, assignment, output] =
            ["csp", "assignment", "output"].map(|kind| format!("instances/verify-{name}.{kind}"));
        let run = arcwise(&["verify", &csp, &assignment, "--trace"], "");
        assert_eq!(
            (run.stdout, run.code),
            (std::fs::read_to_string(root().join(output)).unwrap(), code)
        );
    }
}

#[test]
fn partial_assignments() {
    let folder = Folder::with(&[
        ("a.csp", "22: 1 2 3 0\n238 5: 3 4 0\n"),
        ("a.cnf", "p cnf 4 3\n1 2 3 0\n-1 -2 0\n4 -4 0"),
    ]);
    let runs = [
        ("a.csp", "-1"),
        ("a.csp", "1 2"),
        ("a.csp", "-1 -2 3"),
        ("a.cnf", "-1"),
        ("a.cnf", "1 2"),
        ("a.cnf", "1 -2"),
    ]
    .map(|(file, values)| {
        format!("{file} {values}\n{}", folder.arcwise(&["verify", file, "-", "--partial"], values))
    });
    assert_snapshot!(runs.join("\n"));
}

#[test]
fn every_solution_that_solve_prints_is_checked() {
    let folder = Folder::with(&[("a.csp", "22: 1 2 3 0\n")]);
    for flags in [&["--stats"][..], &["--all"], &["--all", "--json", "--stats"]] {
        let solutions = folder.arcwise(&[&["solve", "a.csp"], flags].concat(), "").stdout;
        assert_eq!(folder.arcwise(&["verify", "a.csp", "-"], &solutions).stdout, "true\n");
    }
    assert_snapshot!(folder.arcwise(&["verify", "a.csp", "-"], "v 1 -2 -3 0\nv 1 2 -3 0\n"), @r"
    false
    c solution 2 of 2: false
    a.csp:1: 22: 1 2 3 0 is violated by x1=1 x2=1 x3=0
    --- exit 1
    ");
}

#[test]
fn bad_assignments() {
    let folder = Folder::with(&[("a.csp", "22: 1 2 3 0\n")]);
    let runs = ["1 -2", "1 -2 3 -1", "1 -2 3 4", "x1 = maybe", "hello", "{\"1\": tru}", ""]
        .map(|values| folder.arcwise(&["verify", "a.csp", "-"], values).to_string());
    assert_snapshot!(runs.join("\n"));
}

#[test]
fn a_closed_pipe_does_not_turn_false_into_success() {
    let folder = Folder::with(&[("a.csp", &"170: 1 0\n".repeat(20_000)), ("values", "-1")]);
    let mut child =
        crate::common::command(folder.path(), &["verify", "a.csp", "values"]).spawn().unwrap();
    drop(child.stdout.take());
    assert_eq!(child.wait().unwrap().code(), Some(1));
}
