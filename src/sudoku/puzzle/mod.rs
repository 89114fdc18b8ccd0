//! Makes puzzles that have exactly one solution.

pub(super) mod grids;
mod large;
mod nine;
mod symmetry;
#[cfg(test)]
mod tests;
pub(super) mod tiny;

use std::num::NonZero;

pub(crate) use symmetry::Symmetry;

use super::Board;
use super::human::{self, Difficulty};
use super::solver::Solver;
use crate::base::{Budget, Error, Random, Result, grouped, in_parallel, limits};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Request {
    pub(crate) size: usize,
    pub(crate) difficulty: Option<Difficulty>,
    pub(crate) symmetry: Symmetry,
    pub(crate) count: u64,
    pub(crate) seed: u64,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Puzzle {
    pub(crate) clues: Board,
    pub(crate) solution: Board,
}

impl Puzzle {
    pub(crate) fn difficulty(&self) -> Difficulty {
        human::difficulty(&self.clues)
    }

    pub(crate) fn clue_count(&self) -> usize {
        self.clues.cells().iter().filter(|&&clue| clue != 0).count()
    }
}

/// Hands out the puzzles of a request. They depend on its seed, and not on the number of threads.
pub(crate) struct Maker {
    request: Request,
    /// Each batch has a seed of its own from here, so any thread can make it.
    seeds: Random,
    /// For 4x4, the puzzles to be handed out.
    chosen: Option<Vec<Board>>,
    missing: u64,
}

impl Maker {
    /// Fails if the request cannot be met.
    pub(crate) fn new(request: Request) -> Result<Self> {
        let mut seeds = Random::new(request.seed);
        let size = Board::new(request.size)?.size() as u64;
        limits::check("rows for a puzzle", size, limits::HUMAN_BOARD_SIZE as u64)?;
        let chosen = (request.size == 4).then(|| choose_tiny(&request, &mut seeds)).transpose()?;
        Ok(Self { request, seeds, chosen, missing: request.count })
    }

    #[cfg(test)]
    pub(crate) fn is_done(&self) -> bool {
        self.missing == 0
    }

    /// Some more puzzles. There may be none, if no attempt had the right difficulty or time ran out.
    pub(crate) fn more(&mut self, threads: NonZero<usize>, budget: &Budget) -> Result<Vec<Puzzle>> {
        let missing = usize::try_from(self.missing).unwrap_or(usize::MAX);
        let mut puzzles = match &mut self.chosen {
            Some(chosen) => confirm(chosen.split_off(missing.saturating_sub(256)), budget)?,
            None => self.dig_in_parallel(threads.get(), missing, budget)?,
        };
        puzzles.truncate(missing);
        self.missing -= puzzles.len() as u64;
        Ok(puzzles)
    }

    fn dig_in_parallel(
        &mut self,
        threads: usize,
        missing: usize,
        budget: &Budget,
    ) -> Result<Vec<Puzzle>> {
        let request = &self.request;
        let batch = if request.size == 9 { nine::BATCH } else { 1 };
        let threads = threads.min(missing.div_ceil(batch)).max(1);
        let seeds: Vec<u64> = (0..threads).map(|_| self.seeds.bits()).collect();
        let work = |thread: usize| dig(request, seeds[thread], budget);
        let made: Result<Vec<_>> = in_parallel(threads, || work(0), work).into_iter().collect();
        Ok(made?.into_iter().flatten().collect())
    }
}

/// There are so few 4x4 puzzles that independent draws would repeat, so they are dealt from a list.
fn choose_tiny(request: &Request, random: &mut Random) -> Result<Vec<Board>> {
    if let Some(difficulty) = request.difficulty.filter(|&wanted| wanted > Difficulty::Easy) {
        return Err(Error::input(format!(
            "no 4x4 puzzle is {difficulty}: singles solve them all; try `--size 9`"
        )));
    }
    let mut all = tiny::all(request.symmetry)?;
    if request.count > all.len() as u64 {
        let kind = if request.symmetry == Symmetry::None { "" } else { " with this symmetry" };
        let total = grouped(all.len() as u64);
        return Err(Error::input(format!("there are only {total} minimal 4x4 puzzles{kind}")));
    }
    random.shuffle(&mut all);
    all.truncate(request.count as usize);
    Ok(all)
}

fn dig(request: &Request, seed: u64, budget: &Budget) -> Result<Vec<Puzzle>> {
    let random = &mut Random::new(seed);
    let mut boards = match request.size {
        9 => nine::dig(request.symmetry, random, budget)?,
        _ => Vec::from_iter(large::dig(request, random, budget)?),
    };
    if let Some(wanted) = request.difficulty {
        boards.retain(|board| human::difficulty(board) == wanted);
    }
    confirm(boards, budget)
}

/// Has the solver look for a second solution, whatever the digging has proved.
fn confirm(boards: Vec<Board>, budget: &Budget) -> Result<Vec<Puzzle>> {
    let found = Solver::new()?.solve(&boards, 2, budget)?;
    let finished = boards.into_iter().zip(found).take_while(|(_, found)| found.is_complete);
    finished
        .map(|(clues, found)| match found.first {
            Some(solution) if found.count == 1 => Ok(Puzzle { clues, solution }),
            _ => Err(Error::internal(format!("{clues} does not have exactly one solution"))),
        })
        .collect()
}
