//! What a model takes from outside its own text.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::base::{Budget, Result, Source, spare};

/// Opens a data file, given its name as the model writes it.
pub(crate) type DataLoader = Arc<dyn Fn(&str) -> Result<Source> + Send + Sync>;

#[derive(Clone, Default)]
pub(crate) struct ModelOptions {
    /// Names of `let`s with the text of their new values. The last for a name counts.
    pub(crate) settings: Vec<(String, String)>,
    pub(crate) data_file: Option<PathBuf>,
    pub(crate) loader: Option<DataLoader>,
    /// A file that is about to be replaced, and so must not be the data.
    pub(crate) target: Option<PathBuf>,
    /// Unrolling stops once it is spent.
    pub(crate) budget: Budget,
    pub(crate) extra_rules: Vec<String>,
    pub(crate) may_be_empty: bool,
}

impl ModelOptions {
    /// The only way in which reading a model reaches another file.
    pub(super) fn open_data(&self, model: &str, name: &str) -> Result<Source> {
        let path = match (&self.loader, &self.data_file) {
            (Some(loader), _) => return loader(name),
            (None, Some(path)) => path.clone(),
            (None, None) => Path::new(model).with_file_name("").join(name),
        };
        self.target.iter().try_for_each(|target| spare(&path, target))?;
        Source::open(path)
    }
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
