//! What builds up along a route, such as load or time, found by trying each arc.

use std::collections::BTreeMap;

use petgraph::unionfind::UnionFind;

use super::form::Form;
use super::{FORBIDDEN, Matrix};
use crate::base::Random;
use crate::encode::flat::{Constraint, Linear, Test};
use crate::plans::links::Link;
use crate::plans::probe::Probe;
use crate::plans::tuning::{LARGEST_NUMBER, MOST_DIMENSIONS};
use crate::problem::model::VarId;

/// The gap of an arc that carries nothing over.
const FREE: i64 = -FORBIDDEN;

/// Each node has a value within its limits, and at least the last node's plus the gap of the arc.
#[derive(Clone)]
pub(super) struct Dimension {
    pub(super) gaps: Matrix,
    limits: Vec<(i64, i64)>,
    /// The excess for one unit.
    scale: f64,
}

impl Dimension {
    /// Fills in the earliest and the latest value at each place, and gives the excess.
    pub(super) fn sweep(&self, nodes: &[usize], windows: &mut Vec<(i64, i64)>) -> f64 {
        windows.resize(nodes.len(), (0, 0));
        let (mut value, mut excess) = (self.limits[nodes[0]].0, 0);
        windows[0].0 = value;
        for (arc, window) in nodes.windows(2).zip(&mut windows[1..]) {
            let ((low, high), gap) = (self.limits[arc[1]], self.gaps.at(arc[0], arc[1]));
            excess += (value + gap - high).max(0);
            value = (value + gap).max(low).min(high);
            *window = (value, gap);
        }
        let mut latest = LARGEST_NUMBER;
        for (&node, window) in nodes.iter().zip(windows).rev() {
            let (low, high) = self.limits[node];
            let gap = std::mem::replace(&mut window.1, latest.max(low).min(high));
            latest = window.1 - gap;
        }
        excess as f64 * self.scale
    }

    /// The excess that the middle node adds, given the earliest value before it and the latest after.
    #[inline]
    pub(super) fn rise(
        &self,
        [before, node, after]: [usize; 3],
        earliest: i64,
        latest: i64,
    ) -> f64 {
        let ((low, high), value) = (self.limits[node], earliest + self.gaps.at(before, node));
        let new = (value - high).max(0)
            + (value.max(low).min(high) + self.gaps.at(node, after) - latest).max(0);
        (new - (earliest + self.gaps.at(before, after) - latest).max(0)) as f64 * self.scale
    }

    /// The less, the harder the node is to place.
    pub(super) fn room(&self, node: usize, neighbour: usize) -> i64 {
        self.limits[node].1 - self.limits[node].0.max(0) - self.gaps.at(neighbour, node)
    }

    /// How much the gaps depend on both ends of an arc.
    pub(super) fn variety(&self) -> usize {
        let gap = |from, to| self.gaps.at(from, to);
        (3..self.gaps.size)
            .filter(|&n| gap(n, n - 1) - gap(n, n - 2) != gap(n - 3, n - 1) - gap(n - 3, n - 2))
            .count()
    }

    /// Sets the scale, unless no tour could have an excess.
    fn finish(mut self, is_pinned: &[bool]) -> Option<Self> {
        let size = self.gaps.size;
        let arcs = || (0..size * size).filter(|&cell| self.gaps.cells[cell] > FREE);
        let inner = arcs()
            .filter(|cell| !is_pinned[cell / size] && !is_pinned[cell % size])
            .map(|cell| self.gaps.cells[cell]);
        let (count, sum) =
            inner.fold((0.0, 0.0), |(count, sum), gap| (count + 1.0, sum + gap.max(0) as f64));
        let is_tight = |cell: usize| {
            self.limits[cell / size].1 + self.gaps.cells[cell] > self.limits[cell % size].1
        };
        arcs().any(is_tight).then_some(())?;
        self.scale = if sum > 0.0 { count / sum } else { 1.0 };
        Some(self)
    }
}

/// The variables of a dimension, which is `sign` times them. A node without one has the value 0.
struct Family {
    sign: i64,
    /// For each node, its variable as an arc leaves it, as an arc enters it, and as the anchor's arc enters it.
    variables: Vec<[Option<VarId>; 3]>,
}

impl Family {
    fn bounds(&self, var: VarId, probe: &Probe<'_>) -> (i64, i64) {
        let [low, high] = <[i64; 2]>::from(probe.bounds(var))
            .map(|end| self.sign * end.clamp(-LARGEST_NUMBER, LARGEST_NUMBER));
        (low.min(high), low.max(high))
    }

    /// The gap of the arc that is being assumed.
    fn gap(&self, ends: [Option<VarId>; 2], links: &[Link], probe: &Probe<'_>) -> i64 {
        match ends {
            [Some(tail), Some(head)] => {
                let wanted = if self.sign > 0 { (tail, head) } else { (head, tail) };
                links
                    .iter()
                    .filter(|link| (link.from, link.to) == wanted)
                    .map(|link| link.gap)
                    .max()
                    .unwrap_or(FREE)
            }
            [None, Some(head)] => self.bounds(head, probe).0,
            [Some(tail), None] => -self.bounds(tail, probe).1,
            [None, None] => FREE,
        }
    }
}

/// The links between chosen variables that pass through a constraint that was just woken.
fn new_links(probe: &mut Probe<'_>, is_chosen: &[bool]) -> Vec<Link> {
    let (mut direct, mut links) = (Vec::new(), Vec::new());
    probe.woken.iter().for_each(|&place| probe.links(place, |link| direct.push(link)));
    for link in direct {
        let [tails, heads] = [(link.from, false), (link.to, true)].map(|(var, is_forward)| {
            if is_chosen[var] {
                vec![(var, 0)]
            } else {
                probe.reach(var, is_forward, |var| is_chosen[var])
            }
        });
        for &(from, before) in tails.iter().filter(|tail| is_chosen[tail.0]) {
            let heads = heads.iter().filter(|head| is_chosen[head.0] && head.0 != from);
            links.extend(heads.map(|&(to, after)| Link {
                from,
                to,
                gap: before + link.gap + after,
            }));
        }
    }
    links
}

/// From a sample of arcs: a variable belongs to the one node that all the arcs that link it have in common.
fn families(form: &Form, probe: &mut Probe<'_>, is_chosen: &[bool]) -> Vec<Family> {
    let (size, random) = (form.nodes(), &mut Random::new(0));
    let (mut owners, mut seen) = (BTreeMap::<VarId, Vec<usize>>::new(), Vec::new());
    for (node, is_outward) in (0..2 * size).map(|sample| (sample / 2, sample % 2 == 0)) {
        let (first, mut found) = (random.below(size), 0);
        for other in (first..size).chain(0..first).filter(|&other| other != node) {
            let arc = if is_outward { [node, other] } else { [other, node] };
            if found < 6
                && probe.has_time().is_some()
                && probe.assume(&form.arc_at(1, arc[0], arc[1])).is_some()
            {
                found += 1;
                for link in new_links(probe, is_chosen) {
                    for var in [link.from, link.to] {
                        owners.entry(var).or_insert(arc.to_vec()).retain(|node| arc.contains(node));
                    }
                    seen.push((link.from, link.to, arc));
                }
            }
        }
    }
    let mut sets = UnionFind::<usize>::new(is_chosen.len());
    let owner = |var: VarId| <[usize; 1]>::try_from(&owners[&var][..]).ok().map(|[node]| node);
    let owned = || {
        seen.iter().filter(|link| matches!((owner(link.0), owner(link.1)), (Some(one), Some(other)) if one != other))
    };
    owned().for_each(|link| _ = sets.union(link.0, link.1));
    let mut families = BTreeMap::new();
    for &(from, to, arc) in owned() {
        let sign = if owner(from) == Some(arc[0]) { 1 } else { -1 };
        let family = families
            .entry((sets.find(from), -sign))
            .or_insert_with(|| Family { sign, variables: vec![[None; 3]; size] });
        for (var, node) in [from, to].into_iter().filter_map(|var| Some((var, owner(var)?))) {
            // Where arriving and leaving have a variable each, the value is that of arriving.
            let roles = &mut family.variables[node];
            *roles = if node == arc[0] {
                [Some(var), roles[1].or(Some(var)), roles[2].or(Some(var))]
            } else {
                [roles[0].or(Some(var)), Some(var), Some(var)]
            };
        }
    }
    // Variables that belong to places are linked by every arc. The earlier is linked by the place before, too.
    if let Some(anchor) = form.anchor() {
        let sample =
            (1..anchor).find(|&node| probe.assume(&form.arc_at(0, node - 1, node)).is_some());
        let earlier = sample.map_or(Vec::new(), |_| new_links(probe, is_chosen));
        for &(from, to, _) in
            seen.iter().filter(|link| owners[&link.0].is_empty() && owners[&link.1].is_empty())
        {
            for link in &earlier {
                let (sign, roles) = match () {
                    () if link.to == from && link.from != to => (1, [from, to, link.from]),
                    () if link.from == to && link.to != from => (-1, [to, from, link.to]),
                    () => continue,
                };
                let variables =
                    (0..size).map(|node| roles.map(|var| (node != anchor).then_some(var)));
                families
                    .entry((roles[0], -sign))
                    .or_insert_with(|| Family { sign, variables: variables.collect() });
            }
        }
    }
    families.into_values().take(MOST_DIMENSIONS).collect()
}

/// The cost of each arc, the dimensions, and for each node whether some dimension starts or ends there.
pub(super) fn survey(
    form: &Form,
    probe: &mut Probe<'_>,
) -> Option<(Matrix, Vec<Dimension>, Vec<bool>)> {
    let (size, is_chosen) = (form.nodes(), probe.is_chosen.clone());
    let families = families(form, probe, &is_chosen);
    let mut costs = Matrix::filled(size, FORBIDDEN);
    let blank = Dimension {
        gaps: Matrix::filled(size, FREE),
        limits: vec![(LARGEST_NUMBER, -LARGEST_NUMBER); size],
        scale: 1.0,
    };
    let (mut dimensions, mut is_linked) =
        (vec![blank.clone(); families.len()], vec![vec![[false; 2]; size]; families.len()]);
    for (from, to) in (0..size * size).map(|cell| (cell / size, cell % size)) {
        probe.has_time()?;
        probe.ticks += 300;
        if probe.assume(&form.arc_at(1, from, to)).is_none() {
            continue;
        }
        costs.set(from, to, probe.fixed_cost());
        let links = if families.is_empty() { Vec::new() } else { new_links(probe, &is_chosen) };
        for ((family, dimension), is_linked) in
            families.iter().zip(&mut dimensions).zip(&mut is_linked).filter(|_| from != to)
        {
            let ends = [
                family.variables[from][0],
                family.variables[to][1 + usize::from(Some(from) == form.anchor())],
            ];
            let gap = family.gap(ends, &links, probe);
            dimension.gaps.set(from, to, gap);
            let (old, new) =
                (dimension.limits[to], ends[1].map_or((0, 0), |head| family.bounds(head, probe)));
            dimension.limits[to] = (old.0.min(new.0), old.1.max(new.1));
            if gap > FREE && ends.iter().all(Option::is_some) {
                (is_linked[from][0], is_linked[to][1]) = (true, true);
            }
        }
    }
    probe.undo(0);
    for (family, dimension) in families.iter().zip(&mut dimensions) {
        for (node, roles) in family.variables.iter().enumerate().filter(|_| form.anchor().is_none())
        {
            if let [Some(leaving), Some(arriving), _] = *roles
                && leaving != arriving
            {
                let stay = probe
                    .reach(arriving, family.sign > 0, |var| is_chosen[var])
                    .into_iter()
                    .find(|end| end.0 == leaving);
                (0..size).for_each(|to| {
                    dimension.gaps.cells[node * size + to] += stay.map_or(0, |stay| stay.1)
                });
            }
        }
    }
    // A dimension that most nodes lack says nothing of where routes end.
    is_linked
        .retain(|nodes| 2 * nodes.iter().filter(|&&ends| ends == [true; 2]).count() > size / 2);
    let is_pinned: Vec<bool> =
        (0..size).map(|node| is_linked.iter().any(|nodes| nodes[node] != [true; 2])).collect();
    let is_label = |dimension: &Dimension| {
        (0..size * size).all(|cell| {
            is_pinned[cell / size]
                || is_pinned[cell % size]
                || matches!(dimension.gaps.cells[cell], 0 | FREE)
        })
    };
    if let Some(label) =
        (0..families.len()).find(|&place| families[place].sign > 0 && is_label(&dimensions[place]))
    {
        let extra = by_vehicle(label, &families, &dimensions, &is_pinned, &blank, probe);
        dimensions.extend(extra.into_iter().take(MOST_DIMENSIONS));
    }
    let dimensions =
        dimensions.into_iter().filter_map(|dimension| dimension.finish(&is_pinned)).collect();
    Some((costs, dimensions, is_pinned))
}

/// A dimension that never changes along a route names its vehicle. A limit that depends on that, on a sum or on
/// another dimension, becomes a dimension that starts at minus the limit and must not pass 0.
fn by_vehicle(
    label: usize,
    families: &[Family],
    dimensions: &[Dimension],
    is_pinned: &[bool],
    blank: &Dimension,
    probe: &mut Probe<'_>,
) -> Vec<Dimension> {
    let size = is_pinned.len();
    let stops = || (0..size).filter(|&node| !is_pinned[node]);
    let mut sums = BTreeMap::<Vec<i64>, Vec<(usize, i64)>>::new();
    let mut ceilings = vec![Vec::new(); families.len()];
    for depot in (0..size).filter(|&node| is_pinned[node]) {
        let Some(vehicle) =
            stops().map(|stop| dimensions[label].gaps.at(depot, stop)).find(|&gap| gap > FREE)
        else {
            continue;
        };
        let (mut rows, mut most) =
            (BTreeMap::<u32, Vec<i64>>::new(), vec![-LARGEST_NUMBER; families.len()]);
        let least = |place: u32, probe: &Probe<'_>| match &probe.flat.constraints[place as usize] {
            Constraint::Linear(Linear { terms, test: Test::AtMost | Test::Equal, bound }, None)
                if terms.len() > 3 =>
            {
                Some(probe.range(terms).0 - bound)
            }
            _ => None,
        };
        for (stop, var) in
            stops().filter_map(|stop| Some((stop, families[label].variables[stop][1]?)))
        {
            if probe.has_time().and_then(|()| probe.assume(&[(var, vehicle)])).is_none() {
                continue;
            }
            for (family, most) in families.iter().zip(&mut most) {
                *most = family.variables[stop][1]
                    .map_or(*most, |var| family.bounds(var, probe).1.max(*most));
            }
            let after: Vec<_> = probe
                .woken
                .iter()
                .filter_map(|&place| Some((place, least(place, probe)?)))
                .collect();
            probe.undo(0);
            for (place, after) in after {
                let amount = after - least(place, probe).unwrap_or(after);
                rows.entry(place).or_insert_with(|| vec![0; size])[stop] =
                    amount.min(LARGEST_NUMBER);
            }
        }
        probe.undo(0);
        for (place, amounts) in
            rows.into_iter().filter(|row| row.1.iter().any(|&amount| amount > 0))
        {
            sums.entry(amounts)
                .or_default()
                .push((depot, -least(place, probe).unwrap_or(0).max(-LARGEST_NUMBER)));
        }
        ceilings.iter_mut().zip(most).for_each(|(ceilings, most)| ceilings.push((depot, most)));
    }
    let relative = |gap: &dyn Fn(usize, usize) -> i64, limits: &[(usize, i64)]| {
        let mut dimension = Dimension { limits: vec![(0, 0); size], ..blank.clone() };
        for to in stops() {
            dimension.limits[to].0 = -LARGEST_NUMBER;
            stops().for_each(|from| dimension.gaps.set(from, to, gap(from, to)));
            limits
                .iter()
                .for_each(|&(depot, limit)| dimension.gaps.set(depot, to, gap(depot, to) - limit));
        }
        dimension
    };
    let of_sums = sums.iter().map(|(amounts, limits)| relative(&|_, to| amounts[to], limits));
    let varying = dimensions.iter().zip(&ceilings).filter(|(dimension, limits)| {
        stops().any(|stop| dimension.gaps.row(stop).iter().any(|&gap| gap > 0))
            && limits.windows(2).any(|pair| pair[0].1 != pair[1].1)
    });
    of_sums
        .chain(
            varying.map(|(dimension, limits)| {
                relative(&|from, to| dimension.gaps.at(from, to), limits)
            }),
        )
        .collect()
}
