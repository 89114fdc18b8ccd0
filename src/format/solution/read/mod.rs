//! Reads proposed solutions, as lines, as JSON or as CSV.

mod table;

use super::text::{self, Json, Target, spelling};
use crate::base::{
    Block, Diagnostic, Result, Source, counted, json, limits, listed, printable, quoted, sheet,
};
use crate::language::spelling::in_any_form;
use crate::problem::model::names::identifier;
use crate::problem::model::{Declaration, Kind, Problem, Set, VarId};

/// Values for some or all of the variables, which need not be a solution.
pub(crate) struct Proposal {
    pub(crate) values: Vec<i64>,
    pub(crate) is_given: Vec<bool>,
    /// The values that are outside their domains, as written, in the order of the variables.
    pub(crate) strays: Vec<(VarId, String)>,
}

impl Proposal {
    fn empty(problem: &Problem) -> Self {
        let count = problem.variables();
        Self { values: vec![0; count], is_given: vec![false; count], strays: Vec::new() }
    }
}

/// Reads one or more proposals. Unless `partial`, each must give every variable a value.
pub(crate) fn read(source: &mut Source, problem: &Problem, partial: bool) -> Result<Vec<Proposal>> {
    let mut block = source.rest_within(limits::ANSWER_BYTES)?;
    let mut reader =
        Reader { problem, partial, current: Proposal::empty(problem), given: 0, done: Vec::new() };
    if json::opens(&block.text) {
        json::make_plain(&mut block);
        reader.json(&block, source)?;
    } else if !reader.table(&block)? {
        reader.lines(&block).map_err(|fault| reader.unknown_header(&block).unwrap_or(fault))?;
    }
    if reader.done.is_empty() {
        return Err(source.diagnostic("the file holds no assignment").into());
    }
    Ok(reader.done)
}

struct Reader<'a> {
    problem: &'a Problem,
    partial: bool,
    current: Proposal,
    given: usize,
    done: Vec<Proposal>,
}

fn no_assignment(block: &Block, status: &str) -> Diagnostic {
    block.at(status, format!("there is no assignment: the solver's answer was {}", quoted(status)))
}

impl Problem {
    fn declared(&self, name: &str) -> Option<&Declaration> {
        in_any_form(name, |name| self.declaration_named(name))
    }

    /// The member of a set that a value spells.
    fn member(&self, value: &Json, set: &Set, kind: Kind) -> Option<i64> {
        let found = match (value, kind) {
            (Json::Integer(number), Kind::Integer | Kind::Boolean) => Some(*number),
            (_, Kind::Symbol) => {
                let text = spelling(value);
                // Control characters are not printed as they are.
                let is_printed_so = |&symbol: &i64| printable(self.symbol(symbol)) == text;
                let member = |text: &str| self.symbol_number(text).filter(|&it| set.contains(it));
                let is_unknown = || self.symbol_number(&text).is_none();
                in_any_form(&text, member)
                    .or_else(|| is_unknown().then(|| set.iter().find(is_printed_so))?)
            }
            _ => match &*spelling(value).to_ascii_lowercase() {
                "true" => Some(1),
                "false" => Some(0),
                text => sheet::whole_number(text),
            },
        };
        found.filter(|&value| set.contains(value))
    }

    /// Which part of an array its first indices pick, counting by rows.
    fn place(&self, declared: &Declaration, indices: &[Json]) -> Option<u64> {
        let mut steps = indices.iter().zip(declared.dimensions.get(..indices.len())?);
        steps.try_fold(0u64, |place, (index, (set, kind))| {
            place
                .checked_mul(set.len())?
                .checked_add(set.position(self.member(index, set, *kind)?)?)
        })
    }

    /// The variable that is written so, as in `cell[2, 3]`.
    pub(crate) fn find(&self, written: &str) -> Option<VarId> {
        let find = |name: &str, indices: &[Json]| {
            let declared = self.declared(name).filter(|it| it.dimensions.len() == indices.len())?;
            Some(declared.variables().start + self.place(declared, indices)? as usize)
        };
        let parsed = text::target(written).ok().filter(|(rest, _)| rest.is_empty());
        parsed
            .and_then(|(_, target)| find(&target.name, &target.indices))
            .or_else(|| find(written, &[]))
    }
}

impl Reader<'_> {
    fn lines(&mut self, block: &Block) -> Result<(), Diagnostic> {
        let fault = |(place, message): (&str, String)| block.at(place, message);
        let (mut rest, mut after_gap, mut has_status) = (&*block.text, false, false);
        let mut after_rule = false;
        while !rest.is_empty() {
            rest = text::blanks(rest);
            let is_assigned =
                |after: &str| after.starts_with('[') || text::blanks(after).starts_with(['=', ':']);
            match text::word(rest).filter(|(after, _)| !is_assigned(after)) {
                Some((after, "s")) => {
                    let status = text::word(text::blanks(after)).map_or("", |(_, word)| word);
                    if ["UNSATISFIABLE", "UNKNOWN"]
                        .iter()
                        .any(|word| word.eq_ignore_ascii_case(status))
                    {
                        return Err(no_assignment(block, status));
                    }
                    (has_status, after_gap) = (true, true);
                }
                Some((_, "c" | "o")) => {}
                // MiniZinc's comments and statistics start with `%`.
                _ if rest.starts_with(['#', '%']) => {}
                // MiniZinc draws these after each solution, and after the last.
                _ if rest.starts_with("-----") || rest.starts_with("==========") => {
                    (after_gap, after_rule) = (true, true)
                }
                _ if rest.starts_with("=====") => {
                    let status = rest.lines().next().unwrap_or_default().trim_matches(['=', ' ']);
                    // Fewer signs than MiniZinc draws only underline something.
                    if !status.is_empty() {
                        return Err(no_assignment(block, status));
                    }
                }
                _ if rest.starts_with('\n') => after_gap = true,
                _ => {
                    let (after, target) = text::target(rest).map_err(fault)?;
                    // A blank line within a solution is only layout, and so may a rule be.
                    let is_whole = self.given == self.problem.variables().max(1);
                    let starts_over = std::mem::take(&mut after_rule) && self.has_value(&target);
                    if std::mem::take(&mut after_gap) && is_whole || starts_over {
                        self.end().map_err(|message| block.at(&rest[..0], message))?;
                    }
                    let place = &rest[..rest.len() - after.len()];
                    let (after, value) = text::assigned(after).map_err(fault)?;
                    self.assign(place, &target, &value)
                        .map_err(|message| block.at(place, message))?;
                    rest = after;
                    if !rest.starts_with(['\n', '#']) {
                        continue;
                    }
                }
            }
            rest = text::next_line(rest);
        }
        if self.given > 0 || has_status || self.partial || self.problem.variables() == 0 {
            let end = block.text.trim_end().len();
            self.end().map_err(|message| block.at_span(end..end, message))?;
        }
        Ok(())
    }

    fn json(&mut self, block: &Block, source: &Source) -> Result<(), Diagnostic> {
        let json = json::parse(block)?;
        let is_own = self.problem.declared("solutions").is_some()
            && json.as_object().is_none_or(|it| it.get("complete").is_none());
        for solution in if is_own { std::slice::from_ref(&json) } else { json::solutions(&json) } {
            let Some(object) = solution.as_object() else {
                return Err(source.diagnostic("expected a JSON object, such as `{\"x\": 3}`"));
            };
            for pair in &object.properties {
                let (key, value) = (pair.name.as_str(), Json::from(&pair.value));
                let is_list = matches!(value, Json::Array(_) | Json::Object(_));
                if is_list && self.has_value(&self.target(key)) {
                    continue;
                }
                (self.assign(key, &self.target(key), &value))
                    .map_err(|message| json::at(block, &pair.name, message))?;
            }
            self.end().map_err(|message| source.diagnostic(message))?;
        }
        Ok(())
    }

    /// What a key or a cell names, where a plain name needs no backticks.
    fn target(&self, written: &str) -> Target {
        match text::target(written) {
            Ok(("", target)) if self.problem.declared(written).is_none() => target,
            _ => Target { name: written.into(), indices: Vec::new() },
        }
    }

    /// Whether the first variable that this names has its value already.
    fn has_value(&self, target: &Target) -> bool {
        let first = |declared: &Declaration| {
            let rest = declared.dimensions.get(target.indices.len()..)?;
            let place = self.problem.place(declared, &target.indices)?;
            let place = rest.iter().fold(place, |place, (set, _)| place.saturating_mul(set.len()));
            declared.variables().nth(place as usize)
        };
        self.problem
            .declared(&target.name)
            .and_then(first)
            .is_some_and(|var| self.current.is_given[var])
    }

    fn end(&mut self) -> Result<(), String> {
        let missing = self.problem.variables() - self.given;
        if missing > 0 && !self.partial {
            let vars = (0..self.problem.variables()).filter(|&var| !self.current.is_given[var]);
            let names = vars.take(5).map(|var| quoted(&self.problem.plain_name(var)));
            let names = listed(names, missing as u64);
            // FlatZinc's output variables are declared first.
            let hidden = self.problem.declarations().get(self.problem.annotations.outputs);
            let shown = hidden.map_or(0, |declared| declared.variables().start);
            let cause = if shown > 0 && self.current.is_given[..shown].iter().all(|&it| it) {
                ", which the FlatZinc file does not mark for output"
            } else {
                ""
            };
            return Err(format!("there is no value for {names}{cause}; `--partial` allows that"));
        }
        self.current.strays.sort();
        self.done.push(std::mem::replace(&mut self.current, Proposal::empty(self.problem)));
        self.given = 0;
        Ok(())
    }

    fn assign(&mut self, written: &str, target: &Target, value: &Json) -> Result<(), String> {
        let unknown = || format!("there is no variable called {}", quoted(written));
        let Some(declared) = self.problem.declared(&target.name) else {
            // CSPIF has no arrays, so there `x[1]` is a plain name.
            let is_printed_so = |declared: &&Declaration| printable(&declared.name) == target.name;
            let found = self.problem.declared(&written.replace(", ", ","));
            let declared = found
                .or_else(|| self.problem.declarations().iter().find(is_printed_so))
                .ok_or_else(unknown)?;
            return self.fill(declared, 0, 0, value);
        };
        let place = self.problem.place(declared, &target.indices).ok_or_else(unknown)?;
        self.fill(declared, target.indices.len(), place, value)
    }

    /// Gives values to the part of an array whose first `depth` indices come to `place`.
    fn fill(
        &mut self,
        declared: &Declaration,
        depth: usize,
        place: u64,
        value: &Json,
    ) -> Result<(), String> {
        let Some((set, kind)) = declared.dimensions.get(depth) else {
            return self.set(declared.variables().start + place as usize, value);
        };
        let name = || quoted(&declared.name);
        match value {
            _ if declared.variables().is_empty() => Ok(()),
            Json::Array(items) if items.len() as u64 == set.len() => {
                (0..).zip(items).try_for_each(|(at, item)| {
                    self.fill(declared, depth + 1, place * set.len() + at, item)
                })
            }
            Json::Object(pairs) => pairs.iter().try_for_each(|(key, item)| {
                let at = self
                    .problem
                    .member(&Json::String(key.clone()), set, *kind)
                    .and_then(|index| set.position(index));
                let at = at.ok_or_else(|| format!("{} has no index {}", name(), quoted(key)))?;
                self.fill(declared, depth + 1, place * set.len() + at, item)
            }),
            _ => {
                let found = if let Json::Array(items) = value {
                    counted(items.len(), "item")
                } else {
                    quoted(&spelling(value))
                };
                Err(format!("expected a list of {} for {}, found {found}", set.len(), name()))
            }
        }
    }

    fn set(&mut self, var: VarId, value: &Json) -> Result<(), String> {
        let name = || quoted(&self.problem.plain_name(var));
        match value {
            Json::Null => return Ok(()),
            Json::Array(_) | Json::Object(_) => {
                return Err(format!("expected one value for {}, found a list", name()));
            }
            _ if self.current.is_given[var] => {
                return Err(format!("{} is given a value twice", name()));
            }
            _ => {}
        }
        let declared = self.problem.declaration(var);
        match (self.problem.member(value, &declared.domain, declared.kind), value) {
            (Some(value), _) => self.current.values[var] = value,
            (None, Json::String(text)) if declared.kind == Kind::Symbol => {
                self.current.strays.push((var, identifier(text).into()))
            }
            (None, _) => self.current.strays.push((var, printable(&spelling(value)).into())),
        }
        self.current.is_given[var] = true;
        self.given += 1;
        Ok(())
    }
}
