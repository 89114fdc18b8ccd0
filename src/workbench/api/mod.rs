//! The workbench's questions and answers, from JSON to JSON. `page/types.d.ts` is the protocol.
//!
//! The page owns the user's work, and sends it as a [`draft::Draft`]. All that the server keeps can be
//! worked out again from a request.

mod batch;
mod board;
mod cache;
mod capped;
mod draft;
mod edit;
mod export;
mod given;
mod import;
mod inspect;
mod jobs;
mod method;
mod opened;
mod pace;
mod places;
mod puzzle;
mod report;
mod routes;
mod samples;
mod solve;
mod steps;
mod view;
mod workbook;

pub(crate) use given::Given;
pub use routes::Workbench;
