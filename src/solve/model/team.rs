//! Who works on which thread, and with what share of its time.
//!
//! Every thread has a learning search, and they trade clauses. Every second thread also looks for better solutions,
//! and the third for bounds. Where a thread is missing, an earlier one does its work.

use std::sync::{Arc, Mutex};

use super::backtracking::{Backtracking, Pool};
use super::complete::{CoreGuided, LEARNING, Learning, Member, Mode};
use super::incumbent::Incumbent;
use super::neighbourhoods::{Neighbourhoods, Network};
use super::planning::Planning;
use super::restarts::Restarts;
use super::shifts::{OnShift, Rota, Shift};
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
#[derive(Clone, Copy)]
enum Role {
    Plans,
    /// Each in this shift only, if one is given.
    Neighbourhoods(Option<Shift>),
    Learning(&'static [(Mode, f64)], Option<Shift>),
    Relaxed,
    Cores,
    Local,
    Backtracking,
    Restarts,
}

/// What the workers of all threads use.
struct Common<'a> {
    network: Option<Network>,
    pool: Pool,
    /// The time that a node has taken.
    node_time: Ticks,
    rota: Rota<'a>,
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
    fn roles(&self, thread: usize, is_small: bool) -> Vec<Role> {
        let Incumbent { optimises, is_audited, .. } = *self.incumbent;
        let is = |wanted: usize| thread == wanted.min(self.threads - 1);
        let seeks = thread % 2 == 1 || is(1);
        let improves = optimises && !is_audited;
        let modes = if seeks { SEEKING } else { PROVING };
        let roles = [
            // Plans go first, since they often have a solution at once.
            (Role::Plans, seeks),
            (Role::Neighbourhoods((!seeks).then_some(Shift::Improving)), improves),
            (Role::Restarts, self.incumbent.cost() == i64::MAX && !is_small && !is_audited),
            // Where moves and neighbourhoods are stuck, a relaxation's dives often are not.
            (Role::Relaxed, is(1) || is(2)),
            (Role::Cores, is(2) && optimises),
            (Role::Local, is(1) && self.has_local),
            (Role::Learning(modes, (seeks && improves).then_some(Shift::Proving)), thread > 0),
            // It leaves no reasons for the checker.
            (Role::Backtracking, is_small && !is_audited),
        ];
        roles.into_iter().filter_map(|(role, is_wanted)| is_wanted.then_some(role)).collect()
    }

    /// `copy` gives the main solver as it was when the team was formed. `None` means that the role does not suit
    /// the problem, or that the race is over.
    fn hire<'n>(
        &self,
        role: Role,
        seed: u64,
        copy: impl FnOnce() -> Option<Solver>,
        common: &'n Common<'n>,
        scheduler: &mut Scheduler<'n>,
    ) -> Option<()>
    where
        'a: 'n,
    {
        let (Self { incumbent, flat, threads, .. }, budget) = (*self, &self.incumbent.budget);
        let rota = &common.rota;
        let fresh = || Solver::new(flat, Purpose::Search, budget).ok();
        let seeded = |mut solver: Solver| {
            solver.set_strategy(Strategy { seed, ..Strategy::default() });
            solver
        };
        let share = |shares: [Share; 2]| shares[usize::from(threads > 1)];
        match role {
            Role::Learning(modes, shift) => {
                let member = Member::new(seeded(copy()?), LEARNING, incumbent);
                let worker = Learning::new(member, modes).then(PROVING).among(threads);
                scheduler.add(OnShift { worker, shift, rota }, tuning::SECOND_LEARNING);
            }
            Role::Backtracking => {
                let worker = Backtracking::new(fresh()?, common.node_time, &common.pool, incumbent);
                scheduler.add(worker, tuning::BACKTRACKING);
            }
            Role::Restarts => {
                scheduler.add(Restarts::new(seeded(copy()?), incumbent), share(tuning::RESTARTS))
            }
            Role::Cores => scheduler.add(CoreGuided::new(copy()?, incumbent)?, tuning::CORES),
            Role::Relaxed => scheduler
                .add(Learning::relaxed(seeded(copy()?), incumbent)?, share(tuning::RELAXED)),
            Role::Neighbourhoods(shift) => {
                let worker =
                    Neighbourhoods::new(copy()?, flat, common.network.as_ref()?, seed, incumbent);
                let (worker, share) = match shift {
                    Some(_) => (worker.roaming(), tuning::ROAMING),
                    None => (worker, share(tuning::NEIGHBOURHOODS)),
                };
                scheduler.add(OnShift { worker, shift, rota }, share);
            }
            Role::Plans => {
                for (planner, part) in plans::planners(incumbent.problem, flat, seed, budget) {
                    let mut worker = Planning::new(planner, fresh()?, incumbent);
                    worker.turn(tuning::TURN);
                    scheduler.add(worker, share(tuning::PLANS).times(part));
                }
            }
            Role::Local => {
                let settings = local::Settings::new(local::Algorithm::Weighting);
                scheduler
                    .add(Local::new(settings, seed, u64::MAX, incumbent), share(tuning::LOCAL));
            }
        }
        Some(())
    }

    pub(super) fn run(&self, main: Learning<'a>, report: &mut dyn FnMut()) -> Stats {
        let (incumbent, mut main) = (self.incumbent, main.among(self.threads));
        let original = main.fork();
        let is_small = original.space() <= tuning::SMALL_SPACE;
        let common = Common {
            network: incumbent.optimises.then(|| Network::new(incumbent.problem, self.flat)),
            pool: Pool::default(),
            rota: Rota::new(incumbent),
            node_time: main.solver().ticks() / (main.solver().counts.nodes + 1),
        };
        // Each thread makes its own copies, and the last to finish that frees the original.
        let original = Arc::new(Mutex::new(original));
        let claims = Mutex::new(vec![original; self.threads]);
        let work = |thread: usize, main: Option<Learning<'a>>, report: &mut dyn FnMut()| {
            let mut scheduler = Scheduler::new(&incumbent.budget);
            main.into_iter().for_each(|main| scheduler.add(main, 1.0));
            let original = lock(&claims).pop();
            let copy = || Some(lock(original.as_ref()?).clone());
            let roles = self.roles(thread, is_small);
            for (number, role) in (1..).zip(roles).take_while(|_| !incumbent.budget.is_spent()) {
                let seed = self.seed.wrapping_add(16 * thread as u64 + number);
                self.hire(role, seed, copy, &common, &mut scheduler);
                report();
            }
            drop(original);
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
