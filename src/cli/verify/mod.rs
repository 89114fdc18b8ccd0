//! `arcwise verify`

mod model;

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use super::Exit;
use super::input::{ProblemArgs, check_one_stdin};
use super::output::Output;
use super::search::seconds;
use crate::base::{Budget, Error, Result};
use crate::format::solution::Leniency;
use crate::format::{self, dimacs, rank3};
use crate::problem::cnf::{Assignment, Cnf, Lit, Var};
use crate::problem::rank3::{Instance, Reduction};
use crate::problem::{Boolean, View};
use crate::solve::{Options, conjunction, judge};

#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  arcwise verify instances/verify-satisfied.csp instances/verify-satisfied.assignment --trace"
)]
pub(super) struct Args {
    #[command(flatten)]
    problem: ProblemArgs,
    /// The values, or what `solve` wrote; `-` for the standard input
    #[arg(help_heading = None)]
    assignment: PathBuf,
    /// Show every reduction, or the verdict on every rule
    #[arg(long, help_heading = None)]
    trace: bool,
    /// Allow missing values; the answer may then be `unknown`, with what is left of the problem
    #[arg(long, help_heading = None)]
    partial: bool,
    /// Take the constraints as wishes: list the broken ones, and give the satisfied weight
    #[arg(long, conflicts_with = "partial", help_heading = None)]
    max: bool,
    /// Stop solving for the variables that a plan does not show after this long
    #[arg(long, value_name = "SECONDS", value_parser = seconds, allow_negative_numbers = true)]
    #[arg(help_heading = None)]
    timeout: Option<Duration>,
}

pub(super) fn run(args: &Args) -> Result<Exit> {
    check_one_stdin(&args.problem.file, &args.assignment)?;
    let mut source = args.problem.input.text.open(&args.assignment)?;
    let csp = args.problem.read()?;
    let mut out = Output::stdout();
    let (verdicts, printed) = match csp.view() {
        View::Boolean(csp) => {
            let assignments = format::assignment::read(&mut source, csp.variables(), args.partial)?;
            let verdict = |it| if args.max { Some(true) } else { conjunction(csp.verdicts(it)) };
            let verdicts = Vec::from_iter(assignments.iter().map(verdict));
            let printed = print(&verdicts, args.trace || args.max, &mut out, &|index, out| {
                let (file, assignment) = (&args.problem.name(), &assignments[index]);
                Report { csp, file, assignment }.write(args, verdicts[index], out)
            });
            (verdicts, printed)
        }
        View::Model(_) if args.max => {
            return Err(Error::input(
                "`--max` is for Boolean problems; a model marks its wishes with `prefer`",
            ));
        }
        View::Model(problem) => {
            let leniency = if args.partial { Leniency::Partial } else { Leniency::Whole };
            let plans = format::solution::read(&mut source, problem, leniency)?;
            let budget = args.timeout.map_or_else(Budget::unlimited, Budget::with_timeout);
            let options = Options::default().budget(budget);
            let judged =
                plans.into_iter().map(|plan| judge(problem, plan, !args.partial, &options));
            let judged = judged.collect::<Result<Vec<_>>>()?;
            let verdicts = Vec::from_iter(judged.iter().map(|one| one.verdict));
            let report = |index: usize, out: &mut dyn Write| judged[index].report(args, out);
            let printed =
                print(&verdicts, args.trace || problem.sense().is_some(), &mut out, &report);
            (verdicts, printed)
        }
    };
    out.finish_after(printed)?;
    Ok(conjunction(verdicts.into_iter()).map_or(Exit::Unfinished, Exit::of))
}

/// The verdict on all, and a report on each that is not true, or on every one if `is_detailed`.
fn print(
    verdicts: &[Option<bool>],
    is_detailed: bool,
    out: &mut dyn Write,
    report: &dyn Fn(usize, &mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    writeln!(out, "{}", word(conjunction(verdicts.iter().copied())))?;
    for index in (0..verdicts.len()).filter(|&it| is_detailed || verdicts[it] != Some(true)) {
        if verdicts.len() > 1 {
            let verdict = word(verdicts[index]);
            writeln!(out, "c solution {} of {}: {verdict}", index + 1, verdicts.len())?;
        }
        report(index, out)?;
    }
    Ok(())
}

fn word(verdict: Option<bool>) -> &'static str {
    verdict.map_or("unknown", |holds| if holds { "true" } else { "false" })
}

fn shown(lit: Lit) -> String {
    format!("x{}={}", lit.var(), u8::from(lit.is_positive()))
}

struct Report<'a> {
    csp: Boolean<'a>,
    file: &'a str,
    assignment: &'a Assignment,
}

impl Report<'_> {
    fn write(&self, args: &Args, verdict: Option<bool>, out: &mut dyn Write) -> io::Result<()> {
        self.violations(args.max, out)?;
        if args.trace {
            self.trace(out)?;
        }
        if args.max {
            self.weight(out)?;
        }
        if verdict.is_none() { self.residue(out) } else { Ok(()) }
    }

    /// The values of a constraint's variables, each once.
    fn values(&self, index: usize) -> String {
        let mut scope: Vec<Var> = match self.csp {
            Boolean::Rank3(instance) => instance.constraints()[index].variables().to_vec(),
            Boolean::Cnf(cnf) => cnf.clause(index).iter().map(|lit| lit.var()).collect(),
        };
        scope.sort_unstable();
        scope.dedup();
        let value = |var: Var| Some(shown(var.lit(self.assignment.value(var)?)));
        Vec::from_iter(scope.into_iter().filter_map(value)).join(" ")
    }

    fn weight(&self, out: &mut dyn Write) -> io::Result<()> {
        let satisfied = self.csp.satisfied_weight(self.assignment);
        let total: u64 = (0..self.csp.constraints()).map(|index| self.csp.weight(index)).sum();
        writeln!(out, "c satisfied weight: {satisfied} of {total}")
    }

    fn violations(&self, is_weighed: bool, out: &mut dyn Write) -> io::Result<()> {
        for index in self.csp.violated(self.assignment) {
            let mut cause = match self.values(index) {
                values if values.is_empty() => "never holds".into(),
                values => format!("is violated by {values}"),
            };
            if is_weighed {
                cause += &format!(" (weight {})", self.csp.weight(index));
            }
            let (line, constraint) = (self.csp.line(index), self.csp.describe(index));
            writeln!(out, "{}:{line}: {constraint} {cause}", self.file)?;
        }
        Ok(())
    }

    fn trace(&self, out: &mut dyn Write) -> io::Result<()> {
        for (index, verdict) in self.csp.verdicts(self.assignment).enumerate() {
            write!(out, "c line {}: ", self.csp.line(index))?;
            if let Boolean::Rank3(instance) = self.csp {
                let constraint = instance.constraints()[index];
                write!(out, "{}", constraint.relation())?;
                for Reduction { by, result } in constraint.reductions(self.assignment) {
                    write!(out, " [{}] -> {result}", shown(by))?;
                }
                writeln!(out)?;
            } else {
                let (clause, values) = (self.csp.describe(index), self.values(index));
                writeln!(out, "{clause} [{values}] -> {}", word(verdict))?;
            }
        }
        Ok(())
    }

    /// Writes the constraints that are still open, as a problem of the same kind.
    fn residue(&self, out: &mut dyn Write) -> io::Result<()> {
        let open = self.csp.verdicts(self.assignment).enumerate().filter(|(_, v)| v.is_none());
        match self.csp {
            Boolean::Rank3(instance) => {
                let mut rest = Instance::new(instance.variables());
                for (index, _) in open {
                    let constraint = instance.constraints()[index].residue(self.assignment);
                    rest.push_weighted(constraint, instance.weight(index))
                        .map_err(io::Error::other)?;
                }
                rank3::write(&rest, &[], out)
            }
            Boolean::Cnf(cnf) => {
                let mut rest = Cnf::new(cnf.variables());
                for (index, _) in open {
                    rest.push(
                        cnf.clause(index)
                            .iter()
                            .copied()
                            .filter(|&lit| !self.assignment.is_true(!lit)),
                    );
                }
                dimacs::write(&rest, &[], out)
            }
        }
    }
}
