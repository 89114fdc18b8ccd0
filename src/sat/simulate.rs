//! Tries every input of a circuit, 512 at a time.
//!
//! Where relations determine all the variables from a few inputs, the solutions are among those few
//! combinations, however hard the formula is for resolution. The first nine inputs vary across the
//! bits of a block. The others are backtracked over, and a block with no bit left alive is cut off.

use std::cmp::Reverse;

use super::Finding;
use super::formula::Formula;
use crate::base::{Buckets, Budget, Stopped};
use crate::problem::cnf::{Assignment, Var};
use crate::problem::rank3::{Constraint, Position, Relation};
use crate::sat::tuning;

const WORDS: usize = 8;
const INPUTS_IN_A_BLOCK: usize = 9;
/// About how many nanoseconds a step takes.
const STEP_TICKS: u64 = 12;

type Block = [u64; WORDS];

#[derive(Clone, Copy)]
enum Step {
    /// An input that varies within the block.
    Spread(Var, usize),
    Branch(Var),
    /// The variable is true where the relation holds.
    Define(Var, Constraint),
    Require(Constraint),
    RequireLong(usize),
}

pub(crate) struct Simulation<'a> {
    formula: &'a Formula,
    steps: Vec<Step>,
    /// About how many nanoseconds the whole search takes, if nothing is cut off.
    pub(crate) cost: f64,
    values: Vec<Block>,
    alive: Block,
    next: usize,
    /// The branches whose second value is still to try, with what was alive there.
    branches: Vec<(usize, Var, Block)>,
}

impl<'a> Simulation<'a> {
    /// `None` if the formula needs too many inputs.
    pub(crate) fn new(formula: &'a Formula) -> Option<Self> {
        let uses = formula
            .scopes()
            .enumerate()
            .flat_map(|(item, scope)| scope.map(move |var| (var.index(), item)));
        let users = Buckets::new(formula.variables, uses);
        let mut unknown: Vec<usize> = formula.scopes().map(Iterator::count).collect();
        let mut is_output = vec![false; formula.variables];
        for gate in &formula.constraints {
            let mut outputs =
                gate.positions().iter().filter(|&&position| gate.relation().determines(position));
            if let (Some(&output), None) = (outputs.next(), outputs.next()) {
                is_output[gate.at(output).index()] = true;
            }
        }
        let mut choices: Vec<Var> = Var::all(formula.variables).collect();
        choices.sort_by_key(|var| (is_output[var.index()], Reverse(users[var.index()].len())));
        let (mut is_known, mut is_done) =
            (vec![false; formula.variables], vec![false; formula.len()]);
        let empty = (0..formula.long.len()).filter(|&index| formula.long.clause(index).is_empty());
        let mut steps: Vec<Step> = empty.map(Step::RequireLong).collect();
        let (mut inputs, mut cost) = (0, 0.0);
        for input in choices {
            if std::mem::replace(&mut is_known[input.index()], true) {
                continue;
            }
            let before = steps.len();
            steps.push(if inputs < INPUTS_IN_A_BLOCK {
                Step::Spread(input, inputs)
            } else {
                Step::Branch(input)
            });
            inputs += 1;
            if inputs > tuning::SIMULATED_INPUTS {
                return None;
            }
            let mut fresh = vec![input];
            while let Some(var) = fresh.pop() {
                for &item in &users[var.index()] {
                    unknown[item] -= 1;
                    match (unknown[item], formula.constraints.get(item)) {
                        (0, None) => {
                            steps.push(Step::RequireLong(item - formula.constraints.len()))
                        }
                        (0, Some(&constraint)) if !is_done[item] => {
                            steps.push(Step::Require(constraint))
                        }
                        (1, Some(&gate)) => {
                            let is_open = |p: &&Position| {
                                !is_known[gate.at(**p).index()] && gate.relation().determines(**p)
                            };
                            let Some(&output) = gate.positions().iter().find(is_open) else {
                                continue;
                            };
                            let [low, high] =
                                [false, true].map(|value| gate.relation().reduce(output, value));
                            steps.push(Step::Define(gate.at(output), gate.with_relation(high)));
                            is_done[item] = low | high == Relation::ALWAYS;
                            is_known[gate.at(output).index()] = true;
                            fresh.push(gate.at(output));
                        }
                        _ => {}
                    }
                }
            }
            cost += ((steps.len() - before) as u64 * STEP_TICKS) as f64
                * (1u64 << inputs.saturating_sub(INPUTS_IN_A_BLOCK)) as f64;
        }
        let combinations = 1 << inputs.min(INPUTS_IN_A_BLOCK);
        let alive = std::array::from_fn(|word| {
            u64::MAX.unbounded_shr((64 * word + 64).saturating_sub(combinations) as u32)
        });
        let values = vec![[0; WORDS]; formula.variables.max(1)];
        Some(Self { formula, steps, cost, values, alive, next: 0, branches: Vec::new() })
    }

    #[inline]
    fn evaluate(&self, constraint: Constraint) -> Block {
        let [a, b, c] = Position::ALL.map(|position| &self.values[constraint.at(position).index()]);
        let rows: [u64; 8] = std::array::from_fn(|row| {
            0u64.wrapping_sub(constraint.relation().has_row(row as u8).into())
        });
        let pick = |on: u64, low: u64, high: u64| low ^ (on & (low ^ high));
        std::array::from_fn(|word| {
            let [w, x, y, z] = [0, 2, 4, 6].map(|row| pick(c[word], rows[row], rows[row + 1]));
            pick(a[word], pick(b[word], w, x), pick(b[word], y, z))
        })
    }

    /// Runs to the next block that has solutions. It gives `None` if the ticks run out first.
    fn advance(&mut self, ticks: u64) -> Option<bool> {
        for _ in 0..=ticks / STEP_TICKS {
            if self.alive == [0; WORDS] {
                let Some((step, var, alive)) = self.branches.pop() else { return Some(false) };
                (self.next, self.alive, self.values[var.index()]) =
                    (step, alive, [u64::MAX; WORDS]);
            }
            let Some(&step) = self.steps.get(self.next) else { return Some(true) };
            self.next += 1;
            let holds = match step {
                Step::Spread(var, bit) => {
                    let word = |word: usize| {
                        (0..64).map(|place| ((64 * word + place) as u64 >> bit & 1) << place).sum()
                    };
                    self.values[var.index()] = std::array::from_fn(word);
                    continue;
                }
                Step::Branch(var) => {
                    self.branches.push((self.next, var, self.alive));
                    self.values[var.index()] = [0; WORDS];
                    continue;
                }
                Step::Define(var, function) => {
                    self.values[var.index()] = self.evaluate(function);
                    continue;
                }
                Step::Require(constraint) => self.evaluate(constraint),
                Step::RequireLong(index) => {
                    self.formula.long.clause(index).iter().fold([0; WORDS], |any, lit| {
                        let flip = if lit.is_positive() { 0 } else { u64::MAX };
                        std::array::from_fn(|word| {
                            any[word] | self.values[lit.var().index()][word] ^ flip
                        })
                    })
                }
            };
            self.alive = std::array::from_fn(|word| self.alive[word] & holds[word]);
        }
        None
    }

    pub(crate) fn count(mut self, budget: &Budget) -> Result<u64, Stopped> {
        let mut count = 0;
        loop {
            budget.check()?;
            match self.advance(100_000) {
                Some(true) => {
                    count += std::mem::take(&mut self.alive)
                        .iter()
                        .map(|word| u64::from(word.count_ones()))
                        .sum::<u64>()
                }
                Some(false) => return Ok(count),
                None => {}
            }
        }
    }
}

impl Simulation<'_> {
    pub(crate) const NAME: &'static str = "circuit simulation";

    pub(crate) fn search(&mut self, ticks: u64) -> Finding {
        match (self.advance(ticks), self.alive.iter().position(|&word| word != 0)) {
            (Some(true), Some(word)) => {
                let value =
                    |block: &Block| block[word] >> self.alive[word].trailing_zeros() & 1 == 1;
                Finding::Solved(Assignment::from_values(
                    self.values[..self.formula.variables].iter().map(value),
                ))
            }
            (Some(_), _) => Finding::Refuted,
            (None, _) => Finding::Unfinished,
        }
    }
}
