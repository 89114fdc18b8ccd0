//! Certifies a "no" or an optimum, by a second search whose every inference goes before the checker.

use std::sync::Arc;

use super::incumbent::Incumbent;
use super::{race, sat};
use crate::base::{Error, Result, grouped};
use crate::check::Refusal;
use crate::cp::Audit;
use crate::problem::model::Problem;
use crate::solve::outcome::Certificate;
use crate::solve::{Engine, Options, Outcome, Status, Verified};

/// Adds the evidence that the options ask for.
pub(in crate::solve) fn certified(
    problem: &Arc<Problem>,
    options: &Options,
    outcome: Outcome,
) -> Result<Outcome> {
    let wants_clauses = options.keeps_proof || options.check && options.engine == Engine::Sat;
    match outcome.status() {
        Status::Unsatisfiable if wants_clauses => by_clauses(problem, options),
        // A "no" is not reported until it is certified.
        Status::Unsatisfiable if options.check => match audit(problem, options, outcome)? {
            outcome if outcome.is_certified() => Ok(outcome),
            _ => by_clauses(problem, options),
        },
        Status::Optimum if options.check => audit(problem, options, outcome),
        _ => Ok(outcome),
    }
}

fn by_clauses(problem: &Arc<Problem>, options: &Options) -> Result<Outcome> {
    let outcome = sat::refute(problem, options)?;
    outcome.solution().is_none().then_some(outcome).ok_or_else(contradiction)
}

fn contradiction() -> Error {
    Error::internal("a solution was found that had been ruled out")
}

fn audit(problem: &Arc<Problem>, options: &Options, mut outcome: Outcome) -> Result<Outcome> {
    let best = outcome.solution().and_then(Verified::values).map(|(_, values)| values.to_vec());
    let options = &Options { stop_rules: Default::default(), progress: None, ..options.clone() };
    let mut incumbent = Incumbent::new(problem, best.is_some(), options);
    incumbent.is_audited = true;
    let cost = best.and_then(|values| incumbent.offer(values, "")).unwrap_or(i64::MAX);
    let start = crate::base::Instant::now();
    race::run(
        &incumbent,
        &Options {
            method: Default::default(),
            conduct: Default::default(),
            ..options.clone().engine(Engine::Cp)
        },
        &mut |_| (),
    )?;
    outcome.stats.set_seconds("certifying_seconds", start.elapsed());
    incumbent.outcome(Default::default())?;
    outcome.certificate = match incumbent.audit.get() {
        _ if incumbent.cost() < cost => return Err(contradiction()),
        Some(Audit::Accepted { inferences, lemmas }) => Certificate::Checked(format!(
            "checking {} inferences and {} lemmas",
            grouped(*inferences),
            grouped(*lemmas)
        )),
        Some(Audit::Incomplete) => Certificate::Missing(
            "bounds moved in so many small steps that their reasons were not kept",
        ),
        Some(Audit::Refused(Refusal::Inference(rule))) => {
            return Err(Error::internal(format!("the checker refused an inference from {rule}")));
        }
        Some(Audit::Refused(_)) => {
            return Err(Error::internal("the checker refused something that was learned"));
        }
        None => Certificate::Missing("the search was stopped before the check was finished"),
    };
    Ok(outcome)
}
