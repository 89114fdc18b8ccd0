//! Which of a model's data files `--data` stands for.

use std::path::Path;

use super::super::outline::{Outline, Shape};
use super::{Entry, Wanted};
use crate::base::{Block, Diagnostic, Result, quoted};
use crate::problem::model::Problem;

/// The model's only file; or the one with the name of `data`; or the one whose names all are in it.
pub(crate) fn replaced(model: &Block, data: &Block) -> Result<Option<String>> {
    let outline = Outline::of(&model.text)?;
    let mut files: Vec<(&str, Vec<Wanted>)> = Vec::new();
    for statement in &outline.statements {
        let (names, file) = match &statement.shape {
            Shape::Data { names, file } => (&names[..], file),
            Shape::Table { file, .. } => (&[][..], file),
            _ => continue,
        };
        let file = &outline.text[file.clone()];
        let wanted = names.iter().map(|name| Wanted { name, reading: None });
        match files.iter_mut().find(|(known, _)| *known == file) {
            Some((_, all)) => all.extend(wanted),
            None => files.push((file, wanted.collect())),
        }
    }
    let is_namesake =
        |file: &str| Path::new(file).file_name() == Path::new(&*data.file).file_name();
    let mut likely =
        Vec::from_iter(files.iter().filter(|it| files.len() == 1 || is_namesake(it.0)));
    if likely.len() != 1 {
        likely.clear();
        for file in files.iter().filter(|file| !file.1.is_empty()) {
            let entries = super::read(&mut data.clone(), &file.1, &mut Problem::default())?.0;
            if !entries.iter().any(|entry| matches!(entry, Entry::Missing { .. })) {
                likely.push(file);
            }
        }
    }
    let message = match likely.len() {
        _ if files.is_empty() => return Ok(None),
        1 => return Ok(Some(likely[0].0.into())),
        0 => "it is unclear which data file this replaces: it has all the names of none",
        _ => "it is unclear which data file this replaces: it has the names of several",
    };
    let described = |(file, wanted): &(&str, Vec<Wanted>)| {
        let names = Vec::from_iter(wanted.iter().map(|it| quoted(it.name)));
        if names.is_empty() {
            quoted(file)
        } else {
            format!("{} ({})", quoted(file), names.join(", "))
        }
    };
    let files = Vec::from_iter(files.iter().map(described)).join(" or ");
    let has_table = outline.statements.iter().any(|it| matches!(it.shape, Shape::Table { .. }));
    let other = if has_table { "; or name the table, as in `--data NAME=FILE`" } else { "" };
    let help =
        format!("give it the name of the file that it replaces, in any folder: {files}{other}");
    Err(Diagnostic::new(message).in_file(&data.file).with_help(help).into())
}
