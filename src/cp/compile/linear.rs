//! Linear constraints. Bounds come from inequalities, and holes from clauses or propagators where they pay.

use super::Compiler;
use crate::cp::inequality::{Inequality, Summand};
use crate::cp::literal::{Fact, Lit, View};
use crate::cp::propagators::equal::Equal;
use crate::cp::propagators::not_equal::NotEqual;
use crate::cp::tuning;
use crate::cp::variable::Variable;
use crate::encode::flat::{Linear, Test};
use crate::problem::model::VarId;

impl Compiler<'_> {
    /// `Σ coefficient × variable ≤ bound`.
    pub(super) fn inequality(&self, terms: &[(i64, VarId)], bound: i64) -> Inequality {
        let mut inequality =
            Inequality { terms: Vec::with_capacity(terms.len()), bound: bound.into() };
        for &(coefficient, var) in terms {
            let coefficient = i128::from(coefficient);
            match self.variables[var] {
                Variable::Integer(view) => inequality.add_view(coefficient, view),
                Variable::Binary(lit, [low, high]) => {
                    inequality
                        .terms
                        .push((coefficient * i128::from(high - low), Summand::Lit(lit)));
                    inequality.bound -= coefficient * i128::from(low);
                }
            }
        }
        inequality
    }

    pub(super) fn at_most(&mut self, terms: &[(i64, VarId)], bound: i64, condition: Lit) {
        self.engine.post_inequality(self.inequality(terms, bound), condition);
    }

    pub(super) fn equation(&mut self, sum: Inequality, condition: Lit) {
        self.engine.post_inequality(sum.reversed(), condition);
        self.engine.post_inequality(sum, condition);
    }

    pub(super) fn linear(&mut self, Linear { terms, test, bound }: &Linear, condition: Lit) {
        match (test, &terms[..]) {
            _ if self.engine.store.is_false(condition) => {}
            (Test::AtMost | Test::Above, _) => self.at_most(terms, *bound, condition),
            (Test::NotEqual, _) => self.disequation(terms, *bound, condition),
            (Test::Equal, short) => {
                self.equation(self.inequality(terms, *bound), condition);
                match *short {
                    [(1, x), (-1, y)] => self.same_values(x, y, *bound, condition),
                    [_, _] | [_, _, _] if condition == Lit::TRUE => self.index_sum(terms, *bound),
                    _ => {}
                }
            }
        }
    }

    /// Where the condition holds, `x = y + offset` goes value by value, if either cares for its holes.
    fn same_values(&mut self, x: VarId, y: VarId, offset: i64, condition: Lit) {
        let [one, other] = [x, y].map(|var| self.variables[var]);
        let is_alias = matches!((one, other), (Variable::Integer(one), Variable::Integer(other)) if one.side.var() == other.side.var());
        let fewest = self.size(x).min(self.size(y));
        let cares = |var| self.size(var) > 2 && self.has_values(var);
        if is_alias
            || !(cares(x) || cares(y) || fewest > 2 && fewest <= tuning::CLAUSAL_DOMAIN)
            || !self.try_listing([x, y], tuning::SMALL_DOMAIN)
        {
            return;
        }
        if let (Variable::Integer(one), Variable::Integer(other), true) =
            (one, other, fewest > tuning::CLAUSAL_DOMAIN)
        {
            return self.engine.post(Equal { pair: [one, other + offset], condition }, Lit::TRUE);
        }
        for (from, to, shift) in [(x, y, -offset), (y, x, offset)] {
            let (low, high) = self.bounds(to);
            for value in
                self.domain(from).iter().filter(|value| (low..=high).contains(&(value + shift)))
            {
                let clause = [!condition, !self.equal(from, value), self.equal(to, value + shift)];
                self.clause(clause.map(Fact::Lit));
            }
        }
    }

    fn disequation(&mut self, terms: &[(i64, VarId)], constant: i64, condition: Lit) {
        if let [one, other] = *terms {
            let [(a, x), (b, y)] =
                if self.size(one.1) <= self.size(other.1) { [one, other] } else { [other, one] };
            let is_listed = self.try_listing([x, y], tuning::SMALL_DOMAIN);
            if self.size(x) <= if is_listed { tuning::CLAUSAL_DOMAIN } else { 2 } {
                for value in self.domain(x).iter().filter(|value| (constant - a * value) % b == 0) {
                    let clause = [
                        !condition,
                        !self.equal(x, value),
                        !self.equal(y, (constant - a * value) / b),
                    ];
                    self.clause(clause.map(Fact::Lit));
                }
                return;
            }
        }
        // Views of one variable are added up, each from its least value, so that no product is larger than the rule's own.
        let mut sum = Inequality { terms: Vec::new(), bound: constant.into() };
        terms.iter().for_each(|&(factor, var)| sum.add_view(factor.into(), self.view(var)));
        sum.drop_fixed(&self.engine.store);
        sum.normalise();
        let (slack, range) = sum.slack_and_range(&self.engine.store);
        let term = |&(factor, summand): &(i128, Summand)| match summand {
            Summand::Side(side) => {
                Some((factor as i64, View::from(side) - self.engine.store.min(side.into())))
            }
            Summand::Lit(_) => None,
        };
        if (0..=range).contains(&slack) {
            let terms = sum.terms.iter().filter_map(term).collect();
            self.engine.post(NotEqual { terms, constant: slack as i64, condition }, Lit::TRUE);
        }
    }

    /// An equation that works out an index from a row and a column ties their values together.
    fn index_sum(&mut self, terms: &[(i64, VarId)], bound: i64) {
        let is_index = |&(factor, var): &(i64, VarId)| {
            factor.abs() == 1
                && matches!(self.variables[var], Variable::Integer(view) if self.indices.contains(&view.side.var()))
        };
        let mut operands = terms.to_vec();
        operands.sort_by_key(|term| (is_index(term), self.size(term.1)));
        let Some((sign, index)) = operands.pop_if(|last| is_index(last)) else { return };
        let size =
            operands.iter().fold(1, |size: u64, term| size.saturating_mul(self.size(term.1)));
        if size > tuning::MATRIX_ITEMS
            || !self.try_listing(terms.iter().map(|term| term.1), tuning::MATRIX_ITEMS)
        {
            return;
        }
        let mut rows = vec![(bound, Vec::new())];
        for &(factor, var) in &operands {
            let lits: Vec<(i64, Lit)> =
                self.domain(var).iter().map(|value| (value, self.equal(var, value))).collect();
            let extend = |(rest, row): (i64, Vec<Lit>)| {
                lits.iter()
                    .map(move |&(value, lit)| (rest - factor * value, [&row[..], &[lit]].concat()))
            };
            rows = rows.into_iter().flat_map(extend).collect();
        }
        rows.sort_unstable();
        if rows.windows(2).any(|pair| pair[0].0 == pair[1].0) {
            return;
        }
        let reached = rows.iter().map(|row| sign * row.0).collect();
        self.restrict(index, &reached);
        let rows: Vec<(Lit, Vec<Lit>)> =
            rows.into_iter().map(|(rest, row)| (self.equal(index, sign * rest), row)).collect();
        self.tie_rows(&rows);
    }
}
