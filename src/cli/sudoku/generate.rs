//! `arcwise sudoku generate`

use std::ffi::OsString;
use std::hash::{BuildHasher, RandomState};
use std::io::{self, IsTerminal, Write};
use std::num::IntErrorKind;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::boards::Layout;
use crate::base::{Diagnostic, Result, grouped, limits};
use crate::cli::Exit;
use crate::cli::output::Output;
use crate::sudoku::Generator;

/// Boards that can be had without `--large`.
const USUAL_BOARDS: u64 = 1_000_000;
/// Bytes written at a time: few enough to be still in the processor's cache.
const PIECE_BYTES: usize = 1 << 19;
/// How long work goes on before it shows its progress.
const MOMENT: Duration = Duration::from_millis(500);

/// Write distinct solved boards to a file
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  arcwise sudoku generate -c 1000\n  \
    arcwise -c 3 --size 16 --first any -o -")]
pub(super) struct Args {
    /// How many boards, from 0 to 1,000,000
    #[arg(short, long, value_name = "N", value_parser = count, allow_negative_numbers = true)]
    count: u64,
    /// The file to write, or `-` for the standard output
    #[arg(short, long, value_name = "OUT", default_value = "sudoku.txt")]
    output: PathBuf,
    /// The value in every board's first cell [default: 5, and `any` for 4x4]
    #[arg(long, value_name = "D|any", value_parser = first, allow_negative_numbers = true)]
    first: Option<First>,
    /// The boards' size: 4, 9, 16 or 25
    #[arg(long, value_name = "N", default_value_t = 9)]
    size: usize,
    /// How to lay out each board
    #[arg(long, default_value = "grid", ignore_case = true)]
    format: Layout,
    /// Allow up to 1,000,000,000 boards
    #[arg(long)]
    large: bool,
    /// Fix every random choice
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// The most threads to use; one is enough to outrun the disk
    #[arg(short, long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
}

#[derive(Clone, Copy)]
enum First {
    Any,
    Value(usize),
}

fn first(text: &str) -> Result<First, &'static str> {
    if text.eq_ignore_ascii_case("any") {
        return Ok(First::Any);
    }
    text.parse().map(First::Value).map_err(|_| "expected a value of the board, or `any`")
}

pub(super) fn count(text: &str) -> Result<u64, String> {
    text.parse::<u64>().map_err(|fault| match fault.kind() {
        IntErrorKind::PosOverflow => limits::too_many("boards", limits::GENERATED_BOARDS),
        _ => "expected a whole number of boards, 0 or more".into(),
    })
}

/// The seed that was given, or one from the operating system.
pub(super) fn seed_or_random(seed: Option<u64>) -> u64 {
    // 53 bits, so that a reader of JSON gets the seed back exactly.
    seed.unwrap_or_else(|| RandomState::new().hash_one(()) >> 11)
}

/// Spells out `arcwise -c N`: arguments that open with one of this command's flags are meant for it.
pub(in crate::cli) fn expand_shorthand(mut args: Vec<OsString>) -> Vec<OsString> {
    let Some(word) = args.get(1).and_then(|word| word.to_str()?.strip_prefix('-')) else {
        return args;
    };
    let command = <Args as clap::Args>::augment_args(clap::Command::new("generate"));
    let is_ours = command.get_arguments().any(|flag| match word.strip_prefix('-') {
        Some(long) => flag.get_long() == long.split('=').next(),
        None => flag.get_short().is_some_and(|short| word.starts_with(short)),
    });
    if is_ours {
        args.splice(1..1, ["sudoku".into(), "generate".into()]);
    }
    args
}

pub(super) fn run(args: &Args) -> Result<Exit> {
    let mut generator = args.generator()?;
    let is_grid = args.format == Layout::Grid;
    let (level, board_bytes) = (crate::sudoku::simd::level()?, generator.bytes_per_board(is_grid));
    let mut out = Output::create(&args.output)?;
    let (start, mut bar, mut text) = (Instant::now(), None, Vec::new());
    // A bar would tear boards that go to the same terminal.
    let is_on_screen = args.output.as_os_str() == "-" && io::stdout().is_terminal();
    while generator.remaining() > 0 {
        let done = args.count - generator.remaining();
        if !is_on_screen && start.elapsed() > MOMENT {
            bar.get_or_insert_with(|| progress(args.count, done)).set_position(done);
        }
        generator.write(level, is_grid, PIECE_BYTES / board_bytes, &mut text);
        // The first grid has no blank line before it.
        out.write_all(&text[usize::from(is_grid && done == 0)..])?;
    }
    out.finish()?;
    Ok(Exit::Yes)
}

impl Args {
    fn generator(&self) -> Result<Generator> {
        // Past the other limits `--large` would not help, and the generator names those.
        let needs_large = (USUAL_BOARDS + 1..=limits::GENERATED_BOARDS).contains(&self.count);
        if needs_large && self.size != 4 && !self.large {
            let help = format!("give `--large` to write all {}", grouped(self.count));
            let message = limits::too_many("boards", USUAL_BOARDS);
            return Err(Diagnostic::new(message).with_help(help).into());
        }
        let first = match self.first {
            None => (self.size != 4).then_some(5),
            Some(First::Any) => None,
            Some(First::Value(value)) => Some(value),
        };
        Generator::new(self.size, first, self.count, seed_or_random(self.seed))
    }
}

/// It draws only if stderr is a terminal, and clears itself when dropped.
fn progress(total: u64, done: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {human_pos} of {human_len} boards, {eta}");
    ProgressBar::new(total)
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
        .with_position(done)
        .with_finish(ProgressFinish::AndClear)
}
