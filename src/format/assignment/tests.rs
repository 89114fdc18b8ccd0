use super::*;

fn parse(text: &str, variables: usize, partial: bool) -> String {
    match read(&mut Source::from_text("a", text), variables, partial) {
        Ok(assignments) => format!("{assignments:?}"),
        Err(error) => error.to_string(),
    }
}

#[test]
fn every_form_reads_alike() {
    for text in [
        "1 -2 3",
        "c hello\ns SATISFIABLE\no 4\nv 1 -2\nv 3\nv 0\n",
        "SAT\n1 -2 3 0\n",
        "{1 !2 3}",
        "{ 3, 1,\n!2 }",
        "x1 = 1\nx2=0, X3 = TRUE",
        "1 = true\n2 = false\n3 = true",
        "1 0 1",
        "101",
        "1,0,1\n",
        "1 0 1 # a remark",
        r#""1","0","1""#,
        "1\n0\n1\n",
        "[true, false, true]",
        "[1, -2, 3]",
        "(1, −2, 3)",
        "“1 –2 3”",
        "x1,x2,x3\n1,0,1",
        "Result;;\n;;\nx3;x2;x1\nTRUE;FALSE;TRUE",
        "variable,value\nx1,true\n2,0\nx3,true",
        "// saved\n{'x1': True, 'x2': False, 'x3': True,}",
        r#"{"1": true, "x2": 0, "3": true}"#,
        r#"{"status": "SATISFIABLE", "solutions": [{"1": true, "2": false, "3": true}]}"#,
    ] {
        assert_eq!(parse(text, 3, false), "[{1, -2, 3}]", "{text}");
    }
}

#[test]
fn a_file_may_hold_several() {
    for text in ["v 1 -2 0\nv -1 -2 0", "{1 !2} {!1 !2}", "10\n00", "[[1, -2], [-1, -2]]"] {
        assert_eq!(parse(text, 2, false), "[{1, -2}, {-1, -2}]", "{text}");
    }
}

#[test]
fn zeros_and_ones_are_a_row_only_where_they_must_be() {
    assert_eq!(parse("1 0", 1, false), "[{1}]");
    assert_eq!(parse("1 0", 2, false), "[{1, -2}]");
    assert_eq!(parse("1 0", 3, true), "[{1}]");
    assert_eq!(parse("1 10 11 0", 11, true), "[{1, 10, 11}]");
    assert_eq!(parse("v 0", 0, false), "[{}]");
    assert_eq!(
        parse("1 0", 2, true),
        "a:1:1: this could be a row of values, or literals that end in 0"
    );
    assert_eq!(
        parse("1 0 1 1", 3, false),
        "a:1:1: the row has 4 values, but the problem has 3 variables"
    );
}

#[test]
fn a_table_of_values_is_not_read_as_literals() {
    for (text, fault) in [
        ("x1 x2 x3\n1 1 0", "a:2:1: this 1 repeats variable 1"),
        ("1 1\n2 1\n3 0", "a:1:3: this 1 repeats variable 1"),
        ("x1 x2 x3\n0 0 0", "a:2:3: this 0 ends nothing"),
    ] {
        let message = format!("{fault}: is it a value, rather than a literal?");
        assert_eq!(parse(text, 3, false), message);
        assert_eq!(parse(text, 3, true), message);
    }
}

#[test]
fn a_header_tells_values_from_literals() {
    assert_eq!(parse("x1,x2,x3\n1,1,0\n0,0,0", 3, false), "[{1, 2, -3}, {-1, -2, -3}]");
    assert_eq!(parse("x1,x2,x3\n,1,", 3, true), "[{2}]");
    assert_eq!(parse("x1,x2\n0", 2, false), "[{1, 2}]");
    assert_eq!(parse("x1\nfalse\ntrue", 1, false), "[{-1}, {1}]");
    assert_eq!(parse("x1,x2\n1,2", 2, false), "a:2:3: expected 0, 1, `true` or `false`, found `2`");
}

#[test]
fn faults_name_the_variable() {
    for (text, message) in [
        ("1 2 -1", "a:1:6: variable 1 is given both values"),
        (r#"{"1": true, "1": false}"#, "a:1:13: variable 1 is given both values"),
        ("1 2 3", "a:1:5: there is no variable 3: the problem has variables 1 to 2"),
        ("x0 = 1", "a:1:2: there is no variable 0: the problem has variables 1 to 2"),
        ("-1", "a:1:3: variable 2 has no value"),
        (
            "s UNSATISFIABLE",
            "a:1:3: there is no assignment: the solver's answer was `UNSATISFIABLE`",
        ),
        ("", "a: the file holds no assignment"),
    ] {
        assert_eq!(parse(text, 2, false), message);
    }
}

#[test]
fn names_alone_could_be_a_header() {
    let message =
        "a:1:1: this could be a header without a row of values, or literals that are all true";
    for text in ["x1,x2,x3\n", "\"X1\";\"X2\";\"X3\"\n;;\n", "x1\tx2\tx3", "x3, x2, x1 # saved"] {
        assert_eq!(parse(text, 3, false), message, "{text}");
    }
    assert_eq!(parse("x1", 1, false), message);
    for text in ["x1,x2,x3,0", "{x1,x2,x3}", "x1 x2 x3", "1,2,3", "x1\nx2\nx3"] {
        assert_eq!(parse(text, 3, false), "[{1, 2, 3}]", "{text}");
    }
    assert_eq!(parse("x2", 3, true), "[{2}]");
}

#[test]
fn a_short_list_is_spelled_as_a_file_is() {
    let parse = |text| parse_literals(text).map(|literals| format!("{literals:?}"));
    for text in
        ["X3 ~4", "x3=t, x4=F", "3:1 4:0", "{3 !4}", "+3 −4 0", "x3 == TRUE and x4!=1", "x3≠0; ¬x4"]
    {
        assert_eq!(parse(text).as_deref(), Some("[3, -4]"), "{text}");
    }
    for text in ["", "0", "x0", "1 0 2", "x1 = 2", "x1 =", "-1 = 1", "1.5", "1 or 2", "4294967297"]
    {
        assert_eq!(parse(text), None, "{text}");
    }
}
