//! The routes that run at full speed, and how they are stopped.

use std::sync::mpsc;

use serde_json::{Value, json};

use super::client::{Server, error, receive};

/// No solver proves this ruler the shortest in any time that a test would wait.
pub const ENDLESS: &str = "var m[1..30] in 0..2000\nincreasing(m)\n\
    all_different(m[j] - m[i] for i in 1..30, j in i + 1..30)\nminimize m[30]";

fn job(problem: &Value, name: &str) -> Value {
    json!({"problem": problem, "job": name, "seconds": 1e300, "max": true})
}

#[test]
fn an_answer_names_the_values_or_the_rules_to_blame() {
    let server = Server::start(&[]);
    let solve = |text| {
        let mut answer = server.call("solve", job(&server.open(text), "job"));
        assert!(answer["seconds"].take().is_number());
        answer.to_string()
    };
    let answers = [
        "var a in {red, green}\na != red\n\"warm\": prefer a = red weight 3",
        "var x, y in 1..9\ny != 7\n\"large\": x > 9",
        "var x in 1..0",
        "170 5: 1 0\n85 3: 1 0",
    ];
    insta::assert_snapshot!(answers.map(solve).join("\n"));
}

#[test]
fn a_sudoku_shows_its_board_and_a_long_solution_is_cut() {
    let server = Server::start(&[]);
    let problem = &server.view(&server.sample("sudoku4.csp"))["problem"];
    let answer = server.call("solve", job(problem, "board"));
    assert!(answer["text"].as_str().unwrap().starts_with("1 2 3 4\n3 4 2 1\n"), "{answer}");
    let answer = server.call("solve", job(&server.open("var x[0..30000] in 1..1"), "long"));
    let text = answer["text"].as_str().unwrap();
    assert!(text.len() <= 200_000 && text.ends_with("] = 1\n"));
    assert_eq!((&answer["isWhole"], &answer["values"]), (&json!(false), &Value::Null));
}

#[test]
fn long_solves_are_bounded_block_nothing_and_stop() {
    let server = Server::start(&[]);
    let (endless, (sender, answers)) = (server.open(ENDLESS), mpsc::channel());
    let names = ["a", "b", "c", "d", "e"];
    for name in names {
        let (stream, sender) = (server.post("solve", job(&endless, name)), sender.clone());
        std::thread::spawn(move || sender.send(receive(stream).json()));
    }
    // Whichever came fifth is refused, which shows that the others are running.
    assert!(error(&answers.recv().unwrap()).starts_with("4 searches are running"));
    let table = json!({"problem": server.open("var a in bool\na"), "rule": 0});
    assert_eq!(server.call("table", table)["cells"], json!([false, true]));
    assert!(answers.try_recv().is_err());
    for name in names {
        server.call("stop", json!({"job": name}));
    }
    assert!(answers.iter().take(4).all(|answer| answer["complete"] == false));
    server.call("stop", json!({"job": "overtaken"}));
    assert_eq!(server.call("solve", job(&endless, "overtaken"))["complete"], false);
}

#[test]
fn a_dropped_connection_frees_its_place() {
    let server = Server::start(&[]);
    let (endless, small) = (server.open(ENDLESS), server.open("var a in bool"));
    let streams = ["a", "b", "c", "d", "e"].map(|name| server.post("solve", job(&endless, name)));
    streams.iter().for_each(|stream| stream.set_nonblocking(true).unwrap());
    while streams.iter().all(|stream| stream.peek(&mut [0]).is_err()) {
        std::thread::yield_now();
    }
    assert!(error(&server.call("count", job(&small, "count"))).starts_with("4 searches"));
    drop(streams);
    let counts = std::iter::repeat_with(|| {
        std::thread::sleep(std::time::Duration::from_millis(20));
        server.call("count", job(&small, "count"))
    });
    assert!(counts.take(10_000).any(|answer| answer["count"] == "2"));
}

#[test]
fn a_shortage_comes_with_its_numbers() {
    let server = Server::start(&[]);
    let text = "var on[1..2, 1..5] in bool\n\"cover {d}\": any(on[*, d]) for d in 1..5\n\
        \"contract {n}\": count(on[n, *]) <= 2 for n in 1..2";
    let answer = server.call("solve", job(&server.open(text), "job"));
    assert_eq!(answer["shortfall"]["sentence"], "cover needs 5, and contract allows 4");
}

#[test]
fn a_model_too_large_to_draw_gives_its_values_by_name() {
    let server = Server::start(&[]);
    let mut request = job(&server.open("var x[1..600] in 1..600\nx[i] = i for i in 1..600"), "big");
    request["named"] = true.into();
    let answer = server.call("solve", request);
    assert_eq!((&answer["values"], &answer["solution"]["x[600]"]), (&Value::Null, &json!(600)));
}
