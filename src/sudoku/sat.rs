//! Solves a puzzle with varisat, through its rank-3 instance or any other clauses.

use std::ops::ControlFlow;

use super::{Board, EncodedPuzzle, Encoding};
use crate::base::{Budget, Error, Result, Stopped};
use crate::encode::rank3_to_cnf;
use crate::problem::cnf::{Assignment, Cnf, Lit};
use crate::sat::cdcl::{self, Cdcl};
use crate::sat::enumerate;

/// What a search found.
#[derive(Clone, Debug, Default)]
pub(crate) struct Solutions {
    /// A solution that has passed the validator.
    pub(crate) first: Option<Board>,
    pub(crate) count: u64,
    /// Whether the search reached its limit or ran out of solutions, rather than out of time.
    pub(crate) is_complete: bool,
}

/// Looks for up to `limit` solutions. Each passes the reducer and the validator.
pub(crate) fn solve(puzzle: &Board, limit: u64, budget: &Budget) -> Result<Solutions> {
    if budget.is_spent() {
        return Ok(Solutions::default());
    }
    let model = EncodedPuzzle::new(puzzle, Encoding::default_for(puzzle.size()))?;
    search(&rank3_to_cnf(model.instance()), limit, budget, |assignment| {
        if !model.instance().is_satisfied_by(assignment) {
            return Err(Error::internal("the reducer rejects a solution of a sudoku"));
        }
        let board = model.decode(assignment);
        confirm(&board, puzzle)?;
        let cells = board.cells().iter().enumerate();
        let spelling = cells.flat_map(|(cell, &value)| model.spell(cell, value)).collect();
        Ok((board, spelling))
    })
}

/// Searches the clauses of a puzzle. `decode` gives a solution's board, and the literals that spell it.
pub(super) fn search(
    cnf: &Cnf,
    limit: u64,
    budget: &Budget,
    decode: impl Fn(&Assignment) -> Result<(Board, Vec<Lit>)>,
) -> Result<Solutions> {
    let (mut found, mut failure) = (Solutions::default(), None);
    // Gives the solution's literals if the search should go on.
    let mut record = |assignment: &Assignment| {
        let (board, spelling) = decode(assignment).map_err(|error| failure = Some(error)).ok()?;
        found.first.get_or_insert(board);
        found.count += 1;
        (found.count < limit).then_some(spelling)
    };
    let finished = match limit {
        1 => cdcl::solve(cnf, budget).map(|solution| _ = solution.as_ref().map(record)),
        2 => block_each(cnf, budget, record),
        _ => enumerate(cnf, budget, &mut |solution| {
            record(solution).map_or(ControlFlow::Break(()), |_| ControlFlow::Continue(()))
        }),
    };
    found.is_complete = finished.is_ok();
    failure.map_or(Ok(found), Err)
}

/// Forbids each solution in turn. For a few of them, that keeps what varisat has learnt.
fn block_each(
    cnf: &Cnf,
    budget: &Budget,
    mut record: impl FnMut(&Assignment) -> Option<Vec<Lit>>,
) -> Result<(), Stopped> {
    let mut solver = Cdcl::new(cnf, budget)?;
    while solver.solve(&[])? {
        let Some(spelling) = record(&solver.model()) else { break };
        solver.add_clause(&spelling.into_iter().map(|lit| !lit).collect::<Vec<_>>());
    }
    Ok(())
}

#[inline]
pub(super) fn confirm(solution: &Board, puzzle: &Board) -> Result<()> {
    solution.solves(puzzle).map_err(|fault| Error::internal(format!("in a solution, {fault}")))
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
