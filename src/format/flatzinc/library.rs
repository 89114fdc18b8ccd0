//! The solver library, which tells MiniZinc what not to decompose, and the configuration that names it.

use std::path::Path;

use serde_json::json;

/// The folder of the library, beside the configuration.
pub(crate) const FOLDER: &str = "arcwise-lib";

/// What MiniZinc's own version of each of these says is all that is replaced.
const REDEFINITIONS: [(&str, &str); 4] = [
    ("redefinitions.mzn", "include \"nosets.mzn\";\n"),
    (
        "redefinitions-2.0.mzn",
        "predicate bool_clause_reif(BOOLS: xs, BOOLS: ys, var bool: b);
predicate array_bool_xor_reif(BOOLS: xs, var bool: b);
predicate array_int_maximum(var int: m, INTS: xs);
predicate array_int_minimum(var int: m, INTS: xs);\n",
    ),
    (
        // This one does not limit the sum of the counts, which matters if a value is listed twice.
        "fzn_global_cardinality_low_up.mzn",
        "include \"fzn_global_cardinality.mzn\";
predicate fzn_global_cardinality_low_up(INTS: xs, array[int] of int: cover,
    array[int] of int: lower_bound, array[int] of int: upper_bound) =
  let { INTS: count = [let { var lower_bound[i]..upper_bound[i]: c } in c | i in index_set(cover)] } in
  if card(array2set(cover)) = length(cover) then fzn_global_cardinality(xs, cover, count)
  else forall (i in index_set(cover)) (fzn_global_cardinality(xs, [cover[i]], [count[i]])) endif;\n",
    ),
    (
        // A task without duration may not lie within another, so only the others can be passed on.
        "fzn_disjunctive_strict.mzn",
        "include \"fzn_disjunctive.mzn\";
predicate fzn_disjunctive_strict(INTS: start, INTS: duration) =
  fzn_disjunctive(start, duration) /\\
  forall (i, j in index_set(duration) where i < j /\\ min(lb(duration[i]), lb(duration[j])) < 1)
    (start[i] + duration[i] <= start[j] \\/ start[j] + duration[j] <= start[i]);\n",
    ),
];

/// Each global that is passed through, and its parameters as MiniZinc 2.10 names them.
///
/// FlatZinc forgets where an array starts and how it is shaped, so those with a last entry are passed on
/// under another name, with these parameters and arguments.
const GLOBALS: [(&str, &str, Option<[&str; 2]>); 15] = [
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
    let mut files = REDEFINITIONS.map(|(name, text)| (name.to_owned(), text.to_owned())).to_vec();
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
