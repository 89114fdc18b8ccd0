use insta::assert_snapshot;

use crate::common::{Folder, Run, arcwise, root};

const PUZZLE: &str = "1.3. .4.1 2.4. .3.2";
const VALID: &str =
    "152489376 739256841 468371295 387124659 591763428 246895713 914637582 625948137 873512964";

pub(crate) fn sudoku(args: &str, stdin: &str) -> Run {
    arcwise(&format!("sudoku {args}").split_whitespace().collect::<Vec<_>>(), stdin)
}

pub(crate) fn transcript(runs: &[(&str, &str)]) -> String {
    let entry =
        |(args, stdin): &(&str, &str)| format!("$ sudoku {args}\n{}\n\n", sudoku(args, stdin));
    runs.iter().map(entry).collect()
}

fn as_vectors(rows: &str) -> String {
    let row = |row: &str| format!("[ {}]", row.chars().flat_map(|c| [c, ' ']).collect::<String>());
    format!("[{}]", rows.split(' ').map(row).collect::<Vec<_>>().join(" "))
}

#[test]
fn the_instances_are_what_the_encoder_prints() {
    for (args, name) in [
        ("instances/sudoku4.txt", "sudoku4.csp"),
        ("instances/sudoku4.txt --first-row", "sudoku4-first-row.csp"),
        ("instances/sudoku9.txt", "sudoku9.csp"),
    ] {
        let kept = std::fs::read_to_string(root().join("instances").join(name)).unwrap();
        assert!(sudoku(&format!("encode {args}"), "").stdout == kept, "{name} is out of date");
    }
}

#[test]
fn every_encoding_keeps_the_solutions_and_decodes() {
    for encoding in ["binary", "one-hot"] {
        for format in ["csp", "cnf"] {
            let encode = |args: &str, stdin| {
                sudoku(&format!("encode --encoding {encoding} --to {format} {args}"), stdin).stdout
            };
            assert_eq!(arcwise(&["count", "-"], &encode("--size 4", "")).stdout, "288\n");
            let nine = VALID.replace(' ', "");
            for (instance, expected) in [
                (encode("-", PUZZLE), vec!["1234342121434312"]),
                (encode("- --first-row", PUZZLE), vec!["1234", "1432"]),
                (encode("-", &VALID.replace('3', ".")), vec![nine.as_str()]),
            ] {
                let folder = Folder::with(&[("instance", &instance)]);
                let solutions = folder.arcwise(&["solve", "--all", "instance"], "").stdout;
                let args = ["sudoku", "decode", "instance", "-", "--format", "line"];
                let decoded = folder.arcwise(&args, &solutions).stdout;
                let mut boards: Vec<&str> = decoded.lines().collect();
                boards.sort_unstable();
                assert_eq!(boards, expected, "{encoding} {format}");
            }
        }
    }
}

#[test]
fn boards_are_validated() {
    let latin: Vec<String> =
        (0..9).map(|shift| "123456789".repeat(2)[shift..][..9].into()).collect();
    let pairs =
        format!("puzzle,solution\n{0},1234342121434312\n{0},1234341221434321", "1030040120400302");
    assert_snapshot!(transcript(&[
        ("validate -", &as_vectors(VALID)),
        ("validate -", &as_vectors(&VALID.replacen("15", "11", 1))),
        ("validate -", &as_vectors(&latin.join(" "))),
        ("validate -", &as_vectors(VALID).replacen('5', "10", 1)),
        ("validate instances/sudoku4.txt", ""),
        ("validate --quiet -", &pairs),
    ]));
}

#[test]
fn puzzles_are_solved() {
    let puzzles = "1.3..4.12.4..3.2\n11..............\n................\n";
    assert_snapshot!(transcript(&[
        ("solve instances/sudoku9.txt --unique --engine sat --format grid", ""),
        ("solve - --unique", puzzles),
        ("solve - --count", puzzles),
        ("solve - --count --limit 100", puzzles),
        ("solve - --count --json", "1.3..4.12.4..3.2\n11..............\n"),
        ("crosscheck -", &format!("{VALID}\n{PUZZLE}\n1134 3421 2143 4312")),
    ]));
}

#[test]
fn bad_input_is_refused() {
    assert_snapshot!(transcript(&[
        ("validate -", ""),
        ("validate -", "Dear reader,\nthis is prose.\n"),
        ("validate -", "1 2 3 4\n3 4 2\n"),
        ("validate - --size 9", PUZZLE),
        ("solve -", "1 . 3 .\n. 7 . 1\n2 . 4 .\n. 3 . 2"),
        ("encode -", &format!("{PUZZLE}\n{PUZZLE}")),
        ("encode --size 30", ""),
        ("encode --size 81", ""),
        ("decode - instances/sudoku4.txt", "p 48 1\n22: 1 2 3 0\n"),
        ("decode instances/sudoku4-first-row.csp -", "-1 -2 -3 -4 -5 -6 -7 -8 -9 -10 -11 -12"),
    ]));
}

#[test]
fn a_line_without_a_solution_does_not_validate() {
    let solved = sudoku("solve -", &format!("{PUZZLE}\n11..............\n")).stdout;
    let run = sudoku("validate -", &solved);
    assert!(
        run.code == 2 && run.stderr.contains("found `none`") && run.stderr.contains(":2:1"),
        "{run}"
    );
}

#[test]
fn a_board_that_is_cut_short_is_never_skipped_in_silence() {
    for (text, code, message, place) in [
        ("name,board\ngood,@\nbad,53007\n", 2, "expected a board, found `53007`", ":3:5"),
        ("name,board\nbad,53007\ngood,@\n", 2, "expected a board, found `53007`", ":2:5"),
        ("good;@\nbad;53\n", 2, "expected a board, found `53`", ":2:5"),
        ("good @\nmistyped 1-3--4-12-o--3-2\n", 2, "expected a number", ":2:"),
        ("bad,53007\ngood,@\n", 0, "skipped as a title", ":1:1"),
        ("@\nbad,530\n@\n", 0, "skipped as a title", ":2:1"),
        ("good @\nbad 53..7\n", 0, "skipped as a title", ":2:1"),
        ("good,@\nbad,53o07\n", 0, "skipped as a title", ":2:1"),
    ] {
        let run = sudoku("validate -", &text.replace('@', &VALID.replace(' ', "")));
        let is_named = run.stderr.contains(message) && run.stderr.contains(place);
        assert!(run.code == code && is_named, "{text}\n{run}");
    }
    let grid = format!("Puzzle 53007\n{}", VALID.replace(' ', "\n"));
    assert_eq!(sudoku("validate -", &grid).to_string(), "true\n--- exit 0");
}

#[test]
fn a_name_as_long_as_a_board_is_no_board() {
    for text in [
        "grid,minutes_to_solve\n@,12",
        "\"minutes, at most\",MINUTES_TO_SOLVE,grid\n\"1,5\",12,@",
        "sudoku_questions\n@",
        "name;grid\nabcdefghijklmnop;@",
    ] {
        for board in [VALID.replace(' ', ""), "1234342121434312".into()] {
            let run = sudoku("validate -", &text.replace('@', &board));
            assert_eq!(run.to_string(), "true\n--- exit 0", "{text}");
        }
    }
}

#[test]
fn a_title_that_could_be_a_row_gets_a_hint() {
    for title in ["Q123", "12.25.26", "2026", "3-1"] {
        let run = sudoku("validate -", &format!("{title}\n{}", VALID.replace(' ', "\n")));
        assert!(run.code == 2 && run.stderr.contains("is a title, start"), "{run}");
    }
}

#[test]
fn solve_says_what_a_file_was_meant_to_be() {
    let line = VALID.replace(' ', "");
    for (text, help) in [
        (PUZZLE, "`arcwise sudoku solve`"),
        (&line, "`arcwise sudoku solve`"),
        (&format!("{line}:1:{line}"), "`arcwise sudoku solve`"),
        (&format!("Grid 01\n{}", VALID.replace(' ', "\n")), "`arcwise sudoku solve`"),
        (&as_vectors(VALID), "`arcwise sudoku solve`"),
        ("1 0 3 0\n0 4 0 1\n2 0 4 0\n0 3 0 2", "`arcwise sudoku solve`"),
        ("1,,3,\n,4,,1\n2,,4,\n,3,,2", "`arcwise sudoku solve`"),
        ("22 1 2 3 0", "a colon after its relation"),
        ("85 5 1 4 0\n22: 1 2 3 0", "a colon after its relation"),
        ("22 1.5: 1 2 3 0", "weight is a whole number"),
        ("p 3 1\n22 -1: 1 2 3 0", "weight is a whole number"),
        ("1 -2 3 0\n2 3 4 0\n-1 2 4 0\n1 3 4 0", "`--from cnf`"),
    ] {
        let run = arcwise(&["solve", "-"], text);
        assert!(run.code == 2 && run.stderr.contains(help), "{text}\n{run}");
    }
}

#[test]
fn threads_and_instruction_sets_give_the_same_lines_in_order() {
    let puzzles = arcwise(&["sudoku", "puzzle", "-c", "700", "--seed", "1"], "").stdout;
    let folder =
        crate::common::Folder::with(&[("puzzles", &format!("{puzzles}11{}\n", ".".repeat(79)))]);
    let solve = |threads: &str, level: &str| {
        let mut command = crate::common::command(
            folder.path(),
            &["sudoku", "solve", "puzzles", "--unique", "-j", threads],
        );
        let output = command.env("ARCWISE_SIMD", level).output().unwrap();
        (String::from_utf8(output.stdout).unwrap(), output.status.code().unwrap())
    };
    let (solutions, code) = solve("1", "portable");
    assert_eq!((solutions.lines().nth(700), code), (Some("none"), 1));
    for (puzzle, solution) in puzzles.lines().zip(solutions.lines()) {
        assert!(
            puzzle.bytes().zip(solution.bytes()).all(|(clue, digit)| clue == b'.' || clue == digit)
        );
    }
    assert_eq!(solve("5", "auto"), (solutions, 1));
    assert_eq!(solve("1", "abacus"), (String::new(), 2));
}
