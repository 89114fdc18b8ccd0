//! A step in words.

use super::step::{Action, Cause, Pattern};
use super::{Step, bits};
use crate::sudoku::Board;

impl Step {
    /// The step as one sentence, in the symbols of its puzzle.
    pub(crate) fn sentence(&self, puzzle: &Board) -> String {
        let names = Names(puzzle);
        match &self.action {
            &Action::Place { cell, value, cause } => {
                let (cell, value) = (names.cell(cell), names.value(value));
                match cause {
                    Cause::OnlyPlace { unit } => {
                        let unit = names.units(&[unit]);
                        format!("{cell} is {value}, as {unit} has no other place for it.")
                    }
                    Cause::OnlyValue => format!("{cell} is {value}, as nothing else fits there."),
                    Cause::Guess { candidates } => {
                        let all = names.values(candidates, "or");
                        format!("{cell} could be {all}, and only {value} leads to a solution.")
                    }
                }
            }
            Action::Remove { removals, pattern } => {
                format!("{}, so {}.", names.pattern(pattern), names.removals(removals))
            }
        }
    }
}

struct Names<'a>(&'a Board);

impl Names<'_> {
    fn pattern(&self, pattern: &Pattern) -> String {
        match pattern {
            Pattern::Confined { value, base, cover } => {
                let (base, cover) = (self.units(base), self.units(cover));
                format!("{base} can take {} only in {cover}", self.value(*value))
            }
            Pattern::Naked { unit, cells, values } => {
                let (unit, values) = (self.units(&[*unit]), self.values(*values, "and"));
                format!("in {unit}, {} can hold only {values}", self.cells(cells, "and"))
            }
            Pattern::Hidden { unit, cells, values } => {
                let (unit, values) = (self.units(&[*unit]), self.values(*values, "and"));
                format!("{unit} can take {values} only in {}", self.cells(cells, "and"))
            }
            Pattern::Wing { cells } => {
                let [pivot, one, other] = cells.map(|(cell, values)| {
                    format!("{} ({})", self.cell(cell), self.values(values, "or"))
                });
                let z = cells[1].1 & cells[2].1;
                let holders = cells.iter().filter(|cell| cell.1 & z != 0).map(|cell| cell.0);
                let holders = self.cells(&holders.collect::<Vec<_>>(), "or");
                let z = self.values(z, "or");
                format!("{pivot} sees {one} and {other}, which puts {z} in {holders}")
            }
        }
    }

    /// Cells that lose the same values share a clause.
    fn removals(&self, removals: &[(usize, u32)]) -> String {
        let mut removals = removals.to_vec();
        removals.sort_by_key(|&(_, values)| values);
        let clauses = removals.chunk_by(|one, other| one.1 == other.1).map(|group| {
            let cells: Vec<_> = group.iter().map(|&(cell, _)| cell).collect();
            format!("{} cannot be {}", self.cells(&cells, "and"), self.values(group[0].1, "or"))
        });
        clauses.collect::<Vec<_>>().join("; ")
    }

    fn cell(&self, cell: usize) -> String {
        format!("r{}c{}", cell / self.0.size() + 1, cell % self.0.size() + 1)
    }

    fn cells(&self, cells: &[usize], last: &str) -> String {
        list(cells.iter().map(|&cell| self.cell(cell)), last)
    }

    fn value(&self, value: usize) -> String {
        char::from(self.0.symbols()[value + 1]).into()
    }

    fn values(&self, values: u32, last: &str) -> String {
        list(bits(values).map(|value| self.value(value)), last)
    }

    /// One or more units of the same kind.
    fn units(&self, units: &[usize]) -> String {
        let size = self.0.size();
        let kind = ["row", "column", "box"][units[0] / size];
        let numbers = list(units.iter().map(|unit| (unit % size + 1).to_string()), "and");
        format!("{kind}{} {numbers}", if units.len() > 1 { "s" } else { "" })
    }
}

fn list(items: impl Iterator<Item = String>, last: &str) -> String {
    let items: Vec<_> = items.collect();
    match items.as_slice() {
        [rest @ .., end] if !rest.is_empty() => format!("{} {last} {end}", rest.join(", ")),
        _ => items.concat(),
    }
}
