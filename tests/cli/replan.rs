//! Reading plans back: `verify`, and `solve --replan`.

use insta::assert_snapshot;
use serde_json::Value;

use crate::common::{Folder, root};
use crate::goals::session;

/// Each day has one best roster, and the next best is plain too.
const ROSTER: &str = "let first = date(\"2027-02-01\")\nlet staff = {Ann, Bo, Cy}\n\
    let days = first..first + 2 days\nvar shift[staff, days] in {Early, Late, Off}\n\
    \"{s} on {d}\": count(shift[n, d] = s for n in staff) = 1 for d in days, s in {Early, Late}\n\
    \"Ann is early on {d}\": prefer shift[Ann, d] = Early for d in days\n\
    minimize wishes, then count(shift[Cy, d] != Off for d in days)\n";
const GRID: &str = "Name,2027-02-01,2027-02-02,2027-02-03\n\
    Ann,Early,Early,Early\nBo,Late,Late,Late\nCy,Off,Off,Off\n";

/// `before` is hidden, and `End` is derived.
const JOBS: &str = "let jobs = {cut, weld}\nvar start[jobs] in 08:00..12:00 by 30 min\nvar before in bool\n\
    \"cut first\": before implies start[cut] + 1 h <= start[weld]\n\
    \"weld first\": not before implies start[weld] + 1 h <= start[cut]\n\
    minimize max(start), then start[cut]\n\
    show plan = {Job: j, Start: start[j], End: start[j] + 1 h} for j in jobs order by start[j]\n";

fn folder(plans: &[(&str, &str)]) -> Folder {
    let shown = format!("{ROSTER}show plan = shift");
    let models =
        [("bare.model", ROSTER), ("ward.model", &shown), ("jobs.model", JOBS), ("grid.csv", GRID)];
    Folder::with(&[&models, plans].concat())
}

fn replanned(folder: &Folder, args: &[&str]) -> Value {
    let run = folder.arcwise(&[&["solve", "--json"], args].concat(), "");
    assert_eq!(run.code, 0, "{args:?}\n{run}");
    serde_json::from_str(&run.stdout).unwrap()
}

#[test]
fn every_output_is_verified_and_replanned_without_a_change() {
    let folder = folder(&[]);
    for model in ["bare.model", "ward.model", "jobs.model"] {
        for file in ["plan.txt", "plan.csv", "plan.json", "plan.xlsx"] {
            assert_eq!(folder.arcwise(&["solve", model, "-o", file], "").code, 0);
            let run = folder.arcwise(&["verify", model, file], "");
            assert!(
                run.stdout.starts_with("true\nc goal 1: ") && run.stderr.is_empty(),
                "{file}\n{run}"
            );
            let answer = replanned(&folder, &[model, "--replan", file]);
            assert_eq!(
                (&answer["objective"], &answer["changes"]),
                (&0.into(), &Value::Array(vec![]))
            );
        }
    }
    for file in ["plan.txt", "plan.csv", "plan.json", "plan.xlsx"] {
        for (model, count) in [("jobs.model", "1"), ("ward.model", "1"), ("bare.model", "2")] {
            let written =
                folder.arcwise(&["solve", model, "--variables", "-n", count, "-o", file], "");
            let run = folder.arcwise(&["verify", model, file], "");
            assert!(
                written.code == 0 && run.code == 0 && run.stderr.is_empty(),
                "{model} {file}\n{run}"
            );
            assert_eq!(
                run.stdout.contains("c solution 2 of 2: true"),
                count == "2",
                "{file}\n{run}"
            );
        }
    }
    for file in ["all.txt", "all.csv", "all.json", "all.xlsx"] {
        assert_eq!(folder.arcwise(&["solve", "jobs.model", "-n", "3", "-o", file], "").code, 0);
        let run = folder.arcwise(&["verify", "jobs.model", file], "");
        assert!(run.code == 0 && run.stdout.contains("c solution 3 of 3: true"), "{file}\n{run}");
    }
}

#[test]
fn a_plan_for_other_days_and_people_lends_what_it_can() {
    let folder = folder(&[]);
    let later = ["--set", "first=date(\"2027-02-02\")", "--set", "staff={Ann, Cy, Di}"];
    let rule = "shift[Ann, \"2027-02-03\"] = Late";
    for model in ["bare.model", "ward.model"] {
        for file in ["plan.txt", "plan.csv", "plan.json", "plan.xlsx"] {
            assert_eq!(folder.arcwise(&["solve", model, "--rule", rule, "-o", file], "").code, 0);
            let answer = replanned(&folder, &[&[model, "--replan", file], &later[..]].concat());
            let shifts = &answer["solutions"][0]["shift"]["Ann"];
            assert_eq!(answer["objective"], 0, "{model} {file}");
            let days = ["2027-02-02", "2027-02-03", "2027-02-04"].map(|day| &shifts[day]);
            assert_eq!(days, ["Early", "Late", "Early"], "{model} {file}");
        }
    }
}

#[test]
fn a_plan_reads_the_same_however_it_was_saved() {
    let saved = [
        "\u{FEFF}February\n\nNAME;03.02.2027;01.02.2027;02.02.2027\ncy;OFF;off;Off\nann;early;Early;EARLY\nBO;Late;Late;Late\n",
        "Who\t1/2/27\t2/2/27\t3/2/27\nAnn\tEarly\tEarly\tEarly\nBo\tLate\tLate\tLate\nCy\tOff\tOff\tOff\n",
        "Who,2/1/2027,2/2/2027,2/3/2027\r\nAnn,Early,Early,Early\r\n,,,\r\nBo,Late,Late,Late\r\nCy,Off,Off,Off\r\n",
        "plan\nName  2027-02-01  2027-02-02  2027-02-03\nAnn  Early  Early  Early\nBo Late Late Late\nCy    Off         Off         Off\n",
        r#"{"tables": {"plan": [{"2027-02-01": "Early", "2027-02-02": "Early", "2027-02-03": "Early", "Name": "Ann"},
            {"Name": "Bo", "2027-02-01": "Late", "2027-02-02": "Late", "2027-02-03": "Late"},
            {"Name": "Cy", "2027-02-01": "Off", "2027-02-02": "Off", "2027-02-03": "Off"}]}}"#,
    ];
    let model = format!("{ROSTER}show plan = shift\nshift[Bo, d] = Late for d in days");
    let folder = Folder::with(&[("ward.model", &model)]);
    for text in saved {
        let run = folder.arcwise(&["verify", "ward.model", "-"], text);
        assert_eq!(run.to_string(), "true\nc goal 1: 0\nc goal 2: 0\n--- exit 0", "{text}");
    }
}

#[test]
fn replanning_lists_what_changed() {
    let stale = GRID.replace("Bo,", "Bob,").replace("Cy,Off", "Cy,Of");
    let folder = folder(&[
        ("stale.csv", &stale),
        ("two.txt", "start[cut] = 08:00\n-----\nstart[cut] = 09:00"),
    ]);
    let ill = "solve ward.model -j 1 --replan grid.csv --rule shift[Bo,\"2027-02-02\"]=Off";
    assert_snapshot!(session(
        &folder,
        &[
            ill,
            &format!("{ill} --json -o new.csv"),
            &format!("{ill} --keep shift[Cy]"),
            &format!("{ill} --keep shift[Ann..Bo,..2027-02-01],shift[*,2027-02-03] -o new.csv"),
            &format!("{ill} --keep shift[*,2027-03-01..]"),
            &format!("{ill} --changes last -o new.csv"),
            &format!("{ill} --changes free -o new.csv"),
            &format!("{ill} --all"),
            &format!("{ill} --optimal --unique -o new.csv"),
            "solve ward.model -j 1 --replan stale.csv -o new.csv",
            "solve ward.model -j 1 --replan stale.csv --keep shift",
            "solve jobs.model --replan two.txt",
            "solve jobs.model --replan grid.csv",
        ]
    ));
}

#[test]
fn verify_names_broken_rules_and_bad_cells() {
    let jobs = |rows: &str| format!("Job,Start,End\n{rows}");
    let plans = [
        ("swapped.csv", GRID.replace("Ann,Early,Early", "Ann,Early,Late")),
        ("typo.csv", GRID.replace("Bo,Late,Late", "Bo,Late,Ltae")),
        ("name.csv", GRID.replace("Ann", "Anne")),
        ("twice.csv", GRID.replace("Cy", "bo")),
        ("short.csv", GRID.replace("Cy,Off,Off,Off\n", "")),
        ("day.csv", GRID.replace("02-03", "02-04")),
        ("blank.csv", GRID.replace("Cy,Off", "Cy,")),
        ("overlap.csv", jobs("cut,08:00,09:00\nweld,08:30,\n")),
        ("end.csv", jobs("weld,8:00 am,9:00\ncut,10:00,10:30\n")),
        ("between.csv", jobs("cut,08:10,09:10\nweld,10:00,11:00\n")),
        ("noon.csv", jobs("cut,noon,\nweld,10:00,11:00\n")),
        ("headers.csv", "Job,Strat,Notes\ncut,08:00,rush\nweld,09:00,\n".into()),
        ("notes.csv", "Job,Start,Notes\ncut,08:00,rush\nweld,09:00,\n".into()),
        ("column.csv", "Job,Strat,End\ncut,08:00,09:00\nweld,09:00,10:00\n".into()),
        (
            "ragged.txt",
            "plan\nJob   Start  End\ncut   08:00\nweld     at ten  11:00  sharp  now\n".into(),
        ),
    ];
    let folder = folder(&plans.each_ref().map(|(name, text)| (*name, text.as_str())));
    let model = |place: usize| if place < 7 { "ward" } else { "jobs" };
    let commands = plans
        .iter()
        .enumerate()
        .map(|(at, (name, _))| format!("verify {}.model {name}", model(at)));
    let commands = Vec::from_iter(commands.chain(["verify ward.model short.csv --partial".into()]));
    assert_snapshot!(session(&folder, &Vec::from_iter(commands.iter().map(String::as_str))));
}

#[test]
fn an_edit_to_one_copy_in_json_counts() {
    let folder = folder(&[]);
    let json = folder.arcwise(&["solve", "jobs.model", "--json"], "").stdout;
    let in_table =
        json.replace(r#""Start": "08:00", "End": "09:00""#, r#""Start": "11:00", "End": "12:00""#);
    let run = folder.arcwise(&["verify", "jobs.model", "-"], &in_table);
    assert_eq!(run.stdout, "true\nc goal 1: 11:00\nc goal 2: 11:00\n");
    assert!(run.stderr.contains("start[cut] is taken as 11:00 from this table"), "{run}");
    let in_key = json.replace(r#""start[cut]": "08:00""#, r#""start[cut]": "08:30""#);
    let run = folder.arcwise(&["verify", "jobs.model", "-"], &in_key);
    assert!(run.code == 1 && run.stdout.contains("cut first is violated"), "{run}");
    assert!(run.stderr.contains("start[cut] is taken as 08:30 from its own key"), "{run}");
}

#[test]
fn rows_that_come_and_go_are_the_changes() {
    let model = "var takes[{Ann, Bo}, 1..2] in bool\ncount(takes[*, j]) = 1 for j in 1..2\n\
        show plan = {Who: n, Job: j} for n in {Ann, Bo}, j in 1..2 if takes[n, j]";
    let folder = Folder::with(&[
        ("a.model", model),
        ("plan.csv", "Who,Job\nAnn,1\nBo,2"),
        ("few.csv", "Who,Job\nAnn,1"),
    ]);
    assert_snapshot!(session(
        &folder,
        &[
            "verify a.model plan.csv",
            "verify a.model few.csv",
            "solve a.model --replan plan.csv --rule not~takes[Bo,2]",
            "solve a.model --replan plan.csv --rule not~takes[Bo,2] --keep takes[Ann]",
        ]
    ));
}

#[test]
fn a_nurse_who_falls_ill_costs_the_fewest_cells() {
    let (folder, model) = (Folder::with(&[]), root().join("instances/ward/ward.model"));
    let model = model.to_str().unwrap();
    folder.arcwise(&["solve", model, "--target", "1000", "-j", "1", "-o", "plan.csv"], "");
    let plan = folder.read("plan.csv");
    let working = plan.lines().skip(1).find(|row| row.split(',').nth(10) != Some("Off")).unwrap();
    let ill = format!("shift[\"{}\", \"2027-02-10\"] = Off", &working[..3]);
    let args = [model, "--replan", "plan.csv", "--rule", &ill, "-j", "1", "-o", "new.csv"];
    let answer = replanned(&folder, &[&args[..], &["--keep", "shift[*, ..2027-02-07]"]].concat());
    let cells = |text: &str| Vec::from_iter(text.split([',', '\n']).map(str::to_owned));
    let pairs = cells(&plan).into_iter().zip(cells(&folder.read("new.csv")));
    let changed = pairs.filter(|(old, new)| old != new).count();
    assert!(
        changed >= 2 && answer["objective"] == changed && answer["bound"] == changed,
        "{answer}"
    );
    assert_eq!(folder.arcwise(&["verify", model, "new.csv"], "").code, 0);
}
