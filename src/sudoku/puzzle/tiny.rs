//! Lists every minimal 4x4 puzzle. A set of cells is a 16-bit mask.

use super::Symmetry;
use crate::base::Result;
use crate::sudoku::Board;
use crate::sudoku::human::bits;

type Cells = [u16; 16];

/// With a symmetry, minimal means that no clue can go together with its partner.
pub(super) fn all(symmetry: Symmetry) -> Result<Vec<Board>> {
    let (empty, solutions) = (Board::new(4)?, solutions());
    let pairs = std::array::from_fn(|cell| 1 << cell | 1 << symmetry.partner(cell, 4));
    let mut puzzles = Vec::new();
    for solution in &solutions {
        let search = Search { pairs, sets: unavoidable_sets(solution, &solutions) };
        search.extend(0, 0, &mut |clues| {
            let mut puzzle = empty.clone();
            bits(clues).for_each(|cell| puzzle.cells_mut()[cell] = solution[cell]);
            puzzles.push(puzzle);
        });
    }
    Ok(puzzles)
}

/// All 288 solved grids.
pub(in crate::sudoku) fn solutions() -> Vec<Cells> {
    let clash = |a: usize, b: usize| a / 4 == b / 4 || a % 4 == b % 4 || a & 0b1010 == b & 0b1010;
    (0..16).fold(vec![[0; 16]], |boards, cell| {
        let longer = boards.iter().flat_map(|board| (1..=4).map(move |value| (*board, value)));
        longer
            .filter(|(board, value)| !(0..cell).any(|at| board[at] == *value && clash(at, cell)))
            .map(|(mut board, value)| {
                board[cell] = value;
                board
            })
            .collect()
    })
}

/// The least sets of cells in which another solution differs. A puzzle needs a clue in each.
fn unavoidable_sets(solution: &Cells, solutions: &[Cells]) -> Vec<u32> {
    let difference =
        |other: &Cells| (0..16).map(|cell| u32::from(solution[cell] != other[cell]) << cell).sum();
    let mut differences: Vec<u32> = solutions.iter().map(difference).collect();
    // In numerical order, a set comes after its subsets.
    differences.sort_unstable();
    let mut least = Vec::new();
    for set in differences {
        if set != 0 && least.iter().all(|known| known & !set != 0) {
            least.push(set);
        }
    }
    least
}

struct Search {
    /// Each cell with its partner.
    pairs: [u32; 16],
    sets: Vec<u32>,
}

impl Search {
    /// Adds a clue to the first set that has none. Cells tried already are barred, so nothing repeats.
    fn extend(&self, clues: u32, mut barred: u32, each: &mut impl FnMut(u32)) {
        if bits(clues).any(|cell| !self.is_needed(self.pairs[cell], clues)) {
            return;
        }
        let Some(&set) = self.sets.iter().find(|&set| set & clues == 0) else { return each(clues) };
        for pair in bits(set).map(|cell| self.pairs[cell]) {
            if pair & barred == 0 {
                self.extend(clues | pair, barred, each);
                barred |= pair;
            }
        }
    }

    fn is_needed(&self, pair: u32, clues: u32) -> bool {
        self.sets.iter().any(|set| set & pair != 0 && set & clues & !pair == 0)
    }
}
