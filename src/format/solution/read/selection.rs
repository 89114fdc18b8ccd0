//! Chooses variables by name and index: `x, shift[*, 2027-02-01..2027-02-07]`.

use super::spelling::Speller;
use crate::base::{counted, quoted};
use crate::format::solution::text::{self, Target, spelling};
use crate::language::suggestion;
use crate::problem::model::{Kind, Problem, Set, VarId};

impl Problem {
    /// The variables that a list of patterns names, in rising order. An index is a value, a range that may
    /// lack either end, or `*`; so are those that are left off.
    pub(crate) fn select(&self, patterns: &str) -> Result<Vec<VarId>, String> {
        let (mut rest, mut chosen) = (patterns.trim(), Vec::new());
        loop {
            let (after, target) = text::target_with(rest, text::plain_value)
                .map_err(|_| "expected names such as `x, y` or `shift[*, 1..7]`".to_owned())?;
            chosen.extend(self.matching(&target)?);
            rest = match after.trim_start() {
                "" => break,
                after => (after.strip_prefix(',').map(str::trim_start))
                    .ok_or_else(|| format!("expected `,` before {}", quoted(after)))?,
            };
        }
        chosen.sort_unstable();
        chosen.dedup();
        Ok(chosen)
    }

    fn matching(&self, Target { name, indices }: &Target) -> Result<Vec<VarId>, String> {
        let Some(declared) = self.declared(name) else {
            let names = self.declarations().iter().map(|declared| declared.name.as_str());
            return Err(with_hint(
                format!("there is no variable called {}", quoted(name)),
                name,
                names,
            ));
        };
        if indices.len() > declared.dimensions.len() {
            let count = counted(declared.dimensions.len(), "dimension");
            return Err(format!("{} has {count}", quoted(name)));
        }
        let (speller, mut places) = (Speller::new(self), vec![0]);
        for (depth, (set, kind)) in declared.dimensions.iter().enumerate() {
            let pattern = indices.get(depth).map_or("*".into(), spelling);
            let picked = self.positions(&speller, &pattern, set, *kind)?;
            if picked.is_empty() && set.len() > 0 {
                let message = format!("{} has no index {}", quoted(name), quoted(&pattern));
                let symbols =
                    set.iter().filter(|_| *kind == Kind::Symbol).map(|it| self.symbol(it));
                return Err(with_hint(message, &pattern, symbols));
            }
            let deeper =
                |place: &u64| Vec::from_iter(picked.iter().map(|at| place * set.len() + at));
            places = places.iter().flat_map(deeper).collect();
        }
        Ok(places.into_iter().map(|place| declared.variables().start + place as usize).collect())
    }

    /// The places in an index set that a pattern picks. Symbols range in the order of the set.
    fn positions(
        &self,
        speller: &Speller<'_>,
        pattern: &str,
        set: &Set,
        kind: Kind,
    ) -> Result<Vec<u64>, String> {
        let is_symbol = kind == Kind::Symbol;
        let is_name = is_symbol && self.symbol_number(pattern).is_some_and(|it| set.contains(it));
        let (from, to) = match pattern.split_once("..") {
            _ if is_name => (pattern, pattern),
            Some(ends) => ends,
            None if pattern == "*" => ("", ""),
            None => (pattern, pattern),
        };
        let rank = |value: i64| {
            if is_symbol { set.position(value).map(|at| at as i64) } else { Some(value) }
        };
        let end = |text: &str, open: i64| match text.trim() {
            "" => Ok(Some(open)),
            text => speller.read(text, kind, is_symbol.then_some(set)).map(|it| it.and_then(rank)),
        };
        let Some((low, high)) = end(from, i64::MIN)?.zip(end(to, i64::MAX)?) else {
            return Ok(Vec::new());
        };
        let is_within = |&at: &u64| rank(set.nth(at)).is_some_and(|it| (low..=high).contains(&it));
        Ok((0..set.len()).filter(is_within).collect())
    }
}

fn with_hint<'a>(message: String, name: &str, known: impl Iterator<Item = &'a str>) -> String {
    suggestion(name, known).map_or_else(|| message.clone(), |hint| format!("{message}; {hint}"))
}
