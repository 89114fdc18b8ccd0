//! Turns the files that a user has picked into a draft and its data.

use std::io::Cursor;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::Deserialize;
use serde_json::{Value, json};

use super::draft::{Data, Draft, base_name, renamed, too_long, unpacked};
use super::places;
use super::puzzle::Puzzle;
use crate::base::{Diagnostic, Error, Result, Source, limits, quoted};
use crate::format::Format;
use crate::language::outline::{Outline, Shape};

#[derive(Deserialize)]
pub(super) struct Request {
    files: Vec<File>,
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
        } else if is_alone && Puzzle::read(name, draft.text()).is_ok() {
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
    let draft = draft.map(|draft| Draft { data: data.clone(), ..draft });
    Ok(json!({"draft": draft, "data": data, "notes": notes}))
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
    if is_problem(&draft) {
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
