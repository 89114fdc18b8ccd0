//! `arcwise explain`

mod model;

use std::io::{self, Write};

use serde_json::Value;

use super::input::ProblemArgs;
use super::output::Output;
use super::search::{SearchArgs, within, write_stats};
use super::{Exit, interrupt};
use crate::base::{Error, Result, Stats, counted, quoted};
use crate::problem::Csp;
use crate::problem::cnf::Lit;
use crate::problem::model::Problem;
use crate::solve::{self, Explanation, Status};

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  arcwise explain instances/exams.model\n  \
                  arcwise explain instances/roster.model --why-not 'shift[A, 6] = night'\n  \
                  arcwise explain instances/verify-short-lines.csp --why-not 'x1 = 1'")]
pub(super) struct Args {
    /// Explain what forbids this rule, or what it costs; for a Boolean problem, values such as `x3 = 1` or `1 -2`
    #[arg(long, value_name = "RULE", allow_hyphen_values = true)]
    why_not: Vec<String>,
    #[command(flatten)]
    problem: ProblemArgs,
    #[command(flatten)]
    search: SearchArgs,
}

pub(super) fn run(args: &Args) -> Result<Exit> {
    let options = args.search.options();
    let (problem, rules) = (args.problem.clone(), args.why_not.clone());
    let csp = within(&options.budget, move || problem.read_with(&rules)).transpose()?;
    let texts = args.why_not.iter().filter(|_| csp.as_ref().and_then(Csp::boolean).is_some());
    let given = texts.map(|text| values(text)).collect::<Result<Vec<_>>>()?.concat();
    let explanation = match &csp {
        Some(csp) => {
            if let Some(lit) = given.iter().find(|lit| lit.var().index() >= csp.variables()) {
                let (var, declared) = (lit.var(), counted(csp.variables(), "variable"));
                let message = format!("--why-not names x{var}, but the problem has {declared}");
                return Err(Error::input(message));
            }
            solve::why_not(csp, &given, &options)?
        }
        None => Explanation::unknown(),
    };
    let report = Report {
        csp: csp.as_ref(),
        file: args.problem.name(),
        explanation: &explanation,
        stats: args.search.shown(csp.as_ref(), explanation.stats.clone()),
    };
    let mut out = Output::stdout();
    let printed = if args.search.json {
        report.json(&mut out)
    } else {
        report.text(&given, &args.why_not, interrupt::cause(&options.budget), &mut out)
    };
    out.finish_after(printed)?;
    if !explanation.is_complete() {
        return Ok(Exit::Unfinished);
    }
    Ok(Exit::of(explanation.status() == Status::Satisfiable))
}

/// Reads values such as `x3 = 1, x4 != true and -5`. A list may end in 0, as in DIMACS.
fn values(text: &str) -> Result<Vec<Lit>> {
    crate::format::assignment::parse_literals(text).ok_or_else(|| {
        let expected = "expected values such as `x3 = 1`, `-3` or `1 -2`";
        Error::input(format!("cannot read --why-not {}: {expected}", quoted(text)))
    })
}

struct Report<'a> {
    /// `None` if time ran out while it was being read.
    csp: Option<&'a Csp>,
    file: String,
    explanation: &'a Explanation,
    stats: Stats,
}

impl Report<'_> {
    fn problem(&self) -> Option<&Problem> {
        Some(self.csp?.problem()?)
    }

    /// The line and the text of each constraint in the conflict.
    fn constraints(&self) -> impl Iterator<Item = (usize, String)> {
        let conflict = self.explanation.conflict().unwrap_or_default();
        let objective = self.problem().and_then(Problem::objective);
        let objective = objective.filter(|_| self.explanation.blames_objective);
        conflict
            .iter()
            .filter_map(|&index| self.csp.map(|c| (c.line(index), c.describe(index))))
            .chain(objective.map(|objective| (objective.line, model::OBJECTIVE.into())))
    }

    fn write_constraints(&self, out: &mut dyn Write) -> io::Result<()> {
        self.constraints()
            .try_for_each(|(line, text)| writeln!(out, "{}:{line}: {text}", self.file))
    }

    fn text(
        &self,
        given: &[Lit],
        rules: &[String],
        cause: &str,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        let shown = |lit: &Lit| format!("x{} = {}", lit.var(), u8::from(lit.is_positive()));
        let values = given.iter().map(shown).collect::<Vec<_>>().join(", ");
        let with = if given.is_empty() { String::new() } else { format!(" with {values}") };
        writeln!(out, "s {}", self.explanation.status())?;
        if let Some(problem) =
            self.problem().filter(|_| self.explanation.status() != Status::Unknown)
        {
            model::text(self, problem, rules, cause, out)?;
        } else if let Some(solution) = self.explanation.solution() {
            writeln!(out, "c there is a solution{with}")?;
            solution.write(out)?;
        } else if let Some(conflict) = self.explanation.conflict() {
            match conflict.len() {
                0 => writeln!(out, "c the values contradict each other: {values}"),
                1 => writeln!(out, "c this constraint cannot hold{with}:"),
                size => writeln!(out, "c these {size} constraints cannot hold together{with}:"),
            }?;
            self.write_constraints(out)?;
            if !self.explanation.is_complete() {
                writeln!(out, "c {cause}: the set may not be minimal")?;
            }
        } else {
            writeln!(out, "c {cause}")?;
        }
        write_stats(&self.stats, out)
    }

    fn json(&self, out: &mut dyn Write) -> io::Result<()> {
        let (status, complete) = (self.explanation.status(), self.explanation.is_complete());
        write!(out, "{{\"status\": \"{status}\", \"complete\": {complete}, \"conflict\": [")?;
        let file = Value::from(self.file.as_str()).to_string();
        for (place, (line, text)) in self.constraints().enumerate() {
            let (comma, text) = (if place == 0 { "" } else { ", " }, Value::from(text));
            write!(out, "{comma}{{\"file\": {file}, \"line\": {line}, \"constraint\": {text}}}")?;
        }
        write!(out, "], \"solutions\": [")?;
        self.explanation.solution().map(|solution| solution.write_json(out)).transpose()?;
        write!(out, "]")?;
        self.problem().map(|problem| model::json(self, problem, out)).transpose()?;
        writeln!(out, ", \"stats\": {}}}", self.stats.json())
    }
}
