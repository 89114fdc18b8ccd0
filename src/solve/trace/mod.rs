//! A search taken one step at a time, each with a sentence that says what happened and why.

mod local;
mod reason;
mod step;
mod tree;
mod words;

use std::collections::VecDeque;
use std::sync::Arc;

use local::Local;
pub(crate) use step::{Step, StepKind};
use tree::Tree;
pub(crate) use words::Words;

use super::Verified;
use crate::base::{Budget, Result, Stats};
use crate::engine::{Inference, Strategy};
use crate::local::Settings;
use crate::model::{Problem, Ranges, VarId};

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
        }
    }

    pub(crate) fn stats(&self) -> Stats {
        let mut stats = Stats::default();
        match &self.search {
            Watched::Tree(tree) => {
                stats.set("revisions", tree.revisions);
                stats.set("nodes", tree.search.counts().nodes);
                stats.set("failures", tree.search.counts().failures);
            }
            Watched::Local(local) => stats.set("moves", local.search.steps()),
        }
        stats
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::format::Csp;

    fn tracer(text: &str) -> Tracer {
        let Csp::Model(problem) = text.parse().unwrap() else { panic!("not a model") };
        let (inference, strategy) = (Inference::ArcConsistency, Strategy::default());
        Tracer::tree(&problem, inference, strategy, &Budget::unlimited()).unwrap()
    }

    fn rest(mut tracer: Tracer) -> Vec<String> {
        std::iter::from_fn(|| tracer.step().unwrap()).map(|step| step.sentence).collect()
    }

    #[test]
    fn a_clone_goes_on_with_the_same_steps() {
        let mut tracer = tracer("var A, B in 1..4\nA < B");
        while tracer.step().unwrap().unwrap().kind != StepKind::Split {}
        let steps = rest(tracer.clone());
        assert!(steps.last().unwrap().contains("6 solutions"), "{steps:?}");
        assert_eq!(rest(tracer), steps);
    }
}
