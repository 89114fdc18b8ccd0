//! Showing how far an optimisation has come, and ending it early.

use serde_json::Value;

use crate::common::arcwise;

/// A first solution comes at once, and a proof never.
const RULER: &[&str] = &["solve", "instances/golomb.model", "--set", "marks=16"];

fn json(args: &[&str], flags: &[&str], stdin: &str) -> Value {
    let run = arcwise(&[args, flags, &["--json"]].concat(), stdin);
    assert_eq!(run.code, 3, "{run}");
    serde_json::from_str(&run.stdout).unwrap()
}

#[test]
fn each_early_stop_says_why_and_claims_no_optimum() {
    for (flag, value, phrase) in [
        ("gap", "99%", "reached the gap"),
        ("target", "1000", "reached the target"),
        ("stall", "0.01", "stalled"),
    ] {
        let flags = [&format!("--{flag}"), value];
        let answer = json(RULER, &flags, "");
        assert_eq!([&answer["status"], &answer["stopped"]], ["SATISFIABLE", flag]);
        let [objective, bound, gap] =
            ["objective", "bound", "gap"].map(|key| answer[key].as_f64().unwrap());
        assert!(
            answer["complete"] == false && (gap - (objective - bound) / objective).abs() < 1e-9
        );
        let run = arcwise(&[RULER, &flags].concat(), "");
        let last = run.stdout.lines().last().unwrap();
        assert!(last.starts_with(&format!("c {phrase}: no solution is better than ")), "{run}");
        assert!(run.stdout.contains("\ns SATISFIABLE\n") && run.stderr.is_empty(), "{run}");
    }
}

#[test]
fn max_csp_stops_early_too() {
    let pairs =
        (1..=60).flat_map(|a| (1..a).map(move |b| format!("102 {}: {a} {b} 0\n", 1 + a * b % 7)));
    let text: String = pairs.collect();
    for engine in ["auto", "sat"] {
        let answer =
            json(&["solve", "-", "--max", "--engine", engine], &["--stall", "0.01"], &text);
        assert_eq!(answer["stopped"], "stall");
    }
    let answer = json(&["solve", "-", "--max"], &["--target", "3000"], &text);
    assert!(answer["stopped"] == "target" && answer["objective"].as_i64() >= Some(3000));
}

#[test]
fn progress_goes_to_the_standard_error_alone() {
    let args = ["solve", "instances/golomb.model", "--set", "marks=5", "-j", "1"];
    let run = arcwise(&[&args[..], &["--progress"]].concat(), "");
    assert_eq!(run.stdout, arcwise(&args, "").stdout);
    assert!(run.stderr.ends_with(" s: objective 11, bound 11, gap 0.00%\n"), "{run}");
}

#[test]
fn flags_that_cannot_act_are_refused() {
    let best = "var x in 1..9\nminimize x";
    for (text, flags, words) in [
        ("var x in 1..9", &["--gap", "1%"][..], "an objective, a wish or --max"),
        (best, &["--all", "--target", "3"], "an objective, a wish or --max"),
        (best, &["--gap", "5"], "write 5% for a percentage"),
        (best, &["--gap=-1%"], "1%"),
        (best, &["--stall", "0"], "above 0"),
        (best, &["--better-than", "9223372036854775807"], "could overflow"),
        ("170: 1 0", &["--max", "--better-than", "0"], "on a model"),
    ] {
        let run = arcwise(&[&["solve", "-"], flags].concat(), text);
        assert!(run.code == 2 && run.stderr.contains(words), "{run}");
    }
}
