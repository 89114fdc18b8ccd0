//! Schedules: tasks with modes, links between their starts, machines, and shared resources.

mod calendar;
mod choices;
mod find;
mod list;
mod pairs;
mod tabu;
mod timelines;

pub(super) use self::list::Lists;
pub(super) use self::tabu::Tabu;
use super::Proposal;
use super::annealing::Score;
use crate::problem::model::{Ranges, VarId};

#[derive(Clone)]
struct Task {
    start: VarId,
    modes: std::ops::Range<usize>,
    successors: Vec<usize>,
    /// Each with this task's place among its successors.
    predecessors: Vec<(usize, usize)>,
}

/// From `offset` after a task's start, for `duration`, it takes `demand` of a resource.
#[derive(Clone, Copy)]
struct Usage {
    resource: usize,
    offset: i64,
    duration: i64,
    demand: i64,
}

/// One way to do a task.
#[derive(Clone, Default)]
struct Mode {
    task: usize,
    values: Vec<(VarId, i64)>,
    cost: i64,
    /// The earliest and the latest start.
    window: (i64, i64),
    /// The starts that it may have, if they have holes.
    calendar: Option<Ranges>,
    /// How long after its start each of the task's successors may start.
    gaps: Vec<i64>,
    /// Terms of the cost that are at least its start plus a lag.
    lags: Vec<(usize, i64)>,
    /// Its machines, each with its number there.
    seats: Vec<(usize, usize)>,
    usages: Vec<Usage>,
}

/// It does one thing at a time.
#[derive(Clone)]
enum Machine {
    /// The offset and the duration of each seat.
    Plain(Vec<(i64, i64)>),
    /// For each two seats, how long after the first one's start the second may start.
    WithSetups(Vec<Vec<i64>>),
}

impl Machine {
    #[inline]
    fn gap(&self, first: usize, second: usize) -> i64 {
        match self {
            Self::Plain(seats) => seats[first].0 + seats[first].1 - seats[second].0,
            Self::WithSetups(gaps) => gaps[first][second],
        }
    }
}

#[derive(Clone, Default)]
pub(super) struct Shop {
    tasks: Vec<Task>,
    /// The tasks, each after its predecessors.
    order: Vec<usize>,
    modes: Vec<Mode>,
    machines: Vec<Machine>,
    capacities: Vec<i64>,
    /// The weight and the least value of each term of the cost that depends on time.
    terms: Vec<(i64, i64)>,
    /// The mean length of a task.
    unit: f64,
}

#[derive(Clone, Default, PartialEq)]
pub(super) struct Schedule {
    /// The tasks by their starts.
    list: Vec<usize>,
    modes: Vec<usize>,
    starts: Vec<i64>,
    score: Score,
}

impl Shop {
    /// Whether the cost is the time at which everything has ended, and the modes' own costs.
    fn wants_makespan(&self) -> bool {
        matches!(self.terms[..], [(1.., _)])
    }

    fn rate(&self, schedule: &mut Schedule) {
        let mut values: Vec<i64> = self.terms.iter().map(|term| term.1).collect();
        let (mut cost, mut lateness) = (0i64, 0);
        for (mode, &start) in
            schedule.modes.iter().map(|&mode| &self.modes[mode]).zip(&schedule.starts)
        {
            mode.lags.iter().for_each(|&(term, lag)| values[term] = values[term].max(start + lag));
            (cost, lateness) = (cost + mode.cost, lateness + (start - mode.window.1).max(0));
        }
        let weighted =
            self.terms.iter().zip(values).map(|(term, value)| term.0.saturating_mul(value));
        let cost = weighted.fold(cost, i64::saturating_add).clamp(i64::MIN / 4, i64::MAX / 4);
        schedule.score = Score { cost, excess: lateness as f64 / self.unit };
        schedule.list.sort_by_key(|&task| schedule.starts[task]);
    }

    fn read(&self, value: &dyn Fn(VarId) -> i64) -> Schedule {
        let is_taken = |&mode: &usize| {
            self.modes[mode].values.iter().all(|&(var, wanted)| value(var) == wanted)
        };
        let mut schedule = Schedule {
            list: self.order.clone(),
            modes: self
                .tasks
                .iter()
                .map(|task| task.modes.clone().find(is_taken).unwrap_or(task.modes.start))
                .collect(),
            starts: self.tasks.iter().map(|task| value(task.start)).collect(),
            score: Score::default(),
        };
        // A link that only some modes have counts for all, so a list must keep it even where a solution does not.
        for &task in &self.order {
            for &next in &self.tasks[task].successors {
                schedule.starts[next] = schedule.starts[next].max(schedule.starts[task]);
            }
        }
        self.rate(&mut schedule);
        schedule
    }

    fn propose(&self, schedule: &Schedule) -> Proposal {
        Proposal {
            values: schedule
                .modes
                .iter()
                .flat_map(|&mode| self.modes[mode].values.iter().copied())
                .collect(),
            starts: schedule
                .list
                .iter()
                .map(|&task| (self.tasks[task].start, schedule.starts[task]))
                .collect(),
        }
    }
}
