//! Names and values as a model writes them.

use std::borrow::Cow;

use crate::base::printable;
use crate::problem::model::{Kind, Problem, VarId};

pub(crate) const RESERVED: [&str; 17] = [
    "iff", "implies", "or", "xor", "and", "not", "in", "div", "mod", "if", "then", "else", "for",
    "true", "false", "let", "var",
];

pub(crate) fn starts_name(c: char) -> bool {
    c == '_' || unicode_ident::is_xid_start(c)
}

pub(crate) fn continues_name(c: char) -> bool {
    unicode_ident::is_xid_continue(c)
}

/// The name, in backticks unless it is a plain identifier. A backtick within them is doubled.
pub(crate) fn identifier(name: &str) -> Cow<'_, str> {
    if name.starts_with(starts_name)
        && name.chars().all(continues_name)
        && !RESERVED.contains(&name)
    {
        Cow::Borrowed(name)
    } else {
        Cow::Owned(format!("`{}`", printable(name).replace('`', "``")))
    }
}

impl Problem {
    /// `3`, `true` or `red`.
    pub(crate) fn show_value(&self, value: i64, kind: Kind) -> String {
        match kind {
            Kind::Integer => value.to_string(),
            Kind::Measure(unit) => unit.of(value).to_string(),
            Kind::Boolean => (value != 0).to_string(),
            Kind::Symbol => identifier(self.symbol(value)).into_owned(),
        }
    }

    /// A value as a cell holds it, without backticks.
    pub(crate) fn plain_text(&self, value: i64, kind: Kind) -> String {
        if kind == Kind::Symbol { self.symbol(value).into() } else { self.show_value(value, kind) }
    }

    /// The name for a file that needs no backticks.
    pub(crate) fn plain_name(&self, var: VarId) -> String {
        let declaration = self.declaration(var);
        if declaration.dimensions.is_empty() { declaration.name.clone() } else { self.name(var) }
    }

    /// `wa`, `x[2,3]` or `slot[maths]`.
    pub(crate) fn name(&self, var: VarId) -> String {
        let declaration = self.declaration(var);
        let indices: Vec<String> = declaration
            .indices(var)
            .into_iter()
            .map(|(value, kind)| self.show_value(value, kind))
            .collect();
        let name = identifier(&declaration.name);
        if indices.is_empty() {
            name.into_owned()
        } else {
            format!("{name}[{}]", indices.join(","))
        }
    }
}
