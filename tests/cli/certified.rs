//! What `--check` says of a model's "no" and of its optimum.

use serde_json::Value;

use crate::common::arcwise;

const NO: &str =
    "var x[1..6] in 1..5\nx[i] + i != x[j] + j and x[i] != x[j] for i in 1..6, j in i + 1..6";
const BEST: &str = "var x[1..3] in 0..9\n3 * x[1] + 5 * x[2] + 7 * x[3] >= 23\n\
    minimize 2 * x[1] + 3 * x[2] + 5 * x[3]";

/// The remarks of the text, and the JSON.
fn solved(text: &str, flags: &[&str]) -> (String, Value) {
    let [plain, json] = [&[][..], &["--json"]]
        .map(|form| arcwise(&[&["solve", "-", "-j1"], flags, form].concat(), text));
    assert_eq!((plain.code, plain.stderr.as_str()), (json.code, ""));
    let remarks: Vec<&str> = plain.stdout.lines().filter(|line| line.starts_with("c ")).collect();
    (remarks.join("\n"), serde_json::from_str(&json.stdout).unwrap())
}

#[test]
fn a_no_and_an_optimum_are_certified_only_when_checked() {
    let shop =
        std::fs::read_to_string(crate::common::root().join("instances/jobshop.model")).unwrap();
    let shop = shop.replace("jobshop.json", "instances/jobshop.json");
    for (text, status, objective) in [
        (NO, "UNSATISFIABLE", None),
        (BEST, "OPTIMUM FOUND", Some(14)),
        (&shop, "OPTIMUM FOUND", Some(55)),
    ] {
        for (flags, is_checked) in [(&["--check"][..], true), (&[], false)] {
            let (remarks, json) = solved(text, flags);
            assert_eq!(
                (json["status"].as_str(), json["objective"].as_i64()),
                (Some(status), objective)
            );
            assert_eq!(json["certified"], is_checked);
            assert_eq!(remarks.starts_with("c certified by checking "), is_checked, "{remarks}");
        }
    }
}

#[test]
fn a_bound_short_of_the_optimum_is_not_certified_and_the_text_says_why() {
    let ruler = "var m[1..16] in 0..999\nm[i] < m[i + 1] for i in 1..15\n\
        all_different(m[j] - m[i] for i in 1..16, j in i + 1..16)\nminimize m[16]";
    // No search proves this optimum, and a slow machine is given the time that it needs for a first solution.
    let (remarks, json) = (0..10)
        .map(|doublings| (0.25 * f64::from(1 << doublings)).to_string())
        .map(|seconds| solved(ruler, &["--check", "--timeout", &seconds]))
        .find(|(remarks, json)| remarks.contains("is better than") && json["status"] != "UNKNOWN")
        .unwrap();
    assert!(json["status"] == "SATISFIABLE" && json["certified"] == false, "{json}");
    assert!(remarks.contains("\nc not certified: the solution is verified, but"), "{remarks}");
}
