//! The arguments that several commands share.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use clap::ValueEnum;

use super::{interrupt, report};
use crate::base::{Budget, Error, Result, Source, Stats, printable};
use crate::format::{BitOrder, Csp, Format, ReadOptions, Reading};
use crate::solve::Options;

/// Opens a file, or stdin for `-`.
pub(super) fn open(path: &Path) -> Result<Source> {
    if path == Path::new("-") {
        Source::from_reader("<stdin>", io::stdin())
    } else {
        Source::open(path)
    }
}

/// Refuses to read stdin twice.
pub(super) fn check_one_stdin(one: &Path, other: &Path) -> Result<()> {
    if one == other && one == Path::new("-") {
        return Err(Error::input("only one of the two files can be `-`, the standard input"));
    }
    Ok(())
}

#[derive(Clone, clap::Args)]
pub(super) struct ProblemArgs {
    /// The problem, or `-` for the standard input
    pub(super) file: PathBuf,
    #[command(flatten)]
    input: InputArgs,
}

#[derive(Clone, clap::Args)]
pub(super) struct InputArgs {
    /// The file's format, if its content and extension do not tell
    #[arg(long, value_name = "FORMAT", ignore_case = true, help_heading = "Input")]
    from: Option<InputFormat>,
    /// Which variable of a rank-3 line is position 0
    #[arg(long, value_name = "END", default_value = "last", help_heading = "Input")]
    bit_order: End,
    /// Give a model's `let` another value; may be repeated
    #[arg(long, value_name = "NAME=VALUE", value_parser = setting, help_heading = "Input")]
    set: Vec<(String, String)>,
    /// Read a model's data from this file instead
    #[arg(long, value_name = "FILE", help_heading = "Input")]
    data: Option<PathBuf>,
}

fn setting(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').ok_or("expected a name and a value, as in `n=12`")?;
    Ok((name.trim().trim_matches('`').into(), value.into()))
}

#[derive(Clone, Copy, ValueEnum)]
enum InputFormat {
    Csp,
    #[value(alias = "dimacs")]
    Cnf,
    #[value(alias = "cspif")]
    Xml,
    Model,
    #[value(alias = "flatzinc")]
    Fzn,
}

#[derive(Clone, Copy, ValueEnum)]
enum End {
    Last,
    First,
}

impl InputArgs {
    pub(super) fn reading(&self) -> Reading {
        Reading {
            format: self.from.map(|format| match format {
                InputFormat::Csp => Format::Csp,
                InputFormat::Cnf => Format::Cnf,
                InputFormat::Xml => Format::Xml,
                InputFormat::Model => Format::Model,
                InputFormat::Fzn => Format::FlatZinc,
            }),
            bit_order: match self.bit_order {
                End::Last => BitOrder::Last,
                End::First => BitOrder::First,
            },
            settings: self.set.clone(),
            data: self.data.clone(),
        }
    }
}

impl ProblemArgs {
    /// The file's name, as messages give it.
    pub(super) fn name(&self) -> String {
        if self.file == Path::new("-") {
            "<stdin>".into()
        } else {
            printable(&self.file.to_string_lossy()).into()
        }
    }

    pub(super) fn read(&self) -> Result<Csp> {
        self.read_with(&[])
    }

    /// Reads the problem, and adds these rules to it if it has finite domains.
    pub(super) fn read_with(&self, rules: &[String]) -> Result<Csp> {
        let (mut source, options) = (open(&self.file)?, self.input.reading().options());
        let csp = options.format_of(&mut source).and_then(|format| {
            let rules = if matches!(format, Format::Csp | Format::Cnf) { &[] } else { rules };
            let options = rules.iter().fold(options.format(format), ReadOptions::extra_rule);
            Csp::read(&mut source, &options)
        });
        report::warnings(source.warnings());
        csp
    }

    /// Reads the problem, unless the budget is spent first.
    pub(super) fn read_within(&self, budget: &Budget) -> Result<Option<Csp>> {
        let args = self.clone();
        within(budget, move || args.read()).transpose()
    }
}

/// Does work that cannot watch the budget, such as waiting for input. If the budget is spent first,
/// the work is left behind on its thread, and ends with the process.
pub(super) fn within<T: Send + 'static>(
    budget: &Budget,
    work: impl FnOnce() -> T + Send + 'static,
) -> Option<T> {
    let (sender, receiver) = mpsc::channel();
    let worker = std::thread::spawn(move || sender.send(work()).is_ok());
    loop {
        match receiver.recv_timeout(Duration::from_millis(10)) {
            Ok(result) => return Some(result),
            Err(RecvTimeoutError::Timeout) if budget.is_spent() => return None,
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
    /// The number of threads [default: one for each core]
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

fn seconds(text: &str) -> Result<Duration, &'static str> {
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
}

/// Writes each statistic as a remark.
pub(super) fn write_stats(stats: &Stats, out: &mut dyn Write) -> io::Result<()> {
    stats.lines().try_for_each(|line| writeln!(out, "c {line}"))
}
