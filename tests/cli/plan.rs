//! What `solve` writes of a solution: tables, units, and the files of `-o`.

use calamine::{Data, Reader, Xlsx};
use serde_json::{Value, json};

use crate::common::{Folder, Run, command};

/// It has one best solution.
pub const OVEN: &str = r#"
let loaves = {"Rye", "全粒粉", "=1+1", "Van 10, \"big\"", "van 9"}
var start[loaves] in 06:00..12:00
var price in 0.00..9.99
start["van 9"] = 06:00
start["Rye"] >= start["van 9"] + 45 min
start["全粒粉"] = start["Rye"] + 45 min
start["=1+1"] = start["全粒粉"] + 45 min
start["Van 10, \"big\""] = start["=1+1"] + 45 min
start["Rye"] <= 06:45
price >= 2.50
"cheap bread": prefer price <= 2 weight 0.25
minimize price
show plan = {Loaf: b, Start: start[b], End: start[b] + 45 min, Wait: start[b] - 06:00, Late: start[b] > 08:00} for b in loaves order by start[b]
show early = {Loaf: b, Price: price} for b in loaves if start[b] != 07:30 order by b
show total = 5 * price
"#;

const WARD: &str = r#"
let days = date("2027-02-01")..date("2027-02-03")
var shift[{Ann, Bo}, days] in {Early, Off}
var due in date("2027-02-01") + 08:00..date("2027-02-01") + 09:00 by 1 min
shift[Ann, d] = Early and shift[Bo, d] = Off for d in days
due = date("2027-02-01") + 08:30
"#;

/// It has many solutions at once, and no proof in any time that a test takes.
const RULER: &str = "var m[1..16] in 0..400\nincreasing(m)\nminimize m[16]
all_different(m[j] - m[i] for i in 1..16, j in 1..16 if i < j)
show marks = {Mark: i, At: m[i]} for i in 1..16";

fn folder() -> Folder {
    Folder::with(&[
        ("oven.model", OVEN),
        ("ward.model", WARD),
        ("ruler.model", RULER),
        ("pairs.model", "var x, y in 1..2\nx < y + 1\nx + y != 3\nshow sums = {X: x, Sum: x + y}"),
        ("none.model", "var x in 1..2\nx > 2"),
        ("sized.model", "data size from \"size.json\"\nvar x in size..size"),
        ("size.json", "{\"size\": 3}"),
        ("a.cnf", "p cnf 2 2\n1 0\n-2 0"),
    ])
}

fn run(folder: &Folder, line: &str) -> Run {
    let mut run = folder.arcwise(&Vec::from_iter(line.split(' ')), "");
    // How many solutions come before the best is up to the engines.
    let lasting = |text: &str| {
        String::from_iter(text.split_inclusive('\n').filter(|line| !line.starts_with("o ")))
    };
    (run.stdout, run.stderr) = (lasting(&run.stdout), lasting(&run.stderr));
    run
}

fn transcript(folder: &Folder, lines: &[&str]) -> String {
    Vec::from_iter(lines.iter().map(|line| format!("$ {line}\n{}", run(folder, line)))).join("\n\n")
}

fn sheets(folder: &Folder, name: &str) -> Vec<(String, Vec<Vec<Data>>)> {
    let mut book: Xlsx<_> = calamine::open_workbook(folder.path().join(name)).unwrap();
    for sheet in book.sheet_names() {
        assert!(book.worksheet_formula(&sheet).unwrap().used_cells().next().is_none());
    }
    let rows = |cells: calamine::Range<Data>| cells.rows().map(<[Data]>::to_vec).collect();
    book.worksheets().into_iter().map(|(name, cells)| (name, rows(cells))).collect()
}

#[test]
fn tables_and_units_in_every_form() {
    insta::assert_snapshot!(transcript(
        &folder(),
        &[
            "solve oven.model",
            "solve oven.model --variables",
            "solve oven.model --table early",
            "solve oven.model --csv",
            "solve oven.model --csv --table total",
            "solve oven.model --csv --variables",
            "solve oven.model --json",
            "solve oven.model --table plans",
            "solve ward.model",
            "solve ward.model --csv",
            "solve ward.model --json",
            "solve ward.model --table plan",
            "solve pairs.model --all --algorithm backtracking",
            "solve pairs.model --all --algorithm backtracking --csv",
            "solve pairs.model --all --algorithm backtracking --json",
        ]
    ));
}

#[test]
fn a_file_holds_what_would_have_been_printed() {
    let folder = folder();
    for (problem, file, flag) in [
        ("oven.model", "a.txt", ""),
        ("oven.model", "a.JSON", " --json"),
        ("ward.model", "a.csv", " --csv"),
        ("pairs.model --all --algorithm backtracking", "b.csv", " --csv"),
        ("a.cnf", "a.out", ""),
    ] {
        let written = run(&folder, &format!("solve {problem} -o {file}"));
        let is_remark = |line: &str| line.starts_with("s ") || line.starts_with("c ");
        assert!(written.code == 0 && written.stdout.lines().all(is_remark), "{written}");
        assert_eq!(folder.read(file), run(&folder, &format!("solve {problem}{flag}")).stdout);
    }
    let both = run(&folder, "solve oven.model --json -o c.csv");
    assert_eq!(both.stdout, folder.read("a.JSON"));
    assert!(both.stderr.contains("not `early`, `total`"), "{both}");
    let printed = run(&folder, "solve oven.model --csv").stdout;
    assert_eq!(folder.read("c.csv"), format!("\u{FEFF}{printed}"));
}

#[test]
fn what_is_written_is_read_back() {
    let folder = folder();
    for (problem, flags) in [("oven.model", " --variables"), ("ward.model", "")] {
        for file in ["a.txt", "a.csv", "a.json", "a.xlsx"] {
            assert_eq!(run(&folder, &format!("solve {problem} -o {file}{flags}")).code, 0);
            let verdict = run(&folder, &format!("verify {problem} {file}"));
            assert!(verdict.stdout.starts_with("true\n"), "{problem} {file}: {verdict}");
        }
    }
    for file in ["b.txt", "b.csv", "b.json", "b.xlsx"] {
        assert_eq!(run(&folder, &format!("solve oven.model -o {file}")).code, 0);
        let verdict = run(&folder, &format!("verify oven.model {file}"));
        assert!(verdict.stdout.starts_with("true\n"), "{file}: {verdict}");
    }
}

#[test]
fn a_workbook_has_real_values_and_no_formula() {
    let folder = folder();
    assert_eq!(run(&folder, "solve oven.model -o a.xlsx").code, 0);
    let book = sheets(&folder, "a.xlsx");
    let names = Vec::from_iter(book.iter().map(|(name, _)| name.as_str()));
    assert_eq!(names, ["plan", "early", "total", "Summary", "Broken wishes"]);
    let text = |text: &str| Data::String(text.into());
    let minutes = |cell: &Data| match cell {
        Data::DateTime(time) => ((time.as_f64() * 1440.0).round() as i64, time.is_duration()),
        other => panic!("{other:?}"),
    };
    let row = &book[0].1[4];
    assert_eq!((&row[0], &row[4]), (&text("=1+1"), &Data::Bool(true)));
    assert_eq!([1, 2, 3].map(|it| minutes(&row[it])), [(495, false), (540, false), (135, true)]);
    assert_eq!(book[2].1[1], [Data::Float(12.5)]);
    assert_eq!(book[3].1[2][1..], [Data::Float(2.75), Data::Float(2.75), text("proved")]);
    assert_eq!(book[4].1[1][..2], [text("cheap bread"), Data::Float(0.25)]);

    assert_eq!(run(&folder, "solve ward.model -o b.xlsx").code, 0);
    let book = sheets(&folder, "b.xlsx");
    // Spreadsheets number 2027-02-01 as day 46,419.
    assert_eq!(minutes(&book[0].1[0][1]).0, 46_419 * 1440);
    assert_eq!(book[0].1[2], ["Bo", "Off", "Off", "Off"].map(text));
    assert_eq!(minutes(&book[1].1[1][1]).0, 46_419 * 1440 + 510);

    assert_eq!(run(&folder, "solve a.cnf -o c.xlsx").code, 0);
    assert_eq!(sheets(&folder, "c.xlsx")[0].1[2], [text("x2"), Data::Bool(false)]);
    assert_eq!(run(&folder, "solve pairs.model --all -o d.xlsx").code, 0);
    assert_eq!(sheets(&folder, "d.xlsx")[0].1.len(), 3);
}

#[test]
fn a_workbook_keeps_awkward_names_and_values() {
    let long = "x".repeat(40);
    let model = format!(
        "var x in 1234567890123456789 div 10..1234567890123456789 div 10
show `a/b` = x\nshow `A:B` = 0 min - 5 min\nshow history = date(\"1850-01-01\")
show {long}1 = \"<r>a</r>\"\nshow {long}2 = 1\nshow summary = 2"
    );
    let folder = Folder::with(&[("a.model", &model)]);
    assert_eq!(run(&folder, "solve a.model -o a.xlsx").code, 0);
    let book = sheets(&folder, "a.xlsx");
    let cells = Vec::from_iter(book.iter().map(|(name, rows)| format!("{name}: {}", rows[1][0])));
    let cut = [format!("{}: <r>a</r>", &long[..31]), format!("{} (2): 1", &long[..27])];
    let start = ["a_b: 123456789012345678", "A_B (2): -5 min", "history (2): 1850-01-01"];
    assert_eq!(
        cells,
        [&start[..], &[&cut[0], &cut[1], "summary: 2", "Summary (2): Status"]].concat()
    );
}

#[test]
fn a_file_that_cannot_or_must_not_be_written_is_refused_before_the_search() {
    let folder = folder();
    std::fs::create_dir(folder.path().join("plans.csv")).unwrap();
    std::fs::write(folder.path().join("wide.model"), "var x[1..1, 1..20000] in 0..1").unwrap();
    let files = || std::fs::read_dir(folder.path()).unwrap().count();
    let before = files();
    for (line, message) in [
        ("ruler.model -o absent/a.csv", "cannot write absent/a.csv"),
        ("ruler.model --report absent/a.html", "cannot write absent/a.html"),
        ("ruler.model -o plans.csv", "cannot write plans.csv"),
        ("ruler.model -o ./ruler.model", "is the input"),
        ("ruler.model --report ruler.model", "is the input"),
        ("sized.model -o size.json", "is the input"),
        ("ruler.model -o a.html --report ./a.html", "written twice"),
        ("ruler.model -o a.xls", "makes no `.xls` files"),
        ("ruler.model --csv -o a.xlsx", "`--csv` asks for CSV"),
        ("ruler.model --report a.csv", "a report is a page"),
        ("ruler.model --all --report a.html", "a report shows one solution"),
        ("ruler.model --table mark -o a.csv", "the model shows `marks`"),
        ("wide.model -o a.xlsx", "too many columns for a sheet"),
    ] {
        let run = run(&folder, &format!("solve {line}"));
        assert!(run.code == 2 && run.stderr.contains(message), "{line}: {run}");
    }
    assert_eq!((files(), folder.read("size.json").as_str()), (before, "{\"size\": 3}"));
}

#[test]
fn without_a_solution_a_file_is_left_as_it_was() {
    let folder = folder();
    for name in ["a.csv", "a.xlsx", "a.json", "a.txt", "a.html"] {
        std::fs::write(folder.path().join(name), "old").unwrap();
        let run = run(&folder, &format!("solve none.model -o {name} --report new.html"));
        let notes = format!(
            "note: {name} is left as it was, since no solution was found\n\
             note: new.html is not written, since no solution was found\n"
        );
        assert!(run.code == 1 && run.stderr.ends_with(&notes), "{run}");
        assert_eq!((run.stdout.as_str(), folder.read(name).as_str()), ("s UNSATISFIABLE\n", "old"));
    }
    let mut names = std::fs::read_dir(folder.path()).unwrap().map(|it| it.unwrap().file_name());
    assert!(names.all(|name| name != "new.html" && !name.to_string_lossy().ends_with(".tmp")));
}

#[test]
fn an_unfinished_search_writes_its_best() {
    let folder = folder();
    let run = run(&folder, "solve ruler.model --target 400 -o a.json");
    let answer: Value = serde_json::from_str(&folder.read("a.json")).unwrap();
    assert_eq!((run.code, &answer["complete"]), (3, &json!(false)));
    assert_eq!(answer["tables"]["marks"][15], json!({"Mark": 16, "At": answer["objective"]}));
    assert_eq!(answer["solutions"][0]["m"][15], answer["objective"]);
}

#[cfg(unix)]
#[test]
fn a_signal_writes_the_best_even_if_nobody_reads_the_output() {
    use std::io::{BufRead, BufReader};
    for signal in ["-INT", "-TERM"] {
        let folder = folder();
        let args = ["solve", "ruler.model", "-o", "a.csv", "--report", "a.html"];
        let mut child = command(folder.path(), &args).spawn().unwrap();
        let first = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        assert!(first.starts_with("o "), "{first}");
        let kill = format!("kill {signal} {}", child.id());
        assert!(std::process::Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        assert_eq!(child.wait().unwrap().code(), (signal == "-INT").then_some(3));
        assert_eq!(folder.read("a.csv").lines().count(), 17);
        assert!(folder.read("a.html").contains("<b>Best found</b><small>interrupted"));
    }
}

#[test]
fn a_converted_model_keeps_its_solutions_and_goals() {
    let model = r#"var start[date("2027-02-01")..date("2027-02-02")] in 08:00..08:20
var price in 1.0..1.5
start["2027-02-01"] + 15 min <= start["2027-02-02"]
price != 1.0
minimize price, then maximize start["2027-02-01"], then minimize start["2027-02-02"]
show total = price"#;
    let folder = Folder::with(&[("a.model", model)]);
    insta::assert_snapshot!(transcript(&folder, &["convert a.model --to model"]));
    let count = run(&folder, "count a.model").stdout;
    assert_eq!(count, "105\n");
    for format in ["model", "xml", "cnf"] {
        let converted = run(&folder, &format!("convert a.model --to {format} -o b.{format}"));
        assert!(converted.stderr.contains("values with units become whole numbers"), "{converted}");
        assert_eq!(run(&folder, &format!("count b.{format}")).stdout, count);
    }
    let answer: Value = serde_json::from_str(&run(&folder, "solve b.model --json").stdout).unwrap();
    assert_eq!([0, 1, 2].map(|goal| answer["goals"][goal]["value"].clone()), [11, 485, 500]);
}

#[test]
fn a_trace_speaks_in_units() {
    let model =
        "var a, b in 08:00..09:00\nvar p in 0.1..0.3\na + 40 min <= b\np > 0.15\nb <= 08:55";
    insta::assert_snapshot!(transcript(
        &Folder::with(&[("a.model", model)]),
        &["trace a.model --ac-only", "trace a.model --ac-only --json", "convert a.model --to dot"]
    ));
}

#[test]
fn the_library_gives_values_with_their_units() {
    let csp: arcwise::Csp = WARD.parse().unwrap();
    let outcome = arcwise::solve(&csp, &arcwise::Options::default()).unwrap();
    let due = outcome.solution().unwrap().value("due").unwrap();
    assert_eq!(format!("{due:>17}"), " 2027-02-01 08:30");
    let arcwise::Value::Measure(moment) = due else { panic!("{due:?}") };
    assert_eq!((moment.to_f64(), moment.steps()), (1_801_470_600.0, 30_024_510));
}

#[test]
fn the_planners_models_convert_with_their_goals() {
    let folder = Folder::with(&[]);
    let goals = |model: &str| {
        let answer: Value =
            serde_json::from_str(&run(&folder, &format!("solve {model} --json")).stdout).unwrap();
        assert_eq!(answer["status"], "OPTIMUM FOUND", "{answer}");
        answer
    };
    assert_eq!(run(&folder, "examples -o .").code, 0);
    for name in ["workshop", "ward", "deliveries", "purchasing", "conference"] {
        let converted =
            run(&folder, &format!("convert {name}/{name}.model --to model -o {name}.model"));
        let again = run(&folder, &format!("convert {name}.model --to model"));
        assert_eq!((converted.code, again.code), (0, 0), "{name}: {}", again.stderr);
    }
    let cents = goals("purchasing/purchasing.model")["objective"].as_f64().unwrap() * 100.0;
    assert_eq!(goals("purchasing.model")["objective"], cents.round() as i64);
}
