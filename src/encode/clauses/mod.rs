//! Compiles a flat problem to clauses. Every Boolean variable is a function of the problem's own
//! variables, so the solutions correspond one to one.

mod arithmetic;
mod binary;
mod estimate;
mod gates;
mod global;
mod linear;
mod number;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use rustc_hash::FxHashMap;

use self::gates::{FALSE, Gates, TRUE, is_constant};
use self::linear::Sum;
use self::number::Number;
use super::flat::{Atom, Constraint, Flat, Wanted};
use crate::base::{Budget, Error, Result, limits, quoted};
use crate::problem::cnf::{Assignment, Cnf, Lit};
use crate::problem::legend::Entry;
use crate::problem::model::{Kind, Problem, VarId};

/// The sizes past which numbers go in binary, which is smaller but propagates less.
#[derive(Clone, Copy, Debug)]
struct Style {
    /// Values of a variable or a partial sum. It is at least 2.
    most_values: u64,
    /// Pairs of values that a short sum adds up.
    most_pairs: u64,
}

const ROOMY: Style = Style { most_values: 2048, most_pairs: 16_384 };
const COMPACT: Style = Style { most_values: 128, most_pairs: 256 };
/// The literals past which the compact style is tried.
const COMFORTABLE: u64 = 30_000_000;

/// Why there is no encoding.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Refusal {
    /// It would pass the limit. The rule is the one that takes the most room, as in [`Flat::origins`].
    TooLarge {
        rule: Option<u32>,
        limit: u64,
    },
    Stopped,
}

type Terms = Vec<(i64, VarId)>;

#[derive(Clone, Debug)]
struct Encoder {
    gates: Gates,
    style: Style,
    /// The flat problem's variables, and then the encoder's own.
    numbers: Vec<Number>,
    /// The atoms on variables in binary.
    comparisons: FxHashMap<Atom, Lit>,
    last_sum: Option<(Terms, i64, Arc<Sum>)>,
}

/// A problem's clauses, and the way back from their solutions.
#[derive(Clone, Debug)]
pub(crate) struct Encoding {
    encoder: Encoder,
    own: usize,
}

impl Refusal {
    pub(crate) fn error(self, problem: &Problem) -> Error {
        let Self::TooLarge { rule, limit } = self else { return Error::stopped() };
        let cause = limits::too_many("literals", limit);
        let rule = rule.map(|index| &problem.rules()[index as usize]);
        let culprit = rule.map_or(String::new(), |rule| {
            format!("; the largest rule is {} on line {}", quoted(&rule.name()), rule.line)
        });
        Error::input(format!("the problem cannot be compiled to clauses: {cause}{culprit}"))
    }
}

impl Encoder {
    fn constraint(&mut self, constraint: &Constraint) {
        match constraint {
            Constraint::Clause(atoms) => {
                let clause: Vec<Lit> = atoms.iter().map(|&atom| self.atom(atom)).collect();
                self.gates.clause(clause);
            }
            Constraint::Linear(linear, condition) => {
                let condition = condition.map_or(TRUE, |atom| self.atom(atom));
                self.linear(&linear.terms, linear.test, linear.bound, condition);
            }
            Constraint::Member(var, set, holds) => {
                let (is_member, holds) = (self.member(*var, set), self.atom(*holds));
                self.gates.equate(TRUE, is_member, holds);
            }
            Constraint::Apply(operation, operands, result) => {
                self.apply(*operation, operands, *result)
            }
            Constraint::Element { index, items, result } => self.element(*index, items, *result),
            Constraint::Table { scope, rows } => self.table(scope, rows),
            Constraint::AllDifferent(views) => self.all_different(views),
            Constraint::Circuit(next) => self.circuit(next),
            Constraint::Inverse(_)
            | Constraint::Cumulative { .. }
            | Constraint::Regular { .. }
            | Constraint::Cardinality { .. }
            | Constraint::Lex { .. }
            | Constraint::If(..) => {
                unreachable!("a simple flat problem has these spelt out")
            }
        }
    }
}

impl Encoding {
    /// The flat problem must be [simple](Wanted::simple).
    pub(crate) fn of(flat: &Flat, most_literals: u64, budget: &Budget) -> Result<Self, Refusal> {
        Self::in_styles(flat, [ROOMY, COMPACT], most_literals, budget)
    }

    /// The hard rules alone: the clauses that `convert` writes.
    pub(crate) fn of_problem(problem: &Problem, budget: &Budget) -> Result<Self> {
        let flat = Flat::of(problem, Wanted { simple: true, cost: false }, budget)?;
        Self::of(&flat, limits::COMPILED_LITERALS, budget).map_err(|refusal| refusal.error(problem))
    }

    fn in_styles(
        flat: &Flat,
        styles: [Style; 2],
        limit: u64,
        budget: &Budget,
    ) -> Result<Self, Refusal> {
        let limit = limit.min(limits::COMPILED_LITERALS);
        let mut encoder = Encoder {
            gates: Gates::new(limit, budget),
            style: styles[0],
            numbers: flat.domains.iter().cloned().map(Number::new).collect(),
            comparisons: FxHashMap::default(),
            last_sum: None,
        };
        // The other constraints of a refuted problem need not keep their promises about domains.
        if flat.constraints.contains(&Constraint::Clause(Vec::new())) {
            encoder.gates.clause([]);
            return Ok(Self { encoder, own: flat.own });
        }
        let mut estimate = encoder.estimate(flat);
        if estimate.literals > COMFORTABLE.min(limit) as f64 {
            encoder.style = styles[1];
            match encoder.estimate(flat) {
                compact if compact.literals < estimate.literals => estimate = compact,
                _ => encoder.style = styles[0],
            }
        }
        let too_large = Refusal::TooLarge { rule: estimate.heaviest, limit };
        budget.check().map_err(|_| Refusal::Stopped)?;
        if estimate.literals > limit as f64 {
            return Err(too_large);
        }
        for constraint in &flat.constraints {
            if !encoder.gates.is_halted {
                encoder.constraint(constraint);
            }
        }
        for var in 0..flat.own {
            if !encoder.numbers[var].is_encoded() && !encoder.gates.is_halted {
                encoder.digits(var);
            }
        }
        if encoder.gates.is_halted {
            return Err(if encoder.gates.is_full() { too_large } else { Refusal::Stopped });
        }
        // What `lit` adds is small, and must never be cut short.
        (encoder.gates.most_literals, encoder.gates.budget) = (u64::MAX, Budget::unlimited());
        Ok(Self { encoder, own: flat.own })
    }

    pub(crate) fn cnf(&self) -> &Cnf {
        &self.encoder.gates.cnf
    }

    /// The values of the problem's own variables in a solution of the clauses.
    pub(crate) fn decode(&self, assignment: &Assignment) -> Vec<i64> {
        (0..self.own).map(|var| self.value(var, assignment)).collect()
    }

    /// The value of any flat variable, such as the cost.
    pub(crate) fn value(&self, var: VarId, assignment: &Assignment) -> i64 {
        self.encoder.numbers[var].decode(assignment)
    }

    /// A literal that holds exactly when the atom does. It may add clauses at the end of [`cnf`](Self::cnf).
    pub(crate) fn lit(&mut self, atom: Atom) -> Lit {
        let lit = self.encoder.atom(atom);
        if !is_constant(lit) {
            return lit;
        }
        let truth = self.encoder.gates.fresh();
        self.encoder.gates.clause([truth]);
        truth ^ (lit == FALSE)
    }

    /// How to read the problem's variables off a solution.
    fn legend(&self, problem: &Problem) -> Vec<String> {
        let mut lines = Vec::new();
        for (var, number) in self.encoder.numbers[..self.own].iter().enumerate() {
            let (name, kind) = (problem.name(var), problem.declaration(var).kind.plain());
            let has_digits =
                !number.bits.is_empty() && !number.bits.iter().any(|&bit| is_constant(bit));
            if has_digits && kind == Kind::Integer {
                lines.push(Entry::Binary(number.bits.clone(), number.low, &name).to_string());
            } else if number.is_encoded() && problem.domain(var).len() > 0 {
                for value in number.domain.iter() {
                    let mut pattern = number.pattern(value);
                    pattern.retain(|&lit| lit != TRUE);
                    let text = format!("{name} = {}", problem.show_value(value, kind));
                    lines.push(Entry::When(pattern, &text).to_string());
                }
            }
        }
        lines
    }
}

/// The clauses of the hard rules, and the comments that map their variables to names and values.
pub(crate) fn problem_to_cnf(problem: &Problem) -> Result<(Cnf, Vec<String>)> {
    let encoding = Encoding::of_problem(problem, &Budget::unlimited())?;
    let legend = encoding.legend(problem);
    Ok((encoding.encoder.gates.cnf, legend))
}
