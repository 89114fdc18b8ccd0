//! Each built-in and global against its definition, written out again here, by brute force.

use std::ops::ControlFlow;

use crate::base::{Random, Source};
use crate::format::ReadOptions;
use crate::problem::Csp;
use crate::solve::{Engine, Options, Status, count, explain, solve, solve_all};

type Meaning = fn(&[i64]) -> bool;

fn read(text: &str) -> crate::Result<Csp> {
    Csp::read(&mut Source::from_text("test.fzn", text), &ReadOptions::default())
}

fn pow(x: i64, y: i64) -> Option<i64> {
    let power = x.checked_pow(y.unsigned_abs() as u32);
    if y < 0 { power.map_or(Some(0), |power| 1i64.checked_div(power)) } else { power }
}

fn nth(list: &[i64], index: i64) -> Option<i64> {
    list.get(usize::try_from(index - 1).ok()?).copied()
}

/// Each `I` is an integer and each `B` a Boolean, in the order of the values.
#[rustfmt::skip]
const CONSTRAINTS: &[(&str, Meaning)] = &[
    ("int_abs(I, I)", |v| v[0].abs() == v[1]),
    ("int_eq(I, I)", |v| v[0] == v[1]),
    ("int_ne(I, I)", |v| v[0] != v[1]),
    ("int_le(I, I)", |v| v[0] <= v[1]),
    ("int_lt(I, I)", |v| v[0] < v[1]),
    ("int_lin_eq([2, -1, 1], [I, I, I], 1)", |v| 2 * v[0] - v[1] + v[2] == 1),
    ("int_lin_ne([2, -3], [I, I], -1)", |v| 2 * v[0] - 3 * v[1] != -1),
    ("int_lin_le([-2, 0, 3], [I, I, I], -1)", |v| -2 * v[0] + 3 * v[2] <= -1),
    ("int_lin_eq([], [], 0)", |_| true),
    ("int_lin_ne([], [], 0)", |_| false),
    ("int_lin_le([], [], -1)", |_| false),
    ("int_plus(I, I, I)", |v| v[0] + v[1] == v[2]),
    ("int_times(I, I, I)", |v| v[0] * v[1] == v[2]),
    ("int_div(I, I, I)", |v| v[0].checked_div(v[1]) == Some(v[2])),
    ("int_mod(I, I, I)", |v| v[0].checked_rem(v[1]) == Some(v[2])),
    ("int_pow(I, I, I)", |v| pow(v[0], v[1]) == Some(v[2])),
    ("int_pow(I, 71, I)", |v| pow(v[0], 71) == Some(v[1])),
    ("int_pow_fixed(I, -2, I)", |v| pow(v[0], -2) == Some(v[1])),
    ("int_min(I, I, I)", |v| v[0].min(v[1]) == v[2]),
    ("int_max(I, I, I)", |v| v[0].max(v[1]) == v[2]),
    ("set_in(I, {-2, 0, 3})", |v| [-2, 0, 3].contains(&v[0])),
    ("set_in(I, -1..2)", |v| (-1..=2).contains(&v[0])),
    ("set_in(I, 2..infinity)", |v| v[0] >= 2),
    ("set_in(I, -infinity..-2 union {0,2} union 4..+infinity)", |v| ![-1, 1, 3].contains(&v[0])),
    ("set_in(I, {1, 4000000000000000000})", |v| v[0] == 1),
    ("int_ne(I, infinity)", |_| true),
    ("int_le(I, -infinity)", |_| false),
    ("fzn_global_cardinality([I, I, I], [1, 1], [I, I])", |v| v[3..] == [v[..3].iter().filter(|&&x| x == 1).count() as i64; 2] && v[3] < 2),
    ("set_in(I, {})", |_| false),
    ("array_int_minimum(I, [I, I, I])", |v| v[1..].iter().min() == Some(&v[0])),
    ("array_int_maximum(I, [I, I, I])", |v| v[1..].iter().max() == Some(&v[0])),
    ("array_int_maximum(I, [])", |_| false),
    ("array_int_element(I, [2, -1, 2], I)", |v| nth(&[2, -1, 2], v[0]) == Some(v[1])),
    ("array_int_element(I, [], I)", |_| false),
    ("array_var_int_element(I, [I, I], I)", |v| nth(&v[1..3], v[0]) == Some(v[3])),
    ("array_bool_element(I, [true, false], B)", |v| nth(&[1, 0], v[0]) == Some(v[1])),
    ("array_var_bool_element(I, [B, B], B)", |v| nth(&v[1..3], v[0]) == Some(v[3])),
    ("bool2int(B, I)", |v| v[0] == v[1]),
    ("bool_eq(B, B)", |v| v[0] == v[1]),
    ("bool_le(B, B)", |v| v[0] <= v[1]),
    ("bool_lt(B, B)", |v| v[0] < v[1]),
    ("bool_not(B, B)", |v| v[0] != v[1]),
    ("bool_and(B, B, B)", |v| v[0] & v[1] == v[2]),
    ("bool_or(B, B, B)", |v| v[0] | v[1] == v[2]),
    ("bool_xor(B, B, B)", |v| v[0] ^ v[1] == v[2]),
    ("bool_xor(B, B)", |v| v[0] != v[1]),
    ("bool_clause([B, B], [B, B])", |v| v[0] + v[1] > 0 || v[2] + v[3] < 2),
    ("bool_clause([], [])", |_| false),
    ("bool_lin_eq([2, -1, 1], [B, B, B], I)", |v| 2 * v[0] - v[1] + v[2] == v[3]),
    ("bool_lin_le([2, -3], [B, B], -1)", |v| 2 * v[0] - 3 * v[1] <= -1),
    ("array_bool_and([B, B, B], B)", |v| v[0] & v[1] & v[2] == v[3]),
    ("array_bool_or([B, B, B], B)", |v| v[0] | v[1] | v[2] == v[3]),
    ("array_bool_xor([B, B, B, B, B])", |v| v.iter().sum::<i64>() % 2 == 1),
    ("array_bool_and([], B)", |v| v[0] == 1),
    ("array_bool_or([], B)", |v| v[0] == 0),
    ("array_bool_xor([])", |_| false),
    ("fzn_all_different_int([I, I, I])", |v| v[0] != v[1] && v[0] != v[2] && v[1] != v[2]),
    ("fzn_increasing_int([I, I, I])", |v| v.is_sorted()),
    ("fzn_decreasing_bool([B, B, B])", |v| v.iter().rev().is_sorted()),
    ("fzn_lex_less_int([I, I], [I, I])", |v| v[..2] < v[2..]),
    ("fzn_lex_lesseq_int([I, I], [I, I])", |v| v[..2] <= v[2..]),
    ("fzn_lex_lesseq_bool([B, B, B], [B, B])", |v| v[..3] <= v[3..]),
    ("arcwise_table_int([I, I], [1, 2, 2, 2, -1, 0])", |v| [[1, 2], [2, 2], [-1, 0]].contains(&[v[0], v[1]])),
    ("arcwise_table_bool([B, B], [true, false])", |v| v == [1, 0]),
    ("arcwise_circuit([I, I, I], 0)", |v| v == [1, 2, 0] || v == [2, 0, 1]),
    ("fzn_circuit([I, I])", |v| v == [2, 1]),
    ("arcwise_inverse([I, I], 0, [I, I], 2)", |v| v == [2, 3, 0, 1] || v == [3, 2, 1, 0]),
    ("fzn_disjunctive([I, I], [I, 2])", |v| v[2] == 0 || v[2] > 0 && (v[0] + v[2] <= v[1] || v[1] + 2 <= v[0])),
    ("fzn_cumulative([I, I], [2, 1], [1, 2], I)", |v| v[2] >= if (v[0]..v[0] + 2).contains(&v[1]) { 3 } else { 2 }),
    ("arcwise_regular([I, I, I], 2, 2, [1, 2, 1, 0], 1, {1})", |v| v.iter().all(|it| (1..=2).contains(it)) && v[..2] != [2, 2] && v[2] == 1),
    ("fzn_global_cardinality([I, I], [1, 2], [I, I])", |v| [1, 2].map(|it| v[..2].iter().filter(|&&x| x == it).count() as i64) == v[2..]),
];

/// A file around one constraint, in which an argument may be a constant or a repeat. With it come each
/// variable's values, and for each argument its variable or else its value.
fn instance(call: &str, random: &mut Random) -> (String, Vec<Vec<i64>>, Vec<Result<usize, i64>>) {
    let (mut text, mut written, mut domains, mut arguments) =
        (String::new(), String::new(), Vec::new(), Vec::new());
    let mut kinds = Vec::new();
    for c in call.chars() {
        if c != 'I' && c != 'B' {
            written.push(c);
            continue;
        }
        let all = if c == 'B' { 0..2 } else { -3..5 };
        let earlier = kinds.iter().position(|&kind| kind == c);
        let argument = match (random.below(10), earlier) {
            (0, Some(var)) => Ok(var),
            (1, _) => Err(all.start + random.below(all.count()) as i64),
            (shape, _) => {
                let values: Vec<i64> =
                    all.filter(|_| c == 'B' || shape > 4 || random.below(3) > 0).collect();
                let domain = if c == 'B' {
                    "bool".into()
                } else {
                    format!("{values:?}").replace('[', "{").replace(']', "}")
                };
                text += &format!("var {domain}: x{} :: output_var;\n", domains.len());
                domains.push(values);
                kinds.push(c);
                Ok(domains.len() - 1)
            }
        };
        written += &match argument {
            Ok(var) => format!("x{var}"),
            Err(value) if c == 'B' => (value == 1).to_string(),
            Err(value) => value.to_string(),
        };
        arguments.push(argument);
    }
    if !domains.is_empty() && random.coin() {
        written += &format!(" :: defines_var(x{})", random.below(domains.len()));
    }
    (format!("{text}constraint {written};\nsolve satisfy;"), domains, arguments)
}

fn solutions(csp: &Csp, options: &Options) -> Vec<Vec<i64>> {
    let mut found = Vec::new();
    let keep = |solution: &crate::Verified| {
        found.push(solution.values().unwrap().1.to_vec());
        ControlFlow::Continue(())
    };
    assert!(solve_all(csp, options, keep).unwrap().is_complete());
    found.sort_unstable();
    found
}

#[test]
fn each_constraint_has_its_meaning_plain_reified_and_implied() {
    let random = &mut Random::new(80);
    for (&(call, holds), round) in
        CONSTRAINTS.iter().flat_map(|one| (0..36).map(move |round| (one, round)))
    {
        let suffix = ["", "_reif", "_imp"][round % 3];
        let call = match suffix {
            "" => call.to_owned(),
            _ => format!("{}, B)", call[..call.len() - 1].replacen('(', &format!("{suffix}("), 1)),
        };
        let (text, domains, arguments) = instance(&call, random);
        let mut expected = domains.iter().fold(vec![vec![]], |rows: Vec<Vec<i64>>, values| {
            rows.iter()
                .flat_map(|row| values.iter().map(move |&value| [&row[..], &[value]].concat()))
                .collect()
        });
        expected.retain(|row| {
            let values: Vec<i64> =
                arguments.iter().map(|it| it.map_or_else(|value| value, |var| row[var])).collect();
            match (suffix, values.split_last()) {
                ("_reif", Some((&truth, rest))) => holds(rest) == (truth == 1),
                ("_imp", Some((&truth, rest))) => holds(rest) || truth == 0,
                _ => holds(&values),
            }
        });
        let csp = read(&text).unwrap_or_else(|error| panic!("{error} in {text}"));
        if round < 6 {
            let mut model = Vec::new();
            crate::format::convert(&csp, crate::Format::Model, &mut model, &mut |_| ()).unwrap();
            let model = String::from_utf8(model).unwrap();
            let again = model.parse().unwrap_or_else(|error| panic!("{error} in {model}"));
            assert_eq!(
                count(&again, &Options::default()).unwrap().to_u64(),
                Some(expected.len() as u64),
                "{text}{model}"
            );
        }
        let engine = if round % 4 == 3 { Engine::Sat } else { Engine::Auto };
        assert_eq!(
            solutions(&csp, &Options::default().threads(1).engine(engine)),
            expected,
            "{engine:?} {text}"
        );
    }
}

/// Replacing a defined variable by its definition must change nothing that can be seen, even where the
/// definitions are circular, repeated or too wide for their domains.
#[test]
fn definitions_change_neither_the_output_nor_the_count() {
    let (random, mut fewer) = (&mut Random::new(82), 0);
    let defining: Vec<&str> = CONSTRAINTS
        .iter()
        .map(|&(call, _)| call)
        .filter(|call| !call.contains("[]") && !call.contains("71"))
        .collect();
    for _ in 0..1500 {
        let mut text =
            String::from("var -1..2: I0;\nvar 0..2: I1;\nvar bool: B0;\nvar bool: B1;\n");
        text += "var 0..1: I2;\nvar -2..4: I3;\nvar bool: B2;\nvar bool: B3;\nvar bool: B4;\n";
        text += "array [1..4] of var int: out :: output_array([0..1, 1..2]) = [I1, 7, I0, I1];\n";
        for _ in 0..2 + random.below(4) {
            let call = defining[random.below(defining.len())];
            let call = match random.below(4) {
                0 => call.to_owned(),
                _ => format!("{}, B)", call[..call.len() - 1].replacen('(', "_reif(", 1)),
            };
            let mut last = String::new();
            let name = |c: char| match c {
                'I' | 'B' => {
                    last = format!("{c}{}", random.below(if c == 'I' { 4 } else { 5 }));
                    last.clone()
                }
                _ => c.into(),
            };
            let call: String = call.chars().map(name).collect();
            text += &format!("constraint {call} :: defines_var({last});\n");
        }
        let [with, without] = ["defines_var", "nothing"]
            .map(|word| read(&(text.replace("defines_var", word) + "solve satisfy;")).unwrap());
        fewer += usize::from(with.variables() < without.variables());
        let mut options = Options::default().threads(1);
        let mut expected: Vec<Vec<i64>> =
            solutions(&without, &options).iter().map(|row| row[..4].to_vec()).collect();
        assert_eq!(count(&with, &options).unwrap().to_u64(), Some(expected.len() as u64), "{text}");
        expected.dedup();
        options.conduct.projects = true;
        assert!(solutions(&with, &options).iter().map(|row| &row[..4]).eq(&expected), "{text}");
    }
    assert!(fewer > 500, "{fewer}");
}

#[test]
fn a_clamp_never_passes_for_a_proof() {
    let verdict = |rules: &str, goal: &str| {
        let csp =
            read(&format!("var int: x;\nvar int: y;\nconstraint {rules};\nsolve {goal};")).unwrap();
        let options = Options::default().threads(1);
        let outcome = solve(&csp, &options).unwrap();
        if outcome.solution().is_none() {
            assert_eq!(explain(&csp, &options).unwrap().status(), outcome.status());
            assert_eq!(count(&csp, &options).unwrap().is_exact(), outcome.is_complete());
        }
        (outcome.status(), outcome.objective())
    };
    let far = "int_eq_reif(x, 9000000000, true); constraint int_ne_reif(y, 9000000001, false)";
    assert_eq!(verdict(far, "maximize x"), (Status::Optimum, Some(9_000_000_000)));
    assert_eq!(verdict("int_div(x, 3000000000, 5)", "satisfy"), (Status::Unknown, None));
    assert_eq!(verdict("set_in(x, {1, 4000000000000000000})", "maximize x").0, Status::Satisfiable);
    assert_eq!(verdict("set_in(x, 2000000000000000000..infinity)", "satisfy").0, Status::Unknown);
    assert_eq!(
        verdict("int_le(x, 3); constraint int_lt(5, x)", "satisfy"),
        (Status::Unsatisfiable, None)
    );
    assert_eq!(
        verdict("int_le(3, x); constraint int_lt(x, y)", "minimize y"),
        (Status::Optimum, Some(4))
    );
    assert_eq!(
        verdict("int_le(3, x); constraint int_lt(x, y)", "maximize x").0,
        Status::Satisfiable
    );
    assert_eq!(
        verdict("int_times(x, y, 35); constraint int_lt(x, y)", "maximize x"),
        (Status::Optimum, Some(5))
    );
}

#[test]
fn a_cycle_of_definitions_is_broken_at_the_models_own_variable() {
    let text = "var 0..1: x;\nvar bool: b;\nvar 0..1: n;\nconstraint int_eq(x, n) :: defines_var(x);\n\
        constraint int_eq_reif(x, 1, b) :: defines_var(b);\nconstraint bool2int(b, n) :: defines_var(n);\nsolve satisfy;";
    let problem = read(text).unwrap().problem().unwrap().clone();
    assert_eq!(
        (problem.variables(), problem.name(0), problem.annotations.derived.len()),
        (1, "x".into(), 0)
    );
}
