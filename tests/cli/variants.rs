//! Sudoku of other sizes and with variant rules, and what a setter asks of it.

use insta::assert_snapshot;
use serde_json::Value;

use crate::common::{Folder, Run, arcwise, root};

fn sudoku(command: &str, puzzle: &str) -> Run {
    arcwise(&Vec::from_iter(["sudoku"].into_iter().chain(command.split(' '))), puzzle)
}

fn thermo() -> String {
    std::fs::read_to_string(root().join("instances/thermo.sudoku")).unwrap()
}

#[test]
fn check_gives_the_solution_the_difference_or_the_clues_that_collide() {
    let fewer = thermo().replace("4 . . . . .", ". . . . . .");
    let more = thermo() + "odd r1c6\nv r6c5 r6c4\n";
    let runs = [thermo(), fewer, more]
        .map(|it| sudoku("check - --candidates --unneeded", &it).to_string());
    assert_snapshot!(runs.join("\n"));
}

#[test]
fn there_are_28_200_960_grids_of_6x6() {
    let run = sudoku("solve - --count --limit 100000000", &".".repeat(36));
    assert_eq!(run.stdout, "28200960\n");
}

#[test]
fn a_link_is_a_file_to_every_command() {
    let (link, solution) =
        (sudoku("convert - --to link", &thermo()).stdout, sudoku("solve -", &thermo()).stdout);
    assert_eq!(sudoku(&format!("solve --unique {}", link.trim()), "").stdout, solution);
    assert_eq!(arcwise(&["count", link.trim()], "").stdout, "1\n");
    assert_eq!(
        sudoku("convert - --to text", &link).stdout,
        sudoku("convert - --to text", &thermo()).stdout
    );
    let encoded = sudoku("encode - --to cnf", &link).stdout;
    assert_eq!(arcwise(&["count", "-"], &encoded).stdout, "1\n");
    let (values, folder) =
        (arcwise(&["solve", "-"], &encoded).stdout, Folder::with(&[("a.cnf", &encoded)]));
    assert_eq!(
        folder.arcwise(&["sudoku", "decode", "a.cnf", "-", "--format", "line"], &values).stdout,
        solution
    );
    let solved = sudoku("convert - --to text --solved", &link).stdout;
    assert_eq!(sudoku("validate -", &solved).stdout, "true\n");
    assert_eq!(
        sudoku("validate -", &solved.replace("cage 7", "cage 8")).stdout,
        "false `cage 8 r4c4 r4c5` is broken\n"
    );
}

#[test]
fn explain_names_the_clues() {
    assert_snapshot!(arcwise(
        &["explain", "-"],
        "variant 4x4\ncage 3 r1c1 r1c2\ncage 4 r1c3 r1c4\n"
    ));
}

#[test]
fn a_rule_is_never_ignored() {
    let grid = "[[{},{},{},{}],[{},{},{},{}],[{},{},{},{}],[{},{},{},{}]]";
    let puzzles = [
        format!(r#"{{"size": 4, "grid": {grid}, "nabner": [{{"lines": [["R1C1", "R1C2"]]}}]}}"#),
        format!(r#"{{"size": 4, "grid": {grid}, "ruleset": "Corners are odd."}}"#),
        r#"{"puzzle": "1...............", "diagonal": true}"#.into(),
        "variant 4x4\ntermometer r1c1 r1c2\n".into(),
        "https://sudokupad.app/abcdefgh\n".into(),
    ];
    assert_snapshot!(puzzles.map(|it| sudoku("solve - --count", &it).to_string()).join("\n"));
}

#[test]
fn new_puzzles_are_unique_by_clauses_too() {
    for variant in ["classic", "killer", "jigsaw", "diagonal"] {
        let made = sudoku(&format!("puzzle --size 6 --variant {variant} --seed 1 --json"), "");
        let made = &serde_json::from_str::<Value>(&made.stdout).unwrap()["puzzles"][0];
        for form in ["puzzle", "link"] {
            let solved = sudoku("solve - --unique --engine sat", made[form].as_str().unwrap());
            assert_eq!(solved.stdout.trim(), made["solution"], "{variant} as a {form}");
        }
    }
}

#[test]
fn an_x_is_a_sum_of_ten() {
    let count = |clue| sudoku("solve - --count", &(thermo() + clue)).stdout;
    assert_eq!(["x r4c3 r4c4", "x r3c4 r3c5"].map(count), ["1\n", "0\n"]);
}
