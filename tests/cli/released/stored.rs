//! The files that the release's workbench saved. `tests/browser/released.test.js` has what it kept in the browser.

use base64::Engine;
use serde_json::{Value, json};

use super::folder;
use crate::serve::client::Server;

const FILES: [&str; 2] = ["map.model", "map.xml"];

/// Each variable's name, domain and position, and each rule's scope, truth table and position.
fn contents(server: &Server, draft: &Value) -> Value {
    let view = server.view(draft);
    assert_eq!(view["warnings"], json!([]));
    let nodes = |kind: &str| view["network"][kind].as_array().unwrap().iter();
    let place = |node: &Value| {
        let point = draft["places"].get(node["key"].as_str().unwrap()).unwrap_or(&node["position"]);
        point.as_array().map(|it| Vec::from_iter(it.iter().map(|it| it.as_f64().unwrap() as i64)))
    };
    let variables = nodes("variables").map(|it| json!([it["name"], it["domain"], place(it)]));
    let rules = nodes("rules").enumerate().map(|(index, it)| {
        let table = server.call("table", json!({"problem": view["problem"], "rule": index}));
        json!([it["scope"], table["cells"], place(it)])
    });
    variables.chain(rules).collect()
}

fn saved(file: &str) -> Value {
    let colours = ["red", "green", "blue"];
    let differ = [false, true, true, true, false, true, true, true, false];
    // A model keeps only the positions that the user chose.
    let laid_out = |point: [i64; 2]| (file == "map.xml").then_some(point);
    json!([
        ["North", colours, [-29, -32]],
        ["East", colours, [500, 71]],
        ["West", colours, [100, 329]],
        ["South", colours, [526, 382]],
        [[0, 1], differ, laid_out([236, 20])],
        [[0, 2], differ, laid_out([36, 149])],
        [[1, 2], differ, [353, 235]],
        [[1, 3], differ, laid_out([513, 227])],
        [[2, 3], differ, laid_out([313, 356])],
        [[0], [true, false, false], laid_out([-51, -104])],
    ])
}

fn upload(server: &Server, name: &str, text: &str) -> Value {
    let bytes = base64::engine::general_purpose::STANDARD.encode(text);
    server.call("import", json!({"files": [{"name": name, "bytes": bytes}]}))["draft"].take()
}

#[test]
fn a_saved_file_opens_whole_in_the_workbench() {
    let folder = folder();
    for file in FILES {
        let server = Server::start_in(folder.path(), &[file]);
        let given = server.call("start", json!({}))["given"].take();
        let uploaded = upload(&server, file, &folder.read(file));
        let again = server.call("export", json!({"draft": given, "to": &file[4..]}));
        for draft in [given, uploaded, upload(&server, file, again["text"].as_str().unwrap())] {
            assert_eq!(contents(&server, &draft), saved(file), "{file}");
        }
    }
}

#[test]
fn a_saved_file_has_its_solutions_on_the_command_line() {
    let folder = folder();
    for file in FILES {
        let run = folder.arcwise(&["solve", file, "--all", "--json"], "");
        assert_eq!((run.code, run.stderr.as_str()), (0, ""));
        let mut answer: Value = serde_json::from_str(&run.stdout).unwrap();
        answer["solutions"].as_array_mut().unwrap().sort_by_key(Value::to_string);
        let colouring =
            |east, west| json!({"North": "red", "East": east, "West": west, "South": "red"});
        let both = json!([colouring("blue", "green"), colouring("green", "blue")]);
        assert_eq!(answer["solutions"], both, "{file}");
    }
}
