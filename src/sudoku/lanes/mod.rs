//! The 9x9 solver. It works on many puzzles at once, one in each 16-bit lane of a vector.
//!
//! All lanes make each round of inference together. Between rounds, a lane that is stuck guesses, one
//! that has failed takes up its latest alternative, and one that has finished takes the next puzzle.

mod kernel;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

use self::kernel::Cells;
use super::simd;
use crate::base::{Budget, Result};

/// For each cell, bit `d - 1` is set if it may hold the digit `d`.
pub(crate) type Candidates = [u16; 81];

pub(crate) const ALL_DIGITS: u16 = 0x1FF;

/// Guesses after which a puzzle is left to clause learning. The hardest known puzzles take a few
/// thousand, but a sparse one can hide a contradiction that backtracking takes minutes to find.
const PATIENCE: u32 = 10_000;

#[derive(Clone, Debug)]
pub(crate) struct Found {
    /// The number of solutions, up to the limit.
    pub(crate) count: u64,
    /// The digits of one solution, if there is any.
    pub(crate) first: [u8; 81],
    /// False if the budget was spent, or if the puzzle is one that backtracking is bad at.
    pub(crate) is_complete: bool,
    pub(crate) guesses: u32,
}

pub(crate) struct Lanes {
    level: Level,
    /// For each lane, the alternatives to its guesses.
    stacks: Vec<Vec<Candidates>>,
}

impl Lanes {
    pub(crate) fn new() -> Result<Self> {
        simd::level().map(Self::on)
    }

    fn on(level: Level) -> Self {
        Self { level, stacks: vec![Vec::new(); 32] }
    }

    /// Looks for up to `limit` solutions of each puzzle. Batches of hundreds keep the lanes full.
    pub(crate) fn solve(
        &mut self,
        puzzles: &[Candidates],
        limit: u64,
        budget: &Budget,
    ) -> Vec<Found> {
        let nothing = Found { count: 0, first: [0; 81], is_complete: false, guesses: 0 };
        let mut found = vec![nothing; puzzles.len()];
        self.stacks.iter_mut().for_each(Vec::clear);
        dispatch!(self.level, simd => {
            let board = [<_ as SimdBase<_>>::splat(simd, 0); 81];
            let (stacks, found) = (&mut self.stacks[..], &mut found[..]);
            Search { simd, board, stacks, jobs: [0; 32], busy: 0, next: 0, puzzles, found, limit }.run(budget);
        });
        found
    }
}

struct Search<'a, S: Simd> {
    simd: S,
    board: Cells<S>,
    stacks: &'a mut [Vec<Candidates>],
    /// The puzzle that each busy lane works on.
    jobs: [usize; 32],
    busy: u64,
    /// The first puzzle that no lane has taken.
    next: usize,
    puzzles: &'a [Candidates],
    found: &'a mut [Found],
    limit: u64,
}

#[inline(always)]
fn lanes_of(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (mask != 0).then(|| mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        lane
    })
}

#[inline(always)]
fn load<S: Simd>(board: &mut Cells<S>, lane: usize, candidates: &Candidates) {
    for (cell, &digits) in board.iter_mut().zip(candidates) {
        cell[lane % S::u16s::LEN] = digits;
    }
}

#[inline(always)]
fn save<S: Simd>(board: &Cells<S>, lane: usize, candidates: &mut Candidates) {
    for (cell, digits) in board.iter().zip(candidates) {
        *digits = cell[lane % S::u16s::LEN];
    }
}

impl<S: Simd> Search<'_, S> {
    const EVERY_LANE: u64 = (1 << S::u16s::LEN) - 1;

    #[inline(always)]
    fn run(mut self, budget: &Budget) {
        for step in 0.. {
            self.refill();
            if self.busy == 0 || budget.check_at(step).is_err() {
                return;
            }
            let round = kernel::round(self.simd, &mut self.board);
            let stuck = self.busy & !round.failed & !round.changed;
            let decided = round.guess.simd_eq(0).to_bitmask();
            let ended = self.busy & round.failed | stuck & decided;
            for lane in lanes_of(stuck & !decided) {
                self.guess(lane, usize::from(round.guess[lane] & 127));
            }
            for lane in lanes_of(ended) {
                // Another lane may have just finished the same puzzle.
                if self.busy >> lane & 1 == 1 {
                    self.end_branch(lane, round.failed >> lane & 1 == 0);
                }
            }
        }
    }

    #[inline(always)]
    fn refill(&mut self) {
        for lane in lanes_of(Self::EVERY_LANE & !self.busy) {
            if let Some(puzzle) = self.puzzles.get(self.next) {
                load::<S>(&mut self.board, lane, puzzle);
                self.jobs[lane] = self.next;
                self.next += 1;
            } else if self.limit == 1 {
                // Sharing a search would make its first solution depend on the other puzzles.
                return;
            } else {
                let Some(donor) = lanes_of(self.busy).find(|&other| !self.stacks[other].is_empty())
                else {
                    return;
                };
                load::<S>(&mut self.board, lane, &self.stacks[donor].remove(0));
                self.jobs[lane] = self.jobs[donor];
            }
            self.busy |= 1 << lane;
        }
    }

    #[inline(always)]
    fn guess(&mut self, lane: usize, cell: usize) {
        let digits = self.board[cell][lane];
        let rest = digits & (digits - 1);
        let depth = self.stacks[lane].len();
        self.stacks[lane].push([0; 81]);
        let alternative = &mut self.stacks[lane][depth];
        save::<S>(&self.board, lane, alternative);
        alternative[cell] = rest;
        self.board[cell][lane] = digits ^ rest;
        let found = &mut self.found[self.jobs[lane]];
        found.guesses = found.guesses.saturating_add(1);
    }

    #[inline(always)]
    fn end_branch(&mut self, lane: usize, is_solution: bool) {
        let job = self.jobs[lane];
        let found = &mut self.found[job];
        if is_solution {
            found.count += 1;
            if found.count == 1 {
                for (cell, digit) in self.board.iter().zip(&mut found.first) {
                    *digit = cell[lane % S::u16s::LEN].trailing_zeros() as u8 + 1;
                }
            }
        }
        found.is_complete = found.count >= self.limit;
        let is_hopeless = found.guesses > PATIENCE && found.count < 2;
        let stack = &mut self.stacks[lane];
        if let (Some(alternative), false) = (stack.last(), found.is_complete || is_hopeless) {
            load::<S>(&mut self.board, lane, alternative);
            stack.pop();
            return;
        }
        let mut team = 1 << lane;
        if self.next == self.puzzles.len() {
            team = lanes_of(self.busy)
                .filter(|&other| self.jobs[other] == job)
                .map(|other| 1 << other)
                .sum();
        }
        if !found.is_complete && !is_hopeless {
            found.is_complete = team == 1 << lane;
            team = 1 << lane;
        }
        lanes_of(team).for_each(|member| self.stacks[member].clear());
        self.busy &= !team;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Random;
    use crate::sudoku::testing::random_solution;

    /// Plain backtracking on the cell with the fewest digits left.
    fn count_plainly(cells: &Candidates, open: &mut Vec<usize>) -> u64 {
        let Some(place) = (0..open.len()).min_by_key(|&place| cells[open[place]].count_ones())
        else {
            return 1;
        };
        let cell = open.swap_remove(place);
        let mut count = 0;
        for digit in (0..9).map(|bit| 1 << bit).filter(|digit| cells[cell] & digit != 0) {
            let mut next = *cells;
            for &other in open.iter() {
                let same_box = other / 27 == cell / 27 && other % 9 / 3 == cell % 9 / 3;
                if other / 9 == cell / 9 || other % 9 == cell % 9 || same_box {
                    next[other] &= !digit;
                }
            }
            count += count_plainly(&next, open);
        }
        open.push(cell);
        count
    }

    #[test]
    fn every_instruction_set_agrees_with_plain_backtracking() {
        let random = &mut Random::new(9);
        let puzzles: Vec<Candidates> = (0..150)
            .map(|round| {
                let solution = random_solution(3, random);
                let mut cells: Candidates = std::array::from_fn(|i| 1 << (solution.cells()[i] - 1));
                (0..55 + round / 4).for_each(|_| cells[random.below(81)] = ALL_DIGITS);
                (0..round % 3)
                    .for_each(|_| cells[random.below(81)] = random.bits() as u16 & ALL_DIGITS);
                cells
            })
            .collect();
        let counts: Vec<u64> =
            puzzles.iter().map(|cells| count_plainly(cells, &mut (0..81).collect())).collect();
        assert!([0, 1, 2].iter().all(|n| counts.contains(n)) && counts.iter().any(|&n| n > 1000));
        let mut firsts = Vec::new();
        for (name, level) in simd::available() {
            for (limit, batch) in [(1, 150), (1, 7), (2, 150), (5, 1), (u64::MAX, 40)] {
                let mut lanes = Lanes::on(level);
                let solve = |batch| lanes.solve(batch, limit, &Budget::unlimited());
                let found: Vec<Found> = puzzles.chunks(batch).flat_map(solve).collect();
                for (found, &count) in found.iter().zip(&counts) {
                    assert_eq!(
                        (found.count, found.is_complete),
                        (count.min(limit), true),
                        "{name}"
                    );
                }
                firsts.extend(
                    (limit == 1).then(|| found.iter().map(|f| f.first).collect::<Vec<_>>()),
                );
            }
        }
        assert!(firsts.iter().all(|first| *first == firsts[0]));
    }

    #[test]
    fn equal_clues_in_a_unit_fail_without_a_guess() {
        for other in [1, 8, 10, 72] {
            let mut cells = [ALL_DIGITS; 81];
            (cells[0], cells[other]) = (16, 16);
            let found = &Lanes::new().unwrap().solve(&[cells], 1, &Budget::unlimited())[0];
            assert_eq!((found.count, found.is_complete, found.guesses), (0, true, 0));
        }
    }
}
