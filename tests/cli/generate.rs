//! `sudoku generate`, and the commands that check its boards.

use std::collections::HashSet;

use crate::common::{Folder, arcwise};

fn words(line: &str) -> Vec<&str> {
    line.split(' ').collect()
}

fn stdout(line: &str) -> String {
    let run = arcwise(&words(line), "");
    assert_eq!((run.code, run.stderr.as_str()), (0, ""), "{line}");
    run.stdout
}

fn assert_untouched(folder: &Folder) {
    assert_eq!(folder.read("sudoku.txt"), "old");
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn the_shorthand_writes_grids_that_start_with_five() {
    let folder = Folder::with(&[("sudoku.txt", "old")]);
    assert_eq!(folder.arcwise(&["-c", "20000"], "").to_string(), "--- exit 0");
    let text = folder.read("sudoku.txt");
    assert_eq!(text.len(), 163 * 20_000 - 1);
    let boards: HashSet<&str> = text.trim_end().split("\n\n").collect();
    assert_eq!(boards.len(), 20_000);
    assert!(boards.iter().all(|board| board.starts_with("5 ")));
    let run = folder.arcwise(&words("sudoku validate --distinct sudoku.txt"), "");
    assert_eq!((run.code, run.stdout), (0, "true\n".repeat(20_000)));
    assert_eq!(folder.arcwise(&["-c", "0"], "").code, 0);
    assert_eq!(folder.read("sudoku.txt"), "");
}

#[test]
fn only_a_seed_repeats_a_run() {
    assert_ne!(stdout("-c 1 -o -"), stdout("-c 1 -o -"));
    let seeded = stdout("sudoku generate -c 9000 -o - --seed 1 -j 1");
    assert!(seeded == stdout("--seed=1 -j 2 -o - -c9000"));
    assert!(seeded != stdout("-o - --seed 2 -c 9000"));
}

#[test]
fn every_size_and_layout_reads_back() {
    for (flags, count) in [
        ("--size 4", 288),
        ("--size 4 --first 2", 72),
        ("--first any", 50),
        ("--size 16 --first 12", 16),
        ("--size 25", 25),
    ] {
        for format in ["grid", "line"] {
            let text = stdout(&format!("-c {count} {flags} --format {format} -o -"));
            let run = arcwise(&words("sudoku validate --distinct -"), &text);
            assert_eq!((run.code, run.stdout), (0, "true\n".repeat(count)), "{flags} {format}");
        }
    }
}

#[test]
fn bad_usage_is_explained_and_leaves_the_file_alone() {
    let folder = Folder::with(&[("sudoku.txt", "old")]);
    for (line, message) in [
        ("-c", "a value is required"),
        ("-c -100", "expected a whole number of boards"),
        ("-c abc", "expected a whole number of boards"),
        ("-c 1.5", "expected a whole number of boards"),
        ("-c -c 1", "a value is required"),
        ("-abc 1", "unexpected argument '-a'"),
        ("sudoku generate", "--count <N>"),
        ("-c 1000001", "give `--large`"),
        ("-c 1000000001 --large", "the limit is 1,000,000,000"),
        ("-c 99999999999999999999", "the limit is 1,000,000,000"),
        ("-c 289 --size 4", "only 288"),
        ("-c 73 --size 4 --first 1", "only 72"),
        ("-c 1 --size 4 --first 5", "its values are 1 to 4"),
        ("-c 1 --first 0", "its values are 1 to 9"),
        ("-c 1 --first x", "or `any`"),
        ("-c 1 --size 36", "the sizes are 4, 9, 16 and 25"),
        ("-c 1 -o missing/boards.txt", "cannot write missing/boards.txt"),
    ] {
        let run = folder.arcwise(&words(line), "");
        assert!(run.code == 2 && run.stderr.contains(message), "{line}: {run}");
        assert_untouched(&folder);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_an_error_that_leaves_the_file_alone() {
    let folder = Folder::with(&[("sudoku.txt", "old")]);
    for count in ["1000", "100000"] {
        let run = folder.arcwise(&["-c", count, "-o", "/dev/full"], "");
        assert!(run.code == 2 && run.stderr.contains("No space left"), "{run}");
        let script = "ulimit -f 100 && exec \"$0\" -c $1";
        let output = std::process::Command::new("sh")
            .args(["-c", script, env!("CARGO_BIN_EXE_arcwise"), count])
            .current_dir(folder.path())
            .output()
            .unwrap();
        assert_eq!(output.status.code(), Some(2));
        assert!(String::from_utf8_lossy(&output.stderr).contains("cannot write sudoku.txt"));
        assert_untouched(&folder);
    }
}

#[test]
fn a_repeat_names_its_first_occurrence() {
    let text = "1234342121434312\n1234341221434321\n1234 3421 2143 4312\n\
        1.3..4.12.4..3.2\n1030040120400302\n1234342121434312\n";
    assert_eq!(
        arcwise(&words("sudoku validate --distinct --quiet -"), text).to_string(),
        "false repeats the board on line 1 (board on line 3)\n\
         false row 1 has a blank in column 2 (board on line 4)\n\
         false row 1 has a blank in column 2; repeats the board on line 4 (board on line 5)\n\
         false repeats the board on line 1 (board on line 6)\n--- exit 1"
    );
}

#[test]
fn generated_boards_pass_the_crosscheck() {
    assert!(stdout("sudoku crosscheck -c 288 --size 4").ends_with("agree on 288 boards\n"));
    assert!(stdout("sudoku crosscheck -c 3").ends_with("agree on 3 boards\n"));
    for (flags, code) in [("--size 4", 2), ("-c 1 -", 2), ("-c 1000000 --timeout 0.05", 3)] {
        assert_eq!(arcwise(&words(&format!("sudoku crosscheck {flags}")), "").code, code);
    }
}
