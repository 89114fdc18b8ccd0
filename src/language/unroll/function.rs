//! The functions and the global rules.

use super::super::fault::{Fault, Outcome, Span, suggestion};
use super::super::syntax::{Form, Name, Node};
use super::super::value::{Value, are_comparable};
use super::Unroller;
use super::logic::{Junction, clash};
use super::pairing::Pairing;
use crate::base::{counted, quoted};
use crate::problem::model::{Automaton, Expr, Global, Kind, Set};

/// Each function, with its parameters if their number is fixed.
const FUNCTIONS: [(&str, &[&str]); 21] = [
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
    ("cumulative", &["starts", "durations", "demands", "capacity"]),
    ("lex_less", &["a", "b"]),
    ("regular", &["word", "moves", "start", "accepting"]),
    ("cardinality", &["items", "values", "counts"]),
];

/// The check that each of a function's values must pass.
type Check = fn(&Unroller, Value, &Span) -> Outcome<Expr>;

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
    let help = help.unwrap_or_else(|| format!("the functions are {}", known.join(", ")));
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
    pub(super) fn function(
        &self,
        name: &Name,
        arguments: &[Node],
        span: &Span,
    ) -> Outcome<&'static str> {
        let written = self.names.text(name.id);
        let &(name, parameters) =
            FUNCTIONS.iter().find(|(name, _)| *name == written).ok_or_else(Fault::reported)?;
        if !parameters.is_empty() && parameters.len() != arguments.len() {
            let wanted = counted(parameters.len(), "argument");
            let message = format!("`{name}` takes {wanted}, not {}", arguments.len());
            let help = format!("write `{name}({})`", parameters.join(", "));
            return Err(Fault::new(span, message).help(help));
        }
        Ok(name)
    }

    pub(super) fn call(&mut self, name: &Name, arguments: &[Node], span: &Span) -> Outcome<Expr> {
        let name = self.function(name, arguments, span)?;
        let overflow = || Fault::overflow(span);
        match name {
            "abs" => match self.number(&arguments[0])? {
                Expr::Const(value, _) => {
                    value.checked_abs().map(Expr::integer).ok_or_else(overflow)
                }
                other => Ok(Expr::Abs(Box::new(other))),
            },
            "len" => {
                let value = self.value(&arguments[0])?;
                let length = value.len();
                let length =
                    length.ok_or_else(|| self.mismatch("a list", &value, &arguments[0].span))?;
                self.need_list(&value, span)?;
                length.try_into().map(Expr::integer).map_err(|_| overflow())
            }
            "sum" | "count" => {
                let check: Check = if name == "sum" { Self::as_number } else { Self::as_boolean };
                let terms = self.several(name, arguments, check, span)?;
                Expr::sum(terms.into_iter().map(|term| (1, term))).ok_or_else(overflow)
            }
            "all" | "any" => {
                let mut junction = Junction::new(name == "all");
                for operand in self.several(name, arguments, Self::as_boolean, span)? {
                    junction.push(operand);
                }
                Ok(junction.finish())
            }
            "min" | "max" => self.extreme(name, arguments, span),
            _ => self.global(name, arguments, span).map(folded),
        }
    }

    /// The single values of all the arguments, by rows.
    fn gather(&mut self, arguments: &[Node], check: Check) -> Outcome<Vec<Expr>> {
        let mut all = Vec::new();
        let mut take = |this: &mut Self, value: Value, span: &Span| {
            if matches!(value, Value::One(_)) {
                if value.constant().is_none() {
                    this.keep(&value, span)?;
                }
                all.push(check(this, value, span)?);
                return this.has_room(all.len() as u64, span);
            }
            this.has_room(value.leaves().saturating_add(all.len() as u64), span)?;
            all.extend(this.singles(&value, check, span)?);
            Ok(())
        };
        for node in arguments {
            if let Form::List(items) = &node.form {
                self.each_item(items, &mut take)?;
            } else {
                let value = self.value(node)?;
                take(self, value, &node.span)?;
            }
        }
        Ok(all)
    }

    fn singles(&mut self, value: &Value, check: Check, span: &Span) -> Outcome<Vec<Expr>> {
        let mut items = Vec::new();
        self.flatten(value, span, &mut items)?;
        items.into_iter().map(|item| check(self, Value::One(item), span)).collect()
    }

    /// Gathers for a function of several values, which a stray `for` may leave with one.
    fn several(
        &mut self,
        name: &str,
        arguments: &[Node],
        check: Check,
        span: &Span,
    ) -> Outcome<Vec<Expr>> {
        let node = match arguments {
            [node] if !matches!(node.form, Form::List(_)) => node,
            _ => return self.gather(arguments, check),
        };
        let value = self.value(node)?;
        if value.len().is_none() {
            self.warn_of_lone_value(name, span);
        }
        self.has_room(value.leaves(), &node.span)?;
        self.singles(&value, check, &node.span)
    }

    /// The numbers of each argument by rows, in the order of the first argument that has keys.
    fn paired<const N: usize>(
        &mut self,
        arguments: &[Node],
        pairing: Pairing,
    ) -> Outcome<[Vec<Expr>; N]> {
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
            *list = self.singles(&value, Self::as_number, &node.span)?;
        }
        Ok(lists)
    }

    fn extreme(&mut self, name: &str, arguments: &[Node], span: &Span) -> Outcome<Expr> {
        let values = self.gather(arguments, Self::as_number)?;
        let constant =
            |expr: &Expr| if let Expr::Const(value, _) = expr { Some(*value) } else { None };
        if values.iter().any(|value| constant(value).is_none()) {
            return Ok(if name == "min" {
                Expr::Min(values.into())
            } else {
                Expr::Max(values.into())
            });
        }
        let constants = values.iter().filter_map(constant);
        let best = if name == "min" { constants.min() } else { constants.max() };
        best.map(Expr::integer).ok_or_else(|| {
            Fault::new(span, format!("`{name}` of nothing has no value")).help(format!(
                "give it one to fall back on, as in `{name}(0, [x[i] for i in some])`"
            ))
        })
    }

    fn global(&mut self, name: &str, arguments: &[Node], span: &Span) -> Outcome<Global> {
        Ok(match name {
            "lex_less" => Global::LexLess(self.paired(arguments, Pairing::AnyThings)?),
            "no_overlap" => {
                let [starts, durations] = self.paired(arguments, Pairing::SameThings)?;
                one_each(&starts, &durations, "duration", &arguments[1].span)?;
                Global::NoOverlap { starts, durations }
            }
            "cumulative" => {
                let [starts, durations, demands] = self.paired(arguments, Pairing::SameThings)?;
                one_each(&starts, &durations, "duration", &arguments[1].span)?;
                one_each(&starts, &demands, "demand", &arguments[2].span)?;
                let capacity = self.number(&arguments[3])?;
                Global::Cumulative { starts, durations, demands, capacity }
            }
            "regular" => self.regular(arguments)?,
            "cardinality" => self.cardinality(arguments)?,
            "increasing" => {
                Global::Increasing(self.several(name, arguments, Self::as_number, span)?)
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
                let values = self.several(name, arguments, Self::as_single, span)?;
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
            (self.gather(&arguments[..1], Self::as_number)?, self.value(&arguments[1])?);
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
        let moves = self.singles(&table, Self::as_number, span)?;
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
        let items = self.gather(&arguments[..1], Self::as_single)?;
        let counted_values = self.gather(&arguments[1..2], Self::as_single)?;
        let values = self.constants(&counted_values, "a value to count", &arguments[1].span)?;
        values.iter().try_for_each(|&(_, kind)| {
            self.maps_into(&items[..items.len().min(1)], kind, &arguments[1].span)
        })?;
        values
            .first()
            .map(|&(_, kind)| self.maps_into(&items, kind, &arguments[0].span))
            .transpose()?;
        self.meet(&items, &counted_values, &arguments[1].span);
        let counts = self.counts(&values, &arguments[2])?;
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
        self.singles(&counts, Self::as_number, &node.span)
    }

    /// The values with their index set: an array's own, or else from 1.
    fn mapping(&mut self, arguments: &[Node]) -> Outcome<(Vec<Expr>, (Set, Kind))> {
        let (mut values, mut index) = (Vec::new(), None);
        for node in arguments {
            let value = self.value(node)?;
            self.flatten(&value, &node.span, &mut values)?;
            index = value.index().filter(|_| arguments.len() == 1 && value.depth() == 1);
        }
        let index = index.unwrap_or((Set::Range(1, values.len() as i64), Kind::Integer));
        Ok((values, index))
    }

    fn maps_into(&self, values: &[Expr], kind: Kind, span: &Span) -> Outcome<()> {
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

fn one_each(starts: &[Expr], others: &[Expr], what: &str, span: &Span) -> Outcome<()> {
    if starts.len() == others.len() {
        return Ok(());
    }
    let (wanted, found) = (counted(starts.len(), what), others.len());
    Err(Fault::new(span, format!("expected {wanted}, one for each start, found {found}")))
}
