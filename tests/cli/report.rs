//! The page of `solve --report`.

use crate::common::{Folder, root};
use crate::plan::OVEN;

/// The report's article, which must be well-formed and hold nothing that runs or fetches.
fn report(model: &str) -> String {
    let folder = Folder::with(&[("a.model", model)]);
    let run = folder.arcwise(&["solve", "a.model", "-j", "1", "--report", "a.html"], "");
    assert_eq!(run.code, 0, "{run}");
    let page = folder.read("a.html");
    assert!(!page.contains("url(") && !page.contains("@import"));
    let article = &page[page.find("<article").unwrap()..page.find("</body>").unwrap()];
    for node in roxmltree::Document::parse(article).unwrap().descendants() {
        assert!(!["script", "img", "a", "link"].contains(&node.tag_name().name()));
        for attribute in node.attributes() {
            assert!(!attribute.name().starts_with("on"));
            assert!(!attribute.value().contains("NaN") && !attribute.value().contains("inf"));
        }
    }
    article.into()
}

/// The text of each element with this tag or class.
fn texts(article: &str, wanted: &str) -> Vec<String> {
    let document = roxmltree::Document::parse(article).unwrap();
    let is_wanted = |node: &roxmltree::Node| {
        let mut classes = node.attribute("class").unwrap_or_default().split(' ');
        node.tag_name().name() == wanted || classes.any(|class| class == wanted)
    };
    let text = |node: roxmltree::Node| {
        let parts = node.descendants().filter(|it| it.is_text()).filter_map(|it| it.text());
        Vec::from_iter(parts.map(str::trim).filter(|it| !it.is_empty())).join(" ")
    };
    document.descendants().filter(is_wanted).map(text).collect()
}

#[test]
fn the_status_goals_tables_and_wishes_are_there() {
    let page = report(OVEN);
    assert_eq!(texts(&page, "h2"), ["plan over time", "plan", "early", "Broken wishes", "Search"]);
    let cards = "Status Optimal no solution is better Objective (least) 2.75 proved total 12.50";
    assert_eq!(texts(&page, "cards"), [cards]);
    assert_eq!(texts(&page, "plain")[2], "Wish Weight Line cheap bread 0.25 12");
    assert_eq!(texts(&page, "bar").len(), 5);
}

#[test]
fn each_goal_has_a_card_and_a_curve() {
    let page = report("var x, y in 1..9\nx + y >= 12\nminimize x + y, then maximize x");
    let cards = "Status Optimal no solution is better Goal 1 (least) 12 proved x (most) 9 proved";
    assert_eq!(texts(&page, "cards"), [cards]);
    assert!(texts(&page, "figcaption")[0].starts_with("Goal 1 (least) best solution bound"));
}

#[test]
fn lanes_are_the_column_whose_tasks_do_not_overlap() {
    let page = report(
        r#"let machine = [["Saw", "Mill"], ["Mill", "Saw"], ["Saw", "Mill"]]
let at = [[0, 2], [0, 2], [4, 6]]
var shift in 0..0
show plan = {Job: j, Step: s, Machine: machine[j, s], `Earliest start`: 0, Start: at[j, s] + shift, Duration: 2} for j in 1..3, s in 1..2"#,
    );
    assert_eq!(texts(&page, "h2")[0], "plan by Machine");
    assert_eq!(texts(&page, "name"), ["Mill", "Saw"]);
    let first = "Job: 2, Step: 1, Machine: Mill, Earliest start: 0, Start: 0, Duration: 2 2 · 1";
    assert_eq!((texts(&page, "bar").len(), texts(&page, "bar")[0].as_str()), (6, first));
}

#[test]
fn without_a_table_the_rules_give_the_lanes() {
    let page = report(
        r#"var start[{a, b, c}] in 08:00..10:00
start[a] = 08:00 and start[b] = 08:30 and start[c] = 08:00
"the oven takes one tray": no_overlap([start[a], start[b]], [30 min, 1 h])
"the crew takes one tray": cumulative(start, [30 min, 1 h, 2 h], [1, 1, 2], 3)"#,
    );
    assert_eq!(texts(&page, "name"), ["the oven", "the crew"]);
    assert_eq!(texts(&page, "bar")[1], "start[b]: 08:30 to 09:30 b");
    assert_eq!((texts(&page, "bar").len(), texts(&page, "load").len()), (5, 1));
}

#[test]
fn a_grid_of_few_values_is_a_roster() {
    let page = report(
        r#"let days = date("2027-02-26")..date("2027-03-01")
var shift[{Ann, Bo}, days] in {Early, Off}
var place[1..2, 1..2] in 1..4
shift[Ann, d] = Early and shift[Bo, d] = Off for d in days
all_different(place)"#,
    );
    let roster = "Feb Mar shift Fri 26 Sat 27 Sun 28 Mon 1 Early \
                  Ann Early Early Early Early 4 Bo Off Off Off Off 0";
    assert_eq!(texts(&page, "roster"), [roster]);
    assert_eq!(texts(&page, "weekend"), ["Sat 27", "Sun 28"]);
    assert_eq!((texts(&page, "idle").len(), texts(&page, "plain").len()), (4, 1));
}

#[test]
fn a_circuit_is_a_line_of_stops_with_their_times() {
    let page = report(
        "let towns = {Home, Ely, Rye}
var next[towns] in towns
var at[towns] in 08:00..09:00
circuit(next)
next[Home] = Rye and at[Home] = 08:00 and at[Rye] = 08:20 and at[Ely] = 08:50
show plan = {Town: t, Opens: 07:00, Arrives: at[t]} for t in towns",
    );
    assert_eq!(texts(&page, "route"), ["next 3 stops Home Rye 08:20 Ely 08:50 Home"]);
}

#[test]
fn a_users_text_stays_text_everywhere() {
    let evil = "<img src='x' onerror='y'>&amp;</svg>";
    let page = report(&format!(
        r#"let names = {{"{evil}", "b"}}
var `{evil}`[names, names] in names
var next[names] in names
var start[names] in 0..9
"{evil}": circuit(next)
"{evil}": prefer start["b"] > 9
`{evil}`[a, b] = a for a in names, b in names
show `{evil}1` = {{`{evil}`: n, Start: start[n], End: start[n] + 3}} for n in names
show `{evil}2` = `{evil}`
show `{evil}3` = next["b"]"#
    ));
    for part in ["cards", "roster", "route", "bar", "plain", "h2"] {
        assert!(texts(&page, part).iter().any(|text| text.contains(evil)), "{part}");
    }
}

#[test]
fn extreme_times_are_drawn() {
    for (start, length) in [("0", "0"), ("-999999999999999", "1"), ("499999999999999999", "2")] {
        let page = report(&format!(
            "var x in {start}..{start}\nminimize x\nshow plan = {{Start: x, End: x + {length}}}"
        ));
        assert_eq!(texts(&page, "bar").len(), 1, "{start}");
    }
}

#[test]
fn a_large_plan_makes_a_bounded_page() {
    let page = report(
        "var x in 0..0
show plan = {Task: t, Lane: t mod 300, Start: x + t, End: x + t + 5} for t in 1..40000",
    );
    let notes = texts(&page, "note");
    assert!(page.len() < 2_000_000, "{}", page.len());
    assert!(notes[0].ends_with("more tasks are left out.") && notes.len() == 2, "{notes:?}");
    assert_eq!(notes[1], "35,000 more rows are left out.");
}

#[test]
fn the_samples_get_their_pictures() {
    let sample = |name: &str| std::fs::read_to_string(root().join("instances").join(name)).unwrap();
    assert_eq!(texts(&report(&sample("roster.model")), "roster").len(), 1);
    assert_eq!(texts(&report(&sample("knight.model")), "h3"), ["next 64 stops"]);
}

#[test]
fn each_vehicle_has_its_route() {
    let page = report(
        "let stops = {Ely, Rye, Diss}
let vans = {Red, Blue, Spare}
var next[stops + vans] in stops + vans
var van[stops] in vans
routes(next, van)
next[Red] = Rye and next[Rye] = Ely and next[Blue] = Diss",
    );
    assert_eq!(texts(&page, "route"), ["Red 2 stops Rye Ely", "Blue 1 stop Diss"]);
    assert_eq!(texts(&page, "note"), ["Not used: Spare."]);
}

#[test]
fn replanning_lists_its_changes_and_spares_the_old_plan() {
    let folder = Folder::with(&[
        ("a.model", "var x, y in 1..3\nx != 1\nx != 2"),
        ("old.txt", "x = 1\ny = 2"),
    ]);
    let solve = |flags: [&str; 2]| {
        folder.arcwise(&[&["solve", "a.model", "--replan", "old.txt"], &flags[..]].concat(), "")
    };
    assert_eq!(solve(["-o", "a.html"]).code, 0);
    let page = folder.read("a.html");
    assert!(page.contains("<small>Changes</small><b>1</b>"));
    assert!(page.contains("<td>x</td><td>1</td><td>3</td>"));
    assert_eq!(solve(["-o", "a.xlsx"]).code, 0);
    assert_eq!(folder.arcwise(&["verify", "a.model", "a.xlsx"], "").code, 0);
    assert!(solve(["-o", "old.txt"]).stderr.contains("old.txt is the input"));
}
