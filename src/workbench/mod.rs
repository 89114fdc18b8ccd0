//! The server behind `arcwise serve`. `page/types.d.ts` is its protocol.
//!
//! The page owns the user's work, and sends it as a [`draft::Draft`]. All that the server keeps can be
//! worked out again from a request.

mod assets;
mod batch;
mod board;
mod cache;
mod capped;
mod draft;
mod edit;
mod export;
mod given;
mod http;
mod import;
mod inspect;
mod jobs;
mod method;
mod opened;
mod pace;
mod places;
mod puzzle;
mod routes;
mod samples;
mod solve;
mod steps;
mod view;

pub(crate) use given::Given;
pub(crate) use http::Server;
