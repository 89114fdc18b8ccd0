//! Where each statement of a model stands in its text, for those who edit that text.

use rustc_hash::FxHashSet;

use super::fault::Span;
use super::parse::Parser;
use super::syntax::{self, Form, Loop, NameId, Names, Node, loop_names};
use super::token::{Class, Lexer, Token};
use crate::base::{Diagnostic, Result, Source};

pub(crate) struct Outline {
    /// With plain line ends. Every span is of this text.
    pub(crate) text: String,
    pub(crate) statements: Vec<Statement>,
    /// Every name that is written anywhere, whatever it stands for.
    pub(crate) names: FxHashSet<String>,
}

pub(crate) struct Statement {
    pub(crate) line: usize,
    pub(crate) span: Span,
    pub(crate) shape: Shape,
    /// The names that it uses, but for those that its own repetitions bind.
    pub(crate) uses: Vec<Word>,
}

pub(crate) struct Word {
    pub(crate) name: String,
    pub(crate) span: Span,
}

pub(crate) enum Shape {
    Let {
        name: String,
        value: Span,
    },
    /// The span of the file's name is without its quotes.
    Data {
        names: Vec<String>,
        file: Span,
    },
    Var {
        declared: Vec<Declared>,
        domain: Span,
    },
    /// The body is all that follows the label.
    Rule {
        body: Span,
        is_repeated: bool,
    },
    Table {
        name: String,
        file: Span,
    },
    Include,
    Show,
    Objective,
    Faulty(Option<Diagnostic>),
}

pub(crate) struct Declared {
    pub(crate) name: String,
    /// With its index sets, if it is an array.
    pub(crate) span: Span,
}

impl Statement {
    pub(crate) fn declares(&self, wanted: &str) -> bool {
        match &self.shape {
            Shape::Let { name, .. } | Shape::Table { name, .. } => name == wanted,
            Shape::Data { names, .. } => names.iter().any(|name| name == wanted),
            Shape::Var { declared, .. } => declared.iter().any(|one| one.name == wanted),
            _ => false,
        }
    }

    pub(crate) fn mentions(&self, name: &str) -> bool {
        self.uses.iter().any(|word| word.name == name)
    }
}

impl Outline {
    /// It only parses, so it reads no data and does not mind an unknown name.
    pub(crate) fn of(text: &str) -> Result<Self> {
        let block = Source::from_text("<text>", text).rest()?;
        let (statements, names) = super::on_own_stack(|| {
            let (mut lexer, mut tokens) =
                (Lexer::new(&block.text, 0..block.text.len()), Vec::new());
            let (mut names, mut declared) = (Names::default(), FxHashSet::default());
            let mut statements = Vec::new();
            while let Some(line) = lexer.statement(&mut tokens) {
                let parsed = Parser::new(&block.text, &tokens, &mut names)
                    .statement(|id| declared.contains(&id));
                let mut walk =
                    Walk { text: &block.text, names: &names, bound: Vec::new(), uses: Vec::new() };
                let shape = match parsed {
                    Ok(statement) => walk.statement(&statement, &tokens, &mut declared),
                    Err(fault) => Shape::Faulty(fault.place(&block)),
                };
                let span = tokens[0].span.start..tokens[tokens.len() - 1].span.end;
                statements.push(Statement { line, span, shape, uses: walk.uses });
            }
            Ok((statements, (0..names.len()).map(|id| names.text(id).to_owned()).collect()))
        })?;
        Ok(Self { text: block.text, statements, names })
    }

    pub(crate) fn declaration(&self, name: &str) -> Option<&Statement> {
        self.statements.iter().find(|statement| statement.declares(name))
    }

    pub(crate) fn on_line(&self, line: usize) -> Option<&Statement> {
        let found = self.statements.binary_search_by_key(&line, |statement| statement.line);
        found.ok().map(|index| &self.statements[index])
    }

    /// The span of a `let`'s value.
    pub(crate) fn value_of(&self, name: &str) -> Option<Span> {
        match &self.declaration(name)?.shape {
            Shape::Let { value, .. } => Some(value.clone()),
            _ => None,
        }
    }

    /// The span of each data file's name.
    pub(crate) fn data_files(&self) -> impl Iterator<Item = Span> {
        self.statements.iter().filter_map(|statement| match &statement.shape {
            Shape::Data { file, .. } | Shape::Table { file, .. } => Some(file.clone()),
            _ => None,
        })
    }

    /// A part of a statement, without its line breaks and comments.
    pub(crate) fn one_line(&self, span: &Span) -> String {
        let (mut lexer, mut tokens) = (Lexer::new(&self.text, span.clone()), Vec::new());
        let (mut line, mut end) = (String::new(), span.start);
        while lexer.statement(&mut tokens).is_some() {
            for token in &tokens {
                line += if token.span.start > end { " " } else { "" };
                line += &self.text[token.span.clone()];
                end = token.span.end;
            }
        }
        line
    }

    /// The text with each span replaced. No two may overlap.
    pub(crate) fn with(&self, mut changes: Vec<(Span, String)>) -> String {
        changes.sort_by_key(|(span, _)| (span.start, span.end));
        let (mut text, mut end) = (String::new(), 0);
        for (span, new) in changes {
            text += &self.text[end..span.start];
            text += &new;
            end = span.end;
        }
        text + &self.text[end..]
    }

    /// The whole lines that a span touches.
    pub(crate) fn lines_of(&self, span: &Span) -> Span {
        let start = self.text[..span.start].rfind('\n').map_or(0, |at| at + 1);
        start..self.text[span.end..].find('\n').map_or(self.text.len(), |at| span.end + at + 1)
    }
}

struct Walk<'a> {
    text: &'a str,
    names: &'a Names,
    bound: Vec<NameId>,
    uses: Vec<Word>,
}

impl Walk<'_> {
    fn statement(
        &mut self,
        statement: &syntax::Statement,
        tokens: &[Token],
        known: &mut FxHashSet<NameId>,
    ) -> Shape {
        let names = self.names;
        let mut declare = |name: &syntax::Name| {
            known.insert(name.id);
            names.text(name.id).to_owned()
        };
        match statement {
            syntax::Statement::Let(name, node) => {
                self.node(node);
                Shape::Let { name: declare(name), value: node.span.clone() }
            }
            syntax::Statement::Function(definition) => {
                self.bound.extend(definition.parameters.iter().map(|name| name.id));
                self.node(&definition.body);
                Shape::Let { name: declare(&definition.name), value: definition.body.span.clone() }
            }
            syntax::Statement::Table { name, file, options } => {
                for (_, rule) in &options.columns {
                    if let syntax::ColumnRule::In(node) = rule {
                        self.node(node);
                    }
                }
                Shape::Table { name: declare(name), file: file.span.start + 1..file.span.end - 1 }
            }
            syntax::Statement::Include(_) => Shape::Include,
            syntax::Statement::Show(_, shown) => {
                match shown {
                    syntax::Shown::Value(node) => self.node(node),
                    syntax::Shown::Rows { columns, loops, order } => {
                        self.repeated(columns.iter().map(|column| &column.1).chain(order), loops);
                    }
                }
                Shape::Show
            }
            syntax::Statement::Data { names, file: syntax::File { span, .. } } => Shape::Data {
                names: names.iter().map(|(name, _)| declare(name)).collect(),
                file: span.start + 1..span.end - 1,
            },
            syntax::Statement::Var(variables) => {
                let domain = variables.domain.span.clone();
                variables.names.iter().flat_map(|(_, sets)| sets).for_each(|set| self.node(set));
                self.node(&variables.domain);
                // One token, a comma or `in`, lies between each and what follows it.
                let next = variables.names[1..].iter().map(|(name, _)| name.span.start);
                let declared = variables.names.iter().zip(next.chain([domain.start])).map(
                    |((name, _), next)| {
                        let last = tokens.partition_point(|token| token.span.start < next) - 2;
                        Declared {
                            name: declare(name),
                            span: name.span.start..tokens[last].span.end,
                        }
                    },
                );
                Shape::Var { declared: declared.collect(), domain }
            }
            syntax::Statement::Rule(rule) => {
                self.repeated(rule.nodes(), &rule.loops);
                let first = &tokens[if rule.label.is_some() { 2 } else { 0 }];
                let body = first.span.start..tokens[tokens.len() - 1].span.end;
                Shape::Rule { body, is_repeated: !rule.loops.is_empty() }
            }
            syntax::Statement::Goals(goals) => {
                goals.iter().for_each(|(_, node)| self.node(node));
                Shape::Objective
            }
        }
    }

    fn repeated<'a>(&mut self, nodes: impl IntoIterator<Item = &'a Node>, loops: &[Loop]) {
        let outer = self.bound.len();
        for each in loops {
            self.node(&each.source);
            self.bound.extend(loop_names(std::slice::from_ref(each)).iter().map(|name| name.id));
            each.filter.iter().for_each(|filter| self.node(filter));
        }
        nodes.into_iter().for_each(|node| self.node(node));
        self.bound.truncate(outer);
    }

    fn node(&mut self, node: &Node) {
        match &node.form {
            Form::List(items) | Form::Set(items) => self.repeated(&items.nodes, &items.loops),
            Form::Name(id) if self.bound.contains(id) => {}
            Form::Name(id) => {
                // The node's span takes in any brackets around the name.
                let mut tokens = Vec::new();
                Lexer::new(self.text, node.span.clone()).statement(&mut tokens);
                let token = tokens
                    .into_iter()
                    .find(|token| matches!(token.class, Class::Name | Class::Quoted));
                let name = self.names.text(*id).to_owned();
                self.uses.extend(token.map(|token| Word { name, span: token.span }));
            }
            form => form.operands().into_iter().for_each(|node| self.node(node)),
        }
    }
}
