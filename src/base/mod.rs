//! What every layer needs: input text, diagnostics, limits, budgets and randomness.

mod buckets;
mod budget;
mod diagnostic;
mod error;
pub(crate) mod json;
pub(crate) mod limits;
mod line_map;
mod lists;
mod overwrite;
mod platform;
mod random;
pub(crate) mod sheet;
mod source;
mod stats;
mod text;
pub(crate) mod typography;
mod unpack;
pub(crate) mod workbook;
mod worker;
pub(crate) mod xml;

pub(crate) use buckets::Buckets;
pub use budget::Budget;
pub(crate) use budget::Stopped;
pub use diagnostic::Diagnostic;
pub use error::{Error, ErrorKind, Result};
pub(crate) use line_map::LineMap;
pub(crate) use lists::Lists;
pub(crate) use overwrite::spare;
pub(crate) use platform::{Instant, in_parallel, lock, on_own_stack, spool, thread_count};
pub(crate) use random::Random;
pub use source::Source;
pub(crate) use source::{Block, TextEncoding};
pub(crate) use stats::Stats;
pub(crate) use text::{counted, grouped, listed, printable, quoted, shortened};
pub(crate) use worker::{Ticks, Turn, Worker};
