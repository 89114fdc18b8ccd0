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
    let is_replanned = options.replan.is_some();
    let first_goal = csp.problem().and_then(|problem| options.first_goal(problem));
    let optimises = task == Task::Solve && (max || first_goal.is_some());
    let (is_many, is_projected) =
        (matches!(task, Task::List | Task::Count), !options.distinct.is_empty());
    let has_cutoff = options.better_than.is_some();
    let clashes = [
        (
            matches!(method.algorithm, Some(Algorithm::Elimination | Algorithm::Learning)),
            "this `--algorithm` is for `trace`; `solve` learns clauses and `count` eliminates variables by themselves",
        ),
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
            options.stop_rules.gap.is_some()
                && first_goal.is_some_and(|(unit, _)| unit.sort.is_instant()),
            "a date is no fraction of another, so --gap needs a duration: subtract the start from the objective",
        ),
        (
            options.optimal_only && !(is_many && first_goal.is_some()),
            "--optimal is for listing or counting the solutions of a model with an objective or a wish",
        ),
        (is_projected && !is_many, "--distinct is for listing or counting solutions"),
        (
            is_projected && part.is_some(),
            "solutions in different parts may agree in the chosen variables, so --distinct needs the whole problem",
        ),
        (
            options.limit.is_some_and(|limit| limit == 0 || task != Task::Count),
            "a limit is for counting, and must be 1 or more",
        ),
        (
            is_replanned && task != Task::Solve && !options.optimal_only,
            "a list of solutions ignores the earlier plan; add --optimal for those with the fewest changes",
        ),
        (
            is_replanned && keeps_proof,
            "a proof refutes the model as it is written; `--check` certifies the answer of a replanning",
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
