//! One fuzz target for each parser. The variable `FUZZ_TARGET` picks it, so that all share one link.

#![no_main]

use std::io::Cursor;
use std::sync::LazyLock;
use std::time::Duration;

use arcwise::sudoku::{Board, Reader};
use arcwise::{Budget, Csp, ErrorKind, Format, Options, ReadOptions, Relation, Result, Source};

type Target = fn(&[u8]) -> Result<()>;

static TARGET: LazyLock<Target> =
    LazyLock::new(|| match std::env::var("FUZZ_TARGET").unwrap_or_default().as_str() {
        "rank3" => |bytes| problem(bytes, Format::Rank3),
        "dimacs" => |bytes| problem(bytes, Format::Cnf),
        "model" => |bytes| problem(bytes, Format::Model),
        "cspif" => |bytes| problem(bytes, Format::Cspif),
        "flatzinc" => |bytes| problem(bytes, Format::FlatZinc),
        "json" => |bytes| data(bytes, "data.json"),
        "csv" => |bytes| data(bytes, "data.csv"),
        "assignment" => |bytes| answer(bytes, &BOOLEAN),
        "solution" => |bytes| answer(bytes, &FINITE),
        "formula" => |bytes| String::from_utf8_lossy(bytes).parse::<Relation>().map(drop),
        "sudoku" => boards,
        other => panic!("FUZZ_TARGET is {other:?}; it must be the name of a file in seeds/"),
    });

static BOOLEAN: LazyLock<Csp> = LazyLock::new(|| "22: 1 2 3 0\n187 2: 1 4 0".parse().unwrap());

static FINITE: LazyLock<Csp> = LazyLock::new(|| {
    let text = "var x in -3..3\nvar on in bool\nvar `a b` in {red, \"dark red\"}\n\
        var q[1..3] in 1..3\nvar m[1..2, 1..2] in 0..9\nvar slot[{art, maths}] in 1..2\n\
        all_different(q)\non implies q[x] = m[1, 2] div x\nprefer `a b` = red weight 2\n\
        minimize sum(m) * x";
    text.parse().unwrap()
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Err(error) = TARGET(bytes) {
        // Writing the message out exercises its excerpt too.
        let message = error.to_string();
        assert_ne!(error.kind(), ErrorKind::Internal, "{message}");
    }
});

fn source(name: &str, bytes: &[u8]) -> Result<Source> {
    Source::from_reader(name, Cursor::new(bytes.to_vec()))
}

fn budget() -> Budget {
    Budget::with_timeout(Duration::from_millis(5))
}

fn problem(bytes: &[u8], format: Format) -> Result<()> {
    // With a loader, no input can make the reader open a file.
    let options = ReadOptions::default()
        .format(format)
        .data_loader(|name| source(name, br#"{"a": [3, 1, 2], "b": {"tea": 1, "cake": 2}}"#));
    solve(&Csp::read(&mut source("input", bytes)?, &options)?)
}

fn data(bytes: &[u8], name: &str) -> Result<()> {
    let (names, rules) = [
        ("a, b", "var x in a\nvar y in 1..len(b)\nb[y] != x"),
        ("a as text, b as numbers", "var s[a] in 0..9\nno_overlap(s, keyed(a, b))"),
        ("a as numbers, b", "var w[keys(b)] in 1..2\nregular(w, a, 1, {1})"),
    ][bytes.len() % 3];
    let model = format!("data {names} from \"{name}\"\n{rules}");
    let bytes = bytes.to_vec();
    let options =
        ReadOptions::default().format(Format::Model).data_loader(move |name| source(name, &bytes));
    solve(&Csp::read(&mut Source::from_text("input", model), &options)?)
}

fn solve(csp: &Csp) -> Result<()> {
    if csp.variables() <= 100 && csp.constraints() <= 200 {
        arcwise::solve(csp, &Options::default().threads(1).budget(budget()))?;
    }
    Ok(())
}

fn answer(bytes: &[u8], csp: &Csp) -> Result<()> {
    arcwise::verify_text(csp, &String::from_utf8_lossy(bytes)).map(drop)
}

fn boards(bytes: &[u8]) -> Result<()> {
    let (mut reader, mut board) = (Reader::new(source("input", bytes)?), Board::default());
    let budget = budget();
    while reader.read(&mut board)? {
        if board.validate().is_err()
            && board.size() <= 16
            && let Some(solution) = board.solve(&budget)?
        {
            assert!(solution.solves(&board).is_ok());
        }
    }
    Ok(())
}
