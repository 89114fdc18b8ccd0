//! The XML of the OpenSudoku app: each `game` element has its 81 digits in a `data` attribute.

use roxmltree::Document;

use super::{Entry, plain};
use crate::base::{Block, Result, limits};

pub(super) fn games(block: &Block) -> Result<Vec<Entry>> {
    check_nesting(block)?;
    // The default options refuse a DTD, so no entity is ever resolved.
    let document = Document::parse(&block.text).map_err(|fault| {
        let place = fault.pos();
        let line = block.text.lines().nth(place.row as usize - 1).unwrap_or(&block.text[..0]);
        let start = line.char_indices().nth(place.col as usize - 1).map_or(0, |(start, _)| start);
        let cause = fault.to_string().replace(&format!(" at {place}"), "");
        block.at(&line[start..], format!("malformed XML: {cause}"))
    })?;
    let (mut line, mut counted_to) = (block.first_line, 0);
    let games = document.descendants().filter(|node| node.has_tag_name("game"));
    games
        .map(|game| {
            line += block.text[counted_to..game.range().start].matches('\n').count();
            counted_to = game.range().start;
            let mut cells = [0; 81];
            match game.attribute("data").map(str::trim) {
                Some(data) if data.len() == 81 && plain::line(data.as_bytes(), &mut cells) => {
                    Ok(Entry::new(line, &cells, None))
                }
                _ => Err(block.at_span(game.range(), "expected 81 digits in `data`").into()),
            }
        })
        .collect()
}

/// The XML parser recurses into each element.
fn check_nesting(block: &Block) -> Result<()> {
    let mut depth = 0usize;
    for tag in block.text.split('<').skip(1) {
        let inside = tag.split('>').next().unwrap_or(tag);
        if tag.starts_with('/') {
            depth = depth.saturating_sub(1);
        } else if !tag.starts_with(['?', '!']) && !inside.ends_with('/') {
            depth += 1;
        }
        if depth > limits::NESTING {
            let message = limits::too_many("nested elements", limits::NESTING as u64);
            return Err(block.at(inside, message).into());
        }
    }
    Ok(())
}
