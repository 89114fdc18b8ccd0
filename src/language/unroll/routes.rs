//! `routes(next, vehicle)`: each vehicle leaves its own node, visits its stops, and comes back.

use std::sync::Arc;

use super::super::fault::{Fault, Outcome, Span};
use super::super::syntax::Node;
use super::Unroller;
use super::function::folded;
use super::logic::{Junction, compared};
use crate::problem::model::{Comparison, Element, Expr, Fleet, Global, Set};

const SHAPE: &str = "declare `var next[stops + vans] in stops + vans` and `var van[stops] in vans`";

impl Unroller {
    /// The routes make one tour, in which the next vehicle sets out where the last came home.
    pub(super) fn routes(&mut self, arguments: &[Node], span: &Span) -> Outcome<Expr> {
        let (next, (nodes, kind)) = self.mapping(&arguments[..1])?;
        let (owners, (stops, stop_kind)) = self.mapping(&arguments[1..])?;
        let vehicles: Set = nodes.iter().filter(|&node| !stops.contains(node)).collect();
        let is_fit = stops.iter().all(|stop| nodes.contains(stop))
            && (stops.len() == 0 || kind == stop_kind);
        if !is_fit || vehicles.len() == 0 {
            let message = "the first array must have an item for each stop and each vehicle, and the second for each stop";
            return Err(Fault::new(span, message).help(SHAPE));
        }
        self.maps_into(&next, kind.plain(), &arguments[0].span)?;
        self.maps_into(&owners, kind.plain(), &arguments[1].span)?;
        let node = |value: i64| Expr::Const(value, kind.plain());
        let mut may_skip = stops.len() == 0;
        for owner in &owners {
            let Expr::Var(var) = owner else { continue };
            if let Some(both) = self
                .problem
                .domain(*var)
                .iter()
                .take(nodes.len() as usize + 1)
                .find(|&it| stops.contains(it))
            {
                let both = self.problem.show_value(both, kind);
                return Err(Fault::new(
                    span,
                    format!("{both} is the name of both a stop and a vehicle"),
                ));
            }
            may_skip |= !self.problem.stays_within(owner, &vehicles);
        }
        let owner = |value: i64| {
            stops.position(value).map_or(node(value), |place| owners[place as usize].clone())
        };
        let all: Arc<[Expr]> = nodes.iter().map(owner).collect();
        self.grow(8 * nodes.len(), span)?;
        let (mut tour, mut rules) = (next.clone(), Vec::new());
        for (place, (value, after)) in nodes.iter().zip(&next).enumerate() {
            let indices = vec![(after.clone(), nodes.clone())];
            let following = Expr::Element(Box::new(Element { indices, items: all.clone() }));
            rules.push(compared(following, Comparison::Equal, owner(value)));
            let stays = compared(after.clone(), Comparison::Equal, node(value));
            let Some(number) = vehicles.position(value) else {
                let is_served = Expr::In(Box::new((owner(value), vehicles.clone())));
                rules.extend(may_skip.then(|| compared(stays, Comparison::NotEqual, is_served)));
                continue;
            };
            let successor = nodes.position(vehicles.nth((number + 1) % vehicles.len()));
            tour[place] = next[successor.unwrap_or(0) as usize].clone();
            // Otherwise the stops could make the tour among themselves.
            if may_skip && vehicles.len() == 1 {
                let others =
                    owners.iter().map(|it| compared(it.clone(), Comparison::NotEqual, node(value)));
                rules.push(Junction::of(false, [stays.negated(), Junction::of(true, others)]));
            }
        }
        rules.push(folded(Global::Circuit { next: tour, nodes: nodes.clone(), may_skip }));
        let fleets = &mut Arc::make_mut(&mut self.problem.presentation).fleets;
        if fleets.last().is_none_or(|last| last.next != next) {
            fleets.push(Fleet { nodes: (nodes, kind), next, vehicles });
        }
        Ok(Junction::of(true, rules))
    }
}
