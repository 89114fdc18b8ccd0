//! A board with its pencil marks.
//!
//! Values count from 0 here. Units are numbered: the rows, then the columns, then the boxes.

use std::collections::VecDeque;
use std::sync::OnceLock;

use crate::base::limits::HUMAN_BOARD_SIZE;
use crate::sudoku::Board;

/// The positions of a mask's set bits, from the lowest.
pub(in crate::sudoku) fn bits(mut mask: u32) -> impl Iterator<Item = usize> + Clone {
    std::iter::from_fn(move || {
        let lowest = (mask != 0).then(|| mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        lowest
    })
}

/// Which cells make up which units.
struct Shape {
    cells: Vec<Vec<usize>>,
    /// Each cell's row, column and box, with its position in each.
    homes: Vec<[(usize, usize); 3]>,
}

impl Shape {
    fn of(board: &Board) -> &'static Self {
        const ORDERS: usize = HUMAN_BOARD_SIZE.isqrt() + 1;
        static SHAPES: [OnceLock<Shape>; ORDERS] = [const { OnceLock::new() }; ORDERS];
        SHAPES[board.order()].get_or_init(|| {
            let cells: Vec<Vec<_>> =
                board.units().map(|unit| board.cells_of(unit).collect()).collect();
            let mut homes = vec![[(0, 0); 3]; board.cells().len()];
            for (unit, members) in cells.iter().enumerate() {
                for (position, &cell) in members.iter().enumerate() {
                    homes[cell][unit / board.size()] = (unit, position);
                }
            }
            Self { cells, homes }
        })
    }
}

pub(in crate::sudoku) struct Grid {
    shape: &'static Shape,
    board: Board,
    /// The values that each cell may take; none for a filled cell.
    candidates: Vec<u32>,
    /// The same marks by unit and then value, as masks of positions.
    places: Vec<u32>,
    /// The values that each unit already holds.
    held: Vec<u32>,
    /// Units and values that came down to one place, though it may since have been filled.
    lonely: VecDeque<(usize, usize)>,
    blanks: usize,
    is_broken: bool,
}

impl Grid {
    /// The board must be no larger than [`HUMAN_BOARD_SIZE`].
    pub(in crate::sudoku) fn new(board: &Board) -> Self {
        let (shape, size) = (Shape::of(board), board.size());
        let mut grid = Self {
            shape,
            board: board.clone(),
            candidates: vec![0; size * size],
            places: vec![0; 3 * size * size],
            held: vec![0; 3 * size],
            lonely: VecDeque::with_capacity(size * size),
            blanks: 0,
            is_broken: false,
        };
        for (&clue, homes) in board.cells().iter().zip(&shape.homes) {
            match usize::from(clue) {
                0 => grid.blanks += 1,
                clue if clue > size => grid.is_broken = true,
                clue => homes.iter().for_each(|&(unit, _)| {
                    grid.is_broken |= grid.held[unit] >> (clue - 1) & 1 == 1;
                    grid.held[unit] |= 1 << (clue - 1);
                }),
            }
        }
        for cell in (0..size * size).filter(|&cell| board.cells()[cell] == 0) {
            let homes = shape.homes[cell];
            let open = homes.iter().fold((1 << size) - 1, |open, home| open & !grid.held[home.0]);
            grid.candidates[cell] = open;
            grid.is_broken |= open == 0;
            for value in bits(open) {
                homes.iter().for_each(|&(unit, at)| grid.places[unit * size + value] |= 1 << at);
            }
        }
        // People look in the boxes first.
        for unit in (2 * size..3 * size).chain(0..2 * size) {
            (0..size).for_each(|value| grid.watch(unit, value));
        }
        grid
    }

    pub(in crate::sudoku) fn board(&self) -> &Board {
        &self.board
    }

    /// Whether the marks show that there is no solution.
    pub(in crate::sudoku) fn is_broken(&self) -> bool {
        self.is_broken
    }

    pub(super) fn is_solved(&self) -> bool {
        self.blanks == 0 && !self.is_broken
    }

    pub(super) fn size(&self) -> usize {
        self.board.size()
    }

    pub(super) fn candidates(&self) -> &[u32] {
        &self.candidates
    }

    /// For each value, the positions in the unit that may take it.
    pub(super) fn places(&self, unit: usize) -> &[u32] {
        &self.places[unit * self.size()..][..self.size()]
    }

    pub(super) fn cells(&self, unit: usize) -> &'static [usize] {
        &self.shape.cells[unit]
    }

    pub(super) fn cells_at(&self, unit: usize, mask: u32) -> impl Iterator<Item = usize> + use<> {
        let cells = self.cells(unit);
        bits(mask).map(move |position| cells[position])
    }

    /// The cell's row, column and box.
    pub(super) fn units(&self, cell: usize) -> [usize; 3] {
        self.shape.homes[cell].map(|(unit, _)| unit)
    }

    /// Whether these are different cells that share a unit.
    pub(super) fn sees(&self, one: usize, other: usize) -> bool {
        one != other && self.units(one).iter().zip(self.units(other)).any(|(&a, b)| a == b)
    }

    pub(super) fn pop_lonely(&mut self) -> Option<(usize, usize)> {
        self.lonely.pop_front()
    }

    pub(super) fn place(&mut self, cell: usize, value: usize) {
        self.board.cells_mut()[cell] = value as u16 + 1;
        self.blanks -= 1;
        let units = self.units(cell);
        units.iter().for_each(|&unit| self.held[unit] |= 1 << value);
        bits(self.candidates[cell]).for_each(|other| self.remove(cell, other));
        for unit in units {
            self.cells_at(unit, self.places(unit)[value]).for_each(|peer| self.remove(peer, value));
        }
    }

    pub(in crate::sudoku) fn remove(&mut self, cell: usize, value: usize) {
        self.candidates[cell] &= !(1 << value);
        self.is_broken |= self.candidates[cell] == 0 && self.board.cells()[cell] == 0;
        let size = self.size();
        for (unit, position) in self.shape.homes[cell] {
            self.places[unit * size + value] &= !(1 << position);
            self.watch(unit, value);
        }
    }

    /// Notes a value that the unit lacks, and has one place for or none.
    #[inline]
    fn watch(&mut self, unit: usize, value: usize) {
        let places = self.places[unit * self.size() + value];
        if places & places.wrapping_sub(1) | self.held[unit] >> value & 1 == 0 {
            self.is_broken |= places == 0;
            self.lonely.push_back((unit, value));
        }
    }
}
