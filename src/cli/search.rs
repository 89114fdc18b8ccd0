//! The arguments of every command that searches.

use std::io::{self, Write};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use super::output::Output;
use super::{Exit, interrupt, report};
use crate::base::{Budget, Result, Stats};
use crate::problem::Csp;
use crate::solve::Options;

/// How often the budget is looked at on behalf of work that cannot.
const POLL_INTERVAL: Duration = Duration::from_millis(10);

/// Does work that cannot watch the budget, such as waiting for input. If the budget is spent first,
/// the work is left behind on its thread, and ends with the process.
pub(super) fn within<T: Send + 'static>(
    budget: &Budget,
    work: impl FnOnce() -> T + Send + 'static,
) -> Option<T> {
    within_grace(budget, Duration::ZERO, work)
}

/// As [`within`], but the work has this much longer to stop by itself.
pub(super) fn within_grace<T: Send + 'static>(
    budget: &Budget,
    grace: Duration,
    work: impl FnOnce() -> T + Send + 'static,
) -> Option<T> {
    let (sender, receiver) = mpsc::channel();
    let worker = std::thread::spawn(move || sender.send(work()).is_ok());
    loop {
        match receiver.recv_timeout(POLL_INTERVAL) {
            Ok(result) => return Some(result),
            Err(RecvTimeoutError::Timeout) if budget.is_spent() => {
                return receiver.recv_timeout(grace).ok();
            }
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => std::panic::resume_unwind(worker.join().err()?),
        }
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Search")]
pub(super) struct SearchArgs {
    /// Stop after this long, and print what has been found
    #[arg(long, value_name = "SECONDS", value_parser = seconds, allow_negative_numbers = true)]
    timeout: Option<Duration>,
    /// The most threads to use [default: one for each core]
    #[arg(short, long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
    /// Fix every random choice
    #[arg(long, value_name = "N")]
    pub(super) seed: Option<u64>,
    /// Say what the search did
    #[arg(long)]
    pub(super) stats: bool,
    /// Print one JSON object
    #[arg(long)]
    pub(super) json: bool,
    #[arg(skip = Instant::now())]
    start: Instant,
}

pub(super) fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds =
        text.strip_suffix('s').unwrap_or(text).parse::<f64>().ok().filter(|&seconds| seconds > 0.0);
    let seconds = seconds.ok_or("expected a number of seconds above 0")?;
    Ok(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX))
}

impl SearchArgs {
    /// Starts the clock. From here on, Ctrl-C spends the budget instead of ending the process.
    pub(super) fn options(&self) -> Options {
        let budget = self.timeout.map_or_else(Budget::unlimited, Budget::with_timeout);
        interrupt::cancels(&budget);
        Options::default()
            .budget(budget)
            .seed(self.seed.unwrap_or(0))
            .threads(self.jobs.map_or(0, usize::from))
    }

    /// What to show of a search's statistics: all of them and the time, or none without `--stats`.
    pub(super) fn shown(&self, csp: Option<&Csp>, search: Stats) -> Stats {
        let mut stats = Stats::default();
        if self.stats {
            if let Some(csp) = csp {
                stats.set("variables", csp.variables());
                stats.set("constraints", csp.constraints());
            }
            stats.extend(search);
            stats.set_seconds("seconds", self.start.elapsed());
        }
        stats
    }

    /// Ends the output with the statistics, which close the object of `--json`. There is no verdict
    /// if the search was stopped.
    pub(super) fn conclude(
        &self,
        stats: &Stats,
        verdict: Option<bool>,
        budget: &Budget,
        mut out: Output,
    ) -> Result<Exit> {
        match self.json {
            true => writeln!(out, ", \"stats\": {}}}", stats.json())?,
            false => write_stats(stats, &mut out)?,
        }
        out.finish()?;
        if verdict.is_none() {
            report::notice(interrupt::cause(budget));
        }
        Ok(verdict.map_or(Exit::Unfinished, Exit::of))
    }
}

/// Writes each statistic as a remark.
pub(super) fn write_stats(stats: &Stats, out: &mut dyn Write) -> io::Result<()> {
    stats.lines().try_for_each(|line| writeln!(out, "c {line}"))
}

pub(super) fn positive(text: &str) -> Result<u64, &'static str> {
    text.parse().ok().filter(|&number| number > 0).ok_or("expected a whole number above 0")
}
