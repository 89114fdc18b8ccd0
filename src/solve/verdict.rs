//! Judges a proposed solution, and says what it breaks.

use super::completion::{Completion, judge};
use super::{Options, Value, Verified};
use crate::base::{Diagnostic, Error, Result, Source, counted};
use crate::format::solution::{Leniency, Plan, Proposal};
use crate::format::{self};
use crate::problem::cnf::Assignment;
use crate::problem::model::{Expr, Kind, Problem, VarId};
use crate::problem::{Boolean, Csp, View};

/// The result of [`verify`].
#[derive(Clone, Debug)]
pub struct Verdict {
    solution: Option<Verified>,
    violated: Vec<usize>,
}

impl Verdict {
    /// Whether the values are a solution. A broken wish does not spoil one.
    pub fn is_solution(&self) -> bool {
        self.solution.is_some()
    }

    /// The values, if they are a solution.
    pub fn solution(&self) -> Option<&Verified> {
        self.solution.as_ref()
    }

    /// The constraints that do not hold, wishes included, by their indices from 0. A proposal can
    /// fail without any: by a value outside its domain, by leaving the objective undefined, or by a wrong
    /// cell in a table of derived values.
    pub fn violated(&self) -> &[usize] {
        &self.violated
    }

    fn of_assignment(csp: Boolean<'_>, assignment: Assignment) -> Self {
        let violated = csp.violated(&assignment).collect();
        Self { solution: Verified::check(csp, assignment).ok(), violated }
    }

    fn of_plan(problem: &std::sync::Arc<Problem>, plan: Plan) -> Result<Self> {
        let Judged { proposal, rules, verdict, .. } =
            judge(problem, plan, true, &Options::default())?;
        let solution =
            (verdict == Some(true)).then(|| Verified::check_values(problem, proposal.values));
        let violated = (0..rules.len()).filter(|&index| rules[index] == Some(false)).collect();
        Ok(Self { solution: solution.transpose()?, violated })
    }
}

/// Checks a value for each variable, in the order of declaration; an array goes by rows. It is an error
/// if there are too few or too many, or if one is of another type than its variable.
///
/// ```
/// use arcwise::{Csp, Value, verify};
///
/// let csp: Csp = "22: 1 2 3 0".parse()?;
/// assert!(verify(&csp, [false, true, false])?.is_solution());
///
/// let csp: Csp = "var x in 1..9\nvar c in {red, blue}\nx > 5\nc = red".parse()?;
/// let verdict = verify(&csp, [Value::Integer(7), Value::Symbol("blue")])?;
/// assert_eq!(csp.describe(verdict.violated()[0]), "c = red");
/// # Ok::<(), arcwise::Error>(())
/// ```
pub fn verify<'a>(
    csp: &Csp,
    values: impl IntoIterator<Item = impl Into<Value<'a>>>,
) -> Result<Verdict> {
    csp.check_limits()?;
    let (count, mut values) = (csp.variables(), values.into_iter().map(Into::into));
    let miscounted =
        |found| Error::input(format!("expected {}, found {found}", counted(count, "value")));
    let given: Vec<Value<'a>> = values.by_ref().take(count).collect();
    if given.len() < count {
        return Err(miscounted(given.len().to_string()));
    } else if values.next().is_some() {
        return Err(miscounted("more".into()));
    }
    match csp.view() {
        View::Boolean(csp) => {
            let truth = |(index, value): (usize, Value<'_>)| match value {
                Value::Boolean(value) => Ok(value),
                other => Err(mistyped(&format!("x{}", index + 1), other)),
            };
            let values: Vec<bool> =
                given.into_iter().enumerate().map(truth).collect::<Result<_>>()?;
            Ok(Verdict::of_assignment(csp, Assignment::from_values(values)))
        }
        View::Model(problem) => Verdict::of_plan(problem, proposal(problem, &given)?.into()),
    }
}

fn mistyped(name: &str, value: Value<'_>) -> Error {
    Error::input(format!("{name} is of another type than {value:?}"))
}

fn proposal(problem: &Problem, given: &[Value<'_>]) -> Result<Proposal> {
    let (mut values, mut strays) = (Vec::new(), Vec::new());
    for (var, &value) in given.iter().enumerate() {
        let number = match (value, problem.declaration(var).kind) {
            (Value::Integer(value), Kind::Integer | Kind::Measure(_)) => Some(value),
            (Value::Boolean(value), Kind::Boolean) => Some(value.into()),
            (Value::Symbol(name), Kind::Symbol) => problem.symbol_number(name),
            _ => return Err(mistyped(&problem.name(var), value)),
        };
        let number = number.filter(|&number| problem.domain(var).contains(number));
        strays.extend(number.is_none().then(|| (var, value.to_string())));
        values.push(number.unwrap_or(0));
    }
    Ok(Proposal { is_given: vec![true; values.len()], values, strays })
}

/// Checks one assignment, in any form that `arcwise verify` reads. It is an error if the text cannot be read
/// or does not give each variable one value. The tables of a `show` may leave variables out, and those are
/// then solved for.
///
/// ```
/// use arcwise::{Csp, verify_text};
///
/// let csp: Csp = "var x, y in 1..9\nx < y".parse()?;
/// assert!(verify_text(&csp, "x = 1\ny = 2")?.is_solution());
/// assert_eq!(verify_text(&csp, r#"{"x": 2, "y": 2}"#)?.violated(), [0]);
/// # Ok::<(), arcwise::Error>(())
/// ```
pub fn verify_text(csp: &Csp, text: &str) -> Result<Verdict> {
    verify_source(csp, &mut Source::from_text("<text>", text))
}

pub(crate) fn verify_source(csp: &Csp, source: &mut Source) -> Result<Verdict> {
    fn only<T>(read: Vec<T>) -> Result<T> {
        let several =
            |all: Vec<T>| Error::input(format!("expected one assignment, found {}", all.len()));
        <[T; 1]>::try_from(read).map(|[one]| one).map_err(several)
    }
    csp.check_limits()?;
    match csp.view() {
        View::Boolean(csp) => {
            let read = format::assignment::read(source, csp.variables(), false)?;
            Ok(Verdict::of_assignment(csp, only(read)?))
        }
        View::Model(problem) => Verdict::of_plan(
            problem,
            only(format::solution::read(source, problem, Leniency::Whole)?)?,
        ),
    }
}

/// False if any is false, and otherwise unknown if any is unknown.
pub(crate) fn conjunction(mut verdicts: impl Iterator<Item = Option<bool>>) -> Option<bool> {
    let mut is_known = true;
    let holds = verdicts.all(|verdict| {
        is_known &= verdict.is_some();
        verdict != Some(false)
    });
    (is_known || !holds).then_some(holds)
}

/// A proposal, which may be partial, and what the evaluator makes of it.
pub(crate) struct Judged<'a> {
    pub(crate) problem: &'a Problem,
    pub(crate) proposal: Proposal,
    /// For each rule; `None` if it is open.
    pub(crate) rules: Vec<Option<bool>>,
    /// Whether the objective has all its values, and is undefined even so.
    pub(crate) is_undefined: bool,
    pub(crate) is_complete: bool,
    pub(crate) verdict: Option<bool>,
    /// The derived cells of a plan that are not what the model makes them.
    pub(crate) mismatches: Vec<Diagnostic>,
    pub(crate) completion: Completion,
    pub(crate) has_tables: bool,
}

impl<'a> Judged<'a> {
    pub(crate) fn new(problem: &'a Problem, mut proposal: Proposal) -> Self {
        let Proposal { values, is_given, strays } = &mut proposal;
        let is_complete = strays.is_empty() && !is_given.contains(&false);
        let is_solution = is_complete && problem.is_solved_by(values);
        let is_stray = |var: &VarId| strays.binary_search_by_key(var, |stray| stray.0).is_ok();
        let mut judge = |expr: &Expr, is_hard: bool| match is_complete {
            true => Some(is_solution && is_hard || expr.holds(values)),
            false if expr.scope().iter().any(is_stray) => None,
            false => problem.verdict(expr, values, is_given),
        };
        let rules: Vec<_> =
            problem.rules().iter().map(|rule| judge(&rule.expr, rule.weight.is_none())).collect();
        let is_undefined = is_complete
            && problem
                .objective()
                .is_some_and(|objective| objective.expr.evaluate(values).is_none());
        let verdict = if is_complete || !strays.is_empty() {
            Some(is_solution)
        } else {
            // A missing variable needs some value to take, and one for which the objective is defined.
            let can_complete = problem.objective().is_none()
                && (0..values.len()).all(|var| problem.domain(var).len() > 0);
            let hard = problem.rules().iter().zip(&rules).filter(|(rule, _)| rule.weight.is_none());
            conjunction(hard.map(|(_, verdict)| *verdict).chain([can_complete.then_some(true)]))
        };
        let (mismatches, completion, has_tables) = Default::default();
        Self {
            problem,
            proposal,
            rules,
            is_undefined,
            is_complete,
            verdict,
            mismatches,
            completion,
            has_tables,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_that_do_not_fit_are_errors_and_strays_are_no_solution() {
        let csp: Csp = "var x in 1..3\nvar c in {red}\nprefer x = 1\nx < 3".parse().unwrap();
        let judged = |x, c| verify(&csp, [Value::Integer(x), Value::Symbol(c)]).unwrap();
        let summary = |verdict: Verdict| (verdict.is_solution(), verdict.violated().to_vec());
        assert_eq!(summary(judged(1, "red")), (true, vec![]));
        assert_eq!(summary(judged(2, "red")), (true, vec![0]));
        assert_eq!(summary(judged(3, "red")), (false, vec![0, 1]));
        assert_eq!(summary(judged(0, "red")), (false, vec![]));
        assert_eq!(summary(judged(2, "blue")), (false, vec![0]));
        let message = |verdict: Result<Verdict>| verdict.unwrap_err().to_string();
        assert_eq!(message(verify(&csp, [1])), "expected 2 values, found 1");
        assert_eq!(message(verify(&csp, std::iter::repeat(1))), "expected 2 values, found more");
        assert_eq!(message(verify(&csp, [1, 1])), "c is of another type than Integer(1)");
    }
}
