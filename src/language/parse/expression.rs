//! Expressions, from the loosest operator to the tightest.

use super::super::fault::{Fault, Outcome};
use super::super::syntax::{Connective, Factor, Form, Items, Loop, Name, Node, Pattern};
use super::super::token::{Class, unescaped};
use super::Parser;
use crate::base::limits;
use crate::problem::model::Comparison;
use crate::problem::model::names::starts_name;

const CONNECTIVES: [(&str, Connective); 5] = [
    ("iff", Connective::Iff),
    ("implies", Connective::Implies),
    ("or", Connective::Or),
    ("xor", Connective::Xor),
    ("and", Connective::And),
];

impl Parser<'_> {
    pub(super) fn expression(&mut self) -> Outcome<Node> {
        self.logic(0)
    }

    fn node(&self, first: usize, form: Form) -> Node {
        Node { form, span: self.since(first) }
    }

    fn logic(&mut self, level: usize) -> Outcome<Node> {
        let Some(&(word, connective)) = CONNECTIVES.get(level) else { return self.negation() };
        let first = self.next;
        let node = self.logic(level + 1)?;
        if !self.at(word) {
            return Ok(node);
        }
        let mut operands = vec![node];
        while self.eat(word) {
            operands.push(self.logic(level + 1)?);
        }
        Ok(self.node(first, Form::Logic(connective, operands)))
    }

    fn negation(&mut self) -> Outcome<Node> {
        let first = self.next;
        if !self.eat("not") {
            return self.comparison();
        }
        let inner = self.nested(Self::negation)?;
        Ok(self.node(first, Form::Not(Box::new(inner))))
    }

    fn comparison(&mut self) -> Outcome<Node> {
        let first = self.next;
        let left = self.range()?;
        let is_negated = self.at("not") && self.peek(1) == Class::Fixed("in");
        self.next += usize::from(is_negated);
        if self.eat("in") {
            let pair = Box::new([left, self.range()?]);
            return Ok(
                self.node(first, if is_negated { Form::NotIn(pair) } else { Form::In(pair) })
            );
        }
        let mut links: Vec<(Comparison, Node)> = Vec::new();
        while let Some(comparison) = self.comparison_sign() {
            let chained = links.last().map(|(before, _)| [*before, comparison]);
            if chained.is_some_and(|pair| pair.contains(&Comparison::NotEqual)) {
                let help = "write `all_different(a, b, c)`, or `a != b and b != c`";
                return Err(Fault::new(&self.token(0).span, "`!=` does not chain").help(help));
            }
            self.next += 1;
            links.push((comparison, self.range()?));
        }
        if links.is_empty() {
            return Ok(left);
        }
        Ok(self.node(first, Form::Compare(Box::new(left), links)))
    }

    fn comparison_sign(&self) -> Option<Comparison> {
        Some(match self.peek(0) {
            Class::Fixed("=") => Comparison::Equal,
            Class::Fixed("!=") => Comparison::NotEqual,
            Class::Fixed("<") => Comparison::Less,
            Class::Fixed("<=") => Comparison::LessOrEqual,
            Class::Fixed(">") => Comparison::Greater,
            Class::Fixed(">=") => Comparison::GreaterOrEqual,
            _ => return None,
        })
    }

    pub(super) fn range(&mut self) -> Outcome<Node> {
        let first = self.next;
        let low = self.sum()?;
        if !self.eat("..") {
            return Ok(low);
        }
        let mut parts = vec![low, self.sum()?];
        if self.eat_word("by") {
            parts.push(self.sum()?);
        }
        Ok(self.node(first, Form::Range(parts)))
    }

    fn sum(&mut self) -> Outcome<Node> {
        let first = self.next;
        let node = self.product()?;
        if !(self.at("+") || self.at("-")) {
            return Ok(node);
        }
        let mut terms = vec![(1, node)];
        while self.at("+") || self.at("-") {
            let sign = if self.at("+") { 1 } else { -1 };
            self.next += 1;
            terms.push((sign, self.product()?));
        }
        Ok(self.node(first, Form::Sum(terms)))
    }

    fn product(&mut self) -> Outcome<Node> {
        let first = self.next;
        let node = self.signed()?;
        let mut factors = Vec::new();
        loop {
            let factor = match self.peek(0) {
                Class::Fixed("*") => Factor::Times,
                Class::Fixed("/") => Factor::Over,
                Class::Fixed("div") => Factor::Div,
                Class::Fixed("mod") => Factor::Mod,
                _ if factors.is_empty() => return Ok(node),
                _ => return Ok(self.node(first, Form::Product(Box::new(node), factors))),
            };
            self.next += 1;
            factors.push((factor, self.signed()?));
        }
    }

    fn signed(&mut self) -> Outcome<Node> {
        let first = self.next;
        if self.eat("-") {
            let inner = self.nested(Self::signed)?;
            return Ok(self.node(first, Form::Sum(vec![(-1, inner)])));
        }
        let atom = self.atom()?;
        self.indexed(first, atom)
    }

    fn indexed(&mut self, first: usize, base: Node) -> Outcome<Node> {
        let mut indices = Vec::new();
        while self.eat("[") {
            let opening = self.next - 1;
            let more = self.nested(|parser| parser.separated(Self::index))?;
            self.close(opening, "]")?;
            // `m[i][j]` is `m[i, j]`, but what follows a slice indexes the slice.
            let is_slice = more.iter().any(|index| matches!(index.form, Form::Whole));
            indices.extend(more);
            if is_slice {
                let slice = self.node(first, Form::Index(Box::new(base), indices));
                return self.nested(|parser| parser.indexed(first, slice));
            }
        }
        let base = if indices.is_empty() {
            base
        } else {
            self.node(first, Form::Index(Box::new(base), indices))
        };
        if !(self.at(".") && self.is_word(1)) {
            return Ok(base);
        }
        self.next += 1;
        let column = match self.peek(0) {
            // A column may be headed `In` or `For`.
            Class::Fixed(word) => {
                self.next += 1;
                Name { id: self.names.intern(word), span: self.since(self.next - 1) }
            }
            _ => self.name()?,
        };
        let field = self.node(first, Form::Field(Box::new(base), column));
        self.nested(|parser| parser.indexed(first, field))
    }

    fn is_word(&self, ahead: usize) -> bool {
        self.peek(ahead) == Class::Quoted
            || self.written(self.token(ahead)).starts_with(starts_name)
    }

    fn index(&mut self) -> Outcome<Node> {
        if self.eat("*") { Ok(self.node(self.next - 1, Form::Whole)) } else { self.expression() }
    }

    fn atom(&mut self) -> Outcome<Node> {
        let (first, token) = (self.next, self.token(0));
        let written = self.written(token);
        let form = match token.class {
            Class::Name | Class::Quoted => return self.name_or_call(),
            Class::Fixed("if") => return self.nested(Self::conditional),
            Class::Fixed("(") => return self.parenthesised(),
            Class::Fixed(opening @ ("[" | "{")) => {
                let form = match opening {
                    "[" => Form::List(self.items("]")?),
                    _ => Form::Set(self.items("}")?),
                };
                return Ok(self.node(first, form));
            }
            Class::Integer | Class::Decimal => {
                let form = self.literal()?;
                return Ok(self.node(first, form));
            }
            Class::Text => Form::Text(unescaped(&written[1..written.len() - 1])),
            Class::Fixed(word @ ("true" | "false")) => Form::Boolean(word == "true"),
            Class::Fixed("not") => {
                return Err(self.expected("a value").help("put it in brackets: `(not b)`"));
            }
            _ => return Err(self.expected("a value")),
        };
        self.next += 1;
        Ok(self.node(first, form))
    }

    fn name_or_call(&mut self) -> Outcome<Node> {
        let first = self.next;
        let name = self.name()?;
        if !self.at("(") {
            return Ok(self.node(first, Form::Name(name.id)));
        }
        let items = self.items(")")?;
        if self.at("(") {
            let help = "write `all(x[i] > 0 for i in 1..n)`, or the same with `any` or `sum`";
            return Err(self.expected("an operator").help(help));
        }
        let arguments = if items.loops.is_empty() {
            items.nodes
        } else {
            let span = self.tokens[first + 2].span.start..self.tokens[self.next - 2].span.end;
            vec![Node { form: Form::List(items), span }]
        };
        Ok(self.node(first, Form::Call(name, arguments)))
    }

    fn parenthesised(&mut self) -> Outcome<Node> {
        let first = self.next;
        let mut items = self.items(")")?;
        if !items.loops.is_empty() {
            return Ok(self.node(first, Form::List(items)));
        }
        match items.nodes.pop() {
            Some(only) if items.nodes.is_empty() => Ok(self.node(first, only.form)),
            _ => Err(Fault::new(&self.since(first), "expected one value in these brackets")
                .help("a list stands in square brackets: `[a, b]`")),
        }
    }

    fn conditional(&mut self) -> Outcome<Node> {
        let first = self.next;
        self.expect("if")?;
        let condition = self.expression()?;
        if first == 0 && self.peek(0) == Class::End {
            let help = "an `if` that filters a repetition stays on the line of its `for`";
            return Err(self.expected("`then`").help(help));
        }
        self.expect("then")?;
        let chosen = self.expression()?;
        let help = "without an `else`, write `condition implies rule`";
        self.expect("else").map_err(|fault| fault.help(help))?;
        let parts = Box::new([condition, chosen, self.expression()?]);
        Ok(self.node(first, Form::If(parts)))
    }

    /// From an opening bracket to its closing one. A last comma is allowed.
    fn items(&mut self, closing: &str) -> Outcome<Items> {
        self.nested(|parser| {
            let opening = parser.next;
            parser.next += 1;
            let mut items = Items { nodes: Vec::new(), loops: Vec::new() };
            while !parser.at(closing) && parser.peek(0) != Class::End {
                items.nodes.push(parser.expression()?);
                if items.nodes.len() == 1 {
                    items.loops = parser.loops()?;
                }
                if !items.loops.is_empty() || !parser.eat(",") {
                    break;
                }
            }
            parser.close(opening, closing)?;
            Ok(items)
        })
    }

    /// A repetition, if one follows.
    pub(super) fn loops(&mut self) -> Outcome<Vec<Loop>> {
        let (mut loops, mut bound) = (Vec::new(), rustc_hash::FxHashSet::default());
        while self.eat("for") || (!loops.is_empty() && self.eat(",")) {
            if self.depth + loops.len() >= limits::NESTING {
                return Err(Fault::too_deep(&self.token(0).span));
            }
            let pattern = self.pattern()?;
            if self.at(",") {
                return Err(self.expected("`in`").help(
                    "to unpack each item, write `for [a, b] in xs`; for every combination, \
                     `for a in xs, b in xs`",
                ));
            }
            self.expect("in")?;
            let first = self.next;
            // Each loop runs inside those before it.
            self.depth += loops.len();
            let source = self.range()?;
            let mut used = self.tokens[first..self.next].iter();
            let is_fixed = !used.any(|token| bound.contains(self.written(token).trim_matches('`')));
            let filter = if self.eat("if") { Some(self.expression()?) } else { None };
            self.depth -= loops.len();
            let mut names = Vec::new();
            pattern.names(&mut names);
            for name in names {
                let text = self.text[name.span.clone()].trim_matches('`');
                if !bound.insert(text) && text != "_" {
                    return Err(Fault::new(&name.span, "this repetition uses that name already"));
                }
            }
            loops.push(Loop { pattern, source, filter, is_fixed });
        }
        Ok(loops)
    }

    fn pattern(&mut self) -> Outcome<Pattern> {
        let first = self.next;
        if self.at("(") {
            return Err(self
                .expected("a name")
                .help("a list is unpacked as in `for [a, b] in pairs`"));
        }
        if !self.eat("[") {
            return self.name().map(Pattern::Name);
        }
        let parts = self.nested(|parser| parser.separated(Self::pattern))?;
        self.close(first, "]")?;
        Ok(Pattern::List(parts, self.since(first)))
    }
}
