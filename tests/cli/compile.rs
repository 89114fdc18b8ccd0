//! Models compiled to clauses and to rank-3.

use crate::common::{Run, arcwise};

const PUZZLE: &str = "var x, y in 1..5000\nvar paint in {red, green}\nvar z in 1..3\n\
    x * y = 391 and 1 < x < y\npaint != red\nz > 2 or paint = red\n";

fn compile(model: &str, target: &str) -> Run {
    arcwise(&["convert", "-", "--from", "model", "--to", target], model)
}

#[test]
fn names_survive_each_conversion() {
    for (target, other) in [("cnf", "csp"), ("csp", "cnf")] {
        let compiled = compile(PUZZLE, target).stdout;
        let again = arcwise(&["convert", "-", "--to", other], &format!("c a remark\n{compiled}"));
        assert!(!again.stdout.contains("a remark"));
        for file in [&compiled, &again.stdout] {
            let solved = arcwise(&["solve", "-", "--all"], file).stdout;
            let names: Vec<&str> = solved.lines().filter(|line| line.starts_with("c ")).collect();
            assert_eq!(names, ["c x = 17", "c y = 23", "c paint = green", "c z = 3"]);
        }
    }
}

#[test]
fn the_count_is_kept_and_the_objective_is_dropped() {
    let model =
        "var q[1..4] in 1..4\nvar spare in 1..1000000000\nall_different(q)\nminimize q[1]\n";
    for target in ["cnf", "csp"] {
        let compiled = compile(model, target);
        assert!(compiled.stderr.contains("objective or wishes"), "{compiled}");
        assert_eq!(arcwise(&["count", "-"], &compiled.stdout).stdout, "24000000000\n");
    }
}

#[test]
fn a_huge_rule_is_refused_by_name() {
    let run = compile("var q[1..20000] in 1..20000\n\"all apart\": all_different(q)\n", "cnf");
    assert_eq!((run.code, &*run.stdout), (2, ""));
    assert!(run.stderr.contains("`all apart` on line 2"), "{run}");
}
