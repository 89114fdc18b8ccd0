//! Models as a user meets them: their errors, their settings and their data.

use insta::assert_snapshot;

use crate::common::{Folder, Run, arcwise};

fn convert(model: &str) -> Run {
    Folder::with(&[("a.model", model)]).arcwise(&["convert", "a.model", "--to", "model"], "")
}

#[test]
fn slips_of_syntax_get_hints() {
    assert_snapshot!(convert(
        "var x, y in 1..9\nx / 2 = y\nx > 1 && y > 1\nx > 1 => y > 1\n2x = y\nx != y != 3\n\
         forall(i in 1..3)(x > i)\nalldifferent(x, y)\nminimise x\n\"open: x = 1\nabs(x - y = 1\n"
    ));
}

#[test]
fn slips_of_meaning_are_reported_together() {
    assert_snapshot!(convert(
        "var colour in {red, green}\nvar q[1..3] in 1..3\ncolor = gren\ncolour = 1\nq[1] + q[2]\n\
         q[i] < q[i + 1] for i in 1..3\nvar r[1..q[1]] in bool\nr[1]\ncolour < red\n\
         count(q) = 1\nmin([]) = 0\nlet q = 2\n"
    ));
}

#[test]
fn a_setting_replaces_a_constant() {
    let queens =
        |set| arcwise(&["convert", "instances/queens.model", "--to", "model", "--set", set], "");
    assert!(queens("n = 2 * 2").stdout.contains("var q[1..4] in 1..4"));
    assert_snapshot!(format!("{}\n{}", queens("N=4"), queens("n=4 +")));
}

#[test]
fn data_lies_beside_the_model_unless_it_is_replaced() {
    let folder = Folder::with(&[
        ("a.model", "data size from \"a.json\"\nvar x in 1..sum(size)"),
        ("a.json", "{\"size\": 3}"),
        ("b.csv", "size\n4\n5\n"),
        ("c.csv", "sizes\n4\n"),
    ]);
    let model = folder.path().join("a.model");
    let beside = arcwise(&["convert", model.to_str().unwrap(), "--to", "model"], "");
    assert_eq!(beside.stdout, "var x in 1..3\n");
    let with = |file| folder.arcwise(&["convert", "a.model", "--to", "model", "--data", file], "");
    assert_eq!(with("b.csv").stdout, "var x in 1..9\n");
    assert_snapshot!(with("c.csv"));
}

#[test]
fn a_model_is_known_by_its_content_and_prose_is_not_one() {
    let piped = |text| arcwise(&["convert", "-", "--to", "model"], text).code;
    assert_eq!(piped("# remark\nvar x in 1..2"), 0);
    for prose in ["let us begin", "# only a remark", "let n = 3", ""] {
        assert_eq!((piped(prose), convert(prose).code), (2, 2), "{prose}");
    }
}

#[test]
fn a_string_that_matches_nothing_gets_a_warning() {
    let model = "let mode = \"fast\"\nvar g in {food, fuel}\ng != \"fuel\" or mode = \"slow\"\n";
    assert_eq!(convert(model).stderr, "");
    for rule in ["g != \"fod\"", "g in {food, \"fod\"}"] {
        let run = convert(&format!("{model}{rule}"));
        assert_eq!(run.code, 0);
        assert!(run.stderr.contains("`fod` is in no data, set or domain"), "{run}");
        assert!(run.stderr.contains("did you mean `food`?"), "{run}");
    }
}

#[test]
fn likely_slips_are_refused_with_what_to_write() {
    for (text, expected) in [
        ("all_different([x[i], i] for i in 1..2)", "for the values, `all_different("),
        ("x[a] = b for a, b in [[1, 2]]", "`for [a, b] in xs`"),
        ("x[1] > 0\nfor i in 1..2: x[i] > 0", "a repetition follows its rule"),
        ("x[i] > 0 for i in 1..2\n if i > 1", "on the line of its `for`"),
        ("let k = keyed([1, 2], [3])", "one value for each key: 2, not 1"),
        ("let k = keyed([1, 1], x)", "indices must differ"),
    ] {
        let message = convert(&format!("var x[1..2] in 1..2\n{text}")).stderr;
        assert!(message.contains(expected), "{message}");
    }
}

/// Runs a command on a model whose data file is `d`.
fn with_data(command: &str, model: &str, data: &str) -> Run {
    let args: Vec<&str> = command.split(' ').chain(["a.model"]).collect();
    Folder::with(&[("a.model", model), ("d", data)]).arcwise(&args, "")
}

const KEYED: &str = r#"{"hours": {"wire": 1, "paint": 5}, "crew": {"paint": 1, "wire": 2},
    "odd": {"paint": 5, "Wire": 1}, "other": {"x": 1, "y": 2}, "by_id": {"2": 1, "1": 5},
    "rows": [{"wire": 1, "paint": 5}, {"paint": 7, "wire": 2}],
    "grid": {"b": {"wire": 1, "paint": 1}, "a": {"paint": 5, "wire": 1}}}"#;

fn keyed(rules: &str) -> Run {
    let model = "data hours, crew, odd, other, by_id, rows, grid from \"d\"\n\
                 var s[{paint, wire}] in 0..9\n";
    with_data("solve", &format!("{model}{rules}"), KEYED)
}

#[test]
fn keyed_lists_are_paired_by_key() {
    let first = "s[paint] = 0\nminimize s[wire]";
    for (rules, paint, wire) in [
        (format!("no_overlap(s, hours)\n{first}"), 0, 5),
        (format!("cumulative(s, hours, crew, 2)\n{first}"), 0, 5),
        (format!("cumulative([s[paint], s[wire]], crew, hours, 5)\n{first}"), 0, 1),
        (format!("no_overlap(s, values(hours))\n{first}"), 0, 1),
        (format!("no_overlap(s, keyed([paint, wire], hours))\n{first}"), 0, 5),
        (format!("no_overlap(keyed([1, 2], values(s)), by_id)\n{first}"), 0, 5),
        (format!("no_overlap(keyed([8, 3], values(s)), keyed([3, 8], [1, 5]))\n{first}"), 0, 5),
        (format!("no_overlap(keyed([2, 1], values(s)), [5, 1])\n{first}"), 0, 5),
        (format!("no_overlap(keyed([a, b], [s, [20, 30]]), grid)\n{first}"), 0, 5),
        ("s = hours".into(), 5, 1),
        ("s = [keyed([7, 8], keyed([8, 7], [1, 5]))[k] for k in 7..8]".into(), 5, 1),
        ("var n[1..2] in 0..9\nn = [1, 5]\ns = [keyed([2, 1], n)[k] for k in 1..2]".into(), 5, 1),
        ("var n[{8, 7}] in 0..9\ncardinality([7, 7, 8], [7, 8], n)\ns = [n[7], n[8]]".into(), 2, 1),
        ("regular(s, keyed([2, 1], [[0, 1], [2, 0]]), 1, {1})".into(), 1, 2),
        ("regular(s, [keyed([\"2\", \"1\"], [2, 0]), [1, 0]], 1, {1})".into(), 2, 1),
        ("s = grid[a] and s != crew".into(), 5, 1),
        ("s in rows and s[wire] = 2".into(), 7, 2),
        ("s in [crew, hours] and s[wire] = 1".into(), 5, 1),
        ("lex_less(s, hours)\nmaximize 10 * s[paint] + s[wire]".into(), 5, 0),
        ("cardinality([wire, paint, paint], [wire, paint], s)".into(), 2, 1),
        ("s[paint] = sum(p for [w, p] in rows) - 9 and s[wire] = 0".into(), 3, 0),
        ("s[k] = hours[k] + 1 for k in keys(hours)".into(), 6, 2),
        ("let keys = keys(hours)\nlet values = 3\ns[k] = values for k in keys".into(), 3, 3),
    ] {
        let (run, values) = (keyed(&rules), format!("s[paint] = {paint}\ns[wire] = {wire}\n"));
        assert!(run.stdout.contains(&values) && run.stderr.is_empty(), "{rules}\n{run}");
    }
}

#[test]
fn doubtful_uses_of_keys_are_named() {
    for (rules, code, text) in [
        ("no_overlap(s, odd)", 2, "only the first has `wire`, and only the second has `Wire`"),
        ("regular(s, keyed([0, 1], [[1], [1]]), 1, {1})", 2, "there is no key 2"),
        ("s != odd", 2, "the keys of these lists differ"),
        ("no_overlap(s, other)", 2, "write `values(list)`"),
        ("s = other", 0, "share no key, so they are paired by position"),
        (
            "no_overlap([s[paint], s[wire]], hours)",
            0,
            "`s[paint]` is paired with the value for `wire`",
        ),
        ("s[wire] = by_id[1]", 2, "write `by_id[\"1\"]`"),
        ("var x[hours] in 0..1", 0, "`keys(…)` or `values(…)`"),
        ("s[wire] != k for i in 1..3, k in hours", 0, "not over its keys"),
        ("all_different(s[k]) for k in keys(s)", 0, "`all_different` of a single value"),
        ("var x in [1..3]", 2, "needs no square brackets"),
        ("s[wire] = 1, s[paint] = 1", 2, "join conditions with `and`"),
    ] {
        let run = keyed(rules);
        assert!(run.code == code && run.stderr.matches(text).count() == 1, "{rules}\n{run}");
    }
    let run = convert("var x, y in 1..2\nall_different(x for i in 1..1) and all_different([y])");
    assert_eq!(run.stderr, "");
    let model = "var x, y in 1..2";
    let run = with_data("explain --why-not x=1,y=1", model, "");
    assert!(run.code == 2 && run.stderr.contains("`x = 1 and y = 1`"), "{run}");
}

#[test]
fn json_is_read_as_text_or_as_numbers_on_request() {
    let model = "data id as text, cost as numbers from \"d\"\nvar x[id] in 0..9\nx[id[i]] = cost[i] for i in 1..2";
    let run = with_data("solve", model, r#"{"id": [7, "7b"], "cost": {"2": "3", "1": 5}}"#);
    assert_eq!(run.to_string(), "s SATISFIABLE\nx[`7`] = 5\nx[`7b`] = 3\n--- exit 0");
}

#[test]
fn a_symbol_that_looks_like_a_slip_gets_one_warning() {
    let start =
        "data name, off from \"d\"\nvar day[name] in {mon, tue}\nvar x in name\nlet away = {ann}\n";
    let check = |command: &str, rules: &str, off: &str, expected: &[&str]| {
        let data = format!("name,off\nann,tue\nbob,{off}\ncy,{off}");
        let run = with_data(command, &format!("{start}{rules}"), &data);
        assert_eq!(run.stderr.matches("warning").count(), expected.len().min(1), "{rules}\n{run}");
        assert!(
            run.code < 2 && expected.iter().all(|it| run.stderr.contains(it)),
            "{rules}\n{run}"
        );
    };
    for rules in [
        "day[name[i]] != off[i] for i in 1..3",
        "day[ann] not in off",
        "[x, day[ann]] in [[name[i], off[i]] for i in 1..3]",
        "all_different(day[ann], off[2])",
        "cardinality(day, [off[2]], [0])",
        "day[ann] != off[if x = ann then 1 else 2]",
    ] {
        for off in ["Mon", "mno", "Monday", "món"] {
            check("solve", rules, off, &[&format!("`{off}` is in no"), "`mon`?", "see d:3"]);
        }
        check("solve", rules, "mon", &[]);
        check("solve", rules, "none", &[]);
        check("solve", &format!("{rules}\nvar later in off"), "mno", &[]);
    }
    check("solve", "let gone = {bbo}\nx not in gone", "mon", &["`bob`?", "see a.model:5"]);
    check("solve --set away={Bob}", "x not in away", "mon", &["`bob`?", "--set away"]);
    check(
        "solve --set away={bbo}",
        "day[n] = mon for n in name if n not in away",
        "mon",
        &["`bob`?"],
    );
    check(
        "solve",
        "x != name[i] for i in 1..3 if off[i] = \"rest\"",
        "Rest",
        &["`Rest`", "`rest`"],
    );
    check("solve", "var r in {room1, room2}\nlet shut = {room3}\nr not in shut", "mon", &[]);
    check("solve", "var r in {\"Room A\", hall}\nr != off[2]", "Room B", &[]);
    check("solve", "var r in {\"Room 2\", hall}\nr != off[2]", "Room2", &["`Room 2`?"]);
    check("solve", "var d in {monday, tuesday}\nd != off[2]", "thursday", &[]);
    check("solve", "var t in {\"9:00\", \"10:00\"}\nt != off[2]", "09:00", &["`9:00`?"]);
}

#[test]
fn the_examples_raise_no_warning() {
    for entry in std::fs::read_dir(crate::common::root().join("instances")).unwrap() {
        let path = entry.unwrap().path();
        if path.extension().is_some_and(|extension| extension == "model") {
            let run = arcwise(&["convert", path.to_str().unwrap(), "--to", "model"], "");
            assert_eq!((run.code, &*run.stderr), (0, ""), "{path:?}");
        }
    }
}

#[test]
fn what_was_hardly_meant_gets_a_warning() {
    let shifts = "let days = {mon, tue}\nvar shift[days] in {day, night}\n";
    let items = "data id, cost from \"d\"\nvar take[id] in bool\n";
    for (start, rules, warning) in [
        (shifts, "shift[day] != day for day in days", "hides the symbol"),
        (shifts, "shift[day] in {day, night} for day in days", "hides the symbol"),
        (shifts, "var day in days\nday != shift[mon]", "hides the symbol"),
        (shifts, "shift[day] != \"day\" for day in days if day != mon", ""),
        (shifts, "any(shift[d] = day for d in days) for day in {day, night}", ""),
        (shifts, "count(shift[d] = day) <= 1 for d in days", "`count` of a single value"),
        (shifts, "any(shift[d] = day) for d in days", "`any` of a single value"),
        (items, "minimize sum(take[i] * cost[i] for i in id)", "index `keyed(id, cost)`"),
        (items, "minimize sum(take[i] * keyed(id, cost)[i] for i in id)", ""),
        (items, "minimize sum(take[id[i]] * cost[i] for i in 1..3)", ""),
        (items, "var j in {10, 20}\nminimize cost[j]", "no value of this index is in range"),
        (items, "var j in 0..3\nminimize cost[j]", ""),
    ] {
        let run = with_data("solve", &format!("{start}{rules}"), "id,cost\n2,5\n1,1\n3,7");
        assert!(run.code < 2 && run.stderr.contains(warning), "{rules}\n{run}");
        assert_eq!(run.stderr.matches("warning").count(), warning.len().min(1), "{rules}\n{run}");
    }
    let run = convert("var x in 1..2\nprefer \"why\": x = 1");
    assert!(run.code == 2 && run.stderr.contains("a label comes first"), "{run}");
}

#[test]
fn data_may_come_from_stdin() {
    let model = "data a from \"d\"\ndata b from \"d\"\nvar x in a\nvar y in b";
    let folder = Folder::with(&[("a.model", model)]);
    let run = folder.arcwise(&["count", "a.model", "--data", "-"], "a,b\n1,1\n2,2\n7,");
    assert_eq!(run.to_string(), "6\n--- exit 0");
    let run = folder.arcwise(&["count", "-", "--data", "-"], model);
    assert!(run.code == 2 && run.stderr.contains("only one of the two"), "{run}");
}

#[test]
fn an_undefined_value_on_either_side_makes_membership_false() {
    for (model, count) in [
        ("var i in 0..2\nvar x[1..2] in 1..1\n2 not in [x[i]]", "2\n"),
        ("var i in 0..1\nvar z in 5..5\n5 in [z, [7, 8][i]]", "1\n"),
        ("var i in 0..2\n9 not in 1..4 div i", "2\n"),
        ("var i in 0..2\nvar m[1..2, 1..1] in bool\ncount(m[i]) = 0", "4\n"),
        ("var i in 0..2\n0 in {1..1000000000000, 0 div i}", "2\n"),
    ] {
        assert_eq!(arcwise(&["count", "-"], model).stdout, count, "{model}");
    }
    let folder = Folder::with(&[("a.model", "var i in 0..1\n5 in [5, [7, 8][i]]")]);
    let verdict = |answer| folder.arcwise(&["verify", "a.model", "-"], answer).code;
    assert_eq!([verdict("i = 0"), verdict("i = 1")], [1, 0]);
}

#[test]
fn thousands_and_dates_keep_their_meaning_with_a_warning() {
    let run = convert(
        "var x in {1,000, 2,000}\nvar y in {1,500, 12,50,000}\nx != 2027-03-09\ny != 9-3-2027",
    );
    assert_snapshot!(run);
    let plain = "let a = [100,200,300]\nlet b = [[1,200], [2,300]]\nlet c = [100,200, # more\n 300,400]\n\
        let d = [007,008]\nvar x in 1..9 at (40,120)\nx != 9-3-1 and x != 2027 - 3 - 9 and x < max(5,100)";
    assert_eq!(convert(plain).stderr, "");
    let set = arcwise(&["count", "-", "--set", "day=2027-03-09"], "let day = 1\nvar x in 1..day");
    assert!(set.stdout == "2015\n" && set.stderr.contains("is read as a subtraction"), "{set}");
}

#[test]
fn times_and_several_objectives_get_help() {
    assert_snapshot!(convert(
        "var x, y in 1..9\nx >= 6:30\nvar t in {9:00, 10:00}\nx < 1,000\nx = 9/3/2027\nx = 1, y = 2\n\
         minimize x, y\nminimize x for i in 1..2\nminimize x\nmaximize y"
    ));
}
