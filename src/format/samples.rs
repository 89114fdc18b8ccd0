//! The files of `instances/`, which are part of the binary.

use include_dir::{Dir, include_dir};

use crate::base::{Diagnostic, Result, quoted};

static FOLDER: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/instances");

/// These come first, from the simplest to teach with. The others follow by name.
const ORDER: &str = "chain.model scheduling.model australia.model crossword.model queens.model \
    sudoku.model send.model zebra.model magic.model verify-satisfied.csp verify-violated.csp \
    verify-short-lines.csp sudoku4-first-row.csp sudoku4.csp queens.fzn crowded.model golomb.model \
    knight.model exams.model roster.model jobshop.model packing.model seating.model league.model \
    shifts.model rooms.model sudoku9.csp sudoku4.txt sudoku9.txt";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Sample {
    pub(crate) name: &'static str,
    pub(crate) text: &'static str,
}

pub(crate) fn files() -> impl Iterator<Item = Sample> {
    let mut files = Vec::from_iter(FOLDER.files().filter_map(|file| {
        Some(Sample { name: file.path().to_str()?, text: file.contents_utf8()? })
    }));
    files.sort_by_key(|file| ORDER.split(' ').take_while(|&name| name != file.name).count());
    files.into_iter()
}

pub(crate) fn problems() -> impl Iterator<Item = Sample> {
    files().filter(|file| matches!(file.parts().1, "model" | "csp" | "fzn" | "txt" | "sudoku"))
}

/// Each folder's model, which has the folder's name, with all the files there by their paths.
pub(crate) fn folders() -> impl Iterator<Item = (Sample, Vec<(&'static str, &'static [u8])>)> {
    FOLDER.dirs().filter_map(|folder| {
        let model = folder.get_file(folder.path().join(folder.path()).with_extension("model"))?;
        let files =
            folder.files().filter_map(|file| Some((file.path().to_str()?, file.contents())));
        Some((
            Sample { name: model.path().to_str()?, text: model.contents_utf8()? },
            files.collect(),
        ))
    })
}

/// The problem of this name, which may lack its extension.
pub(crate) fn find(name: &str) -> Result<Sample> {
    problems().find(|sample| sample.name == name || sample.parts().0 == name).ok_or_else(|| {
        let nearest = problems().min_by_key(|sample| {
            strsim::damerau_levenshtein(name.split('.').next().unwrap_or(name), sample.parts().0)
        });
        let help = format!(
            "the nearest is `{}`, and `arcwise examples` lists them all",
            nearest.map_or("", |it| it.name)
        );
        Diagnostic::new(format!("there is no example named {}", quoted(name)))
            .with_help(help)
            .into()
    })
}

impl Sample {
    /// The stem and the extension.
    pub(crate) fn parts(self) -> (&'static str, &'static str) {
        self.name.rsplit_once('.').unwrap_or((self.name, ""))
    }

    /// Whether the other is its data, or an assignment to verify against it.
    pub(crate) fn needs(self, other: &Self) -> bool {
        other.parts() == (self.parts().0, "assignment")
            || self.text.contains(&format!("from \"{}\"", other.name))
    }

    pub(crate) fn description(self) -> &'static str {
        match first_remark(self.text) {
            "" => "A sudoku puzzle, for the `sudoku` commands.",
            remark => remark,
        }
    }
}

/// The comment on a text's first line.
pub(crate) fn first_remark(text: &str) -> &str {
    let line = text.trim_start().lines().next().unwrap_or_default();
    line.strip_prefix(['#', '%']).or(line.strip_prefix("c ")).unwrap_or_default().trim()
}
