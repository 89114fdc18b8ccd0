//! The command line. Each command parses its arguments, calls the library and prints.

mod choice;
mod completions;
mod convert;
mod count;
mod examples;
mod explain;
mod flatzinc;
mod goals;
mod input;
mod interrupt;
mod man;
mod method;
mod minizinc;
mod output;
mod plan;
mod progress;
mod relation;
mod replan;
mod report;
mod search;
#[cfg(feature = "serve")]
mod serve;
mod solve;
mod sudoku;
mod trace;
mod verify;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

pub use interrupt::out_of_memory;

use crate::base::{Error, ErrorKind, Result};

/// A constraint-satisfaction toolkit that checks every answer.
#[derive(Parser)]
#[command(name = "arcwise", version, max_term_width = 100, after_help = AFTER_HELP)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

const AFTER_HELP: &str = "Examples:\n  arcwise examples -o instances\n  \
    arcwise solve instances/australia.model\n  arcwise serve\n\n\
    `arcwise -c N` is short for `arcwise sudoku generate -c N`.\n\n\
    Exit codes: 0 yes, 1 no, 2 bad usage or input, 3 unfinished.";

// Building every command's flags would take longer than solving a small model.
#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Find a solution, or show that there is none
    Solve(Box<solve::Args>),
    /// Check an assignment, and name each constraint that it violates
    Verify(verify::Args),
    /// Count the solutions exactly
    Count(count::Args),
    /// Name a minimal set of constraints that cannot hold together
    Explain(explain::Args),
    /// Write a problem in another format, with the same number of solutions
    Convert(convert::Args),
    /// Tell each step of arc consistency and search as a sentence
    Trace(trace::Args),
    /// Open the workbench in a browser, to build a problem and watch it being solved
    #[cfg(feature = "serve")]
    Serve(serve::Args),
    /// Describe a relation, or give the number of a formula
    Relation(relation::Args),
    /// Encode, solve and check sudoku boards
    Sudoku(sudoku::Args),
    /// Solve FlatZinc by the conventions of MiniZinc's solvers
    Flatzinc(flatzinc::Args),
    /// Make arcwise a solver of MiniZinc
    Minizinc(minizinc::Args),
    /// List the bundled problems, or write them out with their data
    Examples(examples::Args),
    /// Print the script that completes arcwise's commands and flags in a shell
    Completions(completions::Args),
    /// Print the manual page, which covers every command
    Man(man::Args),
}

/// How a command ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Exit {
    Yes = 0,
    No = 1,
    BadInput = 2,
    Unfinished = 3,
    /// The codes of the SAT competitions.
    Satisfiable = 10,
    Unsatisfiable = 20,
}

impl Exit {
    fn of(is_yes: bool) -> Self {
        if is_yes { Self::Yes } else { Self::No }
    }

    /// How a command ends that failed midway. A closed pipe does not undo a "no" that it has found.
    fn after(error: Error, is_yes: bool) -> Result<Self> {
        if error.kind() == ErrorKind::ClosedPipe { Ok(Self::of(is_yes)) } else { Err(error) }
    }
}

impl Command {
    fn run(self) -> Result<Exit> {
        match self {
            Self::Solve(args) => solve::run(&args),
            Self::Verify(args) => verify::run(&args),
            Self::Count(args) => count::run(&args),
            Self::Explain(args) => explain::run(&args),
            Self::Convert(args) => convert::run(&args),
            Self::Trace(args) => trace::run(&args),
            #[cfg(feature = "serve")]
            Self::Serve(args) => serve::run(&args),
            Self::Relation(args) => relation::run(&args),
            Self::Sudoku(args) => sudoku::run(&args),
            Self::Flatzinc(args) => flatzinc::run(&args),
            Self::Minizinc(args) => minizinc::run(&args),
            Self::Examples(args) => examples::run(&args),
            Self::Completions(args) => completions::run(&args),
            Self::Man(args) => man::run(&args),
        }
    }
}

/// Runs the `arcwise` program on this process's arguments.
pub fn main() -> ExitCode {
    ExitCode::from(run(std::env::args_os().collect()))
}

/// Runs it within another program, such as Python. The first argument is the script that starts it.
pub fn hosted(arguments: Vec<OsString>) -> u8 {
    arguments.first().into_iter().for_each(|script| _ = minizinc::SCRIPT.set(script.into()));
    run(arguments)
}

fn run(arguments: Vec<OsString>) -> u8 {
    let arguments = sudoku::expand_shorthand(arguments);
    // Looking for the flag here covers arguments that do not parse.
    let is_json = arguments.iter().take_while(|&it| it != "--").any(|it| it == "--json");
    interrupt::install();
    let exit = match Cli::try_parse_from(flatzinc::expand_shorthand(arguments)) {
        Ok(cli) => cli.command.run(),
        Err(usage) if usage.use_stderr() => {
            if is_json {
                let text = usage.to_string();
                let words = text.split("\n\n").next().unwrap_or_default().split_whitespace();
                let words: Vec<&str> = words.skip_while(|&word| word == "error:").collect();
                report::error_as_json(&Error::input(words.join(" ")));
            }
            usage.exit()
        }
        Err(help) => help.print().map(|()| Exit::Yes).map_err(Into::into),
    };
    let exit = exit.unwrap_or_else(|error| match error.kind() {
        // Whoever was reading has all that they wanted.
        ErrorKind::ClosedPipe => Exit::Yes,
        _ => {
            report::error(&error);
            if is_json {
                report::error_as_json(&error);
            }
            Exit::BadInput
        }
    });
    if exit == Exit::Unfinished {
        interrupt::pass_on_termination();
    }
    exit as u8
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_arguments_are_consistent() {
        <super::Cli as clap::CommandFactory>::command().debug_assert();
    }
}
