//! Who works on which thread, and with what share of its time.
//!
//! The first thread proves, and the second looks for better solutions. Alone, the first does both.

use std::sync::Mutex;

use super::backtracking::{Backtracking, Pool};
use super::complete::{CoreGuided, LEARNING, Learning, Member, Mode};
use super::incumbent::Incumbent;
use super::neighbourhoods::{Neighbourhoods, Network};
use super::planning::Planning;
use super::workers::Local;
use crate::base::{Stats, Ticks, Worker, in_parallel, lock};
use crate::cp::{Purpose, Solver, Strategy};
use crate::encode::flat::Flat;
use crate::solve::scheduler::{Scheduler, Share};
use crate::solve::tuning;
use crate::{local, plans};

const PROVING: &[(Mode, f64)] = &[(Mode::Guided, 1.0), (Mode::Free, 1.0), (Mode::Floor, 0.5)];
const SEEKING: &[(Mode, f64)] = &[(Mode::Variables, 1.0), (Mode::Plan, 1.0), (Mode::Free, 0.5)];

/// A worker that is yet to be made, on the thread that will run it.
enum Role {
    Learning(Solver, &'static [(Mode, f64)], f64),
    /// With the time that a node has taken.
    Backtracking(Solver, Ticks),
    Cores(Solver),
    /// With its share while it makes no progress.
    Relaxed(Solver, f64),
    Neighbourhoods(Solver),
    Plans,
    Local,
}

#[derive(Clone, Copy)]
pub(super) struct Team<'a> {
    pub(super) incumbent: &'a Incumbent<'a>,
    pub(super) flat: &'a Flat,
    pub(super) threads: usize,
    pub(super) seed: u64,
    pub(super) has_local: bool,
}

impl<'a> Team<'a> {
    /// Each with its thread.
    fn roles(&self, main: &mut Learning<'_>) -> Vec<(usize, Role)> {
        let (threads, optimises) = (self.threads, self.incumbent.optimises);
        let or_first = |thread: usize| if thread < threads { thread } else { 0 };
        let mut roles = Vec::new();
        // Plans go first, since they often have a solution at once.
        for thread in (1..threads.max(2)).step_by(2) {
            roles.push((or_first(thread), Role::Plans));
            if optimises && !self.incumbent.is_audited {
                roles.push((or_first(thread), Role::Neighbourhoods(main.fork())));
            }
        }
        let relaxed = Role::Relaxed(main.fork(), tuning::IDLE_RELAXED_SHARE);
        roles.push((or_first(tuning::RELAXED_THREAD), relaxed));
        // Where moves and neighbourhoods are stuck, a relaxation's dives often are not.
        if optimises && threads > 1 {
            roles.push((1, Role::Relaxed(main.fork(), tuning::SECOND_RELAXED_SHARE)));
        }
        roles.extend(
            main.has_sum().then(|| (or_first(tuning::CORES_THREAD), Role::Cores(main.fork()))),
        );
        roles.extend(self.has_local.then_some((or_first(1), Role::Local)));
        for thread in 1..threads {
            let modes = if thread % 2 == 1 && !optimises { SEEKING } else { PROVING };
            let share = if optimises { tuning::SECOND_LEARNING_SHARE } else { 1.0 };
            roles.push((thread, Role::Learning(main.fork(), modes, share)));
        }
        // It leaves no reasons for the checker.
        if !self.incumbent.is_audited && main.solver().space() <= tuning::SMALL_SPACE {
            let node_time = main.solver().ticks() / (main.solver().counts.nodes + 1);
            for thread in 0..threads {
                roles.push((thread, Role::Backtracking(main.fork(), node_time)));
            }
        }
        roles
    }

    fn hire<'n>(
        &self,
        role: Role,
        seed: u64,
        (network, pool): (Option<&'n Network>, &'n Pool),
        scheduler: &mut Scheduler<'n>,
    ) where
        'a: 'n,
    {
        let (Self { incumbent, flat, .. }, budget) = (*self, &self.incumbent.budget);
        let share = |improving, otherwise| Share { improving, otherwise };
        match role {
            Role::Learning(mut solver, modes, share) => {
                solver.set_strategy(Strategy { seed, ..Strategy::default() });
                scheduler
                    .add(Learning::new(Member::new(solver, LEARNING, incumbent), modes), share);
            }
            Role::Backtracking(solver, node_time) => scheduler.add(
                Backtracking::new(solver, node_time, pool, incumbent),
                share(tuning::BACKTRACKING_SHARE, tuning::IDLE_BACKTRACKING_SHARE),
            ),
            Role::Cores(solver) => {
                if let Some(cores) = CoreGuided::new(solver, incumbent) {
                    scheduler.add(cores, share(tuning::CORES_SHARE, tuning::IDLE_CORES_SHARE));
                }
            }
            Role::Relaxed(mut solver, idle) => {
                solver.set_strategy(Strategy { seed, ..Strategy::default() });
                if let Some(worker) = Learning::relaxed(solver, incumbent) {
                    scheduler.add(worker, share(tuning::RELAXED_SHARE, idle));
                }
            }
            Role::Neighbourhoods(solver) => {
                if let Some(worker) =
                    network.map(|network| Neighbourhoods::new(solver, network, seed, incumbent))
                {
                    scheduler.add(
                        worker,
                        share(tuning::NEIGHBOURHOODS_SHARE, tuning::IDLE_NEIGHBOURHOODS_SHARE),
                    );
                }
            }
            Role::Plans => {
                for (planner, part) in plans::planners(incumbent.problem, flat, seed, budget) {
                    let Ok(solver) = Solver::new(flat, Purpose::Search, budget) else { break };
                    let mut worker = Planning::new(planner, solver, incumbent);
                    let part = part * if self.threads > 1 { tuning::PLANNING_APART } else { 1.0 };
                    worker.turn(tuning::TURN);
                    scheduler.add(
                        worker,
                        share(part * tuning::PLANNING_SHARE, part * tuning::IDLE_PLANNING_SHARE),
                    );
                }
            }
            Role::Local => {
                let settings = local::Settings::new(local::Algorithm::Weighting);
                scheduler.add(
                    Local::new(settings, seed, u64::MAX, incumbent),
                    share(tuning::LOCAL_SHARE, tuning::IDLE_LOCAL_SHARE),
                );
            }
        }
    }

    pub(super) fn run(&self, mut main: Learning<'a>, report: &mut dyn FnMut()) -> Stats {
        let incumbent = self.incumbent;
        let network = incumbent.optimises.then(|| Network::new(incumbent.problem, self.flat));
        let (roles, pool) = (Mutex::new(self.roles(&mut main)), Pool::default());
        let work = |thread: usize, main: Option<Learning<'a>>, report: &mut dyn FnMut()| {
            let mut scheduler = Scheduler::new(&incumbent.budget);
            main.into_iter().for_each(|main| scheduler.add(main, 1.0));
            let own: Vec<_> = lock(&roles).extract_if(.., |role| role.0 == thread).collect();
            for (number, (_, role)) in (1..).zip(own).take_while(|_| !incumbent.budget.is_spent()) {
                let seed = self.seed.wrapping_add(16 * thread as u64 + number);
                self.hire(role, seed, (network.as_ref(), &pool), &mut scheduler);
                report();
            }
            let _ = scheduler.run(report);
            scheduler.into_stats()
        };
        Stats::sum(in_parallel(
            self.threads,
            || work(0, Some(main), report),
            |thread| work(thread, None, &mut || ()),
        ))
    }
}
