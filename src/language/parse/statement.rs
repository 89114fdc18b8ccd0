//! Declarations, rules with their labels, and objectives.

use super::super::fault::{Fault, Outcome, Span};
use super::super::syntax::{
    Definition, Form, LabelPart, NameId, Node, Statement, Variables, WrittenRule,
};
use super::super::token::{Class, Lexer, character};
use super::Parser;
use crate::problem::model::Sense;

impl Parser<'_> {
    /// `is_declared` settles whether `prefer[1]` or `minimize - 1` starts with a name.
    pub(in super::super) fn statement(
        &mut self,
        is_declared: impl Fn(NameId) -> bool,
    ) -> Outcome<Statement> {
        let statement = if self.eat("let") {
            self.definition()?
        } else if self.eat("var") {
            Statement::Var(self.variables()?)
        } else if let Some(statement) = self.declaration()? {
            statement
        } else {
            let label = self.label()?;
            if self.eat_keyword("minimize", &is_declared) {
                self.goals(Sense::Minimize, &is_declared)?
            } else if self.eat_keyword("maximize", &is_declared) {
                self.goals(Sense::Maximize, &is_declared)?
            } else {
                let is_wish = self.eat_keyword("prefer", &is_declared);
                Statement::Rule(self.rule(label, is_wish)?)
            }
        };
        self.end()?;
        Ok(statement)
    }

    fn definition(&mut self) -> Outcome<Statement> {
        let (name, opening) = (self.name()?, self.next);
        if !self.eat("(") {
            self.expect("=")?;
            return Ok(Statement::Let(name, self.expression()?));
        }
        let parameters = self.separated(Self::name)?;
        self.close(opening, ")")?;
        let mut seen = rustc_hash::FxHashSet::default();
        if let Some(again) = parameters.iter().find(|parameter| !seen.insert(parameter.id)) {
            return Err(Fault::new(&again.span, "this function has that parameter already"));
        }
        self.expect("=")?;
        Ok(Statement::Function(Definition { name, parameters, body: self.expression()? }.into()))
    }

    /// A later goal goes the same way as the one before it, unless it says otherwise.
    fn goals(
        &mut self,
        mut sense: Sense,
        is_declared: &impl Fn(NameId) -> bool,
    ) -> Outcome<Statement> {
        let mut goals = vec![(sense, self.expression()?)];
        while self.at("then") || self.at(",") && self.peek(1) == Class::Fixed("then") {
            self.next += 1 + usize::from(self.at(","));
            if self.eat_keyword("minimize", is_declared) {
                sense = Sense::Minimize;
            } else if self.eat_keyword("maximize", is_declared) {
                sense = Sense::Maximize;
            }
            goals.push((sense, self.expression()?));
        }
        Ok(Statement::Goals(goals))
    }

    /// Takes a word that opens a statement, unless it is used as a name.
    fn eat_keyword(&mut self, word: &str, is_declared: impl Fn(NameId) -> bool) -> bool {
        let is_keyword = self.at_word(word)
            && match self.peek(1) {
                Class::Fixed("not") => self.peek(2) != Class::Fixed("in"),
                Class::Fixed("[" | "-") | Class::End => !is_declared(self.names.intern(word)),
                Class::Fixed(next) => matches!(next, "(" | "{" | "if" | "true" | "false"),
                _ => true,
            };
        self.next += usize::from(is_keyword);
        is_keyword
    }

    fn variables(&mut self) -> Outcome<Variables> {
        let names = self.separated(|parser| {
            let (name, mut dimensions) = (parser.name()?, Vec::new());
            while parser.eat("[") {
                let opening = parser.next - 1;
                dimensions.extend(parser.separated(Self::expression)?);
                parser.close(opening, "]")?;
            }
            Ok((name, dimensions))
        })?;
        self.expect("in")?;
        let domain = self.range()?;
        let mut position = None;
        if self.eat_word("at") {
            if names.len() > 1 {
                let fault = Fault::new(&self.since(self.next - 1), "a place holds one variable");
                return Err(fault.help("declare each on a line of its own"));
            }
            self.expect("(")?;
            let x = self.coordinate()?;
            self.expect(",")?;
            position = Some([x, self.coordinate()?]);
            self.expect(")")?;
        }
        Ok(Variables { names, domain, position })
    }

    fn coordinate(&mut self) -> Outcome<f64> {
        let sign = if self.eat("-") { -1.0 } else { 1.0 };
        let value = match self.peek(0) {
            Class::Integer | Class::Decimal => self.written(self.token(0)).parse::<f64>().ok(),
            _ => None,
        };
        let value = value.filter(|value| value.is_finite());
        let value = value.ok_or_else(|| self.expected("a coordinate, such as 120.5"))?;
        self.next += 1;
        Ok(sign * value)
    }

    fn rule(&mut self, label: Option<Vec<LabelPart>>, is_wish: bool) -> Outcome<WrittenRule> {
        let first = self.next;
        let body = self.expression()?;
        let text = self.one_line(first);
        let weight = |parser: &mut Self| {
            (is_wish && parser.eat_word("weight")).then(|| parser.expression()).transpose()
        };
        let early = weight(self)?;
        let loops = self.loops()?;
        let written = if early.is_some() { early } else { weight(self)? };
        let one = || is_wish.then(|| Node { form: Form::Integer(1), span: body.span.clone() });
        Ok(WrittenRule { label, weight: written.or_else(one), body, text, loops })
    }

    /// The text since a token, without its line breaks and comments.
    fn one_line(&self, first: usize) -> String {
        let mut text = self.written(&self.tokens[first]).to_owned();
        for pair in self.tokens[first..self.next].windows(2) {
            let gap = &self.text[pair[0].span.end..pair[1].span.start];
            let hugs = matches!(pair[0].class, Class::Fixed("(" | "[" | "{"))
                || matches!(pair[1].class, Class::Fixed(")" | "]" | "}"));
            if !(gap.is_empty() || hugs && gap.contains('\n')) {
                text.push(' ');
            }
            text += self.written(&pair[1]);
        }
        text
    }

    fn label(&mut self) -> Outcome<Option<Vec<LabelPart>>> {
        if (self.peek(0), self.peek(1)) != (Class::Text, Class::Fixed(":")) {
            return Ok(None);
        }
        let span = &self.token(0).span;
        self.next += 2;
        let (mut start, end) = (span.start + 1, span.end - 1);
        let (mut parts, mut plain) = (Vec::new(), String::new());
        while let Ok((after, c)) = character(&self.text[start..end]) {
            let rest = &self.text[start..end];
            if rest.starts_with("{{") || rest.starts_with("}}") {
                plain.push(c);
                start += 2;
            } else if rest.starts_with('{') {
                let length = rest.find('}').ok_or_else(|| brace_fault(&(start..start + 1)))?;
                parts.push(LabelPart::Text(std::mem::take(&mut plain)));
                parts.push(LabelPart::Value(self.placeholder(start + 1..start + length)?));
                start += length + 1;
            } else {
                plain.push(c);
                start = end - after.len();
            }
        }
        parts.push(LabelPart::Text(plain));
        Ok(Some(parts))
    }

    fn placeholder(&mut self, span: Span) -> Outcome<Node> {
        let mut tokens = Vec::new();
        (Lexer::new(self.text, span.clone()).statement(&mut tokens))
            .ok_or_else(|| brace_fault(&(span.start - 1..span.end + 1)))?;
        let node = Parser::new(self.text, &tokens, self.names).whole_expression();
        node.map_err(|fault| fault.help(BRACES))
    }
}

const BRACES: &str = "in a label, `{i}` stands for a value, and `{{` for a brace";

fn brace_fault(span: &Span) -> Fault {
    Fault::new(span, "expected a value and then `}`").help(BRACES)
}
