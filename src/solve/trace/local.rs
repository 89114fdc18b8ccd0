//! The steps of local search.

use super::step::Table;
use super::words::list;
use super::{Step, StepKind, Words};
use crate::base::counted;
use crate::local::{Algorithm, Event, Individual, Origin, Reason, Search, Settings, State};
use crate::problem::model::{Problem, Ranges, VarId};

/// The most variables in the table of a population.
const MOST_COLUMNS: usize = 30;

#[derive(Clone)]
pub(super) struct Local {
    pub(super) search: Search,
    algorithm: Algorithm,
    has_started: bool,
    is_over: bool,
}

impl Local {
    pub(super) fn new(problem: &Problem, settings: Settings, seed: u64) -> Self {
        let search = Search::new(problem, settings, seed);
        Self { search, algorithm: settings.algorithm, has_started: false, is_over: false }
    }

    pub(super) fn domain(&self, var: VarId, problem: &Problem) -> Ranges {
        match self.has_started {
            true => std::iter::once(self.search.values()[var]).collect(),
            false => problem.domain(var).ranges(),
        }
    }

    /// The steps of the next move, of which there are none at the end.
    pub(super) fn advance(&mut self, words: &Words) -> Vec<Step> {
        let mut steps = Vec::new();
        while steps.is_empty() && !self.is_over {
            let (moves, mut events) = (self.search.steps(), Vec::new());
            let state = self.search.step(&mut |event| events.push(event));
            self.is_over = state != State::Searching;
            self.has_started |= !events.is_empty();
            steps.extend(events.into_iter().map(|event| self.tell(event, words)));
            if state == State::GaveUp {
                let moves = counted(moves as usize, "move");
                let sentence =
                    format!("Gave up after {moves}, which does not show that there is no solution");
                steps.push(Step::new(StepKind::GaveUp, 0, sentence));
            } else if steps.is_empty() && self.search.steps() > moves {
                let step = Step::new(StepKind::Stay, 0, "No move is made this time");
                steps.push(Step { conflicts: Some(self.search.conflicts()), ..step });
            }
        }
        steps
    }

    fn population(&self, words: &Words) -> Table {
        let (name, count) = (|var| words.problem.name(var), words.problem.variables());
        let (shown, cut) =
            (0..count.min(MOST_COLUMNS), (count > MOST_COLUMNS).then(|| "…".to_owned()));
        let origin = |origin: &Origin| match origin {
            Origin::Random => "chance".into(),
            Origin::Neighbour { parent, var } => {
                format!("#{}, with another {}", parent + 1, name(*var))
            }
            Origin::Offspring { parents: [one, other], cut, mutated } => {
                let changed = list(mutated.iter().map(|&var| name(var)));
                let rest =
                    (*cut < count).then(|| format!(", then #{} from {} on", other + 1, name(*cut)));
                format!(
                    "#{}{}{}{changed}",
                    one + 1,
                    rest.unwrap_or_default(),
                    if mutated.is_empty() { "" } else { "; mutated " }
                )
            }
        };
        let row = |(place, it): (usize, &Individual)| {
            let values =
                shown.clone().map(|var| words.value(var, it.values[var])).chain(cut.clone());
            [format!("#{}", place + 1)]
                .into_iter()
                .chain(values)
                .chain([it.conflicts.to_string(), origin(&it.origin)])
                .collect()
        };
        let names = shown.clone().map(name).chain(cut.clone());
        let headers = [String::new()]
            .into_iter()
            .chain(names)
            .chain(["conflicts".into(), "comes from".into()]);
        Table::new(
            "the population".into(),
            headers.collect(),
            self.search.population.iter().enumerate().map(row),
        )
    }

    fn tell(&self, event: Event, words: &Words) -> Step {
        let whole = |kind, opening: &str, conflicts| {
            let values = self.search.values().to_vec();
            let mut sentence = format!("{opening}: {}", words.assignment(&values));
            if kind != StepKind::Solution {
                sentence += &format!("; {}", counted(conflicts, "conflict"));
            }
            let table = (kind != StepKind::Solution && self.algorithm.has_population())
                .then(|| self.population(words));
            Step {
                values: Some(values),
                conflicts: Some(conflicts),
                table,
                ..Step::new(kind, 0, sentence)
            }
        };
        let single = |kind, var, change, conflicts, sentence: String| Step {
            var: Some(var),
            change: Some(change),
            conflicts: Some(conflicts),
            ..Step::new(kind, 0, sentence)
        };
        let size = counted(self.search.population.len(), "assignment");
        let how = match self.algorithm {
            Algorithm::Weighting => "greedily chosen values".into(),
            algorithm if algorithm.has_population() => {
                format!("{size} at random, of which the best is")
            }
            _ => "random values".to_owned(),
        };
        match event {
            Event::Start { conflicts } => {
                whole(StepKind::Start, &format!("Start with {how}"), conflicts)
            }
            Event::Restart { conflicts } => {
                whole(StepKind::Restart, &format!("Start again with {how}"), conflicts)
            }
            Event::Generation { conflicts } => {
                let how = if self.algorithm == Algorithm::Genetic {
                    "Breed"
                } else {
                    "Among all their neighbours, keep"
                };
                whole(
                    StepKind::Generation,
                    &format!("{how} {size}, of which the best is"),
                    conflicts,
                )
            }
            Event::Solution => whole(StepKind::Solution, "Solution", 0),
            Event::Changed { var, from, to, conflicts, reason } => {
                let (name, left) = (words.problem.name(var), counted(conflicts, "conflict"));
                let (old, new, why) =
                    (words.value(var, from), words.value(var, to), because(reason));
                let sentence = match from == to {
                    true => format!("Keep {name} at {old}, {why}; {left}"),
                    false => format!("Change {name} from {old} to {new}, {why}; {left}"),
                };
                single(StepKind::Move, var, (from, to), conflicts, sentence)
            }
            Event::Rejected { var, from, to, conflicts } => {
                let sentence = format!(
                    "Keep {}: changing it to {} would leave {}, and the temperature did not allow that",
                    words.binding(var, from),
                    words.value(var, to),
                    counted(conflicts, "conflict"),
                );
                single(StepKind::Stay, var, (from, to), self.search.conflicts(), sentence)
            }
        }
    }
}

fn because(reason: Reason) -> &'static str {
    match reason {
        Reason::Random => "at random",
        Reason::Best => "since no other change tried leaves fewer conflicts",
        Reason::BestValue => "the best value tried for this variable, which was in conflict",
        Reason::BestNotTabu => "the best change among the variables that are not tabu",
        Reason::NoWorse => "a random change that is no worse",
        Reason::Uphill => "a random change for the worse, which the temperature allowed",
        Reason::Weighted => "the best change tried, by the weights of the rules",
        Reason::Swap => "as half of an exchange of values",
    }
}
