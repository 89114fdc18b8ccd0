//! The meaning of the language, on models with known answers.

mod planning;
mod tables;
mod units;

use std::sync::{Arc, Mutex};

use crate::base::{Error, Random, Result, Source};
use crate::format::{Format, ReadOptions};
use crate::language::write as write_model;
use crate::problem::Csp;
use crate::problem::model::{Expr, Problem};
use crate::testing::{problem_solutions, random_problem};

fn read_with(text: &str, options: ReadOptions) -> Result<Arc<Problem>> {
    let csp =
        Csp::read(&mut Source::from_text("test.model", text), &options.format(Format::Model))?;
    Ok(csp.problem().unwrap().clone())
}

fn read(text: &str) -> Arc<Problem> {
    read_with(text, ReadOptions::default()).unwrap_or_else(|error| panic!("{text}\n{error}"))
}

fn refusal(text: &str) -> String {
    read_with(text, ReadOptions::default()).map(drop).unwrap_err().to_string()
}

fn with_data(name: &'static str, data: &'static str) -> ReadOptions {
    ReadOptions::default().data_loader(move |_| Ok(Source::from_text(name, data)))
}

fn all_fold_to_true(problem: &Problem) {
    assert!(!problem.rules().is_empty());
    for rule in problem.rules() {
        assert_eq!(rule.expr, Expr::boolean(true), "{}", rule.name());
    }
}

#[test]
fn constants_fold() {
    all_fold_to_true(&read(
        r#"
        let m = [[1, 2, 3], [4, 5, 6]]
        let s = {c, a, b, a}
        1 + 2 * 3 - -4 == 11 and 10 - 3 - 2 = 5 and 1_000 = 1000
        -7 div 2 = -3 and -7 mod 2 = -1 and 7 mod -2 = 1
        false implies false implies false
        true or true xor true
        not (false iff false or true) and not 1 = 2
        1 ≤ 2 < 3 ≥ 3 and 1 ≠ 2 and true + true = 2 and false < true
        m[2, 1] = 4 and m[1][3] = 3 and m[*, 2] = [2, 5] and m[*, 2][2] = 5 and sum(m[2, *]) = 15
        len(m) = 2 and sum(m) = 21 and max(m, 0) = 6 and min(3, 2) = 2 and abs(-2) = 2
        sum([]) = 0 and all([]) and not any({}) and count(true, false, true) = 2
        [x for x in s] = [c, a, b] and s = {a, b, c} and "a" = a and "\t" != "\\t"
        [i * j for i in 1..3, j in i..3 if i != j] = [2, 3, 6]
        [x + z for [x, _, z] in m] = [4, 10]
        len({1..3, 7}) = 4 and 4 not in {1..3, 7} and 999999999 in {-5, 1..1000000000}
        (if 1 > 2 then m[9] else 5) = 5 and (false implies m[9, 9] = 0) and (true or 1 div 0 = 1)
        [4, 5, 6] in m and [1, 1, 1] not in m and all_different(m) and increasing(1, 1, 2)
        circuit([2, 3, 1]) and not circuit([2, 1, 3]) and inverse([2, 3, 1], [3, 1, 2])
        "#,
    ));
}

#[test]
fn models_have_their_known_counts() {
    let cases = [
        (include_str!("../../../instances/australia.model"), 18),
        (include_str!("../../../instances/crossword.model"), 4),
        (include_str!("../../../instances/scheduling.model"), 3),
        ("var x[1..3] in 0..1\ni < 3 implies x[i + 1] > 0 for i in 1..3", 2),
        ("var x, y, z in 1..3\nx in [y, z]", 15),
        ("var x, y in 1..3\nx in {y, 3}", 5),
        ("var x, y in 1..3\nx in y..2", 3),
        ("var x in 1..3\nx in 2..1000000000000", 2),
        ("var i in 0..3\n[1, 2][i] not in {1}", 1),
        ("var i in 0..3\nnot [1, 2][i] in {1}", 3),
        ("var i in 0..2\n2 div i not in {1}", 1),
        ("var i in 0..3\n[[1, 2][i], 1] != [1, 1]", 1),
        ("var x in 1..4\nx != i\n  # why\n\n  for i in 1..3", 1),
        ("var x in 1..4\nx\n + 1\n = 2\n or x\n not in 1..3\n-x < -1", 1),
        ("var x in 1..4\nprefer x = i\n weight 2\n for i in 1..3", 4),
        ("var k in {a, b, c}\nkeyed([b, a], [5, 7])[k] = 7 and k = a", 1),
        ("var m[1..2, 1..2] in 1..4\nall_different(m[i, *] for i in 1..2)", 24),
        ("var x in {}", 0),
        ("var x in 1..3\n1 > 2", 0),
        ("var a, b, c in bool\nif a then b else not c", 4),
        ("var a, b in bool\na < b", 1),
        ("var b in bool\nvar c in {red, blue}\n(if b then red else blue) = c", 2),
        ("var b in bool\nvar x in 0..2\n(if b then b else 2) = x", 2),
        ("var c in {red, blue}\nlet other = {green}\nc != green", 2),
        ("var i in 0..4\n[5, 6, 5][i] = 5", 2),
        ("var i in 0..4\nnot [5, 6, 5][i] = 5", 3),
        ("var i in 0..2\nvar b[1..2] in bool\nnot b[i]", 8),
        ("let m = [[1, 2], [2, 2]]\nvar i, j in 0..2\nm[i][j] = 2", 3),
        ("let m = [[1], [2, 1, 1]]\nvar i, j in 1..3\nm[i, j] = 1", 3),
        ("let m = [[1, 2], [3, 4]]\nvar i in 1..3\nsum(m[i]) = 7 or sum(m[*, i]) = 4", 2),
        ("let m = [[1, 2], [3, 4]]\nvar i in 0..3\nlen(m[i]) = 2", 2),
        ("let m = [[1, 2], [3, 4]]\nvar i in 0..4\nlet row = m[i]\nnot len(row) = 2", 3),
        ("let m = [[1, 2], [3, 4]]\nvar i in 0..1\nm[i + 1, j] > 2 for j in 1..len(m[i + 1])", 1),
        ("let m = [[[1]], [[2], [3]]]\nvar i, j in 0..2\nlen(m[i, j]) = 1", 3),
        ("let m = [[[1]], [[2]]]\nvar i in 0..2\nlen(m[i][1]) = 1", 2),
        ("let m = [[1, 2], [3, 4]]\nvar i in 0..3\nlen(m[*, i]) = 2", 2),
        ("var b[{u, v}, 1..1] in bool\nvar k in {u, v, w}\nlen(b[k]) = 1", 8),
        ("var x[{a, b}] in 1..2\nvar k in {a, b, c}\nx[k] = 1", 4),
        ("var x[[10, 5]] in 1..3\nx[10] < x[5]", 3),
        ("var x, y in 0..2\nx div y = 0", 3),
        ("var x, y in 1..3\nlet d = x - y\nd * d = 1", 4),
        ("var x in 1..2\nvar c in {a, b}\n[x, c] in [[1, a], [2, a], [3, b]]", 2),
        ("var x, y in 1..3\n[x, y] in [[1, 1], [y, 2]]", 2),
        ("var n[{a, b, c, d}] in {a, b, c, d}\ncircuit(n)", 6),
        ("var n[0..2] in 0..2\nnot circuit(n)", 25),
        ("var f[1..2] in {a, b}\nvar g[{a, b}] in 1..2\ninverse(f, g)", 2),
        ("var s[1..2] in 0..2\nno_overlap(s, [2, 1])", 4),
        ("var s[1..3] in 0..1\ncumulative(s, [1, 1, 1], [1, 1, 1], 2)", 6),
        ("var a[1..2], b[1..2] in 0..1\nlex_less(a, b)", 6),
        ("var prefer, data, weight in 0..1\nprefer - 1 < data\nprefer weight = 1 weight 2", 6),
        ("var `a``b`, größe in 1..2\n`a``b` < # a remark\n\n  größe", 1),
    ];
    for (text, count) in cases {
        assert_eq!(problem_solutions(&read(text)).len(), count, "{text}");
    }
}

#[test]
fn rules_keep_their_names_lines_and_weights() {
    let problem = read(
        "# Two\n# lines.\n\nvar x[{`a b`}] in 1..2\nvar y in 1..2 at (-40, 120.5)\n\
         \"{{{k}}} {n + 1}\": prefer x[k] = 1 weight 2 * n for k in {`a b`}, n in [3]\n\
         max( # why\n  y,\n  1\n) != i for i in 1..1, v in [y]\nmaximize y",
    );
    let rules = problem.rules().iter().map(|rule| (rule.name(), rule.line, rule.weight));
    let second = "max(y, 1) != i for i = 1, v = y";
    assert_eq!(Vec::from_iter(rules), [("{a b} 4".into(), 6, Some(6)), (second.into(), 7, None)]);
    assert_eq!(problem.description, "Two\nlines.");
    assert_eq!(problem.declaration(1).position, Some([-40.0, 120.5]));
    assert_eq!(problem.score(&[2, 2]), Some(-4));
}

#[test]
fn written_models_read_back_with_the_same_solutions() {
    let mut compared = 0;
    for seed in 0..500 {
        let (problem, mut text) = (random_problem(&mut Random::new(seed), true), Vec::new());
        write_model::write(&problem, &mut text).unwrap();
        let text = String::from_utf8(text).unwrap();
        let scores = |problem: &Problem| {
            let solutions = problem_solutions(problem);
            let mut scores = Vec::from_iter(solutions.iter().map(|values| problem.score(values)));
            scores.sort_unstable();
            scores
        };
        match read_with(&text, ReadOptions::default()) {
            Ok(again) => {
                assert_eq!(scores(&again), scores(&problem), "{text}");
                compared += 1;
            }
            // A random problem may hold an undefined constant, which no model can.
            Err(error) => {
                for message in error.diagnostics().iter().map(|one| one.message()) {
                    let is_undefined =
                        message.ends_with("out of range") || message.ends_with("by zero");
                    assert!(is_undefined, "{text}\n{error}");
                }
            }
        }
    }
    assert!(compared > 300, "{compared}");
}

#[test]
fn settings_and_extra_rules_see_the_model() {
    let mut options = ReadOptions::default().set("n", "1").set("n", "k + 1");
    options.model.extra_rules.push("x > k".into());
    let problem = read_with("let k = 2\nlet n = 9\nvar x in 1..n\nx > 0", options).unwrap();
    assert_eq!(problem_solutions(&problem), [[3]]);
    assert_eq!(Vec::from_iter(problem.rules().iter().map(|rule| rule.line)), [4, 0]);

    let xml = "<CSP><VARIABLE TYPE=\"String\"><NAME>v</NAME><VALUE>a</VALUE><VALUE>b</VALUE></VARIABLE></CSP>";
    let mut options = ReadOptions::default();
    options.model.extra_rules.push("v != a".into());
    let csp = Csp::read(&mut Source::from_text("a.xml", xml), &options).unwrap();
    let problem = csp.problem().unwrap();
    assert_eq!(problem_solutions(problem), [[problem.symbol_number("b").unwrap()]]);
}

#[test]
fn data_is_the_same_however_it_is_saved() {
    let model = "data who, hours from \"d\"\nwho = [ann, `b, c`, dan] and hours = [3, -4]";
    let saved = [
        ("d.json", r#"{"hours": [3.0, -4], "who": ["ann", "b, c", "dan"], "unused": null}"#),
        ("d.csv", "who,hours\nann,3\n\"b, c\",-4\ndan"),
        ("d.csv", "\u{FEFF}Staff;;\r\n\r\nWho;Hours;\r\nann; 3;\r\n;;\r\nb, c;-4;\r\ndan;;\r\n"),
        ("d.txt", "hours\twho\n0.3E+01\tann\n-4\tb, c\n\tdan\n"),
    ];
    for (name, data) in saved {
        all_fold_to_true(&read_with(model, with_data(name, data)).unwrap());
    }
    let nested = with_data("d.json", r#"{"cost": {"tea": 2, "cake": 5}}"#);
    all_fold_to_true(&read_with("data cost from \"d\"\ncost[cake] = 5", nested).unwrap());
}

#[test]
fn faults_in_data_point_into_the_data() {
    let cases = [
        ("d.json", "{\"b\": \",]\\\"\",\n \"a\": [[1], [2, 2.5]]}", (2, 17)),
        ("d.json", "{\"a\": null}", (1, 7)),
        ("d.json", "{\"a\": 1, \"a\": 2}", (1, 15)),
        ("d.csv", "b,a\n1,1\n\n2,\n3,3", (4, 3)),
        ("d.csv", "b;a\n\"x;y\";1,000", (2, 7)),
        ("d.csv", "a\n1\nn/a", (3, 1)),
        ("d.csv", "a,b\n1,2,3", (2, 5)),
        ("d.csv", "a,b\n1,\"x\n2,y", (2, 3)),
    ];
    for (name, data, (line, column)) in cases {
        let error = read_with("data a from \"d\"\nlen(a) > 0", with_data(name, data)).unwrap_err();
        assert!(error.to_string().starts_with(&format!("{name}:{line}:{column}: ")), "{error}");
        assert_eq!(error.diagnostics().len(), 1, "{error}");
    }
}

#[test]
fn a_loader_hears_of_every_data_file() {
    let asked = Arc::new(Mutex::new(Vec::new()));
    let log = asked.clone();
    let options = ReadOptions::default().data_loader(move |name| {
        log.lock().unwrap().push(name.to_owned());
        Err(Error::input("not here"))
    });
    let error = read_with("data a from \"a.csv\"\ndata b from \"b.json\"\na = b", options);
    assert_eq!(error.unwrap_err().diagnostics().len(), 2);
    assert_eq!(*asked.lock().unwrap(), ["a.csv", "b.json"]);
}

#[test]
fn limits_are_refused_by_name() {
    let lets = |step: &str| -> String {
        let line = |n: usize| format!("let a{} = {}\n", n + 1, step.replace('@', &format!("a{n}")));
        format!("let a0 = x\n{}", (0..300).map(line).collect::<String>())
    };
    let deep = "too many levels of nested brackets and operators: the limit is 200";
    let cases = [
        ("var y[1..1000000000] in bool".into(), "too many variables"),
        ("let n = 9223372036854775807 + 1".into(), "overflows"),
        ("x * 1000000000000 * 1000000 > 0".into(), "could overflow"),
        (format!("{}x{} = 1", "(".repeat(100_000), ")".repeat(100_000)), deep),
        (format!("{}x = 1", "- ".repeat(100_000)), deep),
        (format!("{}x = 1", "x * ".repeat(100_000)), deep),
        (format!("{}x = 1", "x = 1 xor ".repeat(100_000)), deep),
        (lets("abs(@)"), deep),
        (lets("[@]"), deep),
        (lets("@ + @"), "in a named expression"),
        (lets("[@, @]").replace("let a99 ", "sum(a98) = 1\nlet a99 "), "in the unrolled model"),
        ("x != j for i in 1..100000 if i > 0, j in 1..100000 if i = j".into(), "too many steps"),
        ("x != sum(j for j in 1..i) for i in 1..1000000".into(), "too many steps"),
        ("x != i for i in 1..30000000".into(), "too many rules"),
        ("x != i for i in 1..100000, j in i..100000 if i = 0".into(), "too many steps"),
        ("x != i for i in 1..1000000000".into(), "too many steps"),
        ("x != i for i in 1..100000, j in 1..100000 if i = j".into(), "too many steps"),
    ];
    for (text, expected) in cases {
        let message = refusal(&format!("var x in 1..2\n{text}"));
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn long_chains_stay_flat() {
    for link in ["x + ", "x = 1 and ", "x = 1 or ", "x = 1 implies "] {
        let problem = read(&format!("var x in 0..1\n{}x >= 0", link.repeat(20_000)));
        assert_eq!(problem_solutions(&problem).len(), if link.contains("and") { 1 } else { 2 });
    }
}

#[test]
fn damaged_models_are_read_or_refused_with_a_place() {
    let whole: Vec<char> = include_str!("../../../instances/roster.model").chars().collect();
    for place in 0..whole.len() {
        for patch in ["", "(", "\"", "é", "{"] {
            let (before, after) = (&whole[..place], &whole[place + 1..]);
            let text = format!("{}{patch}{}", String::from_iter(before), String::from_iter(after));
            if let Err(error) = read_with(&text, ReadOptions::default()) {
                assert!(error.diagnostics().iter().all(|one| one.position().is_some()), "{text}");
            }
        }
    }
}

#[test]
fn sampling_a_long_repetition_adds_nothing_to_it() {
    let problem = read("sum(1 for i in 1..1000000 if i <= 900, j in 1..1000 if j > 0) = 900000");
    all_fold_to_true(&problem);
    let problem = read("var x in 1..2\nx != j for i in 1..800, j in 1..800 if i = j");
    assert_eq!(problem.rules().len(), 800);
}

#[test]
fn variables_are_found_by_name_as_the_problem_grows() {
    let mut problem = (*read("var x, y[1..2], Zoë in 1..2")).clone();
    let found = ["x", "y[2]", "Zoe\u{308}", "y", "z"].map(|name| problem.find(name));
    assert_eq!(found, [Some(0), Some(2), Some(3), None, None]);
    let mut added = problem.declaration(0).clone();
    added.name = "z".into();
    problem.declare(added).unwrap();
    assert_eq!(problem.find("z"), Some(4));
}
