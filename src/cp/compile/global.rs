//! Global constraints on values: all different, circuits, inverses, counts and lexicographic order.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::Compiler;
use super::cliques::cliques;
use super::counts::Count;
use crate::cp::inequality::{Inequality, Summand};
use crate::cp::literal::{Fact, Lit, View};
use crate::cp::propagators::all_different::{HallIntervals, Matching, TakenValues};
use crate::cp::propagators::circuit::{Connected, NoSubtours};
use crate::cp::tuning;
use crate::encode::flat::{Constraint, Linear, Test};
use crate::problem::model::{Ranges, VarId};

/// A variable and an offset.
type Item = (VarId, i64);

impl Compiler<'_> {
    /// For each value, the literals of the items that can have it.
    fn takers(&mut self, items: &[Item]) -> Vec<Vec<Lit>> {
        let mut pairs = Vec::new();
        for &(var, offset) in items {
            pairs.extend(
                self.domain(var).iter().map(|value| (value + offset, self.equal(var, value))),
            );
        }
        pairs.sort_by_key(|pair| pair.0);
        pairs
            .chunk_by(|one, other| one.0 == other.0)
            .map(|pairs| pairs.iter().map(|pair| pair.1).collect())
            .collect()
    }

    pub(super) fn all_different(&mut self, items: &[Item]) {
        let most = tuning::LISTED_DOMAIN.max(4 * items.len() as u64);
        if self.try_listing(items.iter().map(|item| item.0), most) {
            let takers = self.takers(items);
            takers.iter().for_each(|lits| self.engine.post_at_most_one(lits, self.guard));
            return self.count_values(items, &takers);
        }
        let views: Arc<[View]> =
            items.iter().map(|&(var, offset)| self.view(var) + offset).collect();
        self.engine.post(TakenValues::new(views.clone()), self.guard);
        if items.len() > 2 {
            self.engine.post(HallIntervals::new(views), self.guard);
        }
    }

    /// Adds the counting arguments for items with literals that are already kept different.
    fn count_values(&mut self, items: &[Item], takers: &[Vec<Lit>]) {
        if takers.len() == items.len() {
            takers.iter().for_each(|lits| self.clause(lits.iter().copied().map(Fact::Lit)));
        }
        if items.len() < 3 {
            return;
        }
        let views: Arc<[View]> =
            items.iter().map(|&(var, offset)| self.listed_view(var) + offset).collect();
        // With many values to each item, bounds find most of what the matching would, and sooner.
        if items.iter().any(|item| self.size(item.0) >= 2 * items.len() as u64) {
            self.engine.post(HallIntervals::new(views.clone()), self.guard);
        }
        self.engine.post(Matching::new(views, &self.engine.store), self.guard);
    }

    /// Finds variables that differ pair by pair. Where rules can be switched off, a clique needs all of its pairs on.
    pub(super) fn count_in_cliques(&mut self) {
        let mut pairs = BTreeMap::new();
        for constraint in &self.flat.constraints {
            if let Constraint::Linear(Linear { terms, test: Test::NotEqual, bound: 0 }, condition) =
                constraint
                && let [(1, x), (-1, y)] = terms[..]
                && condition.is_none_or(|atom| self.flat.switches.contains(&atom.var))
            {
                pairs.entry((x, y)).or_insert(*condition);
            }
        }
        for clique in cliques(self.variables.len(), &Vec::from_iter(pairs.keys().copied())) {
            // Counting helps only where the values are nearly used up.
            if !self.try_listing(clique.iter().copied(), 2 * clique.len() as u64)
                || clique.iter().any(|&var| self.size(var) > 2 * clique.len() as u64)
            {
                continue;
            }
            let conditions = clique
                .iter()
                .flat_map(|&x| clique.iter().map(move |&y| (x, y)))
                .filter_map(|pair| *pairs.get(&pair)?);
            let conditions = conditions.map(|atom| self.lit(atom)).collect();
            self.guard = self.conjunction(conditions);
            let items: Vec<Item> = clique.into_iter().map(|var| (var, 0)).collect();
            let takers = self.takers(&items);
            self.count_values(&items, &takers);
            self.guard = Lit::TRUE;
        }
    }

    pub(super) fn circuit(&mut self, next: &[Item]) {
        let next: Arc<[View]> =
            next.iter().map(|&(var, offset)| self.listed_view(var) + offset).collect();
        let circuit = (self.engine.propagators(), next.clone());
        self.engine.circuits.extend((self.guard == Lit::TRUE).then_some(circuit));
        self.engine.post(NoSubtours::new(next.clone()), self.guard);
        self.engine.post(Connected::new(next), self.guard);
    }

    pub(super) fn inverse(&mut self, sides: &[Vec<Item>; 2]) {
        sides.iter().flatten().for_each(|item| self.list(item.0));
        for [from, to] in [[&sides[0], &sides[1]], [&sides[1], &sides[0]]] {
            for (place, &(var, offset)) in (0..).zip(from) {
                for value in self.domain(var).iter() {
                    let (other, shift) = to[(value + offset) as usize];
                    let (there, back) = (self.equal(var, value), self.equal(other, place - shift));
                    self.implies(there, back);
                }
            }
        }
    }

    pub(super) fn cardinality(&mut self, items: &[VarId], counts: &[(i64, VarId)]) {
        self.try_listing(items.iter().copied(), tuning::SMALL_DOMAIN.max(4 * counts.len() as u64));
        for &(value, count) in counts {
            let mut sum = self.inequality(&[(-1, count)], 0);
            sum.terms.extend(items.iter().map(|&item| (1, Summand::Lit(self.equal(item, value)))));
            self.equation(sum, self.guard);
        }
    }

    /// Gives the count of each value a variable, and makes those add up to the number of items.
    pub(super) fn tie_counts(&mut self, cover: Vec<Vec<Count>>) {
        let items = cover[0][0].indicators.len() as i64;
        let mut totals = Inequality { terms: Vec::new(), bound: items.into() };
        for counts in cover {
            let total = self.engine.add_integer(&Ranges::between(0, items));
            let mut sum = self
                .inequality(&Vec::from_iter(counts[0].indicators.iter().map(|&var| (1, var))), 0);
            sum.add_view(-1, total);
            self.equation(sum, Lit::TRUE);
            for Count { factor, rest, .. } in counts {
                let mut sum = self.inequality(&rest.terms, rest.bound);
                sum.add_view(factor.into(), total);
                match rest.test {
                    Test::Equal => self.equation(sum, Lit::TRUE),
                    Test::AtMost => self.engine.post_inequality(sum, Lit::TRUE),
                    _ => {}
                }
            }
            totals.add_view(1, total);
        }
        self.equation(totals, Lit::TRUE);
    }

    /// While no pair has risen, the next may not fall.
    pub(super) fn lex(&mut self, pairs: &[[VarId; 2]], may_tie: bool) {
        let mut is_level = self.guard;
        for &[x, y] in pairs {
            let (rises, stays_level) = (self.engine.add_boolean(), self.engine.add_boolean());
            self.at_most(&[(1, x), (-1, y)], 0, is_level);
            self.at_most(&[(1, x), (-1, y)], -1, rises);
            self.clause([!is_level, rises, stays_level].map(Fact::Lit));
            self.engine.post_clause([!stays_level, is_level].map(Fact::Lit));
            self.engine.post_clause([!rises, is_level].map(Fact::Lit));
            self.engine.post_clause([!rises, !stays_level].map(Fact::Lit));
            self.at_most(&[(-1, x), (1, y)], 0, stays_level);
            is_level = stays_level;
        }
        if !may_tie {
            self.clause([Fact::Lit(!is_level)]);
        }
    }
}
