//! Solutions of finite-domain problems.

use std::io::{self, Write};

use serde_json::Value;

use crate::model::{Kind, Problem};

pub(crate) fn write(problem: &Problem, values: &[i64], out: &mut dyn Write) -> io::Result<()> {
    let shown = |var: usize| problem.show_value(values[var], problem.declaration(var).kind);
    (0..values.len()).try_for_each(|var| writeln!(out, "{} = {}", problem.name(var), shown(var)))
}

/// Writes `{"m[1]": 0, "wa": "red"}`.
pub(crate) fn write_json(problem: &Problem, values: &[i64], out: &mut dyn Write) -> io::Result<()> {
    out.write_all(b"{")?;
    for (var, &value) in values.iter().enumerate() {
        let comma = if var == 0 { "" } else { ", " };
        write!(
            out,
            "{comma}{}: {}",
            Value::from(problem.name(var)),
            problem.json_value(value, problem.declaration(var).kind)
        )?;
    }
    out.write_all(b"}")
}

impl Problem {
    pub(crate) fn json_value(&self, value: i64, kind: Kind) -> Value {
        match kind {
            Kind::Integer => value.into(),
            Kind::Boolean => (value != 0).into(),
            Kind::Symbol => self.symbol(value).into(),
        }
    }
}
