//! Importing and exporting.

use std::io::Write;

use base64::Engine;
use serde_json::{Value, json};

use super::client::{Server, draft, error};
use crate::common::arcwise;

fn import(server: &Server, files: &[(&str, &[u8])]) -> Value {
    let encoded = |bytes| base64::engine::general_purpose::STANDARD.encode(bytes);
    let files = files.iter().map(|&(name, bytes)| json!({"name": name, "bytes": encoded(bytes)}));
    server.call("import", json!({"files": files.collect::<Value>()}))
}

fn packed(bytes: &[u8]) -> Vec<u8> {
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), Default::default());
    gzip.write_all(bytes).unwrap();
    gzip.finish().unwrap()
}

/// Where each node of a draft stands, with the variables first.
fn positions(server: &Server, draft: &Value) -> Value {
    let network = &server.view(draft)["network"];
    let nodes =
        ["variables", "rules"].into_iter().flat_map(|kind| network[kind].as_array().unwrap());
    let place = |node: &Value| {
        draft["places"].get(node["key"].as_str().unwrap()).unwrap_or(&node["position"]).clone()
    };
    nodes.map(place).collect()
}

#[test]
fn positions_survive_saving_in_both_formats() {
    let server = Server::start(&[]);
    let mut draft =
        draft("m.model", "var a in 1..3 at (9, 9) # alone\nvar b, q[1..2] in 1..3\na < b\n");
    draft["places"] = json!({"variable a": [1, -1], "variable b": [2, 2.5], "variable q[2]": [3, 3], "rule a < b": [4, 4]});
    let expected = json!([[1.0, -1.0], [2.0, 2.5], null, [3.0, 3.0], [4.0, 4.0]]);
    let save = |draft: &Value, to: &str| {
        let text = server.call("export", json!({"draft": draft, "to": to}))["text"]
            .as_str()
            .unwrap()
            .to_owned();
        let again = import(&server, &[(&format!("saved.{to}"), text.as_bytes())])["draft"].take();
        assert_eq!(positions(&server, &again), expected, "{text}");
        (text, again)
    };
    let (text, again) = save(&draft, "model");
    assert_eq!(save(&again, "model").0, text);
    assert!(!again["text"].as_str().unwrap().contains("# at"));
    save(&save(&draft, "xml").1, "model");
    insta::assert_snapshot!(text);
}

#[test]
fn an_export_is_what_convert_writes() {
    let (server, text) = (Server::start(&[]), "var a, b in 1..3\na < b\nprefer a = 2");
    for to in ["csp", "cnf", "xml"] {
        let answer = server.call("export", json!({"draft": draft("m.model", text), "to": to}));
        let run = arcwise(&["convert", "-", "--to", to], text);
        assert_eq!(answer["text"], run.stdout);
        assert_eq!(format!("warning: {}\n", answer["notes"][0].as_str().unwrap()), run.stderr);
    }
}

#[test]
fn files_are_told_apart_and_decoded() {
    let server = Server::start(&[]);
    let model = packed(b"# caf\xE9\r\ndata n from \"n.json\"\r\nvar x[1..n] in bool");
    let answer = import(&server, &[("n.json", b"{\"n\": 3}"), ("m.model.gz", &model)]);
    assert_eq!(server.view(&answer["draft"])["description"], "café");
    assert_eq!(answer["draft"]["name"], "m.model");
    let alone = import(&server, &[("n.csv", b"n\n3\n")]);
    assert_eq!(alone, json!({"draft": null, "data": {"n.csv": "n\n3\n"}, "notes": []}));
    let sudoku = import(&server, &[("two.csv", b"1.3..4.12.4..3.2\n1.3..4.12.4..3..\n")]);
    assert_eq!(server.view(&sudoku["draft"])["network"]["board"]["size"], 4);
    assert_eq!(sudoku["notes"], json!(["this is the first of the puzzles in two.csv"]));
    assert_eq!(import(&server, &[("bad.model", b"var x in")])["draft"]["text"], "var x in\n");
    let refused = |files: &[(&str, &[u8])]| error(&import(&server, files)).to_owned();
    assert!(
        refused(&[("a.model", b"var x in bool"), ("b.csp", b"170: 1 0")])
            .contains("one problem at a time")
    );
    assert!(refused(&[("letter.txt", b"Dear reader,")]).contains("not a problem in any format"));
    for filler in [b'\n', b'x'] {
        assert!(
            refused(&[("big.cnf.gz", &packed(&vec![filler; 17 << 20]))])
                .starts_with("too many bytes")
        );
    }
}

#[test]
fn a_model_opens_with_its_workbook_and_what_it_includes() {
    let server = Server::start(&[]);
    let model = "include \"parts/late.model\"
table orders from \"workshop.xlsx\" sheet \"Orders\"
var done in orders[\"WO-101\"].due..orders[\"WO-101\"].due + 2 h by 1 min
var cost in 0.00..9.99
cost >= 1.25
minimize cost, then maximize late(done, orders[\"WO-101\"].due)
show plan = {Late: late(done, orders[\"WO-101\"].due), Cost: cost}";
    let book =
        std::fs::read(crate::common::root().join("instances/workshop/workshop.xlsx")).unwrap();
    let files: [(&str, &[u8]); 3] = [
        ("late.model", b"let late(a, b) = a - b"),
        ("workshop.xlsx", &book),
        ("m.model", model.as_bytes()),
    ];
    let draft = import(&server, &files)["draft"].take();
    let view = server.view(&draft);
    assert_eq!(view["network"]["rules"][0]["text"], "cost >= 1.25");
    let domain = json!([{"from": 0.0, "to": 9.99, "count": 1000}]);
    assert_eq!(view["network"]["variables"][1]["domain"], domain);
    let answer =
        server.call("solve", json!({"problem": view["problem"], "job": "a", "seconds": 600}));
    assert_eq!(answer["text"], "plan\nLate  Cost\n2 h   1.25\n");
    assert_eq!(answer["objective"], 1.25);
    assert_eq!(answer["goals"][1], json!({"value": "2 h", "bound": "2 h", "isProved": true}));
    let saved = server.call("export", json!({"draft": draft, "to": "model"}));
    assert_eq!(saved["text"], format!("{model}\n"));
}
