//! Runs a repetition.

use super::super::fault::{Fault, Outcome, Span};
use super::super::syntax::{Form, Loop, Pattern, loop_names};
use super::super::value::Value;
use super::{Binding, Unroller};
use crate::base::counted;
use crate::model::Expr;

type Body<'a> = dyn FnMut(&mut Unroller) -> Outcome<()> + 'a;

/// Refuses a number of rounds if there is no room for what they would add.
type Room = fn(&Unroller, u64, &Span) -> Outcome<()>;

impl Unroller {
    /// Calls `body` with the names bound to each combination in turn; without loops, once.
    pub(super) fn repeat(&mut self, loops: &[Loop], room: Room, body: &mut Body) -> Outcome<()> {
        if let [outer @ .., last] = loops
            && loops.iter().any(|each| !each.is_fixed)
            && matches!(last.source.form, Form::Range(_))
        {
            // The rounds are no plain product, but adding up the lengths is far quicker than running them.
            let (mut total, span) = (0u64, &last.source.span);
            self.run(outer, 0, Some(1), Self::foresee, &mut |this| {
                total = total.saturating_add(this.value(&last.source)?.leaves());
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
            return body(self).map_err(|fault| self.during(fault, loops));
        };
        let (outer, span) = (&loops[..level], &current.source.span);
        let source = self.value(&current.source).map_err(|fault| self.during(fault, outer))?;
        let length = source.len().ok_or_else(|| {
            self.mismatch("a range, a set or a list", &source, span)
                .help("a range is written `1..n`")
        })?;
        let total = rounds.filter(|_| current.is_fixed).map(|rounds| rounds.saturating_mul(length));
        self.foresee(total.unwrap_or(length), span)?;
        if level + 1 == loops.len() && current.filter.is_none() {
            room(self, total.unwrap_or(length), span)?;
        }
        let mut rounds = total.filter(|_| current.filter.is_none());
        let names = loop_names(&loops[level..=level]);
        let hidden: Vec<Binding> =
            names.iter().map(|name| std::mem::take(&mut self.bindings[name.id])).collect();
        let result = (0..length).try_for_each(|place| {
            self.work(1, span)?;
            let item = self.item(&source, place, span)?;
            self.bind(&current.pattern, item)?;
            if self.passes(current).map_err(|fault| self.during(fault, &loops[..=level]))? {
                self.run(loops, level + 1, rounds.take(), room, body)?;
            }
            Ok(())
        });
        for (name, binding) in names.iter().zip(hidden).rev() {
            self.bindings[name.id] = binding;
        }
        result
    }

    fn during(&self, fault: Fault, loops: &[Loop]) -> Fault {
        if loops.is_empty() || self.is_exhausted() {
            return fault;
        }
        fault.when(|| self.show_bindings(&loop_names(loops)))
    }

    fn passes(&mut self, current: &Loop) -> Outcome<bool> {
        let Some(filter) = &current.filter else { return Ok(true) };
        match self.boolean(filter)? {
            Expr::Const(holds, _) => Ok(holds != 0),
            other => Err(self.not_constant("the condition of a `for`", &other, &filter.span).help(
                "move it into the rule: `condition implies rule`, or `if condition then x else 0`",
            )),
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
                    let item = self.item(&value, place, span)?;
                    self.bind(part, item)?;
                }
            }
        }
        Ok(())
    }
}
