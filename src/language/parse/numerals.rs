//! Numbers as people write them, which the language reads as several: `1,000` and `2027-03-09`.

use super::super::fault::Fault;
use super::super::token::{Class, Token};
use crate::base::quoted;

pub(super) const THOUSANDS: &str = "write a thousand as `1000` or `1_000`";
pub(super) const DATE: &str = "write a date as `date(\"2027-03-09\")`";

/// A warning for each such number in a statement.
pub(in super::super) fn misread(text: &str, tokens: &[Token]) -> impl Iterator<Item = Fault> {
    let written = |token: &Token| &text[token.span.clone()];
    let run_at = move |start: usize| {
        let sign = tokens.get(start + 1).filter(|_| tokens[start].class == Class::Integer)?.class;
        let links = |three: &[Token]| {
            three.iter().map(|token| token.class).eq([Class::Integer, sign, Class::Integer])
                && three.windows(2).all(|two| two[0].span.end == two[1].span.start)
        };
        if start >= 2 && links(&tokens[start - 2..=start]) {
            return None;
        }
        let count = tokens[start..].windows(3).step_by(2).take_while(|it| links(it)).count();
        let run = &tokens[start..=start + Some(2 * count).filter(|&length| length > 0)?];
        let span = run[0].span.start..run[2 * count].span.end;
        let parts: Vec<&str> = run.iter().step_by(2).map(written).collect();
        let (reading, help) = match sign {
            Class::Fixed(",") if has_thousands(&parts, &text[..span.start], &text[span.end..]) => (
                format!("{} numbers", parts.len()),
                format!("{THOUSANDS}, and put a space between numbers"),
            ),
            Class::Fixed("-") if is_date(&parts) => {
                ("a subtraction".into(), format!("{DATE}; to subtract, put spaces around the `-`"))
            }
            _ => return None,
        };
        let message = format!("{} is read as {reading}", quoted(&text[span.clone()]));
        Some(Fault::new(&span, message).help(help))
    };
    (0..tokens.len()).filter_map(run_at)
}

fn is_padded(part: &&str) -> bool {
    part.len() > 1 && part.starts_with('0')
}

/// `[100,200,300]` is a list, so it takes a padded group, or a space after the commas around it.
fn has_thousands(parts: &[&str], before: &str, after: &str) -> bool {
    let [first, middle @ .., last] = parts else { return false };
    let is_spaced = before.ends_with(", ")
        || after
            .strip_prefix(", ")
            .is_some_and(|rest| !rest.trim_start_matches(' ').starts_with(['\n', '#']));
    // In India, a hundred thousand is 1,00,000.
    let is_grouped = [3, 2].iter().any(|&width| middle.iter().all(|part| part.len() == width));
    (first.len() <= 3 && !first.starts_with('0') && is_grouped && last.len() == 3)
        && (is_spaced || parts.iter().any(is_padded))
}

fn is_date(parts: &[&str]) -> bool {
    let lengths: Vec<usize> = parts.iter().map(|part| part.len()).collect();
    matches!(lengths[..], [4, 1..=2, 1..=2] | [1..=2, 1..=2, 4]) || parts.iter().any(is_padded)
}
