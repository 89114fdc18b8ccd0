//! Sudoku boards: their files, their validator and their rank-3 encodings.

mod board;
mod crosscheck;
mod encoding;
mod read;
mod recognise;
pub(crate) mod sat;
#[cfg(test)]
mod testing;
mod validate;
mod write;

pub use board::Board;
pub(crate) use crosscheck::Crosscheck;
pub use encoding::{Encoding, Model};
pub use read::Reader;
pub(crate) use recognise::recognise;
pub use validate::{Fault, Unit};
