//! Long arrays, long schedules and large numbers. Work is counted by failures, and never timed.

use serde_json::Value;

use crate::common::arcwise;

fn solve(text: &str, flags: &[&str]) -> Value {
    let run = arcwise(&[&["solve", "-", "-j", "1", "--json", "--stats"], flags].concat(), text);
    assert!(run.code <= 1, "{text}\n{run}");
    serde_json::from_str(&run.stdout).unwrap()
}

const TASKS: &str =
    "let n = 3000\nvar s[1..n] in 0..10 * n\nlet d = [1 + i * 7 mod 9 for i in 1..n]\n";
const CREW: &str = "cumulative(s, d, [1 + i * 5 mod 4 for i in 1..n], 6)";

#[test]
fn the_engine_places_thousands_of_tasks_without_a_failure() {
    for rules in [
        "no_overlap(s, d)",
        CREW,
        &format!("{CREW}\ncumulative(s, d, [1 + i * 3 mod 7 for i in 1..n], 9)"),
        "no_overlap(s, d)\ns[i] >= i * 7919 mod (9 * n) for i in 1..n",
        "var m[1..n] in 1..3\ncumulative(s, d, [m[i] = k for i in 1..n], 1) for k in 1..3\nmax(s) <= 2 * n",
    ] {
        let answer = solve(&format!("{TASKS}{rules}"), &["--engine", "cp"]);
        assert!(
            answer["status"] == "SATISFIABLE" && answer["stats"]["failures"].is_null(),
            "{rules}"
        );
    }
}

#[test]
fn a_long_schedule_with_too_little_time_is_refuted() {
    for rule in ["no_overlap(s, d)", CREW] {
        let answer = solve(&format!("{TASKS}{rule}\nmax(s) <= n"), &["--check"]);
        assert!(answer["status"] == "UNSATISFIABLE" && answer["certified"] == true, "{rule}");
    }
}

#[test]
fn the_best_items_of_a_long_array_are_found() {
    let text = "let n = 30010\nlet cost = [i * 7919 mod 30011 for i in 1..n]\nvar t[1..2] in 1..n\n\
        all_different(t)\nminimize cost[t[1]] + cost[t[2]]";
    let answer = solve(text, &["--check"]);
    assert!(answer["objective"] == 3 && answer["certified"] == true, "{answer}");
}

#[test]
fn large_terms_that_cancel_are_no_overflow() {
    let times = "let epoch = 1800000000000\nvar t, u in epoch..epoch + 600\n";
    for (rules, best) in [
        ("minimize (t - epoch) * 1000000", 0i64),
        ("maximize (t - epoch) * 1000000000 + (u - epoch) * 1000000000", 1_200_000_000_000),
        ("t >= u + 7\nminimize 1000000000 * t - 1000000000 * u", 7_000_000_000),
        ("(t - u) * 1000000000 <= -5000000000\nminimize u - epoch", 5),
        ("maximize (t - epoch) * (t - epoch)", 360_000),
        ("t > u\nminimize abs(t - u) * 1000000", 1_000_000),
    ] {
        for engine in ["auto", "sat"] {
            let answer = solve(&format!("{times}{rules}"), &["--check", "--engine", engine]);
            assert!(
                answer["objective"] == best && answer["certified"] == true,
                "{rules}: {answer}"
            );
        }
        let written = arcwise(&["convert", "-", "--to", "model"], &format!("{times}{rules}"));
        assert_eq!(solve(&written.stdout, &[])["objective"], best, "{written}");
    }
    let run = arcwise(&["solve", "-"], &format!("{times}minimize (t + u) * 1000000"));
    assert!(run.code == 2 && run.stderr.contains("could overflow"), "{run}");
}
