//! Puzzles as one HTML file to print, with the solutions on the last pages.

use std::io::{self, Write};

use super::puzzle::Puzzle;

pub(crate) fn write(puzzles: &[Puzzle], out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">")?;
    writeln!(out, "<meta name=\"viewport\" content=\"width=820\">\n<title>Sudoku</title>")?;
    writeln!(out, "<style>\n{}</style>\n</head>\n<body>", include_str!("sheet.css"))?;
    if let Some(first) = puzzles.first() {
        let size = first.clues.size();
        // Boards across and down a page. Each layout fits both A4 and Letter.
        let (blank, solved) = match size {
            4 => ((3, 3), (4, 5)),
            9 if puzzles.len() > 1 => ((2, 2), (3, 3)),
            25 => ((1, 1), (1, 1)),
            _ => ((1, 1), (2, 2)),
        };
        let rules = format!("Put 1 to {size} once in every row, column and box.");
        pages(puzzles, ("Sudoku", &rules), blank, false, out)?;
        pages(puzzles, ("Solutions", "The clues are in bold."), solved, true, out)?;
    }
    writeln!(out, "</body>\n</html>")
}

fn pages(
    puzzles: &[Puzzle],
    (title, note): (&str, &str),
    (across, down): (usize, usize),
    is_solved: bool,
    out: &mut dyn Write,
) -> io::Result<()> {
    let mut numbers = 1..;
    for page in puzzles.chunks(across * down) {
        writeln!(out, "<section>\n<header><h1>{title}</h1><p>{note}</p></header>")?;
        writeln!(out, "<div class=\"boards\" style=\"--across: {across}\">")?;
        for (puzzle, number) in page.iter().zip(&mut numbers) {
            write!(out, "<figure><figcaption><b>Puzzle {number}</b>")?;
            if !is_solved {
                let (difficulty, clues) = (puzzle.difficulty(), puzzle.clue_count());
                write!(out, "<span>{difficulty}, {clues} clues</span>")?;
            }
            write!(out, "</figcaption>")?;
            draw(puzzle, is_solved, out)?;
            writeln!(out, "</figure>")?;
        }
        writeln!(out, "</div>\n</section>")?;
    }
    Ok(())
}

/// SVG keeps the cells square and the lines even at any scale. A cell is 10 units wide.
fn draw(puzzle: &Puzzle, is_solved: bool, out: &mut dyn Write) -> io::Result<()> {
    let (size, order) = (puzzle.clues.size(), puzzle.clues.order());
    let side = 10 * size;
    let lines = |step| -> String {
        (0..=side).step_by(step).map(|at| format!("M{at} 0V{side}M0 {at}H{side}")).collect()
    };
    write!(out, "<svg viewBox=\"0 0 {side} {side}\"><path d=\"{}\"/>", lines(10))?;
    write!(out, "<path class=\"boxes\" d=\"{}\"/>", lines(10 * order))?;
    for (cell, value) in puzzle.solution.cells().iter().enumerate() {
        let is_clue = puzzle.clues.cells()[cell] != 0;
        if is_clue || is_solved {
            let (x, y) = (cell % size * 10 + 5, cell / size * 10 + 7);
            let class = if is_clue { "" } else { " class=\"found\"" };
            write!(out, "<text x=\"{x}\" y=\"{y}\"{class}>{value}</text>")?;
        }
    }
    write!(out, "</svg>")
}
