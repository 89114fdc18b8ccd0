//! Jobs on a sudoku of any kind.

use serde_json::json;
use strum::VariantArray;

use super::Answer;
use super::job::Request;
use crate::base::{Error, Random, Result, Source, quoted};
use crate::solve::Options;
use crate::solve::setter::{Setter, Style, generate};
use crate::sudoku::puzzle::Symmetry;
use crate::sudoku::variant::read_one;

pub(super) fn run(request: &Request, source: &mut Source, options: &Options) -> Result<Answer> {
    if request.task == "puzzle" {
        let style = Style::VARIANTS.iter().find(|&it| <&str>::from(it) == request.variant);
        let style = style.ok_or_else(|| {
            Error::input(format!("there is no variant named {}", quoted(&request.variant)))
        })?;
        if ![4, 6, 8, 9, 10, 12].contains(&request.size) {
            return Err(Error::input("expected a size of 4, 6, 8, 9, 10 or 12"));
        }
        let (puzzle, _) = generate(
            request.size,
            *style,
            Symmetry::None,
            &mut Random::new(options.seed),
            options,
        )?;
        let text = if puzzle.is_plain() {
            puzzle.show(&puzzle.givens(), true)
        } else {
            puzzle.to_string()
        };
        return Ok(Answer::new(json!({"value": text, "warnings": []}), None));
    }
    let variant = read_one(source)?;
    let setter = Setter::new(&variant, options)?;
    let value = match &*request.task {
        "solve" => {
            json!(setter.solution()?.as_ref().map(|grid| Vec::from_iter(grid.chunks(variant.size))))
        }
        "count" => {
            let (limit, count) =
                (request.limit.unwrap_or(1), setter.count(request.limit.unwrap_or(1).max(1))?);
            (count.is_exact() || count.at_least() >= limit)
                .then(|| json!(count.at_least().min(limit)))
                .ok_or_else(Error::stopped)?
        }
        "candidates" => json!(Vec::from_iter(setter.candidates()?.chunks(variant.size))),
        "validate" => json!(variant.fault(&variant.givens())),
        _ => json!(variant.svg(Some(&variant.givens()))),
    };
    let warnings = Vec::from_iter(source.warnings().iter().map(ToString::to_string));
    Ok(Answer::new(json!({"value": value, "warnings": warnings}), None))
}
