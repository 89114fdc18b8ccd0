//! Solves a puzzle through its rank-3 instance and varisat.

use std::ops::ControlFlow;

use super::{Board, Encoding, Model};
use crate::base::{Budget, Error, Result, Stopped};
use crate::boolean::cdcl::{self, Cdcl};
use crate::boolean::enumerate;
use crate::cnf::{Assignment, Cnf, Lit};
use crate::encode::rank3_to_cnf;

/// What a search found. Each solution has passed the reducer and the validator.
#[derive(Debug, Default)]
pub(crate) struct Solutions {
    pub(crate) first: Option<Board>,
    pub(crate) count: u64,
    /// Whether the search reached its limit or ran out of solutions, rather than out of time.
    pub(crate) is_complete: bool,
}

/// Looks for up to `limit` solutions.
pub(crate) fn solve(puzzle: &Board, limit: u64, budget: &Budget) -> Result<Solutions> {
    let mut found = Solutions::default();
    if budget.is_spent() {
        return Ok(found);
    }
    let model = Model::new(puzzle, Encoding::default_for(puzzle.size()))?;
    let cnf = rank3_to_cnf(model.instance());
    let mut failure = None;
    let mut each = |assignment: &Assignment| {
        match confirm(&model, puzzle, assignment) {
            Ok(board) => {
                found.first.get_or_insert(board);
                found.count += 1;
            }
            Err(error) => failure = Some(error),
        }
        if failure.is_some() || found.count >= limit {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    };
    let search = match limit {
        1 => cdcl::solve(&cnf, budget).map(|solution| _ = solution.as_ref().map(&mut each)),
        2 => block_each(&model, &cnf, budget, &mut each),
        _ => enumerate(&cnf, budget, &mut each),
    };
    found.is_complete = search.is_ok();
    failure.map_or(Ok(found), Err)
}

/// Forbids each solution in turn. For a few of them, that keeps what varisat has learnt.
fn block_each(
    model: &Model,
    cnf: &Cnf,
    budget: &Budget,
    each: &mut dyn FnMut(&Assignment) -> ControlFlow<()>,
) -> Result<(), Stopped> {
    let mut solver = Cdcl::new(cnf, budget)?;
    while solver.solve(&[])? {
        let solution = solver.model();
        if each(&solution).is_break() {
            break;
        }
        let board = model.decode(&solution);
        let cells = board.cells().iter().enumerate();
        let differs: Vec<Lit> =
            cells.flat_map(|(cell, &value)| model.spell(cell, value)).map(|lit| !lit).collect();
        solver.add_clause(&differs);
    }
    Ok(())
}

fn confirm(model: &Model, puzzle: &Board, assignment: &Assignment) -> Result<Board> {
    if !model.instance().is_satisfied_by(assignment) {
        return Err(Error::internal("the reducer rejects a solution of a sudoku"));
    }
    let board = model.decode(assignment);
    board.solves(puzzle).map_err(|fault| Error::internal(format!("in a solution, {fault}")))?;
    Ok(board)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Random;
    use crate::sudoku::testing::random_puzzle;

    fn count_by_trying(board: &mut Board) -> u64 {
        let Some(cell) = board.cells().iter().position(|&value| value == 0) else {
            return board.validate().is_ok().into();
        };
        let mut count = 0;
        for value in 1..=4 {
            if !board.cells()[cell / 4 * 4..][..4].contains(&value) {
                board.cells_mut()[cell] = value;
                count += count_by_trying(board);
                board.cells_mut()[cell] = 0;
            }
        }
        count
    }

    #[test]
    fn counts_agree_with_brute_force() {
        let random = &mut Random::new(8);
        for _ in 0..100 {
            let mut puzzle = random_puzzle(2, random);
            puzzle.cells_mut()[random.below(16)] = random.below(5) as u16;
            let expected = count_by_trying(&mut puzzle);
            for limit in [1, 2, 300] {
                let found = solve(&puzzle, limit, &Budget::unlimited()).unwrap();
                assert_eq!(
                    (found.count, found.is_complete),
                    (expected.min(limit), true),
                    "{puzzle}"
                );
            }
        }
    }

    #[test]
    fn a_spent_budget_is_not_taken_for_no_solution() {
        let budget = Budget::unlimited();
        budget.cancel();
        assert!(!solve(&Board::default(), 1, &budget).unwrap().is_complete);
    }
}
