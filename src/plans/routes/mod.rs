//! Routes: strings of stops are removed and put back where they cost least (Christiaens and Vanden Berghe 2020).
//!
//! All the routes are one tour, in which depots are pinned. Loads and times are dimensions, whose excess is
//! counted as if one could go back in time (Nagata, Bräysy and Dullaert 2010), so an insertion takes constant time.

mod dimensions;
mod form;

use self::dimensions::Dimension;
use self::form::Form;
use super::annealing::{Score, Space};
use super::probe::Probe;
use super::{Proposal, tuning};
use crate::base::{Random, Ticks};
use crate::problem::model::VarId;

/// Going from each node to each other, by rows.
#[derive(Clone)]
struct Matrix {
    size: usize,
    cells: Vec<i64>,
}

impl Matrix {
    fn filled(size: usize, value: i64) -> Self {
        Self { size, cells: vec![value; size * size] }
    }

    #[inline]
    fn at(&self, from: usize, to: usize) -> i64 {
        self.cells[from * self.size + to]
    }

    fn set(&mut self, from: usize, to: usize, value: i64) {
        self.cells[from * self.size + to] = value;
    }

    fn row(&self, from: usize) -> &[i64] {
        &self.cells[from * self.size..][..self.size]
    }
}

/// The cost of an arc that no solution has.
const FORBIDDEN: i64 = 4 * tuning::LARGEST_NUMBER;

#[derive(Clone, PartialEq)]
pub(super) struct Tour {
    /// It starts and ends with the same node. A node that is left out follows itself.
    nodes: Vec<usize>,
    score: Score,
}

#[derive(Clone)]
pub(super) struct Routes {
    form: Form,
    costs: Matrix,
    /// The same, by the node that the arc leads to.
    arrivals: Matrix,
    dimensions: Vec<Dimension>,
    is_pinned: Vec<bool>,
    /// The nodes that may move, and for each node the nearest of those.
    stops: Vec<usize>,
    nearest: Vec<Vec<usize>>,
    /// For each dimension and place in the tour, the earliest value there and the latest that adds no excess.
    windows: Vec<Vec<(i64, i64)>>,
    ticks: Ticks,
}

impl Routes {
    pub(super) fn find(probe: &mut Probe<'_>) -> Option<Self> {
        let forms = Form::candidates(probe);
        forms.into_iter().find_map(|form| Self::of(form, probe))
    }

    fn of(form: Form, probe: &mut Probe<'_>) -> Option<Self> {
        let size = form.nodes();
        let (mut costs, dimensions, mut is_pinned) = dimensions::survey(&form, probe)?;
        let is_varied = |matrix: &Matrix| {
            let mut cells = matrix.cells.iter().filter(|cell| cell.abs() < FORBIDDEN);
            cells.next().is_some_and(|first| cells.any(|cell| cell != first))
        };
        if !is_varied(&costs) {
            // A cost that is no sum over arcs is most likely a matter of time. The judge will tell.
            let time = dimensions.iter().max_by_key(|dimension| dimension.variety())?;
            let cells = costs.cells.iter_mut().zip(&time.gaps.cells);
            cells
                .filter(|(cost, _)| **cost < FORBIDDEN)
                .for_each(|(cost, &gap)| *cost = gap.max(0));
        }
        let anchor = form.anchor().or(is_pinned.iter().position(|&is_pinned| is_pinned));
        is_pinned
            [anchor.or((0..size).find(|&node| costs.at(node, node) == FORBIDDEN)).unwrap_or(0)] =
            true;
        let stops: Vec<usize> = (0..size).filter(|&node| !is_pinned[node]).collect();
        (stops.len() > 3).then_some(())?;
        let mut arrivals = costs.clone();
        (0..size * size).for_each(|cell| arrivals.cells[cell] = costs.at(cell % size, cell / size));
        let nearest = |node: usize| {
            let mut others = stops.clone();
            others.sort_by_key(|&other| {
                (other != node, costs.at(node, other).min(costs.at(other, node)))
            });
            others[..others.len().min(tuning::NEAREST)].to_vec()
        };
        let (nearest, windows) =
            ((0..size).map(nearest).collect(), vec![Vec::new(); dimensions.len()]);
        Some(Self {
            form,
            costs,
            arrivals,
            dimensions,
            is_pinned,
            stops,
            nearest,
            windows,
            ticks: 0,
        })
    }

    /// Works out the windows, and gives the excess.
    fn sweep(&mut self, nodes: &[usize]) -> f64 {
        self.ticks += (5 * nodes.len() * self.dimensions.len()) as Ticks;
        let dimensions = self.dimensions.iter().zip(&mut self.windows);
        dimensions.map(|(dimension, windows)| dimension.sweep(nodes, windows)).sum::<f64>() + 0.0
    }

    fn rate(&mut self, tour: &mut Tour) {
        let mut is_left_out = vec![true; self.costs.size];
        tour.nodes.iter().for_each(|&node| is_left_out[node] = false);
        let loops = self
            .stops
            .iter()
            .filter(|&&node| is_left_out[node])
            .map(|&node| self.costs.at(node, node));
        let (mut cost, mut forbidden) = (0, 0.0);
        for arc in tour.nodes.windows(2).map(|arc| self.costs.at(arc[0], arc[1])).chain(loops) {
            if arc == FORBIDDEN { forbidden += tuning::FORBIDDEN_EXCESS } else { cost += arc }
        }
        self.ticks += 300 + 8 * self.costs.size as Ticks;
        tour.score = Score { cost, excess: forbidden + self.sweep(&tour.nodes) };
    }

    /// Puts a node where it adds least, or leaves it out if that is cheaper. A few places are overlooked.
    fn insert(&mut self, nodes: &mut Vec<usize>, node: usize, penalty: f64, random: &mut Random) {
        self.sweep(nodes);
        let price = |cost: i64| {
            if cost == FORBIDDEN { penalty * tuning::FORBIDDEN_EXCESS } else { cost as f64 }
        };
        let (into, out_of) = (self.arrivals.row(node), self.costs.row(node));
        let mut best = (if into[node] == FORBIDDEN { f64::INFINITY } else { into[node] as f64 }, 0);
        for (place, arc) in (1..).zip(nodes.windows(2)) {
            let (before, after) = (arc[0], arc[1]);
            let mut rise =
                price(into[before]) + price(out_of[after]) - price(self.costs.at(before, after));
            if rise < best.0 && (best.0 == f64::INFINITY || random.below(tuning::BLINK) > 0) {
                for (dimension, windows) in self.dimensions.iter().zip(&self.windows) {
                    rise += penalty
                        * dimension.rise(
                            [before, node, after],
                            windows[place - 1].0,
                            windows[place].1,
                        );
                }
                best = if rise < best.0 { (rise, place) } else { best };
            }
        }
        self.ticks += 100 + ((4 + 2 * self.dimensions.len()) * nodes.len()) as Ticks;
        if best.1 > 0 {
            nodes.insert(best.1, node);
        }
    }

    fn recreate(
        &mut self,
        tour: &mut Tour,
        mut absent: Vec<usize>,
        penalty: f64,
        random: &mut Random,
    ) {
        random.shuffle(&mut absent);
        let depot = tour.nodes[0];
        match random.below(11) {
            0..4 if !self.dimensions.is_empty() => {
                let dimension = &self.dimensions[random.below(self.dimensions.len())];
                absent.sort_by_key(|&node| dimension.room(node, self.nearest[node][1]));
            }
            4..6 => absent.sort_by_key(|&node| -self.costs.at(depot, node)),
            6 => absent.sort_by_key(|&node| self.costs.at(depot, node)),
            _ => {}
        }
        absent.into_iter().for_each(|node| self.insert(&mut tour.nodes, node, penalty, random));
        self.rate(tour);
    }

    /// Removes strings of nodes near one, from different routes if there are many.
    fn ruin(&self, nodes: &mut Vec<usize>, seed: usize, random: &mut Random) -> Vec<usize> {
        let mut places = vec![0; self.costs.size];
        nodes.iter().enumerate().for_each(|(place, &node)| places[node] = place);
        let routes = nodes
            .windows(2)
            .filter(|arc| self.is_pinned[arc[0]] && !self.is_pinned[arc[1]])
            .count();
        let longest = (self.stops.len() / routes.max(1)).clamp(1, tuning::LONGEST_STRING);
        let mut strings = 1 + random.below((4 * tuning::REMOVED / (1 + longest)).max(2) - 1);
        let (mut absent, mut ruined) = (Vec::new(), Vec::new());
        for &node in &self.nearest[seed] {
            let place = places[node];
            if place == 0 {
                absent.extend((!absent.contains(&node)).then_some(node));
                continue;
            }
            let first = (0..place).rfind(|&place| self.is_pinned[nodes[place]]).unwrap_or(0) + 1;
            if routes > 3 && ruined.contains(&first) {
                continue;
            }
            let size = nodes[first..].iter().take_while(|&&node| !self.is_pinned[node]).count();
            let length = 1 + random.below(size.min(longest));
            // The middle of a string may be spared.
            let spared =
                if length > 1 && random.coin() { random.below(size - length + 1) } else { 0 };
            let starts = (place + 1).saturating_sub(length + spared).max(first)
                ..=place.min(first + size - length - spared);
            let (start, split) =
                (starts.start() + random.below(starts.clone().count()), random.below(length));
            for place in
                (start..start + split).chain(start + split + spared..start + length + spared)
            {
                absent.extend(
                    (std::mem::take(&mut places[nodes[place]]) > 0).then_some(nodes[place]),
                );
            }
            ruined.push(first);
            strings -= 1;
            if strings == 0 {
                break;
            }
        }
        nodes.retain(|&node| self.is_pinned[node] || places[node] > 0);
        absent
    }

    /// Makes two nodes adjacent by turning round what lies between, or by exchanging the tails of their routes.
    fn cross(&self, nodes: &mut Vec<usize>, ends: [usize; 2]) -> Option<()> {
        let [one, other] = ends.map(|end| nodes.iter().position(|&node| node == end));
        let (low, high) = (one?.min(other?), one?.max(other?));
        let end = |place: usize| {
            place + nodes[place..].iter().take_while(|&&node| !self.is_pinned[node]).count()
        };
        let (middle, last) = (end(low), end(high));
        if middle > high {
            nodes[low + 1..=high].reverse();
        } else {
            let split = high + usize::from(one > other);
            let first = low + usize::from(one < other);
            *nodes = [
                &nodes[..first],
                &nodes[split..last],
                &nodes[middle..split],
                &nodes[first..middle],
                &nodes[last..],
            ]
            .concat();
        }
        Some(())
    }

    /// The pinned nodes, in an order that would let any stop lie between two of them.
    fn skeleton(&mut self) -> Vec<usize> {
        let mut rest: Vec<usize> =
            (0..self.costs.size).filter(|&node| self.is_pinned[node]).collect();
        let mut nodes = vec![rest.remove(0)];
        while let Some(&last) = nodes.last().filter(|_| !rest.is_empty()) {
            let misfit = |next: usize| {
                let through = |stop: usize| {
                    let forbidden =
                        self.costs.at(last, stop).max(self.costs.at(stop, next)) == FORBIDDEN;
                    let excess = self
                        .dimensions
                        .iter()
                        .map(|d| d.sweep(&[last, stop, next], &mut Vec::new()));
                    excess.sum::<f64>() + f64::from(forbidden)
                };
                let is_closed =
                    self.stops.iter().all(|&stop| self.costs.at(last, stop) == FORBIDDEN);
                let direct = f64::from(self.costs.at(last, next) == FORBIDDEN);
                if is_closed {
                    direct
                } else {
                    self.stops.iter().take(8).map(|&stop| through(stop)).sum::<f64>() + direct / 2.0
                }
            };
            let ranks = rest.iter().map(|&next| misfit(next)).enumerate();
            let best =
                ranks.min_by(|one, other| one.1.total_cmp(&other.1)).map_or(0, |best| best.0);
            nodes.push(rest.remove(best));
        }
        nodes.push(nodes[0]);
        nodes
    }
}

impl Space for Routes {
    type Plan = Tour;
    const NAME: &'static str = "route search";

    fn first(&mut self, penalty: f64, random: &mut Random) -> Tour {
        let mut tour = Tour { nodes: self.skeleton(), score: Score::default() };
        self.recreate(&mut tour, self.stops.clone(), penalty, random);
        tour
    }

    fn read(&mut self, value: &dyn Fn(VarId) -> i64) -> Tour {
        let anchor = self.is_pinned.iter().position(|&is_pinned| is_pinned).unwrap_or(0);
        let mut tour = Tour { nodes: self.form.read(anchor, value), score: Score::default() };
        self.rate(&mut tour);
        tour
    }

    fn vary(&mut self, tour: &mut Tour, penalty: f64, random: &mut Random) {
        let seed = self.stops[random.below(self.stops.len())];
        if random.below(100) < tuning::CROSSINGS {
            let other = self.nearest[seed][1 + random.below(self.nearest[seed].len().min(12) - 1)];
            self.cross(&mut tour.nodes, [seed, other]);
            if random.below(4) > 0 {
                return self.rate(tour);
            }
        }
        let absent = self.ruin(&mut tour.nodes, seed, random);
        self.recreate(tour, absent, penalty, random);
    }

    fn score(&self, tour: &Tour) -> Score {
        tour.score
    }

    fn propose(&self, tour: &Tour) -> Proposal {
        Proposal { values: self.form.write(&tour.nodes), starts: Vec::new() }
    }

    fn temperatures(&self, tour: &Tour) -> [f64; 2] {
        let least =
            |node: usize| self.costs.row(node).iter().min().map_or(0, |&least| least.min(0));
        let arcs = tour.nodes.windows(2).map(|arc| self.costs.at(arc[0], arc[1]) - least(arc[0]));
        let mean =
            arcs.filter(|&arc| arc < FORBIDDEN).sum::<i64>() as f64 / tour.nodes.len() as f64;
        [tuning::HOT_ROUTES, tuning::COLD_ROUTES].map(|part| part * mean.max(1.0))
    }

    fn ticks(&self) -> Ticks {
        self.ticks
    }
}
