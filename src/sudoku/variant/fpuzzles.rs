//! The JSON of f-puzzles, with the rules that Rangsk's extension adds to it.

use serde_json::{Value, json};

use super::kinds::{KINDS, Shape};
use super::{Cell, Clue, Kind, Variant, box_height, boxes, link};
use crate::base::quoted;

/// Keys that put no rule on the digits.
const DECORATION: &str = "size grid title author ruleset solution text line circle rectangle cage \
    highlightConflicts disabledlogic truecandidatesoptions fogofwar foglight successMessage metadata";
const NEGATIVES: [(Kind, &str); 3] = [
    (Kind::NegativeBlack, "ratio"),
    (Kind::NegativeXv, "xv"),
    (Kind::NonConsecutive, "difference"),
];

type Read<T> = Result<T, String>;

fn expected<T>(what: &str, found: &Value) -> Read<T> {
    Err(format!("expected {what}, found {}", quoted(&found.to_string())))
}

fn items(value: &Value) -> Read<&[Value]> {
    match value {
        Value::Null => Ok(&[]),
        Value::Array(items) => Ok(items),
        other => expected("a list", other),
    }
}

fn cell(value: &Value) -> Read<Cell> {
    value.as_str().and_then(Cell::parse).map_or_else(|| expected("a cell such as R1C2", value), Ok)
}

fn cells(value: &Value) -> Read<Vec<Cell>> {
    items(value)?.iter().map(cell).collect()
}

/// One number, or none for a blank.
fn number(value: &Value) -> Read<Vec<i64>> {
    match value.as_str().map(str::trim) {
        _ if value.is_null() => Ok(Vec::new()),
        Some("") => Ok(Vec::new()),
        text => text
            .map_or(value.as_i64(), |it| it.parse().ok())
            .map_or_else(|| expected("a whole number", value), |it| Ok(vec![it])),
    }
}

fn numbers(value: &Value) -> Read<Vec<i64>> {
    Ok(items(value)?.iter().map(number).collect::<Read<Vec<_>>>()?.concat())
}

pub(super) fn read(json: &Value, line: usize) -> Read<Variant> {
    let rows = items(&json["grid"])?;
    let (mut variant, text) =
        (Variant::new(rows.len())?, |key: &str| json[key].as_str().unwrap_or("").trim().to_owned());
    let one_line = |key| Vec::from_iter(text(key).split_whitespace()).join(" ");
    let prose = Vec::from_iter(text("ruleset").lines().map(str::trim)).join("\n");
    (variant.title, variant.author, variant.prose) = (one_line("title"), one_line("author"), prose);
    if !number(&json["size"])?.iter().all(|&it| it == rows.len() as i64)
        || rows.iter().any(|row| items(row).map(<[_]>::len) != Ok(rows.len()))
    {
        return Err("the grid is not a square of its `size`".into());
    }
    for (cell, entry) in
        variant.cells().zip(rows.iter().flat_map(|row| items(row).unwrap_or_default()))
    {
        read_cell(cell, entry, &mut variant).map_err(|why| format!("{cell}: {why}"))?;
    }
    for (key, value) in json.as_object().into_iter().flatten() {
        let is_unused = [json!(null), json!(false), json!([]), json!("")].contains(value);
        if !is_unused && !DECORATION.split(' ').any(|it| it == key) {
            let clues = clues(key, value, variant.size)
                .map_err(|why| format!("the rule {}: {why}", quoted(key)))?;
            clues.into_iter().try_for_each(|clue| variant.add(clue))?;
        }
    }
    variant.clues.iter_mut().for_each(|clue| clue.line = line);
    variant.finished()
}

/// A digit or a mark that is not given is some player's.
fn read_cell(cell: Cell, entry: &Value, variant: &mut Variant) -> Read<()> {
    if !entry.is_object() {
        return expected("an object", entry);
    } else if let Some(region) = entry.get("region") {
        variant.regions[cell.index(variant.size)] =
            number(region)?.first().and_then(|&it| it.try_into().ok());
    }
    let given = if entry["given"] == true { number(&entry["value"])? } else { Vec::new() };
    let both = [(Kind::Given, given), (Kind::Marks, numbers(&entry["givenPencilMarks"])?)];
    both.into_iter()
        .filter(|it| !it.1.is_empty())
        .try_for_each(|(kind, numbers)| variant.add(Clue::new(kind, numbers, vec![cell])))
}

fn clues(key: &str, value: &Value, size: usize) -> Read<Vec<Clue>> {
    let whole = |kind| Clue::new(kind, Vec::new(), Vec::new());
    if key == "negative" {
        let known = |name: &Value| {
            NEGATIVES
                .iter()
                .find(|it| name == it.1)
                .map_or_else(|| expected("`ratio` or `xv`", name), |it| Ok(whole(it.0)))
        };
        return items(value)?.iter().map(known).collect();
    }
    let &(kind, ..) =
        KINDS.iter().find(|it| it.2 == key && !key.is_empty()).ok_or("arcwise does not know it")?;
    match kind.shape() {
        Shape::Whole if *value == true => Ok(vec![whole(kind)]),
        Shape::Whole => expected("`true` or `false`", value),
        _ => Ok(items(value)?
            .iter()
            .map(|entry| entry_clues(kind, entry, size))
            .collect::<Read<Vec<_>>>()?
            .concat()),
    }
}

/// The editor keeps a clue whose value was never filled in, and that says nothing.
fn entry_clues(kind: Kind, entry: &Value, size: usize) -> Read<Vec<Clue>> {
    let (value, mut own) = (&entry["value"], cells(&entry["cells"])?);
    let lines = items(&entry["lines"])?.iter().map(cells).collect::<Read<Vec<_>>>()?;
    let plain = |kind, cells| Clue::new(kind, Vec::new(), cells);
    let numbered = |numbers: Vec<i64>, cells| {
        Vec::from_iter((!numbers.is_empty()).then(|| Clue::new(kind, numbers, cells)))
    };
    Ok(match (kind, kind.shape()) {
        (Kind::X, _) => match value.as_str().unwrap_or("").trim() {
            "X" | "x" => vec![plain(Kind::X, own)],
            "V" | "v" => vec![plain(Kind::V, own)],
            "" if !value.is_number() => Vec::new(),
            _ => return expected("`X` or `V`", value),
        },
        (Kind::Arrow, _) => {
            own.sort_unstable();
            let shafts = lines
                .into_iter()
                .map(|line| Vec::from_iter(line.into_iter().skip_while(|it| own.contains(it))));
            shafts
                .filter(|it| !it.is_empty())
                .map(|others| Clue { others, ..plain(kind, own.clone()) })
                .collect()
        }
        (Kind::Clone, _) => vec![Clue { others: cells(&entry["cloneCells"])?, ..plain(kind, own) }],
        (Kind::Quadruple, _) => numbered(numbers(&entry["values"])?, own),
        (Kind::LittleKiller, _) => {
            let step = match entry["direction"].as_str() {
                Some(way @ ("UL" | "UR" | "DL" | "DR")) => (
                    if way.starts_with('U') { -1 } else { 1 },
                    if way.ends_with('L') { -1 } else { 1 },
                ),
                _ => return expected("a direction such as `UR`", &entry["direction"]),
            };
            numbered(number(value)?, cell(&entry["cell"])?.ray(step, size))
        }
        (_, Shape::Outside) => numbered(number(value)?, vec![cell(&entry["cell"])?]),
        (_, Shape::Each) if own.is_empty() => vec![plain(kind, vec![cell(&entry["cell"])?])],
        (_, Shape::Line) if entry.get("lines").is_none() => return expected("`lines`", entry),
        (_, Shape::Line) => {
            let numbers = number(value)?;
            lines.into_iter().map(|line| Clue::new(kind, numbers.clone(), line)).collect()
        }
        _ => vec![Clue::new(kind, number(value)?, own)],
    })
}

fn names(cells: &[Cell]) -> Value {
    cells.iter().map(|cell| cell.to_string().to_uppercase()).collect()
}

fn entry(clue: &Clue) -> Value {
    let (Clue { kind, numbers, cells, others, .. }, first) = (clue, names(&clue.cells)[0].take());
    let mut entry = match (kind, kind.shape()) {
        (Kind::X | Kind::V, _) => {
            json!({"cells": names(cells), "value": kind.name().to_uppercase()})
        }
        (Kind::Arrow, _) => {
            let start = cells.iter().copied().min_by_key(|it| it.distance(others[0]).1);
            json!({"cells": names(cells), "lines": [names(&[start.as_slice(), others].concat())]})
        }
        (Kind::Clone, _) => json!({"cells": names(cells), "cloneCells": names(others)}),
        (Kind::Quadruple, _) => return json!({"cells": names(cells), "values": numbers}),
        (Kind::LittleKiller, _) => {
            let (down, across) = clue.direction();
            let direction = format!(
                "{}{}",
                if down < 0 { 'U' } else { 'D' },
                if across < 0 { 'L' } else { 'R' }
            );
            json!({"cell": names(&[clue.origin()])[0], "cells": names(cells), "direction": direction})
        }
        (Kind::Odd | Kind::Even | Kind::Minimum | Kind::Maximum, _) | (_, Shape::Outside) => {
            json!({"cell": first})
        }
        (_, Shape::Line) => json!({"lines": [names(cells)]}),
        _ => json!({"cells": names(cells)}),
    };
    numbers.first().into_iter().for_each(|number| entry["value"] = number.to_string().into());
    entry
}

impl Variant {
    pub(crate) fn json(&self) -> Value {
        let (size, usual) = (self.size, boxes(self.size, box_height(self.size)));
        let region = |at: usize| {
            if self.regions[at] == usual[at] {
                json!({})
            } else {
                json!({"region": self.regions[at]})
            }
        };
        let grid = Value::from_iter(
            (0..size).map(|row| Value::from_iter((row * size..(row + 1) * size).map(region))),
        );
        let mut json = json!({"size": size, "grid": grid});
        let texts = [("title", &self.title), ("author", &self.author), ("ruleset", &self.prose)];
        texts
            .into_iter()
            .filter(|it| !it.1.is_empty())
            .for_each(|(key, text)| json[key] = text.as_str().into());
        let push = |list: &mut Value, item: Value| match list.as_array_mut() {
            Some(list) => list.push(item),
            None => *list = json!([item]),
        };
        for clue in &self.clues {
            match (clue.kind, clue.cells.first()) {
                (Kind::Given, Some(cell)) => {
                    let entry = &mut json["grid"][cell.row - 1][cell.column - 1];
                    (entry["value"], entry["given"]) = (clue.numbers[0].into(), true.into());
                }
                (Kind::Marks, Some(cell)) => {
                    json["grid"][cell.row - 1][cell.column - 1]["givenPencilMarks"] =
                        json!(clue.numbers)
                }
                (Kind::NegativeBlack, _) => push(&mut json["negative"], "ratio".into()),
                (Kind::NegativeXv, _) => push(&mut json["negative"], "xv".into()),
                (kind, None) => json[kind.key()] = true.into(),
                (kind, _) => push(&mut json[kind.key()], entry(clue)),
            }
            // Without the extension, the editor shows its rules only as decoration.
            if matches!(
                clue.kind,
                Kind::SlowThermometer
                    | Kind::Renban
                    | Kind::Whisper
                    | Kind::RegionSum
                    | Kind::Entropic
                    | Kind::Zipper
            ) {
                let colour = super::draw::colour(clue.kind);
                push(
                    &mut json["line"],
                    json!({"lines": [names(&clue.cells)], "outlineC": colour, "width": 0.25, "isNewConstraint": true}),
                );
            }
        }
        json
    }

    pub(crate) fn link(&self) -> Result<String, String> {
        link::pack(&self.json().to_string())
    }
}
