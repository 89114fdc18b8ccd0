//! Looks up the rows, columns and cells of tables.

use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::super::data::Table;
use super::super::fault::{Fault, Outcome, Span, suggestion};
use super::super::syntax::{ColumnRule, Form, Name, Node, Reading};
use super::super::term::Term;
use super::super::value::{Keying, Value};
use super::Unroller;
use super::logic::chosen;
use crate::base::quoted;
use crate::problem::model::{Element, Expr, Kind, Set};

/// So many missing keys are compared with so many spare names.
const NEAR_MISSES: usize = 20;

/// The cell that was read last, and where in the model, so that a fault can name it.
pub(super) struct LastCell {
    table: Rc<Table>,
    row: usize,
    column: usize,
    span: Span,
}

/// Cells that variables choose among, kept so that all uses share them.
pub(super) struct Choice {
    table: Rc<Table>,
    sets: [(Set, Kind); 2],
    items: Arc<[Expr]>,
    kind: Kind,
}

/// Along one side of a table: an index, and each of its values that the table has, with its place.
struct Side {
    index: Term,
    places: Vec<(i64, usize)>,
}

impl Unroller {
    /// Applies what follows `with`, and makes the table ready for use.
    pub(in super::super) fn adopt(
        &mut self,
        table: Table,
        rules: &[(Name, ColumnRule)],
    ) -> Outcome<Value> {
        let (table, mut checks) = (Rc::new(table), Vec::new());
        for (name, rule) in rules {
            let column = self.column_named(&table, name)?;
            match rule {
                ColumnRule::As(reading) => table.read_as(column, *reading),
                ColumnRule::In(node) => {
                    self.check_definition(node)?;
                    let among = self.raw(node)?;
                    let set = self
                        .plain(among.clone(), &node.span)
                        .and_then(|it| self.set_of(&it, false, &node.span))?;
                    (set.1 == Kind::Symbol).then(|| table.read_as(column, Reading::Text));
                    checks.push((column, among, set, &node.span));
                }
            }
        }
        table.choose_keys(&mut self.problem)?;
        for (column, among, (set, kind), span) in checks {
            for row in (0..table.len()).filter(|&row| !table.text(row, column).is_empty()) {
                let term = self.cell(&table, row, column, span)?;
                if self.place_in(&term, &set, kind).is_none() {
                    return Err(self.unknown_key(&term, &among, span));
                }
            }
        }
        self.tables.push(table.clone());
        Ok(Value::Table(table))
    }

    fn column_named(&self, table: &Table, name: &Name) -> Outcome<usize> {
        let text = self.names.text(name.id);
        table.find(text)?.ok_or_else(|| table.missing(text, &name.span))
    }

    /// A value as most places take it: a row stands for its key, and a table for the set of those.
    pub(super) fn plain(&mut self, value: Value, span: &Span) -> Outcome<Value> {
        Ok(match value {
            Value::Table(table) => Value::Set(table.keys().set.clone(), table.keys().kind),
            Value::Row(table, row) => {
                let key = Term::of(table.keys().set.nth(row as u64), table.keys().kind);
                self.last_cell = Some(LastCell { table, row, column: 0, span: span.clone() });
                key.into()
            }
            Value::Cell(table, row, column) => self.cell(&table, row, column, span)?.into(),
            Value::Function(_) => {
                return Err(Fault::new(span, "this is a function")
                    .help("give it its arguments, as in `f(x)`"));
            }
            other => other,
        })
    }

    fn cell(&mut self, table: &Rc<Table>, row: usize, column: usize, span: &Span) -> Outcome<Term> {
        let read = table.column(column, &mut self.problem)?;
        let value = read.values[row].ok_or_else(|| {
            let help = "fill it in, or have the model ask first, as in `if blank(r.cost) then 0 else r.cost`";
            table.at(row, column, "the model needs a value here, but the cell is blank").with_help(help)
        })?;
        self.last_cell = Some(LastCell { table: table.clone(), row, column, span: span.clone() });
        Ok(Term::of(value, read.kind))
    }

    /// Adds the cell that a fault is about, if it is about one.
    pub(in super::super) fn with_cell(&self, fault: Fault) -> Fault {
        match &self.last_cell {
            Some(last)
                if fault.span().start <= last.span.start && last.span.end <= fault.span().end =>
            {
                fault.noting(|| format!("see {}", last.table.cite(last.row, last.column)))
            }
            _ => fault,
        }
    }

    /// The fault of a constant that is no key of a table or an array. It points at the cell that it came from.
    pub(super) fn unknown_key(&self, key: &Term, of: &Value, span: &Span) -> Fault {
        let text = self.problem.plain_text(key.constant().unwrap_or(0), key.kind);
        let (set, kind) = match of {
            Value::Set(set, kind) => (set.clone(), *kind),
            _ => of.index().unwrap_or((Set::Range(1, 0), Kind::Integer)),
        };
        let table = if let Value::Table(table) = of { Some(table) } else { None };
        let table = table.or_else(|| {
            self.tables.iter().find(|table| (&table.keys().set, table.keys().kind) == (&set, kind))
        });
        let keys = Value::Set(set.clone(), kind);
        let message = match table {
            Some(table) => format!("{} is not in the table {}", quoted(&text), quoted(&table.name)),
            None => format!("{} is not one of {}", quoted(&text), self.shown(&keys)),
        };
        let names =
            set.iter().take_while(|_| kind == Kind::Symbol).map(|it| self.problem.symbol(it));
        let help = (table.and_then(|table| table.keys().reason.clone()))
            .or_else(|| suggestion(&text, names))
            .or_else(|| table.map(|_| format!("it has {}", self.shown(&keys))));
        self.at_its_cell(key, &message, span).perhaps(help)
    }

    fn at_its_cell(&self, key: &Term, message: &str, span: &Span) -> Fault {
        match self.last_cell.as_ref().filter(|_| self.is_from_cell(key)) {
            Some(last) => last.table.at(last.row, last.column, message).into(),
            None => Fault::new(span, message),
        }
    }

    pub(super) fn is_from_cell(&self, key: &Term) -> bool {
        self.last_cell.as_ref().is_some_and(|last| {
            let own = last.table.known(last.row, last.column);
            let row = (last.column == 0)
                .then(|| (last.table.keys().set.nth(last.row as u64), last.table.keys().kind));
            [own, row].contains(&key.constant().map(|value| (value, key.kind)))
        })
    }

    /// One file may hold as numbers what another, beside `Depot`, holds as text.
    fn place_in(&self, key: &Term, set: &Set, kind: Kind) -> Option<usize> {
        let value = match (key.kind, kind) {
            (own, _) if own == kind => key.constant(),
            (_, Kind::Symbol) => {
                self.problem.symbol_spelt(&self.problem.plain_text(key.constant()?, key.kind))
            }
            _ => {
                let key = self
                    .spelt_out(key.clone(), &(0..0))
                    .ok()
                    .filter(|it| it.kind != Kind::Symbol)?;
                self.fitted(key, kind, &(0..0)).ok()??.constant()
            }
        };
        set.position(value?).map(|place| place as usize)
    }

    fn row_of(&self, table: &Table, key: &Term) -> Option<usize> {
        self.place_in(key, &table.keys().set, table.keys().kind)
    }

    fn column_of(&self, table: &Table, key: &Term) -> Outcome<Option<usize>> {
        let Some(value) = key.constant() else { return Ok(None) };
        match key.kind {
            Kind::Symbol => table.find_key(self.problem.symbol(value)),
            kind => Ok(table
                .find_key(&self.problem.plain_text(value, kind))?
                .or_else(|| table.find_quantity(kind.unit().of(value)))),
        }
    }

    /// Whether some key is in both tables, so that a key alone does not say which is meant.
    fn overlap(&mut self, one: &Rc<Table>, other: &Rc<Table>) -> bool {
        let pair = (one.name.clone(), other.name.clone());
        let (keys, known) = (one.keys(), self.overlaps.get(&pair).copied());
        let is_shared = |key| self.row_of(other, &Term::of(key, keys.kind)).is_some();
        let overlap = known.unwrap_or_else(|| keys.set.iter().any(is_shared));
        *self.overlaps.entry(pair).or_insert(overlap)
    }

    /// A value that the table lacks is never chosen, which is a slip if a spare name is much like it.
    fn side<'a>(
        &mut self,
        index: Term,
        places: Vec<(i64, usize)>,
        values: &Set,
        names: impl Iterator<Item = (usize, &'a str)>,
        span: &Span,
    ) -> Side {
        if index.kind == Kind::Symbol && (places.len() as u64) < values.len() {
            let (found, used): (FxHashSet<_>, FxHashSet<_>) = places.iter().copied().unzip();
            let spare = Vec::from_iter(names.filter(|it| !used.contains(&it.0)).take(NEAR_MISSES));
            let warning = values
                .iter()
                .filter(|it| !found.contains(it))
                .take(NEAR_MISSES)
                .find_map(|value| {
                    let text = self.problem.symbol(value);
                    let help = suggestion(text, spare.iter().map(|it| it.1))?;
                    Some(
                        Fault::new(
                            span,
                            format!("{} is not in the table, so it is never chosen", quoted(text)),
                        )
                        .help(help),
                    )
                });
            warning.into_iter().for_each(|it| self.warn(it));
        }
        Side { index, places }
    }

    /// `base.name`. A key stands for its row, unless two tables with that column share keys.
    pub(super) fn field(&mut self, base: &Node, name: &Name, span: &Span) -> Outcome<Value> {
        let value = match &base.form {
            Form::Index(inner, indices) if indices.len() == 1 => match self.raw(inner)? {
                Value::Table(table) => {
                    let key = self.single(&indices[0])?;
                    return self.field_at(&table, key, name, &indices[0].span);
                }
                other => self.index_into(other, inner, indices, &base.span)?,
            },
            _ => self.raw(base)?,
        };
        let key = match value {
            Value::Row(table, row) => {
                return Ok(Value::Cell(table.clone(), row, self.column_named(&table, name)?));
            }
            Value::Table(table) => {
                let column = self.column_named(&table, name)?;
                if let Some(known) = self.columns.get(&(table.name.clone(), column)) {
                    return Ok(known.clone());
                }
                self.grow(table.len() as u64, span)?;
                let cells = (0..table.len())
                    .map(|row| self.cell(&table, row, column, span).map(Value::from));
                let keys = (table.keys().set.clone(), table.keys().kind);
                let list = Value::indexed(cells.collect::<Outcome<_>>()?, keys, Keying::Keys);
                self.columns.insert((table.name.clone(), column), list.clone());
                return Ok(list);
            }
            other => self.plain(other, &base.span)?,
        };
        let key = self
            .as_term(key.clone(), &base.span)
            .map_err(|_| self.mismatch("a row of a table", &key, &base.span))?;
        let (text, keys) = (self.names.text(name.id), self.possible(&key, &base.span)?);
        let has_column = |table: &&Rc<Table>| {
            table.keys().reason.is_none() && table.find(text).is_ok_and(|it| it.is_some())
        };
        let has_key = |table: &&Rc<Table>| {
            keys.iter().any(|it| self.row_of(table, &Term::of(it, key.kind)).is_some())
        };
        let mut tables = Vec::from_iter(self.tables.iter().filter(has_column).cloned());
        tables.sort_by_cached_key(|table| !has_key(&table));
        let Some((table, others)) = tables.split_first() else {
            let known =
                self.tables.iter().find(has_key).map(|table| table.missing(text, &name.span));
            return Err(
                known.unwrap_or_else(|| self.mismatch("a row of a table", &key.into(), &base.span))
            );
        };
        let (text, rival) = (text.to_owned(), others.iter().find(has_key));
        if let Some(other) =
            rival.or_else(|| others.iter().find(|other| self.overlap(table, other)))
        {
            let [one, other] = [table, other].map(|it| quoted(&it.name));
            let message = format!("both {one} and {other} have the column {}", quoted(&text));
            return Err(Fault::new(span, message)
                .help(format!("say which, as in `{}[key].{text}`", table.name)));
        }
        self.field_at(table, key, name, &base.span)
    }

    fn field_at(
        &mut self,
        table: &Rc<Table>,
        key: Term,
        name: &Name,
        span: &Span,
    ) -> Outcome<Value> {
        let column = Side { index: Term::of(0, Kind::Integer), places: Vec::new() };
        let column = Side { places: vec![(0, self.column_named(table, name)?)], ..column };
        let row = self.rows_for(table, key, span)?;
        self.cells(table, row, column, span)
    }

    /// `table[row]`, `table[row, column]` or `row[column]`.
    pub(super) fn look_up(&mut self, value: Value, nodes: &[Node], span: &Span) -> Outcome<Value> {
        let (table, row, rest) = match value {
            Value::Row(table, row) => {
                (table, Side { index: Term::of(0, Kind::Integer), places: vec![(0, row)] }, nodes)
            }
            Value::Table(table) => {
                let row = self
                    .single(&nodes[0])
                    .and_then(|key| self.rows_for(&table, key, &nodes[0].span))?;
                (table, row, &nodes[1..])
            }
            other => return Err(self.mismatch("a table", &other, span)),
        };
        match rest {
            [] if row.index.constant().is_some() => Ok(Value::Row(table, row.places[0].1)),
            [] => Err(Fault::new(span, "a variable chooses a cell, and not a whole row")
                .help("name the column too, as in `vans[v].capacity`")),
            [node] => {
                let column =
                    self.single(node).and_then(|key| self.columns_for(&table, key, &node.span))?;
                self.cells(&table, row, column, span)
            }
            [_, extra, ..] => Err(Fault::new(
                &extra.span,
                "there is one index too many: a table has rows and columns",
            )),
        }
    }

    /// The values that an index may have.
    pub(super) fn possible(&self, index: &Term, span: &Span) -> Outcome<Set> {
        fn constants(expr: &Expr, unroller: &Unroller, found: &mut Vec<i64>) -> Option<()> {
            match expr {
                Expr::Const(value, _) => found.push(*value),
                Expr::Var(var) => found.extend(
                    Some(unroller.problem.domain(*var)).filter(|it| it.len() < 1 << 20)?.iter(),
                ),
                Expr::If(parts) => {
                    parts[1..].iter().try_for_each(|it| constants(it, unroller, found))?
                }
                Expr::Element(element) => {
                    element.items.iter().try_for_each(|it| constants(it, unroller, found))?
                }
                _ => return None,
            }
            (found.len() < 1 << 22).then_some(())
        }
        let mut found = Vec::new();
        let set = match &index.expr {
            Expr::Var(var) => Some(self.problem.domain(*var).clone()),
            expr => (constants(expr, self, &mut found).map(|()| found.into_iter().collect()))
                .or_else(|| self.problem.range(expr).map(|(low, high)| Set::Range(low, high))),
        };
        set.filter(|set| set.len() < 1 << 20).ok_or_else(|| {
            Fault::new(span, "this may have too many values to be looked up in a table")
        })
    }

    fn rows_for(&mut self, table: &Rc<Table>, index: Term, span: &Span) -> Outcome<Side> {
        let values = self.possible(&index, span)?;
        self.work(values.len(), span)?;
        let row = |value| Some((value, self.row_of(table, &Term::of(value, index.kind))?));
        let places = Vec::from_iter(values.iter().filter_map(row));
        if places.is_empty() {
            if index.constant().is_some() {
                return Err(self.unknown_key(&index, &Value::Table(table.clone()), span));
            }
            if let (Some(reason), Some(value)) = (&table.keys().reason, values.iter().next()) {
                let message = format!(
                    "{} is not in the table {}",
                    quoted(&self.problem.plain_text(value, index.kind)),
                    quoted(&table.name)
                );
                return Err(Fault::new(span, message).help(reason.clone()));
            }
        }
        let keys = (0..table.len()).map(|row| (row, table.text(row, 0)));
        Ok(self.side(index, places, &values, keys, span))
    }

    fn columns_for(&mut self, table: &Rc<Table>, index: Term, span: &Span) -> Outcome<Side> {
        let (values, mut places) = (self.possible(&index, span)?, Vec::new());
        self.work(values.len(), span)?;
        for value in values.iter() {
            places.extend(
                self.column_of(table, &Term::of(value, index.kind))?.map(|column| (value, column)),
            );
        }
        if let (Some(value), []) = (index.constant(), &places[..]) {
            let (message, help) = table.lacks(&self.problem.plain_text(value, index.kind));
            return Err(self.at_its_cell(&index, &message, span).help(help));
        }
        Ok(self.side(
            index,
            places,
            &values,
            (1..table.width()).map(|it| (it, table.title(it))),
            span,
        ))
    }

    /// The cell that the two sides choose. Where variables choose a blank, the value is undefined.
    fn cells(
        &mut self,
        table: &Rc<Table>,
        rows: Side,
        columns: Side,
        span: &Span,
    ) -> Outcome<Value> {
        let is_fixed = [&rows, &columns].map(|side| side.index.constant().is_some());
        if is_fixed == [true; 2] {
            return Ok(Value::Cell(table.clone(), rows.places[0].1, columns.places[0].1));
        }
        let sets = [&rows, &columns]
            .map(|side| (side.places.iter().map(|it| it.0).collect::<Set>(), side.index.kind));
        let both = |items| {
            let indices = [&rows, &columns]
                .into_iter()
                .zip(&sets)
                .map(|(side, set)| (side.index.expr.clone(), set.0.clone()));
            Expr::Element(Box::new(Element { indices: indices.collect(), items }))
        };
        let is_known = |known: &&Choice| {
            is_fixed == [false; 2] && Rc::ptr_eq(&known.table, table) && known.sets == sets
        };
        if let Some(known) = self.choices.iter().find(is_known) {
            return Ok(Term {
                expr: chosen(both(known.items.clone()), known.kind),
                kind: known.kind,
            }
            .into());
        }
        self.grow(rows.places.len() as u64 * columns.places.len() as u64, span)?;
        let (mut filled, mut terms) = (Vec::new(), Vec::new());
        for (&(one, row), &(other, column)) in
            rows.places.iter().flat_map(|row| columns.places.iter().map(move |it| (row, it)))
        {
            if !table.text(row, column).is_empty() {
                filled.push([one, other]);
                terms.push(self.cell(table, row, column, span)?);
            }
        }
        let (items, kind) = self.unified(terms, span)?;
        let among = |side: &Side, keys: Set, items: &[Expr]| {
            Expr::Element(Box::new(Element {
                indices: vec![(side.index.expr.clone(), keys)],
                items: items.into(),
            }))
        };
        let expr = match is_fixed {
            [true, _] => among(&columns, filled.iter().map(|it| it[1]).collect(), &items),
            [_, true] => among(&rows, filled.iter().map(|it| it[0]).collect(), &items),
            _ if items.len() == rows.places.len() * columns.places.len() => {
                let items: Arc<[Expr]> = items.into();
                self.choices.push(Choice {
                    table: table.clone(),
                    sets: sets.clone(),
                    items: items.clone(),
                    kind,
                });
                both(items)
            }
            _ => {
                let (mut rest, lines) = (&items[..], filled.chunk_by(|a, b| a[0] == b[0]));
                let line = |line: &[[i64; 2]]| {
                    among(
                        &columns,
                        line.iter().map(|it| it[1]).collect(),
                        rest.split_off(..line.len()).unwrap_or_default(),
                    )
                };
                among(
                    &rows,
                    lines.clone().map(|line| line[0][0]).collect(),
                    &Vec::from_iter(lines.map(line)),
                )
            }
        };
        Ok(Term { expr: chosen(expr, kind), kind }.into())
    }
}
