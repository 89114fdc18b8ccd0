//! One reader and one writer for each file format but the modelling language.

pub(crate) mod assignment;
mod convert;
pub(crate) mod cspif;
mod detect;
pub(crate) mod dimacs;
pub(crate) mod flatzinc;
pub(crate) mod formula;
mod header;
pub(crate) mod rank3;
mod read;
pub(crate) mod samples;
pub(crate) mod solution;
mod token;
pub(crate) mod variant;

use std::io::{self, Write};

pub(crate) use convert::{convert, finite_domain};
pub use read::{BitOrder, Format, ReadOptions};

use crate::base::{Error, Source, printable};

fn empty(source: &Source) -> Error {
    source.diagnostic("the file holds no problem: it is empty, or has only comments").into()
}

fn write_comments(comments: &[String], out: &mut dyn Write) -> io::Result<()> {
    let mut lines = comments.iter().flat_map(|comment| comment.split('\n'));
    lines.try_for_each(|line| writeln!(out, "{}", format!("c {}", printable(line)).trim_end()))
}
