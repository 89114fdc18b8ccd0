//! `arcwise examples`

use std::io::Write;
use std::path::{Path, PathBuf};

use super::Exit;
use super::output::Output;
use crate::base::{Diagnostic, Error, Result, printable};
use crate::format::samples::{self, Sample};

/// List the bundled problems, or write them out with their data
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  arcwise examples\n  arcwise examples exams queens\n  \
    arcwise examples -o instances")]
pub(super) struct Args {
    /// The problems to write, with or without their extensions
    names: Vec<String>,
    /// Write every one, as `-o` without a name does
    #[arg(long, conflicts_with = "names")]
    all: bool,
    /// The folder to write to, or `-` to print one problem [default: the current folder]
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
    /// Replace files that have been changed
    #[arg(long)]
    force: bool,
}

fn list(out: &mut Output) -> Result<()> {
    let width = samples::problems().map(|sample| sample.name.len()).max().unwrap_or(0);
    for sample in samples::problems() {
        writeln!(out, "{:width$}  {}", sample.name, sample.description())?;
    }
    Ok(())
}

fn write(files: &[Sample], folder: &Path, may_replace: bool, out: &mut Output) -> Result<()> {
    let is_changed = |file: &&Sample| {
        let path = folder.join(file.name);
        // Only a file of the same length is read, which rules out a pipe.
        let is_alike = |old: std::fs::Metadata| {
            old.len() == file.text.len() as u64
                && std::fs::read(&path).is_ok_and(|old| old == file.text.as_bytes())
        };
        path.metadata().is_ok_and(|old| !is_alike(old))
    };
    if let Some(file) = files.iter().find(is_changed).filter(|_| !may_replace) {
        let message = format!("{} is there already, and differs", folder.join(file.name).display());
        return Err(Diagnostic::new(message)
            .with_help("`--force` replaces it, and `-o DIR` writes elsewhere")
            .into());
    }
    std::fs::create_dir_all(folder)
        .map_err(|cause| Error::io(format!("create {}", folder.display()), &cause))?;
    files.iter().try_for_each(|file| Output::save(&folder.join(file.name), file.text))?;
    files.iter().try_for_each(|file| {
        Ok(writeln!(out, "{}", printable(&folder.join(file.name).to_string_lossy()))?)
    })
}

pub(super) fn run(args: &Args) -> Result<Exit> {
    let mut out = Output::stdout();
    let chosen = args.names.iter().map(|name| samples::find(name)).collect::<Result<Vec<_>>>()?;
    match (&chosen[..], args.output.as_deref()) {
        ([], None) if !args.all => list(&mut out)?,
        ([only], Some(folder)) if folder == Path::new("-") => {
            out.write_all(only.text.as_bytes())?
        }
        (_, Some(folder)) if folder == Path::new("-") => {
            return Err(Error::input("name one problem to print"));
        }
        (_, folder) => {
            let is_wanted = |file: &Sample| {
                chosen.is_empty() || chosen.iter().any(|it| it == file || it.needs(file))
            };
            let files: Vec<Sample> = samples::files().filter(is_wanted).collect();
            write(&files, folder.unwrap_or(Path::new("")), args.force, &mut out)?;
        }
    }
    out.finish().map(|()| Exit::Yes)
}
