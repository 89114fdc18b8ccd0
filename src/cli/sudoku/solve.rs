//! `arcwise sudoku solve`

use std::io::Write;

use clap::ValueEnum;
use serde_json::json;

use super::batches::{self, Batch, Sink, Worker};
use super::boards::{BoardArgs, Boards, Layout};
use crate::base::{Budget, Error, ErrorKind, Result, Stats};
use crate::cli::Exit;
use crate::cli::output::Output;
use crate::cli::search::SearchArgs;
use crate::solve::setter::Setter;
use crate::solve::{self, Options, Status};
use crate::sudoku::sat::{self, Solutions};
use crate::sudoku::simd;
use crate::sudoku::solver::Solver;
use crate::sudoku::variant::Variant;

/// Solve each puzzle, in the order of the file
#[derive(clap::Args)]
#[command(after_help = "Example:\n  arcwise sudoku solve instances/sudoku9.txt --format grid")]
pub(super) struct Args {
    #[command(flatten)]
    boards: BoardArgs,
    #[command(flatten)]
    question: Question,
    /// What solves the puzzles
    #[arg(long, default_value = "auto", ignore_case = true)]
    engine: Engine,
    #[command(flatten)]
    search: SearchArgs,
}

#[derive(Clone, Copy, clap::Args)]
struct Question {
    /// Print `multiple`, and exit 1, for a puzzle with several solutions
    #[arg(long)]
    unique: bool,
    /// Print the number of solutions
    #[arg(long)]
    count: bool,
    /// Stop counting here, and print `N+`
    #[arg(long, value_name = "N", default_value_t = 1_000_000, requires = "count")]
    #[arg(value_parser = crate::cli::search::positive)]
    limit: u64,
    /// How to lay out each solution
    #[arg(long, default_value = "line", ignore_case = true)]
    format: Layout,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Engine {
    /// The vector solver for 9x9, and varisat on the open candidates for other sizes
    Auto,
    /// A rank-3 instance, and varisat on its CNF
    Sat,
}

/// The text for some puzzles, and how many of them have ended each way.
#[derive(Default)]
struct Answers {
    text: Vec<u8>,
    puzzles: usize,
    none: usize,
    multiple: usize,
    unknown: usize,
    guesses: u64,
}

struct Answerer {
    question: Question,
    json: bool,
    budget: Budget,
    /// `None` for `--engine sat`.
    solver: Option<Solver>,
}

struct Printer {
    out: Output,
    /// JSON is held back here until its status is known.
    total: Answers,
    json: bool,
}

pub(super) fn run(args: &Args) -> Result<Exit> {
    let (options, json) = (args.search.options(), args.search.json);
    let answerer = |_| {
        let solver = (args.engine == Engine::Auto).then(Solver::new).transpose()?;
        Ok(Answerer { question: args.question, json, budget: options.budget.clone(), solver })
    };
    let workers = (0..options.thread_count()).map(answerer).collect::<Result<_>>()?;
    let batch_size = if args.engine == Engine::Sat { 1 } else { 768 };
    let printer = Printer { out: Output::stdout(), total: Answers::default(), json };
    let (Printer { mut out, total, .. }, is_all_read) =
        match args.boards.open_within(&options.budget)? {
            Some(Boards::Variants(all)) => solve_variants(&all, args, &options, printer),
            Some(Boards::Classic(reader)) => {
                batches::run(&args.boards, *reader, &options.budget, batch_size, workers, printer)?
            }
            None => (printer, Ok(false)),
        };
    let is_all_read = match is_all_read {
        Ok(is_all_read) => is_all_read,
        Err(error) => return Exit::after(error, total.none + total.multiple == 0),
    };
    let is_complete = is_all_read && total.unknown == 0;
    let stats = args.search.shown(None, total.stats(args.engine)?);
    if json {
        let status = match (total.none, is_complete) {
            (0, true) => Status::Satisfiable,
            (0, false) => Status::Unknown,
            _ => Status::Unsatisfiable,
        };
        write!(out, "{{\"status\": \"{status}\", \"complete\": {is_complete}, \"puzzles\": [")?;
        out.write_all(&total.text)?;
        write!(out, "]")?;
    }
    let verdict = is_complete.then_some(total.none + total.multiple == 0);
    args.search.conclude(&stats, verdict, &options.budget, out)
}

/// One at a time, each with all the threads.
fn solve_variants(
    all: &[(usize, Variant)],
    args: &Args,
    options: &Options,
    mut printer: Printer,
) -> (Printer, Result<bool>) {
    let (question, engine) = (
        args.question,
        if args.engine == Engine::Sat { solve::Engine::Sat } else { solve::Engine::Auto },
    );
    let options = &options.clone().engine(engine);
    let search = |setter: Setter, first: &mut Option<Vec<i64>>| {
        *first = setter.solution()?;
        Ok::<_, Error>(match first {
            None => (0, true),
            Some(_) if question.count => {
                let count = setter.count(question.wanted())?;
                (
                    count.at_least().clamp(1, question.wanted()),
                    count.is_exact() || count.at_least() >= question.wanted(),
                )
            }
            Some(grid) => {
                (1 + u64::from(question.unique && setter.other_than(grid)?.is_some()), true)
            }
        })
    };
    let done = all.iter().enumerate().try_for_each(|(place, (line, variant))| {
        let (mut first, mut answers) = (None, Answers::default());
        let (count, is_complete) = match search(Setter::new(variant, options)?, &mut first) {
            Err(error) if error.kind() == ErrorKind::Stopped => (first.is_some().into(), false),
            found => found?,
        };
        let write = |layout, text: &mut Vec<u8>| {
            first.iter().for_each(|grid| {
                text.extend(variant.show(grid, layout == Layout::Grid).bytes().chain([b'\n']))
            })
        };
        answers.record(
            question,
            printer.json,
            (*line, place == 0),
            &Solutions { first: None, count, is_complete },
            write,
        );
        printer.take(answers)
    });
    (printer, done.map(|()| true))
}

impl Worker for Answerer {
    type Results = Answers;

    fn work(&mut self, batch: &Batch, answers: &mut Answers) -> Result<(), (usize, Error)> {
        let (question, json) = (self.question, self.json);
        answers.text.reserve(82 * batch.lines.len());
        let mut record = |found: &Solutions| {
            let (line, is_first) =
                (batch.lines[answers.puzzles], batch.offset + answers.puzzles == 0);
            let write = |layout, text: &mut Vec<u8>| match &found.first {
                Some(board) if layout == Layout::Line => board.write_line(text),
                board => board.iter().for_each(|board| board.write_grid(text)),
            };
            answers.record(question, json, (line, is_first), found, write);
        };
        let (puzzles, limit, budget) = (batch.boards(), question.wanted(), &self.budget);
        let solved = match &mut self.solver {
            Some(solver) => solver.solve_each(puzzles, limit, budget, record),
            None => puzzles.iter().try_for_each(|puzzle| {
                sat::solve(puzzle, limit, budget).map(|found| record(&found))
            }),
        };
        answers.guesses =
            self.solver.as_mut().map_or(0, |solver| std::mem::take(&mut solver.guesses));
        solved.map_err(|error| (answers.puzzles, error))
    }
}

impl Sink<Answers> for Printer {
    fn take(&mut self, answers: Answers) -> Result<()> {
        self.total.puzzles += answers.puzzles;
        self.total.none += answers.none;
        self.total.multiple += answers.multiple;
        self.total.unknown += answers.unknown;
        self.total.guesses += answers.guesses;
        let target: &mut dyn Write = if self.json { &mut self.total.text } else { &mut self.out };
        target.write_all(&answers.text)?;
        Ok(target.flush()?)
    }
}

impl Question {
    /// The number of solutions at which a search may stop.
    fn wanted(&self) -> u64 {
        let to_count = if self.count { self.limit } else { 1 };
        to_count.max(if self.unique { 2 } else { 1 })
    }

    fn write(
        &self,
        found: &Solutions,
        solution: impl Fn(Layout, &mut Vec<u8>),
        text: &mut Vec<u8>,
    ) {
        let words = match (found.count, found.is_complete) {
            (1.., false) if self.count => format!("at least {}", found.count),
            (_, false) => "unknown".into(),
            _ if self.count && found.count >= self.wanted() => format!("{}+", self.limit),
            _ if self.count => found.count.to_string(),
            (0, _) => "none".into(),
            _ if found.count > 1 => "multiple".into(),
            _ => return solution(self.format, text),
        };
        text.extend(words.bytes().chain([b'\n']));
    }

    fn json(&self, found: &Solutions, solution: &[u8], line: usize) -> String {
        let result = match found.count {
            _ if !found.is_complete => "unknown",
            0 => "none",
            1 if self.wanted() > 1 => "unique",
            1 => "solved",
            _ => "multiple",
        };
        let solution =
            (found.count > 0).then(|| String::from_utf8_lossy(solution.trim_ascii_end()));
        let mut answer = json!({"line": line, "result": result, "solution": solution});
        if self.count {
            answer["count"] = found.count.into();
            answer["exact"] = (found.is_complete && found.count < self.wanted()).into();
        }
        answer.to_string()
    }
}

impl Answers {
    /// `solution` writes the first that was found.
    #[inline]
    fn record(
        &mut self,
        question: Question,
        json: bool,
        (line, is_first): (usize, bool),
        found: &Solutions,
        solution: impl Fn(Layout, &mut Vec<u8>),
    ) {
        if json {
            let mut text = Vec::new();
            solution(Layout::Line, &mut text);
            self.text.extend(if is_first { "" } else { ", " }.bytes());
            self.text.extend(question.json(found, &text, line).bytes());
        } else {
            self.text.extend(question.format.gap(usize::from(!is_first)).bytes());
            question.write(found, solution, &mut self.text);
        }
        self.puzzles += 1;
        self.none += usize::from(found.is_complete && found.count == 0);
        self.multiple += usize::from(question.unique && found.count > 1);
        self.unknown += usize::from(!found.is_complete);
    }

    fn stats(&self, engine: Engine) -> Result<Stats> {
        let mut stats = Stats::default();
        stats.set("engine", if engine == Engine::Sat { "sat" } else { "auto" });
        if engine == Engine::Auto {
            stats.set("instructions", simd::named_level()?.0);
            stats.set("guesses", self.guesses);
        }
        stats.set("puzzles", self.puzzles);
        stats.set("without_solution", self.none);
        stats.set("unfinished", self.unknown);
        Ok(stats)
    }
}
