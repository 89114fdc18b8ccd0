//! Runs a repetition.

use super::super::fault::{Fault, Outcome, Span};
use super::super::syntax::{Form, Loop, Pattern, loop_names};
use super::super::value::Value;
use super::logic::Junction;
use super::{Binding, Unroller};
use crate::base::counted;
use crate::problem::model::Expr;

/// Is told whether to keep its result, which it must not when a round is only sampled.
type Body<'a> = dyn FnMut(&mut Unroller, bool) -> Outcome<()> + 'a;

/// Is also told on what condition the round counts, if its filters depend on variables.
type Conditional<'a> = dyn FnMut(&mut Unroller, bool, Option<Expr>) -> Outcome<()> + 'a;
/// Refuses a number of rounds if there is no room for what they would add.
type Room = fn(&Unroller, u64, &Span) -> Outcome<()>;

/// A loop that has taken this many steps samples the rounds that it has left.
const STEPS_BEFORE_SAMPLING: u64 = 2_000_000;
const SAMPLES: u64 = 32;
const OPTIONAL: &str = "only a rule, a `show`, tasks, and `sum`, `count`, `all`, `any`, `min` and `max` can leave an \
    item out by a variable; elsewhere write `if condition then x else 0`";

impl Unroller {
    /// Calls `body` with the names bound to each combination in turn; without loops, once.
    /// Unless the rounds `are_optional`, each filter must be a constant.
    pub(super) fn repeat(
        &mut self,
        loops: &[Loop],
        room: Room,
        are_optional: bool,
        body: &mut Conditional,
    ) -> Outcome<()> {
        let first = self.filters.len();
        let result = self.repeat_plainly(loops, room, &mut |this, is_kept| {
            let Some(filter) = this.filters.get(first) else { return body(this, is_kept, None) };
            if !are_optional {
                let spans =
                    loops.iter().filter_map(|each| Some(each.filter.as_ref()?.span.clone()));
                let span = spans.reduce(|first, last| first.start..last.end).unwrap_or(0..0);
                return Err(this
                    .not_constant("the condition of a `for`", filter, &span)
                    .help(OPTIONAL));
            }
            let condition = Junction::of(true, this.filters[first..].iter().cloned());
            body(this, is_kept, Some(condition))
        });
        self.filters.truncate(first);
        result
    }

    fn repeat_plainly(&mut self, loops: &[Loop], room: Room, body: &mut Body) -> Outcome<()> {
        if let [outer @ .., last] = loops
            && loops.iter().any(|each| !each.is_fixed)
            && matches!(last.source.form, Form::Range(_))
        {
            // The rounds are no plain product, but adding up the lengths is far quicker than running them.
            let (mut total, span) = (0u64, &last.source.span);
            self.run(outer, 0, Some(1), Self::foresee, &mut |this, is_kept| {
                let length = this.value(&last.source)?.leaves();
                total = total.saturating_add(if is_kept { length } else { 0 });
                this.foresee(total, span)?;
                if last.filter.is_none() { room(this, total, span) } else { Ok(()) }
            })?;
        }
        self.run(loops, 0, Some(1), room, body)
    }

    /// `rounds` is how often this loop will start, if that is known and this is the first time.
    fn run(
        &mut self,
        loops: &[Loop],
        level: usize,
        rounds: Option<u64>,
        room: Room,
        body: &mut Body,
    ) -> Outcome<()> {
        let Some(current) = loops.get(level) else {
            return body(self, true).map_err(|fault| self.in_round(fault, loops));
        };
        let (outer, span) = (&loops[..level], &current.source.span);
        let source = self.raw(&current.source).map_err(|fault| self.in_round(fault, outer))?;
        let length = source.len().ok_or_else(|| {
            self.mismatch("a range, a set or a list", &source, span)
                .help("a range is written `1..n`")
        })?;
        self.warn_if_object(&source, span);
        self.need_list(&source, span)?;
        let total = rounds.filter(|_| current.is_fixed).map(|rounds| rounds.saturating_mul(length));
        self.foresee(total.unwrap_or(length), span)?;
        if level + 1 == loops.len() && current.filter.is_none() {
            room(self, total.unwrap_or(length), span)?;
        }
        let mut rounds = total.filter(|_| current.filter.is_none());
        let names = loop_names(&loops[level..=level]);
        let hidden: Vec<Binding> =
            names.iter().map(|name| std::mem::take(&mut self.bindings[name.id])).collect();
        let mut round = |this: &mut Self, place: u64, body: &mut Body| {
            this.work(1, span)?;
            let item = this.raw_item(&source, place, span)?;
            this.bind(&current.pattern, item)?;
            let filters = this.filters.len();
            if this.passes(current).map_err(|fault| this.in_round(fault, &loops[..=level]))? {
                this.run(loops, level + 1, rounds.take(), room, body)?;
            }
            this.filters.truncate(filters);
            Ok(())
        };
        let mut sample_at = self.steps.saturating_add(STEPS_BEFORE_SAMPLING);
        let result = (0..length).try_for_each(|place| {
            if self.steps > sample_at {
                sample_at = u64::MAX;
                self.sample(place..length, room, span, &mut |this, place| {
                    let mut count = 0;
                    round(this, place, &mut |this, is_kept| {
                        count += u64::from(is_kept);
                        body(this, false)
                    })?;
                    Ok(count)
                })?;
            }
            round(self, place, body)
        });
        for (name, binding) in names.iter().zip(hidden).rev() {
            self.bindings[name.id] = binding;
        }
        result
    }

    /// Refuses the rounds at these places if a few, spread over them, show that they would pass a
    /// limit. `trial` runs one without keeping its results, and gives their number.
    fn sample(
        &mut self,
        places: std::ops::Range<u64>,
        room: Room,
        span: &Span,
        trial: &mut dyn FnMut(&mut Self, u64) -> Outcome<u64>,
    ) -> Outcome<()> {
        let left = places.end - places.start;
        let samples = SAMPLES.min(left / 8);
        let (mut sums, mut largest) = ([0u64; 3], [0u64; 3]);
        for sample in 0..samples {
            let stride = left / samples;
            // An uneven offset keeps the samples from falling in step with a filter such as `i mod 2`.
            let offset = ((sample + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 32) % stride;
            let (steps, parts) = (self.steps, self.parts);
            let results = trial(self, places.start + sample * stride + offset)?;
            let costs = [self.steps - steps, self.parts - parts, results];
            self.parts = parts;
            // The largest is left out, so that one unusual round cannot condemn the rest.
            let [steps, parts, results] = std::array::from_fn(|kind| {
                sums[kind] += costs[kind];
                largest[kind] = largest[kind].max(costs[kind]);
                (sums[kind] - largest[kind]).saturating_mul(stride)
            });
            room(self, results, span)?;
            self.has_room(parts, span)?;
            self.foresee(steps, span)?;
        }
        Ok(())
    }

    fn in_round(&self, fault: Fault, loops: &[Loop]) -> Fault {
        if loops.is_empty() || self.is_exhausted() {
            return fault;
        }
        self.with_cell(fault).when(|| self.show_bindings(&loop_names(loops)))
    }

    fn passes(&mut self, current: &Loop) -> Outcome<bool> {
        let Some(filter) = &current.filter else { return Ok(true) };
        match self.boolean(filter)? {
            Expr::Const(holds, _) => Ok(holds != 0),
            other => {
                self.filters.push(other);
                Ok(true)
            }
        }
    }

    fn bind(&mut self, pattern: &Pattern, value: Value) -> Outcome<()> {
        match pattern {
            Pattern::Name(name) => self.bindings[name.id] = Binding::Bound(value),
            Pattern::List(parts, span) => {
                if value.len() != Some(parts.len() as u64) {
                    let (wanted, found) = (counted(parts.len(), "value"), self.shown(&value));
                    return Err(Fault::new(
                        span,
                        format!("expected a list of {wanted}, found {found}"),
                    ));
                }
                self.work(parts.len() as u64, span)?;
                for (place, part) in (0..).zip(parts) {
                    let item = self.raw_item(&value, place, span)?;
                    self.bind(part, item)?;
                }
            }
        }
        Ok(())
    }
}
