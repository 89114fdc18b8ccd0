//! Puts a conflict that is a counting argument into numbers: "cover needs 364, and contract allows 340".
//!
//! A minimal conflict falls short by as little as it can, so the argument is widened to the other repetitions
//! of its rules. It is worked out exactly, from the rules as they were read, and is a proof on its own.

mod balance;
mod tally;
#[cfg(test)]
mod tests;
mod wording;

use rustc_hash::FxHashSet;

use self::balance::{ALLOWS, Balance, NEEDS};
use self::tally::{Ledger, Tally};
use crate::problem::model::{Problem, Unit};

/// About how many amounts may be added up in trying each equation on both sides.
const ALLOWANCE: usize = 5_000_000;

/// Some rules need more of something than others allow.
#[derive(Clone, Debug)]
pub(crate) struct Shortfall {
    pub(crate) needed: i64,
    pub(crate) allowed: i64,
    /// What those count.
    unit: Unit,
    /// The rules that need, and those that allow. The domains take the place of a side without any.
    pub(crate) rules: [Vec<usize>; 2],
    pub(crate) sentence: String,
}

impl Shortfall {
    pub(crate) fn json(&self, problem: &Problem) -> serde_json::Value {
        let [needs, allows] = self.rules.each_ref().map(|rules| {
            let lines = rules.iter().map(|&rule| problem.rules()[rule].line);
            std::collections::BTreeSet::from_iter(lines)
        });
        serde_json::json!({
            "sentence": self.sentence,
            "needed": self.unit.of(self.needed).json_value(),
            "allowed": self.unit.of(self.allowed).json_value(),
            "needing": needs,
            "allowing": allows,
        })
    }
}

/// What tells one written rule from another. All that were asked about are on line 0.
fn written(problem: &Problem, rule: usize) -> (usize, &str) {
    (problem.rules()[rule].line, &problem.rules()[rule].text)
}

/// The widest shortfall among the written rules of a conflict, if they make a counting argument.
pub(super) fn find(problem: &Problem, conflict: &[usize]) -> Option<Shortfall> {
    let blamed: FxHashSet<usize> = conflict.iter().copied().collect();
    let kin: FxHashSet<_> = conflict.iter().map(|&rule| written(problem, rule)).collect();
    let is_kin = |&rule: &usize| {
        problem.rules()[rule].weight.is_none() && kin.contains(&written(problem, rule))
    };
    let ledger = Ledger::of(problem, &Vec::from_iter((0..problem.rules().len()).filter(is_kin)));
    let (own, others): (Vec<_>, Vec<_>) =
        (0..ledger.tallies.len()).partition(|&place| blamed.contains(&ledger.tallies[place].rule));

    let is_two_sided = |tally: &&Tally| !tally.limits.contains(&None);
    let mut equations: Vec<_> = ledger
        .tallies
        .iter()
        .filter(is_two_sided)
        .map(|tally| written(problem, tally.rule))
        .collect();
    equations.dedup();
    equations.truncate(12);
    let size: usize = ledger.tallies.iter().map(|tally| tally.amounts.len()).sum();
    let mut best: Option<Balance<'_>> = None;
    for choice in
        (0..1usize << equations.len()).take(4 + ALLOWANCE / (size + ledger.cells.len() + 1))
    {
        let side = |tally: &Tally| match equations
            .iter()
            .position(|&it| it == written(problem, tally.rule))
        {
            Some(place) if is_two_sided(&tally) => choice >> place & 1,
            _ => usize::from(tally.limits[NEEDS].is_none()),
        };
        let Some(mut part) = Balance::new(&ledger, ledger.tallies.iter().map(side).collect())
        else {
            continue;
        };
        own.iter().for_each(|&place| _ = part.toggle(place));
        let mut whole = part.clone();
        others.iter().for_each(|&place| _ = whole.toggle(place));
        for mut balance in [whole, part] {
            balance.widen();
            if balance.shortfall() > best.as_ref().map_or(0, Balance::shortfall) {
                best = Some(balance);
            }
        }
    }
    conclude(&ledger, best?)
}

fn conclude(ledger: &Ledger<'_>, mut balance: Balance<'_>) -> Option<Shortfall> {
    let problem = ledger.problem;
    let mut rules = [NEEDS, ALLOWS].map(|side| {
        let places = (0..ledger.tallies.len())
            .filter(|&place| balance.is_in[place] && balance.sides[place] == side);
        places.map(|place| ledger.tallies[place].rule).collect::<Vec<_>>()
    });
    let has_sum =
        ledger.tallies.iter().zip(&balance.is_in).any(|(tally, &is_in)| is_in && tally.is_sum);
    // Steps of no known unit would mean nothing to the reader.
    let is_measure = |&place: &usize| {
        balance.is_in[place] && balance.unit.is_none_or(|side| balance.sides[place] == side)
    };
    let mut units = (0..ledger.tallies.len()).filter(is_measure).map(|it| ledger.tallies[it].unit);
    let steps = units.next()?.filter(|&first| units.all(|unit| unit == Some(first)))?;
    // The excess belongs with what allows, unless nothing but the domains needs anything.
    let (side, [needed, limit], excess) =
        (usize::from(!rules[NEEDS].is_empty()), balance.totals, balance.excess);
    let (needed, allowed) =
        if side == ALLOWS { (needed, limit + excess) } else { (-excess, limit) };
    let unit = balance.unit.map(|side| rules[side].clone());
    if unit.is_some() && rules.iter().any(Vec::is_empty) {
        return None;
    }
    let bans = ledger.bans.chunk_by(|a, b| written(problem, a.0) == written(problem, b.0));
    let bans: Vec<usize> =
        bans.filter(|bans| !balance.spares(bans)).flatten().map(|ban| ban.0).collect();
    let has_domains = rules[side].is_empty() || excess != 0;
    let domains = (has_domains && bans.is_empty()).then_some(side);
    let whole: FxHashSet<usize> = bans.iter().copied().collect();
    rules[side].extend(bans);
    rules.iter_mut().for_each(Vec::dedup);
    // One rule that its domains rule out speaks for itself.
    if !has_sum
        || allowed < 0
        || rules.iter().flatten().all(|&rule| Some(&rule) == rules.iter().flatten().next())
    {
        return None;
    }
    let (needed, allowed) = (needed.try_into().ok()?, allowed.try_into().ok()?);
    let names = |rules: &[usize]| wording::names(problem, rules, &whole);
    let mut sides = rules.each_ref().map(|rules| names(rules));
    domains.into_iter().for_each(|side| sides[side].push(wording::Name::domains()));
    let sentence = wording::sentence(
        &sides,
        [needed, allowed].map(|it| steps.of(it)),
        unit.as_deref().map(names).as_deref(),
    );
    Some(Shortfall { needed, allowed, unit: steps, rules, sentence })
}
