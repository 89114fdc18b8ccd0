//! Decides a Boolean problem with the cheapest technique that its structure allows.
//!
//! A formula in an easy class goes straight to that class's engine. Any other is simplified and split,
//! and each part is offered to the polynomial techniques. What is left goes to the race.

use super::{Options, race};
use crate::base::{Stats, Stopped};
use crate::problem::Boolean;
use crate::problem::cnf::{Assignment, Var};
use crate::sat::components::{Part, split};
use crate::sat::descent::descend;
use crate::sat::formula::Formula;
use crate::sat::gauss::{self, Elimination};
use crate::sat::hall::find_hall_set;
use crate::sat::parity::parities;
use crate::sat::proof::{Certificate, Proof};
use crate::sat::simplify::{Progress, Simplified, simplify};
use crate::sat::simulate::Simulation;
use crate::sat::{Finding, schaefer, tuning};

type Answer = Result<Option<Assignment>, Stopped>;

struct Portfolio<'a> {
    options: &'a Options,
    progress: Progress,
    recognised: Vec<&'static str>,
    /// What refuted the problem, or else solved its hardest part.
    engine: &'static str,
    parts: usize,
    eliminated: usize,
}

/// A solution that names every variable, or `None` with the evidence in `proof`.
pub(super) fn solve(
    input: Boolean<'_>,
    options: &Options,
    proof: &mut Proof,
    stats: &mut Stats,
) -> Answer {
    let mut portfolio = Portfolio {
        options,
        progress: Progress::default(),
        recognised: Vec::new(),
        engine: "simplification",
        parts: 0,
        eliminated: 0,
    };
    let answer = portfolio.input(input, proof);
    portfolio.report(answer.is_ok(), stats);
    conclude(answer, proof)
}

/// varisat alone, on the problem's own clauses.
pub(super) fn solve_by_varisat(input: Boolean<'_>, options: &Options, proof: &mut Proof) -> Answer {
    conclude(race::varisat(&input.clauses(), proof, &options.budget, |_| Ok(())), proof)
}

fn conclude(answer: Answer, proof: &mut Proof) -> Answer {
    if matches!(answer, Ok(None)) && proof.certificate.is_none() {
        proof.add(&[]);
    }
    answer
}

/// Copies a part's solution into that of the whole.
fn lift(part: &Assignment, originals: &[Var], whole: &mut Assignment) {
    part.literals().for_each(|lit| whole.set(originals[lit.var().index()].lit(lit.is_positive())));
}

impl Portfolio<'_> {
    fn recognise(&mut self, structure: &'static str) {
        if !self.recognised.contains(&structure) {
            self.recognised.push(structure);
        }
    }

    fn answered(
        &mut self,
        engine: &'static str,
        solution: Option<Assignment>,
    ) -> Option<Assignment> {
        self.engine = engine;
        solution
    }

    fn input(&mut self, input: Boolean<'_>, proof: &mut Proof) -> Answer {
        let cnf = input.clauses();
        let is_dense = cnf.variables() <= 2 * cnf.literals().len() + 1000;
        if let (Some(class), true) = (schaefer::class_of(&cnf), is_dense) {
            self.recognise(class.into());
            let (engine, solution) = schaefer::solve(&cnf, class, proof, &self.options.budget)?;
            return Ok(self.answered(engine, solution));
        }
        if is_dense
            && cnf.len() >= tuning::DESCENT_CLAUSES
            && let Some(solution) = descend(&cnf, &self.options.budget)?
        {
            return Ok(self.answered("one descent", Some(solution)));
        }
        drop(cnf);
        self.options.budget.check()?;
        let (formula, renumbering) = Formula::of(input);
        let solution = proof.within(renumbering.originals(), |proof| {
            self.formula(formula, tuning::PARITY_ROUNDS, proof)
        })?;
        Ok(solution.map(|dense| {
            let mut whole = Assignment::all_false(input.variables());
            lift(&dense, renumbering.originals(), &mut whole);
            whole
        }))
    }

    fn formula(&mut self, formula: Formula, rounds: usize, proof: &mut Proof) -> Answer {
        let simplified = simplify(formula, proof, &mut self.progress, &self.options.budget)?;
        let Some(Simplified { formula, equalities }) = simplified else {
            return Ok(self.answered("simplification", None));
        };
        let mut roots = Assignment::new();
        let mut hard: Vec<Part> = Vec::new();
        for part in split(&formula) {
            self.options.budget.check()?;
            self.parts += usize::from(rounds == tuning::PARITY_ROUNDS);
            match proof
                .within(&part.originals, |proof| self.quickly(&part.formula, rounds, proof))?
            {
                Finding::Solved(solution) => lift(&solution, &part.originals, &mut roots),
                Finding::Refuted => return Ok(None),
                Finding::Unfinished => hard.push(part),
            }
        }
        // An endless part must not keep the race from a later one that is quickly refuted.
        let mut effort = tuning::FIRST_EFFORT;
        while !hard.is_empty() {
            let mut parts = std::mem::take(&mut hard).into_iter();
            while let Some(part) = parts.next() {
                let effort = if hard.is_empty() && parts.len() == 0 { u64::MAX } else { effort };
                let finish = proof.within(&part.originals, |proof| {
                    race::race(&part.formula, effort, self.options, proof)
                })?;
                let Some(finish) = finish else {
                    hard.push(part);
                    continue;
                };
                self.eliminated += finish.eliminated;
                let Some(solution) = self.answered(finish.engine, finish.solution) else {
                    return Ok(None);
                };
                lift(&solution, &part.originals, &mut roots);
            }
            effort = effort.saturating_mul(6);
        }
        Ok(Some(equalities.extend(&roots)))
    }

    /// Tries the techniques that need no search.
    fn quickly(
        &mut self,
        formula: &Formula,
        rounds: usize,
        proof: &mut Proof,
    ) -> Result<Finding, Stopped> {
        let budget = &self.options.budget;
        let decided =
            |solution: Option<Assignment>| solution.map_or(Finding::Refuted, Finding::Solved);
        let cnf = formula.to_cnf(proof);
        budget.check()?;
        if let Some(class) = schaefer::class_of(&cnf) {
            self.recognise(class.into());
            let (engine, solution) = schaefer::solve(&cnf, class, proof, budget)?;
            return Ok(decided(self.answered(engine, solution)));
        }
        let found = parities(formula, budget)?;
        let mut facts = Vec::new();
        if !found.equations.is_empty() {
            self.recognise(if found.are_everything { "affine" } else { "parity constraints" });
            let work = if found.are_everything { f64::MAX } else { tuning::MIXED_PARITY_WORK };
            match gauss::eliminate(
                formula.variables,
                &found.equations,
                proof.is_wanted(),
                work,
                budget,
            )? {
                Elimination::Contradiction(rows) => {
                    let equations = rows.into_iter().map(|row| found.equations[row].clone());
                    if proof.certify(Certificate::Parity(equations.collect())) {
                        return Ok(decided(self.answered("Gaussian elimination", None)));
                    }
                }
                Elimination::Consistent(echelon) if found.are_everything => {
                    return Ok(decided(self.answered(
                        "Gaussian elimination",
                        Some(echelon.solution(std::iter::empty())),
                    )));
                }
                Elimination::Consistent(echelon) if rounds > 0 && !proof.is_wanted() => {
                    facts = echelon.facts()
                }
                Elimination::Consistent(_) | Elimination::TooLarge => {}
            }
        }
        budget.check()?;
        if let Some(certificate) = find_hall_set(&cnf, budget) {
            self.recognise("at-most-one cliques");
            if proof.certify(certificate) {
                return Ok(decided(self.answered("counting argument", None)));
            }
        }
        budget.check()?;
        if let Some(mut simulation) =
            Simulation::new(formula).filter(|simulation| simulation.cost < tuning::QUICK_SIMULATION)
        {
            match simulation.search(u64::MAX) {
                Finding::Solved(solution) => {
                    return Ok(decided(self.answered(Simulation::NAME, Some(solution))));
                }
                Finding::Refuted if !proof.is_wanted() => {
                    return Ok(decided(self.answered(Simulation::NAME, None)));
                }
                _ => {}
            }
        }
        if facts.is_empty() {
            return Ok(Finding::Unfinished);
        }
        let mut stronger = formula.clone();
        stronger.constraints.extend(facts);
        self.formula(stronger, rounds - 1, proof).map(decided)
    }

    fn report(&self, is_answered: bool, stats: &mut Stats) {
        stats.set(
            "recognised",
            if self.recognised.is_empty() { "nothing".into() } else { self.recognised.join(", ") },
        );
        for (name, count) in [
            ("units", self.progress.units),
            ("equivalences", self.progress.equivalences),
            ("merged_gates", self.progress.gates),
            ("components", self.parts),
            ("eliminated_variables", self.eliminated),
        ] {
            if count > 0 {
                stats.set(name, count);
            }
        }
        stats.set("engine", if is_answered { self.engine } else { "none" });
    }
}
