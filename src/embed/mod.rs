//! What `bindings/python` needs beyond the library's own interface, with JSON for requests and answers.
//! It is no stable part of the library.

mod answer;
mod job;
mod sudoku;

use std::io::Cursor;
use std::sync::Arc;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

pub use self::answer::Answer;
pub use self::job::Job;
use crate::base::{Error, Result, Source, quoted};
use crate::format::{Format, ReadOptions, finite_domain};
use crate::language::{self, ModelOptions};
use crate::problem::Csp;
use crate::problem::model::{Declaration, Kind, Set};

/// The most variables and rules of a network that is drawn.
const MOST_DRAWN: [usize; 2] = [40, 80];

/// A problem as it was read.
#[derive(Clone)]
pub struct Loaded {
    csp: Arc<Csp>,
    name: String,
    /// As the command line prints them.
    pub warnings: Vec<String>,
}

#[derive(Deserialize)]
struct Reading {
    name: String,
    format: Option<String>,
    given: Vec<(String, String)>,
    /// Statements that follow the file's own, and rules that are only asked about.
    added: String,
    rules: Vec<String>,
}

fn parse<T: DeserializeOwned>(request: &str) -> Result<T> {
    serde_json::from_str(request).map_err(|cause| {
        Error::input(cause.to_string().split(" at line ").next().unwrap_or_default())
    })
}

fn format_named(name: &str) -> Result<Format> {
    let found = Format::NAMED.iter().find(|it| it.1.split(' ').any(|own| own == name));
    found
        .map(|it| it.0)
        .ok_or_else(|| Error::input(format!("there is no format named {}", quoted(name))))
}

/// An error as the command line prints it.
pub fn rendered(error: &Error) -> String {
    let all = error.diagnostics().iter().map(|it| it.render(true, false));
    Vec::from_iter(all).join("\n").trim_start_matches("error: ").into()
}

impl Loaded {
    /// Reads a file's bytes. Data files lie beside its name.
    pub fn read(bytes: &[u8], request: &str) -> Result<Self> {
        let Reading { name, format, given, added, rules } = parse(request)?;
        let mut source = Source::from_reader(&name, Cursor::new(bytes.to_vec()))?;
        let format = format.map_or_else(
            || ReadOptions::default().format_of(&mut source),
            |it| format_named(&it),
        )?;
        let (mut options, mut warnings) = (ReadOptions::default().format(format), Vec::new());
        let model = ModelOptions {
            given,
            extra_rules: rules,
            may_be_empty: true,
            ..ModelOptions::default()
        };
        let csp = if format == Format::Model {
            let text = source.rest()?.text + &added;
            warnings.extend_from_slice(source.warnings());
            (source, options.model) = (Source::from_text(&name, text), model);
            Csp::read(&mut source, &options)?
        } else if !model.given.is_empty() {
            return Err(source.diagnostic("this is not a model, so it takes no data").into());
        } else if added.is_empty() && model.extra_rules.is_empty() {
            Csp::read(&mut source, &options)?
        } else {
            let problem = finite_domain(&Csp::read(&mut source, &options)?, &mut |_| ())?;
            language::append(Arc::unwrap_or_clone(problem), &added, &model)?.into()
        };
        let warnings =
            warnings.iter().chain(source.warnings()).map(|it| it.render(false, false)).collect();
        Ok(Self { csp: Arc::new(csp), name, warnings })
    }

    /// The index sets of a variable or an array, or `null` if there is none of this name.
    pub fn declaration(&self, name: &str) -> String {
        let Some(problem) = self.csp.problem() else {
            let number = name.strip_prefix('x').and_then(|it| it.parse().ok());
            return json!(
                number.filter(|it| (1..=self.csp.variables()).contains(it)).map(|_| json!([]))
            )
            .to_string();
        };
        let keys = |(set, kind): &(Set, Kind)| {
            Value::from_iter(set.iter().map(|key| answer::value(problem, key, *kind)))
        };
        let dimensions = |it: &Declaration| Value::from_iter(it.dimensions.iter().map(keys));
        json!(problem.declaration_named(name).map(dimensions)).to_string()
    }

    /// Its size, and its network if that is small.
    pub fn network(&self) -> Result<String> {
        let size = [self.csp.variables(), self.csp.constraints()];
        let mut json = json!({"size": size});
        if size[0] <= MOST_DRAWN[0] && size[1] <= MOST_DRAWN[1] {
            let problem = finite_domain(&self.csp, &mut |_| ())?;
            json["variables"] = (0..size[0])
                .map(|var| json!([problem.plain_name(var), problem.show_domain(var)]))
                .collect();
            json["rules"] = problem
                .rules()
                .iter()
                .map(|rule| json!([rule.name(), rule.expr.scope()]))
                .collect();
        }
        Ok(json.to_string())
    }

    /// Its text in a format, and what that cannot hold.
    pub fn write(&self, format: &str) -> Result<(String, Vec<String>)> {
        let mut text = Vec::new();
        let warnings = self.csp.write(format_named(format)?, &mut text)?;
        Ok((
            String::from_utf8_lossy(&text).into(),
            warnings.iter().map(ToString::to_string).collect(),
        ))
    }
}
