//! The sizes past which input is refused. `docs/limits.md` lists them for users.

use super::{Error, Result, grouped};

/// Variables in a Boolean problem.
pub(crate) const VARIABLES: u64 = 100_000_000;
/// Constraints or clauses in a Boolean problem.
pub(crate) const CONSTRAINTS: u64 = 200_000_000;
/// Literals in all the clauses of a CNF together.
pub(crate) const LITERALS: u64 = 1_000_000_000;
/// The sum of a rank-3 instance's weights.
pub(crate) const TOTAL_WEIGHT: u64 = i64::MAX as u64;
/// Rows in a sudoku board.
pub(crate) const BOARD_SIZE: usize = 1024;
/// Rows in a sudoku board that is encoded one-hot.
pub(crate) const ONE_HOT_BOARD_SIZE: usize = 64;
/// Rows in a sudoku board that is encoded in binary; above it, the range needs wider clauses.
pub(crate) const BINARY_BOARD_SIZE: usize = 25;
/// Sudoku boards that one run generates.
pub(crate) const GENERATED_BOARDS: u64 = 1_000_000_000;
/// Rows in a sudoku puzzle that is made or rated.
pub(crate) const HUMAN_BOARD_SIZE: usize = 25;
/// Puzzles on a sheet to print, which waits in memory for its solutions.
pub(crate) const SHEET_PUZZLES: u64 = 10_000;
/// Bytes in one line of any input.
pub(crate) const LINE_BYTES: u64 = 256 << 20;
/// Bytes in a file that is read whole: a model, its data, CSPIF or FlatZinc.
pub(crate) const WHOLE_BYTES: u64 = 512 << 20;
/// Bytes in an `.xlsx` workbook, and in its parts or its cells once unpacked.
pub(crate) const WORKBOOK_BYTES: u64 = 64 << 20;
pub(crate) const WORKBOOK_UNPACKED: u64 = 256 << 20;
/// Files that a model includes.
pub(crate) const INCLUDES: u64 = 100;
/// Bytes in a file of solutions, which is read whole too.
pub(crate) const ANSWER_BYTES: u64 = 1 << 31;
/// Tokens in a model's statement, values in JSON, cells in CSV data, or tags in XML. Each takes
/// tens of bytes to hold, however short it is in the file.
pub(crate) const PIECES: u64 = 25_000_000;
/// Bytes that a compressed file may unpack to.
pub(crate) const UNPACKED_BYTES: u64 = 1 << 31;
/// Bytes of memory that an xz stream's header may ask for; `xz -9` needs a quarter of it.
pub(crate) const XZ_MEMORY_BYTES: u64 = 256 << 20;
/// Binary digits in a count that is printed in decimal.
pub(crate) const COUNT_BITS: u64 = 10_000_000;
/// Variables and constraints together in a graph for Graphviz.
pub(crate) const GRAPH_NODES: u64 = 10_000_000;
/// Pairs of an empty cell and a value that no clue rules out, in a sudoku that needs search.
pub(crate) const SUDOKU_CANDIDATES: u64 = 1_000_000;
/// Variables in a finite-domain problem.
pub(crate) const MODEL_VARIABLES: u64 = 20_000_000;
/// Rules in a finite-domain problem, counting each repetition.
pub(crate) const MODEL_RULES: u64 = 20_000_000;
/// Steps to unroll a model: one for each round of a repetition, and each value worked out or checked.
pub(crate) const MODEL_STEPS: u64 = 400_000_000;
/// Values and operators in a model's rules and lists, once unrolled.
pub(crate) const MODEL_PARTS: u64 = 60_000_000;
/// Values and operators in one expression that a name stands for, which each use copies.
pub(crate) const NAMED_PARTS: u64 = 2_000_000;
/// Errors that are reported for one model.
pub(crate) const REPORTED_ERRORS: usize = 20;
/// The absolute value that anything computed from variables may reach. A few such can be added safely.
pub(crate) const MAGNITUDE: u64 = 1_000_000_000_000_000_000;
/// Pairs of items, or table entries, in the global rules that have to be spelt out in simple ones.
pub(crate) const SPELT_OUT: u64 = 5_000_000;
/// Rows times variables in all the tables of a CSPIF file.
pub(crate) const CSPIF_ENTRIES: u64 = 50_000_000;
/// Values that a written CSPIF file lists, which keeps it small enough to be read again.
pub(crate) const CSPIF_VALUES: u64 = 10_000_000;
/// Rows under the header of a sheet that is written, which is all that Excel holds.
pub(crate) const SHEET_ROWS: u64 = 1_048_575;
/// Its columns, likewise.
pub(crate) const SHEET_COLUMNS: u64 = 16_384;
/// Cells in a workbook that is written, which waits in memory until it is whole.
pub(crate) const WRITTEN_CELLS: u64 = 5_000_000;
/// Its sheets, each of which is put together on a thread of its own.
pub(crate) const WRITTEN_SHEETS: u64 = 250;
/// Tables in a report. It says what it leaves out, past this limit and those below.
pub(crate) const REPORTED_TABLES: usize = 50;
/// Rows of each.
pub(crate) const REPORTED_ROWS: usize = 5_000;
/// Columns of each.
pub(crate) const REPORTED_COLUMNS: usize = 400;
/// Cells of them all. Each table may take half of what those before it have left.
pub(crate) const REPORTED_CELLS: usize = 200_000;
/// Gantt charts in a report, and curves.
pub(crate) const REPORTED_CHARTS: usize = 6;
/// Tasks in one chart, and stops on all the routes.
pub(crate) const REPORTED_BARS: usize = 5_000;
/// Rows of bars in one chart.
pub(crate) const REPORTED_LANES: usize = 200;
/// Bytes that the entities of an XML file may expand to.
pub(crate) const ENTITY_BYTES: u64 = 10_000_000;
/// Literals and variables together in the clauses that a finite-domain problem is compiled to.
pub(crate) const COMPILED_LITERALS: u64 = 100_000_000;
/// Arcs in a problem that is searched arc by arc.
pub(crate) const WATCHED_ARCS: u64 = 1_000_000;
/// Parts that a search is cut into.
pub(crate) const PARTS: u64 = 100_000;
/// Levels of nested brackets and operators in an expression.
pub(crate) const NESTING: usize = 200;
/// A stack that is enough for such an expression.
pub(crate) const STACK_BYTES: usize = 64 << 20;
/// Bytes of a problem and its data that the workbench's page may hold.
pub(crate) const DRAFT_BYTES: usize = 16 << 20;
/// Bytes in the body of one request to the workbench.
pub(crate) const REQUEST_BYTES: usize = 32 << 20;
/// Bytes in a file that the workbench exports.
pub(crate) const EXPORTED_BYTES: usize = 256 << 20;
/// Problems that the workbench keeps parsed.
pub(crate) const OPEN_PROBLEMS: usize = 32;
/// Their estimated bytes together. The newest is kept whatever its size.
pub(crate) const OPEN_BYTES: usize = 512 << 20;
/// Solves and counts that the workbench runs at once.
pub(crate) const JOBS: usize = 4;
/// Seconds for one of them.
pub(crate) const JOB_SECONDS: u64 = 600;
/// Other requests that it works on at once. The rest wait.
pub(crate) const REQUESTS: usize = 8;
/// Variables in a network that is drawn.
pub(crate) const DRAWN_VARIABLES: usize = 500;
/// Rules in a network that is drawn.
pub(crate) const DRAWN_RULES: usize = 1_500;
/// Arcs in a network that is drawn.
pub(crate) const DRAWN_ARCS: usize = 6_000;
/// Steps of one search in the workbench.
pub(crate) const SHOWN_STEPS: usize = 200_000;
/// Steps or runs in one answer.
pub(crate) const ANSWERED_STEPS: usize = 2_000;
/// Seconds to find the way back to a step, or for one run of a batch.
pub(crate) const REPLAY_SECONDS: u64 = 10;
/// Moves of one local search in the workbench.
pub(crate) const SHOWN_MOVES: u64 = 100_000;
/// The rows of a sudoku with variant rules or irregular regions, its clues, and a file of them.
pub(crate) const VARIANT_SIZE: usize = 25;
pub(crate) const MADE_VARIANT_SIZE: u64 = 12;
pub(crate) const VARIANT_CLUES: usize = 3_000;
pub(crate) const VARIANT_BYTES: u64 = 32 << 20;
/// The characters of an f-puzzles link, packed and unpacked.
pub(crate) const LINK_LENGTH: usize = 20_000;
pub(crate) const LINK_UNPACKED: usize = 1_000_000;
/// The assignments of beam search or the genetic algorithm.
pub(crate) const POPULATION: u64 = 100;
/// The rows of a table in a trace of variable elimination, and the partial rows tried for one.
pub(crate) const ELIMINATION_ROWS: usize = 100_000;
pub(crate) const ELIMINATION_TRIES: u64 = 3_000_000;
/// The constraints whose relations the page reduces.
pub(crate) const REDUCED_RULES: u64 = 100_000;
/// The cells of an answer that the page gets as files.
pub(crate) const ANSWERED_CELLS: usize = 200_000;
/// Rows in a truth table that is shown.
pub(crate) const TABLE_ROWS: u64 = 10_000;
/// Bytes of a solution that are shown.
pub(crate) const SHOWN_BYTES: usize = 200_000;
/// Rules that an answer lists as broken, in conflict or to remove.
pub(crate) const CULPRITS: usize = 1_000;

/// The message that refuses `what`, a plural noun, for passing `limit`.
pub(crate) fn too_many(what: &str, limit: u64) -> String {
    format!("too many {what}: the limit is {}", grouped(limit))
}

/// Refuses a `count` of `what` that is past the limit.
#[inline]
pub(crate) fn check(what: &str, count: u64, limit: u64) -> Result<()> {
    if count > limit { Err(Error::input(too_many(what, limit))) } else { Ok(()) }
}
