//! Reads a shop out of the flat form, by trying each mode of each task.

use std::collections::{BTreeMap, BTreeSet};

use petgraph::algo::toposort;
use petgraph::graph::{DiGraph, NodeIndex};

use super::calendar;
use super::choices::Choices;
use super::pairs::{self, Pair, Setting};
use super::{Machine, Mode, Shop, Task, Usage};
use crate::encode::flat::{self, Constraint};
use crate::plans::probe::Probe;
use crate::plans::tuning::{self, LARGEST_NUMBER};
use crate::problem::model::VarId;

/// For each start, the groups of choices that make its modes, and what it may need of each resource.
#[derive(Default)]
struct Outline {
    groups: BTreeSet<usize>,
    items: Vec<(usize, flat::Task)>,
}

fn outlines(
    resources: &[(&[flat::Task], VarId)],
    choices: &Choices,
    pairs: &[Pair],
) -> BTreeMap<VarId, Outline> {
    let mut outlines = BTreeMap::<VarId, Outline>::new();
    for (resource, &item) in resources
        .iter()
        .enumerate()
        .flat_map(|(place, resource)| resource.0.iter().map(move |item| (place, item)))
    {
        let outline = outlines.entry(choices.origin(item.start).0).or_default();
        outline.items.push((resource, item));
        outline.groups.extend(
            [item.duration, item.demand].into_iter().filter_map(|var| choices.sources[var]),
        );
    }
    // A group belongs to the task that all its pairs have in common.
    let mut owners = BTreeMap::<usize, Vec<VarId>>::new();
    for pair in pairs {
        pair.starts.iter().for_each(|&start| _ = outlines.entry(start).or_default());
        for &group in &pair.groups {
            owners
                .entry(group)
                .or_insert(pair.starts.to_vec())
                .retain(|start| pair.starts.contains(start));
        }
    }
    let of_pairs = owners
        .into_iter()
        .filter(|owner| owner.1.len() == 1)
        .map(|(group, starts)| (starts[0], vec![group]));
    for (start, groups) in of_pairs.chain(choices.tied().map(|var| choices.origin(var))) {
        outlines.entry(start).and_modify(|outline| outline.groups.extend(groups));
    }
    // One that several tasks share is left to the engine.
    let mut counts = vec![0; choices.groups.len()];
    outlines.values().flat_map(|outline| &outline.groups).for_each(|&group| counts[group] += 1);
    outlines.values_mut().for_each(|outline| outline.groups.retain(|&group| counts[group] == 1));
    outlines
}

impl Shop {
    pub(in crate::plans) fn find(probe: &mut Probe<'_>) -> Option<Self> {
        probe.undo(0);
        let (flat, mut resources, mut is_time) =
            (probe.flat, Vec::new(), vec![false; probe.weights.len()]);
        let mut has_pairs = false;
        for constraint in &flat.constraints {
            if let Constraint::Cumulative { tasks, capacity } = constraint {
                tasks.iter().for_each(|task| is_time[task.start] = true);
                resources.push((&tasks[..], *capacity));
            }
            for &(_, var) in pairs::compared(constraint, probe).unwrap_or_default() {
                (is_time[var], has_pairs) = (is_time[var] || flat.domains[var].len() > 24, true);
            }
        }
        (has_pairs || !resources.is_empty()).then_some(())?;
        let choices = Choices::find(probe, &is_time)?;
        let pairs = pairs::find(&choices, probe);
        let outlines = outlines(&resources, &choices, &pairs);
        (5..=tuning::MOST_TASKS).contains(&outlines.len()).then_some(())?;
        let mut reader = Reader {
            shop: Self::default(),
            choices: &choices,
            task_of: outlines.keys().copied().zip(0..).collect(),
            term_of: BTreeMap::new(),
            settings: Vec::new(),
        };
        reader.shop.capacities = resources
            .iter()
            .map(|resource| probe.bounds(resource.1).1.min(LARGEST_NUMBER))
            .collect();
        outlines.iter().try_for_each(|(&start, outline)| reader.add_task(start, outline, probe))?;
        let Reader { mut shop, task_of, settings, .. } = reader;
        shop.separate_machines();
        pairs::add_machines(&mut shop, &pairs, &task_of, &settings, probe)?;
        shop.drop_weaker_machines();
        let mut graph = DiGraph::<(), ()>::new();
        shop.tasks.iter().for_each(|_| _ = graph.add_node(()));
        for task in 0..shop.tasks.len() {
            for (place, next) in shop.tasks[task].successors.clone().into_iter().enumerate() {
                shop.tasks[next].predecessors.push((task, place));
                graph.add_edge(NodeIndex::new(task), NodeIndex::new(next), ());
            }
        }
        shop.order = toposort(&graph, None).ok()?.into_iter().map(NodeIndex::index).collect();
        let lengths: Vec<i64> = shop.modes.iter().filter_map(|mode| shop.length(mode)).collect();
        shop.unit = (lengths.iter().sum::<i64>() as f64 / lengths.len() as f64).max(1.0);
        (!lengths.is_empty()
            && (flat.cost.is_none()
                || !shop.terms.is_empty()
                || shop.modes.len() > shop.tasks.len()))
        .then_some(shop)
    }

    /// How long a mode keeps anything busy.
    pub(super) fn length(&self, mode: &Mode) -> Option<i64> {
        let seats =
            mode.seats.iter().map(|&(machine, seat)| self.machines[machine].gap(seat, seat));
        seats.chain(mode.usages.iter().map(|usage| usage.duration)).max()
    }

    /// Set-ups come as rules about pairs, on top of the machine that they make needless.
    fn drop_weaker_machines(&mut self) {
        let mut users = vec![Vec::new(); self.machines.len()];
        for (number, mode) in self.modes.iter().enumerate() {
            mode.seats.iter().for_each(|&(machine, seat)| users[machine].push((number, seat)));
        }
        for (weak, users) in users.iter().enumerate().filter(|it| !it.1.is_empty()) {
            let is_stronger = |&(strong, _): &(usize, usize)| {
                let seat = |mode: usize| {
                    self.modes[mode].seats.iter().find(|it| it.0 == strong).map(|it| it.1)
                };
                let seats = users
                    .iter()
                    .map(|&(mode, own)| Some((self.modes[mode].task, own, seat(mode)?)));
                let (weaker, stronger) = (&self.machines[weak], &self.machines[strong]);
                strong != weak
                    && matches!(stronger, Machine::WithSetups(_))
                    && seats.collect::<Option<Vec<_>>>().is_some_and(|seats| {
                        seats.iter().all(|a| {
                            seats.iter().all(|b| {
                                a.0 == b.0 || weaker.gap(a.1, b.1) <= stronger.gap(a.2, b.2)
                            })
                        })
                    })
            };
            if self.modes[users[0].0].seats.iter().any(is_stronger) {
                users
                    .iter()
                    .for_each(|&(mode, _)| self.modes[mode].seats.retain(|seat| seat.0 != weak));
            }
        }
    }

    /// A resource that no two tasks can share is a machine.
    fn separate_machines(&mut self) {
        let mut is_shared = vec![false; self.capacities.len()];
        for usage in self.modes.iter().flat_map(|mode| &mode.usages) {
            is_shared[usage.resource] |= 2 * usage.demand <= self.capacities[usage.resource];
        }
        let (mut seats, mut capacities, mut numbers) = (Vec::new(), Vec::new(), Vec::new());
        for (&is_shared, &capacity) in is_shared.iter().zip(&self.capacities) {
            numbers.push(if is_shared { capacities.len() } else { seats.len() });
            if is_shared { capacities.push(capacity) } else { seats.push(Vec::new()) }
        }
        for mode in &mut self.modes {
            mode.usages.retain_mut(|usage| {
                let is_shared = is_shared[usage.resource];
                usage.resource = numbers[usage.resource];
                if !is_shared {
                    mode.seats.push((usage.resource, seats[usage.resource].len()));
                    seats[usage.resource].push((usage.offset, usage.duration));
                }
                is_shared
            });
        }
        (self.machines, self.capacities) =
            (seats.into_iter().map(Machine::Plain).collect(), capacities);
    }
}

struct Reader<'a> {
    shop: Shop,
    choices: &'a Choices,
    task_of: BTreeMap<VarId, usize>,
    term_of: BTreeMap<VarId, usize>,
    settings: Vec<Setting>,
}

impl Reader<'_> {
    fn add_task(&mut self, start: VarId, outline: &Outline, probe: &mut Probe<'_>) -> Option<()> {
        let mut combinations = vec![(Vec::new(), Vec::new())];
        for group in outline.groups.iter().map(|&group| &self.choices.groups[group]) {
            if combinations.len() * group.len() <= tuning::MOST_MODES {
                let extend = |(values, effects): &(Vec<_>, Vec<_>)| {
                    let both = group.iter().map(|one| {
                        ([&values[..], &one.values].concat(), [&effects[..], &one.effects].concat())
                    });
                    both.collect::<Vec<_>>()
                };
                combinations = combinations.iter().flat_map(extend).collect();
            }
        }
        let (first, mut successors) = (self.shop.modes.len(), Vec::new());
        for (values, effects) in combinations {
            probe.has_time()?;
            if probe.assume(&values).is_some() {
                self.add_mode(
                    Mode { values, ..Mode::default() },
                    effects,
                    (start, outline),
                    &mut successors,
                    probe,
                )?;
            }
        }
        let modes = first..self.shop.modes.len();
        self.shop.modes[first..].iter_mut().for_each(|mode| mode.gaps.resize(successors.len(), 0));
        (!modes.is_empty()).then_some(())?;
        self.shop.tasks.push(Task { start, modes, successors, predecessors: Vec::new() });
        Some(())
    }

    /// Fills in a mode, whose values are being assumed.
    fn add_mode(
        &mut self,
        mut mode: Mode,
        effects: Vec<(VarId, i64)>,
        (start, outline): (VarId, &Outline),
        successors: &mut Vec<usize>,
        probe: &mut Probe<'_>,
    ) -> Option<()> {
        let task_of = &self.task_of;
        let [later, earlier] = [true, false]
            .map(|is_forward| probe.reach(start, is_forward, |var| task_of.contains_key(&var)));
        let (low, high) = probe.bounds(start);
        (low.abs() < LARGEST_NUMBER).then_some(())?;
        (mode.task, mode.cost, mode.window) =
            (self.shop.tasks.len(), probe.fixed_cost(), (low, high.min(64 * LARGEST_NUMBER)));
        earlier
            .iter()
            .for_each(|&(var, gap)| mode.window.0 = mode.window.0.max(probe.bounds(var).0 + gap));
        for &(var, gap) in &later {
            mode.window.1 = mode.window.1.min(probe.bounds(var).1 - gap);
            // A greatest lag would close a cycle, and is left to the judge.
            if let Some(&task) = task_of.get(&var).filter(|_| var != start) {
                if gap > 0 || gap == 0 && !earlier.iter().any(|link| link.0 == var) {
                    successors.extend((!successors.contains(&task)).then_some(task));
                    mode.gaps.resize(successors.len(), 0);
                    mode.gaps[successors.iter().position(|&known| known == task)?] = gap;
                }
            } else if probe.weights[var] != 0 {
                let term = *self.term_of.entry(var).or_insert(self.shop.terms.len());
                if term == self.shop.terms.len() {
                    self.shop.terms.push((probe.weights[var], probe.flat.domains[var].bounds()?.0));
                }
                mode.lags.push((term, gap));
            }
        }
        let times: Vec<_> =
            later.into_iter().filter(|&(var, _)| self.choices.origin(var).0 == start).collect();
        for &(resource, item) in &outline.items {
            let offset = times.iter().find(|time| time.0 == item.start).map_or(0, |time| time.1);
            let [duration, demand] =
                [item.duration, item.demand].map(|var| probe.bounds(var).0.min(LARGEST_NUMBER));
            if duration > 0 && demand > self.shop.capacities[resource] {
                return Some(());
            }
            mode.usages.extend((duration > 0 && demand > 0).then_some(Usage {
                resource,
                offset,
                duration,
                demand,
            }));
        }
        let mut domain = probe.flat.domains[start].clone();
        if let Some(starts) = calendar::starts(&times, mode.window, probe) {
            mode.window = starts.bounds()?;
            domain = domain.intersection(&starts);
        }
        mode.calendar = (domain.runs().len() > 1).then_some(domain);
        self.shop.modes.push(mode);
        self.settings.push(Setting { effects, times });
        Some(())
    }
}
