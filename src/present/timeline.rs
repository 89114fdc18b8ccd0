//! Lays a schedule's time out in bands, like the lines of a text, so that its bars have room for their names.

use super::axis::Axis;
use crate::problem::model::unit::{HOUR, MINUTE};
use crate::problem::model::{Sort, Unit};

/// The width that stands for a time in which nothing runs.
pub(super) const BREAK: f64 = 10.0;
/// The least width between two ticks.
const TICK: f64 = 46.0;
/// A time without any task is left out from this length on, as a night is.
const IDLE: f64 = 5.0 * HOUR as f64;

/// A time that is drawn without a break, from this far into its band.
#[derive(Clone, Copy, Debug)]
pub(super) struct Stretch {
    pub(super) from: f64,
    pub(super) to: f64,
    pub(super) left: f64,
}

pub(super) struct Timeline {
    pub(super) bands: Vec<Vec<Stretch>>,
    /// The width of a second, or of 1.
    pub(super) scale: f64,
    pub(super) axis: Axis,
}

impl Timeline {
    /// `spans` are the tasks, of which there must be some. A usual one would like to be `bar` wide, in
    /// about `most` bands at most, each of this `width`.
    pub(super) fn new(
        mut spans: Vec<(f64, f64)>,
        unit: Unit,
        bar: f64,
        (width, most): (f64, usize),
    ) -> Self {
        let mut lengths = Vec::from_iter(spans.iter().map(|(start, end)| end - start));
        lengths.sort_by(f64::total_cmp);
        let usual = lengths[lengths.len() / 3].max(unit.of(1).approximate());
        spans.sort_by(|one, other| one.0.total_cmp(&other.0));
        let has_nights = unit.sort == Sort::Moment && usual >= f64::from(5 * MINUTE);
        let mut busy = merged(&spans, if has_nights { IDLE.max(usual) } else { f64::INFINITY });
        if BREAK * busy.len() as f64 > width / 4.0 * most as f64 {
            busy = merged(&spans, f64::INFINITY);
        }
        let grain = if has_nights { HOUR.into() } else { unit.of(1).approximate() };
        for (from, to) in &mut busy {
            *from = (*from / grain + 1e-9).floor() * grain;
            // Far from 0, a float may not tell one step from the next.
            *to = ((*to / grain - 1e-9).ceil() * grain).max(*from + grain.max(from.abs() * 1e-12));
        }
        let length: f64 = busy.iter().map(|(from, to)| to - from).sum();
        let breaks = BREAK * (busy.len() - 1) as f64;
        let count = ((length * bar / usual + breaks) / width).ceil().clamp(1.0, most as f64);
        let scale = (count * width - breaks) / length;
        // A working day reads better in one band, even if its bars are narrower for it.
        let whole = width / busy.iter().map(|(from, to)| to - from).fold(0.0, f64::max);
        let scale = if busy.len() > 1 && scale < 2.0 * whole { scale.min(whole) } else { scale };
        let bands = match count > 1.0 {
            true => wrapped(&busy, Axis::new(unit, TICK / scale), scale, width),
            false => vec![busy],
        };
        Self::filling(&bands, unit, width)
    }

    /// At the scale that just fits the fullest band.
    fn filling(bands: &[Vec<(f64, f64)>], unit: Unit, width: f64) -> Self {
        let fit = |band: &Vec<(f64, f64)>| {
            let length: f64 = band.iter().map(|(from, to)| to - from).sum();
            (width - BREAK * (band.len() - 1) as f64) / length
        };
        let scale = bands.iter().map(fit).fold(f64::INFINITY, f64::min);
        let placed = |band: &Vec<(f64, f64)>| {
            let stretches = band.iter().scan(0.0, |next, &(from, to)| {
                let left = std::mem::replace(next, *next + (to - from) * scale + BREAK);
                Some(Stretch { from, to, left })
            });
            stretches.collect()
        };
        let has_words = matches!(unit.sort, Sort::Duration | Sort::Date);
        let tick = if has_words { 1.7 * TICK } else { TICK };
        Self {
            bands: bands.iter().map(placed).collect(),
            scale,
            axis: Axis::new(unit, tick / scale),
        }
    }

    /// How far into its band a time of this stretch is.
    pub(super) fn x(&self, stretch: &Stretch, time: f64) -> f64 {
        stretch.left + (time.clamp(stretch.from, stretch.to) - stretch.from) * self.scale
    }
}

/// The times that these spans cover, with every pause shorter than `idle`.
fn merged(spans: &[(f64, f64)], idle: f64) -> Vec<(f64, f64)> {
    let mut busy: Vec<(f64, f64)> = Vec::new();
    for &(start, end) in spans {
        match busy.last_mut() {
            Some((_, to)) if start - *to < idle => *to = to.max(end),
            _ => busy.push((start, end)),
        }
    }
    busy
}

/// A band ends at a break if it can, and else at a tick.
fn wrapped(busy: &[(f64, f64)], axis: Axis, scale: f64, width: f64) -> Vec<Vec<(f64, f64)>> {
    let (mut bands, mut room) = (Vec::<Vec<(f64, f64)>>::new(), 0.0);
    for &(from, to) in busy {
        let parts = ((to - from) * scale / width - 1e-6).ceil().max(1.0);
        let cuts =
            (1..parts as usize).map(|it| axis.before(from + (to - from) * it as f64 / parts));
        let mut ends =
            Vec::from_iter([from].into_iter().chain(cuts.filter(|&it| it > from)).chain([to]));
        ends.dedup();
        for pair in ends.windows(2) {
            let (part, needed) = ((pair[0], pair[1]), (pair[1] - pair[0]) * scale);
            match bands.last_mut() {
                // A little squeezing saves a band that would be nearly empty.
                Some(band) if part.0 == from && needed <= room + width / 10.0 => band.push(part),
                _ => {
                    bands.push(vec![part]);
                    room = width;
                }
            }
            room -= needed + BREAK;
        }
    }
    bands
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Random;

    #[test]
    fn every_task_is_covered_once_within_the_width() {
        let random = &mut Random::new(17);
        for round in 0..2000 {
            let unit = [Unit::ONE, Unit::whole(Sort::Moment, MINUTE)][round % 2];
            let (horizon, longest) = (1 << random.below(22), 1 << random.below(11));
            let spans = Vec::from_iter((0..=random.below(40)).map(|_| {
                let start = random.below(horizon) as i64 - 100;
                let ends = [start, start + random.below(longest) as i64];
                ends.map(|steps| unit.of(steps).approximate()).into()
            }));
            let most = 1 + random.below(8);
            let timeline = Timeline::new(spans.clone(), unit, 50.0, (900.0, most));
            let stretches = timeline.bands.concat();
            assert!(timeline.bands.len() <= 2 * most + 1, "{spans:?}");
            assert!(stretches.windows(2).all(|pair| pair[0].to <= pair[1].from));
            assert!(stretches.iter().all(|it| timeline.x(it, it.to) < 900.01 && it.from < it.to));
            for (start, end) in spans {
                let within = |it: &Stretch| (end.min(it.to) - start.max(it.from)).max(0.0);
                assert_eq!(stretches.iter().map(within).sum::<f64>(), end - start);
            }
        }
    }
}
