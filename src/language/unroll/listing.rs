//! `show`: the tables that an answer is printed as.

use std::sync::Arc;

use super::super::fault::{Fault, Outcome, Span};
use super::super::syntax::{Name, Node, Shown};
use super::super::term::Term;
use super::super::value::Value;
use super::Unroller;
use crate::base::quoted;
use crate::problem::model::{Cell, Element, Expr, Kind, ListedRow, Listing, Set};

impl From<Term> for Cell {
    fn from(Term { expr, kind }: Term) -> Self {
        Self { expr, kind }
    }
}

fn blank() -> Cell {
    let indices = vec![(Expr::integer(0), Set::Range(1, 1))];
    Cell {
        expr: Expr::Element(Box::new(Element { indices, items: [Expr::integer(0)].into() })),
        kind: Kind::Integer,
    }
}

fn row(cells: Vec<Cell>) -> ListedRow {
    ListedRow { present: Expr::boolean(true), order: Vec::new(), cells }
}

impl Unroller {
    pub(in super::super) fn listing(&mut self, name: &Name, shown: &Shown) -> Outcome<()> {
        let title = self.names.text(name.id).to_owned();
        if self.problem.presentation.listings.iter().any(|listing| listing.name == title) {
            return Err(Fault::new(&name.span, format!("{} is shown already", quoted(&title))));
        }
        let mut listing =
            Listing { name: title, headers: Vec::new(), rows: Vec::new(), is_grid: false };
        match shown {
            Shown::Value(node) => {
                self.resolve([node], &[], false)?;
                let value = self.value(node)?;
                self.has_room(value.leaves(), &node.span)?;
                self.lay_out(&value, &mut listing, &node.span)?;
            }
            Shown::Rows { columns, loops, order } => {
                self.resolve(columns.iter().map(|column| &column.1).chain(order), loops, false)?;
                for (place, (header, node)) in columns.iter().enumerate() {
                    if columns[..place].iter().any(|other| other.0 == *header) {
                        return Err(Fault::new(
                            &node.span,
                            format!("two columns are named {}", quoted(header)),
                        ));
                    }
                    listing.headers.push(self.header(header));
                }
                self.repeat(loops, Self::has_room, true, &mut |this, is_kept, present| {
                    let cells = columns
                        .iter()
                        .map(|column| this.shown_cell(&column.1))
                        .collect::<Outcome<_>>()?;
                    let order =
                        order.iter().map(|node| this.shown_cell(node)).collect::<Outcome<_>>()?;
                    let present = present.unwrap_or(Expr::boolean(true));
                    listing.rows.extend(is_kept.then_some(ListedRow { present, order, cells }));
                    Ok(())
                })?;
            }
        }
        Arc::make_mut(&mut self.problem.presentation).listings.push(listing);
        Ok(())
    }

    /// It keeps its spelling, whatever a table has.
    fn header(&mut self, text: &str) -> Cell {
        Term::of(self.problem.intern_apart(text), Kind::Symbol).into()
    }

    fn shown_cell(&mut self, node: &Node) -> Outcome<Cell> {
        match self.raw(node)? {
            Value::Cell(table, row, column) if table.text(row, column).is_empty() => Ok(blank()),
            value => {
                self.plain(value, &node.span).and_then(|value| self.as_cell(value, &node.span))
            }
        }
    }

    /// Several constants share a cell, as `split` reads them.
    fn as_cell(&mut self, value: Value, span: &Span) -> Outcome<Cell> {
        self.keep(&value, span)?;
        let Some(count) = value.len() else { return self.as_term(value, span).map(Cell::from) };
        self.work(count, span)?;
        let text = |place| {
            value.item(place).constant().map(|(value, kind)| self.problem.plain_text(value, kind))
        };
        let texts = (0..count).map(text).collect::<Option<Vec<_>>>().ok_or_else(|| {
            self.mismatch("a single value", &value, span)
                .help("give each its own row, with another `for` and an `if`")
        })?;
        Ok(if count == 0 { blank() } else { self.header(&texts.join(", ")) })
    }

    /// Two dimensions make a grid. Otherwise each value has a row, after its indices.
    fn lay_out(&mut self, value: &Value, listing: &mut Listing, span: &Span) -> Outcome<()> {
        let mut dimensions = Vec::new();
        if !self.is_rectangular(value, 0, value.depth(), &mut dimensions, span)?
            && value.leaves() > 0
        {
            let help = "name the columns: `show plan = {Job: j, Start: start[j]} for j in jobs`";
            return Err(Fault::new(span, "the rows of this list differ in shape").help(help));
        }
        listing.is_grid = dimensions.len() == 2;
        let across = listing.is_grid.then(|| dimensions.pop()).flatten();
        for (level, (set, kind)) in dimensions.iter().enumerate() {
            let is_its = |keys: &super::super::data::Keys| {
                keys.reason.is_none() && (&keys.set, keys.kind) == (set, *kind)
            };
            let title = self
                .tables
                .iter()
                .find(|table| is_its(table.keys()))
                .map(|table| table.title(0).to_owned());
            let plain =
                if dimensions.len() == 1 { "index".into() } else { format!("index {}", level + 1) };
            listing
                .headers
                .push(self.header(&title.filter(|title| !title.is_empty()).unwrap_or(plain)));
        }
        match &across {
            Some((set, kind)) => {
                listing.headers.extend(set.iter().map(|key| Cell::from(Term::of(key, *kind))))
            }
            None => listing.headers.push(self.header(&listing.name.clone())),
        }
        let mut terms = Vec::new();
        self.flatten(value, span, &mut terms)?;
        self.grow(terms.len() as u64 * (1 + dimensions.len() as u64), span)?;
        for (mut place, values) in
            (0..).zip(terms.chunks(across.map_or(1, |it| it.0.len().max(1) as usize)))
        {
            let index = |(set, kind): &(Set, Kind)| {
                let key = set.nth(place % set.len());
                place /= set.len();
                Term::of(key, *kind)
            };
            let indices = Vec::from_iter(dimensions.iter().rev().map(index));
            listing.rows.push(row(indices
                .into_iter()
                .rev()
                .chain(values.iter().cloned())
                .map(Cell::from)
                .collect()));
        }
        Ok(())
    }
}
