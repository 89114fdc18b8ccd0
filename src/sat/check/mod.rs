//! Checks a refutation against the input's clauses. It shares no logic with the engines.

mod clauses;

use std::collections::BTreeSet;

use self::clauses::Clauses;
use super::proof::{Certificate, Parity, Proof};
use crate::base::{Budget, Error, Result};
use crate::problem::cnf::{Cnf, Lit};

/// The widest equation whose rows are tried one by one.
const WIDEST_EQUATION: usize = 16;

/// Says what certified the refutation, or gives `None` if the budget was spent first.
pub(crate) fn check(cnf: &Cnf, proof: &mut Proof, budget: &Budget) -> Result<Option<String>> {
    let mut clauses = Clauses::default();
    for (index, clause) in cnf.clauses().enumerate() {
        if budget.check_at(index).is_err() {
            return Ok(None);
        }
        clauses.add(clause);
    }
    let (mut steps, mut is_sound) = (0, true);
    let replayed = proof.replay(|is_added, clause| {
        if is_added {
            steps += 1;
            is_sound = clauses.implies(clause);
            clauses.add(clause);
        } else {
            clauses.delete(clause);
        }
        Ok(is_sound && !budget.is_spent())
    });
    replayed.map_err(|cause| Error::io("keep the proof in a temporary file", &cause))?;
    if !is_sound {
        return Err(Error::internal(format!("step {steps} of the proof does not follow")));
    }
    let (holds, what) = match &proof.certificate {
        _ if budget.is_spent() => return Ok(None),
        None => {
            (clauses.implies(&[]), format!("a proof of {}", crate::base::counted(steps, "step")))
        }
        Some(Certificate::Parity(equations)) => (
            sums_to_one(&mut clauses, equations),
            format!("{} parities that sum to 0 = 1", equations.len()),
        ),
        Some(Certificate::Hall { needs, groups }) => (
            is_crowded(&mut clauses, needs, groups),
            format!(
                "a Hall set: {} clauses need a literal each from {} at-most-one groups",
                needs.len(),
                groups.len()
            ),
        ),
    };
    if holds { Ok(Some(what)) } else { Err(Error::internal(format!("the checker rejects {what}"))) }
}

fn sums_to_one(clauses: &mut Clauses, equations: &[Parity]) -> bool {
    let (mut left, mut right) = (BTreeSet::new(), false);
    for Parity { variables, is_odd } in equations {
        if variables.len() > WIDEST_EQUATION {
            return false;
        }
        for row in (0..1u32 << variables.len()).filter(|row| (row.count_ones() % 2 == 1) != *is_odd)
        {
            let differs: Vec<Lit> =
                variables.iter().enumerate().map(|(i, var)| var.lit(row >> i & 1 == 0)).collect();
            if !clauses.implies(&differs) {
                return false;
            }
        }
        right ^= is_odd;
        variables.iter().for_each(|var| _ = left.remove(var) || left.insert(*var));
    }
    left.is_empty() && right
}

fn is_crowded(clauses: &mut Clauses, needs: &[Vec<Lit>], groups: &[Vec<Lit>]) -> bool {
    let grouped: BTreeSet<&Lit> = groups.iter().flatten().collect();
    let mut needed = BTreeSet::new();
    let allows_one = |clauses: &mut Clauses, group: &[Lit]| {
        (0..group.len())
            .all(|i| group[..i].iter().all(|&other| clauses.implies(&[!group[i], !other])))
    };
    needs.len() > groups.len()
        && needs.iter().flatten().all(|lit| grouped.contains(lit) && needed.insert(lit))
        && needs.iter().all(|need| clauses.implies(need))
        && groups.iter().all(|group| allows_one(clauses, group))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Random;
    use crate::problem::cnf::Var;
    use crate::sat::proof::Evidence;
    use crate::testing::{cnf_of, cnf_solutions, literals, pigeons, random_cnf};

    fn accepts(cnf: &Cnf, steps: &[&[i32]], certificate: Option<Certificate>) -> bool {
        let mut proof = Proof::new(Evidence::Any);
        steps.iter().for_each(|step| proof.add(&literals(step)));
        proof.certificate = certificate;
        check(cnf, &mut proof, &Budget::unlimited()).is_ok()
    }

    #[test]
    fn a_corrupted_proof_is_rejected() {
        let cnf = cnf_of(&[&[1, 2, 3], &[1, 2, -3], &[1, -2], &[-1, 2], &[-1, -2]]);
        assert!(accepts(&cnf, &[&[1, 2], &[1], &[]], None));
        assert!(!accepts(&cnf, &[&[]], None));
        assert!(!accepts(&cnf, &[&[1, 2]], None));
        assert!(!accepts(&cnf, &[&[4], &[1, 2], &[1], &[]], None));
    }

    #[test]
    fn whatever_it_finds_implied_is_implied() {
        let random = &mut Random::new(12);
        let mut implied = 0;
        for _ in 0..500 {
            let cnf = random_cnf(random);
            let (mut clauses, solutions) = (Clauses::default(), cnf_solutions(&cnf));
            cnf.clauses().for_each(|clause| clauses.add(clause));
            for _ in 0..20 {
                let clause: Vec<Lit> = (0..random.below(4))
                    .map(|_| Var::from_index(random.below(cnf.variables())).lit(random.coin()))
                    .collect();
                if clauses.implies(&clause) {
                    assert!(
                        solutions
                            .iter()
                            .all(|solution| clause.iter().any(|&lit| solution.is_true(lit)))
                    );
                    implied += solutions.len().min(1);
                    clauses.add(&clause);
                }
            }
        }
        assert!(implied > 500);
    }

    #[test]
    fn a_corrupted_parity_certificate_is_rejected() {
        let triangle = cnf_of(&[&[1, 2], &[-1, -2], &[2, 3], &[-2, -3], &[1, 3], &[-1, -3]]);
        let accepted = |equations: &[([u32; 2], bool)]| {
            let equation = |&(pair, is_odd): &([u32; 2], bool)| Parity {
                variables: pair.map(|n| Var::new(n).unwrap()).into(),
                is_odd,
            };
            accepts(
                &triangle,
                &[],
                Some(Certificate::Parity(equations.iter().map(equation).collect())),
            )
        };
        assert!(accepted(&[([1, 2], true), ([2, 3], true), ([1, 3], true)]));
        assert!(!accepted(&[([1, 2], true)]));
        assert!(!accepted(&[([1, 2], true), ([1, 2], true)]));
        assert!(!accepted(&[([4, 5], true), ([4, 5], false)]));
    }

    #[test]
    fn a_corrupted_hall_set_is_rejected() {
        let accepted = |needs: &[&[i32]], groups: &[&[i32]]| {
            let [needs, groups] =
                [needs, groups].map(|sets| sets.iter().map(|set| literals(set)).collect());
            accepts(&pigeons(3), &[], Some(Certificate::Hall { needs, groups }))
        };
        let needs: [&[i32]; 4] = [&[1, 2, 3], &[4, 5, 6], &[7, 8, 9], &[10, 11, 12]];
        let groups: [&[i32]; 3] = [&[1, 4, 7, 10], &[2, 5, 8, 11], &[3, 6, 9, 12]];
        assert!(accepted(&needs, &groups));
        assert!(!accepted(&needs[..3], &groups));
        assert!(!accepted(&needs, &groups[..2]));
        assert!(!accepted(&[needs[0]; 4], &groups));
        assert!(!accepted(&[needs[0], needs[1], needs[2], &[10]], &groups));
        let mut lenient = Cnf::new(0);
        let whole = pigeons(3);
        whole
            .clauses()
            .take(whole.len() - 1)
            .for_each(|clause| lenient.push(clause.iter().copied()));
        let [needs, groups] =
            [&needs[..], &groups].map(|sets| sets.iter().map(|set| literals(set)).collect());
        assert!(!accepts(&lenient, &[], Some(Certificate::Hall { needs, groups })));
    }
}
