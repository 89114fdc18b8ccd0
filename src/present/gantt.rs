//! Draws a schedule as a Gantt chart: one SVG for each band of its time.

use rustc_hash::FxHashMap;

use super::axis::day;
use super::markup::{COLOURS, escape, omitted, put, width};
use super::schedule::{Lane, Schedule, Task};
use super::timeline::{BREAK, Stretch, Timeline};
use crate::base::{limits, shortened};
use crate::problem::model::unit::DAY;

const WIDTH: f64 = 1000.0;
/// The height of a row of bars, and of the curve of a shared resource's load.
const ROW: f64 = 22.0;
const LOAD: f64 = 34.0;
/// The rows of all the bands together, past which a chart is not wrapped.
const WRAPPED_ROWS: usize = 60;
/// The most characters of a lane's name.
const NAME: usize = 32;

/// A lane, with the row within it of each task that is drawn.
struct Stacked<'a> {
    lane: &'a Lane,
    name: String,
    tasks: Vec<(&'a Task, usize)>,
    rows: usize,
}

impl<'a> Stacked<'a> {
    /// Takes the tasks that start by `last`, as far as there is room for them.
    fn new(lane: &'a Lane, last: f64, (bars, rows): &mut (usize, usize)) -> Self {
        let (mut ends, mut tasks) = (vec![f64::NEG_INFINITY], Vec::new());
        for task in lane.tasks.iter().take_while(|task| task.start <= last).take(*bars) {
            let free = ends.iter().position(|&end| end <= task.start || task.start == task.end);
            let Some(row) = free.or((ends.len() < *rows).then_some(ends.len())) else { continue };
            ends.resize(ends.len().max(row + 1), f64::NEG_INFINITY);
            ends[row] = ends[row].max(task.end);
            tasks.push((task, row));
        }
        (*bars, *rows) = (*bars - tasks.len(), *rows - ends.len());
        Self { lane, name: shortened(&lane.name, NAME).into(), tasks, rows: ends.len() }
    }

    fn height(&self) -> f64 {
        self.rows as f64 * ROW + if self.lane.capacity.is_some() { LOAD } else { 0.0 }
    }
}

struct Chart<'a> {
    title: &'a str,
    lanes: Vec<Stacked<'a>>,
    timeline: Timeline,
    colours: FxHashMap<&'a str, usize>,
    /// How many bytes at the start of every group's name are the same, as `WO-` is.
    shared: usize,
    /// The width of the lanes' names.
    margin: f64,
}

pub(super) fn draw(schedule: &Schedule) -> String {
    let all = schedule.lanes.iter().flat_map(|lane| &lane.tasks);
    let mut starts = Vec::from_iter(all.map(|task| task.start));
    starts.sort_by(f64::total_cmp);
    let last = starts.get(limits::REPORTED_BARS - 1).copied().unwrap_or(f64::INFINITY);
    let mut room = (limits::REPORTED_BARS, limits::REPORTED_LANES);
    let stacked = |lane| (room.1 > 0).then(|| Stacked::new(lane, last, &mut room));
    let lanes = Vec::from_iter(schedule.lanes.iter().map_while(stacked));
    let mut tasks = Vec::from_iter(lanes.iter().flat_map(|it| &it.tasks).map(|(task, _)| *task));
    let mut out = String::new();
    if !tasks.is_empty() {
        // Groups that run at about the same time then differ in colour.
        tasks.sort_by(|one, other| one.start.total_cmp(&other.start));
        let mut colours = FxHashMap::default();
        for task in &tasks {
            let next = colours.len() % COLOURS;
            colours.entry(&*task.group).or_insert(next);
        }
        let margin = lanes.iter().map(|lane| width(&lane.name)).fold(12.0, f64::max) + 14.0;
        let bar = tasks.iter().map(|task| width(&task.group)).fold(16.0, f64::max).min(90.0) + 4.0;
        let rows: usize = lanes.iter().map(|lane| lane.rows + 1).sum();
        let space = (WIDTH - margin - 20.0, (WRAPPED_ROWS / rows).clamp(1, 6));
        let spans = tasks.iter().map(|task| (task.start, task.end)).collect();
        let timeline = Timeline::new(spans, schedule.unit, bar, space);
        let shared = shared_start(&tasks);
        let chart = Chart { title: &schedule.title, lanes, timeline, colours, shared, margin };
        chart.timeline.bands.iter().for_each(|band| chart.band(band, &mut out));
    }
    omitted(starts.len() - tasks.len(), "task", &mut out);
    out
}

/// The length of the words that every group's name starts with.
fn shared_start(tasks: &[&Task]) -> usize {
    let first = &tasks[0].group;
    let ends = first.match_indices(['-', ' ', '_', '/']).map(|(place, _)| place + 1).take(4);
    let is_shared = |&end: &usize| tasks.iter().all(|task| task.group.starts_with(&first[..end]));
    ends.take_while(is_shared).last().unwrap_or(0)
}

impl Chart<'_> {
    fn x(&self, stretch: &Stretch, time: f64) -> f64 {
        self.margin + self.timeline.x(stretch, time)
    }

    fn band(&self, band: &[Stretch], out: &mut String) {
        let top = if self.timeline.axis.needs_days() { 34.0 } else { 20.0 };
        let bottom = top + self.lanes.iter().map(Stacked::height).sum::<f64>();
        put!(
            out,
            "<svg xmlns=\"http://www.w3.org/2000/svg\" class=\"gantt\" viewBox=\"0 0 {WIDTH} {}\" role=\"img\" aria-label=\"{}\">\n",
            bottom + 2.0,
            escape(self.title)
        );
        let right = band.last().map_or(WIDTH, |last| self.x(last, last.to));
        let tops =
            self.lanes.iter().scan(top, |y, it| Some(std::mem::replace(y, *y + it.height())));
        let lanes = Vec::from_iter(self.lanes.iter().zip(tops));
        for (place, (lane, y)) in lanes.iter().enumerate() {
            let (class, height) = (["lane", "lane even"][place % 2], lane.height());
            put!(
                out,
                "<rect class=\"{class}\" y=\"{y}\" width=\"{right:.1}\" height=\"{height}\"/>"
            );
            put!(
                out,
                "<text class=\"name\" x=\"5\" y=\"{}\">{}</text>\n",
                y + 15.0,
                escape(&lane.name)
            );
        }
        self.axis(band, (top, bottom), out);
        for (stretch, &(lane, y)) in
            band.iter().flat_map(|it| lanes.iter().map(move |lane| (it, lane)))
        {
            lane.tasks
                .iter()
                .for_each(|&(task, row)| self.bar(task, stretch, y + row as f64 * ROW, out));
            self.load(lane, stretch, y + lane.height() - 3.0, out);
        }
        *out += "</svg>\n";
    }

    fn axis(&self, band: &[Stretch], (top, bottom): (f64, f64), out: &mut String) {
        let (axis, mut free, mut free_above) = (self.timeline.axis, 0.0, 0.0);
        for (place, stretch) in band.iter().enumerate() {
            if place > 0 {
                let (x, height) = (self.x(stretch, stretch.from) - BREAK, bottom - top);
                put!(
                    out,
                    "<rect class=\"idle\" x=\"{x:.1}\" y=\"{top}\" width=\"{BREAK}\" height=\"{height}\"/>"
                );
            }
            for tick in axis.ticks(stretch.from, stretch.to) {
                let (x, label) = (self.x(stretch, tick), axis.label(tick));
                put!(out, "<path class=\"tick\" d=\"M{x:.1} {}V{bottom}\"/>", top - 3.0);
                let half = width(&label) / 2.0;
                // The label at the end of a stretch gives way to that at the start of the next.
                let end = band.get(place + 1).map_or(WIDTH, |next| self.x(next, next.from) - half);
                if x - half >= free && x + half <= end {
                    let y = top - 6.0;
                    put!(
                        out,
                        "<text class=\"time\" x=\"{x:.1}\" y=\"{y}\">{}</text>",
                        escape(label)
                    );
                    free = x + half;
                }
            }
            let is_midnight = |tick: &f64| tick.rem_euclid(DAY.into()) == 0.0 && *tick < stretch.to;
            let midnights = axis.ticks(stretch.from, stretch.to).filter(is_midnight);
            for start in [stretch.from].into_iter().chain(midnights).filter(|_| axis.needs_days()) {
                let (x, label) = (self.x(stretch, start), day(start));
                let next = ((start / f64::from(DAY)).floor() + 1.0) * f64::from(DAY);
                let is_crowded = next < stretch.to && self.x(stretch, next) - x < width(&label);
                if x >= free_above && !is_crowded && x + width(&label) <= WIDTH {
                    put!(out, "<text class=\"day\" x=\"{x:.1}\" y=\"12\">{label}</text>");
                    free_above = x + width(&label);
                }
            }
            out.push('\n');
        }
    }

    fn bar(&self, task: &Task, stretch: &Stretch, y: f64, out: &mut String) {
        let is_point = task.start == task.end && (stretch.from..=stretch.to).contains(&task.start);
        if !is_point && (task.end <= stretch.from || task.start >= stretch.to) {
            return;
        }
        let (left, right) = (self.x(stretch, task.start), self.x(stretch, task.end));
        put!(
            out,
            "<g class=\"bar c{}\"><title>{}</title><rect x=\"{left:.1}\" y=\"{}\" width=\"{:.1}\" height=\"{}\" rx=\"2\"/>",
            self.colours[&*task.group],
            escape(&task.details),
            y + 2.0,
            (right - left).max(1.0),
            ROW - 4.0
        );
        let whole = format!("{} · {}", task.group, task.part);
        let labels = [&*whole, &task.group, &task.group[self.shared..]];
        let mut labels = labels.into_iter().skip(task.part.is_empty().into());
        if let Some(label) = labels.find(|label| 0.92 * width(label) + 2.0 <= right - left) {
            let (x, y) = ((left + right) / 2.0, y + 14.5);
            put!(out, "<text x=\"{x:.1}\" y=\"{y}\">{}</text>", escape(label));
        }
        *out += "</g>\n";
    }

    /// Draws how much of a shared resource is in use, under a line at its capacity.
    fn load(&self, lane: &Stacked, stretch: &Stretch, base: f64, out: &mut String) {
        let Some(capacity) = lane.lane.capacity else { return };
        let changes =
            lane.tasks.iter().flat_map(|(it, _)| [(it.start, it.demand), (it.end, -it.demand)]);
        let mut changes = Vec::from_iter(changes);
        changes.sort_by(|one, other| one.0.total_cmp(&other.0).then(one.1.cmp(&other.1)));
        let (left, right) = (self.x(stretch, stretch.from), self.x(stretch, stretch.to));
        let (height, mut load) = (LOAD - 8.0, 0.0);
        put!(out, "<path class=\"load\" d=\"M{left:.1} {base}");
        for (place, &(time, change)) in changes.iter().enumerate() {
            load += change as f64;
            let next = changes.get(place + 1).map_or(f64::INFINITY, |next| next.0);
            if time < stretch.to && next > time.max(stretch.from) {
                let y = base - height * load / capacity.max(1) as f64;
                put!(out, "H{:.1}V{y:.1}", self.x(stretch, time));
            }
        }
        put!(out, "H{right:.1}V{base}Z\"/>");
        put!(out, "<path class=\"capacity\" d=\"M{left:.1} {}H{right:.1}\"/>", base - height);
        if stretch.left == 0.0 {
            put!(
                out,
                "<text class=\"aside\" x=\"{:.1}\" y=\"{}\">load</text>",
                left - 5.0,
                base - 8.0
            );
        }
        out.push('\n');
    }
}
