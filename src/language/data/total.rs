//! Finds a row of totals, which would count everything twice if it were read as data.

use super::super::spelling::folded;
use super::table::Sheet;
use crate::base::Diagnostic;
use crate::base::sheet::{Row, whole_number};

#[rustfmt::skip]
const TOTALS: [&str; 20] = [
    "total", "totals", "subtotal", "sum", "summe", "gesamt", "gesamtsumme", "insgesamt", "totaal",
    "totale", "totaux", "totalt", "suma", "summa", "somme", "razem", "итого", "合計", "合计", "总计",
];
/// Words that only hint at a total.
const HINTS: [&str; 3] = ["overall", "all", "together"];
const QUALIFIERS: [&str; 7] = ["grand", "sub", "overall", "general", "of", "all", "in"];
/// With fewer numbers above it, a row under any other name may well add up by chance.
const BEYOND_CHANCE: usize = 4;
const HELP: &str = "remove this row, or rename it if it is data";

/// The sum of some cells of a column, and how many of them are numbers other than 0.
#[derive(Clone, Copy, Default)]
struct Tally {
    sum: i128,
    terms: usize,
}

fn numbers(row: &Row) -> impl Iterator<Item = (usize, i128)> {
    (0..row.width()).filter_map(|column| Some((column, whole_number(row.cell(column))?.into())))
}

fn add(tallies: &mut [Tally], row: &Row) {
    for (column, number) in numbers(row) {
        tallies[column].sum += number;
        tallies[column].terms += usize::from(number != 0);
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty())
}

impl Sheet<'_> {
    /// Refuses a row that surely is one, and gives a warning of a row that may be.
    /// No row may be wider than the header.
    pub(super) fn check_totals(&self, used: &[usize]) -> Result<Option<Diagnostic>, Diagnostic> {
        let mut above = vec![Tally::default(); self.header.cells.len()];
        let mut whole = above.clone();
        self.body.iter().for_each(|row| add(&mut whole, row));
        let headings = folded(&Vec::from_iter(&self.header.cells).join(" "));
        let headings = rustc_hash::FxHashSet::from_iter(words(&headings));
        // A footer may follow the total, but no more numbers do.
        let last = self.body.iter().rposition(|row| numbers(row).next().is_some());
        let mut doubt = None;
        for (place, row) in self.body.iter().enumerate() {
            let is_last = last.is_some_and(|last| place >= last);
            let sums_above = |&(column, number): &(usize, i128)| {
                above[column].terms > 0 && above[column].sum == number
            };
            let sums_below = |(column, number): (usize, i128)| {
                place == 0 && whole[column].terms > 2 && whole[column].sum == 2 * number
            };
            let all_add_up = || {
                numbers(row).any(|cell| sums_above(&cell))
                    && numbers(row).all(|(column, number)| above[column].sum == number)
            };
            // A column that numbers the rows adds up at 3.
            let is_telling = |cell: &(usize, i128)| sums_above(cell) && cell.1 != place as i128 + 1;
            let is_used_sum = |cell: (usize, i128)| {
                is_telling(&cell) && above[cell.0].terms > 1 && used.contains(&cell.0)
            };
            let label = (0..row.width()).find_map(|column| {
                let text = folded(row.cell(column));
                let is_known = |word| {
                    TOTALS.contains(&word) || QUALIFIERS.contains(&word) || headings.contains(word)
                };
                let has = |list: &[&str]| words(&text).any(|word| list.contains(&word));
                let is_plain = has(&TOTALS) && words(&text).all(is_known);
                (has(&TOTALS) || has(&HINTS)).then_some((column, is_plain))
            });
            let found = match label {
                Some((column, true)) if all_add_up() => {
                    return Err(self
                        .at(row, column, "this row adds up those above it")
                        .with_help(HELP));
                }
                Some((column, true)) if numbers(row).any(sums_below) => {
                    return Err(self
                        .at(row, column, "this row adds up those below it")
                        .with_help(HELP));
                }
                Some((column, is_plain))
                    if is_plain && (is_last || numbers(row).any(|cell| is_telling(&cell)))
                        || numbers(row).any(is_used_sum) =>
                {
                    Some((column, "this looks like a row of totals, but is read as data"))
                }
                _ if place > 0 && is_last => {
                    let summed = Vec::from_iter(numbers(row).filter(sums_above).map(|it| it.0));
                    let terms: usize = summed.iter().map(|&column| above[column].terms).sum();
                    let previous = &self.body[place - 1];
                    let is_unlabelled = (0..previous.width()).any(|column| {
                        row.cell(column).is_empty() && !previous.cell(column).is_empty()
                    });
                    let is_likely = is_unlabelled && terms > 1
                        || terms >= BEYOND_CHANCE && summed.len() == numbers(row).count();
                    let column =
                        summed.into_iter().find(|column| is_likely && used.contains(column));
                    column.map(|column| {
                        (column, "this adds up the cells above it, but is read as data")
                    })
                }
                _ => None,
            };
            if let (None, Some((column, message))) = (&doubt, found) {
                doubt = Some(
                    self.at(row, column, message).with_help("if it is a total, remove the row"),
                );
            }
            add(&mut above, row);
        }
        Ok(doubt)
    }
}
