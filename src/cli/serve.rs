//! `arcwise serve`

use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use super::input::InputArgs;
use super::output::Output;
use super::{Exit, interrupt, report};
use crate::base::{Error, Result};
use crate::workbench::{Given, Server};

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  arcwise serve\n  arcwise serve instances/queens.model --set n=6"
)]
pub(super) struct Args {
    /// A problem or a sudoku to start with, or `-` for the standard input
    file: Option<PathBuf>,
    /// The port, or 0 for any [default: 8270, or the next free one]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Only print the address, and open no browser
    #[arg(long)]
    no_open: bool,
    #[command(flatten)]
    input: InputArgs,
}

pub(super) fn run(args: &Args) -> Result<Exit> {
    let given = match &args.file {
        Some(file) => Some(Given::read(
            args.input.text.open_or_link(file)?,
            args.input.options(),
            &mut report::warnings,
        )?),
        None if args.input == InputArgs::default() => None,
        None => {
            return Err(Error::input(
                "`--from`, `--bit-order`, `--set`, `--data` and `--encoding` need a file to read",
            ));
        }
    };
    let server = Server::bind(args.port)?;
    let address = server.address()?;
    let url = format!("http://{address}/");
    interrupt::is_the_usual_end();
    let mut out = Output::stdout();
    writeln!(out, "{url}")?;
    out.finish()?;
    report::notice("The workbench is running. Ctrl-C ends it.");
    if args.port.is_none() && address.port() != Server::USUAL_PORT {
        report::notice(&format!(
            "note: port {} is in use; the work that your browser keeps for it is not seen on this one",
            Server::USUAL_PORT
        ));
    }
    if !args.no_open {
        std::thread::spawn(move || {
            if !browse(&url) {
                report::notice(&format!("note: no browser could be opened; visit {url} in one"));
            }
        });
    }
    server.run(given).map(|()| Exit::Yes)
}

/// It may return only when the browser is closed.
fn browse(url: &str) -> bool {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    let words: &[&str] = if cfg!(windows) {
        &["cmd", "/c", "start", ""]
    } else if cfg!(target_os = "macos") {
        &["open"]
    } else if is_set("DISPLAY") || is_set("WAYLAND_DISPLAY") {
        &["xdg-open"]
    } else {
        // Without a desktop, xdg-open would start a browser in this terminal.
        return false;
    };
    let mut command = Command::new(words[0]);
    command
        .args(&words[1..])
        .arg(url)
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    // Ctrl-C must not reach the browser.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    command.status().is_ok_and(|status| status.success())
}
