//! What worked with release 312a69e still works, and what it stored still opens.
//!
//! That release passes all of these tests. Add to them, but change one only to correct a wrong result.
//! They leave open what may change: statistics, wording, and which of several solutions is found.

mod commands;
mod library;
mod routes;
mod stored;
mod transcript;

use crate::common::{Folder, root};

/// A folder with the tests' own problems, and the files that the release's workbench saved.
fn folder() -> Folder {
    let folder = Folder::with(&[]);
    for source in ["tests/cli/released/files", "tests/released"] {
        for file in std::fs::read_dir(root().join(source)).unwrap().map(Result::unwrap) {
            std::fs::copy(file.path(), folder.path().join(file.file_name())).unwrap();
        }
    }
    folder
}
