//! `arcwise sudoku puzzle`

use std::io::{self, Write};
use std::num::NonZero;
use std::path::{Path, PathBuf};

use clap::ValueEnum;
use serde_json::json;

use super::boards::Layout;
use super::generate::seed_or_random;
use crate::base::{Error, ErrorKind, Random, Result, Stats, counted, limits};
use crate::cli::method::variants;
use crate::cli::output::Output;
use crate::cli::search::{SearchArgs, write_stats};
use crate::cli::{Exit, interrupt, report};
use crate::solve::setter::{Style, generate};
use crate::sudoku::Board;
use crate::sudoku::human::Difficulty;
use crate::sudoku::puzzle::{Maker, Puzzle, Request, Symmetry};
use crate::sudoku::sheet::{self, Entry};
use crate::sudoku::variant::Variant;

/// Make puzzles that have exactly one solution
#[derive(clap::Args)]
#[command(after_help = "Example:\n  \
    arcwise sudoku puzzle -c 4 --difficulty medium --symmetry rotate --format html -o sheet.html")]
pub(super) struct Args {
    /// How many puzzles to make
    #[arg(short, long, value_name = "N", default_value_t = 1)]
    #[arg(value_parser = count, allow_negative_numbers = true)]
    count: u64,
    /// What the puzzles should need [default: whatever comes]
    #[arg(long, ignore_case = true, value_parser = variants::<Difficulty>())]
    difficulty: Option<Difficulty>,
    /// The symmetry of the pattern of clues
    #[arg(long, default_value = "none", ignore_case = true, value_parser = variants::<Symmetry>())]
    symmetry: Symmetry,
    /// The kind of sudoku
    #[arg(long, value_name = "NAME", default_value = "classic", ignore_case = true, value_parser = variants::<Style>())]
    variant: Style,
    /// The number of rows: 4, 6, 8, 9, 10, 12, 16 or 25
    #[arg(long, value_name = "N", default_value_t = 9, value_parser = size)]
    size: usize,
    /// How to lay out the puzzles [default: html for a file so named, and otherwise line]
    #[arg(long, ignore_case = true, conflicts_with = "json")]
    format: Option<Format>,
    /// Write to this file
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    #[command(flatten)]
    search: SearchArgs,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    /// A puzzle on each line; one with variant rules has the text form
    Line,
    /// A row on each line, and a blank line between puzzles
    Grid,
    /// An f-puzzles link on each line
    Link,
    /// A sheet to print, with the solutions last
    Html,
}

fn count(text: &str) -> Result<u64, &'static str> {
    text.parse().map_err(|_| "expected a whole number of puzzles, 0 or more")
}

fn size(text: &str) -> Result<usize, &'static str> {
    let size = text.parse().ok().filter(|size| [4, 6, 8, 9, 10, 12, 16, 25].contains(size));
    size.ok_or("expected 4, 6, 8, 9, 10, 12, 16 or 25")
}

pub(super) fn run(args: &Args) -> Result<Exit> {
    let (options, request) = (args.search.options(), args.request()?);
    let threads = NonZero::new(options.thread_count()).unwrap_or(NonZero::<usize>::MIN);
    let is_classic = args.variant == Style::Classic && Board::new(args.size).is_ok();
    let mut maker = is_classic.then(|| Maker::new(request)).transpose()?;
    let mut out = args.output.as_deref().map_or_else(|| Ok(Output::stdout()), Output::create)?;
    let (mut made, mut for_sheet, mut random) = (0, Vec::new(), Random::new(request.seed));
    if args.search.json {
        write!(out, "{{\"puzzles\": [")?;
    }
    while (made as u64) < args.count && !options.budget.is_spent() {
        if let Some(maker) = &mut maker {
            for puzzle in maker.more(threads, &options.budget)? {
                match args.format() {
                    _ if args.search.json => write_json(&puzzle, made, &mut out)?,
                    Format::Line => writeln!(out, "{}", puzzle.clues)?,
                    Format::Grid => writeln!(out, "{}{:#}", Layout::Grid.gap(made), puzzle.clues)?,
                    _ => args.write(entry(&puzzle)?, made, &mut for_sheet, &mut out)?,
                }
                made += 1;
            }
        } else {
            let (puzzle, solution) =
                match generate(args.size, args.variant, args.symmetry, &mut random, &options) {
                    Err(error) if error.kind() == ErrorKind::Stopped => break,
                    made => made?,
                };
            let caption =
                counted(puzzle.clues.iter().filter(|it| !it.cells.is_empty()).count(), "clue");
            args.write(Entry { puzzle, solution, caption }, made, &mut for_sheet, &mut out)?;
            made += 1;
        }
        out.flush()?;
    }
    let is_done = made as u64 == args.count;
    let mut stats = Stats::default();
    stats.set("puzzles", made);
    stats.set("seed", request.seed);
    let stats = args.search.shown(None, stats);
    let is_to_file = args.output.as_deref().is_some_and(|path| path != Path::new("-"));
    if args.format() == Format::Html {
        let units = match args.variant {
            Style::Classic => "row, column and box",
            Style::Killer => "row, column and box. A cage has its sum, and no digit twice",
            Style::Jigsaw => "row, column and region",
            Style::Diagonal => "row, column, box and long diagonal",
        };
        sheet::write(&for_sheet, units, &mut out)?;
    }
    if args.search.json {
        writeln!(out, "], \"complete\": {}, \"stats\": {}}}", is_done, stats.json())?;
    } else if is_to_file || args.format() == Format::Html {
        write_stats(&stats, &mut io::stderr())?;
    } else {
        write_stats(&stats, &mut out)?;
    }
    // Neither Ctrl-C nor a timeout without a puzzle should cost the user an older file.
    let is_kept = is_done || !is_to_file || made > 0 && !interrupt::was_interrupted();
    if is_kept {
        out.finish()?;
    }
    if is_done {
        return Ok(Exit::Yes);
    }
    let (cause, wanted) =
        (interrupt::cause(&options.budget), counted(args.count as usize, "puzzle"));
    let fate = if is_kept { "" } else { ", and wrote no file" };
    report::notice(&format!("{cause}; made {made} of {wanted}{fate}"));
    Ok(Exit::Unfinished)
}

fn write_json(puzzle: &Puzzle, index: usize, out: &mut Output) -> io::Result<()> {
    let entry = json!({
        "puzzle": puzzle.clues.to_string(),
        "solution": puzzle.solution.to_string(),
        "clues": puzzle.clue_count(),
        "difficulty": puzzle.difficulty().to_string(),
    });
    write!(out, "{}{entry}", if index > 0 { ", " } else { "" })
}

fn entry(puzzle: &Puzzle) -> Result<Entry> {
    let caption = format!("{}, {} clues", puzzle.difficulty(), puzzle.clue_count());
    let solution = puzzle.solution.cells().iter().map(|&digit| digit.into()).collect();
    Ok(Entry {
        puzzle: Variant::of_board(&puzzle.clues).map_err(Error::internal)?,
        solution,
        caption,
    })
}

impl Args {
    fn write(
        &self,
        entry: Entry,
        index: usize,
        for_sheet: &mut Vec<Entry>,
        out: &mut Output,
    ) -> Result<()> {
        let (puzzle, is_grid) = (&entry.puzzle, self.format() == Format::Grid);
        let text = if puzzle.is_plain() {
            puzzle.show(&puzzle.givens(), is_grid)
        } else {
            puzzle.to_string()
        };
        let link = || puzzle.link().map_err(Error::input);
        match self.format() {
            _ if self.search.json => {
                let json = json!({"puzzle": text, "link": link()?, "solution": puzzle.show(&entry.solution, false)});
                write!(out, "{}{json}", if index > 0 { ", " } else { "" })?
            }
            Format::Link => writeln!(out, "{}", link()?)?,
            Format::Html => for_sheet.push(entry),
            _ => writeln!(
                out,
                "{}{}",
                if index > 0 && text.contains('\n') { "\n" } else { "" },
                text.trim_end()
            )?,
        }
        Ok(())
    }

    fn format(&self) -> Format {
        let extension =
            self.output.as_deref().and_then(Path::extension).filter(|_| !self.search.json);
        let is_page = extension
            .is_some_and(|end| ["html", "htm"].iter().any(|it| end.eq_ignore_ascii_case(it)));
        self.format.unwrap_or(if is_page { Format::Html } else { Format::Line })
    }

    fn request(&self) -> Result<Request> {
        if self.format() == Format::Html {
            limits::check("puzzles for a sheet", self.count, limits::SHEET_PUZZLES)?;
        }
        if self.difficulty.is_some()
            && (self.variant != Style::Classic || Board::new(self.size).is_err())
        {
            return Err(Error::input(
                "only a classic puzzle of size 4, 9, 16 or 25 has a `--difficulty`",
            ));
        } else if self.variant == Style::Killer && self.symmetry != Symmetry::None {
            return Err(Error::input("a killer has no given digits, so it takes no `--symmetry`"));
        } else if self.variant != Style::Classic {
            limits::check("rows for a new variant", self.size as u64, limits::MADE_VARIANT_SIZE)?;
        }
        let &Self { size, count, difficulty, symmetry, .. } = self;
        Ok(Request { size, count, difficulty, symmetry, seed: seed_or_random(self.search.seed) })
    }
}
