//! The literals, names and annotations of FlatZinc.

use std::rc::Rc;

use nom::branch::alt;
use nom::bytes::complete::{is_not, tag, take_while, take_while1};
use nom::character::complete::{anychar, char, digit1, hex_digit1, oct_digit1, one_of};
use nom::combinator::{opt, recognize};
use nom::multi::many0_count;
use nom::sequence::preceded;
use nom::{IResult, Parser};
use rustc_hash::FxHashMap;

use crate::base::{Block, Diagnostic, limits, quoted};
use crate::problem::model::{Ranges, VarId};

pub(super) type Outcome<T> = Result<T, Diagnostic>;

#[derive(Clone, Debug)]
pub(super) enum Term<'a> {
    Integer(i64),
    /// With its sign.
    Infinity(i64),
    Boolean(bool),
    Set(Rc<Ranges>),
    /// By its place among the file's variables.
    Variable(VarId),
    Array(Rc<[Term<'a>]>),
    /// These three stand only in annotations.
    Call(&'a str, Rc<[Term<'a>]>),
    Text(&'a str),
    /// With its value, unless it is a range.
    Float(Option<f64>),
}

/// A name with its arguments.
type Annotation<'a> = (&'a str, Rc<[Term<'a>]>);

pub(super) struct Cursor<'a> {
    pub(super) block: &'a Block,
    /// It never starts with a blank or a comment.
    pub(super) rest: &'a str,
    pub(super) names: FxHashMap<&'a str, Term<'a>>,
}

type Lexed<'a, T> = IResult<&'a str, T, ()>;

fn identifier(input: &str) -> Lexed<'_, &str> {
    let (rest, word) = take_while1(|c: char| c.is_ascii_alphanumeric() || c == '_').parse(input)?;
    if word.as_bytes()[0].is_ascii_digit() { Err(nom::Err::Error(())) } else { Ok((rest, word)) }
}

/// The digits of an integer, with their radix.
fn digits(input: &str) -> Lexed<'_, (&str, u32)> {
    let (hex, octal) = (preceded(tag("0x"), hex_digit1), preceded(tag("0o"), oct_digit1));
    alt((hex.map(|it| (it, 16)), octal.map(|it| (it, 8)), digit1.map(|it| (it, 10)))).parse(input)
}

/// What makes a float of the digits before it.
fn fraction(input: &str) -> Lexed<'_, &str> {
    let exponent = || (one_of("eE"), opt(one_of("+-")), digit1);
    alt((recognize((char('.'), digit1, opt(exponent()))), recognize(exponent()))).parse(input)
}

fn string(input: &str) -> Lexed<'_, &str> {
    let inside = recognize(many0_count(alt((is_not("\"\\\n"), recognize((char('\\'), anychar))))));
    (char('"'), inside, char('"')).map(|(_, text, _)| text).parse(input)
}

impl<'a> Cursor<'a> {
    pub(super) fn new(block: &'a Block) -> Self {
        let mut cursor = Self { block, rest: "", names: FxHashMap::default() };
        cursor.advance(&block.text);
        cursor
    }

    pub(super) fn advance(&mut self, rest: &'a str) {
        self.rest = rest.trim_ascii_start();
        while self.rest.starts_with('%') {
            let comment: Lexed<'_, _> = take_while(|c| c != '\n').parse(self.rest);
            self.rest = comment.map_or("", |(rest, _)| rest.trim_ascii_start());
        }
    }

    /// What has been read since `start` was the rest.
    pub(super) fn since(&self, start: &'a str) -> &'a str {
        start[..start.len() - self.rest.len()].trim_end()
    }

    pub(super) fn expected(&self, what: &str) -> Diagnostic {
        let Some(first) = self.rest.chars().next() else {
            let text = self.block.text.trim_end();
            return self
                .block
                .at(&text[text.len()..], format!("expected {what}, but the file ends here"));
        };
        let found = identifier(self.rest).map_or(&self.rest[..first.len_utf8()], |(_, word)| word);
        self.block.at(found, format!("expected {what}, found {}", quoted(found)))
    }

    pub(super) fn eat(&mut self, sign: &str) -> bool {
        self.rest.strip_prefix(sign).map(|rest| self.advance(rest)).is_some()
    }

    pub(super) fn expect(&mut self, sign: &str) -> Outcome<()> {
        if self.eat(sign) { Ok(()) } else { Err(self.expected(&format!("`{sign}`"))) }
    }

    pub(super) fn eat_word(&mut self, keyword: &str) -> bool {
        identifier(self.rest).is_ok_and(|(_, word)| word == keyword) && self.eat(keyword)
    }

    pub(super) fn name(&mut self) -> Outcome<&'a str> {
        let (rest, name) = identifier(self.rest).map_err(|_| self.expected("a name"))?;
        self.advance(rest);
        Ok(name)
    }

    fn number(&mut self) -> Outcome<Term<'a>> {
        let start = self.rest;
        let unsigned = start.strip_prefix(['-', '+']).unwrap_or(start);
        let sign = if start.starts_with('-') { -1 } else { 1 };
        if let Ok((rest, "infinity")) = identifier(unsigned) {
            self.advance(rest);
            return Ok(Term::Infinity(sign));
        }
        let (rest, (digits, radix)) = digits(unsigned).map_err(|_| self.expected("a value"))?;
        if let Ok((rest, _)) = fraction(rest) {
            self.advance(rest);
            return Ok(Term::Float(start[..start.len() - rest.len()].parse().ok()));
        }
        self.advance(rest);
        let value = i128::from_str_radix(digits, radix)
            .ok()
            .and_then(|value| i64::try_from(i128::from(sign) * value).ok());
        value
            .map(Term::Integer)
            .ok_or_else(|| self.block.at(self.since(start), "this number does not fit in 64 bits"))
    }

    /// The terms up to a closing bracket.
    pub(super) fn list(
        &mut self,
        closing: &str,
        depth: usize,
        is_annotation: bool,
    ) -> Outcome<Vec<Term<'a>>> {
        let mut terms = Vec::new();
        while !self.eat(closing) {
            terms.push(self.term(depth + 1, is_annotation)?);
            if !self.eat(",") && !self.rest.starts_with(closing) {
                return Err(self.expected(&format!("`,` or `{closing}`")));
            }
        }
        Ok(terms)
    }

    /// MiniZinc writes a set without an end as in `-infinity..0 union {2, 4}`.
    pub(super) fn term(&mut self, depth: usize, is_annotation: bool) -> Outcome<Term<'a>> {
        let first = self.operand(depth, is_annotation)?;
        let mut runs = match &first {
            Term::Set(set) if self.rest.starts_with("union") => set.runs().to_vec(),
            _ => return Ok(first),
        };
        while self.eat_word("union") {
            let start = self.rest;
            let Term::Set(set) = self.operand(depth, is_annotation)? else {
                return Err(self.block.at(self.since(start), "expected a set of integers"));
            };
            runs.extend(set.runs());
        }
        Ok(Term::Set(Rc::new(runs.into_iter().collect())))
    }

    fn operand(&mut self, depth: usize, is_annotation: bool) -> Outcome<Term<'a>> {
        let start = self.rest;
        if depth > limits::NESTING {
            return Err(self
                .block
                .at(&start[..0], limits::too_many("levels of nesting", limits::NESTING as u64)));
        }
        let term = if let Ok((rest, name)) = identifier(start)
            && (name != "infinity" || self.names.contains_key(name))
        {
            self.advance(rest);
            self.named(name, depth, is_annotation)?
        } else if self.eat("[") {
            Term::Array(self.list("]", depth, is_annotation)?.into())
        } else if self.eat("{") {
            let members = self.list("}", depth, is_annotation)?;
            let values = members
                .iter()
                .map(|member| if let Term::Integer(value) = member { Some(*value) } else { None });
            match values.collect::<Option<Ranges>>() {
                Some(values) => Term::Set(values.into()),
                None if is_annotation => Term::Float(None),
                None => return Err(self.block.at(self.since(start), "expected a set of integers")),
            }
        } else if is_annotation && let Ok((rest, text)) = string(start) {
            self.advance(rest);
            Term::Text(text)
        } else {
            let end = |term| match term {
                Term::Integer(value) => Some(value),
                Term::Infinity(sign) => Some(sign * i64::MAX),
                _ => None,
            };
            match (self.number()?, self.eat("..")) {
                (number, false) => number,
                (low, true) => {
                    end(low).zip(end(self.number()?)).map_or(Term::Float(None), |(low, high)| {
                        Term::Set(Ranges::between(low, high).into())
                    })
                }
            }
        };
        match term {
            Term::Float(_) if !is_annotation => Err(no_floats(self.block, self.since(start))),
            term => Ok(term),
        }
    }

    fn named(&mut self, name: &'a str, depth: usize, is_annotation: bool) -> Outcome<Term<'a>> {
        if is_annotation && self.eat("(") {
            return Ok(Term::Call(name, self.list(")", depth, true)?.into()));
        }
        let start = self.rest;
        match (self.names.get(name).cloned(), name) {
            (Some(Term::Array(items)), _) if self.eat("[") => {
                let place = match self.number()? {
                    Term::Integer(index @ 1..) => usize::try_from(index - 1).ok(),
                    _ => None,
                };
                self.expect("]")?;
                let message = || format!("expected an index from 1 to {}", items.len());
                place
                    .and_then(|place| items.get(place))
                    .cloned()
                    .ok_or_else(|| self.block.at(self.since(start), message()))
            }
            (Some(term), _) => Ok(term),
            (None, "true" | "false") => Ok(Term::Boolean(name == "true")),
            (None, _) if is_annotation => Ok(Term::Call(name, Rc::default())),
            (None, _) => Err(self.block.at(name, format!("unknown name {}", quoted(name)))),
        }
    }

    pub(super) fn annotations(&mut self) -> Outcome<Vec<Annotation<'a>>> {
        let mut annotations = Vec::new();
        while self.eat("::") {
            if let Term::Call(name, arguments) = self.term(0, true)? {
                annotations.push((name, arguments));
            }
        }
        Ok(annotations)
    }
}

pub(super) fn no_floats(block: &Block, text: &str) -> Diagnostic {
    (block.at(text, format!("floats are not supported, and {} needs them", quoted(text))))
        .with_help("arcwise solves over integers and Booleans; use a smaller unit for fractions")
}
