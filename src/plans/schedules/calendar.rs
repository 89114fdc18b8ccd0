//! The starts that rules about one task alone leave to a mode, such as "within one shift".

use crate::encode::flat::{Constraint, Linear, Test};
use crate::plans::probe::Probe;
use crate::plans::tuning;
use crate::problem::model::{Ranges, VarId};

/// The mode is being assumed, and ties these times to its start.  `None` if they leave all its window.
pub(super) fn starts(
    times: &[(VarId, i64)],
    window: (i64, i64),
    probe: &mut Probe<'_>,
) -> Option<Ranges> {
    let (mut places, mut edges) = (Vec::new(), vec![window.0, window.1 + 1]);
    for &(time, offset) in times {
        for &place in &probe.uses[time] {
            let before = edges.len();
            limits(&probe.flat.constraints[place as usize], time, probe, |value| {
                edges.push(value.saturating_sub(offset - 1));
            });
            places.extend((edges.len() > before).then_some(place));
        }
        probe.ticks += 10 * probe.uses[time].len() as u64;
    }
    (1..=tuning::CALENDAR_CONSTRAINTS).contains(&places.len()).then_some(())?;
    join_clauses(&mut places, probe);
    edges.retain(|edge| (window.0..=window.1 + 1).contains(edge));
    edges.sort_unstable();
    edges.dedup();
    // Between two edges, every comparison stays as it is.
    let (mut runs, mark) = (Vec::<(i64, i64)>::new(), probe.trail.len());
    for run in edges.windows(2) {
        probe.has_time()?;
        times
            .iter()
            .for_each(|&(time, offset)| probe.set(time, (run[0] + offset, run[0] + offset)));
        if probe.settle_within(&places).is_some() {
            match runs.last_mut() {
                Some(last) if last.1 + 1 == run[0] => last.1 = run[1] - 1,
                _ => runs.push((run[0], run[1] - 1)),
            }
        }
        probe.undo(mark);
    }
    (!runs.is_empty() && runs != [window]).then(|| runs.into_iter().collect())
}

/// The values of a time after which a constraint on no other open number changes its mind.
fn limits(constraint: &Constraint, time: VarId, probe: &Probe<'_>, mut emit: impl FnMut(i64)) {
    match constraint {
        Constraint::Clause(atoms) => {
            atoms.iter().filter(|atom| atom.var == time).for_each(|atom| {
                emit(atom.value);
                (!atom.is_bound()).then(|| emit(atom.value.saturating_sub(1)));
            })
        }
        Constraint::Member(var, set, _) if *var == time => {
            set.runs().iter().flat_map(|run| [run.0.saturating_sub(1), run.1]).for_each(emit);
        }
        Constraint::Linear(Linear { terms, test: Test::AtMost, bound }, Some(_))
            if terms.len() < 6 =>
        {
            let others = terms.iter().filter(|term| term.1 != time);
            let fixed = others.map(|term| Some(term.0 * probe.value(term.1)?)).sum::<Option<i64>>();
            if let Some((fixed, own)) = fixed.zip(terms.iter().find(|term| term.1 == time)) {
                let most = (bound - fixed).div_euclid(own.0.abs());
                emit(if own.0 > 0 { most } else { -most - 1 });
            }
        }
        _ => {}
    }
}

/// Adds the clauses that those reach through truth values which few others use.
fn join_clauses(places: &mut Vec<u32>, probe: &Probe<'_>) {
    let (mut seen, mut next) = (rustc_hash::FxHashSet::from_iter(places.iter().copied()), 0);
    while let Some(&place) = places.get(next).filter(|_| next < 4 * tuning::CALENDAR_CONSTRAINTS) {
        next += 1;
        let scope = probe.flat.constraints[place as usize].scope();
        for var in scope
            .into_iter()
            .filter(|&var| probe.bounds(var) == (0, 1) && probe.uses[var].len() < 8)
        {
            let is_clause = |&&place: &&u32| {
                matches!(probe.flat.constraints[place as usize], Constraint::Clause(_))
            };
            places.extend(
                probe.uses[var].iter().filter(is_clause).filter(|&&place| seen.insert(place)),
            );
        }
    }
}
