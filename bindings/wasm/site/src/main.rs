//! `arcwise-site MODULES FOLDER` writes the page, with the modules in place of the server.

use std::error::Error;
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::Write;
use std::path::{Path, PathBuf};

use lzma_rust2::{XzOptions, XzWriter};

fn files(folder: &Path) -> std::io::Result<Vec<PathBuf>> {
    let mut paths = fs::read_dir(folder)?
        .map(|entry| Ok(entry?.path()))
        .collect::<std::io::Result<Vec<_>>>()?;
    paths.retain(|path| path.extension().is_none_or(|extension| extension != "ts"));
    paths.sort();
    Ok(paths)
}

/// Writes `NAME.js` and `NAME_bg.wasm`.
fn bind(module: &Path, name: &str, site: &Path) -> Result<(), Box<dyn Error>> {
    let mut bindgen = wasm_bindgen_cli_support::Bindgen::new();
    bindgen.input_path(module).out_name(name).web(true)?.typescript(false);
    Ok(bindgen.remove_name_section(true).remove_producers_section(true).generate(site)?)
}

fn pack(module: &Path) -> std::io::Result<()> {
    let packed = fs::File::create(module.with_extension("wasm.xz"))?;
    let mut writer = XzWriter::new(packed, XzOptions::with_preset(6))?;
    writer.write_all(&fs::read(module)?)?;
    writer.finish()?;
    fs::remove_file(module)
}

fn main() -> Result<(), Box<dyn Error>> {
    let [modules, site] = &Vec::from_iter(std::env::args_os().skip(1).map(PathBuf::from))[..]
    else {
        return Err("usage: arcwise-site MODULES FOLDER".into());
    };
    bind(&modules.join("arcwise_unpack.wasm"), "unpack", site)?;
    bind(&modules.join("arcwise_wasm.wasm"), "arcwise", site)?;
    pack(&site.join("arcwise_bg.wasm"))?;

    // The second folder's `backend.js` replaces the first's.
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../..");
    let mut sources =
        [files(&root.join("src/workbench/page"))?, files(&root.join("bindings/wasm/page"))?]
            .concat();
    sources.push(root.join("src/present/report.css"));
    for source in sources {
        fs::copy(&source, site.join(source.file_name().unwrap_or_default()))?;
    }

    let (mut version, mut names) = (DefaultHasher::new(), Vec::new());
    for path in files(site)? {
        fs::read(&path)?.hash(&mut version);
        names.push(path.file_name().unwrap_or_default().to_string_lossy().into_owned());
    }
    let script = fs::read_to_string(site.join("offline.js"))?;
    let script = script
        .replace("<version>", &format!("{:x}", version.finish()))
        .replace("<files>", &names.join(" "));
    Ok(fs::write(site.join("offline.js"), script)?)
}
