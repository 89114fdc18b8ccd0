//! A variant in the modelling language. Each rule has a line of its own, and its clue's name as its label.

use std::collections::BTreeMap;

use super::{Cell, Clue, Kind, Variant};
use crate::base::{printable, shortened};

/// A cage with more ways to make its sum is left to the sum alone.
const MOST_COMBINATIONS: usize = 40;

fn name(cell: Cell) -> String {
    format!("cell[{},{}]", cell.row, cell.column)
}

fn joined<T>(items: impl IntoIterator<Item = T>, each: impl Fn(T) -> String, gap: &str) -> String {
    Vec::from_iter(items.into_iter().map(each)).join(gap)
}

fn list(cells: &[Cell]) -> String {
    joined(cells.iter().copied(), name, ", ")
}

fn sum(cells: &[Cell]) -> String {
    if cells.is_empty() { "0".into() } else { joined(cells.iter().copied(), name, " + ") }
}

fn set(digits: &[i64]) -> String {
    format!("{{{}}}", joined(digits, ToString::to_string, ", "))
}

/// The sets of so many different digits up to `highest` with this sum, unless they are many.
fn combinations(
    count: i64,
    total: i64,
    highest: i64,
    chosen: &mut Vec<i64>,
    found: &mut Vec<Vec<i64>>,
) -> Option<()> {
    if count > highest
        || total < count * (count + 1) / 2
        || total > count * (2 * highest - count + 1) / 2
    {
        return Some(());
    } else if count == 0 {
        found.push(chosen.iter().rev().copied().collect());
        return (found.len() <= MOST_COMBINATIONS).then_some(());
    }
    (1..=highest).try_for_each(|digit| {
        chosen.push(digit);
        combinations(count - 1, total - digit, digit - 1, chosen, found)
            .inspect(|()| _ = chosen.pop())
    })
}

struct Writer<'a> {
    variant: &'a Variant,
    /// The condition on the digits `a` and `b` behind each table of pairs, by its name.
    tables: BTreeMap<String, String>,
}

impl Variant {
    /// The text, and for each of its lines the place of the clue that it states, if it states one.
    pub(crate) fn model(&self) -> (String, Vec<Option<usize>>) {
        let (size, mut writer, mut rules) =
            (self.size, Writer { variant: self, tables: BTreeMap::new() }, Vec::new());
        for (unit, cells) in [("row", "cell[i, *]"), ("column", "cell[*, i]")] {
            rules.push((format!("\"{unit} {{i}}\": all_different({cells}) for i in digits"), None));
        }
        let is_row = |cells: &[Cell]| cells.iter().all(|it| it.row == cells[0].row);
        for (number, cells) in (1..).zip(self.region_cells()).filter(|it| !is_row(&it.1)) {
            rules.push((format!("\"box {number}\": all_different({})", list(&cells)), None));
        }
        for (place, clue) in self.clues.iter().enumerate() {
            let label = shortened(&clue.to_string(), 50).into_owned();
            rules.extend(
                writer
                    .rules(clue)
                    .into_iter()
                    .map(|rule| (format!("\"{label}\": {rule}"), Some(place))),
            );
        }
        let by =
            if self.author.is_empty() { String::new() } else { format!(", by {}", self.author) };
        let title = if self.title.is_empty() {
            format!("A {size}x{size} sudoku{by}")
        } else {
            format!("{}{by}", self.title)
        };
        let head = [
            format!("# {}", printable(&title)),
            format!("let digits = 1..{size}"),
            "var cell[digits, digits] in digits".into(),
        ];
        let tables = writer.tables.iter().map(|(name, test)| {
            format!("let {name} = [[a, b] for a in digits, b in digits if {test}]")
        });
        let (lines, places): (Vec<_>, _) =
            head.into_iter().chain(tables).map(|line| (line, None)).chain(rules).unzip();
        (lines.join("\n") + "\n", places)
    }
}

impl Writer<'_> {
    /// As a table, a rule on two cells removes every digit without support.
    fn pairs(
        &mut self,
        table: &str,
        test: &str,
        pairs: impl IntoIterator<Item = (Cell, Cell)>,
    ) -> Vec<String> {
        self.tables.entry(table.into()).or_insert_with(|| test.into());
        pairs
            .into_iter()
            .map(|(one, other)| format!("[{}] in {table}", list(&[one, other])))
            .collect()
    }

    fn at_distance(&self, distance: (usize, usize)) -> Vec<(Cell, Cell)> {
        let cells = self.variant.cells();
        let all = cells.clone().flat_map(|one| cells.clone().map(move |other| (one, other)));
        all.filter(|(one, other)| one < other && one.distance(*other) == distance).collect()
    }

    fn unmarked(&self, kinds: [Kind; 2]) -> Vec<(Cell, Cell)> {
        let marks = kinds.into_iter().flat_map(|kind| self.variant.of_kind(kind));
        let marked = Vec::from_iter(
            marks.map(|it| (it.cells[0].min(it.cells[1]), it.cells[0].max(it.cells[1]))),
        );
        self.at_distance((0, 1)).into_iter().filter(|pair| !marked.contains(pair)).collect()
    }

    fn rules(&mut self, clue: &Clue) -> Vec<String> {
        let (variant, size, cells) = (self.variant, self.variant.size, &clue.cells[..]);
        let (number, count) = (clue.number(size).unwrap_or(0), cells.len());
        let cell = cells.first().copied().unwrap_or(Cell::at(0, size));
        let (own, view) = (name(cell), cell.view(size));
        let within = |reach: usize| {
            (0..count).flat_map(move |at| {
                (at + 1..count.min(at + reach + 1)).map(move |to| (cells[at], cells[to]))
            })
        };
        let mirrored = || (0..count / 2).map(|at| (cells[at], cells[count - 1 - at]));
        let compared = |sign: &str, pairs: Vec<(Cell, Cell)>| {
            Vec::from_iter(
                pairs.into_iter().map(|(a, b)| format!("{} {sign} {}", name(a), name(b))),
            )
        };
        let distinct = |cells: &[Cell]| {
            Vec::from_iter((cells.len() > 1).then(|| format!("all_different({})", list(cells))))
        };
        let alike = |sums: Vec<String>| {
            Vec::from_iter(
                (0..sums.len())
                    .flat_map(|at| (0..at).rev().take(4).map(move |to| (at, to)))
                    .map(|(at, to)| format!("{} = {}", sums[to], sums[at])),
            )
        };
        let indexer =
            |unit: Vec<Cell>| {
                let place = 1 + unit.iter().position(|&it| it == cell).unwrap_or(0);
                Vec::from_iter((1..).zip(unit).map(|(digit, other)| {
                    format!("{own} = {digit} implies {} = {place}", name(other))
                }))
            };
        let those = |test: &dyn Fn(&Cell) -> bool| Vec::from_iter(variant.cells().filter(test));
        match clue.kind {
            Kind::Given => vec![format!("{own} = {number}")],
            Kind::Marks => vec![format!("{own} in {}", set(&clue.numbers))],
            Kind::Odd => vec![format!("{own} in 1..{size} by 2")],
            Kind::Even => vec![format!("{own} in 2..{size} by 2")],
            Kind::Minimum | Kind::Maximum => {
                let others = those(&|it| {
                    it.distance(cell) == (0, 1)
                        && variant.of_kind(clue.kind).all(|other| other.cells != [*it])
                });
                compared(
                    if clue.kind == Kind::Minimum { "<" } else { ">" },
                    others.into_iter().map(|it| (cell, it)).collect(),
                )
            }
            Kind::RowIndexer => indexer(those(&|it| it.column == cell.column)),
            Kind::ColumnIndexer => indexer(those(&|it| it.row == cell.row)),
            Kind::BoxIndexer => indexer(those(&|&it| variant.region(it) == variant.region(cell))),
            Kind::Rising => distinct(&those(&|it| it.row + it.column == size + 1)),
            Kind::Falling => distinct(&those(&|it| it.row == it.column)),
            Kind::AntiKnight => compared("!=", self.at_distance((1, 2))),
            Kind::AntiKing => compared("!=", self.at_distance((1, 1))),
            Kind::Disjoint => {
                let regions = variant.region_cells();
                (0..size)
                    .flat_map(|place| distinct(&Vec::from_iter(regions.iter().map(|it| it[place]))))
                    .collect()
            }
            Kind::NonConsecutive => self.pairs(
                "not_consecutive",
                "abs(a - b) != 1",
                self.unmarked([Kind::White, Kind::Black]),
            ),
            Kind::NegativeBlack => {
                let mut ratios =
                    Vec::from_iter(variant.of_kind(Kind::Black).filter_map(|dot| dot.number(size)));
                ratios.sort_unstable();
                ratios.dedup();
                let test = format!(
                    "all(a != k * b and b != k * a for k in {})",
                    set(if ratios.is_empty() { &[2] } else { &ratios })
                );
                self.pairs("not_black", &test, self.unmarked([Kind::White, Kind::Black]))
            }
            Kind::NegativeXv => {
                self.pairs("not_xv", "a + b not in {5, 10}", self.unmarked([Kind::X, Kind::V]))
            }
            Kind::Region => distinct(cells),
            Kind::Cage if clue.numbers.is_empty() => distinct(cells),
            Kind::Cage => [
                distinct(cells),
                vec![format!("{} = {number}", sum(cells))],
                self.digit_sets(cells, number),
            ]
            .concat(),
            Kind::LittleKiller => vec![format!("{} = {number}", sum(cells))],
            Kind::Quadruple => {
                let times = |digit| clue.numbers.iter().filter(|&it| it == digit).count();
                clue.numbers
                    .iter()
                    .map(|digit| {
                        format!("count(d = {digit} for d in [{}]) >= {}", list(cells), times(digit))
                    })
                    .collect()
            }
            Kind::White => self.pairs(
                &format!("difference_{number}"),
                &format!("abs(a - b) = {number}"),
                within(1),
            ),
            Kind::Black => self.pairs(
                &format!("ratio_{number}"),
                &format!("a = {number} * b or b = {number} * a"),
                within(1),
            ),
            Kind::X | Kind::V => {
                self.pairs(&format!("sum_{number}"), &format!("a + b = {number}"), within(1))
            }
            Kind::Thermometer => compared("<", within(1).collect()),
            Kind::SlowThermometer => compared("<=", within(1).collect()),
            Kind::Palindrome => compared("=", mirrored().collect()),
            Kind::Between if count < 3 => Vec::new(),
            Kind::Between => {
                let between = |low: Cell, high: Cell| {
                    format!(
                        "all({} < d < {} for d in [{}])",
                        name(low),
                        name(high),
                        list(&cells[1..count - 1])
                    )
                };
                vec![format!(
                    "{} or {}",
                    between(cell, cells[count - 1]),
                    between(cells[count - 1], cell)
                )]
            }
            Kind::Renban if count > size => vec!["false".into()],
            Kind::Renban => [
                distinct(cells),
                self.pairs(
                    &format!("within_{count}"),
                    &format!("abs(a - b) < {count}"),
                    within(count),
                ),
            ]
            .concat(),
            Kind::Whisper => self.pairs(
                &format!("apart_{number}"),
                &format!("abs(a - b) >= {number}"),
                within(1),
            ),
            Kind::RegionSum => alike(
                cells.chunk_by(|&a, &b| variant.region(a) == variant.region(b)).map(sum).collect(),
            ),
            Kind::Entropic => {
                let (low, high) = ((size + 1) / 3, size - (size + 1) / 3);
                self.pairs(
                    "other_level",
                    &format!("(a > {low}) + (a > {high}) != (b > {low}) + (b > {high})"),
                    within(2),
                )
            }
            Kind::Zipper => alike(
                mirrored()
                    .map(|(a, b)| sum(&[a, b]))
                    .chain((count % 2 == 1).then(|| name(cells[count / 2])))
                    .rev()
                    .collect(),
            ),
            Kind::Arrow => {
                let digit = |(place, cell): (usize, &Cell)| {
                    format!("{} * {}", 10i64.pow((count - 1 - place) as u32), name(*cell))
                };
                vec![format!(
                    "{} = {}",
                    if count == 1 { own } else { joined(cells.iter().enumerate(), digit, " + ") },
                    sum(&clue.others)
                )]
            }
            Kind::Clone => {
                compared("=", cells.iter().copied().zip(clue.others.iter().copied()).collect())
            }
            Kind::Sandwich => {
                let (line, ends) = (list(&view), format!("{{1, {size}}}"));
                let places =
                    (0..size).flat_map(|first| (first + 1..size).map(move |last| (first, last)));
                let filled = |(first, last): (usize, usize)| {
                    format!(
                        "{} in {ends} and {} in {ends} implies {} = {number}",
                        name(view[first]),
                        name(view[last]),
                        sum(&view[first + 1..last])
                    )
                };
                places
                    .map(filled)
                    .chain([format!("count(d in {ends} for d in [{line}]) = 2")])
                    .collect()
            }
            Kind::XSum => (1..=size)
                .map(|digit| {
                    format!(
                        "{} = {digit} implies {} = {number}",
                        name(view[0]),
                        sum(&view[..digit])
                    )
                })
                .collect(),
            Kind::Skyscraper => {
                let is_seen = |at: usize| {
                    format!("all(d < {} for d in [{}])", name(view[at]), list(&view[..at]))
                };
                vec![format!("count({}) = {number}", joined(0..size, is_seen, ", "))]
            }
        }
    }

    /// A cage holds one of the sets of digits that make its sum, which says far more than the sum's bounds do.
    fn digit_sets(&self, cells: &[Cell], total: i64) -> Vec<String> {
        let (mut found, cage) = (Vec::new(), list(cells));
        let are_few = combinations(
            cells.len() as i64,
            total,
            self.variant.size as i64,
            &mut Vec::new(),
            &mut found,
        )
        .is_some();
        let holds = |digits: &Vec<i64>| {
            format!("all(any(d = k for d in [{cage}]) = (k in {}) for k in digits)", set(digits))
        };
        Vec::from_iter(
            (are_few && cells.len() > 1 && !found.is_empty())
                .then(|| joined(&found, holds, " or ")),
        )
    }
}
