//! The page's files, which are part of the binary.

macro_rules! embedded {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("page/", $name)))),*]
    };
}

const FILES: &[(&str, &str)] = embedded![
    "api.js",
    "arrangement.js",
    "batch.js",
    "workspace.js",
    "builtins.js",
    "canvas.js",
    "chips.js",
    "commands.js",
    "dialog.js",
    "dom.js",
    "domain.js",
    "drawing.js",
    "files.js",
    "occupancy.js",
    "frame.css",
    "gallery.js",
    "icon.svg",
    "index.html",
    "layout.js",
    "local-panel.js",
    "main.js",
    "network.css",
    "notice.js",
    "panels.css",
    "picture.js",
    "player.js",
    "plot.js",
    "practice.js",
    "queens-board.js",
    "relations-panel.js",
    "replay.js",
    "routes.js",
    "rule-dialog.js",
    "rule-form.js",
    "run.js",
    "search-panel.js",
    "shapes.js",
    "web-storage.js",
    "solve-panel.js",
    "storage.js",
    "stress.js",
    "sudoku-board.js",
    "svg-export.js",
    "tab-state.js",
    "tabs.js",
    "text-panel.js",
    "theme.css",
    "transport.js",
    "tree.js",
    "truth-table.js",
    "variable-dialog.js",
    "viewport.js",
    "words.js",
];

/// The content type and the text of the file at a URL's path.
pub(super) fn find(path: &str) -> Option<(&'static str, &'static str)> {
    let wanted = if path == "/" { "index.html" } else { path.strip_prefix('/')? };
    let (name, text) = FILES.iter().find(|(name, _)| *name == wanted)?;
    let kind = match name.rsplit_once('.')?.1 {
        "html" => "text/html; charset=utf-8",
        "css" => "text/css; charset=utf-8",
        "js" => "text/javascript; charset=utf-8",
        "svg" => "image/svg+xml",
        _ => return None,
    };
    Some((kind, text))
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    fn unserved(folder: &Path, path: &str, found: &mut Vec<String>) {
        for entry in std::fs::read_dir(folder).unwrap().map(Result::unwrap) {
            let path = format!("{path}/{}", entry.file_name().display());
            if entry.path().is_dir() {
                unserved(&entry.path(), &path, found);
            } else if !path.ends_with(".d.ts") && super::find(&path).is_none() {
                found.push(path);
            }
        }
    }

    #[test]
    fn every_file_of_the_page_is_served() {
        let mut found = Vec::new();
        unserved(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src/workbench/page"), "", &mut found);
        assert!(found.is_empty(), "{found:?}");
    }
}
