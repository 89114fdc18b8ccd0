//! What is to be done when an atom becomes true: another is made true, or a propagator is woken.
//!
//! A variable may have hundreds of atoms, of which one change decides few. So each has its reactions
//! sorted by value, and cells that remember how far through them it has come.

use super::domain::ones;
use super::store::{Cell, Store, change};
use crate::base::Buckets;
use crate::encode::flat::{Atom, Test};
use crate::problem::model::VarId;

#[derive(Clone, Copy, Debug)]
pub(super) enum Reaction {
    Wake(u32),
    Assume(Atom),
}

/// The 64 values from `from`, for the atoms that say that the variable lacks one of them.
#[derive(Clone, Copy, Default)]
struct Window {
    from: i64,
    /// The values that have such atoms, and the cell with those that have yet to go.
    watched: u64,
    cell: usize,
    /// Where the reactions to its lowest watched value are bounded, in `groups`.
    group: u32,
}

#[derive(Clone, Copy, Default)]
struct Watched {
    /// Where its reactions start for each kind of test, and where they end.
    starts: [u32; 5],
    /// The first of two cells: the next reaction to a falling maximum, and to a rising minimum.
    cursors: usize,
}

#[derive(Default)]
pub(super) struct Triggers {
    variables: Vec<Watched>,
    windows: Buckets<Window>,
    groups: Vec<(u32, u32)>,
    /// By variable, by test, and then in the order in which a shrinking domain reaches them.
    reactions: Vec<(i64, Reaction)>,
}

impl Triggers {
    pub(super) fn new(mut all: Vec<(Atom, Reaction)>, store: &mut Store) -> Self {
        if all.is_empty() {
            return Self::default();
        }
        // With two values left, whatever is open becomes true by the variable's being fixed.
        for (atom, _) in all
            .iter_mut()
            .filter(|(atom, _)| store.size(atom.var) == 2 && store.test(*atom).is_none())
        {
            let (low, high) = store.bounds(atom.var);
            let holds_low = [low == atom.value, low != atom.value, true, false][atom.test as usize];
            *atom = Atom::new(atom.var, Test::Equal, if holds_low { low } else { high });
        }
        all.sort_by_key(|(atom, _)| {
            (atom.var, atom.test, if atom.test == Test::AtMost { !atom.value } else { atom.value })
        });
        let (mut variables, mut groups) = (vec![Watched::default(); store.variables()], Vec::new());
        let (mut windows, mut start): (Vec<(VarId, Window)>, u32) = (Vec::new(), 0);
        for own in all.chunk_by(|one, other| one.0.var == other.0.var) {
            let var = own[0].0.var;
            let starts = [0, 1, 2, 3, 4].map(|test| {
                start + own.partition_point(|(atom, _)| (atom.test as usize) < test) as u32
            });
            variables[var] = Watched {
                starts,
                cursors: store.add_cells([starts[2], starts[3]].map(u64::from)).0,
            };
            let mut first = starts[1];
            for group in
                all[starts[1] as usize..starts[2] as usize].chunk_by(|one, other| one.0 == other.0)
            {
                let value = group[0].0.value;
                match windows.last_mut() {
                    Some((last, window)) if *last == var && value - window.from < 64 => {
                        window.watched |= 1 << (value - window.from)
                    }
                    _ => windows.push((
                        var,
                        Window { from: value, watched: 1, cell: 0, group: groups.len() as u32 },
                    )),
                }
                groups.push((first, first + group.len() as u32));
                first += group.len() as u32;
            }
            start = starts[4];
        }
        windows
            .iter_mut()
            .for_each(|(_, window)| window.cell = store.add_cells([window.watched]).0);
        let reactions = all.into_iter().map(|(atom, reaction)| (atom.value, reaction)).collect();
        Self {
            windows: Buckets::new(variables.len(), windows.into_iter()),
            variables,
            groups,
            reactions,
        }
    }

    #[inline]
    pub(super) fn watches(&self, var: VarId) -> bool {
        self.variables.get(var).is_some_and(|watched| watched.starts[0] < watched.starts[4])
    }

    /// Every reaction to the variable, with its atom.
    pub(super) fn of(&self, var: VarId) -> impl Iterator<Item = (Atom, Reaction)> + '_ {
        let starts = self.variables.get(var).map_or([0; 5], |watched| watched.starts);
        [Test::Equal, Test::NotEqual, Test::AtMost, Test::Above].into_iter().flat_map(move |test| {
            let own =
                &self.reactions[starts[test as usize] as usize..starts[test as usize + 1] as usize];
            own.iter().map(move |&(value, reaction)| (Atom::new(var, test, value), reaction))
        })
    }

    /// Calls `react` for each of a watched variable's atoms that has become true since the last call.
    #[inline]
    pub(super) fn fire<E>(
        &self,
        var: VarId,
        changes: u8,
        store: &mut Store,
        mut react: impl FnMut(Reaction, &mut Store) -> Result<(), E>,
    ) -> Result<(), E> {
        let (Watched { starts, cursors }, (low, high)) = (self.variables[var], store.bounds(var));
        let part = |from: u32, to: u32| &self.reactions[from as usize..to as usize];
        if changes & change::FIXED != 0 {
            let own = part(starts[0], starts[1]);
            let due = own[own.partition_point(|&(value, _)| value < low)..].iter();
            due.take_while(|&&(value, _)| value == low)
                .try_for_each(|&(_, reaction)| react(reaction, store))?;
        }
        if starts[1] == starts[4] {
            return Ok(());
        }
        for window in &self.windows[var] {
            let waiting = store.cell(Cell(window.cell));
            let gone = waiting & !store.window(var, window.from);
            store.set_cell(Cell(window.cell), waiting ^ gone);
            for place in ones(gone) {
                let (from, to) = self.groups[(window.group
                    + (window.watched & !(u64::MAX << place)).count_ones())
                    as usize];
                part(from, to).iter().try_for_each(|&(_, reaction)| react(reaction, store))?;
            }
        }
        for (side, end) in [starts[3], starts[4]].into_iter().enumerate() {
            let mut next = store.cell(Cell(cursors + side)) as u32;
            let is_due = |value: i64| if side == 0 { high <= value } else { low > value };
            while next < end && is_due(self.reactions[next as usize].0) {
                react(self.reactions[next as usize].1, store)?;
                next += 1;
            }
            store.set_cell(Cell(cursors + side), next.into());
        }
        Ok(())
    }
}
