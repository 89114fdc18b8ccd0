//! How time is shared among the engines. Times are in ticks, of about a nanosecond.

use std::time::Duration;

use super::scheduler::Share;
use crate::base::Ticks;

/// The length of a turn at first, and in the end.
pub(super) const TURN: Ticks = 250_000;
pub(super) const LONGEST_TURN: Ticks = 10_000_000;
/// What any turn is charged.
pub(super) const LEAST_TURN: Ticks = 200;
/// For this long, every worker counts as improving.
pub(super) const BENEFIT_OF_DOUBT: Ticks = 4_000_000;

// Models

/// The learning search runs alone for this long, and for this long again for each variable.
pub(super) const HEAD_START: Ticks = 4_000_000;
pub(super) const DESCENT_PER_VARIABLE: Ticks = 1500;
/// If any solution will do, it goes on until its first failure, for up to this many times as long.
pub(super) const LONGEST_DESCENT: usize = 8;
/// Local search goes first if the engine would take longer than this to set up.
pub(super) const SLOW_START: Ticks = 10_000_000;
/// Without a timeout, local search alone gives up after this long without a better solution.
pub(super) const LOCAL_PATIENCE: Ticks = 1_500_000_000;
pub(super) const MOST_THREADS: usize = 16;
/// A run lasts this long before news from another worker may end it.
pub(super) const LEAST_RUN: Ticks = 2_000_000;
/// Probing starts after this many failures, and takes no more than this part of the time, in turns of this length.
pub(super) const FAILURES_BEFORE_PROBING: u64 = 500;
pub(super) const PROBING_SHARE: f64 = 0.05;
pub(super) const PROBING_TURN: Ticks = 5_000_000;
/// How the learning search divides its time among its modes.
pub(super) const PLAN_SHARE: f64 = 0.5;
pub(super) const VARIABLES_SHARE: f64 = 0.15;
pub(super) const GUIDED_SHARE: f64 = 1.0;
pub(super) const FREE_SHARE: f64 = 0.3;
pub(super) const FLOOR_SHARE: f64 = 0.1;
/// The same with a relaxation.
pub(super) const DIVING_SHARE: f64 = 0.3;
pub(super) const FRACTIONAL_SHARE: f64 = 1.0;
pub(super) const RELAXED_GUIDED_SHARE: f64 = 0.3;
/// The other workers' time for each tick of the main search: on one thread, and where there are several.
pub(super) const NEIGHBOURHOODS: [Share; 2] = [Share::new(1.0, 0.2), Share::new(2.0, 0.4)];
pub(super) const RELAXED: [Share; 2] = [Share::new(1.0, 0.1), Share::new(2.0, 0.2).leading(8.0)];
pub(super) const PLANS: [Share; 2] =
    [Share::new(2.0, 0.4).wasting(0.07), Share::new(14.0, 2.8).wasting(0.5)];
pub(super) const LOCAL: [Share; 2] = [Share::new(0.4, 0.05), Share::new(0.4, 0.05).leading(3.0)];
pub(super) const RESTARTS: [Share; 2] = [Share::new(4.0, 0.15), Share::new(12.0, 0.3)];
/// The same for any number of threads.
pub(super) const CORES: Share = Share::new(0.4, 0.15);
pub(super) const BACKTRACKING: Share = Share::new(40.0, 6.0).wasting(0.5);
pub(super) const SECOND_LEARNING: Share = Share::new(3.0, 3.0);
pub(super) const ROAMING: Share = Share::new(1.5, 1.5);
/// Backtracking joins if an assignment can be written in this many bits. It has about this many cubes, and makes
/// progress with each that it finishes after this many.
pub(super) const SMALL_SPACE: f64 = 72.0;
pub(super) const BACKTRACKING_CUBES: usize = 128;
pub(super) const TELLING_CUBES: usize = 4;
/// After this long without progress, its time counts as wasted.
pub(super) const BACKTRACKING_TRIAL: Ticks = 500_000_000;
/// The failures in the shortest run of a search that does not learn.
pub(super) const SHORTEST_RUN: u64 = 300;
/// That search stays if after its trial its failures are this many times cheaper, and then leads for this long.
pub(super) const RESTARTS_TRIAL: Ticks = 10_000_000;
pub(super) const CHEAPER_FAILURES: Ticks = 4;
pub(super) const RESTARTS_LEAD: Ticks = 200_000_000;
pub(super) const FIRST_SHIFT: Duration = Duration::from_secs(5);
/// The bound is hoped to rise by this many times its latest rise in as long again as has passed. No more than
/// this many such stretches count.
pub(super) const HOPE: f64 = 4.0;
pub(super) const FORESIGHT: f64 = 2.0;
/// For this long, a bound that stands still counts as rising by one.
pub(super) const PATIENCE: Duration = Duration::from_secs(20);
/// Divided among the threads, this is how much more glue the clauses that they trade may have.
pub(super) const SHARED_GLUE: u32 = 20;
/// The most clauses of each kind that wait for other solvers.
pub(super) const EXCHANGED_CLAUSES: usize = 30_000;
/// The time that a relaxation is given for its first bound.
pub(super) const ROOT_RELAXATION: Ticks = 300_000_000;
/// A search for plans that has never had the best solution wastes its time, once another has or after this long.
pub(super) const FIRST_PLAN: Ticks = 1_500_000_000;
/// The failures allowed to complete a proposed plan, and to mend one.
pub(super) const REPAIR_FAILURES: u64 = 3000;
pub(super) const COMPLETION_FAILURES: u64 = 200;
/// A worker makes progress if it closes this part of the gap, or if its relaxation causes this part of its failures.
pub(super) const NOTABLE_LIFT: f64 = 0.03;
pub(super) const RELAXED_FAILURES: f64 = 0.5;
/// The failures after which a neighbourhood is left. It gets one more for this many tries without a better solution.
pub(super) const NEIGHBOURHOOD_FAILURES: u64 = 60;
pub(super) const TRIES_PER_FAILURE: u64 = 100;
/// The same failures for a search that is always on an excursion.
pub(super) const ROAMING_FAILURES: u64 = 25;
/// The part of the neighbourhoods that need not improve.
pub(super) const SIDEWAYS: f64 = 0.33;
/// Where several operands share the peak of a `max` in the cost, the part that take one of them down.
pub(super) const LEVELLING: f64 = 0.6;
/// After this many tries in vain, a step may lose about `HEAT` usual improvements, and all steps `DRIFT` times that.
pub(super) const STALL: f64 = 100.0;
pub(super) const HEAT: f64 = 0.5;
pub(super) const DRIFT: f64 = 5.0;
/// A descent is over after this many tries in vain, and half as many more as it has taken.
pub(super) const DESCENT_PATIENCE: u64 = 200;
/// The step that starts an excursion is allowed this many times the usual failures.
pub(super) const LEAVING_PATIENCE: u64 = 5;
/// How much a neighbourhood grows, if giving up shrinks it by 1.
pub(super) const GROWTH_IF_EXHAUSTED: f64 = 0.7;
pub(super) const GROWTH_IF_IMPROVED: f64 = 0.1;
/// For a kind of neighbourhood: the successes that it is credited with in any case, how much of its record lasts
/// from one try to the next, and the least step in its size.
pub(super) const PRESUMED_SUCCESS: f64 = 0.3;
pub(super) const ARM_MEMORY: f64 = 0.97;
pub(super) const LEAST_GROWTH: f64 = 0.1;
/// A list looks for its first solution alone for this long.
pub(super) const LISTING_ALONE: Ticks = 20_000_000;
/// A component is searched for this long before it is counted in any other way.
pub(super) const COUNTING_MOMENT: Ticks = 1_000_000;
pub(super) const CUBES_PER_THREAD: usize = 48;

// Goals in order, and replanning

/// The part of the time that is left for the first goal that is not yet proved.
pub(super) const FOREMOST_GOAL_SHARE: f64 = 0.88;
/// A goal does not make way for the next within this part of the whole time.
pub(super) const LEAST_GOAL_SHARE: f64 = 0.02;
/// The checks of the budget, and the part of the time, for finding a solution near an earlier plan.
pub(super) const APPROACH_EFFORT: u64 = 3000;
pub(super) const APPROACH_SHARE: f64 = 0.2;
/// The same checks for the best values of the variables that a plan does not show.
pub(super) const COMPLETING_EFFORT: u64 = 5000;
/// Up to this limit a count lists solutions. Above it, the counters first get this many checks.
pub(super) const LISTED_AT_ONCE: u64 = 1000;
pub(super) const COUNTING_EFFORT: u64 = 5000;

// Huge models

/// From this many rules on, a model is first solved in windows, and the race makes no copies of its solver.
pub(super) const HUGE_RULES: usize = 400_000;
/// The uses of variables in a window, and the multiples of it that are tried where it has no solution.
pub(super) const WINDOW_SIZE: usize = 6_000;
pub(super) const WINDOW_GROWTH: [usize; 3] = [1, 3, 12];
/// The variables in a window that is improved, at first; and the passes in vain after which the race takes over.
pub(super) const FIRST_WIDTH: usize = 32;
pub(super) const IDLE_PASSES: usize = 3;
/// The time for a window's first solution, for each rule of one that is improved, and for a bound.
pub(super) const BUILDING_EFFORT: Ticks = 300_000_000;
pub(super) const IMPROVING_EFFORT: Ticks = 5_000;
pub(super) const BOUNDING_EFFORT: Ticks = 200_000_000;
/// How many rules away from the cost the bound may look.
pub(super) const BOUNDING_STEPS: usize = 8;
