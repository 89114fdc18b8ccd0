//! Decimals, times and dates, functions, and filters on variables.

use super::{all_fold_to_true, read, refusal};
use crate::base::Random;
use crate::testing::problem_solutions;

fn shown(text: &str) -> Vec<String> {
    let problem = read(text);
    let show = |values: Vec<i64>| {
        let each = (0..values.len())
            .map(|var| problem.show_value(values[var], problem.declaration(var).kind));
        Vec::from_iter(each).join(" ")
    };
    problem_solutions(&problem).into_iter().map(show).collect()
}

#[test]
fn arithmetic_is_exact() {
    all_fold_to_true(&read(
        r#"
        let d = date("2027-03-09")
        0.1 + 0.2 = 0.3 and 1 / 3 + 1 / 6 = 0.5 and 7 / -2 = -3.5 and 1.50 = 1.5 and 2.0 in {1, 2}
        20 * 0.75 = 15 and [5, 6, 7][4 / 2] = 6 and 2.5 div 1 = 2 and 2.5 mod 1 = 0.5 and abs(-1.5) = 1.5
        1.5 h = 90 min and 90 min / 1 h = 1.5 and 1 week = 7 days and 1 h / 8 = 450 s and 0 < 1 min
        06:30 + 45 min = 07:15 and 17:00 - 08:30 = 8.5 h and 1:30 * 2 = 3 h and 0:00:30 = 30 s
        d + 23 days = "2027-04-01" and d + 06:30 = "2027-03-09 06:30" and d - date("1.1.2027") = 67 days
        weekday(d) = 2 and weekday(date("1969-12-28")) = 7 and date(d + 25 h) = d + 1 day and time(d + 25 h) = 01:00
        round(2.345, 0.01) = 2.35 and round(-2.5, 1) = -2 and round(08:07, 15 min) = 08:00
        max(1.5, 2, 0.25) = 2 and min(0, 1 h) = 0 and sum([0.5, 1, 1.25]) = 2.75 and increasing(0.5, 1, 1.25)
        len(d..d + 1 week) = 8 and len(09:00..10:00) = 61 and len(09:10..10:00 by 15 min) = 4 and len(0.0..1) = 11
        len(0..7 / 2) = 4 and [i for i in 1..9 by 4] = [1, 5, 9] and 0.25 in 0..1 and 0.25 not in 0..1 by 0.5
        {1, 2} + {2, 3} = {1, 2, 3} and {1..4} - [2, 3] = {1, 4} and [1] + [1, 2] = [1, 1, 2] and {0.5} + {1} = {1.0, 0.50}
        keyed([d, d + 1 day], [1 h, 30 min])["2027-03-10"] = 0.5 h and not all_different(0.5, 1 / 2)
        "#,
    ));
}

#[test]
fn variables_keep_their_units() {
    assert_eq!(shown("var x in 0.00..1\n3 * x = 0.75"), ["0.25"]);
    assert_eq!(
        shown("var t in 08:00..12:00 by 30 min\n10:10 < t + 45 min < 11:00"),
        ["09:30", "10:00"]
    );
    assert_eq!(
        shown("var d in \"2027-03-05\"..\"2027-03-09\"\nweekday(d) > 5"),
        ["2027-03-06", "2027-03-07"]
    );
    assert_eq!(shown("var i in 1..3\n[1 h, 20 min, 1.5 h][i] / 1 h > 1 / 3"), ["1", "3"]);
    assert_eq!(
        shown("var x in -2.0..2\nround(x, 1) = -1 and x in {-1.5, -1.6, -0.5, -0.6}"),
        ["-1.5", "-0.6"]
    );
}

#[test]
fn units_that_do_not_fit_are_refused() {
    for (text, words) in [
        ("1 h + 1 = 2", "this adds a duration and a number"),
        ("1 h = 60", "this mixes a duration with a number"),
        ("1 h * 1 h = 1", "this multiplies a duration by a duration"),
        ("date(\"2027-01-01\") + date(\"2027-01-02\") = 0", "cannot be added up"),
        ("date(\"2027-01-01\") > 08:00", "this mixes a date with a time"),
        ("date(\"03/04/2027\") = 0", "2027-03-04 or 2027-04-03?"),
        ("let d = 3/4/2027", "is this a date?"),
        ("var x in 1..3\n1 / x = 1", "must be a constant"),
        ("var x in 1 / 2..3", "starts between two whole numbers"),
        ("var x in 1..3\nminimize x * 1 h\nprefer x = 2", "cannot be added to a duration"),
        ("let f(g) = g(g)\nf(f)", "levels of nested"),
        ("let f(x) = x\nf(1, 2)", "`f` takes 1 argument, not 2"),
        ("var x in 1..3\nlet a = [i for i in 1..3 if i != x]", "must be a constant"),
    ] {
        assert!(refusal(text).contains(words), "{text}: {}", refusal(text));
    }
}

#[test]
fn a_function_sees_the_names_of_its_definition() {
    all_fold_to_true(&read(
        "let n = 10\nlet add(x) = x + n\nlet twice(f, x) = f(f(x))\nlet date(x) = -x\n\
         all(add(n) = n + 10 for n in 1..3) and twice(add, 1) = 21 and date(1) = -1",
    ));
}

#[test]
fn the_new_words_are_still_names() {
    let text = "var table, show, include, by, order, with, h, wishes, task in 1..1\n\
        table = show\nshow = include\ninclude = by\norder = with\nwith = h\nminimize wishes + task";
    assert_eq!(read(text).score(&[1; 9]), Some(2));
}

#[test]
fn weights_count_in_the_steps_of_the_goal() {
    let problem = read(
        "var x in 0..2\nprefer x = 2 weight 0.25\nprefer x = 1\nminimize x / 3, then maximize x",
    );
    let score = |x| problem.show_value(problem.score(&[x]).unwrap(), problem.score_kind());
    assert_eq!([0, 1, 2].map(score), ["1.25", "0.583", "1.667"]);
    assert_eq!(problem.later_goals().len(), 1);
}

#[test]
fn filters_on_variables_agree_with_brute_force() {
    let random = &mut Random::new(72);
    for _ in 0..300 {
        let (name, limit) = (
            ["sum", "min", "max", "count", "all", "any"][random.below(6)],
            random.below(5) as i64 - 1,
        );
        let item = if matches!(name, "sum" | "min" | "max") { "x[i] - i" } else { "x[i] > 0" };
        let problem = read(&format!(
            "var x[1..3] in 0..3\n{name}({item} for i in 1..3 if x[i] != i) >= {limit} / 2"
        ));
        let holds = |x: &Vec<i64>| {
            let kept = (1..=3).zip(x).filter(|(i, x)| *x != i);
            let (numbers, mut truths) =
                (kept.clone().map(|(i, x)| x - i), kept.map(|(_, x)| *x > 0));
            let value = match name {
                "sum" => Some(numbers.sum()),
                "min" => numbers.min(),
                "max" => numbers.max(),
                "count" => Some(truths.filter(|&it| it).count() as i64),
                "all" => Some(truths.all(|it| it).into()),
                _ => Some(truths.any(|it| it).into()),
            };
            value.is_some_and(|value| 2 * value >= limit)
        };
        let expected =
            Vec::from_iter((0..64).map(|it| vec![it / 16, it / 4 % 4, it % 4]).filter(holds));
        assert_eq!(problem_solutions(&problem), expected, "{name} {limit}");
    }
}
