//! Counting arguments, which clause learning takes exponential time to imitate.
//!
//! Disjoint clauses each need a true literal of their own, and a group of literals that exclude each
//! other can supply one. So the clauses must be matched to the groups. Where that fails, Hall's theorem
//! gives some clauses whose literals lie in fewer groups.

use std::cmp::Reverse;

use super::proof::Certificate;
use crate::base::{Buckets, Budget};
use crate::problem::cnf::{Cnf, Lit};
use crate::sat::tuning;

const NONE: usize = usize::MAX;

struct Counting<'a> {
    cnf: &'a Cnf,
    budget: &'a Budget,
    /// For each literal, in order, those that cannot be true with it.
    excluded: Buckets<Lit>,
    /// Steps left; the search is a guess, and must stay cheap.
    allowance: usize,
}

/// It gives up if the budget is spent.
pub(crate) fn find_hall_set(cnf: &Cnf, budget: &Budget) -> Option<Certificate> {
    let pairs = cnf.clauses().filter_map(|clause| <[Lit; 2]>::try_from(clause).ok());
    let mut counting =
        Counting::new(cnf, budget, pairs.flat_map(|[a, b]| [(!a, !b), (!b, !a)]).collect());
    counting
        .hall_set()
        .or_else(|| Counting::new(cnf, budget, counting.indirect_exclusions()?).hall_set())
}

impl<'a> Counting<'a> {
    fn new(cnf: &'a Cnf, budget: &'a Budget, mut arcs: Vec<(Lit, Lit)>) -> Self {
        arcs.sort_unstable();
        let excluded =
            Buckets::new(2 * cnf.variables(), arcs.iter().map(|&(from, to)| (from.index(), to)));
        Self {
            cnf,
            budget,
            excluded,
            allowance: 200_000 + 200 * cnf.literals().len() + 200 * arcs.len(),
        }
    }

    fn hall_set(&mut self) -> Option<Certificate> {
        let needs = self.needs()?;
        let groups = self.groups(&needs)?;
        self.unmatched(&needs, &groups)
    }

    /// The exclusions among the literals of longer clauses that follow from chains of implications,
    /// as in a ladder encoding of at-most-one. `None` if there are too many, or none that is new.
    fn indirect_exclusions(&self) -> Option<Vec<(Lit, Lit)>> {
        let mut is_needed = vec![false; self.excluded.keys()];
        self.cnf
            .clauses()
            .filter(|clause| clause.len() > 2)
            .flatten()
            .for_each(|lit| is_needed[lit.index()] = true);
        let (mut seen_from, mut arcs) = (vec![NONE; is_needed.len()], Vec::new());
        let (mut allowance, mut has_new) = (100_000 + 20 * self.cnf.literals().len(), false);
        for start in (0..is_needed.len()).filter(|&index| is_needed[index]).map(Lit::from_index) {
            self.budget.check().ok()?;
            let mut implied = vec![start];
            while let Some(lit) = implied.pop() {
                allowance = allowance.checked_sub(self.excluded[lit.index()].len())?;
                for &other in &self.excluded[lit.index()] {
                    if std::mem::replace(&mut seen_from[other.index()], start.index())
                        != start.index()
                    {
                        implied.push(!other);
                        if is_needed[other.index()] && other.var() != start.var() {
                            arcs.push((start, other));
                            has_new |= lit != start;
                        }
                    }
                }
            }
        }
        has_new.then_some(arcs)
    }

    fn excludes(&self, one: Lit, other: Lit) -> bool {
        self.excluded[one.index()].binary_search(&other).is_ok()
    }

    fn spend(&mut self, steps: usize) -> Option<()> {
        self.allowance = self.allowance.checked_sub(steps)?;
        Some(())
    }

    /// Disjoint clauses whose literals exclude many others. A long clause that was cut into
    /// or-gates is put together again.
    fn needs(&self) -> Option<Vec<Vec<Lit>>> {
        let degree = |lit: &Lit| self.excluded[lit.index()].len();
        let mut gates: Vec<Option<&[Lit]>> = vec![None; self.excluded.keys()];
        for clause in self.cnf.clauses().filter(|clause| clause.len() == 3) {
            for &head in clause.iter().filter(|&&head| degree(&!head) <= tuning::FEW_EXCLUSIONS) {
                if clause.iter().all(|&input| input == head || self.excludes(input, head)) {
                    gates[(!head).index()] = Some(clause);
                }
            }
        }
        let mut seen_in = vec![NONE; self.excluded.keys()];
        let mut expansions = 2 * self.cnf.literals().len() + 100_000;
        let mut candidates = Vec::new();
        for (index, clause) in self.cnf.clauses().enumerate() {
            self.budget.check_at(index).ok()?;
            if clause.iter().any(|lit| gates[lit.index()].is_none() && degree(lit) < 2) {
                continue;
            }
            let (mut open, mut need) = (clause.to_vec(), Vec::new());
            while let Some(lit) = open.pop() {
                if std::mem::replace(&mut seen_in[lit.index()], index) == index {
                    continue;
                }
                // A gate whose input was met before could lead round in a circle.
                let is_new =
                    |gate: &&[Lit]| gate.iter().all(|input| seen_in[input.index()] != index);
                match gates[lit.index()].filter(|gate| expansions > 0 && is_new(gate)) {
                    Some(gate) => {
                        expansions -= 1;
                        open.extend(gate.iter().filter(|&&input| input != !lit));
                    }
                    None => need.push(lit),
                }
            }
            candidates.push((Reverse(need.iter().map(degree).min()), need));
        }
        candidates.sort_by_key(|(degree, need)| (*degree, need.len()));
        let mut is_taken = vec![false; self.excluded.keys()];
        let is_disjoint = |need: &Vec<Lit>| {
            let is_free = need.iter().all(|lit| !is_taken[lit.index()]);
            need.iter().for_each(|lit| is_taken[lit.index()] |= is_free);
            is_free
        };
        Some(candidates.into_iter().map(|(_, need)| need).filter(is_disjoint).collect())
    }

    /// Divides the needs' literals, greedily, into cliques of exclusions between different needs.
    fn groups(&mut self, needs: &[Vec<Lit>]) -> Option<Vec<Vec<Lit>>> {
        // The need of each literal that is in no group yet.
        let mut owners = vec![NONE; self.excluded.keys()];
        needs
            .iter()
            .enumerate()
            .for_each(|(index, need)| need.iter().for_each(|lit| owners[lit.index()] = index));
        let mut groups = Vec::new();
        for &first in needs.iter().flatten() {
            let owner = owners[first.index()];
            if owner == NONE {
                continue;
            }
            let is_open = |lit: &Lit| ![NONE, owner].contains(&owners[lit.index()]);
            let mut others: Vec<Lit> =
                self.excluded[first.index()].iter().copied().filter(is_open).collect();
            self.budget.check().ok()?;
            self.spend(2 * others.len().pow(2))?;
            let around = others.clone();
            others.sort_by_cached_key(|&lit| {
                Reverse(around.iter().filter(|&&other| self.excludes(lit, other)).count())
            });
            let mut group = vec![first];
            for lit in others {
                if group.iter().all(|&member| self.excludes(lit, member)) {
                    group.push(lit);
                }
            }
            group.iter().for_each(|lit| owners[lit.index()] = NONE);
            groups.push(group);
        }
        Some(groups)
    }

    /// Matches needs to groups along augmenting paths. A search that finds none has visited a Hall set.
    fn unmatched(&mut self, needs: &[Vec<Lit>], groups: &[Vec<Lit>]) -> Option<Certificate> {
        let mut group_of = vec![NONE; self.excluded.keys()];
        groups
            .iter()
            .enumerate()
            .for_each(|(index, group)| group.iter().for_each(|lit| group_of[lit.index()] = index));
        let (mut holder, mut held) = (vec![NONE; groups.len()], vec![NONE; needs.len()]);
        // For each group, the search that last reached it, and from which need.
        let mut reached = vec![(NONE, NONE); groups.len()];
        'needs: for start in 0..needs.len() {
            self.budget.check().ok()?;
            let mut visited = vec![start];
            for next in 0.. {
                let Some(&need) = visited.get(next) else { break };
                self.spend(needs[need].len())?;
                for mut group in needs[need].iter().map(|lit| group_of[lit.index()]) {
                    if reached[group].0 == start {
                        continue;
                    }
                    reached[group] = (start, need);
                    if holder[group] != NONE {
                        visited.push(holder[group]);
                        continue;
                    }
                    while group != NONE {
                        holder[group] = reached[group].1;
                        group = std::mem::replace(&mut held[holder[group]], group);
                    }
                    continue 'needs;
                }
            }
            return Some(Certificate::Hall {
                groups: visited[1..].iter().map(|&need| groups[held[need]].clone()).collect(),
                needs: visited.iter().map(|&need| needs[need].clone()).collect(),
            });
        }
        None
    }
}
