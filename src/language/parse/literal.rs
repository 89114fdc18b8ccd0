//! Numbers, decimals, times and durations.

use super::super::fault::{Fault, Outcome};
use super::super::syntax::Form;
use super::super::token::Class;
use super::Parser;
use super::numerals::DATE;
use crate::problem::model::written::{Conventions, duration, time_unit};
use crate::problem::model::{Quantity, Unit};

impl Parser<'_> {
    /// `42`, `0.75`, `06:30` or `1.5 h`.
    pub(super) fn literal(&mut self) -> Outcome<Form> {
        let (first, token) = (self.next, self.token(0));
        if self.links("/") == 2 && self.token(4).span.len() == 4 {
            return Err(Fault::new(&(token.span.start..self.token(4).span.end), "is this a date?")
                .help(DATE));
        }
        if let links @ 1.. = self.links(":") {
            self.next += 1 + 2 * links;
            let span = self.since(first);
            let time = Conventions::OWN.read(&self.text[span.clone()]).ok().flatten();
            let help = "a time is written `6:30`, and a range `6..30`";
            return time
                .map(Form::Quantity)
                .ok_or_else(|| Fault::new(&span, "this is no time").help(help));
        }
        let number = number(self.written(token)).ok_or_else(|| Fault::overflow(&token.span))?;
        self.next += 1;
        match time_unit(self.written(self.token(0))) {
            Some(seconds) => {
                self.next += 1;
                duration(number, seconds)
                    .map(Form::Quantity)
                    .ok_or_else(|| Fault::overflow(&token.span))
            }
            None if token.class == Class::Integer => Ok(Form::Integer(number.steps)),
            None => Ok(Form::Quantity(number)),
        }
    }

    /// How many more whole numbers follow this one, each after this sign and without a space.
    fn links(&self, sign: &'static str) -> usize {
        let is_link = |&at: &usize| {
            let [a, b, c] = [at, at + 1, at + 2].map(|ahead| self.token(ahead));
            [b.class, a.class, c.class] == [Class::Fixed(sign), Class::Integer, Class::Integer]
                && a.span.end + 1 == c.span.start
        };
        [0, 2, 4].into_iter().take_while(is_link).count()
    }
}

fn number(written: &str) -> Option<Quantity> {
    let mut digits = written.chars().filter_map(|c| c.to_digit(10));
    let steps =
        digits.try_fold(0i64, |value, digit| value.checked_mul(10)?.checked_add(digit.into()))?;
    let Some((_, places)) = written.split_once('.') else { return Some(Unit::ONE.of(steps)) };
    Some(Unit::ONE.with_step(1, 10i128.checked_pow(places.len().try_into().ok()?)?)?.of(steps))
}
