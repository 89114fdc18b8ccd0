//! The clauses of a puzzle over only those candidates that its clues leave open.
//!
//! Unlike the rank-3 model, this grows with what is unknown and not with the board, so it serves any size.

use super::Board;
use crate::base::{Result, limits};
use crate::problem::cnf::{Assignment, Cnf, Lit, Var};

/// The largest group whose members exclude each other pair by pair; a larger one is split.
const PAIRWISE: usize = 16;

/// For each unit and value, whether a clue has it.
pub(super) struct Clues<'a> {
    puzzle: &'a Board,
    is_given: Vec<bool>,
}

pub(super) struct Clauses {
    pub(super) cnf: Cnf,
    /// The cell and value that each of the first variables stands for.
    candidates: Vec<(u32, u16)>,
}

impl<'a> Clues<'a> {
    /// `None` if two clues clash. The clues must be in range.
    pub(super) fn of(puzzle: &'a Board) -> Option<Self> {
        let mut clues = Self { puzzle, is_given: vec![false; 3 * puzzle.cells().len()] };
        for (cell, &value) in puzzle.cells().iter().enumerate().filter(|&(_, &value)| value != 0) {
            for slot in clues.slots(cell, value) {
                if std::mem::replace(&mut clues.is_given[slot], true) {
                    return None;
                }
            }
        }
        Some(clues)
    }

    /// The places of this value in the cell's row, column and box.
    fn slots(&self, cell: usize, value: u16) -> [usize; 3] {
        let (order, size) = (self.puzzle.order(), self.puzzle.size());
        let (row, column) = (cell / size, cell % size);
        let units = [row, size + column, 2 * size + row / order * order + column / order];
        units.map(|unit| unit * size + usize::from(value) - 1)
    }

    pub(super) fn clauses(&self) -> Result<Clauses> {
        let mut candidates = Vec::new();
        let mut groups: Vec<Vec<Lit>> = vec![Vec::new(); self.is_given.len()];
        for cell in (0..self.puzzle.cells().len()).filter(|&cell| self.puzzle.cells()[cell] == 0) {
            let mut own = Vec::new();
            for value in 1..=self.puzzle.size() as u16 {
                let slots = self.slots(cell, value);
                if slots.iter().all(|&slot| !self.is_given[slot]) {
                    let lit = Var::from_index(candidates.len()).lit(true);
                    candidates.push((cell as u32, value));
                    slots.iter().for_each(|&slot| groups[slot].push(lit));
                    own.push(lit);
                }
            }
            groups.push(own);
            let open = candidates.len() as u64;
            limits::check("open candidates to search", open, limits::SUDOKU_CANDIDATES)?;
        }
        let mut cnf = Cnf::new(candidates.len());
        for (slot, group) in groups.iter().enumerate() {
            if self.is_given.get(slot) != Some(&true) {
                exactly_one(&mut cnf, group);
            }
        }
        Ok(Clauses { cnf, candidates })
    }
}

fn exactly_one(cnf: &mut Cnf, group: &[Lit]) {
    if group.len() > PAIRWISE {
        // Each part has a new variable that is true exactly when one of its members is.
        let leader = |part: &[Lit]| {
            let leader = cnf.fresh().lit(true);
            exactly_one(cnf, &[part, &[!leader]].concat());
            leader
        };
        let leaders: Vec<Lit> = group.chunks(group.len().isqrt()).map(leader).collect();
        return exactly_one(cnf, &leaders);
    }
    cnf.push(group.iter().copied());
    for (index, &one) in group.iter().enumerate() {
        group[..index].iter().for_each(|&other| cnf.push([!one, !other]));
    }
}

impl Clauses {
    pub(super) fn decode(&self, puzzle: &Board, assignment: &Assignment) -> Board {
        let mut board = puzzle.clone();
        for lit in self.chosen(assignment) {
            let (cell, value) = self.candidates[lit.var().index()];
            board.cells_mut()[cell as usize] = value;
        }
        board
    }

    pub(super) fn chosen(&self, assignment: &Assignment) -> Vec<Lit> {
        Var::all(self.candidates.len())
            .map(|var| var.lit(true))
            .filter(|&lit| assignment.is_true(lit))
            .collect()
    }
}
