//! Boolean assignments, in every form that people and solvers write them.

mod json;
mod literals;
mod table;
#[cfg(test)]
mod tests;
mod words;
mod write;

pub(crate) use self::literals::parse_literals;
pub(crate) use self::write::{write, write_json};
use super::token::{keyword, skip_blanks, word};
use crate::base::{Block, Diagnostic, Result, Source, limits, quoted};
use crate::problem::cnf::{Assignment, Var};

/// Collects the assignments of one file, and checks each against the problem's variables.
struct Reader<'a> {
    block: &'a Block,
    variables: usize,
    partial: bool,
    current: Option<Assignment>,
    done: Vec<Assignment>,
}

/// Reads one or more assignments to variables 1 to `variables`. Unless `partial`, each must be complete.
pub(crate) fn read(
    source: &mut Source,
    variables: usize,
    partial: bool,
) -> Result<Vec<Assignment>> {
    source.make_plain();
    let mut block = source.rest_within(limits::ANSWER_BYTES)?;
    let is_json = json::is_json(&block.text);
    if is_json {
        crate::base::json::make_plain(&mut block);
    }
    let mut reader = Reader { block: &block, variables, partial, current: None, done: Vec::new() };
    if is_json {
        reader.json()?;
    } else if !reader.table()? {
        let lines = content(&block)?;
        reader.refuse_lone_header(&lines)?;
        if !reader.rows(&lines)? {
            lines.into_iter().try_for_each(|line| reader.line(line))?;
            if reader.current.is_some() {
                let text = block.text.trim_ascii_end().as_bytes();
                reader.end(&text[text.len()..])?;
            }
        }
    }
    if reader.done.is_empty() {
        return Err(source.diagnostic("the file holds no assignment").into());
    }
    Ok(reader.done)
}

/// The lines that hold values, each with its line break.
fn content(block: &Block) -> Result<Vec<&[u8]>, Diagnostic> {
    let mut lines = Vec::new();
    for line in block.text.split_inclusive('\n').map(|line| skip_blanks(line.as_bytes())) {
        let status = keyword("s")(line).map_or(line, |(rest, ())| rest);
        let says = |words: &[&'static str]| words.iter().any(|&text| keyword(text)(status).is_ok());
        if says(&["unsat", "unsatisfiable", "unknown", "indet", "indeterminate"]) {
            let answer = quoted(&String::from_utf8_lossy(word(status)));
            return Err(block.at(
                word(status),
                format!("there is no assignment: the solver's answer was {answer}"),
            ));
        }
        let is_remark =
            matches!(line, [b'\n' | b'#' | b'c' | b'C', ..]) || keyword("o")(line).is_ok();
        if !is_remark && !says(&["sat", "satisfiable", "optimum"]) {
            lines.push(line);
        }
    }
    Ok(lines)
}

impl Reader<'_> {
    fn set(&mut self, number: u64, value: bool) -> Result<(), String> {
        if !(1..=self.variables as u64).contains(&number) {
            return Err(match self.variables {
                0 => format!("there is no variable {number}: the problem has none"),
                last => {
                    format!("there is no variable {number}: the problem has variables 1 to {last}")
                }
            });
        }
        let lit = Var::from_index(number as usize - 1).lit(value);
        let assignment = self.current.get_or_insert_default();
        if assignment.is_true(!lit) {
            return Err(format!("variable {number} is given both values"));
        }
        assignment.set(lit);
        Ok(())
    }

    fn end(&mut self, place: &[u8]) -> Result<(), Diagnostic> {
        let assignment = self.current.take().unwrap_or_default();
        let missing: Vec<Var> = assignment.missing(self.variables).take(6).collect();
        if !missing.is_empty() && !self.partial {
            let names: Vec<String> = missing.iter().take(5).map(Var::to_string).collect();
            let message = match missing.len() {
                1 => format!("variable {} has no value", names[0]),
                2..=5 => format!("variables {} have no value", names.join(", ")),
                _ => format!("variables {} and more have no value", names.join(", ")),
            };
            return Err(self
                .block
                .at(place, message)
                .with_help("`--partial` allows missing values"));
        }
        self.done.push(assignment);
        Ok(())
    }
}
