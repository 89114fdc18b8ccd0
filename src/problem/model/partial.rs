//! What can be told of a rule when some variables have no value.

use super::{Expr, Global, Problem, VarId};

/// The ways to fill in a rule's missing values that are worth trying one by one.
const COMPLETIONS: u64 = 256;

impl Expr {
    /// The variables that decide its value, each once: of an array or a choice, only the part that is picked.
    pub(crate) fn consulted(&self, values: &[i64]) -> Vec<VarId> {
        fn collect(expr: &Expr, values: &[i64], found: &mut Vec<VarId>) {
            match expr {
                Expr::Var(var) => found.push(*var),
                Expr::If(parts) => {
                    collect(&parts[0], values, found);
                    collect(&parts[if parts[0].holds(values) { 1 } else { 2 }], values, found);
                }
                Expr::Element(element) => {
                    let mut place = Some(0);
                    for (index, set) in &element.indices {
                        collect(index, values, found);
                        let at = index.evaluate(values).and_then(|index| set.position(index));
                        place = place.zip(at).map(|(place, at)| place * set.len() + at);
                    }
                    place
                        .iter()
                        .for_each(|&at| collect(&element.items[at as usize], values, found));
                }
                _ => expr.for_operands(&mut |operand| collect(operand, values, found)),
            }
        }
        let (mut found, mut seen) = (Vec::new(), rustc_hash::FxHashSet::default());
        collect(self, values, &mut found);
        found.retain(|&var| seen.insert(var));
        found
    }
}

impl Problem {
    /// Whether a condition holds whatever values the missing variables take, fails whatever they take, or
    /// (`None`) is not seen to do either. The entries of `values` for missing variables are scratch space.
    pub(crate) fn verdict(
        &self,
        expr: &Expr,
        values: &mut [i64],
        is_given: &[bool],
    ) -> Option<bool> {
        let mut missing = expr.scope();
        missing.retain(|&var| !is_given[var]);
        let count =
            missing.iter().fold(1u64, |count, &var| count.saturating_mul(self.domain(var).len()));
        if count <= COMPLETIONS {
            let mut verdicts = (0..count).map(|mut code| {
                for &var in &missing {
                    values[var] = self.domain(var).nth(code % self.domain(var).len());
                    code /= self.domain(var).len();
                }
                expr.holds(values)
            });
            let first = verdicts.next().unwrap_or(false);
            return verdicts.all(|verdict| verdict == first).then_some(first);
        }
        match expr {
            Expr::Not(inner) => self.verdict(inner, values, is_given).map(|holds| !holds),
            Expr::And(list) | Expr::Or(list) => {
                let decisive = matches!(expr, Expr::Or(_));
                let verdicts: Vec<_> =
                    list.iter().map(|item| self.verdict(item, values, is_given)).collect();
                if verdicts.contains(&Some(decisive)) {
                    Some(decisive)
                } else {
                    (!verdicts.contains(&None)).then_some(!decisive)
                }
            }
            _ => {
                let Global::AllDifferent(list) = expr.global()? else { return None };
                let known =
                    list.iter().filter(|item| item.scope().iter().all(|&var| is_given[var]));
                (!Expr::from(Global::AllDifferent(known.cloned().collect())).holds(values))
                    .then_some(false)
            }
        }
    }
}
