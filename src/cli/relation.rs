//! `arcwise relation`

use std::io::{self, Write};

use strum::VariantArray;

use super::Exit;
use super::output::Output;
use crate::base::{Error, Result, quoted};
use crate::format::formula;
use crate::problem::rank3::{Class, Clause, Position, Relation, simplest_formula};

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  arcwise relation 22\n  arcwise relation 'a -> b'")]
pub(super) struct Args {
    /// A number from 0 to 255, or a formula over a, b and c, the three places of a full line
    #[arg(value_name = "RELATION", required = true, allow_negative_numbers = true)]
    words: Vec<String>,
}

pub(super) fn run(args: &Args) -> Result<Exit> {
    let text = args.words.join(" ");
    let digits = text.trim().trim_start_matches(['R', 'r']);
    let mut out = Output::stdout();
    if digits.parse::<f64>().is_ok() {
        let missing = |_| {
            Error::input(format!("there is no relation {}: they run from 0 to 255", quoted(&text)))
        };
        describe(Relation::new(digits.parse().map_err(missing)?), &mut out)?;
    } else {
        writeln!(out, "{}", formula::read(&text)?.number())?;
    }
    out.finish().map(|()| Exit::Yes)
}

fn describe(relation: Relation, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "{relation} holds in {} of 8 rows\n\n  a b c | holds", relation.count_rows())?;
    for row in 0..8 {
        writeln!(
            out,
            "  {} {} {} | {}",
            row >> 2,
            row >> 1 & 1,
            row & 1,
            u8::from(relation.has_row(row))
        )?;
    }
    writeln!(out, "\nformula:    {}", simplest_formula(relation))?;
    let clauses = relation.fewest_clauses().iter().map(|&clause| written(clause));
    writeln!(out, "clauses:    {}", listed(clauses, "\n            "))?;
    let classes = Class::VARIANTS.iter().filter(|class| class.contains(relation));
    writeln!(out, "classes:    {}", listed(classes.map(|class| <&str>::from(class).into()), ", "))?;
    let irrelevant = Position::ALL.into_iter().filter(|&position| relation.is_irrelevant(position));
    writeln!(
        out,
        "irrelevant: {}",
        listed(irrelevant.map(|position| position.letter().into()), ", ")
    )?;
    let forced = |p: Position| Some(format!("{}={}", p.letter(), u8::from(relation.forced(p)?)));
    writeln!(out, "forced:     {}", listed(Position::ALL.into_iter().filter_map(forced), ", "))?;
    writeln!(out, "\nreductions:")?;
    for position in Position::ALL {
        for value in [false, true] {
            let (letter, result) = (position.letter(), relation.reduce(position, value));
            writeln!(
                out,
                "  {relation} [{letter}={}] -> {result:<4}  {}",
                u8::from(value),
                simplest_formula(result)
            )?;
        }
    }
    Ok(())
}

fn written(clause: Clause) -> String {
    let literal = |(position, value): (Position, bool)| {
        format!("{}{}", if value { "" } else { "not " }, position.letter())
    };
    let literals: Vec<String> = clause.literals().map(literal).collect();
    if literals.is_empty() { "false (the empty clause)".into() } else { literals.join(" or ") }
}

fn listed(items: impl Iterator<Item = String>, separator: &str) -> String {
    items.reduce(|all, item| all + separator + &item).unwrap_or_else(|| "none".into())
}
