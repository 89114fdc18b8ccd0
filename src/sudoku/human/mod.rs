//! Solves a puzzle as a person would, and rates it by the hardest technique that it needs.
//!
//! Whatever a technique removes, it or an easier one still removes after any other progress. So the
//! order of the steps cannot change a rating, and nor can relabelling or reshuffling the board.

mod fish;
mod grid;
mod locked;
mod sentence;
mod singles;
mod step;
mod subsets;
mod technique;
#[cfg(test)]
mod tests;
mod wings;

pub(super) use grid::{Grid, bits};
pub(crate) use step::Step;
pub(crate) use technique::{Difficulty, Technique};

use strum::VariantArray;

use super::Board;
use super::solver::Solver;
use crate::base::{Budget, Error, Result, limits};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Rating {
    /// One solution, and the hardest technique on the way to it; a full board needs none.
    Unique(Option<Technique>),
    NoSolution,
    Multiple,
    /// The budget was spent first.
    Unknown,
}

impl Rating {
    pub(crate) fn difficulty(self) -> Option<Difficulty> {
        let Self::Unique(hardest) = self else { return None };
        Some(hardest.map_or(Difficulty::Easy, Technique::difficulty))
    }
}

/// Rates a puzzle. If it has exactly one solution, the steps lead to that.
pub(crate) fn rate(
    puzzle: &Board,
    solver: &mut Solver,
    budget: &Budget,
) -> Result<(Rating, Vec<Step>)> {
    limits::check("rows to rate", puzzle.size() as u64, limits::HUMAN_BOARD_SIZE as u64)?;
    let unrated = |rating| Ok((rating, Vec::new()));
    if budget.is_spent() {
        return unrated(Rating::Unknown);
    }
    let (mut grid, mut steps) = (Grid::new(puzzle), Vec::new());
    steps.extend(grid.deductions(Difficulty::Hard));
    if grid.is_broken() {
        return unrated(Rating::NoSolution);
    }
    if !grid.is_solved() {
        // Deductions lose no solution, so the search may start from where they end.
        let found = solver.solve(&[grid.board().clone()], 2, budget)?.pop().unwrap_or_default();
        let solution = match found.first {
            _ if found.count > 1 => return unrated(Rating::Multiple),
            _ if !found.is_complete => return unrated(Rating::Unknown),
            None => return unrated(Rating::NoSolution),
            Some(solution) => solution,
        };
        while let Some(guess) = singles::guess(&grid, &solution) {
            grid.apply(&guess);
            steps.push(guess);
            steps.extend(grid.deductions(Difficulty::Hard));
        }
    }
    grid.board().solves(puzzle).map_err(Error::internal)?;
    Ok((Rating::Unique(steps.iter().map(|step| step.technique).max()), steps))
}

/// The difficulty of a puzzle that is known to have exactly one solution.
pub(super) fn difficulty(puzzle: &Board) -> Difficulty {
    let mut grid = Grid::new(puzzle);
    let hardest = grid.deductions(Difficulty::Hard).map(|step| step.technique).max();
    if grid.is_solved() {
        hardest.map_or(Difficulty::Easy, Technique::difficulty)
    } else {
        Difficulty::Expert
    }
}

impl Grid {
    /// Takes the easiest step each time, until none of at most this difficulty is left.
    pub(in crate::sudoku) fn deductions(&mut self, most: Difficulty) -> impl Iterator<Item = Step> {
        std::iter::from_fn(move || {
            if self.is_broken() || self.is_solved() {
                return None;
            }
            let step = (Technique::VARIANTS.iter().copied())
                .take_while(|technique| technique.difficulty() <= most)
                .find_map(|technique| self.find(technique))?;
            self.apply(&step);
            Some(step)
        })
    }

    fn find(&mut self, technique: Technique) -> Option<Step> {
        let action = match technique {
            Technique::HiddenSingle => singles::hidden(self),
            Technique::NakedSingle => singles::naked(self),
            Technique::LockedCandidates => locked::find(self),
            Technique::NakedPair => subsets::naked(self, 2),
            Technique::HiddenPair => subsets::hidden(self, 2),
            Technique::NakedTriple => subsets::naked(self, 3),
            Technique::HiddenTriple => subsets::hidden(self, 3),
            Technique::XWing => fish::find(self, 2),
            Technique::Swordfish => fish::find(self, 3),
            Technique::Jellyfish => fish::find(self, 4),
            Technique::XyWing => wings::find(self, 2),
            Technique::XyzWing => wings::find(self, 3),
            Technique::Guessing => None,
        };
        action.map(|action| Step { technique, action })
    }

    fn apply(&mut self, step: &Step) {
        match &step.action {
            &step::Action::Place { cell, value, .. } => self.place(cell, value),
            step::Action::Remove { removals, .. } => {
                for &(cell, values) in removals {
                    bits(values).for_each(|value| self.remove(cell, value));
                }
            }
        }
    }
}
