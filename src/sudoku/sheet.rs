//! Puzzles as one HTML file to print, with the solutions on the last pages.

use std::io::{self, Write};

use super::variant::Variant;

pub(crate) struct Entry {
    pub(crate) puzzle: Variant,
    pub(crate) solution: Vec<i64>,
    /// Such as `hard, 24 clues`.
    pub(crate) caption: String,
}

pub(crate) fn write(puzzles: &[Entry], units: &str, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">")?;
    writeln!(out, "<meta name=\"viewport\" content=\"width=820\">\n<title>Sudoku</title>")?;
    writeln!(out, "<style>\n{}</style>\n</head>\n<body>", include_str!("sheet.css"))?;
    if let Some(first) = puzzles.first() {
        let size = first.puzzle.size;
        // Boards across and down a page. Each layout fits both A4 and Letter.
        let (blank, solved) = match size {
            4 => ((3, 3), (4, 5)),
            5..=9 if puzzles.len() > 1 => ((2, 2), (3, 3)),
            25 => ((1, 1), (1, 1)),
            _ => ((1, 1), (2, 2)),
        };
        let rules = format!("Put 1 to {size} once in every {units}.");
        pages(puzzles, ("Sudoku", &rules), blank, false, out)?;
        pages(puzzles, ("Solutions", "The clues are in black."), solved, true, out)?;
    }
    writeln!(out, "</body>\n</html>")
}

fn pages(
    puzzles: &[Entry],
    (title, note): (&str, &str),
    (across, down): (usize, usize),
    is_solved: bool,
    out: &mut dyn Write,
) -> io::Result<()> {
    let mut numbers = 1..;
    for page in puzzles.chunks(across * down) {
        writeln!(out, "<section>\n<header><h1>{title}</h1><p>{note}</p></header>")?;
        writeln!(out, "<div class=\"boards\" style=\"--across: {across}\">")?;
        for (entry, number) in page.iter().zip(&mut numbers) {
            write!(out, "<figure><figcaption><b>Puzzle {number}</b>")?;
            if !is_solved {
                write!(out, "<span>{}</span>", entry.caption)?;
            }
            write!(out, "</figcaption>")?;
            let digits = if is_solved { entry.solution.clone() } else { entry.puzzle.givens() };
            write!(out, "{}", entry.puzzle.svg(Some(&digits)))?;
            writeln!(out, "</figure>")?;
        }
        writeln!(out, "</div>\n</section>")?;
    }
    Ok(())
}
