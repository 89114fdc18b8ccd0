//! The settings of the finite-domain engine. They change the time taken, and never an answer.

// Compiling

/// A variable that is compared with constants gets a literal for each value if it has no more than this
/// many, or no more than this for each comparison.
pub(super) const SMALL_DOMAIN: u64 = 128;
pub(super) const VALUES_PER_ATOM: u64 = 16;
/// A global rule gives literals to a variable with this many values, or four for each of its items.
pub(super) const LISTED_DOMAIN: u64 = 4096;
/// After this many literals for values, only rules that cannot do without get more.
pub(super) const VALUE_LITERALS: u64 = 3_000_000;
/// An equality or a disequality of two variables becomes clauses if one has no more values than this.
pub(super) const CLAUSAL_DOMAIN: u64 = 12;
/// A function of one variable with no more values than this becomes clauses.
pub(super) const TABULATED_DOMAIN: u64 = 1024;
/// The most items of a matrix whose index is kept consistent with its row and its column.
pub(super) const MATRIX_ITEMS: u64 = 40_000;
/// A table with more cells than this gets a propagator, and not a literal for each row.
pub(super) const CLAUSAL_TABLE: usize = 20_000;
/// An array of variables goes value by value if its items times the result's values are no more than this.
pub(super) const EXACT_ELEMENT: u64 = 128;
/// Pairs of tasks that get a literal for their order: on one resource, and in all.
pub(super) const ORDERED_PAIRS: (usize, usize) = (25_000, 300_000);
/// A resource with more tasks keeps only its load up to date, and the search puts each task where it fits.
pub(super) const MANY_TASKS: usize = 500;
/// Its timetable runs once no more than this many are left to place, and they times all are no more than that.
pub(super) const FEW_TASKS: (usize, usize) = (200, 100_000);
/// The changes of load that are looked at for a gap, before going on to the latest.
pub(super) const SCANNED_LOADS: usize = 2000;
/// An index with more values than this gets literals for them only up to an eighth of that, while all literals are fewer.
pub(super) const LONG_ARRAY: (u64, u64) = (1024, 200_000);

// Propagating

/// The events on one level before it is first searched for creeping bounds, and the most between two searches.
pub(super) const FIRST_INSPECTION: usize = 4096;
pub(super) const LAST_INSPECTION: usize = 1 << 18;
/// Past this many events on one level, their reasons are forgotten.
pub(super) const MOST_EVENTS: usize = 1 << 21;
/// How an optional propagator's idleness changes when it fails, prunes and does nothing, and its limit.
/// It skips one call for each 16.
pub(super) const BACKOFF: [i32; 3] = [-12, -1, 2];
pub(super) const MOST_BACKOFF: i32 = 1000;

// Learning

pub(super) const MINIMISATION_DEPTH: usize = 30;
/// The longest row that is explained merely to shorten a clause.
pub(super) const CHEAP_ROW: u32 = 8;
pub(super) const ACTIVITY_DECAY: f64 = 0.95;
pub(super) const CLAUSE_DECAY: f32 = 0.999;
/// The learned clauses at which half are first deleted, and how that grows each time.
pub(super) const FIRST_CLAUSES: usize = 10_000;
pub(super) const MORE_CLAUSES: usize = 300;
/// A clause that joins no more levels than this is never deleted.
pub(super) const LASTING_GLUE: u32 = 2;
/// The most glue and length of a clause that is handed to any other solver.
pub(super) const SHORT_CLAUSE: (u32, usize) = (2, 10);
/// The most length of one that is handed only to those that search the same way.
pub(super) const LONG_CLAUSE: usize = 60;

// Searching

/// The failures in the shortest run of a Luby sequence.
pub(crate) const LUBY_UNIT: u64 = 100;
/// An adaptive run lasts between these numbers of failures, and ends when the glue is this many times the usual.
pub(super) const LEAST_RUN: u64 = 20;
pub(super) const LONGEST_RUN: u64 = 2000;
pub(super) const RESTART_MARGIN: f64 = 1.1;
/// Variables times the variables that are compared for each decision.
pub(super) const COMPARISONS: usize = 5_000_000;
/// A wider domain is halved, instead of being tried value by value.
pub(super) const MOST_ENUMERATED: u64 = 100;
/// The most values among which the least constraining is sought.
pub(super) const MOST_COMPARED: usize = 64;
/// How fast failures fade when they are not analysed.
pub(super) const WEIGHT_DECAY: f64 = 0.995;
/// Failures without a solution, after which a count or a list begins to learn.
pub(super) const ENUMERATION_PATIENCE: u64 = 2000;
/// The failures allowed to drop a term from a core, and to raise a term's bound; and the largest core that is shrunk.
pub(super) const SHRINK_FAILURES: u64 = 50;
pub(super) const EXHAUST_FAILURES: u64 = 500;
pub(super) const LARGEST_SHRUNK_CORE: usize = 40;
/// The failures allowed to find one more core while others wait for their variables.
pub(super) const STRATUM_FAILURES: u64 = 1000;
/// The ticks between two looks at whether those failures are used up.
pub(super) const QUESTION_TURN: u64 = 50_000;

// The textbook's methods

/// The most values of one variable, and the ticks of search, for which an arc is made fully consistent.
pub(super) const ARC_VALUES: u64 = 10_000;
pub(super) const ARC_WORK: u64 = 75_000_000;
/// How much more each failure counts than the one before.
pub(super) const RECENCY: f32 = 1.005;

// The linear relaxation

/// A larger engine gets none, and nor does one whose rows have more entries.
pub(super) const RELAXED_SIZE: usize = 4_000_000;
pub(super) const RELAXED_ENTRIES: usize = 1_500_000;
/// With more clauses than about this, only those on existing columns become rows.
pub(super) const RELAXED_CLAUSES: usize = 60_000;
/// The ticks for finding what each value of a variable makes the terms of the cost, and the entries of the rows that say it.
pub(super) const IMPLIED_COSTS_WORK: u64 = 40_000_000;
pub(super) const IMPLIED_COSTS_ENTRIES: usize = RELAXED_ENTRIES / 10;
/// The most rows that join the simplex at once, unless it has over twice as many.
pub(super) const NEW_ROWS: usize = 500;
/// A row that has not been binding for this many solves goes back to the pool.
pub(super) const IDLE_SOLVES: u32 = 30;
/// The rounds of cuts. One that gains less than this part of the objective counts as a quarter of them.
pub(super) const CUT_ROUNDS: u32 = 40;
pub(super) const LEAST_GAIN: f64 = 1e-3;
/// In one round: the rows of the tableau that are rounded, the cuts that are kept, and the steps for cliques.
pub(super) const TABLEAU_ROWS: usize = 50;
pub(super) const CUTS_PER_ROUND: usize = 100;
pub(super) const CLIQUE_WORK: usize = 500_000;
/// The most rows in a sum that is rounded, besides variable bounds, and the ticks for such sums in one round.
pub(super) const AGGREGATED_ROWS: usize = 6;
pub(super) const AGGREGATION_WORK: u64 = 5_000_000;
/// A cut may have this many terms, and a twentieth of the columns more.
pub(super) const CUT_LENGTH: usize = 60;
