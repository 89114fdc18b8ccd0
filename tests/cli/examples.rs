use crate::common::{Folder, arcwise};

#[test]
fn the_list() {
    insta::assert_snapshot!(arcwise(&["examples"], ""));
}

#[test]
fn a_problem_comes_with_its_data_and_replaces_nobodys_work() {
    let folder = Folder::with(&[("queens.model", "mine")]);
    let commands: [&[&str]; 6] = [
        &["examples", "rooms", "verify-violated.csp"],
        &["examples", "chain", "queens"],
        &["examples", "chain", "-o", "-"],
        &["examples", "qeens"],
        &["examples", "rooms"],
        &["examples", "exams", "-o", "new/folder"],
    ];
    insta::assert_snapshot!(commands.map(|args| folder.arcwise(args, "").to_string()).join("\n"));
    assert!(folder.read("queens.model") == "mine" && !folder.path().join("chain.model").exists());
    assert_eq!(folder.arcwise(&["solve", "new/folder/exams.model"], "").code, 1);
    assert_eq!(folder.arcwise(&["examples", "queens", "--force"], "").code, 0);
    assert_eq!(folder.arcwise(&["count", "queens.model"], "").stdout, "92\n");
}
