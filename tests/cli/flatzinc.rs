//! `flatzinc`, `minizinc install`, and the other commands on FlatZinc. None needs MiniZinc.

use crate::common::{Folder, arcwise, command};

const PAIR: &str = "% two numbers
predicate fzn_all_different_int(array [int] of var int: x);
array [1..2] of int: signs = [1, -1];
var 1..3: a;
var {1, 3, 0x4}: b;
var bool: rises :: output_var :: is_defined_var;
var 0..1: spare :: var_is_introduced;
array [1..4] of var int: grid :: output_array([0..1, 1..2]) = [a, 7, b, a];
array [1..0] of var bool: none :: output_array([1..0]) = [];
constraint fzn_all_different_int([a, grid[3]]);
constraint int_lin_le_reif(signs, [a, b], 0, rises) :: defines_var(rises);
constraint int_ne(a, 1) :: mzn_constraint_name(\"a is not 1\");
";

fn solved(flags: &[&str], text: &str) -> String {
    arcwise(&[&["flatzinc", "-"], flags].concat(), text).to_string()
}

#[test]
fn solutions_and_their_endings() {
    let plan = ":: int_search([b, a], input_order, indomain_max, complete)";
    let cases: [(&[&str], String); 8] = [
        (&[], format!("solve {plan} satisfy;")),
        (&["-a"], format!("solve {plan} satisfy;")),
        (&["-n", "2"], format!("solve {plan} satisfy;")),
        (&[], format!("solve {plan} minimize b;")),
        (&["-i"], format!("solve {plan} minimize b;")),
        (&["-n", "1"], format!("solve {plan} minimize b;")),
        (&["-a", "-f", "-p", "2", "-r", "-5", "-t", "60000"], "constraint int_lt(b, 1);\nsolve satisfy;".into()),
        (&["-a"], "constraint int_eq(b, 3);\nsolve :: int_search([spare], impact, indomain, complete) satisfy;".into()),
    ];
    let shown = cases.map(|(flags, end)| {
        format!("## {flags:?} {end}\n{}", solved(flags, &format!("{PAIR}{end}")))
    });
    insta::assert_snapshot!(shown.join("\n"));
}

#[test]
fn each_annotation_gives_its_order() {
    let order = |which: &str, how: &str, count: &str| {
        let text = format!(
            "var {{1, 2, 3, 7, 20}}: x :: output_var;\nvar 4..5: y :: output_var;\nvar {{0, 3, 9}}: z :: output_var;\n\
             constraint int_lin_le([1, 1], [y, z], 99);\nconstraint int_ne(x, y);\n\
             solve :: seq_search([int_search([x, y, z], {which}, {how}, complete)]) satisfy;"
        );
        let said = solved(&["-n", count], &text);
        said.lines()
            .filter_map(|line| line[4..].strip_suffix(';')?.parse().ok())
            .collect::<Vec<i64>>()
    };
    for (how, expected) in [
        ("indomain_min", [1, 2, 3, 7, 20]),
        ("indomain", [1, 2, 3, 7, 20]),
        ("indomain_split", [1, 2, 3, 7, 20]),
        ("indomain_interval", [1, 2, 3, 7, 20]),
        ("outdomain_max", [1, 2, 3, 7, 20]),
        ("indomain_max", [20, 7, 3, 2, 1]),
        ("indomain_reverse_split", [20, 7, 3, 2, 1]),
        ("outdomain_min", [20, 7, 3, 2, 1]),
        ("indomain_median", [3, 2, 7, 1, 20]),
        ("indomain_middle", [7, 3, 2, 1, 20]),
    ] {
        assert!(order("input_order", how, "0").into_iter().step_by(18).eq(expected), "{how}");
    }
    // The variable that is chosen last is the first to change.
    for (which, second) in [
        ("input_order", [1, 4, 3]),
        ("first_fail", [2, 4, 0]),
        ("most_constrained", [2, 4, 0]),
        ("anti_first_fail", [1, 5, 0]),
        ("smallest", [1, 5, 0]),
        ("largest", [1, 5, 0]),
        ("max_regret", [1, 5, 0]),
    ] {
        assert_eq!(order(which, "indomain_min", "2")[3..], second, "{which}");
    }
    assert_eq!(order("random", "indomain_random", "0").len(), 3 * 30);
}

#[test]
fn statistics_and_a_time_limit() {
    let said = solved(&["-s"], &format!("{PAIR}solve maximize b;"));
    for line in [
        "%%%mzn-stat: solveTime=",
        "%%%mzn-stat: nodes=",
        "%%%mzn-stat: objective=4\n",
        "%%%mzn-stat-end\n",
    ] {
        assert!(said.contains(line), "{said}");
    }
    let endless = "var 1..1000000000000: x :: output_var;\nsolve satisfy;";
    let said = solved(&["-a", "-t", "30"], endless);
    assert!(said.ends_with("--- exit 0") && !said.contains("=========="));
}

#[test]
fn what_is_refused_is_named() {
    let texts = [
        "var 0.0..1.5: share;\nsolve satisfy;",
        "var float: share;\nsolve satisfy;",
        "var 1..3: x;\nconstraint int2float(x, 1.0);\nsolve satisfy;",
        "var set of 1..3: team;\nsolve satisfy;",
        "var 1..3: x;\nconstraint gecode_wish(x);\nsolve satisfy;",
        "var 1..3: x;\nconstraint int_le(x, y);\nsolve satisfy;",
        "var 1..3: x;\nconstraint bool_not(x, true);\nsolve satisfy;",
        "var 1..3: x;\nconstraint int_le(x, 1, 2);\nsolve satisfy;",
        "var 1..3: x;\nconstraint int_lin_eq([1, 2], [x], 2);\nsolve satisfy;",
        "var 1..3: x;\nconstraint int_lin_eq([900000000000000000], [x], 2);\nsolve satisfy;",
        "var 1..3: x;\nconstraint int_le(x, 99999999999999999999);\nsolve satisfy;",
        "var 1..3: x;\nconstraint int_le(x, 2);\n",
        "var 1..3: x;\nvar bool: x;\nsolve satisfy;",
        "var int: x :: output_var;\nconstraint int_div(x, 3000000000, 5);\nsolve satisfy;",
        "var 3999999999999999999..4000000000000000000: x;\nsolve satisfy;",
        "var 0..4000000000000000000: x;\nconstraint int_div(x, 3000000000, 5);\nsolve satisfy;",
        "var 0..infinity: x;\nconstraint int_plus(x, infinity, 5);\nsolve satisfy;",
    ];
    insta::assert_snapshot!(texts.map(|text| solved(&[], text)).join("\n\n"));
    assert!(
        solved(&[], &format!("solve :: {}", "a([".repeat(100_000))).contains("levels of nesting")
    );
}

#[test]
fn the_other_commands_take_flatzinc() {
    let (open, closed) = (
        format!("{PAIR}solve maximize b;"),
        format!("{PAIR}constraint int_lt(a, 2);\nsolve satisfy;"),
    );
    let folder = Folder::with(&[("open.fzn", &open), ("closed.fzn", &closed)]);
    let commands: [&[&str]; 4] = [
        &["solve", "open.fzn", "-j1"],
        &["count", "open.fzn"],
        &["explain", "closed.fzn"],
        &["convert", "open.fzn", "--to", "model"],
    ];
    insta::assert_snapshot!(commands.map(|args| folder.arcwise(args, "").to_string()).join("\n\n"));
    for format in ["model", "xml", "cnf", "csp"] {
        let converted = arcwise(&["convert", "-", "--to", format], &open).stdout;
        assert_eq!(arcwise(&["count", "-"], &converted).stdout, "10\n", "{format}");
    }
    let solution = folder.arcwise(&["solve", "open.fzn"], "").stdout;
    assert_eq!(folder.arcwise(&["verify", "open.fzn", "-"], &solution).code, 0);
}

#[test]
fn the_installed_configuration_runs_a_file() {
    let folder = Folder::with(&[("open.fzn", &format!("{PAIR}solve maximize b;"))]);
    assert!(
        command(folder.path(), &["minizinc", "install"])
            .env("HOME", folder.path())
            .output()
            .unwrap()
            .status
            .success()
    );
    let configuration: serde_json::Value =
        serde_json::from_str(&folder.read(".minizinc/solvers/arcwise.msc")).unwrap();
    let library = configuration["mznlib"].as_str().unwrap();
    assert_eq!(
        folder.read(&format!(".minizinc/solvers/{library}/redefinitions.mzn")).lines().next(),
        Some("include \"nosets.mzn\";")
    );
    let mut solver = std::process::Command::new(configuration["executable"].as_str().unwrap());
    let said = solver.args(["-i", "open.fzn"]).current_dir(folder.path()).output().unwrap().stdout;
    assert!(said.ends_with(b"----------\n==========\n"));
}

#[test]
fn no_command_proves_anything_beyond_a_clamp() {
    let text = "var int: x :: output_var;\nconstraint int_div(x, 3000000000, 5);\nsolve satisfy;";
    for command in ["solve", "explain", "trace"] {
        let said = arcwise(&[command, "-"], text);
        assert!(
            said.stdout.contains("s UNKNOWN") && !said.stdout.contains("no solution"),
            "{said}"
        );
    }
    let rising = "var int: x :: output_var;\nconstraint int_le(0, x);\nsolve maximize x;";
    let said = arcwise(&["explain", "-", "--why-not", "x < 9"], rising);
    assert!(said.stdout.contains("the best so far scores 8"), "{said}");
}

#[test]
fn a_conflict_has_the_rules_that_bound_its_integers() {
    let text = "var int: x;\nvar int: z;\nvar 1..3: y;\nconstraint int_le(5, x);\n\
        constraint int_le(x, 9);\nconstraint int_eq(z, 4);\nconstraint int_le(x, y);\nsolve satisfy;";
    let said = arcwise(&["explain", "-", "--json"], text).stdout;
    let said: serde_json::Value = serde_json::from_str(&said).unwrap();
    let lines = said["conflict"].as_array().unwrap().iter().map(|rule| rule["line"].as_u64());
    assert_eq!(lines.flatten().collect::<Vec<_>>(), [4, 7]);
}

#[test]
fn cases_bound_an_integer() {
    let text = "var int: x :: output_var;\nvar bool: a;\nvar bool: b;\n\
        constraint int_eq_reif(x, 3, a) :: defines_var(a);\n\
        constraint int_eq_reif(x, 5000000000, b) :: defines_var(b);\n\
        constraint bool_clause([a, b], []);\nsolve satisfy;";
    assert!(solved(&["-a"], text).contains("x = 5000000000;\n----------\n=========="));
}

#[test]
fn the_library_has_the_names_of_minizincs_own() {
    let folder = Folder::with(&[]);
    assert_eq!(folder.arcwise(&["minizinc", "install", "."], "").code, 0);
    let files = std::fs::read_dir(folder.path().join("arcwise-lib")).unwrap();
    let mut heads = Vec::new();
    for text in files.map(|file| std::fs::read_to_string(file.unwrap().path()).unwrap()) {
        let text: String = text.lines().filter(|line| !line.starts_with('%')).collect();
        for head in text.split("predicate ").skip(1).filter(|it| !it.starts_with("arcwise_")) {
            let (name, parameters) = head.split(')').next().unwrap().split_once('(').unwrap();
            let names = parameters.split(": ").skip(1).filter_map(|it| it.split(',').next());
            heads.push(format!("{name}({})", names.collect::<Vec<_>>().join(", ")));
        }
    }
    heads.sort();
    insta::assert_snapshot!(heads.join("\n"));
}
