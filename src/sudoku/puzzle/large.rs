//! Digs a 16x16 or 25x25 puzzle. Searching these is slow, so deduction proves each removal safe.

use super::{Request, grids};
use crate::base::{Budget, Random, Result};
use crate::sudoku::Board;
use crate::sudoku::human::{Difficulty, Grid};

/// A puzzle no harder than was asked for, and nearly always that hard; none if the budget is spent.
pub(super) fn dig(
    request: &Request,
    random: &mut Random,
    budget: &Budget,
) -> Result<Option<Board>> {
    let solution = grids::walk(request.size, random)?;
    let wanted = request.difficulty.unwrap_or(Difficulty::Medium);
    let mut pairs = request.symmetry.pairs(request.size);
    random.shuffle(&mut pairs);
    let (mut puzzle, mut kept) = (solution.clone(), Vec::new());
    for pair in pairs {
        if budget.is_spent() {
            return Ok(None);
        }
        let fewer = without(&puzzle, &pair);
        if refills(&fewer, pair, wanted.min(Difficulty::Hard)) {
            puzzle = fewer;
        } else {
            kept.push(pair);
        }
    }
    if wanted < Difficulty::Expert {
        return Ok(Some(puzzle));
    }
    // Deduction gets stuck without any one of these pairs, so losing one calls for a guess.
    let mut tried = kept.iter().take_while(|_| !budget.is_spent());
    let spare = tried.find(|pair| {
        (0..2).all(|half| {
            let cell = pair[half];
            is_forced(&without(&puzzle, &pair[..=half]), cell, solution.cells()[cell])
        })
    });
    Ok(spare.map(|pair| without(&puzzle, pair)))
}

fn without(puzzle: &Board, cells: &[usize]) -> Board {
    let mut fewer = puzzle.clone();
    cells.iter().for_each(|&cell| fewer.cells_mut()[cell] = 0);
    fewer
}

/// Whether deduction fills both cells again. If so it goes on to solve the puzzle, as it did before.
fn refills(puzzle: &Board, pair: [usize; 2], most: Difficulty) -> bool {
    let mut grid = Grid::new(puzzle);
    while pair.iter().any(|&cell| grid.board().cells()[cell] == 0) {
        if grid.deductions(most).next().is_none() {
            return false;
        }
    }
    true
}

/// Whether denying the cell its value leads to a contradiction.
fn is_forced(puzzle: &Board, cell: usize, value: u16) -> bool {
    let mut grid = Grid::new(puzzle);
    grid.remove(cell, usize::from(value - 1));
    grid.deductions(Difficulty::Hard).for_each(drop);
    grid.is_broken()
}
