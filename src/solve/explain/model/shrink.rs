//! Shrinks a refuted set of rules until it needs every one, steering for a small set.
//!
//! Deleting rules one by one tends to cut into a small conflict and be left with a large, hard one.
//! So whole written rules go first, then whole variables from the fringe of the network inwards,
//! and only then single repetitions. Each "no" also drops the rules that its core lacks. A hard question is put off until the set is smaller.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashSet;

use super::question::{Answer, Questions};
use super::rotation::rotate;
use crate::base::Result;

/// The effort for a question in the first round, and how it grows with each round.
const FIRST_EFFORT: u64 = 100;
const GROWTH: u64 = 4;
/// After this many groups in a row that were too hard, the effort is too low to go on with.
const PATIENCE: usize = 8;

pub(super) struct Shrinker<'a> {
    questions: &'a Questions<'a>,
    /// Always refuted, and in increasing order.
    pub(super) set: Vec<usize>,
    /// The rules without which the set has a solution.
    needed: Vec<bool>,
    /// The groups without which it has one, so that a later round does not ask again.
    kept: FxHashSet<Vec<usize>>,
    effort: u64,
}

impl<'a> Shrinker<'a> {
    pub(super) fn new(questions: &'a Questions<'a>) -> Self {
        Self {
            questions,
            set: questions.hard.clone(),
            needed: vec![false; questions.scopes.len()],
            kept: FxHashSet::default(),
            effort: FIRST_EFFORT,
        }
    }

    /// False means that the budget was spent before the set was minimal.
    pub(super) fn run(&mut self) -> Result<bool> {
        while !self.set.iter().all(|&rule| self.needed[rule]) {
            if self.questions.options.budget.is_spent() {
                return Ok(false);
            }
            for groups in [Self::by_line, Self::by_variable, Self::singly] {
                if !self.delete(groups(self))? {
                    break;
                }
            }
            self.effort = self.effort.saturating_mul(GROWTH);
        }
        Ok(true)
    }

    /// The written rules, those that touch the most first.
    fn by_line(&self) -> Vec<Vec<usize>> {
        let Questions { problem, scopes, .. } = self.questions;
        let same_line = |a: &usize, b: &usize| problem.rules()[*a].line == problem.rules()[*b].line;
        let mut groups: Vec<_> = self.set.chunk_by(same_line).map(<[usize]>::to_vec).collect();
        groups.retain(|group| group.len() > 1);
        groups.sort_by_cached_key(|group| {
            Reverse(group.iter().map(|&rule| scopes[rule].len()).sum::<usize>())
        });
        groups
    }

    /// Each variable's rules. The next variable is always the one that would have the fewest left.
    fn by_variable(&self) -> Vec<Vec<usize>> {
        let scopes = &self.questions.scopes;
        let mut rules_on = vec![Vec::new(); self.questions.problem.variables()];
        for &rule in &self.set {
            scopes[rule].iter().for_each(|&var| rules_on[var].push(rule));
        }
        let mut degrees: Vec<usize> = rules_on.iter().map(Vec::len).collect();
        let mut queue: BinaryHeap<_> = degrees.iter().copied().zip(0..).map(Reverse).collect();
        let (mut groups, mut is_peeled) = (Vec::new(), vec![false; scopes.len()]);
        while let Some(Reverse((_, var))) = queue.pop() {
            let group: Vec<usize> = std::mem::take(&mut rules_on[var]);
            for &rule in &group {
                if !std::mem::replace(&mut is_peeled[rule], true) {
                    for &other in &scopes[rule] {
                        degrees[other] -= 1;
                        queue.push(Reverse((degrees[other], other)));
                    }
                }
            }
            groups.extend((!group.is_empty()).then_some(group));
        }
        groups
    }

    fn singly(&self) -> Vec<Vec<usize>> {
        self.set.iter().rev().map(|&rule| vec![rule]).collect()
    }

    /// Deletes the groups that the set can spare, in batches that double and halve. False means
    /// that it gave up.
    fn delete(&mut self, mut groups: Vec<Vec<usize>>) -> Result<bool> {
        let (mut batch, mut too_hard) = (1, 0);
        groups.reverse();
        loop {
            groups.retain_mut(|group| {
                group.retain(|rule| self.set.binary_search(rule).is_ok());
                let is_needed = group.iter().any(|&rule| self.needed[rule]);
                !(group.is_empty() || is_needed || self.kept.contains(group))
            });
            if groups.is_empty() {
                return Ok(true);
            } else if too_hard == PATIENCE || self.questions.options.budget.is_spent() {
                return Ok(false);
            }
            batch = groups.len().min(batch);
            let gone: FxHashSet<_> = groups[groups.len() - batch..].iter().flatten().collect();
            let rest: Vec<_> = self.set.iter().copied().filter(|r| !gone.contains(r)).collect();
            match self.questions.ask(&rest, self.questions.options, self.effort)? {
                Answer::Refuted(core) => {
                    (self.set, batch, too_hard) = (core, 2 * batch, 0);
                    continue;
                }
                Answer::Solution(values) => {
                    rotate(self.questions, &self.set, values, &mut self.needed);
                    if batch == 1 {
                        self.kept.extend(groups.pop());
                        too_hard = 0;
                    }
                }
                Answer::Unknown if batch == 1 => {
                    groups.pop();
                    too_hard += 1;
                }
                Answer::Unknown => {}
            }
            batch = (batch / 2).max(1);
        }
    }
}
