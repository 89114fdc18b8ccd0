//! Bounds that creep. With `x < y` and `y < x`, each pushes the other one step at a time, for as long as the
//! domains last. Adding up the inequalities around such a cycle shows the contradiction at once.

use rustc_hash::FxHashMap;

use super::{Engine, Source};
use crate::cp::inequality::{Inequality, Summand, gcd};
use crate::cp::literal::{Fact, Lit, Side};
use crate::cp::store::{Pruning, Reason};
use crate::cp::tuning;

/// An inequality that pushed a side, and its condition.
type Link = (Source, Inequality, Lit, Side);

fn coefficient(inequality: &Inequality, side: Side) -> i128 {
    inequality.terms.iter().find(|term| term.1 == Summand::Side(side)).map_or(0, |term| term.0)
}

impl Engine {
    /// Called when a level has had very many events.
    #[cold]
    pub(super) fn inspect(&mut self) -> Pruning {
        let events = self.head - self.store.start(self.store.level());
        self.inspection =
            self.head + events.clamp(tuning::FIRST_INSPECTION, tuning::LAST_INSPECTION);
        if let Some((sum, parts, mut facts)) = self.cycle().and_then(add_up)
            && sum.slack_and_range(&self.store).0 < 0
        {
            facts
                .extend(sum.terms.iter().map(|term| term.1.at_least(term.1.bounds(&self.store).0)));
            return self.infer_by_sum(&[Lit::FALSE.into()], &parts.into(), facts);
        } else if events > tuning::MOST_EVENTS + 8 * (self.store.booleans() + self.store.integers())
        {
            self.condense();
        }
        Ok(())
    }

    /// Follows the latest change of a bound back through the inequalities that caused it, until a side repeats.
    fn cycle(&mut self) -> Option<Vec<Link>> {
        let (store, start) = (&self.store, self.store.start(self.store.level()));
        let is_linear = |position: &usize| {
            matches!(store.trail[*position].reason, Reason::Edge(..) | Reason::Row(..))
        };
        let mut position = store
            .changes
            .iter()
            .rev()
            .take(100)
            .map(|change| change.position as usize)
            .find(is_linear)?;
        let (mut links, mut places, mut work) = (Vec::new(), FxHashMap::default(), 0);
        while position >= start && work < self.head - start {
            let Fact::AtLeast(side, _) = store.fact_at(position) else { return None };
            if let Some(first) = places.insert(side, links.len()) {
                return Some(links.split_off(first));
            }
            let (source, (mut inequality, condition)) = match store.trail[position].reason {
                Reason::Row(row, _) => (Source::Row(row), self.rows.inequality(row)),
                Reason::Edge(from, place) => {
                    let edge = self.edges[from.index()][place as usize];
                    (Source::Edge(from, place), (edge.inequality(from), edge.condition))
                }
                _ => return None,
            };
            inequality.normalise();
            let cause = |&(_, summand): &(i128, Summand)| match summand {
                Summand::Side(other) if other != -side => {
                    Some(store.position(Fact::AtLeast(other, store.before(position).low(other))))
                }
                _ => None,
            };
            (position, work) =
                (inequality.terms.iter().filter_map(cause).max()?, work + inequality.terms.len());
            links.push((source, inequality, condition, side));
        }
        None
    }

    /// Keeps memory within bounds, by putting one event for each variable in the place of the level's many.
    /// Only the decisions can explain those.
    fn condense(&mut self) {
        let level = self.store.level();
        if level == 0 || self.store.trail[self.store.start(level)].reason != Reason::Given {
            return;
        }
        let is_last = |fact: &Fact| match *fact {
            Fact::AtLeast(side, value) => value == self.store.low(side),
            Fact::Lit(_) => true,
        };
        let facts: Vec<Fact> = (self.store.start(level)..self.store.trail.len())
            .map(|position| self.store.fact_at(position))
            .filter(is_last)
            .collect();
        let decision = self.decisions[level - 1];
        self.backtrack(level - 1, |_| ());
        self.decide(decision);
        facts.into_iter().for_each(|fact| _ = self.store.set(fact, Reason::Decisions));
    }
}

type Sum = (Inequality, Vec<(i128, Source)>, Vec<Fact>);

/// The sum in which each link cancels the side that it pushed, its multipliers, and the links' conditions.
fn add_up(links: Vec<Link>) -> Option<Sum> {
    let (mut sum, mut parts, mut facts): Sum = Default::default();
    let (mut multiplier, mut last): (i128, Option<&Inequality>) = (1, None);
    for (source, inequality, condition, side) in &links {
        if let Some(last) = last {
            let (needed, own) = (
                multiplier.checked_mul(coefficient(last, *side))?,
                coefficient(inequality, -*side),
            );
            let divisor = Some(gcd(needed, own))
                .filter(|_| needed > 0 && own > 0 && needed < 1 << 30 && own < 1 << 30)?;
            if own > divisor {
                parts.iter_mut().try_for_each(|part| {
                    part.0.checked_mul(own / divisor).map(|product| part.0 = product)
                })?;
            }
            multiplier = needed / divisor;
        }
        parts.push((multiplier, *source));
        facts.push((*condition).into());
        last = Some(inequality);
    }
    // With small multipliers, nothing below can overflow.
    parts.iter().all(|part| part.0 < 1 << 30).then_some(())?;
    parts.iter().zip(&links).try_for_each(|(part, link)| sum.add(part.0, &link.1))?;
    sum.normalise();
    Some((sum, parts, facts))
}
