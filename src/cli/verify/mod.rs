//! `arcwise verify`

mod model;

use std::io::{self, Write};
use std::path::PathBuf;

use super::Exit;
use super::input::{ProblemArgs, check_one_stdin};
use super::output::Output;
use crate::base::{Error, Result};
use crate::format::{self, dimacs, rank3};
use crate::problem::Boolean;
use crate::problem::View;
use crate::problem::cnf::{Assignment, Cnf, Lit, Var};
use crate::problem::rank3::{Instance, Reduction};
use crate::solve::{Judged, conjunction};

/// Check an assignment, and name each constraint that it violates
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  arcwise verify instances/verify-satisfied.csp instances/verify-satisfied.assignment --trace"
)]
pub(super) struct Args {
    #[command(flatten)]
    problem: ProblemArgs,
    /// The values, or what `solve` printed; `-` for the standard input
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
}

pub(super) fn run(args: &Args) -> Result<Exit> {
    check_one_stdin(&args.problem.file, &args.assignment)?;
    let mut source = args.problem.input.text.open(&args.assignment)?;
    let csp = args.problem.read()?;
    let mut out = Output::stdout();
    let (verdict, printed) = match csp.view() {
        View::Boolean(csp) => {
            let assignments = format::assignment::read(&mut source, csp.variables(), args.partial)?;
            let verdicts: Vec<Option<bool>> = assignments
                .iter()
                .map(|a| if args.max { Some(true) } else { conjunction(csp.verdicts(a)) })
                .collect();
            (
                conjunction(verdicts.iter().copied()),
                print(args, csp, &assignments, &verdicts, &mut out),
            )
        }
        View::Model(_) if args.max => {
            return Err(Error::input(
                "`--max` is for Boolean problems; a model marks its wishes with `prefer`",
            ));
        }
        View::Model(problem) => {
            let proposals = format::solution::read(&mut source, problem, args.partial)?;
            let judged: Vec<_> =
                proposals.into_iter().map(|one| Judged::new(problem, one)).collect();
            (
                conjunction(judged.iter().map(|one| one.verdict)),
                model::print(args, &judged, &mut out),
            )
        }
    };
    out.finish_after(printed)?;
    Ok(verdict.map_or(Exit::Unfinished, Exit::of))
}

fn print(
    args: &Args,
    csp: Boolean<'_>,
    assignments: &[Assignment],
    verdicts: &[Option<bool>],
    out: &mut dyn Write,
) -> io::Result<()> {
    writeln!(out, "{}", word(conjunction(verdicts.iter().copied())))?;
    for (index, (assignment, &verdict)) in assignments.iter().zip(verdicts).enumerate() {
        if verdict == Some(true) && !args.trace && !args.max {
            continue;
        }
        if assignments.len() > 1 {
            writeln!(out, "c solution {} of {}: {}", index + 1, assignments.len(), word(verdict))?;
        }
        let report = Report { csp, file: &args.problem.name(), assignment };
        report.violations(args.max, out)?;
        if args.trace {
            report.trace(out)?;
        }
        if args.max {
            report.weight(out)?;
        }
        if verdict.is_none() {
            report.residue(out)?;
        }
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
    /// The values of a constraint's variables, each once.
    fn values(&self, index: usize) -> Vec<Lit> {
        let mut scope: Vec<Var> = match self.csp {
            Boolean::Rank3(instance) => instance.constraints()[index].variables().to_vec(),
            Boolean::Cnf(cnf) => cnf.clause(index).iter().map(|lit| lit.var()).collect(),
        };
        scope.sort_unstable();
        scope.dedup();
        scope.into_iter().filter_map(|var| Some(var.lit(self.assignment.value(var)?))).collect()
    }

    fn weight(&self, out: &mut dyn Write) -> io::Result<()> {
        let satisfied = self.csp.satisfied_weight(self.assignment);
        let total: u64 = (0..self.csp.constraints()).map(|index| self.csp.weight(index)).sum();
        writeln!(out, "c satisfied weight: {satisfied} of {total}")
    }

    fn violations(&self, is_weighed: bool, out: &mut dyn Write) -> io::Result<()> {
        for index in self.csp.violated(self.assignment) {
            let values: Vec<String> = self.values(index).into_iter().map(shown).collect();
            let mut cause = if values.is_empty() {
                "never holds".into()
            } else {
                format!("is violated by {}", values.join(" "))
            };
            if is_weighed {
                cause += &format!(" (weight {})", self.csp.weight(index));
            }
            writeln!(
                out,
                "{}:{}: {} {cause}",
                self.file,
                self.csp.line(index),
                self.csp.describe(index)
            )?;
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
                let values: Vec<String> = self.values(index).into_iter().map(shown).collect();
                writeln!(
                    out,
                    "{} [{}] -> {}",
                    self.csp.describe(index),
                    values.join(" "),
                    word(verdict)
                )?;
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
