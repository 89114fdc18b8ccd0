//! Every command, flag and value of the release, with its output and exit code.
//!
//! In `commands.txt`, `[a|b]` stands for a command with each, and what follows `<<<` is the standard input.
//! In the output, `...` stands for any lines.

use super::folder;
use super::transcript::{covers, turns};
use crate::common::{Folder, command};

fn alternatives(line: &str) -> Vec<String> {
    let Some((before, rest)) = line.split_once('[') else { return vec![line.into()] };
    let (choices, after) = rest.split_once(']').unwrap();
    choices.split('|').flat_map(|it| alternatives(&format!("{before}{it}{after}"))).collect()
}

fn fits(printed: &str, wanted: &[&str]) -> bool {
    if wanted.first().is_some_and(|line| line.starts_with('{')) {
        let wanted = serde_json::from_str(&wanted.concat()).unwrap();
        return serde_json::from_str(printed).is_ok_and(|found| covers(&found, &wanted));
    }
    let lines = Vec::from_iter(printed.lines());
    match wanted.iter().position(|&line| line == "...") {
        Some(gap) => lines.starts_with(&wanted[..gap]) && lines.ends_with(&wanted[gap + 1..]),
        None => lines == wanted,
    }
}

#[test]
fn each_command_answers_as_it_did() {
    let (folder, mut count) = (folder(), 0);
    for (request, answer) in turns(include_str!("commands.txt")) {
        let (lines, stdin) = request.split_once(" <<< ").unwrap_or((request, ""));
        let (exit, wanted) = answer.split_last().unwrap();
        for line in alternatives(lines) {
            let run = folder.arcwise(&Vec::from_iter(line.split(' ')), stdin);
            assert!(
                format!("exit {}", run.code) == *exit && fits(&run.stdout, wanted),
                "arcwise {line}\n{run}\n--- wanted\n{}",
                answer.join("\n")
            );
            count += 1;
        }
    }
    assert!(count > 350, "{count}");
}

#[test]
fn files_are_written_where_they_were() {
    for (line, file, text) in [
        ("-c 1", "sudoku.txt", "5 "),
        ("-c 1 --first 3 --format line --output a", "a", "3"),
        ("solve none.cnf --proof a", "a", ""),
        ("convert none.cnf --to cnf -o a", "a", "p cnf 2 4\n"),
        ("sudoku puzzle -o a.html", "a.html", "<!"),
        ("minizinc install a", "a/arcwise.msc", "{"),
        ("examples chain", "chain.model", "#"),
    ] {
        let folder = folder();
        let run = folder.arcwise(&Vec::from_iter(line.split(' ')), "");
        let written = folder.read(file);
        assert!(!written.is_empty() && written.starts_with(text), "{line}: {run}");
    }
}

#[test]
fn the_environment_chooses_the_instructions() {
    let folder = Folder::with(&[("a", &".".repeat(81))]);
    let code = |level| {
        let mut command = command(folder.path(), &["sudoku", "solve", "a"]);
        command.env("ARCWISE_SIMD", level).output().unwrap().status.code()
    };
    assert_eq!([code("portable"), code("unheard-of")], [Some(0), Some(2)]);
}
