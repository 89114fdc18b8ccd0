use insta::assert_snapshot;

use crate::common::{Folder, arcwise, command};

const CHAIN: &str = "p cnf 4 5\n-2 3 0\n3 4 0\n-1 2 0\nc the facts\n1 0\n-3 0\n";
const ODD_CYCLE: &str = "102: 1 2 0\n22: 3 4 5 0\n102: 2 3 0\n102: 1 3 0\n";
const ONE_IN_THREE: &str = "22: 1 2 3 0\n238: 3 4 0\n";

fn transcript(runs: &[(&str, &[&str])]) -> String {
    let show = |&(text, flags): &(&str, &[&str])| {
        let args = [&["explain", "-", "-j", "1"], flags].concat();
        format!("$ {}\n{}", args.join(" "), arcwise(&args, text))
    };
    runs.iter().map(show).collect::<Vec<_>>().join("\n")
}

#[test]
fn conflicts_and_solutions() {
    assert_snapshot!(transcript(&[
        (CHAIN, &[]),
        (CHAIN, &["--json"]),
        (ODD_CYCLE, &[]),
        ("p cnf 1 2\n1 0\n0\n", &[]),
        ("170: 1 0\n", &[]),
        ("170: 1 0\n", &["--json"]),
    ]));
}

#[test]
fn why_not() {
    assert_snapshot!(transcript(&[
        (ONE_IN_THREE, &["--why-not", "x1 = 1, x4=false"]),
        (ONE_IN_THREE, &["--why-not", "-3", "--why-not", "x4 != 1"]),
        (ONE_IN_THREE, &["--why-not", "-3 2 0"]),
        (ONE_IN_THREE, &["--why-not", "1 -1"]),
        (ONE_IN_THREE, &["--why-not", "x5"]),
        (ONE_IN_THREE, &["--why-not", "x1 = 2"]),
        (ONE_IN_THREE, &["--why-not", ""]),
    ]));
}

#[test]
fn a_timeout_before_the_verdict_blames_nothing() {
    let folder = Folder::with(&[]);
    let mut child = command(folder.path(), &["explain", "-", "--timeout", "0.05"]).spawn().unwrap();
    let _open_pipe = child.stdin.take();
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.stdout, b"s UNKNOWN\nc timed out\n");
    assert_eq!(output.status.code(), Some(3));
}

const MEETINGS: &str = "var at[1..3] in 1..3\nvar room in {hall, attic}\n\
    \"{m} comes before the next\": at[m] < at[m + 1] for m in 1..2\n\
    room = hall implies at[1] > 1\n";
const WISHES: &str = "var x, y in 1..4\nx < y\n\"early\": prefer y <= 2 weight 3\nmaximize x\n";

#[test]
fn models() {
    let two_conflicts = "var x, y in 1..3\nx > 2\nx < 2\ny = 7\nprefer x = 9\n";
    assert_snapshot!(transcript(&[
        (MEETINGS, &[]),
        (two_conflicts, &[]),
        (two_conflicts, &["--json"]),
        ("var x in 1..0\n", &[]),
        ("var x in 0..3\nx < 1\nminimize 6 div x\n", &[]),
    ]));
}

#[test]
fn why_not_a_rule() {
    let cspif = arcwise(&["convert", "-", "--to", "xml"], "var x, y in 1..3\nx < y\n").stdout;
    assert_snapshot!(transcript(&[
        (MEETINGS, &["--why-not", "room = hall"]),
        (MEETINGS, &["--why-not", "room = attic", "--why-not", "at[2] = 2"]),
        (MEETINGS, &["--why-not", "at[1] = 4"]),
        (MEETINGS, &["--why-not", "rom = hall"]),
        (WISHES, &["--why-not", "x = 2"]),
        (WISHES, &["--why-not", "x = 2", "--json"]),
        (&cspif, &["--why-not", "x = 3"]),
    ]));
}

#[test]
fn a_clique_is_found_among_other_clashes() {
    assert_snapshot!(arcwise(&["explain", "instances/exams.model", "-j", "1"], ""));
}

#[test]
fn every_rule_of_a_pigeonhole_is_needed() {
    let run = arcwise(&["explain", "instances/crowded.model"], "");
    assert_eq!(run.stdout.lines().filter(|line| line.starts_with("instances/")).count(), 105);
}

#[test]
fn why_not_says_when_the_question_is_beside_the_point() {
    for (rules, is_said) in [("y = 1\ny = 2", true), ("y = 1\nx = y", false)] {
        let text = transcript(&[(&format!("var x, y in 1..3\n{rules}"), &["--why-not", "x = 3"])]);
        assert_eq!(text.contains("there is no solution anyway"), is_said, "{text}");
    }
}

#[test]
fn a_shortage_is_put_into_numbers() {
    let ward = "var s[1..20, 1..28] in {E, L, N, off}\nlet need = keyed([E, L, N], [5, 5, 3])\n\
        \"cover {k} {d}\": count(s[i, d] = k for i in 1..20) >= need[k] for d in 1..28, k in [E, L, N]\n\
        \"contract {i}\": count(s[i, d] != off for d in 1..28) <= 17 for i in 1..20";
    let run = arcwise(&["explain", "-", "-j", "1"], ward);
    assert!(
        run.code == 1 && run.stdout.contains("\nc cover needs 364, and contract allows 340\n"),
        "{run}"
    );

    let on_call = "var on[1..5, 1..21] in bool\n\"days\": count(on[*, d]) = 1 for d in 1..21";
    let asked = "all(count(on[n, *]) <= 4 for n in 1..5)";
    let run = arcwise(&["explain", "-", "-j", "1", "--json", "--why-not", asked], on_call);
    let answer: serde_json::Value = serde_json::from_str(&run.stdout).unwrap();
    let sentence = format!("days need 21, and `{asked}` allows 20");
    assert_eq!(
        answer["shortfall"],
        serde_json::json!({"sentence": sentence, "needed": 21, "allowed": 20, "needing": [2], "allowing": [0]})
    );
}
