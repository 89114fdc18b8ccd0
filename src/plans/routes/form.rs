//! The ways in which a model says in what order things come.

use crate::encode::flat::Constraint;
use crate::plans::probe::Probe;
use crate::plans::tuning;
use crate::problem::model::VarId;

/// A variable plus an offset.
type View = (VarId, i64);

#[derive(Clone)]
pub(super) enum Form {
    /// The node after each.
    Successors(Vec<View>),
    /// What is at each place, and the values, which are the nodes. One more node stands before the first place
    /// and after the last. A tour that could start anywhere is given a start.
    Places { slots: Vec<View>, values: Vec<i64>, start: Option<(VarId, i64)> },
}

impl Form {
    /// The circuits or, if there is none, the permutations; the largest first.
    pub(super) fn candidates(probe: &mut Probe<'_>) -> Vec<Self> {
        let lists = |wants_circuit: bool| {
            let lists = probe.flat.constraints.iter().filter_map(|constraint| match constraint {
                Constraint::Circuit(list) if wants_circuit => Some(list),
                Constraint::AllDifferent(list) if !wants_circuit => Some(list),
                _ => None,
            });
            let mut lists: Vec<_> =
                lists.filter(|list| (6..=tuning::MOST_NODES).contains(&list.len())).collect();
            lists.sort_by_key(|list| std::cmp::Reverse(list.len()));
            lists.truncate(2);
            lists
        };
        let (circuits, permutations) = (lists(true), lists(false));
        if circuits.is_empty() {
            return permutations.into_iter().filter_map(|list| Self::places(list, probe)).collect();
        }
        circuits.into_iter().map(|list| Self::Successors(list.clone())).collect()
    }

    fn places(list: &[View], probe: &mut Probe<'_>) -> Option<Self> {
        probe.undo(0);
        let value = |&(var, offset): &View| Some(probe.value(var)? + offset);
        let taken: Vec<i64> = list.iter().filter_map(value).collect();
        let first = list.iter().position(|view| value(view).is_none())?;
        let mut slots = list.get(first..first + list.len() - taken.len())?.to_vec();
        (slots.len() > 5 && slots.iter().all(|view| value(view).is_none())).then_some(())?;
        let domain = probe.flat.domains[slots[2].0].iter().map(|value| value + slots[2].1);
        let mut values: Vec<i64> =
            domain.filter(|value| !taken.contains(value)).take(list.len() + 1).collect();
        (values.len() == slots.len()).then_some(())?;
        // It is a closed tour if the first and the last places fix more of the cost together than apart.
        let ends = [(slots[0], values[0]), (slots[slots.len() - 1], values[1])]
            .map(|(view, value)| (view.0, value - view.1));
        let [first, last, both] = [&ends[..1], &ends[1..], &ends[..]].map(|values| {
            let _ = probe.assume(values);
            probe.fixed().filter(|&(var, _)| probe.weights[var] != 0).count()
        });
        let start = (both > first + last).then(|| {
            slots.remove(0);
            values.remove(0);
            ends[0]
        });
        let form = Self::Places { slots, values, start };
        // An arc must cost the same wherever it lies.
        let mut cost = |place, from, to| {
            probe.assume(&form.arc_at(place, from, to)).map(|()| probe.fixed_cost())
        };
        let mut samples =
            (0..form.nodes() - 2).map(|node| cost(1, node, node + 1).zip(cost(2, node, node + 1)));
        samples.all(|pair| pair.is_none_or(|(one, other)| one == other)).then_some(form)
    }

    pub(super) fn nodes(&self) -> usize {
        match self {
            Self::Successors(next) => next.len(),
            Self::Places { values, .. } => values.len() + 1,
        }
    }

    /// The node that must come first.
    pub(super) fn anchor(&self) -> Option<usize> {
        matches!(self, Self::Places { .. }).then(|| self.nodes() - 1)
    }

    /// Values that put one node right after another, which is at this place if the form has places.
    pub(super) fn arc_at(&self, place: usize, from: usize, to: usize) -> Vec<(VarId, i64)> {
        match self {
            Self::Successors(next) => vec![(next[from].0, to as i64 - next[from].1)],
            Self::Places { slots, values, start } => {
                let put =
                    |place: usize, node: usize| (slots[place].0, values[node] - slots[place].1);
                match (from == values.len(), to == values.len()) {
                    _ if from == to => vec![put(0, 0), put(0, 1)],
                    (false, false) => vec![put(place, from), put(place + 1, to)],
                    (true, _) => start.iter().copied().chain([put(0, to)]).collect(),
                    (false, true) => {
                        start.iter().copied().chain([put(slots.len() - 1, from)]).collect()
                    }
                }
            }
        }
    }

    pub(super) fn write(&self, nodes: &[usize]) -> Vec<(VarId, i64)> {
        let mut next: Vec<usize> = (0..self.nodes()).collect();
        nodes.windows(2).for_each(|arc| next[arc[0]] = arc[1]);
        match self {
            Self::Successors(_) => {
                (0..next.len()).flat_map(|node| self.arc_at(0, node, next[node])).collect()
            }
            Self::Places { slots, values, start } => {
                let put = |(&(var, offset), &node): (&View, &usize)| {
                    Some((var, values.get(node)? - offset))
                };
                slots.iter().zip(&nodes[1..]).filter_map(put).chain(*start).collect()
            }
        }
    }

    /// The tour of a solution, from the anchor back to it.
    pub(super) fn read(&self, anchor: usize, value: &dyn Fn(VarId) -> i64) -> Vec<usize> {
        let of = |&(var, offset): &View| value(var) + offset;
        let stops: Vec<usize> = match self {
            Self::Successors(next) => {
                let after = |&node: &usize| {
                    Some(of(next.get(node)?) as usize).filter(|&node| node != anchor)
                };
                std::iter::successors(Some(anchor), after).skip(1).take(next.len()).collect()
            }
            Self::Places { slots, values, start } => {
                let mut all: Vec<i64> =
                    start.iter().map(|start| value(start.0)).chain(slots.iter().map(of)).collect();
                let first = all.iter().position(|value| values.binary_search(value).is_err());
                all.rotate_left(first.unwrap_or(0));
                all.iter().filter_map(|value| values.binary_search(value).ok()).collect()
            }
        };
        [&[anchor], &stops[..], &[anchor]].concat()
    }
}
