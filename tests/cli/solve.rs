use std::io::{BufRead, BufReader, Read};

use insta::assert_snapshot;

use crate::common::{Folder, arcwise, command};

const ONE_IN_THREE: &str = "22: 1 2 3 0\n";
const CONTRADICTION: &str = "p cnf 1 2\n1 0\n-1 0\n";

/// Far too hard for clause learning alone.
pub fn pigeons(holes: usize) -> String {
    let sits = |pigeon, hole| pigeon * holes + hole;
    let mut clauses = Vec::new();
    for pigeon in 0..=holes {
        clauses
            .push((1..=holes).map(|hole| format!("{} ", sits(pigeon, hole))).collect::<String>());
        for other in 0..pigeon {
            clauses.extend(
                (1..=holes).map(|hole| format!("-{} -{} ", sits(pigeon, hole), sits(other, hole))),
            );
        }
    }
    format!("p cnf {} {}\n{}0\n", sits(holes, holes), clauses.len(), clauses.join("0\n"))
}

#[test]
fn answers_and_exit_codes() {
    let unique = "22: 1 2 3 0\n170: 2 0\n";
    let runs = [
        (unique, &["solve", "-"][..]),
        (unique, &["solve", "-", "--json"]),
        (unique, &["solve", "-", "--sat-exit-codes"]),
        (ONE_IN_THREE, &["solve", "-", "--all"]),
        (ONE_IN_THREE, &["solve", "-", "-n", "2", "--json"]),
        (ONE_IN_THREE, &["count", "-"]),
        (ONE_IN_THREE, &["count", "-", "--json"]),
        (CONTRADICTION, &["solve", "-"]),
        (CONTRADICTION, &["solve", "-", "--all", "--json"]),
        (CONTRADICTION, &["solve", "-", "--sat-exit-codes"]),
        (CONTRADICTION, &["count", "-"]),
    ];
    assert_snapshot!(
        runs.map(|(text, args)| format!("$ {}\n{}", args.join(" "), arcwise(args, text)))
            .join("\n")
    );
}

#[test]
fn unused_variables_are_named_and_double_the_count() {
    assert_eq!(
        arcwise(&["solve", "-"], "p cnf 3 1\n-2 0\n").stdout,
        "s SATISFIABLE\nv -1 -2 -3 0\n"
    );
    assert_eq!(arcwise(&["solve", "-", "--all"], "p cnf 3 1\n2 0\n").stdout.lines().count(), 5);
    assert_eq!(
        arcwise(&["count", "-"], "p cnf 101 1\n2 0\n").stdout,
        format!("{}\n", 1u128 << 100)
    );
}

#[test]
fn statistics_are_remarks_or_json() {
    let text = arcwise(&["solve", "-", "--stats", "--engine", "sat"], ONE_IN_THREE).stdout;
    assert!(text.contains("c variables: 3\nc constraints: 1\nc engine: varisat\n"), "{text}");
    let json = arcwise(&["solve", "-", "--stats", "--json"], ONE_IN_THREE).stdout;
    assert_eq!(serde_json::from_str::<serde_json::Value>(&json).unwrap()["stats"]["variables"], 3);
}

#[test]
fn a_timeout_is_never_a_no() {
    let run = arcwise(&["solve", "-", "--engine", "sat", "--timeout", "0.1"], &pigeons(20));
    assert_eq!((run.stdout.as_str(), run.code), ("s UNKNOWN\nc timed out\n", 3));
}

#[test]
fn a_timeout_also_ends_the_wait_for_input() {
    let folder = Folder::with(&[]);
    let mut child = command(folder.path(), &["count", "-", "--timeout", "0.05"]).spawn().unwrap();
    let _open_pipe = child.stdin.take();
    let output = child.wait_with_output().unwrap();
    assert_eq!((&output.stdout[..], output.status.code()), (&b"at least 0\n"[..], Some(3)));
}

#[test]
#[cfg(unix)]
fn ctrl_c_keeps_the_solutions_so_far() {
    let folder = Folder::with(&[("wide.cnf", "p cnf 80 0\n")]);
    let mut child = command(folder.path(), &["solve", "wide.cnf", "--all"]).spawn().unwrap();
    let mut stdout = BufReader::new(child.stdout.take().unwrap());
    let mut text = String::new();
    stdout.read_line(&mut text).unwrap();
    std::process::Command::new("sh")
        .args(["-c", &format!("kill -INT {}", child.id())])
        .status()
        .unwrap();
    stdout.read_to_string(&mut text).unwrap();
    assert!(text.starts_with("s SATISFIABLE\nv -1 "));
    assert!(text.ends_with(" 0\nc interrupted: there may be more solutions\n"));
    assert_eq!(child.wait().unwrap().code(), Some(3));
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let folder = Folder::with(&[("wide.cnf", "p cnf 80 0\n")]);
    let mut child = command(folder.path(), &["solve", "wide.cnf", "--all"]).spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.stderr, output.status.code()), (vec![], Some(0)));
}

#[test]
fn each_kind_of_no_is_certified() {
    let parities =
        "150: 1 2 3 0\n105: 1 4 5 0\n105: 2 6 7 0\n105: 3 8 9 0\n105: 4 6 8 0\n105: 5 7 9 0\n";
    let cycle = "p cnf 2 4\n1 2 0\n1 -2 0\n-1 2 0\n-1 -2 0\n";
    let runs = [parities, cycle, &pigeons(12)]
        .map(|text| arcwise(&["solve", "-", "--check", "--all"], text).to_string());
    assert_snapshot!(runs.join("\n"));
}

#[test]
fn a_proof_is_written_only_for_a_no() {
    let folder = Folder::with(&[]);
    assert_eq!(folder.arcwise(&["solve", "-", "--proof", "proof"], ONE_IN_THREE).code, 0);
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
    for engine in ["auto", "sat"] {
        let run = folder.arcwise(
            &["solve", "-", "--proof", "proof", "--check", "--engine", engine],
            &pigeons(4),
        );
        assert!(run.stdout.starts_with("s UNSATISFIABLE\nc certified by a proof of "), "{run}");
        assert!(folder.read("proof").ends_with(" 0\n0\n"));
    }
}

#[test]
fn statistics_name_the_structure_and_the_engine() {
    let text = arcwise(&["solve", "-", "--stats"], &pigeons(12)).stdout;
    assert!(
        text.contains("c recognised: at-most-one cliques\n")
            && text.contains("c engine: counting argument\n"),
        "{text}"
    );
}

#[test]
fn v_lines_keep_to_the_competitions_length_and_are_read_back() {
    let units: String =
        (2..=5000).map(|n| format!("{} 0\n", if n % 3 == 0 { n } else { -n })).collect();
    let folder = Folder::with(&[("a.cnf", &format!("p cnf 5000 4999\n{units}"))]);
    let said = folder.arcwise(&["solve", "a.cnf", "--all"], "").stdout;
    assert!(said.lines().skip(1).all(|line| line.starts_with("v ") && line.len() < 4096));
    let numbers = said.split_whitespace().filter_map(|word| word.parse::<i32>().ok());
    assert!(numbers.map(i32::abs).eq((1..=5000).chain([0]).cycle().take(10_002)));
    assert_eq!(folder.arcwise(&["verify", "a.cnf", "-"], &said).stdout, "true\n");
    let puzzle = arcwise(&["sudoku", "generate", "-c", "1", "--size", "16", "-o", "-"], "").stdout;
    let folder = Folder::with(&[("a.csp", &arcwise(&["sudoku", "encode", "-"], &puzzle).stdout)]);
    let said = folder.arcwise(&["solve", "a.csp"], "").stdout;
    assert!(said.matches("\nv ").count() > 1);
    assert_eq!(folder.arcwise(&["sudoku", "decode", "a.csp", "-"], &said).code, 0);
}
