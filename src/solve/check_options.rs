//! Refuses options that cannot all be honoured, so that none is ignored in silence.

use super::{Algorithm, Engine, Options, translated};
use crate::base::{Error, Result};
use crate::problem::Csp;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Task {
    Solve,
    List,
    Count,
    Explain,
}

pub(super) fn check(task: Task, csp: &Csp, options: &Options) -> Result<()> {
    csp.check_limits()?;
    let &Options { engine, max, method, part, check, keeps_proof, .. } = options;
    let (is_model, is_translated) = (csp.problem().is_some(), translated::is_needed(options));
    let is_local = engine == Engine::Local || matches!(method.algorithm, Some(Algorithm::Local(_)));
    let suits_engine = matches!(
        (method.algorithm, engine),
        (None, _)
            | (_, Engine::Auto)
            | (Some(Algorithm::Tree(_)), Engine::Cp)
            | (Some(Algorithm::Local(_)), Engine::Local)
    );
    let optimises = task == Task::Solve
        && (max || csp.problem().is_some_and(|problem| problem.sense().is_some()));
    let has_cutoff = options.better_than.is_some();
    let clashes = [
        (!suits_engine, "this `--algorithm` is not one of that `--engine`: leave the engine out"),
        (
            method.has_orders() && (is_local || engine == Engine::Sat),
            "only tree search splits domains, so no other takes `--var-order` or `--value-order`",
        ),
        (is_local && task == Task::List, "local search cannot list solutions"),
        (is_local && task == Task::Count, "local search cannot count solutions"),
        (is_local && task == Task::Explain, "local search cannot show that rules collide"),
        (is_local && (check || keeps_proof), "local search has no refutation to check or to prove"),
        (
            max && is_model,
            "--max is for rank-3 and CNF files; a model says what it wants with `prefer`",
        ),
        (
            max && is_translated,
            "--max works only with the engines auto and sat, on the whole problem",
        ),
        (
            max && (task != Task::Solve || check || keeps_proof),
            "MAX-CSP can only be solved, and has no refutation to check or to prove",
        ),
        (
            (check || keeps_proof) && matches!(task, Task::Count | Task::Explain),
            "only solving and listing can check or prove a refutation",
        ),
        (
            keeps_proof && is_translated && !is_model,
            "a Boolean problem's proof needs the engine auto or sat, on the whole problem",
        ),
        (
            keeps_proof && part.is_some(),
            "a proof refutes the whole problem, and not a part; `--check` certifies a part",
        ),
        (task == Task::Explain && part.is_some(), "only a whole problem can be explained"),
        (
            task == Task::Explain && is_translated && !is_model,
            "a Boolean problem is explained by the engine auto or sat",
        ),
        (
            !optimises && options.stop_rules != Default::default(),
            "--gap, --target and --stall end the search for an optimum, so they need `solve` with an objective, a wish or --max",
        ),
        (
            options.stop_rules.gap.is_some_and(|gap| gap.is_nan() || gap < 0.0),
            "a gap must be 0 or more",
        ),
        (
            has_cutoff && !(optimises && is_model),
            "--better-than needs `solve` on a model with an objective or a wish",
        ),
        (
            has_cutoff && keeps_proof,
            "a proof refutes the whole problem; `--check` certifies that no solution is better",
        ),
    ];
    let found = clashes.into_iter().find(|&(clashes, _)| clashes);
    found.map_or(Ok(()), |(_, message)| Err(Error::input(message)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Cnf, Constraint, Instance, Lit, count, explain, solve};

    #[test]
    fn the_library_refuses_what_it_would_ignore() {
        let (csp, options): (Csp, _) = ("p cnf 1 1\n1 0".parse().unwrap(), Options::default);
        for (task, options, word) in [
            (Task::List, options().max_csp(true), "MAX-CSP"),
            (Task::Solve, options().max_csp(true).check(true), "MAX-CSP"),
            (Task::Count, options().proof(true), "only solving"),
            (Task::Solve, options().target(3), "an objective"),
            (Task::Solve, options().max_csp(true).gap(f64::NAN), "0 or more"),
            (Task::Solve, options().max_csp(true).better_than(3), "on a model"),
            (Task::Explain, options().part(1, 2).unwrap(), "whole problem"),
            (Task::Explain, options().engine(Engine::Cp), "auto or sat"),
        ] {
            assert!(
                check(task, &csp, &options).unwrap_err().to_string().contains(word),
                "{task:?}"
            );
        }
    }

    #[test]
    fn a_problem_made_in_code_is_held_to_the_limits() {
        let (huge, options) = (Csp::from(Cnf::new(usize::MAX)), Options::default());
        for error in [
            solve(&huge, &options).unwrap_err(),
            count(&huge, &options).unwrap_err(),
            explain(&huge, &options).unwrap_err(),
            huge.write(crate::Format::Cnf, &mut Vec::new()).unwrap_err(),
        ] {
            assert_eq!(error.to_string(), "too many variables: the limit is 100,000,000");
        }
        let (mut heavy, unit) = (Instance::new(1), Constraint::clause(&[Lit::new(1).unwrap()]));
        heavy.push_weighted(unit, i64::MAX as u64).unwrap();
        heavy.push(unit);
        let error = solve(&heavy.into(), &options.max_csp(true)).unwrap_err();
        assert!(error.to_string().starts_with("too many units of weight"));
    }
}
