//! Turns a reason into the facts that it rests on.

use super::Engine;
use crate::cp::literal::{Fact, Lit, Side, View};
use crate::cp::store::{Meaning, Reason, Store};
use crate::cp::tuning;

impl Engine {
    /// Adds facts from before `position` that imply this one, which the event there or a failure gave for this reason.
    #[inline]
    pub(in crate::cp) fn explain(
        &mut self,
        reason: Reason,
        fact: Fact,
        position: usize,
        facts: &mut Vec<Fact>,
    ) {
        let (store, past) = (&self.store, self.store.before(position));
        let fact = if let Fact::AtLeast(side, value) = fact {
            Fact::AtLeast(side, store.weakest(side, value))
        } else {
            fact
        };
        let mut ticks = 10;
        match reason {
            Reason::Given => debug_assert!(false, "a decision has no explanation"),
            Reason::Decisions => {
                facts.extend(&self.decisions[..store.trail[position].level as usize])
            }
            Reason::Binary(lit, _) | Reason::Group(_, lit) | Reason::Value(lit) => {
                facts.push(lit.into())
            }
            Reason::Clause(clause) => {
                facts.extend(self.clauses.literals(clause).skip(1).map(|lit| Fact::Lit(!lit)))
            }
            Reason::Row(row, term) => ticks += self.rows.explain(row, term, fact, past, facts),
            Reason::Edge(from, place) => {
                let edge = self.edges[from.index()][place as usize];
                facts.extend([
                    edge.condition.into(),
                    Fact::AtLeast(from, View::from(edge.to).bound_in(fact) - edge.gap),
                ]);
            }
            Reason::EdgeOff(from, place) => {
                self.edges[from.index()][place as usize].explain_off(from, past, facts)
            }
            Reason::Note(index) => {
                let note = &self.memory.notes[index as usize];
                facts.extend(&self.memory.facts[note.facts.0 as usize..note.facts.1 as usize]);
                if let Some(slot) = self.slots.get_mut(note.owner as usize) {
                    facts.push(slot.guard.into());
                    if note.is_lazy {
                        ticks += slot.propagator.explain(note.hint, fact, past, facts);
                    }
                }
            }
            Reason::Passed(side) => {
                facts.push(Fact::AtLeast(side, side.sign() * value_of(fact, store).1 + 1))
            }
            Reason::Fixed => {
                let (side, value) = value_of(fact, store);
                facts.extend([Fact::AtLeast(side, value), Fact::AtLeast(-side, -value)]);
            }
            Reason::Skipped => {
                let Some(index) = store.trail[position].change() else { return };
                let change = store.changes[index];
                let view = View::from(change.side);
                facts.push(view.at_least(change.old));
                let gone = store.value_lits(view, change.old, view.bound_in(fact) - 1);
                facts.extend(gone.map(|(_, lit)| Fact::Lit(!lit)));
            }
        }
        self.store.ticks += ticks;
    }

    /// Whether explaining it takes little time.
    #[inline]
    pub(in crate::cp) fn is_cheap(&self, reason: Reason) -> bool {
        match reason {
            Reason::Row(row, _) => self.rows.length(row) <= tuning::CHEAP_ROW,
            Reason::Note(index) => !self.memory.notes[index as usize].is_lazy,
            _ => true,
        }
    }

    /// Facts that hold, but cannot all, after a failure.
    pub(in crate::cp) fn explain_failure(&mut self, facts: &mut Vec<Fact>) {
        let (fact, reason) = self.store.failure;
        self.explain(reason, fact, self.store.trail.len(), facts);
        facts.extend((fact != Lit::FALSE.into()).then_some(!fact));
    }
}

/// The variable and the value that a literal of equality speaks of.
fn value_of(fact: Fact, store: &Store) -> (Side, i64) {
    if let Fact::Lit(lit) = fact
        && let Meaning::Equal(side, value) = store.meaning(lit.var())
    {
        return (side, value);
    }
    unreachable!("only the literal of a value has this reason")
}
