//! The table of a `table` statement: its rows, their keys, and its columns by name.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::super::fault::{Fault, Outcome, Span, suggestion};
use super::super::spelling::{composed, folded};
use super::super::syntax::{Reading, TableOptions};
use super::cells::Column;
use super::layout::{self, name_and_unit};
use super::table::Sheet;
use crate::base::sheet::{Row, rows};
use crate::base::{Block, Diagnostic, limits, listed, quoted, workbook};
use crate::problem::model::written::Conventions;
use crate::problem::model::{Kind, Problem, Quantity, Set};

pub(in super::super) struct Table {
    pub(in super::super) name: String,
    pub(super) block: Block,
    pub(super) is_workbook: bool,
    pub(super) header: Row,
    pub(super) body: Vec<Row>,
    /// The columns that hold anything, each with its header.
    titles: Vec<(usize, String)>,
    /// The columns that a name may mean: by the header as it is, then unspaced, then bare. The last two also go without the unit.
    named: [FxHashMap<String, Vec<usize>>; 5],
    /// The columns whose header is a number or a date.
    measured: OnceCell<FxHashMap<(bool, bool, u64), usize>>,
    pub(super) stated: Conventions,
    /// Those, and what the whole file shows.
    pub(super) shown: OnceCell<Conventions>,
    pub(super) readings: RefCell<FxHashMap<usize, Reading>>,
    pub(super) columns: Vec<OnceCell<Rc<Column>>>,
    keys: OnceCell<Keys>,
    lower: OnceCell<String>,
}

pub(in super::super) struct Keys {
    pub(in super::super) set: Set,
    pub(in super::super) kind: Kind,
    /// Why they are not simply the first column.
    pub(in super::super) reason: Option<String>,
}

fn unspaced(name: &str) -> String {
    folded(name).replace([' ', '_'], "")
}

/// Only the letters and digits of a name count.
fn bare(name: &str) -> String {
    folded(name).replace(|c: char| !c.is_alphanumeric(), "")
}

impl Table {
    /// `span` is where the model names the file.
    pub(in super::super) fn read(
        name: &str,
        file: &Block,
        options: &TableOptions,
        span: &Span,
        warnings: &mut Vec<Diagnostic>,
    ) -> Outcome<Self> {
        let sheets = workbook::sheets(file);
        let is_workbook = sheets.is_some();
        let block = match sheets {
            Some(sheets) => layout::sheet(sheets, options.sheet.as_deref(), name)
                .map_err(|(message, help)| Fault::new(span, message).help(help))?,
            None => file.clone(),
        };
        let (delimiter, place) = layout::header(&block, is_workbook, options.header_row)?;
        let mut ends = memchr::memchr2_iter(delimiter, b'\n', block.text.as_bytes());
        if let Some(end) = ends.nth(limits::PIECES as usize) {
            return Err(block.at_span(end..end, limits::too_many("cells", limits::PIECES)).into());
        }
        let mut all = rows(&block.text, delimiter);
        all.by_ref().take(place).try_for_each(|row| row.check_quotes(&block))?;
        let is_empty = || Diagnostic::new("there is no table here").in_file(&block.file);
        let header = all.next().ok_or_else(is_empty)?;
        header.check_quotes(&block)?;
        let sheet = Sheet { block: &block, header, body: all.collect() };
        if let Some(row) = sheet.body.iter().find(|row| row.width() > sheet.header.cells.len()) {
            row.check_quotes(&block)?;
            let line = layout::line_of(&block, &sheet.header);
            let help = format!(
                "the header is taken to be row {line}; if it is another, say `with header row {}`. \
                 A value with a `{}` goes in double quotes",
                line + 1,
                delimiter as char
            );
            let message = "this cell has no header above it";
            return Err(sheet.at(row, row.width() - 1, message).with_help(help).into());
        }
        sheet.check_shape()?;
        if !is_workbook && block.text.contains('"') {
            warnings.extend(sheet.check_stray_quotes()?);
        }
        warnings.extend(sheet.footer(&[0]));
        let Sheet { header, body, .. } = sheet;
        let is_used = |&column: &usize| {
            std::iter::once(&header).chain(&body).any(|row| !row.cell(column).is_empty())
        };
        let first = (0..header.cells.len()).find(is_used).unwrap_or(0);
        let titles =
            (first..header.cells.len()).map(|column| (column, layout::title(header.cell(column))));
        let titles =
            Vec::from_iter(titles.filter(|(column, title)| *column == first || !title.is_empty()));
        let mut named: [FxHashMap<_, Vec<_>>; 5] = Default::default();
        for (place, (_, title)) in titles.iter().enumerate() {
            let name = name_and_unit(title).0;
            let forms = [
                composed(title).into_owned(),
                unspaced(title),
                unspaced(name),
                bare(title),
                bare(name),
            ];
            for (named, form) in named.iter_mut().zip(forms).filter(|(_, form)| !form.is_empty()) {
                named.entry(form).or_default().push(place);
            }
        }
        let table = Self {
            name: name.into(),
            columns: titles.iter().map(|_| OnceCell::new()).collect(),
            stated: options.conventions,
            shown: OnceCell::new(),
            readings: RefCell::default(),
            keys: OnceCell::new(),
            measured: OnceCell::new(),
            lower: OnceCell::new(),
            block,
            is_workbook,
            header,
            body,
            titles,
            named,
        };
        warnings.extend(table.total());
        Ok(table)
    }

    pub(in super::super) fn len(&self) -> usize {
        self.body.len()
    }

    pub(in super::super) fn width(&self) -> usize {
        self.titles.len()
    }

    pub(in super::super) fn title(&self, column: usize) -> &str {
        &self.titles[column].1
    }

    pub(in super::super) fn text(&self, row: usize, column: usize) -> &str {
        self.body[row].cell(self.titles[column].0)
    }

    /// Whether a workbook holds this cell as a number or a date, and not as text.
    pub(super) fn is_typed(&self, row: usize, column: usize) -> bool {
        let written = || self.body[row].written(&self.block).nth(self.titles[column].0);
        self.is_workbook && written().is_some_and(|cell| !cell.starts_with('"'))
    }

    /// A message that points at a cell, and names it as a spreadsheet does.
    pub(in super::super) fn at(&self, row: usize, column: usize, message: &str) -> Diagnostic {
        let message = format!("{message} ({})", self.address(row, column));
        self.body[row].at(&self.block, self.titles[column].0, message)
    }

    fn address(&self, row: usize, column: usize) -> String {
        let line = layout::line_of(&self.block, &self.body[row]);
        match self.title(column) {
            "" => format!("row {line}, first column"),
            title => format!("row {line}, column {}", quoted(title)),
        }
    }

    /// The cell's text and its place, for a message that points elsewhere.
    pub(in super::super) fn cite(&self, row: usize, column: usize) -> String {
        let (text, file) = (quoted(self.text(row, column)), &self.block.file);
        format!("{text} in {file}, {}", self.address(row, column))
    }

    /// The column with this header. Case, gaps, signs and a unit in brackets count only to tell two apart.
    pub(in super::super) fn find(&self, name: &str) -> Outcome<Option<usize>> {
        match self.find_key(name)? {
            None => {
                self.only(name, self.named[3..].iter().find_map(|named| named.get(&bare(name))))
            }
            found => Ok(found),
        }
    }

    /// The same for a name that is data, whose signs count: `A-` is not `A+`.
    pub(in super::super) fn find_key(&self, name: &str) -> Outcome<Option<usize>> {
        let loosely = || self.named[1..3].iter().find_map(|named| named.get(&unspaced(name)));
        self.only(name, self.named[0].get(name).or_else(loosely))
    }

    pub(in super::super) fn find_quantity(&self, wanted: Quantity) -> Option<usize> {
        let key = |it: Quantity| {
            (it.unit.sort.is_span(), it.unit.sort.is_instant(), it.approximate().to_bits())
        };
        let read = |column| {
            Some((key(self.quantity(self.title(column), Conventions::default()).ok()??), column))
        };
        self.measured
            .get_or_init(|| (1..self.width()).rev().filter_map(read).collect())
            .get(&key(wanted))
            .copied()
    }

    fn only(&self, name: &str, found: Option<&Vec<usize>>) -> Outcome<Option<usize>> {
        match found.map(Vec::as_slice) {
            Some(&[_, again, ..]) => {
                let message = format!("two columns are named {}", quoted(name));
                Err(self.header.at(&self.block, self.titles[again].0, message).into())
            }
            found => Ok(found.map(|found| found[0])),
        }
    }

    /// The message and the help for a column that is not there.
    pub(in super::super) fn lacks(&self, name: &str) -> (String, String) {
        let titles =
            self.titles.iter().map(|title| name_and_unit(&title.1).0).filter(|it| !it.is_empty());
        let all = || listed(titles.clone().take(12).map(quoted), titles.clone().count() as u64);
        let help = suggestion(&name.replace('_', " "), titles.clone())
            .unwrap_or_else(|| format!("it has {}", all()));
        (format!("{} has no column {}", self.block.file, quoted(name)), help)
    }

    pub(in super::super) fn missing(&self, name: &str, span: &Span) -> Fault {
        let (message, help) = self.lacks(name);
        Fault::new(span, message).help(help)
    }

    pub(in super::super) fn mentions(&self, text: &str) -> bool {
        self.lower.get_or_init(|| self.block.text.to_lowercase()).contains(&text.to_lowercase())
    }

    /// A cell's value, if its column has been read.
    pub(in super::super) fn known(&self, row: usize, column: usize) -> Option<(i64, Kind)> {
        self.columns[column].get().and_then(|read| Some((read.values[row]?, read.kind)))
    }

    pub(in super::super) fn keys(&self) -> &Keys {
        self.keys.get().expect("the keys are chosen before a table is bound")
    }

    /// The first column if its values differ, or else the first two, or else the rows' numbers.
    pub(in super::super) fn choose_keys(&self, problem: &mut Problem) -> Outcome<()> {
        let first = self.column(0, problem)?;
        let mut seen = FxHashMap::default();
        let odd = first.values.iter().enumerate().find_map(|(row, value)| match value {
            None => Some(format!("it is blank in {}", self.address(row, 0))),
            Some(value) => seen.insert(value, row).map(|_| {
                format!("{} comes again in {}", quoted(self.text(row, 0)), self.address(row, 0))
            }),
        });
        let reason = odd.map(|odd| {
            format!("the first column of {} is no key, since {odd}", quoted(&self.name))
        });
        let (set, kind) = match reason {
            None => (first.values.iter().flatten().copied().collect(), first.kind),
            Some(_) => match self.paired_keys(problem) {
                Some(set) => (set, Kind::Symbol),
                // A row's number would pass for a value of the first column.
                None if first.kind == Kind::Integer => (
                    (1..=self.len())
                        .map(|row| problem.intern_loosely(&format!("#{row}")))
                        .collect(),
                    Kind::Symbol,
                ),
                None => (Set::Range(1, self.len() as i64), Kind::Integer),
            },
        };
        self.keys.get_or_init(|| Keys { set, kind, reason });
        Ok(())
    }

    fn paired_keys(&self, problem: &mut Problem) -> Option<Set> {
        let columns =
            [0, 1].map(|it| (it < self.width()).then(|| self.column(it, problem).ok())?);
        let [one, other] = [columns[0].as_ref()?, columns[1].as_ref()?];
        let pairs = one.values.iter().zip(&other.values).map(|(one, other)| one.zip(*other));
        let pairs = pairs.collect::<Option<Vec<_>>>()?;
        (rustc_hash::FxHashSet::from_iter(&pairs).len() == pairs.len()).then_some(())?;
        let key = |&(a, b): &(i64, i64)| {
            let (a, b) = (problem.plain_text(a, one.kind), problem.plain_text(b, other.kind));
            problem.intern_loosely(&format!("{a}/{b}"))
        };
        Some(pairs.iter().map(key).collect::<Set>()).filter(|set| set.len() == pairs.len() as u64)
    }
}
