//! Holds the source to the layers that `docs/architecture.md` lists.

use std::path::{Path, PathBuf};

use crate::common::root;

fn sources(folder: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let files = entries.flat_map(|path| if path.is_dir() { sources(&path) } else { vec![path] });
    files.filter(|path| path.extension().is_some_and(|extension| extension == "rs")).collect()
}

#[test]
fn a_module_imports_only_those_above_it() {
    let page = std::fs::read_to_string(root().join("docs/architecture.md")).unwrap();
    let table = page.split("## Layers").nth(1).unwrap().split("\n## ").next().unwrap();
    let layers: Vec<&str> =
        table.lines().filter_map(|row| row.strip_prefix("| `")?.split('`').next()).collect();
    for file in sources(&root().join("src")) {
        let path = file.strip_prefix(root().join("src")).unwrap();
        if path.components().count() == 1
            || path.iter().any(|part| part == "tests.rs" || part == "tests")
            || path.starts_with("testing")
        {
            continue;
        }
        let level =
            layers.iter().position(|layer| path.starts_with(layer)).expect("an unlisted module");
        let text = std::fs::read_to_string(&file).unwrap();
        let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
        for lower in &layers[level + 1..] {
            assert!(!code.contains(&format!("crate::{lower}::")), "{path:?} imports {lower}");
        }
        assert!(
            !code.contains("varisat::") || path == Path::new("sat/cdcl.rs"),
            "{path:?} imports varisat"
        );
    }
}
