//! The limits that can be reached quickly, each at its edge. The others have unit tests.

use serde_json::{Value, json};

use super::client::{Server, draft, error};

fn solve(server: &Server, text: &str, seconds: f64) -> Value {
    server.call("solve", json!({"problem": server.open(text), "job": "", "seconds": seconds}))
}

#[test]
fn the_page_is_told_the_limits() {
    assert_eq!(
        Server::start(&[]).call("start", json!({}))["limits"],
        json!({"textBytes": 16 << 20, "seconds": 600, "steps": 200_000, "tableRows": 10_000, "reducedRules": 100_000})
    );
}

#[test]
fn data_counts_towards_the_size_of_a_problem() {
    let (server, text) = (Server::start(&[]), "var a in bool");
    let open = |bytes: usize| {
        let mut draft = draft("m.model", text);
        draft["data"]["unused.csv"] = "x".repeat(bytes - text.len()).into();
        server.call("open", json!({"draft": draft}))
    };
    assert_eq!(open(16 << 20)["view"]["variables"], 1);
    assert!(error(&open((16 << 20) + 1)).ends_with("the limit is 16,777,216"));
}

#[test]
fn a_network_past_any_limit_is_solved_but_not_drawn_or_stepped() {
    let server = Server::start(&[]);
    let variables = |count| format!("var x[1..{count}] in 1..2");
    let rules = |count| format!("var x in 0..2000\nx != i for i in 1..{count}");
    let arcs = "var x[1..100] in 1..2\nsum(x) != i for i in 1..60\n";
    for (most, more) in [
        (variables(500), variables(501)),
        (rules(1500), rules(1501)),
        (arcs.into(), format!("{arcs}x[1] = 1")),
    ] {
        assert!(server.view(&draft("m.model", &most))["network"].is_object(), "{most}");
        let view = server.view(&draft("m.model", &more));
        assert_eq!(view["network"], Value::Null, "{more}");
        let steps = json!({"problem": view["problem"], "method": {}, "from": 0, "count": 1});
        assert!(error(&server.call("steps", steps)).contains("too large to draw"));
        assert_eq!(solve(&server, &more, 600.0)["status"], "SATISFIABLE");
    }
}

#[test]
fn a_solve_that_is_out_of_time_answers_with_what_it_has() {
    let answer = solve(&Server::start(&[]), super::solve::ENDLESS, 1e-300);
    assert_eq!((&answer["status"], &answer["complete"]), (&json!("UNKNOWN"), &json!(false)));
}

#[test]
fn a_truth_table_has_its_most_rows() {
    let server = Server::start(&[]);
    let table = |rows: usize| {
        let problem = server.open(&format!("var a in 1..{rows}\na > 1"));
        server.call("table", json!({"problem": problem, "rule": 0}))
    };
    assert_eq!(table(10_000)["cells"].as_array().unwrap().len(), 10_000);
    assert_eq!(error(&table(10_001)), "too many rows in a truth table: the limit is 10,000");
}

#[test]
fn a_range_within_a_typed_list_has_its_most_values() {
    let server = Server::start(&[]);
    let add = |domain| {
        let edit =
            json!({"kind": "add-variable", "name": "a", "domain": domain, "position": [0, 0]});
        server.call("edit", json!({"draft": draft("m.model", ""), "edit": edit}))
    };
    assert!(add("1..10000, 0")["draft"]["text"].as_str().unwrap().contains(" 9999, 10000, 0}"));
    assert!(error(&add("1..10001, 0")).ends_with("the limit is 10,000"));
}

#[test]
fn a_long_list_of_rules_is_cut_and_its_total_given() {
    let server = Server::start(&[]);
    let chain: String = (1..1000).map(|var| format!("-{var} {} 0\n", var + 1)).collect();
    for (list, text) in [
        ("broken", "var a in bool\nnot a\nprefer a for i in 1..1001".into()),
        ("conflict", format!("p cnf 1000 1001\n1 0\n{chain}-1000 0\n")),
        ("repair", "var a in 1..2\na > 2 for i in 1..1001".into()),
    ] {
        let answer = solve(&server, &text, 600.0);
        assert_eq!(answer[list].as_array().unwrap().len(), 1000, "{list}");
        assert_eq!(answer["totals"][list], 1001, "{list}");
    }
}
