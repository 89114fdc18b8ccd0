//! Writes a sudoku's clues into whatever model has the board, and keeps the rest of that model.

use super::{Editor, converted, only_as_text};
use crate::base::{Error, Result, Source};
use crate::format::Format;
use crate::language::outline::Outline;
use crate::sudoku::variant;
use crate::workbench::api::board;
use crate::workbench::api::cache::Cache;
use crate::workbench::api::draft::Draft;
use crate::workbench::api::puzzle::{self, Puzzle};

/// They replace the value of `let puzzle`, or else become a rule each. A draft without a board makes way for the sample.
pub(super) fn with_puzzle(draft: Draft, text: &str, cache: &Cache) -> Result<Draft> {
    let puzzle = Puzzle::read("<puzzle>", text)?;
    let clues = |draft: &Draft| board::clues(&cache.open(draft).ok()?.drawn.as_ref()?.problem);
    let (old, new) = (clues(&draft), puzzle.clues());
    let own = if draft.format() == Ok(Format::Model) { puzzle.put_in(draft.text())? } else { None };
    let own = own.map(|text| Draft { text: Some(text), ..draft.clone() });
    let old = match (own, old) {
        (Some(own), old) if old.is_none() || clues(&own).as_ref() == Some(&new) => return Ok(own),
        (_, None) => return Ok(Draft::new(puzzle::SAMPLE, puzzle.model()?)),
        (_, Some(old)) if old.len() != new.len() => {
            return Err(Error::input(
                "this model is for a board of another size: open the puzzle as a file",
            ));
        }
        (_, Some(old)) => old,
    };
    let opened = cache.open(&draft)?;
    let (mut draft, opened) = if opened.format == Format::Model {
        (draft, opened)
    } else {
        converted(draft, &opened, cache)?
    };
    let editor = Editor { problem: &opened.drawn()?.problem, outline: Outline::of(draft.text())? };
    draft.text = Some(editor.with_clues(&old, &new)?);
    match clues(&draft) == Some(new) {
        true => Ok(draft),
        false => Err(only_as_text("this cell's domain or another rule decides its value".into())),
    }
}

/// A variant is written afresh, after its comments.
pub(super) fn with_givens(draft: &Draft, digits: &[i64]) -> Result<Draft> {
    let variant = variant::read_one(&mut Source::from_text(&draft.name, draft.text()))?;
    if digits.len() != variant.size.pow(2)
        || digits.iter().any(|digit| !(0..=variant.size as i64).contains(digit))
    {
        return Err(Error::input("these digits do not fit the board"));
    }
    let is_prose = |line: &str| ["title", "author", "note"].iter().any(|it| line.starts_with(it));
    let comments = draft
        .text()
        .lines()
        .filter(|line| !is_prose(line))
        .filter_map(|line| Some(format!("{}\n", &line[line.find('#')?..])));
    Ok(Draft {
        text: Some(format!(
            "{}{}",
            String::from_iter(comments),
            variant.with_givens(digits.iter().copied())
        )),
        ..draft.clone()
    })
}

impl Editor<'_> {
    fn with_clues(&self, old: &[i64], new: &[i64]) -> Result<String> {
        let mut changes = Vec::new();
        for (index, rule) in
            self.problem.rules().iter().enumerate().filter(|(_, rule)| rule.weight.is_none())
        {
            if let [cell] = rule.expr.scope()[..]
                && old[cell] != 0
                && old[cell] != new[cell]
            {
                changes
                    .push((self.outline.lines_of(&self.single_rule(index)?.0.span), String::new()));
            }
        }
        let mut text = self.outline.with(changes);
        for cell in (0..new.len()).filter(|&cell| new[cell] != 0 && new[cell] != old[cell]) {
            text += &format!("{} = {}\n", self.problem.name(cell), new[cell]);
        }
        Ok(text)
    }
}
