//! Each limit is refused by name, by the real binary, within a cap on memory and processor time.

#![cfg(target_os = "linux")]

use std::io::Write;
use std::process::Command;

use crate::common::Folder;

/// One xz stream of 2^20 letters `c`, without a line break.
const XZ: &[u8] = include_bytes!("mebibyte.xz");

/// Runs the command beside a file `in` that holds the input, with this much address space.
#[track_caller]
fn refused_within(mebibytes: u32, line: &str, input: impl AsRef<[u8]>, message: &str) {
    refused_by(mebibytes, "exec \"$0\" \"$@\"", line, input, message);
}

#[track_caller]
fn refused_by(mebibytes: u32, script: &str, line: &str, input: impl AsRef<[u8]>, message: &str) {
    let folder = Folder::with(&[
        ("one.cnf", "p cnf 1 0"),
        ("one.model", "var x[1..1] in 1..2"),
        ("data.model", "data a from \"in\"\nvar x in a"),
    ]);
    std::fs::write(folder.path().join("in"), input).unwrap();
    let script = format!("ulimit -v {} && ulimit -t 60 && {script}", mebibytes << 10);
    let output = Command::new("sh")
        .args(["-c", &script, env!("CARGO_BIN_EXE_arcwise")])
        .args(line.split(' '))
        // glibc would reserve 64 MiB for each thread, and so for each core.
        .env("MALLOC_ARENA_MAX", "1")
        .current_dir(folder.path())
        .output()
        .unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(
        output.status.code() == Some(2) && said.contains(message),
        "{line:.80}: expected {message:?}, but got {}: {said:.1000}",
        output.status
    );
    assert!(said.len() < 20_000, "{line:.80}: the message has {} bytes", said.len());
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 4, "{line:.80} left a file");
}

#[track_caller]
fn refused(line: &str, input: impl AsRef<[u8]>, message: &str) {
    refused_within(512, line, input, message);
}

/// Copies of the result, end to end, unpack to copies of the text.
fn gzip(text: &str) -> Vec<u8> {
    let mut member = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::best());
    member.write_all(text.as_bytes()).unwrap();
    member.finish().unwrap()
}

fn repeated(count: usize, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect()
}

fn nested(open: &str, middle: &str, close: &str) -> String {
    open.repeat(100_000) + middle + &close.repeat(100_000)
}

fn cspif(body: &str) -> String {
    format!("<CSPIF><CSP>{body}</CSP></CSPIF>")
}

fn empty_board(size: usize) -> String {
    ("0 ".repeat(size) + "\n").repeat(size)
}

#[test]
fn boolean_problems() {
    let variables = "too many variables: the limit is 100,000,000";
    for (text, message) in [
        ("p cnf 100000001 1\n1 0", variables),
        ("p cnf 99999999999999999999999 1\n1 0", variables),
        ("p cnf 1 1\n-100000001 0", variables),
        ("p 100000001 1\n170: 1 0", variables),
        ("170: 100000001 0", variables),
        ("p cnf 1 200000001\n1 0", "too many clauses: the limit is 200,000,000"),
        ("p 1 200000001\n170: 1 0", "too many constraints: the limit is 200,000,000"),
        ("170 9223372036854775807: 1 0\n170: 1 0", "the limit is 9,223,372,036,854,775,807"),
    ] {
        refused("solve in", text, message);
    }
}

#[test]
fn what_is_made_of_a_huge_header() {
    for (line, message) in [
        ("count in -j 1", "binary digits in the count: the limit is 10,000,000"),
        ("convert in --to dot", "nodes to draw: the limit is 10,000,000"),
        ("convert in --to csp", "the limit is 100,000,000"),
        ("convert in --to model", "the limit is 20,000,000"),
    ] {
        refused(line, "p cnf 100000000 200000000\n1 2 3 4 5 0", message);
    }
}

#[test]
fn a_gzip_bomb() {
    let bomb = gzip(&format!("c{}\n", " ".repeat(4094)).repeat(256)).repeat(2049);
    let message = "bytes once unpacked: the limit is 2,147,483,648";
    refused_within(128, "solve in --from cnf", bomb, message);
}

#[test]
fn an_xz_bomb_of_one_line() {
    let message = "bytes in line 1: the limit is 268,435,456";
    refused_within(700, "solve in", XZ.repeat(4096), message);
}

#[test]
fn files_that_are_read_whole() {
    let comments = gzip(&format!("#{}\n", " ".repeat(4094)).repeat(256)).repeat(513);
    for line in ["solve in --from model", "solve in --from xml", "flatzinc in", "solve data.model"]
    {
        refused_within(800, line, &comments, "bytes in the file: the limit is 536,870,912");
    }
    refused_within(1400, "solve in", &comments, "before the content: the limit is 536,870,912");
    let message = "bytes in the file: the limit is 2,147,483,648";
    let script = "yes \"c$(printf %4000s)\" | \"$0\" \"$@\"";
    refused_by(2400, script, "verify one.cnf -", "", message);
}

#[test]
fn many_short_pieces() {
    let many = |start: &str, piece: &str, millions| {
        let million = gzip(&(piece.repeat(1000) + "\n").repeat(1000));
        [gzip(start), million.repeat(millions)].concat()
    };
    for (line, input, what) in [
        ("solve data.model", many("{\"a\": [", "1,", 26), "values in JSON"),
        ("solve data.model", many("a,b\n", "1,", 26), "cells"),
        ("solve in", many("<CSPIF>", "<a/>", 26), "tags"),
        ("solve in", many("let a = [", "1,", 13), "tokens in a statement"),
    ] {
        refused_within(1800, line, input, &format!("too many {what}: the limit is 25,000,000"));
    }
}

#[test]
fn a_lack_of_memory_is_an_error() {
    let model = "var x[1..10000000] in 1..9\nx[i] != x[i + 1] for i in 1..9999999";
    refused_within(256, "convert in --to model -o out", model, "error: out of memory");
}

#[test]
fn an_xz_header_that_asks_for_4_gib() {
    // The block's header is bytes 12 to 19, and its checksum follows. 40 is the largest dictionary.
    let (mut file, mut checksum) = (XZ.to_vec(), flate2::Crc::new());
    file[16] = 40;
    checksum.update(&file[12..20]);
    file[20..24].copy_from_slice(&checksum.sum().to_le_bytes());
    refused_within(128, "solve in", file, "memory to unpack it: the limit is 268,435,456");
}

#[test]
fn xml_entities_and_attributes() {
    let entities = |levels: usize, copies: usize| {
        let entity = |n| format!("<!ENTITY e{} \"{}\">", n + 1, format!("&e{n};").repeat(copies));
        let body = cspif(&format!("<NAME>&e{levels};</NAME>"));
        format!("<!DOCTYPE CSPIF [<!ENTITY e0 \"ha\">{}]>{body}", repeated(levels, entity))
    };
    let (bytes, depth) = ("entities: the limit is 10,000,000", "entities: the limit is 200");
    refused("solve in", entities(30, 10), bytes);
    refused("solve in", entities(30, 10).replace("\"ha\"", "\"\""), bytes);
    refused("solve in", entities(2, 10_000), bytes);
    refused("solve in", entities(1000, 1), depth);
    refused("solve in", entities(1, 1).replace("ha", "&e1;"), depth);
    let attributes = repeated(100_000, |n| format!(" a{n}=\"\""));
    refused("solve in", cspif(&format!("<NAME{attributes}/>")), "attributes: the limit is 100");
    refused("sudoku solve in", entities(30, 10).replace("CSPIF", "opensudoku"), "DTD");
}

#[test]
fn nesting_in_each_format() {
    let list = nested("[", "1", "]");
    for (line, text) in [
        ("solve in --from model", format!("var x in 1..2\n{} = 1", nested("(", "x", ")"))),
        ("solve in --from model", format!("let a = {list}")),
        ("solve in --from model", nested("not ", "true", "")),
        ("solve in --from model", nested("if true then ", "true", " else true")),
        ("solve in", cspif(&nested("<A>", "", "</A>"))),
        ("flatzinc in", format!("var 1..2: x :: {};\nsolve satisfy;", nested("f(", "1", ")"))),
        ("flatzinc in", format!("constraint int_eq({list}, 1);\nsolve satisfy;")),
        ("verify one.model in", format!("x = {list}")),
        ("sudoku solve in", format!("<opensudoku>{}</opensudoku>", nested("<a>", "", "</a>"))),
        (&format!("relation {}a", "(".repeat(100_000)), String::new()),
    ] {
        refused(line, text, "the limit is 200");
    }
    for (line, key) in [
        ("solve data.model", "a"),
        ("verify one.model in", "x"),
        ("verify one.cnf in", "solutions"),
    ] {
        refused(line, format!("{{\"{key}\": {list}}}"), "the limit is 512");
    }
}

#[test]
fn huge_ranges_and_numbers() {
    let variables = "too many variables: the limit is 20,000,000";
    let steps = "steps to unroll the model: the limit is 400,000,000";
    let parts = "in the unrolled model: the limit is 60,000,000";
    let magnitude = "within ±1,000,000,000,000,000,000";
    let doubled = repeated(30, |n| format!("let a{} = a{n} + a{n}\n", n + 1));
    for (text, message) in [
        ("var y[1..20000000] in bool", variables),
        ("var y[1..4294967296, 1..4294967296] in bool", variables),
        ("var y[-9223372036854775807..9223372036854775807] in bool", variables),
        ("x != i for i in 1..30000000", "too many rules: the limit is 20,000,000"),
        ("x != i for i in 1..1000000000000000000", steps),
        ("x != i for i in 1..100000, j in 1..100000 if i = j", steps),
        ("all_different(x, 1..100000000)", parts),
        ("let a = [i for i in 1..100000000]", parts),
        (&format!("let a0 = x\n{doubled}"), "in a named expression: the limit is 2,000,000"),
        ("let n = 9223372036854775807 + 1", "64 bits"),
        ("let n = 9223372036854775808", "64 bits"),
        ("var y in 0..1000000000000000001", magnitude),
        ("x * 1000000000000 * 1000000 > 0", magnitude),
        ("prefer x = 1 weight 1000000000000000000\nprefer x = 2", magnitude),
    ] {
        refused("solve in", format!("var x in 1..2\n{text}"), message);
    }
}

#[test]
fn flatzinc_shares_the_limits_of_models() {
    for (text, message) in [
        (
            "constraint int_lin_le([1000000000000000000], [x], 5);",
            "within ±1,000,000,000,000,000,000",
        ),
        ("int: n = 9223372036854775808;", "64 bits"),
    ] {
        refused("flatzinc in", format!("var 1..2: x;\n{text}\nsolve satisfy;"), message);
    }
}

#[test]
fn flatzinc_that_names_one_array_again_and_again() {
    let (items, odd) = ("x,".repeat(20_000), repeated(20_000, |n| format!("{},", 2 * n + 1)));
    let start = format!(
        "var int: x;\narray [1..20000] of var int: a = [{items}];\nset of int: s = {{{odd}}};\n"
    );
    let printed =
        |n| format!("array [1..20000] of var int: b{n} :: output_array([1..20000]) = a;\n");
    let search = "int_search(a, first_fail, indomain_min),".repeat(4000);
    for rest in [
        "constraint fzn_all_different_int(a);\n".repeat(4000) + "solve satisfy;",
        "constraint set_in(x, s);\n".repeat(4000) + "solve satisfy;",
        repeated(4000, printed) + "solve satisfy;",
        format!("array [1..20000] of var {{{odd}}}: b = a;\nsolve satisfy;"),
        format!("solve :: seq_search([{search}]) satisfy;"),
    ] {
        let message = "values and operators: the limit is 60,000,000";
        refused_within(256, "flatzinc in", start.clone() + &rest, message);
    }
}

#[test]
fn what_is_made_of_a_small_model() {
    let many = "var x[1..4000] in 1..4000\n";
    let costly = "var x, y in 1..4000\nsum(x * y mod i for i in 2..200) > 0";
    for (line, text, message) in [
        ("solve in -j 1", &*format!("{many}not all_different(x)"), "the limit is 5,000,000"),
        (
            "convert in --to cnf",
            "var x[1..100000] in 0..1000000\nx[i] * x[i + 1] > i for i in 1..99999",
            "too many literals: the limit is 100,000,000",
        ),
        ("convert in --to xml", "var x in 1..1000000000000", "list: the limit is 10,000,000"),
        ("convert in --to xml", "var x[1..9] in 1..9\nsum(x) = 9", "the limit is 50,000,000"),
        ("convert in --to xml", costly, "the tables: the limit is 2,000,000,000"),
        ("trace in", &format!("{many}sum(x) > i for i in 1..251"), "the limit is 1,000,000"),
        ("solve in -j 1025", many, "1..=1024"),
        ("solve in --part 1/100001", many, "too many parts: the limit is 100,000"),
    ] {
        refused(line, text, message);
    }
}

#[test]
fn a_cspif_table() {
    let values = repeated(10, |n| format!("<VALUE>{n}</VALUE>"));
    let variable = |n| format!("<VARIABLE TYPE=\"Integer\"><NAME>v{n}</NAME>{values}</VARIABLE>");
    let scope = repeated(30, |n| format!("<GIVEN>v{n}</GIVEN>"));
    let rule = format!("<CONSTRAINT TYPE=\"Custom\">{scope}<TABLE>T</TABLE></CONSTRAINT>");
    let message = "entries in tables: the limit is 50,000,000";
    refused("solve in", cspif(&(repeated(30, variable) + &rule)), message);
}

#[test]
fn a_model_gets_twenty_errors() {
    let text = repeated(1000, |n| format!("unknown{n} = 1\n"));
    let run = Folder::with(&[("in.model", &text)]).arcwise(&["solve", "in.model"], "");
    assert_eq!((run.code, run.stderr.matches("error: ").count()), (2, 20));
}

#[test]
fn sudoku() {
    for (line, size, message) in [
        ("sudoku validate in", 1089, "cells for a row: the limit is 1,024"),
        ("sudoku encode in", 100, "one-hot encoding: the limit is 64"),
        ("sudoku encode in --encoding binary", 36, "binary encoding: the limit is 25"),
        ("sudoku rate in", 36, "rows to rate: the limit is 25"),
        ("sudoku puzzle --size 36", 0, "expected 4, 6, 8, 9, 10, 12, 16 or 25"),
        ("sudoku puzzle -c 10001 --format html", 0, "a sheet: the limit is 10,000"),
        ("sudoku generate -c 1000001", 0, "too many boards: the limit is 1,000,000"),
        ("sudoku generate -c 1000000001 --large", 0, "the limit is 1,000,000,000"),
    ] {
        refused(line, empty_board(size), message);
    }
    // These clues fit no pattern, so the board needs search.
    let row = |r: usize| {
        let cell = |c| format!("{} ", if c == (r * 11 + r / 11) % 121 { r % 2 + 1 } else { 0 });
        repeated(121, cell) + "\n"
    };
    refused("sudoku solve in", repeated(121, row), "candidates to search: the limit is 1,000,000");
    refused("sudoku validate in", "0 ".repeat(1089 * 1089), "rows in a board: the limit is 1,024");
}
