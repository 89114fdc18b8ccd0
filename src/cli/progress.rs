//! The flags of an optimisation: showing how far it has come, and ending it early.

use std::io::IsTerminal;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use super::output::flushing;
use super::search::seconds;
use super::{interrupt, report};
use crate::base::{Budget, Result, lock};
use crate::solve::{EarlyStop, Options, Outcome, Progress};

/// The least time between two lines of progress.
const INTERVAL: Duration = Duration::from_millis(500);

#[derive(clap::Args)]
#[command(next_help_heading = "Optimising")]
pub(super) struct ProgressArgs {
    /// Stop once the objective is proved to be this near the best: `1%` or `0.01`
    #[arg(long, value_name = "FRACTION", value_parser = fraction, allow_negative_numbers = true)]
    gap: Option<f64>,
    /// Stop at the first solution that is at least this good
    #[arg(long, value_name = "OBJECTIVE", allow_negative_numbers = true)]
    target: Option<i64>,
    /// Stop after this long without a better solution, once there is one
    #[arg(long, value_name = "SECONDS", value_parser = seconds, allow_negative_numbers = true)]
    stall: Option<Duration>,
    /// Take only solutions that beat this objective, such as the best of an earlier run
    #[arg(long, value_name = "OBJECTIVE", allow_negative_numbers = true)]
    better_than: Option<i64>,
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

impl ProgressArgs {
    pub(super) fn apply(&self, mut options: Options) -> Options {
        let rules = &mut options.stop_rules;
        (rules.gap, rules.target, rules.stall) = (self.gap, self.target, self.stall);
        options.better_than = self.better_than;
        if let Some(known) = self.better_than {
            report::notice(&format!(
                "note: the answer is about solutions better than {known} alone"
            ));
        }
        options
    }

    /// Runs a search, and shows its progress if that is wanted.
    pub(super) fn show(
        &self,
        options: &Options,
        search: impl FnOnce(&Options) -> Result<Outcome>,
    ) -> Result<Outcome> {
        if !self.progress && !std::io::stderr().is_terminal() {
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
        let poll = || {
            let now = *lock(&progress);
            show(now, INTERVAL);
            Ok(())
        };
        let mut options = options.clone();
        options.progress = Some(progress.clone());
        let outcome = flushing(&options.budget, poll, || search(&options))??;
        if self.progress && outcome.objective().is_some() {
            show(outcome.progress(), Duration::ZERO);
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
