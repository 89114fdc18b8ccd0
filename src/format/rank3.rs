//! Rank-3 instances: `22: 1 2 3 0`.

use std::io::{self, Write};

use nom::Parser;
use nom::combinator::opt;

use super::header::Header;
use super::token::{Number, explain, line_end, number, skip_blanks, skip_line, symbol, unexpected};
use super::{BitOrder, write_comments};
use crate::base::{Block, Diagnostic, Result, Source, counted, limits};
use crate::problem::cnf::Var;
use crate::problem::rank3::{Constraint, Instance, Relation};

const SHAPE: &str = "a constraint is `RELATION: VARIABLES 0`, as in `22: 1 2 3 0`";
const WEIGHT: &str = "a rank-3 weight is a whole number, 0 or more, as in `22 5: 1 2 3 0`";

struct Reader {
    instance: Instance,
    legend: Vec<String>,
    header: Option<Header>,
    order: BitOrder,
}

pub(super) fn read(source: &mut Source, order: BitOrder) -> Result<Instance> {
    read_at_most(source, order, limits::CONSTRAINTS)
}

fn read_at_most(source: &mut Source, order: BitOrder, most: u64) -> Result<Instance> {
    let mut reader = Reader { instance: Instance::new(0), legend: Vec::new(), header: None, order };
    while let Some(block) = source.next_block()? {
        reader.block(&block)?;
        if reader.instance.constraints().len() as u64 > most {
            return Err(source.diagnostic(limits::too_many("constraints", most)).into());
        }
    }
    let found = reader.instance.constraints().len();
    match reader.header {
        Some(header) => header.miscount(found).into_iter().for_each(|warning| source.warn(warning)),
        None if found == 0 => return Err(super::empty(source)),
        None => {}
    }
    reader.instance.legend = reader.legend;
    Ok(reader.instance)
}

impl Reader {
    fn block(&mut self, block: &Block) -> Result<(), Diagnostic> {
        let mut input = block.text.as_bytes();
        let mut line = block.first_line;
        while let Some(&first) = input.first() {
            input = match first {
                b'0'..=b'9' => {
                    self.instance.set_next_line(line);
                    self.constraint(block, input)?
                }
                b'\n' => {
                    line += 1;
                    &input[1..]
                }
                b' ' | b'\t' | b'\x0C' => skip_blanks(input),
                b'c' | b'C' | b'#' => super::token::legend_comment(input, &mut self.legend),
                b'p' | b'P' => {
                    let is_first = self.header.is_none() && self.instance.constraints().is_empty();
                    let (rest, header) =
                        Header::read(block, input, line, ("csp", "constraint"), is_first)?;
                    (self.instance, self.header) = (Instance::new(header.variables), Some(header));
                    rest
                }
                _ => return Err(unexpected(block, input, "a relation number").with_help(SHAPE)),
            };
        }
        Ok(())
    }

    #[inline]
    fn constraint<'a>(&mut self, block: &Block, start: &'a [u8]) -> Result<&'a [u8], Diagnostic> {
        let (mut input, (relation, weight, ())) = (
            number("a relation number"),
            opt(number("a weight")),
            symbol(b':', "`:` after the relation and its weight"),
        )
            .parse(start)
            .map_err(|failure| explain(block, failure).with_help(advice(start).unwrap_or(SHAPE)))?;
        let Ok(rows) = u8::try_from(relation.value) else {
            let message =
                format!("there is no relation {}: they run from 0 to 255", relation.quoted());
            return Err(block.at(relation.text, message));
        };
        let mut scope = [Var::default(); 3];
        let mut arity = 0;
        loop {
            let (rest, found) = number("a variable, or the 0 that ends the constraint")(input)
                .map_err(|failure| not_a_variable(block, input, explain(block, failure)))?;
            input = rest;
            if found.value == 0 {
                if !matches!(input, [b'\n', ..]) {
                    check_after_zero(block, found, input)?;
                }
                break;
            }
            if arity == 3 {
                let message = "a fourth variable: a constraint has at most three, and then 0";
                return Err(block.at(found.text, message));
            }
            scope[arity] = self.variable(block, found)?;
            arity += 1;
        }
        if self.order == BitOrder::First {
            scope[..arity].reverse();
        }
        let fault = |text: &[u8], error: crate::Error| block.at(text, error.to_string());
        let constraint =
            Constraint::new(Relation::new(rows), &scope[..arity]).map_err(|error| {
                fault(relation.text, error).with_help(match self.order {
                    BitOrder::Last => {
                        "the last variable is position 0; `--bit-order first` makes it the first"
                    }
                    BitOrder::First => "with `--bit-order first`, the first variable is position 0",
                })
            })?;
        (self.instance.push_weighted(constraint, weight.map_or(1, |weight| weight.value)))
            .map_err(|error| fault(weight.unwrap_or(relation).text, error))?;
        Ok(input)
    }

    #[inline]
    fn variable(&self, block: &Block, found: Number<'_>) -> Result<Var, Diagnostic> {
        match &self.header {
            Some(header) if found.value > header.variables as u64 => {
                let declared = counted(header.variables, "variable");
                let message =
                    format!("variable {} is above the header's {declared}", found.quoted());
                Err(block.at(found.text, message))
            }
            _ => found.variable(block),
        }
    }
}

/// How to mend a constraint that is wrong before its colon, if the line is one.
#[cold]
pub(super) fn advice(input: &[u8]) -> Option<&'static str> {
    let line = str::from_utf8(&input[..input.len() - skip_line(input).len()]).ok()?;
    let (head, tail) = line.split('#').next()?.split_once(':')?;
    let words: Vec<&str> = head.split_whitespace().collect();
    let is_constraint = words.first()?.contains(|c: char| c.is_ascii_digit())
        && tail.split_whitespace().any(|word| word == "0");
    is_constraint.then(|| match words[..] {
        [_, weight] if weight.parse::<u64>().is_err() => WEIGHT,
        _ => SHAPE,
    })
}

/// Whether the line would be a constraint if it had a colon.
pub(super) fn lacks_colon(line: &str) -> bool {
    let numbers: Vec<u32> =
        line.split_whitespace().map_while(|word| word.parse().ok()).take(7).collect();
    let [relation, ref rest @ .., 0] = numbers[..] else { return false };
    let Ok(relation) = u8::try_from(relation).map(Relation::new) else { return false };
    // The first of the rest may be a weight.
    [Some(rest), rest.get(1..)].into_iter().flatten().any(|scope| {
        let scope: Option<Vec<Var>> = scope.iter().map(|&number| Var::new(number)).collect();
        scope
            .is_some_and(|it| (1..=3).contains(&it.len()) && Constraint::new(relation, &it).is_ok())
    })
}

#[cold]
fn not_a_variable(block: &Block, input: &[u8], otherwise: Diagnostic) -> Diagnostic {
    match input {
        [b'-' | b'!', b'0'..=b'9', ..] => unexpected(block, input, "a variable").with_help(
            "variables are never negated: choose the relation that negates that position",
        ),
        _ => otherwise,
    }
}

/// Only a comment or another constraint may follow a 0. Anything else means it was meant as a variable.
#[cold]
fn check_after_zero(block: &Block, zero: Number<'_>, input: &[u8]) -> Result<(), Diagnostic> {
    let head = || (number(""), opt(number("")), symbol(b':', ""));
    if line_end(input).is_ok() || head().parse(input).is_ok() {
        Ok(())
    } else if number("")(input).is_ok() {
        Err(block
            .at(zero.text, "there is no variable 0: variables start at 1, and 0 ends a constraint"))
    } else {
        Err(unexpected(block, input, "the end of the line"))
    }
}

/// Writes an instance, after these comments.
pub(crate) fn write(
    instance: &Instance,
    comments: &[String],
    out: &mut dyn Write,
) -> io::Result<()> {
    write_comments(comments, out)?;
    writeln!(out, "p {} {}", instance.variables(), instance.constraints().len())?;
    let (mut line, mut digits) = (String::new(), itoa::Buffer::new());
    for (index, constraint) in instance.constraints().iter().enumerate() {
        line.clear();
        line += digits.format(constraint.relation().number());
        if instance.weight(index) != 1 {
            line.push(' ');
            line += digits.format(instance.weight(index));
        }
        line += ": ";
        for var in constraint.variables() {
            line += digits.format(var.number());
            line.push(' ');
        }
        line += "0\n";
        out.write_all(line.as_bytes())?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Random;
    use crate::testing::random_instance;

    fn parse(text: &str, order: BitOrder) -> Instance {
        read(&mut Source::from_text("test", text), order).unwrap()
    }

    #[test]
    fn what_is_written_reads_back() {
        let mut random = Random::new(2);
        for _ in 0..200 {
            let mut instance = random_instance(&mut random);
            instance.push_weighted(Constraint::clause(&[]), random.below(4) as u64).unwrap();
            let mut text = Vec::new();
            write(&instance, &[], &mut text).unwrap();
            let again = parse(std::str::from_utf8(&text).unwrap(), BitOrder::Last);
            assert_eq!(again.constraints(), instance.constraints());
            assert_eq!(again.variables(), instance.variables());
            assert_eq!(again.total_weight(), instance.total_weight());
        }
    }

    #[test]
    fn spacing_and_comments_are_free() {
        let instance = parse(
            "C hi\n P CSP 4 3 # x\n\n22 :1\t2 3 0 85 5: 1 4 0 c why\n255 1:0",
            BitOrder::Last,
        );
        let lines: Vec<_> = instance.constraints().iter().map(Constraint::to_string).collect();
        assert_eq!(lines, ["22: 1 2 3 0", "85: 1 4 0", "255: 0"]);
        assert_eq!(
            [0, 1, 2].map(|i| (instance.line(i), instance.weight(i))),
            [(4, 1), (4, 5), (5, 1)]
        );
    }

    #[test]
    fn the_first_variable_can_be_position_0() {
        assert_eq!(parse("187: 1 2 0", BitOrder::First).constraints()[0].to_string(), "187: 2 1 0");
    }

    #[test]
    fn constraints_are_limited_whatever_the_header_says() {
        let text = "p 1 1\n170: 1 0\n85: 1 0";
        let read = |most| read_at_most(&mut Source::from_text("test", text), BitOrder::Last, most);
        assert_eq!(read(2).unwrap().constraints().len(), 2);
        assert_eq!(read(1).unwrap_err().to_string(), "test: too many constraints: the limit is 1");
    }
}
