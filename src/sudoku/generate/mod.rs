//! Solved boards that are distinct by construction. `docs/sudoku-generate.md` gives the argument.
//!
//! Boards come in rounds, and a round takes one from each base grid. Boards of different bases
//! differ because no symmetry turns one base into another. Boards of the same base differ in their
//! first row, which is another in every round.

mod grid;
mod invariant;
#[cfg(test)]
mod tests;
mod text;

use rustc_hash::FxHashSet;

use self::invariant::{invariant, mix};
use super::Board;
use super::puzzle::tiny;
use crate::base::{Error, Random, Result, grouped, limits};

/// Base grids, unless there are fewer boards than that, or too many for their first rows.
const BASES: u64 = 1024;
/// Orders of the rows or columns that each board chooses from.
const ARRANGEMENTS: usize = 1024;

/// A permutation of `0..size`, which leaves the places beyond that alone.
type Permutation = [u8; 32];

const IDENTITY: Permutation = {
    let (mut identity, mut place) = ([0; 32], 0);
    while place < 32 {
        identity[place] = place as u8;
        place += 1;
    }
    identity
};

fn inverse(permutation: &Permutation) -> Permutation {
    let mut inverse = IDENTITY;
    (0..).zip(permutation).for_each(|(place, &value)| inverse[usize::from(value)] = place);
    inverse
}

/// A permutation together with its inverse.
#[derive(Clone, Copy)]
struct Mapping {
    forward: Permutation,
    backward: Permutation,
}

impl Mapping {
    fn new(forward: Permutation) -> Self {
        Self { forward, backward: inverse(&forward) }
    }
}

/// Everything that decides one board. Values count from 0.
struct Recipe<'a> {
    /// The rows of the base grid, each from columns to values.
    base: &'a [Mapping],
    rows: &'a Mapping,
    columns: &'a Mapping,
    /// The board's first row is `round[twist[column]]`.
    round: &'a Permutation,
    twist: &'a Permutation,
}

/// A stream of distinct solved boards.
pub(crate) struct Generator {
    size: usize,
    first: Option<u8>,
    remaining: u64,
    /// The rows of each base grid in turn.
    bases: Vec<Mapping>,
    /// For each base, its own order of the round's values, so that neighbours look unrelated.
    twists: Vec<Permutation>,
    arrangements: Vec<Mapping>,
    key: u64,
    rounds: u64,
    round: Permutation,
    next_base: usize,
    random: Random,
}

impl Generator {
    /// Prepares `count` boards that start with `first`. It fails if there are not that many.
    pub(crate) fn new(size: usize, first: Option<usize>, count: u64, seed: u64) -> Result<Self> {
        if ![4, 9, 16, 25].contains(&size) {
            return Err(Error::input(format!(
                "cannot generate boards of size {size}: the sizes are 4, 9, 16 and 25"
            )));
        }
        if let Some(first) = first.filter(|first| !(1..=size).contains(first)) {
            return Err(Error::input(format!(
                "a {size}x{size} board cannot start with {first}: its values are 1 to {size}"
            )));
        }
        let fixed = usize::from(first.is_some());
        let first_rows = (1..=(size - fixed) as u64).fold(1, u64::saturating_mul);
        let mut random = Random::new(seed);
        let bases = if size == 4 {
            every_small_base(first, first_rows, count, &mut random)?
        } else {
            limits::check("boards", count, limits::GENERATED_BOARDS)?;
            let bases = count.min(BASES).max(count.div_ceil(first_rows));
            unrelated_bases(size, bases as usize, &mut random)?
        };
        let twist = |_| {
            let mut twist = IDENTITY;
            random.shuffle(&mut twist[fixed..size]);
            twist
        };
        let twists: Vec<Permutation> = (0..bases.len() / size).map(twist).collect();
        // Reshuffling would turn one 4x4 base into another.
        let arrange = |_| if size == 4 { IDENTITY } else { arrangement(size, &mut random) };
        Ok(Self {
            size,
            first: first.map(|first| first as u8 - 1),
            remaining: count,
            bases,
            next_base: twists.len(),
            twists,
            arrangements: (0..ARRANGEMENTS).map(arrange).map(Mapping::new).collect(),
            key: random.bits(),
            rounds: 0,
            round: IDENTITY,
            random,
        })
    }

    /// How many boards are still to come.
    pub(crate) fn remaining(&self) -> u64 {
        self.remaining
    }

    /// There must be a board remaining.
    #[inline(always)]
    fn next_recipe(&mut self) -> Recipe<'_> {
        if self.next_base == self.twists.len() {
            self.round = self.values_of_round(self.rounds);
            (self.rounds, self.next_base) = (self.rounds + 1, 0);
        }
        let (base, bits) = (self.next_base, self.random.bits() as usize);
        self.next_base += 1;
        self.remaining -= 1;
        Recipe {
            base: &self.bases[base * self.size..][..self.size],
            rows: &self.arrangements[bits % ARRANGEMENTS],
            columns: &self.arrangements[bits / ARRANGEMENTS % ARRANGEMENTS],
            round: &self.round,
            twist: &self.twists[base],
        }
    }

    /// A shuffle whose choices are the number's digits in the factorial base, each offset by a hash
    /// of the digits before it. The first digit in which two numbers differ has the same offset in
    /// both, so it puts another value in its place.
    fn values_of_round(&self, mut number: u64) -> Permutation {
        let (mut values, mut hash) = (IDENTITY, self.key);
        values.swap(0, self.first.map_or(0, usize::from));
        for place in usize::from(self.first.is_some())..self.size {
            let choices = (self.size - place) as u64;
            let digit = number % choices;
            values.swap(place, place + ((digit + hash % choices) % choices) as usize);
            (number, hash) = (number / choices, mix(hash ^ digit));
        }
        values
    }
}

impl Iterator for Generator {
    type Item = Board;

    fn next(&mut self) -> Option<Board> {
        let (size, mut board) = (self.size, Board::default());
        let recipe = (self.remaining > 0).then(|| self.next_recipe())?;
        let mut cells = board.reshape(size.isqrt()).iter_mut();
        recipe.for_each_row(|row| {
            row.iter().zip(&mut cells).for_each(|(&value, cell)| *cell = u16::from(value) + 1);
        });
        Some(board)
    }
}

impl Recipe<'_> {
    /// Shows `visit` the board's rows, from the top.
    fn for_each_row(&self, mut visit: impl FnMut(&[u8])) {
        let size = self.base.len();
        let at = |permutation: &Permutation, place: u8| permutation[usize::from(place % 32)];
        let top = &self.base[usize::from(self.rows.forward[0])];
        let labels = (top.backward)
            .map(|column| at(self.round, at(self.twist, at(&self.columns.backward, column))));
        let mut values = IDENTITY;
        for &row in &self.rows.forward[..size] {
            let row = &self.base[usize::from(row)].forward;
            for (value, &column) in values[..size].iter_mut().zip(&self.columns.forward) {
                *value = at(&labels, at(row, column));
            }
            visit(&values[..size]);
        }
    }
}

/// An order of the rows that keeps each band together; likewise of the columns.
fn arrangement(size: usize, random: &mut Random) -> Permutation {
    let (order, mut bands, mut lines) = (size.isqrt(), IDENTITY, IDENTITY);
    random.shuffle(&mut bands[..order]);
    for (lines, band) in lines[..size].chunks_mut(order).zip(bands) {
        lines.copy_from_slice(&IDENTITY[usize::from(band) * order..][..order]);
        random.shuffle(lines);
    }
    lines
}

/// The rows of `count` random grids, no two of which have the same invariant.
fn unrelated_bases(size: usize, count: usize, random: &mut Random) -> Result<Vec<Mapping>> {
    let (mut board, mut seen) = (Board::new(size)?, FxHashSet::default());
    let mut rows = Vec::with_capacity(count * size);
    while seen.len() < count {
        grid::fill(&mut board, random);
        board.validate().map_err(|fault| Error::internal(format!("in a base grid, {fault}")))?;
        if seen.insert(invariant(&board)) {
            rows.extend(rows_of(board.cells(), size));
        }
    }
    Ok(rows)
}

fn every_small_base(
    first: Option<usize>,
    first_rows: u64,
    count: u64,
    random: &mut Random,
) -> Result<Vec<Mapping>> {
    // Every other 4x4 grid is a relabelling of exactly one of these twelve.
    let mut grids =
        Vec::from_iter(tiny::solutions().into_iter().filter(|it| it[..4] == [1, 2, 3, 4]));
    grids.sort_by(|one, other| one.iter().rev().cmp(other.iter().rev()));
    let all = grids.len() as u64 * first_rows;
    if count > all {
        let which = first.map_or(String::new(), |first| format!(" that start with {first}"));
        return Err(Error::input(format!(
            "cannot generate {} distinct boards: there are only {all} of size 4x4{which}",
            grouped(count)
        )));
    }
    random.shuffle(&mut grids);
    Ok(grids.iter().flat_map(|cells| rows_of(cells, 4)).collect())
}

fn rows_of(cells: &[u16], size: usize) -> impl Iterator<Item = Mapping> {
    cells.chunks(size).map(|cells| {
        let mut row = IDENTITY;
        row.iter_mut().zip(cells).for_each(|(value, &cell)| *value = cell as u8 - 1);
        Mapping::new(row)
    })
}
