//! A puzzle as SVG, with its rules drawn as setters draw them.

use std::fmt::Write;

use super::kinds::Shape;
use super::{Cell, Clue, Kind, Variant};
use crate::base::printable;

/// The side of a cell.
const SIDE: f64 = 60.0;
const INK: &str = "#1b2330";
const GREY: &str = "#cfd3d8";
const STEPS: [(isize, isize); 4] = [(-1, 0), (0, 1), (1, 0), (0, -1)];

type Point = (f64, f64);

pub(super) fn colour(kind: Kind) -> &'static str {
    match kind {
        Kind::SlowThermometer => "#a9c6f5",
        Kind::Renban => "#f0a8f0",
        Kind::Whisper => "#8fe08f",
        Kind::RegionSum => "#7cd4f7",
        Kind::Entropic => "#ffd0ad",
        Kind::Zipper => "#c5b0f2",
        Kind::RowIndexer => "#d6e6fa",
        Kind::ColumnIndexer => "#fadada",
        Kind::BoxIndexer => "#d9f2d9",
        Kind::Region | Kind::Clone | Kind::Minimum | Kind::Maximum => "#e6e8eb",
        _ => GREY,
    }
}

fn centre(cell: Cell) -> Point {
    ((cell.column as f64 - 0.5) * SIDE, (cell.row as f64 - 0.5) * SIDE)
}

fn middle(cells: &[Cell]) -> Point {
    let sum =
        cells.iter().copied().map(centre).fold((0.0, 0.0), |sum, it| (sum.0 + it.0, sum.1 + it.1));
    (sum.0 / cells.len() as f64, sum.1 / cells.len() as f64)
}

fn towards(from: Point, to: Point, length: f64) -> Point {
    let scale = length / (to.0 - from.0).hypot(to.1 - from.1).max(1.0);
    (from.0 + (to.0 - from.0) * scale, from.1 + (to.1 - from.1) * scale)
}

#[derive(Default)]
struct Pen(String);

impl Pen {
    fn line(&mut self, points: impl IntoIterator<Item = Point>, colour: &str, width: f64) {
        let points =
            Vec::from_iter(points.into_iter().map(|(x, y)| format!("{x:.1},{y:.1}"))).join(" ");
        _ = writeln!(
            self.0,
            r#"<polyline points="{points}" fill="none" stroke="{colour}" stroke-width="{width}"/>"#
        );
    }

    fn disc(&mut self, (x, y): Point, radius: f64, fill: &str, edge: &str) {
        _ = writeln!(
            self.0,
            r#"<circle cx="{x}" cy="{y}" r="{radius}" fill="{fill}" stroke="{edge}" stroke-width="1.5"/>"#
        );
    }

    fn square(&mut self, (x, y): Point, side: f64, fill: &str) {
        _ = writeln!(
            self.0,
            r#"<rect x="{}" y="{}" width="{side}" height="{side}" fill="{fill}"/>"#,
            x - side / 2.0,
            y - side / 2.0
        );
    }

    fn text(&mut self, (x, y): Point, size: f64, colour: &str, text: impl std::fmt::Display) {
        let text = printable(&text.to_string())
            .replace('&', "&amp;")
            .replace('<', "&lt;")
            .replace(['\u{FFFE}', '\u{FFFF}'], "");
        _ = writeln!(
            self.0,
            r#"<text x="{x:.1}" y="{:.1}" font-size="{size}" fill="{colour}">{text}</text>"#,
            y + 0.35 * size
        );
    }

    fn head(&mut self, from: Point, tip: Point, colour: &str) {
        let back = towards(tip, from, 8.0);
        let (dx, dy) = (back.0 - tip.0, back.1 - tip.1);
        self.line([(back.0 - dy, back.1 + dx), tip, (back.0 + dy, back.1 - dx)], colour, 2.0);
    }

    /// Each side of a cell that faces out of its group, moved inwards by `inset`.
    fn outline(&mut self, cell: Cell, is_inside: &dyn Fn(Cell) -> bool, inset: f64, width: f64) {
        let (x, y) = centre(cell);
        for (down, across) in STEPS.into_iter().filter(|&step| !is_inside(cell.moved(step))) {
            let end = |sign: isize| {
                let along = (sign * across, sign * down);
                let beyond = [cell.moved(along), cell.moved((along.0 + down, along.1 + across))]
                    .map(is_inside);
                let reach =
                    SIDE / 2.0 + inset * [-1.0, f64::from(beyond[1])][usize::from(beyond[0])];
                let out = SIDE / 2.0 - inset;
                (
                    x + across as f64 * out + along.1 as f64 * reach,
                    y + down as f64 * out + along.0 as f64 * reach,
                )
            };
            self.line([end(-1), end(1)], INK, width);
        }
    }

    /// What lies under the grid's lines.
    fn ground(&mut self, clue: &Clue, size: usize) {
        let (Clue { kind, cells, others, .. }, side) = (clue, size as f64 * SIDE);
        let (points, colour) = (Vec::from_iter(cells.iter().copied().map(centre)), colour(*kind));
        match kind {
            Kind::Rising => self.line([(0.0, side), (side, 0.0)], "#6db3e8", 2.0),
            Kind::Falling => self.line([(0.0, 0.0), (side, side)], "#6db3e8", 2.0),
            Kind::Odd => self.disc(points[0], 22.0, colour, "none"),
            Kind::Even => self.square(points[0], 42.0, colour),
            Kind::Arrow => {
                let start =
                    cells.iter().copied().min_by_key(|it| it.distance(others[0]).1).map(centre);
                let path =
                    Vec::from_iter(start.into_iter().chain(others.iter().copied().map(centre)));
                self.line(path.clone(), "#8a929c", 2.0);
                self.head(path[path.len() - 2], path[path.len() - 1], "#8a929c");
                let pill = || [points[0]].into_iter().chain(points.clone());
                self.line(pill(), "#8a929c", 50.0);
                self.line(pill(), "#fff", 46.0);
            }
            Kind::Between => {
                self.line(points.clone(), "#8a929c", 2.0);
                [points[0], points[points.len() - 1]]
                    .into_iter()
                    .for_each(|end| self.disc(end, 24.0, "#fff", "#8a929c"));
            }
            _ if kind.shape() == Shape::Line => {
                self.line(points.clone(), colour, 14.0);
                matches!(kind, Kind::Thermometer | Kind::SlowThermometer)
                    .then(|| self.disc(points[0], 23.0, colour, "none"));
            }
            _ if colour != GREY => {
                cells.iter().chain(others).for_each(|&cell| self.square(centre(cell), SIDE, colour))
            }
            _ => {}
        }
    }

    /// What lies over them.
    fn mark(&mut self, clue: &Clue, variant: &Variant) {
        let Clue { kind, cells, numbers, .. } = clue;
        let (at, said) = (middle(cells), Vec::from_iter(numbers.iter().map(ToString::to_string)));
        match kind {
            Kind::Marks => {
                self.text(at, 11.0, "#59636f", said.join(if variant.size > 9 { " " } else { "" }))
            }
            Kind::Minimum | Kind::Maximum => {
                let is_open = |it: &Cell| {
                    it.is_within(variant.size)
                        && variant.of_kind(*kind).all(|other| other.cells != [*it])
                };
                for next in
                    STEPS.map(|step| cells[0].moved(step)).into_iter().filter(is_open).map(centre)
                {
                    let (from, reach) =
                        if *kind == Kind::Maximum { (at, 27.0) } else { (next, 19.0) };
                    self.head(from, towards(at, next, reach), "#59636f");
                }
            }
            Kind::Cage => {
                self.0 += r#"<g stroke-dasharray="4 3">"#;
                cells
                    .iter()
                    .for_each(|&cell| self.outline(cell, &|it| cells.contains(&it), 5.0, 1.0));
                self.0 += "</g>\n";
                let (x, y) = cells.iter().copied().min().map_or(at, centre);
                for number in &said {
                    self.square((x - 20.0, y - 21.0), 15.0, "#fff");
                    self.text((x - 20.0, y - 21.0), 13.0, INK, number);
                }
            }
            Kind::Quadruple => {
                self.disc(at, 16.0, "#fff", INK);
                let rows = said.len().div_ceil(2) as f64;
                said.chunks(2).zip(0..).for_each(|(pair, row)| {
                    self.text(
                        (at.0, at.1 + 12.0 * (f64::from(row) - (rows - 1.0) / 2.0)),
                        12.0,
                        INK,
                        pair.join(" "),
                    )
                });
            }
            Kind::White | Kind::Black => {
                let (fill, ink) = if *kind == Kind::White { ("#fff", INK) } else { (INK, "#fff") };
                self.disc(at, 7.5, fill, INK);
                said.iter().for_each(|number| self.text(at, 11.0, ink, number));
            }
            Kind::X | Kind::V => {
                self.disc(at, 9.0, "#fff", "none");
                self.text(at, 18.0, INK, kind.name().to_uppercase());
            }
            Kind::LittleKiller => {
                let (origin, first) = (centre(clue.origin()), centre(cells[0]));
                self.text(origin, 20.0, INK, &said[0]);
                self.line([towards(origin, first, 20.0), towards(origin, first, 37.0)], INK, 2.0);
                self.head(origin, towards(origin, first, 37.0), INK);
            }
            _ if kind.shape() == Shape::Outside => {
                (*kind == Kind::XSum).then(|| self.disc(at, 21.0, "none", INK));
                (*kind == Kind::Skyscraper).then(|| self.square(at, 38.0, "#e6e8eb"));
                self.text(at, 24.0, INK, &said[0]);
            }
            _ => {}
        }
    }
}

impl Variant {
    /// The cells of margin that its clues need around the grid.
    pub(crate) fn margin(&self) -> usize {
        self.clues
            .iter()
            .any(|it| it.kind == Kind::LittleKiller || it.kind.shape() == Shape::Outside)
            .into()
    }

    /// The names of the rules that a drawing cannot show.
    pub(crate) fn unseen_rules(&self) -> String {
        let is_unseen =
            |it: &&Clue| it.cells.is_empty() && !matches!(it.kind, Kind::Rising | Kind::Falling);
        Vec::from_iter(self.clues.iter().filter(is_unseen).map(|it| it.kind.name())).join(", ")
    }

    /// With its digits, of which those not given are in colour, and its captions. Without digits it is
    /// only the board, for a page to write on.
    pub(crate) fn svg(&self, digits: Option<&[i64]>) -> String {
        let (mut pen, side, givens) = (Pen::default(), self.size as f64 * SIDE, self.givens());
        // Shaded cells go first, so that they hide no line.
        let (shaded, rest): (Vec<_>, Vec<_>) =
            self.clues.iter().partition(|it| it.kind <= Kind::Region || it.kind == Kind::Clone);
        shaded.into_iter().rev().chain(rest).for_each(|clue| pen.ground(clue, self.size));
        for at in (0..=self.size).map(|line| line as f64 * SIDE) {
            pen.line([(at, 0.0), (at, side)], "#9aa3ae", 1.0);
            pen.line([(0.0, at), (side, at)], "#9aa3ae", 1.0);
        }
        self.cells().for_each(|cell| {
            pen.outline(
                cell,
                &|it| it.is_within(self.size) && self.region(it) == self.region(cell),
                0.0,
                3.0,
            )
        });
        self.clues
            .iter()
            .filter(|it| digits.is_some() || it.kind != Kind::Marks)
            .for_each(|clue| pen.mark(clue, self));
        for (at, digit) in digits.unwrap_or_default().iter().enumerate().filter(|it| *it.1 > 0) {
            pen.text(
                centre(Cell::at(at, self.size)),
                36.0,
                if givens[at] > 0 { INK } else { "#3566a8" },
                digit,
            );
        }
        let edge = self.margin() as f64 * SIDE + if digits.is_some() { 4.0 } else { 0.0 };
        let by =
            if self.author.is_empty() { String::new() } else { format!(" by {}", self.author) };
        let (width, mut height) = (side + 2.0 * edge, side + 2.0 * edge);
        for caption in [format!("{}{by}", self.title), self.unseen_rules()]
            .iter()
            .filter(|it| digits.is_some() && !it.is_empty())
        {
            pen.text(
                (side / 2.0, height - edge + 14.0),
                16f64.min((1.7 * width / caption.len() as f64).floor()),
                INK,
                caption,
            );
            height += 26.0;
        }
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"{0} {0} {width} {height}\" font-family=\"sans-serif\" text-anchor=\"middle\" \
             stroke-linecap=\"round\" stroke-linejoin=\"round\">\n<rect x=\"{0}\" y=\"{0}\" width=\"{width}\" height=\"{height}\" fill=\"#fff\"/>\n{1}</svg>\n",
            0.0 - edge,
            pen.0
        )
    }
}
