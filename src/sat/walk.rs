//! Local search of the probSAT kind. It takes a violated clause and flips one of its variables, the
//! more likely the fewer clauses that breaks. It can find a solution, but never show that there is none.

use super::Finding;
use crate::base::{Buckets, Random};
use crate::problem::cnf::{Assignment, Cnf, Lit, Var};
use crate::sat::tuning;

#[derive(Clone, Copy, Default)]
struct Support {
    /// How many of the clause's literals are true.
    count: u32,
    /// The exclusive or of their variables, which names the last one left.
    variables: u32,
}

/// No clause may be empty, or name a variable twice.
pub(crate) struct Walk<'a> {
    cnf: &'a Cnf,
    clauses_of: Buckets<u32>,
    values: Vec<bool>,
    supports: Vec<Support>,
    /// For each variable, the clauses that only it satisfies.
    breaks: Vec<u32>,
    violated: Vec<u32>,
    /// Each violated clause's place in that list.
    places: Vec<u32>,
    /// By the number of clauses broken.
    weights: [f32; 32],
    phase: usize,
    flips_left: usize,
    random: Random,
}

impl<'a> Walk<'a> {
    pub(crate) fn new(cnf: &'a Cnf, seed: u64) -> Self {
        let mut random = Random::new(seed);
        let mut walk = Self {
            cnf,
            clauses_of: cnf.occurrences(),
            values: (0..cnf.variables()).map(|_| random.coin()).collect(),
            supports: vec![Support::default(); cnf.len()],
            breaks: vec![0; cnf.variables()],
            violated: Vec::new(),
            places: vec![0; cnf.len()],
            weights: [0.0; 32],
            phase: 0,
            flips_left: 0,
            random,
        };
        for (index, clause) in cnf.clauses().enumerate() {
            let support = &mut walk.supports[index];
            for lit in
                clause.iter().filter(|lit| walk.values[lit.var().index()] == lit.is_positive())
            {
                support.count += 1;
                support.variables ^= lit.var().index() as u32;
            }
            match support.count {
                0 => {
                    walk.places[index] = walk.violated.len() as u32;
                    walk.violated.push(index as u32);
                }
                1 => walk.breaks[support.variables as usize] += 1,
                _ => {}
            }
        }
        walk
    }

    /// Balint and Schöning's weights: a power law for three literals, and exponentials for more.
    fn next_phase(&mut self) {
        let width = self.cnf.literals().len() as f32 / self.cnf.len().max(1) as f32;
        let weight = |breaks: f32| match width {
            ..3.5 => (1.0 + breaks / 0.9).powf(-2.06),
            _ => (0.8 * width - 0.3).min(5.4).powf(-breaks),
        };
        let greed = tuning::WALK_GREED[self.phase % tuning::WALK_GREED.len()];
        self.weights = std::array::from_fn(|breaks| weight(breaks as f32).powf(greed).max(1e-20));
        self.flips_left =
            (300 * self.cnf.variables() + 1000) << (self.phase / tuning::WALK_GREED.len()).min(16);
        self.phase += 1;
    }

    #[inline]
    fn choose(&mut self) -> Lit {
        let bits = self.random.bits();
        let clause = self.cnf.clause(
            self.violated[(((bits >> 32) * self.violated.len() as u64) >> 32) as usize] as usize,
        );
        let weight = |lit: &Lit| self.weights[self.breaks[lit.var().index()].min(31) as usize];
        let point =
            clause.iter().map(weight).sum::<f32>() * (bits & 0xFF_FFFF) as f32 / (1 << 24) as f32;
        let (mut sum, mut place) = (0.0, 0);
        for lit in &clause[..clause.len() - 1] {
            sum += weight(lit);
            place += usize::from(sum <= point);
        }
        clause[place]
    }

    /// Makes a false literal true, and gives the number of clauses visited.
    #[inline]
    fn flip(&mut self, lit: Lit) -> usize {
        let var = lit.var().index();
        self.values[var] = lit.is_positive();
        let (gaining, losing) = (&self.clauses_of[lit.index()], &self.clauses_of[(!lit).index()]);
        // A clause that is not down to one literal names no variable, so it adds 0 to this one.
        let critical =
            |support: Support| if support.count == 1 { support.variables as usize } else { var };
        for &clause in gaining {
            let support = self.supports[clause as usize];
            self.breaks[critical(support)] -= u32::from(support.count == 1);
            self.supports[clause as usize] =
                Support { count: support.count + 1, variables: support.variables ^ var as u32 };
            if support.count == 0 {
                self.breaks[var] += 1;
                let place = self.places[clause as usize];
                self.places[self.violated[self.violated.len() - 1] as usize] = place;
                self.violated.swap_remove(place as usize);
            }
        }
        for &clause in losing {
            let old = self.supports[clause as usize];
            let support = Support { count: old.count - 1, variables: old.variables ^ var as u32 };
            self.supports[clause as usize] = support;
            self.breaks[critical(support)] += u32::from(support.count == 1);
            if support.count == 0 {
                self.breaks[var] -= 1;
                self.places[clause as usize] = self.violated.len() as u32;
                self.violated.push(clause);
            }
        }
        gaining.len() + losing.len()
    }
}

impl Walk<'_> {
    pub(crate) const NAME: &'static str = "local search";

    pub(crate) fn search(&mut self, ticks: u64) -> Finding {
        let mut spent = 0;
        while !self.violated.is_empty() {
            if spent > ticks {
                return Finding::Unfinished;
            }
            if self.flips_left == 0 {
                self.next_phase();
            }
            self.flips_left -= 1;
            let lit = self.choose();
            spent += 50 + 3 * self.flip(lit) as u64;
        }
        Finding::Solved(
            Var::all(self.values.len())
                .map(|var| var.lit(self.values[var.index()]))
                .collect::<Assignment>(),
        )
    }
}
