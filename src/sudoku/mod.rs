//! Sudoku boards: their files, their validator and their rank-3 encodings.

mod board;
mod candidates;
mod crosscheck;
mod encoding;
mod generate;
pub(crate) mod human;
pub(crate) mod lanes;
mod pattern;
pub(crate) mod puzzle;
mod read;
mod recognise;
mod repeats;
pub(crate) mod sat;
pub(crate) mod sheet;
pub(crate) mod simd;
pub(crate) mod solver;
#[cfg(test)]
mod testing;
mod validate;
pub(crate) mod variant;
mod write;

pub use board::Board;
pub(crate) use crosscheck::Panel;
pub use encoding::{EncodedPuzzle, Encoding};
pub(crate) use generate::Generator;
pub use read::Reader;
pub(crate) use recognise::recognise;
pub(crate) use repeats::Repeats;
pub use validate::{Fault, Unit};
