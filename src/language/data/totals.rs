//! Finds the rows of a CSV file that add up others, as totals and subtotals do.

use super::table::Sheet;
use crate::base::sheet::{Row, whole_number};
use crate::base::{Diagnostic, limits};

/// Some cells of a column, added up.
#[derive(Clone, Copy, Default)]
struct Sum {
    value: i128,
    terms: usize,
}

impl Sum {
    fn add(&mut self, number: i128) {
        (self.value, self.terms) = (self.value + number, self.terms + usize::from(number != 0));
    }
}

fn numbers(row: &Row) -> impl Iterator<Item = (usize, i128)> {
    let columns =
        (0..row.width()).filter(|&it| row.cell(it).ends_with(|c: char| c.is_ascii_digit()));
    columns.filter_map(|column| Some((column, whole_number(row.cell(column))?.into())))
}

impl Sheet<'_> {
    /// A warning of each row that sums all the others, or those above it back to the last such row.
    pub(super) fn totals(&self, used: &[usize]) -> Vec<Diagnostic> {
        let mut whole = vec![Sum::default(); self.header.cells.len()];
        let (mut above, mut group) = (whole.clone(), whole.clone());
        self.body.iter().flat_map(numbers).for_each(|(column, number)| whole[column].add(number));
        let last = self.body.iter().rposition(|row| numbers(row).next().is_some());
        let mut warnings = Vec::new();
        for (place, row) in self.body.iter().enumerate() {
            let cells = Vec::from_iter(numbers(row));
            let others = |column: usize, number| Sum {
                value: whole[column].value - number,
                terms: whole[column].terms - usize::from(number != 0),
            };
            let readings: [(&dyn Fn(usize, i128) -> Sum, _); 3] = [
                (&|column, _| group[column], "cells above it"),
                (&|column, _| above[column], "cells above it"),
                (&others, "other cells of its column"),
            ];
            let found = readings.into_iter().find_map(|(sum, what)| {
                let is_sum =
                    |&(column, number): &(usize, i128)| sum(column, number).value == number;
                let is_throughout = cells.iter().all(is_sum);
                let is_telling =
                    |&&(column, number): &&(usize, i128)| match sum(column, number).terms {
                        // 1, 2 and 3 only number the rows.
                        terms if terms < 2 || (terms, number) == (2, 3) => false,
                        // In one column of several, two small numbers often make a third by chance.
                        terms => {
                            is_throughout
                                || used.contains(&column) && (terms > 2 || Some(place) == last)
                        }
                    };
                Some((cells.iter().filter(|it| is_sum(it)).find(is_telling)?.0, what))
            });
            let Some((column, what)) = found else {
                for (column, number) in cells {
                    above[column].add(number);
                    group[column].add(number);
                }
                continue;
            };
            let message = format!("this adds up the {what}, but is read as data");
            warnings
                .push(self.at(row, column, message).with_help("if it is a total, remove the row"));
            if warnings.len() == limits::REPORTED_ERRORS {
                break;
            }
            group.fill(Sum::default());
        }
        warnings
    }
}
