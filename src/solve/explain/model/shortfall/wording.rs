//! The sentence, in the user's names for the rules.

use rustc_hash::FxHashSet;

use super::written;
use crate::base::{printable, shortened};
use crate::problem::model::{Problem, Quantity};

const MOST_NAMES: usize = 5;
const LONGEST_NAME: usize = 60;
/// Words that lead up to a value in a label, and make no sense without it.
const LINKS: [&str; 9] = ["of", "for", "on", "in", "at", "to", "from", "by", "per"];

pub(super) struct Name {
    text: String,
    is_plural: bool,
    /// How many of its repetitions take part, and how many it has.
    share: (usize, usize),
}

impl Name {
    pub(super) fn domains() -> Self {
        Self { text: "the domains".into(), is_plural: true, share: (1, 1) }
    }
}

/// The words with which all the labels start: "cover" for `"cover of {day}"`.
fn stem<'a>(mut labels: impl Iterator<Item = Option<&'a str>>) -> Option<String> {
    let mut words: Vec<&str> = labels.next()??.split_whitespace().collect();
    for label in labels {
        let shared =
            words.iter().zip(label?.split_whitespace()).take_while(|(a, b)| *a == b).count();
        words.truncate(shared);
    }
    while words.pop_if(|last| LINKS.contains(last)).is_some() {}
    let stem = words.join(" ");
    Some(stem.trim_end_matches([' ', ':', ',', '-']).to_owned()).filter(|stem| !stem.is_empty())
}

/// One name for each written rule among these. The `whole` ones stand for all their repetitions.
pub(super) fn names(problem: &Problem, rules: &[usize], whole: &FxHashSet<usize>) -> Vec<Name> {
    let (all, mut names) = (problem.rules(), Vec::<Name>::new());
    for own in rules.chunk_by(|&a, &b| written(problem, a) == written(problem, b)) {
        let is_kin = |rule: &usize| written(problem, *rule) == written(problem, own[0]);
        let first = (0..own[0]).rev().take_while(is_kin).last().unwrap_or(own[0]);
        let kin = &all[first..first + (first..all.len()).take_while(is_kin).count()];
        let (label, text) = match own {
            [only] => (all[*only].label().map(str::to_owned), all[*only].name()),
            _ => (stem(kin.iter().map(|rule| rule.label())), kin[0].text.to_string()),
        };
        let is_plural = label.as_ref().is_some_and(|label| {
            label.ends_with('s') && !["ss", "us", "is"].iter().any(|end| label.ends_with(end))
        });
        let text = label.unwrap_or_else(|| format!("`{}`", shortened(&text, LONGEST_NAME)));
        let is_all = own.len() == 1 || whole.contains(&own[0]);
        let share = if is_all { (1, 1) } else { (own.len(), kin.len()) };
        match names.last_mut().filter(|last| last.text == text) {
            Some(last) => last.share = (last.share.0 + share.0, last.share.1 + share.1),
            None => names.push(Name { text, is_plural, share }),
        }
    }
    names
}

fn list(names: &[Name]) -> String {
    let shown = |name: &Name| match name.share {
        (some, all) if some < all => format!("{} ({some} of {all})", name.text),
        _ => name.text.clone(),
    };
    let count = if names.len() > MOST_NAMES { MOST_NAMES - 1 } else { names.len() };
    let mut texts: Vec<String> = names[..count].iter().map(shown).collect();
    texts.extend((count < names.len()).then(|| format!("{} more", names.len() - count)));
    let last = texts.pop().unwrap_or_default();
    if texts.is_empty() { last } else { format!("{} and {last}", texts.join(", ")) }
}

/// `unit` has the side in whose units both numbers are, if the other counts differently.
pub(super) fn sentence(
    sides: &[Vec<Name>; 2],
    numbers: [Quantity; 2],
    unit: Option<&[Name]>,
) -> String {
    let clause = |side: usize, verb: &str| {
        let ending = if matches!(&sides[side][..], [only] if !only.is_plural) { "s" } else { "" };
        format!("{} {verb}{ending} {}", list(&sides[side]), numbers[side])
    };
    let unit = unit.map_or(String::new(), |names| format!("in the units of {}, ", list(names)));
    printable(&format!("{unit}{}, and {}", clause(0, "need"), clause(1, "allow"))).into_owned()
}
