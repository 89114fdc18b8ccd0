//! `arcwise sudoku decode`

use std::io::Write;
use std::path::PathBuf;

use super::boards::Layout;
use crate::base::{Diagnostic, Result};
use crate::cli::Exit;
use crate::cli::input::{ProblemArgs, check_one_stdin};
use crate::cli::output::Output;
use crate::format::assignment;
use crate::sudoku::recognise;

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
    let recognised = csp.boolean().and_then(|csp| Some((csp, recognise(csp)?)));
    let (csp, model) = recognised.ok_or_else(|| {
        Diagnostic::new("this instance does not have the variables and rules of a sudoku")
            .in_file(&args.instance.name())
            .with_help("`decode` reads the instances that `arcwise sudoku encode` prints")
    })?;
    let mut source = args.instance.input.text.open(&args.assignment)?;
    let assignments = assignment::read(&mut source, csp.variables(), false)?;
    let mut out = Output::stdout();
    let mut all_hold = true;
    for (index, assignment) in assignments.into_iter().enumerate() {
        let board = model.decode(&assignment);
        let text = if !csp.is_solved_by(&assignment) {
            all_hold = false;
            "false: this is not a solution; `arcwise verify` lists what it breaks".to_owned()
        } else if model.is_first_row() {
            first_row(&args.format.text(&board), board.size())
        } else {
            args.format.text(&board)
        };
        writeln!(out, "{}{text}", args.format.gap(index))?;
    }
    out.finish()?;
    Ok(Exit::of(all_hold))
}

/// The first `size` cells of a board's text, which may or may not have spaces between them.
fn first_row(text: &str, size: usize) -> String {
    if text.contains(' ') {
        text.split_whitespace().take(size).collect::<Vec<_>>().join(" ")
    } else {
        text[..size].to_owned()
    }
}
