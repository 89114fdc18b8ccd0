//! `arcwise examples`

use std::io::Write;
use std::path::{Path, PathBuf};

use super::Exit;
use super::output::Output;
use crate::base::{Diagnostic, Error, Result, printable};
use crate::format::samples::{self, Sample};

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

type File = (&'static str, &'static [u8]);

/// With its `/`.
fn folder_of(model: Sample) -> &'static str {
    model.name.split_inclusive('/').next().unwrap_or_default()
}

fn list(out: &mut Output) -> Result<()> {
    let width = samples::problems().map(|sample| sample.name.len()).max().unwrap_or(0);
    let folders = samples::folders().map(|(model, _)| Sample { name: folder_of(model), ..model });
    for sample in samples::problems().chain(folders) {
        writeln!(out, "{:width$}  {}", sample.name, sample.description())?;
    }
    Ok(())
}

fn write(files: &[File], folder: &Path, may_replace: bool, out: &mut Output) -> Result<()> {
    let is_changed = |&&(name, bytes): &&File| {
        let path = folder.join(name);
        // Only a file of the same length is read, which rules out a pipe.
        let is_alike = |old: std::fs::Metadata| {
            old.len() == bytes.len() as u64 && std::fs::read(&path).is_ok_and(|old| old == bytes)
        };
        path.metadata().is_ok_and(|old| !is_alike(old))
    };
    if let Some(file) = files.iter().find(is_changed).filter(|_| !may_replace) {
        let message = format!("{} is there already, and differs", folder.join(file.0).display());
        return Err(Diagnostic::new(message)
            .with_help("`--force` replaces it, and `-o DIR` writes elsewhere")
            .into());
    }
    for (name, bytes) in files {
        let (path, parent) = (folder.join(name), folder.join(name).with_file_name(""));
        std::fs::create_dir_all(&parent)
            .map_err(|cause| Error::io(format!("create {}", folder.display()), &cause))?;
        Output::save(&path, bytes)?;
    }
    files.iter().try_for_each(|file| {
        Ok(writeln!(out, "{}", printable(&folder.join(file.0).to_string_lossy()))?)
    })
}

pub(super) fn run(args: &Args) -> Result<Exit> {
    let mut out = Output::stdout();
    let find = |name: &String| {
        let mut models = samples::folders().map(|(model, _)| model);
        let is_named = |model: &Sample| {
            [name.clone(), format!("{name}/")].iter().any(|it| it == folder_of(*model))
        };
        models.find(is_named).map_or_else(|| samples::find(name), Ok)
    };
    let chosen = args.names.iter().map(find).collect::<Result<Vec<_>>>()?;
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
            let loose =
                samples::files().filter(is_wanted).map(|file| (file.name, file.text.as_bytes()));
            let folders = samples::folders()
                .filter(|(model, _)| is_wanted(model))
                .flat_map(|(_, files)| files);
            let files: Vec<File> = loose.chain(folders).collect();
            write(&files, folder.unwrap_or(Path::new("")), args.force, &mut out)?;
        }
    }
    out.finish().map(|()| Exit::Yes)
}
