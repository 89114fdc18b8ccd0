//! Expressions over variables, with every constant worked out and every repetition unrolled.
//!
//! Every value is an `i64`: a Boolean is 0 or 1, and a symbol is its number in the problem. A number
//! may be undefined (a division by zero, an index out of range), which makes the nearest Boolean
//! expression around it false.

use std::sync::Arc;

use thin_vec::ThinVec;

use super::{Automaton, Ranges, Set, Unit, VarId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Kind {
    Integer,
    Boolean,
    Symbol,
    /// An integer that counts steps of a unit. Declarations, sets and goals have it; an `Expr` never does.
    Measure(Unit),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Comparison {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

/// An operand of `Not`, `And` or `Or`, a condition, and a rule must be Boolean: a Boolean constant or
/// variable, or one of the variants from `Compare` on. So a Boolean `Element` or `If` is compared with true.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Expr {
    Const(i64, Kind),
    Var(VarId),
    /// Terms with their coefficients, and a constant. Build it with [`Expr::sum`].
    Sum(ThinVec<(i64, Expr)>, i64),
    Times(Box<[Expr; 2]>),
    /// Rounds toward zero.
    Div(Box<[Expr; 2]>),
    /// Has the sign of the dividend.
    Mod(Box<[Expr; 2]>),
    Abs(Box<Expr>),
    /// Never of nothing.
    Min(Box<[Expr]>),
    Max(Box<[Expr]>),
    Element(Box<Element>),
    /// A condition and two branches, of which only the chosen one need be defined.
    If(Box<[Expr; 3]>),
    /// On Booleans, `Equal` is `iff` and `NotEqual` is `xor`.
    Compare(Comparison, Box<[Expr; 2]>),
    In(Box<(Expr, Set)>),
    Not(Box<Expr>),
    And(Box<[Expr]>),
    Or(Box<[Expr]>),
    Global(Box<Global>),
}

// A large model is mostly these.
const _: () = assert!(size_of::<Expr>() <= 24);

/// An array with variable indices. Only the chosen item need be defined.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Element {
    /// Each index, with the set that it runs over.
    pub(crate) indices: Vec<(Expr, Set)>,
    /// By rows: the last index runs fastest.
    pub(crate) items: Arc<[Expr]>,
}

/// Each means what MiniZinc's does. Lists that go together have the same length.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Global {
    AllDifferent(Vec<Expr>),
    Increasing(Vec<Expr>),
    /// The scope is not empty, and the rows lie end to end.
    Table {
        scope: Vec<Expr>,
        rows: Arc<[i64]>,
    },
    /// `next[i]` is the node after the `i`-th of `nodes`. No node may follow itself, unless it `may_skip`:
    /// then those that do are left out of the cycle.
    Circuit {
        next: Vec<Expr>,
        nodes: Set,
        may_skip: bool,
    },
    /// Two arrays, each with its index set, where `f[i] = j` exactly when `g[j] = i`.
    Inverse([(Vec<Expr>, Set); 2]),
    /// No duration is negative, and a task without duration overlaps nothing.
    NoOverlap {
        starts: Vec<Expr>,
        durations: Vec<Expr>,
    },
    /// No duration or demand is negative, and nor is the capacity if there is any task.
    Cumulative {
        starts: Vec<Expr>,
        durations: Vec<Expr>,
        demands: Vec<Expr>,
        capacity: Expr,
    },
    /// The lengths may differ: a proper prefix is less.
    LexLess([Vec<Expr>; 2]),
    Regular {
        word: Vec<Expr>,
        automaton: Arc<Automaton>,
    },
    /// Each count is the number of items that have its value. They may have other values too.
    Cardinality {
        items: Vec<Expr>,
        values: Vec<i64>,
        counts: Vec<Expr>,
    },
}

impl Comparison {
    /// The one that holds exactly where this one does not.
    pub(crate) fn opposite(self) -> Self {
        match self {
            Self::Equal => Self::NotEqual,
            Self::NotEqual => Self::Equal,
            Self::Less => Self::GreaterOrEqual,
            Self::LessOrEqual => Self::Greater,
            Self::Greater => Self::LessOrEqual,
            Self::GreaterOrEqual => Self::Less,
        }
    }

    pub(crate) fn sign(self) -> &'static str {
        ["=", "!=", "<", "<=", ">", ">="][self as usize]
    }
}

impl Expr {
    pub(crate) fn integer(value: i64) -> Self {
        Self::Const(value, Kind::Integer)
    }

    pub(crate) fn boolean(value: bool) -> Self {
        Self::Const(value.into(), Kind::Boolean)
    }

    pub(crate) fn compare(self, comparison: Comparison, other: Self) -> Self {
        Self::Compare(comparison, Box::new([self, other]))
    }

    pub(crate) fn global(&self) -> Option<&Global> {
        if let Self::Global(global) = self { Some(global) } else { None }
    }

    pub(crate) fn negated(self) -> Self {
        match self {
            Self::Const(value, _) => Self::boolean(value == 0),
            Self::Not(inner) => *inner,
            other => Self::Not(Box::new(other)),
        }
    }

    /// The condition that an integer is in a set, which is listed only if it is small.
    pub(crate) fn within(item: Self, values: &Ranges) -> Self {
        let most = crate::base::limits::MAGNITUDE as i64;
        // Values past the limit leave that side open, or an integer without bounds would seem to have one.
        let (low, high) = values.bounds().unwrap_or_default();
        let beyond =
            [(low < -most, Comparison::Less, -most), (high > most, Comparison::Greater, most)]
                .into_iter()
                .filter(|&(is_past, _, end)| is_past && !values.contains(end))
                .map(|(_, comparison, end)| item.clone().compare(comparison, Self::integer(end)));
        let beyond: Vec<Self> = beyond.collect();
        let values = values.intersection(&Ranges::between(-most, most));
        let run = |&(low, high): &(i64, i64)| match (low == -most, high == most) {
            (true, false) => item.clone().compare(Comparison::LessOrEqual, Self::integer(high)),
            (false, true) => item.clone().compare(Comparison::GreaterOrEqual, Self::integer(low)),
            (true, true) => Self::boolean(true),
            (false, false) => Self::In(Box::new((item.clone(), Set::Range(low, high)))),
        };
        match values.runs() {
            runs if !beyond.is_empty() => Self::Or(runs.iter().map(run).chain(beyond).collect()),
            [only] => run(only),
            runs if values.len() > 16 * runs.len() as u64 => {
                Self::Or(runs.iter().map(run).collect())
            }
            _ => Self::In(Box::new((item, values.iter().collect()))),
        }
    }

    /// A weighted sum, with constants and most inner sums taken in. `None` means an overflow.
    pub(crate) fn sum(terms: impl IntoIterator<Item = (i64, Self)>) -> Option<Self> {
        let (mut flat, mut constant) = (Vec::new(), 0i64);
        for (factor, term) in terms {
            match term {
                Self::Const(value, _) => {
                    constant = constant.checked_add(factor.checked_mul(value)?)?
                }
                // As in `(t - epoch) * 1000`, the terms may cancel a constant that is too large alone.
                Self::Sum(inner, value)
                    if (i128::from(constant) + i128::from(factor) * i128::from(value))
                        .unsigned_abs()
                        <= crate::base::limits::MAGNITUDE.into() =>
                {
                    constant = constant.checked_add(factor.checked_mul(value)?)?;
                    for (coefficient, term) in inner {
                        flat.push((factor.checked_mul(coefficient)?, term));
                    }
                }
                other => flat.push((factor, other)),
            }
        }
        Some(if flat.is_empty() {
            Self::integer(constant)
        } else {
            let mut terms = ThinVec::with_capacity(flat.len());
            terms.extend(flat);
            Self::Sum(terms, constant)
        })
    }

    /// Calls `visit` on each direct operand.
    pub(crate) fn for_operands<'a>(&'a self, visit: &mut impl FnMut(&'a Self)) {
        match self {
            Self::Const(..) | Self::Var(_) => {}
            Self::Sum(terms, _) => terms.iter().for_each(|(_, term)| visit(term)),
            Self::Times(pair) | Self::Div(pair) | Self::Mod(pair) | Self::Compare(_, pair) => {
                pair.iter().for_each(visit)
            }
            Self::Abs(inner) | Self::Not(inner) => visit(inner),
            Self::Min(list) | Self::Max(list) | Self::And(list) | Self::Or(list) => {
                list.iter().for_each(visit)
            }
            Self::Element(element) => element
                .indices
                .iter()
                .map(|(index, _)| index)
                .chain(&*element.items)
                .for_each(visit),
            Self::If(parts) => parts.iter().for_each(visit),
            Self::In(member) => visit(&member.0),
            Self::Global(global) => global.arguments().into_iter().flatten().for_each(visit),
        }
    }

    /// Replaces each variable for which `value` gives an expression.
    pub(crate) fn substitute(&mut self, value: &mut impl FnMut(VarId) -> Option<Self>) {
        match self {
            Self::Var(var) => value(*var).into_iter().for_each(|value| *self = value),
            _ => self.for_operands_mut(&mut |operand| operand.substitute(value)),
        }
    }

    pub(super) fn for_operands_mut(&mut self, visit: &mut dyn FnMut(&mut Self)) {
        match self {
            Self::Const(..) | Self::Var(_) => {}
            Self::Sum(terms, _) => terms.iter_mut().for_each(|(_, term)| visit(term)),
            Self::Times(pair) | Self::Div(pair) | Self::Mod(pair) | Self::Compare(_, pair) => {
                pair.iter_mut().for_each(visit)
            }
            Self::Abs(inner) | Self::Not(inner) => visit(inner),
            Self::Min(list) | Self::Max(list) | Self::And(list) | Self::Or(list) => {
                list.iter_mut().for_each(visit)
            }
            Self::Element(element) => {
                element.indices.iter_mut().for_each(|(index, _)| visit(index));
                // An array of constants stays shared.
                if element.items.iter().any(|item| !matches!(item, Self::Const(..))) {
                    Arc::make_mut(&mut element.items).iter_mut().for_each(visit);
                }
            }
            Self::If(parts) => parts.iter_mut().for_each(visit),
            Self::In(member) => visit(&mut member.0),
            Self::Global(global) => global.arguments_mut().into_iter().flatten().for_each(visit),
        }
    }

    /// Whether it has a value whatever its variables are.
    pub(crate) fn is_total(&self) -> bool {
        match self {
            Self::Div(_) | Self::Mod(_) | Self::Element(_) => false,
            Self::Sum(..)
            | Self::Times(_)
            | Self::Abs(_)
            | Self::Min(_)
            | Self::Max(_)
            | Self::If(_) => {
                let mut all = true;
                self.for_operands(&mut |operand| all &= operand.is_total());
                all
            }
            _ => true,
        }
    }

    /// The variables, each once, in the order in which they appear.
    pub(crate) fn scope(&self) -> Vec<VarId> {
        fn collect(expr: &Expr, found: &mut Vec<VarId>) {
            match expr {
                Expr::Var(var) => found.push(*var),
                _ => expr.for_operands(&mut |operand| collect(operand, found)),
            }
        }
        let (mut found, mut seen) = (Vec::new(), rustc_hash::FxHashSet::default());
        collect(self, &mut found);
        found.retain(|&var| seen.insert(var));
        found
    }
}

impl Global {
    /// Its lists of expressions; those that it lacks are empty.
    pub(crate) fn arguments(&self) -> [&[Expr]; 4] {
        match self {
            Self::AllDifferent(list)
            | Self::Increasing(list)
            | Self::Table { scope: list, .. }
            | Self::Regular { word: list, .. }
            | Self::Circuit { next: list, .. } => [list, &[], &[], &[]],
            Self::Inverse([(one, _), (other, _)])
            | Self::NoOverlap { starts: one, durations: other }
            | Self::Cardinality { items: one, counts: other, .. }
            | Self::LexLess([one, other]) => [one, other, &[], &[]],
            Self::Cumulative { starts, durations, demands, capacity } => {
                [starts, durations, demands, std::slice::from_ref(capacity)]
            }
        }
    }

    fn arguments_mut(&mut self) -> [&mut [Expr]; 4] {
        match self {
            Self::AllDifferent(list)
            | Self::Increasing(list)
            | Self::Table { scope: list, .. }
            | Self::Regular { word: list, .. }
            | Self::Circuit { next: list, .. } => [list, &mut [], &mut [], &mut []],
            Self::Inverse([(one, _), (other, _)])
            | Self::NoOverlap { starts: one, durations: other }
            | Self::Cardinality { items: one, counts: other, .. }
            | Self::LexLess([one, other]) => [one, other, &mut [], &mut []],
            Self::Cumulative { starts, durations, demands, capacity } => {
                [starts, durations, demands, std::slice::from_mut(capacity)]
            }
        }
    }
}

impl From<Global> for Expr {
    fn from(global: Global) -> Self {
        Self::Global(Box::new(global))
    }
}
