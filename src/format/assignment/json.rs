//! Objects such as `{"1": true}`, alone or as `solve --json` prints them.

use super::Reader;
use super::words::variable_named;
use crate::base::Diagnostic;
use crate::base::json::{Json, at_key};

impl Reader<'_> {
    pub(super) fn json(&mut self) -> Result<(), Diagnostic> {
        let block = self.block;
        let start = &block.text.as_bytes()[..0];
        for solution in Json::parse(block)?.solutions() {
            let Json::Object(pairs) = solution else {
                return Err(block.at(start, "expected a solution such as `{\"1\": true}`"));
            };
            for (key, value) in pairs {
                let fault = |message: String| at_key(block, key, message);
                let number = variable_named(key).map_err(fault)?;
                let value = match value {
                    Json::Bool(true) | Json::Integer(1) => true,
                    Json::Bool(false) | Json::Integer(0) => false,
                    _ => return Err(fault(format!("variable {number} must be `true` or `false`"))),
                };
                self.set(number, value).map_err(fault)?;
            }
            self.end(start)?;
        }
        Ok(())
    }
}
