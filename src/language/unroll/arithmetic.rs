//! Sums and products, with their constants folded.

use super::super::fault::{Fault, Outcome, Span};
use super::super::syntax::{Factor, Node};
use super::Unroller;
use crate::base::limits;
use crate::problem::model::Expr;

impl Unroller {
    pub(super) fn sum(&mut self, terms: &[(i64, Node)], span: &Span) -> Outcome<Expr> {
        // Most sums are indices, which should not allocate.
        let (mut constant, mut rest) = (0i64, Vec::new());
        for (sign, node) in terms {
            match self.number(node)? {
                Expr::Const(value, _) => {
                    let total = i128::from(constant) + i128::from(*sign) * i128::from(value);
                    constant = total.try_into().map_err(|_| Fault::overflow(span))?;
                }
                term => rest.push((*sign, term)),
            }
        }
        if rest.is_empty() {
            return Ok(Expr::integer(constant));
        }
        let terms = rest.into_iter().chain([(1, Expr::integer(constant))]);
        Expr::sum(terms).ok_or_else(|| Fault::overflow(span))
    }

    pub(super) fn product(
        &mut self,
        first: &Node,
        rest: &[(Factor, Node)],
        span: &Span,
    ) -> Outcome<Expr> {
        let (mut left, mut depth) = (self.number(first)?, 0);
        for (factor, node) in rest {
            let folded = match (factor, left, self.number(node)?) {
                (Factor::Div | Factor::Mod, _, Expr::Const(0, _)) => {
                    return Err(Fault::new(&node.span, "this divides by zero"));
                }
                (_, Expr::Const(a, _), Expr::Const(b, _)) => match factor {
                    Factor::Times => a.checked_mul(b),
                    Factor::Div => a.checked_div(b),
                    Factor::Mod => Some(a.wrapping_rem(b)),
                }
                .map(Expr::integer),
                (Factor::Times, Expr::Const(scale, _), term)
                | (Factor::Times, term, Expr::Const(scale, _)) => {
                    if let Expr::Sum(terms, _) = &term {
                        self.work(terms.len() as u64, span)?;
                    }
                    Expr::sum([(scale, term)])
                }
                (_, a, b) => {
                    depth += 1;
                    let build = [Expr::Times, Expr::Div, Expr::Mod][*factor as usize];
                    Some(build(Box::new([a, b])))
                }
            };
            if depth > limits::NESTING {
                return Err(Fault::too_deep(&node.span));
            }
            left = folded.ok_or_else(|| Fault::overflow(span))?;
        }
        Ok(left)
    }
}
