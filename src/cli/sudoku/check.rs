//! `arcwise sudoku check`

use std::io::Write;

use serde_json::{Value, json};

use super::boards::BoardArgs;
use crate::base::{ErrorKind, Result, Stats, counted};
use crate::cli::Exit;
use crate::cli::output::Output;
use crate::cli::search::SearchArgs;
use crate::solve::Options;
use crate::solve::setter::{Grid, Setter};
use crate::sudoku::variant::Variant;

/// Say whether a puzzle is unique, where two solutions differ, or which clues collide
#[derive(clap::Args)]
#[command(after_help = "Example:\n  arcwise sudoku check instances/thermo.sudoku --unneeded")]
pub(super) struct Args {
    #[command(flatten)]
    boards: BoardArgs,
    /// Also give the digits that each cell has in some solution
    #[arg(long)]
    candidates: bool,
    /// Also list the clues that a unique puzzle could each do without
    #[arg(long)]
    unneeded: bool,
    #[command(flatten)]
    search: SearchArgs,
}

#[derive(Default)]
struct Findings {
    /// `None` if the search was stopped first, as each of the others is unless it was asked for and found.
    solutions: Option<Vec<Grid>>,
    collision: Option<Vec<usize>>,
    candidates: Option<Vec<Vec<i64>>>,
    unneeded: Option<Vec<usize>>,
}

pub(super) fn run(args: &Args) -> Result<Exit> {
    let (all, mut out) = (args.boards.variants()?, Output::stdout());
    let (options, mut entries, mut verdict) = (args.search.options(), Vec::new(), Some(true));
    for (place, (line, variant)) in all.iter().enumerate() {
        let mut found = Findings::default();
        match found.fill(variant, args, &options) {
            Err(error) if error.kind() == ErrorKind::Stopped => verdict = None,
            done => {
                verdict =
                    done.map(|()| verdict.map(|so_far| so_far && found.result() == "unique"))?
            }
        }
        if args.search.json {
            entries.push(found.json(variant, *line));
        } else {
            write!(out, "{}{}", if place > 0 { "\n" } else { "" }, found.text(variant))?;
            out.flush()?;
        }
    }
    if args.search.json {
        write!(
            out,
            "{{\"complete\": {}, \"puzzles\": {}",
            verdict.is_some(),
            Value::from(entries)
        )?;
    }
    args.search.conclude(&args.search.shown(None, Stats::default()), verdict, &options.budget, out)
}

impl Findings {
    fn fill(&mut self, variant: &Variant, args: &Args, options: &Options) -> Result<()> {
        let setter = Setter::new(variant, options)?;
        match &self.solutions.insert(setter.solutions()?)[..] {
            [] => self.collision = Some(setter.collision()?),
            [only] => {
                self.candidates =
                    args.candidates.then(|| only.iter().map(|&digit| vec![digit]).collect());
                self.unneeded = args.unneeded.then(|| setter.unneeded(only)).transpose()?;
            }
            _ => self.candidates = args.candidates.then(|| setter.candidates()).transpose()?,
        }
        Ok(())
    }

    fn result(&self) -> &'static str {
        self.solutions.as_ref().map_or("unknown", |it| ["none", "unique", "multiple"][it.len()])
    }

    fn difference(&self, variant: &Variant) -> Option<Vec<String>> {
        let [one, other] = &self.solutions.as_ref()?[..] else { return None };
        Some(
            variant
                .cells()
                .zip(one.iter().zip(other))
                .filter(|(_, (a, b))| a != b)
                .map(|it| it.0.to_string())
                .collect(),
        )
    }

    fn text(&self, variant: &Variant) -> String {
        let grids = Vec::from_iter(
            self.solutions.iter().flatten().map(|grid| variant.show(grid, true) + "\n"),
        );
        let mut text = format!("{}\n{}", self.result(), grids.join("\n"));
        let clues = |places: &[usize]| {
            String::from_iter(places.iter().map(|&place| format!("  {}\n", variant.clues[place])))
        };
        text.extend(
            self.difference(variant)
                .map(|cells| format!("these two differ in {}\n", cells.join(" "))),
        );
        text.extend(self.collision.as_ref().map(|places| match places.len() {
            0 => "the regions alone leave no solution\n".into(),
            1 => format!("this clue cannot hold:\n{}", clues(places)),
            count => format!("these {count} clues cannot hold together:\n{}", clues(places)),
        }));
        if let Some(candidates) = &self.candidates {
            let cells = Vec::from_iter(candidates.iter().map(|digits| variant.show(digits, false)));
            let width = cells.iter().map(String::len).max().unwrap_or(0);
            text += "candidates:\n";
            for row in cells.chunks(variant.size) {
                text +=
                    String::from_iter(row.iter().map(|cell| format!("  {cell:width$}"))).trim_end();
                text.push('\n');
            }
        }
        text.extend(self.unneeded.as_ref().map(|places| match places.len() {
            0 => "every clue is needed\n".into(),
            count => format!(
                "{} could go, though perhaps not together:\n{}",
                counted(count, "clue"),
                clues(places)
            ),
        }));
        text
    }

    fn json(&self, variant: &Variant, line: usize) -> Value {
        let clues = |places: &Option<Vec<usize>>| {
            places.as_ref().map(|it| {
                Value::from_iter(it.iter().map(|&place| variant.clues[place].to_string()))
            })
        };
        json!({
            "line": line,
            "result": self.result(),
            "solutions": Value::from_iter(self.solutions.iter().flatten().map(|grid| variant.show(grid, false))),
            "difference": self.difference(variant),
            "collision": clues(&self.collision),
            "candidates": self.candidates,
            "unneeded": clues(&self.unneeded),
        })
    }
}
