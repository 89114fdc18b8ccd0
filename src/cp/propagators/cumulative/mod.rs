//! Tasks that share a resource.

mod edge_finding;
mod profile;
mod timetable;

pub(in crate::cp) use self::edge_finding::EdgeFinding;
pub(in crate::cp) use self::profile::Profile;
pub(in crate::cp) use self::timetable::Timetable;
