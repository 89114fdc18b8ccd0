use insta::assert_snapshot;
use serde_json::Value;

use crate::common::Folder;
use crate::sudoku::{sudoku, transcript};

const SMALL: &str = "1.3. .4.1 2.4. .3.2";

#[test]
fn ratings() {
    let mixed = "1.3..4.12.4..3.2\n1234342121434312\n11..............\n1...............\n";
    assert_snapshot!(transcript(&[
        ("rate - --size 4", mixed),
        ("rate - --size 4 --json", mixed),
        ("rate - --steps", SMALL),
        ("rate - --steps --json", "1234 3421 2143 431."),
        ("rate -", &format!("{}\n", "0 ".repeat(36)).repeat(36)),
    ]));
}

#[test]
fn each_technique_has_its_sentence() {
    let puzzles = sudoku("puzzle -c 600 --difficulty hard --seed 1", "").stdout
        + &sudoku("puzzle --difficulty expert --seed 1", "").stdout;
    let steps = sudoku("rate - --steps", &puzzles).stdout;
    let mut first = std::collections::BTreeMap::new();
    for (_, step) in steps.lines().filter_map(|line| line.split_once(". ")) {
        first.entry(step.split(':').next()).or_insert(step);
    }
    assert_snapshot!(Vec::from_iter(first.into_values()).join("\n"));
}

#[test]
fn seeded_puzzles() {
    assert_snapshot!(transcript(&[
        ("puzzle -c 2 --seed 1", ""),
        ("puzzle -c 2 --seed 1 --size 4 --format grid", ""),
        ("puzzle --seed 1 --symmetry rotate --difficulty hard --format grid", ""),
        ("puzzle --seed 1 --size 4 --json", ""),
        ("puzzle --seed 1 --size 16", ""),
        ("puzzle -c 0", ""),
    ]));
}

#[test]
fn impossible_requests() {
    assert_snapshot!(transcript(&[
        ("puzzle --size 4 --difficulty hard", ""),
        ("puzzle --size 4 -c 100000", ""),
        ("puzzle --size 4 -c 100000 --symmetry mirror", ""),
        ("puzzle --size 36", ""),
        ("puzzle -c -1", ""),
        ("puzzle -c 10001 --format html", ""),
    ]));
}

#[test]
fn unseeded_runs_differ_and_the_stats_give_their_seed() {
    let make = |more: &str| -> Value {
        serde_json::from_str(&sudoku(&format!("puzzle --json --stats {more}"), "").stdout).unwrap()
    };
    let first = make("");
    assert_ne!(first["puzzles"], make("")["puzzles"]);
    assert_eq!(first["puzzles"], make(&format!("--seed {}", first["stats"]["seed"]))["puzzles"]);
}

#[test]
fn a_sheet_has_the_puzzles_and_then_their_solutions() {
    let sheet = sudoku("puzzle -c 5 --seed 2 --format html", "").stdout;
    let (puzzles, solutions) = sheet.split_once("<h1>Solutions").unwrap();
    let shown = |html: &str| -> String {
        let texts = html.split("</text>").filter(|part| part.contains("<text"));
        texts.filter_map(|part| part.chars().last()).collect()
    };
    let lines = sudoku("puzzle -c 5 --seed 2", "").stdout;
    assert_eq!(shown(puzzles), lines.replace(['.', '\n'], ""));
    assert_eq!(shown(solutions), sudoku("solve -", &lines).stdout.replace('\n', ""));
}

#[test]
fn a_timeout_is_unfinished_and_spares_an_older_file() {
    let folder = Folder::with(&[("old.txt", "old")]);
    let run = folder.arcwise(&["sudoku", "puzzle", "--timeout", "1e-9", "-o", "old.txt"], "");
    assert_eq!((run.code, folder.read("old.txt").as_str()), (3, "old"));
    assert_eq!(sudoku("rate - --timeout 1e-9", SMALL).code, 3);
    assert_eq!(folder.arcwise(&["sudoku", "puzzle", "-o", "old.txt"], "").code, 0);
    assert_eq!(folder.read("old.txt").len(), 82);
}

#[test]
fn puzzles_with_their_statistics_are_read_back() {
    let made = sudoku("puzzle -c 2 --seed 1234342121434312 --stats", "").stdout;
    let run = sudoku("solve - --unique", &made);
    assert_eq!((run.code, run.stdout.lines().count()), (0, 2), "{made}\n{run}");
}
