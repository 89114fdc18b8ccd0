//! The keys of a network's nodes, and their positions as a model's text holds them.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use crate::base::printable;

pub(super) type Point = [f64; 2];
pub(super) type Places = BTreeMap<String, Point>;

/// A different key for each name, which survives being a comment in a file.
pub(super) fn keys(noun: &str, names: impl Iterator<Item = String>) -> Vec<String> {
    let mut taken = FxHashSet::default();
    let key = |name: String| {
        let name = name.replace(|c: char| c.is_whitespace() || c == '\u{FEFF}', " ");
        let first = format!("{noun} {}", printable(&name)).trim_end().to_owned();
        let (mut key, mut number) = (first.clone(), 1);
        while !taken.insert(key.clone()) {
            number += 1;
            key = format!("{first} #{number}");
        }
        key
    };
    names.map(key).collect()
}

/// `at (120, 80.5)`, to a tenth.
pub(super) fn at(point: Point) -> String {
    // Adding zero turns -0 into 0.
    let [x, y] =
        point.map(|it| if it.abs() < 1e15 { (it * 10.0).round() / 10.0 + 0.0 } else { it });
    format!("at ({x}, {y})")
}

pub(super) fn comment(key: &str, point: Point) -> String {
    format!("# {}: {key}\n", at(point))
}

fn read_comment(line: &str) -> Option<(String, Point)> {
    let (point, key) = line.trim_end().strip_prefix("# at (")?.split_once("): ")?;
    let (x, y) = point.split_once(", ")?;
    let number = |text: &str| text.parse::<f64>().ok().filter(|it| it.is_finite());
    let is_key = matches!(key.split(' ').next(), Some("variable" | "rule"));
    is_key.then_some((key.to_owned(), [number(x)?, number(y)?]))
}

/// Takes the comments that hold positions out of a model's text.
pub(super) fn take(text: &mut String) -> Places {
    let places: Places = text.lines().filter_map(read_comment).collect();
    if !places.is_empty() {
        let rest: String =
            text.split_inclusive('\n').filter(|line| read_comment(line).is_none()).collect();
        *text = format!("{}\n", rest.trim_end());
    }
    places
}
