//! Gives each puzzle to the solver that suits it, and validates each solution.

use super::candidates::Clues;
use super::lanes::{ALL_DIGITS, Candidates, Lanes};
use super::sat::{self, Solutions};
use super::{Board, pattern};
use crate::base::{Budget, Error, Result};

pub(crate) struct Solver {
    lanes: Lanes,
    batch: Vec<Candidates>,
    pub(crate) guesses: u64,
}

impl Solver {
    pub(crate) fn new() -> Result<Self> {
        Ok(Self { lanes: Lanes::new()?, batch: Vec::new(), guesses: 0 })
    }

    /// Looks for up to `limit` solutions of each puzzle.
    pub(crate) fn solve(
        &mut self,
        puzzles: &[Board],
        limit: u64,
        budget: &Budget,
    ) -> Result<Vec<Solutions>> {
        let mut all = Vec::with_capacity(puzzles.len());
        self.solve_each(puzzles, limit, budget, |found| all.push(found.clone())).map(|()| all)
    }

    /// Calls `each` with the result of each puzzle in turn. An error concerns the puzzle after the last of those.
    pub(crate) fn solve_each(
        &mut self,
        puzzles: &[Board],
        limit: u64,
        budget: &Budget,
        mut each: impl FnMut(&Solutions),
    ) -> Result<()> {
        self.batch.clear();
        self.batch.extend(puzzles.iter().filter(|puzzle| puzzle.size() == 9).map(candidates));
        let results = self.lanes.solve(&self.batch, limit, budget);
        let mut results = results.iter();
        let mut solved = Solutions::default();
        for puzzle in puzzles {
            let result = if puzzle.size() == 9 { results.next() } else { None };
            self.guesses += result.map_or(0, |result| u64::from(result.guesses));
            match result.filter(|result| result.is_complete || budget.is_spent()) {
                None => each(&general(puzzle, limit, budget)?),
                Some(result) if result.count == 0 => {
                    check_clues(puzzle)?;
                    each(&Solutions { is_complete: result.is_complete, ..Solutions::default() });
                }
                Some(result) => {
                    let board = solved.first.get_or_insert_default();
                    board
                        .cells_mut()
                        .iter_mut()
                        .zip(&result.first)
                        .for_each(|(cell, &digit)| *cell = digit.into());
                    board.set_alphabet(puzzle.alphabet());
                    sat::confirm(board, puzzle)?;
                    (solved.count, solved.is_complete) = (result.count, result.is_complete);
                    each(&solved);
                }
            }
        }
        Ok(())
    }
}

/// A clue that is out of range leaves its cell no candidate.
fn candidates(puzzle: &Board) -> Candidates {
    const MASKS: [u16; 11] = [ALL_DIGITS, 1, 2, 4, 8, 16, 32, 64, 128, 256, 0];
    let cells = &puzzle.cells()[..81];
    std::array::from_fn(|cell| MASKS[usize::from(cells[cell].min(10))])
}

fn check_clues(puzzle: &Board) -> Result<()> {
    puzzle.check_range().map_err(|fault| Error::input(fault.to_string()))
}

fn general(puzzle: &Board, limit: u64, budget: &Budget) -> Result<Solutions> {
    check_clues(puzzle)?;
    if budget.is_spent() {
        return Ok(Solutions::default());
    }
    let Some(clues) = Clues::of(puzzle) else {
        return Ok(Solutions { is_complete: true, ..Solutions::default() });
    };
    if let Some(board) =
        (limit <= 2 && puzzle.size() > 9).then(|| pattern::complete(puzzle)).flatten()
    {
        sat::confirm(&board, puzzle)?;
        if limit == 1 || variant(&board, puzzle).is_some() {
            return Ok(Solutions { first: Some(board), count: limit, is_complete: true });
        }
    }
    let clauses = clues.clauses()?;
    sat::search(&clauses.cnf, limit, budget, |assignment| {
        let board = clauses.decode(puzzle, assignment);
        sat::confirm(&board, puzzle)?;
        Ok((board, clauses.chosen(assignment)))
    })
}

/// A second solution, made by exchanging two values that no clue has, or two empty rows of a band.
fn variant(solution: &Board, puzzle: &Board) -> Option<Board> {
    let size = puzzle.size();
    let mut board = solution.clone();
    let mut is_absent = vec![true; size + 1];
    puzzle.cells().iter().for_each(|&clue| is_absent[usize::from(clue)] = false);
    let mut absent = (1..=size as u16).filter(|&value| is_absent[usize::from(value)]);
    if let (Some(one), Some(other)) = (absent.next(), absent.next()) {
        let exchanged = board.cells_mut().iter_mut().filter(|value| [one, other].contains(value));
        exchanged.for_each(|value| *value ^= one ^ other);
    } else {
        let is_empty =
            |row: &usize| puzzle.cells()[row * size..][..size].iter().all(|&clue| clue == 0);
        let empty: Vec<usize> = (0..size).filter(is_empty).collect();
        let pair =
            empty.windows(2).find(|pair| pair[0] / puzzle.order() == pair[1] / puzzle.order())?;
        (0..size).for_each(|column| {
            board.cells_mut().swap(pair[0] * size + column, pair[1] * size + column)
        });
    }
    board.solves(puzzle).is_ok().then_some(board)
}

impl Board {
    /// A validated solution of this puzzle, or `None` if it has none. It fails if the budget is spent first.
    ///
    /// ```
    /// use arcwise::Budget;
    /// use arcwise::sudoku::Board;
    ///
    /// let puzzle: Board = "1.3. .4.1 2.4. .3.2".parse()?;
    /// let solution = puzzle.solve(&Budget::unlimited())?.unwrap();
    /// assert_eq!(solution.to_string(), "1234342121434312");
    /// assert_eq!(Board::new(4)?.count_solutions(1000, &Budget::unlimited())?, 288);
    /// # Ok::<(), arcwise::Error>(())
    /// ```
    pub fn solve(&self, budget: &Budget) -> Result<Option<Self>> {
        Ok(self.search(1, budget)?.first)
    }

    /// The number of solutions, or `limit` if there are more. It fails if the budget is spent first.
    pub fn count_solutions(&self, limit: u64, budget: &Budget) -> Result<u64> {
        Ok(self.search(limit.max(1), budget)?.count.min(limit))
    }

    fn search(&self, limit: u64, budget: &Budget) -> Result<Solutions> {
        let found = Solver::new()?.solve(std::slice::from_ref(self), limit, budget)?.pop();
        found.filter(|found| found.is_complete).ok_or_else(Error::stopped)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Random;
    use crate::sudoku::testing::random_puzzle;

    #[test]
    fn every_route_agrees_with_the_rank3_model() {
        let (random, budget) = (&mut Random::new(11), &Budget::unlimited());
        let mut puzzles: Vec<Board> = [2, 3, 2, 3, 4]
            .repeat(8)
            .into_iter()
            .map(|order| random_puzzle(order, random))
            .collect();
        for puzzle in puzzles.iter_mut().step_by(3) {
            puzzle.cells_mut()[random.below(16)] = 1 + random.below(4) as u16;
        }
        for limit in [1, 2, 20] {
            let found = Solver::new().unwrap().solve(&puzzles, limit, budget).unwrap();
            for (puzzle, found) in puzzles.iter().zip(found) {
                let expected = sat::solve(puzzle, limit, budget).unwrap().count;
                assert_eq!(
                    (found.count, general(puzzle, limit, budget).unwrap().count),
                    (expected, expected),
                    "{puzzle}"
                );
            }
        }
    }

    #[test]
    fn empty_boards_of_any_size_have_several_solutions() {
        for size in [4, 9, 16, 25, 144] {
            assert_eq!(Board::new(size).unwrap().count_solutions(2, &Budget::unlimited()), Ok(2));
        }
    }

    #[test]
    fn a_hidden_contradiction_in_a_sparse_puzzle_is_found() {
        // Three cells of the first row are left with the same two digits.
        let mut puzzle = Board::default();
        for (row, column, digit) in
            [(1, 0, 3), (1, 1, 4), (1, 2, 5), (2, 0, 6), (2, 1, 7), (2, 2, 8), (0, 8, 9)]
        {
            puzzle.set(row, column, Some(digit));
        }
        assert_eq!(puzzle.solve(&Budget::unlimited()), Ok(None));
    }
}
