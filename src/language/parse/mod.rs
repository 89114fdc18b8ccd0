//! Turns the tokens of one statement into its syntax tree.

mod declaration;
mod expression;
mod hints;
mod literal;
mod numerals;
mod statement;

pub(super) use numerals::misread;

use super::fault::{Fault, Outcome, Span};
use super::syntax::{Name, Names, Node};
use super::token::{Class, Token};
use crate::base::{limits, quoted};

pub(super) struct Parser<'a> {
    text: &'a str,
    /// The last is [`Class::End`], which is never passed.
    tokens: &'a [Token],
    next: usize,
    depth: usize,
    names: &'a mut Names,
}

impl<'a> Parser<'a> {
    pub(super) fn new(text: &'a str, tokens: &'a [Token], names: &'a mut Names) -> Self {
        Self { text, tokens, next: 0, depth: 0, names }
    }

    /// Reads all the tokens as one expression.
    pub(super) fn whole_expression(&mut self) -> Outcome<Node> {
        let node = self.expression()?;
        self.end()?;
        Ok(node)
    }

    /// The names that a declaration seems to be about, even if it does not parse.
    pub(super) fn declared_names(&mut self) -> Vec<Name> {
        self.next = 0;
        if !(self.eat("let") || self.eat("var") || self.eat_word("data") || self.eat_word("table"))
        {
            return Vec::new();
        }
        let mut names = Vec::new();
        while self.peek(0) != Class::End {
            match self.peek(0) {
                Class::Name if self.at_word("with") && !names.is_empty() => break,
                Class::Name | Class::Quoted => names.extend(self.name().ok()),
                _ => self.next += 1,
            }
        }
        names
    }

    fn token(&self, ahead: usize) -> &'a Token {
        &self.tokens[(self.next + ahead).min(self.tokens.len() - 1)]
    }

    fn peek(&self, ahead: usize) -> Class {
        self.token(ahead).class
    }

    fn written(&self, token: &Token) -> &'a str {
        &self.text[token.span.clone()]
    }

    /// The span from a token to the last one that was taken.
    fn since(&self, first: usize) -> Span {
        self.tokens[first].span.start..self.tokens[self.next - 1].span.end
    }

    fn at(&self, fixed: &str) -> bool {
        matches!(self.peek(0), Class::Fixed(found) if found == fixed)
    }

    fn eat(&mut self, fixed: &str) -> bool {
        let found = self.at(fixed);
        self.next += usize::from(found);
        found
    }

    fn at_word(&self, word: &str) -> bool {
        self.peek(0) == Class::Name && self.written(self.token(0)) == word
    }

    /// Takes a keyword that is not reserved.
    fn eat_word(&mut self, word: &str) -> bool {
        let found = self.at_word(word);
        self.next += usize::from(found);
        found
    }

    fn expect(&mut self, fixed: &str) -> Outcome<()> {
        if self.eat(fixed) { Ok(()) } else { Err(self.expected(&format!("`{fixed}`"))) }
    }

    /// Takes the bracket that closes the token `opening`.
    fn close(&mut self, opening: usize, closing: &str) -> Outcome<()> {
        if self.eat(closing) {
            return Ok(());
        }
        let gap = self.tokens[self.next - 1].span.end..self.token(0).span.start;
        let is_bracket = |token: &&Token| token.class == self.tokens[opening].class;
        let is_closing = |token: &&Token| self.written(token) == closing;
        let rest = &self.tokens[self.next..];
        let is_closed =
            rest.iter().filter(is_closing).count() > rest.iter().filter(is_bracket).count();
        if self.peek(0) == Class::End || (self.text[gap].contains('\n') && !is_closed) {
            let fault = Fault::new(&self.tokens[opening].span, "this bracket is never closed");
            return Err(fault.help(format!("add a `{closing}`")));
        }
        Err(self.expected(&format!("`,` or `{closing}`")))
    }

    fn end(&self) -> Outcome<()> {
        match self.peek(0) {
            Class::End => Ok(()),
            _ => Err(self.expected("an operator or the end of the line")),
        }
    }

    fn expected(&self, what: &str) -> Fault {
        let token = self.token(0);
        let written = self.written(token);
        let message = match token.class {
            Class::End => format!("expected {what}, but the statement ends here"),
            Class::Stray if written.starts_with(['"', '`']) => "this quote is never closed".into(),
            _ => format!("expected {what}, found {}", quoted(written)),
        };
        Fault::new(&token.span, message).perhaps(self.hint())
    }

    fn name(&mut self) -> Outcome<Name> {
        let token = self.token(0);
        let written = self.written(token);
        let id = match token.class {
            Class::Name => self.names.intern(written),
            Class::Quoted => self.names.intern(&written[1..written.len() - 1].replace("``", "`")),
            Class::Fixed(word) if word.starts_with(char::is_alphabetic) => {
                let help =
                    format!("the word is reserved; as a name, put it in backticks: `{word}`");
                return Err(self.expected("a name").help(help));
            }
            _ => return Err(self.expected("a name")),
        };
        self.next += 1;
        Ok(Name { id, span: token.span.clone() })
    }

    /// One or more, with commas between them.
    fn separated<T>(&mut self, mut item: impl FnMut(&mut Self) -> Outcome<T>) -> Outcome<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.eat(",") {
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// Every recursion passes through here, which bounds both the stack and the tree.
    fn nested<T>(&mut self, inner: impl FnOnce(&mut Self) -> Outcome<T>) -> Outcome<T> {
        if self.depth >= limits::NESTING {
            return Err(Fault::too_deep(&self.token(0).span));
        }
        self.depth += 1;
        let result = inner(self);
        self.depth -= 1;
        result
    }
}
