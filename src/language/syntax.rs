//! A model as it was written. A chain of operators is one node, so a long one is not a deep one.

use std::iter::once;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::fault::Span;
use super::spelling::composed;
use crate::problem::model::written::Conventions;
use crate::problem::model::{Comparison, Quantity, Sense};

/// Names are numbered as they are read, so that looking one up costs no hashing.
pub(super) type NameId = usize;

#[derive(Default)]
pub(super) struct Names {
    texts: Vec<Rc<str>>,
    numbers: FxHashMap<Rc<str>, NameId>,
}

impl Names {
    pub(super) fn intern(&mut self, text: &str) -> NameId {
        let text = &*composed(text);
        self.numbers.get(text).copied().unwrap_or_else(|| {
            let text: Rc<str> = text.into();
            self.numbers.insert(text.clone(), self.texts.len());
            self.texts.push(text);
            self.texts.len() - 1
        })
    }

    pub(super) fn text(&self, id: NameId) -> &str {
        &self.texts[id]
    }

    pub(super) fn len(&self) -> usize {
        self.texts.len()
    }
}

#[derive(Clone)]
pub(super) struct Name {
    pub(super) id: NameId,
    pub(super) span: Span,
}

pub(super) struct Node {
    pub(super) form: Form,
    pub(super) span: Span,
}

pub(super) enum Form {
    Integer(i64),
    /// A decimal, a time or a duration.
    Quantity(Quantity),
    Boolean(bool),
    Text(String),
    Name(NameId),
    /// The `*` of a slice.
    Whole,
    List(Items),
    Set(Items),
    /// Its ends, and perhaps its step.
    Range(Vec<Node>),
    /// `row.column`.
    Field(Box<Node>, Name),
    Index(Box<Node>, Vec<Node>),
    Call(Name, Vec<Node>),
    /// Terms, each with 1 or -1.
    Sum(Vec<(i64, Node)>),
    Product(Box<Node>, Vec<(Factor, Node)>),
    Compare(Box<Node>, Vec<(Comparison, Node)>),
    In(Box<[Node; 2]>),
    /// Unlike the negation of `In`, it is false of an undefined value.
    NotIn(Box<[Node; 2]>),
    Not(Box<Node>),
    Logic(Connective, Vec<Node>),
    If(Box<[Node; 3]>),
}

impl Form {
    /// The nodes right below it, in the order of the text. Those of a list or a set may stand under
    /// loops, and are left out.
    pub(super) fn operands(&self) -> Vec<&Node> {
        match self {
            Self::In(pair) | Self::NotIn(pair) => pair.iter().collect(),
            Self::If(parts) => parts.iter().collect(),
            Self::Range(nodes) | Self::Logic(_, nodes) | Self::Call(_, nodes) => {
                nodes.iter().collect()
            }
            Self::Sum(terms) => terms.iter().map(|term| &term.1).collect(),
            Self::Index(base, rest) => once(&**base).chain(rest).collect(),
            Self::Product(first, rest) => {
                once(&**first).chain(rest.iter().map(|it| &it.1)).collect()
            }
            Self::Compare(first, rest) => {
                once(&**first).chain(rest.iter().map(|it| &it.1)).collect()
            }
            Self::Not(inner) | Self::Field(inner, _) => vec![inner],
            Self::Integer(_)
            | Self::Quantity(_)
            | Self::Boolean(_)
            | Self::Text(_)
            | Self::Name(_)
            | Self::Whole => {
                vec![]
            }
            Self::List(_) | Self::Set(_) => vec![],
        }
    }
}

/// What stands between brackets: several items, or one that is repeated.
pub(super) struct Items {
    pub(super) nodes: Vec<Node>,
    pub(super) loops: Vec<Loop>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Factor {
    Times,
    Div,
    Mod,
    /// `/`.
    Over,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Connective {
    Iff,
    Implies,
    Or,
    Xor,
    And,
}

/// `pattern in source if filter`.
pub(super) struct Loop {
    pub(super) pattern: Pattern,
    pub(super) source: Node,
    pub(super) filter: Option<Node>,
    /// Whether the source uses no name of the loops before it, and so is the same every time.
    pub(super) is_fixed: bool,
}

pub(super) enum Pattern {
    Name(Name),
    List(Vec<Pattern>, Span),
}

impl Pattern {
    pub(super) fn names<'a>(&'a self, found: &mut Vec<&'a Name>) {
        match self {
            Self::Name(name) => found.push(name),
            Self::List(parts, _) => parts.iter().for_each(|part| part.names(found)),
        }
    }
}

pub(super) fn loop_names(loops: &[Loop]) -> Vec<&Name> {
    let mut names = Vec::new();
    loops.iter().for_each(|each| each.pattern.names(&mut names));
    names
}

pub(super) enum LabelPart {
    Text(String),
    Value(Node),
}

pub(super) struct WrittenRule {
    pub(super) label: Option<Vec<LabelPart>>,
    pub(super) body: Node,
    pub(super) text: String,
    /// Only a wish has one.
    pub(super) weight: Option<Node>,
    pub(super) loops: Vec<Loop>,
}

impl WrittenRule {
    /// All that stands under its loops.
    pub(super) fn nodes(&self) -> impl Iterator<Item = &Node> {
        let shown = self.label.iter().flatten().filter_map(|part| match part {
            LabelPart::Value(node) => Some(node),
            LabelPart::Text(_) => None,
        });
        shown.chain([&self.body]).chain(&self.weight)
    }
}

pub(super) struct Variables {
    /// Each name with its index sets.
    pub(super) names: Vec<(Name, Vec<Node>)>,
    pub(super) domain: Node,
    pub(super) position: Option<[f64; 2]>,
}

/// What follows `as` in a `data` or `table` statement.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reading {
    Text,
    Numbers,
}

pub(super) struct File {
    pub(super) name: String,
    /// With the quotes.
    pub(super) span: Span,
}

#[derive(Default)]
pub(super) struct TableOptions {
    pub(super) sheet: Option<String>,
    pub(super) header_row: Option<usize>,
    pub(super) conventions: Conventions,
    pub(super) columns: Vec<(Name, ColumnRule)>,
}

pub(super) enum ColumnRule {
    As(Reading),
    /// Each cell must be in this set.
    In(Node),
}

pub(super) struct Definition {
    pub(super) name: Name,
    pub(super) parameters: Vec<Name>,
    pub(super) body: Node,
}

pub(super) enum Shown {
    Value(Node),
    Rows { columns: Vec<(String, Node)>, loops: Vec<Loop>, order: Vec<Node> },
}

pub(super) enum Statement {
    Let(Name, Node),
    Function(Rc<Definition>),
    Data {
        names: Vec<(Name, Option<Reading>)>,
        file: File,
    },
    Table {
        name: Name,
        file: File,
        options: TableOptions,
    },
    Include(File),
    Var(Variables),
    Rule(WrittenRule),
    /// In their order.
    Goals(Vec<(Sense, Node)>),
    Show(Name, Shown),
}
