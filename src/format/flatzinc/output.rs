//! A solution as MiniZinc expects it.

use std::io::{self, Write};

use crate::problem::model::{Kind, Problem};

/// Writes the output variables, and the line that ends a solution.
pub(crate) fn write(problem: &Problem, values: &[i64], out: &mut dyn Write) -> io::Result<()> {
    let (mut text, mut digits) = (String::new(), itoa::Buffer::new());
    for declared in &problem.declarations()[..problem.annotations.outputs] {
        text.extend([&declared.name, " = "]);
        if !declared.dimensions.is_empty() {
            text.extend(["array", digits.format(declared.dimensions.len()), "d("]);
            for (set, _) in &declared.dimensions {
                let (low, high) = set.bounds().unwrap_or((1, 0));
                text += &format!("{low}..{high}, ");
            }
            text.push('[');
        }
        for (place, &value) in values[declared.variables()].iter().enumerate() {
            text += if place > 0 { ", " } else { "" };
            text += match declared.kind {
                Kind::Boolean => ["false", "true"][usize::from(value != 0)],
                _ => digits.format(value),
            };
        }
        text += if declared.dimensions.is_empty() { ";\n" } else { "]);\n" };
    }
    text += "----------\n";
    out.write_all(text.as_bytes())
}
