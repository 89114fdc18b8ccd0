use super::types::{Type, Typed};
use super::*;
use crate::base::{Random, Result, Source};
use crate::testing::{problem_assignments, problem_solutions, random_problem};

fn parse(text: &str) -> Result<Problem> {
    read(&mut Source::from_text("test.xml", text))
}

fn written(problem: &Problem) -> String {
    let mut text = Vec::new();
    write(problem, &[], &mut text, &mut |_| ()).unwrap();
    String::from_utf8(text).unwrap()
}

fn variable(kind: &str, name: &str, values: &[&str]) -> String {
    let values: String = values.iter().map(|value| format!("<VALUE>{value}</VALUE>")).collect();
    format!("<VARIABLE TYPE={kind}><NAME>{name}</NAME>{values}</VARIABLE>")
}

#[test]
fn random_problems_keep_their_solutions() {
    let mut random = Random::new(5);
    for round in 0..1500 {
        let problem = random_problem(&mut random, round % 2 == 0);
        let text = written(&problem);
        assert_eq!(
            problem_solutions(&parse(&text).unwrap()),
            problem_solutions(&problem),
            "{text}"
        );
    }
}

#[test]
fn each_expression_agrees_with_the_definition_of_its_type() {
    for (kind, values) in
        [("Boolean", &[][..]), ("Integer", &["4", "-1", "2", "10"]), ("String", &["b", "a"])]
    {
        let variables = ["a", "b", "c"].map(|name| variable(kind, name, values)).concat();
        let problem = parse(&format!("<CSP>{variables}</CSP>")).unwrap();
        let scopes: [&[VarId]; 4] = [&[1], &[1, 0], &[0, 1, 2], &[0, 2, 0]];
        for kind in Type::PLAIN.into_iter().chain([Type::Queens(1), Type::Queens(3)]) {
            for (scope, complement) in
                scopes.into_iter().flat_map(|scope| [(scope, false), (scope, true)])
            {
                let typed = Typed { problem: &problem, kind, complement, scope };
                let (Some(expr), Ok(table)) = (typed.expression(), typed.table()) else { continue };
                assert_eq!(expr.scope(), table.scope());
                for values in problem_assignments(&problem) {
                    assert_eq!(expr.holds(&values), table.holds(&values), "{kind:?} {values:?}");
                }
            }
        }
    }
}

#[test]
fn text_stays_text() {
    let values = ["&#32;a", "a", "a&#10;", "&lt;/VALUE&gt;", "R&D &amp;lt;", "1 < 2", ""];
    let problem =
        parse(&format!("<CSP>{}</CSP>", variable("String", "a&#160;\"b\"", &values))).unwrap();
    let again = parse(&written(&problem)).unwrap();
    let symbols: Vec<&str> = again.domain(0).iter().map(|value| again.symbol(value)).collect();
    assert_eq!(symbols, [" a", "a", "a\n", "</VALUE>", "R&D &lt;", "1 < 2", ""]);
    assert_eq!(again.declaration(0).name, "a\u{A0}\"b\"");
}

#[test]
fn entities_and_nesting_are_bounded() {
    let with = |entities: &str| {
        parse(&format!(
            "<!DOCTYPE CSP [{entities}]><CSP>{}</CSP>",
            variable("Boolean", "&e0;", &[])
        ))
    };
    assert_eq!(
        with("<!ENTITY e0 'a&e1;'><!-- it's > --><!ENTITY e1 \"b\">").unwrap().name(0),
        "ab"
    );
    let bomb: String = (0..30)
        .map(|n| format!("<!ENTITY e{n} '{}'>", format!("&e{};", n + 1).repeat(9)))
        .collect();
    let refusals = [
        (with(&bomb), "too many bytes from entities"),
        (with("<!ENTITY e0 '&e0;'>"), "too many entities within entities"),
        (with("<!ENTITY e0 SYSTEM 'other.txt'>"), "external entity"),
        (parse(&"<CSP>".repeat(100_000)), "too many levels"),
    ];
    for (outcome, wanted) in refusals {
        let message = outcome.unwrap_err().to_string();
        assert!(message.contains(wanted), "{message}");
    }
}

#[test]
fn a_file_cut_short_is_an_error() {
    let text = format!(
        "<?xml?><!DOCTYPE é [<!ENTITY é 'é'>]><CSP a='é' b=é><![CDATA[é]]>{}</CSP>",
        variable("String", "&é;", &["é"])
    );
    assert!(parse(&text).is_ok());
    for (end, _) in text.char_indices() {
        assert!(parse(&text[..end]).is_err(), "{end}");
    }
}
