//! Russian doll search on the cost as a polynomial, for small problems in which much must break.
//!
//! With values of 1 and -1, eight times the cost of a rank-3 wish is a polynomial with whole
//! coefficients. Once they are summed, opposing wishes have cancelled, which is the work that
//! clause-based bounds must redo at every node. Variables are fixed in one order, and the open
//! terms are bounded in three groups. Those with one free variable merge into one coefficient for
//! each. Those with two free variables and a fixed one are taken at their worst, less what they
//! must lose by disagreeing with the first group. Those with only free variables are a smaller
//! doll, whose exact minimum was found before by the same search.

use crate::sat::tuning;
use std::collections::BTreeMap;

use super::Started;
use super::part::Part;
use super::wishes::Wishes;
use crate::base::{Ticks, Turn, Worker};

const NAME: &str = "Russian doll search";
/// Keeps every sum of coefficients within 63 bits.
const MAX_WEIGHT: u64 = 1 << 55;

/// The coefficient of each product of variables, given as a bit set.
type Polynomial = BTreeMap<u128, i64>;

/// One depth of the search. Variables are numbered by their depth.
#[derive(Clone, Default)]
struct Level {
    /// The coefficient of this variable times each later one.
    pairs: Vec<i64>,
    /// The terms with this variable in the middle: the first, the last and the coefficient.
    triples: Vec<(usize, usize, i64)>,
    /// At most the sum of the terms of degree 2 and 3 from here on.
    doll: i64,
    /// The terms with one variable before here and two from here on, and the most they can give.
    crossing: Vec<([u8; 3], i64)>,
    slack: i64,
    /// On the present path: the sum of the fixed terms, and each free variable's coefficient.
    fixed: i64,
    fields: Vec<i64>,
    /// `pairs`, with the triples whose first variable is fixed.
    row: Vec<i64>,
    tried: u8,
}

struct Dolls<'a> {
    part: &'a Part,
    terms: Vec<(Vec<usize>, i64)>,
    order: Vec<usize>,
    levels: Vec<Level>,
    signs: Vec<i64>,
    /// The depth at which the present doll starts; 0 is the whole problem.
    first: usize,
    depth: usize,
    least: i64,
    /// What the bound has not used of each field.
    spare: Vec<i64>,
    total: u64,
}

pub(crate) fn start(part: &Part) -> Started<'_> {
    let (wishes, count) = (&part.wishes, part.wishes.variables());
    if count > tuning::DOLL_VARIABLES
        || wishes.size() > tuning::DOLL_SIZE
        || wishes.scopes.clauses().any(|scope| scope.len() > 3)
        || wishes.weights.iter().sum::<u64>() > MAX_WEIGHT
    {
        return None;
    }
    let polynomial = polynomial(wishes);
    let order = order(&polynomial, count);
    let depths = |set: u128| (0..count).filter(|&depth| set >> order[depth] & 1 == 1).collect();
    let terms = polynomial.iter().map(|(&set, &factor)| (depths(set), factor)).collect();
    let (levels, signs) = (vec![Level::default(); count + 1], vec![1; count]);
    let total = wishes.weights.iter().sum();
    let mut dolls = Dolls {
        part,
        total,
        terms,
        order,
        levels,
        signs,
        first: count,
        depth: 0,
        least: 0,
        spare: Vec::new(),
    };
    dolls.open_next();
    Some(Box::new(dolls))
}

fn polynomial(wishes: &Wishes) -> Polynomial {
    let mut terms = Polynomial::new();
    for (index, scope) in wishes.scopes.clauses().enumerate() {
        let subsets = (0..1 << scope.len()).map(|chosen| {
            let members = scope.iter().enumerate().filter(|(place, _)| chosen >> place & 1 == 1);
            members.fold(0u128, |set, (_, lit)| set | 1 << lit.var().index())
        });
        let share = (wishes.weights[index] as i64) << (3 - scope.len());
        for falses in subsets.clone() {
            if wishes.breaks(index, |var| falses >> var.index() & 1 == 0) {
                for set in subsets.clone() {
                    let is_even = (set & falses).count_ones() % 2 == 0;
                    *terms.entry(set).or_default() += if is_even { share } else { -share };
                }
            }
        }
    }
    terms.retain(|_, factor| *factor != 0);
    terms
}

/// Puts loosely tied variables last, since only terms with two free variables weaken the bound.
fn order(terms: &Polynomial, count: usize) -> Vec<usize> {
    let (mut order, mut free) = (Vec::new(), 0u128);
    loop {
        let mut ties = vec![0; count];
        for (&set, factor) in terms {
            let weight = factor.abs() * if set & free == 0 { 1 } else { 8 };
            let mut members = set;
            while members != 0 {
                ties[members.trailing_zeros() as usize] += weight;
                members &= members - 1;
            }
        }
        let rest = (0..count).filter(|var| free >> var & 1 == 0);
        let Some(var) = rest.min_by_key(|&var| ties[var]) else { return order };
        order.insert(0, var);
        free |= 1 << var;
    }
}

impl Dolls<'_> {
    /// Sets up the next larger doll. The largest would be harder than the problem, whose linear
    /// terms guide the search, so they are bounded term by term instead.
    fn open_next(&mut self) {
        let (count, solved) = (self.order.len(), self.first);
        let first = if 8 * (count + 1 - solved) <= 5 * count { solved - 1 } else { 0 };
        for depth in (first..solved).rev() {
            let own = self.terms.iter().filter(|(vars, _)| vars.len() > 1 && vars[0] == depth);
            let worst: i64 = own.map(|(_, factor)| factor.abs()).sum();
            self.levels[depth].doll = self.levels[depth + 1].doll - worst;
        }
        let levels = &mut self.levels;
        for level in &mut levels[first..] {
            let (pairs, fields, row) = (vec![0; count], vec![0; count], vec![0; count]);
            *level = Level { pairs, fields, row, doll: level.doll, ..Level::default() };
        }
        for &(ref vars, factor) in &self.terms {
            match vars[..] {
                [] if first == 0 => levels[0].fixed = factor,
                [a] if first == 0 => levels[0].fields[a] = factor,
                [a, b] if a >= first => levels[a].pairs[b] = factor,
                [a, b, c] if a >= first => {
                    levels[b].triples.push((a, c, factor));
                    for level in &mut levels[a + 1..=b] {
                        level.crossing.push(([a as u8, b as u8, c as u8], factor));
                        level.slack += factor.abs();
                    }
                }
                _ => {}
            }
        }
        for level in &mut levels[first..] {
            level.crossing.sort_by_key(|(_, factor)| -factor.abs());
        }
        (self.first, self.depth, self.least) = (first, first, i64::MAX);
    }

    /// Tries the next value at this depth, and goes down unless the bound forbids it.
    fn try_value(&mut self) {
        let depth = self.depth;
        let [level, below, ..] = &mut self.levels[depth..] else { return };
        if level.tried == 0 {
            level.row[depth..].copy_from_slice(&level.pairs[depth..]);
            for &(first, last, factor) in &level.triples {
                level.row[last] += factor * self.signs[first];
            }
        }
        let sign = if (level.fields[depth] < 0) == (level.tried == 0) { 1 } else { -1 };
        level.tried += 1;
        self.signs[depth] = sign;
        below.fixed = level.fixed + sign * level.fields[depth];
        let mut bound = below.fixed + below.doll - below.slack;
        let sources = level.fields[depth + 1..].iter().zip(&level.row[depth + 1..]);
        for (field, (&old, &pair)) in below.fields[depth + 1..].iter_mut().zip(sources) {
            *field = if sign > 0 { old + pair } else { old - pair };
            bound -= field.abs();
        }
        // A pair and the fields of its two variables cannot all be at their best if they disagree.
        self.spare.clear();
        self.spare.extend(below.fields.iter().map(|field| field.abs()));
        for &(vars, factor) in &below.crossing {
            if bound >= self.least {
                break;
            }
            let [a, b, c] = vars.map(usize::from);
            let disagree = factor ^ self.signs[a] ^ below.fields[b] ^ below.fields[c] >= 0;
            let lost = factor.abs().min(self.spare[b]).min(self.spare[c]) * i64::from(disagree);
            self.spare[b] -= lost;
            self.spare[c] -= lost;
            bound += 2 * lost;
        }
        if bound >= self.least {
            return;
        }
        if depth + 1 < self.order.len() {
            below.tried = 0;
            self.depth += 1;
            return;
        }
        self.least = bound;
        if self.first == 0 {
            let mut values = vec![false; self.order.len()];
            self.order.iter().zip(&self.signs).for_each(|(&var, &sign)| values[var] = sign > 0);
            self.part.offer(&values, bound as u64 / 8, NAME);
        }
    }
}

impl Worker for Dolls<'_> {
    fn turn(&mut self, _: Ticks) -> Turn {
        const NODES: u64 = 2_000;
        if self.first == 0 {
            // Costs are whole, so a better one is at least 8 lower here.
            self.least = 8 * self.part.upper() as i64 - 7;
        }
        for _ in 0..NODES {
            if self.levels[self.depth].tried < 2 {
                self.try_value();
            } else if self.depth > self.first {
                self.depth -= 1;
            } else if self.first > 0 {
                self.levels[self.first].doll = self.least;
                self.open_next();
            } else {
                self.part.prove(self.part.upper(), NAME);
                return Turn::Done;
            }
        }
        // Where over a tenth of the weight breaks, this engine is the likely winner, so it pays less.
        let is_dense = 10 * self.part.upper() > self.total;
        Turn::Worked(NODES * if is_dense { 6 } else { 60 })
    }
}
