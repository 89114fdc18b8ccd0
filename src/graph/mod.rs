//! Constraint graphs, on petgraph.

mod network;

pub(crate) use network::Network;
