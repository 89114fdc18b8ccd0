//! The report: one page with no script, and nothing to fetch.

use super::columns::Shown;
use super::curve::{self, Series};
use super::listing::Room;
use super::markup::{escape, omitted, put};
use super::schedule::{self, Schedule};
use super::summary::{Summary, proof, tidy};
use super::{gantt, routes};
use crate::base::limits;
use crate::format::solution::{Selection, Table};
use crate::problem::model::Problem;
use crate::solve::{History, Progress, Status, Verified};

pub(crate) const STYLE: &str = include_str!("report.css");

pub(crate) struct Report<'a> {
    /// For a problem without a title of its own.
    pub(crate) name: &'a str,
    pub(crate) solution: &'a Verified,
    pub(crate) summary: &'a Summary,
    pub(crate) selection: &'a Selection,
    pub(crate) history: Option<&'a History>,
}

/// Leaves out one with nothing in it.
fn section(title: &str, body: &str, out: &mut String) {
    if !body.is_empty() {
        put!(out, "<section>\n<h2>{}</h2>\n{body}</section>\n", escape(title));
    }
}

impl Report<'_> {
    /// A whole HTML file.
    pub(crate) fn page(&self) -> String {
        format!(
            "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n\
             <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n\
             <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n<title>{}</title>\n\
             <style>\n@page {{ size: landscape; margin: 12mm; }}\nbody {{ margin: 0; }}\n{STYLE}</style>\n</head>\n\
             <body>\n{}</body>\n</html>\n",
            escape(self.title()),
            self.article()
        )
    }

    fn title(&self) -> &str {
        let own = self.solution.values().map(|(problem, _)| problem.title.trim());
        own.filter(|title| !title.is_empty()).unwrap_or(self.name)
    }

    /// The element that holds it all, for any page with the style sheet. Pictures come before plain tables.
    pub(crate) fn article(&self) -> String {
        let mut out = String::from("<article class=\"report\">\n");
        let model = self.solution.values();
        let shown = model.map_or(Vec::new(), |(problem, values)| {
            let listings = self.selection.listings(problem).into_iter();
            listings.map(|it| Shown::new(it, Table::shown(it, problem, values))).collect()
        });
        let variables =
            if shown.is_empty() { self.solution.tables(self.selection) } else { Vec::new() };
        let tables = Vec::from_iter(shown.iter().map(|it| &it.table).chain(&variables));
        let (drawn, rest) = tables.split_at(tables.len().min(limits::REPORTED_TABLES));
        self.header(drawn.iter().copied().filter_map(figure), &mut out);
        let (mut room, mut plain) = (Room::new(), String::new());
        for table in drawn.iter().filter(|table| figure(table).is_none()) {
            let (body, is_roster) = room.draw(table);
            section(&table.name, &body, if is_roster { &mut out } else { &mut plain });
        }
        omitted(rest.len(), "table", &mut plain);
        if let Some((problem, values)) = model {
            charts(problem, values, &shown, &mut out);
        }
        out += &plain;
        for list in &self.summary.lists {
            section(&list.name, &Room::new().draw(list).0, &mut out);
        }
        section("Search", &self.history.map_or(String::new(), |it| self.curves(it)), &mut out);
        out + "</article>\n"
    }

    fn header(&self, figures: impl Iterator<Item = String>, out: &mut String) {
        let summary = self.summary;
        put!(out, "<header>\n<h1>{}</h1>\n<ul class=\"cards\">\n", escape(self.title()));
        let note = match (&summary.cause, summary.status) {
            (Some(cause), _) => cause,
            (_, Status::Optimum) => "no solution is better",
            _ => "every rule holds",
        };
        *out += &card("Status", summary.verdict(), note, Some(summary.cause.is_none()));
        for (name, goal) in summary.goals.iter().take(limits::REPORTED_TABLES) {
            let note = match goal.bound().filter(|_| !goal.is_proved()) {
                Some(bound) => format!("none beats {}", tidy(goal, bound)),
                None => proof(goal).into(),
            };
            let value = tidy(goal, goal.value()).to_string();
            *out += &card(name, &value, &note, Some(goal.is_proved()));
        }
        out.extend(figures);
        *out += "</ul>\n</header>\n";
    }

    /// One for each goal whose search has a course to show.
    fn curves(&self, history: &History) -> String {
        let (entries, seconds, mut out) = (history.entries(), history.seconds(), String::new());
        for (place, (name, goal)) in
            self.summary.goals.iter().enumerate().take(limits::REPORTED_CHARTS)
        {
            // The proof of a goal may end its search without a word of the new bound.
            let next = entries.iter().rposition(|(_, progress)| progress.goal == place);
            let end =
                next.and_then(|last| entries.get(last + 1)).map_or(seconds, |(time, _)| *time);
            let lines = lines(&entries, place, Some((end, [Some(goal.value()), goal.bound()])));
            if next.is_some() {
                out += &curve::draw(name, goal.unit, &lines, seconds);
            }
        }
        if out.is_empty() { out } else { format!("<div class=\"curves\">\n{out}</div>\n") }
    }
}

/// `is_settled` says whether the search is through with it, if it is the search's at all.
fn card(name: &str, value: &str, note: &str, is_settled: Option<bool>) -> String {
    let class =
        is_settled.map_or("", |it| if it { " class=\"proved\"" } else { " class=\"open\"" });
    let [name, value, note] = [name, value, note].map(escape);
    format!("<li{class}><small>{name}</small><b>{value}</b><small>{note}</small></li>\n")
}

/// A table of one cell is a card beside the goals.
fn figure(table: &Table) -> Option<String> {
    let ([row], [_]) = (&table.rows[..], &table.headers[..]) else { return None };
    Some(card(&table.name, &row[0].to_string(), "", None))
}

fn charts(problem: &Problem, values: &[i64], shown: &[Shown], out: &mut String) {
    let mut schedules: Vec<Schedule> = shown.iter().filter_map(Shown::schedule).collect();
    let routes = routes::find(problem, values);
    if schedules.is_empty() {
        schedules = schedule::of_rules(problem, values);
    }
    section("Routes", &routes::draw(&routes, shown), out);
    for schedule in schedules.iter().take(limits::REPORTED_CHARTS) {
        section(&schedule.title, &gantt::draw(schedule), out);
    }
    omitted(schedules.len().saturating_sub(limits::REPORTED_CHARTS), "chart", out);
}

/// A goal's objective and bound, each time that they changed.
fn lines(
    entries: &[(f64, Progress)],
    goal: usize,
    last: Option<(f64, [Option<i64>; 2])>,
) -> [Series; 2] {
    let (mut lines, own) =
        ([Series::new(), Series::new()], entries.iter().filter(|it| it.1.goal == goal));
    for (time, values) in own.map(|(time, it)| (*time, [it.objective, it.bound])).chain(last) {
        for (line, value) in lines.iter_mut().zip(values) {
            let is_news = |value: &i64| line.last().is_none_or(|(_, last)| last != value);
            line.extend(value.filter(is_news).map(|value| (time, value)));
        }
    }
    lines
}

/// The curve of a search that is under way, once it has a solution.
pub(crate) fn course(history: &History) -> Option<String> {
    let entries = history.entries();
    let (_, now) = entries.last().filter(|it| it.1.objective.is_some())?;
    let name = format!("Goal {}", now.goal + 1);
    let curve = curve::draw(&name, now.unit, &lines(&entries, now.goal, None), history.seconds());
    Some(format!("<article class=\"report\">{curve}</article>"))
}
