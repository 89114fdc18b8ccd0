use insta::assert_snapshot;

use crate::common::{Folder, arcwise};
use crate::solve::pigeons;

const WISHES: &str = "170 5: 1 0\n85 3: 1 0\n102 2: 1 2 0\n0 7: 1 2 3 0\n255 0: 3 0\n170: 3 0\n";

#[test]
fn optima_and_exit_codes() {
    let runs = [
        (WISHES, &["-j", "1"][..]),
        (WISHES, &["-j", "1", "--json"]),
        (WISHES, &["--engine", "sat"]),
        (WISHES, &["-j", "1", "--sat-exit-codes"]),
        ("p cnf 1 4\n1 0\n-1 0\n1 1 0\n0\n", &["-j", "1"]),
        ("p cnf 2 0\n", &[]),
        ("170 9223372036854775806: 1 0\n85 1: 1 0\n", &["-j", "1"]),
    ];
    let show = |(text, flags): (&str, &[&str])| {
        let args = [&["solve", "-", "--max"], flags].concat();
        format!("$ {}\n{}", args.join(" "), arcwise(&args, text))
    };
    assert_snapshot!(runs.map(show).join("\n"));
}

#[test]
fn there_is_one_best_solution_to_print() {
    let run = arcwise(&["solve", "-", "--max", "--all"], WISHES);
    assert!(run.code == 2 && run.stderr.contains("cannot be used with"), "{run}");
}

#[test]
fn verify_weighs_what_solve_prints() {
    let folder = Folder::with(&[("wishes.csp", WISHES)]);
    let verify = |flags: &[&str]| {
        let solved = folder.arcwise(&[&["solve", "wishes.csp", "--max"], flags].concat(), "");
        folder.arcwise(&["verify", "wishes.csp", "-", "--max"], &solved.stdout).to_string()
    };
    assert_eq!(verify(&[]), verify(&["--json"]));
    assert_snapshot!(verify(&[]));
}

#[test]
fn a_timeout_gives_the_best_so_far_and_a_bound() {
    let args = ["solve", "-", "--max", "--engine", "sat", "--timeout", "1", "--json"];
    let run = arcwise(&args, &pigeons(14));
    let json: serde_json::Value = serde_json::from_str(&run.stdout).unwrap();
    assert_eq!((run.code, json["status"].as_str()), (3, Some("SATISFIABLE")));
    assert!(json["objective"].as_i64().unwrap() < json["bound"].as_i64().unwrap());
}

#[test]
fn one_thread_repeats_and_says_who_answered() {
    let run = || arcwise(&["solve", "-", "--max", "-j", "1", "--seed", "3"], &pigeons(6)).stdout;
    assert_eq!(run(), run());
    assert!(run().contains("o 132\ns OPTIMUM FOUND\n"));
    let stats = arcwise(&["solve", "-", "--max", "--stats"], WISHES).stdout;
    assert!(stats.contains("c found by: ") && stats.contains("c bound proved by: "), "{stats}");
}
