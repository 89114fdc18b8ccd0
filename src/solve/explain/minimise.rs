//! Shrinks an unsatisfiable set of rules, of any kind, until it needs every one.
//!
//! If the set is still unsatisfiable without a rule, the rule goes. If not, the set needs it, and
//! so does every unsatisfiable subset, so no rule is tried twice. An oracle that names a core drops
//! many rules at once; without cores, rules are tried in batches that double and halve.

use crate::base::Stopped;

pub(super) enum Answer {
    Satisfiable,
    /// With, if the oracle knows them, the candidates that are enough beside the needed rules.
    Unsatisfiable(Option<Vec<usize>>),
}

pub(super) trait Oracle {
    /// Whether these rules can all hold. A rule that is `needed` stays so in every later question.
    fn ask(&mut self, needed: &[usize], candidates: &[usize]) -> Result<Answer, Stopped>;

    /// After [`Answer::Satisfiable`], any rules that the solution shows this unsatisfiable set to need.
    fn needed_in(&mut self, _set: &[usize]) -> Result<Vec<usize>, Stopped> {
        Ok(Vec::new())
    }
}

/// The needed rules and the candidates are always unsatisfiable together.
pub(super) struct Minimiser {
    needed: Vec<usize>,
    /// In increasing order.
    candidates: Vec<usize>,
    pub(super) questions: usize,
}

impl Minimiser {
    /// The first `rules` rules must be unsatisfiable.
    pub(super) fn new(rules: usize) -> Self {
        Self { needed: Vec::new(), candidates: (0..rules).collect(), questions: 0 }
    }

    /// The smallest unsatisfiable set so far, in increasing order.
    pub(super) fn set(&self) -> Vec<usize> {
        let mut set = [&self.needed[..], &self.candidates].concat();
        set.sort();
        set
    }

    pub(super) fn run(&mut self, oracle: &mut impl Oracle) -> Result<(), Stopped> {
        // The first question leaves nothing out: it only asks for a core.
        let mut batch = 0;
        while !self.candidates.is_empty() {
            batch = batch.min(self.candidates.len());
            let kept = self.candidates.len() - batch;
            self.questions += 1;
            match oracle.ask(&self.needed, &self.candidates[..kept])? {
                Answer::Unsatisfiable(Some(core)) => {
                    self.candidates = core;
                    self.candidates.sort_unstable();
                    batch = 1;
                }
                Answer::Unsatisfiable(None) => {
                    self.candidates.truncate(kept);
                    batch = if batch == 0 { kept.div_ceil(2) } else { 2 * batch };
                }
                Answer::Satisfiable => {
                    let mut found = oracle.needed_in(&self.set())?;
                    if batch == 1 {
                        found.push(self.candidates[kept]);
                    }
                    found.sort_unstable();
                    let is_found = |rule: &mut usize| found.binary_search(rule).is_ok();
                    self.needed.extend(self.candidates.extract_if(.., is_found));
                    batch = (batch / 2).max(1);
                }
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Unsatisfiable when all of its rules are present. It gives no cores.
    struct Hidden([usize; 4]);

    impl Oracle for Hidden {
        fn ask(&mut self, needed: &[usize], candidates: &[usize]) -> Result<Answer, Stopped> {
            let clash = self.0.iter().all(|r| needed.contains(r) || candidates.contains(r));
            Ok(if clash { Answer::Unsatisfiable(None) } else { Answer::Satisfiable })
        }
    }

    #[test]
    fn without_cores_the_questions_grow_with_the_logarithm() {
        let (hidden, mut minimiser) = ([0, 31_415, 31_416, 92_653], Minimiser::new(100_000));
        minimiser.run(&mut Hidden(hidden)).unwrap();
        assert_eq!(minimiser.set(), hidden);
        assert!(minimiser.questions < 250, "{}", minimiser.questions);
    }
}
