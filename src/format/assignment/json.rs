//! Objects such as `{"1": true}`, alone or as `solve --json` prints them.

use super::Reader;
use super::words::variable_named;
use crate::base::Diagnostic;
use crate::base::json::{self, Token, Value};

/// Whether the text opens as JSON does, and a set of literals such as `{1 !2}` does not.
pub(super) fn is_json(text: &str) -> bool {
    matches!(
        Vec::from_iter(json::tokens(text).take(2))[..],
        [Token::OpenBrace, Token::String(_)] | [Token::OpenBracket, Token::OpenBrace]
    )
}

impl Reader<'_> {
    pub(super) fn json(&mut self) -> Result<(), Diagnostic> {
        let block = self.block;
        for solution in json::solutions(&json::parse(block)?) {
            let Value::Object(object) = solution else {
                return Err(json::at(
                    block,
                    solution,
                    "expected a solution such as `{\"1\": true}`",
                ));
            };
            for pair in &object.properties {
                let fault = |message: String| json::at(block, &pair.name, message);
                let number = variable_named(pair.name.as_str()).map_err(fault)?;
                let value = match &pair.value {
                    Value::BooleanLit(truth) => truth.value,
                    Value::NumberLit(bit) if matches!(bit.value, "0" | "1") => bit.value == "1",
                    _ => return Err(fault(format!("variable {number} must be `true` or `false`"))),
                };
                self.set(number, value).map_err(fault)?;
            }
            self.end(&block.text.as_bytes()[object.range.start..][..0])?;
        }
        Ok(())
    }
}
