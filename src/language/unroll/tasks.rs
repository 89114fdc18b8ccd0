//! Tasks on a machine or a shared resource, with set-up times and calendars.

use rustc_hash::FxHashMap;

use super::super::fault::{Fault, Outcome, Span};
use super::super::syntax::{Form, Node};
use super::super::term::Term;
use super::super::value::Value;
use super::Unroller;
use super::arithmetic::too_fine;
use super::closure::Closure;
use super::function::folded;
use super::logic::{Junction, compared};
use crate::problem::model::{Comparison, Expr, Global, Kind, Sort, VarId};

/// Starts and lengths count the steps of one unit.
#[derive(Default)]
struct Tasks {
    starts: Vec<Expr>,
    lengths: Vec<Expr>,
    present: Vec<Expr>,
    /// A demand, or what the set-up depends on.
    thirds: Vec<Value>,
    /// That no task is where it has no length.
    rules: Vec<Expr>,
}

/// The expression once a variable is known, or `None` if it is then undefined.
fn given(expr: Expr, var: VarId, value: i64) -> Option<Expr> {
    Some(match expr {
        Expr::Element(element) if matches!(element.indices[..], [(Expr::Var(own), _)] if own == var) => {
            element.items[element.indices[0].1.position(value)? as usize].clone()
        }
        Expr::Sum(terms, constant) => {
            let terms =
                terms.into_iter().map(|(factor, term)| Some((factor, given(term, var, value)?)));
            let terms = terms.collect::<Option<Vec<_>>>()?;
            let folded = Expr::sum(terms.iter().cloned().chain([(constant, Expr::integer(1))]));
            folded.unwrap_or(Expr::Sum(terms.into(), constant))
        }
        other => other,
    })
}

/// The variables that a condition gives one value, as `on[t] = m` does.
fn choices(condition: &Expr, found: &mut Vec<(VarId, i64)>) {
    match condition {
        Expr::And(parts) => parts.iter().for_each(|part| choices(part, found)),
        Expr::Compare(Comparison::Equal, pair) => match **pair {
            [Expr::Var(var), Expr::Const(value, _)] | [Expr::Const(value, _), Expr::Var(var)] => {
                found.push((var, value))
            }
            _ => {}
        },
        _ => {}
    }
}

fn only_if(present: &Expr, value: &Expr) -> Expr {
    match present {
        Expr::Const(..) => value.clone(),
        _ => super::aggregate::or_zero(present.clone(), value.clone()),
    }
}

impl Unroller {
    /// `times` are further durations, which get the same unit.
    fn tasks(
        &mut self,
        node: &Node,
        third: Option<&str>,
        times: impl FnOnce(&mut Self, &[Value]) -> Outcome<Vec<Term>>,
    ) -> Outcome<(Tasks, Vec<Expr>)> {
        let (mut tasks, mut starts, mut lengths) = (Tasks::default(), Vec::new(), Vec::new());
        let mut take = |this: &mut Self, task: Value, present: Option<Expr>, span: &Span| {
            if task.len() != Some(2 + u64::from(third.is_some())) || task.depth() != 1 {
                let shape = third.map_or("task(start, length)".into(), |it| {
                    format!("task(start, length, {it})")
                });
                return Err(this.mismatch(&format!("`{shape}`"), &task, span));
            }
            let mut part =
                |place| this.item(&task, place, span).and_then(|it| this.as_quantity(it, span));
            let (start, mut length) = (part(0)?, part(1)?);
            let (present, mut known) = (present.unwrap_or(Expr::boolean(true)), Vec::new());
            choices(&present, &mut known);
            match known
                .into_iter()
                .try_fold(length.expr, |length, (var, value)| given(length, var, value))
            {
                Some(expr) => length.expr = expr,
                None => {
                    tasks.rules.push(present.negated());
                    return Ok(());
                }
            }
            tasks.thirds.extend(third.map(|_| task.item(2).into_owned()));
            starts.push(if start.expr.is_total() {
                start
            } else {
                Term { expr: only_if(&present, &start.expr), ..start }
            });
            lengths.push(length.tidied());
            tasks.present.push(present);
            this.keep(&task, span)
        };
        if let Form::List(items) = &node.form {
            self.each_item(items, true, &mut take)?;
        } else {
            let list = self.value(node)?;
            let count =
                list.len().ok_or_else(|| self.mismatch("a list of tasks", &list, &node.span))?;
            self.need_list(&list, &node.span)?;
            (0..count).try_for_each(|place| {
                take(self, list.item(place).into_owned(), None, &node.span)
            })?;
        }
        lengths.extend(times(self, &tasks.thirds)?);
        (tasks.starts, tasks.lengths) = self.timed(starts, lengths, &node.span)?;
        let times = tasks.lengths.split_off(tasks.starts.len());
        Ok((tasks, times))
    }

    /// Starts and lengths in the steps of one unit.
    pub(super) fn timed(
        &self,
        starts: Vec<Term>,
        lengths: Vec<Term>,
        span: &Span,
    ) -> Outcome<(Vec<Expr>, Vec<Expr>)> {
        let since_epoch = |term: Term| match term.kind {
            Kind::Measure(unit) if unit.sort.is_instant() => {
                Term::new(term.expr, unit.with_sort(Sort::Duration))
            }
            _ => term,
        };
        if let Some(odd) = lengths.iter().find(|length| length.unit().sort.is_instant()) {
            return Err(self.mismatch("a duration", &odd.clone().into(), span));
        }
        let count = starts.len();
        let mut starts =
            self.in_one_unit(starts.into_iter().map(since_epoch).chain(lengths).collect(), span)?.0;
        let lengths = starts.split_off(count);
        Ok((starts, lengths))
    }

    /// `no_overlap(tasks)`, or `no_overlap(tasks, setup)`.
    pub(super) fn machine(
        &mut self,
        node: &Node,
        setup: Option<&Closure>,
        span: &Span,
    ) -> Outcome<Expr> {
        let mut kinds = Vec::new();
        let (tasks, setups) = self.tasks(node, setup.map(|_| "kind"), |this, thirds| {
            setup.map_or(Ok(Vec::new()), |setup| this.setups(thirds, setup, &mut kinds, span))
        })?;
        let durations = tasks
            .present
            .iter()
            .zip(&tasks.lengths)
            .map(|(present, length)| only_if(present, length));
        let global = folded(Global::NoOverlap {
            starts: tasks.starts.clone(),
            durations: durations.collect(),
        });
        let gaps =
            if setups.is_empty() { Vec::new() } else { self.gaps(&tasks, &kinds, &setups, span)? };
        Ok(Junction::of(true, tasks.rules.into_iter().chain([global]).chain(gaps)))
    }

    /// The set-up between each two kinds, by rows. Each task's kind is numbered in `kinds`.
    fn setups(
        &mut self,
        thirds: &[Value],
        setup: &Closure,
        kinds: &mut Vec<usize>,
        span: &Span,
    ) -> Outcome<Vec<Term>> {
        let (mut numbers, mut distinct, mut times) = (FxHashMap::default(), Vec::new(), Vec::new());
        for third in thirds {
            let key = third
                .constant()
                .ok_or_else(|| Fault::new(span, "a task's kind must be a constant"))?;
            kinds.push(*numbers.entry(key).or_insert(distinct.len()));
            distinct.extend((numbers.len() > distinct.len()).then_some(third));
        }
        self.grow((distinct.len() as u64).pow(2), span)?;
        for (from, to) in
            distinct.iter().flat_map(|&from| distinct.iter().map(move |&to| (from, to)))
        {
            let time = self
                .apply(setup, vec![from.clone(), to.clone()], span)
                .and_then(|it| self.plain(it, span))?;
            let time = self.as_quantity(time, span)?;
            if time.constant().is_none_or(|steps| steps < 0) {
                return Err(Fault::new(span, "a set-up time must be a constant, and not negative"));
            }
            times.push(time);
        }
        Ok(times)
    }

    /// For each pair, one ends a set-up before the other starts. Where going by way of a third task is
    /// quicker than the set-up, that holds only if no task lies between them.
    fn gaps(
        &mut self,
        tasks: &Tasks,
        kinds: &[usize],
        setups: &[Expr],
        span: &Span,
    ) -> Outcome<Vec<Expr>> {
        let (count, width) = (kinds.len(), setups.len().isqrt());
        let setup = |from: usize, to: usize| setups[from * width + to].evaluate(&[]).unwrap_or(0);
        let least = Vec::from_iter(
            tasks.lengths.iter().map(|it| self.problem.range(it).map_or(0, |it| it.0.max(0))),
        );
        let mut shortest = vec![i64::MAX; width];
        kinds
            .iter()
            .zip(&least)
            .for_each(|(&kind, &least)| shortest[kind] = shortest[kind].min(least));
        let longest = (0..width * width).map(|it| setup(it / width, it % width)).max().unwrap_or(0);
        let quick = Vec::from_iter((0..width).filter(|&kind| shortest[kind] < longest));
        self.work((quick.len() * width * width) as u64, span)?;
        let is_shortcut = |via: usize, from: usize, to: usize| {
            setup(from, via).saturating_add(shortest[via]).saturating_add(setup(via, to))
                < setup(from, to)
        };
        let has_shortcut = quick
            .iter()
            .any(|&via| (0..width * width).any(|it| is_shortcut(via, it / width, it % width)));
        let precedes = |a: usize, gap: i64, b: usize| -> Outcome<Expr> {
            let end = Expr::sum([
                (1, tasks.starts[a].clone()),
                (1, tasks.lengths[a].clone()),
                (gap, Expr::integer(1)),
            ]);
            Ok(compared(
                end.ok_or_else(|| too_fine(span))?,
                Comparison::LessOrEqual,
                tasks.starts[b].clone(),
            ))
        };
        self.has_room(8 * (count as u64).pow(2), span)?;
        let mut rules = Vec::new();
        for (a, b) in (0..count).flat_map(|a| (a + 1..count).map(move |b| (a, b))) {
            let mut ways =
                vec![tasks.present[a].clone().negated(), tasks.present[b].clone().negated()];
            for (first, second) in [(a, b), (b, a)] {
                let gap = setup(kinds[first], kinds[second]);
                ways.push(precedes(first, gap, second)?);
                // A task without length lies anywhere, and so separates nothing.
                for via in (0..if has_shortcut { count } else { 0 })
                    .filter(|&it| it != a && it != b && least[it] < gap)
                {
                    let lasts =
                        compared(tasks.lengths[via].clone(), Comparison::Greater, Expr::integer(0));
                    let parts = [
                        tasks.present[via].clone(),
                        lasts,
                        precedes(first, 0, via)?,
                        precedes(via, 0, second)?,
                    ];
                    ways.push(Junction::of(true, parts));
                }
            }
            let rule = Junction::of(false, ways);
            self.keep(&Value::One(rule.clone()), span)?;
            rules.push(rule);
        }
        Ok(rules)
    }

    /// `cumulative(tasks, capacity)`.
    pub(super) fn resource(&mut self, arguments: &[Node], span: &Span) -> Outcome<Expr> {
        let (tasks, _) = self.tasks(&arguments[0], Some("demand"), |_, _| Ok(Vec::new()))?;
        let amounts = tasks.thirds.into_iter().map(|demand| self.as_quantity(demand, span));
        let mut amounts = amounts.collect::<Outcome<Vec<_>>>()?;
        amounts.push(self.quantity(&arguments[1])?);
        let mut demands = self.in_one_unit(amounts, span)?.0;
        let capacity = demands.pop().unwrap_or(Expr::integer(0));
        let durations = tasks
            .present
            .iter()
            .zip(&tasks.lengths)
            .map(|(present, it)| only_if(present, it))
            .collect();
        for (demand, present) in
            demands.iter_mut().zip(&tasks.present).filter(|it| !it.0.is_total())
        {
            *demand = only_if(present, demand);
        }
        let global =
            folded(Global::Cumulative { starts: tasks.starts, durations, demands, capacity });
        Ok(Junction::of(true, tasks.rules.into_iter().chain([global])))
    }

    /// `during(start, end, periods)`: it starts no sooner than the first, ends no later than the last, and
    /// spans no gap between two. Unlike a choice among the periods, that moves a bound at once.
    pub(super) fn during(&mut self, arguments: &[Node], span: &Span) -> Outcome<Expr> {
        let (mut terms, list) = (self.ends(arguments)?.to_vec(), self.value(&arguments[2])?);
        let list = if matches!(list, Value::Set(..)) { Value::list(vec![list]) } else { list };
        let help = "each is a range, as in `[08:00..12:00, 13:00..17:00]`";
        let fault = || Fault::new(&arguments[2].span, "expected a list of periods").help(help);
        for place in 0..list.len().ok_or_else(fault)? {
            let period = self.item(&list, place, span)?;
            let ends = match &period {
                Value::Set(set, kind) => {
                    set.bounds().map(|(from, to)| [(from, *kind), (to, *kind)])
                }
                _ => return Err(fault()),
            };
            let ends = ends.ok_or_else(|| {
                Fault::new(
                    &arguments[2].span,
                    format!("period {} ends before it starts", place + 1),
                )
                .help("for a night shift, add `1 day` to its end")
            })?;
            self.check_uncut(ends[1].1.unit().of(ends[1].0), &terms[1], &arguments[2].span)?;
            terms.extend(ends.map(|(value, kind)| Term::of(value, kind)));
        }
        self.grow(4 * terms.len() as u64, span)?;
        let (exprs, _) = self.in_one_unit(terms, span)?;
        let (start, end) = (&exprs[0], &exprs[1]);
        let mut periods = Vec::from_iter(
            exprs[2..].chunks(2).filter_map(|it| it[0].evaluate(&[]).zip(it[1].evaluate(&[]))),
        );
        periods.sort_unstable_by_key(|&(from, to)| (from, std::cmp::Reverse(to)));
        periods.dedup_by(|later, kept| later.1 <= kept.1);
        let Some((first, last)) = periods.first().zip(periods.last()) else {
            return Ok(Expr::boolean(false));
        };
        let starts_from =
            |from: i64| compared(start.clone(), Comparison::GreaterOrEqual, Expr::integer(from));
        let ends_by = |to: i64| compared(end.clone(), Comparison::LessOrEqual, Expr::integer(to));
        let gaps = periods
            .windows(2)
            .map(|pair| Junction::of(false, [ends_by(pair[0].1), starts_from(pair[1].0)]));
        Ok(Junction::of(true, [starts_from(first.0), ends_by(last.1)].into_iter().chain(gaps)))
    }
}
