//! The form that a person can type: `variant 6x6`, the grid, and a line for each clue.

use std::fmt;

use super::kinds::KINDS;
use super::plain::{digit, is_spacer, words};
use super::{Cell, Clue, Kind, Variant, box_height, boxes};
use crate::base::{Block, Diagnostic, printable, quoted};

fn sides(text: &str) -> Option<(usize, usize)> {
    let (rows, columns) = text.trim().split_once('x')?;
    rows.parse().ok().zip(columns.parse().ok())
}

/// The size that a puzzle's first line gives.
pub(super) fn header(line: &str) -> Option<usize> {
    sides(line.split('#').next()?.trim().strip_prefix("variant ")?)
        .filter(|it| it.0 == it.1)
        .map(|it| it.0)
}

struct Reader<'a> {
    block: &'a Block,
    opening: (usize, &'a str),
    variant: Variant,
    /// The cells of the grid so far, and of the regions once they have begun.
    digits: Vec<&'a str>,
    regions: Option<Vec<&'a str>>,
}

pub(super) fn read(block: &Block) -> Result<Vec<(usize, Variant)>, Diagnostic> {
    let (mut found, mut open) = (Vec::new(), None::<Reader>);
    for (number, line) in
        (block.first_line..).zip(block.text.lines()).filter(|it| !is_spacer(it.1.trim()))
    {
        match (header(line), &mut open) {
            (Some(size), _) => {
                found.extend(open.take().map(Reader::finish).transpose()?);
                let variant = Variant::new(size).map_err(|why| block.at(line, why))?;
                open = Some(Reader {
                    block,
                    opening: (number, line),
                    variant,
                    digits: Vec::new(),
                    regions: None,
                });
            }
            (None, Some(reader)) => reader.line(number, line.trim())?,
            (None, None) => {
                return Err(block.at(line, "expected a first line such as `variant 9x9`"));
            }
        }
    }
    found.extend(open.map(Reader::finish).transpose()?);
    Ok(found)
}

impl<'a> Reader<'a> {
    fn line(&mut self, number: usize, line: &'a str) -> Result<(), Diagnostic> {
        let (size, block) = (self.variant.size, self.block);
        let (first, rest) = line.split_once([' ', '\t', ':']).unwrap_or((line, ""));
        let code = line.split('#').next().unwrap_or(line).trim_end();
        let (name, cells) = (first.to_lowercase(), words(code, |width| width == size));
        let is_row = cells.len() == size
            && cells.iter().all(|it| digit(it).is_some_and(|it| it <= size as i64));
        match (&*name, &mut self.regions) {
            (_, Some(regions)) if regions.len() < size * size => match cells.len() == size {
                true => regions.extend(cells),
                false => {
                    return Err(block.at(
                        line,
                        format!("expected a row of {size} regions, found {}", cells.len()),
                    ));
                }
            },
            ("title", _) => self.variant.title = Vec::from_iter(rest.split_whitespace()).join(" "),
            ("author", _) => {
                self.variant.author = Vec::from_iter(rest.split_whitespace()).join(" ")
            }
            ("note", _) => self.variant.prose += &format!("{}\n", rest.trim()),
            ("regions", None) => self.regions = Some(Vec::new()),
            ("boxes", None) => match sides(rest.split('#').next().unwrap_or(rest))
                .filter(|it| it.0.checked_mul(it.1) == Some(size))
            {
                Some((height, _)) => self.variant.regions = boxes(size, height),
                None => return Err(block.at(
                    line,
                    format!(
                        "expected the rows and columns of a box of {size} cells, as in `boxes 2x3`"
                    ),
                )),
            },
            ("regions" | "boxes", _) => return Err(block.at(line, "the regions are given already")),
            _ if is_row && self.digits.len() < size * size => self.digits.extend(cells),
            _ if !first.starts_with(char::is_alphabetic) => {
                let wanted = if is_row {
                    "a rule, since the grid is whole".into()
                } else {
                    format!("a row of {size} cells, with numbers up to {size} and `.` for a blank")
                };
                return Err(block.at(line, format!("expected {wanted}")));
            }
            _ => return self.clue(number, first, code.get(first.len()..).unwrap_or(""), line),
        }
        Ok(())
    }

    fn clue(
        &mut self,
        number: usize,
        name: &str,
        rest: &str,
        line: &str,
    ) -> Result<(), Diagnostic> {
        let is_named = |it: &&(Kind, &str, &str, _, _)| {
            it.1.eq_ignore_ascii_case(name) || it.2.eq_ignore_ascii_case(name) && it.2 != "xv"
        };
        let Some(&(kind, ..)) = KINDS.iter().find(is_named) else {
            let nearest = KINDS.iter().map(|it| it.1).max_by(|a, b| {
                strsim::jaro_winkler(a, name).total_cmp(&strsim::jaro_winkler(b, name))
            });
            let help = format!(
                "the nearest is `{}`; a rule in words goes after `note`",
                nearest.unwrap_or("")
            );
            return Err(self
                .block
                .at(name, format!("arcwise does not know the rule {}", quoted(name)))
                .with_help(help));
        };
        let mut clue = Clue { line: number, ..Clue::new(kind, Vec::new(), Vec::new()) };
        for (part, text) in rest.splitn(2, '>').enumerate() {
            for word in text.split([' ', '\t', ',', ':']).filter(|it| !it.is_empty()) {
                match (Cell::parse(word), word.parse()) {
                    (Some(cell), _) => [&mut clue.cells, &mut clue.others][part].push(cell),
                    (_, Ok(number)) => clue.numbers.push(number),
                    _ => {
                        return Err(self.block.at(
                            word,
                            format!(
                                "expected a number or a cell such as r1c2, found {}",
                                quoted(word)
                            ),
                        ));
                    }
                }
            }
        }
        if kind == Kind::Arrow {
            clue.cells.sort_unstable();
        }
        self.variant.add(clue).map_err(|why| self.block.at(line, why))
    }

    fn finish(mut self) -> Result<(usize, Variant), Diagnostic> {
        let (size, fault) = (self.variant.size, |why| self.block.at(self.opening.1, why));
        for (what, cells) in [
            ("grid", Some(&self.digits).filter(|it| !it.is_empty())),
            ("regions", self.regions.as_ref()),
        ] {
            if let Some(cells) = cells.filter(|it| it.len() < size * size) {
                return Err(fault(format!(
                    "expected {size} rows for the {what}, found {}",
                    cells.len() / size
                )));
            }
        }
        for (at, word) in self.digits.iter().enumerate() {
            let Some(digit) = digit(word).filter(|&it| it > 0) else { continue };
            let line = self.opening.0
                + self.block.text[self.block.span(self.opening.1.as_bytes()).start
                    ..self.block.span(word.as_bytes()).start]
                    .matches('\n')
                    .count();
            self.variant
                .add(Clue { line, ..Clue::new(Kind::Given, vec![digit], vec![Cell::at(at, size)]) })
                .map_err(|why| self.block.at(word, why))?;
        }
        if let Some(names) = &self.regions {
            self.variant.regions = names
                .iter()
                .map(|name| names.iter().position(|it| it == name).filter(|_| *name != "."))
                .collect();
        }
        self.variant.prose = self.variant.prose.trim().into();
        Ok((self.opening.0, self.variant.finished().map_err(fault)?))
    }
}

impl fmt::Display for Variant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (size, givens) = (self.size, self.givens());
        writeln!(f, "variant {size}x{size}")?;
        let named = [("title", &*self.title), ("author", &self.author)]
            .into_iter()
            .filter(|it| !it.1.is_empty());
        named
            .chain(self.prose.lines().map(|line| ("note", line)))
            .try_for_each(|(name, text)| writeln!(f, "{name} {}", printable(text)))?;
        if givens.iter().any(|&it| it > 0) {
            writeln!(f, "{}", self.show(&givens, true))?;
        }
        if self.regions != boxes(size, box_height(size)) {
            let name =
                |region: &Option<usize>| region.map_or(".".into(), |it| (it + 1).to_string());
            writeln!(f, "regions")?;
            self.regions.chunks(size).try_for_each(|row| {
                writeln!(f, "{}", Vec::from_iter(row.iter().map(name)).join(" "))
            })?;
        }
        self.clues
            .iter()
            .filter(|it| it.kind != Kind::Given)
            .try_for_each(|clue| writeln!(f, "{clue}"))
    }
}
