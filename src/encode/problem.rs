//! A Boolean problem as a finite-domain one, on Boolean variables `x1`, `x2`, …

use std::sync::OnceLock;

use crate::base::{Budget, Error, Result, limits};
use crate::problem::Boolean;
use crate::problem::cnf::{Lit, Var};
use crate::problem::model::{Declaration, Expr, Kind, Problem, Rule, Set};
use crate::problem::rank3::{Constraint, Position, simplest_formula};

/// Each constraint becomes one hard rule, whatever its weight. Unused variables are kept.
pub(crate) fn boolean_to_problem(boolean: Boolean<'_>, budget: &Budget) -> Result<Problem> {
    let what = "variables for a finite-domain problem";
    limits::check(what, boolean.variables() as u64, limits::MODEL_VARIABLES)?;
    let mut problem = Problem::default();
    for var in Var::all(boolean.variables()) {
        let name = format!("x{var}");
        let declaration = Declaration::new(name, Vec::new(), Set::Range(0, 1), Kind::Boolean);
        problem.declare(declaration).map_err(Error::input)?;
    }
    for index in 0..boolean.constraints() {
        budget.check_at(index).map_err(|_| Error::stopped())?;
        let text = match boolean {
            Boolean::Cnf(cnf) => clause_text(cnf.clause(index)),
            Boolean::Rank3(instance) => formula_of(instance.constraints()[index].simplified()),
        };
        let rule = Rule::new(condition(boolean, index), boolean.line(index), text);
        problem.add_rule(rule).map_err(Error::input)?;
    }
    Ok(problem)
}

/// The number of variables in each of those rules.
pub(crate) fn scope_sizes(boolean: Boolean<'_>) -> impl Iterator<Item = usize> {
    (0..boolean.constraints()).map(move |index| condition(boolean, index).scope().len())
}

fn condition(boolean: Boolean<'_>, index: usize) -> Expr {
    match boolean {
        Boolean::Cnf(cnf) => disjunction(cnf.clause(index).iter().copied()),
        Boolean::Rank3(instance) => {
            let constraint = instance.constraints()[index].simplified();
            let clauses = constraint.relation().fewest_clauses().iter();
            joined(
                clauses.map(|clause| disjunction(clause.on(constraint))).collect(),
                Expr::And,
                true,
            )
        }
    }
}

fn joined(mut operands: Vec<Expr>, join: fn(Box<[Expr]>) -> Expr, of_none: bool) -> Expr {
    match operands.len() {
        0 | 1 => operands.pop().unwrap_or(Expr::boolean(of_none)),
        _ => join(operands.into()),
    }
}

fn disjunction(literals: impl Iterator<Item = Lit>) -> Expr {
    let operand = |lit: Lit| {
        let var = Expr::Var(lit.var().index());
        if lit.is_positive() { var } else { var.negated() }
    };
    joined(literals.map(operand).collect(), Expr::Or, false)
}

fn clause_text(clause: &[Lit]) -> String {
    let word = |lit: &Lit| format!("{}x{}", if lit.is_positive() { "" } else { "not " }, lit.var());
    let words: Vec<String> = clause.iter().map(word).collect();
    if words.is_empty() { "false".into() } else { words.join(" or ") }
}

/// The relation's simplest formula, with the constraint's variables in place of its letters.
pub(crate) fn formula_of(constraint: Constraint) -> String {
    static FORMULAS: [OnceLock<String>; 256] = [const { OnceLock::new() }; 256];
    let relation = constraint.relation();
    let formula =
        FORMULAS[usize::from(relation.number())].get_or_init(|| simplest_formula(relation));
    let named = |word: &str| {
        let core = word.trim_matches(['(', ')']);
        match Position::ALL.into_iter().find(|position| core.chars().eq([position.letter()])) {
            Some(position) => word.replace(core, &format!("x{}", constraint.at(position))),
            None => word.to_owned(),
        }
    };
    formula.split(' ').map(named).collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Random;
    use crate::problem::Csp;
    use crate::testing::{assignments, random_cnf, random_instance};

    #[test]
    fn the_same_assignments_are_solutions() {
        let mut random = Random::new(50);
        for _ in 0..200 {
            for csp in [Csp::from(random_cnf(&mut random)), random_instance(&mut random).into()] {
                let problem =
                    boolean_to_problem(csp.boolean().unwrap(), &Budget::unlimited()).unwrap();
                for assignment in assignments(csp.variables()) {
                    let values: Vec<i64> =
                        assignment.literals().map(|lit| lit.is_positive().into()).collect();
                    let holds = csp.boolean().unwrap().is_solved_by(&assignment);
                    assert_eq!(problem.is_solved_by(&values), holds);
                }
            }
        }
    }

    #[test]
    fn rules_read_as_formulas() {
        let csp: Csp = "p 9 1\n150: 4 5 7 0".parse().unwrap();
        let problem = boolean_to_problem(csp.boolean().unwrap(), &Budget::unlimited()).unwrap();
        let rule = &problem.rules()[0];
        assert_eq!((problem.variables(), rule.line, &*rule.text), (9, 2, "x4 xor x5 xor x7"));
    }
}
