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
fn text_that_is_not_unicode_is_read_in_the_named_encoding_or_with_a_warning() {
    let model = "data item, kg from \"d\"\nvar чай in item";
    let with = |data: &[u8], flags: &str| {
        run(&[("m.model", model.as_bytes()), ("d", data)], &format!("solve m.model{flags}"))
    };
    let cyrillic = b"item,kg\n\xF1\xEE\xEA,1\n";
    let guessed = with(cyrillic, "");
    let is_warned =
        guessed.stderr.contains("read as Windows-1252") && guessed.stderr.contains("d:2:1");
    assert!(guessed.stdout.ends_with("чай = ñîê\n") && is_warned, "{guessed}");
    let text = "item,kg\nсок,1\n";
    let utf16 = |text: &str| Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));
    for (data, name) in [
        (&cyrillic[..], "windows-1251"),
        (b"item,kg\n\x84\x83\x84\x80\x84\x7B,1\n", "Shift_JIS"),
        (&utf16(text), "utf-16le"),
        (&utf16(&format!("\u{FEFF}{text}")), "windows-1251"),
        (text.as_bytes(), "windows-1251"),
    ] {
        let run = with(data, &format!(" --encoding {name}"));
        assert_eq!(run.to_string(), "s SATISFIABLE\nчай = сок\n--- exit 0", "{name}");
    }
    let wrong = with(cyrillic, " --encoding utf-8");
    assert!(wrong.code == 2 && wrong.stderr.contains("this is not valid UTF-8"), "{wrong}");
    let cut = with(&[&utf16("\u{FEFF}kg,item\n1,a")[..], b"b"].concat(), "");
    assert!(cut.stderr.contains("a character is lost here"), "{cut}");
    assert_eq!(with(cyrillic, " --encoding klingon").code, 2);
}

#[test]
fn every_command_that_reads_text_takes_an_encoding() {
    let files: [(&str, &[u8]); 6] = [
        ("p", b"c \xF1\np cnf 1 1\n1 0"),
        ("clean", b"p cnf 1 1\n1 0"),
        ("m", b"var x in 1..2 # \xF1"),
        ("v", b"c \xF1\n1 0"),
        ("f", b"% \xF1\nvar 1..2: x;\nsolve satisfy;"),
        ("b", b"# \xF1\n1234342121434312"),
    ];
    for command in [
        "solve p",
        "count p",
        "explain p",
        "convert p --to cnf",
        "trace m",
        "verify clean v",
        "flatzinc f",
        "sudoku solve b",
        "sudoku validate b",
        "sudoku rate b",
        "sudoku crosscheck b",
        "sudoku encode b --encoding one-hot",
    ] {
        let (guessed, told) =
            (run(&files, command), run(&files, &format!("{command} --encoding cp1251")));
        assert_eq!(
            guessed.stderr.matches("read as Windows-1252").count(),
            1,
            "{command}\n{guessed}"
        );
        assert_eq!((told.code, &*told.stderr), (guessed.code, ""), "{command}");
    }
}

#[test]
fn quotes_that_do_not_enclose_a_cell_are_kept() {
    for (written, text) in [
        (r#""Big" Al"#, r#""Big" Al"#),
        (r#" "Big" Al"#, r#""Big" Al"#),
        (r#"Al "Big""#, r#"Al "Big""#),
        (r#""Big" or "small""#, r#""Big" or "small""#),
        (r#""""Big""""#, r#""Big""#),
        (r#" "a ""b""" "#, r#"a "b""#),
        ("“Big” or “small”", "“Big” or “small”"),
    ] {
        let run = with_data(format!("kg,item\n1,{written}\n").as_bytes());
        assert_eq!(run.to_string(), format!("s SATISFIABLE\nx = 1\nlast = `{text}`\n--- exit 0"));
    }
}

#[test]
fn data_that_fails_to_load_brings_no_warnings() {
    let model = "data item, kg from \"d\"\nvar x in 1..2\nitem[i] != \"tea\" for i in 1..2";
    for data in [None, Some("a,b\n1,2"), Some("item,kg\n,x\n,2"), Some("{\"item\": [")] {
        let mut files = vec![("m.model", model.as_bytes())];
        files.extend(data.map(|data| ("d", data.as_bytes())));
        let run = run(&files, "solve m.model");
        assert!(run.code == 2 && !run.stderr.contains("warning"), "{run}");
    }
}

#[test]
fn other_data_replaces_the_file_that_it_stands_for() {
    let model = "data a from \"one.csv\"\ndata b from \"old/two.csv\"\nvar x in 0..99\nx = 10 * a[1] + b[1]";
    let folder = Folder::with(&[
        ("m.model", model),
        ("one.csv", "a\n1"),
        ("two.csv", "a,b\n8,3"),
        ("a.json", "{\"a\": [4]}"),
        ("b.csv", "b\n5"),
        ("both.csv", "a,b\n6,7"),
        ("neither.csv", "c\n9"),
    ]);
    std::fs::create_dir(folder.path().join("old")).unwrap();
    std::fs::write(folder.path().join("old/two.csv"), "b\n2").unwrap();
    let with = |file| folder.arcwise(&["solve", "m.model", "--data", file], "b\n6");
    for (file, x) in [("two.csv", 13), ("a.json", 42), ("b.csv", 15), ("-", 16)] {
        assert_eq!(with(file).to_string(), format!("s SATISFIABLE\nx = {x}\n--- exit 0"));
    }
    for file in ["both.csv", "neither.csv"] {
        let run = with(file);
        let is_told =
            run.stderr.contains("unclear which") && run.stderr.contains("`old/two.csv` (`b`)");
        assert!(run.code == 2 && is_told && run.stderr.matches("error").count() == 1, "{run}");
    }
}

#[test]
fn doubtful_data_is_refused_with_its_cause() {
    for (data, cause, place) in [
        (&b"{\"item\": [1], \"kg\": [1 000]}"[..], "expected comma", "d:1:23"),
        (b"item,kg\na,1\n# checked", "is this a remark?", "d:3:1"),
        (b"[{\"item\": 1, \"kg\": 1},\n {\"item\": 2}]", "this record has no key `kg`", "d:2:2"),
        (b"{'item': ['a,b',], // [\n 'kg': [1, 2.5]}", "expected a whole number", "d:2:12"),
        (b"PK\x03\x04\0\0", "no `.xlsx` workbook, or it is damaged", "d:"),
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

/// Solves a model that has a variable for each task, and the sum of the hours.
fn tasks(names: &str, data: &str) -> Run {
    let model =
        format!("data {names} from \"d\"\nvar t in 0..9999\nvar s[task] in 0..0\nt = sum(hours)");
    run(&[("m.model", model.as_bytes()), ("d", data.as_bytes())], "solve m.model")
}

/// Each case has the rows below the header, the exit code, a place, and words of the message.
fn check_messages(header: &str, cases: &[(&str, i32, &str, &str)]) {
    for &(rows, code, place, text) in cases {
        let run = tasks("task, hours", &format!("{header}\n{rows}\n"));
        let is_named = run.stderr.contains(place) && run.stderr.contains(text);
        assert!(run.code == code && is_named, "{rows}\n{run}");
    }
}

#[test]
fn stray_quotes_swallow_no_rows() {
    check_messages(
        "task,hours,note",
        &[
            ("paint,3,\"urgent\nwire,2,\"ok\"", 2, "d:2:9", "swallows the rows below"),
            ("paint,3,x\nwire,2,\"\ntile,4,\"\nroof,5,ok", 2, "d:3:8", "ditto mark"),
            ("paint,3,x\n\",2,y\n\",4,z", 2, "d:3:1", "ditto mark"),
            ("paint,3,x\nwire,2,\"", 2, "d:3:8", "never closed"),
            ("paint,3,\"urgent\nwire,2,x\ntile,4,12\"", 0, "d:2:9", "looks like a row"),
        ],
    );
    check_messages("task,place,note,hours", &[("a,in,x,3\nb,\",\",2", 2, "d:3:3", "ditto mark")]);
    for note in
        ["\"two\nlines\"", "\"buy\nred, green, blue\"", "\"\n\"\"a\"\",b,c\n\"", "12\" pipe"]
    {
        let run = tasks("task, hours", &format!("task,hours,note\na,3,{note}\nb,2,{note}\n"));
        assert_eq!(run.to_string(), "s SATISFIABLE\nt = 5\ns[a] = 0\ns[b] = 0\n--- exit 0");
    }
}

#[test]
fn a_row_that_sums_the_others_is_read_with_a_warning() {
    for (rows, sum, place) in [
        ("a,3\nb,2\n,5", 10, "d:4:2"),
        ("a,3\nb,2\nTotal hours,5", 10, "d:4:13"),
        ("a,3\nb,2\nYhteensä,5", 10, "d:4:10"),
        ("a,3\nb,2\nTOTAL:,5\nPrinted on Monday", 10, "d:4:8"),
        ("a,3\nb,2\nc,7\nd,1\nEverything,13", 26, "d:6:12"),
        ("Shell,3\nBP,2\nTotal,5\nEni,1", 11, "d:4:7"),
        ("a,3\nb,2\nWeek 1,5\nc,7\nd,1\nWeek 2,8", 26, "d:7:8"),
        ("a,3\nb,2\nWeek 1,5\nc,7\nd,1\nWeek 2,8\nAll,13", 39, "d:8:5"),
        ("All,12\na,3\nb,2\nc,7", 24, "d:2:5"),
        ("a,3\nAll,12\nb,2\nc,7", 24, "d:3:5"),
    ] {
        let run = tasks("task, hours", &format!("task,hours\n{rows}\n"));
        let is_named = run.stderr.contains(place) && run.stderr.contains("adds up the");
        assert!(run.stdout.contains(&format!("t = {sum}\n")) && is_named, "{rows}\n{run}");
    }
}

#[test]
fn a_footer_gets_a_warning() {
    check_messages(
        "task,hours",
        &[
            ("a,3\nb,2\n\nUpdated in May", 0, "d:5:1", "looks like a footer"),
            ("a,3\nb,2\n,\nUpdated in May,", 0, "d:5:1", "looks like a footer"),
        ],
    );
}

#[test]
fn a_chance_sum_is_no_total() {
    for (data, sum) in [
        ("task,hours\na,1\nb,2\nc,3", 6),
        ("task,hours\na,3\nb,2\n,4", 9),
        ("task,hours\nShell,3\nBP,2\nTotal,6", 11),
        ("task,hours,wells\nShell,3,9\nBP,2,4\nTotal,5,6\nEni,1,2", 11),
        ("task,hours\na,3\nb,2\nTotal Recall,2", 7),
        ("task,hours,theatre\nCataract,30,1\nHernia,60,1\nTotal hip replacement,120,2", 210),
        ("task,kind,hours\n1,product,12\n2,sum,7\n3,sum,5\n4,difference,1", 25),
        ("task,hours,note\na,2,x\nb,2,total must be checked", 4),
    ] {
        let run = tasks("task, hours", data);
        assert!(run.stdout.contains(&format!("t = {sum}\n")) && run.stderr.is_empty(), "{run}");
    }
}

#[test]
fn codes_do_not_become_numbers() {
    check_messages(
        "task,hours",
        &[
            ("007,1\n012,2", 2, "d:2:1", "`data task as text` to keep the zeros"),
            ("a,08\nb,2", 0, "d:2:3", "`08` is read as the number 8"),
            ("7,1\n7b,2", 2, "d:3:1", "`data task as text`"),
            ("1.01,1\n1.02,2", 2, "d:2:1", "`data task as text`"),
            ("a,1O\nb,2\nc,3", 2, "d:2:3", "has numbers below, but `1O` here"),
            ("a,1\nb,n/a", 2, "d:3:3", "has numbers above, but `n/a` here"),
            ("a,\nb,2", 2, "d:2:3", "fill each gap"),
            (",1\n,2", 0, "d:1:1", "the column `task` is empty"),
        ],
    );
    for (names, [one, other]) in [
        ("task, hours as numbers", ["1E1", "2E3"]),
        ("task as text, hours as numbers", ["007", "7"]),
        ("task as text, hours as numbers", ["101", "102b"]),
        ("task as text, hours as numbers", ["1.10", "1.1"]),
    ] {
        let run = tasks(names, &format!("task,hours\n{one},003\n{other},2E+01"));
        let solved = format!("s SATISFIABLE\nt = 23\ns[`{one}`] = 0\ns[`{other}`] = 0\n--- exit 0");
        assert_eq!(run.to_string(), solved);
    }
}

#[test]
fn verify_reads_what_flatzinc_and_minizinc_print() {
    let grid = "var 1..2: a;\nvar 1..2: b;\nconstraint int_ne(a, b);\n\
        array [1..4] of var int: m :: output_array([0..1, -1..0]) = [a, 1, b, 2];\nsolve satisfy;";
    let hidden = "var 1..2: a :: output_var;\nvar 1..2: b;\nsolve satisfy;";
    for problem in [include_str!("../../instances/queens.fzn"), grid, hidden] {
        let printed = run(&[("p", problem.as_bytes())], "flatzinc -a -s p").stdout;
        let files = [("p", problem.as_bytes()), ("v", printed.as_bytes())];
        let whole = run(&files, "verify p v");
        assert_eq!(run(&files, "verify --partial p v").code, 0, "{printed}");
        assert!(
            whole.code == 0 || problem == hidden && whole.stderr.contains("for output"),
            "{whole}"
        );
    }
    let model = "var m[0..1, 1..2] in 1..4\nm[0, 2] = 2 and m[1, 1] = 3";
    for (values, code) in [
        ("array2d(0..1, 1..2, [1, 2, 3, 4])", 0),
        ("array2d(0..1, 1..2, [1, 3, 2, 4])", 1),
        ("array2d(1..2, 1..2, [1, 2, 3, 4])", 2),
        ("array2d(0..1, 1..2, [1, 2, 3])", 2),
        ("[1: [3, 4], 0: [2: 2, 1: 1]]", 0),
        ("[0: [1, 2], [3, 4]]", 0),
        ("[[1, 2], 1: [3, 4]]", 2),
        ("[(0, 1): 1, (1, 1): 3, (0, 2): 2, (1, 2): 4]", 0),
        ("\n[| 1, 2\n | 3, 4\n |]", 0),
        ("\n[|    2: 1:\n | 0: 2, 1\n | 1: 4, 3\n |]", 0),
    ] {
        let run = verify(model, &format!("% found\nm = {values};\n----------\n"));
        assert_eq!(run.code, code, "{values}\n{run}");
    }
    assert!(verify(model, "=====UNSATISFIABLE=====").stderr.contains("there is no assignment"));
}

#[test]
fn a_sheet_of_another_shape_is_told_the_header() {
    for sheet in ["exam,slot\nart,1\nlaw,2", "Plan\nexam;slot\nart;1\nlaw;2"] {
        let run = verify("var slot[{art, law}] in 1..2", sheet);
        let is_told = run.stderr.contains("`variable,value`") && run.stderr.contains("`slot[art]`");
        assert!(run.code == 2 && is_told, "{run}");
    }
}

#[test]
fn an_accent_may_be_composed_or_not() {
    let forms = |text: &str| [text.to_owned(), text.replace('ë', "e\u{308}")];
    for model in
        forms("data noël from \"d\"\nvar Chloë in noël\nChloë != Zoë and Chloë != \"Raphaël\"")
    {
        for data in [
            "noël\nZoë\nRaphaël\nJoël",
            "[{\"noël\": \"Zoë\"}, {\"noël\": \"Raphaël\"}, {\"noël\": \"Joël\"}]",
        ] {
            for data in forms(data) {
                let run = run(&[("p", model.as_bytes()), ("d", data.as_bytes())], "solve --all p");
                assert!(run.stdout.contains("Chloë = Joël\n") && run.stderr.is_empty(), "{run}");
                assert_eq!(run.stdout.matches("Chloë").count(), 1, "{run}");
            }
        }
    }
    let xml =
        "<CSP><VARIABLE TYPE=\"String\"><NAME>Chloë</NAME><VALUE>Zoë</VALUE></VARIABLE></CSP>";
    for problem in [forms("var Chloë in {Zoë}"), forms(xml)].concat() {
        for values in
            ["Chloë = Zoë", "{\"Chloë\": \"Zoë\"}", "variable,value\nChloë,Zoë"].map(forms).concat()
        {
            assert_eq!(verify(&problem, &values).code, 0, "{problem}\n{values}");
        }
    }
}
