//! `arcwise sudoku decode`

use std::io::Write;
use std::path::PathBuf;

use super::boards::Layout;
use crate::base::{Diagnostic, Result};
use crate::cli::Exit;
use crate::cli::input::{ProblemArgs, check_one_stdin};
use crate::cli::output::Output;
use crate::format::assignment;
use crate::problem::cnf::Assignment;
use crate::problem::legend::Legend;
use crate::sudoku::recognise;
use crate::sudoku::variant::Variant;

/// Print the board that a solution of an encoded puzzle stands for
#[derive(clap::Args)]
#[command(after_help = "Example:\n  \
    arcwise solve instances/sudoku4.csp | arcwise sudoku decode instances/sudoku4.csp -")]
// An encoded puzzle is never a model.
#[command(mut_arg("set", |arg| arg.hide(true)), mut_arg("data", |arg| arg.hide(true)))]
pub(super) struct Args {
    #[command(flatten)]
    instance: ProblemArgs,
    /// One or more solutions, or `-` for the standard input
    assignment: PathBuf,
    /// How to lay out each board
    #[arg(long, default_value = "grid", ignore_case = true)]
    format: Layout,
}

pub(super) fn run(args: &Args) -> Result<Exit> {
    check_one_stdin(&args.instance.file, &args.assignment)?;
    let csp = args.instance.read()?;
    let no_sudoku = || {
        Diagnostic::new("this instance does not have the variables and rules of a sudoku")
            .in_file(&args.instance.name())
            .with_help("`decode` reads the instances that `arcwise sudoku encode` prints")
    };
    let csp = csp.boolean().ok_or_else(no_sudoku)?;
    let model = recognise(csp);
    if model.is_none() && csp.legend().is_empty() {
        return Err(no_sudoku().into());
    }
    let mut source = args.instance.input.text.open(&args.assignment)?;
    let assignments = assignment::read(&mut source, csp.variables(), false)?;
    let mut out = Output::stdout();
    let mut all_hold = true;
    for (index, assignment) in assignments.into_iter().enumerate() {
        let text = match &model {
            _ if !csp.is_solved_by(&assignment) => {
                all_hold = false;
                "false: this is not a solution; `arcwise verify` lists what it breaks".to_owned()
            }
            Some(model) if model.is_first_row() => {
                let board = model.decode(&assignment);
                first_row(&args.format.text(&board), board.size())
            }
            Some(model) => args.format.text(&model.decode(&assignment)),
            None => variant(csp.legend(), &assignment, args.format).ok_or_else(no_sudoku)?,
        };
        writeln!(out, "{}{text}", args.format.gap(index))?;
    }
    out.finish()?;
    Ok(Exit::of(all_hold))
}

/// A variant was compiled as a model, so its comments name the cells.
fn variant(comments: &[String], solution: &Assignment, layout: Layout) -> Option<String> {
    let mut named = Vec::new();
    Legend::of(comments).write(solution, &mut named).ok()?;
    let digit = |line: &str| line.strip_prefix("c cell[")?.split_once("] = ")?.1.parse().ok();
    let digits: Vec<i64> =
        str::from_utf8(&named).ok()?.lines().map(digit).collect::<Option<_>>()?;
    let grid =
        Variant::new(digits.len().isqrt()).ok().filter(|it| it.size.pow(2) == digits.len())?;
    Some(grid.show(&digits, matches!(layout, Layout::Grid)))
}

/// The first `size` cells of a board's text, which may or may not have spaces between them.
fn first_row(text: &str, size: usize) -> String {
    if text.contains(' ') {
        text.split_whitespace().take(size).collect::<Vec<_>>().join(" ")
    } else {
        text[..size].to_owned()
    }
}
