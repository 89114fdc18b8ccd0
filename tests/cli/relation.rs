use insta::assert_snapshot;

use crate::common::arcwise;

#[test]
fn a_number_is_described() {
    assert_snapshot!(arcwise(&["relation", "22"], ""));
}

#[test]
fn a_formula_gives_its_number() {
    assert_eq!(arcwise(&["relation", "a -> b"], "").stdout, "207\n");
}

#[test]
fn bad_relations() {
    let runs = ["256", "-1", "a and d", "(a or b", ""]
        .map(|text| arcwise(&["relation", text], "").to_string());
    assert_snapshot!(runs.join("\n"));
}
