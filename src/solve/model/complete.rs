//! The workers that can prove: each drives a learning solver, and trades bounds and clauses with the others.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::incumbent::Incumbent;
use crate::base::{Stats, Stopped, Ticks, Turn, Worker};
use crate::cp::{Branching, Cores, Policy, Solver, Stop, tuning::LUBY_UNIT};
use crate::problem::model::{Phase, Restart};
use crate::solve::tuning;

pub(super) const LEARNING: &str = "learning search";

/// What a solver takes of what the others learn.
#[derive(Clone, Copy)]
pub(super) enum Trade {
    Facts,
    ShortClauses,
    /// With its like on other threads, it also trades longer clauses up to this glue.
    LongClauses(u32),
}

/// A solver, and how far it has caught up with the race.
pub(super) struct Member<'a> {
    pub(super) solver: Solver,
    pub(super) incumbent: &'a Incumbent<'a>,
    name: &'static str,
    pub(super) trade: Trade,
    /// The best cost that it knows of, and how many of the short and the long clauses it has seen.
    cost: i64,
    seen: [usize; 2],
    /// How far it has raised the race's bound since that last counted as a success.
    lift: u64,
    /// How far in all, and to what at last.
    whole_lift: u64,
    last_bound: i64,
    born: Ticks,
}

impl<'a> Member<'a> {
    pub(super) fn new(solver: Solver, name: &'static str, incumbent: &'a Incumbent<'a>) -> Self {
        Self {
            born: solver.ticks(),
            solver,
            incumbent,
            name,
            trade: Trade::ShortClauses,
            cost: i64::MAX,
            seen: [0; 2],
            lift: 0,
            whole_lift: 0,
            last_bound: i64::MIN,
        }
    }

    /// Offers the solution that the solver stands at, and says whether it was the best so far.
    pub(super) fn offer(&mut self) -> bool {
        let values = self.solver.solution();
        self.solver.engine.charge(self.incumbent.checking_time());
        let cost = self.incumbent.offer(values, self.name);
        if let Some(cost) = cost.filter(|_| self.incumbent.optimises) {
            self.solver.adopt();
            self.solver.require_cost_below(cost);
            self.cost = cost;
        }
        cost.is_some()
    }

    fn raise(&mut self, least: i64) {
        let before = self.incumbent.bound();
        if least > before {
            self.lift = self.lift.saturating_add(least.abs_diff(before));
            self.whole_lift = self.whole_lift.saturating_add(least.abs_diff(before));
            self.last_bound = least;
        }
        self.incumbent.raise(least, self.name);
    }

    /// What each failure has cost. It errs on the low side while they are few.
    fn failure_time(&self) -> Ticks {
        (self.solver.ticks() - self.born) / (self.solver.counts.failures + 10)
    }

    /// Whether another has found a better solution than it knows of.
    pub(super) fn is_outdone(&self) -> bool {
        self.incumbent.cost() < self.cost
    }

    /// Takes in what the others have found, at the root.
    pub(super) fn catch_up(&mut self) -> Result<(), Stopped> {
        self.solver.release();
        self.solver.least_cost().into_iter().for_each(|least| self.raise(least));
        let (solver, incumbent) = (&mut self.solver, self.incumbent);
        if let Some((cost, best)) = incumbent.better_than(self.cost) {
            self.cost = cost;
            solver.lean_towards(
                best.values().map_or(&[][..], |(_, values)| values).iter().copied().enumerate(),
                &incumbent.budget,
            )?;
            solver.require_cost_below(cost);
        }
        if !incumbent.is_audited {
            let glue = if let Trade::LongClauses(glue) = self.trade { glue } else { 0 };
            let own = solver.take_shared(glue);
            let mut news = incumbent.short_clauses.trade(own.short, &mut self.seen[0]);
            match self.trade {
                Trade::Facts => news.retain(|clause| clause.len() == 1),
                Trade::ShortClauses => {}
                Trade::LongClauses(_) => {
                    news.extend(incumbent.long_clauses.trade(own.long, &mut self.seen[1]))
                }
            }
            news.iter().for_each(|clause| solver.add_shared(clause));
            if let Some(cost) = solver.problem.cost.filter(|_| incumbent.bound() > i64::MIN) {
                solver.require(cost.at_least(incumbent.bound()));
            }
        }
        Ok(())
    }

    /// Calls `step` with the time that is left, until the turn is over. It is told why the search last stopped.
    pub(super) fn turn(
        &mut self,
        ticks: Ticks,
        mut step: impl FnMut(&mut Self, Ticks) -> Stop,
    ) -> Turn {
        let (start, mut has_improved) = (self.solver.ticks(), false);
        while self.solver.ticks() < start + ticks && !self.incumbent.budget.is_spent() {
            match step(self, start + ticks - self.solver.ticks()) {
                Stop::Refuted => {
                    self.incumbent.refute(self.name, self.solver.audit());
                    return Turn::Done;
                }
                stop => has_improved |= stop == Stop::Solved,
            }
        }
        // Closing a part of the gap is progress too. So is a relaxation that does most of the pruning, is just
        // starting, or has closed more than is left and still has about the best bound.
        let (gap, counts) =
            (self.incumbent.cost().abs_diff(self.incumbent.bound()), self.solver.counts);
        if self.lift as f64 > tuning::NOTABLE_LIFT * gap as f64 {
            (has_improved, self.lift) = (true, 0);
        }
        if counts.relaxed_failures as f64 > tuning::RELAXED_FAILURES * (counts.failures + 20) as f64
        {
            return Turn::Led(self.solver.ticks() - start);
        }
        let is_starting = self.incumbent.optimises
            && counts.nodes < 20
            && self.solver.ticks() < self.born + tuning::ROOT_RELAXATION;
        let is_tight = self.whole_lift > gap
            && self.incumbent.bound().abs_diff(self.last_bound) < gap.div_ceil(10);
        has_improved |= self.solver.pivots() > 0 && (is_starting || is_tight);
        (if has_improved { Turn::Improved } else { Turn::Worked })(self.solver.ticks() - start)
    }

    pub(super) fn report(&self, stats: &mut Stats) {
        let counts = self.solver.counts;
        stats.add("nodes", counts.nodes);
        stats.add("failures", counts.failures);
        stats.add("restarts", counts.restarts);
        stats.add("pivots", self.solver.pivots());
    }
}

/// How one run, from a restart to the next, is searched.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Mode {
    /// By the problem's annotation.
    Plan,
    /// By the problem's variables, in the solver's order.
    Variables,
    /// By activity, towards the best solution.
    Guided,
    /// By activity, towards the values that were last tried.
    Free,
    /// As `Free`, with a cost near its bound. Refuting that raises the bound.
    Floor,
    /// By the relaxation, for a proof or for a solution.
    Fractional,
    Diving,
}

/// Those that suit the problem, before they have had any time.
fn useful(modes: &[(Mode, f64)], incumbent: &Incumbent<'_>) -> Vec<(Mode, f64, Ticks)> {
    let suits = |&&(mode, _): &&(Mode, f64)| match mode {
        Mode::Plan => !incumbent.problem.annotations.plan.is_empty(),
        Mode::Floor => incumbent.optimises,
        _ => true,
    };
    modes.iter().filter(suits).map(|&(mode, share)| (mode, share, 0)).collect()
}

/// Search by branch and bound. Its modes take turns, and share what they learn.
pub(super) struct Learning<'a> {
    member: Member<'a>,
    plan: Arc<[Phase]>,
    /// Each with its share, and the time that it has had.
    modes: Vec<(Mode, f64, Ticks)>,
    /// Those that take their place once there is a solution.
    later: Vec<(Mode, f64, Ticks)>,
    /// The one that is running, and since when.
    run: Option<(usize, Ticks)>,
    /// How far below the best the next solution is sought, and how far above the bound the next floor lies.
    strides: [i64; 2],
    /// If it keeps to one mode as it is told, its restarts.
    fixed: Option<Restart>,
    /// The next literal to probe, and the time that probing has had.
    probing: (u32, Ticks),
}

impl<'a> Learning<'a> {
    pub(super) fn new(member: Member<'a>, modes: &[(Mode, f64)]) -> Self {
        let plan: Arc<[Phase]> = member.incumbent.problem.annotations.plan.as_slice().into();
        let modes = useful(modes, member.incumbent);
        Self {
            member,
            plan,
            modes,
            later: Vec::new(),
            run: None,
            strides: [1; 2],
            fixed: None,
            probing: (0, 0),
        }
    }

    /// One mode, with these restarts, and no leaps in the cost.
    pub(super) fn fixed(member: Member<'a>, mode: Mode, restart: Restart) -> Self {
        Self { fixed: Some(restart), probing: (u32::MAX, 0), ..Self::new(member, &[(mode, 1.0)]) }
    }

    /// With a linear relaxation, if the problem has one.
    pub(super) fn relaxed(mut solver: Solver, incumbent: &'a Incumbent<'a>) -> Option<Self> {
        (solver.settle(&incumbent.budget) == Ok(true) && solver.relax()).then_some(())?;
        let modes = [
            (Mode::Diving, tuning::DIVING_SHARE),
            (Mode::Fractional, tuning::FRACTIONAL_SHARE),
            (Mode::Guided, tuning::RELAXED_GUIDED_SHARE),
        ];
        let member = Member::new(solver, "search with a relaxation", incumbent);
        Some(Self { probing: (u32::MAX, 0), ..Self::new(member, &modes) })
    }

    /// With these modes once there is a solution.
    pub(super) fn then(self, modes: &[(Mode, f64)]) -> Self {
        Self { later: useful(modes, self.member.incumbent), ..self }
    }

    /// As one of this many, each on a thread of its own. The more they are, the less each can take from each.
    pub(super) fn among(mut self, threads: usize) -> Self {
        if threads > 1 {
            self.member.trade = Trade::LongClauses(2 + tuning::SHARED_GLUE / threads as u32);
        }
        self
    }

    pub(super) fn solver(&self) -> &Solver {
        &self.member.solver
    }

    /// A copy of its solver, at the root.
    pub(super) fn fork(&mut self) -> Solver {
        self.run = None;
        self.member.solver.assume(Vec::new());
        self.member.solver.release();
        let mut solver = self.member.solver.clone();
        solver.counts = Default::default();
        solver
    }
}

impl Worker for Learning<'_> {
    fn turn(&mut self, ticks: Ticks) -> Turn {
        let Self { member, plan, modes, later, run, strides, fixed, probing } = self;
        if member.cost == i64::MAX && member.name == LEARNING {
            member.incumbent.failure_time.store(member.failure_time(), Relaxed);
        }
        member.turn(ticks, |member, ticks| {
            let Some((index, start)) = *run else {
                if member.catch_up().is_err() {
                    return Stop::Paused;
                }
                let solver = &mut member.solver;
                let now = solver.ticks();
                if probing.0 < u32::MAX
                    && solver.counts.failures > tuning::FAILURES_BEFORE_PROBING
                    && (probing.1 as f64) < tuning::PROBING_SHARE * now as f64
                {
                    probing.0 = if solver.probe(&mut probing.0, tuning::PROBING_TURN) {
                        u32::MAX
                    } else {
                        probing.0
                    };
                    probing.1 += solver.ticks() - now + 1;
                    return Stop::Paused;
                }
                if member.cost < i64::MAX && !later.is_empty() {
                    *modes = std::mem::take(later);
                }
                let used = |&index: &usize| modes[index].2 as f64 / modes[index].1;
                let index = (0..modes.len())
                    .min_by(|one, other| used(one).total_cmp(&used(other)))
                    .unwrap_or(0);
                let mode = modes[index].0;
                solver.set_branching(match mode {
                    Mode::Plan => Branching::Plan(plan.clone()),
                    Mode::Variables => Branching::Variables,
                    Mode::Fractional => Branching::Fractional,
                    Mode::Diving => Branching::Diving,
                    _ => Branching::Activity,
                });
                solver.set_leaning(
                    mode != Mode::Free && mode != Mode::Floor,
                    mode == Mode::Variables && solver.counts.restarts % 2 == 1 && fixed.is_none(),
                );
                solver.set_restarts(match *fixed {
                    Some(restart) => Policy::Scheduled(restart),
                    None if matches!(mode, Mode::Free | Mode::Guided) => Policy::Adaptive,
                    None => Policy::Scheduled(Restart::Luby(LUBY_UNIT)),
                });
                let least = solver.least_cost().unwrap_or(0);
                let target = match mode {
                    Mode::Floor => Some(
                        least
                            + (strides[1] - 1)
                                .min((member.cost.saturating_sub(least) - 1) / 2)
                                .max(0),
                    ),
                    _ => (strides[0] > 1)
                        .then(|| member.cost - strides[0].min((member.cost - least + 1) / 2)),
                };
                solver.assume(
                    solver
                        .problem
                        .cost
                        .zip(target)
                        .map(|(cost, target)| cost.at_most(target))
                        .into_iter()
                        .collect(),
                );
                *run = Some((index, now));
                return Stop::Paused;
            };
            let mut stop = member.solver.search(ticks);
            member.solver.root_cost().into_iter().for_each(|least| member.raise(least));
            // A better solution from elsewhere is worth a restart.
            let is_outdone =
                member.is_outdone() && member.solver.ticks() > start + tuning::LEAST_RUN;
            if stop == Stop::Paused && !is_outdone {
                return stop;
            } else if stop == Stop::Solved && !member.offer() {
                stop = Stop::Restarted;
            }
            *run = None;
            if stop != Stop::Solved {
                modes[index].2 += member.solver.ticks() - start;
            }
            let is_floor = modes[index].0 == Mode::Floor;
            let (stride, has_moved) = (
                &mut strides[usize::from(is_floor)],
                stop == if is_floor { Stop::Blocked } else { Stop::Solved },
            );
            *stride = if has_moved && fixed.is_none() {
                (*stride * 2).min(1 << 59)
            } else {
                (*stride / 4).max(1)
            };
            stop
        })
    }

    fn report(&self, stats: &mut Stats) {
        self.member.report(stats);
    }
}

/// Raises the bound of a cost that is a sum.
pub(super) struct CoreGuided<'a> {
    member: Member<'a>,
    cores: Cores,
}

impl<'a> CoreGuided<'a> {
    pub(super) fn new(mut solver: Solver, incumbent: &'a Incumbent<'a>) -> Option<Self> {
        solver.set_branching(Branching::Activity);
        solver.set_leaning(true, false);
        solver.set_restarts(Policy::Scheduled(Restart::Luby(LUBY_UNIT)));
        Some(Self {
            cores: Cores::new(&solver)?,
            member: Member::new(solver, "core-guided search", incumbent),
        })
    }
}

impl Worker for CoreGuided<'_> {
    fn turn(&mut self, ticks: Ticks) -> Turn {
        let cores = &mut self.cores;
        self.member.turn(ticks, |member, ticks| match cores.step(&mut member.solver, ticks) {
            Stop::Solved if !member.offer() => Stop::Paused,
            Stop::Restarted if member.catch_up().is_ok() => {
                let least = cores.least_cost(&member.solver);
                member.raise(least);
                if least >= member.cost {
                    cores.harden();
                }
                Stop::Restarted
            }
            stop => stop,
        })
    }

    fn report(&self, stats: &mut Stats) {
        self.member.report(stats);
        stats.add("cores", self.cores.found);
    }
}
