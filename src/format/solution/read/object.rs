//! Answers in JSON: flat keys, nested arrays and tables.

use std::sync::Arc;

use super::shown::Found;
use super::{Reader, fields};
use crate::base::json::{self, ObjectProp, Value};
use crate::base::{Block, Diagnostic, Source, quoted};
use crate::format::solution::text::Json;

impl<'a> Reader<'a> {
    pub(super) fn json(&mut self, block: &Arc<Block>, source: &Source) -> Result<(), Diagnostic> {
        let json = json::parse(block)?;
        let member = |name: &str| json.as_object().and_then(|object| object.get(name));
        let is_own =
            |name: &str| self.problem.declared(name).is_some() && member("complete").is_none();
        let (has_tables, is_alone) = (!is_own("tables"), is_own("solutions"));
        let tables = member("tables").filter(|_| has_tables);
        let found = tables.map_or(Ok(Vec::new()), |pair| self.json_tables(block, &pair.value))?;
        let solutions = match tables {
            _ if is_alone => std::slice::from_ref(&json),
            // Whoever edits the tables may well delete the rest.
            Some(_) if member("solutions").is_none() => &[],
            _ => json::solutions(&json),
        };
        if solutions.is_empty() {
            return self.solutions(found);
        }
        for (number, solution) in (1..).zip(solutions) {
            let Some(object) = solution.as_object() else {
                return Err(source.diagnostic("expected a JSON object, such as `{\"x\": 3}`"));
            };
            let is_list =
                |pair: &&ObjectProp<'_>| matches!(pair.value, Value::Array(_) | Value::Object(_));
            let (lists, flat): (Vec<_>, Vec<_>) = object.properties.iter().partition(is_list);
            flat.into_iter().chain(lists).try_for_each(|pair| self.member(block, pair))?;
            self.solution(&found, number)?;
            self.end().map_err(|message| source.diagnostic(message))?;
        }
        Ok(())
    }

    fn member(&mut self, block: &Block, pair: &ObjectProp<'_>) -> Result<(), Diagnostic> {
        let (key, value) = (pair.name.as_str(), Json::from(&pair.value));
        let (target, is_given) = (self.target(key), &self.current.proposal.is_given);
        let whole = self.problem.declared(&target.name).filter(|_| target.indices.is_empty());
        let array = whole.filter(|declared| !declared.dimensions.is_empty());
        self.copies.is_echo =
            array.is_some_and(|array| is_given[array.variables()].contains(&true));
        let read = self.assign(key, &target, &value);
        self.copies.is_echo = false;
        read.map_err(|message| json::at(block, &pair.name, message))
    }

    fn json_tables(
        &mut self,
        block: &Arc<Block>,
        tables: &Value<'_>,
    ) -> Result<Vec<Found<'a>>, Diagnostic> {
        let expected = "expected an object with a list of rows for each table";
        let mut found = Vec::new();
        for pair in &tables.as_object().ok_or_else(|| json::at(block, tables, expected))?.properties
        {
            let Some(listing) = self.listing_named(pair.name.as_str()) else {
                let message = format!("the model shows no table {}", quoted(pair.name.as_str()));
                self.lacks_at(message, |message| json::at(block, &pair.name, message))?;
                continue;
            };
            found.push(self.found(block, listing, fields::of_objects(block, &pair.value)?));
        }
        Ok(found)
    }
}
