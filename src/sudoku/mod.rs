//! Sudoku boards: their files, their validator and their rank-3 encodings.

mod board;
mod encoding;
mod read;
#[cfg(test)]
mod testing;
mod validate;
mod write;

pub use board::Board;
pub use encoding::{Encoding, Model};
pub use read::Reader;
pub use validate::{Fault, Unit};
