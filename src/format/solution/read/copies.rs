//! One answer may give a variable several times, and a hand edit seldom reaches them all.
//!
//! JSON has a flat key, a nested array and perhaps a table. The table is believed first, unless the array
//! shows that it is the key that was edited. Between two tables there is no telling.

use rustc_hash::FxHashMap;

use super::Reader;
use super::spelling::shown;
use crate::base::Diagnostic;
use crate::problem::model::VarId;

/// A value, or how one outside the domain was written.
type Given = Result<i64, String>;

#[derive(Default)]
pub(super) struct Copies {
    /// Whether a nested array is being read after its flat keys.
    pub(super) is_echo: bool,
    /// What such arrays have, where the keys differ.
    echoes: FxHashMap<VarId, Option<i64>>,
    /// Whether a table has overruled a key.
    is_edited: bool,
}

impl Reader<'_> {
    /// The name, the value that it has and the other one, if those differ.
    fn clash(&self, var: VarId, other: &Given) -> Option<[String; 3]> {
        let known =
            self.strays.get(&var).cloned().map_or(Ok(self.current.proposal.values[var]), Err);
        let (problem, kind) = (self.problem, self.problem.declaration(var).kind);
        let text =
            |value: &Given| value.clone().map_or_else(|stray| stray, |it| shown(problem, it, kind));
        (known.as_ref().ok() != other.as_ref().ok())
            .then(|| [problem.name(var), text(&known), text(other)])
    }

    /// Takes a value from a nested array, for a variable that has one from its key.
    pub(super) fn echo(&mut self, var: VarId, value: Given) {
        if let Some([name, key, array]) = self.clash(var, &value) {
            self.copies.echoes.insert(var, value.ok());
            let message =
                format!("{name} is taken as {key} from its own key, though the array has {array}");
            self.warn(|| Diagnostic::new(message));
        }
    }

    /// Takes a value from a table.
    pub(super) fn give(
        &mut self,
        var: VarId,
        value: Given,
        placed: &dyn Fn(String) -> Diagnostic,
    ) -> Result<(), Diagnostic> {
        let is_first = self.current.tabled.insert(var);
        if std::mem::replace(&mut self.current.proposal.is_given[var], true) {
            let is_outvoted = self.copies.echoes.get(&var) == Some(&value.clone().ok());
            let Some([name, there, here]) = self.clash(var, &value).filter(|_| !is_outvoted) else {
                return Ok(());
            };
            if !is_first {
                let message = format!("{name} is {here} here, and {there} elsewhere in the plan");
                return Err(placed(message).with_help("change both, or delete one of the tables"));
            }
            self.warn(|| {
                placed(format!(
                    "{name} is taken as {here} from this table, though its own key has {there}"
                ))
            });
            self.copies.is_edited = true;
            self.strays.remove(&var);
        } else {
            self.given += 1;
        }
        match value {
            Ok(value) => self.current.proposal.values[var] = value,
            Err(written) => _ = self.strays.insert(var, written),
        }
        Ok(())
    }

    /// Once a table has been edited, the variables that it does not show have to be found anew.
    pub(super) fn drop_outdated(&mut self) {
        if std::mem::take(&mut self.copies).is_edited {
            let tabled = &self.current.tabled;
            self.strays.retain(|var, _| tabled.contains(var));
            for (var, is_given) in self.current.proposal.is_given.iter_mut().enumerate() {
                *is_given &= tabled.contains(&var);
            }
        }
    }
}
