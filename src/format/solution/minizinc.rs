//! Arrays as MiniZinc and FlatZinc print them. One with indices becomes an object, so they are checked.

use super::text::Json;
use super::text::{Parsed, expected, space, spelling, value};

/// Bytes in a column's label, which every row copies.
const LONGEST_LABEL: usize = 100;

/// The items of an array, each with the indices that are written before it.
pub(super) type Items = Vec<(Vec<Json>, Json)>;

/// The indices before an item, as in `0:` or `(1, 2):`, and then the item.
pub(super) fn item(input: &str, depth: usize) -> Parsed<'_, (Vec<Json>, Json)> {
    let (mut rest, mut indices) = (input, Vec::new());
    if input.starts_with('(') {
        while rest.starts_with(if indices.is_empty() { '(' } else { ',' }) && indices.len() < 9 {
            let (after, index) = value(space(&rest[1..]), depth)?;
            indices.push(index);
            rest = space(after);
        }
        rest = sign(sign(rest, ")")?.0, ":")?.0;
    } else {
        let (after, first) = value(input, depth)?;
        let Some(after) = space(after).strip_prefix(':') else {
            return Ok((after, (indices, first)));
        };
        indices.push(first);
        rest = space(after);
    }
    value(rest, depth).map(|(rest, item)| (rest, (indices, item)))
}

/// A list, unless it has indices. After a number, as in `[0: 5, 6]`, the rest count on from it.
pub(super) fn array(items: Items) -> Result<Json, String> {
    if items.iter().all(|(indices, _)| indices.is_empty()) {
        return Ok(Json::Array(items.into_iter().map(|(_, item)| item).collect()));
    }
    let (mut pairs, mut next) = (Vec::new(), None);
    for (mut indices, item) in items {
        indices.extend(next.filter(|_| indices.is_empty()).map(Json::Integer));
        next = if let [Json::Integer(index)] = indices[..] { index.checked_add(1) } else { None };
        let (first, inner) = indices.split_first().ok_or("give every item its index, or none")?;
        let nest = |item, index| Json::Object(vec![(spelling(index), item)]);
        pairs.push((spelling(first), inner.iter().rev().fold(item, nest)));
    }
    Ok(Json::Object(pairs))
}

/// What follows `[|`, as in `[| 1, 2 | 3, 4 |]` or `[| 0: 1: | 0: 1, 2 | 1: 3, 4 |]`.
pub(super) fn matrix(input: &str, depth: usize) -> Parsed<'_, Json> {
    let (mut rest, mut rows, mut columns) = (space(input), Vec::new(), Vec::new());
    while !rest.starts_with(']') {
        let (start, mut labels, mut cells) = (rest, Vec::new(), Vec::new());
        while !rest.starts_with('|') {
            let (after, cell) = value(rest, depth)?;
            let after = space(after);
            match after.chars().next() {
                Some(':') if spelling(&cell).len() > LONGEST_LABEL => {
                    return expected(rest, "a shorter index");
                }
                Some(':') if cells.is_empty() => labels.push(cell),
                Some(',' | '|') => cells.push(cell),
                _ => return expected(after, "`,` or `|`"),
            }
            rest = space(after.strip_prefix([':', ',']).unwrap_or(after));
        }
        rest = space(&rest[1..]);
        if cells.is_empty() && rows.is_empty() && columns.is_empty() {
            columns = labels;
        } else if labels.len() > 1 || !columns.is_empty() && columns.len() != cells.len() {
            return expected(start, "a row with one value for each column");
        } else if columns.is_empty() {
            rows.push((labels, Json::Array(cells)));
        } else {
            rows.push((labels, Json::Object(columns.iter().map(spelling).zip(cells).collect())));
        }
    }
    Ok((&rest[1..], array(rows).map_err(|message| (&input[..0], message))?))
}

/// The number of dimensions in an opening such as `array2d(`, and what follows it.
pub(super) fn opening(input: &str) -> Option<(&str, usize)> {
    let (digit, rest) = input.strip_prefix("array")?.split_at_checked(1)?;
    let dimensions = digit.parse().ok().filter(|&count| count > 0)?;
    Some((rest.strip_prefix("d(")?, dimensions))
}

/// What follows that opening, as in `array2d(1..2, 0..1, [1, 2, 3, 4])`.
pub(super) fn reshaped(input: &str, dimensions: usize, depth: usize) -> Parsed<'_, Json> {
    let (mut rest, mut ranges) = (space(input), Vec::new());
    for _ in 0..dimensions {
        let (after, range) = range(rest)?;
        ranges.push(range);
        rest = sign(after, ",")?.0;
    }
    let (after, Json::Array(mut items)) = value(rest, depth)? else {
        return expected(rest, "a list, such as `[1, 2]`");
    };
    let size = ranges.iter().fold(1u64, |size, (_, length)| size.saturating_mul(*length));
    if size != items.len() as u64 {
        let values = crate::base::counted(size as usize, "value");
        return expected(rest, &format!("{values} for these indices, found {}", items.len()));
    }
    for &(low, length) in ranges.iter().rev().filter(|_| size > 0) {
        let (count, mut left) = (items.len() as u64 / length, items.into_iter());
        let keys = || (0..length).map(|place| low.wrapping_add_unsigned(place).to_string());
        items = (0..count).map(|_| Json::Object(keys().zip(left.by_ref()).collect())).collect();
    }
    let Some(rest) = space(after).strip_prefix(')') else { return expected(after, "`)`") };
    Ok((rest, items.pop().unwrap_or(Json::Array(Vec::new()))))
}

/// The start and the length of `1..4`, or of `{}`.
fn range(input: &str) -> Parsed<'_, (i64, u64)> {
    fn end(input: &str) -> Parsed<'_, i64> {
        let sign = usize::from(input.starts_with('-'));
        let rest = input[sign..].trim_start_matches(|c: char| c.is_ascii_digit());
        match input[..input.len() - rest.len()].parse() {
            Ok(number) => Ok((rest, number)),
            Err(_) => expected(input, "a range of indices, such as `1..4`"),
        }
    }
    if let Some(rest) = input.strip_prefix("{}") {
        return Ok((rest, (1, 0)));
    }
    let (rest, low) = end(input)?;
    let (rest, high) = end(sign(rest, "..")?.0)?;
    Ok((rest, (low, crate::problem::model::Set::Range(low, high).len())))
}

fn sign<'a>(input: &'a str, sign: &str) -> Parsed<'a, ()> {
    match space(input).strip_prefix(sign) {
        Some(rest) => Ok((space(rest), ())),
        None => expected(space(input), &format!("`{sign}`")),
    }
}
