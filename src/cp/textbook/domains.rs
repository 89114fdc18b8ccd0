//! The domains as the textbook shows them: the problem's own variables, each with any set of values.

use crate::problem::model::{Ranges, VarId};

#[derive(Clone)]
pub(crate) struct Domains {
    /// None is empty.
    domains: Vec<Ranges>,
    log: Vec<(VarId, Ranges)>,
    marks: Vec<usize>,
}

impl Domains {
    pub(super) fn new(domains: Vec<Ranges>) -> Self {
        Self { domains, log: Vec::new(), marks: Vec::new() }
    }

    pub(super) fn variables(&self) -> usize {
        self.domains.len()
    }

    pub(crate) fn ranges(&self, var: VarId) -> &Ranges {
        &self.domains[var]
    }

    pub(super) fn bounds(&self, var: VarId) -> (i64, i64) {
        self.domains[var].bounds().unwrap_or_default()
    }

    pub(super) fn is_fixed(&self, var: VarId) -> bool {
        matches!(self.domains[var].runs(), [(low, high)] if low == high)
    }

    /// Keeps only these values. If none would be left, it changes nothing and returns false.
    pub(super) fn keep(&mut self, var: VarId, values: &Ranges) -> bool {
        let kept = self.domains[var].intersection(values);
        let is_possible = !kept.is_empty();
        if is_possible && kept != self.domains[var] {
            let old = std::mem::replace(&mut self.domains[var], kept);
            self.log.extend((!self.marks.is_empty()).then_some((var, old)));
        }
        is_possible
    }

    pub(super) fn push(&mut self) {
        self.marks.push(self.log.len());
    }

    pub(super) fn pop(&mut self) {
        let mark = self.marks.pop().unwrap_or(0);
        self.log.drain(mark..).rev().for_each(|(var, domain)| self.domains[var] = domain);
    }
}
