//! Makes variant puzzles that have exactly one solution.

use strum::{EnumMessage, IntoStaticStr, VariantArray};

use super::{Grid, Setter};
use crate::base::{Error, ErrorKind, Random, Result};
use crate::cp::ValueOrder;
use crate::solve::{Engine, Options};
use crate::sudoku::puzzle::Symmetry;
use crate::sudoku::variant::{Cell, Clue, Kind, Variant};

/// The checks of the budget for one question. A layout or a removal that takes more is given up.
const EFFORT: u64 = 400;
/// Exchanges of cells between regions that are tried, for each cell.
const EXCHANGES: usize = 40;
const LARGEST_CAGE: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumMessage, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Style {
    /// Rows, columns and boxes
    Classic,
    /// Cages with their sums, and no given digit
    Killer,
    /// Irregular regions in place of boxes
    Jigsaw,
    /// Both long diagonals also hold each digit once
    Diagonal,
}

struct Maker<'a> {
    random: &'a mut Random,
    options: &'a Options,
}

/// A puzzle with its solution. Clauses and varisat confirm what the learning engine has found.
pub(crate) fn generate(
    size: usize,
    style: Style,
    symmetry: Symmetry,
    random: &mut Random,
    options: &Options,
) -> Result<(Variant, Grid)> {
    let mut maker = Maker { random, options };
    let (empty, solution) = loop {
        let empty = maker.layout(size, style)?;
        if let Some(Some(solution)) = maker.briefly(&empty, |setter| setter.solution())? {
            break (empty, solution);
        }
    };
    let puzzle = match style {
        Style::Killer => maker.caged(&empty, &solution)?,
        _ => maker.dug(empty, &solution, symmetry)?,
    };
    let puzzle = puzzle.finished().map_err(Error::internal)?;
    match Setter::new(&puzzle, &options.clone().engine(Engine::Sat))?.solutions()?
        == [solution.clone()]
    {
        true => Ok((puzzle, solution)),
        false => Err(Error::internal(format!("this does not have exactly one solution: {puzzle}"))),
    }
}

fn neighbours(cell: usize, size: usize) -> impl Iterator<Item = usize> {
    let near = [cell.wrapping_sub(size), cell.wrapping_sub(1), cell + 1, cell + size];
    near.into_iter().filter(move |&it| {
        it < size * size && Cell::at(it, size).distance(Cell::at(cell, size)) == (0, 1)
    })
}

/// The cells that can be reached from one through those of its own label.
fn connected<T: PartialEq>(start: usize, labels: &[T], size: usize) -> Vec<usize> {
    let (mut reached, mut next) = (vec![start], 0);
    while let Some(&cell) = reached.get(next) {
        let new = Vec::from_iter(
            neighbours(cell, size)
                .filter(|it| labels[*it] == labels[start] && !reached.contains(it)),
        );
        reached.extend(new);
        next += 1;
    }
    reached
}

impl Maker<'_> {
    /// `None` if the question is too hard. It is asked on one thread, so that a seed gives one puzzle.
    fn briefly<T>(
        &mut self,
        variant: &Variant,
        ask: impl FnOnce(&Setter) -> Result<T>,
    ) -> Result<Option<T>> {
        let mut options = Options::default()
            .budget(self.options.budget.rationed(EFFORT))
            .threads(1)
            .seed(self.random.bits());
        options.method.value_order =
            Some(ValueOrder::Random).filter(|_| variant.clues.iter().all(|it| it.cells.is_empty()));
        match ask(&Setter::new(variant, &options)?) {
            Err(error) if error.kind() == ErrorKind::Stopped && !self.options.budget.is_spent() => {
                Ok(None)
            }
            answer => answer.map(Some),
        }
    }

    fn layout(&mut self, size: usize, style: Style) -> Result<Variant> {
        let mut variant = Variant::new(size).map_err(Error::input)?;
        if style == Style::Diagonal {
            variant.clues = [Kind::Rising, Kind::Falling]
                .map(|kind| Clue::new(kind, Vec::new(), Vec::new()))
                .into();
        }
        for _ in (0..EXCHANGES * size * size).filter(|_| style == Style::Jigsaw) {
            let pair = [(); 2].map(|()| self.random.below(size * size));
            variant.regions.swap(pair[0], pair[1]);
            if pair.iter().any(|&cell| connected(cell, &variant.regions, size).len() < size) {
                variant.regions.swap(pair[0], pair[1]);
            }
        }
        Ok(variant)
    }

    fn dug(&mut self, empty: Variant, solution: &[i64], symmetry: Symmetry) -> Result<Variant> {
        let (mut givens, mut pairs) = (solution.to_vec(), symmetry.pairs(empty.size));
        self.random.shuffle(&mut pairs);
        for pair in pairs {
            pair.iter().for_each(|&cell| givens[cell] = 0);
            if self.briefly(&empty.clone().with_givens(givens.iter().copied()), |it| {
                it.other_than(solution)
            })? != Some(None)
            {
                pair.iter().for_each(|&cell| givens[cell] = solution[cell]);
            }
        }
        Ok(empty.with_givens(givens.into_iter()))
    }

    /// From a cage for each cell, it joins lone cells to their neighbours for as long as the solution stays the only one.
    fn caged(&mut self, empty: &Variant, solution: &[i64]) -> Result<Variant> {
        let size = empty.size;
        let puzzle = |labels: &[usize]| {
            let cage = |label: usize| {
                let cells = Vec::from_iter((0..labels.len()).filter(|&cell| labels[cell] == label));
                let total = cells.iter().map(|&cell| solution[cell]).sum();
                (!cells.is_empty()).then(|| {
                    Clue::new(
                        Kind::Cage,
                        vec![total],
                        cells.into_iter().map(|it| Cell::at(it, size)).collect(),
                    )
                })
            };
            Variant { clues: (0..labels.len()).filter_map(cage).collect(), ..empty.clone() }
        };
        let mut labels = Vec::from_iter(0..size * size);
        let mut edges = Vec::from_iter(labels.iter().flat_map(|&cell| {
            neighbours(cell, size).filter(move |&it| it > cell).map(move |it| (cell, it))
        }));
        self.random.shuffle(&mut edges);
        for (one, other) in edges {
            let sizes = [one, other].map(|cell| connected(cell, &labels, size).len());
            if !sizes.contains(&1) || sizes[0] + sizes[1] > LARGEST_CAGE {
                continue;
            }
            let joined = Vec::from_iter(
                labels.iter().map(|&it| if it == labels[other] { labels[one] } else { it }),
            );
            let candidate = puzzle(&joined);
            if candidate.fault(solution).is_none()
                && self.briefly(&candidate, |it| it.other_than(solution))? == Some(None)
            {
                labels = joined;
            }
        }
        Ok(puzzle(&labels))
    }
}
