//! `in`: membership of a set, a range, a list, or the rows of a table.

use super::super::fault::{Fault, Outcome, Span};
use super::super::syntax::{Form, Node};
use super::super::term::Term;
use super::super::value::{List, Table, Value, are_comparable, common_kind};
use super::Unroller;
use super::collection::members;
use super::function::folded;
use super::logic::{Junction, clash, compared};
use super::pairing::Pairing;
use crate::base::counted;
use crate::problem::model::{Comparison, Expr, Global, Kind, Set, Unit};

impl Unroller {
    /// An undefined value is in nothing, so it needs a guard only if the test `is_negated`.
    pub(super) fn membership(
        &mut self,
        [left, right]: &[Node; 2],
        is_negated: bool,
        span: &Span,
    ) -> Outcome<Expr> {
        let member = self.value(left)?;
        if is_negated {
            self.need_whole(&member, span)?;
        }
        if let Form::Set(items) | Form::List(items) = &right.form
            && items.loops.is_empty()
        {
            items.nodes.iter().for_each(|node| self.warn_if_hidden(node, &member));
        }
        // Written out here, a set or a range may hold what a set elsewhere may not.
        let among = match &right.form {
            Form::Set(items) => self.list(items, &right.span)?,
            Form::Range(ends) if ends.len() == 2 => match self.ends(ends)? {
                [
                    Term { expr: Expr::Const(low, _), kind: one },
                    Term { expr: Expr::Const(high, _), kind: other },
                ] if one.unit() == Unit::ONE
                    && other.unit() == Unit::ONE
                    && !matches!(member, Value::Measure(..)) =>
                {
                    Value::Set(Set::Range(low, high), Kind::Integer)
                }
                [low, high] => {
                    for end in [&low, &high].into_iter().filter(|_| is_negated) {
                        self.need_whole(&end.clone().into(), span)?;
                    }
                    self.reuse(&member, span)?;
                    let member = self.as_quantity(member, &left.span)?;
                    let (all, _) = self.in_one_unit(vec![low, member, high], span)?;
                    let is_up_to = |pair: &[Expr]| {
                        compared(pair[0].clone(), Comparison::LessOrEqual, pair[1].clone())
                    };
                    return Ok(Junction::of(true, all.windows(2).map(is_up_to)));
                }
            },
            _ => self.value(right)?,
        };
        if among.len().is_none() {
            return Err(self.mismatch("a set or a list", &among, &right.span));
        }
        if member.len().is_some() && among.len() != Some(0) && among.depth() == 1 {
            return Err(self.mismatch("a single value", &member, &left.span).help(
                "repeat the rule, as in `x[i] in 1..3 for i in 1..n`; a table is a list of lists",
            ));
        }
        self.need_list(&among, span)?;
        self.is_among(member, &among, span)
    }

    fn is_among(&mut self, member: Value, among: &Value, span: &Span) -> Outcome<Expr> {
        if member.len().is_none() {
            if let Some((set, kind)) = members(among) {
                return self.is_in_set(member, set, kind, span);
            }
        } else if let Value::List(list) = among
            && member.depth() == 1
            && (0..member.leaves()).all(|place| !matches!(*member.item(place), Value::Measure(..)))
            && let Some(table) = list.table.get_or_init(|| table(list))
        {
            return self.is_in_table(&member, table, span);
        }
        let length = among.len().unwrap_or(0);
        self.work(length, span)?;
        self.has_room(length, span)?;
        self.need_whole(among, span)?;
        let mut any = Junction::new(false);
        for place in 0..length {
            self.reuse(&member, span)?;
            let option = match (&member, self.item(among, place, span)?) {
                (Value::One(_) | Value::Measure(..), Value::Set(set, kind)) => {
                    self.is_in_set(member.clone(), set, kind, span)?
                }
                (_, item) => {
                    if let (Some(wanted), Some(found)) = (member.len(), item.len())
                        && wanted != found
                    {
                        return Err(wrong_width(wanted as usize, found as usize, span));
                    }
                    self.grow(member.leaves(), span)?;
                    self.compare((member.clone(), span), Comparison::Equal, (item, span))?
                }
            };
            any.push(option);
        }
        Ok(any.finish())
    }

    fn is_in_set(&mut self, member: Value, set: Set, kind: Kind, span: &Span) -> Outcome<Expr> {
        let Term { expr: member, kind: own } = self.as_term(member, span)?;
        if own.unit() != kind.unit() && set.len() > 0 {
            return self.is_in_steps(Term { expr: member, kind: own }, set, kind, span);
        }
        self.meet_set(std::slice::from_ref(&member), &set, kind, span);
        match member {
            _ if set.len() == 0 => Ok(Expr::boolean(false)),
            _ if !are_comparable(own, kind) && self.has_no_value(&member) => {
                Ok(Expr::boolean(false))
            }
            _ if !are_comparable(own, kind) => Err(clash(own, kind, span)),
            Expr::Const(value, _) => Ok(Expr::boolean(set.contains(value))),
            _ => Ok(Expr::In(Box::new((member, set)))),
        }
    }

    /// The same where the two count in different steps.
    fn is_in_steps(&mut self, member: Term, set: Set, kind: Kind, span: &Span) -> Outcome<Expr> {
        set.bounds()
            .map_or(Ok(()), |(_, last)| self.check_uncut(kind.unit().of(last), &member, span))?;
        self.has_room(set.len(), span)?;
        self.work(set.len(), span)?;
        let terms = set.iter().map(|value| Term::of(value, kind));
        let (mut all, _) = self.in_one_unit(terms.chain([member]).collect(), span)?;
        let member = all.pop().unwrap_or(Expr::integer(0));
        let set: Set = all.iter().filter_map(|value| value.evaluate(&[])).collect();
        Ok(match member {
            Expr::Const(value, _) => Expr::boolean(set.contains(value)),
            _ => Expr::In(Box::new((member, set))),
        })
    }

    fn is_in_table(&mut self, member: &Value, table: &Table, span: &Span) -> Outcome<Expr> {
        let mut scope = Vec::new();
        let member =
            self.arranged(table.keys.as_ref(), member.clone(), Pairing::AnyThings, span)?;
        self.flatten(&member, span, &mut scope)?;
        let scope = Vec::from_iter(scope.into_iter().map(|term| term.expr));
        if scope.len() != table.kinds.len() {
            return Err(wrong_width(scope.len(), table.kinds.len(), span));
        }
        for ((expr, &kind), symbols) in scope.iter().zip(&table.kinds).zip(&table.symbols) {
            self.meet_set(std::slice::from_ref(expr), symbols, kind, span);
            let own = self.problem.kind(expr);
            if !are_comparable(own, kind) && !self.has_no_value(expr) {
                return Err(clash(own, kind, span));
            }
        }
        if scope.iter().all(|expr| matches!(expr, Expr::Const(..))) {
            // A row is compared far faster than a step is taken.
            self.work(table.rows.len() as u64 / 32, span)?;
        }
        Ok(folded(Global::Table { scope, rows: table.rows.clone() }))
    }
}

fn wrong_width(wanted: usize, found: usize, span: &Span) -> Fault {
    let wanted = counted(wanted, "value");
    Fault::new(span, format!("this looks for {wanted} in a table with a row of {found}"))
}

/// The list as a table, if its rows are constant, alike and not empty.
fn table(list: &List) -> Option<Table> {
    let (mut kinds, mut rows) = (Vec::new(), Vec::new());
    let size = (list.items.len() as u64).saturating_mul(list.items.first()?.len()?);
    if size == 0 || size > crate::base::limits::MODEL_PARTS {
        return None;
    }
    let keys = list.items[0].keys();
    for row in &list.items {
        if row.keys() != keys {
            return None;
        }
        let Value::List(row) = row else { return None };
        if kinds.is_empty() {
            kinds = row.items.iter().map(|item| Some(item.constant()?.1)).collect::<Option<_>>()?;
        }
        if row.items.len() != kinds.len() {
            return None;
        }
        for (item, column) in row.items.iter().zip(&mut kinds) {
            let (value, kind) = item.constant().filter(|it| it.1 == it.1.plain())?;
            *column = common_kind(*column, kind)?;
            rows.push(value);
        }
    }
    let symbols = |(column, &kind): (usize, &Kind)| {
        let cells = rows[column..].iter().step_by(kinds.len());
        cells.copied().take_while(|_| kind == Kind::Symbol).collect()
    };
    let symbols = kinds.iter().enumerate().map(symbols).collect();
    Some(Table { kinds, rows: rows.into(), keys, symbols })
}
