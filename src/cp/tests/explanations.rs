//! One harness for every propagator: on random domains, after random decisions, each inference is explained,
//! perhaps in part, and the checker must accept that the explanation alone implies it.

use std::sync::Arc;

use super::Rig;
use super::globals::tasks;
use crate::base::{Budget, Random};
use crate::cp::literal::{Fact, Lit, View};
use crate::cp::propagators::all_different::{HallIntervals, Matching, TakenValues};
use crate::cp::propagators::circuit::{Connected, NoSubtours};
use crate::cp::propagators::cumulative::{EdgeFinding, Profile, Timetable};
use crate::cp::propagators::disjunctive::Disjunctive;
use crate::cp::propagators::element::Element;
use crate::cp::propagators::equal::Equal;
use crate::cp::propagators::maximum::Maximum;
use crate::cp::propagators::not_equal::NotEqual;
use crate::cp::propagators::table::{Index, Table};
use crate::cp::propagators::times::Times;
use crate::cp::store::Reason;
use crate::encode::flat::{Flat, Wanted};
use crate::problem::model::Ranges;
use crate::testing::planted_problem;

/// Has the checker judge one inference.
fn is_accepted(rig: &mut Rig, reason: Reason, fact: Fact, position: usize) -> bool {
    let (engine, mut facts) = (&mut rig.engine, Vec::new());
    engine.explain(reason, fact, position, &mut facts);
    assert!(
        facts.iter().all(|&cause| engine.store.position(cause) < position),
        "{facts:?} come too late"
    );
    engine.note_step(reason, fact, position);
    engine.is_provable(facts.into_iter().map(|cause| !cause).chain([fact]))
}

/// Dives at random, and gives the number of inferences that were checked.
fn exercise(mut rig: Rig, name: &str, random: &mut Random) -> usize {
    let (mut checked, mut is_consistent) = (0, rig.propagate());
    assert_eq!(rig.engine.proof.as_ref().unwrap().refusal, None, "{name}, at the root");
    let mut steps = 0..30;
    while !rig.engine.is_refuted && steps.next().is_some() {
        let open: Vec<_> =
            rig.variables.iter().filter(|variable| !variable.is_fixed(&rig.engine.store)).collect();
        if !is_consistent || open.is_empty() {
            rig.engine.backtrack(random.below(rig.engine.store.level()), |_| ());
            is_consistent = true;
            continue;
        }
        let variable = *open[random.below(open.len())];
        let values = variable.ranges(&rig.engine.store);
        let fact = variable.towards(
            values.iter().nth(random.below(values.len() as usize)).unwrap(),
            &rig.engine.store,
        );
        let (before, first) = (rig.domains(), rig.engine.store.trail.len() + 1);
        rig.engine.decide(if random.coin() { fact } else { !fact });
        is_consistent = rig.propagate();
        let end = rig.engine.store.trail.len();
        for position in first..end {
            let (store, reason) = (&rig.engine.store, rig.engine.store.trail[position].reason);
            let fact = match store.fact_at(position) {
                Fact::AtLeast(side, new) => Fact::AtLeast(
                    side,
                    new - random.below((new - store.before(position).low(side)) as usize) as i64,
                ),
                Fact::Lit(lit) if store.fact(lit) != lit.into() => continue,
                literal => literal,
            };
            assert!(
                is_accepted(&mut rig, reason, fact, position),
                "{name}: {fact:?} by {reason:?} in {before:?}"
            );
            checked += usize::from(matches!(reason, Reason::Note(_) | Reason::Row(..)));
        }
        if !is_consistent {
            let (fact, reason) = rig.engine.store.failure;
            assert!(
                is_accepted(&mut rig, reason, fact, end),
                "{name}: failure by {reason:?} in {before:?}"
            );
        }
    }
    checked
}

/// Domains from about `low` on, of up to `width` values, with holes now and then.
fn domains(count: usize, low: i64, width: usize, random: &mut Random) -> Vec<Ranges> {
    let domain = |_| {
        let first = low + random.below(1 + width / 2) as i64;
        let (all, has_holes) = (first..=first + random.below(width) as i64, random.below(3) == 0);
        all.filter(|&value| value == first || !has_holes || random.coin()).collect()
    };
    (0..count).map(domain).collect()
}

fn schedule(count: usize, is_unary: bool, random: &mut Random) -> Vec<Ranges> {
    let size = |most: usize, random: &mut Random| {
        let size = 1 + random.below(most) as i64;
        [vec![0, size], vec![size, size + 1], vec![0, 1, size]]
            .get(random.below(9))
            .map_or(Ranges::between(size, size), |values| values.iter().copied().collect())
    };
    let task = |_| {
        [
            domains(1, -3, if is_unary { 24 } else { 12 }, random).remove(0),
            size(5, random),
            if is_unary { Ranges::between(1, 1) } else { size(3, random) },
        ]
    };
    let mut all: Vec<Ranges> = (0..count).flat_map(task).collect();
    all.push(Ranges::between(3, 3 + random.below(3) as i64));
    all
}

fn graph(random: &mut Random) -> Vec<Ranges> {
    (0..7).map(|_| (0..5).map(|_| random.below(7) as i64).collect()).collect()
}

/// Some are negated and shifted.
fn mixed(views: &[View], random: &mut Random) -> Arc<[View]> {
    views.iter().map(|&view| if random.below(4) == 0 { -view + 3 } else { view }).collect()
}

type Case = (&'static str, fn(&mut Random) -> Rig);

const CASES: [Case; 16] = [
    ("not equal", |random| {
        Rig::with(&domains(4, -2, 5, random), random.below(7) as u64, |views, engine| {
            let condition = engine.literal(views[3].at_least(0));
            NotEqual {
                terms: [1, -1, 2].into_iter().zip(views.iter().copied()).collect(),
                constant: 0,
                condition,
            }
        })
    }),
    ("equal", |random| {
        Rig::with(&domains(3, -2, 8, random), 9, |views, engine| Equal {
            pair: [views[0], -views[1] + 1],
            condition: engine.literal(views[2].at_least(0)),
        })
    }),
    ("maximum", |random| {
        Rig::with(&domains(5, -3, 9, random), 4, |views, _| {
            Maximum::new(mixed(&views[1..], random).to_vec(), views[0])
        })
    }),
    ("times", |random| {
        Rig::with(
            &[domains(2, -6, 12, random), domains(1, -20, 50, random)].concat(),
            3,
            |views, _| Times([views[0], views[1], views[2]]),
        )
    }),
    ("element", |random| {
        let all = [vec![Ranges::between(0, 4)], domains(6, 0, 7, random)].concat();
        Rig::with(&all, random.below(9) as u64, |views, _| {
            Element::new(views[0], mixed(&views[2..], random), views[1])
        })
    }),
    ("element with literals for values", |random| {
        let all = [vec![Ranges::between(0, 3)], domains(5, 0, 6, random)].concat();
        Rig::with(&all, 9, |views, _| Element::new(views[0], mixed(&views[2..], random), views[1]))
    }),
    ("table", |random| {
        let rows: Arc<[i64]> = (0..4 * 150).map(|_| random.below(5) as i64).collect();
        Rig::with(&vec![Ranges::between(0, 4); 4], 9, |views, engine| {
            Table::new(views.to_vec(), Arc::new(Index::new(rows, 4)), &mut engine.memory)
        })
    }),
    ("taken values", |random| {
        Rig::with(&domains(6, 0, 7, random), 3, |views, _| TakenValues::new(mixed(views, random)))
    }),
    ("Hall intervals", |random| {
        Rig::with(&domains(7, 0, 9, random), 3, |views, _| HallIntervals::new(mixed(views, random)))
    }),
    ("matching", |random| {
        Rig::with(&graph(random), 9, |views, engine| Matching::new(views.into(), &engine.store))
    }),
    ("circuit", |random| {
        let all = graph(random);
        Rig::with(&all, 9, |views, engine| {
            for value in 0..7 {
                engine.post_at_most_one(
                    &Vec::from_iter(views.iter().map(|&view| engine.store.equal(view, value))),
                    Lit::TRUE,
                );
            }
            engine.post(NoSubtours::new(views.into()), Lit::TRUE);
            Connected::new(views.into())
        })
    }),
    ("timetable", |random| {
        Rig::with(&schedule(6, false, random), 2, |views, _| {
            Timetable::new(tasks(views), views[18])
        })
    }),
    ("profile", |random| {
        Rig::with(&schedule(6, false, random), 2, |views, engine| {
            Profile::new(tasks(views), views[18], random.below(4), &mut engine.memory)
        })
    }),
    ("element of constants", |random| {
        let all = [vec![Ranges::between(0, 11)], domains(1, 0, 12, random)].concat();
        Rig::with(&all, 0, |views, _| {
            let items = (0..12).map(|_| View::constant(random.below(16) as i64)).collect();
            Element::new(views[0], items, views[1])
        })
    }),
    ("edge finding", |random| {
        Rig::with(&schedule(7, false, random), 2, |views, _| {
            EdgeFinding::new(tasks(views), views[21])
        })
    }),
    ("disjunctive", |random| {
        Rig::with(&schedule(6, true, random), 2, |views, _| Disjunctive::new(tasks(views)))
    }),
];

#[test]
fn every_propagator_explains_itself() {
    let random = &mut Random::new(31);
    for (name, make) in CASES {
        let checked: usize = (0..400).map(|_| exercise(make(random), name, random)).sum();
        assert!(checked > 200, "{name} made only {checked} inferences");
    }
}

#[test]
fn so_do_clauses_rows_edges_and_domains() {
    let random = &mut Random::new(32);
    let checked: usize = (0..60)
        .map(|_| {
            let flat = Flat::of(
                &planted_problem(random, 0).0,
                Wanted { cost: true, simple: false },
                &Budget::unlimited(),
            )
            .unwrap();
            exercise(Rig::of(&flat), "a whole problem", random)
        })
        .sum();
    assert!(checked > 1000, "only {checked} inferences");
}
