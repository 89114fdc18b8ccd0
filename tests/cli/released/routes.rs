//! Every route of the release, with its fields.
//!
//! In `routes.txt`, `<opened>` stands for the id of the problem that was opened last.

use serde_json::{Value, json};

use super::folder;
use super::transcript::{covers, turns};
use crate::serve::client::Server;

#[test]
fn each_route_answers_as_it_did() {
    let folder = folder();
    let server = Server::start_in(folder.path(), &["top.model"]);
    let (mut opened, mut routes) = (String::new(), std::collections::BTreeSet::new());
    for (line, wanted) in turns(include_str!("routes.txt")) {
        let (route, request) = line.split_once(' ').unwrap();
        let request = serde_json::from_str(&request.replace("<opened>", &opened)).unwrap();
        let wanted: Value = serde_json::from_str(&wanted.concat()).unwrap();
        let answer = server.call(route, request);
        assert!(covers(&answer, &wanted), "{line}\n{answer}\n--- wanted\n{wanted}");
        if let ("open", Some(id)) = (route, answer["view"]["problem"].as_str()) {
            opened = id.into();
        }
        routes.insert(route);
    }
    assert_eq!(routes.len(), 13);
}

/// The page finds stored work by its fingerprint, so that must not change either.
#[test]
fn the_flags_of_serve_give_the_same_draft() {
    let folder = folder();
    for (line, fingerprint, given) in [
        (
            "rising.model --set n=3",
            "e6e899d20000002f",
            json!({"text": "let n = 3\nvar x, y in 1..n\nx < y\n"}),
        ),
        (
            "top.model --data low.json",
            "675c066600000049",
            json!({"data": {"top.json": "{\"top\": 1}\n"}}),
        ),
        (
            "implies.csp --bit-order first",
            "7b52bf290000001e",
            json!({"text": "p 2 1\n187: 2 1 0\n"}),
        ),
        ("none.cnf --from dimacs", "ee7b6cef00000030", json!({"name": "none.cnf"})),
    ] {
        let server = Server::start_in(folder.path(), &Vec::from_iter(line.split(' ')));
        let answer = server.call("start", json!({}));
        let wanted = json!({"fingerprint": fingerprint, "given": given});
        assert!(covers(&answer, &wanted), "{line}: {} {}", answer["fingerprint"], answer["given"]);
    }
}
