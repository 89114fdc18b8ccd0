//! The solver library, which tells MiniZinc what not to decompose, and the configuration that names it.

use std::path::Path;

use serde_json::json;

/// The folder of the library, beside the configuration.
pub(crate) const FOLDER: &str = "arcwise-lib";

const INTS: &str = "array[int] of var int";
const BOOLS: &str = "array[int] of var bool";

/// What MiniZinc's own version of each of these says is all that is replaced.
const REDEFINITIONS: [(&str, &str); 4] = [
    ("redefinitions.mzn", "include \"nosets.mzn\";\n"),
    (
        "redefinitions-2.0.mzn",
        "predicate bool_clause_reif(array[int] of var bool: as, array[int] of var bool: bs, var bool: b);\n\
         predicate array_bool_xor_reif(array[int] of var bool: as, var bool: b);\n\
         predicate array_int_maximum(var int: m, array[int] of var int: x);\n\
         predicate array_int_minimum(var int: m, array[int] of var int: x);\n",
    ),
    (
        "fzn_global_cardinality_low_up.mzn",
        "include \"fzn_global_cardinality.mzn\";\n\
         predicate fzn_global_cardinality_low_up(array[int] of var int: x, array[int] of int: cover,\n    \
             array[int] of int: lbound, array[int] of int: ubound) =\n  \
           fzn_global_cardinality(x, cover,\n    \
             [let { var lbound[i]..ubound[i]: count } in count | i in index_set(cover)]);\n",
    ),
    (
        // A task without duration may not lie within another, so only the others can be passed on.
        "fzn_disjunctive_strict.mzn",
        "include \"fzn_disjunctive.mzn\";\n\
         predicate fzn_disjunctive_strict(array[int] of var int: s, array[int] of var int: d) =\n  \
           fzn_disjunctive(s, d) /\\\n  \
           forall (i, j in index_set(d) where i < j /\\ min(lb(d[i]), lb(d[j])) < 1)\n    \
             (s[i] + d[i] <= s[j] \\/ s[j] + d[j] <= s[i]);\n",
    ),
];

/// FlatZinc forgets where an array starts and how it is shaped, so some globals are passed on under
/// another name, with these parameters and arguments.
type Renamed = (String, &'static str);

/// Each global that is passed through, with its parameters.
fn globals() -> Vec<(String, String, Option<Renamed>)> {
    let base = |list: &str| format!("{INTS}: {list}, int: {list}_base");
    let automaton =
        |moves| format!("{INTS}: x, int: Q, int: S, {moves} of int: d, int: q0, set of int: F");
    let mut globals = vec![
        ("all_different_int".into(), format!("{INTS}: x"), None),
        ("disjunctive".into(), format!("{INTS}: s, {INTS}: d"), None),
        ("cumulative".into(), format!("{INTS}: s, {INTS}: d, {INTS}: r, var int: b"), None),
        (
            "global_cardinality".into(),
            format!("{INTS}: x, array[int] of int: cover, {INTS}: counts"),
            None,
        ),
        (
            "regular".into(),
            automaton("array[int, int]"),
            Some((automaton("array[int]"), "x, Q, S, array1d(d), q0, F")),
        ),
        (
            "circuit".into(),
            format!("{INTS}: x"),
            Some((base("x"), "x, if length(x) = 0 then 1 else min(index_set(x)) endif")),
        ),
        (
            "inverse".into(),
            format!("{INTS}: f, {INTS}: invf"),
            Some((
                format!("{}, {}", base("f"), base("g")),
                "f, if length(f) = 0 then 1 else min(index_set(f)) endif,\n    \
                 invf, if length(invf) = 0 then 1 else min(index_set(invf)) endif",
            )),
        ),
    ];
    for (kind, list) in [("int", INTS), ("bool", BOOLS)] {
        let table = |rows| format!("{list}: x, {rows} of {kind}: t");
        globals.push((
            format!("table_{kind}"),
            table("array[int, int]"),
            Some((table("array[int]"), "x, array1d(t)")),
        ));
        globals.extend(
            ["increasing", "decreasing"]
                .map(|name| (format!("{name}_{kind}"), format!("{list}: x"), None)),
        );
        globals.extend(
            ["lex_less", "lex_lesseq"]
                .map(|name| (format!("{name}_{kind}"), format!("{list}: x, {list}: y"), None)),
        );
    }
    globals
}

/// Each file of the library, with its text.
pub(crate) fn files() -> Vec<(String, String)> {
    let mut files: Vec<_> =
        REDEFINITIONS.iter().map(|&(name, text)| (name.into(), text.into())).collect();
    for (name, parameters, renamed) in globals() {
        for (suffix, parameter, argument) in
            [("", "", ""), ("_reif", ", var bool: holds", ", holds")]
        {
            let head = format!("predicate fzn_{name}{suffix}({parameters}{parameter})");
            let text = match &renamed {
                None => format!("{head};\n"),
                Some((own, arguments)) => format!(
                    "predicate arcwise_{name}{suffix}({own}{parameter});\n{head} =\n  arcwise_{name}{suffix}({arguments}{argument});\n"
                ),
            };
            files.push((format!("fzn_{name}{suffix}.mzn"), text));
        }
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
