//! The routes that watch a search.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::client::{Server, error};
use crate::common::arcwise;

const CHAIN: &str = "var A, B, C in 1..4\nA < B\nB < C";

fn request(problem: &Value, method: &Value, actions: &Value, from: usize, count: usize) -> Value {
    json!({"problem": problem, "method": method, "actions": actions, "from": from, "count": count})
}

fn all_steps(
    server: &Server,
    problem: &Value,
    method: &Value,
    actions: &Value,
    count: usize,
) -> Vec<Value> {
    let mut steps = Vec::new();
    loop {
        let answer = server.call("steps", request(problem, method, actions, steps.len(), count));
        assert_eq!(answer["queue"].is_array(), steps.is_empty(), "{answer}");
        steps.extend(answer["steps"].as_array().unwrap().iter().cloned());
        if answer["isLast"] == true {
            return steps;
        }
    }
}

#[test]
fn the_steps_are_the_events_of_trace_in_any_chunks_and_any_order() {
    let server = Server::start(&[]);
    let cases = [
        ("scheduling.model", json!({}), "--all"),
        ("sudoku.model", json!({}), "--all"),
        ("verify-satisfied.csp", json!({"algorithm": "backtracking"}), "--all --algorithm dfs"),
        (
            "australia.model",
            json!({"algorithm": "forward-checking", "varOrder": "random", "valueOrder": "halves", "seed": 3}),
            "--all --algorithm fc --var-order random --value-order halves --seed 3",
        ),
        (
            "queens.model",
            json!({"algorithm": "tabu", "seed": 1, "tabuTenure": 2}),
            "--algorithm tabu --seed 1 --tabu-tenure 2",
        ),
    ];
    for (name, method, flags) in cases {
        let command = format!("trace instances/{name} --json {flags}");
        let trace = arcwise(&command.split(' ').collect::<Vec<_>>(), "").stdout;
        let trace: Value = serde_json::from_str(&trace).unwrap();
        let (events, none) = (trace["events"].as_array().unwrap(), json!([]));
        let problem = &server.view(&server.sample(name))["problem"];
        let plain = |mut step: Value| {
            step.as_object_mut().unwrap().remove("flipped");
            step
        };
        for count in [7, 2000] {
            let steps = all_steps(&server, problem, &method, &none, count);
            assert_eq!(&steps.into_iter().map(plain).collect::<Vec<_>>(), events, "{name}");
        }
        for from in (0..events.len()).rev().step_by(events.len() / 5 + 1) {
            let mut answer = server.call("steps", request(problem, &method, &none, from, 1));
            assert_eq!(plain(answer["steps"][0].take()), events[from], "{name}");
        }
    }
}

#[test]
fn a_search_is_steered_by_hand() {
    let server = Server::start(&[]);
    let (problem, method) = (server.open(CHAIN), json!({}));
    let plain = all_steps(&server, &problem, &method, &json!([]), 1);
    let actions = json!([
        {"at": 0, "kind": "select", "rule": 1, "variable": 2},
        {"at": 1, "kind": "split", "variable": 0, "values": ["1", "3..4"]},
        {"at": 3, "kind": "abandon"},
    ]);
    let steps = all_steps(&server, &problem, &method, &actions, 1);
    assert_eq!(steps, all_steps(&server, &problem, &method, &actions, 100));
    assert_eq!(plain, all_steps(&server, &problem, &method, &json!([]), 100));
    let sentences: Vec<_> = steps.iter().map(|step| step["sentence"].as_str().unwrap()).collect();
    insta::assert_snapshot!(sentences.join("\n"));
}

#[test]
fn what_cannot_be_done_is_refused() {
    let server = Server::start(&[]);
    let (problem, far) = (server.open(CHAIN), u64::MAX);
    let split = |variable: u64, value| json!({"at": 0, "kind": "split", "variable": variable, "values": [value]});
    let cases = [
        (json!({}), json!([{"at": 0, "kind": "select", "rule": far, "variable": far}])),
        (
            json!({"algorithm": "dfs"}),
            json!([{"at": 0, "kind": "select", "rule": 0, "variable": 0}]),
        ),
        (json!({}), json!([split(far, "1")])),
        (json!({}), json!([split(0, "red")])),
        (json!({}), json!([split(0, "1..4")])),
        (json!({}), json!([split(0, "1"), split(1, "1")])),
        (json!({}), json!([{"at": 1, "kind": "abandon"}, {"at": 0, "kind": "abandon"}])),
        (json!({"algorithm": "tabu"}), json!([split(0, "1")])),
        (json!({"algorithm": "guessing"}), json!([])),
        (json!({"algorithm": "tabu", "moves": far}), json!([])),
        (json!({"algorithm": "tabu", "walkProbability": 2}), json!([])),
    ];
    let refusals = cases.map(|(method, actions)| {
        error(&server.call("steps", request(&problem, &method, &actions, 0, usize::MAX))).to_owned()
    });
    insta::assert_snapshot!(refusals.join("\n"));
    let past = |from| server.call("steps", request(&problem, &json!({}), &json!([]), from, 1));
    assert_eq!(past(100_000), json!({"steps": [], "isLast": true}));
    assert!(error(&past(usize::MAX)).starts_with("too many steps"));
}

#[test]
fn flips_add_up_to_the_conflicts_and_a_batch_repeats_the_same_runs() {
    let server = Server::start(&[]);
    let problem = &server.view(&server.sample("scheduling.model"))["problem"];
    for method in server.call("start", json!({}))["local"].as_array().unwrap() {
        let mut method = method.clone();
        (method["seed"], method["moves"]) = (5.into(), 300.into());
        let (steps, mut broken) =
            (all_steps(&server, problem, &method, &json!([]), 50), BTreeSet::new());
        for step in steps.iter().filter(|step| step["kind"] != "gave-up") {
            let flipped = step["flipped"].as_array().into_iter().flatten();
            broken = &broken ^ &flipped.map(Value::as_u64).collect();
            assert_eq!(step["conflicts"], broken.len(), "{step}");
        }
        let batch = json!({"problem": problem, "method": method, "seed": 5, "runs": 1});
        let run = &server.call("batch", batch)["runs"][0];
        assert_eq!(run["isSolved"], broken.is_empty());
        assert!(broken.is_empty() || run["moves"] == 300);
    }
}

#[test]
fn truth_tables_are_listed_and_reduced() {
    let server = Server::start(&[]);
    let problem = server.open("var a in {3, 1}\nvar b, c in 1..3\nvar d in 1..99999\nb < a\nd > 1");
    let table = |rule: u64| server.call("table", json!({"problem": problem, "rule": rule}));
    assert_eq!(table(0)["cells"], json!([true, false, true, false, false, false]));
    assert!(
        error(&table(1)).starts_with("too many rows") && error(&table(2)).contains("no such rule")
    );
    let request = json!({"problem": server.open("22: 3 1 2 0"), "values": [false, null, null]});
    let reduced = &server.call("reduce", request)["constraints"][0];
    assert_eq!(reduced["variables"], json!([2, 0, 1]));
    assert_eq!(reduced["steps"], json!([{"variable": 0, "value": false, "relation": 90}]));
    assert!(
        ["x2 xor x3", "x3 xor x2"].contains(&reduced["formula"].as_str().unwrap()),
        "{reduced}"
    );
}

#[test]
fn a_domain_with_a_unit_is_split_in_that_unit() {
    let server = Server::start(&[]);
    let problem = server.open("var at in 08:00..09:00\nvar p in 0.0000001..0.0000003");
    for (variable, values, part) in [
        (0, json!(["08:00..+29"]), "at in {08:00..08:29}"),
        (0, json!(["08:10", "08:30..08:31"]), "at in {08:10, 08:30, 08:31}"),
        (1, json!(["2e-7"]), "p = 0.0000002"),
    ] {
        let actions = json!([{"at": 0, "kind": "split", "variable": variable, "values": values}]);
        let answer = server.call("steps", request(&problem, &json!({}), &actions, 0, 1));
        let sentence = answer["steps"][0]["sentence"].as_str();
        assert!(sentence.is_some_and(|it| it.contains(&format!("try {part},"))), "{answer}");
    }
}
