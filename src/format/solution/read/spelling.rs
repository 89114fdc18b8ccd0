//! What a cell means, however a person or a spreadsheet has spelt it.

use std::cell::OnceCell;

use num_integer::Integer;
use rustc_hash::FxHashMap;

use crate::base::{printable, quoted, sheet};
use crate::format::solution::csv::FORMULA;
use crate::language::spelling::{folded, in_any_form};
use crate::problem::model::written::{Ambiguous, Conventions};
use crate::problem::model::{Kind, Problem, Quantity, Set};

/// A value as a table shows it.
pub(super) fn shown(problem: &Problem, value: i64, kind: Kind) -> String {
    match kind {
        Kind::Symbol => printable(problem.symbol(value)).into_owned(),
        _ => problem.show_value(value, kind),
    }
}

/// Without the `'` that keeps a spreadsheet from running text as a formula.
pub(super) fn unguarded(cell: &str) -> &str {
    let is_formula = |text: &&str| text.trim_start().starts_with(FORMULA);
    cell.strip_prefix('\'').filter(is_formula).unwrap_or(cell)
}

fn truth(text: &str) -> Option<bool> {
    match &*text.to_ascii_lowercase() {
        "true" | "yes" => Some(true),
        "false" | "no" => Some(false),
        _ => None,
    }
}

pub(super) fn ambiguity(text: &str, Ambiguous([one, other]): Ambiguous) -> String {
    format!("{} could mean {one} or {other}; write it as one of those", quoted(text))
}

/// The same for all spellings of one value.
pub(super) fn canonical(text: &str, conventions: Conventions) -> Result<String, String> {
    let text = unguarded(text.trim());
    Ok(match conventions.read(text).map_err(|doubt| ambiguity(text, doubt))? {
        Some(Quantity { steps, unit }) => {
            let (numerator, denominator) = (i128::from(steps) * unit.step().0, unit.step().1);
            let (common, sort) = (numerator.gcd(&denominator), unit.sort);
            let class = (sort.is_span(), sort.is_instant());
            format!("{class:?} {}/{}", numerator / common, denominator / common)
        }
        None => truth(text).map_or_else(
            || folded(&Vec::from_iter(printable(text).split_whitespace()).join(" ")),
            |truth| truth.to_string(),
        ),
    })
}

/// That of a text as arcwise writes it.
pub(super) fn own_canonical(text: &str) -> String {
    canonical(text, Conventions::OWN).unwrap_or_else(|_| folded(text))
}

/// How a table writes its values: as its cells show, or else as the model's calendar allows.
pub(super) fn conventions<'t>(
    problem: &Problem,
    has_points: bool,
    texts: impl Iterator<Item = &'t str> + Clone,
) -> Conventions {
    let mut found = Conventions::default().informed(texts.clone());
    found.has_decimal_comma = found.has_decimal_comma.or(has_points.then_some(false));
    let sets = problem.declarations().iter().flat_map(|declared| {
        let dimensions = declared.dimensions.iter().map(|(set, kind)| (set, kind.unit()));
        dimensions.chain([(&declared.domain, declared.kind.unit())])
    });
    let ends = sets.filter(|(_, unit)| unit.sort.is_instant()).filter_map(|(set, unit)| {
        set.bounds().map(|(low, high)| [low, high].map(|end| unit.of(end).approximate()))
    });
    let Some([first, last]) = ends.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]) else {
        return found;
    };
    let (mut fits, day) = ([true; 2], f64::from(crate::problem::model::unit::DAY));
    for Ambiguous(readings) in texts.filter_map(|text| found.read(text).err()) {
        for (fits, date) in fits.iter_mut().zip(readings) {
            let is_near = (first - day..=last + day).contains(&date.approximate());
            *fits &= is_near || !date.unit.sort.is_instant();
        }
    }
    found.has_day_first = found.has_day_first.or((fits[0] != fits[1]).then_some(fits[1]));
    found
}

/// Reads values of a problem.
pub(super) struct Speller<'a> {
    problem: &'a Problem,
    pub(super) conventions: Conventions,
    /// The symbols by their canonical spelling, made when it is first needed.
    symbols: OnceCell<FxHashMap<String, Vec<i64>>>,
}

impl<'a> Speller<'a> {
    pub(super) fn new(problem: &'a Problem) -> Self {
        Self { problem, conventions: Conventions::OWN, symbols: OnceCell::new() }
    }

    /// `None` if it is of the right kind, but no value of the model, or none `within` the set.
    pub(super) fn read(
        &self,
        text: &str,
        kind: Kind,
        within: Option<&Set>,
    ) -> Result<Option<i64>, String> {
        let is_wanted = |value: &i64| within.is_none_or(|set| set.contains(*value));
        let expected = |what: &str| format!("expected {what}, found {}", quoted(text));
        let value = match kind {
            Kind::Symbol => self.symbol(text, &is_wanted)?,
            Kind::Boolean => {
                let number = sheet::whole_number(text).filter(|it| (0..=1).contains(it));
                Some(
                    truth(text)
                        .map(i64::from)
                        .or(number)
                        .ok_or_else(|| expected("true or false"))?,
                )
            }
            Kind::Integer | Kind::Measure(_) => {
                let (unit, doubt) = (kind.unit(), |doubt| ambiguity(text, doubt));
                let steps = unit.read(text, self.conventions).map_err(doubt)?;
                let read = self.conventions.read(text).map_err(doubt)?;
                if steps.is_none() && read.is_none_or(|read| !read.unit.is_like(unit)) {
                    return Err(expected(unit.noun()));
                }
                steps.filter(|steps| steps.unsigned_abs() <= crate::base::limits::MAGNITUDE)
            }
        };
        Ok(value.filter(is_wanted))
    }

    fn symbol(&self, text: &str, is_wanted: &dyn Fn(&i64) -> bool) -> Result<Option<i64>, String> {
        let exact = |text: &str| self.problem.symbol_number(text).filter(is_wanted);
        if let Some(found) = in_any_form(text, exact).or_else(|| exact(unguarded(text))) {
            return Ok(Some(found));
        }
        let symbols = self.symbols.get_or_init(|| {
            let mut symbols = FxHashMap::<_, Vec<i64>>::default();
            for (number, name) in (0..).zip(self.problem.symbols()) {
                symbols.entry(own_canonical(name)).or_default().push(number);
            }
            symbols
        });
        let alike = symbols.get(&canonical(text, self.conventions)?).into_iter().flatten();
        match Vec::from_iter(alike.copied().filter(is_wanted))[..] {
            [one, other, ..] => {
                let [one, other] = [one, other].map(|it| quoted(self.problem.symbol(it)));
                Err(format!("{} could mean {one} or {other}", quoted(text)))
            }
            ref found => Ok(found.first().copied()),
        }
    }
}
