//! `arcwise solve`

use std::io::{self, Write};
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::Mutex;
use std::time::Duration;

use super::choice::ChoiceArgs;
use super::goals::Findings;
use super::input::ProblemArgs;
use super::method::{EngineName, MethodArgs, PartArgs};
use super::output::{Output, flushing};
use super::plan::{Files, PlanArgs, Shape};
use super::progress::{self, ProgressArgs};
use super::replan::ReplanArgs;
use super::search::{SearchArgs, within_grace};
use super::{Exit, report};
use crate::base::{Result, Stats, lock, printable};
use crate::format::solution::csv::{self, Layout};
use crate::format::solution::{self, Selection, Stack, json};
use crate::problem::Csp;
use crate::problem::legend::Legend;
use crate::solve::{self, Certificate, Options, Outcome, Status, Verified};

/// After the time limit, how long a search that has nothing to show is waited for. On millions of
/// clauses, freeing its memory takes longer.
const GRACE: Duration = Duration::from_millis(150);

#[derive(clap::Args)]
#[command(after_help = "Example:\n  arcwise solve instances/sudoku4.csp --all")]
pub(super) struct Args {
    /// Print every solution, whatever the wishes and the objective
    #[arg(short, long)]
    all: bool,
    /// Print at most N solutions; more than one are listed as by `--all`
    #[arg(short = 'n', value_name = "N", value_parser = crate::cli::search::positive, allow_negative_numbers = true)]
    limit: Option<u64>,
    /// Look for a second solution, and exit with 1 if there is one
    #[arg(long, conflicts_with_all = ["all", "limit", "max"])]
    unique: bool,
    /// Satisfy the greatest weight, instead of every constraint
    #[arg(long, conflicts_with_all = ["all", "limit", "proof", "check"])]
    max: bool,
    /// The engines that may answer
    #[arg(long, default_value = "auto")]
    engine: EngineName,
    /// If there is no solution, write a DRAT proof of that, against `convert --to cnf`
    #[arg(long, value_name = "OUT")]
    proof: Option<PathBuf>,
    /// Have an independent checker certify that there is no solution, or no better one
    #[arg(long)]
    check: bool,
    /// Print the solutions for a spreadsheet, and the status on the standard error
    #[arg(long, conflicts_with = "json")]
    csv: bool,
    /// Exit with 10 for satisfiable, 20 for unsatisfiable and 0 for unknown
    #[arg(long)]
    sat_exit_codes: bool,
    #[command(flatten)]
    problem: ProblemArgs,
    #[command(flatten)]
    plan: PlanArgs,
    #[command(flatten)]
    search: SearchArgs,
    #[command(flatten)]
    part: PartArgs,
    #[command(flatten)]
    progress: ProgressArgs,
    #[command(flatten)]
    method: MethodArgs,
    #[command(flatten)]
    choice: ChoiceArgs,
    #[command(flatten)]
    replan: ReplanArgs,
}

impl Args {
    fn is_list(&self) -> bool {
        self.all || self.limit > Some(1) || self.unique || self.choice.is_given()
    }

    fn shape(&self) -> Shape {
        match (self.csv, self.search.json) {
            (true, _) => Shape::Csv,
            (_, true) => Shape::Json,
            _ => Shape::Text,
        }
    }
}

pub(super) fn run(args: &Args) -> Result<Exit> {
    let options = args.search.options().max_csp(args.max).engine(args.engine.into());
    let options =
        args.part.apply(args.method.apply(options))?.check(args.check).proof(args.proof.is_some());
    let mut options = args.choice.apply(options);
    let proof = args.proof.as_deref();
    let proof_file =
        proof.map(|path| Output::beside(path, Some(&args.problem.file))).transpose()?;
    let inputs = Vec::from_iter([&*args.problem.file].into_iter().chain(args.replan.file()));
    let files = args.plan.open((args.shape(), args.is_list()), &inputs, proof)?;
    let csp =
        args.replan.read(args.problem.writing(args.plan.paths().chain(proof)), &mut options)?;
    let options = args.progress.apply(options, csp.as_ref())?;
    // It lasts as long as the process, which frees it at no cost.
    let csp: Option<&Csp> = csp.map(|csp| &*Box::leak(Box::new(csp)));
    let mut printer = Printer::stdout(args, csp, files)?;
    let options = printer.files.watch(options);
    let outcome = match csp {
        Some(csp) => search(csp, args, &options, &mut printer)?,
        None => Outcome::new(None, false, Stats::default()),
    };
    match (proof_file, outcome.status()) {
        (Some(mut file), Status::Unsatisfiable) => {
            outcome.write_proof(&mut file).and_then(|()| file.finish())?
        }
        (Some(_), _) => report::notice("no proof is written, since the problem was not refuted"),
        (None, _) => {}
    }
    let stats = args.search.shown(csp, outcome.stats.clone());
    let (printed, asks_unique) = (printer.printed, args.unique);
    let findings = Findings { outcome: &outcome, options: &options, printed, asks_unique };
    printer.end(&findings, &stats)?;
    Ok(match (args.sat_exit_codes, outcome.status()) {
        (true, Status::Unknown) => Exit::Yes,
        (true, Status::Unsatisfiable) => Exit::Unsatisfiable,
        (true, _) => Exit::Satisfiable,
        (false, _) if !outcome.is_complete() => Exit::Unfinished,
        (false, status) => findings.exit().unwrap_or(Exit::of(status != Status::Unsatisfiable)),
    })
}

fn search(
    csp: &'static Csp,
    args: &Args,
    options: &Options,
    printer: &mut Printer,
) -> Result<Outcome> {
    if !args.is_list() {
        let mut written = Ok(());
        let outcome = if csp.boolean().is_some() && !args.max && options.budget.has_deadline() {
            let own = options.clone();
            within_grace(&options.budget, GRACE, move || solve::solve(csp, &own))
                .unwrap_or_else(|| Ok(Outcome::new(None, false, Stats::default())))
        } else {
            args.progress.show(options, |options| {
                solve::solve_reporting(csp, options, |better| {
                    if written.is_ok() {
                        written = printer.better(better).inspect_err(|_| options.budget.cancel());
                    }
                })
            })
        }?;
        written?;
        outcome
            .solution()
            .map(|solution| printer.solution(outcome.status(), solution))
            .transpose()?;
        return Ok(outcome);
    }
    if csp.problem().is_some_and(|problem| problem.sense().is_some()) && !options.optimal_only {
        report::notice("note: a list of solutions ignores wishes and the objective");
    }
    let (printer, mut written) = (Mutex::new(printer), Ok(()));
    let print = |solution: &Verified| {
        let mut printer = lock(&printer);
        let status = if options.optimal_only { Status::Optimum } else { Status::Satisfiable };
        written = printer.solution(status, solution);
        if written.is_err() || Some(printer.printed) == args.limit.or(args.unique.then_some(2)) {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    };
    let flush = || lock(&printer).out.flush();
    let outcome = flushing(&options.budget, flush, || solve::solve_all(csp, options, print))??;
    written?;
    // An optimum that was not proved in time leaves the best solution so far.
    if let (Some(best), printer @ Printer { printed: 0, .. }) =
        (outcome.solution(), &mut **lock(&printer))
    {
        printer.solution(outcome.status(), best)?;
    }
    Ok(outcome)
}

/// Prints solutions as they come, as text or inside one JSON object.
struct Printer<'a> {
    legend: Legend<'a>,
    out: Output,
    json: bool,
    /// With `--csv`, where the next solution goes.
    csv: Option<Layout>,
    printed: u64,
    is_checked: bool,
    is_list: bool,
    role: Role,
    selection: Selection,
    /// What JSON has after its solutions.
    tables: Stack,
    /// The printer of a file that is written as the solutions come.
    copy: Option<Box<Self>>,
    files: Files,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Everything,
    /// All but the solutions, which go to a file.
    Remarks,
    /// A file's, which has no use for the news of a search.
    File,
}

impl<'a> Printer<'a> {
    fn new(args: &Args, csp: Option<&'a Csp>, out: Output, shape: Shape, role: Role) -> Self {
        let is_list = args.is_list();
        let layout = if is_list { Layout::FirstRow } else { Layout::Alone };
        Self {
            legend: Legend::of(csp.and_then(Csp::boolean).map_or(&[], |csp| csp.legend())),
            out,
            json: shape == Shape::Json,
            csv: (shape == Shape::Csv).then_some(layout),
            printed: 0,
            is_checked: args.check,
            is_list,
            role,
            selection: args.plan.selection(),
            tables: Stack::default(),
            copy: None,
            files: Files::default(),
        }
    }

    /// The printer of stdout, which passes each solution on to the files.
    fn stdout(args: &Args, csp: Option<&'a Csp>, mut files: Files) -> Result<Self> {
        let copy = files.stream.take();
        let copy = copy.map(|(out, shape)| Box::new(Self::new(args, csp, out, shape, Role::File)));
        let is_csv = args.csv || copy.as_ref().is_some_and(|copy| copy.csv.is_some());
        csp.map(|csp| files.check(csp, is_csv)).transpose()?;
        let is_elsewhere = args.plan.file().is_some() && !args.search.json;
        let role = if is_elsewhere { Role::Remarks } else { Role::Everything };
        let has_files = args.plan.paths().next().is_some();
        let out = if has_files { Output::stdout_if_read() } else { Output::stdout() };
        Ok(Self { copy, files, ..Self::new(args, csp, out, args.shape(), role) })
    }

    /// Writes what is not a solution, and so has no place in a spreadsheet.
    fn remark(&mut self, text: &str) -> io::Result<()> {
        if self.csv.is_none() {
            return writeln!(self.out, "{text}");
        }
        if self.role != Role::File {
            report::notice(text);
        }
        Ok(())
    }

    /// Lists the wishes that the best solution breaks.
    fn broken(&mut self, outcome: &Outcome) -> io::Result<()> {
        let best = outcome.solution().filter(|_| outcome.objective().is_some());
        let Some((problem, values)) = best.and_then(Verified::values) else { return Ok(()) };
        let mut wishes =
            problem.broken_wishes(values).map(|rule| (rule.line, problem.cost(rule), rule.name()));
        if self.json {
            let wishes = wishes.map(|(line, weight, name)| {
                let (name, weight) = (serde_json::Value::from(name), weight.json());
                format!("{{\"line\": {line}, \"weight\": {weight}, \"rule\": {name}}}")
            });
            return write!(self.out, ", \"broken\": [{}]", wishes.collect::<Vec<_>>().join(", "));
        }
        wishes.try_for_each(|(line, weight, name)| {
            let name = printable(&name);
            self.remark(&format!("c broken wish on line {line} (weight {weight}): {name}"))
        })
    }

    fn begin(&mut self, status: Status) -> io::Result<()> {
        if self.json {
            write!(self.out, "{{\"status\": \"{status}\", \"solutions\": [")
        } else {
            self.remark(&format!("s {status}"))
        }
    }

    fn better(&mut self, solution: &Verified) -> io::Result<()> {
        if let (Some(objective), false) = (solution.standing(), self.json) {
            self.remark(&format!("o {objective}"))?;
            self.out.flush()?;
        }
        Ok(())
    }

    fn solution(&mut self, status: Status, solution: &Verified) -> io::Result<()> {
        let number = self.is_list.then_some(self.printed + 1);
        self.copy.iter_mut().try_for_each(|copy| copy.solution(status, solution))?;
        self.files.add(solution, number).map_err(io::Error::other)?;
        match (self.printed, self.json) {
            (0, _) => self.begin(status)?,
            _ if self.role == Role::Remarks => {}
            (_, true) => self.out.write_all(b", ")?,
            (_, false) if solution.values().is_some() && self.csv.is_none() => writeln!(self.out)?,
            (_, false) => {}
        }
        self.printed += 1;
        match (self.csv, solution.values()) {
            _ if self.role == Role::Remarks => Ok(()),
            (Some(layout), _) => self.rows(solution, layout, number),
            _ if self.json => {
                self.tables.add(solution.shown(&self.selection), number);
                solution.write_json(&mut self.out)
            }
            (_, Some((problem, values))) => {
                solution::write_selected(problem, values, &self.selection, &mut self.out)
            }
            _ => {
                solution.write(&mut self.out)?;
                solution.assignment().map_or(Ok(()), |it| self.legend.write(it, &mut self.out))
            }
        }
    }

    /// Writes a solution's first table as CSV, or else its variables.
    fn rows(&mut self, solution: &Verified, layout: Layout, number: Option<u64>) -> io::Result<()> {
        self.csv = Some(Layout::NextRow);
        let write = |out: &mut dyn Write| match solution.shown(&self.selection).into_iter().next() {
            Some(table) => csv::write_table(&table.numbered(number), layout, out),
            None => solution.write_csv(layout, out),
        };
        if self.role != Role::File || layout == Layout::NextRow {
            return write(&mut self.out);
        }
        let mut text = Vec::new();
        write(&mut text)?;
        // Without the mark, Excel reads UTF-8 in the system's own encoding.
        let mark = if text.is_ascii() { "" } else { "\u{FEFF}" };
        self.out.write_all(mark.as_bytes())?;
        self.out.write_all(&text)
    }

    fn end(mut self, findings: &Findings<'_>, stats: &Stats) -> Result<()> {
        let outcome = findings.outcome;
        let (stopped, cause) = progress::cause(outcome, &findings.options.budget);
        let (copy, files) = (self.copy.take(), std::mem::take(&mut self.files));
        if self.printed == 0 {
            files.abandon();
            self.begin(outcome.status())?;
        } else {
            copy.map(|copy| copy.end(findings, stats)).transpose()?;
            files.finish(outcome, findings.options, cause)?;
        }
        // A solution that claims nothing more has been verified, and needs no other check.
        let is_only_verified = outcome.status() == Status::Satisfiable && outcome.is_complete();
        if self.json {
            write!(self.out, "], \"complete\": {}", outcome.is_complete())?;
            for (name, value) in [("objective", outcome.objective()), ("bound", outcome.bound())] {
                let value = value.map(|steps| outcome.progress().unit.of(steps).json());
                value.map(|value| write!(self.out, ", \"{name}\": {value}")).transpose()?;
            }
            if outcome.objective().is_some() && !outcome.is_complete() {
                outcome.gap().map(|gap| write!(self.out, ", \"gap\": {gap}")).transpose()?;
                write!(self.out, ", \"stopped\": \"{stopped}\"")?;
            }
            if self.is_checked
                || matches!(outcome.status(), Status::Unsatisfiable | Status::Optimum)
            {
                write!(
                    self.out,
                    ", \"certified\": {}",
                    outcome.is_certified() || is_only_verified
                )?;
            }
            self.broken(outcome)?;
            if !self.tables.0.is_empty() {
                write!(self.out, ", \"tables\": ")?;
                json::write_tables(&self.tables.0, &mut self.out)?;
            }
            writeln!(self.out, "{}, \"stats\": {}}}", findings.json(), stats.json())?;
        } else {
            self.broken(outcome)?;
            findings.remarks().iter().try_for_each(|remark| self.remark(&format!("c {remark}")))?;
            match &outcome.certificate {
                Certificate::Checked(what) => self.remark(&format!("c certified by {what}"))?,
                Certificate::Missing(cause) => self.remark(&format!("c not certified: {cause}"))?,
                Certificate::None if self.is_checked && !outcome.is_complete() && outcome.bound().is_some() => {
                    self.remark("c not certified: the solution is verified, but the bound is checked only once it is the optimum")?
                }
                Certificate::None => {}
            }
            stats.lines().try_for_each(|line| self.remark(&format!("c {line}")))?;
        }
        self.out.finish()
    }
}
