//! Backtracking with look-ahead, for small formulas of short clauses.
//!
//! On a formula without structure, learnt clauses are of little use, and it pays to think hard at each
//! node: try the most promising variables both ways, keep the opposite of any literal that fails, and
//! branch on the one that shortens the most clauses on both sides.

use super::Finding;
use crate::base::Buckets;
use crate::problem::cnf::{Assignment, Cnf, Lit, Var};
use crate::sat::tuning;

const FREE: u8 = 0;
const FALSE: u8 = 1;
/// Large enough to show in a sum of three states.
const TRUE: u8 = 4;

struct Decision {
    lit: Lit,
    trail: usize,
    is_second_branch: bool,
}

pub(crate) struct Lookahead {
    variables: usize,
    /// Shorter ones are filled up with a literal that is always false.
    clauses: Vec<[Lit; 3]>,
    /// For each literal, what is left of the clauses that it shortens.
    shortens: Buckets<[Lit; 2]>,
    states: Vec<u8>,
    trail: Vec<Lit>,
    decisions: Vec<Decision>,
    /// An estimate of how much follows from making each literal true.
    weights: Vec<f32>,
    is_consistent: bool,
    ticks: u64,
}

impl Lookahead {
    /// `None` if the formula is too large, or has a clause that is not of two or three literals.
    pub(crate) fn new(cnf: &Cnf) -> Option<Self> {
        let variables = cnf.variables();
        if variables > tuning::LOOKAHEAD_VARIABLES
            || cnf.clauses().any(|clause| !(2..=3).contains(&clause.len()))
        {
            return None;
        }
        let never = Var::from_index(variables).lit(false);
        let clauses: Vec<[Lit; 3]> = cnf
            .clauses()
            .map(|clause| [clause[0], clause[1], *clause.get(2).unwrap_or(&never)])
            .collect();
        let rests = clauses.iter().flat_map(|&[a, b, c]| [(a, [b, c]), (b, [a, c]), (c, [a, b])]);
        let shortens =
            Buckets::new(2 * variables + 2, rests.map(|(lit, rest)| ((!lit).index(), rest)));
        let mut states = vec![FREE; 2 * variables];
        states.extend([TRUE, FALSE]);
        let weights = vec![1.0; states.len()];
        Some(Self {
            variables,
            clauses,
            shortens,
            states,
            trail: Vec::new(),
            decisions: Vec::new(),
            weights,
            is_consistent: true,
            ticks: 0,
        })
    }

    /// Makes a free literal true and propagates. It gives the weight of the new clauses of two
    /// literals, or `None` after a conflict.
    fn assign(&mut self, lit: Lit) -> Option<f32> {
        let (mut next, mut score) = (self.trail.len(), 0.0);
        (self.states[lit.index()], self.states[(!lit).index()]) = (TRUE, FALSE);
        self.trail.push(lit);
        while let Some(&lit) = self.trail.get(next) {
            next += 1;
            let rests = &self.shortens[lit.index()];
            self.ticks += 15 + 4 * rests.len() as u64;
            for &[a, b] in rests {
                let state = self.states[a.index()] + self.states[b.index()];
                score += self.weights[a.index()]
                    * self.weights[b.index()]
                    * f32::from(u8::from(state == FREE));
                if state == FALSE {
                    let unit = if self.states[a.index()] == FREE { a } else { b };
                    (self.states[unit.index()], self.states[(!unit).index()]) = (TRUE, FALSE);
                    self.trail.push(unit);
                } else if state == 2 * FALSE {
                    return None;
                }
            }
        }
        Some(score)
    }

    fn undo(&mut self, length: usize) {
        for lit in self.trail.drain(length..) {
            (self.states[lit.index()], self.states[(!lit).index()]) = (FREE, FREE);
        }
    }

    /// Refines the weights, and gives the variables worth trying. There are none once all clauses hold.
    fn candidates(&mut self) -> Vec<Var> {
        let state = |lit: Lit| self.states[lit.index()];
        let (mut triples, mut pairs) = (
            vec![[Lit::default(); 3]; self.clauses.len() + 1],
            vec![[Lit::default(); 2]; self.clauses.len() + 1],
        );
        let (mut triple_count, mut pair_count) = (0, 0);
        for &[a, b, c] in &self.clauses {
            let sum = state(a) + state(b) + state(c);
            triples[triple_count] = [a, b, c];
            pairs[pair_count] =
                [if state(a) == FREE { a } else { c }, if state(b) == FREE { b } else { c }];
            triple_count += usize::from(sum == FREE);
            pair_count += usize::from(sum == FALSE);
        }
        self.ticks += 8 * self.clauses.len() as u64;
        let mut free: Vec<Var> =
            Var::all(self.variables).filter(|var| state(var.lit(true)) == FREE).collect();
        if triple_count + pair_count == 0 {
            return Vec::new();
        }
        self.weights.fill(1.0);
        for _ in 0..3 {
            let (old, mut new) = (&self.weights, vec![0.1; self.weights.len()]);
            for &[a, b] in &pairs[..pair_count] {
                new[(!a).index()] += tuning::IMPLICATION_WORTH * old[b.index()];
                new[(!b).index()] += tuning::IMPLICATION_WORTH * old[a.index()];
            }
            for &[a, b, c] in &triples[..triple_count] {
                let [x, y, z] = [a, b, c].map(|lit| old[lit.index()]);
                new[(!a).index()] += y * z;
                new[(!b).index()] += x * z;
                new[(!c).index()] += x * y;
            }
            let scale = 2.0 * free.len() as f32 / new.iter().sum::<f32>();
            new.iter_mut().for_each(|weight| *weight *= scale);
            self.weights = new;
        }
        let promise =
            |var: &Var| self.weights[var.lit(true).index()] * self.weights[var.lit(false).index()];
        let wanted = (free.len() / 7).max(10);
        if wanted < free.len() {
            free.select_nth_unstable_by(wanted, |one, other| {
                promise(other).total_cmp(&promise(one))
            });
            free.truncate(wanted);
        }
        free
    }

    /// Tries each candidate both ways, until none fails. It gives the literal to branch on, if any is left.
    fn look(&mut self, candidates: &[Var]) -> Option<Lit> {
        let mut best: Option<(f32, Lit)> = None;
        let mut quiet = 0;
        for &var in candidates.iter().cycle() {
            quiet += 1;
            if quiet > candidates.len() {
                break;
            }
            let (lit, length) = (var.lit(true), self.trail.len());
            if self.states[lit.index()] != FREE {
                continue;
            }
            let mut probe = |lit| {
                let score = self.assign(lit);
                self.undo(length);
                score.ok_or(!lit)
            };
            match probe(lit).and_then(|high| Ok((high, probe(!lit)?))) {
                Ok((high, low)) => {
                    let score = 1024.0 * high * low + high + low;
                    if best.is_none_or(|(most, _)| score > most) {
                        best = Some((score, lit ^ (low < high)));
                    }
                }
                Err(forced) => {
                    self.is_consistent = self.assign(forced).is_some();
                    (best, quiet) = (None, if self.is_consistent { 0 } else { candidates.len() });
                }
            }
        }
        best.map(|(_, lit)| lit)
    }

    fn decide(&mut self, lit: Lit, is_second_branch: bool) {
        self.decisions.push(Decision { lit, trail: self.trail.len(), is_second_branch });
        self.is_consistent = self.assign(lit).is_some();
    }
}

impl Lookahead {
    pub(crate) const NAME: &'static str = "look-ahead";

    pub(crate) fn search(&mut self, ticks: u64) -> Finding {
        self.ticks = 0;
        while self.ticks <= ticks {
            if !self.is_consistent {
                while self.decisions.pop_if(|last| last.is_second_branch).is_some() {}
                let Some(last) = self.decisions.pop() else { return Finding::Refuted };
                self.undo(last.trail);
                self.decide(!last.lit, true);
                continue;
            }
            let candidates = self.candidates();
            if candidates.is_empty() {
                let value = |var: Var| self.states[var.lit(true).index()] == TRUE;
                return Finding::Solved(Assignment::from_values(
                    Var::all(self.variables).map(value),
                ));
            }
            self.look(&candidates).into_iter().for_each(|lit| self.decide(lit, false));
        }
        Finding::Unfinished
    }
}
