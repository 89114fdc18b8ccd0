//! Turns a domain as a person types it into one that a model can hold.

use crate::base::{Diagnostic, Error, Result, limits};
use crate::language::outline::{Outline, Shape, Statement};
use crate::language::write as write_model;

/// The most values of a range that stands in a list, where it has to be spelt out.
const LONGEST_RUN: u64 = 10_000;

/// `variable` is the name of the one that gets the domain, which the model may not have yet.
pub(super) fn written(typed: &str, variable: &str, model: &Outline) -> Result<String> {
    let typed = typed.trim();
    let is_taken = |name: &str| name == variable || model.declaration(name).is_some();
    let is_constant = |name: &str| {
        model.declaration(name).is_some_and(|it| !matches!(it.shape, Shape::Var { .. }))
    };
    if typed == "bool" && !is_constant(typed) {
        return Ok(if is_taken(typed) { "{false, true}" } else { typed }.into());
    }
    if let Some((low, high)) = run(typed).filter(|(low, high)| low != high) {
        return if low < high || typed.contains("..") {
            Ok(format!("{low}..{high}"))
        } else {
            Err(refusal("a range starts with its lower end"))
        };
    }
    let braced = typed.strip_prefix('{').and_then(|rest| rest.strip_suffix('}'));
    if let Some(names) = names_in(typed) {
        let is_set =
            braced.is_some() && names.iter().all(|name| is_constant(name) || !is_taken(name));
        let has_run = braced.is_some_and(|inner| {
            items(inner).iter().any(|item| run(item).is_some() && item.parse::<i64>().is_err())
        });
        let is_formula = braced.is_none()
            && (typed.contains("..")
                || typed.starts_with('[')
                || names.iter().any(|name| is_constant(name)));
        if (is_set && !has_run) || is_formula {
            return Ok(typed.into());
        }
    }
    let items = items(braced.unwrap_or(typed));
    let values: Vec<String> = if items.is_empty() {
        return Err(refusal("a variable needs a domain"));
    } else if let Some(runs) = items.iter().map(|item| run(item)).collect::<Option<Vec<_>>>() {
        if runs.iter().any(|(low, high)| low > high) {
            return Err(refusal("a range starts with its lower end"));
        }
        let longest = runs.iter().map(|(low, high)| high.abs_diff(*low).saturating_add(1)).max();
        limits::check("values in a range within a list", longest.unwrap_or(0), LONGEST_RUN)?;
        runs.into_iter().flat_map(|(low, high)| low..=high).map(|value| value.to_string()).collect()
    } else if items.iter().all(|item| item.parse::<bool>().is_ok()) {
        items.iter().map(|&item| item.to_owned()).collect()
    } else if items.iter().all(|item| item.parse::<f64>().is_ok_and(f64::is_finite)) {
        return Err(refusal("the numbers of a domain are whole, and within 64 bits"));
    } else if items.iter().skip(1).rev().skip(1).any(|item| ["or", "and"].contains(item)) {
        return Err(refusal("commas go between the values"));
    } else if items
        .iter()
        .any(|item| (item.contains("..") || item.contains(" to ")) && !item.starts_with('"'))
        || matches!(items[..], [_, "to" | "-", _])
    {
        return Err(refusal("a range needs a whole number at each end"));
    } else {
        let symbol = |item: &&str| {
            let quoted = ['"', '`']
                .into_iter()
                .find_map(|quote| item.strip_prefix(quote)?.strip_suffix(quote));
            let text = quoted.unwrap_or(item);
            write_model::symbol(text, is_taken(text))
        };
        items.iter().map(symbol).collect()
    };
    Ok(format!("{{{}}}", values.join(", ")))
}

fn refusal(message: &str) -> Error {
    Diagnostic::new(message)
        .with_help("a domain reads as in `1..4`, `1, 2, 5`, `red, green` or `bool`")
        .into()
}

/// The names that a text uses, if all of it is one domain in the modelling language.
fn names_in(typed: &str) -> Option<Vec<String>> {
    let outline = Outline::of(&format!("var x in {typed}")).ok()?;
    match &outline.statements[..] {
        [Statement { shape: Shape::Var { domain, .. }, uses, .. }]
            if outline.text[domain.clone()] == *typed =>
        {
            Some(uses.iter().map(|word| word.name.clone()).collect())
        }
        _ => None,
    }
}

/// Commas, semicolons or bars part the items, or spaces if there is none. None counts between double quotes.
fn items(text: &str) -> Vec<&str> {
    let split = |parts: fn(char) -> bool| -> Vec<&str> {
        let mut is_quoted = false;
        let is_gap = |c| {
            is_quoted ^= c == '"';
            !is_quoted && parts(c)
        };
        text.split(is_gap).collect()
    };
    let listed = Some(split(|c| matches!(c, ',' | ';' | '|'))).filter(|items| items.len() > 1);
    let items = listed.unwrap_or_else(|| split(char::is_whitespace));
    items.into_iter().map(str::trim).filter(|item| !item.is_empty()).collect()
}

/// `3`, `1..4`, `1-4` or `1 to 4`.
fn run(item: &str) -> Option<(i64, i64)> {
    let ends = |low: &str, high: &str| low.trim().parse().ok().zip(high.trim().parse().ok());
    // `1 -4` is two values.
    let is_spaced_alike = |(low, high): &(&str, &str)| !low.ends_with(' ') || high.starts_with(' ');
    let parted = |sign: &str| {
        let mut ways =
            item.match_indices(sign).map(|(at, _)| (&item[..at], &item[at + sign.len()..]));
        ways.find_map(|way| {
            Some(way)
                .filter(|it| sign != "-" || is_spaced_alike(it))
                .and_then(|(low, high)| ends(low, high))
        })
    };
    ends(item, item).or_else(|| ["..", "...", "…", " to ", "-", "–"].into_iter().find_map(parted))
}
