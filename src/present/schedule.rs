//! Finds the tasks of a solution: in a table that has their times, or else in the rules about them.

use rustc_hash::FxHashMap;

use super::columns::{ENDS, LENGTHS, STARTS, Shown};
use crate::format::solution::Entry;
use crate::problem::model::unit::DAY;
use crate::problem::model::{Expr, Global, Problem, Rule, Sort, Unit, VarId};

/// Up to so many tasks that share no resource have a lane each.
const SEPARATE: usize = 60;
/// The columns of a table that are looked at. Pairs of them are tried.
const COLUMNS: usize = 40;

pub(super) struct Schedule {
    pub(super) title: String,
    pub(super) unit: Unit,
    pub(super) lanes: Vec<Lane>,
}

pub(super) struct Lane {
    pub(super) name: String,
    /// By their starts.
    pub(super) tasks: Vec<Task>,
    /// How much its tasks may demand at once, if they share it.
    pub(super) capacity: Option<i64>,
}

/// Its times are places on an [`Axis`](super::axis::Axis).
pub(super) struct Task {
    pub(super) start: f64,
    pub(super) end: f64,
    pub(super) demand: i64,
    /// What it is part of, such as an order. Tasks that have the same share a colour.
    pub(super) group: String,
    /// What tells it from the others of its group.
    pub(super) part: String,
    /// All that is known of it.
    pub(super) details: String,
}

impl Lane {
    fn new(name: String, mut tasks: Vec<Task>, capacity: Option<i64>) -> Self {
        tasks.sort_by(|one, other| one.start.total_cmp(&other.start));
        Self { name, tasks, capacity }
    }
}

/// A row of a table, with its start and its end.
type Span = (usize, f64, f64);

impl Shown {
    /// The columns of the start and of the end or the duration, and the rows that have both.
    fn spans(&self) -> Option<([usize; 2], Vec<Span>)> {
        let columns = self.columns().take(COLUMNS);
        let columns = Vec::from_iter(columns.filter_map(|it| Some((it, self.unit(it)?))));
        let is_when = Vec::from_iter(self.columns().take(COLUMNS).map(|it| self.is_when(it)));
        let mut pairs = Vec::new();
        for (&(start, unit), &(other, other_unit)) in
            columns.iter().flat_map(|one| columns.iter().map(move |other| (one, other)))
        {
            let is_start = self.is_called(start, &STARTS);
            let is_alike = start != other && unit.is_like(other_unit);
            let is_length = start != other
                && (other_unit.sort == Sort::Number) == (unit.sort == Sort::Number)
                && !is_when[other]
                && self.is_called(other, &LENGTHS);
            let are_times = is_alike && start < other && is_when[start] && is_when[other];
            let is_chosen = [start, other].map(|it| self.is_chosen[it]);
            let ranks = [
                is_start && is_alike && self.is_called(other, &ENDS),
                is_start && is_length,
                are_times && is_chosen == [true; 2],
                are_times && self.is_called(start, &["from"]) && self.is_called(other, &["to"]),
            ];
            let rank = ranks.iter().position(|&holds| holds);
            // `Earliest start` and `Latest end` may stand beside the times that were chosen.
            pairs.extend(rank.map(|rank| (is_chosen.map(|it| !it), rank, [start, other])));
        }
        pairs
            .sort_unstable_by_key(|&(is_given, rank, pair)| (is_given[0], rank, is_given[1], pair));
        pairs.into_iter().find_map(|(_, rank, pair)| Some((pair, self.spans_in(pair, rank == 1)?)))
    }

    fn spans_in(&self, pair: [usize; 2], is_length: bool) -> Option<Vec<Span>> {
        let span = |(place, row): (usize, &Vec<Entry>)| {
            let [start, other] = pair.map(|column| Some(row[column].amount()?.approximate()));
            Some((place, start?, if is_length { start? + other? } else { other? }))
        };
        let mut spans = Vec::from_iter(self.table.rows.iter().enumerate().filter_map(span));
        // What starts and ends on one date takes that day, and then so does every last day.
        let is_dated = self.unit(pair[1])?.sort == Sort::Date;
        if is_dated && spans.iter().any(|(_, start, end)| start == end) {
            spans.iter_mut().for_each(|(_, _, end)| *end += f64::from(DAY));
        }
        (!spans.is_empty() && spans.iter().all(|(_, start, end)| start <= end)).then_some(spans)
    }

    /// The spans by their value in a column, if no two with the same value overlap.
    fn apart(&self, column: usize, spans: &[Span]) -> Option<Vec<(&Entry, Vec<Span>)>> {
        let mut groups = FxHashMap::<&Entry, Vec<Span>>::default();
        spans
            .iter()
            .for_each(|&it| groups.entry(&self.table.rows[it.0][column]).or_default().push(it));
        let mut groups = Vec::from_iter(groups);
        groups.sort_by(|one, other| one.0.compare(other.0));
        let is_apart = |(_, spans): &mut (_, Vec<Span>)| {
            spans.sort_by(|one, other| one.1.total_cmp(&other.1));
            let lasting = Vec::from_iter(spans.iter().filter(|(_, start, end)| start < end));
            lasting.windows(2).all(|pair| pair[0].2 <= pair[1].1)
        };
        (groups.len() < spans.len() && groups.iter_mut().all(is_apart)).then_some(groups)
    }

    pub(super) fn schedule(&self) -> Option<Schedule> {
        let (pair, spans) = self.spans().filter(|_| !self.table.is_grid)?;
        let (headers, rows) = (&self.table.headers, &self.table.rows);
        let names =
            self.columns().take(COLUMNS).filter(|it| !pair.contains(it) && self.has_names(*it));
        let mut names = Vec::from_iter(names);
        // The steps of an order do not overlap either. But a machine is chosen, or there are fewer
        // machines than orders, or at least it is named after the order.
        let choices =
            names.iter().filter_map(|&column| Some((column, self.apart(column, &spans)?)));
        let resource = choices.min_by_key(|&(column, ref groups)| {
            let is_chosen = self.is_chosen[column] && self.unit(column).is_none();
            (!is_chosen, groups.len(), std::cmp::Reverse(column))
        });
        names.retain(|&column| resource.as_ref().is_none_or(|(own, _)| column != *own));
        let task = |&(row, start, end): &Span| {
            let name = |place: usize| names.get(place).map(|&it| rows[row][it].to_string());
            let cells = headers.iter().zip(&rows[row]).filter(|(_, it)| **it != Entry::Blank);
            let details = Vec::from_iter(cells.map(|(header, it)| format!("{header}: {it}")));
            let (group, part) = (name(0).unwrap_or_default(), name(1).unwrap_or_default());
            Task { start, end, demand: 1, group, part, details: details.join(", ") }
        };
        let lane =
            |name: String, spans: &[Span]| Lane::new(name, spans.iter().map(task).collect(), None);
        let named = |column: usize, entry: &Entry| match entry {
            Entry::Amount(_) => format!("{} {entry}", headers[column]),
            _ => entry.to_string(),
        };
        let (title, lanes) = match (resource, names.first()) {
            (Some((column, groups)), _) => (
                format!("{} by {}", self.table.name, headers[column]),
                groups.iter().map(|(entry, spans)| lane(named(column, entry), spans)).collect(),
            ),
            (None, Some(&column)) if spans.len() <= SEPARATE => (
                format!("{} over time", self.table.name),
                spans.iter().map(|it| lane(named(column, &rows[it.0][column]), &[*it])).collect(),
            ),
            (None, _) => {
                (format!("{} over time", self.table.name), vec![lane(String::new(), &spans)])
            }
        };
        Some(Schedule { title, unit: self.unit(pair[0])?, lanes })
    }
}

/// The global rules that a solution must keep whatever else it does.
pub(super) fn globals(problem: &Problem) -> Vec<(&Rule, &Global)> {
    fn collect<'a>(rule: &'a Rule, expr: &'a Expr, found: &mut Vec<(&'a Rule, &'a Global)>) {
        match expr {
            Expr::Global(global) => found.push((rule, global)),
            Expr::And(parts) => parts.iter().for_each(|part| collect(rule, part, found)),
            _ => {}
        }
    }
    let mut found = Vec::new();
    let hard = problem.rules().iter().filter(|rule| rule.weight.is_none());
    hard.for_each(|rule| collect(rule, &rule.expr, &mut found));
    found
}

/// The variable that a start follows, and how many of the rule's steps one of its own makes.
fn clock(start: &Expr) -> Option<(VarId, i64)> {
    match start {
        Expr::Var(var) => Some((*var, 1)),
        Expr::Sum(terms, _) => terms.iter().find_map(|(factor, term)| {
            let (var, inner) = clock(term)?;
            Some((var, inner.checked_mul(*factor).filter(|&it| it > 0)?))
        }),
        Expr::If(parts) => parts[1..].iter().find_map(clock),
        _ => None,
    }
}

/// A lane for each `no_overlap` and `cumulative` rule, in one schedule for each array of starts.
pub(super) fn of_rules(problem: &Problem, values: &[i64]) -> Vec<Schedule> {
    let (mut schedules, mut places) = (Vec::<Schedule>::new(), FxHashMap::default());
    for (rule, global) in globals(problem) {
        let (Global::NoOverlap { .. } | Global::Cumulative { .. }) = global else { continue };
        let [starts, durations, demands, capacity] = global.arguments();
        let Some((var, factor)) = starts.iter().find_map(clock) else { continue };
        let declared = problem.declaration(var);
        let (own, (numerator, denominator)) = (declared.kind.unit(), declared.kind.unit().step());
        let Some(unit) = own.with_step(numerator, denominator * i128::from(factor)) else {
            continue;
        };
        let task = |(place, expr): (usize, &Expr)| {
            let (start, length) = (expr.evaluate(values)?, durations[place].evaluate(values)?);
            let demand = demands.get(place).map_or(Some(1), |it| it.evaluate(values))?;
            let [start, end] = [start, start.checked_add(length)?].map(|steps| unit.of(steps));
            let var = clock(expr).map(|(var, _)| var);
            let (group, part) = var.map(|var| names(problem, var)).unwrap_or_default();
            let name = var.map_or("fixed".into(), |var| problem.plain_name(var));
            let mut details = format!("{name}: {start} to {end}");
            details.extend(
                capacity.first().and_then(|it| it.evaluate(values)).map(|all| {
                    format!(", taking {:.0}%", 100.0 * demand as f64 / all.max(1) as f64)
                }),
            );
            let (start, end) = (start.approximate(), end.approximate());
            (length > 0 && demand > 0).then_some(Task { start, end, demand, group, part, details })
        };
        let tasks = starts.iter().enumerate().filter_map(task).collect();
        let name = match (rule.label(), rule.bindings()) {
            (Some(label), _) => label.into(),
            (None, "") => format!("line {}", rule.line),
            (None, bindings) => bindings.into(),
        };
        let array = (!declared.dimensions.is_empty()).then_some(&declared.name);
        let place = *places.entry((array, unit.sort, unit.currency)).or_insert(schedules.len());
        if place == schedules.len() {
            let title = array.map_or("Tasks".into(), |array| format!("Tasks by {array}"));
            schedules.push(Schedule { title, unit, lanes: Vec::new() });
        }
        let capacity = capacity.first().and_then(|it| it.evaluate(values));
        schedules[place].lanes.push(Lane::new(name, tasks, capacity));
    }
    schedules.retain(|schedule| schedule.lanes.iter().any(|lane| !lane.tasks.is_empty()));
    schedules.iter_mut().for_each(|schedule| trim_names(&mut schedule.lanes));
    schedules
}

/// A task's group and part: the first index of its start and the others, or the name of a lone variable.
fn names(problem: &Problem, var: VarId) -> (String, String) {
    let declared = problem.declaration(var);
    let indices = declared.indices(var).into_iter();
    let mut indices = indices.map(|(index, kind)| Entry::new(problem, index, kind).to_string());
    let group = indices.next().unwrap_or_else(|| declared.name.clone());
    // The key of a table's row may have two parts, as in `WO-101/10`.
    match (group.split_once('/'), declared.dimensions.len()) {
        (Some((group, part)), 1) => (group.into(), part.into()),
        _ => (group, Vec::from_iter(indices).join(", ")),
    }
}

/// Of labels such as `machine 1 does one thing at a time`, drops the last words that they all have.
fn trim_names(lanes: &mut [Lane]) {
    while let [first, _, ..] = &*lanes
        && let Some(gap) = first.name.rfind(' ')
    {
        let last = first.name[gap..].to_owned();
        if !lanes.iter().all(|lane| lane.name.ends_with(&last))
            || lanes.iter().all(|lane| lane.name == first.name)
        {
            return;
        }
        lanes.iter_mut().for_each(|lane| lane.name.truncate(lane.name.len() - last.len()));
    }
}
