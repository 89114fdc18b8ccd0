//! Named facts about a run.

use std::time::Duration;

use serde_json::Value;

/// What a search did, in the order in which it was noted.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Stats(Vec<(&'static str, Value)>);

impl Stats {
    pub(crate) fn set(&mut self, name: &'static str, value: impl Into<Value>) {
        match self.0.iter_mut().find(|(known, _)| *known == name) {
            Some((_, old)) => *old = value.into(),
            None => self.0.push((name, value.into())),
        }
    }

    /// Adds to a count, which is left out for as long as it is 0.
    pub(crate) fn add(&mut self, name: &'static str, count: u64) {
        let old =
            self.0.iter().find(|(known, _)| *known == name).and_then(|(_, value)| value.as_u64());
        if count > 0 {
            self.set(name, old.unwrap_or(0) + count);
        }
    }

    /// The counts of several threads, added up.
    pub(crate) fn sum(all: Vec<Self>) -> Self {
        let mut total = Self::default();
        for (name, value) in all.into_iter().flat_map(|stats| stats.0) {
            total.add(name, value.as_u64().unwrap_or(0));
        }
        total
    }

    pub(crate) fn set_seconds(&mut self, name: &'static str, time: Duration) {
        self.set(name, time.as_micros() as f64 / 1e6);
    }

    pub(crate) fn extend(&mut self, other: Self) {
        other.0.into_iter().for_each(|(name, value)| self.set(name, value));
    }

    /// Takes in a later search: counts add up, and other facts are replaced.
    pub(crate) fn follow_with(&mut self, later: Self) {
        for (name, value) in later.0 {
            match value.as_u64() {
                Some(count) => self.add(name, count),
                None => self.set(name, value),
            }
        }
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &(&'static str, Value)> {
        self.0.iter()
    }

    /// One `name: value` for each fact.
    pub(crate) fn lines(&self) -> impl Iterator<Item = String> + '_ {
        self.0.iter().map(|(name, value)| {
            let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
            format!("{}: {text}", name.replace('_', " "))
        })
    }

    pub(crate) fn json(&self) -> String {
        let pairs: Vec<String> =
            self.0.iter().map(|(name, value)| format!("\"{name}\": {value}")).collect();
        format!("{{{}}}", pairs.join(", "))
    }
}
