//! The steps that fill a cell.

use super::step::{Action, Cause};
use super::{Grid, Step, Technique};
use crate::sudoku::Board;

/// A value with one place left in a unit.
pub(super) fn hidden(grid: &mut Grid) -> Option<Action> {
    loop {
        let (unit, value) = grid.pop_lonely()?;
        if let Some(cell) = grid.cells_at(unit, grid.places(unit)[value]).next() {
            return Some(Action::Place { cell, value, cause: Cause::OnlyPlace { unit } });
        }
    }
}

/// A cell with one candidate left.
pub(super) fn naked(grid: &Grid) -> Option<Action> {
    let cell = grid.candidates().iter().position(|values| values.is_power_of_two())?;
    let value = grid.candidates()[cell].trailing_zeros() as usize;
    Some(Action::Place { cell, value, cause: Cause::OnlyValue })
}

/// The right guess, in a cell with the fewest candidates.
pub(super) fn guess(grid: &Grid, solution: &Board) -> Option<Step> {
    let open = grid.candidates().iter().enumerate().filter(|&(_, &values)| values != 0);
    let (cell, &candidates) = open.min_by_key(|(_, values)| values.count_ones())?;
    let value = usize::from(solution.cells()[cell] - 1);
    let action = Action::Place { cell, value, cause: Cause::Guess { candidates } };
    Some(Step { technique: Technique::Guessing, action })
}
