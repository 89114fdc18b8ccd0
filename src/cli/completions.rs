//! `arcwise completions`

use std::io::Write;

use clap::CommandFactory;

use super::output::Output;
use super::{Cli, Exit};
use crate::base::Result;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  arcwise completions bash > arcwise.bash")]
pub(super) struct Args {
    /// The shell
    #[arg(ignore_case = true)]
    shell: clap_complete::Shell,
}

pub(super) fn run(args: &Args) -> Result<Exit> {
    // The generator panics if it cannot write, so it writes to memory.
    let (mut script, mut out) = (Vec::new(), Output::stdout());
    clap_complete::generate(args.shell, &mut Cli::command(), "arcwise", &mut script);
    out.write_all(&script)?;
    out.finish().map(|()| Exit::Yes)
}
