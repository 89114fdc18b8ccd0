//! Writes any finite-domain problem as CSPIF, without its objective and its wishes.

use std::io::{self, Write};

use rustc_hash::FxHashSet;

use super::parts::{Body, Part, Splitter};
use super::types::Type;
use super::{spelling, table_text};
use crate::base::{Error, Result, limits, quoted};
use crate::format::convert::warn_of_units;
use crate::problem::model::{Kind, Problem, Rule};

/// `places` are positions by variable, which take precedence over those of the declarations.
pub(crate) fn write(
    problem: &Problem,
    places: &[Option<[f64; 2]>],
    out: &mut dyn Write,
    warn: &mut dyn FnMut(&str),
) -> Result<()> {
    check_domains(problem)?;
    let mut warnings = Vec::new();
    let objective = problem.objective().into_iter().flat_map(|objective| {
        problem
            .definedness(&objective.expr)
            .into_iter()
            .map(|expr| Rule::new(expr, objective.line, "the objective is defined"))
    });
    let objective: Vec<Rule> = objective.collect();
    let hard = problem.rules().iter().filter(|rule| rule.weight.is_none());
    // Everything that can be refused comes before the first byte.
    let (mut splitter, mut constraints) = (Splitter::new(problem), Vec::new());
    for (rule, is_own) in
        hard.map(|rule| (rule, true)).chain(objective.iter().map(|rule| (rule, false)))
    {
        let (mut parts, before) = (Vec::new(), (splitter.has_pairs, splitter.is_misread));
        let place = || format!("{} on line {}", quoted(&rule.name()), rule.line);
        (splitter.split(&rule.expr, &rule.text, &mut parts)).map_err(|cause| {
            Error::input(format!("{} is too large for CSPIF: {cause}", place()))
        })?;
        if splitter.has_pairs != before.0 {
            warnings.push(format!(
                "each `all_different`, such as {}, becomes a constraint for each pair: the solutions are \
                 the same, but arc consistency prunes less",
                place()
            ));
        }
        if splitter.is_misread != before.1 {
            warnings.push(format!(
                "the applet compares in 32-bit floats, so it may misjudge {}, which is too large for a table",
                place()
            ));
        }
        parts.retain(|part| match &part.body {
            Body::Custom(cells) => cells.contains(&false) || (is_own && !part.scope.is_empty()),
            Body::Typed(..) => true,
        });
        constraints.push((rule, parts));
    }
    let names = names(problem);
    if problem.sense().is_some() {
        warn("CSPIF cannot hold an objective or wishes, so they are dropped");
    }
    warn_of_units(problem, warn);
    warnings.into_iter().chain(unreadable(problem, &names)).for_each(|warning| warn(&warning));
    let (short, detailed) =
        problem.description.split_once("\n\n").unwrap_or((&problem.description, ""));
    writeln!(
        out,
        "<CSPIF VERSION=\"0.01\">\n<CSP>\n<NAME>{}</NAME>\n<DESCRIPTION>",
        escaped(&problem.title)
    )?;
    field("SHORT", short, out)?;
    field("DETAILED", detailed, out)?;
    writeln!(out, "</DESCRIPTION>")?;
    variables(problem, &names, places, out)?;
    for (rule, parts) in constraints {
        let place = rule.position().filter(|_| parts.len() == 1);
        parts
            .into_iter()
            .try_for_each(|part| constraint(problem, &names, rule, part, place, out))?;
    }
    Ok(writeln!(out, "</CSP>\n</CSPIF>")?)
}

fn check_domains(problem: &Problem) -> Result<()> {
    let mut total = 0u64;
    for declared in problem.declarations() {
        total = total.saturating_add(
            declared.domain.len().saturating_mul(declared.variables().len() as u64),
        );
        let refuse = |cause: &str| {
            Err(Error::input(format!(
                "{} cannot be written as CSPIF: {cause}",
                quoted(&declared.name)
            )))
        };
        if total > limits::CSPIF_VALUES {
            return refuse(&limits::too_many("values to list", limits::CSPIF_VALUES));
        }
        if declared.kind == Kind::Symbol
            && declared.domain.iter().any(|value| problem.symbol(value).contains(is_forbidden))
        {
            return refuse("a value has a control character, which XML cannot hold");
        }
    }
    Ok(())
}

/// A warning of the first number, and of the first text, that the applet cannot read.
fn unreadable(problem: &Problem, names: &[String]) -> impl Iterator<Item = String> {
    let used = || problem.declarations().iter().filter(|declared| !declared.variables().is_empty());
    let wide = used().find(|it| it.domain.iter().any(|value| i32::try_from(value).is_err()));
    let wide = wide.map(|declared| {
        format!(
            "the applet cannot read {}, whose values do not fit in 32 bits",
            quoted(&declared.name)
        )
    });
    let symbols = used().filter(|declared| declared.kind == Kind::Symbol);
    let symbols =
        symbols.flat_map(|declared| declared.domain.iter().map(|value| problem.symbol(value)));
    let labels = problem.rules().iter().filter(|rule| rule.weight.is_none());
    let mut texts = (names.iter().map(String::as_str).chain(symbols))
        .chain(labels.filter_map(|rule| rule.label()))
        .chain([&*problem.title, &problem.description]);
    let garbled = texts.find(|text| escaped(text) != *text).map(|text| {
        format!(
            "the applet does not decode XML entities such as `&lt;`, so it shows them in {}",
            quoted(text)
        )
    });
    wide.into_iter().chain(garbled)
}

/// A rule's text without the signs that XML would need entities for.
fn in_words(text: &str) -> String {
    let signs = [
        ("<=", " at most "),
        (">=", " at least "),
        ("<", " less than "),
        (">", " greater than "),
        ("&", " and "),
    ];
    let text = signs.iter().fold(text.to_owned(), |text, (sign, words)| text.replace(sign, words));
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn is_forbidden(c: char) -> bool {
    (c < ' ' && !"\t\n\r".contains(c)) || matches!(c, '\u{FFFE}' | '\u{FFFF}')
}

pub(super) fn escaped(text: &str) -> String {
    let mut out = String::new();
    for (at, c) in text.char_indices() {
        let is_edge = at == 0 || at + c.len_utf8() == text.len();
        match c {
            '&' => out += "&amp;",
            '<' => out += "&lt;",
            '>' => out += "&gt;",
            _ if is_forbidden(c) => out.push('\u{FFFD}'),
            ' ' | '\n' | '\t' if !is_edge => out.push(c),
            // Readers trim or normalise these.
            _ if c.is_whitespace() || c.is_control() || c == '\u{FEFF}' => {
                out += &format!("&#{};", u32::from(c))
            }
            _ => out.push(c),
        }
    }
    out
}

fn field(tag: &str, text: &str, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "\t<{tag}>{}</{tag}>", escaped(text))
}

fn position(place: Option<[f64; 2]>, out: &mut dyn Write) -> io::Result<()> {
    place.map_or(Ok(()), |[x, y]| field("PROPERTY", &format!("position = ({x:?}, {y:?})"), out))
}

/// A different name for each variable, even where one is called `x[1]` beside an array `x`.
fn names(problem: &Problem) -> Vec<String> {
    let mut taken = FxHashSet::from_iter([String::new()]);
    let name = |var| {
        let mut name = problem.plain_name(var).replace(is_forbidden, "\u{FFFD}");
        while !taken.insert(name.clone()) {
            name.push('_');
        }
        name
    };
    let mut names: Vec<String> = (0..problem.variables()).map(name).collect();
    if names.is_empty() {
        names.push("unused".into());
    }
    names
}

fn variables(
    problem: &Problem,
    names: &[String],
    places: &[Option<[f64; 2]>],
    out: &mut dyn Write,
) -> io::Result<()> {
    if problem.variables() == 0 {
        return writeln!(
            out,
            "<VARIABLE TYPE=\"Integer\">\n\t<NAME>{}</NAME>\n\t<VALUE>0</VALUE>\n</VARIABLE>",
            names[0]
        );
    }
    for (var, name) in names.iter().enumerate() {
        let declared = problem.declaration(var);
        let kind = match declared.kind {
            Kind::Symbol => "String",
            // A Boolean without values would be read as having both.
            Kind::Boolean if declared.domain.len() > 0 => "Boolean",
            _ => "Integer",
        };
        writeln!(out, "<VARIABLE TYPE=\"{kind}\">")?;
        field("NAME", name, out)?;
        declared
            .domain
            .iter()
            .try_for_each(|value| field("VALUE", &spelling(problem, value, declared.kind), out))?;
        let own = declared.position.filter(|_| declared.dimensions.is_empty());
        position(places.get(var).copied().flatten().or(own), out)?;
        writeln!(out, "</VARIABLE>")?;
    }
    Ok(())
}

fn constraint(
    problem: &Problem,
    names: &[String],
    rule: &Rule,
    mut part: Part,
    place: Option<[f64; 2]>,
    out: &mut dyn Write,
) -> io::Result<()> {
    if part.scope.is_empty() {
        // A rule that is plainly false still needs a variable to hang from.
        part = Part { scope: vec![0], body: Body::Typed(Type::False, false) };
    }
    let (kind, needs_name) = match part.body {
        Body::Typed(kind, _) => (kind.name(), false),
        Body::Custom(_) => ("Custom", *rule.text != table_text(problem, &part.scope)),
    };
    writeln!(out, "<CONSTRAINT TYPE=\"{kind}\">")?;
    if let Some(label) = rule.label() {
        field("CUSTOMNAME", label, out)?;
    } else if needs_name {
        field("CUSTOMNAME", &in_words(&rule.name()), out)?;
    }
    part.scope.iter().try_for_each(|&var| field("GIVEN", &names[var], out))?;
    match part.body {
        Body::Typed(kind, complement) => {
            let numbers = kind.arguments().into_iter().map(|number| number.to_string());
            let words: Vec<String> =
                complement.then(|| "complement".into()).into_iter().chain(numbers).collect();
            field("ARGS", &words.join(" "), out)?;
        }
        Body::Custom(cells) => {
            let width = part.scope.last().map_or(1, |&var| problem.domain(var).len().max(1));
            writeln!(out, "\t<TABLE>")?;
            for row in cells.chunks(width as usize) {
                let row: String =
                    row.iter().map(|&holds| if holds { " T" } else { " F" }).collect();
                writeln!(out, "\t{row}")?;
            }
            writeln!(out, "\t</TABLE>")?;
        }
    }
    position(place, out)?;
    writeln!(out, "</CONSTRAINT>")
}
