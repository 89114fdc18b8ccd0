//! Clause learning, by varisat. No other module imports varisat, and each of its traps has a test here.
//!
//! varisat has no timeout, but it stops when writing its proof fails. So it always writes a proof,
//! to a writer that fails once the budget is spent.

use std::io::{self, Write};

use rustc_hash::{FxHashMap, FxHashSet};
use varisat::{ExtendFormula, ProofFormat, Solver};

use crate::base::{Budget, Stopped};
use crate::problem::cnf::{Assignment, Cnf, Lit, Renumbering, Var};

/// A solver that can be asked again, with more clauses or other assumptions. It is not `Send`.
pub(crate) struct Cdcl<'a> {
    solver: Solver<'a>,
    /// varisat's memory follows the highest variable number, so it sees dense ones.
    renumbering: Renumbering,
    /// The variables that the first clauses did not use.
    late: FxHashMap<Var, usize>,
    variables: usize,
    budget: Budget,
    /// Once stopped, varisat panics if asked again.
    is_dead: bool,
    buffer: Vec<varisat::Lit>,
}

/// Sees each few kilobytes of varisat's proof, which is a repeatable measure of its work. It may
/// let another engine take a turn meanwhile, and it may stop the search for good.
pub(crate) type Monitor<'a> = Box<dyn FnMut(&[u8]) -> Result<(), Stopped> + 'a>;

struct Interrupter<'a>(Budget, Monitor<'a>);

impl Write for Interrupter<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let seen = self.0.check().and_then(|()| self.1(bytes));
        seen.map(|()| bytes.len()).map_err(|Stopped| io::Error::other("stopped"))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// A solution that gives every declared variable a value, or `None` if there is no solution.
pub(crate) fn solve(cnf: &Cnf, budget: &Budget) -> Result<Option<Assignment>, Stopped> {
    solve_monitored(cnf, budget, Box::new(|_| Ok(())))
}

/// The monitor sees binary DRAT, on the used variables as [`Cnf::compact`] numbers them.
pub(crate) fn solve_monitored(
    cnf: &Cnf,
    budget: &Budget,
    monitor: Monitor<'_>,
) -> Result<Option<Assignment>, Stopped> {
    // DRAT is the cheaper format, but its writer panics on assumptions and on late clauses.
    let mut cdcl = Cdcl::load(cnf, budget, ProofFormat::BinaryDrat, monitor)?;
    Ok(cdcl.run()?.then(|| cdcl.model()))
}

impl<'a> Cdcl<'a> {
    pub(crate) fn new(cnf: &Cnf, budget: &Budget) -> Result<Self, Stopped> {
        Self::monitored(cnf, budget, Box::new(|_| Ok(())))
    }

    pub(crate) fn monitored(
        cnf: &Cnf,
        budget: &Budget,
        monitor: Monitor<'a>,
    ) -> Result<Self, Stopped> {
        Self::load(cnf, budget, ProofFormat::Varisat, monitor)
    }

    fn load(
        cnf: &Cnf,
        budget: &Budget,
        format: ProofFormat,
        monitor: Monitor<'a>,
    ) -> Result<Self, Stopped> {
        let mut solver = Solver::new();
        solver.write_proof(Interrupter(budget.clone(), monitor), format);
        let mut cdcl = Self {
            solver,
            renumbering: Renumbering::of(cnf.literals().iter().map(|lit| lit.var())),
            late: FxHashMap::default(),
            variables: cnf.variables(),
            budget: budget.clone(),
            is_dead: false,
            buffer: Vec::new(),
        };
        for (index, clause) in cnf.clauses().enumerate() {
            budget.check_at(index)?;
            cdcl.add_clause(clause);
        }
        Ok(cdcl)
    }

    fn translate(&mut self, literals: &[Lit]) {
        self.buffer.clear();
        for lit in literals {
            let index = self.renumbering.dense(lit.var()).map(Var::index).unwrap_or_else(|| {
                self.variables = self.variables.max(lit.var().index() + 1);
                let next = self.renumbering.originals().len() + self.late.len();
                *self.late.entry(lit.var()).or_insert(next)
            });
            self.buffer.push(varisat::Lit::from_index(index, lit.is_positive()));
        }
    }

    pub(crate) fn add_clause(&mut self, clause: &[Lit]) {
        self.translate(clause);
        self.solver.add_clause(&self.buffer);
    }

    /// Whether there is a solution in which all the assumptions are true.
    pub(crate) fn solve(&mut self, assumptions: &[Lit]) -> Result<bool, Stopped> {
        // varisat keeps the last call's assumptions unless they are replaced.
        self.translate(assumptions);
        self.solver.assume(&self.buffer);
        self.run()
    }

    /// Some of the assumptions that cannot all be true, or `None` if they can.
    pub(crate) fn core(&mut self, assumptions: &[Lit]) -> Result<Option<Vec<Lit>>, Stopped> {
        if self.solve(assumptions)? {
            return Ok(None);
        }
        let blamed: FxHashSet<_> =
            self.solver.failed_core().unwrap_or_default().iter().copied().collect();
        let pairs = assumptions.iter().zip(&self.buffer);
        let core: Vec<Lit> =
            pairs.filter(|(_, lit)| blamed.contains(lit)).map(|(&lit, _)| lit).collect();
        // varisat's verdicts are sound, but now and then it blames too few assumptions.
        let is_confirmed = core.len() == assumptions.len() || !self.solve(&core)?;
        Ok(Some(if is_confirmed { core } else { assumptions.to_vec() }))
    }

    fn run(&mut self) -> Result<bool, Stopped> {
        self.budget.check()?;
        let answer = if self.is_dead { None } else { self.solver.solve().ok() };
        self.is_dead = answer.is_none();
        answer.ok_or(Stopped)
    }

    /// The solution that the last call found. Variables that nothing constrains are false.
    pub(crate) fn model(&self) -> Assignment {
        let mut values = vec![false; self.renumbering.originals().len() + self.late.len()];
        for lit in self.solver.model().unwrap_or_default() {
            values[lit.index()] = lit.is_positive();
        }
        let mut model = Assignment::all_false(self.variables);
        self.renumbering
            .originals()
            .iter()
            .zip(&values)
            .for_each(|(var, &value)| model.set(var.lit(value)));
        self.late.iter().for_each(|(var, &index)| model.set(var.lit(values[index])));
        model
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Random;
    use crate::testing::{cnf_of, cnf_solutions, literals, pigeons, random_cnf};

    #[test]
    fn verdicts_agree_with_brute_force() {
        let mut random = Random::new(5);
        for _ in 0..500 {
            let cnf = random_cnf(&mut random);
            let solutions = cnf_solutions(&cnf);
            match solve(&cnf, &Budget::unlimited()).unwrap() {
                Some(model) => assert!(solutions.contains(&model)),
                None => assert!(solutions.is_empty()),
            }
        }
    }

    #[test]
    fn a_search_can_be_stopped_and_then_asked_again() {
        let budget = Budget::unlimited();
        let mut cdcl = Cdcl::new(&pigeons(14), &budget).unwrap();
        // Only the proof writer sees the cancellation, as when it comes in mid-search.
        cdcl.budget = Budget::unlimited();
        budget.cancel();
        assert_eq!([cdcl.solve(&[]), cdcl.solve(&[])], [Err(Stopped); 2]);
        assert!(solve(&pigeons(14), &budget).is_err());
    }

    #[test]
    fn assumptions_last_for_one_call_and_clauses_may_follow() {
        let mut cdcl = Cdcl::new(&cnf_of(&[&[1, 2]]), &Budget::unlimited()).unwrap();
        assert_eq!(cdcl.solve(&literals(&[-1, -2])), Ok(false));
        assert_eq!(cdcl.solve(&[]), Ok(true));
        cdcl.add_clause(&literals(&[-1]));
        cdcl.add_clause(&literals(&[5]));
        assert_eq!(cdcl.solve(&literals(&[4])), Ok(true));
        assert_eq!(format!("{:?}", cdcl.model()), "{-1, 2, -3, 4, 5}");
    }

    #[test]
    fn a_core_that_varisat_gets_wrong_is_not_passed_on() {
        let mut cnf = cnf_of(&[&[8]]);
        (1..=7).for_each(|number| cnf.push(literals(&[number, -number])));
        let mut cdcl = Cdcl::new(&cnf, &Budget::unlimited()).unwrap();
        assert_eq!(cdcl.solve(&literals(&[1, -8])), Ok(false));
        cdcl.add_clause(&literals(&[-4, 1, -8]));
        cdcl.add_clause(&literals(&[-2, -3]));
        assert_eq!(cdcl.core(&[]), Ok(None));
        let core = cdcl.core(&literals(&[2, 6, 3])).unwrap().unwrap();
        assert!(literals(&[2, 3]).iter().all(|lit| core.contains(lit)), "{core:?}");
    }

    #[test]
    fn the_model_names_variables_that_no_clause_uses() {
        let mut cnf = Cnf::new(4);
        cnf.push(literals(&[2]));
        cnf.push(literals(&[3, -3]));
        assert_eq!(solve(&cnf, &Budget::unlimited()).unwrap().unwrap().missing(4).count(), 0);
    }

    #[test]
    fn varisat_sees_dense_numbers() {
        let mut cdcl = Cdcl::new(&cnf_of(&[&[100_000_000, -7]]), &Budget::unlimited()).unwrap();
        assert_eq!(cdcl.solve(&literals(&[7])), Ok(true));
        assert_eq!(cdcl.solver.model().unwrap().len(), 2);
        assert!(cdcl.model().is_true(literals(&[100_000_000])[0]));
    }
}
