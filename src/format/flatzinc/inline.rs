//! Puts expressions back in the place of the names that MiniZinc gave them.
//!
//! That is done only where the name is neither printed nor searched on, and its definition always has
//! one value, within its domain. So the solutions are the same, and as many.

use super::builtins::Meaning;
use super::implications;
use super::items::{Constraint, File};
use crate::problem::model::{Expr, Intervals, Kind, VarId};

/// An expression that is used more than once is copied only if it has no more parts than this.
const SMALL: usize = 12;
const DEEPEST: usize = 40;

/// What has become of each variable.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Free,
    /// It stays, and follows from others.
    Derived,
    Inlined,
}

/// Its parts, and its depth.
fn measure(expr: &Expr) -> (usize, usize) {
    let (mut parts, mut depth) = (1, 1);
    expr.for_operands(&mut |operand| {
        let (more, below) = measure(operand);
        (parts, depth) = (parts + more, depth.max(below + 1));
    });
    (parts, depth)
}

fn count_uses(expr: &Expr, uses: &mut [u32]) {
    match expr {
        Expr::Var(var) => uses[*var] = uses[*var].saturating_add(1),
        _ => expr.for_operands(&mut |operand| count_uses(operand, uses)),
    }
}

/// The definitions, each after those of the variables in it. A variable's second is left out, and so is
/// that of the variable at which a cycle is entered, which tends to be one of the model's own.
fn in_order(file: &File<'_>) -> Vec<usize> {
    let mut waiting: Vec<Option<usize>> = vec![None; file.variables.len()];
    for (index, constraint) in file.constraints.iter().enumerate() {
        if let Meaning::Defines(var, _) | Meaning::Implies(var, _) = constraint.meaning {
            waiting[var].get_or_insert(index);
        }
    }
    let (mut order, mut is_open) = (Vec::new(), vec![false; waiting.len()]);
    // Each definition that is being visited, with the variables still to see.
    let mut stack: Vec<(VarId, usize, Vec<VarId>)> = Vec::new();
    for root in 0..waiting.len() {
        let mut next = Some(root);
        loop {
            if let Some(var) = next {
                is_open[var] = false;
                if let Some(index) = waiting[var].take()
                    && let Meaning::Defines(_, value) | Meaning::Implies(_, value) =
                        &file.constraints[index].meaning
                {
                    is_open[var] = true;
                    stack.push((var, index, value.scope()));
                }
            }
            let Some((var, index, rest)) = stack.last_mut() else { break };
            next = rest.pop();
            if next.is_none() {
                // It is still open only if nothing led back to it.
                order.extend(is_open[*var].then_some(*index));
                stack.pop();
            }
        }
    }
    order
}

/// Gives each variable's role. The definitions that are left then come first, each after those it uses.
pub(super) fn inline(file: &mut File<'_>) -> Vec<Role> {
    let count = file.variables.len();
    let (mut uses, mut is_needed) = (vec![0; count], vec![0; count]);
    file.constraints
        .iter_mut()
        .for_each(|constraint| count_uses(constraint.meaning.expr(), &mut uses));
    let printed = file.outputs.iter().flat_map(|output| &output.items);
    printed
        .chain(file.objective.iter().map(|(_, expr, _)| expr))
        .for_each(|expr| count_uses(expr, &mut is_needed));
    file.annotations.variables_mut().for_each(|var| is_needed[*var] = 1);
    let order = in_order(file);
    let mut constraints: Vec<Option<Constraint<'_>>> =
        file.constraints.drain(..).map(Some).collect();
    let mut definitions: Vec<_> =
        order.iter().filter_map(|&index| constraints[index].take()).collect();
    // Any other constraint that claims to define a variable only uses it.
    let mut others: Vec<Constraint<'_>> = constraints.into_iter().flatten().collect();
    for constraint in &mut others {
        if let Meaning::Defines(var, _) | Meaning::Implies(var, _) = constraint.meaning {
            uses[var] += 1;
            constraint.meaning = Meaning::Holds(
                std::mem::replace(&mut constraint.meaning, Meaning::Holds(Expr::boolean(true)))
                    .rule(),
            );
        }
    }
    let ends = |(low, high): (i64, i64)| (i128::from(low), i128::from(high));
    let bounds = Intervals::new(
        file.variables.iter().map(|it| ends(it.domain.bounds().unwrap_or_default())).collect(),
    );
    let is_within = |var: VarId, value: &Expr| {
        let (low, high) = bounds.range(value);
        file.variables[var]
            .domain
            .runs()
            .iter()
            .any(|&run| ends(run).0 <= low && high <= ends(run).1)
    };
    implications::complete(&mut definitions, &mut others, count, &|var, value| {
        is_needed[var] == 0 && is_within(var, value)
    });
    let (mut roles, mut values) = (vec![Role::Free; count], vec![None; count]);
    let mut kept = Vec::new();
    for mut constraint in definitions {
        let Meaning::Defines(var, value) = &mut constraint.meaning else {
            others.push(constraint);
            continue;
        };
        value.substitute(&mut |var| values[var].clone());
        let (variable, (parts, depth)) = (&file.variables[*var], measure(value));
        // A longer sum is worth a variable, whose bounds the engine can narrow.
        let is_plain = variable.kind == Kind::Boolean
            || matches!(value, Expr::Var(_))
            || matches!(value, Expr::Sum(terms, _) if terms.len() == 1);
        let is_cheap = (uses[*var] <= 1 || parts <= SMALL) && depth <= DEEPEST;
        if is_needed[*var] == 0
            && is_plain
            && is_within(*var, value)
            && is_cheap
            && value.is_total()
        {
            (roles[*var], values[*var]) =
                (Role::Inlined, Some(std::mem::replace(value, Expr::integer(0))));
        } else {
            roles[*var] = Role::Derived;
            kept.push(constraint);
        }
    }
    file.constraints = kept;
    for mut constraint in others {
        constraint.meaning.expr().substitute(&mut |var| values[var].clone());
        file.constraints.push(constraint);
    }
    roles
}
