//! Adds variables and constraints at the root, each in the cheapest form that says the same.

use super::{Engine, Hook, Slot};
use crate::cp::inequality::{Inequality, Summand};
use crate::cp::literal::{Fact, Lit, View};
use crate::cp::propagators::{Propagator, Trigger, UNTAGGED};
use crate::cp::store::Reason;
use crate::cp::tuning;
use crate::problem::model::Ranges;

impl Engine {
    pub(in crate::cp) fn new() -> Self {
        let mut engine = Self { head: 1, inspection: tuning::FIRST_INSPECTION, ..Self::default() };
        // A constant has the literal of its one value.
        engine.add_values(View::constant(0));
        engine
    }

    fn make_room(&mut self) {
        self.clauses.grow(self.store.booleans());
        self.lit_hooks.grow(2 * self.store.booleans());
        self.side_hooks.grow(2 * self.store.integers());
        self.rows.uses.grow(2 * self.store.integers());
        self.edges.grow(2 * self.store.integers());
        self.value_hooks.grow(self.store.integers());
    }

    pub(in crate::cp) fn add_integer(&mut self, domain: &Ranges) -> View {
        self.is_refuted |= domain.is_empty();
        match domain.bounds().unwrap_or_default() {
            (low, high) if low == high => View::constant(low),
            _ => {
                let side = self.store.add_integer(domain);
                self.make_room();
                side.into()
            }
        }
    }

    pub(in crate::cp) fn add_boolean(&mut self) -> Lit {
        let lit = self.store.add_boolean();
        self.make_room();
        lit
    }

    pub(in crate::cp) fn add_values(&mut self, view: View) {
        self.store.add_values(view.side);
        self.make_room();
    }

    #[inline]
    pub(in crate::cp) fn literal(&mut self, fact: Fact) -> Lit {
        let lit = self.store.literal(fact);
        if lit.index() >= self.lit_hooks.keys() {
            self.make_room();
        }
        lit
    }

    pub(in crate::cp) fn post_clause(&mut self, facts: impl IntoIterator<Item = Fact>) {
        let mut facts: Vec<Fact> =
            facts.into_iter().filter(|&fact| !self.store.holds(!fact)).collect();
        facts.sort_unstable();
        facts.dedup();
        match facts[..] {
            _ if facts.iter().any(|&fact| self.store.holds(fact)) => {}
            [] => self.is_refuted = true,
            [fact] => _ = self.impose(fact),
            _ => {
                let mut lits: Vec<Lit> = facts.into_iter().map(|fact| self.literal(fact)).collect();
                lits.sort_unstable();
                lits.dedup();
                if let [lit] = lits[..] {
                    _ = self.impose(lit.into());
                } else if lits.windows(2).all(|pair| pair[0] != !pair[1]) {
                    self.clauses.add(&lits, 0);
                }
            }
        }
    }

    pub(in crate::cp) fn post_at_most_one(&mut self, lits: &[Lit], condition: Lit) {
        let terms = lits.iter().map(|&lit| (1, Summand::Lit(lit))).collect();
        self.post_inequality(Inequality { terms, bound: 1 }, condition);
    }

    /// The inequality holds where the condition does.
    pub(in crate::cp) fn post_inequality(&mut self, mut inequality: Inequality, condition: Lit) {
        inequality.drop_fixed(&self.store);
        inequality.normalise();
        inequality.reduce();
        let (slack, range) = inequality.slack_and_range(&self.store);
        let condition = if self.store.is_true(condition) { Lit::TRUE } else { condition };
        let escape = Fact::Lit(!condition);
        let lits = || {
            inequality
                .terms
                .iter()
                .filter_map(|term| if let Summand::Lit(lit) = term.1 { Some(lit) } else { None })
        };
        let (bound, least) =
            (inequality.bound, inequality.terms.iter().map(|term| term.0).min().unwrap_or(0));
        let is_boolean = lits().count() == inequality.terms.len();
        match inequality.terms[..] {
            _ if slack >= range || self.store.is_false(condition) => {}
            _ if slack < 0 => self.post_clause([escape]),
            _ if is_boolean && range - least <= slack => {
                self.post_clause(lits().map(|lit| Fact::Lit(!lit)).chain([escape]))
            }
            [(_, only)] => self.post_clause([escape, only.at_most(bound as i64)]),
            [(one, Summand::Lit(lit)), (other, summand @ Summand::Side(_))] => {
                let (low, high) = summand.bounds(&self.store);
                let most = |room: i128| {
                    summand
                        .at_most(room.div_euclid(other).clamp((low - 1).into(), high.into()) as i64)
                };
                self.post_clause([escape, most(bound)]);
                self.post_clause([escape, (!lit).into(), most(bound - one)]);
            }
            [(1, Summand::Side(one)), (1, Summand::Side(other))] => {
                self.add_edge(one, -bound as i64, -other, condition)
            }
            // A large multiple of a literal is the usual way to write a condition.
            [
                (large, Summand::Lit(lit)),
                (1, one @ Summand::Side(_)),
                (1, other @ Summand::Side(_)),
            ] if condition == Lit::TRUE && range - large <= slack => {
                self.post_inequality(
                    Inequality { terms: vec![(1, one), (1, other)], bound: bound - large },
                    lit,
                );
            }
            _ if is_boolean
                && condition == Lit::TRUE
                && 2 * least > slack
                && inequality.terms.iter().all(|term| term.0 <= slack) =>
            {
                self.add_group(lits().collect());
            }
            _ => _ = self.add_row(&inequality, condition),
        }
    }

    fn add_group(&mut self, lits: Vec<Lit>) {
        let group = self.groups.keys();
        self.groups.grow(group + 1);
        for lit in lits {
            self.groups.push(group, lit);
            self.lit_hooks.push(lit.index(), Hook::Group(group as u32));
        }
    }

    pub(in crate::cp) fn groups(&self) -> impl Iterator<Item = &[Lit]> {
        (0..self.groups.keys()).map(|group| &self.groups[group])
    }

    /// It runs only where the guard holds.
    pub(in crate::cp) fn post(&mut self, propagator: impl Propagator + 'static, guard: Lit) {
        let own = self.slots.len() as u32;
        propagator.subscribe(&mut |trigger, tag| {
            let store = &self.store;
            let (wake, trigger) = match trigger {
                Trigger::Item(item, index, place) if store.has_values(index) => {
                    let chosen = store.equal(index, place);
                    if store.is_false(chosen) {
                        return;
                    }
                    (Hook::WakeUnless(own, tag, chosen), Trigger::Values(item))
                }
                _ => (Hook::Wake(own, tag), trigger),
            };
            let (view, hook) = match trigger {
                Trigger::Lit(lit) => {
                    return if lit != Lit::TRUE {
                        self.lit_hooks.push(lit.index(), wake)
                    };
                }
                Trigger::Min(view) => {
                    return if !store.is_fixed(view) {
                        self.side_hooks.push(view.side.index(), wake)
                    };
                }
                Trigger::Values(view) if store.has_values(view) && !store.is_fixed(view) => {
                    return self.value_hooks.push(view.side.var(), wake);
                }
                Trigger::FixedOrTrimmed(view) if !store.has_values(view) => (view, wake),
                Trigger::Fixed(view) | Trigger::FixedOrTrimmed(view) => {
                    (view, Hook::WakeIfFixed(own, tag))
                }
                Trigger::Bounds(view) | Trigger::Values(view) | Trigger::Item(view, ..) => {
                    (view, wake)
                }
            };
            if !store.is_fixed(view) {
                [view.side, -view.side]
                    .into_iter()
                    .for_each(|side| self.side_hooks.push(side.index(), hook));
            }
        });
        if guard != Lit::TRUE {
            self.lit_hooks.push(guard.index(), Hook::Wake(own, UNTAGGED));
        }
        let (priority, propagator) = (propagator.priority(), Box::new(propagator));
        self.slots.push(Slot {
            propagator,
            guard,
            priority,
            is_queued: false,
            is_informed: false,
            tags: Vec::new(),
            backoff: (0, 0),
        });
        self.wake(own, UNTAGGED);
    }

    /// The number that the next propagator will have.
    pub(in crate::cp) fn propagators(&self) -> u32 {
        self.slots.len() as u32
    }

    /// About how many pieces have been posted.
    pub(in crate::cp) fn size(&self) -> usize {
        self.store.booleans()
            + self.clauses.size()
            + self.edges.items.len()
            + self.lit_hooks.items.len()
            + self.side_hooks.items.len()
            + self.rows.uses.items.len()
            + self.value_hooks.items.len()
    }

    /// Ends the posting. With `is_certified`, all that it infers from now on is checked.
    pub(in crate::cp) fn finish(&mut self, is_certified: bool) {
        self.clauses.compact();
        self.edges.compact();
        self.groups.compact();
        self.rows.uses.compact();
        [&mut self.lit_hooks, &mut self.side_hooks, &mut self.value_hooks]
            .into_iter()
            .for_each(|hooks| hooks.compact());
        if is_certified {
            self.start_proof();
        }
        if !self.is_refuted && self.push_everywhere().is_err() {
            self.note_conflict();
        }
    }

    /// The literals that cannot be true with this one, by a clause of two or a group; each with the reason.
    pub(in crate::cp) fn excluded_by(&self, lit: Lit) -> impl Iterator<Item = (Lit, Reason)> + '_ {
        let groups = self.lit_hooks[lit.index()]
            .iter()
            .filter_map(|hook| if let Hook::Group(group) = *hook { Some(group) } else { None });
        let members = groups.flat_map(move |group| {
            self.groups[group as usize].iter().map(move |&other| (other, Reason::Group(group, lit)))
        });
        self.clauses
            .implied(lit)
            .map(move |other| (!other, Reason::Binary(lit, other)))
            .chain(members)
    }
}
