//! The steps of the learning engine: decisions, conflicts with their implication graphs, clauses and backjumps.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use super::step::Node;
use super::words::{Words, list};
use super::{Step, StepKind};
use crate::base::{Buckets, Budget, Error, Result, counted};
use crate::cp::{Atoms, Diagnosis, Implication, Purpose, Solver, Stop, Strategy};
use crate::encode::flat::{Atom, Flat, Test, Wanted};
use crate::problem::model::{Kind, Problem, Ranges, VarId};

/// The latest clauses that an inference may be traced to, and the time in which a rule must show one.
const KNOWN_CLAUSES: usize = 500;
const RULE_EFFORT: u64 = 300_000;

#[derive(Clone)]
pub(super) struct Learning {
    pub(super) solver: Solver,
    pub(super) domains: Vec<Ranges>,
    /// The domains before any decision, which explanations take for granted.
    root: Vec<Ranges>,
    atoms: Arc<Atoms>,
    /// The hard rules of each variable.
    rules: Arc<Buckets<usize>>,
    /// Each with its number.
    clauses: VecDeque<(usize, Arc<[Atom]>)>,
    /// The engine's own variables, numbered as they are first mentioned.
    helpers: BTreeMap<VarId, usize>,
    next: Next,
    solutions: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Next {
    Propagate,
    Decide,
    RuleOut,
    Nothing,
}

impl Learning {
    pub(super) fn new(problem: &Problem, strategy: Strategy, budget: &Budget) -> Result<Self> {
        let flat = Flat::of(problem, Wanted::default(), budget)?;
        let mut solver =
            Solver::new(&flat, Purpose::Trace, budget).map_err(|_| Error::stopped())?;
        solver.set_strategy(strategy);
        let hard = problem.rules().iter().enumerate().filter(|(_, rule)| rule.weight.is_none());
        let arcs =
            Vec::from_iter(hard.flat_map(|(index, rule)| {
                rule.expr.scope().into_iter().map(move |var| (var, index))
            }));
        let domains =
            Vec::from_iter((0..problem.variables()).map(|var| problem.domain(var).ranges()));
        Ok(Self {
            atoms: Arc::new(Atoms::of(&solver)),
            solver,
            root: domains.clone(),
            domains,
            rules: Arc::new(Buckets::new(problem.variables(), arcs.iter().copied())),
            clauses: VecDeque::new(),
            helpers: BTreeMap::new(),
            next: Next::Propagate,
            solutions: 0,
        })
    }

    pub(super) fn advance(&mut self, words: &Words) -> Vec<Step> {
        match std::mem::replace(&mut self.next, Next::Propagate) {
            Next::Propagate if self.solver.settle(&Budget::unlimited()) == Ok(true) => {
                self.next = Next::Decide;
                let mut step = self.step(StepKind::Propagate, String::new());
                if self.solver.level() == 0 {
                    self.root.clone_from(&self.domains);
                }
                step.sentence = match step.domains.len() {
                    0 => "Propagation removes nothing".into(),
                    _ => format!(
                        "Propagation leaves {}",
                        list(step.domains.iter().map(|(var, left)| words.part(*var, left)))
                    ),
                };
                vec![step]
            }
            Next::Propagate => self.fail(words),
            Next::Decide => vec![self.decide(words)],
            Next::RuleOut if self.solver.level() > 0 => {
                let clause = self.solver.rule_out(&self.atoms);
                let learned = self.keep(clause, words, "Rule this solution out with clause");
                vec![learned, self.step(StepKind::Backjump, "Go back to level 0".into())]
            }
            Next::RuleOut => vec![self.end(words)],
            Next::Nothing => {
                self.next = Next::Nothing;
                Vec::new()
            }
        }
    }

    /// It has the domains that the engine has changed since the last.
    fn step(&mut self, kind: StepKind, sentence: String) -> Step {
        let mut step = Step::new(kind, self.solver.level(), sentence);
        for (var, known) in self.domains.iter_mut().enumerate() {
            let left = self.solver.variable(var).ranges(self.solver.store());
            if left != *known {
                known.clone_from(&left);
                step.domains.push((var, left));
            }
        }
        step
    }

    fn decide(&mut self, words: &Words) -> Step {
        let Some(atom) = self.solver.decide_next(&self.atoms) else {
            (self.solutions, self.next) = (self.solutions + 1, Next::RuleOut);
            return Step::solution(
                self.solutions,
                self.solver.level(),
                self.solver.solution(),
                words,
            );
        };
        let level = self.solver.level();
        let mut step = Step::new(
            StepKind::Decide,
            level,
            format!("Decide {}, at level {level}", self.say(atom, words)),
        );
        if let Some(domain) = self.domains.get_mut(atom.var) {
            *domain = domain.intersection(&atom.ranges());
            (step.var, step.domains) = (Some(atom.var), vec![(atom.var, domain.clone())]);
        }
        step
    }

    fn fail(&mut self, words: &Words) -> Vec<Step> {
        let level = self.solver.level();
        let Some(Diagnosis { graph, clause }) = self.solver.diagnose(&self.atoms) else {
            return vec![
                Step::new(StepKind::DeadEnd, level, "Conflict that rests on no decision"),
                self.end(words),
            ];
        };
        let graph = self.tell(graph, words);
        let (last, name) = (&graph[graph.len() - 1], |&node: &usize| graph[node].fact.clone());
        let by = last.reason.as_ref().map_or(String::new(), |reason| format!(", by {reason}"));
        let sentence = format!(
            "Conflict: {} cannot hold{}{by}",
            list(last.causes.iter().map(name)),
            if last.causes.len() > 1 { " together" } else { "" }
        );
        let conflict =
            Step { rule: last.rule, graph, ..Step::new(StepKind::Conflict, level, sentence) };
        let (implied, back) = (self.say(clause[0], words), self.solver.level());
        let learned = Step { depth: level, ..self.keep(clause, words, "Learn clause") };
        let skipped = match level - back - 1 {
            0 => String::new(),
            count => format!(", past {} that played no part", counted(count, "decision")),
        };
        let sentence = format!(
            "Jump back from level {level} to level {back}{skipped}; there the clause implies {implied}"
        );
        vec![conflict, learned, self.step(StepKind::Backjump, sentence)]
    }

    fn keep(&mut self, clause: Vec<Atom>, words: &Words, opening: &str) -> Step {
        let number = self.clauses.back().map_or(1, |last| last.0 + 1);
        let said = Vec::from_iter(clause.iter().map(|&atom| self.say(atom, words)));
        self.clauses.push_back((number, clause.into()));
        self.clauses.drain(..self.clauses.len().saturating_sub(KNOWN_CLAUSES));
        let sentence = format!("{opening} {number}: {}", said.join(" or "));
        Step { clause: said, ..Step::new(StepKind::Learn, self.solver.level(), sentence) }
    }

    fn end(&mut self, words: &Words) -> Step {
        self.next = Next::Nothing;
        Step::exhausted(self.solutions, &words.problem)
    }

    fn say(&mut self, atom: Atom, words: &Words) -> String {
        let Atom { var, test, value } = atom;
        let (sign, value) =
            [("=", value), ("!=", value), ("<=", value), (">=", value.saturating_add(1))]
                [test as usize];
        if var >= self.root.len() {
            let next = self.helpers.len() + 1;
            return format!("helper{} {sign} {value}", self.helpers.entry(var).or_insert(next));
        }
        let left = words.problem.domain(var).ranges().intersection(&atom.ranges());
        match words.problem.declaration(var).kind {
            _ if left.len() == 1 && test != Test::NotEqual => words.part(var, &left),
            Kind::Symbol | Kind::Boolean if atom.is_bound() => words.part(var, &left),
            _ => format!("{} {sign} {}", words.problem.name(var), words.value(var, value)),
        }
    }

    /// Leaves out each node that only restates its one cause, as `A != 2` does `A = 1`.
    fn tell(&mut self, graph: Vec<Implication>, words: &Words) -> Vec<Node> {
        let (mut nodes, mut atoms, mut places) =
            (Vec::new(), Vec::<Option<Atom>>::new(), Vec::new());
        for Implication { atom, level, is_decision, causes, is_in_clause } in graph {
            let is_explained = causes.is_some();
            let mut causes: Vec<usize> =
                causes.iter().flatten().map(|&node| places[node]).collect();
            causes.sort_unstable();
            causes.dedup();
            let variable = |atom: Option<Atom>| atom.map(|it| it.var);
            if let [only] = causes[..]
                && !is_in_clause
                && variable(atoms[only]) == variable(atom)
            {
                places.push(only);
                continue;
            }
            let against =
                causes.iter().filter_map(|&node| atoms[node]).chain(atom.map(|atom| !atom));
            let (rule, reason) =
                if is_explained { self.reason(against, words) } else { (None, None) };
            let fact = atom.map_or("conflict".into(), |atom| self.say(atom, words));
            places.push(nodes.len());
            atoms.push(atom);
            nodes.push(Node { fact, level, is_decision, causes, rule, reason, is_in_clause });
        }
        nodes
    }

    /// The engine does not keep which rule an inference came from, so this looks for one that refutes the atoms.
    fn reason(
        &self,
        atoms: impl Iterator<Item = Atom>,
        words: &Words,
    ) -> (Option<usize>, Option<String>) {
        let (problem, mut left) = (&words.problem, BTreeMap::<VarId, Ranges>::new());
        let domain = |left: &BTreeMap<VarId, Ranges>, var: VarId| {
            left.get(&var)
                .or(self.root.get(var))
                .cloned()
                .unwrap_or(Ranges::between(i64::MIN, i64::MAX))
        };
        for atom in atoms {
            left.insert(atom.var, domain(&left, atom.var).intersection(&atom.ranges()));
        }
        if let Some((&var, _)) = left.iter().find(|(_, values)| values.is_empty()) {
            return (
                None,
                (var < self.root.len()).then(|| format!("the domain of {}", problem.name(var))),
            );
        }
        let refutes = |&&rule: &&usize| {
            let (rule, budget) = (&problem.rules()[rule], Budget::unlimited());
            let scope = rule.expr.scope();
            let is_about = left.keys().all(|var| scope.contains(var));
            let Some(Ok(mut flat)) = is_about.then(|| Flat::of_rule(problem, rule, &scope)) else {
                return false;
            };
            for (own, &var) in flat.domains.iter_mut().zip(&scope) {
                *own = own.intersection(&domain(&left, var));
            }
            flat.domains.iter().any(Ranges::is_empty)
                || Solver::new(&flat, Purpose::Search, &budget)
                    .is_ok_and(|mut it| it.search(RULE_EFFORT) == Stop::Refuted)
        };
        let first = left.keys().next().filter(|&&var| var < self.root.len());
        if let Some(&rule) = first.and_then(|&var| self.rules[var].iter().find(refutes)) {
            return (Some(rule), Some(words.rule(rule).into()));
        }
        let is_false =
            |atom: &Atom| domain(&left, atom.var).intersection(&atom.ranges()).is_empty();
        (
            None,
            self.clauses
                .iter()
                .rfind(|it| it.1.iter().all(is_false))
                .map(|it| format!("clause {}", it.0)),
        )
    }
}
