//! Round values along an axis, and their labels. Places on it are in seconds, unless it has plain numbers.

use crate::problem::model::unit::{DAY, HOUR, MINUTE};
use crate::problem::model::{Quantity, Sort, Unit};

/// The most ticks of one stretch, however badly a float tells its ends apart.
const MOST: usize = 200;
/// The first Monday after the day from which dates count.
const MONDAY: f64 = 4.0 * DAY as f64;

#[derive(Clone, Copy)]
pub(super) struct Axis {
    pub(super) unit: Unit,
    /// The distance between two ticks.
    pub(super) step: f64,
}

/// The least of 1, 2, 5, 10, 20 and so on that is at least this.
fn round(least: f64) -> f64 {
    let power = 10f64.powf(least.log10().floor());
    [1.0, 2.0, 5.0].map(|it| it * power).into_iter().find(|&it| it >= least).unwrap_or(10.0 * power)
}

impl Axis {
    /// Its ticks are at least so far apart.
    pub(super) fn new(unit: Unit, least: f64) -> Self {
        let least = least.max(unit.of(1).approximate());
        let steps = [(1, &[1, 2, 5, 10, 15, 30][..]), (MINUTE, &[1, 2, 5, 10, 15, 30])]
            .into_iter()
            .chain([(HOUR, &[1, 2, 3, 4, 6, 12][..]), (DAY, &[1, 2])]);
        let mut steps =
            steps.flat_map(|(size, all)| all.iter().map(move |it| f64::from(it * size)));
        let longer = f64::from(if unit.sort.is_instant() { 7 * DAY } else { DAY });
        let step = match unit.sort {
            Sort::Number => round(least),
            _ if least < 1.0 => round(least),
            _ => steps.find(|&it| it >= least).unwrap_or(longer * round((least / longer).max(1.0))),
        };
        Self { unit, step }
    }

    /// The last tick that is not after this place.
    pub(super) fn before(self, place: f64) -> f64 {
        let origin = if self.unit.sort.is_instant() { MONDAY } else { 0.0 };
        origin + ((place - origin) / self.step + 1e-9).floor() * self.step
    }

    pub(super) fn ticks(self, from: f64, to: f64) -> impl Iterator<Item = f64> {
        let (first, slack) = (self.before(from), self.step * 1e-9);
        let ticks = (0..MOST).map(move |count| first + count as f64 * self.step);
        ticks.filter(move |&it| it >= from - slack).take_while(move |&it| it <= to + slack)
    }

    /// Whether its labels give only the time of day, so that the days need labels of their own.
    pub(super) fn needs_days(self) -> bool {
        self.unit.sort.is_instant() && self.step < f64::from(DAY)
    }

    pub(super) fn label(self, place: f64) -> String {
        // A round value need not be a whole number of the unit's steps.
        let places = (-self.step.log10()).ceil().clamp(0.0, 18.0) as u32;
        let fine = self.unit.with_step(1, 10i128.pow(places)).unwrap_or(self.unit);
        let amount =
            |unit: Unit, place: f64| unit.of((place / unit.of(1).approximate()).round() as i64);
        match self.unit.sort {
            Sort::Date | Sort::Moment if self.needs_days() => {
                amount(fine.with_sort(Sort::Time), place.rem_euclid(DAY.into())).to_string()
            }
            Sort::Date | Sort::Moment if self.step >= f64::from(28 * DAY) => {
                date(place, "%-d %b %Y")
            }
            Sort::Date | Sort::Moment => day(place),
            Sort::Duration if self.step >= f64::from(DAY) => {
                amount(Unit::whole(Sort::Duration, DAY), place).to_string()
            }
            _ => amount(fine, place).to_string(),
        }
    }
}

/// `Mon 4 Jan`.
pub(super) fn day(place: f64) -> String {
    date(place, "%a %-d %b")
}

fn date(place: f64, format: &str) -> String {
    calendar(Unit::whole(Sort::Moment, 1).of(place as i64), format)
}

/// Nothing, if it is off the calendar.
pub(super) fn calendar(moment: Quantity, format: &str) -> String {
    moment.civil().map_or(String::new(), |it| it.strftime(format).to_string())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(unit: Unit, from: i64, to: i64, count: f64) -> String {
        let [from, to] = [from, to].map(|steps| unit.of(steps).approximate());
        let axis = Axis::new(unit, (to - from) / count);
        Vec::from_iter(axis.ticks(from, to).map(|tick| axis.label(tick))).join(" | ")
    }

    #[test]
    fn ticks_are_round_in_their_unit() {
        let minutes = |sort| Unit::whole(sort, MINUTE);
        assert_eq!(labels(Unit::ONE, -3, 47, 4.0), "0 | 20 | 40");
        assert_eq!(labels(Unit::ONE, 1, 3, 10.0), "1 | 2 | 3");
        assert_eq!(labels(Unit::ONE.with_step(1, 100).unwrap(), 5, 75, 4.0), "0.2 | 0.4 | 0.6");
        assert_eq!(labels(minutes(Sort::Time), 410, 660, 3.0), "08:00 | 10:00");
        assert_eq!(
            labels(minutes(Sort::Duration), 0, 95, 4.0),
            "0 min | 30 min | 1 h | 1 h 30 min"
        );
        assert_eq!(labels(minutes(Sort::Moment), 1000, 2000, 3.0), "18:00 | 00:00 | 06:00");
        // Weeks start on Mondays.
        let days = Unit::whole(Sort::Date, DAY);
        assert_eq!(labels(days, 20_820, 20_840, 4.0), "Mon 4 Jan | Mon 11 Jan | Mon 18 Jan");
    }
}
