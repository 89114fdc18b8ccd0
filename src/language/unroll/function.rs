//! The functions and the global rules.

use super::super::fault::{Fault, Outcome, Span, suggestion};
use super::super::syntax::{Form, Name, Node};
use super::super::term::Term;
use super::super::value::{Value, are_comparable};
use super::Unroller;
use super::aggregate::Check;
use super::logic::clash;
use super::pairing::Pairing;
use crate::base::{counted, quoted};
use crate::problem::model::{Automaton, Expr, Global, Kind, Set};

/// Each form of each function, with its parameters if their number is fixed.
const FUNCTIONS: [(&str, &[&str]); 37] = [
    ("sum", &[]),
    ("abs", &["x"]),
    ("len", &["list"]),
    ("keyed", &["keys", "values"]),
    ("keys", &["list"]),
    ("values", &["list"]),
    ("min", &[]),
    ("max", &[]),
    ("count", &[]),
    ("all", &[]),
    ("any", &[]),
    ("all_different", &[]),
    ("increasing", &[]),
    ("circuit", &[]),
    ("subcircuit", &[]),
    ("inverse", &["f", "g"]),
    ("no_overlap", &["starts", "durations"]),
    ("no_overlap", &["tasks"]),
    ("cumulative", &["starts", "durations", "demands", "capacity"]),
    ("cumulative", &["tasks", "capacity"]),
    ("lex_less", &["a", "b"]),
    ("regular", &["word", "moves", "start", "accepting"]),
    ("cardinality", &["items", "values", "counts"]),
    ("task", &["start", "length"]),
    ("task", &["start", "length", "kind"]),
    ("during", &["start", "end", "periods"]),
    ("routes", &["next", "vehicle"]),
    ("letter", &["word", "place"]),
    ("blank", &["cell"]),
    ("split", &["cell"]),
    ("columns", &["table"]),
    ("round", &["x", "step"]),
    ("floor", &["x", "step"]),
    ("ceil", &["x", "step"]),
    ("date", &["moment"]),
    ("time", &["moment"]),
    ("weekday", &["date"]),
];

/// The fault of calling this name, unless it is a function.
pub(super) fn unknown_function(name: &str, is_declared: bool, span: &Span) -> Option<Fault> {
    let known = FUNCTIONS.map(|(name, _)| name);
    if known.contains(&name) {
        return None;
    }
    let help = match &*name.to_lowercase() {
        _ if is_declared => Some("indices stand in square brackets: `x[i]`".into()),
        "forall" => Some("write `x[i] > 0 for i in 1..n`, or `all(x[i] > 0 for i in 1..n)`".into()),
        "exists" => Some("write `any(x[i] > 0 for i in 1..n)`".into()),
        "alldiff" | "distinct" | "different" | "unique" => suggestion("all_different", known),
        "disjunctive" => suggestion("no_overlap", known),
        "global_cardinality" | "gcc" => suggestion("cardinality", known),
        "length" | "size" | "card" => suggestion("len", known),
        "zip" | "dict" | "position" | "index" | "lookup" => {
            Some("`keyed(keys, values)` is a list that is indexed by the keys".into())
        }
        "table" => Some("write `[x, y] in rows`".into()),
        "range" => Some("a range is written `1..n`, with both ends".into()),
        "bool2int" | "int" => Some("a Boolean counts as 1 or 0 as it is".into()),
        _ => suggestion(name, known),
    };
    let help = help.unwrap_or_else(|| {
        format!("the functions are {}", {
            let mut names = known.to_vec();
            names.dedup();
            names.join(", ")
        })
    });
    Some(Fault::new(span, format!("unknown function {}", quoted(name))).help(help))
}

/// A global rule, or its truth if it is about constants.
pub(super) fn folded(global: Global) -> Expr {
    let is_constant =
        global.arguments().into_iter().flatten().all(|item| matches!(item, Expr::Const(..)));
    let expr = Expr::from(global);
    if is_constant { Expr::boolean(expr.holds(&[])) } else { expr }
}

impl Unroller {
    /// The name of the function, once it is known to take so many arguments.
    fn function(&self, name: &Name, arguments: &[Node], span: &Span) -> Outcome<&'static str> {
        let written = self.names.text(name.id);
        let mut forms = FUNCTIONS.iter().filter(|(name, _)| *name == written);
        let fits = |form: &&(_, &[&str])| form.1.is_empty() || form.1.len() == arguments.len();
        if let Some(&(name, _)) = forms.clone().find(fits) {
            return Ok(name);
        }
        let unknown = || Fault::new(&name.span, format!("{} is no function", quoted(written)));
        let help = Vec::from_iter(
            forms.clone().map(|(name, parameters)| format!("`{name}({})`", parameters.join(", "))),
        );
        let &(name, parameters) = forms.next().ok_or_else(unknown)?;
        let message = format!(
            "`{name}` takes {}, not {}",
            counted(parameters.len(), "argument"),
            arguments.len()
        );
        Err(Fault::new(span, message).help(format!("write {}", help.join(" or "))))
    }

    pub(super) fn call(&mut self, name: &Name, arguments: &[Node], span: &Span) -> Outcome<Value> {
        if let Some(closure) = self.closure_named(name.id).cloned() {
            let arguments = arguments.iter().map(|node| self.raw(node)).collect::<Outcome<_>>()?;
            return self.apply(&closure, arguments, span);
        }
        let (name, overflow) = (self.function(name, arguments, span)?, || Fault::overflow(span));
        Ok(match (name, arguments) {
            ("keyed", [keys, values]) => self.keyed(keys, values)?,
            ("keys" | "values", [list]) => self.keys_or_values(name == "keys", list, span)?,
            ("abs", [node]) => {
                let Term { expr, kind } = self.quantity(node)?;
                let expr = match expr {
                    Expr::Const(value, _) => {
                        Expr::integer(value.checked_abs().ok_or_else(overflow)?)
                    }
                    other => Expr::Abs(Box::new(other)),
                };
                Term { expr, kind }.into()
            }
            ("len", [node]) => {
                let value = self.value(node)?;
                let length =
                    value.len().ok_or_else(|| self.mismatch("a list", &value, &node.span))?;
                self.need_list(&value, span)?;
                Value::One(length.try_into().map(Expr::integer).map_err(|_| overflow())?)
            }
            ("sum" | "count" | "all" | "any", _) => self.aggregate(name, arguments, span)?.into(),
            ("min" | "max", _) => self.extreme(name, arguments, span)?.into(),
            ("date" | "time" | "weekday", [node]) => self.calendar(name, node)?.into(),
            ("round" | "floor" | "ceil", _) => self.rounded(name, arguments, span)?.into(),
            ("blank", [node]) => Value::One(self.is_blank(node)?),
            ("letter", [word, place]) => self.letter([word, place], span)?,
            ("split", [node]) => self.split(node)?,
            ("columns", [node]) => self.headers(node)?,
            ("task", _) => {
                let parts = arguments.iter().map(|node| match self.raw(node)? {
                    row @ Value::Row(..) => Ok(row),
                    other => self.plain(other, &node.span),
                });
                Value::list(parts.collect::<Outcome<_>>()?)
            }
            ("during", _) => Value::One(self.during(arguments, span)?),
            ("routes", _) => Value::One(self.routes(arguments, span)?),
            ("cumulative", [_, _]) => Value::One(self.resource(arguments, span)?),
            ("no_overlap", [tasks]) => Value::One(self.machine(tasks, None, span)?),
            ("no_overlap", [tasks, Node { form: Form::Name(id), .. }])
                if self.closure_named(*id).is_some() =>
            {
                let setup = self.closure_named(*id).cloned();
                Value::One(self.machine(tasks, setup.as_deref(), span)?)
            }
            _ => Value::One(folded(self.global(name, arguments, span)?)),
        })
    }

    /// The values of the arguments, for a check that lets no measure pass.
    fn exprs(&mut self, arguments: &[Node], check: Check) -> Outcome<Vec<Expr>> {
        Ok(self.gather(arguments, check, false)?.terms.into_iter().map(|term| term.expr).collect())
    }

    /// The numbers of each argument by rows, in the order of the first argument that has keys.
    fn paired<const N: usize>(
        &mut self,
        arguments: &[Node],
        pairing: Pairing,
    ) -> Outcome<[Vec<Term>; N]> {
        let values = arguments[..N].iter().map(|node| self.value(node));
        let values = values.collect::<Outcome<Vec<_>>>()?;
        let lead = values.iter().position(|value| value.keys().is_some()).unwrap_or(0);
        if pairing == Pairing::SameThings {
            self.warn_if_crossed(&values[0], &values[lead], &arguments[lead].span);
        }
        let mut lists = std::array::from_fn(|_| Vec::new());
        for (place, (list, node)) in lists.iter_mut().zip(arguments).enumerate() {
            let mut value = values[place].clone();
            if place != lead {
                value = self.aligned(&values[lead], value, pairing, &node.span)?;
            }
            *list = self.singles(&value, Self::as_quantity, &node.span)?;
        }
        Ok(lists)
    }

    fn global(&mut self, name: &str, arguments: &[Node], span: &Span) -> Outcome<Global> {
        Ok(match name {
            "lex_less" => {
                let [one, other] = self.paired(arguments, Pairing::AnyThings)?;
                let count = one.len();
                let mut one = self.in_one_unit([one, other].concat(), span)?.0;
                let other = one.split_off(count);
                Global::LexLess([one, other])
            }
            "no_overlap" => {
                let [starts, durations] = self.paired(arguments, Pairing::SameThings)?;
                one_each(&starts, &durations, "duration", &arguments[1].span)?;
                let (starts, durations) = self.timed(starts, durations, span)?;
                Global::NoOverlap { starts, durations }
            }
            "cumulative" => {
                let [starts, durations, mut demands] =
                    self.paired(arguments, Pairing::SameThings)?;
                one_each(&starts, &durations, "duration", &arguments[1].span)?;
                one_each(&starts, &demands, "demand", &arguments[2].span)?;
                demands.push(self.quantity(&arguments[3])?);
                let (starts, durations) = self.timed(starts, durations, span)?;
                let mut demands = self.in_one_unit(demands, span)?.0;
                let capacity = demands.pop().unwrap_or(Expr::integer(0));
                Global::Cumulative { starts, durations, demands, capacity }
            }
            "regular" => self.regular(arguments)?,
            "cardinality" => self.cardinality(arguments)?,
            "increasing" => {
                let terms = self.several(name, arguments, Self::as_quantity, span)?.terms;
                Global::Increasing(self.in_one_unit(terms, span)?.0)
            }
            "circuit" | "subcircuit" => {
                let (next, (nodes, kind)) = self.mapping(arguments)?;
                self.maps_into(&next, kind, span)?;
                self.meet_set(&next, &nodes, kind, span);
                Global::Circuit { next, nodes, may_skip: name == "subcircuit" }
            }
            "inverse" => {
                let (f, from) = self.mapping(&arguments[..1])?;
                let (g, to) = self.mapping(&arguments[1..])?;
                self.maps_into(&f, to.1, &arguments[0].span)?;
                self.maps_into(&g, from.1, &arguments[1].span)?;
                self.meet_set(&f, &to.0, to.1, span);
                self.meet_set(&g, &from.0, from.1, span);
                Global::Inverse([(f, from.0), (g, to.0)])
            }
            _ => {
                arguments.iter().try_for_each(refuse_tuples)?;
                let terms = self.several(name, arguments, Self::as_term, span)?.terms;
                let values = self.in_one_unit(terms, span)?.0;
                if let Some(first) = values.iter().find(|value| !self.has_no_value(value)) {
                    self.maps_into(&values, self.problem.kind(first), span)?;
                }
                self.meet(&values, &[], span);
                Global::AllDifferent(values)
            }
        })
    }

    fn constants(&self, values: &[Expr], what: &str, span: &Span) -> Outcome<Vec<(i64, Kind)>> {
        let constant = |expr: &Expr| match *expr {
            Expr::Const(value, kind) => Ok((value, kind)),
            _ => Err(self.not_constant(what, expr, span)),
        };
        values.iter().map(constant).collect()
    }

    fn regular(&mut self, arguments: &[Node]) -> Outcome<Global> {
        let (word, table) =
            (self.exprs(&arguments[..1], Self::as_whole)?, self.value(&arguments[1])?);
        let span = &arguments[1].span;
        self.has_room(table.leaves(), span)?;
        let table = self.numbered(table, span)?;
        let widths: Vec<_> = (0..table.len().filter(|_| table.depth() == 2).unwrap_or(0))
            .map(|row| table.item(row).len())
            .collect();
        let symbols = widths
            .first()
            .copied()
            .flatten()
            .filter(|&width| widths.iter().all(|&it| it == Some(width)));
        let moves = self.wholes(&table, span)?;
        let moves = Vec::from_iter(self.constants(&moves, "a move", span)?.iter().map(|it| it.0));
        let (start, (accepting, _)) =
            (self.integer(&arguments[2], "the start")?, self.as_set(&arguments[3], false)?);
        let automaton = Automaton::new(symbols.unwrap_or(0) as usize, &moves, start, |state| {
            accepting.contains(state)
        });
        let span = arguments[1].span.start..arguments[2].span.end;
        Ok(Global::Regular {
            word,
            automaton: automaton.map_err(|message| Fault::new(&span, message))?.into(),
        })
    }

    fn cardinality(&mut self, arguments: &[Node]) -> Outcome<Global> {
        let mut terms = self.gather(&arguments[..1], Self::as_term, false)?.terms;
        let count = terms.len();
        terms.extend(self.gather(&arguments[1..2], Self::as_term, false)?.terms);
        let (mut items, own) = self.in_one_unit(terms, &arguments[1].span)?;
        let counted_values = items.split_off(count);
        let values = self.constants(&counted_values, "a value to count", &arguments[1].span)?;
        values.iter().try_for_each(|&(_, kind)| {
            self.maps_into(&items[..items.len().min(1)], kind, &arguments[1].span)
        })?;
        values
            .first()
            .map(|&(_, kind)| self.maps_into(&items, kind, &arguments[0].span))
            .transpose()?;
        self.meet(&items, &counted_values, &arguments[1].span);
        let keys = values
            .iter()
            .map(|&(value, kind)| (value, if own == Kind::Integer { kind } else { own }));
        let counts = self.counts(&Vec::from_iter(keys), &arguments[2])?;
        if counts.len() != values.len() {
            let message = format!(
                "expected {}, one for each value, found {}",
                counted(values.len(), "count"),
                counts.len()
            );
            return Err(Fault::new(&arguments[2].span, message));
        }
        Ok(Global::Cardinality { items, values: values.iter().map(|it| it.0).collect(), counts })
    }

    /// The counts in the order of the values, if those are their keys.
    fn counts(&mut self, values: &[(i64, Kind)], node: &Node) -> Outcome<Vec<Expr>> {
        let mut counts = self.value(node)?;
        let keys: Set = values.iter().map(|&(value, _)| value).collect();
        if let Some(&(_, kind)) = values.first()
            && keys.len() == values.len() as u64
        {
            counts = self.looked_up(&(keys, kind), counts, &node.span)?;
        }
        self.wholes(&counts, &node.span)
    }

    fn wholes(&mut self, value: &Value, span: &Span) -> Outcome<Vec<Expr>> {
        Ok(self.singles(value, Self::as_whole, span)?.into_iter().map(|term| term.expr).collect())
    }

    /// The values with their index set: an array's own, or else from 1.
    pub(super) fn mapping(&mut self, arguments: &[Node]) -> Outcome<(Vec<Expr>, (Set, Kind))> {
        let (mut values, mut index) = (Vec::new(), None);
        for node in arguments {
            let value = self.value(node)?;
            self.flatten(&value, &node.span, &mut values)?;
            index = value.index().filter(|_| arguments.len() == 1 && value.depth() == 1);
        }
        let index = index.unwrap_or((Set::Range(1, values.len() as i64), Kind::Integer));
        let is_plain = |kind: Kind| kind == kind.plain();
        if !(is_plain(index.1) && values.iter().all(|term| is_plain(term.kind))) {
            let span = arguments.first().map_or(0..0, |node| node.span.clone());
            return Err(Fault::new(
                &span,
                "the indices and the values here must be whole numbers or symbols",
            ));
        }
        Ok((values.into_iter().map(|term| term.expr).collect(), index))
    }

    pub(super) fn maps_into(&self, values: &[Expr], kind: Kind, span: &Span) -> Outcome<()> {
        let valued = values.iter().filter(|value| !self.has_no_value(value));
        match valued.map(|value| self.problem.kind(value)).find(|&own| !are_comparable(own, kind)) {
            Some(own) => Err(clash(own, kind, span)),
            None => Ok(()),
        }
    }
}

/// Flattening `[x[i], y[i]] for i in …` would ask far more than that the pairs differ.
fn refuse_tuples(argument: &Node) -> Outcome<()> {
    if let Form::List(outer) = &argument.form
        && let ([tuple], [_, ..]) = (&outer.nodes[..], &outer.loops[..])
        && matches!(&tuple.form, Form::List(inner) if inner.nodes.len() > 1)
    {
        let message = "it is unclear whether these lists must differ, or all the values in them";
        return Err(Fault::new(&tuple.span, message).help(
            "for the lists, write `[x[i], y[i]] != [x[j], y[j]] for i in s, j in s if i < j`; \
             for the values, `all_different([x[i] for i in s], [y[i] for i in s])`",
        ));
    }
    Ok(())
}

fn one_each(starts: &[Term], others: &[Term], what: &str, span: &Span) -> Outcome<()> {
    if starts.len() == others.len() {
        return Ok(());
    }
    let (wanted, found) = (counted(starts.len(), what), others.len());
    Err(Fault::new(span, format!("expected {wanted}, one for each start, found {found}")))
}
