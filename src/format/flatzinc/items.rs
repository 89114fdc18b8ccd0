//! The items of a FlatZinc file: declarations, constraints, and what to solve.

use std::rc::Rc;

use super::arguments::{Arguments, Arrays};
use super::builtins::{self, Meaning};
use super::search;
use super::term::{Cursor, Outcome, Term, no_floats};
use crate::base::{Block, Diagnostic, limits, quoted};
use crate::problem::model::{Annotations, Expr, Kind, Ranges, Sense, VarId};

pub(super) struct Variable<'a> {
    pub(super) name: &'a str,
    pub(super) kind: Kind,
    /// Without a declared domain, all of 64 bits.
    pub(super) domain: Ranges,
}

/// A variable or an array to print. Its items may be constants, and may repeat.
pub(super) struct Output<'a> {
    pub(super) name: &'a str,
    pub(super) kind: Kind,
    pub(super) dimensions: Vec<(i64, i64)>,
    pub(super) items: Vec<Expr>,
}

pub(super) struct Constraint<'a> {
    /// Without its annotations.
    pub(super) text: &'a str,
    pub(super) label: Option<&'a str>,
    pub(super) meaning: Meaning,
}

#[derive(Default)]
pub(super) struct File<'a> {
    pub(super) variables: Vec<Variable<'a>>,
    pub(super) outputs: Vec<Output<'a>>,
    pub(super) constraints: Vec<Constraint<'a>>,
    /// With the text of the item.
    pub(super) objective: Option<(Sense, Expr, &'a str)>,
    /// What the search annotations say.
    pub(super) annotations: Annotations,
}

struct Reader<'a> {
    cursor: Cursor<'a>,
    file: File<'a>,
    arrays: Arrays,
    /// Past this many values and operators, the rest are only counted.
    room: u64,
}

/// The type of a declaration, or of an array's items.
struct Type {
    is_variable: bool,
    /// `None` for a set.
    kind: Option<Kind>,
    domain: Ranges,
}

pub(super) fn parse<'a>(block: &'a Block, warnings: &mut Vec<Diagnostic>) -> Outcome<File<'a>> {
    // By naming one array again and again, a short file can stand for more than memory holds.
    // Such a file is measured to its end before it is kept.
    let reader = |room| Reader {
        cursor: Cursor::new(block),
        file: File::default(),
        arrays: Arrays::default(),
        room,
    };
    match reader((block.text.len() as u64).max(1 << 20)).items(warnings)? {
        Some(file) => Ok(file),
        None => reader(u64::MAX).items(&mut Vec::new()).map(Option::unwrap_or_default),
    }
}

impl<'a> Reader<'a> {
    /// `None` if the file is within the limit, but has outgrown the room.
    fn items(mut self, warnings: &mut Vec<Diagnostic>) -> Outcome<Option<File<'a>>> {
        loop {
            let start = self.cursor.rest;
            if self.cursor.eat_word("constraint") {
                self.constraint()?;
            } else if self.cursor.eat_word("predicate") {
                let end = self.cursor.rest.find(';').unwrap_or(self.cursor.rest.len());
                self.cursor.advance(&self.cursor.rest[end..]);
            } else if self.cursor.eat_word("solve") {
                self.goal(start, warnings)?;
                self.cursor.expect(";")?;
                if !self.cursor.rest.is_empty() {
                    return Err(self.cursor.expected("nothing after the `solve` item"));
                }
                return Ok((self.arrays.parts <= self.room).then_some(self.file));
            } else {
                self.declaration()?;
            }
            self.cursor.expect(";")?;
        }
    }

    /// Counts more values and operators, and tells whether there is room to keep them.
    fn grow(&mut self, parts: usize, text: &str) -> Outcome<bool> {
        self.arrays.parts += parts as u64;
        if self.arrays.parts > limits::MODEL_PARTS {
            let message = limits::too_many("values and operators", limits::MODEL_PARTS);
            return Err(self.fault(text, message));
        }
        Ok(self.arrays.parts <= self.room)
    }

    fn fault(&self, text: &str, message: impl Into<String>) -> Diagnostic {
        self.cursor.block.at(text, message)
    }

    fn set(&mut self, what: &str) -> Outcome<Option<Ranges>> {
        let start = self.cursor.rest;
        if !start.starts_with(|c: char| c.is_ascii_digit() || "-+{".contains(c)) {
            return Err(self.cursor.expected(what));
        }
        match self.cursor.term(0, true)? {
            Term::Set(values) => Ok(Some(Rc::unwrap_or_clone(values))),
            Term::Float(_) => Ok(None),
            _ => Err(self.fault(self.cursor.since(start), format!("expected {what}"))),
        }
    }

    /// `None` for a float, which is refused once its name is known.
    fn item_type(&mut self) -> Outcome<Option<Type>> {
        let is_variable = self.cursor.eat_word("var");
        let is_set = self.cursor.eat_word("set") && self.cursor.eat_word("of");
        let (kind, domain) = if self.cursor.eat_word("bool") {
            (Kind::Boolean, Some(Ranges::between(0, 1)))
        } else if self.cursor.eat_word("int") {
            (Kind::Integer, Some(Ranges::between(i64::MIN, i64::MAX)))
        } else if self.cursor.eat_word("float") {
            (Kind::Integer, None)
        } else {
            let what = if is_variable || is_set {
                "a type"
            } else {
                "a declaration, `constraint` or `solve`"
            };
            (Kind::Integer, self.set(what)?)
        };
        Ok(domain.map(|domain| Type { is_variable, kind: (!is_set).then_some(kind), domain }))
    }

    fn declaration(&mut self) -> Outcome<()> {
        let mut length = None;
        if self.cursor.eat_word("array") {
            self.cursor.expect("[")?;
            length = Some(self.set("an index set, such as `1..3`")?.unwrap_or_default().len());
            self.cursor.expect("]")?;
            self.cursor.expect("of")?;
        }
        let item_type = self.item_type()?;
        self.cursor.expect(":")?;
        let name = self.cursor.name()?;
        let item_type = item_type.ok_or_else(|| no_floats(self.cursor.block, name))?;
        let annotations = self.cursor.annotations()?;
        let value = match (self.cursor.eat("="), item_type.kind, length) {
            (_, None, _) if item_type.is_variable => {
                let message =
                    format!("set variables are not supported, and {} is one", quoted(name));
                return Err(self
                    .fault(name, message)
                    .with_help("compile with `--solver arcwise`, whose library removes them"));
            }
            (true, ..) => self.cursor.term(0, false)?,
            (false, Some(kind), None) if item_type.is_variable => {
                self.file.variables.push(Variable { name, kind, domain: item_type.domain.clone() });
                Term::Variable(self.file.variables.len() - 1)
            }
            (false, ..) => return Err(self.cursor.expected("`=`")),
        };
        let items = match (&value, length) {
            (Term::Array(items), Some(length)) if items.len() as u64 == length => &items[..],
            (_, Some(length)) => {
                return Err(
                    self.fault(name, format!("expected an array of {length} for {}", quoted(name)))
                );
            }
            (_, None) => std::slice::from_ref(&value),
        };
        items.iter().try_for_each(|item| self.confine(name, item, &item_type))?;
        for (annotation, arguments) in annotations {
            if let "output_var" | "output_array" = annotation {
                let output = self.output(name, &item_type, items, &arguments, length.is_some())?;
                if self.grow(0, name)? {
                    self.file.outputs.push(output);
                }
                break;
            }
        }
        match self.cursor.names.insert(name, value) {
            Some(_) => Err(self.fault(name, format!("{} is declared twice", quoted(name)))),
            None => Ok(()),
        }
    }

    /// Checks a declaration's value against its type, and holds it to the domain.
    fn confine(&mut self, name: &'a str, item: &Term<'_>, wanted: &Type) -> Outcome<()> {
        let is_kept = self.grow(1, name)?;
        match (item, wanted.kind) {
            (Term::Boolean(_), Some(Kind::Boolean)) | (Term::Set(_), None) => {}
            (Term::Integer(value), Some(Kind::Integer)) if wanted.domain.contains(*value) => {}
            (Term::Integer(_), Some(Kind::Integer)) if !is_kept => {}
            (Term::Integer(_), Some(Kind::Integer)) => {
                self.file.constraints.push(Constraint {
                    text: name,
                    label: None,
                    meaning: Meaning::Holds(Expr::boolean(false)),
                });
            }
            (&Term::Variable(var), Some(kind))
                if wanted.is_variable && self.file.variables[var].kind == kind =>
            {
                let runs =
                    self.file.variables[var].domain.runs().len() + wanted.domain.runs().len();
                if self.grow(runs.saturating_sub(2), name)? {
                    let domain = &mut self.file.variables[var].domain;
                    *domain = domain.intersection(&wanted.domain);
                }
            }
            _ => {
                return Err(
                    self.fault(name, format!("the value of {} is not of its type", quoted(name)))
                );
            }
        }
        Ok(())
    }

    fn output(
        &self,
        name: &'a str,
        item_type: &Type,
        items: &[Term<'_>],
        arguments: &[Term<'_>],
        is_array: bool,
    ) -> Outcome<Output<'a>> {
        let range = |term: &Term<'_>| match term {
            Term::Set(set) if set.runs().len() < 2 => Some(set.bounds().unwrap_or((1, 0))),
            _ => None,
        };
        let dimensions: Option<Vec<(i64, i64)>> = match arguments {
            [Term::Array(sets)] if is_array && !sets.is_empty() => sets.iter().map(range).collect(),
            _ => (!is_array).then(Vec::new),
        };
        let size = |all: &Vec<(i64, i64)>| {
            all.iter().fold(1, |size: u64, &(low, high)| {
                size.saturating_mul(Ranges::between(low, high).len())
            })
        };
        let dimensions = dimensions.filter(|all| size(all) == items.len() as u64);
        let (dimensions, kind) = dimensions.zip(item_type.kind).ok_or_else(|| {
            self.fault(name, format!("{} cannot be printed: expected integers or Booleans, and ranges that fit their number", quoted(name)))
        })?;
        Ok(Output {
            name,
            kind,
            dimensions,
            items: items.iter().filter_map(Term::scalar).collect(),
        })
    }

    fn constraint(&mut self) -> Outcome<()> {
        let start = self.cursor.rest;
        let name = self.cursor.name()?;
        if name.split('_').any(|word| word.ends_with("float")) {
            return Err(no_floats(self.cursor.block, name));
        }
        self.cursor.expect("(")?;
        let terms = self.cursor.list(")", 0, false)?;
        let text = self.cursor.since(start);
        let (mut defined, mut label): (Option<VarId>, _) = (None, None);
        for (annotation, arguments) in self.cursor.annotations()? {
            match (annotation, &arguments[..]) {
                ("defines_var", &[Term::Variable(var)]) => defined = Some(var),
                ("mzn_constraint_name" | "mzn_expression_name", &[Term::Text(text)]) => {
                    label = Some(text)
                }
                _ => {}
            }
        }
        let mut arguments = Arguments::new(name, &terms, &self.file.variables, &mut self.arrays);
        let meaning = builtins::meaning(&mut arguments, defined)
            .map_err(|message| self.fault(name, message))?;
        if self.grow(0, name)? {
            self.file.constraints.push(Constraint { text, label, meaning });
        }
        Ok(())
    }

    fn goal(&mut self, start: &'a str, warnings: &mut Vec<Diagnostic>) -> Outcome<()> {
        for (name, arguments) in self.cursor.annotations()? {
            if !self.grow(search::size(&arguments), name)? {
                continue;
            }
            search::read(name, &arguments, &mut self.file.annotations, &mut |name| {
                if warnings.len() < limits::REPORTED_ERRORS {
                    warnings.push(
                        self.cursor
                            .block
                            .at(name, format!("the annotation {} is ignored", quoted(name))),
                    );
                }
            });
        }
        let sense = if self.cursor.eat_word("minimize") {
            Sense::Minimize
        } else if self.cursor.eat_word("maximize") {
            Sense::Maximize
        } else if self.cursor.eat_word("satisfy") {
            return Ok(());
        } else {
            return Err(self.cursor.expected("`satisfy`, `minimize` or `maximize`"));
        };
        let operand = self.cursor.rest;
        let objective = self.cursor.term(0, false)?.scalar();
        let objective = objective.ok_or_else(|| {
            self.fault(self.cursor.since(operand), "expected an integer to optimise")
        })?;
        self.file.objective = Some((sense, objective, self.cursor.since(start)));
        Ok(())
    }
}
