//! How time is shared among the engines. Times are in ticks, of about a nanosecond.

use crate::base::Ticks;

pub(super) const TURN: Ticks = 250_000;
/// What any turn is charged.
pub(super) const LEAST_TURN: Ticks = 200;
/// For this long, every worker counts as improving.
pub(super) const BENEFIT_OF_DOUBT: Ticks = 4_000_000;
