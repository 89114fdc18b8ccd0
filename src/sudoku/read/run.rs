//! Cuts a run of equally wide lines into boards. An empty row of a spreadsheet, a line of dashes
//! and a line that counts the columns may or may not be a row: the count of lines decides.

use super::cursor::Place;
use super::symbol;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Cells,
    /// As in `1,2,3,4`.
    Ruler,
    /// As in `,,,`.
    Vacant,
    /// As in `----`.
    Dashed,
}

pub(super) struct Line {
    pub(super) place: Place,
    pub(super) kind: Kind,
    pub(super) cells: Vec<u16>,
    /// The blank lines before it.
    pub(super) gap: usize,
}

impl Line {
    pub(super) fn is_spacer(&self) -> bool {
        matches!(self.kind, Kind::Vacant | Kind::Dashed)
    }
}

/// Why lines make no boards.
pub(super) enum Doubt<'a> {
    /// The rows of a board that is cut short.
    Short(Vec<&'a Line>),
    /// A line that could be read two ways.
    Unclear(&'a Line),
}

type Rows<'a> = Result<Vec<&'a Line>, Doubt<'a>>;

/// The rows of all the boards. Some line must be no spacer.
pub(super) fn rows(lines: &[Line], size: usize) -> Rows<'_> {
    let plain = whole_boards(lines, size);
    let start = lines.iter().position(|line| !line.is_spacer()).unwrap_or(0);
    let Some(clashes) = may_be_header(&lines[start..], size) else { return plain };
    // The header may come again above each board.
    let (mut parts, mut rest) = (Vec::new(), &lines[start + 1..]);
    while let Some(end) = (size..rest.len()).find(|&at| may_be_header(&rest[at..], size).is_some())
    {
        parts.push(whole_boards(&rest[..end], size));
        rest = &rest[end + 1..];
    }
    parts.push(whole_boards(rest, size));
    match (plain, parts.into_iter().collect::<Result<Vec<_>, _>>().map(|parts| parts.concat())) {
        (_, Err(Doubt::Unclear(line))) => Err(Doubt::Unclear(line)),
        (Ok(plain), Ok(headed)) if !clashes && headed.len() == plain.len() => {
            Err(Doubt::Unclear(&lines[start]))
        }
        (_, Ok(headed)) if !headed.is_empty() => Ok(headed),
        (plain, _) => plain,
    }
}

/// Drops the rule that is the second line of a Markdown table, and a header that is no row.
pub(super) fn drop_markdown(lines: &mut Vec<Line>, size: usize) {
    if lines.len() > size && lines[1].place.number == lines[0].place.number + 1 {
        lines.remove(1);
    }
    if lines.len() == size + 1 && lines[0].kind != Kind::Cells {
        lines.remove(0);
    }
}

/// Whether the first line clashes with the clues below it, unless it is surely a row: it is no
/// ruler, or it starts a solved board.
pub(super) fn may_be_header(lines: &[Line], size: usize) -> Option<bool> {
    let ruler = &lines.first().filter(|line| line.kind == Kind::Ruler)?.cells;
    let (order, mut has_blank, mut clashes) = (size.isqrt(), false, symbol::may_be_blank(ruler[0]));
    for (row, line) in (1..size).zip(lines[1..].iter().filter(|line| line.kind != Kind::Dashed)) {
        for (column, code) in line.cells.iter().enumerate() {
            let in_box = row < order && ruler[column - column % order..][..order].contains(code);
            has_blank |= symbol::may_be_blank(*code);
            clashes |= *code == ruler[column] || in_box;
        }
    }
    (has_blank || clashes).then_some(clashes)
}

/// Every spacer is left out if that leaves whole boards, or else those at regular places are.
fn whole_boards(lines: &[Line], size: usize) -> Rows<'_> {
    let short = match without_spacers(lines, size) {
        Ok(rows) => return Ok(rows),
        Err(short) => short,
    };
    let first = lines.iter().position(|line| !line.is_spacer()).unwrap_or(0);
    let mut readings = Vec::new();
    for above in first.saturating_sub(size - 1)..=first {
        for (between, every) in (0..3).flat_map(|it| [(it, size), (it, size.isqrt()), (it, 1)]) {
            readings.extend(regular(&lines[above..], size, between, every));
        }
    }
    let Some(best) = readings.iter().min_by_key(|rows| rows.len()) else { return Err(short) };
    let is_alike = |(a, b): (&&Line, &&Line)| a.cells == b.cells;
    if readings.iter().all(|it| it.len() > best.len() || it.iter().zip(best).all(is_alike)) {
        return Ok(best.clone());
    }
    Err(Doubt::Unclear(lines.iter().find(|it| it.kind == Kind::Dashed).unwrap_or(&lines[first])))
}

/// The rows, if no board starts or ends with an empty row, and all dashed lines are rules.
fn without_spacers(lines: &[Line], size: usize) -> Rows<'_> {
    let (mut rows, could_all_be_rows) = (Vec::new(), lines.len().is_multiple_of(size));
    let mut is_whole = true;
    for line in lines {
        match (line.kind, rows.len() % size) {
            (Kind::Vacant, 0) => {}
            (Kind::Vacant, row) if row == size - 1 => is_whole = false,
            (Kind::Dashed, row) => {
                is_whole = !could_all_be_rows || row.is_multiple_of(size.isqrt())
            }
            _ => rows.push(line),
        }
        if !is_whole {
            break;
        }
    }
    match rows.len() % size {
        0 => Ok(rows),
        left => Err(Doubt::Short(rows.split_off(rows.len() - left))),
    }
}

/// The rows, if so many spacers stand `between` the boards, and one after `every` so many rows.
fn regular(lines: &[Line], size: usize, between: usize, every: usize) -> Option<Vec<&Line>> {
    let end = lines.iter().rposition(|line| !line.is_spacer())?;
    let (mut rows, mut due) = (Vec::new(), 0);
    for (index, line) in lines.iter().enumerate() {
        if due > 0 {
            line.is_spacer().then_some(())?;
            due -= 1;
            continue;
        }
        rows.push(line);
        due = match rows.len() % size {
            0 if index >= end => return Some(rows),
            0 => between,
            row => usize::from(row.is_multiple_of(every)),
        };
    }
    None
}
