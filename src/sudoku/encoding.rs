//! A puzzle as a rank-3 instance, and the way back.
//!
//! The value variables come first, cell by cell. Every other variable is a function of two earlier
//! ones, so the instance has exactly one solution for each solution of the puzzle.

use std::collections::VecDeque;

use super::{Board, Unit};
use crate::base::{Error, Result, limits};
use crate::problem::cnf::{Assignment, Lit, Var};
use crate::problem::rank3::{Constraint, Instance, Relation};

const EXACTLY_ONE: Relation = Relation::new(22);
const NOT_ALL_EQUAL: Relation = Relation::new(126);
/// `c = a xor b`.
const EVEN_PARITY: Relation = Relation::new(105);
/// `c = a + b`, which also forbids `a` and `b` together.
const SUM: Relation = Relation::new(41);
/// `c = a or b`.
const EITHER: Relation = Relation::new(169);

/// How a cell's value is spelled in Boolean variables.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum Encoding {
    /// The bits of the value less one, the highest first.
    Binary,
    /// One variable for each value.
    OneHot,
}

impl Encoding {
    /// Binary for 4x4, where it is the smaller, and one-hot above that, where it solves faster.
    pub fn default_for(size: usize) -> Self {
        if size == 4 { Self::Binary } else { Self::OneHot }
    }

    /// The number of value variables of each cell.
    pub(crate) fn width(self, size: usize) -> usize {
        match self {
            Self::Binary => size.next_power_of_two().ilog2() as usize,
            Self::OneHot => size,
        }
    }

    pub(crate) fn largest_size(self) -> usize {
        match self {
            Self::Binary => limits::BINARY_BOARD_SIZE,
            Self::OneHot => limits::ONE_HOT_BOARD_SIZE,
        }
    }
}

/// The rank-3 instance of a puzzle, with the meaning of its variables.
///
/// ```
/// use arcwise::sudoku::{Board, Encoding, EncodedPuzzle};
///
/// let encoded = EncodedPuzzle::new(&"1.3. .4.1 2.4. .3.2".parse()?, Encoding::Binary)?;
/// let solution: Board = "1234 3421 2143 4312".parse()?;
/// let assignment = encoded.assignment(&solution).unwrap();
/// assert!(encoded.instance().is_satisfied_by(&assignment));
/// assert_eq!(encoded.decode(&assignment), solution);
/// # Ok::<(), arcwise::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct EncodedPuzzle {
    puzzle: Board,
    encoding: Encoding,
    /// How many cells are modelled, from the first on.
    cells: usize,
    instance: Instance,
    /// The index of the constraint that defines each helper variable, in order.
    gates: Vec<usize>,
}

impl EncodedPuzzle {
    /// Encodes a puzzle. It fails if the board is too large, or a clue is out of range.
    pub fn new(puzzle: &Board, encoding: Encoding) -> Result<Self> {
        Self::build(puzzle, encoding, puzzle.cells().len(), puzzle.units().collect())
    }

    /// Encodes only the first row: its variables, its rules and its clues.
    pub(crate) fn first_row(puzzle: &Board, encoding: Encoding) -> Result<Self> {
        Self::build(puzzle, encoding, puzzle.size(), vec![Unit::Row(0)])
    }

    /// The rules, and then the clues.
    pub fn instance(&self) -> &Instance {
        &self.instance
    }

    /// The board that a solution of the instance stands for. A cell without a value is blank.
    pub fn decode(&self, assignment: &Assignment) -> Board {
        let mut board = self.puzzle.clone();
        board.cells_mut().fill(0);
        for cell in 0..self.cells {
            let is_spelled = |&value: &u16| self.spell(cell, value).all(|l| assignment.is_true(l));
            board.cells_mut()[cell] = (1..=self.size() as u16).find(is_spelled).unwrap_or(0);
        }
        board
    }

    /// The values of all the variables for a full board, whether or not it obeys the rules.
    /// There are none for a board of another size, or with a blank or a number out of range.
    pub fn assignment(&self, board: &Board) -> Option<Assignment> {
        let values = board.cells().get(..self.cells).filter(|_| board.size() == self.size())?;
        if !values.iter().all(|&value| (1..=self.size()).contains(&usize::from(value))) {
            return None;
        }
        let mut assignment: Assignment =
            values.iter().enumerate().flat_map(|(cell, &value)| self.spell(cell, value)).collect();
        for (relation, [a, b, output]) in self.gates() {
            let [a, b] = [a, b].map(|var| assignment.is_true(var.lit(true)));
            assignment.set(output.lit(relation.holds(a, b, true)));
        }
        Some(assignment)
    }

    /// A title, and then the meaning of each variable, a line each.
    pub(crate) fn comments(&self) -> Vec<String> {
        let (size, encoding) = (self.size(), self.encoding);
        let part = if self.is_first_row() { "first row of a " } else { "" };
        let mut lines = vec![format!("{part}{size}x{size} sudoku, {encoding} encoding")];
        let grid = format!("{:#}", self.puzzle);
        lines.extend(grid.lines().take(self.cells / size).map(|row| format!("  {row}")));
        for cell in 0..self.cells {
            let name = format!("row {}, column {}", cell / size + 1, cell % size + 1);
            for (place, var) in self.variables(cell).enumerate() {
                let (number, bit) = (var.number(), encoding.width(size) - 1 - place);
                lines.push(match encoding {
                    Encoding::Binary => format!("x{number}: {name}: bit {bit} of (value - 1)"),
                    Encoding::OneHot => format!("x{number}: {name} is {}", place + 1),
                });
            }
        }
        lines.extend(self.gates().map(|(relation, variables)| {
            let [a, b, output] = variables.map(Var::number);
            let operator = if relation == EVEN_PARITY { "xor" } else { "or" };
            format!("x{output}: x{a} {operator} x{b}")
        }));
        lines
    }

    pub(crate) fn is_first_row(&self) -> bool {
        self.cells == self.size()
    }

    /// The literals that are all true exactly when a cell has this value.
    pub(crate) fn spell(&self, cell: usize, value: u16) -> impl Iterator<Item = Lit> + use<> {
        let (encoding, code) = (self.encoding, usize::from(value) - 1);
        let last = encoding.width(self.size()) - 1;
        self.variables(cell).enumerate().map(move |(place, var)| match encoding {
            Encoding::Binary => var.lit(code >> (last - place) & 1 == 1),
            Encoding::OneHot => var.lit(place == code),
        })
    }

    fn size(&self) -> usize {
        self.puzzle.size()
    }

    fn variable(&self, cell: usize, place: usize) -> Var {
        Var::from_index(cell * self.encoding.width(self.size()) + place)
    }

    fn variables(&self, cell: usize) -> impl Iterator<Item = Var> + use<> {
        let width = self.encoding.width(self.size());
        (cell * width..(cell + 1) * width).map(Var::from_index)
    }

    fn gates(&self) -> impl Iterator<Item = (Relation, [Var; 3])> {
        self.gates.iter().map(|&index| {
            let gate = &self.instance.constraints()[index];
            (gate.relation(), [0, 1, 2].map(|place| gate.variables()[place]))
        })
    }

    fn build(puzzle: &Board, encoding: Encoding, cells: usize, units: Vec<Unit>) -> Result<Self> {
        let (size, limit) = (puzzle.size(), encoding.largest_size());
        limits::check(&format!("rows for the {encoding} encoding"), size as u64, limit as u64)?;
        puzzle.check_range().map_err(|fault| Error::input(fault.to_string()))?;
        let instance = Instance::new(cells * encoding.width(size));
        let mut model =
            Self { puzzle: puzzle.clone(), encoding, cells, instance, gates: Vec::new() };
        let units: Vec<Vec<usize>> =
            units.into_iter().map(|unit| puzzle.cells_of(unit).collect()).collect();
        match encoding {
            Encoding::Binary if size == 4 => model.add_parity_rules(&units),
            Encoding::Binary => model.add_difference_rules(&units),
            Encoding::OneHot => model.add_one_hot_rules(&units),
        }
        model.add_clues();
        Ok(model)
    }

    /// Four cells with two high bits and two low bits set are 1234, 1144 or 2233 in some order.
    /// In the last two, every cell has the same parity.
    fn add_parity_rules(&mut self, units: &[Vec<usize>]) {
        let parities: Vec<Var> = (0..self.cells)
            .map(|cell| self.define(EVEN_PARITY, self.variable(cell, 0), self.variable(cell, 1)))
            .collect();
        for unit in units {
            for place in 0..2 {
                for triple in [[0, 1, 2], [0, 1, 3], [0, 2, 3], [1, 2, 3]] {
                    self.require(NOT_ALL_EQUAL, &triple.map(|i| self.variable(unit[i], place)));
                }
            }
            self.require(NOT_ALL_EQUAL, &[0, 1, 2].map(|i| parities[unit[i]]));
        }
    }

    /// Every value is in range, and two cells of a unit differ in some bit.
    fn add_difference_rules(&mut self, units: &[Vec<usize>]) {
        for cell in 0..self.cells {
            // A larger number has all the leading ones of the largest, and one where it has a zero.
            let mut ones = Vec::new();
            for lit in self.spell(cell, self.size() as u16) {
                if lit.is_positive() {
                    ones.push(lit.var().lit(false));
                } else {
                    self.instance.push(Constraint::clause(&[&ones[..], &[lit]].concat()));
                }
            }
        }
        let mut peers = Vec::new();
        for unit in units {
            for (index, &one) in unit.iter().enumerate() {
                peers.extend(unit[index + 1..].iter().map(|&other| (one, other)));
            }
        }
        peers.sort_unstable();
        peers.dedup();
        for (one, other) in peers {
            let bits = self.variables(one).zip(self.variables(other));
            let differences = bits.map(|(a, b)| self.define(EVEN_PARITY, a, b)).collect();
            let differences = self.fold_to_three(EITHER, differences);
            self.instance.push(Constraint::clause(&differences.map(|var| var.lit(true))));
        }
    }

    /// Every cell has exactly one value, and every unit has each value in exactly one cell.
    fn add_one_hot_rules(&mut self, units: &[Vec<usize>]) {
        let mut groups: Vec<VecDeque<Var>> =
            (0..self.cells).map(|cell| self.variables(cell).collect()).collect();
        for unit in units {
            let places = |value| unit.iter().map(|&cell| self.variable(cell, value)).collect();
            groups.extend((0..self.size()).map(places));
        }
        for group in groups {
            let sums = self.fold_to_three(SUM, group);
            self.require(EXACTLY_ONE, &sums);
        }
    }

    fn add_clues(&mut self) {
        for cell in 0..self.cells {
            let clue = self.puzzle.cells()[cell];
            if clue == 0 {
                continue;
            }
            for lit in self.spell(cell, clue) {
                if lit.is_positive() || self.encoding == Encoding::Binary {
                    self.instance.push(Constraint::clause(&[lit]));
                }
            }
        }
    }

    /// Joins pairs with a gate, as a balanced tree, until one constraint can hold what is left.
    fn fold_to_three(&mut self, gate: Relation, mut inputs: VecDeque<Var>) -> [Var; 3] {
        while inputs.len() > 3 {
            let output = self.define(gate, inputs[0], inputs[1]);
            inputs.drain(..2);
            inputs.push_back(output);
        }
        [inputs[0], inputs[1], inputs[2]]
    }

    fn define(&mut self, gate: Relation, a: Var, b: Var) -> Var {
        let output = self.instance.fresh();
        self.gates.push(self.instance.constraints().len());
        self.require(gate, &[a, b, output]);
        output
    }

    fn require(&mut self, relation: Relation, variables: &[Var]) {
        self.instance.push(Constraint::of(relation, variables));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Random;
    use crate::sudoku::testing::random_solution;

    #[test]
    fn the_binary_4x4_has_48_variables_and_124_constraints() {
        let model = EncodedPuzzle::new(&Board::new(4).unwrap(), Encoding::Binary).unwrap();
        assert_eq!((model.instance.variables(), model.instance.constraints().len()), (48, 124));
    }

    #[test]
    fn the_reducer_agrees_with_the_validator() {
        let random = &mut Random::new(6);
        for order in 2..=5 {
            for encoding in [Encoding::Binary, Encoding::OneHot] {
                let model =
                    EncodedPuzzle::new(&Board::new(order * order).unwrap(), encoding).unwrap();
                for swaps in [0, 1, 1, 2].repeat(3) {
                    let mut board = random_solution(order, random);
                    for _ in 0..swaps {
                        let [one, other] = [(); 2].map(|()| random.below(order.pow(4)));
                        board.cells_mut().swap(one, other);
                    }
                    let assignment = model.assignment(&board).unwrap();
                    let holds = model.instance.is_satisfied_by(&assignment);
                    assert_eq!(holds, board.validate().is_ok(), "{encoding} {board}");
                    assert_eq!(model.decode(&assignment), board);
                }
            }
        }
    }
}
