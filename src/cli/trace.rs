//! `arcwise trace`

use std::io::Write;
use std::time::{Duration, Instant};

use serde_json::Value;

use super::input::ProblemArgs;
use super::method::MethodArgs;
use super::output::Output;
use super::search::{SearchArgs, write_stats};
use super::{Exit, interrupt, report};
use crate::base::{Budget, Error, Result, Stats};
use crate::cp::{Inference, check_arcs};
use crate::encode::scope_sizes;
use crate::format::finite_domain;
use crate::local::{self, Parameters, Settings};
use crate::problem::Csp;
use crate::solve::trace::{DEFAULT_MOVES, StepKind, Tracer};
use crate::solve::{Algorithm, Options, Status};

/// Deeper steps are indented no further, to keep a deep search's output in proportion.
const DEEPEST_INDENT: usize = 30;
const FLUSH_INTERVAL: Duration = Duration::from_millis(50);

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  arcwise trace instances/scheduling.model --ac-only\n  \
    arcwise trace instances/queens.model --algorithm min-conflicts --seed 1")]
pub(super) struct Args {
    /// Stop after arc consistency, and print each variable's domain
    #[arg(long, conflicts_with_all = ["all", "solutions"])]
    ac_only: bool,
    /// Go on through every solution
    #[arg(short, long)]
    all: bool,
    /// Stop after this many solutions [default: 1]
    #[arg(short = 'n', long, value_name = "N", value_parser = crate::cli::search::positive)]
    solutions: Option<u64>,
    /// Stop after this many steps [default: no limit, or 10,000 moves of local search]
    #[arg(long, value_name = "N", value_parser = crate::cli::search::positive)]
    steps: Option<u64>,
    #[command(flatten)]
    problem: ProblemArgs,
    #[command(flatten)]
    search: SearchArgs,
    #[command(flatten)]
    method: MethodArgs,
    #[command(flatten)]
    local: LocalArgs,
}

#[derive(clap::Args, Default, PartialEq)]
#[command(next_help_heading = "Local search")]
struct LocalArgs {
    /// How often to make a random move instead of the best one
    #[arg(long, value_name = "P")]
    walk_probability: Option<f64>,
    /// For how many moves a changed variable is left alone
    #[arg(long, value_name = "N")]
    tabu_tenure: Option<u32>,
    /// The temperature at which simulated annealing starts, or at which parents are chosen
    #[arg(long, value_name = "T")]
    temperature: Option<f64>,
    /// What each move multiplies the temperature by
    #[arg(long, value_name = "FACTOR")]
    cooling: Option<f64>,
    /// How many assignments beam search or the genetic algorithm keeps
    #[arg(long, value_name = "N")]
    population: Option<usize>,
    /// How often each variable of a child gets a random value
    #[arg(long, value_name = "P")]
    mutation: Option<f64>,
    /// Start again after this many moves; 0 for never
    #[arg(long, value_name = "N")]
    restart_interval: Option<u64>,
}

impl Args {
    fn check(&self, algorithm: Algorithm, options: &Options) -> Result<()> {
        let is_local = matches!(algorithm, Algorithm::Local(_));
        let fault = if self.ac_only && algorithm != Algorithm::Tree(Inference::ArcConsistency) {
            "`--ac-only` runs arc consistency, and takes no other `--algorithm`"
        } else if is_local && (self.all || self.solutions.is_some_and(|count| count > 1)) {
            "local search stops at its first solution, so it takes neither `--all` nor `-n`"
        } else if is_local && options.method.has_orders() {
            "local search splits no domain, so it takes neither `--var-order` nor `--value-order`"
        } else if algorithm == Algorithm::Elimination && options.method.value_order.is_some() {
            "variable elimination tries no values, so it takes no `--value-order`"
        } else if !is_local && self.local != LocalArgs::default() {
            "the parameters of local search need an `--algorithm` such as `min-conflicts`"
        } else {
            return Ok(());
        };
        Err(Error::input(fault))
    }

    fn settings(&self, algorithm: local::Algorithm) -> Result<Settings> {
        let LocalArgs {
            walk_probability,
            tabu_tenure,
            temperature,
            cooling,
            population,
            mutation,
            restart_interval,
        } = self.local;
        let given = Parameters {
            walk_probability,
            tabu_tenure,
            temperature,
            cooling,
            population,
            mutation,
            restart_interval,
        };
        let settings = given.settings(algorithm, self.steps.is_none().then_some(DEFAULT_MOVES))?;
        if given.used_by(algorithm) != given {
            report::warning(&format!("{algorithm} does not use all of these parameters"));
        }
        Ok(settings)
    }

    /// `None` if the budget is spent first.
    fn tracer(&self, csp: &Csp, algorithm: Algorithm, options: &Options) -> Result<Option<Tracer>> {
        if let (Some(boolean), Algorithm::Tree(_)) = (csp.boolean(), algorithm) {
            check_arcs(scope_sizes(boolean))?;
        }
        let problem = finite_domain(csp, &mut |_| ())?;
        if problem.sense().is_some() {
            report::warning(
                "`trace` follows the hard rules only, and ignores wishes and the objective",
            );
        }
        let strategy = options.method.textbook(options.seed);
        let tracer = match algorithm {
            Algorithm::Local(local) => {
                Ok(Tracer::local(&problem, self.settings(local)?, options.seed))
            }
            Algorithm::Tree(inference) => {
                Tracer::tree(&problem, inference, strategy, &options.budget)
            }
            Algorithm::Elimination => Tracer::elimination(&problem, strategy),
            Algorithm::Learning => Tracer::learning(&problem, strategy, &options.budget),
        };
        match tracer {
            Err(_) if options.budget.is_spent() => Ok(None),
            tracer => tracer.map(Some),
        }
    }
}

#[derive(Default)]
struct Progress {
    steps: u64,
    solutions: u64,
    /// The step that ended the trace, unless it was cut short.
    last: Option<StepKind>,
}

/// Prints the steps as they come.
fn follow(args: &Args, tracer: &mut Tracer, budget: &Budget, out: &mut Output) -> Result<Progress> {
    let (mut progress, mut flushed) = (Progress::default(), Instant::now());
    while progress.last.is_none() && args.steps != Some(progress.steps) && !budget.is_spent() {
        let Some(step) = tracer.step()? else { break };
        if args.search.json {
            let comma = if progress.steps == 0 { "" } else { "," };
            write!(out, "{comma}\n{}", step.json(tracer.words()))?;
        } else {
            let indent = "  ".repeat(step.depth.min(DEEPEST_INDENT));
            writeln!(out, "{indent}{}", step.sentence)?;
            step.details().iter().try_for_each(|line| writeln!(out, "{indent}  | {line}"))?;
        }
        if flushed.elapsed() > FLUSH_INTERVAL {
            out.flush()?;
            flushed = Instant::now();
        }
        progress.steps += 1;
        progress.solutions += u64::from(step.kind == StepKind::Solution);
        progress.last = Some(step.kind).filter(|kind| match kind {
            StepKind::Consistent | StepKind::DeadEnd => args.ac_only,
            StepKind::Solution => {
                Some(progress.solutions) == args.solutions.or((!args.all).then_some(1))
            }
            StepKind::Exhausted | StepKind::GaveUp => true,
            _ => false,
        });
    }
    Ok(progress)
}

fn write_domains(tracer: &Tracer, is_json: bool, out: &mut Output) -> Result<()> {
    let words = tracer.words();
    for var in 0..words.problem.variables() {
        let domain = tracer.domain(var);
        if is_json {
            let (comma, name) =
                (if var == 0 { "" } else { ", " }, Value::from(words.problem.name(var)));
            write!(out, "{comma}{name}: {}", words.json_values(var, &domain))?;
        } else {
            writeln!(out, "{}", words.domain(var, &domain))?;
        }
    }
    Ok(())
}

pub(super) fn run(args: &Args) -> Result<Exit> {
    let options = args.method.apply(args.search.options());
    let algorithm = options.method.algorithm.unwrap_or(Algorithm::WATCHED);
    args.check(algorithm, &options)?;
    let csp = args.problem.read_within(&options.budget)?;
    let mut tracer = csp.as_ref().map_or(Ok(None), |csp| args.tracer(csp, algorithm, &options))?;
    let (mut out, is_json) = (Output::stdout(), args.search.json);
    if is_json {
        write!(out, "{{\"events\": [")?;
    }
    let progress = match &mut tracer {
        Some(tracer) => follow(args, tracer, &options.budget, &mut out)?,
        None => Progress::default(),
    };
    let is_clamped = matches!(progress.last, Some(StepKind::DeadEnd | StepKind::Exhausted))
        && tracer.as_ref().is_some_and(|tracer| !tracer.words().problem.covers(None));
    let complete = !is_clamped && progress.last.is_some_and(|kind| kind != StepKind::GaveUp);
    let status = match progress.last {
        _ if progress.solutions > 0 => Status::Satisfiable,
        Some(StepKind::DeadEnd | StepKind::Exhausted) if !is_clamped => Status::Unsatisfiable,
        _ => Status::Unknown,
    };
    let mut stats = Stats::default();
    stats.set("steps", progress.steps);
    tracer.iter().for_each(|tracer| stats.extend(tracer.stats()));
    let stats = args.search.shown(csp.as_ref(), stats);
    let domains = tracer.as_ref().filter(|_| args.ac_only);
    if is_json {
        write!(out, "\n], ")?;
        if let Some(tracer) = domains {
            write!(out, "\"domains\": {{")?;
            write_domains(tracer, true, &mut out)?;
            write!(out, "}}, ")?;
        }
        writeln!(
            out,
            "\"status\": \"{status}\", \"complete\": {complete}, \"stats\": {}}}",
            stats.json()
        )?;
    } else {
        write_stats(&stats, &mut out)?;
        match domains {
            Some(tracer) => write_domains(tracer, false, &mut out)?,
            None => writeln!(out, "s {status}")?,
        }
    }
    out.finish()?;
    match progress.last {
        Some(StepKind::GaveUp) if algorithm == Algorithm::Elimination => {
            report::notice("a table grew too large; `--var-order min-factor` keeps them small")
        }
        Some(StepKind::GaveUp) => report::notice("local search gave up"),
        Some(_) if is_clamped => report::notice("an integer without bounds was cut short"),
        Some(_) => return Ok(Exit::of(status != Status::Unsatisfiable)),
        None if args.steps == Some(progress.steps) => {
            report::notice("stopped at the limit of `--steps`")
        }
        None => report::notice(interrupt::cause(&options.budget)),
    }
    Ok(Exit::Unfinished)
}
