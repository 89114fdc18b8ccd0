//! What a model takes from outside its own text.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::base::{Block, Budget, Diagnostic, Result, Source, TextEncoding, spare};

/// Opens a data file, given its name as the model writes it.
pub(crate) type DataLoader = Arc<dyn Fn(&str) -> Result<Source> + Send + Sync>;

#[derive(Clone, Default)]
pub(crate) struct ModelOptions {
    /// Names of `let`s with the text of their new values. The last for a name counts.
    pub(crate) settings: Vec<(String, String)>,
    pub(crate) data_file: Option<PathBuf>,
    /// The text of `data_file`, if it has been read already. A pipe can be read only once.
    pub(crate) data_text: Option<Block>,
    /// Tables by name, each with the file that replaces its own.
    pub(crate) tables: Vec<(String, PathBuf)>,
    /// Texts that stand for a `let`, a `data` name, a table or a data file, each by its name.
    pub(crate) given: Vec<(String, String)>,
    pub(crate) encoding: Option<TextEncoding>,
    pub(crate) loader: Option<DataLoader>,
    /// Files that are about to be replaced, and so must not be the data.
    pub(crate) targets: Vec<PathBuf>,
    /// Unrolling stops once it is spent.
    pub(crate) budget: Budget,
    /// Rules to add after the problem's own. Their line is 0.
    pub(crate) extra_rules: Vec<String>,
    /// Accepts a model without any variable or rule, as one that is still being written.
    pub(crate) may_be_empty: bool,
}

impl ModelOptions {
    /// The text of the data file that a model names.
    pub(super) fn data(
        &self,
        model: &str,
        name: &str,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Block> {
        let source = match &self.loader {
            Some(loader) => loader(name),
            None => self.open(&Path::new(model).with_file_name("").join(name)),
        };
        whole(source?, warnings)
    }

    /// The text that replaces one of the data files. With a loader, none does.
    pub(super) fn replacement(&self, warnings: &mut Vec<Diagnostic>) -> Result<Option<Block>> {
        match &self.data_file {
            Some(path) if self.loader.is_none() && self.data_text.is_none() => {
                whole(self.open(path)?, warnings).map(Some)
            }
            _ => Ok(self.data_text.clone()),
        }
    }

    /// The text that replaces a table, if any does.
    pub(super) fn table(
        &self,
        name: &str,
        warnings: &mut Vec<Diagnostic>,
    ) -> Option<Result<Block>> {
        let (_, path) =
            self.tables.iter().rfind(|(other, _)| other == name && self.loader.is_none())?;
        Some(self.open(path).and_then(|source| whole(source, warnings)))
    }

    /// The only way in which reading a model reaches another file.
    fn open(&self, path: &Path) -> Result<Source> {
        self.targets.iter().try_for_each(|target| spare(path, target))?;
        Source::open_in(path, self.encoding)
    }
}

fn whole(mut source: Source, warnings: &mut Vec<Diagnostic>) -> Result<Block> {
    let block = source.data();
    warnings.extend_from_slice(source.warnings());
    block
}

impl std::fmt::Debug for ModelOptions {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        (f.debug_struct("ModelOptions"))
            .field("settings", &self.settings)
            .field("data_file", &self.data_file)
            .field("extra_rules", &self.extra_rules)
            .finish_non_exhaustive()
    }
}
