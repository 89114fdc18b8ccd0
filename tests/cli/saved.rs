//! Files as people, Windows and spreadsheets save them.

use crate::common::{Folder, Run};

const PACKING: &str = "data item, kg from \"d\"\nvar x in -99..99\nvar last in {item[len(item)]}\nx = sum(kg[i] * i for i in 1..len(kg))";
const PACKED: &str = "s SATISFIABLE\nx = 6\nlast = `bo’s café`\n";

const ROTA: &str = r#"var shift[{ann, "=bo"}, 1..2] in {"a, b", "-", " c "}
var cost[1..2, {tea}] in -3..-2
var c, value in bool
var n[1..2] in 1..2
shift[ann, 1] = "a, b" and shift[ann, 2] = " c " and shift["=bo", 1] = "-"
cost[1, tea] < cost[2, tea]
c != value
n[1] > n[2]"#;

fn run(files: &[(&str, &[u8])], command: &str) -> Run {
    let folder = Folder::with(&[]);
    for (name, bytes) in files {
        std::fs::write(folder.path().join(name), bytes).unwrap();
    }
    folder.arcwise(&command.split(' ').collect::<Vec<_>>(), "")
}

fn with_data(data: &[u8]) -> Run {
    run(&[("m.model", PACKING.as_bytes()), ("d", data)], "solve m.model")
}

fn verify(problem: &str, values: &str) -> Run {
    run(&[("p", problem.as_bytes()), ("v", values.as_bytes())], "verify p v")
}

/// The text from several editors, and pasted from a web page.
fn savings(text: &str) -> [Vec<u8>; 6] {
    let windows = format!("\u{FEFF}{}\r\n\r\n", text.replace('\n', "\r\n"));
    [
        text.into(),
        text.replace('\n', "\r").into(),
        windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        windows.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        windows.into(),
        format!("```text\n{}\n```\n", text.replace(' ', "\u{A0}")).into(),
    ]
}

#[test]
fn problems_keep_their_negative_numbers() {
    let xml = "<CSP><VARIABLE TYPE=\"Integer\"><NAME>x</NAME>\n<VALUE>-2</VALUE></VARIABLE></CSP>";
    for (text, values) in [
        ("c one\np cnf 2 2\n-1 0\n1 2 0", "v -1 2 0"),
        ("85: 1 0\n170: 2 0", "v -1 2 0"),
        ("var x in -2..2\nx < -1", "x = -2"),
        (xml, "x = -2"),
    ] {
        for bytes in ["-", "−", "–"].into_iter().flat_map(|it| savings(&text.replace('-', it)))
        {
            assert_eq!(
                run(&[("p", &bytes)], "solve p").stdout,
                format!("s SATISFIABLE\n{values}\n")
            );
        }
    }
}

#[test]
fn a_title_above_a_header_is_named() {
    let run = run(&[("p", b"My formula\np cnf 1 1\n1 0")], "solve p");
    assert!(run.code == 2 && run.stderr.contains("start the line with `c`"), "{run}");
}

#[test]
fn data_gives_the_same_values() {
    for text in [
        "{\"item\": [\"tea\", \"bo’s café\"],\n\"kg\": [12, -3]}",
        "// typed\n{“item”: [“tea”, “bo’s café”,],\n“kg”: [12, −3],}",
        "[{\"item\": \"tea\", \"kg\": 12},\n{\"kg\": -3, \"item\": \"bo’s café\"}]",
        "sep=;\nStock;\n;\nItem;KG\ntea;12,00\n“bo’s café”;–3",
        "| item | kg |\n|:---|---:|\n| tea | 12 |\n| bo’s café | −3 |",
    ] {
        for bytes in savings(text) {
            let run = with_data(&bytes);
            assert_eq!(run.stdout, PACKED, "{text}\n{run}");
        }
    }
    assert_eq!(with_data(b"item,kg\r\ntea,12\r\nbo\x92s caf\xE9,\x963\r\n").stdout, PACKED);
}

#[test]
fn doubtful_data_is_refused_with_its_cause() {
    for (data, cause, place) in [
        (&b"item,kg\na,1\nb,2\nTotal,3"[..], "this row adds up those above it", "d:4:1"),
        (b"item,kg\na,1\n# checked", "is this a remark?", "d:3:1"),
        (b"[{\"item\": 1, \"kg\": 1},\n {\"item\": 2}]", "this record has no key `kg`", "d:2:2"),
        (b"{'item': ['a,b',], // [\n 'kg': [1, 2.5]}", "expected a whole number", "d:2:12"),
        (b"PK\x03\x04\0\0", "save a spreadsheet as CSV", "d:"),
    ] {
        let run = with_data(data);
        assert!(run.code == 2 && run.stderr.contains(cause) && run.stderr.contains(place), "{run}");
    }
}

#[test]
fn boards_give_the_same_solution() {
    for text in [
        "Puzzle 7;;;\n;;;\n\"1\";\"\";\"3\";\"\"\n;4;;1\n2;;4;\n;3;;2\n;;;",
        "1,2,3,4\n1,?,3,?\n?,4,?,1\n2,?,4,?\n?,3,?,2",
        "{\n “name”: “Monday”,\n “board”: [“1.3.”, “.4.1”, “2.4.”, “.3.2”]\n}",
    ] {
        for bytes in savings(text) {
            let run = run(&[("b", &bytes)], "sudoku solve b");
            assert_eq!(run.stdout, "1234342121434312\n", "{text}\n{run}");
        }
    }
}

#[test]
fn typed_solutions_are_read() {
    let model = "var x in -3..3\nvar c in {red, \"dark blue\"}\nx = -3\nc != red";
    for text in [
        "x: –3\nc: “dark blue”",
        "x = -3.0;\nc = ‘dark blue’;\n----------\n==========",
        "{'x': −3, 'c': 'dark blue',}",
        "sep=;\nPlan;\nVariable;Value\nc;dark blue\n;\nx;-3,00",
        "c\tx\ndark blue\t−3",
    ] {
        assert_eq!(verify(model, text).to_string(), "true\n--- exit 0", "{text}");
        assert_eq!(verify(model, &text.replace('3', "2")).code, 1, "{text}");
    }
}

#[test]
fn verify_reads_what_solve_writes_as_csv() {
    for problem in [ROTA, "22: 1 2 3 0", "255: 1 0", "var c in 1..3", "var variable, value in 1..2"]
    {
        for command in ["solve p --csv", "solve p --csv --all"] {
            let sheet = run(&[("p", problem.as_bytes())], command).stdout;
            for sheet in [&sheet, &sheet.replace("true", "TRUE").replace('\n', "\r\n")] {
                assert_eq!(verify(problem, sheet).to_string(), "true\n--- exit 0", "{sheet}");
            }
        }
    }
}

#[test]
fn a_wrong_sheet_is_false_or_an_error() {
    let model = "var g[1..2, {a, b}] in 1..9\nvar x in 1..9\ng[2, a] = 3";
    for (sheet, code, text) in [
        ("g,b,a\n2,4,3\n1,2,1\nvariable,value\nx,1", 0, "true"),
        ("g,a,b\n1,1,3\n2,2,4\n\nvariable,value\nx,1", 1, "violated by g[2,a] = 2"),
        ("g,a,b\n1,1,2\n2,3,4\n\nvariable,value\nx,10", 1, "x = 10 is outside its domain"),
        ("g,a,b\n1,1,\n2,3,4\n\nvariable,value\nx,1", 2, "there is no value for `g[1,b]`"),
        ("g,a,c\n1,1,2\n2,3,4", 2, "`g` has no index `c`"),
        ("g,a,b\n1,1,2,5\n2,3,4", 2, "this cell is beyond the header's 3 columns"),
        ("variable,value\ny,1", 2, "there is no variable called `y`"),
    ] {
        let run = verify(model, sheet);
        assert!(run.code == code && run.to_string().contains(text), "{sheet}\n{run}");
    }
    let run = verify("22: 1 2 3 0", "x1,x2,x3\ntrue,false,false\ntrue,true,false");
    assert!(run.stdout.starts_with("false\nc solution 2 of 2: false\n"), "{run}");
}
