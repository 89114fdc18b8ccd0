use insta::assert_snapshot;

use crate::common::{Folder, arcwise};

#[test]
fn each_target() {
    let (csp, cnf) = ("22: 1 2 3 0\n187 4: 3 4 0\n", "p cnf 6 2\n1 -2 3 -4 5 0\n-1 0\n");
    let runs = [(csp, "csp"), (csp, "cnf"), (csp, "dot"), (cnf, "csp"), (cnf, "cnf")]
        .map(|(text, target)| arcwise(&["convert", "-", "--to", target], text).to_string());
    assert_snapshot!(runs.join("\n"));
}

#[test]
fn a_failure_leaves_the_old_file_whole() {
    let folder = Folder::with(&[("out", "old")]);
    assert_eq!(
        folder.arcwise(&["convert", "-", "--to", "dot", "-o", "out"], "p 100000000 0").code,
        2
    );
    assert_eq!(
        (folder.read("out").as_str(), folder.path().read_dir().unwrap().count()),
        ("old", 1)
    );
    assert_eq!(folder.arcwise(&["convert", "-", "--to", "cnf", "-o", "out"], "170: 1 0").code, 0);
    assert_eq!(folder.read("out"), "p cnf 1 1\n1 0\n");
}

#[test]
#[cfg(target_os = "linux")]
fn targets_that_cannot_be_written() {
    let runs = ["/dev/full", "no/such/folder", "."].map(|target| {
        arcwise(&["convert", "-", "--to", "cnf", "-o", target], "170: 1 0").to_string()
    });
    assert_snapshot!(runs.join("\n"));
}

#[test]
#[cfg(unix)]
fn a_link_is_written_through() {
    let folder = Folder::with(&[("real", "old")]);
    std::os::unix::fs::symlink("real", folder.path().join("link")).unwrap();
    folder.arcwise(&["convert", "-", "--to", "cnf", "-o", "link"], "85: 1 0");
    assert_eq!(folder.read("real"), "p cnf 1 1\n-1 0\n");
}
