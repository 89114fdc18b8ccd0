//! The functions on text, cells and headers: `letter`, `blank`, `split` and `columns`.

use super::super::data::{Table, is_code};
use super::super::fault::{Fault, Outcome, Span};
use super::super::syntax::Node;
use super::super::term::Term;
use super::super::value::Value;
use super::Unroller;
use super::logic::Junction;
use crate::base::{quoted, workbook};
use crate::problem::model::written::Conventions;
use crate::problem::model::{Element, Expr, Kind, Unit};

impl Unroller {
    /// `letter(word, i)`, from 1. It is undefined for a word that is too short.
    pub(super) fn letter(&mut self, [word, place]: [&Node; 2], span: &Span) -> Outcome<Value> {
        let (word, place) = (self.single(word)?, self.quantity(place)?);
        let place = self.fixed(place, "the place of a letter", span)?;
        let place =
            usize::try_from(place.steps).ok().filter(|&it| it > 0 && place.unit == Unit::ONE);
        let place = place.ok_or_else(|| Fault::new(span, "letters count from 1"))?;
        let (words, mut keys, mut items) = (self.possible(&word, span)?, Vec::new(), Vec::new());
        self.grow(words.len(), span)?;
        for value in words.iter() {
            if let Some(letter) = self.problem.plain_text(value, word.kind).chars().nth(place - 1) {
                keys.push(value);
                items.push(Expr::Const(self.problem.intern(&letter.to_string()), Kind::Symbol));
            }
        }
        // An element needs an item, for its kind.
        if items.is_empty() {
            keys.push(words.bounds().map_or(0, |(_, last)| last + 1));
            items.push(Expr::Const(self.problem.intern("?"), Kind::Symbol));
        } else if word.constant().is_some() {
            return Ok(Value::One(items.remove(0)));
        }
        let indices = vec![(word.expr, keys.into_iter().collect())];
        Ok(Value::One(Expr::Element(Box::new(Element { indices, items: items.into() }))))
    }

    /// `blank(x)`: an empty cell, or a value that is undefined.
    pub(super) fn is_blank(&mut self, node: &Node) -> Outcome<Expr> {
        let value = match self.raw(node)? {
            Value::Cell(table, row, column) => {
                return Ok(Expr::boolean(table.text(row, column).is_empty()));
            }
            other => self.plain(other, &node.span)?,
        };
        let expr = match self.as_term(value, &node.span)?.expr {
            // A Boolean cell that variables choose is compared with true.
            Expr::Compare(_, pair)
                if matches!(pair[..], [Expr::Element(_), Expr::Const(_, Kind::Boolean)]) =>
            {
                pair[0].clone()
            }
            other => other,
        };
        let mut all = Junction::new(true);
        self.problem.definedness(&expr).into_iter().for_each(|condition| _ = all.push(condition));
        Ok(all.finish().negated())
    }

    /// `split(cell)`: the set of the values in it.
    pub(super) fn split(&mut self, node: &Node) -> Outcome<Value> {
        let (text, table, is_text) = match self.raw(node)? {
            Value::Cell(table, row, column) => {
                (table.text(row, column).to_owned(), Some(table.clone()), table.is_text(column))
            }
            Value::One(Expr::Const(symbol, Kind::Symbol)) => {
                (self.problem.symbol(symbol).to_owned(), None, false)
            }
            other => return Err(self.mismatch("a cell of a table", &other, &node.span)),
        };
        let groups =
            Vec::from_iter(text.split([';', '|', '\n', workbook::LINE_BREAK]).map(str::trim));
        // In `1,5; 2,5` the commas are decimal marks.
        let are_values =
            groups.len() > 1 && groups.iter().all(|it| Conventions::default().read(it) != Ok(None));
        let parts = groups
            .iter()
            .flat_map(|group| group.split(move |c| c == ',' && !are_values))
            .map(str::trim);
        self.set_of_texts(
            parts.filter(|part| !part.is_empty()),
            table.as_deref(),
            is_text,
            &node.span,
        )
    }

    /// `columns(table)`: the set of its headers after the first.
    pub(super) fn headers(&mut self, node: &Node) -> Outcome<Value> {
        match self.raw(node)? {
            Value::Table(table) => self.set_of_texts(
                (1..table.width()).map(|it| table.title(it)),
                Some(&table),
                false,
                &node.span,
            ),
            other => Err(self.mismatch("a table", &other, &node.span)),
        }
    }

    /// Numbers or dates if all are, and otherwise symbols.
    fn set_of_texts<'a>(
        &mut self,
        texts: impl Iterator<Item = &'a str> + Clone,
        table: Option<&Table>,
        is_text: bool,
        span: &Span,
    ) -> Outcome<Value> {
        let own = Conventions::default().informed(texts.clone());
        let read = |text| table.map_or(own.read(text), |table| table.quantity(text, own));
        let terms: Vec<Term> = if !is_text
            && texts.clone().all(|text| read(text) != Ok(None) && !is_code(text))
        {
            let doubt = |text| {
                let help = "end the `table` line `with day first`, `month first`, `decimal comma` or `decimal point`";
                Fault::new(span, format!("{} can be read in two ways", quoted(text))).help(help)
            };
            texts
                .map(|text| read(text).ok().flatten().map(Term::from).ok_or_else(|| doubt(text)))
                .collect::<Outcome<_>>()?
        } else {
            texts.map(|text| Term::of(self.problem.intern_loosely(text), Kind::Symbol)).collect()
        };
        self.grow(terms.len() as u64, span)?;
        let (items, kind) = self.unified(terms, span)?;
        Ok(Value::Set(items.iter().filter_map(|item| item.evaluate(&[])).collect(), kind))
    }
}
