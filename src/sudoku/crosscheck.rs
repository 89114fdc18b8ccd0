//! Puts boards to three independent judges: the validator, the reducer and varisat.

use super::{Board, EncodedPuzzle, Encoding};
use crate::base::{Budget, Random, Result, Stopped};
use crate::encode::rank3_to_cnf;
use crate::problem::cnf::{Assignment, Lit};
use crate::problem::rank3::Instance;
use crate::sat::cdcl::Cdcl;

/// The judges for each size and encoding that has been needed.
pub(crate) struct Panel {
    judges: Vec<((usize, Encoding), Crosscheck)>,
    random: Random,
    budget: Budget,
}

impl Panel {
    pub(crate) fn new(seed: u64, budget: &Budget) -> Self {
        Self { judges: Vec::new(), random: Random::new(seed), budget: budget.clone() }
    }

    pub(crate) fn verdicts(&self) -> u64 {
        self.judges.iter().map(|(_, judges)| judges.judged).sum()
    }

    pub(crate) fn check(&mut self, board: &Board) -> Result<Result<Vec<String>, Stopped>> {
        let mut findings = Vec::new();
        // The binary encoding propagates too little for varisat to complete larger boards quickly.
        let count = if board.size() <= 9 { 2 } else { 1 };
        for &encoding in &[Encoding::OneHot, Encoding::Binary][..count] {
            let key = (board.size(), encoding);
            let known = self.judges.iter().position(|(known, _)| *known == key);
            let index = known.unwrap_or(self.judges.len());
            if known.is_none() {
                let model = EncodedPuzzle::new(&Board::new(board.size())?, encoding)?;
                let Ok(judges) = Crosscheck::new(model, &self.budget) else {
                    return Ok(Err(Stopped));
                };
                self.judges.push((key, judges));
            }
            let Ok(found) = self.judges[index].1.check(board, &mut self.random) else {
                return Ok(Err(Stopped));
            };
            findings.extend(found.iter().map(|finding| format!("{encoding}: {finding}")));
        }
        Ok(Ok(findings))
    }
}

/// The judges for one size and encoding.
struct Crosscheck {
    model: EncodedPuzzle,
    rules: Instance,
    solver: Cdcl<'static>,
    /// How many boards have been judged, counting spoiled copies and completions.
    judged: u64,
}

impl Crosscheck {
    /// `model` is that of the empty board.
    fn new(model: EncodedPuzzle, budget: &Budget) -> Result<Self, Stopped> {
        Self::with_rules(model.instance().clone(), model, budget)
    }

    fn with_rules(rules: Instance, model: EncodedPuzzle, budget: &Budget) -> Result<Self, Stopped> {
        Ok(Self { solver: Cdcl::new(&rank3_to_cnf(&rules), budget)?, rules, model, judged: 0 })
    }

    /// Each disagreement over the board, over spoiled copies of it, and over its completion.
    fn check(&mut self, board: &Board, random: &mut Random) -> Result<Vec<String>, Stopped> {
        let mut findings = Vec::new();
        let is_puzzle = board.check_range().is_ok() && board.cells().contains(&0);
        let full =
            if is_puzzle { self.complete(board, &mut findings)? } else { Some(board.clone()) };
        let Some(full) = full else { return Ok(findings) };
        self.judge(&full, &mut findings)?;
        for copy in spoiled_copies(&full, random) {
            self.judge(&copy, &mut findings)?;
        }
        if full.validate().is_ok() {
            let mut puzzle = full;
            puzzle.cells_mut().iter_mut().filter(|_| random.below(3) == 0).for_each(|v| *v = 0);
            if self.complete(&puzzle, &mut findings)?.is_none() {
                findings.push(format!("varisat cannot complete {puzzle}, which has a solution"));
            }
        }
        Ok(findings)
    }

    fn judge(&mut self, board: &Board, findings: &mut Vec<String>) -> Result<(), Stopped> {
        let validator = board.validate().is_ok();
        // A board with a blank or a number out of range is no assignment, so it satisfies nothing.
        let (reducer, varisat) = match self.model.assignment(board) {
            Some(values) => (self.rules.is_satisfied_by(&values), self.solve(board)?.is_some()),
            None => (false, false),
        };
        self.judged += 1;
        if validator != reducer || validator != varisat {
            findings.push(format!(
                "the validator says {validator}, the reducer {reducer} and varisat {varisat} of {board}"
            ));
        }
        Ok(())
    }

    fn complete(
        &mut self,
        puzzle: &Board,
        findings: &mut Vec<String>,
    ) -> Result<Option<Board>, Stopped> {
        let Some(assignment) = self.solve(puzzle)? else { return Ok(None) };
        let board = self.model.decode(&assignment);
        self.judged += 1;
        if let Err(fault) = board.solves(puzzle) {
            findings.push(format!("varisat completes {puzzle} as {board}, where {fault}"));
        } else if !self.rules.is_satisfied_by(&assignment) {
            findings.push(format!("the reducer rejects varisat's completion of {puzzle}"));
        }
        Ok(Some(board))
    }

    /// Varisat is given only the filled cells, and must work out the helper variables itself.
    fn solve(&mut self, board: &Board) -> Result<Option<Assignment>, Stopped> {
        let filled = board.cells().iter().enumerate().filter(|&(_, &value)| value != 0);
        let clues: Vec<Lit> =
            filled.flat_map(|(cell, &value)| self.model.spell(cell, value)).collect();
        Ok(self.solver.solve(&clues)?.then(|| self.solver.model()))
    }
}

/// One copy with a changed cell, and one for each kind of unit that leaves the other kinds whole.
fn spoiled_copies(board: &Board, random: &mut Random) -> [Board; 4] {
    let (order, size) = (board.order(), board.size());
    let (line, start) = (random.below(size), random.below(order) * order);
    let mut copies = [(); 4].map(|()| board.clone());
    let [changed, columns, rows, boxes] = copies.each_mut().map(Board::cells_mut);
    let cell = random.below(size * size);
    changed[cell] = changed[cell] % size as u16 + 1;
    columns.swap(line * size + start, line * size + start + 1);
    rows.swap(start * size + line, (start + 1) * size + line);
    for column in 0..size {
        boxes.swap(line * size + column, (line + order + 1) % size * size + column);
    }
    copies
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sudoku::Encoding;
    use crate::sudoku::testing::random_solution;

    /// The findings on random 4x4 boards when the binary encoding keeps only its first constraints.
    fn findings(kept: usize) -> Vec<String> {
        let model = EncodedPuzzle::new(&Board::new(4).unwrap(), Encoding::Binary).unwrap();
        let mut rules = Instance::new(48);
        model.instance().constraints()[..kept].iter().for_each(|&rule| rules.push(rule));
        let mut judges = Crosscheck::with_rules(rules, model, &Budget::unlimited()).unwrap();
        let random = &mut Random::new(7);
        (0..10).flat_map(|_| judges.check(&random_solution(2, random), random).unwrap()).collect()
    }

    #[test]
    fn a_sound_encoding_passes() {
        assert_eq!(findings(124), Vec::<String>::new());
    }

    #[test]
    fn an_encoding_without_its_boxes_is_caught() {
        let expected = "the validator says false, the reducer true and varisat true";
        assert!(findings(124 - 4 * 9).iter().any(|finding| finding.starts_with(expected)));
    }
}
