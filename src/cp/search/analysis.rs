//! Conflict analysis: from facts that cannot all hold, to a clause that would have avoided the conflict.
//!
//! A fact is held as the position of the event that made it true and, for a bound, how much of it is
//! needed. So two bounds of one variable merge, and an explanation is asked only for what is needed.

use super::Solver;
use crate::cp::literal::{Fact, Lit};
use crate::cp::store::{Meaning, Reason, Store};
use crate::cp::tuning;

const NOTHING: i64 = i64::MIN;

/// What is known of one event.
#[derive(Clone, Copy)]
struct Mark {
    /// The bound that the conflict needs of it; 0 for a literal.
    needed: i64,
    /// The bound that is known to follow from the other facts.
    implied: i64,
    is_essential: bool,
}

const UNMARKED: Mark = Mark { needed: NOTHING, implied: NOTHING, is_essential: false };

#[derive(Clone, Default)]
pub(super) struct Analysis {
    marks: Vec<Mark>,
    touched: Vec<u32>,
    /// The positions of the facts from earlier levels.
    earlier: Vec<u32>,
    pub(super) facts: Vec<Fact>,
    /// For each level, the last conflict whose clause had it.
    levels: Vec<u64>,
    stamp: u64,
    pub(super) clause: Vec<Lit>,
}

/// The event that made a fact true, and how much of it the fact is.
#[inline]
pub(super) fn locate(fact: Fact, store: &Store) -> (usize, i64) {
    let fact = if let Fact::Lit(lit) = fact { store.fact(lit) } else { fact };
    (store.position(fact), if let Fact::AtLeast(_, value) = fact { value } else { 0 })
}

#[inline]
fn fact_of(position: usize, value: i64, store: &Store) -> Fact {
    match store.fact_at(position) {
        Fact::AtLeast(side, _) => Fact::AtLeast(side, value),
        literal => literal,
    }
}

impl Analysis {
    #[inline]
    fn mark(&mut self, position: usize) -> &mut Mark {
        self.touched.push(position as u32);
        &mut self.marks[position]
    }

    fn clear(&mut self) {
        self.touched.drain(..).for_each(|position| self.marks[position as usize] = UNMARKED);
        self.earlier.clear();
        self.facts.clear();
    }

    /// The number of distinct levels among these positions, which are also stamped.
    fn glue(&mut self, positions: impl Iterator<Item = usize>, store: &Store) -> u32 {
        self.stamp += 1;
        self.levels.resize(self.levels.len().max(store.level() + 1), 0);
        let is_new = |&position: &usize| {
            std::mem::replace(&mut self.levels[store.trail[position].level as usize], self.stamp)
                != self.stamp
        };
        positions.filter(is_new).count() as u32
    }
}

impl Solver {
    fn begin_analysis(&mut self) {
        let length = self.analysis.marks.len().max(self.engine.store.trail.len());
        self.analysis.marks.resize(length, UNMARKED);
    }

    /// Marks the facts that have been gathered, and says how many new ones lie from `start` on.
    #[inline]
    fn absorb(&mut self, start: usize) -> usize {
        let (horizon, store, analysis, mut count) =
            (self.engine.store.horizon(), &self.engine.store, &mut self.analysis, 0);
        let ticks = 8 * analysis.facts.len() as u64;
        while let Some(fact) = analysis.facts.pop() {
            let (position, value) = locate(fact, store);
            if position < horizon {
                continue;
            } else if analysis.marks[position].needed == NOTHING {
                analysis.touched.push(position as u32);
                if position >= start { count += 1 } else { analysis.earlier.push(position as u32) }
            }
            let needed = &mut analysis.marks[position].needed;
            *needed = value.max(*needed);
        }
        self.engine.charge(ticks);
        count
    }

    /// Notes that a fact has been in a conflict.
    #[inline]
    pub(super) fn bump(&mut self, fact: Fact) {
        let (store, activity) = (&self.engine.store, &mut self.activity);
        let (lit, side) = match fact {
            Fact::AtLeast(side, value) => (store.find_literal(side, value).ok(), Some(side)),
            Fact::Lit(lit) => match store.meaning(lit.var()) {
                Meaning::Nothing => (Some(lit), None),
                Meaning::Equal(side, _) | Meaning::AtLeast(side, _) => (Some(lit), Some(side)),
            },
        };
        lit.into_iter().for_each(|lit| activity.bump(lit.var()));
        side.into_iter().for_each(|side| activity.integers[side.var()] += activity.increment);
    }

    /// After a failure, leaves a clause in the analysis, and gives its glue and the level to go back to.
    /// There the clause implies its first literal, and its second is the last to become false.
    /// `None` means that the failure rests on the root alone.
    pub(super) fn analyse(&mut self) -> Option<(u32, usize)> {
        self.begin_analysis();
        self.engine.explain_failure(&mut self.analysis.facts);
        self.engine.note_failure();
        let store = &self.engine.store;
        // A propagator that was skipped may find a failure of an earlier level.
        let latest =
            self.analysis.facts.iter().map(|&fact| locate(fact, store).0).max().unwrap_or(0);
        if latest < self.engine.store.horizon() {
            self.analysis.clear();
            return None;
        }
        let start = store.start(store.trail[latest].level as usize);
        let (mut open, mut position) = (self.absorb(start), latest + 1);
        loop {
            position =
                self.analysis.marks[..position].iter().rposition(|mark| mark.needed != NOTHING)?;
            if open == 1 {
                break;
            }
            let fact = fact_of(
                position,
                std::mem::replace(&mut self.analysis.marks[position].needed, NOTHING),
                &self.engine.store,
            );
            let reason = self.engine.store.trail[position].reason;
            self.engine.explain(reason, fact, position, &mut self.analysis.facts);
            self.engine.note_step(reason, fact, position);
            self.bump(fact);
            if let Reason::Clause(clause) = reason {
                self.reward(clause);
            }
            open += self.absorb(start);
            open -= 1;
        }
        Some(self.conclude(position))
    }

    /// Makes a clause of the unique implication point and the earlier facts that the others do not imply.
    fn conclude(&mut self, point: usize) -> (u32, usize) {
        let mut kept = std::mem::take(&mut self.analysis.earlier);
        self.analysis.glue(kept.iter().map(|&position| position as usize), &self.engine.store);
        kept.sort_unstable();
        kept.retain(|&position| {
            let (position, needed) =
                (position as usize, self.analysis.marks[position as usize].needed);
            let is_implied = self.is_implied(position, needed, 0);
            if is_implied {
                self.bump(fact_of(position, needed, &self.engine.store));
            }
            !is_implied
        });
        kept.push(point as u32);
        self.drop_weaker_bounds(&mut kept);
        kept.reverse();
        let glue =
            self.analysis.glue(kept.iter().map(|&position| position as usize), &self.engine.store);
        self.analysis.clause.clear();
        for &position in &kept {
            let fact = fact_of(
                position as usize,
                self.analysis.marks[position as usize].needed,
                &self.engine.store,
            );
            let lit = self.literal(fact);
            self.bump(lit.into());
            self.analysis.clause.push(!lit);
        }
        let level = kept.get(1).map_or(self.engine.store.root, |&position| {
            self.engine.store.trail[position as usize].level as usize
        });
        self.engine.charge(100 + 40 * kept.len() as u64);
        self.analysis.earlier = kept;
        self.analysis.clear();
        (glue, level)
    }

    /// Of two bounds of one side, the later says more; and a bound says that the values beyond it are gone.
    fn drop_weaker_bounds(&mut self, kept: &mut Vec<u32>) {
        let (store, marks) = (&self.engine.store, &self.analysis.marks);
        let bound = |&position: &u32| match fact_of(
            position as usize,
            marks[position as usize].needed,
            store,
        ) {
            Fact::AtLeast(side, value) => Some((side, -value)),
            Fact::Lit(_) => None,
        };
        let mut bounds: Vec<_> = kept.iter().filter_map(bound).collect();
        if bounds.is_empty() {
            return;
        }
        bounds.sort_unstable();
        let strongest = |side| {
            bounds
                .get(bounds.partition_point(|bound| bound.0 < side))
                .filter(|bound| bound.0 == side)
                .map_or(NOTHING, |bound| -bound.1)
        };
        let point = kept[kept.len() - 1];
        kept.retain(|&position| match (store.trail[position as usize], bound(&position)) {
            _ if position == point => true,
            (_, Some((side, value))) => -value == strongest(side),
            (event, _) if event.loser() > 0 => match store.meaning(event.lit.var()) {
                Meaning::Equal(side, value) => {
                    strongest(side) <= value && strongest(-side) <= -value
                }
                _ => true,
            },
            _ => true,
        });
    }

    /// Whether this much of an event follows from the earlier facts of the clause.
    fn is_implied(&mut self, position: usize, value: i64, depth: usize) -> bool {
        let (horizon, event) = (self.engine.store.horizon(), self.engine.store.trail[position]);
        if matches!(event.reason, Reason::Given | Reason::Decisions)
            || depth > tuning::MINIMISATION_DEPTH
            || !self.engine.is_cheap(event.reason)
        {
            return false;
        }
        let (fact, first) =
            (fact_of(position, value, &self.engine.store), self.analysis.facts.len());
        self.engine.explain(event.reason, fact, position, &mut self.analysis.facts);
        let mut follows = true;
        for place in first..self.analysis.facts.len() {
            let (cause, value) = locate(self.analysis.facts[place], &self.engine.store);
            let mark = self.analysis.marks[cause];
            self.engine.charge(6);
            if cause < horizon || mark.needed.max(mark.implied) >= value {
                continue;
            }
            let has_company = self.analysis.levels[self.engine.store.trail[cause].level as usize]
                == self.analysis.stamp;
            follows = has_company && !mark.is_essential && self.is_implied(cause, value, depth + 1);
            if !follows {
                self.analysis.mark(cause).is_essential = true;
                break;
            }
        }
        self.analysis.facts.truncate(first);
        if follows {
            self.analysis.mark(position).implied = value;
            self.engine.note_step(event.reason, fact, position);
        }
        follows
    }

    /// The levels whose decisions together imply a fact that holds.
    pub(super) fn levels_behind(&mut self, fact: Fact) -> Vec<usize> {
        self.begin_analysis();
        self.analysis.facts.push(fact);
        let (horizon, mut levels) = (self.engine.store.horizon(), Vec::new());
        self.absorb(0);
        for position in (horizon..self.engine.store.trail.len()).rev() {
            match (self.analysis.marks[position].needed, self.engine.store.trail[position]) {
                (NOTHING, _) => {}
                (_, event) if event.reason == Reason::Given => levels.push(event.level as usize),
                (needed, event) => {
                    let fact = fact_of(position, needed, &self.engine.store);
                    self.engine.explain(event.reason, fact, position, &mut self.analysis.facts);
                    self.absorb(0);
                }
            }
        }
        self.analysis.clear();
        levels
    }
}
