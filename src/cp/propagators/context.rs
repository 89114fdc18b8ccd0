//! All that a propagator can do: read the store, infer a fact for a reason, and keep numbers that backtracking restores.

use std::ops::Deref;
use std::sync::Arc;

use crate::base::Ticks;
use crate::check::Hint;
use crate::cp::engine::Source;
use crate::cp::literal::{Fact, Lit};
use crate::cp::store::{Past, Pruning, Reason, Store};

/// The record of an inference.
#[derive(Clone, Debug)]
pub(in crate::cp) struct Note {
    pub(in crate::cp) owner: u32,
    pub(in crate::cp) facts: (u32, u32),
    /// Whether the owner will add facts when it is asked.
    pub(in crate::cp) is_lazy: bool,
    pub(in crate::cp) hint: Hint,
    /// The inequalities whose sum gives it, if it has no other rule.
    pub(in crate::cp) sum: Option<Arc<[(i128, Source)]>>,
}

/// What propagators keep for as long as a level lasts.
#[derive(Clone, Default)]
pub(in crate::cp) struct Memory {
    pub(in crate::cp) notes: Vec<Note>,
    pub(in crate::cp) facts: Vec<Fact>,
    /// Whether reasons are left out, since no conflict will be analysed.
    pub(in crate::cp) is_silent: bool,
    cells: Vec<u64>,
    log: Vec<(u32, u64)>,
    /// The lengths of the notes, the facts and the log, where each level starts.
    marks: Vec<[u32; 3]>,
}

impl Memory {
    /// The place of the first of some new cells.
    pub(in crate::cp) fn add_cells(&mut self, values: impl IntoIterator<Item = u64>) -> usize {
        let first = self.cells.len();
        self.cells.extend(values);
        first
    }

    #[inline]
    pub(in crate::cp) fn cell(&self, place: usize) -> u64 {
        self.cells[place]
    }

    #[inline]
    pub(in crate::cp) fn open_level(&mut self) {
        self.marks.push([self.notes.len() as u32, self.facts.len() as u32, self.log.len() as u32]);
    }

    #[inline]
    pub(in crate::cp) fn undo(&mut self, level: usize) {
        let [notes, facts, log] = self.marks[level];
        self.marks.truncate(level);
        self.notes.truncate(notes as usize);
        self.facts.truncate(facts as usize);
        self.log
            .drain(log as usize..)
            .rev()
            .for_each(|(cell, value)| self.cells[cell as usize] = value);
    }

    pub(in crate::cp) fn seal(&mut self) {
        self.notes.clear();
        self.facts.clear();
        self.log.clear();
    }
}

/// A reason that several inferences can share.
#[derive(Clone, Copy)]
pub(in crate::cp) struct Cause(Reason);

pub(in crate::cp) struct Context<'a> {
    pub(in crate::cp) store: &'a mut Store,
    pub(in crate::cp) memory: &'a mut Memory,
    pub(in crate::cp) owner: u32,
    /// Those of the triggers that have fired since it last ran; `None` if it must look at everything.
    pub(in crate::cp) tags: Option<&'a [u32]>,
}

impl Deref for Context<'_> {
    type Target = Store;

    #[inline]
    fn deref(&self) -> &Store {
        self.store
    }
}

impl<'a> Context<'a> {
    #[inline]
    fn note(&mut self, hint: Hint, is_lazy: bool, first: usize) -> Cause {
        let facts = (first as u32, self.memory.facts.len() as u32);
        self.store.ticks += 8 + 2 * Ticks::from(facts.1 - facts.0);
        self.memory.notes.push(Note { owner: self.owner, facts, is_lazy, hint, sum: None });
        Cause(Reason::Note(self.memory.notes.len() as u32 - 1))
    }

    /// `explain` adds facts that hold now.
    #[inline]
    pub(in crate::cp) fn cause(
        &mut self,
        hint: Hint,
        explain: impl FnOnce(Past<'_>, &mut Vec<Fact>),
    ) -> Cause {
        let first = self.memory.facts.len();
        if !self.memory.is_silent && self.store.level() > self.store.root {
            explain(self.store.now(), &mut self.memory.facts);
            debug_assert!(self.memory.facts[first..].iter().all(|&fact| self.store.holds(fact)));
        }
        self.note(hint, false, first)
    }

    #[inline]
    pub(in crate::cp) fn infer_from(&mut self, fact: Fact, cause: Cause) -> Pruning {
        self.store.set(fact, cause.0)
    }

    #[inline]
    pub(in crate::cp) fn infer(
        &mut self,
        fact: Fact,
        hint: Hint,
        explain: impl FnOnce(Past<'_>, &mut Vec<Fact>),
    ) -> Pruning {
        if self.holds(fact) {
            return Ok(());
        }
        let cause = self.cause(hint, explain);
        self.infer_from(fact, cause)
    }

    /// The propagator will be given the hint back if the fact is ever to be explained.
    #[inline]
    pub(in crate::cp) fn infer_lazily(&mut self, fact: Fact, hint: Hint) -> Pruning {
        if self.holds(fact) {
            return Ok(());
        }
        let cause = self.note(hint, true, self.memory.facts.len());
        self.infer_from(fact, cause)
    }

    pub(in crate::cp) fn fail(
        &mut self,
        hint: Hint,
        explain: impl FnOnce(Past<'_>, &mut Vec<Fact>),
    ) -> Pruning {
        self.infer(Lit::FALSE.into(), hint, explain)
    }

    pub(in crate::cp) fn cause_by_sum(
        &mut self,
        parts: Arc<[(i128, Source)]>,
        premises: Vec<Fact>,
    ) -> Cause {
        let cause = self.cause(super::PLAIN, |_, facts| facts.extend(premises));
        if let Some(note) = self.memory.notes.last_mut() {
            note.sum = Some(parts);
        }
        cause
    }

    /// The tags that have fired, or else all below `count`.
    #[inline]
    pub(in crate::cp) fn woken(
        &self,
        count: usize,
    ) -> impl Iterator<Item = usize> + Clone + use<'a> {
        let all = if self.tags.is_none() { 0..count } else { 0..0 };
        self.tags.unwrap_or_default().iter().map(|&tag| tag as usize).chain(all)
    }

    #[inline]
    pub(in crate::cp) fn cell(&self, place: usize) -> u64 {
        self.memory.cell(place)
    }

    #[inline]
    pub(in crate::cp) fn set_cell(&mut self, place: usize, value: u64) {
        self.memory
            .log
            .push((place as u32, std::mem::replace(&mut self.memory.cells[place], value)));
    }

    #[inline]
    pub(in crate::cp) fn charge(&mut self, ticks: usize) {
        self.store.ticks += ticks as Ticks;
    }
}
