//! `arcwise serve`: its arguments, its guards and what it keeps.

pub mod client;
mod edit;
mod files;
mod limits;
mod solve;
mod steps;

use std::io::{BufRead, BufReader};
use std::net::TcpListener;

use serde_json::{Value, json};

use self::client::{Server, draft, error};
use crate::common::{Folder, arcwise, command, root};

#[test]
fn only_its_own_page_is_answered() {
    let server = Server::start(&[]);
    let status = |head: &str| server.exchange(head, "{}").status;
    let (post, json) = ("POST /api/stop HTTP/1.1", "Content-Type: application/json");
    for host in ["127.0.0.1:1", "localhost", "[::1]:9000"] {
        assert_eq!(status(&format!("GET / HTTP/1.1\r\nHost: {host}")), 200);
        assert_eq!(
            status(&format!("{post}\r\nHost: {host}\r\nOrigin: http://{host}\r\n{json}")),
            200
        );
    }
    for host in ["site.test", "localhost.site.test:80", "127.0.0.1:80@site.test", ""] {
        assert_eq!(status(&format!("GET / HTTP/1.1\r\nHost: {host}")), 403, "{host}");
    }
    for origin in ["http://site.test", "null", "http://localhost:2", "https://localhost:1"] {
        assert_eq!(
            status(&format!("{post}\r\nHost: localhost:1\r\nOrigin: {origin}\r\n{json}")),
            403
        );
    }
    assert_eq!(status(&format!("{post}\r\nHost: localhost\r\nContent-Type: text/plain")), 415);
    assert_eq!(status("GET /api/start HTTP/1.1\r\nHost: localhost"), 405);
    for path in ["/../Cargo.toml", "/types.d.ts"] {
        assert_eq!(status(&format!("GET {path} HTTP/1.1\r\nHost: localhost")), 404);
    }
    for host in ["localhost", "site.test"] {
        let head = server.exchange(&format!("GET / HTTP/1.1\r\nHost: {host}"), "").head;
        for line in
            ["content-security-policy: default-src 'none';", "nosniff", "no-referrer", "no-cache"]
        {
            assert!(head.contains(line), "{head}");
        }
    }
}

#[test]
fn a_request_must_be_json_and_of_bounded_size() {
    let server = Server::start(&[]);
    let head = |route| {
        format!("POST /api/{route} HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json")
    };
    assert_eq!(server.exchange(&head("open"), "{\"draft\": 1,").status, 400);
    assert_eq!(server.exchange(&head("nothing"), "{}").status, 404);
    let huge =
        server.send(&format!("{}\r\nContent-Length: {}\r\n\r\n", head("open"), (32 << 20) + 1));
    assert_eq!(client::receive(huge).status, 413);
    assert!(
        error(&server.call("open", json!({"draft": 1}))).starts_with("cannot read the request")
    );
    let long = draft("long.model", &"#".repeat((16 << 20) + 1));
    assert!(error(&server.call("open", json!({"draft": long}))).starts_with("too many bytes"));
}

#[test]
fn a_draft_cannot_read_the_disk() {
    let folder = Folder::with(&[("sizes.json", "{\"n\": 3}")]);
    let server = Server::start_in(folder.path(), &[]);
    for path in ["sizes.json".into(), folder.path().join("sizes.json").display().to_string()] {
        let mut draft = draft("m.model", &format!("data n from \"{path}\"\nvar x[1..n] in bool"));
        let refusal = server.call("open", json!({"draft": draft}));
        assert_eq!(
            error(&refusal),
            "the data file `sizes.json` is missing: open the model together with it"
        );
        draft["data"]["sizes.json"] = "{\"n\": 5}".into();
        assert_eq!(server.view(&draft)["variables"], 5);
    }
}

#[test]
fn the_problem_used_longest_ago_is_forgotten() {
    let server = Server::start(&[]);
    let open = |size: usize| server.open(&format!("var x in 0..{size}\nx > 0"));
    let table = |problem: &Value| server.call("table", json!({"problem": problem, "rule": 0}));
    let problems: Vec<Value> = (0..32).map(open).collect();
    assert_eq!(table(&problems[0])["cells"], json!([false]));
    open(32);
    assert_eq!(table(&problems[0])["cells"], json!([false]));
    assert_eq!(table(&problems[1])["isGone"], true);
    assert_eq!(open(1), problems[1]);
    assert_eq!(table(&problems[1])["cells"], json!([false, true]));
}

#[test]
fn the_flags_are_worked_into_the_given_draft() {
    let model = "let n = 2 # rows\ndata top from \"in/top.json\"\nvar x[1..n] in 1..9\n";
    let folder = Folder::with(&[
        ("m.model", model),
        ("other.json", "{\"top\": 7}"),
        ("other.csv", "top\n7\n"),
        ("r.txt", "2: 1 2 3 0\n"),
    ]);
    let start = |args: &[&str]| Server::start_in(folder.path(), args).call("start", json!({}));
    let args = ["./m.model", "--set", "n=4", "--data", "other.json"];
    let first = start(&args);
    let (text, data) = (model.replace("= 2", "= 4"), json!({"in/top.json": "{\"top\": 7}\n"}));
    assert_eq!(
        first["given"],
        json!({"name": "m.model", "text": text, "data": data, "places": {}})
    );
    assert_eq!(start(&args)["fingerprint"], first["fingerprint"]);
    // Browsers have stored it with their work, so no release may change it.
    assert_eq!(first["fingerprint"], "5e36aedc00000062");
    let second = start(&["m.model", "--data", "other.csv"]);
    assert_ne!(second["fingerprint"], first["fingerprint"]);
    assert_eq!(Server::start(&[]).view(&second["given"])["variables"], 2);
    let given = &start(&["r.txt", "--from", "csp", "--bit-order", "first"])["given"];
    let usual =
        folder.arcwise(&["convert", "r.txt", "--bit-order", "first", "--to", "csp"], "").stdout;
    assert_eq!((&given["name"], &given["text"]), (&json!("r.csp"), &json!(usual)));
}

#[test]
fn a_file_too_long_for_the_page_stays_on_the_server() {
    let text =
        format!("p cnf 2 1\n{}1 2 0\n", format!("c {}\n", "x".repeat(1021)).repeat(16 << 10));
    let folder = Folder::with(&[("long.cnf", &text)]);
    let server = Server::start_in(folder.path(), &["long.cnf"]);
    let given = &server.call("start", json!({}))["given"];
    assert_eq!(given["text"], Value::Null);
    let job = json!({"problem": server.view(given)["problem"], "job": "", "seconds": 60});
    assert_eq!(server.call("count", job)["count"], "3");
    assert_eq!(
        server.call("export", json!({"draft": given, "to": "cnf"}))["text"],
        "p cnf 2 1\n1 2 0\n"
    );
    let edit = server.call("edit", json!({"draft": given, "edit": {"kind": "convert"}}));
    assert_eq!(error(&edit), "the file is too long to be edited in the workbench");
    assert!(
        error(&Server::start(&[]).call("open", json!({"draft": given}))).contains("does not have")
    );
}

#[test]
fn a_bad_file_or_a_busy_port_is_an_error() {
    let bad = "var x in 1..\n";
    let run = arcwise(&["serve", "-", "--port", "0", "--no-open"], bad);
    assert_eq!((run.code, run.stderr), (2, arcwise(&["solve", "-"], bad).stderr));
    let server = Server::start(&[]);
    let run = arcwise(&["serve", "--port", &server.port.to_string(), "--no-open"], "");
    assert!(run.code == 2 && run.stderr.contains("cannot listen on port"), "{run}");
}

#[test]
fn another_port_than_the_usual_one_comes_with_a_note() {
    // If this fails, the port is in use just the same.
    let _usual = TcpListener::bind("127.0.0.1:8270");
    let child = command(&root(), &["serve", "--no-open"]).spawn().unwrap();
    let mut server = Server { child, port: 0 };
    let note = BufReader::new(server.child.stderr.as_mut().unwrap()).lines().nth(1);
    assert_eq!(
        note.unwrap().unwrap(),
        "note: port 8270 is in use; the work that your browser keeps for it is not seen on this one"
    );
}

#[cfg(unix)]
#[test]
fn ctrl_c_is_a_success() {
    use nix::sys::signal::{SIGINT, kill};
    let mut server = Server::start(&[]);
    kill(nix::unistd::Pid::from_raw(server.child.id() as i32), SIGINT).unwrap();
    assert_eq!(server.child.wait().unwrap().code(), Some(0));
}

#[test]
fn every_sample_opens_and_only_the_right_ones_have_a_board() {
    let server = Server::start(&["instances/sudoku4.txt"]);
    let start = server.call("start", json!({}));
    let clues = [1, 0, 3, 0, 0, 4, 0, 1, 2, 0, 4, 0, 0, 3, 0, 2];
    let board = json!({"kind": "sudoku", "size": 4, "clues": clues});
    assert_eq!(server.view(&start["given"])["network"]["board"], board);
    let brief = server.call("start", json!({"brief": true}));
    let [first, whole] = [&brief, &start].map(|it| &it["samples"][0]);
    assert_eq!(first, &json!({"name": whole["name"], "description": whole["description"]}));
    let mut boards = Vec::new();
    for sample in start["samples"].as_array().unwrap() {
        let name = sample["name"].as_str().unwrap();
        let draft = server.sample(name);
        let folders =
            ["", name.trim_end_matches(".model")].map(|it| root().join("instances").join(it));
        let text = folders.iter().find_map(|it| std::fs::read_to_string(it.join(name)).ok());
        assert_eq!(draft["text"], text.unwrap());
        let view = server.view(&draft);
        assert_eq!((&view["variables"], &view["rules"]), (&sample["variables"], &sample["rules"]));
        boards.extend(
            view["network"]["board"]["kind"].as_str().map(|kind| format!("{name}: {kind}")),
        );
    }
    assert_eq!(
        boards,
        [
            "queens.model: queens",
            "sudoku.model: sudoku",
            "queens.fzn: queens",
            "thermo.sudoku: sudoku"
        ]
    );
    assert_eq!(server.view(&server.sample("sudoku9.csp"))["network"], Value::Null);
}

#[test]
fn a_view_describes_each_node_or_says_where_the_text_is_wrong() {
    let server = Server::start(&[]);
    let text = "# Two kinds.\nvar `a b` in {red, \"dark blue\"} at (1, 2.5)\n\
        var x[1..2] in 9007199254740992..9007199254740993\n\
        \"same\": x[i] > 0 for i in 1..2\nprefer `a b` = red # a wish\n  weight 2";
    let mut view = server.view(&draft("two.model", text));
    view["problem"].take();
    insta::assert_snapshot!(format!("{view:#}"));
    assert_eq!(server.view(&draft("new", "# Nothing yet.\n"))["variables"], 0);
    let refusal =
        server.call("open", json!({"draft": draft("m.model", "var größe in 1..2\ngröße < grüße")}));
    let fault = &refusal["errors"][0];
    assert_eq!([&fault["line"], &fault["column"], &fault["length"]], [2, 9, 5]);
}
