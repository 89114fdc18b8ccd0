//! `arcwise man`

use std::io::{self, Write};

use clap::{Command, CommandFactory};
use clap_mangen::Man;
use clap_mangen::roff::{Roff, roman};

use super::output::Output;
use super::{Cli, Exit};
use crate::base::Result;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  arcwise man > arcwise.1")]
pub(super) struct Args {}

/// What follows the flags in `--help`, with its lines kept.
fn examples(command: &Command, page: &mut Vec<u8>) -> io::Result<()> {
    let text = command.get_after_help().map(ToString::to_string).unwrap_or_default();
    Roff::new()
        .control("PP", [])
        .control("nf", [])
        .text([roman(text)])
        .control("fi", [])
        .to_writer(page)
}

/// A section for each command below this one, within which the usual sections are subsections.
fn sections(parent: &Command, page: &mut Vec<u8>) -> io::Result<()> {
    for command in parent.get_subcommands() {
        if command.has_subcommands() {
            sections(command, page)?;
            continue;
        }
        let (man, mut text) = (Man::new(command.clone()), Vec::new());
        man.render_description_section(&mut text)?;
        Roff::new()
            .control("PP", [])
            .text([roman(command.clone().render_usage().to_string())])
            .to_writer(&mut text)?;
        man.render_options_section(&mut text)?;
        let title = command.get_bin_name().unwrap_or(command.get_name()).to_uppercase();
        Roff::new().control("SH", [title.as_str()]).to_writer(page)?;
        page.extend(
            String::from_utf8_lossy(&text)
                .replace(".SH DESCRIPTION\n", "")
                .replace("\n.SH ", "\n.SS ")
                .bytes(),
        );
        examples(command, page)?;
    }
    Ok(())
}

pub(super) fn run(Args {}: &Args) -> Result<Exit> {
    let mut command = Cli::command().disable_help_subcommand(true);
    command.build();
    let (man, mut page) = (Man::new(command.clone()), Vec::new());
    man.render_title(&mut page)?;
    man.render_name_section(&mut page)?;
    man.render_synopsis_section(&mut page)?;
    man.render_description_section(&mut page)?;
    examples(&command, &mut page)?;
    sections(&command, &mut page)?;
    let mut out = Output::stdout();
    out.write_all(&page)?;
    out.finish().map(|()| Exit::Yes)
}
