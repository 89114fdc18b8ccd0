//! `arcwise sudoku rate`

use std::io::Write;

use serde_json::json;

use super::boards::BoardArgs;
use crate::base::{Result, Stats};
use crate::cli::Exit;
use crate::cli::output::Output;
use crate::cli::search::SearchArgs;
use crate::sudoku::Board;
use crate::sudoku::human::{self, Rating, Step};
use crate::sudoku::solver::Solver;

/// Give each puzzle's difficulty, and the hardest technique that it needs
#[derive(clap::Args)]
#[command(after_help = "Example:\n  arcwise sudoku rate instances/sudoku9.txt --steps")]
pub(super) struct Args {
    #[command(flatten)]
    boards: BoardArgs,
    /// Solve each puzzle as a person would, a sentence a step
    #[arg(long)]
    steps: bool,
    #[command(flatten)]
    search: SearchArgs,
}

/// A line starts with one of these, and `--stats` counts each.
const CLASSES: [&str; 7] = ["easy", "medium", "hard", "expert", "none", "multiple", "unknown"];

pub(super) fn run(args: &Args) -> Result<Exit> {
    let budget = args.search.options().budget;
    let (mut solver, mut out) = (Solver::new()?, Output::stdout());
    let (mut tally, mut answers) = (CLASSES.map(|class| (class, 0_u64)), Vec::new());
    let (mut puzzles, mut all_unique, mut all_known) = (0_u64, true, true);
    let is_all_read = args.boards.for_each(&budget, |puzzle, line| {
        let (rating, steps) = human::rate(puzzle, &mut solver, &budget)?;
        all_unique &= !matches!(rating, Rating::NoSolution | Rating::Multiple);
        if args.search.json {
            answers.push(args.json(puzzle, line, rating, &steps));
        } else {
            let gap = if args.steps && puzzles > 0 { "\n" } else { "" };
            writeln!(out, "{gap}{} ({})", class(rating), reason(rating))?;
            for (step, number) in steps.iter().zip(1..).take_while(|_| args.steps) {
                writeln!(out, "{number:3}. {}: {}", step.technique.name(), step.sentence(puzzle))?;
            }
        }
        puzzles += 1;
        tally.iter_mut().for_each(|(name, count)| *count += u64::from(*name == class(rating)));
        all_known &= rating != Rating::Unknown;
        Ok(())
    });
    let is_all_read = match is_all_read {
        Ok(is_all_read) => is_all_read,
        Err(error) => return Exit::after(error, all_unique),
    };
    let is_complete = is_all_read && all_known;
    let mut stats = Stats::default();
    stats.set("puzzles", puzzles);
    tally.into_iter().for_each(|(class, count)| stats.set(class, count));
    let stats = args.search.shown(None, stats);
    if args.search.json {
        write!(out, "{{\"complete\": {is_complete}, \"puzzles\": [{}]", answers.join(", "))?;
    }
    args.search.conclude(&stats, is_complete.then_some(all_unique), &budget, out)
}

fn class(rating: Rating) -> &'static str {
    match rating {
        Rating::Unique(_) => rating.difficulty().map_or("", Into::into),
        Rating::NoSolution => "none",
        Rating::Multiple => "multiple",
        Rating::Unknown => "unknown",
    }
}

fn reason(rating: Rating) -> String {
    match rating {
        Rating::Unique(Some(hardest)) => hardest.name(),
        Rating::Unique(None) => "already solved".into(),
        Rating::NoSolution => "no solution".into(),
        Rating::Multiple => "several solutions".into(),
        Rating::Unknown => "unfinished".into(),
    }
}

impl Args {
    fn json(&self, puzzle: &Board, line: usize, rating: Rating, steps: &[Step]) -> String {
        let (result, hardest) = match rating {
            Rating::Unique(hardest) => ("unique", hardest),
            _ => (class(rating), None),
        };
        let mut answer = json!({
            "line": line,
            "result": result,
            "difficulty": rating.difficulty().map(<&str>::from),
            "technique": hardest.map(|it| it.name()),
        });
        if self.steps {
            answer["steps"] = (steps.iter())
                .map(|step| json!({"technique": step.technique.name(), "text": step.sentence(puzzle)}))
                .collect();
        }
        answer.to_string()
    }
}
