//! The settings of the searches for plans. They change how good a plan is, and never whether it is right.

use crate::base::Ticks;

// Finding structure

/// A problem with more entries in its constraints is not studied, and nor are larger numbers.
pub(super) const LARGEST_PROBLEM: usize = 12_000_000;
pub(super) const LARGEST_NUMBER: i64 = 1 << 44;
/// The time that the study may take, and how much more for each entry.
pub(super) const STUDY: Ticks = 200_000_000;
pub(super) const STUDY_PER_ENTRY: Ticks = 3000;
/// The constraints that one probe revises, and the variables that one chain of links is followed through.
pub(super) const PROBE_STEPS: usize = 50_000;
pub(super) const REACH: usize = 24;
pub(super) const MOST_NODES: usize = 1200;
pub(super) const MOST_DIMENSIONS: usize = 8;
pub(super) const MOST_TASKS: usize = 10_000;
pub(super) const MOST_MODES: usize = 64;
/// The most constraints that keep two tasks apart.
pub(super) const PAIR_CONSTRAINTS: usize = 100;
/// The most comparisons of one task's times with constants.
pub(super) const CALENDAR_CONSTRAINTS: usize = 1000;

// Annealing

/// The steps of the first round of cooling, and by how many per cent each round is longer than the last.
pub(super) const FIRST_ROUND: u64 = 3000;
pub(super) const ROUND_GROWTH: u64 = 70;
/// How the penalty changes at each step, while some rule is broken and while none is.
pub(super) const PENALTY_RISE: f64 = 1.004;
pub(super) const PENALTY_FALL: f64 = 0.998;

// Routes

/// Temperatures, as parts of the mean arc.
pub(super) const HOT_ROUTES: f64 = 0.4;
pub(super) const COLD_ROUTES: f64 = 0.02;
/// The mean number of stops that a move removes, and the most in a row.
pub(super) const REMOVED: usize = 10;
pub(super) const LONGEST_STRING: usize = 10;
pub(super) const NEAREST: usize = 64;
/// One place in this many is overlooked.
pub(super) const BLINK: usize = 50;
/// The per cent of the moves that turn a stretch round or exchange tails.
pub(super) const CROSSINGS: usize = 30;
pub(super) const FORBIDDEN_EXCESS: f64 = 10.0;

// Schedules

/// Temperatures, as parts of the cost of a delay by one mean task.
pub(super) const HOT_LISTS: f64 = 1.0;
pub(super) const HOT_MAKESPAN: f64 = 0.08;
pub(super) const COLD_LISTS: f64 = 0.03;
/// The most changes to a list in one move.
pub(super) const LIST_MOVES: usize = 2;
/// The steps for which a move may not be undone: at least, up to how many more, and more again for a mode.
pub(super) const TENURE: u64 = 4;
pub(super) const TENURE_SPREAD: usize = 8;
pub(super) const MODE_TENURE: u64 = 10;
/// Tabu search reports after this many steps. After `TABU_PATIENCE` in vain, it goes back to its best and takes up to
/// `KICK` random ones.
pub(super) const TABU_STEPS: usize = 20;
pub(super) const TABU_PATIENCE: u64 = 10_000;
pub(super) const KICK: usize = 10;

// Rosters

/// How often the constraints are gone through to find each variable's block.
pub(super) const HOUSING_PASSES: usize = 5;
pub(super) const MOST_LINKS: usize = 3000;
pub(super) const WIDEST_SUM: i64 = 20_000;
/// The most variables of a block, and the time for the diagram of its rules.
pub(super) const LONGEST_BLOCK: usize = 800;
pub(super) const BLOCK_STUDY: Ticks = 200_000_000;
/// The edges of one block's diagram, and of all together.
pub(super) const BLOCK_EDGES: usize = 120_000;
pub(super) const ALL_EDGES: usize = 8_000_000;
/// After this many labels, the search for a path gets greedier.
pub(super) const LABELS: usize = 300;
/// How much of the last prices goes into the next.
pub(super) const SMOOTHING: f64 = 0.6;
/// The time that the first dive is given, if the first roster was no solution.
pub(super) const FIRST_DIVE: Ticks = 500_000_000;
/// The most rounds of new patterns before a dive's first choice, and before each later one.
pub(super) const ROOT_ROUNDS: u32 = 60;
pub(super) const DIVE_ROUNDS: u32 = 8;
/// The blocks that a dive frees at first, and by how many per cent that grows after each dive in vain.
pub(super) const FREED_BLOCKS: f64 = 8.0;
pub(super) const FREED_GROWTH: f64 = 1.1;
