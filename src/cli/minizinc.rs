//! `arcwise minizinc`

use std::io::Write;
use std::path::{Path, PathBuf};

use super::Exit;
use super::output::Output;
use crate::base::{Error, Result, printable};
use crate::format::flatzinc::library;

#[derive(clap::Args)]
#[command(after_help = EXAMPLE)]
pub(super) struct Args {
    #[command(subcommand)]
    command: Command,
}

const EXAMPLE: &str =
    "Example:\n  arcwise minizinc install\n  minizinc --solver arcwise model.mzn data.dzn";

#[derive(clap::Subcommand)]
enum Command {
    /// Write the solver's configuration and its library
    #[command(after_help = EXAMPLE)]
    Install {
        /// Where to write them [default: your MiniZinc solver folder]
        dir: Option<PathBuf>,
    },
}

/// What starts this program, if the process is some other program's.
pub(super) static SCRIPT: std::sync::OnceLock<PathBuf> = std::sync::OnceLock::new();

/// Where MiniZinc and its IDE look for the user's own solvers.
fn solver_folder() -> Result<PathBuf> {
    let (variable, folder) =
        if cfg!(windows) { ("APPDATA", "MiniZinc") } else { ("HOME", ".minizinc") };
    let home = std::env::var_os(variable).filter(|home| !home.is_empty());
    let home = home.ok_or_else(|| {
        Error::input(format!("{variable} is not set, so name the folder to install in"))
    })?;
    Ok(Path::new(&home).join(folder).join("solvers"))
}

pub(super) fn run(Args { command: Command::Install { dir } }: &Args) -> Result<Exit> {
    let folder = dir.clone().map_or_else(solver_folder, Ok)?;
    let executable = SCRIPT
        .get()
        .map_or_else(std::env::current_exe, std::path::absolute)
        .map_err(|cause| Error::io("find this program", &cause))?;
    let (library, configuration) = (folder.join(library::FOLDER), folder.join("arcwise.msc"));
    std::fs::create_dir_all(&library)
        .map_err(|cause| Error::io(format!("create {}", library.display()), &cause))?;
    library::files().iter().try_for_each(|(name, text)| Output::save(&library.join(name), text))?;
    // It comes last, so that MiniZinc never finds half a library.
    Output::save(&configuration, library::configuration(&executable))?;
    let (mut out, path) = (Output::stdout(), configuration.to_string_lossy());
    let solver = if dir.is_some() { &path } else { "arcwise" };
    writeln!(
        out,
        "wrote {}\nrun a model with: minizinc --solver {} MODEL.mzn",
        printable(&path),
        printable(solver)
    )?;
    out.finish().map(|()| Exit::Yes)
}
