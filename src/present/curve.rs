//! Draws how a goal's value and its bound closed in on each other during the search.

use super::axis::{Axis, day};
use super::markup::{escape, put, width};
use crate::problem::model::{Sort, Unit};

const WIDTH: f64 = 500.0;
const HEIGHT: f64 = 210.0;
const TOP: f64 = 10.0;
const BOTTOM: f64 = HEIGHT - 22.0;
/// Values that span a greater factor get a logarithmic scale, or the first solution would flatten the rest.
const STEEP: f64 = 30.0;

/// Seconds into the search, and a value in the goal's steps from then on.
pub(super) type Series = Vec<(f64, i64)>;

struct Scale {
    unit: Unit,
    low: f64,
    high: f64,
    is_logarithmic: bool,
}

impl Scale {
    fn new(unit: Unit, objective: &Series, bound: &Series) -> Self {
        let values = objective.iter().chain(bound).map(|&(_, it)| unit.of(it).approximate());
        let (low, high) =
            values.fold((f64::MAX, f64::MIN), |(low, high), it| (it.min(low), it.max(high)));
        let step = unit.of(1).approximate().max(high.abs() * 1e-12);
        let best = objective.iter().map(|&(_, it)| unit.of(it).approximate()).fold(high, f64::min);
        let is_logarithmic =
            unit.sort == Sort::Number && low >= 0.0 && high > STEEP * best.max(1.0);
        let (low, high) = if low < high { (low, high) } else { (low - step, high + step) };
        Self { unit, low, high, is_logarithmic }
    }

    fn y(&self, value: f64) -> f64 {
        let bend = |value: f64| if self.is_logarithmic { value.ln_1p() } else { value };
        let share = (bend(value) - bend(self.low)) / (bend(self.high) - bend(self.low));
        BOTTOM - 6.0 - share * (BOTTOM - TOP - 6.0)
    }

    fn ticks(&self) -> Vec<(f64, String)> {
        if self.is_logarithmic {
            let stride = (self.high.log10() / 6.0).ceil().max(1.0) as usize;
            let powers = (0..19).step_by(stride).map(|power| 10f64.powi(power));
            let within =
                [0.0].into_iter().chain(powers).filter(|it| (self.low..=self.high).contains(it));
            return within
                .map(|tick| (tick, Axis { unit: self.unit, step: 1.0 }.label(tick)))
                .collect();
        }
        let axis = Axis::new(self.unit, (self.high - self.low) / 8.0);
        let label = |tick| match axis.needs_days() {
            true => format!("{} {}", day(tick), axis.label(tick)),
            false => axis.label(tick),
        };
        axis.ticks(self.low, self.high).map(|tick| (tick, label(tick))).collect()
    }
}

/// `objective` must not be empty, and `seconds` is when the search ended.
pub(super) fn draw(
    name: &str,
    unit: Unit,
    [objective, bound]: &[Series; 2],
    seconds: f64,
) -> String {
    let (scale, name, mut out) = (Scale::new(unit, objective, bound), escape(name), String::new());
    let note = if scale.is_logarithmic { "<span>logarithmic scale</span>" } else { "" };
    put!(
        out,
        "<figure><figcaption><b>{name}</b><span class=\"objective\">best solution</span><span class=\"bound\">bound</span>{note}</figcaption>\n\
         <svg xmlns=\"http://www.w3.org/2000/svg\" class=\"curve\" viewBox=\"0 0 {WIDTH} {HEIGHT}\" role=\"img\" aria-label=\"{name}\">\n"
    );
    let ticks = scale.ticks();
    let left = ticks.iter().map(|(_, label)| width(label)).fold(12.0, f64::max) + 8.0;
    let (right, seconds) = (WIDTH - 22.0, seconds.max(0.001));
    let x = |time: f64| left + (right - left) * time / seconds;
    for (tick, label) in ticks {
        let (y, label) = (scale.y(tick), escape(label));
        put!(out, "<path class=\"tick\" d=\"M{left:.1} {y:.1}H{right}\"/>");
        put!(
            out,
            "<text class=\"aside\" x=\"{:.1}\" y=\"{:.1}\">{label}</text>\n",
            left - 5.0,
            y + 3.5
        );
    }
    let clock = Axis::new(Unit::ONE.with_step(1, 1000).unwrap_or(Unit::ONE), seconds / 7.0);
    put!(out, "<path class=\"edge\" d=\"M{left:.1} {BOTTOM}H{right}\"/>");
    for tick in clock.ticks(0.0, seconds) {
        let (x, y) = (x(tick), BOTTOM + 16.0);
        put!(out, "<path class=\"edge\" d=\"M{x:.1} {BOTTOM}v4\"/>");
        put!(out, "<text class=\"time\" x=\"{x:.1}\" y=\"{y}\">{} s</text>\n", clock.label(tick));
    }
    for (class, series) in [("bound", bound), ("objective", objective)] {
        let Some(&(_, last)) = series.last() else { continue };
        let y = |steps: i64| scale.y(unit.of(steps).approximate());
        put!(out, "<g class=\"{class}\"><title>{}</title><path d=\"", escape(unit.of(last)));
        for (place, &(time, value)) in series.iter().enumerate() {
            let [across, down] = if place == 0 { ['M', ' '] } else { ['H', 'V'] };
            put!(out, "{across}{:.1}{down}{:.1}", x(time), y(value));
        }
        put!(out, "H{right}\"/><circle cx=\"{right}\" cy=\"{:.1}\" r=\"3\"/></g>\n", y(last));
    }
    out + "</svg></figure>\n"
}
