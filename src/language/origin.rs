//! Where a symbol was written, which may be far from the rule that it spoils.

use std::ops::Range;

use super::spelling::composed;
use crate::base::Block;
use crate::problem::model::names::continues_name;

/// The data files and settings, each with the symbols that it was the first to mention.
#[derive(Default)]
pub(super) struct Origins(Vec<(Range<usize>, Block)>);

impl Origins {
    pub(super) fn add(&mut self, symbols: Range<usize>, block: Block) {
        if !symbols.is_empty() {
            self.0.push((symbols, block));
        }
    }

    /// `FILE:LINE`, or only the file if the symbol is written there with escapes.
    pub(super) fn of(&self, symbol: i64, text: &str, model: &Block) -> String {
        let origin = self.0.iter().find(|(symbols, _)| symbols.contains(&(symbol as usize)));
        let block = origin.map_or(model, |(_, block)| block);
        let mentions = |line: &str| {
            let line = composed(line);
            !line.starts_with('#')
                && line.match_indices(text).any(|(start, _)| {
                    !line[..start].ends_with(continues_name)
                        && !line[start + text.len()..].starts_with(continues_name)
                })
        };
        match block.text.lines().position(mentions) {
            Some(line) => format!("{}:{}", block.file, block.first_line + line),
            None => block.file.to_string(),
        }
    }
}
