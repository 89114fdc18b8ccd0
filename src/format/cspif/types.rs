//! What each of the applet's types of constraint means.

use rustc_hash::FxHashMap;

use super::{spelling, table};
use crate::base::{limits, quoted};
use crate::problem::model::{Comparison, Expr, Global, Kind, Problem, VarId};

/// Any type but `Custom`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
pub(super) enum Type {
    Equals,
    LessThan,
    GreaterThan,
    And,
    Or,
    XOr,
    Implies,
    True,
    False,
    Queens(i64),
    Crossword(i64, i64),
}

impl Type {
    /// Those without arguments, the likelier first where two can mean the same.
    pub(super) const PLAIN: [Self; 9] = [
        Self::XOr,
        Self::And,
        Self::Or,
        Self::Implies,
        Self::True,
        Self::False,
        Self::Equals,
        Self::LessThan,
        Self::GreaterThan,
    ];

    pub(super) fn name(self) -> &'static str {
        self.into()
    }

    pub(super) fn arguments(self) -> Vec<i64> {
        match self {
            Self::Queens(distance) => vec![distance],
            Self::Crossword(first, second) => vec![first, second],
            _ => Vec::new(),
        }
    }
}

/// A type over some variables, of which there is at least one.
pub(super) struct Typed<'a> {
    pub(super) problem: &'a Problem,
    pub(super) kind: Type,
    pub(super) complement: bool,
    pub(super) scope: &'a [VarId],
}

fn all(mut parts: Vec<Expr>) -> Expr {
    if parts.len() == 1 { parts.remove(0) } else { Expr::And(parts.into()) }
}

fn negation(expr: Expr) -> Expr {
    use Comparison::*;
    match expr {
        Expr::Compare(Equal, pair) => Expr::Compare(NotEqual, pair),
        Expr::Compare(NotEqual, pair) => Expr::Compare(Equal, pair),
        Expr::Compare(Less, pair) => Expr::Compare(GreaterOrEqual, pair),
        Expr::Compare(Greater, pair) => Expr::Compare(LessOrEqual, pair),
        other => other.negated(),
    }
}

fn number(word: &str) -> Option<f64> {
    word.parse().ok().filter(|number: &f64| number.is_finite())
}

impl Typed<'_> {
    fn are_all(&self, kind: Kind) -> bool {
        self.scope.iter().all(|&var| self.problem.declaration(var).kind == kind)
    }

    /// Whether some two symbols differ only in case, which `Equals` ignores and `=` does not.
    fn case_matters(&self) -> bool {
        let mut seen = FxHashMap::default();
        let mut values = self.scope.iter().flat_map(|&var| self.problem.domain(var).iter());
        values.any(|value| {
            *seen.entry(self.problem.symbol(value).to_lowercase()).or_insert(value) != value
        })
    }

    /// The constraint in a model's own operators, if they can say it. It mentions each variable, in order.
    pub(super) fn expression(&self) -> Option<Expr> {
        use Comparison::*;
        let vars = || self.scope.iter().map(|&var| Expr::Var(var));
        let chain = |comparison| {
            all(vars().zip(vars().skip(1)).map(|(a, b)| a.compare(comparison, b)).collect())
        };
        let constant = |holds: bool| {
            Some(if holds == self.complement {
                Global::Table { scope: vars().collect(), rows: [].into() }.into()
            } else {
                all(vars().map(|var| var.clone().compare(Equal, var)).collect())
            })
        };
        let (integers, booleans) = (self.are_all(Kind::Integer), self.are_all(Kind::Boolean));
        let count = self.scope.len();
        let expr = match self.kind {
            Type::False | Type::Queens(0) => return constant(false),
            Type::True | Type::Crossword(0, _) | Type::Crossword(_, 0) => return constant(true),
            Type::Equals | Type::LessThan | Type::GreaterThan | Type::Queens(_) if count == 1 => {
                return constant(true);
            }
            Type::Equals if integers || booleans => chain(Equal),
            Type::Equals if self.are_all(Kind::Symbol) && !self.case_matters() => chain(Equal),
            Type::LessThan if integers || booleans => chain(Less),
            Type::GreaterThan if integers || booleans => chain(Greater),
            Type::And if booleans => all(vars().collect()),
            Type::Or | Type::XOr | Type::Implies if booleans && count == 1 => all(vars().collect()),
            Type::Or if booleans => Expr::Or(vars().collect()),
            Type::XOr if booleans && count == 2 => chain(NotEqual),
            Type::XOr if booleans => {
                Expr::sum(vars().map(|var| (1, var)))?.compare(Equal, Expr::integer(1))
            }
            Type::Implies if booleans => Expr::Or(
                vars().take(count - 1).map(Expr::negated).chain(vars().next_back()).collect(),
            ),
            Type::Queens(step) if integers && (count as u64).pow(2) <= limits::SPELT_OUT => {
                let mut parts = Vec::new();
                for (place, a) in vars().enumerate() {
                    for (b, rows) in vars().skip(place + 1).zip(1..) {
                        let gap =
                            Expr::Abs(Box::new(Expr::sum([(1, a.clone()), (-1, b.clone())])?));
                        parts.push(a.clone().compare(NotEqual, b));
                        parts.push(gap.compare(NotEqual, Expr::integer(step.checked_mul(rows)?)));
                    }
                }
                all(parts)
            }
            _ => return None,
        };
        Some(if self.complement { negation(expr) } else { expr })
    }

    /// Decides a row of the table from the spelling of its values, as the applet does.
    pub(super) fn test(&self) -> Result<impl Fn(&[u64]) -> bool, String> {
        let spell = |&var: &VarId| -> Vec<String> {
            let declared = self.problem.declaration(var);
            declared
                .domain
                .iter()
                .map(|value| spelling(self.problem, value, declared.kind))
                .collect()
        };
        let words: Vec<Vec<String>> = self.scope.iter().map(spell).collect();
        let is_true = |word: &str| word.eq_ignore_ascii_case("true");
        let misfit = words.iter().flatten().find_map(|word| match self.kind {
            Type::And | Type::Or | Type::XOr | Type::Implies => (!is_true(word)
                && !word.eq_ignore_ascii_case("false"))
            .then_some(("`true` or `false`", word)),
            Type::Queens(_) => number(word).is_none().then_some(("numbers", word)),
            _ => None,
        });
        if let Some((wanted, word)) = misfit {
            return Err(format!(
                "{} needs values that are {wanted}, and {} is not",
                self.kind.name(),
                quoted(word)
            ));
        }
        let is_numeric = words.iter().flatten().all(|word| number(word).is_some());
        let less = move |a: &str, b: &str| if is_numeric { number(a) < number(b) } else { a < b };
        let (kind, complement) = (self.kind, self.complement);
        Ok(move |places: &[u64]| {
            let row: Vec<&str> =
                words.iter().zip(places).map(|(words, &at)| &*words[at as usize]).collect();
            let trues = || row.iter().filter(|word| is_true(word)).count();
            let holds = match kind {
                Type::True => true,
                Type::False => false,
                Type::Equals => row.is_sorted_by(|a, b| a.to_lowercase() == b.to_lowercase()),
                Type::LessThan => row.is_sorted_by(|a, b| less(a, b)),
                Type::GreaterThan => row.is_sorted_by(|a, b| less(b, a)),
                Type::And => trues() == row.len(),
                Type::Or => trues() > 0,
                Type::XOr => trues() == 1,
                Type::Implies => is_true(row[row.len() - 1]) || trues() < row.len() - 1,
                Type::Queens(step) => (0..row.len()).all(|j| {
                    (0..j).all(|i| {
                        let gap = number(row[i]).zip(number(row[j])).map(|(a, b)| (a - b).abs());
                        gap != Some(0.0) && gap != Some(step as f64 * (j - i) as f64)
                    })
                }),
                Type::Crossword(i, j) => {
                    let letter = |word: usize, at: i64| row.get(word)?.chars().nth(at as usize - 1);
                    letter(0, i).is_some() && letter(0, i) == letter(1, j)
                }
            };
            holds != complement
        })
    }

    pub(super) fn table(&self) -> Result<Expr, String> {
        Ok(table(self.problem, self.scope, self.test()?))
    }

    /// The constraint in words, for when it is held as a table.
    pub(super) fn text(&self) -> String {
        let names: Vec<String> = self.scope.iter().map(|&var| self.problem.name(var)).collect();
        let text = match (self.kind, &names[..]) {
            (Type::Equals, _) => names.join(" = "),
            (Type::LessThan, _) => names.join(" < "),
            (Type::GreaterThan, _) => names.join(" > "),
            (Type::Crossword(i, j), [a, b]) => format!("letter {i} of {a} = letter {j} of {b}"),
            (kind, _) => format!("{}({})", kind.name(), names.join(", ")),
        };
        if self.complement { format!("not ({text})") } else { text }
    }
}
