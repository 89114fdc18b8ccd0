//! Edits from the canvas.

use serde_json::{Value, json};

use super::client::{Server, draft, error};

const MODEL: &str = "# A heading.
var a, b, c in 1..3 # three alike
var q[1..2] in 1..3
let few = 1..2

# The rules.
\"a is {1 + 0}st\": (a) < b # kept
b !=
    c
q[a] != c for a in 1..2
";

fn edit(server: &Server, draft: &Value, edit: Value) -> Value {
    server.call("edit", json!({"draft": draft, "edit": edit}))
}

fn add(name: &str, domain: &str) -> Value {
    json!({"kind": "add-variable", "name": name, "domain": domain, "position": [10.04, -20]})
}

fn change(variable: u64, name: &str, domain: &str) -> Value {
    json!({"kind": "change-variable", "variable": variable, "name": name, "domain": domain})
}

/// The lines that an edit of `MODEL` removes and adds, or why it is refused.
fn outcome(server: &Server, request: Value) -> String {
    let answer = edit(server, &draft("m.model", MODEL), request.clone());
    let Some(text) = answer["draft"]["text"].as_str() else {
        return format!("{request}\n  ! {}\n", error(&answer));
    };
    let only = |sign, one: &str, other: &str| -> String {
        let lines = (1..).zip(one.lines()).filter(|(_, line)| other.lines().all(|it| it != *line));
        lines.map(|(number, line)| format!("  {sign}{number} {line}\n")).collect()
    };
    format!("{request}\n{}{}", only('-', MODEL, text), only('+', text, MODEL))
}

#[test]
fn edits_change_no_more_of_the_text_than_they_must() {
    let server = Server::start(&[]);
    let rule = |text, label| json!({"kind": "add-rule", "text": text, "label": label});
    let reword = |rule, text, label| json!({"kind": "change-rule", "rule": rule, "text": text, "label": label});
    let edits = [
        add("<img src=x onerror=alert(1)>", "bool"),
        add("in", "few"),
        add("few", "1..2"),
        add(" ", "1..2"),
        change(0, "first `one`", "1..3"),
        change(1, "b", "2 3"),
        change(1, "c", "1..3"),
        change(3, "r", "1..3"),
        change(u64::MAX, "r", "1..3"),
        json!({"kind": "place-variable", "variable": 2, "position": [1, 2]}),
        json!({"kind": "remove-variable", "variable": 0}),
        json!({"kind": "remove-variable", "variable": 1}),
        json!({"kind": "remove-variable", "variable": 2}),
        rule("a + b = c", "\"sum\" {x}"),
        rule("a <", ""),
        rule("a < b\nb < c", ""),
        rule("var d in 1..2", ""),
        rule("a < z", ""),
        reword(0, "a > b", "a is 1st"),
        reword(0, "(a) < b", ""),
        reword(1, "b != c", "apart"),
        reword(2, "a > b", ""),
        json!({"kind": "remove-rule", "rule": 1}),
        json!({"kind": "remove-rule", "rule": 9}),
    ];
    insta::assert_snapshot!(edits.map(|request| outcome(&server, request)).concat());
}

#[test]
fn a_domain_is_read_as_a_person_types_it() {
    let server = Server::start(&[]);
    let domains = [
        "1..4",
        "-2 .. len(q)",
        "1, 2, 5",
        "1 2 3",
        "7",
        "1..3, 7",
        "{1..3, 7}",
        "red, green, dark blue",
        "red green",
        "a, few, v, sum, if, 2",
        "{a, z}",
        "{x, \"y, z\"}",
        "true, false",
        "",
        "1.5, 2",
        "1..",
        "1..2 # no",
        "1..2\nfalse",
        "1..99999, 0",
    ];
    let written = domains.map(|domain| {
        let answer = edit(&server, &draft("m.model", MODEL), add("v", domain));
        let written = answer["view"]["network"]["variables"][5]["written"].as_str();
        format!("{domain:?} -> {}", written.unwrap_or_else(|| error(&answer)))
    });
    insta::assert_snapshot!(written.join("\n"));
}

#[test]
fn places_follow_their_nodes() {
    let server = Server::start(&[]);
    let mut draft = draft("m.model", "var a, b in 1..3\na < b\nb > 1\nb > 1\n");
    draft["places"] = json!({"variable a": [1, 1], "rule a < b": [2, 2], "rule b > 1 #2": [3, 3], "rule gone": [4, 4]});
    let renamed = edit(&server, &draft, change(0, "z", "1..3"))["draft"].take();
    let places =
        json!({"variable z": [1.0, 1.0], "rule z < b": [2.0, 2.0], "rule b > 1 #2": [3.0, 3.0]});
    assert_eq!(renamed["places"], places);
    let fewer = edit(&server, &renamed, json!({"kind": "remove-rule", "rule": 1}))["draft"].take();
    let last =
        edit(&server, &fewer, json!({"kind": "remove-variable", "variable": 0}))["draft"].take();
    assert_eq!(last["places"], json!({"rule b > 1": [3.0, 3.0]}));
    let empty = edit(&server, &last, json!({"kind": "remove-variable", "variable": 0}));
    assert_eq!((&empty["draft"]["text"], &empty["view"]["variables"]), (&json!(""), &json!(0)));
}

#[test]
fn another_format_becomes_a_model_with_the_same_nodes() {
    let server = Server::start(&[]);
    let xml = "<CSP><VARIABLE TYPE=\"String\"><NAME>1 across</NAME><VALUE>ant</VALUE><VALUE>big</VALUE>\
        <PROPERTY>position = (1.0, 2.0)</PROPERTY></VARIABLE>\
        <VARIABLE TYPE=\"String\"><NAME>D</NAME><VALUE>bus</VALUE><VALUE>has</VALUE></VARIABLE>\
        <CONSTRAINT TYPE=\"Crossword\"><GIVEN>1 across</GIVEN><GIVEN>D</GIVEN><ARGS>1 1</ARGS>\
        <PROPERTY>position = (3.0, 4.0)</PROPERTY></CONSTRAINT></CSP>";
    let xml = draft("words.xml", xml);
    let answer = edit(&server, &xml, json!({"kind": "convert"}));
    let (old, new) = (&server.view(&xml)["network"], &answer["view"]["network"]);
    for member in ["scope", "written"] {
        assert_eq!(old["rules"][0][member], new["rules"][0][member]);
    }
    insta::assert_snapshot!(format!("{:#}", answer["draft"]));
}

#[test]
fn a_puzzle_goes_into_the_model_or_starts_one() {
    let server = Server::start(&[]);
    let puzzle =
        |draft: &Value, text: &str| edit(&server, draft, json!({"kind": "puzzle", "text": text}));
    let mut small = puzzle(&draft("m.model", MODEL), "1.3..4.12.4..3.2");
    assert_eq!(small["view"]["network"]["board"]["size"], 4);
    small["draft"]["text"] =
        format!("{}# Mine.\n", small["draft"]["text"].as_str().unwrap()).into();
    let large = puzzle(&small["draft"], &format!("5{}", ".".repeat(80)));
    assert_eq!(large["view"]["network"]["board"]["clues"][0], 5);
    assert!(large["draft"]["text"].as_str().unwrap().ends_with("# Mine.\n"));
    assert!(error(&puzzle(&small["draft"], &".".repeat(256))).contains("4x4 or 9x9"));
}
