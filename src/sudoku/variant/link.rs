//! A link of f-puzzles: JSON, packed with lz-string into base 64.

use crate::base::limits;

/// What comes before the packed text, on f-puzzles and on SudokuPad.
const OPENINGS: [&str; 4] = ["?load=", "=fpuzzles", "/fpuzzles", "/fpuz"];

fn packed(line: &str) -> Option<&str> {
    let rest = OPENINGS.iter().find_map(|opening| Some(line.split_once(opening)?.1));
    // Every packed JSON object starts so.
    let rest = rest.or(Some(line.trim()).filter(|it| it.starts_with("N4I")))?;
    rest.split(|c: char| !c.is_ascii_alphanumeric() && !"+/=%".contains(c)).next()
}

pub(crate) fn is_link(line: &str) -> bool {
    let is_site = |name| line.contains(name) && line.trim_start().starts_with("http");
    !line.trim_start().starts_with('#')
        && (packed(line).is_some() || ["f-puzzles.com", "sudokupad.app"].into_iter().any(is_site))
}

/// The JSON of the link on a line.
pub(super) fn unpack(line: &str) -> Result<String, String> {
    let short =
        "this link only names a puzzle on a site; arcwise reads the long kind, with `?load=`";
    let text = packed(line).ok_or(short)?;
    // The unpacked size can grow as the square of this, so it is bounded first.
    if text.len() > limits::LINK_LENGTH {
        return Err(limits::too_many("characters in a link", limits::LINK_LENGTH as u64));
    }
    let escapes = [("%2B", "+"), ("%2F", "/"), ("%3D", "="), ("%20", "+")];
    let text = escapes.iter().fold(text.to_owned(), |text, (code, sign)| {
        text.replace(code, sign).replace(&code.to_lowercase(), sign)
    });
    let units = lz_str::decompress_from_base64(&text)
        .filter(|it| !it.is_empty())
        .ok_or("this link is damaged or cut short")?;
    if units.len() > limits::LINK_UNPACKED {
        return Err(limits::too_many(
            "characters in a link once unpacked",
            limits::LINK_UNPACKED as u64,
        ));
    }
    Ok(String::from_utf16_lossy(&units))
}

pub(super) fn pack(json: &str) -> Result<String, String> {
    let text = lz_str::compress_to_base64(json);
    match text.len() > limits::LINK_LENGTH {
        true => Err(limits::too_many("characters in a link", limits::LINK_LENGTH as u64)),
        false => Ok(format!("https://f-puzzles.com/?load={text}")),
    }
}
