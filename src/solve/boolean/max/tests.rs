use super::*;
use crate::base::Random;
use crate::problem::Csp;
use crate::problem::cnf::{Cnf, Var};
use crate::problem::rank3::{Constraint, Instance, Relation};
use crate::testing::{assignments, holds_by_table, random_cnf};

fn cost(csp: Boolean<'_>, assignment: &Assignment) -> u64 {
    let holds = |index: usize| match csp {
        Boolean::Rank3(instance) => holds_by_table(&instance.constraints()[index], assignment),
        Boolean::Cnf(cnf) => cnf.clause(index).iter().any(|&lit| assignment.is_true(lit)),
    };
    (0..csp.constraints()).filter(|&index| !holds(index)).map(|index| csp.weight(index)).sum()
}

/// Sparse or dense, with repeats, constant relations, and weights from 0 to the limit.
fn random_problem(random: &mut Random) -> Csp {
    let (variables, count) = (1 + random.below(10), random.below(40));
    let var = |random: &mut Random| Var::from_index(random.below(variables));
    let heaviest = match random.below(6) {
        0 => return random_cnf(random).into(),
        1 => {
            let mut cnf = Cnf::new(variables);
            for _ in 0..2 * count {
                cnf.push((0..random.below(4)).map(|_| var(random).lit(random.coin())));
            }
            return cnf.into();
        }
        kind => [1, 5, 1000, i64::MAX as usize / count.max(1)][kind - 2],
    };
    let mut instance = Instance::new(variables);
    for _ in 0..count {
        let scope = [var(random), var(random), var(random)];
        let rows = [0, 255, random.bits(), random.bits() | random.bits()]
            [random.below(20).min(2 + count % 2)];
        let constraint = Constraint::new(Relation::new(rows as u8), &scope).unwrap();
        let weight = if random.coin() { heaviest } else { random.below(heaviest + 1) };
        instance.push_weighted(constraint, weight as u64).unwrap();
    }
    instance.into()
}

fn agrees_with_brute_force(seed: u64, proves: bool, search: impl Fn(&Bounds)) {
    let mut random = Random::new(seed);
    for _ in 0..400 {
        let csp = random_problem(&mut random);
        let csp = csp.boolean().unwrap();
        let least = assignments(csp.variables()).map(|a| cost(csp, &a)).min().unwrap();
        let bounds = Bounds::new(csp, &Budget::unlimited()).unwrap();
        search(&bounds);
        let (best, claimed) = bounds.best();
        assert_eq!((cost(csp, &best), claimed), (least, least), "{csp:?}");
        assert!(if proves { bounds.lower() == least } else { bounds.lower() <= least }, "{csp:?}");
    }
}

fn is_done_within<'a>(ticks: u64, bounds: &'a Bounds, start: fn(&'a Part) -> Started<'a>) -> bool {
    let mut scheduler = Scheduler::new(&Budget::unlimited());
    bounds.parts.iter().for_each(|part| scheduler.add(on_part(part, start), 1.0));
    scheduler.run_for(ticks).is_ok() && scheduler.is_idle()
}

#[test]
fn cores_prove_the_optimum() {
    agrees_with_brute_force(1, true, |bounds| {
        lead(bounds, Scheduler::new(&Budget::unlimited()), 0, &mut || ())
    });
}

#[test]
fn branch_and_bound_proves_the_optimum() {
    agrees_with_brute_force(2, true, |bounds| {
        assert!(is_done_within(1 << 40, bounds, branch::start));
    });
}

#[test]
fn dolls_prove_the_optimum_of_what_they_accept() {
    agrees_with_brute_force(3, true, |bounds| {
        let start = |part| russian_doll::start(part).or_else(|| branch::start(part));
        assert!(is_done_within(1 << 40, bounds, start));
    });
}

#[test]
fn local_search_finds_the_optimum() {
    agrees_with_brute_force(4, false, |bounds| {
        is_done_within(500_000, bounds, |part| local::start(part, 0));
    });
}

#[test]
fn all_together_prove_the_optimum_on_any_number_of_threads() {
    let decide = |csp: Boolean<'_>, budget: &Budget| {
        budget.check()?;
        Ok(assignments(csp.variables()).find(|assignment| cost(csp, assignment) == 0))
    };
    for threads in [1, 2, 5] {
        agrees_with_brute_force(5, true, |bounds| {
            run(bounds, &Budget::unlimited(), threads, 0, &decide, &mut || ())
        });
    }
}
