//! Propagation as the textbook has it: a queue of arcs, each of which prunes one variable by one rule.

use std::collections::VecDeque;
use std::sync::Arc;

use super::domains::Domains;
use super::event::{ArcId, Event, Observer};
use super::support::Support;
use crate::base::{Buckets, Budget, Error, Result, limits};
use crate::problem::model::{Problem, Ranges, VarId};

/// How much is inferred between two splits. The methods differ only in which arcs they queue.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Inference {
    /// The rules are checked once every variable has a value.
    GenerateAndTest,
    /// A rule is checked once its variables have values.
    Backtracking,
    /// A rule prunes its last variable that has no value.
    ForwardChecking,
    #[default]
    ArcConsistency,
}

/// Refuses too many arcs, given those of each rule, before any is built.
pub(crate) fn check_arcs(mut rules: impl Iterator<Item = usize>) -> Result<()> {
    let left = rules.try_fold(limits::WATCHED_ARCS, |left, arcs| left.checked_sub(arcs as u64));
    let refusal =
        || Error::input(limits::too_many("arcs to take one by one", limits::WATCHED_ARCS));
    left.map(drop).ok_or_else(refusal)
}

/// How a step ended.
pub(super) enum Revision {
    Revised,
    NoneLeft,
    /// With two variables of the rule, if it has any.
    Failed(Option<[VarId; 2]>),
}

struct Layout {
    /// Rule by rule.
    arcs: Vec<ArcId>,
    /// For each rule and one more, its first arc.
    firsts: Vec<usize>,
    by_variable: Buckets<usize>,
}

#[derive(Clone)]
pub(super) struct Arcs {
    inference: Inference,
    layout: Arc<Layout>,
    /// One for each rule; a wish has none.
    supports: Vec<Option<Support>>,
    queue: VecDeque<usize>,
    is_waiting: Vec<bool>,
    /// What rules the problem out before any arc is tried.
    fault: Option<Event>,
}

impl Arcs {
    pub(super) fn new(
        problem: &Problem,
        inference: Inference,
        domains: &Domains,
        budget: &Budget,
    ) -> Result<Self> {
        let (mut arcs, mut firsts, mut supports) = (Vec::new(), vec![0], Vec::new());
        let mut fault = (0..problem.variables())
            .find(|&var| problem.domain(var).len() == 0)
            .map(Event::Wipeout);
        for (index, rule) in problem.rules().iter().enumerate() {
            let support =
                rule.weight.is_none().then(|| Support::new(problem, rule, budget)).transpose()?;
            if support
                .as_ref()
                .is_some_and(|support| support.scope.is_empty() && !support.can_hold())
            {
                fault = fault.or(Some(Event::Violated { rule: index }));
            }
            arcs.extend(
                support
                    .iter()
                    .flat_map(|support| &support.scope)
                    .map(|&var| ArcId { rule: index, var }),
            );
            firsts.push(arcs.len());
            supports.push(support);
        }
        let by_variable = Buckets::new(
            problem.variables(),
            arcs.iter().enumerate().map(|(index, arc)| (arc.var, index)),
        );
        let (count, layout) = (arcs.len(), Arc::new(Layout { arcs, firsts, by_variable }));
        let mut network = Self {
            inference,
            layout,
            supports,
            queue: VecDeque::new(),
            is_waiting: vec![false; count],
            fault,
        };
        (0..count).for_each(|arc| network.offer(arc, domains, &mut ()));
        Ok(network)
    }

    pub(super) fn degrees(&self) -> Vec<f32> {
        (0..self.layout.by_variable.keys())
            .map(|var| self.layout.by_variable[var].len() as f32)
            .collect()
    }

    pub(super) fn waiting(&self) -> impl Iterator<Item = ArcId> + '_ {
        self.queue.iter().map(|&arc| self.layout.arcs[arc])
    }

    fn of_rule(&self, rule: usize) -> std::ops::Range<usize> {
        self.layout.firsts[rule]..self.layout.firsts[rule + 1]
    }

    /// Puts an arc at the front of the queue, if there is such an arc.
    pub(super) fn prefer(&mut self, wanted: ArcId) -> bool {
        let arcs = if wanted.rule < self.supports.len() { self.of_rule(wanted.rule) } else { 0..0 };
        let Some(arc) = arcs.into_iter().find(|&arc| self.layout.arcs[arc] == wanted) else {
            return false;
        };
        self.queue.retain(|&other| other != arc);
        self.queue.push_front(arc);
        self.is_waiting[arc] = true;
        true
    }

    /// The queue, for [`restore`](Self::restore).
    pub(super) fn saved(&self) -> Vec<usize> {
        self.queue.iter().copied().collect()
    }

    pub(super) fn restore(&mut self, saved: &[usize], observer: &mut impl Observer) {
        saved.iter().for_each(|&arc| self.enqueue(arc, observer));
    }

    fn enqueue(&mut self, arc: usize, observer: &mut impl Observer) {
        if !std::mem::replace(&mut self.is_waiting[arc], true) {
            self.queue.push_back(arc);
            observer.see(Event::Requeue(self.layout.arcs[arc]));
        }
    }

    pub(super) fn clear(&mut self) {
        self.queue.drain(..).for_each(|arc| self.is_waiting[arc] = false);
    }

    /// The weaker methods take an all-different as its pairs, or they would wait for its last variable.
    fn goes_by_pairs(&self, rule: usize) -> bool {
        matches!(self.inference, Inference::Backtracking | Inference::ForwardChecking)
            && self.supports[rule].as_ref().is_some_and(Support::is_pairwise)
    }

    /// Queues the arc if the method would look at it now. A rule that is only checked needs one arc.
    fn offer(&mut self, arc: usize, domains: &Domains, observer: &mut impl Observer) {
        let all = self.of_rule(self.layout.arcs[arc].rule);
        let mut open = all.clone().filter(|&other| !domains.is_fixed(self.layout.arcs[other].var));
        let is_due = match self.inference {
            _ if self.goes_by_pairs(self.layout.arcs[arc].rule) => {
                let is_fixed = |arc: usize| domains.is_fixed(self.layout.arcs[arc].var);
                (is_fixed(arc) || self.inference == Inference::ForwardChecking)
                    && all.clone().any(|other| other != arc && is_fixed(other))
            }
            Inference::ArcConsistency => true,
            Inference::ForwardChecking => {
                open.next().unwrap_or(all.end - 1) == arc && open.next().is_none()
            }
            Inference::Backtracking => arc == all.end - 1 && open.next().is_none(),
            Inference::GenerateAndTest => {
                arc == all.end - 1
                    && (0..domains.variables()).rev().all(|var| domains.is_fixed(var))
            }
        };
        if is_due {
            self.enqueue(arc, observer);
        }
    }

    /// Queues the arcs that a change to the variable may have made inconsistent, but for those of one rule.
    pub(super) fn wake(
        &mut self,
        var: VarId,
        except: Option<usize>,
        domains: &Domains,
        observer: &mut impl Observer,
    ) {
        let layout = self.layout.clone();
        if self.inference == Inference::GenerateAndTest {
            return (0..layout.arcs.len()).for_each(|arc| self.offer(arc, domains, observer));
        }
        for &own in &layout.by_variable[var] {
            let (rule, by_pairs) =
                (layout.arcs[own].rule, self.goes_by_pairs(layout.arcs[own].rule));
            let is_news = if by_pairs { domains.is_fixed(var) } else { Some(rule) != except };
            if !is_news {
                continue;
            }
            for arc in self.of_rule(rule) {
                let is_affected = match self.inference {
                    Inference::ArcConsistency => arc != own,
                    _ => !by_pairs || arc == own || !domains.is_fixed(layout.arcs[arc].var),
                };
                if is_affected {
                    self.offer(arc, domains, observer);
                }
            }
        }
    }

    /// Revises the next arc.
    pub(super) fn step(&mut self, domains: &mut Domains, observer: &mut impl Observer) -> Revision {
        if let Some(fault) = self.fault {
            observer.see(fault);
            return Revision::Failed(None);
        }
        let Some(index) = self.queue.pop_front() else { return Revision::NoneLeft };
        self.is_waiting[index] = false;
        let (arc, all) = (self.layout.arcs[index], self.of_rule(self.layout.arcs[index].rule));
        observer.see(Event::Select(arc));
        let (place, by_pairs) = (index - all.start, self.goes_by_pairs(arc.rule));
        let Some(support) = &mut self.supports[arc.rule] else { return Revision::Revised };
        let (supported, is_exact) =
            match by_pairs.then(|| support.unclashing(place, domains)).flatten() {
                Some(values) => (values, true),
                None => support.supported(place, domains),
            };
        let removed = domains.ranges(arc.var).intersection(&supported.complement());
        removed
            .runs()
            .iter()
            .for_each(|&(low, high)| observer.see(Event::Remove { arc, low, high }));
        observer.see(Event::Revised { arc, is_exact });
        if !domains.keep(arc.var, &supported) {
            observer.see(Event::Wipeout(arc.var));
            let other =
                self.layout.arcs[if index == all.start { all.end - 1 } else { all.start }].var;
            return Revision::Failed(Some([arc.var, other]));
        }
        if !removed.is_empty() {
            // Bounds alone may have left a last value that the rule does not allow.
            self.wake(arc.var, is_exact.then_some(arc.rule), domains, observer);
        }
        if !is_exact && !removed.is_empty() {
            self.offer(index, domains, observer);
        }
        Revision::Revised
    }

    /// How many values the variable's neighbours keep once it has this one.
    pub(super) fn options_left(&mut self, var: VarId, value: i64, domains: &mut Domains) -> u64 {
        let mut left: u64 = 0;
        domains.push();
        if domains.keep(var, &Ranges::between(value, value)) {
            for rule in self.layout.by_variable[var].iter().map(|&arc| self.layout.arcs[arc].rule) {
                let Some(support) = &mut self.supports[rule] else { continue };
                (0..support.scope.len()).for_each(|place| {
                    left = left.saturating_add(support.supported(place, domains).0.len())
                });
            }
        }
        domains.pop();
        left
    }
}
