//! Clauses, with two watched literals. A clause of two lives in the watch lists alone.

use crate::base::{Lists, Ticks};
use crate::cp::literal::Lit;
use crate::cp::store::{Pruning, Reason, Store};

/// A clause's place in the arena.
pub(in crate::cp) type ClauseRef = u32;

/// The words before a clause's literals: its length, its glue (0 unless it was learned), its activity,
/// and where the last search for a new watch ended.
const LENGTH: usize = 0;
const GLUE: usize = 1;
const ACTIVITY: usize = 2;
const CURSOR: usize = 3;
const HEADER: usize = 4;
const BINARY: ClauseRef = ClauseRef::MAX;

#[derive(Clone, Copy, Debug)]
struct Watch {
    /// While it is true, the clause need not be looked at.
    blocker: Lit,
    clause: ClauseRef,
}

#[derive(Clone, Default)]
pub(in crate::cp) struct Clauses {
    arena: Vec<u32>,
    /// By the literal that falsifies the watched one.
    watches: Lists<Watch>,
    /// Oldest first. They lie after all the others in the arena.
    pub(in crate::cp) learned: Vec<ClauseRef>,
}

impl Clauses {
    pub(super) fn grow(&mut self, booleans: usize) {
        self.watches.grow(2 * booleans);
    }

    pub(in crate::cp) fn size(&self) -> usize {
        (self.watches.items.len() + self.arena.len()) / 4
    }

    pub(super) fn compact(&mut self) {
        self.watches.compact();
        self.arena.shrink_to_fit();
    }

    /// Adds a clause of two or more, and gives the reason by which it implies the first. It watches the first two.
    pub(in crate::cp) fn add(&mut self, lits: &[Lit], glue: u32) -> Reason {
        debug_assert!(glue > 0 || self.learned.is_empty());
        let clause =
            if lits.len() == 2 && glue == 0 { BINARY } else { self.arena.len() as ClauseRef };
        self.watch(clause, lits[0], lits[1]);
        if clause == BINARY {
            return Reason::Binary(!lits[1], lits[0]);
        }
        self.arena.extend([lits.len() as u32, glue, 0, 2]);
        self.arena.extend(lits.iter().map(|lit| lit.0));
        self.learned.extend((glue > 0).then_some(clause));
        Reason::Clause(clause)
    }

    /// Adds a clause of two for good.
    pub(in crate::cp) fn add_binary(&mut self, [one, other]: [Lit; 2]) -> Reason {
        self.watch(BINARY, one, other);
        Reason::Binary(!other, one)
    }

    fn watch(&mut self, clause: ClauseRef, one: Lit, other: Lit) {
        self.watches.push((!one).index(), Watch { blocker: other, clause });
        self.watches.push((!other).index(), Watch { blocker: one, clause });
    }

    #[inline]
    pub(in crate::cp) fn literals(
        &self,
        clause: ClauseRef,
    ) -> impl ExactSizeIterator<Item = Lit> + Clone + '_ {
        let start = clause as usize + HEADER;
        self.arena[start..start + self.arena[clause as usize + LENGTH] as usize]
            .iter()
            .map(|&code| Lit(code))
    }

    /// The number of levels among a learned clause's literals, when they were fewest.
    pub(in crate::cp) fn glue(&mut self, clause: ClauseRef) -> &mut u32 {
        &mut self.arena[clause as usize + GLUE]
    }

    pub(in crate::cp) fn activity(&self, clause: ClauseRef) -> f32 {
        f32::from_bits(self.arena[clause as usize + ACTIVITY])
    }

    pub(in crate::cp) fn set_activity(&mut self, clause: ClauseRef, activity: f32) {
        self.arena[clause as usize + ACTIVITY] = activity.to_bits();
    }

    pub(in crate::cp) fn is_watched(&self, lit: Lit) -> bool {
        !self.watches.range((!lit).index()).is_empty()
    }

    /// Whether all the clauses that would be visited if the literal became true are satisfied.
    pub(super) fn are_satisfied(&self, lit: Lit, store: &Store) -> bool {
        self.watches[lit.index()].iter().all(|watch| {
            store.is_true(watch.blocker)
                || watch.clause != BINARY
                    && self.literals(watch.clause).any(|lit| store.is_true(lit))
        })
    }

    /// The literals that this one implies by a clause of two.
    pub(in crate::cp) fn implied(&self, lit: Lit) -> impl Iterator<Item = Lit> + '_ {
        self.watches[lit.index()]
            .iter()
            .filter(|watch| watch.clause == BINARY)
            .map(|watch| watch.blocker)
    }

    /// Every clause of three or more, and every learned one.
    pub(in crate::cp) fn long(&self) -> impl Iterator<Item = ClauseRef> + '_ {
        let next =
            |&clause: &usize| Some(clause + HEADER + *self.arena.get(clause + LENGTH)? as usize);
        std::iter::successors(Some(0), next)
            .take_while(|&clause| clause < self.arena.len())
            .map(|clause| clause as ClauseRef)
    }

    /// Deletes some of the learned clauses from the `first` on. None of those may be a reason.
    pub(in crate::cp) fn retain_learned(
        &mut self,
        first: usize,
        mut keep: impl FnMut(&Self, ClauseRef) -> bool,
    ) {
        let Some(&start) = self.learned.get(first) else { return };
        let old = self.learned.split_off(first);
        let mut watched: Vec<Lit> =
            old.iter().flat_map(|&clause| self.literals(clause).take(2)).collect();
        watched.sort_unstable();
        watched.dedup();
        for lit in watched {
            self.watches
                .retain((!lit).index(), |watch| watch.clause < start || watch.clause == BINARY);
        }
        let kept: Vec<usize> = old
            .into_iter()
            .filter(|&clause| keep(self, clause))
            .map(|clause| clause as usize)
            .collect();
        let mut end = start as usize;
        for clause in kept {
            let size = HEADER + self.arena[clause + LENGTH] as usize;
            self.arena.copy_within(clause..clause + size, end);
            self.learned.push(end as ClauseRef);
            self.watch(
                end as ClauseRef,
                Lit(self.arena[end + HEADER]),
                Lit(self.arena[end + HEADER + 1]),
            );
            end += size;
        }
        self.arena.truncate(end);
    }

    /// Visits the clauses that watch the negation of a literal that has become true.
    #[inline]
    pub(super) fn propagate(&mut self, lit: Lit, store: &mut Store) -> Pruning {
        let all = self.watches.range(lit.index());
        store.ticks += 12 + 2 * all.len() as Ticks;
        if all.is_empty() {
            return Ok(());
        }
        let (mut read, mut write, mut pruning) = (all.start, all.start, Ok(()));
        while read < all.end {
            let watch = self.watches.items[read];
            self.watches.items[write] = watch;
            (read, write) = (read + 1, write + 1);
            if store.is_true(watch.blocker) {
                continue;
            }
            pruning = if watch.clause == BINARY {
                store.assign(watch.blocker, Reason::Binary(lit, watch.blocker))
            } else {
                let start = watch.clause as usize;
                let (header, rest) = self.arena[start..].split_at_mut(HEADER);
                let lits = &mut rest[..header[LENGTH] as usize];
                let first = Lit(lits[0] ^ lits[1] ^ (!lit).0);
                store.ticks += 14;
                self.watches.items[write - 1].blocker = first;
                if store.is_true(first) {
                    continue;
                }
                let cursor = header[CURSOR] as usize;
                let is_free = |&code: &u32| !store.is_false(Lit(code));
                let found = (lits[cursor..].iter().position(is_free).map(|place| cursor + place))
                    .or_else(|| lits[2..cursor].iter().position(is_free).map(|place| 2 + place));
                lits[0] = first.0;
                if let Some(place) = found {
                    (header[CURSOR], lits[1], lits[place]) = (place as u32, lits[place], (!lit).0);
                    self.watches.push((!Lit(lits[1])).index(), Watch { blocker: first, ..watch });
                    write -= 1;
                    continue;
                }
                lits[1] = (!lit).0;
                store.ticks += lits.len() as Ticks / 2;
                store.assign(first, Reason::Clause(watch.clause))
            };
            if pruning.is_err() {
                self.watches.items.copy_within(read..all.end, write);
                write += all.end - read;
                break;
            }
        }
        self.watches.truncate(lit.index(), write - all.start);
        pruning
    }
}
