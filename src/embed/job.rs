//! A search on a thread of its own, so that its caller can hear Ctrl-C and run callbacks meanwhile.

use std::io::Cursor;
use std::ops::ControlFlow;
use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use serde::Deserialize;
use serde_json::{Value, json};

use super::answer::{Answer, entry};
use super::{Loaded, parse, sudoku};
use crate::base::{Budget, Error, Result, Source, limits, lock};
use crate::format::solution::{self, Entry, Leniency};
use crate::present::Summary;
use crate::problem::Csp;
use crate::problem::model::{Quantity, Rule};
use crate::solve::replan::{Changes, Replan};
use crate::solve::{self, Explanation, Goal, Options, Verified, threshold};

/// Solutions that may wait for their reader.
const WAITING: usize = 256;

/// It is stopped when it is dropped.
pub struct Job {
    answers: Mutex<Receiver<Result<Answer>>>,
    budget: Budget,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Request {
    pub(super) task: String,
    timeout: Option<f64>,
    threads: usize,
    pub(super) seed: Option<u64>,
    check: bool,
    max: bool,
    gap: Option<f64>,
    target: Option<String>,
    stall: Option<f64>,
    optimal: bool,
    distinct: Vec<String>,
    pub(super) limit: Option<u64>,
    /// Whether each better solution is wanted.
    reports: bool,
    /// Whether the job's bytes are an earlier plan, and where its changes stand among the goals.
    changes: Option<String>,
    keep: Vec<String>,
    pub(super) size: usize,
    pub(super) variant: String,
}

fn duration(seconds: f64) -> Result<Duration> {
    match seconds > 0.0 {
        true => Ok(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX)),
        false => Err(Error::input("expected a number of seconds above 0")),
    }
}

fn amount(quantity: Quantity) -> Value {
    entry(&Entry::Amount(quantity))
}

impl Job {
    /// The bytes are a plan to start from or to verify, or else a sudoku, for which there is no problem.
    pub fn start(loaded: Option<Loaded>, request: &str, bytes: Vec<u8>) -> Result<Self> {
        let request: Request = parse(request)?;
        limits::check("threads", request.threads as u64, 1024)?;
        let budget = request
            .timeout
            .map(duration)
            .transpose()?
            .map_or_else(Budget::unlimited, Budget::with_timeout);
        let options = Options::default()
            .budget(budget.clone())
            .threads(request.threads)
            .seed(request.seed.unwrap_or(0));
        let (sender, answers) = sync_channel(WAITING);
        let work = move || {
            let tell = |solution: &Verified| {
                let facts = json!({"objective": solution.score().map(amount)});
                sender
                    .send(Ok(Answer {
                        is_last: false,
                        ..Answer::new(facts, Some(solution.clone()))
                    }))
                    .is_ok()
            };
            let source = Source::from_reader("<input>", Cursor::new(bytes));
            _ = sender.send(source.and_then(|mut source| match &loaded {
                Some(loaded) => request.run(loaded, &mut source, options, tell),
                None => sudoku::run(&request, &mut source, &options),
            }));
        };
        std::thread::Builder::new()
            .stack_size(limits::STACK_BYTES)
            .spawn(work)
            .map_err(|cause| Error::io("start a thread", &cause))?;
        Ok(Self { answers: Mutex::new(answers), budget })
    }

    /// The next answer, unless there is none for this long.
    pub fn wait(&self, patience: Duration) -> Result<Option<Answer>> {
        match lock(&self.answers).recv_timeout(patience) {
            Ok(answer) => answer.map(Some),
            Err(RecvTimeoutError::Timeout) => Ok(None),
            Err(RecvTimeoutError::Disconnected) => {
                Err(Error::internal("the search ended without an answer"))
            }
        }
    }

    /// Makes it answer soon, with what it has.
    pub fn stop(&self) {
        self.budget.cancel();
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        self.stop();
    }
}

impl Request {
    fn options(&self, csp: &Csp, plan: &mut Source, options: Options) -> Result<Options> {
        let mut options = options.check(self.check).max_csp(self.max).optimal_only(self.optimal);
        (options.distinct, options.limit, options.stop_rules.gap) =
            (self.distinct.clone(), self.limit, self.gap);
        options.stop_rules.stall = self.stall.map(duration).transpose()?;
        if let Some(changes) = &self.changes {
            let problem = csp
                .problem()
                .ok_or_else(|| Error::input("only a model takes a solution to start from"))?;
            let known =
                [("first", Changes::First), ("last", Changes::Last), ("free", Changes::Free)];
            let (_, changes) = known
                .into_iter()
                .find(|it| it.0 == changes)
                .ok_or_else(|| Error::input("`changes` is \"first\", \"last\" or \"free\""))?;
            let [plan] = &solution::read(plan, problem, Leniency::Earlier)?[..] else {
                return Err(Error::input("expected one solution to start from"));
            };
            options.replan = Some(Arc::new(Replan::new(problem, plan, &self.keep, changes)?));
        }
        if let Some(text) = &self.target {
            let steps = match csp.problem().and_then(|it| options.first_goal(it)) {
                Some((unit, sense)) => threshold(text, unit, sense, true),
                None => text.parse().map_err(|_| "a target is a whole number here".into()),
            };
            options = options.target(steps.map_err(Error::input)?);
        }
        Ok(options)
    }

    fn run(
        &self,
        loaded: &Loaded,
        plan: &mut Source,
        options: Options,
        tell: impl Fn(&Verified) -> bool,
    ) -> Result<Answer> {
        let (csp, options) = (&*loaded.csp, &self.options(&loaded.csp, plan, options)?);
        let names =
            |rules: &[usize]| Value::from_iter(rules.iter().map(|&rule| csp.describe(rule)));
        Ok(match &*self.task {
            "solve" => {
                let outcome = solve::solve_reporting(csp, options, |better| {
                    _ = self.reports && tell(better)
                })?;
                let goal = |it: &Goal| {
                    json!([
                        amount(it.unit.of(it.value())),
                        it.bound().map(|bound| amount(it.unit.of(bound))),
                        it.is_proved()
                    ])
                };
                let best = outcome
                    .solution()
                    .filter(|_| outcome.objective().is_some())
                    .and_then(Verified::values);
                let facts = json!({
                    "status": outcome.status().to_string(),
                    "complete": outcome.is_complete(),
                    "certified": outcome.is_certified(),
                    "objective": outcome.solution().and_then(Verified::score).map(amount),
                    "goals": Value::from_iter(outcome.goals().iter().map(goal)),
                    "gap": outcome.gap(),
                    "broken": Value::from_iter(best.iter().flat_map(|(problem, values)| problem.broken_wishes(values).map(Rule::name))),
                });
                let title = std::path::Path::new(&loaded.name)
                    .file_stem()
                    .unwrap_or_default()
                    .to_string_lossy()
                    .into();
                Answer {
                    summary: Some((Summary::new(&outcome, options, "stopped"), title)),
                    ..Answer::new(facts, outcome.solution().cloned())
                }
            }
            "list" => {
                let each = |solution: &Verified| {
                    if tell(solution) { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
                };
                Answer::new(
                    json!({"complete": solve::solve_all(csp, options, each)?.is_complete()}),
                    None,
                )
            }
            "count" => {
                let count = solve::count(csp, options)?;
                Answer::new(
                    json!({"complete": count.is_exact(), "count": count.number.to_str_radix(16)}),
                    None,
                )
            }
            "verify" => {
                let verdict = solve::verify_source(csp, plan)?;
                Answer::new(
                    json!({"violated": names(verdict.violated())}),
                    verdict.solution().cloned(),
                )
            }
            "core" => core(csp, options)?,
            _ => explained(&solve::explain(csp, options)?, names),
        })
    }
}

fn explained(why: &Explanation, names: impl Fn(&[usize]) -> Value) -> Answer {
    let facts = json!({
        "status": why.status().to_string(),
        "complete": why.is_complete(),
        "conflict": why.conflict().map(&names),
        "repair": why.repair().map(&names),
        "shortfall": why.shortfall.as_ref().map(|it| &it.sentence),
        "objective": why.price.as_ref().map(|it| amount(it.with[0])),
        "cost": why.price.as_ref().map(|it| amount(it.cost(it.deciding_goal()))),
    });
    Answer::new(facts, why.solution().cloned())
}

/// The places of the added rules that are to blame, with the model's own taken as given.
fn core(csp: &Csp, options: &Options) -> Result<Answer> {
    let problem = csp.problem().ok_or_else(|| Error::input("there are no assumptions to blame"))?;
    let own = problem.rules().partition_point(|rule| !rule.is_extra());
    let rules = problem
        .rules()
        .iter()
        .enumerate()
        .map(|(place, rule)| Rule { line: (place + 1).saturating_sub(own), ..rule.clone() });
    let why =
        solve::explain(&problem.with_rules(rules.collect()).without_objective().into(), options)?;
    Ok(explained(&why, |rules| rules.iter().map(|rule| rule - own).collect()))
}
