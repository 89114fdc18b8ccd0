//! A search taken one step at a time, each with a sentence that says what happened and why.

mod elimination;
mod learning;
mod local;
mod reason;
mod step;
mod tree;
mod words;

use std::collections::VecDeque;
use std::sync::Arc;

use elimination::Elimination;
use learning::Learning;
use local::Local;
pub(crate) use step::{Step, StepKind};
use tree::Tree;
pub(crate) use words::Words;

use super::Verified;
use crate::base::{Budget, Result, Stats};
use crate::cp::{ArcId, Inference, Strategy};
use crate::local::Settings;
use crate::problem::model::{Problem, Ranges, VarId};

/// Local search never ends on a problem without solutions, so it needs a limit.
pub(crate) const DEFAULT_MOVES: u64 = 10_000;

/// It follows the hard rules alone. A clone goes on from the same place with the same steps.
#[derive(Clone)]
pub(crate) struct Tracer {
    words: Words,
    search: Watched,
    /// One move of the engine can make several steps, such as a removal and the dead end after it.
    pending: VecDeque<Step>,
}

#[derive(Clone)]
enum Watched {
    Tree(Box<Tree>),
    Local(Box<Local>),
    Elimination(Box<Elimination>),
    Learning(Box<Learning>),
}

impl Tracer {
    /// Traces inference and domain splitting. The budget limits only the setting up.
    pub(crate) fn tree(
        problem: &Arc<Problem>,
        inference: Inference,
        strategy: Strategy,
        budget: &Budget,
    ) -> Result<Self> {
        let words = Words::new(problem);
        let tree = Tree::new(&words.problem, inference, strategy, budget)?;
        Ok(Self { words, search: Watched::Tree(Box::new(tree)), pending: VecDeque::new() })
    }

    pub(crate) fn elimination(problem: &Arc<Problem>, strategy: Strategy) -> Result<Self> {
        let words = Words::new(problem);
        let search = Watched::Elimination(Box::new(Elimination::new(&words.problem, strategy)?));
        Ok(Self { words, search, pending: VecDeque::new() })
    }

    /// Traces the engine that `solve` uses, with the given orders and without restarts.
    pub(crate) fn learning(
        problem: &Arc<Problem>,
        strategy: Strategy,
        budget: &Budget,
    ) -> Result<Self> {
        let words = Words::new(problem);
        let search = Watched::Learning(Box::new(Learning::new(&words.problem, strategy, budget)?));
        Ok(Self { words, search, pending: VecDeque::new() })
    }

    /// Traces local search, as far as its first solution.
    pub(crate) fn local(problem: &Arc<Problem>, settings: Settings, seed: u64) -> Self {
        let words = Words::new(problem);
        let local = Local::new(&words.problem, settings, seed);
        Self { words, search: Watched::Local(Box::new(local)), pending: VecDeque::new() }
    }

    /// The next step, or `None` after the last. It fails only if the verifier rejects a solution.
    pub(crate) fn step(&mut self) -> Result<Option<Step>> {
        if self.pending.is_empty() {
            self.pending.extend(match &mut self.search {
                Watched::Tree(tree) => tree.advance(&self.words),
                Watched::Local(local) => local.advance(&self.words),
                Watched::Elimination(it) => it.advance(&self.words),
                Watched::Learning(it) => it.advance(&self.words),
            });
        }
        let step = self.pending.pop_front();
        if let Some(Step { kind: StepKind::Solution, values: Some(values), .. }) = &step {
            Verified::check_values(&self.words.problem, values.clone())?;
        }
        Ok(step)
    }

    pub(crate) fn words(&self) -> &Words {
        &self.words
    }

    /// The values that a variable has left. In local search, that is its one current value.
    pub(crate) fn domain(&self, var: VarId) -> Ranges {
        match &self.search {
            Watched::Tree(tree) => tree.domains[var].clone(),
            Watched::Local(local) => local.domain(var, &self.words.problem),
            Watched::Elimination(it) => it.domains[var].clone(),
            Watched::Learning(it) => it.domains[var].clone(),
        }
    }

    /// The arcs that are waiting, the next one first.
    pub(crate) fn queue(&self) -> Vec<ArcId> {
        match &self.search {
            Watched::Tree(tree) => tree.search.queue().collect(),
            _ => Vec::new(),
        }
    }

    /// Makes the next step revise this arc. It returns false if there is no such arc, or the node is finished.
    pub(crate) fn select(&mut self, arc: ArcId) -> bool {
        match &mut self.search {
            Watched::Tree(tree) => tree.select(arc),
            _ => false,
        }
    }

    /// Splits a domain by hand, these values first. The node must not be finished, and both parts
    /// must have values. Arcs may still be waiting.
    pub(crate) fn split(&mut self, var: VarId, values: &Ranges) -> Option<Step> {
        match &mut self.search {
            Watched::Tree(tree) => tree.split(var, values, &self.words),
            _ => None,
        }
    }

    /// Gives up the present node, so that the next step backtracks. It returns false if there is no node.
    pub(crate) fn abandon(&mut self) -> bool {
        let Watched::Tree(tree) = &mut self.search else { return false };
        self.pending.clear();
        tree.abandon()
    }

    pub(crate) fn stats(&self) -> Stats {
        let mut stats = Stats::default();
        match &self.search {
            Watched::Tree(tree) => {
                stats.set("revisions", tree.revisions);
                stats.set("nodes", tree.search.nodes);
                stats.set("failures", tree.search.failures);
            }
            Watched::Local(local) => stats.set("moves", local.search.steps()),
            Watched::Elimination(_) => {}
            Watched::Learning(it) => {
                stats.set("nodes", it.solver.counts.nodes);
                stats.set("failures", it.solver.counts.failures);
            }
        }
        stats
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Random;
    use crate::testing::{problem_solutions, random_problem};

    fn tracer(text: &str) -> Tracer {
        let problem = crate::testing::model(text);
        let (inference, strategy) = (Inference::ArcConsistency, Strategy::default());
        Tracer::tree(&problem, inference, strategy, &Budget::unlimited()).unwrap()
    }

    fn rest(mut tracer: Tracer) -> Vec<String> {
        std::iter::from_fn(|| tracer.step().unwrap()).map(|step| step.sentence).collect()
    }

    #[test]
    fn a_search_can_be_steered_by_hand_and_cloned() {
        let mut tracer = tracer("var A, B in 1..4\nA < B");
        let (of_a, of_b) = (ArcId { rule: 0, var: 0 }, ArcId { rule: 0, var: 1 });
        assert!(tracer.select(of_b) && !tracer.select(ArcId { rule: 1, var: 0 }));
        assert_eq!(tracer.queue(), [of_b, of_a]);
        let two = Ranges::between(2, 2);
        assert!(tracer.split(0, &Ranges::between(1, 4)).is_none());
        while tracer.step().unwrap().unwrap().kind != StepKind::Consistent {}
        assert!(tracer.split(9, &two).is_none());
        assert_eq!(tracer.split(0, &two).unwrap().domain, Some(two));
        assert_eq!(rest(tracer.clone()), rest(tracer.clone()));
        assert!(tracer.abandon());
        assert_eq!(tracer.step().unwrap().unwrap().kind, StepKind::Backtrack);
        assert_eq!(tracer.domain(0), [1, 3].into_iter().collect());
        assert!(rest(tracer).last().unwrap().contains("given up by hand"));
    }

    #[test]
    fn elimination_and_learning_find_each_solution_once() {
        use crate::cp::VarOrder::{Degree, Input, Random as Any, SmallestDomain};
        let mut random = Random::new(72);
        for round in 0..3000 {
            let problem = Arc::new(random_problem(&mut random, false));
            let strategy = Strategy {
                var_order: [Input, SmallestDomain, Degree, Any][round % 4],
                ..Strategy::default()
            };
            let mut expected = problem_solutions(&problem);
            expected.sort();
            for tracer in [
                Tracer::elimination(&problem, strategy),
                Tracer::learning(&problem, strategy, &Budget::unlimited()),
            ] {
                let mut tracer = tracer.unwrap();
                let steps = Vec::from_iter(std::iter::from_fn(|| tracer.step().unwrap()));
                assert_eq!(steps.last().unwrap().kind, StepKind::Exhausted, "round {round}");
                let mut found = Vec::from_iter(steps.into_iter().filter_map(|step| step.values));
                found.sort();
                assert_eq!(found, expected, "round {round}");
            }
        }
    }

    #[test]
    fn every_inference_on_queens_has_a_reason_and_every_clause_its_nodes() {
        let rules = "q[i] != q[j] + d * (j - i) for i in 1..7, j in i + 1..7, d in -1..1";
        let problem = crate::testing::model(&format!("var q[1..7] in 1..7\n{rules}"));
        let mut tracer =
            Tracer::learning(&problem, Strategy::default(), &Budget::unlimited()).unwrap();
        let steps = Vec::from_iter(std::iter::from_fn(|| tracer.step().unwrap()));
        assert_eq!(steps.iter().filter(|step| step.kind == StepKind::Solution).count(), 40);
        let conflicts =
            Vec::from_iter(steps.windows(2).filter(|pair| pair[0].kind == StepKind::Conflict));
        assert!(conflicts.len() > 20);
        for pair in conflicts {
            let graph = &pair[0].graph;
            assert!(
                graph.iter().all(|node| node.causes.is_empty() || node.reason.is_some()),
                "{:#?}",
                pair[0].details()
            );
            assert_eq!(graph.iter().filter(|node| node.is_in_clause).count(), pair[1].clause.len());
        }
    }

    #[test]
    fn splits_and_arcs_chosen_by_hand_neither_lose_nor_invent_a_solution() {
        use Inference::{ArcConsistency, Backtracking, ForwardChecking, GenerateAndTest};
        let (mut random, mut early_splits) = (Random::new(70), 0);
        for round in 0..2000 {
            let problem = Arc::new(random_problem(&mut random, false));
            let inference =
                [ArcConsistency, ForwardChecking, Backtracking, GenerateAndTest][round % 4];
            let mut tracer =
                Tracer::tree(&problem, inference, Strategy::default(), &Budget::unlimited())
                    .unwrap();
            let mut found = Vec::new();
            loop {
                let var = random.below(problem.variables().max(1));
                if var < problem.variables() && random.below(3) == 0 {
                    let values: Ranges =
                        tracer.domain(var).iter().filter(|_| random.coin()).collect();
                    let is_early = !tracer.queue().is_empty();
                    early_splits += usize::from(tracer.split(var, &values).is_some() && is_early);
                } else if random.below(4) == 0 {
                    tracer.select(ArcId { rule: random.below(problem.rules().len() + 1), var });
                }
                let Some(step) = tracer.step().unwrap() else { break };
                found.extend(step.values);
            }
            let mut expected = problem_solutions(&problem);
            found.sort();
            expected.sort();
            assert_eq!(found, expected, "round {round}");
        }
        assert!(early_splits > 500, "{early_splits}");
    }
}
