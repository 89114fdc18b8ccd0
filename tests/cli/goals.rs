//! Goals in order, and the flags that choose which solutions are listed or counted.

use insta::assert_snapshot;
use serde_json::{Value, json};

use crate::common::{Folder, arcwise};

const TRIP: &str = "var hours in 1 h..4 h by 30 min\nvar fare in 5.00..20.00\nvar seat in 1..2\n\
    hours >= 3 h or fare >= 12.50\nminimize fare, then hours";

/// Runs each command in turn. Its words are set apart by spaces, and `~` stands for a space within one.
pub(crate) fn session(folder: &Folder, commands: &[&str]) -> String {
    let run = |command: &&str| {
        let words = Vec::from_iter(command.split(' ').map(|word| word.replace('~', " ")));
        let mut run = folder.arcwise(&Vec::from_iter(words.iter().map(String::as_str)), "");
        // How the search gets there is not the point.
        let lines = run.stdout.split_inclusive('\n').filter(|line| !line.starts_with("o "));
        run.stdout = lines.collect();
        format!("$ {}\n{run}\n\n", words.join(" "))
    };
    commands.iter().map(run).collect()
}

#[test]
fn each_goal_has_its_value_bound_and_proof_in_its_unit() {
    let folder = Folder::with(&[("trip.model", &format!("{TRIP}\nseat = 1"))]);
    assert_snapshot!(session(
        &folder,
        &[
            "solve trip.model -j 1",
            "solve trip.model -j 1 --json",
            "solve trip.model -j 1 --better-than 5",
            "solve trip.model -j 1 --better-than 5.001",
            "solve trip.model -j 1 --target 2~h",
            "solve trip.model -j 1 --target soon",
            "explain trip.model -j 1 --why-not hours~=~2~h",
            "explain trip.model -j 1 --why-not hours~=~4~h",
        ]
    ));
    let run = folder.arcwise(&["solve", "trip.model", "--check"], "");
    assert!(run.stdout.contains("c goal 1: 5.00, certified\nc goal 2: 3 h, certified\n"), "{run}");
}

#[test]
fn an_unproved_goal_keeps_the_answer_from_being_an_optimum() {
    let model = "var m[1..16] in 0..900\nvar y in 1..9\nincreasing(m)\nm[1] < m[2]\n\
        all_different(m[j] - m[i] for i in 1..16, j in i + 1..16)\n";
    for (goals, open) in
        [("minimize m[16], then maximize y", 0), ("maximize y, then minimize m[16]", 1)]
    {
        let run = arcwise(&["solve", "-", "--stall", "0.2", "--json"], &format!("{model}{goals}"));
        let answer: Value = serde_json::from_str(&run.stdout).unwrap();
        assert_eq!(
            (run.code, &answer["status"], &answer["stopped"]),
            (3, &json!("SATISFIABLE"), &json!("stall"))
        );
        assert_eq!(answer["goals"][open]["proved"], false);
        assert_eq!(answer["goals"][1 - open]["bound"], 9);
        assert_eq!(answer["objective"], answer["goals"][0]["value"]);
    }
}

#[test]
fn solutions_are_chosen_by_their_goals_and_variables() {
    let folder = Folder::with(&[
        ("trip.model", TRIP),
        ("rows.model", "var x[{a, b}, 1..2] in 1..2\nx[a, 1] < x[b, 2]"),
        ("pair.cnf", "p cnf 3 1\n1 2 0"),
    ]);
    assert_snapshot!(session(
        &folder,
        &[
            "solve trip.model --optimal -j 1",
            "solve trip.model --optimal --unique -j 1",
            "solve trip.model --optimal --unique --distinct hours,fare -j 1",
            "count trip.model --optimal",
            "count trip.model --distinct hours",
            "count trip.model --limit 10",
            "count trip.model --optimal --limit 10 --json",
            "count rows.model --distinct x[a]",
            "count rows.model --distinct x[*,2] --distinct x[a..b,..1]",
            "count rows.model --distinct x[c]",
            "count rows.model --distinct x[a,1,1]",
            "count trip.model --distinct huors",
            "count rows.model --optimal",
            "count rows.model --distinct x --part 1/2",
            "count pair.cnf --distinct x1,x2",
            "count pair.cnf --limit 7",
            "solve pair.cnf --unique --json -j 1",
        ]
    ));
}
