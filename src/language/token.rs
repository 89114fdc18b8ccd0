//! Cuts a model into statements, and each statement into tokens.

use nom::branch::alt;
use nom::bytes::complete::{is_not, tag, take_till, take_while};
use nom::character::complete::{anychar, char, digit1, none_of, one_of, satisfy};
use nom::combinator::{consumed, map_opt, opt, recognize, value};
use nom::multi::many0_count;
use nom::sequence::preceded;
use nom::{IResult, Parser};

use super::fault::Span;
use crate::base::limits;
use crate::problem::model::names::{continues_name, starts_name};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Class {
    Name,
    /// A name in backticks, which is never a keyword.
    Quoted,
    Integer,
    Decimal,
    Text,
    /// A reserved word or a sign, in its plain spelling.
    Fixed(&'static str),
    /// Something that the language lacks.
    Stray,
    End,
}

#[derive(Clone, Debug)]
pub(super) struct Token {
    pub(super) class: Class,
    pub(super) span: Span,
}

/// Each spelling with its meaning; a longer one comes before its prefix.
#[rustfmt::skip]
const SIGNS: [(&str, &str); 27] = [
    ("[", "["), ("]", "]"), (",", ","), ("(", "("), (")", ")"), ("{", "{"), ("}", "}"),
    ("+", "+"), ("-", "-"), ("*", "*"), ("..", ".."), (":", ":"), ("==", "="), ("=", "="),
    ("!=", "!="), ("<=", "<="), (">=", ">="), ("<", "<"), (">", ">"),
    ("≠", "!="), ("≤", "<="), ("≥", ">="), ("−", "-"), ("–", "-"), ("×", "*"), ("/", "/"), (".", "."),
];

/// Operators of other languages, taken whole so that a hint can name the right one.
const FOREIGN: [&str; 17] = [
    "<=>", "<->", "=>", "->", "=<", "<>", "&&", "||", "/\\", "\\/", "//", "**", ":=", "...", "===",
    "!==", "/=",
];

type Lexed<'a, T> = IResult<&'a str, T, ()>;

fn blanks(input: &str) -> Lexed<'_, ()> {
    let spaces = take_while(|c: char| c != '\n' && (c.is_whitespace() || c == '\u{200B}'));
    value((), (spaces, opt((char('#'), take_till(|c| c == '\n'))))).parse(input)
}

fn word(input: &str) -> Lexed<'_, Class> {
    let classify = |word: &str| {
        let reserved = crate::problem::model::names::RESERVED.iter().find(|&&other| other == word);
        reserved.map_or(Class::Name, |word| Class::Fixed(word))
    };
    recognize((satisfy(starts_name), take_while(continues_name))).map(classify).parse(input)
}

fn number(input: &str) -> Lexed<'_, Class> {
    let whole = (digit1, many0_count((char('_'), digit1)));
    let classify = |(_, part): (_, Option<_>)| part.map_or(Class::Integer, |_| Class::Decimal);
    (whole, opt((char('.'), digit1))).map(classify).parse(input)
}

fn quotation(input: &str) -> Lexed<'_, Class> {
    let text = many0_count(alt((is_not("\"\\\n"), recognize((char('\\'), none_of("\n"))))));
    let name = many0_count(alt((is_not("`\n"), tag("``"))));
    alt((
        value(Class::Text, (char('"'), text, char('"'))),
        value(Class::Quoted, (char('`'), name, char('`'))),
        value(Class::Stray, (satisfy(|c| c == '"' || c == '`'), take_till(|c| c == '\n'))),
    ))
    .parse(input)
}

fn sign(input: &str) -> Lexed<'_, Class> {
    let foreign = FOREIGN.iter().map(|&spelling| (spelling, Class::Stray));
    let own = SIGNS.iter().map(|&(spelling, meaning)| (spelling, Class::Fixed(meaning)));
    let (rest, first) = map_opt(anychar, |c| (c != '\n').then_some(c)).parse(input)?;
    let mut candidates = foreign.chain(own).filter(|(spelling, _)| spelling.starts_with(first));
    let found =
        candidates.find_map(|(spelling, class)| Some((input.strip_prefix(spelling)?, class)));
    Ok(found.unwrap_or((rest, Class::Stray)))
}

pub(super) struct Lexer<'a> {
    /// Ends where reading is to stop, but starts with the file, so that spans are the file's.
    text: &'a str,
    offset: usize,
    line: usize,
}

impl<'a> Lexer<'a> {
    pub(super) fn new(text: &'a str, span: Span) -> Self {
        Self { text: &text[..span.end], offset: span.start, line: 1 }
    }

    /// Puts the next statement in `tokens`, closed by [`Class::End`], and gives its first line.
    /// One that passes the limit on tokens is cut short there, and is the last.
    pub(super) fn statement(&mut self, tokens: &mut Vec<Token>) -> Option<usize> {
        tokens.clear();
        let (mut open, mut first_line) = (0usize, self.line);
        let mut is_taken_up = false;
        loop {
            let (input, ()) = blanks(&self.text[self.offset..]).ok()?;
            let start = self.text.len() - input.len();
            let Ok((rest, class)) = alt((word, number, quotation, sign)).parse(input) else {
                self.offset = self.text.len().min(start + 1);
                self.line += 1;
                let is_whole = tokens.last().is_some_and(|last| open == 0 && !continues(last));
                if input.is_empty() {
                    break;
                }
                if is_whole && !is_taken_up {
                    is_taken_up = takes_up(&self.text[self.offset..], &tokens[0]);
                    if !is_taken_up {
                        break;
                    }
                }
                continue;
            };
            is_taken_up = false;
            match class {
                // No statement holds these, so a bracket left open need not spoil what follows.
                Class::Fixed("let" | "var") if !tokens.is_empty() && self.starts_line(start) => {
                    break;
                }
                Class::Fixed("(" | "[" | "{") => open += 1,
                Class::Fixed(")" | "]" | "}") => open = open.saturating_sub(1),
                _ => {}
            }
            if tokens.is_empty() {
                first_line = self.line;
            }
            self.offset = self.text.len() - rest.len();
            tokens.push(Token { class, span: start..self.offset });
            if tokens.len() as u64 > limits::PIECES {
                self.offset = self.text.len();
                break;
            }
        }
        let end = tokens.last()?.span.end;
        tokens.push(Token { class: Class::End, span: end..end });
        Some(first_line)
    }

    fn starts_line(&self, offset: usize) -> bool {
        self.text[..offset].trim_end_matches([' ', '\t']).ends_with('\n')
    }
}

/// Whether a line that ends in this token goes on.
fn continues(token: &Token) -> bool {
    matches!(token.class, Class::Fixed(text) if !matches!(text, ")" | "]" | "}" | "true" | "false"))
}

/// Whether the next line that holds anything opens as no statement can, and so continues the one
/// that began with `first`.
fn takes_up(mut input: &str, first: &Token) -> bool {
    while let Ok((rest, _)) = (blanks, char('\n')).parse(input) {
        input = rest;
    }
    let token = |input| preceded(blanks, consumed(alt((word, number, sign)))).parse(input).ok();
    let Some((rest, (written, class))) = token(input) else { return false };
    let second = token(rest).map(|(_, (_, class))| class);
    match class {
        // A declaration is never repeated, so this is a loop in the style of another language.
        Class::Fixed("for") => !matches!(first.class, Class::Fixed("let" | "var")),
        Class::Fixed("not") => second == Some(Class::Fixed("in")),
        Class::Fixed("let" | "var" | "if" | "true" | "false" | "-") => false,
        Class::Fixed(text) => !matches!(text, "(" | "[" | "{" | ")" | "]" | "}"),
        _ if written == "weight" => {
            matches!(second, Some(Class::Integer | Class::Decimal | Class::Name))
        }
        _ => matches!(written, "with" | "order") && second == Some(Class::Name),
    }
}

/// The first character of some quoted text, or the one that its first escape stands for, and the rest.
pub(super) fn character(written: &str) -> Lexed<'_, char> {
    let escape = alt((one_of("\"\\{}"), value('\n', char('n')), value('\t', char('t'))));
    alt((preceded(char('\\'), escape), anychar)).parse(written)
}

/// The text between double quotes, without its escapes.
pub(super) fn unescaped(written: &str) -> String {
    nom::combinator::iterator(written, character).collect()
}
