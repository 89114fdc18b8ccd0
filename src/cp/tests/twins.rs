//! Each constraint, as it is compiled, against a filter from scratch.

use super::{Rig, Twin, rows};
use crate::base::Random;
use crate::encode::flat::{Atom, Constraint, Flat, Linear, Operation, Task, Test};
use crate::problem::model::Ranges;

/// What a propagator promises beyond being sound and deciding fixed variables.
#[derive(PartialEq)]
enum Strength {
    Sound,
    Bounds,
    /// Domain consistency, but for the last variable, which is a condition.
    Conditional,
    Domain,
}

/// A constraint on variables 0 to 4, whose domains lie within `range`, and its definition.
fn case(
    kind: usize,
    random: &mut Random,
) -> (Constraint, std::ops::RangeInclusive<i64>, Strength, Twin) {
    let all: Vec<(usize, i64)> = (0..5).map(|var| (var, 0)).collect();
    let holds = Atom::new(4, Test::Above, 0);
    let apply = |operation, operands: &[usize]| Constraint::Apply(operation, operands.to_vec(), 2);
    let linear = |terms: &[(i64, usize)], test, condition| {
        Constraint::Linear(Linear { terms: terms.to_vec(), test, bound: 1 }, condition)
    };
    match kind {
        0 => {
            let items: Vec<(usize, i64)> =
                (0..5).map(|var| (var, random.below(2) as i64 * 70)).collect();
            let twin = items.clone();
            let differ = move |v: &[i64]| {
                (0..5).all(|i| (0..i).all(|j| v[i] + twin[i].1 != v[j] + twin[j].1))
            };
            (Constraint::AllDifferent(items), 0..=4, Strength::Domain, Box::new(differ))
        }
        1 => (
            Constraint::AllDifferent(all),
            0..=4,
            Strength::Domain,
            Box::new(|v| (0..5).all(|i| !v[..i].contains(&v[i]))),
        ),
        2 => {
            let rows: Vec<i64> = (0..4 * 150).map(|_| random.below(5) as i64).collect();
            let table = Constraint::Table { scope: vec![0, 1, 2, 3], rows: rows.clone().into() };
            (
                table,
                0..=4,
                Strength::Domain,
                Box::new(move |v| rows.chunks(4).any(|row| row == &v[..4])),
            )
        }
        3 => (
            Constraint::Element { index: 0, items: [1, 2, 3].into(), result: 4 },
            0..=2,
            Strength::Domain,
            Box::new(|v| v[v[0] as usize + 1] == v[4]),
        ),
        4 => (
            linear(&[(2, 0), (-3, 1), (1, 2)], Test::AtMost, Some(holds)),
            -2..=2,
            Strength::Domain,
            Box::new(|v| v[4] <= 0 || 2 * v[0] - 3 * v[1] + v[2] <= 1),
        ),
        5 => (
            linear(&[(1, 0), (-1, 1), (1, 2)], Test::Equal, None),
            -2..=2,
            Strength::Bounds,
            Box::new(|v| v[0] - v[1] + v[2] == 1),
        ),
        6 => (
            linear(&[(2, 0), (-3, 1)], Test::NotEqual, Some(holds)),
            -2..=2,
            Strength::Domain,
            Box::new(|v| v[4] <= 0 || 2 * v[0] - 3 * v[1] != 1),
        ),
        7 => (
            linear(&[(1, 0), (-1, 1)], Test::Equal, Some(holds)),
            -2..=2,
            Strength::Conditional,
            Box::new(|v| v[4] <= 0 || v[0] == v[1] + 1),
        ),
        8 => (
            apply(Operation::Times, &[0, 1]),
            -2..=2,
            Strength::Sound,
            Box::new(|v| v[0] * v[1] == v[2]),
        ),
        9 => (
            apply(Operation::Abs, &[0]),
            -2..=2,
            Strength::Domain,
            Box::new(|v| v[0].abs() == v[2]),
        ),
        10 => (
            apply(Operation::Max, &[0, 1, 3]),
            -2..=2,
            Strength::Bounds,
            Box::new(|v| v[0].max(v[1]).max(v[3]) == v[2]),
        ),
        11 => (
            apply(Operation::Min, &[0, 1, 3]),
            -2..=2,
            Strength::Bounds,
            Box::new(|v| v[0].min(v[1]).min(v[3]) == v[2]),
        ),
        12 => (
            Constraint::Member(0, [-2, 0, 1].into_iter().collect(), holds),
            -2..=2,
            Strength::Domain,
            Box::new(|v| [-2, 0, 1].contains(&v[0]) == (v[4] > 0)),
        ),
        13 => {
            let atoms = vec![
                Atom::new(0, Test::Equal, 1),
                Atom::new(1, Test::NotEqual, 0),
                Atom::new(2, Test::AtMost, -1),
                holds,
            ];
            (
                Constraint::Clause(atoms),
                -2..=2,
                Strength::Domain,
                Box::new(|v| v[0] == 1 || v[1] != 0 || v[2] <= -1 || v[4] > 0),
            )
        }
        14 => {
            let is_circuit = |v: &[i64]| {
                std::iter::successors(Some(v[0]), |&node| Some(v[node as usize]))
                    .take(5)
                    .position(|node| node == 0)
                    == Some(4)
            };
            (Constraint::Circuit(all), 0..=4, Strength::Sound, Box::new(is_circuit))
        }
        15 => (
            Constraint::Inverse([all[..2].to_vec(), all[2..4].to_vec()]),
            0..=1,
            Strength::Sound,
            Box::new(|v| (0..2).all(|i| v[2 + v[i] as usize] == i as i64)),
        ),
        _ => {
            let tasks = (0..2)
                .map(|start| Task { start, duration: 2 + start, demand: 3 - start })
                .collect();
            let load = |v: &[i64], time| {
                (0..2)
                    .filter(|&i| (v[i]..v[i] + v[2 + i]).contains(&time))
                    .map(|i| v[3 - i])
                    .sum::<i64>()
            };
            (
                Constraint::Cumulative { tasks, capacity: 4 },
                0..=4,
                Strength::Sound,
                Box::new(move |v| (0..9).all(|time| load(v, time) <= v[4])),
            )
        }
    }
}

/// Removing values and backtracking at random also tests the state that propagators keep.
#[test]
fn each_propagator_matches_its_twin() {
    let random = &mut Random::new(21);
    for round in 0..17 * 12 {
        let (constraint, range, strength, twin) = case(round % 17, random);
        // A circuit comes with these.
        let mut constraints = vec![constraint];
        if let Constraint::Circuit(next) = constraints[0].clone() {
            constraints.extend((0..5).map(|node| {
                Constraint::Clause(vec![Atom::new(node, Test::NotEqual, node as i64)])
            }));
            constraints.push(Constraint::AllDifferent(next));
        }
        let flat = Flat {
            domains: vec![range.collect(); 5],
            own: 5,
            constraints,
            split_inside: (0..5).collect(),
            ..Flat::default()
        };
        let mut rig = Rig::of(&flat);
        rig.propagate();
        for _ in 0..40 {
            rig.open_level();
            for _ in 0..=random.below(3) {
                let (var, domains) = (random.below(5), rig.domains());
                rig.remove(
                    var,
                    domains[var].iter().nth(random.below(domains[var].len() as usize)).unwrap(),
                );
            }
            let solutions = rows(&rig.domains(), &twin);
            let has_failed = !rig.propagate();
            assert!(!has_failed || solutions.is_empty(), "{flat:?}");
            if !has_failed {
                let left = rig.domains();
                assert_eq!(rows(&left, &twin), solutions, "{flat:?}");
                assert!(
                    !solutions.is_empty() || left.iter().any(|domain| domain.len() > 1),
                    "{flat:?}"
                );
                let hulls: Vec<Ranges> =
                    left.iter().map(|domain| domain.bounds().into_iter().collect()).collect();
                let supports =
                    if strength == Strength::Bounds { rows(&hulls, &twin) } else { solutions };
                for (var, domain) in left.iter().enumerate().filter(|_| strength != Strength::Sound)
                {
                    let supported: Ranges = supports.iter().map(|row| row[var]).collect();
                    assert!(
                        supported == *domain
                            || strength == Strength::Conditional && var == 4
                            || strength == Strength::Bounds
                                && supported.bounds() == domain.bounds(),
                        "{var} {left:?} {flat:?}"
                    );
                }
            }
            if has_failed {
                rig.engine.backtrack(
                    rig.engine.store.level().saturating_sub(1 + random.below(4)),
                    |_| (),
                );
            }
        }
    }
}
