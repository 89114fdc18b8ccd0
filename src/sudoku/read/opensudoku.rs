//! The XML of the OpenSudoku app: each `game` element has its 81 digits in a `data` attribute.

use super::{Entry, plain};
use crate::base::xml::Tidy;
use crate::base::{Block, Result};

pub(super) fn games(block: &Block) -> Result<Vec<Entry>> {
    if let Some(start) = block.text.find("<!DOCTYPE") {
        return Err(block.at_span(start..start + 9, "an OpenSudoku file has no DTD").into());
    }
    let tidy = Tidy::of(block)?;
    let document = tidy.parse(block)?;
    let (mut line, mut counted_to) = (block.first_line, 0);
    let games = document.descendants().filter(|node| node.has_tag_name("GAME"));
    games
        .map(|game| {
            let span = tidy.origin(game.range().start)..tidy.origin(game.range().end);
            line += block.text[counted_to..span.start].matches('\n').count();
            counted_to = span.start;
            let mut cells = [0; 81];
            match game.attribute("DATA").map(str::trim) {
                Some(data) if data.len() == 81 && plain::line(data.as_bytes(), &mut cells) => {
                    Ok(Entry::new(line, &cells, None))
                }
                _ => Err(block.at_span(span, "expected 81 digits in `data`").into()),
            }
        })
        .collect()
}
