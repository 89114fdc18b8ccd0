//! Large-neighbourhood search: keep most of a good solution, and search the rest for a short while.
//!
//! Each kind of neighbourhood grows when it is exhausted too easily, and shrinks when it is not.

use super::incumbent::Incumbent;
use crate::base::{Buckets, Random, Stats, Ticks, Turn, Worker};
use crate::cp::{Search, State};
use crate::encode::flat::{Atom, Test};
use crate::problem::model::{Expr, Problem, VarId};

const NAME: &str = "large-neighbourhood search";
/// The failures after which a neighbourhood is left.
const PATIENCE: u64 = 60;

#[derive(Clone, Copy)]
enum Kind {
    Scattered,
    /// Variables that share rules.
    Connected,
    /// A few values of one index of the arrays: some days, or some people.
    Slices,
    /// Variables with values close together: a stretch of time.
    Window,
    /// Variables with a few values: some rooms, or some bins.
    Values,
    /// Everything, but with a target well below the best.
    Dive,
    /// Everything, with a target near the bound. Refuting it raises the bound.
    Floor,
}

const KINDS: [Kind; 7] = [
    Kind::Scattered,
    Kind::Connected,
    Kind::Slices,
    Kind::Window,
    Kind::Values,
    Kind::Dive,
    Kind::Floor,
];

pub(super) struct Neighbourhoods<'a> {
    incumbent: &'a Incumbent<'a>,
    search: Search,
    cost: VarId,
    random: Random,
    /// Each rule's variables, and each variable's rules.
    network: Option<(Buckets<VarId>, Buckets<usize>)>,
    /// The solution that is being varied, which may be another as good as the best, and its cost.
    current: (Vec<i64>, i64),
    /// How many variables each kind frees.
    sizes: [f64; KINDS.len()],
    /// How far the next dive goes below the best, and the next floor above the bound.
    strides: [i64; 2],
    target: i64,
    /// The kind that has just succeeded with its stride, and goes again.
    streak: Option<usize>,
    /// The kind that is being searched, and the failures at which it ends.
    open: Option<(usize, u64)>,
    tried: u64,
}

impl<'a> Neighbourhoods<'a> {
    /// The search must stand at its consistent root.
    pub(super) fn new(
        mut search: Search,
        cost: VarId,
        seed: u64,
        incumbent: &'a Incumbent<'a>,
    ) -> Self {
        search.set_restarts(false);
        let (random, current) = (Random::new(seed), (Vec::new(), i64::MAX));
        Self {
            search,
            cost,
            random,
            network: None,
            current,
            sizes: [8.0; KINDS.len()],
            strides: [1; 2],
            target: 0,
            streak: None,
            open: None,
            tried: 0,
            incumbent,
        }
    }

    /// All the variables, those to be freed first.
    fn ranking(&mut self, kind: Kind, problem: &Problem) -> Vec<VarId> {
        let (values, random) = (&self.current.0, &mut self.random);
        let mut order: Vec<VarId> = (0..values.len()).collect();
        random.shuffle(&mut order);
        let (salt, centre) = (random.bits(), order[0]);
        let scrambled = |value: i64| {
            (value as u64 ^ salt)
                .wrapping_mul(0x9E37_79B9_7F4A_7C15)
                .rotate_left(32)
                .wrapping_mul(salt | 1)
        };
        match kind {
            Kind::Scattered | Kind::Dive | Kind::Floor => {}
            Kind::Window => order.sort_by_key(|&var| values[var].abs_diff(values[centre])),
            Kind::Values => order.sort_by_key(|&var| scrambled(values[var])),
            Kind::Slices => {
                let (dimension, is_adjacent) = (random.below(6), random.coin());
                let index = |var| {
                    let indices = problem.declaration(var).indices(var);
                    indices
                        .get(dimension % indices.len().max(1))
                        .map_or(var as i64, |index| index.0)
                };
                order.sort_by_cached_key(|&var| {
                    if is_adjacent {
                        index(var).abs_diff(index(centre))
                    } else {
                        scrambled(index(var))
                    }
                });
            }
            Kind::Connected => {
                let (scopes, rules) = self.network.get_or_insert_with(|| network(problem));
                let (mut is_taken, mut taken) = (vec![false; order.len()], vec![centre]);
                is_taken[centre] = true;
                for _ in 0..4 * order.len() {
                    let own = &rules[taken[random.below(taken.len())]];
                    let scope =
                        own.get(random.below(own.len())).map_or(&[][..], |&rule| &scopes[rule]);
                    let next = scope.get(random.below(scope.len())).copied();
                    taken.extend(next.filter(|&var| !std::mem::replace(&mut is_taken[var], true)));
                }
                taken.extend(order.iter().filter(|&&var| !is_taken[var]));
                return taken;
            }
        }
        order
    }

    fn begin(&mut self, problem: &Problem, bound: i64) {
        // The last two kinds come a quarter as often as the others.
        let draw = self.random.below(4 * KINDS.len() - 6);
        let kind = self
            .streak
            .take()
            .unwrap_or(draw % if draw < KINDS.len() { KINDS.len() } else { KINDS.len() - 2 });
        let mut order = self.ranking(KINDS[kind], problem);
        // Keeping what follows from the others, or the objective, would leave nothing free.
        let objective = problem.objective().map(|objective| &objective.expr);
        order.retain(|&var| {
            problem.annotations.derived.binary_search(&var).is_err()
                && objective != Some(&Expr::Var(var))
        });
        let (values, cost) = &self.current;
        let is_whole = matches!(KINDS[kind], Kind::Dive | Kind::Floor);
        let freed = if is_whole { order.len() } else { order.len().min(self.sizes[kind] as usize) };
        // Now and then an equally good solution is accepted, so that the search can cross a plateau.
        let is_sideways = !is_whole && self.random.below(3) == 0;
        let target = match KINDS[kind] {
            Kind::Dive => (cost - self.strides[0]).max(bound),
            Kind::Floor => (bound + self.strides[1] - 1).min(cost - 1),
            _ => cost - i64::from(!is_sideways),
        };
        self.target = target;
        let kept = order[freed..].iter().map(|&var| Atom::new(var, Test::Equal, values[var]));
        let atoms: Vec<Atom> = kept.chain([Atom::new(self.cost, Test::AtMost, target)]).collect();
        self.search.set_guide(if is_sideways || self.random.coin() { &[] } else { values });
        self.search.set_exploring(is_sideways);
        self.search.confine(&atoms);
        self.search.charge(60 * order.len() as u64);
        self.open = Some((kind, self.search.counts().failures + PATIENCE + self.tried / 200));
        self.tried += 1;
    }
}

fn network(problem: &Problem) -> (Buckets<VarId>, Buckets<usize>) {
    let scopes = problem.rules().iter().map(|rule| rule.expr.scope()).enumerate();
    let arcs: Vec<(usize, VarId)> =
        scopes.flat_map(|(rule, scope)| scope.into_iter().map(move |var| (rule, var))).collect();
    let rules = Buckets::new(problem.variables(), arcs.iter().map(|&(rule, var)| (var, rule)));
    (Buckets::new(problem.rules().len(), arcs.into_iter()), rules)
}

impl Worker for Neighbourhoods<'_> {
    fn turn(&mut self, work: Ticks) -> Turn {
        let (incumbent, mut has_improved) = (self.incumbent, false);
        let limit = self.search.work() + work;
        while self.search.work() < limit && !incumbent.budget.is_spent() {
            if incumbent.cost() < self.current.1 {
                let (cost, best) = (incumbent.cost(), incumbent.solution());
                best.iter()
                    .filter_map(|best| best.values())
                    .for_each(|(_, values)| self.current = (values.to_vec(), cost));
                self.open = None;
            }
            let Some((kind, last_failure)) = self.open else {
                if self.current.0.is_empty() {
                    break;
                }
                self.begin(incumbent.problem, incumbent.bound());
                continue;
            };
            let state = self.search.run(20_000);
            let growth = match state {
                State::Solved => {
                    self.current = (self.search.solution(), self.search.store().min(self.cost));
                    if self.current.1 < incumbent.cost() {
                        has_improved |= incumbent.offer(self.current.0.clone(), NAME);
                    }
                    1.0
                }
                State::Exhausted => 1.06,
                _ if self.search.counts().failures > last_failure => 0.92,
                _ => continue,
            };
            if let Kind::Dive | Kind::Floor = KINDS[kind] {
                if state == State::Exhausted {
                    incumbent.raise(self.target + 1, NAME);
                }
                let is_floor = matches!(KINDS[kind], Kind::Floor);
                let has_moved = state == if is_floor { State::Exhausted } else { State::Solved };
                let stride = &mut self.strides[usize::from(is_floor)];
                self.streak = (has_moved || *stride > 1).then_some(kind);
                *stride = if has_moved { (*stride * 2).min(1 << 59) } else { (*stride / 4).max(1) };
            }
            self.sizes[kind] =
                (self.sizes[kind] * growth).clamp(2.0, self.current.0.len() as f64 + 2.0);
            self.open = None;
        }
        if has_improved { Turn::Improved(work) } else { Turn::Worked(work) }
    }

    fn report(&self, stats: &mut Stats) {
        stats.add("neighbourhoods", self.tried);
    }
}
