//! Warns of a string that is compared with symbols, but that nothing can equal.

use super::super::fault::{Fault, Span, suggestion};
use super::super::syntax::{Form, Node};
use super::{Binding, Unroller};
use crate::base::{limits, quoted};
use crate::problem::model::written::Conventions;

impl Unroller {
    /// Whether this names a single constant, which `--set` may make any string.
    pub(super) fn is_setting(&self, node: &Node) -> bool {
        let Form::Name(id) = node.form else { return false };
        matches!(&self.bindings[id], Binding::Bound(value) if value.constant().is_some())
    }

    /// Declares a compared string, and gives its symbol if it is new.
    pub(super) fn new_stray(&mut self, text: &str) -> Option<i64> {
        let symbol =
            self.problem.symbol_spelt(text).is_none().then(|| self.problem.intern_spelt(text))?;
        self.strays.insert(symbol);
        Some(symbol)
    }

    fn is_awaited(&self, symbol: i64) -> bool {
        let text = self.problem.symbol(symbol);
        let has_units = || self.problem.declarations().iter().any(|it| it.kind != it.kind.plain());
        let is_quantity =
            || Conventions::OWN.read(text) != Ok(None) && (!self.tables.is_empty() || has_units());
        is_quantity() || self.tables.iter().any(|table| table.mentions(text))
    }

    pub(super) fn warn_of_stray(&mut self, symbol: i64, span: &Span) {
        // A table's text is not known until it is used, and a date is compared as one.
        if !self.strays.contains(&symbol)
            || self.is_awaited(symbol)
            || self.warnings.len() >= limits::REPORTED_ERRORS
        {
            return;
        }
        let text = self.problem.symbol(symbol);
        let known = (0..).zip(self.problem.symbols()).filter(|(n, _)| !self.strays.contains(n));
        let help = suggestion(text, known.map(|(_, text)| text));
        let message =
            format!("{} is in no data, set or domain, so it matches nothing", quoted(text));
        self.warned.insert(symbol);
        self.warnings.push(Fault::new(span, message).perhaps(help));
    }
}
