//! Finds the routes of a solution, and draws each as a line of its stops.

use rustc_hash::{FxHashMap, FxHashSet};

use super::columns::{STARTS, Shown};
use super::markup::{COLOURS, escape, omitted, put};
use super::schedule::globals;
use crate::base::{counted, limits};
use crate::format::solution::Entry;
use crate::problem::model::{Expr, Fleet, Global, Kind, Problem, Set};

pub(super) struct Route {
    name: String,
    /// Where a circuit starts and ends. A vehicle's base has no name.
    base: Option<Entry>,
    stops: Vec<Entry>,
}

/// The nodes after `start`, up to the first that ends the route.
fn walk(
    (nodes, next): (&Set, &[Expr]),
    start: i64,
    is_end: impl Fn(i64) -> bool,
    values: &[i64],
) -> impl Iterator<Item = i64> {
    let after = move |&node: &i64| next.get(nodes.position(node)? as usize)?.evaluate(values);
    std::iter::successors(after(&start), after).take(next.len()).take_while(move |&it| !is_end(it))
}

/// One for each vehicle of a `routes` rule, and one for each other circuit.
pub(super) fn find(problem: &Problem, values: &[i64]) -> Vec<Route> {
    let (fleets, mut routes) = (&problem.presentation.fleets, Vec::new());
    for Fleet { nodes: (nodes, kind), next, vehicles } in fleets {
        let entry = |node| Entry::new(problem, node, *kind);
        routes.extend(vehicles.iter().map(|vehicle| {
            let stops = walk((nodes, next), vehicle, |node| vehicles.contains(node), values);
            let word = if *kind == Kind::Integer { "Vehicle " } else { "" };
            let name = format!("{word}{}", entry(vehicle));
            Route { name, base: None, stops: stops.map(entry).collect() }
        }));
    }
    // A fleet is itself compiled to a circuit.
    let driven = FxHashSet::from_iter(fleets.iter().flat_map(|it| &it.next).flat_map(Expr::scope));
    for (rule, global) in globals(problem) {
        let Global::Circuit { next, nodes, .. } = global else { continue };
        let is_driven = |expr: &Expr| expr.scope().iter().any(|var| driven.contains(var));
        let is_visited = |(node, next): &(i64, &Expr)| next.evaluate(values) != Some(*node);
        let first = nodes.iter().zip(next).find(is_visited).filter(|_| !next.iter().any(is_driven));
        let Some((base, after)) = first else { continue };
        let (kind, array) = match after {
            Expr::Var(var) => (problem.declaration(*var).kind, &*problem.declaration(*var).name),
            _ => (problem.kind(after), "circuit"),
        };
        let name = match (rule.label(), rule.bindings()) {
            (Some(label), _) => label,
            (None, "") => array,
            (None, bindings) => bindings,
        };
        let entry = |node| Entry::new(problem, node, kind);
        let stops = walk((nodes, next), base, |node| node == base, values).map(entry).collect();
        routes.push(Route { name: name.into(), base: Some(entry(base)), stops });
    }
    routes
}

/// The time of each stop, from the first table that has a row for each and a column of chosen times.
fn times<'a>(routes: &[Route], tables: &'a [Shown]) -> Option<FxHashMap<&'a Entry, &'a Entry>> {
    tables.iter().filter(|shown| !shown.table.is_grid).find_map(|shown| {
        let is_start = |column: usize| shown.is_called(column, &STARTS);
        let is_time = |&it: &usize| shown.is_chosen[it] && (is_start(it) || shown.is_when(it));
        let time = shown.columns().filter(is_time).min_by_key(|&column| !is_start(column))?;
        // A column of chosen numbers, such as the places in a tour, could pass for the stops.
        let is_key = |&column: &usize| !shown.is_chosen[column] || shown.unit(column).is_none();
        shown.columns().filter(is_key).find_map(|column| {
            let pairs = shown.table.column(column).zip(shown.table.column(time));
            let times = FxHashMap::from_iter(pairs);
            let mut stops = routes.iter().flat_map(|route| &route.stops);
            let is_unique = times.len() == shown.table.rows.len();
            (is_unique && stops.all(|stop| times.contains_key(stop))).then_some(times)
        })
    })
}

pub(super) fn draw(routes: &[Route], tables: &[Shown]) -> String {
    let (times, mut out) = (times(routes, tables).unwrap_or_default(), String::new());
    let (idle, driven): (Vec<_>, Vec<_>) = routes.iter().partition(|route| route.stops.is_empty());
    let mut room = limits::REPORTED_BARS;
    for (place, route) in driven.iter().enumerate() {
        if room == 0 {
            omitted(driven.len() - place, "route", &mut out);
            break;
        }
        let count = counted(route.stops.len() + usize::from(route.base.is_some()), "stop");
        let (colour, name) = (place % COLOURS, escape(&route.name));
        put!(out, "<div class=\"route c{colour}\"><h3>{name}<small>{count}</small></h3><ol>\n");
        let base = route.base.as_ref().map_or(String::new(), escape);
        put!(out, "<li class=\"base\"><b>{base}</b></li>");
        let drawn = route.stops.len().min(room);
        for stop in &route.stops[..drawn] {
            let time = times
                .get(stop)
                .map_or(String::new(), |it| format!("<small>{}</small>", escape(it)));
            put!(out, "<li><b>{}</b>{time}</li>", escape(stop));
        }
        if drawn == route.stops.len() {
            put!(out, "<li class=\"base\"><b>{base}</b></li>");
        }
        out += "\n</ol></div>\n";
        omitted(route.stops.len() - drawn, "stop", &mut out);
        room -= drawn;
    }
    if !idle.is_empty() {
        let names = idle.iter().take(20).map(|route| route.name.clone());
        let names = escape(crate::base::listed(names, idle.len() as u64));
        put!(out, "<p class=\"note\">Not used: {names}.</p>\n");
    }
    out
}
