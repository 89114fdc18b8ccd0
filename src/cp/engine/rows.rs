//! Linear inequalities with positive coefficients, perhaps under a condition. A term can exceed its least
//! value by no more than the slack, which each event updates.

use std::cmp::Reverse;

use super::{Engine, Hook};
use crate::base::{Lists, Ticks};
use crate::cp::inequality::{Inequality, Summand};
use crate::cp::literal::{Fact, Lit, Side};
use crate::cp::store::{Past, Pruning, Reason, Store};

/// Stands for the condition where a reason names a term. A literal is `2 × place`, and an integer one more.
const CONDITION: u32 = u32::MAX;

#[derive(Clone, Copy, Debug)]
struct Integer {
    side: Side,
    coefficient: i64,
    /// Its least value when the row was added, and the most that the term can exceed that by.
    base: i64,
    range: i64,
}

#[derive(Clone, Copy, Debug)]
struct State {
    slack: i64,
    /// No open term has a greater range, so there is nothing to do while the slack is at least this.
    reach: i64,
    /// The literals before this place have values.
    cursor: u32,
}

#[derive(Clone, Copy, Debug)]
struct Row {
    state: State,
    condition: Lit,
    is_queued: bool,
    /// The epoch in which the state was last saved.
    saved: u64,
}

/// A row's terms, each kind by falling range, and its slack when each has its base.
#[derive(Clone, Copy, Debug)]
struct Layout {
    lits: (u32, u32),
    integers: (u32, u32),
    slack: i64,
}

/// What changes while rows are propagated.
#[derive(Clone, Default)]
struct States {
    rows: Vec<Row>,
    /// The rows before `head` have left it.
    queue: Vec<u32>,
    head: usize,
    /// Rows with the cursor, slack and reach to restore. Copying a whole state would stall the processor.
    log: Vec<(u32, u32, i64, i64)>,
    /// The length of the log where each level starts.
    marks: Vec<usize>,
    /// It changes whenever the level does.
    epoch: u64,
}

#[derive(Clone, Default)]
pub(super) struct Rows {
    states: States,
    layouts: Vec<Layout>,
    lits: Vec<(i64, Lit)>,
    integers: Vec<Integer>,
    /// By side: the rows that have it, with its coefficient.
    pub(super) uses: Lists<(u32, i64)>,
    /// The terms of an explanation: the coefficient, how far it is above the root, and the fact.
    causes: Vec<(i64, i64, Fact)>,
}

/// Pushing and perhaps taking back costs less than a branch that cannot be predicted.
#[inline(always)]
fn push_if<T>(list: &mut Vec<T>, item: T, is_wanted: bool) {
    let length = list.len() + usize::from(is_wanted);
    list.push(item);
    list.truncate(length);
}

impl States {
    #[inline(always)]
    fn changed(&mut self, index: u32) -> &mut Row {
        let row = &mut self.rows[index as usize];
        let State { slack, reach, cursor } = row.state;
        push_if(&mut self.log, (index, cursor, slack, reach), row.saved != self.epoch);
        row.saved = self.epoch;
        row
    }

    #[inline(always)]
    fn consume(&mut self, index: u32, amount: i64, store: &Store) {
        let row = self.changed(index);
        row.state.slack -= amount;
        let (State { slack, reach, .. }, condition) = (row.state, row.condition);
        let may_infer = store.is_true(condition) | (slack < 0) & store.is_open(condition);
        let is_due = (slack < reach) & !row.is_queued & may_infer;
        row.is_queued |= is_due;
        push_if(&mut self.queue, index, is_due);
    }
}

impl Rows {
    #[inline]
    pub(super) fn open_level(&mut self) {
        self.states.marks.push(self.states.log.len());
        self.states.epoch += 1;
    }

    #[inline]
    pub(super) fn undo(&mut self, level: usize) {
        let States { rows, queue, head, log, marks, epoch } = &mut self.states;
        for (row, cursor, slack, reach) in log.drain(marks[level]..).rev() {
            rows[row as usize].state = State { slack, reach, cursor };
        }
        marks.truncate(level);
        *epoch += 1;
        queue[std::mem::take(head)..].iter().for_each(|&row| rows[row as usize].is_queued = false);
        queue.clear();
    }

    pub(super) fn seal(&mut self) {
        self.states.log.clear();
    }

    #[inline]
    pub(super) fn next(&mut self) -> Option<u32> {
        let States { rows, queue, head, .. } = &mut self.states;
        if *head > rows.len() + 1000 {
            queue.drain(..std::mem::take(head));
        }
        let row = *queue.get(*head)?;
        (*head, rows[row as usize].is_queued) = (*head + 1, false);
        Some(row)
    }

    /// Takes an amount from a row's slack.
    #[inline]
    pub(super) fn consume(&mut self, index: u32, amount: i64, store: &Store) {
        self.states.consume(index, amount, store);
    }

    /// Takes a side's rise from the slack of each row that has it.
    #[inline(never)]
    pub(super) fn note_rise(&mut self, side: Side, rise: i64, store: &Store) -> Ticks {
        let uses = &self.uses[side.index()];
        for &(row, coefficient) in uses {
            self.states.consume(row, coefficient * rise, store);
        }
        4 * uses.len() as Ticks
    }

    pub(super) fn propagate(&mut self, index: u32, store: &mut Store) -> Pruning {
        let Row { state: State { slack, mut cursor, .. }, condition, .. } =
            self.states.rows[index as usize];
        if slack < 0 {
            return store.assign(!condition, Reason::Row(index, CONDITION));
        } else if !store.is_true(condition) {
            return Ok(());
        }
        let (Layout { lits, integers, .. }, mut reach) = (self.layouts[index as usize], 0);
        store.ticks += 20;
        for &(coefficient, lit) in &self.lits[cursor as usize..lits.1 as usize] {
            store.ticks += 2;
            if store.is_open(lit) {
                if coefficient <= slack {
                    reach = coefficient;
                    break;
                }
                store.assign(!lit, Reason::Row(index, 2 * cursor))?;
            }
            cursor += 1;
        }
        for place in integers.0..integers.1 {
            let Integer { side, coefficient, range, .. } = self.integers[place as usize];
            store.ticks += 3;
            if range <= slack {
                reach = reach.max(range);
                break;
            }
            let low = store.low(side);
            let mut range = coefficient * (-store.low(-side) - low);
            if range > slack {
                let room = if coefficient == 1 { slack } else { slack / coefficient };
                store.raise(-side, -low - room, Reason::Row(index, 2 * place + 1))?;
                range = coefficient * room;
            }
            reach = reach.max(range);
        }
        self.states.changed(index).state = State { slack, reach, cursor };
        Ok(())
    }

    /// Why the row bounds a term as the fact says, with as few and as weak bounds as its slack allows.
    pub(super) fn explain(
        &mut self,
        index: u32,
        term: u32,
        fact: Fact,
        past: Past<'_>,
        facts: &mut Vec<Fact>,
    ) -> Ticks {
        let (Layout { lits, integers, slack }, store) = (self.layouts[index as usize], past.store);
        let mut spare = -slack - 1;
        self.causes.clear();
        for (place, &(coefficient, lit)) in
            (lits.0..).zip(&self.lits[lits.0 as usize..lits.1 as usize])
        {
            if 2 * place == term {
                spare += coefficient;
            } else if past.is_true(lit) {
                spare += coefficient;
                if store.position(lit.into()) >= store.horizon() {
                    self.causes.push((coefficient, 1, lit.into()));
                }
            }
        }
        for place in integers.0..integers.1 {
            let Integer { side, coefficient, base, .. } = self.integers[place as usize];
            if 2 * place + 1 == term {
                spare += coefficient * (crate::cp::View::from(side).bound_in(!fact) - base);
            } else {
                let (low, root) = (past.low(side), store.root_min(side.into()));
                spare += coefficient * (low - base);
                self.causes.extend((low > root).then_some((
                    coefficient,
                    low - root,
                    Fact::AtLeast(side, low),
                )));
            }
        }
        debug_assert!(spare >= 0, "a row is not tight enough for what it inferred");
        facts.extend(
            (term != CONDITION).then_some(Fact::Lit(self.states.rows[index as usize].condition)),
        );
        weaken(&mut self.causes, spare, store, facts);
        (20 + 2 * (lits.1 - lits.0) + 6 * (integers.1 - integers.0)).into()
    }

    pub(super) fn length(&self, index: u32) -> u32 {
        let Layout { lits, integers, .. } = self.layouts[index as usize];
        lits.1 - lits.0 + integers.1 - integers.0
    }

    pub(super) fn len(&self) -> usize {
        self.layouts.len()
    }

    pub(super) fn inequality(&self, index: u32) -> (Inequality, Lit) {
        let Layout { lits, integers, slack } = self.layouts[index as usize];
        let mut inequality = Inequality { terms: Vec::new(), bound: slack.into() };
        for &(coefficient, lit) in &self.lits[lits.0 as usize..lits.1 as usize] {
            inequality.terms.push((coefficient.into(), Summand::Lit(lit)));
        }
        for &Integer { side, coefficient, base, .. } in
            &self.integers[integers.0 as usize..integers.1 as usize]
        {
            inequality.add_view(coefficient.into(), crate::cp::View::from(side) - base);
        }
        (inequality, self.states.rows[index as usize].condition)
    }
}

/// Adds the facts of these causes, after spending what is to spare on leaving some out and lowering others.
/// Each cause has its coefficient, how far its bound is above the root, and that bound.
pub(in crate::cp) fn weaken(
    causes: &mut Vec<(i64, i64, Fact)>,
    mut spare: i64,
    store: &Store,
    facts: &mut Vec<Fact>,
) {
    if causes.iter().any(|cause| cause.0 <= spare) {
        causes.sort_unstable_by_key(|&(coefficient, rise, _)| coefficient * rise);
        causes.retain(|&(coefficient, rise, _)| {
            let is_needed = coefficient * rise > spare;
            spare -= if is_needed { 0 } else { coefficient * rise };
            is_needed
        });
        let is_loose = |cause: &&mut (i64, i64, Fact)| cause.0 <= spare;
        let latest = causes.iter_mut().filter(is_loose).max_by_key(|cause| store.position(cause.2));
        if let Some((coefficient, _, Fact::AtLeast(_, value))) = latest {
            *value -= spare / *coefficient;
        }
    }
    facts.extend(causes.iter().map(|cause| cause.2));
}

impl Engine {
    /// At the root, adds a normalised inequality whose slack and range have 63 bits.
    pub(in crate::cp) fn add_row(&mut self, inequality: &Inequality, condition: Lit) -> u32 {
        let (index, rows, store) = (self.rows.len() as u32, &mut self.rows, &self.store);
        let (first_lit, first_integer) = (rows.lits.len(), rows.integers.len());
        // Events that are yet to be propagated will take their share of the slack.
        let (mut slack, seen) = (inequality.bound, store.before(self.head.max(1)));
        let mut unseen = 0;
        for &(wide, summand) in &inequality.terms {
            let coefficient = wide as i64;
            match summand {
                Summand::Lit(lit) => {
                    unseen -= if seen.is_true(lit) { coefficient } else { 0 };
                    rows.lits.push((coefficient, lit));
                    self.lit_hooks.push(lit.index(), Hook::Row(index, coefficient));
                }
                Summand::Side(side) => {
                    let (base, high) = store.bounds(side.into());
                    slack -= wide * i128::from(base);
                    unseen += coefficient * (base - store.propagated[side.index()]);
                    rows.integers.push(Integer {
                        side,
                        coefficient,
                        base,
                        range: coefficient * (high - base),
                    });
                    rows.uses.push(side.index(), (index, coefficient));
                }
            }
        }
        if condition != Lit::TRUE {
            self.lit_hooks.push(condition.index(), Hook::Row(index, 0));
        }
        rows.lits[first_lit..].sort_by_key(|term| Reverse(term.0));
        rows.integers[first_integer..].sort_by_key(|term| Reverse(term.range));
        let (lits, integers) = (
            (first_lit as u32, rows.lits.len() as u32),
            (first_integer as u32, rows.integers.len() as u32),
        );
        rows.layouts.push(Layout { lits, integers, slack: slack as i64 });
        let state = State { slack: slack as i64 + unseen, reach: i64::MAX, cursor: lits.0 };
        rows.states.rows.push(Row { state, condition, is_queued: true, saved: rows.states.epoch });
        rows.states.queue.push(index);
        index
    }

    pub(in crate::cp) fn rows(&self) -> impl Iterator<Item = (Inequality, Lit)> + '_ {
        (0..self.rows.len() as u32).map(|row| self.rows.inequality(row))
    }
}
