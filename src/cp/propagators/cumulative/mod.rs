//! Tasks that share a resource.

mod edge_finding;
mod timetable;

pub(in crate::cp) use self::edge_finding::EdgeFinding;
pub(in crate::cp) use self::timetable::Timetable;
