//! The settings of the Boolean engines. They change the time taken, and never an answer.

// Before search

/// The clauses from which a plain descent is tried before simplification.
pub(crate) const DESCENT_CLAUSES: usize = 50_000;
/// How often the facts from a parity system may set off another round of simplification.
pub(crate) const PARITY_ROUNDS: usize = 4;
/// Word operations allowed on the parities of a formula that also has other constraints.
pub(crate) const MIXED_PARITY_WORK: f64 = 1e9;
/// Nanoseconds for which a circuit is simulated without a race.
pub(crate) const QUICK_SIMULATION: f64 = 5e6;
/// How often the implication graph is searched for cycles.
pub(crate) const CYCLE_SEARCHES: usize = 3;
/// How often, on average, a long clause may be rewritten.
pub(crate) const LONG_CLAUSE_PASSES: usize = 30;
/// An equation this wide takes 128 clauses, so wider ones are hardly ever written out.
pub(crate) const WIDEST_PARITY: usize = 8;
/// The entries that one sparse elimination may add, unless it only joins two rows.
pub(crate) const MOST_FILL: usize = 600;
/// The entries of the matrix that Gaussian elimination may hold.
pub(crate) const MOST_DENSE_BITS: u64 = 1 << 33;
/// A gate's output with no more exclusions than this is replaced by the gate's inputs.
pub(crate) const FEW_EXCLUSIONS: usize = 4;
/// A variable is eliminated only within these bounds.
pub(crate) const MOST_RESOLUTIONS: usize = 400;
pub(crate) const WIDEST_RESOLVENT: usize = 20;

// Search

/// varisat's first allowance on each of several hard parts, in bytes of proof.
pub(crate) const FIRST_EFFORT: u64 = 1 << 18;
/// About how many nanoseconds varisat works for each byte of its proof.
pub(crate) const TICKS_PER_PROOF_BYTE: f64 = 250.0;
/// The most threads that are given a walk of their own.
pub(crate) const MOST_WALKS: usize = 8;
/// The powers to which the weights are raised, phase after phase. More is greedier.
pub(crate) const WALK_GREED: [f32; 6] = [1.0, 1.25, 1.0, 1.6, 1.0, 0.9];
/// The most variables for look-ahead.
pub(crate) const LOOKAHEAD_VARIABLES: usize = 1500;
/// The worth of an implied literal, against that of a clause cut down to two.
pub(crate) const IMPLICATION_WORTH: f32 = 3.3;
/// Nanoseconds past which a circuit is not simulated at all.
pub(crate) const RACED_SIMULATION: f64 = 1e11;
/// The most inputs of a circuit that is simulated.
pub(crate) const SIMULATED_INPUTS: usize = 40;

// Listing and counting

/// Conflicts in a row after which varisat is asked.
pub(crate) const LISTING_PATIENCE: usize = 64;
/// Nanoseconds for which a circuit may be simulated.
pub(crate) const COUNTING_SIMULATION: f64 = 3e8;
/// A part with no more solutions than this is counted by listing them, with clause learning's help.
pub(crate) const FEW_SOLUTIONS: u64 = 200;
/// The literals in a part past which listing is not tried.
pub(crate) const MOST_LISTED_LITERALS: usize = 1_000_000;
/// Bytes for the cache. The keys on the stack may take a quarter as much again.
pub(crate) const CACHE_BYTES: usize = 400 << 20;
/// The most variables that are probed in one component.
pub(crate) const PROBED_VARIABLES: usize = 32;
/// The probes that a failed literal pays for, and the most that can be saved up.
pub(crate) const PROBE_REWARD: i32 = 24;
pub(crate) const PROBE_SAVINGS: i32 = 2000;
/// How much a clause adds to the weight of its literals, by the number that are still free.
pub(crate) const CLAUSE_WEIGHTS: [f32; 6] = [0.0, 0.0, 1.0, 0.25, 0.1, 0.05];
/// Variables with more neighbours are not eliminated, and longer clauses are ignored.
pub(crate) const WIDEST_SEPARATOR: usize = 64;
/// A formula is thin if it has this many times more variables than its width.
pub(crate) const THINNESS: usize = 4;

// MAX-CSP

/// The steps that varisat takes for each byte of its proof, roughly.
pub(crate) const CORE_TICKS_PER_BYTE: u64 = 10;
/// What a look at the budget is charged: less than varisat takes, to favour satisfiable problems.
pub(crate) const TICKS_PER_CHECK: u64 = 50_000;
/// Past these sizes the tree is hopeless, and the time is better left to others.
pub(crate) const BRANCH_VARIABLES: usize = 500;
pub(crate) const BRANCH_SIZE: usize = 30_000;
/// A bound that is cut short is still a bound.
pub(crate) const BRANCH_NODE_TICKS: u64 = 2_000_000;
/// Likewise for Russian doll search.
pub(crate) const DOLL_VARIABLES: usize = 72;
pub(crate) const DOLL_SIZE: usize = 30_000;
