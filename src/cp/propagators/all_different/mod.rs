//! `all_different`, at three strengths.

mod bounds;
mod domain;
mod values;

pub(in crate::cp) use self::bounds::HallIntervals;
pub(in crate::cp) use self::domain::Matching;
pub(in crate::cp) use self::values::TakenValues;
