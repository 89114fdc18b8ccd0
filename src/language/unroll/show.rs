//! Values as labels and messages show them.

use super::super::fault::Outcome;
use super::super::syntax::{LabelPart, Name};
use super::super::value::Value;
use super::{Binding, Unroller};
use crate::problem::model::{Expr, Kind, Set};

/// Items that are shown of a value, at all its levels together.
const SHOWN_ITEMS: usize = 12;

impl Unroller {
    pub(super) fn shown(&self, value: &Value) -> String {
        let mut text = String::new();
        self.show(value, &mut { SHOWN_ITEMS }, &mut text);
        text
    }

    fn show(&self, value: &Value, room: &mut usize, text: &mut String) {
        match value {
            Value::One(Expr::Const(value, Kind::Integer)) => {
                *text += itoa::Buffer::new().format(*value);
            }
            Value::One(Expr::Const(value, kind)) => {
                *text += &self.problem.show_value(*value, *kind)
            }
            Value::Measure(Expr::Const(steps, _), unit) => *text += &unit.of(*steps).to_string(),
            Value::Row(table, row) => {
                *text +=
                    &self.problem.show_value(table.keys().set.nth(*row as u64), table.keys().kind)
            }
            Value::Cell(table, row, column) => {
                *text += &crate::base::printable(table.text(*row, *column))
            }
            Value::Table(table) => *text += &table.name,
            Value::One(Expr::Var(var)) | Value::Measure(Expr::Var(var), _) => {
                *text += &self.problem.name(*var)
            }
            Value::One(_) | Value::Measure(..) | Value::Function(_) => text.push('…'),
            Value::Set(Set::Range(low, high), kind)
                if low < high && kind.plain() == Kind::Integer =>
            {
                let [low, high] = [low, high].map(|end| self.problem.show_value(*end, *kind));
                *text += &format!("{low}..{high}");
            }
            _ => {
                let is_set = matches!(value, Value::Set(..));
                text.push(if is_set { '{' } else { '[' });
                for place in 0..value.len().unwrap_or(0) {
                    *text += if place == 0 { "" } else { ", " };
                    if *room == 0 {
                        text.push('…');
                        break;
                    }
                    *room -= 1;
                    self.show(&value.item(place), room, text);
                }
                text.push(if is_set { '}' } else { ']' });
            }
        }
    }

    /// `a = 1, b = red`.
    pub(super) fn show_bindings(&self, names: &[&Name]) -> String {
        let mut text = String::new();
        for name in names {
            if let Binding::Bound(value) = &self.bindings[name.id] {
                text += if text.is_empty() { "" } else { ", " };
                text += &crate::problem::model::names::identifier(self.names.text(name.id));
                text += " = ";
                self.show(value, &mut { SHOWN_ITEMS }, &mut text);
            }
        }
        text
    }

    pub(super) fn label(&mut self, parts: &[LabelPart]) -> Outcome<String> {
        let mut text = String::new();
        for part in parts {
            match part {
                LabelPart::Text(plain) => text += plain,
                LabelPart::Value(node) => {
                    match self.value(node)? {
                        // A label is prose, so a symbol needs no backticks.
                        Value::One(Expr::Const(symbol, Kind::Symbol)) => {
                            text += self.problem.symbol(symbol);
                        }
                        value => self.show(&value, &mut { SHOWN_ITEMS }, &mut text),
                    }
                    self.has_room(text.len() as u64, &node.span)?;
                }
            }
        }
        Ok(text)
    }
}
