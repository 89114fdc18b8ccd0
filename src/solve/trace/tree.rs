//! The steps of inference and domain splitting.

use super::words::{Words, list};
use super::{Step, StepKind, reason};
use crate::base::{Budget, Result, counted};
use crate::cp::textbook::{Search, State};
use crate::cp::{ArcId, Event, Inference, Strategy};
use crate::problem::model::{Problem, Ranges, VarId};

#[derive(Clone)]
pub(super) struct Tree {
    pub(super) search: Search,
    /// The engine's store can show neither an empty domain nor what a split took away.
    pub(super) domains: Vec<Ranges>,
    pub(super) revisions: u64,
    inference: Inference,
    /// Earlier domains, and how many of them there were at each split that has a part left.
    trail: Vec<(VarId, Ranges)>,
    marks: Vec<usize>,
    depth: usize,
    solutions: usize,
    has_inexact_arc: bool,
    has_abandoned: bool,
}

impl Tree {
    pub(super) fn new(
        problem: &Problem,
        inference: Inference,
        strategy: Strategy,
        budget: &Budget,
    ) -> Result<Self> {
        Ok(Self {
            search: Search::new(problem, inference, strategy, budget)?,
            domains: (0..problem.variables()).map(|var| problem.domain(var).ranges()).collect(),
            revisions: 0,
            inference,
            trail: Vec::new(),
            marks: Vec::new(),
            depth: 0,
            solutions: 0,
            has_inexact_arc: false,
            has_abandoned: false,
        })
    }

    /// The steps of the engine's next move, of which there are none at the end.
    pub(super) fn advance(&mut self, words: &Words) -> Vec<Step> {
        let mut events = Vec::new();
        while events.is_empty() && self.search.state() != State::Exhausted {
            self.search.step(&mut |event| events.push(event));
        }
        self.tell(&events, words)
    }

    pub(super) fn split(&mut self, var: VarId, values: &Ranges, words: &Words) -> Option<Step> {
        let mut events = Vec::new();
        if var < self.domains.len() {
            self.search.split(var, values, &mut |event| events.push(event));
        }
        self.tell(&events, words).pop()
    }

    /// A method that only checks rules has nothing to say of an arc before it is due.
    pub(super) fn select(&mut self, arc: ArcId) -> bool {
        (!self.only_checks() || self.search.queue().any(|waiting| waiting == arc))
            && self.search.select(arc)
    }

    pub(super) fn abandon(&mut self) -> bool {
        self.has_abandoned |= matches!(self.search.state(), State::Propagating | State::Consistent);
        self.search.abandon();
        self.search.state() != State::Exhausted
    }

    fn tell(&mut self, events: &[Event], words: &Words) -> Vec<Step> {
        let (mut steps, mut removed, mut requeued) = (Vec::new(), Vec::new(), Vec::new());
        for &event in events {
            let said = |kind, sentence: String| Step::new(kind, self.depth, sentence);
            match event {
                Event::Select(_) => {}
                Event::Remove { low, high, .. } => removed.push((low, high)),
                Event::Requeue(arc) => requeued.push(arc),
                Event::Revised { arc, is_exact } => {
                    steps.push(self.revised(arc, removed.drain(..).collect(), is_exact, words));
                }
                Event::Wipeout(var) => {
                    let sentence = match self.only_checks() && !steps.is_empty() {
                        true => "Dead end: these values break a rule".into(),
                        false => format!("Dead end: {} has no value left", words.problem.name(var)),
                    };
                    steps.push(Step { var: Some(var), ..said(StepKind::DeadEnd, sentence) });
                }
                Event::Violated { rule } => {
                    let sentence = format!("Dead end: {} can never hold", words.rule(rule));
                    steps.push(Step { rule: Some(rule), ..said(StepKind::DeadEnd, sentence) });
                }
                Event::Consistent => steps.push(said(StepKind::Consistent, self.settled().into())),
                Event::Split { var, depth } => steps.push(self.enter(var, depth, true, words)),
                Event::Backtrack { var, depth } => steps.push(self.enter(var, depth, false, words)),
                Event::Solution => {
                    self.solutions += 1;
                    steps.push(Step::solution(
                        self.solutions,
                        self.depth,
                        self.search.solution(),
                        words,
                    ));
                }
                Event::Exhausted => steps.push(self.ending(&words.problem)),
            }
        }
        if let Some(step) = steps.first_mut().filter(|_| !requeued.is_empty()) {
            // The other methods queue an arc only when it is due, so it may never have been there.
            if self.inference == Inference::ArcConsistency {
                step.sentence += &format!("; back on the queue: {}", words.arcs(&requeued));
            }
            step.requeued = requeued;
        }
        steps
    }

    fn only_checks(&self) -> bool {
        matches!(self.inference, Inference::GenerateAndTest | Inference::Backtracking)
    }

    fn set(&mut self, var: VarId, domain: Ranges) {
        let old = std::mem::replace(&mut self.domains[var], domain);
        if !self.marks.is_empty() && old != self.domains[var] {
            self.trail.push((var, old));
        }
    }

    fn revised(&mut self, arc: ArcId, removed: Ranges, is_exact: bool, words: &Words) -> Step {
        let (rule, name) = (words.rule(arc.rule), words.problem.name(arc.var));
        let mut sentence = if self.only_checks() {
            let scope = words.problem.rules()[arc.rule].expr.scope();
            let values = list(scope.iter().map(|&var| words.part(var, &self.domains[var])));
            format!("{rule}: {} for {values}", if removed.is_empty() { "holds" } else { "fails" })
        } else if !removed.is_empty() {
            let why = reason::why(words, arc, &removed, &self.domains);
            format!("{rule}: removed {} from {name}, since {why}", words.values(arc.var, &removed))
        } else if is_exact {
            format!("{rule}: the arc to {name} is already consistent")
        } else {
            format!("{rule}: nothing removed from {name}")
        };
        if !is_exact {
            sentence += " (bounds only: the arc is too large to check value by value)";
        }
        self.revisions += 1;
        self.has_inexact_arc |= !is_exact;
        let domain = self.domains[arc.var].intersection(&removed.complement());
        self.set(arc.var, domain.clone());
        Step {
            rule: Some(arc.rule),
            var: Some(arc.var),
            removed,
            domain: Some(domain),
            is_exact,
            ..Step::new(StepKind::Revise, self.depth, sentence)
        }
    }

    /// Goes into the first or the second part of a split.
    fn enter(&mut self, var: VarId, depth: usize, is_first: bool, words: &Words) -> Step {
        if is_first {
            self.marks.push(self.trail.len());
        } else if let Some(mark) = self.marks.pop() {
            self.trail.drain(mark..).rev().for_each(|(var, domain)| self.domains[var] = domain);
        }
        self.depth = depth;
        let domain = self.search.domain(var).clone();
        let removed = self.domains[var].intersection(&domain.complement());
        self.set(var, domain.clone());
        let (name, part) = (words.problem.name(var), words.part(var, &domain));
        let (kind, sentence) = if is_first {
            let rest = words.values(var, &removed);
            (StepKind::Split, format!("Split {name}: try {part}, leaving {{{rest}}} for later"))
        } else {
            (StepKind::Backtrack, format!("Backtrack to the split of {name}: now try {part}"))
        };
        Step { var: Some(var), removed, domain: Some(domain), ..Step::new(kind, depth, sentence) }
    }

    fn settled(&self) -> &'static str {
        match self.inference {
            Inference::ArcConsistency if self.has_inexact_arc => {
                "The queue is empty: every arc is consistent, at least on its bounds"
            }
            Inference::ArcConsistency => "The queue is empty: every arc is consistent",
            _ => "No rule is waiting to be checked",
        }
    }

    fn ending(&self, problem: &Problem) -> Step {
        let mut step = Step::exhausted(self.solutions, problem);
        if self.has_abandoned {
            let found = counted(self.solutions, "solution");
            step.sentence =
                format!("Nothing is left to try: {found} outside the parts given up by hand");
        }
        step
    }
}
