//! A problem of any kind, and one reader and one writer for each file format.

pub(crate) mod assignment;
mod boolean;
mod csp;
pub(crate) mod cspif;
mod detect;
pub(crate) mod dimacs;
pub(crate) mod flatzinc;
pub(crate) mod formula;
mod header;
pub(crate) mod json;
pub(crate) mod legend;
mod loose_json;
mod model;
pub(crate) mod names;
pub(crate) mod rank3;
mod read;
pub(crate) mod samples;
mod sheet;
mod show;
pub(crate) mod solution;
mod token;
pub(crate) mod write_model;

use std::io::{self, Write};

pub(crate) use boolean::Boolean;
pub use csp::Csp;
pub(crate) use csp::View;
pub(crate) use model::outline;
pub(crate) use read::Reading;
pub use read::{BitOrder, Format, ReadOptions};

use crate::base::{Error, Source, printable};
use crate::cnf::Lit;

fn empty(source: &Source) -> Error {
    source.diagnostic("the file holds no problem: it is empty, or has only comments").into()
}

fn write_comments(comments: &[String], out: &mut dyn Write) -> io::Result<()> {
    let mut lines = comments.iter().flat_map(|comment| comment.split('\n'));
    lines.try_for_each(|line| writeln!(out, "{}", format!("c {}", printable(line)).trim_end()))
}

/// Appends each literal and a space.
#[inline]
pub(crate) fn push_literals(text: &mut Vec<u8>, literals: impl IntoIterator<Item = Lit>) {
    let mut digits = itoa::Buffer::new();
    for lit in literals {
        // Signs are as good as random, so write one always and keep it without a branch.
        text.push(b'-');
        text.truncate(text.len() - usize::from(lit.is_positive()));
        text.extend_from_slice(digits.format(lit.var().number()).as_bytes());
        text.push(b' ');
    }
}
