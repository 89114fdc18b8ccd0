//! The solver library, which tells MiniZinc what not to decompose, and the configuration that names it.

use std::path::Path;

use include_dir::{Dir, include_dir};
use serde_json::json;

/// The folder of the library, beside the configuration.
pub(crate) const FOLDER: &str = "arcwise-lib";

/// The predicates that are said in other words than the standard library's.
static REDEFINITIONS: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/format/flatzinc/mznlib");

/// Each global that is passed through, and its parameters as MiniZinc 2.10 names them.
///
/// FlatZinc forgets where an array starts and how it is shaped, so those with a last entry are passed on
/// under another name, with these parameters and arguments.
const GLOBALS: [(&str, &str, Option<[&str; 2]>); 16] = [
    ("all_different_int", "INTS: xs", None),
    ("disjunctive", "INTS: start, INTS: duration", None),
    ("cumulative", "INTS: start, INTS: duration, INTS: resource, var int: capacity", None),
    ("global_cardinality", "INTS: xs, array[int] of int: cover, INTS: count", None),
    ("increasing_int", "INTS: xs", None),
    ("increasing_bool", "BOOLS: xs", None),
    ("lex_less_int", "INTS: xs, INTS: ys", None),
    ("lex_less_bool", "BOOLS: xs, BOOLS: ys", None),
    ("lex_lesseq_int", "INTS: xs, INTS: ys", None),
    ("lex_lesseq_bool", "BOOLS: xs, BOOLS: ys", None),
    (
        "table_int",
        "INTS: xs, array[int, int] of int: tuples",
        Some(["INTS: xs, array[int] of int: tuples", "xs, array1d(tuples)"]),
    ),
    (
        "table_bool",
        "BOOLS: xs, array[int, int] of bool: tuples",
        Some(["BOOLS: xs, array[int] of bool: tuples", "xs, array1d(tuples)"]),
    ),
    (
        "regular",
        "INTS: xs, int: Q, int: S, array[int, int] of int: d, int: q0, set of int: F",
        Some([
            "INTS: xs, int: Q, int: S, array[int] of int: d, int: q0, set of int: F",
            "xs, Q, S, array1d(d), q0, F",
        ]),
    ),
    (
        "circuit",
        "INTS: xs",
        Some(["INTS: xs, int: base", "xs, if length(xs) = 0 then 1 else min(index_set(xs)) endif"]),
    ),
    (
        "subcircuit",
        "INTS: xs",
        Some(["INTS: xs, int: base", "xs, if length(xs) = 0 then 1 else min(index_set(xs)) endif"]),
    ),
    (
        "inverse",
        "INTS: f, INTS: invf",
        Some([
            "INTS: f, int: f_base, INTS: invf, int: invf_base",
            "f, if length(f) = 0 then 1 else min(index_set(f)) endif,
    invf, if length(invf) = 0 then 1 else min(index_set(invf)) endif",
        ]),
    ),
];

/// Each file of the library, with its text.
pub(crate) fn files() -> Vec<(String, String)> {
    let file = |file: &include_dir::File| {
        (file.path().display().to_string(), file.contents_utf8().unwrap_or_default().to_owned())
    };
    let mut files: Vec<_> = REDEFINITIONS.files().map(file).collect();
    for (name, parameters, renamed) in GLOBALS {
        let holds = match name {
            "cumulative" => "bb",
            _ if name.starts_with("lex") => "c",
            _ => "b",
        };
        let reified = ("_reif", format!(", var bool: {holds}"), format!(", {holds}"));
        for (suffix, parameter, argument) in [Default::default(), reified] {
            let head = format!("predicate fzn_{name}{suffix}({parameters}{parameter})");
            let text = match renamed {
                None => format!("{head};\n"),
                Some([own, arguments]) => format!(
                    "predicate arcwise_{name}{suffix}({own}{parameter});\n{head} =\n  arcwise_{name}{suffix}({arguments}{argument});\n"
                ),
            };
            files.push((format!("fzn_{name}{suffix}.mzn"), text));
        }
    }
    for (_, text) in &mut files {
        *text = text
            .replace("INTS", "array[int] of var int")
            .replace("BOOLS", "array[int] of var bool");
    }
    files
}

/// The text of `arcwise.msc`.
pub(crate) fn configuration(executable: &Path) -> String {
    let configuration = json!({
        "id": "org.arcwise.arcwise",
        "name": "arcwise",
        "description": env!("CARGO_PKG_DESCRIPTION"),
        "version": env!("CARGO_PKG_VERSION"),
        "executable": executable.to_string_lossy(),
        "mznlib": FOLDER,
        "tags": ["cp", "int"],
        "stdFlags": ["-a", "-f", "-i", "-n", "-p", "-r", "-s", "-t", "-v"],
        "supportsFzn": true,
        "needsSolns2Out": true,
    });
    format!("{configuration:#}\n")
}
