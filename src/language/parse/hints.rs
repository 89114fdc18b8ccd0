//! Guesses what was meant where parsing stopped, mostly from the habits of other languages.

use super::super::fault::{ONE_OBJECTIVE, suggestion};
use super::super::token::Class;
use super::Parser;
use super::numerals::THOUSANDS;

const REPETITION: &str = "a repetition follows its rule, as in `x[i] > 0 for i in 1..n`";

impl Parser<'_> {
    pub(super) fn hint(&self) -> Option<String> {
        let found = self.written(self.token(0));
        let by_place = || self.hint_for_place().map(str::to_owned);
        (self.hint_for_number().or(hint_for_token(found)).map(str::to_owned))
            .or_else(|| self.hint_for_opening())
            .or_else(by_place)
    }

    /// For a sign between two numbers, without spaces.
    fn hint_for_number(&self) -> Option<&'static str> {
        let [before, sign, after] = self.tokens.get(self.next.checked_sub(1)?..self.next + 2)?
        else {
            return None;
        };
        let is_joined = self.is_joined() && sign.span.end == after.span.start;
        if !is_joined || [before.class, after.class] != [Class::Integer; 2] {
            return None;
        }
        Some(match (self.written(sign), after.span.len()) {
            (",", 3) => THOUSANDS,
            _ => return None,
        })
    }

    /// For a statement whose first word was taken as a name, and was not meant as one.
    fn hint_for_opening(&self) -> Option<String> {
        let first = self.written(&self.tokens[0]);
        Some(match first {
            "for" | "forall" | "foreach" => REPETITION.into(),
            _ if self.next != 1 || self.tokens[0].class != Class::Name => return None,
            "constraint" | "require" | "assert" => "a rule needs no keyword before it".into(),
            "int" | "const" | "param" => "write `let n = 8`, or `var x in 1..9`".into(),
            "solve" => "a model needs no `solve`; an objective is `minimize x`".into(),
            _ => suggestion(
                first,
                [
                    "var", "let", "data", "table", "show", "include", "prefer", "minimize",
                    "maximize",
                ],
            )?,
        })
    }

    fn hint_for_place(&self) -> Option<&'static str> {
        let before = self.next.checked_sub(1).map(|index| self.tokens[index].class);
        let is_declaration = self.tokens[0].class == Class::Fixed("var");
        let is_labelled = self.tokens[1].class == Class::Fixed(":");
        let opening = self.tokens.get(if is_labelled { 2 } else { 0 }).map(|it| self.written(it));
        let (is_objective, is_outermost) =
            (matches!(opening, Some("minimize" | "maximize")), self.depth == 0);
        Some(match (before, self.peek(0)) {
            (_, Class::Fixed(",")) if is_objective && is_outermost => ONE_OBJECTIVE,
            (_, Class::Fixed("for")) if is_objective && is_outermost => {
                "add the values up, as in `minimize sum(x[i] for i in 1..n)`"
            }
            (
                Some(
                    Class::Name
                    | Class::Quoted
                    | Class::Integer
                    | Class::Text
                    | Class::Fixed(")" | "]" | "}" | "true" | "false"),
                ),
                Class::Fixed(","),
            ) if is_outermost
                && !matches!(opening, Some("let" | "var" | "data" | "table" | "show")) =>
            {
                "join conditions with `and`, as in `x = 1 and y = 1`"
            }

            (_, Class::Fixed(":" | "=") | Class::End) if is_declaration => {
                "a variable is declared as in `var x in 1..9`"
            }
            (_, Class::Fixed(":")) if self.follows_for() => REPETITION,
            (Some(Class::Text), Class::Fixed(":")) => {
                "a label comes first, as in `\"why\": prefer x = 1`"
            }
            (_, Class::Fixed(":")) => "a label stands in double quotes, and a range is `1..9`",
            (_, Class::Fixed("if")) => {
                "`if` filters a `for`; for a condition, write `c implies rule`"
            }
            (_, Class::Fixed("for")) => {
                "put the repetition in brackets of its own: `[x[i] for i in 1..n]`"
            }
            (Some(Class::Integer), Class::Name | Class::Fixed("(")) if self.is_joined() => {
                "a product needs its `*`, as in `2*x`"
            }
            (_, Class::Name) if self.at_word("weight") => "only a `prefer` rule has a weight",
            _ => return None,
        })
    }

    fn follows_for(&self) -> bool {
        self.tokens[..self.next].iter().any(|token| token.class == Class::Fixed("for"))
    }

    fn is_joined(&self) -> bool {
        self.tokens[self.next - 1].span.end == self.token(0).span.start
    }
}

fn hint_for_token(found: &str) -> Option<&'static str> {
    Some(match found {
        "÷" => "write `/`, or `div` for a whole number",
        "//" => "a comment starts with `#`, and whole numbers are divided with `div`",
        "%" => "the remainder is `mod`, and a comment starts with `#`",
        "&&" | "&" | "/\\" | "∧" | "AND" => "write `and`",
        "||" | "\\/" | "∨" | "OR" => "write `or`",
        "|" => "write `or`, `abs(x)`, or `[x[i] for i in 1..n]`",
        "!" | "~" | "¬" => "write `not`",
        "=>" => "write `implies`, or `>=` for at least",
        "->" | "→" | "⇒" => "write `implies`",
        "<=>" | "<->" | "↔" | "⇔" => "write `iff`",
        "=<" => "write `<=`",
        "<>" | "/=" | "!==" => "write `!=`",
        ":=" | "===" => "write `=`",
        "∈" => "write `in`",
        "^" | "**" => "there are no powers: write `x*x`",
        "..." | "…" | "to" => "a range has two dots, as in `1..9`",
        ";" => "a statement ends with its line, and needs no `;`",
        "'" | "“" | "”" | "‘" | "’" | "„" => "text stands in plain double quotes: \"…\"",
        "–" | "—" => "this is a dash; write the minus sign `-`",
        "where" => "a repetition is filtered with `if`",
        "forall" | "∀" => REPETITION,
        _ => return None,
    })
}
