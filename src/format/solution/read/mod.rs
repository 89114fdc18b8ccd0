//! Reads proposed solutions and earlier plans: as lines, aligned tables, JSON, CSV or a workbook.

mod copies;
mod fields;
mod keys;
mod listing;
mod object;
mod plan;
mod selection;
mod shown;
mod spelling;
mod table;

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use self::copies::Copies;
pub(crate) use self::plan::{Plan, Proposal, Statement};
use self::spelling::Speller;
use super::text::{self, Grammar, Json, Target, spelling};
use crate::base::{
    Block, Diagnostic, Result, Source, counted, json, limits, listed, printable, quoted, sheet,
};
use crate::language::spelling::in_any_form;
use crate::problem::model::names::identifier;
use crate::problem::model::written::Conventions;
use crate::problem::model::{Declaration, Kind, Problem, Set, VarId};

/// The warnings that are given one by one.
const WARNINGS: usize = 5;

/// How closely an answer has to fit the problem.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Leniency {
    /// It has every variable, or else every row of the tables that it has.
    Whole,
    /// Values may be missing.
    Partial,
    /// It was made for other data, so it may also have what the problem lacks.
    Earlier,
}

/// Reads one or more answers.
pub(crate) fn read(
    source: &mut Source,
    problem: &Problem,
    leniency: Leniency,
) -> Result<Vec<Plan>> {
    let mut reader = Reader {
        problem,
        leniency,
        speller: Speller::new(problem),
        current: Plan::empty(problem),
        given: 0,
        strays: FxHashMap::default(),
        listings: Vec::new(),
        copies: Copies::default(),
        done: Vec::new(),
        warnings: Vec::new(),
        warned: 0,
        lacked: FxHashSet::default(),
    };
    let read = reader.file(source);
    for warning in reader.warnings {
        source.warn(if warning.file().is_some() {
            warning
        } else {
            warning.in_file(source.name())
        });
    }
    if reader.warned > WARNINGS {
        let more = counted(reader.warned - WARNINGS, "more warning");
        source.warn(source.diagnostic(format!("and {more} of the kind")));
    }
    read?;
    let is_void = |plan: &Plan| !plan.has_tables && !plan.proposal.is_given.contains(&true);
    if reader.done.is_empty() || leniency == Leniency::Earlier && reader.done.iter().all(is_void) {
        return Err(source.diagnostic("the file holds no assignment").into());
    }
    Ok(reader.done)
}

struct Reader<'a> {
    problem: &'a Problem,
    leniency: Leniency,
    speller: Speller<'a>,
    current: Plan,
    /// How many variables that has, those outside their domains, and the names of its tables.
    given: usize,
    strays: FxHashMap<VarId, String>,
    listings: Vec<&'a str>,
    copies: Copies,
    done: Vec<Plan>,
    warnings: Vec<Diagnostic>,
    warned: usize,
    lacked: FxHashSet<String>,
}

fn no_assignment(block: &Block, status: &str) -> Diagnostic {
    block.at(status, format!("there is no assignment: the solver's answer was {}", quoted(status)))
}

impl Problem {
    fn declared(&self, name: &str) -> Option<&Declaration> {
        in_any_form(name, |name| self.declaration_named(name))
    }

    /// How the indices and the values are written, for the variable with which a text starts.
    fn grammar(&self, text: &str, if_unknown: Grammar) -> Grammar {
        let Some(declared) = text::first_name(text).and_then(|name| self.declared(&name)) else {
            return if_unknown;
        };
        let mut kinds = declared.dimensions.iter().map(|(_, kind)| kind).chain([&declared.kind]);
        if kinds.any(|kind| matches!(kind, Kind::Measure(_))) {
            text::plain_value
        } else {
            text::value
        }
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
            (_, Kind::Measure(unit)) => unit.read(&spelling(value), Conventions::OWN).ok()?,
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
        let parsed = text::target_with(written, self.grammar(written, text::value));
        let parsed = parsed.ok().filter(|(rest, _)| rest.is_empty());
        parsed
            .and_then(|(_, target)| find(&target.name, &target.indices))
            .or_else(|| find(written, &[]))
    }
}

impl Reader<'_> {
    fn file(&mut self, source: &mut Source) -> Result<()> {
        if let Some(sheets) = source.workbook()? {
            return Ok(self.workbook(sheets, source)?);
        }
        let mut block = source.rest_within(limits::ANSWER_BYTES)?;
        if json::opens(&block.text) {
            json::make_plain(&mut block);
            return Ok(self.json(&Arc::new(block), source)?);
        }
        let block = &Arc::new(block);
        if let Some(found) = self.separated(block, None)? {
            return Ok(self.solutions(vec![found])?);
        } else if !self.table(block)? {
            return Ok(self
                .lines(block)
                .map_err(|fault| self.unknown_header(block).unwrap_or(fault))?);
        }
        let end = block.text.trim_end().len();
        if self.given > 0 || self.done.is_empty() {
            self.end().map_err(|message| block.at_span(end..end, message))?;
        }
        Ok(())
    }

    fn warn(&mut self, warning: impl FnOnce() -> Diagnostic) {
        self.warned += 1;
        self.warnings.extend((self.warned <= WARNINGS).then(warning));
    }

    /// Refuses what the problem does not have, unless the plan is an earlier one.
    fn lacks_at(
        &mut self,
        message: String,
        placed: impl FnOnce(String) -> Diagnostic,
    ) -> Result<(), Diagnostic> {
        if self.leniency != Leniency::Earlier {
            return Err(placed(message));
        } else if !self.copies.is_echo {
            self.warn(|| placed(format!("{message}, so it is left out")));
        }
        Ok(())
    }

    fn lacks(&mut self, message: String) -> Result<(), String> {
        // Each row of a grid has the same columns.
        if !self.lacked.insert(message.clone()) {
            return Ok(());
        }
        self.lacks_at(message, Diagnostic::new).map_err(|fault| fault.message().into())
    }

    fn grammar(&self, text: &str) -> Grammar {
        let is_earlier = self.leniency == Leniency::Earlier;
        self.problem.grammar(text, if is_earlier { text::plain_value } else { text::value })
    }

    fn lines(&mut self, block: &Arc<Block>) -> Result<(), Diagnostic> {
        let fault = |(place, message): (&str, String)| block.at(place, message);
        let (mut rest, mut after_gap, mut has_status) = (&*block.text, false, false);
        let (mut after_rule, mut labels) = (false, Vec::new());
        while !rest.is_empty() {
            if let Some(after) = self.aligned(block, rest)? {
                rest = after;
                continue;
            }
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
                _ if rest.starts_with('%') => {}
                _ if rest.starts_with('#') => {
                    labels = fields::spaced(block, rest[1..].lines().next().unwrap_or_default())
                }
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
                _ if rest.starts_with('\n') => (after_gap, labels) = (true, Vec::new()),
                _ => {
                    let grammar = self.grammar(rest);
                    let (after, target) = text::target_with(rest, grammar).map_err(fault)?;
                    // A blank line within a solution is only layout, and so may a rule be.
                    let is_whole = self.given == self.problem.variables().max(1);
                    let starts_over = std::mem::take(&mut after_rule) && self.has_value(&target);
                    let is_next =
                        is_whole && (self.leniency != Leniency::Earlier || self.has_value(&target));
                    if std::mem::take(&mut after_gap) && is_next || starts_over {
                        self.end().map_err(|message| block.at(&rest[..0], message))?;
                    }
                    let place = &rest[..rest.len() - after.len()];
                    let (after, value) = text::assigned(after, grammar).map_err(fault)?;
                    let value = self.labelled(&target, value, &labels);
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
        let has_values = self.given > 0 || self.current.has_tables || self.problem.variables() == 0;
        if has_values || has_status || self.leniency == Leniency::Partial {
            let end = block.text.trim_end().len();
            self.end().map_err(|message| block.at_span(end..end, message))?;
        }
        Ok(())
    }

    /// The row of a grid goes by the labels in the comment above it, which may be those of other days.
    fn labelled(&self, target: &Target, row: Json, labels: &[fields::Field]) -> Json {
        let columns = self.problem.declared(&target.name).and_then(|it| it.dimensions.get(1..));
        let (Some([(set, kind)]), 1, Json::Array(items)) = (columns, target.indices.len(), &row)
        else {
            return row;
        };
        let label = |field: &fields::Field| match text::plain_value(&field.text, 0) {
            Ok(("", label)) => spelling(&label),
            _ => field.text.clone(),
        };
        let labels = Vec::from_iter(labels.iter().map(label));
        let is_index = |label: &String| {
            self.problem.member(&Json::String(label.clone()), set, *kind).is_some()
        };
        let is_date = |label: &String| {
            matches!(kind, Kind::Measure(_)) && self.speller.read(label, *kind, None).is_ok()
        };
        let are_labels = match self.leniency {
            Leniency::Earlier => labels.iter().any(is_index),
            _ => labels.iter().all(is_index),
        };
        if labels.len() == items.len() && (are_labels || labels.iter().all(is_date)) {
            return Json::Object(labels.into_iter().zip(items.iter().cloned()).collect());
        }
        row
    }

    /// What a key or a cell names, where a plain name needs no backticks.
    fn target(&self, written: &str) -> Target {
        match text::target_with(written, self.grammar(written)) {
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
            .is_some_and(|var| self.current.proposal.is_given[var])
    }

    fn end(&mut self) -> Result<(), String> {
        let missing = self.problem.variables() - self.given;
        if missing > 0 && self.leniency == Leniency::Whole && !self.current.has_tables {
            let is_given = &self.current.proposal.is_given;
            let vars = (0..self.problem.variables()).filter(|&var| !is_given[var]);
            let names = vars.take(5).map(|var| quoted(&self.problem.plain_name(var)));
            let names = listed(names, missing as u64);
            // FlatZinc's output variables are declared first.
            let hidden = self.problem.declarations().get(self.problem.annotations.outputs);
            let shown = hidden.map_or(0, |declared| declared.variables().start);
            let cause = if shown > 0 && is_given[..shown].iter().all(|&it| it) {
                ", which the FlatZinc file does not mark for output"
            } else {
                ""
            };
            return Err(format!("there is no value for {names}{cause}; `--partial` allows that"));
        }
        self.drop_outdated();
        self.current.proposal.strays.extend(self.strays.drain());
        self.current.settle();
        self.done.push(std::mem::replace(&mut self.current, Plan::empty(self.problem)));
        self.listings.clear();
        self.given = 0;
        Ok(())
    }

    fn assign(&mut self, written: &str, target: &Target, value: &Json) -> Result<(), String> {
        let unknown = || format!("there is no variable called {}", quoted(written));
        let Some(declared) = self.problem.declared(&target.name) else {
            // CSPIF has no arrays, so there `x[1]` is a plain name.
            let is_printed_so = |declared: &&Declaration| printable(&declared.name) == target.name;
            let found = self.problem.declared(&written.replace(", ", ","));
            return match found.or_else(|| self.problem.declarations().iter().find(is_printed_so)) {
                Some(declared) => self.fill(declared, 0, 0, value),
                None => self.lacks(unknown()),
            };
        };
        match self.problem.place(declared, &target.indices) {
            Some(place) => self.fill(declared, target.indices.len(), place, value),
            None => self.lacks(unknown()),
        }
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
            // A list that is indexed from 0 or 1 may have grown or shrunk at its end.
            Json::Array(items)
                if items.len() as u64 == set.len()
                    || self.leniency == Leniency::Earlier
                        && matches!(set, Set::Range(0 | 1, _))
                        && *kind == Kind::Integer =>
            {
                if items.len() as u64 > set.len() {
                    self.lacks(format!(
                        "{} has room for {}",
                        name(),
                        counted(set.len() as usize, "item")
                    ))?;
                }
                (0..set.len()).zip(items).try_for_each(|(at, item)| {
                    self.fill(declared, depth + 1, place * set.len() + at, item)
                })
            }
            Json::Object(pairs) => pairs.iter().try_for_each(|(key, item)| {
                let at = self
                    .problem
                    .member(&Json::String(key.clone()), set, *kind)
                    .and_then(|index| set.position(index));
                match at {
                    Some(at) => self.fill(declared, depth + 1, place * set.len() + at, item),
                    None => self.lacks(format!("{} has no index {}", name(), quoted(key))),
                }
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
            _ if self.current.proposal.is_given[var] && self.copies.is_echo => {
                let Declaration { domain, kind, .. } = self.problem.declaration(var);
                let value =
                    self.problem.member(value, domain, *kind).ok_or_else(|| spelling(value));
                self.echo(var, value);
                return Ok(());
            }
            _ if self.current.proposal.is_given[var] => {
                return Err(format!("{} is given a value twice", name()));
            }
            _ => {}
        }
        let declared = self.problem.declaration(var);
        match (self.problem.member(value, &declared.domain, declared.kind), value) {
            (Some(value), _) => self.current.proposal.values[var] = value,
            (None, Json::String(text)) if declared.kind == Kind::Symbol => {
                _ = self.strays.insert(var, identifier(text).into())
            }
            (None, _) => _ = self.strays.insert(var, printable(&spelling(value)).into()),
        }
        self.current.proposal.is_given[var] = true;
        self.given += 1;
        Ok(())
    }
}
