//! The kinds of clue: their names in the text form and in f-puzzles, and what each must be given.

use super::Clue;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Kind {
    Given,
    Marks,
    Odd,
    Even,
    Minimum,
    Maximum,
    RowIndexer,
    ColumnIndexer,
    BoxIndexer,
    Rising,
    Falling,
    AntiKnight,
    AntiKing,
    Disjoint,
    NonConsecutive,
    NegativeBlack,
    NegativeXv,
    Region,
    Cage,
    LittleKiller,
    Quadruple,
    White,
    Black,
    X,
    V,
    Thermometer,
    SlowThermometer,
    Palindrome,
    Between,
    Renban,
    Whisper,
    RegionSum,
    Entropic,
    Zipper,
    Arrow,
    Clone,
    Sandwich,
    XSum,
    Skyscraper,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Shape {
    /// Each cell has the rule by itself.
    Each,
    /// It is about the whole grid.
    Whole,
    Group,
    Pair,
    Line,
    TwoParts,
    Outside,
}

const MANY: usize = 99;

/// In their order: the name, the key in f-puzzles, the shape, and the least and the most numbers.
#[rustfmt::skip]
pub(super) const KINDS: [(Kind, &str, &str, Shape, [usize; 2]); 39] = [
    (Kind::Given, "given", "", Shape::Each, [1, 1]),
    (Kind::Marks, "marks", "", Shape::Each, [1, MANY]),
    (Kind::Odd, "odd", "odd", Shape::Each, [0, 0]),
    (Kind::Even, "even", "even", Shape::Each, [0, 0]),
    (Kind::Minimum, "minimum", "minimum", Shape::Each, [0, 0]),
    (Kind::Maximum, "maximum", "maximum", Shape::Each, [0, 0]),
    (Kind::RowIndexer, "row-indexer", "rowindexer", Shape::Each, [0, 0]),
    (Kind::ColumnIndexer, "column-indexer", "columnindexer", Shape::Each, [0, 0]),
    (Kind::BoxIndexer, "box-indexer", "boxindexer", Shape::Each, [0, 0]),
    (Kind::Rising, "diagonal+", "diagonal+", Shape::Whole, [0, 0]),
    (Kind::Falling, "diagonal-", "diagonal-", Shape::Whole, [0, 0]),
    (Kind::AntiKnight, "anti-knight", "antiknight", Shape::Whole, [0, 0]),
    (Kind::AntiKing, "anti-king", "antiking", Shape::Whole, [0, 0]),
    (Kind::Disjoint, "disjoint-groups", "disjointgroups", Shape::Whole, [0, 0]),
    (Kind::NonConsecutive, "non-consecutive", "nonconsecutive", Shape::Whole, [0, 0]),
    (Kind::NegativeBlack, "negative-black", "", Shape::Whole, [0, 0]),
    (Kind::NegativeXv, "negative-xv", "", Shape::Whole, [0, 0]),
    (Kind::Region, "extra-region", "extraregion", Shape::Group, [0, 0]),
    (Kind::Cage, "cage", "killercage", Shape::Group, [0, 1]),
    (Kind::LittleKiller, "little-killer", "littlekillersum", Shape::Group, [1, 1]),
    (Kind::Quadruple, "quadruple", "quadruple", Shape::Group, [1, MANY]),
    (Kind::White, "white", "difference", Shape::Pair, [0, 1]),
    (Kind::Black, "black", "ratio", Shape::Pair, [0, 1]),
    (Kind::X, "x", "xv", Shape::Pair, [0, 0]),
    (Kind::V, "v", "xv", Shape::Pair, [0, 0]),
    (Kind::Thermometer, "thermometer", "thermometer", Shape::Line, [0, 0]),
    (Kind::SlowThermometer, "slow-thermometer", "slowthermometer", Shape::Line, [0, 0]),
    (Kind::Palindrome, "palindrome", "palindrome", Shape::Line, [0, 0]),
    (Kind::Between, "between", "betweenline", Shape::Line, [0, 0]),
    (Kind::Renban, "renban", "renban", Shape::Line, [0, 0]),
    (Kind::Whisper, "whisper", "whispers", Shape::Line, [0, 1]),
    (Kind::RegionSum, "region-sum", "regionsumline", Shape::Line, [0, 0]),
    (Kind::Entropic, "entropic", "entropicline", Shape::Line, [0, 0]),
    (Kind::Zipper, "zipper", "zipperline", Shape::Line, [0, 0]),
    (Kind::Arrow, "arrow", "arrow", Shape::TwoParts, [0, 0]),
    (Kind::Clone, "clone", "clone", Shape::TwoParts, [0, 0]),
    (Kind::Sandwich, "sandwich", "sandwichsum", Shape::Outside, [1, 1]),
    (Kind::XSum, "x-sum", "xsum", Shape::Outside, [1, 1]),
    (Kind::Skyscraper, "skyscraper", "skyscraper", Shape::Outside, [1, 1]),
];

impl Kind {
    pub(super) fn name(self) -> &'static str {
        KINDS[self as usize].1
    }

    pub(super) fn key(self) -> &'static str {
        KINDS[self as usize].2
    }

    pub(super) fn shape(self) -> Shape {
        KINDS[self as usize].3
    }

    /// Whether it holds whatever the digits are called.
    pub(crate) fn ignores_values(self) -> bool {
        use Kind::*;
        matches!(
            self,
            Rising | Falling | AntiKnight | AntiKing | Disjoint | Region | Palindrome | Clone
        )
    }

    pub(super) fn check(self, clue: &Clue, size: usize) -> Result<(), String> {
        let (Clue { numbers, cells, others, .. }, shape, [least, most]) =
            (clue, self.shape(), KINDS[self as usize].4);
        let has_digits = matches!(self, Self::Given | Self::Marks | Self::Quadruple);
        let range = if has_digits { 1..=size as i64 } else { 0..=100_000 };
        let is_beside = |cell: &super::Cell| {
            cell.row.max(cell.column) <= size + 1 && !cell.view(size).is_empty()
        };
        let stray = cells.iter().chain(others).find(|it| !it.is_within(size));
        let is_diagonal = || {
            clue.origin().distance(cells[0]) == (1, 1)
                && !clue.origin().is_within(size)
                && clue.origin().ray(clue.direction(), size) == *cells
        };
        let repeats = || (0..cells.len()).any(|place| cells[..place].contains(&cells[place]));
        let fault = match shape {
            _ if numbers.len() < least => "needs a number".into(),
            _ if numbers.len() > most => {
                format!("takes {} number", if most == 0 { "no" } else { "one" })
            }
            _ if !numbers.iter().all(|it| range.contains(it)) => {
                format!("takes numbers from {} to {}", range.start(), range.end())
            }
            _ if cells.len().max(others.len()) > size * size => {
                "has more cells than the grid".into()
            }
            _ if others.is_empty() == (shape == Shape::TwoParts) => match shape {
                Shape::TwoParts => "needs two lists of cells, with `>` between them".into(),
                _ => "takes no `>`".into(),
            },
            Shape::Whole if cells.is_empty() => return Ok(()),
            Shape::Whole => "takes no cells".into(),
            Shape::Outside if matches!(&cells[..], [only] if is_beside(only)) => return Ok(()),
            Shape::Outside => {
                format!("needs one place beside the grid, such as r0c1 or r1c{}", size + 1)
            }
            _ if stray.is_some() => format!(
                "has {}, which is not in the grid",
                stray.map_or(String::new(), ToString::to_string)
            ),
            _ if cells.is_empty() => "needs cells".into(),
            Shape::Pair if !matches!(cells[..], [one, other] if one.distance(other) == (0, 1)) => {
                "needs two cells side by side".into()
            }
            Shape::Group if repeats() => "has a cell twice".into(),
            _ if self == Self::LittleKiller && !is_diagonal() => {
                "needs a diagonal from one edge to another".into()
            }
            _ if self == Self::Clone && cells.len() != others.len() => {
                "needs as many cells after `>` as before".into()
            }
            _ if self == Self::Arrow && cells.len() > if size > 9 { 1 } else { 4 } => {
                "has too many cells in its circle".into()
            }
            _ => return Ok(()),
        };
        Err(format!("`{}` {fault}", self.name()))
    }
}
