use insta::assert_snapshot;

use crate::common::{Folder, arcwise};

const PICNIC: &str = r#"<?xml version="1.0" encoding="ISO-8859-1"?>
<!DOCTYPE CSPIF SYSTEM "cspif.dtd">
<cspif version=0.01><csp>
<name>Tea & cake</name><description><short>A picnic.</short></description>
<variable type=integer><name>v</name><value>1</value><value>2</value><value>3</value>
  <property>position = (72, 144.5)</property></variable>
<variable type=integer><name>c</name><value>3</value><value>1</value></variable>
<variable type=string><name>hot drink</name><value>tea</value><value>=chai</value></variable>
<variable type=string><name>s</name><value>tart</value><value>v</value></variable>
<variable type=boolean><name>o</name></variable>
<constraint type=LessThan><given>v</given><given>c</given><args/></constraint>
<constraint type=Queens><given>v</given><given>c</given><args> 1 </args></constraint>
<constraint type=Crossword><given>hot drink</given><given>s</given><args>complement 1 4</args></constraint>
<constraint type=Custom><customname>dry {ish}</customname><given>o</given><given>s</given>
  <table>T F F F</table><property>position = (0, 36)</property></constraint>
</csp></cspif>
"#;

fn runs(folder: &Folder, runs: &[(&str, &str)]) -> String {
    let run = |(args, stdin): &(&str, &str)| {
        format!("$ {args}\n{}", folder.arcwise(&args.split(' ').collect::<Vec<_>>(), stdin))
    };
    runs.iter().map(run).collect::<Vec<_>>().join("\n\n")
}

fn picnic() -> Folder {
    Folder::with(&[("p.xml", PICNIC)])
}

#[test]
fn conversions() {
    assert_snapshot!(runs(
        &picnic(),
        &[
            ("convert p.xml --to xml", ""),
            ("convert p.xml --to model", ""),
            ("convert p.xml --to dot", ""),
            ("convert - --to model", "238 2: 1 2 0\n187: 1 3 0"),
        ]
    ));
}

#[test]
fn writing_again_changes_nothing() {
    let once = arcwise(&["convert", "-", "--to", "xml"], PICNIC).stdout;
    assert!(once.contains("Crossword"));
    assert_eq!(arcwise(&["convert", "-", "--to", "xml"], &once).stdout, once);
}

#[test]
fn verdicts() {
    assert_snapshot!(runs(
        &picnic(),
        &[
            (
                "verify p.xml - --trace",
                "c remark\nv = 1\nc = 3\n\n`hot drink` = `=chai`\ns = tart, o = true"
            ),
            ("verify p.xml -", r#"{"v": 2, "c": 1, "hot drink": "tea", "s": "tart", "o": false}"#),
            ("verify p.xml - --partial", "v = 9\ns = pie"),
            ("verify p.xml - --partial", "v = 1"),
            ("verify p.xml - --partial", "v = 3"),
            ("verify p.xml -", "v = 1"),
            ("verify p.xml -", "v = 1\n\nv = 2"),
            ("verify p.xml -", "w = 1"),
            ("verify p.xml -", "v = [1,\n2"),
            ("verify p.xml -", "s UNSATISFIABLE"),
        ]
    ));
}

#[test]
fn faults() {
    let changes = [
        ("<given>c</given><args/>", "<given>d</given>"),
        ("type=Queens", "type=Kings"),
        ("<args> 1 </args>", ""),
        ("<value>3</value><value>1", "<value>3</value><value>1.5"),
        ("<name>c<", "<name>v<"),
        ("</table>", "</tabel>"),
        ("T F F F", "T F X F"),
        ("Tea & cake", "Tea & cake</name><name a=1 A=2>"),
        ("T F F F", "T F"),
    ];
    let run = |(old, new)| {
        let run = arcwise(&["convert", "-", "--to", "dot"], &PICNIC.replace(old, new));
        format!("{}--- exit {}", run.stderr, run.code)
    };
    assert_snapshot!(changes.map(run).join("\n"));
}

const ROTA: &str = "var shift[{ann, bo}, 1..2] in {day, \"-\"}
var cube[1..2, 1..2, 1..2] in -1..99
cube[i, j, k] = 11 * (i - 1) * j - k + 1 for i in 1..2, j in 1..2, k in 1..2
shift[ann, d] = day and shift[bo, d] != day for d in 1..2
\"bo {{works}}\": prefer shift[bo, 1] = day weight 3
";

#[test]
fn solutions_in_every_form() {
    let folder = Folder::with(&[("p.xml", PICNIC), ("r.model", ROTA)]);
    assert_snapshot!(runs(
        &folder,
        &[
            ("solve r.model", ""),
            ("solve r.model --json", ""),
            ("solve r.model --csv", ""),
            ("solve p.xml --all --csv", ""),
            ("solve - --csv", "170: 1 0\n85: 2 0"),
            ("convert r.model --to model", ""),
        ]
    ));
    for args in [&["solve", "r.model"][..], &["solve", "r.model", "--json"]] {
        let run = folder.arcwise(&["verify", "r.model", "-"], &folder.arcwise(args, "").stdout);
        assert!(
            run.code == 0 && run.stdout.ends_with("(a wish of weight 3)\nc objective: 3\n"),
            "{run}"
        );
    }
}

#[test]
fn every_listed_solution_is_verified() {
    let folder = Folder::with(&[("m.model", "var c[1..2] in 1..2\nvar s in {o, v}\nc[1] != c[2]")]);
    let all = folder.arcwise(&["solve", "m.model", "--all"], "").stdout;
    assert_eq!(folder.arcwise(&["verify", "m.model", "-"], &all).stdout, "true\n");
    let run = folder.arcwise(&["verify", "m.model", "-"], &(all + "\nc = [1, 1]\ns = o"));
    assert!(run.stdout.starts_with("false\nc solution 5 of 5: false\n"), "{run}");
}

#[test]
fn what_the_applet_would_misread_is_rewritten_or_warned_of() {
    let shown = [
        "var a, b in 1..2\na + 1 < 2*b",
        "var a, b in 16777216..16777217\na != b",
        "var a, b in 16777216..16777316\na < b",
        "var a in 2147483647..2147483648\nvar b in 1..2\na + b != 2147483649",
        "var a, b in {\"1\", \"1.0\"}\na = b",
        "var a, b in {\"R&D\", sales}\na != b",
        "var a, b, c in 1..3\nall_different(a, b)\nall_different(a, b, c)",
    ]
    .map(|model| {
        let run = arcwise(&["convert", "-", "--to", "xml"], model);
        let count = |text| arcwise(&["count", "-"], text).stdout;
        assert_eq!(count(&run.stdout), count(model));
        let heads =
            run.stdout.lines().filter(|it| it.contains("<CONSTRAINT") || it.contains("<CUSTOM"));
        format!("{model}\n{}\n{}", heads.collect::<Vec<_>>().join("\n"), run.stderr)
    });
    assert_snapshot!(shown.join("\n"));
}
