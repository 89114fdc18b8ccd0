//! Turns the files that a user has picked into a draft and its data.

use std::collections::BTreeSet;
use std::io::Cursor;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::Deserialize;
use serde_json::{Value, json};

use super::draft::{Data, Draft, base_name, find, renamed, too_long, unpacked};
use super::places;
use super::puzzle::Puzzle;
use crate::base::{Diagnostic, Error, Result, Source, limits, quoted};
use crate::format::Format;
use crate::language::outline::{Outline, Shape};
use crate::sudoku::variant;

#[derive(Deserialize)]
pub(super) struct Request {
    files: Vec<File>,
    /// The work that is open, which gets the files if no problem is among them.
    draft: Option<Draft>,
}

#[derive(Deserialize)]
struct File {
    name: String,
    /// In base 64.
    bytes: String,
}

pub(super) fn answer(request: Request) -> Result<Value> {
    let (mut room, is_alone) = (limits::DRAFT_BYTES, request.files.len() == 1);
    let (mut problems, mut others, mut data) = (Vec::new(), Vec::new(), Data::new());
    let mut notes = Vec::new();
    for file in request.files {
        let name = base_name(&file.name);
        let bytes = STANDARD
            .decode(&file.bytes)
            .map_err(|_| Diagnostic::new("the file is not in base 64").in_file(name))?;
        let mut source = Source::from_reader(name, Cursor::new(bytes))?;
        let is_workbook = source.open_workbook()?;
        let draft = Draft::new(unpacked(name), read(&mut source, &mut room)?);
        notes.extend(source.warnings().iter().map(Diagnostic::to_string));
        if !is_workbook && !matches!(source.extension().as_deref(), Some("json" | "csv")) {
            if is_problem(&draft) { problems.push(draft) } else { others.push(draft) }
        } else if is_alone && variant::read(&mut Source::from_text(name, draft.text())).is_ok() {
            others.push(draft);
        } else {
            data.insert(draft.name, draft.text.unwrap_or_default());
        }
    }
    let included = Vec::from_iter(problems.iter().flat_map(included));
    others.extend(problems.extract_if(.., |draft| included.contains(&draft.name)));
    if problems.is_empty() {
        // Only beside a problem can a file of no known kind be taken for its data.
        problems = std::mem::take(&mut others);
    }
    data.extend(others.into_iter().map(|other| (other.name, other.text.unwrap_or_default())));
    if let [first, second, ..] = &problems[..] {
        let (first, second) = (quoted(&first.name), quoted(&second.name));
        return Err(Error::input(format!(
            "open one problem at a time, not both {first} and {second}"
        )));
    }
    let draft = problems.pop().map(|draft| adopt(draft, &mut notes)).transpose()?;
    if let Some(model) = draft.as_ref().or(request.draft.as_ref()) {
        data = assigned(data, model, &mut notes)?;
    }
    let draft = draft.map(|draft| Draft { data: data.clone(), ..draft });
    Ok(json!({"draft": draft, "data": data, "notes": notes}))
}

/// Gives each file the name under which the model finds it. A browser tells no folder, and saves a second
/// `items.csv` as `items (1).csv`.
fn assigned(files: Data, model: &Draft, notes: &mut Vec<String>) -> Result<Data> {
    let mut wanted = BTreeSet::from_iter(model.data.keys().cloned());
    if let Some(Ok(outline)) =
        (model.format() == Ok(Format::Model)).then(|| Outline::of(model.text()))
    {
        let named =
            outline.data_files().map(|span| outline.text[span].to_owned()).chain(included(model));
        wanted.extend(named.filter(|name| find(&model.data, name).is_none()));
    }
    let (mut data, plain) = (Data::new(), |name: &str| unpacked(base_name(name)).to_lowercase());
    for (name, text) in files {
        let alike = |form: String| Vec::from_iter(wanted.iter().filter(|it| plain(it) == form));
        let found = Some(alike(plain(&name)))
            .filter(|it| !it.is_empty())
            .unwrap_or_else(|| alike(original(&plain(&name))));
        let key = match found[..] {
            [only] if base_name(only) != name || model.data.contains_key(only) => only.clone(),
            [one, other, ..] if !wanted.contains(&name) => {
                let [name, one, other] = [&name, one, other].map(|it| quoted(it));
                return Err(Error::input(format!(
                    "{name} could stand for {one} or for {other}: give them different names"
                )));
            }
            _ => name.clone(),
        };
        if plain(&key) != plain(&name) {
            notes.push(format!("{name} is taken for {key}"));
        } else if found.is_empty()
            && !data.values().any(|it: &String| it.contains(&name))
            && name.rsplit('.').next() != Some("model")
        {
            notes.push(format!("the model does not name {name}; a line such as `table rows from \"{name}\"` reads it"));
        }
        if data.insert(key.clone(), text).is_some() {
            return Err(Error::input(format!(
                "two of these files stand for {}: open one",
                quoted(&key)
            )));
        }
    }
    Ok(data)
}

/// A name in lower case, without what marks it as a copy.
fn original(name: &str) -> String {
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
    let numbered = stem
        .strip_suffix(')')
        .and_then(|it| it.rsplit_once('('))
        .filter(|it| it.1.parse::<u32>().is_ok());
    let stem = numbered.map_or(stem, |it| it.0).trim_end();
    format!(
        "{}.{extension}",
        stem.strip_suffix(" copy").map_or(stem, |it| it.trim_end_matches([' ', '-']))
    )
}

/// The files that a model includes, without their folders.
fn included(draft: &Draft) -> Vec<String> {
    let is_model = draft.format().is_ok_and(|format| format == Format::Model);
    let Some(Ok(outline)) = is_model.then(|| Outline::of(draft.text())) else { return Vec::new() };
    let statements = outline.statements.iter().filter(|it| matches!(it.shape, Shape::Include));
    let names = statements.filter_map(|it| outline.text[it.span.clone()].split('"').nth(1));
    names.map(|name| unpacked(base_name(name)).into()).collect()
}

/// It gives up as soon as the text outgrows the room, however much more a packed file holds.
fn read(source: &mut Source, room: &mut usize) -> Result<String> {
    source.limit_lines(limits::DRAFT_BYTES as u64, too_long(source.name()));
    let mut text = String::new();
    while let Some(block) = source.next_block()? {
        *room = room.checked_sub(block.text.len()).ok_or_else(|| too_long(source.name()))?;
        text += &block.text;
    }
    Ok(text)
}

/// Whether it is in a format for problems, with or without errors.
pub(super) fn is_problem(draft: &Draft) -> bool {
    draft
        .format()
        .is_ok_and(|format| format != Format::Cspif || !draft.text().contains("<opensudoku"))
}

/// A problem, with the positions taken out of its comments, or else a sudoku as a model.
pub(super) fn adopt(mut draft: Draft, notes: &mut Vec<String>) -> Result<Draft> {
    let mut source = Source::from_text(&draft.name, draft.text());
    // A link becomes text that can be edited.
    if variant::is_variant(&mut source)?
        && (!is_problem(&draft) || draft.format() == Ok(Format::Sudoku))
    {
        let (all, name) = (
            variant::read(&mut source)?,
            renamed(draft.name.trim_matches(['<', '>']), Format::Sudoku),
        );
        notes.extend(
            (all.len() > 1).then(|| format!("this is the first of the puzzles in {}", draft.name)),
        );
        let is_own =
            all.len() == 1 && draft.text().lines().any(|line| line.starts_with("variant "));
        let (_, first) = all.first().ok_or_else(|| Error::input("there is no puzzle here"))?;
        return Ok(Draft::new(name, if is_own { draft.text().into() } else { first.to_string() }));
    } else if is_problem(&draft) {
        if draft.format()? == Format::Model {
            draft.places = draft.text.as_mut().map(places::take).unwrap_or_default();
        }
        return Ok(draft);
    }
    let puzzle = Puzzle::read(&draft.name, draft.text()).map_err(|error| {
        let is_for_sudoku =
            draft.text().trim_start().starts_with(|c: char| c == '.' || c.is_ascii_digit())
                && !draft.text().contains('-');
        draft.format().err().filter(|_| !is_for_sudoku).unwrap_or(error)
    })?;
    if puzzle.has_more {
        notes.push(format!("this is the first of the puzzles in {}", draft.name));
    }
    Ok(Draft::new(renamed(&draft.name, Format::Model), puzzle.model()?))
}
