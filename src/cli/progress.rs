//! The flags of an optimisation: showing how far it has come, and ending it early.

use std::io::IsTerminal;
use std::sync::{Arc, Mutex, Once};
use std::time::{Duration, Instant};

use super::output::flushing;
use super::search::seconds;
use super::{interrupt, report};
use crate::base::{Budget, Error, Result, lock, printable};
use crate::problem::Csp;
use crate::problem::model::written::Conventions;
use crate::problem::model::{Sense, Unit};
use crate::solve::{EarlyStop, Options, Outcome, Progress, threshold};

/// The least time between two lines of progress.
const INTERVAL: Duration = Duration::from_millis(500);
/// A replanning without a time limit says this, if it takes so long over the model's own goals.
const PATIENCE: Duration = Duration::from_secs(1);
const LATER_GOALS: &str = "note: the changes are settled, and the search is now at the model's own goals; \
    Ctrl-C prints the best plan so far, and --timeout sets a limit";

#[derive(clap::Args)]
#[command(next_help_heading = "Optimising")]
pub(super) struct ProgressArgs {
    /// Stop once the objective is proved to be this near the best: `1%` or `0.01`
    #[arg(long, value_name = "FRACTION", value_parser = fraction, allow_negative_numbers = true)]
    gap: Option<f64>,
    /// Stop at the first solution that is at least this good
    #[arg(long, value_name = "OBJECTIVE", value_parser = value, allow_negative_numbers = true)]
    target: Option<String>,
    /// Stop after this long without a better solution, once there is one
    #[arg(long, value_name = "SECONDS", value_parser = seconds, allow_negative_numbers = true)]
    stall: Option<Duration>,
    /// Take only solutions that beat this objective, such as the best of an earlier run
    #[arg(long, value_name = "OBJECTIVE", value_parser = value, allow_negative_numbers = true)]
    better_than: Option<String>,
    /// Show the objective, the bound and the gap on the standard error, even if that is no terminal
    #[arg(long)]
    progress: bool,
}

fn fraction(text: &str) -> Result<f64, String> {
    let percent = text.strip_suffix('%');
    let number = percent.unwrap_or(text).trim().parse::<f64>().ok();
    match number.filter(|number| number.is_finite() && *number >= 0.0) {
        None => Err("expected a percentage such as 1%, or a fraction such as 0.01".into()),
        Some(number) if percent.is_some() => Ok(number / 100.0),
        Some(number) if number < 1.0 => Ok(number),
        Some(number) => Err(format!("write {number}% for a percentage; a fraction is below 1")),
    }
}

fn value(text: &str) -> Result<String, &'static str> {
    let read = Conventions::OWN.read(text).ok().flatten();
    read.map(|_| text.into())
        .ok_or("expected a value such as 120, 12.50, '1 h 30 min' or 2027-01-04")
}

impl ProgressArgs {
    /// The values are read in the unit of the problem's first goal.
    pub(super) fn apply(&self, mut options: Options, csp: Option<&Csp>) -> Result<Options> {
        let goal = csp.and_then(Csp::problem).and_then(|problem| options.first_goal(problem));
        let (unit, sense) = goal.unwrap_or((Unit::ONE, Sense::Maximize));
        let steps = |flag: &str, text: &Option<String>, may_tie: bool| {
            let read = |text: &String| {
                let fault = |cause| Error::input(format!("{flag} {}: {cause}", printable(text)));
                threshold(text, unit, sense, may_tie).map_err(fault)
            };
            text.as_ref().filter(|_| csp.is_some()).map(read).transpose()
        };
        let rules = &mut options.stop_rules;
        (rules.gap, rules.stall) = (self.gap, self.stall);
        rules.target = steps("--target", &self.target, true)?;
        options.better_than = steps("--better-than", &self.better_than, false)?;
        if let Some(known) = self.better_than.as_deref().map(printable) {
            report::notice(&format!(
                "note: the answer is about solutions better than {known} alone"
            ));
        }
        Ok(options)
    }

    /// Runs a search, and shows its progress if that is wanted.
    pub(super) fn show(
        &self,
        options: &Options,
        search: impl FnOnce(&Options) -> Result<Outcome>,
    ) -> Result<Outcome> {
        let is_shown = self.progress || std::io::stderr().is_terminal();
        if !is_shown && options.replan.is_none() {
            return search(options);
        }
        let (progress, start) = (Arc::<Mutex<Progress>>::default(), Instant::now());
        let last = Mutex::new((Progress::default(), Duration::ZERO));
        let show = |now: Progress, interval: Duration| {
            let (mut last, time) = (lock(&last), start.elapsed());
            if now != last.0 && time >= last.1 + interval {
                report::notice(&format!("c {:.1} s: {now}", time.as_secs_f64()));
                *last = (now, time);
            }
        };
        let told = Once::new();
        let poll = || {
            let now = *lock(&progress);
            if is_shown {
                show(now, INTERVAL);
            }
            let is_past_changes =
                now.goal > 0 && options.replan.as_ref().is_some_and(|it| it.leads());
            if is_past_changes && !options.budget.has_deadline() && start.elapsed() > PATIENCE {
                told.call_once(|| report::notice(LATER_GOALS));
            }
            Ok(())
        };
        let mut options = options.clone();
        options.progress = Some(progress.clone());
        let outcome = flushing(&options.budget, poll, || search(&options))??;
        if self.progress && outcome.objective().is_some() {
            let (goals, goal) = (outcome.goals(), lock(&progress).goal);
            let last = goals[goal];
            let (objective, bound) = (Some(last.value()), last.bound());
            show(Progress { objective, bound, unit: last.unit, goal }, Duration::ZERO);
        }
        Ok(outcome)
    }
}

/// Why a search ended unfinished: a word for JSON, and a phrase.
pub(super) fn cause(outcome: &Outcome, budget: &Budget) -> (String, &'static str) {
    let phrase = match outcome.early_stop() {
        Some(EarlyStop::Gap) => "reached the gap",
        Some(EarlyStop::Target) => "reached the target",
        Some(EarlyStop::Stall) => "stalled",
        None => interrupt::cause(budget),
    };
    (outcome.early_stop().map_or(phrase.into(), |stop| stop.to_string()), phrase)
}
