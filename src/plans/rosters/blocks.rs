//! Splits a problem into blocks, such as the people of a roster, that only sums join.

use std::collections::BTreeMap;

use super::sums::Sum;
use crate::encode::flat::Constraint;
use crate::plans::probe::Probe;
use crate::plans::tuning;
use crate::problem::model::{Declaration, Problem, VarId};

#[derive(Default)]
pub(super) struct Block {
    /// In the order in which they are decided.
    pub(super) variables: Vec<VarId>,
    /// Sums over much of it, which a diagram of its other rules would have to remember all the way.
    pub(super) counters: Vec<Sum>,
    pub(super) automata: Vec<u32>,
}

pub(super) struct Blocks {
    pub(super) blocks: Vec<Block>,
    /// The sums over several blocks.
    pub(super) links: Vec<Sum>,
}

/// A variable's block, and the first and the last places in it that it depends on.
type Home = Option<(usize, usize, usize)>;

/// The constraints, sorted by one way to split an array.
struct Split {
    blocks: Vec<Block>,
    homes: Vec<Home>,
    /// Those that a block's diagram is to leave out, each with its block if it has just one.
    apart: Vec<(u32, Option<usize>)>,
    inside: usize,
    crossing: usize,
}

fn is_sum(constraint: &Constraint) -> bool {
    matches!(constraint, Constraint::Linear(..) | Constraint::Cardinality { .. })
}

fn split(array: &Declaration, dimension: usize, probe: &mut Probe<'_>) -> Option<Split> {
    let (mut numbers, mut blocks) = (BTreeMap::new(), Vec::<Block>::new());
    let mut homes: Vec<Home> = vec![None; probe.weights.len()];
    for var in array.variables().filter(|&var| probe.value(var).is_none()) {
        let block = *numbers.entry(array.indices(var)[dimension].0).or_insert(blocks.len());
        blocks.resize_with(numbers.len(), Block::default);
        homes[var] = Some((block, blocks[block].variables.len(), blocks[block].variables.len()));
        blocks[block].variables.push(var);
        (probe.flat.domains[var].len() <= tuning::MOST_MODES as u64).then_some(())?;
    }
    (blocks.len() >= 3 && blocks.iter().any(|block| block.variables.len() >= 5)).then_some(())?;
    let constraints = &probe.flat.constraints;
    // The one block of a constraint's variables, their span, and those of them that have no home.
    let survey = |place: usize, homes: &[Home]| {
        let scope =
            constraints[place].scope().into_iter().filter(|&var| probe.value(var).is_none());
        let (housed, mut homeless): (Vec<_>, Vec<_>) = scope.partition(|&var| homes[var].is_some());
        homeless.dedup();
        let join = |one: Home, other: Home| {
            one.zip(other)
                .filter(|(one, other)| one.0 == other.0)
                .map(|(one, other)| (one.0, one.1.min(other.1), one.2.max(other.2)))
        };
        let home = housed.iter().map(|&var| homes[var]).reduce(join)?;
        let is_wide = home.is_some_and(|(block, first, last)| {
            2 * (last - first) > blocks[block].variables.len().max(12)
        });
        Some((home, is_sum(&constraints[place]) && is_wide, homeless))
    };
    let places = || {
        (0..constraints.len()).filter(|place| probe.cost.equations.binary_search(place).is_err())
    };
    // A variable that a constraint defines from those of one block joins it.
    for _ in 0..tuning::HOUSING_PASSES {
        let mut has_grown = false;
        for place in places() {
            if let Some((home @ Some(_), false, homeless)) = survey(place, &homes)
                && let [var] = homeless[..]
            {
                (homes[var], has_grown) = (home, true);
            }
        }
        if !has_grown {
            break;
        }
    }
    let (mut apart, mut automata, mut inside, mut crossing) = (Vec::new(), Vec::new(), 0, 0);
    for place in places() {
        match (survey(place, &homes), &constraints[place]) {
            (None, _) => {}
            (Some((Some((block, ..)), ..)), Constraint::Regular { word, .. }) => {
                automata.push((block, place as u32));
                inside += word.len();
            }
            (Some((Some(_), false, homeless)), constraint)
                if homeless.is_empty() && !matches!(constraint, Constraint::Cardinality { .. }) =>
            {
                inside += 1
            }
            (Some((home, ..)), constraint) => {
                apart.push((place as u32, home.map(|home| home.0)));
                crossing += usize::from(!is_sum(constraint));
            }
        }
    }
    automata.into_iter().for_each(|(block, place)| blocks[block].automata.push(place));
    probe.ticks += 600 * constraints.len() as u64;
    Some(Split { blocks, homes, apart, inside, crossing })
}

impl Blocks {
    /// It leaves the probe with only the constraints that lie within a block, or outside all.
    pub(super) fn find(problem: &Problem, probe: &mut Probe<'_>) -> Option<Self> {
        probe.undo(0);
        let arrays = problem.declarations().iter().filter(|array| array.dimensions.len() > 1);
        let array = arrays
            .max_by_key(|array| array.variables().filter(|&var| probe.is_chosen[var]).count())?;
        let splits =
            (0..array.dimensions.len()).filter_map(|dimension| split(array, dimension, probe));
        let Split { mut blocks, homes, apart, inside, crossing } =
            splits.min_by_key(|split| (split.crossing, split.apart.len()))?;
        (20 * crossing <= inside).then_some(())?;
        apart.iter().for_each(|&(place, _)| probe.mute(place));
        // A Boolean that a model adds as a helper is decided right after the last variable that it met.
        for (var, home) in homes
            .iter()
            .enumerate()
            .filter(|&(var, _)| probe.is_chosen[var] && !array.variables().contains(&var))
        {
            home.iter()
                .filter(|_| probe.flat.domains[var].len() <= 2)
                .for_each(|home| blocks[home.0].variables.push(var));
        }
        blocks
            .iter_mut()
            .for_each(|block| block.variables.sort_by_key(|&var| homes[var].map(|home| home.2)));
        let mut sums = BTreeMap::new();
        for (place, block) in apart {
            probe.has_time()?;
            for sum in Sum::all(place, &|var| homes[var].is_some(), probe) {
                match sums.remove(&(block, sum.terms.clone())) {
                    Some(same) => sums.insert((block, sum.terms.clone()), sum.plus(&same)),
                    None => sums.insert((block, sum.terms.clone()), sum),
                };
            }
        }
        let mut links = Vec::new();
        for ((block, _), sum) in sums.into_iter().filter(|(_, sum)| !sum.is_flat()) {
            block.map_or(&mut links, |block| &mut blocks[block].counters).push(sum);
        }
        (1..=tuning::MOST_LINKS).contains(&links.len()).then_some(Self { blocks, links })
    }
}
