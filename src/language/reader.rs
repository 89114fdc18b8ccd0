//! Takes a model one statement at a time, and goes on after an error to find the others.

use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::ModelOptions;
use super::data::{self, Entry, Wanted};
use super::fault::{Fault, Outcome, suggestion};
use super::origin::Origins;
use super::parse::{Parser, misread};
use super::spelling::composed;
use super::syntax::{File, Name, Node, Reading, Statement, TableOptions};
use super::token::Lexer;
use super::unroll::Unroller;
use super::value::Value;
use crate::base::{Block, Diagnostic, Error, Result, Source, limits, quoted};
use crate::problem::model::Problem;

pub(super) struct Reader<'a> {
    options: &'a ModelOptions,
    unroller: Unroller,
    errors: Vec<Diagnostic>,
    warnings: &'a mut Vec<Diagnostic>,
    /// The names of the `let`s, which settings may use.
    constants: Vec<usize>,
    is_replaced: bool,
    /// The name of the data file that is replaced, and the text in its place.
    replacement: Option<(String, Block)>,
    origins: Origins,
    /// The files of tables, by the file that names each and the name.
    loaded: FxHashMap<(Arc<str>, String), Rc<Block>>,
    tables: Vec<String>,
    included: Vec<Rc<Block>>,
    /// The names of the given texts that have yet to be used.
    unused: Vec<&'a str>,
}

impl<'a> Reader<'a> {
    pub(super) fn new(
        problem: Problem,
        options: &'a ModelOptions,
        warnings: &'a mut Vec<Diagnostic>,
    ) -> Self {
        let unroller = Unroller::over(problem, &options.budget);
        Self {
            options,
            unroller,
            errors: Vec::new(),
            warnings,
            constants: Vec::new(),
            is_replaced: false,
            replacement: None,
            origins: Origins::default(),
            loaded: FxHashMap::default(),
            tables: Vec::new(),
            included: Vec::new(),
            unused: options.given.iter().map(|it| it.0.as_str()).collect(),
        }
    }

    pub(super) fn model(&mut self, block: &Block) {
        match self.find_replacement(block) {
            Ok(replacement) => self.replacement = replacement,
            Err(error) => return self.errors.extend_from_slice(error.diagnostics()),
        }
        self.statements(block, None);
        if !self.errors.is_empty() {
            return;
        }
        self.warn_of_lookalikes(block);
        let fault = |message: String| Diagnostic::new(message).in_file(&block.file);
        let known: Vec<&str> =
            self.constants.iter().map(|&id| self.unroller.names.text(id)).collect();
        for (name, _) in
            self.options.settings.iter().filter(|(name, _)| !known.contains(&&*composed(name)))
        {
            let help =
                suggestion(name, known.iter().copied()).unwrap_or_else(|| match known.len() {
                    0 => "only a `let` can be set, and this model has none".into(),
                    count => format!("these can be set: {}", known[..count.min(20)].join(", ")),
                });
            let message = format!("there is no `let` named {} to set", quoted(name));
            self.errors.push(fault(message).with_help(help));
        }
        for (name, _) in self.options.tables.iter().filter(|(name, _)| !self.tables.contains(name))
        {
            let help =
                suggestion(name, self.tables.iter().map(String::as_str)).unwrap_or_else(|| {
                    match self.tables.len() {
                        0 => "this model has none".into(),
                        _ => format!("it has {}", self.tables.join(", ")),
                    }
                });
            self.errors.push(
                fault(format!("there is no table named {} to replace", quoted(name)))
                    .with_help(help),
            );
        }
        let unknown = |name: &&str| {
            fault(format!(
                "the model has no `let`, `data`, table or data file named {}",
                quoted(name)
            ))
        };
        self.errors.extend(self.unused.iter().map(unknown));
        self.errors.extend(self.unroller.weigh().err().map(fault));
        if self.options.data_file.is_some() && !self.is_replaced {
            let help = match self.included.is_empty() {
                true => "a model names its data as in `data sizes from \"sizes.json\"`",
                false => "for a table of an included file, write `--data NAME=FILE`",
            };
            self.errors.push(fault("the model has no data file to replace".into()).with_help(help));
        }
    }

    fn find_replacement(&mut self, model: &Block) -> Result<Option<(String, Block)>> {
        let Some(text) = self.options.replacement(self.warnings)? else { return Ok(None) };
        // An included file may still name it.
        let namesake =
            || Path::new(&*text.file).file_name().unwrap_or_default().to_string_lossy().into();
        Ok(Some((data::replaced(model, &text)?.unwrap_or_else(namesake), text)))
    }

    fn warn_of_lookalikes(&mut self, block: &Block) {
        for found in self.unroller.lookalikes() {
            let text = self.unroller.problem.symbol(found.symbol);
            let origin = self.origins.of(found.symbol, text, block);
            let message = format!("{} (see {origin})", found.message);
            self.warn(block.at_span(found.span, message).with_help(found.help));
        }
    }

    /// Two statements may read the same data file.
    fn warn(&mut self, warning: Diagnostic) {
        if self.warnings.len() < limits::REPORTED_ERRORS && !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    /// Records an error that has its place in another file.
    fn fail(&mut self, error: &Error) -> Fault {
        self.errors.extend_from_slice(error.diagnostics());
        Fault::reported()
    }

    fn given(&mut self, name: &str) -> Option<&'a (String, String)> {
        self.unused.retain(|it| composed(it) != name);
        self.options.given.iter().find(|it| composed(&it.0) == name)
    }

    /// Adds statements of any kind to the problem.
    pub(super) fn append(&mut self, block: &Block) {
        self.statements(block, None);
        self.errors.extend(self.unroller.weigh().err().map(Diagnostic::new));
    }

    fn symbols(&self) -> usize {
        self.unroller.problem.symbol_count()
    }

    /// Adds the extra rules, and gives the problem or all that is wrong with it.
    pub(super) fn finish(mut self) -> Result<Problem> {
        for text in &self.options.extra_rules {
            if self.errors.is_empty() {
                let block = Source::from_text("<rule>", text).rest()?;
                self.unroller.enter(usize::MAX, &(0..0));
                if self.statements(&block, Some(0)) == 0 {
                    self.errors.push(block.at_span(0..0, "expected a rule, such as `x = 3`"));
                }
            }
        }
        self.errors.truncate(limits::REPORTED_ERRORS);
        Error::several(self.errors).map_or(Ok(self.unroller.problem), Err)
    }

    /// Gives the number of statements. Those of another text all count as on one line of the model: 0 for extra rules.
    fn statements(&mut self, block: &Block, outer_line: Option<usize>) -> usize {
        let is_extra = outer_line == Some(0);
        let (mut lexer, mut tokens) = (Lexer::new(&block.text, 0..block.text.len()), Vec::new());
        let mut count = 0;
        while let Some(line) = lexer.statement(&mut tokens) {
            count += 1;
            if let Some(token) = tokens.get(limits::PIECES as usize + 1) {
                let message = limits::too_many("tokens in a statement", limits::PIECES);
                self.errors.push(block.at_span(token.span.clone(), message));
                break;
            }
            let (names, is_declared) = self.unroller.scope();
            let parsed = Parser::new(&block.text, &tokens, names).statement(is_declared);
            if parsed.is_ok() {
                self.unroller
                    .warnings
                    .extend(misread(&block.text, &tokens).take(limits::REPORTED_ERRORS));
            }
            let result = parsed.and_then(|statement| match statement {
                Statement::Rule(rule) if is_extra && rule.weight.is_none() => {
                    self.unroller.rule(&rule, 0)
                }
                _ if is_extra => {
                    Err(Fault::new(&tokens[0].span, "expected a rule, such as `x = 3`"))
                }
                _ => self.statement(&statement, block, outer_line.unwrap_or(line)),
            });
            if self.report(result, block).is_err() {
                for name in
                    Parser::new(&block.text, &tokens, &mut self.unroller.names).declared_names()
                {
                    self.unroller.spoil(name.id);
                }
                if self.errors.len() >= limits::REPORTED_ERRORS || self.unroller.is_exhausted() {
                    break;
                }
            }
        }
        count
    }

    /// Places the faults so far in the text that they came from.
    fn report<T>(&mut self, result: Outcome<T>, block: &Block) -> Outcome<T> {
        // After an error, names and symbols are missing, so a warning may well be false.
        if !self.errors.is_empty() {
            self.unroller.warnings.clear();
        }
        let result = result.map_err(|fault| {
            let fault = self.unroller.with_cell(fault);
            self.unroller.faults.push(fault);
        });
        let faults = self.unroller.faults.drain(..).take(limits::REPORTED_ERRORS);
        self.errors.extend(faults.filter_map(|fault| fault.place(block)));
        let room = limits::REPORTED_ERRORS.saturating_sub(self.warnings.len());
        let warnings = self.unroller.warnings.drain(..).take(room);
        self.warnings.extend(warnings.filter_map(|one| one.place(block)));
        result.map_err(|()| Fault::reported())
    }

    fn statement(&mut self, statement: &Statement, block: &Block, line: usize) -> Outcome<()> {
        match statement {
            Statement::Let(name, node) => {
                self.constants.push(name.id);
                let value = self.constant(name, node)?;
                self.unroller.define(name, value, line)
            }
            Statement::Function(definition) => {
                let function = self.unroller.closure(definition)?;
                self.unroller.define(&definition.name, function, line)
            }
            Statement::Data { names, file } => self.data(names, file, block, line),
            Statement::Table { name, file, options } => {
                let table = self.table(name, file, options, block)?;
                self.unroller.define(name, table, line)
            }
            Statement::Include(file) => self.include(file, block, line),
            Statement::Show(name, shown) => self.unroller.listing(name, shown),
            Statement::Var(variables) => self.unroller.declare(variables, line),
            Statement::Rule(rule) => self.unroller.rule(rule, line),
            Statement::Goals(goals) => self.unroller.goals(goals, line),
        }
    }

    fn constant(&mut self, name: &Name, node: &Node) -> Outcome<Value> {
        let name = self.unroller.names.text(name.id).to_owned();
        let Some((name, text)) = self.given(&name).or(self
            .options
            .settings
            .iter()
            .rfind(|(other, _)| composed(other) == name))
        else {
            return self.unroller.definition(node);
        };
        // The rules may still mention the symbols of the value that is replaced.
        self.unroller.check_definition(node)?;
        let block = (Source::from_text(&format!("<--set {name}>"), text).rest())
            .map_err(|error| Fault::new(&node.span, error.to_string()))?;
        let (mut lexer, mut tokens) = (Lexer::new(&block.text, 0..block.text.len()), Vec::new());
        let known = self.symbols();
        let value = match (lexer.statement(&mut tokens), lexer.statement(&mut Vec::new())) {
            (Some(_), None) => Parser::new(&block.text, &tokens, &mut self.unroller.names)
                .whole_expression()
                .and_then(|value| self.unroller.setting(&value, &node.span)),
            _ => Err(Fault::new(&(0..0), "expected one value")),
        };
        self.unroller.warnings.extend(misread(&block.text, &tokens).take(limits::REPORTED_ERRORS));
        let value = self.report(value, &block);
        self.origins.add(known..self.symbols(), block);
        value
    }

    /// The text of a data file, or of what replaces it.
    fn load(&mut self, file: &File, table: Option<&str>, block: &Block) -> Outcome<Rc<Block>> {
        if let Some((name, text)) =
            table.and_then(|name| self.given(name)).or_else(|| self.given(&file.name))
        {
            return Source::from_text(&format!("<{name}>"), text)
                .rest()
                .map(Rc::new)
                .map_err(|error| self.fail(&error));
        }
        self.is_replaced |= self.replacement.as_ref().is_none_or(|it| it.0 == file.name);
        let (mut warnings, key) = (Vec::new(), (block.file.clone(), file.name.clone()));
        let replaced = table.and_then(|name| self.options.table(name, &mut warnings));
        let is_own = replaced.is_none();
        let text = match (replaced, &self.replacement, self.loaded.get(&key)) {
            (Some(text), ..) => text.map(Rc::new),
            (_, Some((name, text)), _) if *name == file.name => Ok(Rc::new(text.clone())),
            (.., Some(text)) => Ok(text.clone()),
            _ => self.options.data(&block.file, &file.name, &mut warnings).map(Rc::new),
        };
        warnings.into_iter().for_each(|warning| self.warn(warning));
        let text = text.map_err(|error| match error.diagnostics() {
            [placed] if placed.file().is_some() => self.fail(&error),
            _ => Fault::new(&file.span, error.to_string()),
        })?;
        // A workbook is unpacked once for all its sheets.
        if is_own && table.is_some() {
            self.loaded.insert(key, text.clone());
        }
        Ok(text)
    }

    fn table(
        &mut self,
        name: &Name,
        file: &File,
        options: &TableOptions,
        block: &Block,
    ) -> Outcome<Value> {
        let (title, mut warnings) = (self.unroller.names.text(name.id).to_owned(), Vec::new());
        let text = self.load(file, Some(&title), block)?;
        let table = data::Table::read(&title, &text, options, &file.span, &mut warnings)?;
        self.tables.push(title);
        warnings.into_iter().for_each(|warning| self.warn(warning));
        self.unroller.adopt(table, &options.columns)
    }

    /// Its rules are on the line of the `include`. A file that has been included already is skipped.
    fn include(&mut self, file: &File, block: &Block, line: usize) -> Outcome<()> {
        let was_replaced = self.is_replaced;
        let text = self.load(file, None, block)?;
        self.is_replaced = was_replaced;
        if self.included.iter().any(|known| known.text == text.text) || text.text == block.text {
            return Ok(());
        } else if self.included.len() as u64 >= limits::INCLUDES {
            return Err(Fault::new(
                &file.span,
                limits::too_many("included files", limits::INCLUDES),
            ));
        }
        self.included.push(text.clone());
        let (errors, outer) =
            (self.errors.len(), self.unroller.enter(self.included.len(), &file.span));
        self.statements(&text, Some(line));
        self.unroller.leave(outer);
        if self.errors.len() > errors { Err(Fault::reported()) } else { Ok(()) }
    }

    fn data(
        &mut self,
        names: &[(Name, Option<Reading>)],
        file: &File,
        block: &Block,
        line: usize,
    ) -> Outcome<()> {
        let mut rest = Vec::new();
        for entry in names {
            let name = self.unroller.names.text(entry.0.id).to_owned();
            let Some((_, value)) = self.given(&name) else {
                rest.push(entry.clone());
                continue;
            };
            let object = format!("{{{}: {value}}}", serde_json::Value::from(&*name));
            let text = Source::from_text(&format!("<{name}>"), object)
                .rest()
                .map_err(|error| self.fail(&error))?;
            self.define_data(std::slice::from_ref(entry), text, line)?;
        }
        if rest.is_empty() {
            return Ok(());
        }
        let text = Rc::unwrap_or_clone(self.load(file, None, block)?);
        self.define_data(&rest, text, line)
    }

    fn define_data(
        &mut self,
        names: &[(Name, Option<Reading>)],
        mut text: Block,
        line: usize,
    ) -> Outcome<()> {
        let known = self.symbols();
        let Unroller { names: texts, problem, .. } = &mut self.unroller;
        let wanted = names
            .iter()
            .map(|(name, reading)| Wanted { name: texts.text(name.id), reading: *reading });
        let wanted = Vec::from_iter(wanted);
        let (entries, warnings) =
            data::read(&mut text, &wanted, problem).map_err(|error| self.fail(&error))?;
        self.origins.add(known..self.symbols(), text);
        warnings.into_iter().for_each(|warning| self.warn(warning));
        for ((name, _), entry) in names.iter().zip(entries) {
            match entry {
                Entry::Found(value) => self.unroller.define(name, value, line)?,
                Entry::Faulty(diagnostic) => self.errors.push(diagnostic),
                Entry::Missing { message, help } => {
                    self.unroller.faults.push(Fault::new(&name.span, message).help(help));
                }
            }
            self.unroller.spoil(name.id);
        }
        Ok(())
    }
}
