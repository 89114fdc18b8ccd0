//! Checks a full grid directly. It shares no rule with the model, whose solutions it checks.

use super::{Cell, Clue, Kind, Variant};

fn differ(digits: &[i64]) -> bool {
    (0..digits.len()).all(|place| !digits[..place].contains(&digits[place]))
}

fn are_alike(mut sums: impl Iterator<Item = i64>) -> bool {
    sums.next().is_none_or(|first| sums.all(|sum| sum == first))
}

impl Variant {
    /// The first thing that keeps the digits, by rows, from being a solution.
    pub(crate) fn fault(&self, digits: &[i64]) -> Option<String> {
        let at = |cell: Cell| digits[cell.index(self.size)];
        if let Some(cell) = self.cells().find(|&cell| !(1..=self.size as i64).contains(&at(cell))) {
            return Some(format!("row {} has a blank in column {}", cell.row, cell.column));
        }
        for (one, other) in self.pairs().filter(|&(one, other)| at(one) == at(other)) {
            let (unit, number) = match self.region(one) {
                _ if one.row == other.row => ("row", one.row),
                _ if one.column == other.column => ("column", one.column),
                Some(region) if self.region(other) == Some(region) => ("box", region + 1),
                _ => continue,
            };
            return Some(format!("{unit} {number} repeats {}", at(one)));
        }
        self.clues
            .iter()
            .find(|clue| !self.holds(clue, &at))
            .map(|clue| format!("`{clue}` is broken"))
    }

    fn pairs(&self) -> impl Iterator<Item = (Cell, Cell)> {
        self.cells().flat_map(|one| {
            self.cells().take_while(move |&other| other < one).map(move |other| (one, other))
        })
    }

    fn holds(&self, clue: &Clue, at: &dyn Fn(Cell) -> i64) -> bool {
        let (size, number) = (self.size, clue.number(self.size));
        let values = |cells: &[Cell]| Vec::from_iter(cells.iter().copied().map(at));
        let seen = clue.cells.first().filter(|it| !it.is_within(size)).map(|it| it.view(size));
        let own = values(seen.as_ref().unwrap_or(&clue.cells));
        let (first, last, sum) = (
            own.first().copied().unwrap_or(0),
            own.last().copied().unwrap_or(0),
            own.iter().sum::<i64>(),
        );
        let apart = |meets: &dyn Fn(Cell, Cell) -> bool| {
            self.pairs().all(|(one, other)| at(one) != at(other) || !meets(one, other))
        };
        let unmarked = |kinds: [Kind; 2], is_barred: &dyn Fn(i64, i64) -> bool| {
            let is_marked = |one, other| {
                self.clues.iter().any(|it| {
                    kinds.contains(&it.kind) && it.cells.contains(&one) && it.cells.contains(&other)
                })
            };
            self.pairs().all(|(one, other)| {
                one.distance(other) != (0, 1)
                    || !is_barred(at(one), at(other))
                    || is_marked(one, other)
            })
        };
        let is_ratio = |a: i64, b: i64, ratio: Option<i64>| {
            ratio.is_some_and(|ratio| a.max(b) == ratio * a.min(b))
        };
        let place = |cell: Cell| {
            self.cells().filter(|&it| it < cell && self.region(it) == self.region(cell)).count()
        };
        let cell = clue.cells.first().copied().unwrap_or(Cell::at(0, size));
        match clue.kind {
            Kind::Given | Kind::Marks => clue.numbers.contains(&first),
            Kind::Odd | Kind::Even => first % 2 == i64::from(clue.kind == Kind::Odd),
            Kind::Minimum | Kind::Maximum => {
                self.cells().filter(|it| it.distance(cell) == (0, 1)).all(|other| {
                    (at(other) > first) == (clue.kind == Kind::Minimum)
                        || self.of_kind(clue.kind).any(|it| it.cells == [other])
                })
            }
            Kind::RowIndexer => at(Cell { row: first as usize, ..cell }) == cell.row as i64,
            Kind::ColumnIndexer => {
                at(Cell { column: first as usize, ..cell }) == cell.column as i64
            }
            Kind::BoxIndexer => {
                let mut own = self.cells().filter(|&it| self.region(it) == self.region(cell));
                own.nth(first as usize - 1).map(at) == Some(place(cell) as i64 + 1)
            }
            Kind::Rising => {
                apart(&|one, other| [one, other].iter().all(|it| it.row + it.column == size + 1))
            }
            Kind::Falling => apart(&|one, other| [one, other].iter().all(|it| it.row == it.column)),
            Kind::AntiKnight => apart(&|one, other| one.distance(other) == (1, 2)),
            Kind::AntiKing => apart(&|one, other| one.distance(other).1 == 1),
            Kind::Disjoint => apart(&|one, other| {
                self.region(one).and(self.region(other)).is_some() && place(one) == place(other)
            }),
            Kind::NonConsecutive => {
                unmarked([Kind::White, Kind::Black], &|a, b| a.abs_diff(b) == 1)
            }
            Kind::NegativeBlack => unmarked([Kind::White, Kind::Black], &|a, b| match self
                .of_kind(Kind::Black)
                .next()
            {
                Some(_) => self.of_kind(Kind::Black).any(|dot| is_ratio(a, b, dot.number(size))),
                None => is_ratio(a, b, Some(2)),
            }),
            Kind::NegativeXv => unmarked([Kind::X, Kind::V], &|a, b| a + b == 5 || a + b == 10),
            Kind::Region | Kind::Cage => differ(&own) && number.is_none_or(|total| total == sum),
            Kind::LittleKiller | Kind::X | Kind::V => number == Some(sum),
            Kind::Quadruple => clue.numbers.iter().all(|digit| {
                let times = |list: &[i64]| list.iter().filter(|&it| it == digit).count();
                times(&own) >= times(&clue.numbers)
            }),
            Kind::White => number == Some((first - last).abs()),
            Kind::Black => is_ratio(first, last, number),
            Kind::Thermometer => own.is_sorted_by(|a, b| a < b),
            Kind::SlowThermometer => own.is_sorted(),
            Kind::Palindrome => own.iter().eq(own.iter().rev()),
            Kind::Between => own
                .iter()
                .skip(1)
                .rev()
                .skip(1)
                .all(|it| (first.min(last) + 1..first.max(last)).contains(it)),
            Kind::Renban => {
                differ(&own) && own.iter().all(|a| own.iter().all(|b| a - b < own.len() as i64))
            }
            Kind::Whisper => own.windows(2).all(|pair| Some((pair[0] - pair[1]).abs()) >= number),
            Kind::RegionSum => are_alike(
                clue.cells
                    .chunk_by(|&a, &b| self.region(a) == self.region(b))
                    .map(|part| values(part).iter().sum()),
            ),
            Kind::Entropic => {
                let third = (size as i64 + 1) / 3;
                let levels = Vec::from_iter(
                    own.iter()
                        .map(|&it| i64::from(it > third) + i64::from(it > size as i64 - third)),
                );
                levels.windows(levels.len().min(3)).all(differ)
            }
            Kind::Zipper => are_alike((0..own.len()).map(|at| {
                if 2 * at + 1 == own.len() { own[at] } else { own[at] + own[own.len() - 1 - at] }
            })),
            Kind::Arrow => {
                own.iter().fold(0, |all, digit| 10 * all + digit)
                    == values(&clue.others).iter().sum::<i64>()
            }
            Kind::Clone => own == values(&clue.others),
            Kind::Sandwich => {
                let parts = Vec::from_iter(own.split(|&it| it == 1 || it == size as i64));
                matches!(parts[..], [_, filling, _] if number == Some(filling.iter().sum()))
            }
            Kind::XSum => number == Some(own.iter().take(first as usize).sum()),
            Kind::Skyscraper => {
                number
                    == Some(
                        (0..own.len())
                            .filter(|&at| own[..at].iter().all(|&it| it < own[at]))
                            .count() as i64,
                    )
            }
        }
    }
}
