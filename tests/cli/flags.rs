//! No flag is ignored in silence.

use crate::common::{Folder, Run};

fn run(line: &str) -> Run {
    let folder = Folder::with(&[
        ("a.cnf", "p cnf 3 2\n1 2 0\n-1 3 0"),
        ("a.model", "var x in 1..2\nmaximize x"),
    ]);
    folder.arcwise(&line.split(' ').collect::<Vec<_>>(), "")
}

#[test]
fn flags_that_clash_are_refused() {
    for (line, message) in [
        ("solve a.cnf --all --part 1/2 --proof p", "on the whole problem"),
        ("solve a.cnf --all --engine cp --proof p", "needs the engine auto or sat"),
        ("solve a.model --part 3/3 --proof p", "a proof refutes the whole problem"),
        ("solve a.model --engine local --algorithm backtracking", "leave the engine out"),
        ("solve a.model --engine sat --algorithm backtracking", "leave the engine out"),
        ("solve a.model --engine cp --algorithm tabu", "leave the engine out"),
        ("solve a.model --engine sat --var-order degree", "only tree search splits"),
        ("solve a.model --algorithm tabu --value-order max", "only tree search splits"),
        ("solve a.model --engine local --check", "local search has no refutation"),
        ("solve a.model -n 0", "expected a whole number above 0"),
        ("trace a.model --algorithm tabu --cooling 2", "the cooling is a number from 0 to 1"),
    ] {
        let run = run(line);
        assert!(
            run.code == 2 && run.stdout.is_empty() && run.stderr.contains(message),
            "{line}: {run}"
        );
    }
}

#[test]
fn what_has_no_effect_is_said() {
    for (line, message) in [
        ("solve a.model -n 2", "ignores wishes and the objective"),
        ("solve a.model --all -n 1", "ignores wishes and the objective"),
        ("solve a.cnf --bit-order first", "the bit order is ignored"),
        ("trace a.model --algorithm tabu --cooling 0.5", "tabu does not use all"),
    ] {
        let run = run(line);
        assert!(run.code == 0 && run.stderr.contains(message), "{line}: {run}");
    }
    assert!(run("solve a.model -n 1").stdout.ends_with("s OPTIMUM FOUND\nx = 2\n"));
}

#[test]
fn a_file_named_html_gets_a_page() {
    let folder = Folder::with(&[]);
    assert_eq!(folder.arcwise(&["sudoku", "puzzle", "--size", "4", "-o", "a.html"], "").code, 0);
    assert!(folder.read("a.html").contains("<html"));
}

#[test]
fn trace_lists_with_the_flags_of_solve() {
    for (flags, solutions) in [("-a", 4), ("--all -n 2", 2), ("-n 3", 3)] {
        let run = run(&format!("trace a.cnf {flags}"));
        assert_eq!(run.stdout.matches("Solution ").count(), solutions, "{flags}: {run}");
    }
}
