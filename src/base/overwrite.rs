//! Keeps a command from replacing a file that it reads.

use std::path::Path;

use super::{Diagnostic, Result};

/// Fails if `target` is the file `input`, under whatever name.
pub(crate) fn spare(input: &Path, target: &Path) -> Result<()> {
    let file = target.canonicalize().ok().filter(|it| it.is_file() && target != Path::new("-"));
    if file.is_some() && input.canonicalize().ok() == file {
        let message = format!("{} is the input, and would be lost", target.display());
        return Err(Diagnostic::new(message).with_help("write to another file").into());
    }
    Ok(())
}
