//! Rosters, and whatever else falls into blocks that only sums join: column generation, and diving.
//!
//! A dive frees some blocks, finds the best mixture of patterns for them, and fixes the blocks one after another
//! to the pattern that weighs most. Then each block in turn takes its best answer to all the others.

mod blocks;
mod diagram;
mod master;
mod rules;
mod sums;

use self::blocks::Blocks;
use self::diagram::{Diagram, Pattern};
use self::master::Master;
use self::rules::Rules;
use self::sums::Sum;
use super::probe::Probe;
use super::{Judge, Planner, Proposal, tuning};
use crate::base::{Random, Ticks};
use crate::problem::model::Problem;

const NAME: &str = "column generation";

/// A pattern for each block so far, and the value of each link above its least.
#[derive(Clone)]
struct Roster {
    patterns: Vec<Pattern>,
    totals: Vec<i32>,
}

impl Roster {
    fn count(&mut self, block: usize, sign: i32) {
        self.patterns[block]
            .amounts
            .iter()
            .for_each(|&(link, amount)| self.totals[link as usize] += sign * amount);
    }

    fn set(&mut self, block: usize, pattern: Pattern) {
        self.count(block, -1);
        self.patterns[block] = pattern;
        self.count(block, 1);
    }

    fn cost(&self, links: &[Sum]) -> f64 {
        let own = self.patterns.iter().map(|pattern| pattern.cost);
        own.chain(links.iter().zip(&self.totals).map(|(link, &total)| link.cost(total))).sum()
    }
}

struct Dive {
    master: Master,
    roster: Roster,
    is_open: Vec<bool>,
    /// The rounds that are left before the next block is fixed.
    rounds: u32,
    /// The next block that is to answer this round's prices; `None` while the master is solved.
    next: Option<usize>,
    exact: Vec<f64>,
    found: Vec<(usize, Pattern)>,
    is_smoothed: bool,
}

pub(super) struct Rosters<'a> {
    probe: Probe<'a>,
    blocks: Blocks,
    diagrams: Vec<Diagram>,
    /// How many of them have taken in their counters.
    grown: usize,
    roster: Roster,
    /// The true cost of the roster, if the judge has passed it.
    cost: Option<i64>,
    /// Smoothed over rounds and dives.
    prices: Vec<f64>,
    dive: Option<Dive>,
    /// How many blocks the next dive frees.
    size: f64,
    dives: u64,
    random: Random,
    ticks: Ticks,
}

impl<'a> Rosters<'a> {
    pub(super) fn find(problem: &Problem, mut probe: Probe<'a>, seed: u64) -> Option<Self> {
        let mut blocks = Blocks::find(problem, &mut probe)?;
        let slopes = blocks
            .links
            .iter()
            .flat_map(|link| link.costs.windows(2).map(|pair| (pair[1] - pair[0]).abs()));
        let weights = probe.cost.terms.iter().map(|term| term.0.abs() as f64);
        let steepest = slopes.filter(|slope| slope.is_finite()).chain(weights).fold(1.0, f64::max);
        blocks.links.iter_mut().for_each(|link| link.soften(20.0 * steepest));
        blocks.links.iter().all(|link| link.costs[0].is_finite()).then_some(())?;
        let totals = blocks.links.iter().map(|link| link.start(&probe)).collect();
        Some(Self {
            diagrams: Vec::new(),
            grown: 0,
            dives: 0,
            roster: Roster { patterns: Vec::new(), totals },
            cost: None,
            prices: vec![0.0; blocks.links.len()],
            dive: None,
            size: blocks.blocks.len() as f64,
            random: Random::new(seed),
            ticks: 0,
            probe,
            blocks,
        })
    }

    /// The best pattern for a block, given links to which it adds nothing.
    fn answer(&mut self, block: usize, totals: &[i32]) -> Option<Pattern> {
        let margin = |(link, &total): (&Sum, &i32)| {
            link.cost(total + 1) - link.cost(total) + 0.05 * (self.random.fraction() - 0.5)
        };
        let prices: Vec<f64> = self.blocks.links.iter().zip(totals).map(margin).collect();
        self.diagrams[block].cheapest(&prices, &mut self.ticks)
    }

    fn add_diagram(&mut self) -> Option<()> {
        let (number, Blocks { blocks, links }, start) =
            (self.diagrams.len(), &self.blocks, self.probe.ticks);
        let rules = Rules::of(&blocks[number], links, &mut self.probe)?;
        let counters = (links.len()..)
            .zip(&blocks[number].counters)
            .map(|(place, sum)| (place, sum, sum.start(&self.probe)));
        self.diagrams.push(Diagram::new(rules, counters, &mut self.ticks));
        self.ticks += self.probe.ticks - start;
        let totals = self.roster.totals.clone();
        let pattern = self.answer(number, &totals).or_else(|| {
            self.diagrams[number].grow(tuning::BLOCK_EDGES, &mut self.ticks);
            self.answer(number, &totals)
        });
        self.roster.patterns.push(pattern?);
        self.roster.count(number, 1);
        Some(())
    }

    fn polish(&mut self, roster: &mut Roster) {
        let mut order: Vec<usize> = (0..self.diagrams.len()).collect();
        self.random.shuffle(&mut order);
        for block in order {
            let (cost, old) = (roster.cost(&self.blocks.links), roster.patterns[block].clone());
            roster.count(block, -1);
            let answer = self.answer(block, &roster.totals);
            roster.count(block, 1);
            answer.into_iter().for_each(|pattern| roster.set(block, pattern));
            if roster.cost(&self.blocks.links) > cost {
                roster.set(block, old);
            }
        }
    }

    fn begin(&mut self) -> Dive {
        let (count, links) = (self.diagrams.len(), &self.blocks.links);
        let mut is_open: Vec<bool> = (0..count).map(|block| (block as f64) < self.size).collect();
        self.random.shuffle(&mut is_open);
        let (mut rest, free) = (self.roster.clone(), || (0..count).filter(|&block| is_open[block]));
        free().for_each(|block| rest.count(block, -1));
        let steepest: Vec<f64> = links
            .iter()
            .map(|link| link.corners().iter().map(|corner| corner.1.abs()).fold(0.0, f64::max))
            .collect();
        let span = free().map(|block| self.diagrams[block].span(&steepest)).fold(1.0, f64::max);
        let mut master = Master::new(links, &rest.totals, &is_open, span, &mut self.random);
        free().for_each(|block| master.add(block, self.roster.patterns[block].clone(), false));
        let (roster, rounds) = (self.roster.clone(), tuning::ROOT_ROUNDS);
        Dive {
            master,
            roster,
            is_open,
            rounds,
            next: None,
            exact: Vec::new(),
            found: Vec::new(),
            is_smoothed: true,
        }
    }

    /// Takes a small step, and says whether the dive is over.
    fn advance(&mut self, dive: &mut Dive) -> bool {
        let Some(first) = dive.next else {
            if dive.master.solve(&mut self.ticks) {
                if dive.rounds == 0 {
                    return self.fix(dive);
                }
                (dive.exact, dive.next) = (dive.master.prices(), Some(0));
                let kept = if dive.is_smoothed { tuning::SMOOTHING } else { 0.0 };
                self.prices
                    .iter_mut()
                    .zip(&dive.exact)
                    .for_each(|(price, exact)| *price = kept * *price + (1.0 - kept) * exact);
            }
            return false;
        };
        if let Some(block) = (first..dive.is_open.len()).find(|&block| dive.is_open[block]) {
            if let Some(pattern) = self.diagrams[block].cheapest(&self.prices, &mut self.ticks) {
                let priced = pattern
                    .amounts
                    .iter()
                    .map(|&(link, amount)| dive.exact[link as usize] * f64::from(amount));
                if pattern.cost + priced.sum::<f64>() < dive.master.worth(block) - 0.01 {
                    dive.found.push((block, pattern));
                }
            }
            dive.next = Some(block + 1);
            return false;
        }
        dive.rounds = if dive.found.is_empty() && !dive.is_smoothed { 0 } else { dive.rounds - 1 };
        (dive.is_smoothed, dive.next) = (!dive.found.is_empty(), None);
        dive.master.tidy(&dive.is_open);
        dive.found.drain(..).for_each(|(block, pattern)| dive.master.add(block, pattern, false));
        false
    }

    /// Fixes the blocks whose patterns weigh most, and says whether they were the last.
    fn fix(&mut self, dive: &mut Dive) -> bool {
        let rows =
            dive.master.rows.iter().zip(dive.master.parts()).filter(|(row, _)| dive.is_open[row.0]);
        let mut ranked: Vec<_> = rows
            .map(|(row, part)| {
                (part, part * (1.0 + 0.2 * self.random.fraction()), row.0, row.1.clone())
            })
            .collect();
        ranked.sort_by(|one, other| other.1.total_cmp(&one.1));
        let is_stuck = ranked.is_empty();
        for (place, (part, _, block, pattern)) in ranked.into_iter().enumerate() {
            if place == 0 || part > 0.99 {
                dive.is_open[block] = false;
                dive.roster.set(block, pattern.clone());
                dive.master.add(block, pattern, true);
            }
        }
        (dive.rounds, dive.is_smoothed) = (tuning::DIVE_ROUNDS, true);
        is_stuck || !dive.is_open.contains(&true)
    }

    /// Takes the roster if it is no worse, and says whether it is better.
    fn submit(&mut self, roster: Roster, judge: &mut dyn Judge) -> bool {
        let (old, new) = (self.roster.cost(&self.blocks.links), roster.cost(&self.blocks.links));
        if new <= old {
            let values = roster
                .patterns
                .iter()
                .flat_map(|pattern| pattern.choices.iter().copied())
                .collect();
            let proposal = Proposal { values, starts: Vec::new() };
            let cost = judge.judge(&proposal, NAME).or_else(|| judge.mend(&proposal, NAME));
            if self.cost.is_none_or(|old| cost.is_some_and(|new| new <= old)) {
                (self.roster, self.cost) = (roster, cost);
                return new < old;
            }
        }
        false
    }

    fn step(&mut self, judge: &mut dyn Judge) -> Option<()> {
        let count = self.blocks.blocks.len();
        if self.diagrams.len() < count {
            self.add_diagram()?;
            if self.diagrams.len() == count {
                self.submit(self.roster.clone(), judge);
            }
        } else if self.grown < count {
            self.diagrams[self.grown]
                .grow(tuning::BLOCK_EDGES.min(tuning::ALL_EDGES / count), &mut self.ticks);
            self.grown += 1;
        } else {
            let mut dive = self.dive.take().unwrap_or_else(|| self.begin());
            if !self.advance(&mut dive) {
                self.dive = Some(dive);
                return Some(());
            }
            self.polish(&mut dive.roster);
            self.dives += 1;
            let growth = if self.submit(dive.roster, judge) { 1.0 } else { tuning::FREED_GROWTH };
            self.size = if self.size >= count as f64 {
                tuning::FREED_BLOCKS.min(count as f64 / 2.0)
            } else {
                self.size * growth
            };
        }
        Some(())
    }
}

impl Planner for Rosters<'_> {
    fn run(&mut self, ticks: Ticks, judge: &mut dyn Judge) -> Option<Ticks> {
        let start = self.ticks + judge.ticks();
        while self.ticks + judge.ticks() < start + ticks {
            self.step(judge)?;
            self.ticks += 1000;
        }
        Some(self.ticks + judge.ticks() - start)
    }

    fn is_starting(&self) -> bool {
        self.dives == 0
            && (self.grown == 0 || self.cost.is_some() || self.ticks < tuning::FIRST_DIVE)
    }
}
