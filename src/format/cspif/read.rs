//! Reads CSPIF.

use roxmltree::Node;
use rustc_hash::FxHashMap;

use super::types::{Type, Typed};
use super::{table, table_size, table_text};
use crate::base::xml::Tidy;
use crate::base::{Block, Diagnostic, Result, Source, counted, limits, quoted};
use crate::problem::model::{Declaration, Expr, Kind, Problem, Rule, Set, Tag, VarId};

pub(in crate::format) fn read(source: &mut Source) -> Result<Problem> {
    let block = source.rest()?;
    let tidy = Tidy::of(&block)?;
    if tidy.text.trim().is_empty() {
        return Err(crate::format::empty(source));
    }
    let document = tidy.parse(&block)?;
    let mut reader = Reader {
        block: &block,
        tidy: &tidy,
        line_ends: memchr::memchr_iter(b'\n', block.text.as_bytes()).collect(),
        problem: Problem::default(),
        names: FxHashMap::default(),
        entries: 0,
        warnings: Vec::new(),
    };
    let outcome = reader.document(document.root_element());
    reader.warnings.into_iter().for_each(|warning| source.warn(warning));
    outcome?;
    Ok(reader.problem)
}

/// More than these would hide the first, and each costs a pass over the file.
const WARNINGS: usize = 20;

struct Reader<'a> {
    block: &'a Block,
    tidy: &'a Tidy,
    line_ends: Vec<usize>,
    problem: Problem,
    names: FxHashMap<String, VarId>,
    /// The size of all the tables so far.
    entries: u64,
    warnings: Vec<Diagnostic>,
}

fn children<'a, 'i>(node: Node<'a, 'i>, tag: &'static str) -> impl Iterator<Item = Node<'a, 'i>> {
    node.children().filter(move |child| child.tag_name().name() == tag)
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| c.is_whitespace() || "\"=(,)".contains(c)).filter(|word| !word.is_empty())
}

impl Reader<'_> {
    fn at(&self, node: Node, message: impl Into<String>) -> Diagnostic {
        let span = node.range();
        self.block.at_span(self.tidy.origin(span.start)..self.tidy.origin(span.end), message)
    }

    fn warn(&mut self, node: Node, message: impl Into<String>) {
        if self.warnings.len() < WARNINGS {
            self.warnings.push(self.at(node, message));
        }
    }

    /// An element's text. Space around it is layout, unless it is written as character references.
    fn text(&self, node: Node) -> String {
        let text: String =
            node.descendants().filter(Node::is_text).filter_map(|part| part.text()).collect();
        let written = &self.tidy.text[node.range()];
        let inner = written.split_once('>').and_then(|(_, rest)| rest.rsplit_once('<'));
        let inner = inner.map_or("", |(inner, _)| inner);
        let text = if inner.starts_with("&#") { &text } else { text.trim_start() };
        if inner.ends_with(';') { text } else { text.trim_end() }.into()
    }

    /// The text of all the children with this tag.
    fn field(&self, node: Node, tag: &'static str) -> String {
        children(node, tag).map(|child| self.text(child)).collect::<Vec<_>>().join(" ")
    }

    /// A misspelt tag would otherwise change the problem in silence.
    fn expect(&mut self, node: Node, tags: &[&str]) {
        for child in node.children().filter(Node::is_element) {
            let tag = child.tag_name().name();
            if !tags.contains(&tag) {
                self.warn(
                    child,
                    format!("{} is ignored: expected one of {}", quoted(tag), tags.join(", ")),
                );
            }
        }
    }

    fn document(&mut self, root: Node) -> Result<(), Diagnostic> {
        let csp = match (root.tag_name().name(), &children(root, "CSP").collect::<Vec<_>>()[..]) {
            ("CSP", _) => root,
            ("CSPIF", &[csp]) => {
                self.expect(root, &["CSP"]);
                csp
            }
            ("CSPIF", &[_, second, ..]) => {
                return Err(self.at(second, "a file holds one problem, and this is a second"));
            }
            ("CSPIF", _) => return Err(self.at(root, "expected `<CSP>` inside this")),
            _ => return Err(self.at(root, "this XML is not CSPIF: expected `<CSPIF>` or `<CSP>`")),
        };
        self.expect(csp, &["NAME", "DESCRIPTION", "VARIABLE", "CONSTRAINT", "PROPERTY"]);
        self.problem.title = self.field(csp, "NAME");
        let parts =
            children(csp, "DESCRIPTION").flat_map(|node| match node.first_element_child() {
                Some(_) => node.children().filter(Node::is_element).collect(),
                None => vec![node],
            });
        let parts: Vec<String> = parts.map(|part| self.text(part)).collect();
        self.problem.description = parts.join("\n\n").trim_end().into();
        children(csp, "VARIABLE").try_for_each(|node| self.variable(node))?;
        if self.problem.variables() == 0 {
            return Err(
                self.at(csp, "the file holds no problem: expected a `<VARIABLE>` inside this")
            );
        }
        children(csp, "CONSTRAINT").try_for_each(|node| self.constraint(node))
    }

    fn position(&mut self, node: Node) -> Option<[f64; 2]> {
        children(node, "PROPERTY").find_map(|property| {
            let text = self.text(property);
            let mut words = words(&text);
            words.next().filter(|word| word.eq_ignore_ascii_case("position"))?;
            let mut number = || words.next()?.parse().ok().filter(|x: &f64| x.is_finite());
            let position = number().zip(number()).map(<[f64; 2]>::from);
            if position.is_none() {
                self.warn(property, "this is ignored: expected `position = (x, y)`");
            }
            position
        })
    }

    fn variable(&mut self, node: Node) -> Result<(), Diagnostic> {
        self.expect(node, &["NAME", "VALUE", "PROPERTY"]);
        let kind = match &*node.attribute("TYPE").unwrap_or("").trim().to_ascii_lowercase() {
            "integer" => Kind::Integer,
            "string" => Kind::Symbol,
            "boolean" => Kind::Boolean,
            _ => return Err(self.at(node, "expected a TYPE of `Integer`, `String` or `Boolean`")),
        };
        let name = self.field(node, "NAME");
        if name.is_empty() {
            return Err(self.at(node, "this variable has no `<NAME>`"));
        } else if self.names.insert(name.clone(), self.problem.variables()).is_some() {
            return Err(
                self.at(node, format!("there is already a variable called {}", quoted(&name)))
            );
        }
        let (mut values, mut seen) = (Vec::new(), rustc_hash::FxHashSet::default());
        for child in children(node, "VALUE") {
            let text = self.text(child);
            let value = match kind {
                Kind::Symbol => Ok(self.problem.intern(&text)),
                Kind::Integer | Kind::Measure(_) => text
                    .replace(crate::base::typography::MINUS_SIGNS, "-")
                    .parse()
                    .map_err(|_| "a whole number of 64 bits"),
                Kind::Boolean => text
                    .to_ascii_lowercase()
                    .parse::<bool>()
                    .map(i64::from)
                    .map_err(|_| "`true` or `false`"),
            };
            let value = value.map_err(|wanted| {
                self.at(child, format!("expected {wanted}, found {}", quoted(&text)))
            })?;
            // Dropping a repeat would shift the rows of every table.
            if !seen.insert(value) {
                return Err(self.at(
                    child,
                    format!("{} has the value {} twice", quoted(&name), quoted(&text)),
                ));
            }
            values.push(value);
        }
        if values.is_empty() && kind == Kind::Boolean {
            values = vec![1, 0];
        } else if values.is_empty() {
            self.warn(node, format!("{} has no values, so there is no solution", quoted(&name)));
        }
        let mut declaration = Declaration::new(name, Vec::new(), Set::from_iter(values), kind);
        declaration.position = self.position(node);
        self.problem.declare(declaration).map(drop).map_err(|message| self.at(node, message))
    }

    fn constraint(&mut self, node: Node) -> Result<(), Diagnostic> {
        self.expect(node, &["CUSTOMNAME", "GIVEN", "ARGS", "TABLE", "PROPERTY"]);
        let variable = |given| {
            let name = self.text(given);
            let unknown =
                || self.at(given, format!("there is no variable called {}", quoted(&name)));
            self.names.get(&name).copied().ok_or_else(unknown)
        };
        let scope = children(node, "GIVEN").map(variable).collect::<Result<Vec<_>, _>>()?;
        if scope.is_empty() {
            self.warn(node, "this constraint is ignored, since it has no `<GIVEN>`");
            return Ok(());
        }
        let name = node.attribute("TYPE").unwrap_or("").trim();
        let (expr, text) = if name.eq_ignore_ascii_case("Custom") {
            (self.custom(node, &scope)?, table_text(&self.problem, &scope))
        } else {
            self.typed(node, name, &scope)?
        };
        let start = self.tidy.origin(node.range().start);
        let mut rule =
            Rule::new(expr, 1 + self.line_ends.partition_point(|&end| end < start), text);
        rule.tag = Tag::of(Some(self.field(node, "CUSTOMNAME")).filter(|name| !name.is_empty()));
        rule.position = self.position(node).map(Box::new);
        self.problem.add_rule(rule).map_err(|message| self.at(node, message))
    }

    fn reserve(&mut self, node: Node, entries: u64) -> Result<(), Diagnostic> {
        self.entries = self.entries.saturating_add(entries);
        if self.entries > limits::CSPIF_ENTRIES {
            return Err(self.at(node, limits::too_many("entries in tables", limits::CSPIF_ENTRIES)));
        }
        Ok(())
    }

    fn custom(&mut self, node: Node, scope: &[VarId]) -> Result<Expr, Diagnostic> {
        let size = table_size(&self.problem, scope);
        self.reserve(node, size.saturating_mul(scope.len() as u64))?;
        let place = children(node, "TABLE").next().unwrap_or(node);
        let cell = |word: &str| match &*word.to_ascii_lowercase() {
            "t" | "true" => Ok(true),
            "f" | "false" => Ok(false),
            _ => Err(self
                .at(place, format!("expected `T` or `F` in this table, found {}", quoted(word)))),
        };
        let cells = words(&self.field(node, "TABLE")).map(cell).collect::<Result<Vec<_>, _>>()?;
        if cells.len() as u64 != size {
            let rest = if (cells.len() as u64) < size { "taken as T" } else { "ignored" };
            self.warn(
                place,
                format!(
                    "this table has {} and needs {size}: the rest are {rest}",
                    counted(cells.len(), "row")
                ),
            );
        }
        let mut cells = cells.into_iter();
        Ok(table(&self.problem, scope, |_| cells.next().unwrap_or(true)))
    }

    fn kind(&mut self, node: Node, name: &str, arguments: &[&str]) -> Result<Type, Diagnostic> {
        let place = children(node, "ARGS").next().unwrap_or(node);
        let numbers: Option<Vec<u32>> = arguments.iter().map(|word| word.parse().ok()).collect();
        let kind = match (&*name.to_ascii_lowercase(), numbers.as_deref()) {
            ("queens", Some(&[distance])) => Type::Queens(distance.into()),
            ("queens", _) => {
                return Err(self.at(
                    place,
                    "expected the distance between the queens, as in `<ARGS>1</ARGS>`",
                ));
            }
            ("crossword", Some(&[i, j])) => Type::Crossword(i.into(), j.into()),
            ("crossword", _) => {
                return Err(
                    self.at(place, "expected the places of two letters, as in `<ARGS>1 3</ARGS>`")
                );
            }
            _ => Type::PLAIN
                .into_iter()
                .find(|kind| kind.name().eq_ignore_ascii_case(name))
                .ok_or_else(|| {
                    let names = Type::PLAIN.map(Type::name).join(", ");
                    self.at(node, format!("{} is not a TYPE of constraint", quoted(name)))
                        .with_help(format!("expected Custom, {names}, Queens or Crossword"))
                })?,
        };
        match kind {
            Type::Queens(0) => self.warn(place, "Queens never holds at a distance of 0"),
            Type::Crossword(0, _) | Type::Crossword(_, 0) => {
                self.warn(place, "letters count from 1; with a 0, Crossword always holds")
            }
            _ if kind.arguments().len() < arguments.len() => {
                return Err(self.at(
                    place,
                    format!("expected `complement` or nothing, found {}", quoted(arguments[0])),
                ));
            }
            _ => {}
        }
        Ok(kind)
    }

    fn typed(
        &mut self,
        node: Node,
        name: &str,
        scope: &[VarId],
    ) -> Result<(Expr, String), Diagnostic> {
        let arguments = self.field(node, "ARGS");
        let arguments: Vec<&str> = words(&arguments).collect();
        let complement =
            arguments.first().is_some_and(|word| word.eq_ignore_ascii_case("complement"));
        let kind = self.kind(node, name, &arguments[usize::from(complement)..])?;
        match kind {
            Type::Crossword(..) if scope.len() != 2 => {
                return Err(self
                    .at(node, format!("Crossword needs two variables, and has {}", scope.len())));
            }
            // Each pair of queens is an expression, which takes the room of many entries.
            Type::Queens(_) if scope.len() > 2 => {
                self.reserve(node, 25 * (scope.len() as u64).pow(2))?
            }
            _ => {}
        }
        let typed = Typed { problem: &self.problem, kind, complement, scope };
        if let Some(expr) = typed.expression() {
            let is_constant =
                matches!(kind, Type::True | Type::False) || kind.arguments().contains(&0);
            let text = if is_constant { typed.text() } else { self.problem.show(&expr) };
            return Ok((expr, text));
        }
        self.reserve(node, table_size(&self.problem, scope).saturating_mul(scope.len() as u64))?;
        let typed = Typed { problem: &self.problem, kind, complement, scope };
        Ok((typed.table().map_err(|message| self.at(node, message))?, typed.text()))
    }
}
