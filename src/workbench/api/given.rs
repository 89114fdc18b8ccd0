//! The file that the server is started with. Only here does the workbench read the disk.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use super::draft::{Data, Draft, Parsed, base_name, renamed, unpacked};
use super::import;
use super::opened::Opened;
use crate::base::{Block, Diagnostic, Result, Source, limits, lock, on_own_stack};
use crate::format::{BitOrder, Format, ReadOptions, rank3};
use crate::language::{self, ModelOptions, outline::Outline};
use crate::problem::Csp;

pub(crate) struct Given {
    pub(super) draft: Draft,
    /// The same in every process, for the same name and content.
    pub(super) fingerprint: String,
    pub(super) held: Option<Held>,
}

/// A problem that is too long for the page.
pub(super) struct Held {
    pub(super) name: String,
    pub(super) opened: Arc<Opened>,
    /// Only a model's is kept, to be exported.
    pub(super) text: Option<String>,
}

impl Given {
    /// The draft needs no flags: they are worked into its name and its text.
    pub(crate) fn read(
        mut source: Source,
        mut options: ReadOptions,
        warn: &mut dyn FnMut(&[Diagnostic]),
    ) -> Result<Self> {
        options.model.may_be_empty = true;
        let path = source.name().to_owned();
        let model = source.rest()?;
        let mut replacement = None;
        if !options.model.tables.is_empty() {
            let message = "the workbench reads the tables that the model names";
            return Err(Diagnostic::new(message)
                .with_help("change the file's name on the `table` line")
                .into());
        }
        if let Some(path) = &options.model.data_file {
            let mut source = Source::open_in(path, options.model.encoding)?;
            let text = source.data()?;
            warn(source.warnings());
            replacement = language::replaced(&model, &text)?.map(|name| (name, text));
        }
        let replaced = replacement.as_ref().map(|(name, _)| name.clone());
        let mut draft = Draft::new(&path, model.text);
        if options.format.is_none()
            && (!import::is_problem(&draft) || draft.format() == Ok(Format::Sudoku))
        {
            let mut notes = Vec::new();
            draft = import::adopt(draft, &mut notes)?;
            warn(&notes.into_iter().map(Diagnostic::new).collect::<Vec<_>>());
        }
        let (parsed, data) = parse(&draft, &options, replacement, warn)?;
        draft.data = data;
        draft.name = match unpacked(base_name(&draft.name)) {
            name if name.starts_with("<stdin>") => renamed("stdin", parsed.format),
            name if options.format.is_some() => renamed(name, parsed.format),
            name => name.to_owned(),
        };
        match parsed.csp.as_instance() {
            Some(instance) if options.bit_order == BitOrder::First => {
                let mut text = Vec::new();
                rank3::write(instance, &instance.legend, &mut text)?;
                draft.text = Some(String::from_utf8_lossy(&text).into_owned());
            }
            _ if parsed.format == Format::Model => {
                work_in(&mut draft, &options.model, replaced.as_deref())?
            }
            _ => {}
        }
        let fingerprint = fingerprint(&draft);
        if draft.bytes() <= limits::DRAFT_BYTES {
            return Ok(Self {
                draft: import::adopt(draft, &mut Vec::new())?,
                fingerprint,
                held: None,
            });
        }
        let opened =
            on_own_stack(|| Opened::new(format!("given-{fingerprint}"), parsed, draft.text()))?;
        let text = draft.text.filter(|_| opened.format == Format::Model);
        let held = Some(Held { name: draft.name.clone(), opened: Arc::new(opened), text });
        Ok(Self { draft: Draft { name: draft.name, ..Draft::default() }, fingerprint, held })
    }
}

/// Reads as every other command does, and keeps each data file under the name that the model uses.
fn parse(
    draft: &Draft,
    options: &ReadOptions,
    replacement: Option<(String, Block)>,
    warn: &mut dyn FnMut(&[Diagnostic]),
) -> Result<(Parsed, Data)> {
    let data = Arc::new(Mutex::new(BTreeMap::from_iter(replacement)));
    let (kept, encoding, model) =
        (data.clone(), options.model.encoding, PathBuf::from(&draft.name));
    let format = options.format.map_or_else(|| draft.format(), Ok)?;
    let options = options.clone().data_loader(move |name| {
        let (mut kept, mut warnings) = (lock(&kept), Vec::new());
        if !kept.contains_key(name) {
            let mut source = Source::open_in(&model.with_file_name("").join(name), encoding)?;
            kept.insert(name.to_owned(), source.data()?);
            warnings = source.warnings().to_vec();
        }
        let mut source = Source::from_text(&kept[name].file, &kept[name].text);
        warnings.into_iter().for_each(|warning| source.warn(warning));
        Ok(source)
    });
    let mut source = Source::from_text(&draft.name, draft.text());
    let csp = Csp::read(&mut source, &options.format(format));
    warn(source.warnings());
    let data =
        std::mem::take(&mut *lock(&data)).into_iter().map(|(name, it)| (name, it.text)).collect();
    Ok((Parsed { csp: csp?, format, warnings: source.warnings().to_vec() }, data))
}

/// Writes `--set` and `--data` into a model.
fn work_in(draft: &mut Draft, options: &ModelOptions, replaced: Option<&str>) -> Result<()> {
    if options.settings.is_empty() && options.data_file.is_none() {
        return Ok(());
    }
    let outline = Outline::of(draft.text())?;
    // The last value for a name counts.
    let settings: Data = options.settings.iter().cloned().collect();
    let setting =
        |(name, value): (String, String)| Some((outline.value_of(&name)?, value.trim().to_owned()));
    let mut changes: Vec<_> = settings.into_iter().filter_map(setting).collect();
    let other =
        options.data_file.as_deref().and_then(Path::file_name).map(|name| name.to_string_lossy());
    let kind = |name: &str| Source::from_text(name, "").extension();
    // The extension says how to read the file, so one of another kind cannot take the old name.
    for span in outline.data_files() {
        let old = &outline.text[span.clone()];
        let Some(new) =
            other.as_ref().filter(|new| replaced == Some(old) && kind(new) != kind(old))
        else {
            continue;
        };
        let new = new.replace(['"', '\\', '\n'], "_");
        if let Some(text) = draft.data.remove(old) {
            draft.data.insert(new.clone(), text);
        }
        changes.push((span, new));
    }
    draft.text = Some(outline.with(changes));
    Ok(())
}

fn fingerprint(draft: &Draft) -> String {
    let mut sum = flate2::Crc::new();
    let data = draft.data.iter().flat_map(|(name, text)| [name.as_str(), text]);
    for part in [&draft.name, draft.text()].into_iter().chain(data) {
        sum.update(part.as_bytes());
        sum.update(&[0]);
    }
    format!("{:08x}{:08x}", sum.sum(), sum.amount())
}
