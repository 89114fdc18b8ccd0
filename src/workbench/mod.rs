//! The workbench: a page, the interface that answers it, and the server behind `arcwise serve`.

mod api;
#[cfg(feature = "serve")]
mod assets;
#[cfg(feature = "serve")]
mod http;

pub(crate) use api::Given;
pub use api::Workbench;
#[cfg(feature = "serve")]
pub(crate) use http::Server;
