//! Inference on a vector of boards. Each lane is a board, so there are no shuffles and no branches.
//!
//! A triad is the three cells that a line shares with a box. Within a band, a digit takes one triad
//! in each line and one in each box, so its triads form a permutation of three. Removing those that
//! lie in no permutation covers locked candidates, and carries every single along its line. That
//! leaves only the boxes to be searched for singles.

use fearless_simd::prelude::*;

use super::ALL_DIGITS;

/// For each cell, its candidates on every board.
pub(super) type Cells<S> = [<S as Simd>::u16s; 81];

/// What a round showed, as a bit for each lane.
pub(super) struct Round<S: Simd> {
    pub(super) failed: u64,
    pub(super) changed: u64,
    /// 0 where every cell is decided. Otherwise the low 7 bits are the cell to guess at.
    pub(super) guess: S::u16s,
}

#[inline(always)]
fn any<S: Simd>([a, b, c]: [S::u16s; 3]) -> S::u16s {
    a | b | c
}

#[inline(always)]
fn several<S: Simd>([a, b, c]: [S::u16s; 3]) -> S::u16s {
    (a & b) | (c & (a | b))
}

/// The digits that are in any of a box's nine sets, and those that are in several.
#[inline(always)]
fn tally<S: Simd>([a, b, c]: [[S::u16s; 3]; 3]) -> (S::u16s, S::u16s) {
    let triads = [any::<S>(a), any::<S>(b), any::<S>(c)];
    let within = any::<S>([several::<S>(a), several::<S>(b), several::<S>(c)]);
    (any::<S>(triads), within | several::<S>(triads))
}

struct Sweep<S: Simd> {
    zero: S::u16s,
    /// Nonzero in the lanes that have met a contradiction.
    faults: S::u16s,
    changes: S::u16s,
}

impl<S: Simd> Sweep<S> {
    /// Places the naked and hidden singles of one box.
    #[inline(always)]
    fn singles(&mut self, cells: &mut [[S::u16s; 3]; 3]) {
        let mut decided = *cells;
        for cell in decided.as_flattened_mut() {
            *cell = (*cell & (*cell - 1)).simd_eq(self.zero).select(*cell, self.zero);
        }
        let (placed, clashes) = tally::<S>(decided);
        let (_, shared) = tally::<S>(*cells);
        self.faults |= clashes;
        for (cell, &own) in cells.as_flattened_mut().iter_mut().zip(decided.as_flattened()) {
            let hidden = *cell & !shared;
            // Of two digits that need the same cell, one is dropped, and the band then fails.
            *cell = hidden
                .simd_eq(self.zero)
                .select(*cell & !placed | own, hidden & (self.zero - hidden));
        }
    }

    /// Works on three boxes in a row or, if `DOWN`, in a column.
    #[inline(always)]
    fn band<const DOWN: bool>(&mut self, board: &mut Cells<S>, band: usize) {
        let index = |square: usize, line: usize, place: usize| {
            let (across, along) = (3 * band + line, 3 * square + place);
            if DOWN { 9 * along + across } else { 9 * across + along }
        };
        let mut boxes = [[[self.zero; 3]; 3]; 3];
        let mut triads = [[self.zero; 3]; 3];
        for square in 0..3 {
            for i in 0..9 {
                boxes[square][i / 3][i % 3] = board[index(square, i / 3, i % 3)];
            }
            self.singles(&mut boxes[square]);
            for line in 0..3 {
                triads[square][line] = any::<S>(boxes[square][line]);
            }
        }
        let mut possible = self.zero;
        for square in 0..3 {
            let (next, last) = (triads[(square + 1) % 3], triads[(square + 2) % 3]);
            for line in 0..3 {
                let (one, other) = ((line + 1) % 3, (line + 2) % 3);
                let allowed = (next[one] & last[other]) | (next[other] & last[one]);
                if square == 0 {
                    possible |= triads[0][line] & allowed;
                }
                for place in 0..3 {
                    let cell = &mut board[index(square, line, place)];
                    let left = boxes[square][line][place] & allowed;
                    self.changes |= *cell ^ left;
                    *cell = left;
                }
            }
        }
        self.faults |= possible ^ ALL_DIGITS;
    }
}

/// Sweeps the bands and then the stacks, and picks a cell to guess at.
#[inline(always)]
pub(super) fn round<S: Simd>(simd: S, board: &mut Cells<S>) -> Round<S> {
    let zero = S::u16s::splat(simd, 0);
    let mut sweep = Sweep::<S> { zero, faults: zero, changes: zero };
    for band in 0..3 {
        sweep.band::<false>(board, band);
    }
    // If the stacks find nothing after the bands, little is left to find, and guessing is cheaper.
    sweep.changes = zero;
    for stack in 0..3 {
        sweep.band::<true>(board, stack);
    }
    let (guess, fewest) = choose(simd, board);
    Round {
        failed: sweep.faults.simd_ne(zero).to_bitmask() | fewest.simd_eq(zero).to_bitmask(),
        changed: sweep.changes.simd_ne(zero).to_bitmask(),
        guess,
    }
}

/// Prefers a cell with few candidates in units with many, where a guess has the most effect. Also
/// gives the fewest candidates in any cell.
#[inline(always)]
fn choose<S: Simd>(simd: S, board: &Cells<S>) -> (S::u16s, S::u16s) {
    let zero = S::u16s::splat(simd, 0);
    let (mut counts, mut fewest) = ([zero; 81], zero + 9);
    let (mut rows, mut columns, mut boxes) = ([zero; 9], [zero; 9], [zero; 9]);
    for row in 0..9 {
        for column in 0..9 {
            let count = board[9 * row + column].count_ones();
            counts[9 * row + column] = count;
            fewest = fewest.min(count);
            rows[row] += count;
            columns[column] += count;
            boxes[row / 3 * 3 + column / 3] += count;
        }
    }
    let mut best = zero;
    for row in 0..9 {
        for column in 0..9 {
            let count = counts[9 * row + column];
            // At most 3 * 81 + 256, so it fits above the cell's 7 bits, and it is never 0.
            let score =
                rows[row] + columns[column] + boxes[row / 3 * 3 + column / 3] + 256 - count * 28;
            let key = score << 7 | (9 * row + column) as u16;
            best = best.max(count.simd_gt(zero + 1).select(key, zero));
        }
    }
    (best, fewest)
}
