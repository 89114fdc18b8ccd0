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
