//! The steps of a search, which depend only on the problem, the method and what was done by hand.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use serde::Deserialize;
use serde_json::{Value, json};

use super::method::Method;
use super::opened::{Drawn, Opened};
use super::pace::Pace;
use crate::base::{Buckets, Budget, Diagnostic, Error, Instant, Result, limits, lock, quoted};
use crate::cp::ArcId;
use crate::problem::model::written::Conventions;
use crate::problem::model::{Kind, Problem, Ranges, VarId};
use crate::solve::Algorithm;
use crate::solve::trace::{Step, StepKind, Tracer};

const CHECKPOINTS: usize = 8;

#[derive(Deserialize)]
pub(super) struct Request {
    method: Method,
    #[serde(default)]
    actions: Vec<Action>,
    from: usize,
    count: usize,
}

/// What the user did once `at` steps had been taken.
#[derive(Clone, Deserialize, PartialEq)]
struct Action {
    at: usize,
    #[serde(flatten)]
    choice: Choice,
}

#[derive(Clone, Deserialize, PartialEq)]
#[serde(tag = "kind", rename_all = "kebab-case")]
enum Choice {
    Select { rule: usize, variable: VarId },
    Split { variable: VarId, values: Vec<String> },
    Abandon,
}

/// A search that has taken some steps.
#[derive(Clone)]
struct Run {
    method: Method,
    /// All those before step `taken`.
    done: Vec<Action>,
    taken: usize,
    is_over: bool,
    tracer: Tracer,
    /// Only local search has them.
    conflicts: Option<Conflicts>,
}

/// Runs to go on from, instead of replaying from the start. The latest used is first.
#[derive(Default)]
pub(super) struct Checkpoints(Mutex<VecDeque<Run>>);

impl Checkpoints {
    /// The furthest that lies on the way to the first step asked for.
    fn nearest(&self, request: &Request) -> Option<Run> {
        let mut runs = lock(&self.0);
        let fits = |run: &Run| {
            let before = request.actions.partition_point(|action| action.at < run.taken);
            run.taken <= request.from
                && run.method == request.method
                && run.done == request.actions[..before]
        };
        let place =
            (0..runs.len()).filter(|&at| fits(&runs[at])).max_by_key(|&at| runs[at].taken)?;
        let run = runs.remove(place)?;
        runs.push_front(run.clone());
        Some(run)
    }

    fn keep(&self, run: Run) {
        let mut runs = lock(&self.0);
        runs.retain(|old| {
            (old.taken, &old.method, &old.done) != (run.taken, &run.method, &run.done)
        });
        // A start is slow to set up and fits every request of its method, so it stays.
        let spare = runs.iter().rposition(|old| old.taken > 0 || old.method != run.method);
        if let Some(place) = spare.filter(|_| runs.len() >= CHECKPOINTS) {
            runs.remove(place);
        }
        runs.push_front(run);
    }
}

pub(super) fn answer(
    request: Request,
    opened: &Opened,
    pace: Pace,
    budget: &Budget,
) -> Result<Value> {
    let (drawn, checkpoints) = (opened.drawn()?, &opened.checkpoints);
    if request.from >= limits::SHOWN_STEPS {
        let message = limits::too_many("steps to show", limits::SHOWN_STEPS as u64);
        return Err(Diagnostic::new(message).with_help("the Solve panel goes further").into());
    } else if !request.actions.is_sorted_by_key(|action| action.at) {
        return Err(Error::input("the actions must be in the order of their steps"));
    }
    let budget = budget.within(pace.longest);
    let mut run = match checkpoints.nearest(&request) {
        Some(run) => run,
        None => Run::new(&request.method, drawn, &budget)
            .inspect(|run| checkpoints.keep(run.clone()))?,
    };
    let mut answer = json!({});
    if request.from == 0 {
        let arc = |arc: ArcId| json!({"rule": arc.rule, "variable": arc.var});
        answer["queue"] = run.tracer.queue().into_iter().map(arc).collect();
    }
    let resumed = run.taken;
    while run.taken < request.from && run.advance(&request.actions)?.is_some() {
        if budget.is_spent() {
            checkpoints.keep(run);
            return Err(Error::input(
                "going back to that step takes long; try again to get further",
            ));
        }
    }
    if run.taken > resumed {
        checkpoints.keep(run.clone());
    }
    let count = request.count.min(limits::ANSWERED_STEPS).min(limits::SHOWN_STEPS - request.from);
    let (mut steps, start) = (Vec::new(), Instant::now());
    while steps.len() < count && (steps.is_empty() || start.elapsed() < pace.moment) {
        let Some((step, flipped)) = run.advance(&request.actions)? else { break };
        let mut json = step.json(&drawn.words);
        if !flipped.is_empty() {
            json["flipped"] = flipped.into();
        }
        steps.push(json);
    }
    (answer["steps"], answer["isLast"]) = (steps.into(), run.is_over.into());
    checkpoints.keep(run);
    Ok(answer)
}

impl Run {
    fn new(method: &Method, drawn: &Drawn, budget: &Budget) -> Result<Self> {
        let tracer =
            method.tracer(&drawn.problem, budget).map_err(|error| match budget.is_spent() {
                true => Error::input("the rules are too large to be taken step by step"),
                false => error,
            })?;
        let is_local = matches!(method.algorithm()?, Algorithm::Local(_));
        let conflicts = is_local.then(|| Conflicts::new(&drawn.problem));
        Ok(Self {
            method: method.clone(),
            done: Vec::new(),
            taken: 0,
            is_over: false,
            tracer,
            conflicts,
        })
    }

    /// The next step, with the rules that it broke or mended.
    fn advance(&mut self, actions: &[Action]) -> Result<Option<(Step, Vec<usize>)>> {
        let (mut step, taken) = (None, self.taken);
        for action in actions[self.done.len()..].iter().take_while(|action| action.at == taken) {
            if step.is_some() {
                return Err(Error::input(
                    "a split is a step, so nothing else can be done at the same one",
                ));
            }
            step = self.apply(&action.choice)?;
            self.done.push(action.clone());
        }
        let Some(step) = step.map_or_else(|| self.tracer.step(), |step| Ok(Some(step)))? else {
            self.is_over = true;
            return Ok(None);
        };
        self.taken += 1;
        self.is_over = match step.kind {
            StepKind::Solution => self.conflicts.is_some(),
            kind => matches!(kind, StepKind::Exhausted | StepKind::GaveUp),
        };
        let problem = &self.tracer.words().problem;
        let flipped = self.conflicts.as_mut().map(|conflicts| conflicts.follow(&step, problem));
        Ok(Some((step, flipped.unwrap_or_default())))
    }

    fn apply(&mut self, choice: &Choice) -> Result<Option<Step>> {
        let problem = self.tracer.words().problem.clone();
        let why = match *choice {
            _ if self.conflicts.is_some() => "local search cannot be steered by hand",
            _ if !matches!(self.method.algorithm()?, Algorithm::Tree(_)) => {
                "this algorithm cannot be steered by hand"
            }
            _ if self.is_over => "the search is over",
            Choice::Abandon if self.tracer.abandon() => return Ok(None),
            Choice::Abandon => "there is no branch to give up",
            Choice::Select { rule, variable } => match problem.rules().get(rule) {
                _ if self.tracer.select(ArcId { rule, var: variable }) => return Ok(None),
                Some(rule) if rule.weight.is_some() => "a wish removes no value",
                Some(rule) if rule.expr.scope().contains(&variable) => {
                    "that arc cannot be revised here: the branch has ended, or the method checks the rule later"
                }
                _ => "there is no such arc",
            },
            Choice::Split { variable, .. } if variable >= problem.variables() => {
                "there is no such variable"
            }
            Choice::Split { variable, ref values } => {
                let runs = values.iter().map(|text| run_of(&problem, variable, text));
                let (first, domain) =
                    (runs.collect::<Result<Ranges>>()?, self.tracer.domain(variable));
                match self.tracer.split(variable, &first) {
                    Some(step) => return Ok(Some(step)),
                    None if (1..domain.len()).contains(&domain.intersection(&first).len()) => {
                        "this branch has ended, so there is nothing to split"
                    }
                    None => "a split must leave at least one value in each part",
                }
            }
        };
        Err(Error::input(why))
    }
}

/// A value's plain text, or `LOW..HIGH`. Values with a unit may also be `LOW..+STEPS`.
fn run_of(problem: &Problem, var: VarId, text: &str) -> Result<(i64, i64)> {
    let (low, high) = text.split_once("..").unwrap_or((text, text));
    let run = match problem.declaration(var).kind {
        Kind::Integer => low.parse().ok().zip(high.parse().ok()),
        Kind::Measure(unit) => {
            let steps = |text: &str| {
                // The page writes a small number as `1e-7`.
                let float = text.parse::<f64>().ok().filter(|_| text.contains('e'));
                let text = float.map_or(text.trim().into(), |float| float.to_string());
                unit.read(&text, Conventions::OWN).ok()?
            };
            let high = match high.strip_prefix('+') {
                Some(more) => steps(low).and_then(|low| low.checked_add(more.parse().ok()?)),
                None => steps(high),
            };
            steps(low).zip(high)
        }
        Kind::Boolean => text.parse::<bool>().ok().map(|value| (value.into(), value.into())),
        Kind::Symbol => problem.symbol_number(text).map(|value| (value, value)),
    };
    run.ok_or_else(|| {
        Error::input(format!("{} is not a value of {}", quoted(text), problem.name(var)))
    })
}

/// Which hard rules the present values of a local search break, by the model's own evaluator.
#[derive(Clone)]
struct Conflicts {
    values: Vec<i64>,
    is_broken: Vec<bool>,
    by_variable: Arc<Buckets<usize>>,
}

impl Conflicts {
    fn new(problem: &Problem) -> Self {
        let rules = problem.rules().iter().enumerate();
        let arcs = rules
            .flat_map(|(index, rule)| rule.expr.scope().into_iter().map(move |var| (var, index)));
        let arcs: Vec<(VarId, usize)> = arcs.collect();
        Self {
            values: vec![0; problem.variables()],
            is_broken: vec![false; problem.rules().len()],
            by_variable: Arc::new(Buckets::new(problem.variables(), arcs.iter().copied())),
        }
    }

    /// The rules that a step broke or mended.
    fn follow(&mut self, step: &Step, problem: &Problem) -> Vec<usize> {
        let mut rules = match (&step.values, step.var, step.change) {
            (Some(values), ..) => {
                self.values.clone_from(values);
                (0..problem.rules().len()).collect()
            }
            (None, Some(var), Some((_, to))) if step.kind == StepKind::Move => {
                self.values[var] = to;
                self.by_variable[var].to_vec()
            }
            _ => Vec::new(),
        };
        rules.retain(|&index| {
            let rule = &problem.rules()[index];
            let is_broken = rule.weight.is_none() && !rule.expr.holds(&self.values);
            std::mem::replace(&mut self.is_broken[index], is_broken) != is_broken
        });
        rules
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const PIGEONS: &str = "var q[1..9] in 1..8\nall_different(q)";

    fn ask(opened: &Opened, from: usize, count: usize, pace: Pace) -> Result<Vec<Value>> {
        let request =
            json!({"method": {"algorithm": "generate-and-test"}, "from": from, "count": count});
        let request = serde_json::from_value(request).unwrap();
        let answer = answer(request, opened, pace, &Budget::unlimited())?;
        Ok(answer["steps"].as_array().unwrap().clone())
    }

    #[test]
    fn an_answer_and_a_search_have_their_most_steps() {
        let opened = Opened::of(PIGEONS);
        let length = |from| ask(&opened, from, usize::MAX, Pace::PATIENT).map(|steps| steps.len());
        assert_eq!((length(0).unwrap(), length(199_997).unwrap()), (2_000, 3));
        assert!(length(200_000).unwrap_err().to_string().contains("the limit is 200,000"));
    }

    #[test]
    fn a_replay_that_runs_out_of_time_goes_on_when_asked_again() {
        let opened = Opened::of(PIGEONS);
        ask(&opened, 0, 0, Pace::PATIENT).unwrap();
        // Without any time, each try gains one step.
        for _ in 0..5 {
            let refusal = ask(&opened, 5, 1, Pace::HASTY).unwrap_err();
            assert!(refusal.to_string().contains("try again to get further"));
        }
        let expected = ask(&Opened::of(PIGEONS), 5, 1, Pace::PATIENT).unwrap();
        assert_eq!(ask(&opened, 5, 1, Pace::HASTY).unwrap(), expected);
    }

    #[test]
    fn a_search_that_cannot_be_set_up_in_time_is_refused() {
        let opened =
            Opened::of("var q[1..30] in 1..30\nq[i] * q[j] != 12 for i in 1..30, j in 1..i");
        let refusal = ask(&opened, 0, 1, Pace::HASTY).unwrap_err();
        assert!(refusal.to_string().contains("too large to be taken step by step"));
        assert_eq!(ask(&opened, 0, 1, Pace::PATIENT).unwrap().len(), 1);
    }
}
