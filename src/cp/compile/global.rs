//! The propagators for global constraints, where the choice depends on the domains.

use std::sync::Arc;

use super::Compiler;
use super::counts::Count;
use crate::cp::propagators::Cost;
use crate::cp::propagators::clause::Clause;
use crate::cp::propagators::cumulative::Timetable;
use crate::cp::propagators::disjunctive::Disjunctive;
use crate::cp::propagators::energy::Energy;
use crate::cp::propagators::hall::Hall;
use crate::cp::propagators::matching::Matching;
use crate::cp::propagators::table::{Index, Table};
use crate::encode::flat::{Linear, Task, Test};
use crate::problem::model::{Ranges, VarId};

impl Compiler {
    /// Adds the counting arguments for items that are already kept different.
    pub(super) fn count_values(&mut self, items: &[(VarId, i64)]) {
        if items.len() < 3 {
            return;
        }
        let matching = Matching::new(items, &self.store);
        // With many values to each item, bounds find most of what the matching would, and sooner.
        let is_wide = |&(var, _): &(VarId, i64)| self.store.size(var) >= 2 * items.len() as u64;
        if matching.is_none() || items.iter().any(is_wide) {
            self.add(Hall::new(items));
        }
        if let Some(matching) = matching {
            self.add(matching);
        }
    }

    /// Gives the count of each value a variable, and makes those add up to the number of items.
    pub(super) fn tie_counts(&mut self, cover: Vec<Vec<Count>>) {
        let items = cover[0][0].indicators.len() as i64;
        let mut totals = Vec::new();
        for counts in cover {
            let total = self.store.add(&Ranges::between(0, items));
            let terms = counts[0].indicators.iter().map(|&var| (1, var)).chain([(-1, total)]);
            self.linear(Linear { terms: terms.collect(), test: Test::Equal, bound: 0 }, None);
            for Count { factor, mut rest, .. } in counts {
                rest.terms.push((factor, total));
                self.linear(rest, None);
            }
            totals.push((1, total));
        }
        self.linear(Linear { terms: totals, test: Test::Equal, bound: items }, None);
    }

    pub(super) fn resource(&mut self, tasks: &[Task], capacity: VarId) {
        let (least, most) = self.store.bounds(capacity);
        let is_large = |task: &Task| self.store.min(task.demand) > most / 2;
        let large: Vec<Task> = tasks.iter().copied().filter(is_large).collect();
        let each_fits = tasks.iter().all(|task| self.store.max(task.demand) <= least);
        if large.len() == tasks.len() && each_fits {
            return self.add(Disjunctive::new(large, Cost::Dear));
        }
        self.add(Timetable::new(tasks.to_vec(), capacity));
        if large.len() > 1 {
            self.add(Disjunctive::new(large, Cost::Optional));
        }
        if tasks.len() <= Energy::MOST_TASKS {
            self.add(Energy::new(tasks.to_vec(), capacity));
        }
    }

    pub(super) fn table(&mut self, scope: Vec<VarId>, index: Arc<Index>) {
        if scope
            .iter()
            .enumerate()
            .any(|(column, &var)| self.store.keep(var, &index.values(column)).is_err())
        {
            return self.add(Clause(Vec::new()));
        }
        let table = Table::new(scope, index, &mut self.store);
        self.add(table);
    }
}
