//! Half reifications. A hidden variable that only implies a condition, and that nothing wants to be false,
//! may as well equal it. Then it can be inlined, and does not multiply the solutions.

use super::builtins::Meaning;
use super::items::Constraint;
use crate::problem::model::{Comparison, Expr, VarId};

/// Whether something wants a value to be low, and to be high.
type Demand = [bool; 2];

const ANY: Demand = [true; 2];

fn spread(expr: &Expr, demand: Demand, demands: &mut [Demand]) {
    let opposite = [demand[1], demand[0]];
    match expr {
        Expr::Var(var) => demands[*var] = [0, 1].map(|end| demands[*var][end] || demand[end]),
        Expr::And(list) | Expr::Or(list) => {
            list.iter().for_each(|item| spread(item, demand, demands))
        }
        Expr::Not(inner) => spread(inner, opposite, demands),
        Expr::Sum(terms, _) => terms.iter().for_each(|(factor, term)| {
            spread(term, if *factor > 0 { demand } else { opposite }, demands)
        }),
        Expr::Compare(Comparison::Less | Comparison::LessOrEqual, pair) => {
            spread(&pair[0], opposite, demands);
            spread(&pair[1], demand, demands);
        }
        _ => expr.for_operands(&mut |operand| spread(operand, ANY, demands)),
    }
}

/// Each definition comes after those that it uses. `is_hidden` says whether nothing but the constraints
/// sees a variable, and its domain has room for any value of an expression.
pub(super) fn complete(
    definitions: &mut [Constraint<'_>],
    others: &mut [Constraint<'_>],
    variables: usize,
    is_hidden: &dyn Fn(VarId, &Expr) -> bool,
) {
    if !definitions.iter().any(|constraint| matches!(constraint.meaning, Meaning::Implies(..))) {
        return;
    }
    let mut demands = vec![[false; 2]; variables];
    others
        .iter_mut()
        .for_each(|constraint| spread(constraint.meaning.expr(), [false, true], &mut demands));
    for Constraint { meaning, .. } in definitions.iter_mut().rev() {
        match meaning {
            Meaning::Defines(var, value) => spread(
                value,
                if is_hidden(*var, value) { demands[*var] } else { ANY },
                &mut demands,
            ),
            Meaning::Implies(var, holds) => {
                spread(holds, [false, true], &mut demands);
                if is_hidden(*var, holds) && !demands[*var][0] {
                    *meaning =
                        Meaning::Defines(*var, std::mem::replace(holds, Expr::boolean(true)));
                }
            }
            Meaning::Holds(_) => {}
        }
    }
}
