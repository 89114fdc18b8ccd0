//! What a problem's goals come to, in their order.

use super::{Comparison, Expr, Objective, Problem, Quantity, Sense, Sort, Unit};

impl Sense {
    /// Turns a goal's value into a cost, which is better when it is less, and back.
    pub(crate) fn sign(self) -> i64 {
        if self == Self::Minimize { 1 } else { -1 }
    }
}

impl Unit {
    /// The unit of a difference of its values, such as the weight of a wish.
    pub(crate) fn amount(self) -> Self {
        if self.sort == Sort::Number { self } else { self.with_sort(Sort::Duration) }
    }
}

impl Objective {
    /// The condition that it beats this value, or with `may_tie` equals it.
    pub(crate) fn beats(&self, value: i64, may_tie: bool) -> Expr {
        let comparison = match (self.sense, may_tie) {
            (Sense::Minimize, false) => Comparison::Less,
            (Sense::Minimize, true) => Comparison::LessOrEqual,
            (Sense::Maximize, false) => Comparison::Greater,
            (Sense::Maximize, true) => Comparison::GreaterOrEqual,
        };
        self.expr.clone().compare(comparison, Expr::integer(value))
    }
}

impl Problem {
    /// The objective worsened by the broken wishes, as one expression. `None` if there is neither,
    /// or on an overflow.
    pub(crate) fn first_goal(&self) -> Option<Objective> {
        let (sense, objective) = (self.sense()?, self.objective());
        let wishes = (self.rules().iter())
            .filter_map(|rule| Some((sense.sign() * rule.weight?, rule.expr.clone().negated())));
        let expr = Expr::sum(objective.map(|it| (1, it.expr.clone())).into_iter().chain(wishes))?;
        let line = objective.map_or(0, |objective| objective.line);
        Some(Objective { sense, expr, kind: self.score_kind(), line })
    }

    /// The value of each goal, as far as they are defined.
    pub(crate) fn scores(&self, values: &[i64]) -> Vec<Quantity> {
        let first = self.score(values).map(|score| self.score_kind().unit().of(score));
        let later = |goal: &Objective| Some(goal.kind.unit().of(goal.expr.evaluate(values)?));
        let all = [first].into_iter().chain(self.later_goals().iter().map(later));
        all.map_while(|score| score).collect()
    }

    /// The scores as costs: of two solutions, the better has the lesser list.
    pub(crate) fn costs(&self, values: &[i64]) -> Vec<i64> {
        let senses = self.sense().into_iter().chain(self.later_goals().iter().map(|it| it.sense));
        senses.zip(self.scores(values)).map(|(sense, score)| sense.sign() * score.steps).collect()
    }
}

/// `23, then 1`.
pub(crate) fn in_order(scores: &[Quantity]) -> String {
    Vec::from_iter(scores.iter().map(Quantity::to_string)).join(", then ")
}
