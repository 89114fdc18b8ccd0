//! Tells a file of variants from one of classic boards, and reads it.

use super::super::{Board, Reader};
use super::plain::is_spacer;
use super::{Kind, Variant, fpuzzles, link, plain, text};
use crate::base::{Block, Diagnostic, Result, Source, json, limits};

#[derive(Clone, Copy, PartialEq)]
enum Form {
    Text,
    Links,
    Json,
    Plain,
}

/// The start of a file that is looked at.
const OPENING_BYTES: usize = 60_000;

/// A form that no other kind of file could have.
fn written_form(text: &str) -> Option<Form> {
    let mut lines = text.lines().filter(|line| !is_spacer(line));
    let squeezed = || text.replace(char::is_whitespace, "");
    match lines.clone().next()? {
        first if text::header(first).is_some() => Some(Form::Text),
        first if first.trim_start().starts_with('{') => {
            squeezed().contains("\"grid\":[[{").then_some(Form::Json)
        }
        _ => lines
            .by_ref()
            .take(3)
            .any(|line| link::is_link(line) && !line.contains('"'))
            .then_some(Form::Links),
    }
}

fn opening(source: &mut Source) -> Result<&str> {
    Ok(source
        .peek(0)?
        .map_or("", |block| &block.text[..block.text.floor_char_boundary(OPENING_BYTES)]))
}

fn form(source: &mut Source) -> Result<Option<Form>> {
    let text = opening(source)?;
    let is_classic =
        || Reader::new(Source::from_text("", text)).read(&mut Board::default()).is_ok();
    Ok(written_form(text).or_else(|| (plain::opens(text) && !is_classic()).then_some(Form::Plain)))
}

/// Whether it holds anything but classic boards. None of it is consumed.
pub(crate) fn is_variant(source: &mut Source) -> Result<bool> {
    Ok(form(source)?.is_some())
}

/// Whether it holds a link, its JSON or the text form.
pub(crate) fn is_written_out(source: &mut Source) -> Result<bool> {
    Ok(written_form(opening(source)?).is_some())
}

/// Every puzzle with its line, classic ones too.
pub(crate) fn read(source: &mut Source) -> Result<Vec<(usize, Variant)>> {
    let (form, block) = (form(source)?, source.rest_within(limits::VARIANT_BYTES)?);
    let found = match form {
        Some(Form::Text) => text::read(&block)?,
        Some(Form::Plain) => plain::read(&block)?,
        Some(Form::Links) => links(&block)?,
        Some(Form::Json) => {
            json::parse(&block)?;
            vec![(1, of_json(&json::plain(&block.text), 1).map_err(|why| source.diagnostic(why))?)]
        }
        None => return classic(&block, source),
    };
    for (line, variant) in found.iter().filter(|it| it.1.says_more()).take(limits::REPORTED_ERRORS)
    {
        let mut names = Vec::from_iter(
            variant.clues.iter().filter(|it| it.kind != Kind::Given).map(|it| it.kind.name()),
        );
        names.dedup();
        let known =
            if names.is_empty() { "those of a classic sudoku".into() } else { names.join(", ") };
        source.warn(source.diagnostic(format!("the puzzle on line {line} has rules in words, which are not read; the rules in force are {known}")));
    }
    Ok(found)
}

pub(crate) fn read_one(source: &mut Source) -> Result<Variant> {
    let mut all = read(source)?;
    match all.len() {
        1 => Ok(all.remove(0).1),
        count => Err(source.diagnostic(format!("expected one puzzle, found {count}")).into()),
    }
}

fn classic(block: &Block, source: &mut Source) -> Result<Vec<(usize, Variant)>> {
    let (mut reader, mut board, mut found) =
        (Reader::new(Source::from_text(&block.file, &block.text)), Board::default(), Vec::new());
    while reader.read(&mut board)? {
        found.push((
            reader.line(),
            Variant::of_board(&board).map_err(|why| reader.diagnostic(why))?,
        ));
    }
    reader.warnings().iter().for_each(|warning| source.warn(warning.clone()));
    Ok(found)
}

fn of_json(text: &str, line: usize) -> Result<Variant, String> {
    fpuzzles::read(
        &serde_json::from_str(text)
            .map_err(|cause| format!("this is not the JSON of a puzzle ({cause})"))?,
        line,
    )
}

/// Other lines are titles, unless they could hold a board.
fn links(block: &Block) -> Result<Vec<(usize, Variant)>, Diagnostic> {
    let mut found = Vec::new();
    for (number, line) in (block.first_line..).zip(block.text.lines()).filter(|it| !is_spacer(it.1))
    {
        if link::is_link(line) {
            found.push((
                number,
                link::unpack(line)
                    .and_then(|json| of_json(&json, number))
                    .map_err(|why| block.at(line, why))?,
            ));
        } else if line.split_whitespace().any(|word| word.len() >= 16) {
            return Err(block
                .at(line, "expected a link on one line, as the others are")
                .with_help("if it is a title, start it with `# `"));
        }
    }
    Ok(found)
}

impl Variant {
    /// Whether its prose has more than "Normal sudoku rules apply".
    fn says_more(&self) -> bool {
        let usual = ["", "normal", "classic", "standard", "sudoku", "rules", "apply"];
        !self
            .prose
            .to_lowercase()
            .split(|c: char| !c.is_alphanumeric())
            .all(|word| usual.contains(&word))
    }
}
