//! Indexing, by constants, by variables, and by the `*` of a slice.

use super::super::fault::{Fault, Outcome, Span};
use super::super::syntax::{Form, NameId, Node};
use super::super::term::Term;
use super::super::value::{Grid, Value, are_comparable, noun};
use super::Unroller;
use super::logic::{Junction, chosen};
use crate::problem::model::names::identifier;
use crate::problem::model::{Comparison, Element, Expr, Kind, Set};

/// An index, or none for `*`, with its place in the text.
type Index<'a> = (Option<Term>, &'a Span);

/// The condition on which a list exists, if a variable index may be out of range.
pub(super) fn existence(value: &Value) -> Option<&Expr> {
    if let Value::List(list) = value { list.exists.get() } else { None }
}

/// Notes that condition on a list that has just been made.
pub(super) fn existing(value: Value, exists: Option<Expr>) -> Value {
    if let (Value::List(list), Some(exists)) = (&value, exists) {
        list.exists.get_or_init(|| exists);
    }
    value
}

impl Unroller {
    pub(super) fn indexed(&mut self, base: &Node, nodes: &[Node], span: &Span) -> Outcome<Value> {
        let value = self.raw(base)?;
        self.index_into(value, base, nodes, span)
    }

    pub(super) fn index_into(
        &mut self,
        mut value: Value,
        base: &Node,
        nodes: &[Node],
        span: &Span,
    ) -> Outcome<Value> {
        let mut indices: Vec<Index> = Vec::new();
        for (place, node) in nodes.iter().enumerate() {
            if matches!(value, Value::Table(_) | Value::Row(..)) && indices.is_empty() {
                return self.look_up(value, &nodes[place..], span);
            }
            let index = match node.form {
                Form::Whole => None,
                _ => {
                    let help = "for a part of a list, write `[x[i] for i in 2..5]`";
                    let index = self.value(node)?;
                    Some(self.as_term(index, &node.span).map_err(|fault| fault.help(help))?)
                }
            };
            match index {
                Some(index @ Term { expr: Expr::Const(key, kind), .. }) if indices.is_empty() => {
                    let name = match base.form {
                        Form::Name(id) if nodes.len() == 1 => Some(id),
                        _ => None,
                    };
                    value = self.at(&value, &index, &node.span).map_err(|fault| {
                        fault.perhaps(self.quoting_help(&value, (key, kind), name))
                    })?;
                }
                _ => indices.push((index, &node.span)),
            }
        }
        // Only the item that is chosen need be defined.
        let start = self.needed.len();
        self.select(value, &indices, span).inspect(|_| self.needed.truncate(start))
    }

    /// The set that an index runs over.
    fn index_set(&self, value: &Value, span: &Span) -> Outcome<(Set, Kind)> {
        value.index().ok_or_else(|| {
            Fault::new(span, "there is one index too many: only a list or an array takes one")
        })
    }

    /// The index as the set counts it, or `None` for a constant that lies between two of its steps.
    fn key_for(
        &self,
        index: &Term,
        (set, own): &(Set, Kind),
        span: &Span,
    ) -> Outcome<Option<Expr>> {
        if index.kind == *own || set.len() == 0 {
            return Ok(Some(index.expr.clone()));
        }
        // One file may hold as numbers what another holds as text.
        if *own == Kind::Symbol
            && let Some(key) = index.constant().filter(|_| self.is_from_cell(index))
        {
            let symbol = self.problem.symbol_spelt(&self.problem.plain_text(key, index.kind));
            return Ok(symbol.map(|symbol| Expr::Const(symbol, Kind::Symbol)));
        }
        let Some(index) = self.fitted(index.clone(), *own, span)? else { return Ok(None) };
        self.check_index(set, *own, index.kind, span).map(|()| Some(index.expr))
    }

    fn check_index(&self, set: &Set, own: Kind, found: Kind, span: &Span) -> Outcome<()> {
        if are_comparable(own, found) || set.len() == 0 {
            return Ok(());
        }
        let message = format!("expected {} as the index, found {}", noun(own), noun(found));
        let mut help = self.show_indices(set, own);
        if own == Kind::Symbol && self.problem.symbol(set.nth(0)).parse::<i64>().is_ok() {
            help += "; they are text, unless their `data` statement says `as numbers`";
        }
        Err(Fault::new(span, message).help(help))
    }

    /// What to write for a number, if the index has its digits as text.
    fn quoting_help(
        &self,
        list: &Value,
        (index, kind): (i64, Kind),
        name: Option<NameId>,
    ) -> Option<String> {
        let ((set, own), symbol) = (list.index()?, self.problem.symbol_number(&index.to_string())?);
        let name = name.map_or("…".into(), |id| identifier(self.names.text(id)));
        (kind == Kind::Integer && own == Kind::Symbol && set.contains(symbol)).then(|| {
            format!(
                "these indices are text: write `{name}[\"{index}\"]`, \
                 or add `as numbers` to the name in its `data` statement"
            )
        })
    }

    fn show_indices(&self, set: &Set, kind: Kind) -> String {
        format!("the indices are {}", self.shown(&Value::Set(set.clone(), kind)))
    }

    fn at(&mut self, value: &Value, index: &Term, span: &Span) -> Outcome<Value> {
        let set = self.index_set(value, span)?;
        let key = self.key_for(index, &set, span)?.and_then(|key| key.evaluate(&[]));
        let place = key.and_then(|key| set.0.position(key)).ok_or_else(|| {
            if self.is_from_cell(index) {
                return self.unknown_key(index, &Value::Set(set.0.clone(), set.1), span);
            }
            let shown = self.problem.show_value(index.constant().unwrap_or(0), index.kind);
            Fault::new(span, format!("the index {shown} is out of range"))
                .help(self.show_indices(&set.0, set.1))
        })?;
        self.raw_item(value, place, span)
    }

    fn select(&mut self, value: Value, indices: &[Index], span: &Span) -> Outcome<Value> {
        let Some(((index, index_span), rest)) = indices.split_first() else { return Ok(value) };
        if let Some(index) = index.as_ref().filter(|index| index.constant().is_some()) {
            let item =
                self.at(&value, index, index_span).and_then(|item| self.plain(item, span))?;
            return self.select(item, rest, span);
        }
        let set = self.index_set(&value, index_span)?;
        index.iter().try_for_each(|index| self.key_for(index, &set, index_span).map(drop))?;
        if index.is_none() && rest.is_empty() {
            return Ok(value);
        }
        let is_variable =
            |(index, _): &Index| index.as_ref().is_some_and(|it| it.constant().is_none());
        if indices.len() == value.depth()
            && indices.iter().all(is_variable)
            && let Some(grid) = self.grid(&value, span)?
        {
            let is_boolean =
                matches!(&value, Value::Array { array, .. } if array.kind == Kind::Boolean);
            if is_boolean && grid.items.is_empty() {
                return Ok(Value::One(Expr::boolean(false)));
            }
            return self.element(grid, indices);
        }
        self.work(set.0.len(), span)?;
        self.grow(set.0.len(), span)?;
        let options = (0..set.0.len()).map(|place| {
            let item = self.item(&value, place, span)?;
            self.select(item, rest, span)
        });
        let options = options.collect::<Outcome<Vec<_>>>()?;
        match index {
            None => {
                let exists = match (options.first(), rest) {
                    // A column: its items are single values, which carry no such condition.
                    (Some(Value::One(_) | Value::Measure(..)), [(Some(column), _)])
                        if column.constant().is_none() =>
                    {
                        let columns = value.item(0).index();
                        columns.and_then(|columns| self.picks_one(column, &columns, &[]))
                    }
                    _ => options.iter().find_map(existence).cloned(),
                };
                Ok(existing(Value::indexed(options, set, value.keying()), exists))
            }
            Some(_) => self.choose(&indices[0], set, options, span),
        }
    }

    /// The condition that a variable index picks an option which exists, unless it always does.
    fn picks_one(&self, index: &Term, keys: &(Set, Kind), options: &[Value]) -> Option<Expr> {
        let (index, set) = (&self.key_for(index, keys, &(0..0)).ok()??, &keys.0);
        let mut all = Junction::new(true);
        if !self.problem.stays_within(index, set) {
            all.push(Expr::In(Box::new((index.clone(), set.clone()))));
        }
        let kind = self.problem.kind(index);
        for (key, option) in set.iter().zip(options) {
            if let Some(exists) = existence(option) {
                let is_other = index.clone().compare(Comparison::NotEqual, Expr::Const(key, kind));
                all.push(Expr::Or([is_other, exists.clone()].into()));
            }
        }
        Some(all.finish()).filter(|all| *all != Expr::boolean(true))
    }

    /// The option that a variable index picks. Among lists, it is the list of what it picks at each place.
    fn choose(
        &mut self,
        index: &Index,
        set: (Set, Kind),
        options: Vec<Value>,
        span: &Span,
    ) -> Outcome<Value> {
        let inner = options.first().and_then(Value::index);
        if options.iter().any(|option| matches!(option, Value::Set(..)) || option.index() != inner)
        {
            let message = "a variable index chooses among single values, or lists of one length";
            return Err(Fault::new(index.1, message)
                .help("state each case: `i = k implies x in options[k] for k in 1..n`"));
        }
        let Some(inner) = inner else {
            let items = options.into_iter().map(|option| self.as_term(option, span));
            let (items, kind) = self.unified(items.collect::<Outcome<_>>()?, span)?;
            let grid = Grid { dimensions: vec![set], items: items.into(), kind };
            return self.element(grid, std::slice::from_ref(index));
        };
        self.grow(inner.0.len().saturating_mul(options.len() as u64), span)?;
        let items = (0..inner.0.len()).map(|place| {
            let column = options.iter().map(|option| self.item(option, place, span));
            let column = column.collect::<Outcome<_>>()?;
            self.choose(index, set.clone(), column, span)
        });
        let list = Value::indexed(items.collect::<Outcome<_>>()?, inner, options[0].keying());
        let exists = index.0.as_ref().and_then(|index| self.picks_one(index, &set, &options));
        exists.iter().try_for_each(|exists| self.keep(&Value::One(exists.clone()), span))?;
        Ok(existing(list, exists))
    }

    fn element(&mut self, grid: Grid, indices: &[Index]) -> Outcome<Value> {
        let mut pairs = Vec::new();
        for ((index, span), keys) in indices.iter().zip(grid.dimensions) {
            let Some(index) = index else { continue };
            let Some(index) = &self.key_for(index, &keys, span)? else { continue };
            let (set, kind) = keys;
            self.reuse(&Value::One(index.clone()), span)?;
            if kind == Kind::Symbol && !self.problem.stays_within(index, &set) {
                self.meet_set(std::slice::from_ref(index), &set, kind, span);
            } else if kind == Kind::Integer {
                self.warn_if_out_of_range(index, &set, span);
            }
            pairs.push((index.clone(), set));
        }
        let element = Expr::Element(Box::new(Element { indices: pairs, items: grid.items }));
        Ok(Term { expr: chosen(element, grid.kind), kind: grid.kind }.into())
    }

    /// The value by rows, if it is rectangular. A whole list or array is laid out only once.
    fn grid(&mut self, value: &Value, span: &Span) -> Outcome<Option<Grid>> {
        let cache = match value {
            Value::List(list) => Some(&list.grid),
            Value::Array { array, level: 0, .. } => Some(&array.grid),
            _ => None,
        };
        if let Some(grid) = cache.and_then(|cache| cache.get()) {
            return Ok(grid.clone());
        }
        let (mut dimensions, mut grid) = (Vec::new(), None);
        if self.is_rectangular(value, 0, value.depth(), &mut dimensions, span)? {
            let mut items = Vec::new();
            self.flatten(value, span, &mut items)?;
            self.grow(items.len() as u64, span)?;
            let (items, kind) = self.unified(items, span)?;
            grid = Some(Grid { dimensions, items: items.into(), kind });
        }
        Ok(cache.map_or(grid.clone(), |cache| cache.get_or_init(|| grid).clone()))
    }

    pub(super) fn is_rectangular(
        &mut self,
        value: &Value,
        level: usize,
        depth: usize,
        dimensions: &mut Vec<(Set, Kind)>,
        span: &Span,
    ) -> Outcome<bool> {
        let Some(index) = value.index() else { return Ok(level == depth) };
        let length = index.0.len();
        match dimensions.get(level) {
            Some(known) if *known != index => return Ok(false),
            Some(_) => {}
            None => dimensions.push(index),
        }
        // All the parts of an array or a set are alike.
        let checked = if matches!(value, Value::List(_)) { length } else { length.min(1) };
        self.work(checked, span)?;
        for place in 0..checked {
            if !self.is_rectangular(&value.item(place), level + 1, depth, dimensions, span)? {
                return Ok(false);
            }
        }
        Ok(length > 0 || level + 1 == depth)
    }
}
