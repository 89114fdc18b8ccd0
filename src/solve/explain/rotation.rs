//! Recursive model rotation: finds many needed rules from one solution.
//!
//! An assignment that violates exactly one rule of an unsatisfiable set shows that the set needs
//! it. Flipping a variable to mend that rule must break another, and if it breaks only one, that is
//! needed too. A whole chain of implications is settled this way without another search.

use super::rules::Part;
use crate::base::{Buckets, Budget, Stopped};
use crate::problem::cnf::{Assignment, Lit};

/// A flip that touches more clauses than this draws on an allowance, which keeps the walk linear.
const CHEAP_FLIP: usize = 64;

struct Walk<'a> {
    part: &'a Part,
    occurrences: Buckets<u32>,
    /// For each clause, its true literals.
    support: Vec<u32>,
    /// For each rule, and last for the given literals, the violated clauses.
    faults: Vec<u32>,
    /// How many of those have faults, and the exclusive or of their places.
    violated: usize,
    places: usize,
}

enum Step {
    /// Make this false literal true.
    Try(Lit),
    Undo(Lit),
}

/// The places of rules that an unsatisfiable part, with this many, needs. `start` must be complete.
pub(super) fn rotate(
    part: &Part,
    rules: usize,
    start: &Assignment,
    budget: &Budget,
) -> Result<Vec<usize>, Stopped> {
    let mut walk = Walk::new(part, rules, start);
    let (mut is_visited, mut needed) = (vec![false; rules], Vec::new());
    let mut allowance = 64 * part.cnf.literals().len();
    let mut steps = Vec::new();
    for turn in 0.. {
        budget.check_at(turn)?;
        if walk.violated == 1 && is_visited.get(walk.places) == Some(&false) {
            is_visited[walk.places] = true;
            needed.push(walk.places);
            steps.extend(walk.violated_clause().iter().map(|&lit| Step::Try(lit)));
        }
        match steps.pop() {
            None => break,
            Some(Step::Undo(lit)) => walk.flip(!lit),
            Some(Step::Try(lit)) => {
                let cost = [lit, !lit].map(|lit| walk.occurrences[lit.index()].len());
                let cost = (cost[0] + cost[1]).saturating_sub(CHEAP_FLIP);
                if cost <= allowance {
                    allowance -= cost;
                    walk.flip(lit);
                    steps.push(Step::Undo(lit));
                }
            }
        }
    }
    Ok(needed)
}

impl<'a> Walk<'a> {
    fn new(part: &'a Part, rules: usize, start: &Assignment) -> Self {
        let support = |clause: &[Lit]| clause.iter().filter(|&&l| start.is_true(l)).count() as u32;
        let mut walk = Self {
            part,
            occurrences: part.cnf.occurrences(),
            support: part.cnf.clauses().map(support).collect(),
            faults: vec![0; rules + 1],
            violated: 0,
            places: 0,
        };
        for index in 0..part.cnf.len() {
            if walk.support[index] == 0 {
                walk.note(index, 1);
            }
        }
        walk
    }

    /// A violated clause of the one violated rule.
    fn violated_clause(&self) -> &'a [Lit] {
        let first = self.part.owners.partition_point(|&owner| owner < Some(self.places as u32));
        let index = (first..self.support.len()).find(|&index| self.support[index] == 0);
        index.map_or(&[], |index| self.part.cnf.clause(index))
    }

    fn flip(&mut self, lit: Lit) {
        for (lit, change) in [(lit, 1), (!lit, -1)] {
            for place in 0..self.occurrences[lit.index()].len() {
                let index = self.occurrences[lit.index()][place] as usize;
                if crosses_zero(&mut self.support[index], change) {
                    self.note(index, -change);
                }
            }
        }
    }

    /// Notes that a clause has become violated (1) or has been mended (-1).
    fn note(&mut self, index: usize, change: i32) {
        let place = self.part.owners[index].map_or(self.faults.len() - 1, |place| place as usize);
        if crosses_zero(&mut self.faults[place], change) {
            self.violated = self.violated.wrapping_add_signed(change as isize);
            self.places ^= place;
        }
    }
}

/// Changes a count, and says whether it has left or reached 0.
fn crosses_zero(count: &mut u32, change: i32) -> bool {
    let before = std::mem::replace(count, count.wrapping_add_signed(change));
    before == 0 || *count == 0
}
