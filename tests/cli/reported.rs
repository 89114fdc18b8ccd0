//! Cases that users of other solvers have reported as wrong answers or crashes.

use crate::common::{Folder, arcwise};

const PUZZLE: &str =
    "530070000600195000098000060800060003400803001700020006060000280000419005000080079";
const SOLVED: &str =
    "534678912672195348198342567859761423426853791713924856961537284287419635345286179";

#[track_caller]
fn check(command: &str, input: &str, stdout: &str, code: i32) {
    let run = arcwise(&command.split(' ').collect::<Vec<_>>(), input);
    assert_eq!((&*run.stdout, run.code), (stdout, code), "{command}: {}", run.stderr);
}

/// Each complete engine finds this many solutions.
#[track_caller]
fn check_count(problem: &str, count: usize) {
    for engine in ["auto", "sat", "cp"] {
        let code = i32::from(count == 0);
        check(&format!("count - --engine {engine}"), problem, &format!("{count}\n"), code);
        if count == 0 {
            check(&format!("solve - --engine {engine}"), problem, "s UNSATISFIABLE\n", 1);
        }
    }
}

/// Whether a line of cells is a solved board that keeps the puzzle's clues.
fn completes(line: &str, puzzle: &str) -> bool {
    let (cells, size) = (line.as_bytes(), puzzle.len().isqrt());
    let (row, column) = (|cell| cell / size, |cell| cell % size);
    let block = |cell| (row(cell) / size.isqrt(), column(cell) / size.isqrt());
    let meet = |a, b| row(a) == row(b) || column(a) == column(b) || block(a) == block(b);
    cells.len() == puzzle.len()
        && cells.iter().all(|cell| b"123456789ABCDEFG"[..size].contains(cell))
        && puzzle.bytes().zip(cells).all(|(clue, &cell)| clue == b'0' || clue == cell)
        && (0..cells.len()).all(|a| (0..a).all(|b| !meet(a, b) || cells[a] != cells[b]))
}

#[test]
fn contradictory_unit_clauses() {
    check_count("p cnf 1 2\n1 0\n-1 0\n", 0);
    check_count("p cnf 3 4\n-2 0\n1 2 3 0\n3 0\n2 0\n", 0);
}

#[test]
fn a_comment_of_100_000_characters() {
    // What is cut off a comment would read as clauses.
    let comment = format!("c {}\n", "-1 0 ".repeat(20_000));
    let text = format!("{comment}p cnf 2 2\n{comment}1 0\n{comment}-2 0\n{comment}");
    check("solve -", &text, "s SATISFIABLE\nv 1 -2 0\n", 0);
}

#[test]
fn declared_but_unused_variables() {
    for (declared, count) in [(2, 2), (3, 4), (4, 8)] {
        let text = format!("p cnf {declared} 1\n2 0\n");
        check_count(&text, count);
        let run = arcwise(&["solve", "-"], &text);
        let values = run.stdout.strip_prefix("s SATISFIABLE\nv ").unwrap().split_whitespace();
        let values: Vec<i32> = values.map(|word| word.parse().unwrap()).collect();
        assert!(values.iter().map(|value| value.abs()).eq((1..=declared).chain([0])), "{run}");
        assert_eq!(values[1], 2);
    }
}

#[test]
fn a_text_file_that_is_not_dimacs() {
    for text in ["Dear reader,\nthis is a letter.\n", "cats\ncows\n", "pay 3 bills\n", ""] {
        let folder = Folder::with(&[("a.cnf", text), ("a.txt", text)]);
        for args in
            [&["solve", "a.cnf"][..], &["count", "a.txt"], &["solve", "a.txt", "--from", "cnf"]]
        {
            let run = folder.arcwise(args, "");
            assert_eq!((&*run.stdout, run.code), ("", 2), "{text}");
            assert!(run.stderr.starts_with("error: ") && run.stderr.contains(args[1]), "{run}");
        }
    }
}

#[test]
fn two_equal_clues_in_a_row() {
    for puzzle in [PUZZLE.replacen("530", "535", 1), format!("100000001{}", "0".repeat(72))] {
        check("sudoku solve -", &puzzle, "none\n", 1);
        check("sudoku solve - --engine sat", &puzzle, "none\n", 1);
        check("sudoku solve - --count", &puzzle, "0\n", 1);
    }
}

#[test]
fn fewer_than_17_clues() {
    let sixteen =
        "000000000400000000020000000000050407008000300001090000300400200050100000000806000";
    assert_eq!(sixteen.bytes().filter(|&cell| cell != b'0').count(), 16);
    for puzzle in [sixteen, &"0".repeat(81)] {
        let run = arcwise(&["sudoku", "solve", "-"], puzzle);
        assert!(run.code == 0 && completes(run.stdout.trim_end(), puzzle), "{run}");
        check("sudoku solve - --unique", puzzle, "multiple\n", 1);
    }
}

#[test]
fn an_empty_16x16() {
    let line = "0".repeat(256);
    let grid = format!("{}\n", ["0"; 16].join(" ")).repeat(16);
    for (text, flags) in [(&line, &[][..]), (&grid, &["--size", "16"])] {
        let run = arcwise(&[&["sudoku", "solve", "-"], flags].concat(), text);
        assert!(run.code == 0 && completes(run.stdout.trim_end(), &line), "{run}");
    }
    // The same lines are sixteen empty 4x4 boards.
    let run = arcwise(&["sudoku", "solve", "-"], &grid);
    assert!(run.code == 2 && run.stderr.contains("give `--size 4` or `--size 16`"), "{run}");
}

#[test]
fn a_grid_with_borders() {
    let grid = "\
+-------+-------+-------+
| 5 3 . | . 7 . | . . . |
| 6 . . | 1 9 5 | . . . |
| . 9 8 | . . . | . 6 . |
+-------+-------+-------+
| 8 . . | . 6 . | . . 3 |
| 4 . . | 8 . 3 | . . 1 |
| 7 . . | . 2 . | . . 6 |
+-------+-------+-------+
| . 6 . | . . . | 2 8 . |
| . . . | 4 1 9 | . . 5 |
| . . . | . 8 . | . 7 9 |
+-------+-------+-------+
";
    assert!(completes(SOLVED, PUZZLE));
    for text in [grid, &grid.replace('|', "│").replace('-', "─").replace('+', "┼")] {
        check("sudoku solve -", text, &format!("{SOLVED}\n"), 0);
    }
}

#[test]
fn a_finished_board_with_a_0_in_it() {
    check("sudoku validate -", SOLVED, "true\n", 0);
    // With 0 for every 9, no unit repeats a digit.
    for board in [SOLVED.replacen('9', "0", 1), SOLVED.replace('9', "0")] {
        let run = arcwise(&["sudoku", "validate", "-"], &board);
        assert!(run.code == 1 && run.stdout.starts_with("false row 1"), "{run}");
        check("sudoku solve -", &board, &format!("{SOLVED}\n"), 0);
    }
}

#[test]
fn sums_with_negative_values_and_coefficients() {
    let variables = "var x, y, z in -4..3\n";
    let triples = || (0..512).map(|n| [n % 8 - 4, n / 8 % 8 - 4, n / 64 - 4]);
    for total in [-33, -7, 0, 29] {
        let sums = || triples().map(|[x, y, z]| -3 * x + 2 * y - 5 * z);
        let rule = |sign| format!("{variables}sum([-3 * x, 2 * y, -5 * z]) {sign} {total}");
        check_count(&rule("="), sums().filter(|&sum| sum == total).count());
        check_count(&rule("<"), sums().filter(|&sum| sum < total).count());
    }
    check("solve -", "var x, y in -5..-1\n-2 * x - y = 15", "s SATISFIABLE\nx = -5\ny = -5\n", 0);
}

#[test]
fn an_impossible_sum_with_all_different() {
    for (total, count) in [(9, 0), (10, 24), (30, 24), (31, 0)] {
        check_count(&format!("var x[1..4] in 1..9\nall_different(x)\nsum(x) = {total}"), count);
    }
    check_count("var x[1..6] in 1..6\nall_different(x)\nsum(x) = 20", 0);
    // No search could finish these, and varisat alone does not.
    for total in [464, 466] {
        let problem = format!("var x[1..30] in 1..30\nall_different(x)\nsum(x) = {total}");
        check("solve - --timeout 60", &problem, "s UNSATISFIABLE\n", 1);
    }
}

#[test]
fn all_and_any_of_nothing() {
    for nothing in ["", "[]", "x = i for i in 1..0", "x = i for i in 1..3 if i > 3"] {
        for (rule, count) in [("all", 3), ("not all", 0), ("any", 0), ("not any", 3)] {
            check_count(&format!("var x in 1..3\n{rule}({nothing})"), count);
        }
    }
}

#[test]
fn a_constraint_that_names_one_variable_twice() {
    for (rule, count) in [
        ("x != x", 0),
        ("x < x", 0),
        ("x - x = 0", 25),
        ("x + x = 3", 0),
        ("x + x = y", 3),
        ("x * x = 4", 10),
        ("all_different(x, y, x)", 0),
        ("[x, x] in [[1, 2], [2, 2], [0, 1]]", 5),
    ] {
        check_count(&format!("var x, y in -2..2\n{rule}"), count);
    }
    check_count("22: 1 1 2 0", 1);
}

#[test]
fn local_search_on_an_unsatisfiable_problem() {
    for problem in [
        "var x, y, z in {red, green}\nx != y\ny != z\nz != x",
        "var x[1..4] in 1..3\nall_different(x)",
        "p cnf 2 4\n1 2 0\n1 -2 0\n-1 2 0\n-1 -2 0",
    ] {
        check("solve - --engine local --timeout 0.2", problem, "s UNKNOWN\nc timed out\n", 3);
    }
}

#[test]
fn a_variable_may_name_the_opposite_of_a_remainder() {
    let model = "var x in 0..3\nvar even in bool\neven = (x mod 2 != 1)\neven\nx = 2";
    assert_eq!(arcwise(&["solve", "-"], model).stdout, "s SATISFIABLE\nx = 2\neven = true\n");
}
