//! The flags of `solve` that say what is written of a solution, and to which files.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::output::{Output, same_file};
use super::{interrupt, report};
use crate::base::{Diagnostic, Error, Result, listed, printable, quoted, spare};
use crate::format::solution::{Selection, Stack};
use crate::present::{self, Report, Summary};
use crate::problem::Csp;
use crate::solve::{History, Options, Outcome, Verified};

/// Names under which text would be taken for a damaged file.
const FOREIGN: [&str; 7] = ["xls", "xlsb", "xlsm", "ods", "numbers", "pdf", "docx"];

#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
pub(super) struct PlanArgs {
    /// Write the solution to a file: .csv, .xlsx, .json, .html for a report, or else text
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// Write a page to print, with the tables, charts and goals of the solution
    #[arg(long, value_name = "OUT.html")]
    report: Option<PathBuf>,
    /// Write only the model's `show` table of this name
    #[arg(long, value_name = "NAME", conflicts_with = "variables")]
    table: Option<String>,
    /// Write the variables, even if the model has `show` tables
    #[arg(long)]
    variables: bool,
    /// Print every array of two dimensions as a grid
    #[arg(long, conflicts_with_all = ["csv", "json"])]
    grid: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Shape {
    Text,
    Csv,
    Json,
    Workbook,
    Report,
}

impl PlanArgs {
    pub(super) fn selection(&self) -> Selection {
        // No program relies on the lines in a file, as one may on those that are printed.
        let grids = self.grid || self.file().is_some();
        Selection { variables: self.variables, table: self.table.clone(), grids }
    }

    pub(super) fn file(&self) -> Option<&Path> {
        self.output.as_deref().filter(|path| !is_stdout(path))
    }

    pub(super) fn paths(&self) -> impl Iterator<Item = &Path> + Clone {
        self.file().into_iter().chain(self.report.as_deref())
    }

    /// Opens the files, so that one that cannot be written is refused before the search. `printed` is the
    /// shape that the flags ask for, which a file has unless its name says otherwise. The first of the
    /// `inputs` is the problem.
    pub(super) fn open(
        &self,
        (printed, is_list): (Shape, bool),
        inputs: &[&Path],
        proof: Option<&Path>,
    ) -> Result<Files> {
        let paths = Vec::from_iter(self.paths().chain(proof));
        for (place, path) in paths.iter().enumerate() {
            inputs.iter().try_for_each(|input| spare(input, path))?;
            if paths[..place].iter().any(|other| same_file(path, other)) {
                return Err(Error::input(format!("{} is to be written twice", name(path))));
            }
        }
        let mut files = Files { selection: self.selection(), ..Files::default() };
        if let Some(path) = self.file() {
            let (shape, out) = (shape_of(path, printed)?, Output::create(path)?);
            match shape {
                Shape::Workbook => files.workbook = Some(out),
                Shape::Report => files.reports.push(out),
                _ => files.stream = Some((out, shape)),
            }
        }
        if let Some(path) = &self.report {
            if is_stdout(path) || !matches!(shape_of(path, Shape::Report), Ok(Shape::Report)) {
                let message = format!("a report is a page, and {} is no name for one", name(path));
                return Err(Diagnostic::new(message).with_help("try `--report plan.html`").into());
            }
            files.reports.push(Output::create(path)?);
        }
        if is_list && !files.reports.is_empty() {
            let help = "a list of solutions can go to a `.csv`, `.xlsx` or `.json` file";
            return Err(Diagnostic::new("a report shows one solution").with_help(help).into());
        }
        if self.paths().next().is_some() {
            interrupt::keeps_what_is_found();
        }
        let stem = inputs.first().filter(|path| !is_stdout(path)).and_then(|path| path.file_stem());
        files.title = stem.map_or("Solution".into(), |stem| stem.to_string_lossy().into());
        files.paths = self.paths().map(|path| (name(path), path.is_file())).collect();
        Ok(files)
    }
}

fn is_stdout(path: &Path) -> bool {
    ["-", "/dev/stdout"].map(Path::new).contains(&path)
}

fn name(path: &Path) -> String {
    printable(&path.to_string_lossy()).into()
}

fn shape_of(path: &Path, printed: Shape) -> Result<Shape> {
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let shape = match &*extension {
        "csv" => Shape::Csv,
        "json" => Shape::Json,
        "xlsx" => Shape::Workbook,
        "html" | "htm" => Shape::Report,
        "txt" => Shape::Text,
        other if FOREIGN.contains(&other) => {
            let help =
                "name it `.xlsx` or `.csv` for a spreadsheet, or `.html` for a page to print";
            let message = format!("cannot write {}: arcwise makes no `.{other}` files", name(path));
            return Err(Diagnostic::new(message).with_help(help).into());
        }
        _ => printed,
    };
    if printed == Shape::Csv && shape != Shape::Csv {
        return Err(Error::input(format!("`--csv` asks for CSV, and {} does not", name(path))));
    }
    Ok(shape)
}

/// Files that take their names only once they hold a solution.
#[derive(Default)]
pub(super) struct Files {
    selection: Selection,
    /// One that is written as the solutions come, for a printer to take.
    pub(super) stream: Option<(Output, Shape)>,
    workbook: Option<Output>,
    sheets: Stack,
    reports: Vec<Output>,
    title: String,
    history: Option<Arc<History>>,
    /// Each name, and whether there is such a file already.
    paths: Vec<(String, bool)>,
}

impl Files {
    /// Has the search that is about to start keep its history, if a report is to draw that.
    pub(super) fn watch(&mut self, mut options: Options) -> Options {
        self.history = (!self.reports.is_empty()).then(|| Arc::new(History::new()));
        options.history = self.history.clone();
        options
    }

    /// Refuses what cannot be written of this problem, and says what CSV leaves out.
    pub(super) fn check(&self, csp: &Csp, is_csv: bool) -> Result<()> {
        let listings = csp.problem().map_or(&[][..], |problem| &problem.presentation.listings);
        self.selection.check(listings)?;
        let wanted = csp.problem().map_or(Vec::new(), |problem| self.selection.listings(problem));
        if let ([first, rest @ ..], true) = (&wanted[..], is_csv && wanted.len() > 1) {
            let others = listed(rest.iter().take(5).map(|it| quoted(&it.name)), rest.len() as u64);
            report::notice(&format!(
                "note: CSV holds one table, so it has {} and not {others}; `--table NAME` chooses, and `-o plan.xlsx` has them all",
                quoted(&first.name)
            ));
        }
        self.workbook.iter().try_for_each(|_| present::check_workbook(csp, &self.selection))
    }

    /// Takes a solution, with its number if it is one of a list.
    pub(super) fn add(&mut self, solution: &Verified, number: Option<u64>) -> Result<()> {
        if self.workbook.is_none() {
            return Ok(());
        }
        self.sheets.add(solution.tables(&self.selection), number);
        self.sheets.check()
    }

    /// Leaves every file as it was.
    pub(super) fn abandon(self) {
        for (name, exists) in self.paths {
            let fate = if exists { "is left as it was" } else { "is not written" };
            report::notice(&format!("note: {name} {fate}, since no solution was found"));
        }
    }

    pub(super) fn finish(self, outcome: &Outcome, options: &Options, cause: &str) -> Result<()> {
        let is_wanted = self.workbook.is_some() || !self.reports.is_empty();
        let Some(solution) = outcome.solution().filter(|_| is_wanted) else { return Ok(()) };
        let summary = &Summary::new(outcome, options, cause);
        let (name, selection, history) = (&*self.title, &self.selection, self.history.as_deref());
        for mut out in self.reports {
            out.write_all(
                Report { name, solution, summary, selection, history }.page().as_bytes(),
            )?;
            out.finish()?;
        }
        let Some(mut out) = self.workbook else { return Ok(()) };
        out.write_all(&present::workbook(self.sheets.0, summary)?)?;
        out.finish()
    }
}
