//! Expressions in the modelling language, with the fewest brackets.

mod arrays;

use std::borrow::Cow;
use std::cell::RefCell;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::problem::model::names::identifier;
use crate::problem::model::{Comparison, Expr, Kind, Problem, Set, VarId};

/// How tightly an expression's outermost operator binds.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Level {
    If,
    Iff,
    Implies,
    Or,
    Xor,
    And,
    Not,
    Compare,
    Sum,
    Product,
    Sign,
    Atom,
}

/// Words that start a statement, unless they are in backticks.
pub(super) const STATEMENTS: [&str; 6] =
    ["data", "prefer", "minimize", "maximize", "minimise", "maximise"];

impl Problem {
    /// The expression as a model would write it.
    pub(crate) fn show(&self, expr: &Expr) -> String {
        Printer { problem: self, file: None }.show(expr)
    }

    /// Whether it has a variable with a unit. [`show`](Self::show) then gives its constants in steps,
    /// so that the rule's own text reads better.
    pub(crate) fn counts_steps(&self, expr: &Expr) -> bool {
        expr.scope().iter().any(|&var| matches!(self.declaration(var).kind, Kind::Measure(_)))
    }

    /// A variable's domain, cut short if it is long.
    pub(crate) fn show_domain(&self, var: VarId) -> String {
        const SHOWN: usize = 20;
        let (domain, kind) = (self.domain(var), self.declaration(var).kind);
        if domain.len() <= SHOWN as u64
            || matches!((domain, kind.plain()), (Set::Range(..), Kind::Integer))
        {
            return Printer { problem: self, file: None }.set(domain, kind);
        }
        format!(
            "{{{}, …}}",
            join(domain.iter().take(SHOWN).map(|value| self.show_value(value, kind)))
        )
    }
}

pub(super) struct Printer<'a> {
    pub(super) problem: &'a Problem,
    /// Present if the text has to be read back. Values with units are then their numbers of steps.
    pub(super) file: Option<File>,
}

/// What the expressions of one model file share.
#[derive(Default)]
pub(super) struct File {
    /// The symbols that a declaration introduces under a name that nothing else has.
    pub(super) bare: FxHashSet<i64>,
    /// The names of variables and symbols.
    pub(super) taken: FxHashSet<String>,
    /// A `let` line for each long table that several rules use.
    pub(super) lets: RefCell<Vec<String>>,
    /// Their names, by address and shape.
    shared: RefCell<FxHashMap<(usize, Vec<u64>), String>>,
}

/// Whether the reader might work it out as a constant.
fn may_fold(expr: &Expr) -> bool {
    let (mut all, mut any) = (true, false);
    match expr {
        Expr::Var(_) => return false,
        Expr::Global(_) => return true,
        Expr::Element(element) => return element.indices.iter().all(|(index, _)| may_fold(index)),
        Expr::If(parts) => return may_fold(&parts[0]),
        _ => expr
            .for_operands(&mut |operand| if may_fold(operand) { any = true } else { all = false }),
    }
    all || (any && matches!(expr, Expr::And(_) | Expr::Or(_)))
}

pub(super) fn string(text: &str) -> String {
    let text = text.replace('\\', "\\\\").replace('"', "\\\"");
    format!("\"{}\"", crate::base::printable(&text))
}

impl Printer<'_> {
    pub(super) fn show(&self, expr: &Expr) -> String {
        self.bare(expr).0
    }

    pub(super) fn value(&self, value: i64, kind: Kind) -> String {
        match (kind, &self.file) {
            (Kind::Symbol, Some(file)) if !file.bare.contains(&value) => {
                string(self.problem.symbol(value))
            }
            (Kind::Measure(_), Some(_)) => value.to_string(),
            (Kind::Boolean, _) if !matches!(value, 0 | 1) => value.to_string(),
            _ => self.problem.show_value(value, kind),
        }
    }

    pub(super) fn set(&self, set: &Set, kind: Kind) -> String {
        match (set, kind.plain()) {
            (&Set::Range(low, high), Kind::Integer) => {
                format!("{}..{}", self.value(low, kind), self.value(high, kind))
            }
            _ => format!("{{{}}}", join(set.iter().map(|value| self.value(value, kind)))),
        }
    }

    pub(super) fn identifier(&self, name: &str) -> String {
        if self.file.is_some() && STATEMENTS.contains(&name) {
            format!("`{name}`")
        } else {
            identifier(name).into()
        }
    }

    fn variable(&self, var: VarId) -> String {
        let declared = self.problem.declaration(var);
        let indices: Vec<String> = declared
            .indices(var)
            .into_iter()
            .map(|(value, kind)| self.value(value, kind))
            .collect();
        let name = self.identifier(&declared.name);
        if indices.is_empty() { name } else { format!("{name}[{}]", indices.join(",")) }
    }

    /// The expression, in brackets if it binds less tightly than `least`.
    fn operand(&self, expr: &Expr, least: Level) -> String {
        match self.bare(expr) {
            (text, level) if level < least => format!("({text})"),
            (text, _) => text,
        }
    }

    /// A constant divisor of zero, or a constant index out of range, is an error in a model. With a variable
    /// in it, it is only undefined.
    fn deferred<'e>(&self, expr: &'e Expr, is_valid: impl Fn(i64) -> bool) -> Cow<'e, Expr> {
        let is_safe = || {
            !may_fold(expr) || (expr.scope().is_empty() && expr.evaluate(&[]).is_some_and(is_valid))
        };
        if self.file.is_none() || self.problem.variables() == 0 || is_safe() {
            return Cow::Borrowed(expr);
        }
        let truth = Expr::Var(0).compare(Comparison::Equal, Expr::Var(0));
        Cow::Owned(Expr::Sum([(1, expr.clone()), (0, truth)].into(), 0))
    }

    fn infix(&self, pair: [&Expr; 2], sign: &str, levels: [Level; 3]) -> (String, Level) {
        let [left, own, right] = levels;
        (format!("{} {sign} {}", self.operand(pair[0], left), self.operand(pair[1], right)), own)
    }

    fn chain(&self, list: &[Expr], word: &str, level: Level) -> (String, Level) {
        match list {
            [] => ((level == Level::And).to_string(), Level::Atom),
            [only] => self.bare(only),
            _ => (
                list.iter().map(|item| self.operand(item, level)).collect::<Vec<_>>().join(word),
                level,
            ),
        }
    }

    /// Whether `iff` and `xor` treat it as `=` and `!=` do, which they do not if it can be undefined.
    fn is_condition(&self, expr: &Expr) -> bool {
        self.problem.kind(expr) == Kind::Boolean
            && !matches!(expr, Expr::Const(..) | Expr::Element(_) | Expr::If(_))
    }

    fn bare(&self, expr: &Expr) -> (String, Level) {
        use Level::*;
        match expr {
            Expr::Const(value, kind) => {
                (self.value(*value, *kind), if *value < 0 { Sign } else { Atom })
            }
            Expr::Var(var) => (self.variable(*var), Atom),
            Expr::Sum(terms, constant) => self.sum(terms, *constant),
            Expr::Times(pair) => self.infix(pair.each_ref(), "*", [Product, Product, Sign]),
            Expr::Div(pair) | Expr::Mod(pair) => {
                let sign = if matches!(expr, Expr::Div(_)) { "div" } else { "mod" };
                let divisor = self.deferred(&pair[1], |value| value != 0);
                self.infix([&pair[0], &divisor], sign, [Product, Product, Sign])
            }
            Expr::Abs(inner) => (format!("abs({})", self.show(inner)), Atom),
            Expr::Min(list) => (self.call("min", list), Atom),
            Expr::Max(list) => (self.call("max", list), Atom),
            Expr::Element(element) => (self.element(element, false), Atom),
            Expr::If(parts) => {
                let (condition, then) =
                    (self.operand(&parts[0], Iff), self.operand(&parts[1], Iff));
                (format!("if {condition} then {then} else {}", self.show(&parts[2])), If)
            }
            Expr::Compare(comparison, pair) => {
                if let (
                    Comparison::Equal,
                    [Expr::Element(element), Expr::Const(1, Kind::Boolean)],
                ) = (comparison, &**pair)
                {
                    return (format!("{} = true", self.element(element, true)), Compare);
                }
                match (comparison, pair.iter().all(|side| self.is_condition(side))) {
                    (Comparison::Equal, true) => {
                        self.infix(pair.each_ref(), "iff", [Implies, Iff, Implies])
                    }
                    (Comparison::NotEqual, true) => {
                        self.infix(pair.each_ref(), "xor", [Xor, Xor, And])
                    }
                    _ => self.infix(pair.each_ref(), comparison.sign(), [Sum, Compare, Sum]),
                }
            }
            Expr::In(member) => (self.member(member, "in"), Compare),
            Expr::Not(inner) => match &**inner {
                // On an undefined value `not in` is false, like any comparison, and this negation is true.
                Expr::In(member) if member.0.is_total() => (self.member(member, "not in"), Compare),
                // `not a = b` would parse the same, but people misread it.
                Expr::Compare(..) | Expr::In(_) => (format!("not ({})", self.show(inner)), Not),
                _ => (format!("not {}", self.operand(inner, Not)), Not),
            },
            Expr::And(list) => self.chain(list, " and ", And),
            Expr::Or(list) => match &**list {
                [Expr::Not(premise), conclusion] if !matches!(conclusion, Expr::Not(_)) => {
                    self.infix([premise, conclusion], "implies", [Or, Implies, Implies])
                }
                _ => self.chain(list, " or ", Or),
            },
            Expr::Global(global) => self.global(global),
        }
    }

    fn member(&self, (item, set): &(Expr, Set), word: &str) -> String {
        format!(
            "{} {word} {}",
            self.operand(item, Level::Sum),
            self.set(set, self.problem.kind(item))
        )
    }

    fn sum(&self, terms: &[(i64, Expr)], constant: i64) -> (String, Level) {
        if let ([(1, only)], 0) = (terms, constant) {
            return self.bare(only);
        }
        let (mut text, mut level) = (String::new(), Level::Sum);
        for (place, (factor, term)) in terms.iter().enumerate() {
            text += [["", "-"], [" + ", " - "]][usize::from(place > 0)][usize::from(*factor < 0)];
            let (size, is_negated) = (factor.unsigned_abs(), place == 0 && *factor < 0);
            if size != 1 {
                text += &format!("{size} * ");
            }
            text += &self
                .operand(term, if size != 1 || is_negated { Level::Sign } else { Level::Product });
            if terms.len() == 1 && constant == 0 {
                level = if size == 1 { Level::Sign } else { Level::Product };
            }
        }
        if constant != 0 {
            text +=
                &format!(" {} {}", if constant < 0 { '-' } else { '+' }, constant.unsigned_abs());
        }
        (text, level)
    }
}

pub(super) fn join(items: impl IntoIterator<Item = String>) -> String {
    items.into_iter().collect::<Vec<_>>().join(", ")
}
