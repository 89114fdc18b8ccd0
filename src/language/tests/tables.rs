//! Tables as people save them, and files that a model includes.

use std::io::Cursor;

use rust_xlsxwriter::{ExcelDateTime, Format, Workbook};

use super::{all_fold_to_true, read_with};
use crate::base::{Error, Result, Source};
use crate::format::ReadOptions;
use crate::problem::model::Problem;
use crate::testing::problem_solutions;

fn with_files(model: &str, files: &[(&str, &[u8])]) -> Result<std::sync::Arc<Problem>> {
    let files =
        Vec::from_iter(files.iter().map(|(name, bytes)| (name.to_string(), bytes.to_vec())));
    let loader = move |name: &str| {
        let (_, bytes) =
            files.iter().find(|file| file.0 == name).ok_or(Error::input("no such file"))?;
        Source::from_reader(name, Cursor::new(bytes.clone()))
    };
    read_with(model, ReadOptions::default().data_loader(loader))
}

fn holds(table: &[u8], rules: &str) {
    let problem = with_files(&format!("table t from \"t\"{rules}"), &[("t", table)]);
    all_fold_to_true(
        &problem.unwrap_or_else(|error| panic!("{}\n{error}", String::from_utf8_lossy(table))),
    );
}

fn refusal(table: &str, rules: &str) -> String {
    let error = with_files(&format!("table t from \"t\"{rules}"), &[("t", table.as_bytes())])
        .map(drop)
        .unwrap_err();
    format!("{error} | {}", error.diagnostics()[0].help().unwrap_or_default())
}

const FACTS: &str = r#"
    len(t) = 2 and t["a"].weight = 1250.5 and t["b"].weight = 0.125 and t["a"].service = 90 min
    t["a"].due = "2027-01-13 06:30" and t["b"].due = "2027-03-04" and t["b"].opens = 14:05
    t["a"].ok and not t["b"].ok and blank(t["b"].service) and split(t["a"].skills) = {"x", "y"}
    sum(t.weight) = 1250.625 and split(t["b"].skills) = {}"#;

#[test]
fn every_way_to_save_a_table_reads_alike() {
    for table in [
        "Name,Weight (kg),Service (min),Due,Opens,OK?,Skills\na,1250.5,90,2027-01-13 06:30,07:00,yes,\"x, y\"\nb,0.125,,2027-03-04,14:05,no,\n",
        "\u{FEFF}Stops, week 5;;;\r\n\r\nNAME;WEIGHT [kg];SERVICE (H);DUE;OPENS;OK;SKILLS\r\nA;1.250,5;1,5;13.01.2027 6:30;7:00;YES;X, Y\r\nB;0,125;;4.3.2027;14:05:00;NO;\r\n",
        "sep=,\nname,weight,service,due,opens,ok,skills\na,\"1,250.50\",1 h 30 min,1/13/2027 6:30 AM,7 am,TRUE,x;y\nb,.125,,3/4/2027,2:05 PM,FALSE\n",
        "\tWeek:\t5\n\n\tName\tWeight\tService\tDue\tOpens\tOK\tSkills\n\ta\t1 250,5\t1:30\t13/01/2027 06:30\t07:00\ty\tx|y\n\tb\t0,125\t\t04/03/2027\t14:05\tn\t\n",
    ] {
        holds(table.as_bytes(), FACTS);
    }
}

#[test]
fn a_workbook_reads_as_its_csv_would() {
    let mut book = Workbook::new();
    book.add_worksheet().write(0, 0, "Notes").unwrap();
    let sheet = book.add_worksheet().set_name("Stops").unwrap();
    sheet.write(0, 1, "A title").unwrap();
    sheet
        .write_row(2, 1, ["Name", "Weight\n(kg)", "Service (min)", "Due", "Opens", "OK", "Skills"])
        .unwrap();
    sheet
        .write_column(3, 1, ["a", "b"])
        .unwrap()
        .write_column(3, 2, [1250.4 + 0.1, 0.125])
        .unwrap();
    sheet
        .write(3, 3, 90)
        .unwrap()
        .write_column(3, 6, [true, false])
        .unwrap()
        .write(3, 7, "x\ny")
        .unwrap();
    for (row, column, text, format) in [
        (3, 4, "2027-01-13 06:30:00", "d/m/yy h:mm"),
        (4, 4, "2027-03-04", "d/m/yy"),
        (3, 5, "07:00:00", "h:mm"),
        (4, 5, "14:05:00", "h:mm"),
    ] {
        let moment = ExcelDateTime::parse_from_str(text).unwrap();
        sheet
            .write_with_format(row, column, &moment, &Format::new().set_num_format(format))
            .unwrap();
    }
    let bytes = book.save_to_buffer().unwrap();
    holds(&bytes, &format!(" sheet \"stops\"{FACTS}"));
    let error =
        |model, bytes| with_files(model, &[("t", bytes)]).map(drop).unwrap_err().to_string();
    assert!(error("table t from \"t\"", &bytes).contains("several sheets"));
    assert!(error("table t from \"t\" sheet \"Stop\"", &bytes).contains("no sheet `Stop`"));
    assert!(error("table t from \"t\"", &bytes[..bytes.len() / 2]).contains("damaged"));
    let blank = error("table stops from \"t\"\nsum(stops.service) > 0", &bytes);
    assert!(
        blank.starts_with("t[Stops]:5:") && blank.ends_with("(row 5, column `Service (min)`)"),
        "{blank}"
    );
}

#[test]
fn a_workbook_that_unpacks_past_the_limit_is_refused() {
    let mut book = Workbook::new();
    book.add_worksheet().write(0, 0, "x").unwrap();
    let mut bytes = book.save_to_buffer().unwrap();
    let entry = bytes.windows(4).position(|it| it == b"PK\x01\x02").unwrap();
    for (size, words) in [(300u32 << 20, "once unpacked: the limit is"), (1, "damaged")] {
        bytes[entry + 24..entry + 28].copy_from_slice(&size.to_le_bytes());
        let error = with_files("table t from \"t\"", &[("t", &bytes)]).map(drop).unwrap_err();
        assert!(error.to_string().contains(words), "{error}");
    }
}

#[test]
fn doubts_name_the_cell_and_the_way_to_settle_them() {
    for (table, rules, words) in [
        (
            "k,x\na,03/04/2027\n",
            "\nt[a].x = 0",
            "t:2:3: is `03/04/2027` 2027-03-04 or 2027-04-03? (row 2, column `x`) | end the `table` line `with month first`",
        ),
        (
            "k;x\na;1,500\n",
            "\nt[a].x = 0",
            "is `1,500` 1500 or 1.500? (row 2, column `x`) | end the `table` line `with decimal point`",
        ),
        ("k,x\na,1\nb,2\nc,1O\n", "\nt[a].x = 0", "t:4:3: expected a number, found `1O`"),
        ("k,x\na,$1\nb,€2\n", "\nt[a].x = 0", "like those above, found `€2`"),
        ("k,x\na,#N/A\n", "\nt[a].x = 0", "this formula has no value"),
        ("k,x\na,ja\n", "\nt[a].x", "(see `ja` in t, row 2, column `x`)"),
        ("k,cost\na,1\n", "\nt[a].cots = 1", "t has no column `cots` | did you mean `cost`?"),
        ("k,x,X\na,1,2\n", "\nt[a].`x ` = 1", "two columns are named"),
        (
            "k,boss\nsmith,smiht\n",
            "\nvar x[t] in 1..2\nx[r.boss] = 1 for r in t",
            "t:2:7: `smiht` is not in the table `t` (row 2, column `boss`) | did you mean `smith`?",
        ),
        (
            "k,s\na,aproved\n",
            " with s in {approved, request}",
            "t:2:3: `aproved` is not one of {approved, request} (row 2, column `s`) | did you mean `approved`?",
        ),
        ("k,x\na,1\na,2\n", "\nt[a].x = 1", "`a` comes again in row 3"),
        ("Week,5\nk,x,y\na,1,2\n", "\ntrue", "say `with header row 2`"),
    ] {
        assert!(refusal(table, rules).contains(words), "{}", refusal(table, rules));
    }
    holds(
        b"k;x;y\na;1,500;03/04/2027\n",
        " with decimal comma, day first\nt[a].x = 1.5 and t[a].y = \"2027-04-03\"",
    );
    holds(
        b"Week,5\nk,x,y\na,007,007\n",
        " with header row 2, y as numbers\nt[a].x = \"007\" and t[a].y = 7",
    );
    holds(b"FTE\n0,5\n0,75\n", "\nsum(r.fte for r in t) = 1.25");
}

#[test]
fn two_tables_may_share_a_column_and_its_keys() {
    let files: [(&str, &[u8]); 2] =
        [("a", b"Item,Qty,Price\ntea,2,$1.50\n"), ("b", b"Item,Qty\nTEA,5\n")];
    let tables = "table need from \"a\"\ntable stock from \"b\" with item in need\n";
    let rules = "all(n.qty = 2 and stock[n].qty = 5 for n in need) and all(s.item.price = 1.5 for s in stock)";
    all_fold_to_true(&with_files(&format!("{tables}{rules}"), &files).unwrap());
    let error = with_files(&format!("{tables}tea.qty = 2"), &files).map(drop).unwrap_err();
    assert!(error.to_string().contains("both `need` and `stock` have the column `qty`"));
}

#[test]
fn variables_choose_cells_and_never_a_blank() {
    let count = |table: &str, rule: &str| {
        let model = format!("table t from \"t\"\nvar r in t\nvar c in columns(t)\n{rule}");
        problem_solutions(&with_files(&model, &[("t", table.as_bytes())]).unwrap()).len()
    };
    for (table, cells) in [
        (",a,b\na,1,2.5\nb,3,4\n", 4),
        ("km,1,2\n1,,2.5\n2,3,\n", 2),
        ("d,1.1.2027,2.1.2027\nx,3,\ny,,\n", 1),
    ] {
        assert_eq!(
            [count(table, "t[r, c] > 0"), count(table, "blank(t[r, c])")],
            [cells, 4 - cells],
            "{table}"
        );
        assert_eq!(count(table, "t[r, c] = 3"), 1, "{table}");
    }
}

#[test]
fn a_file_is_included_once_and_its_faults_have_their_place() {
    let files: [(&str, &[u8]); 2] = [
        ("lib", b"include \"lib\"\nlet half(x) = 1 div x\nvar y in 1..2\ny > 1\n"),
        ("bad", b"\n\nvar z in\n"),
    ];
    let problem = with_files("\ninclude \"lib\"\ninclude \"lib\"\nhalf(1) = 1", &files).unwrap();
    assert_eq!(Vec::from_iter(problem.rules().iter().map(|rule| rule.line)), [2, 4]);
    let error = |model| with_files(model, &files).map(drop).unwrap_err().to_string();
    assert_eq!(
        error("include \"lib\"\nhalf(0) = 1"),
        "test.model:2:1: this divides by zero (when x = 0) (in `half`)"
    );
    assert!(error("include \"bad\"").starts_with("bad:3:"));
}

#[test]
fn no_row_of_a_plain_list_is_taken_for_a_title() {
    holds(b"Name\nAnn\nBob\nSmith, Jo\nCy\n", "\nlen(t) = 4 and \"Smith, Jo\" in t");
    holds(b"Name\nAnn\nBob\nSmith, Jo\n", "\nlen(t) = 3");
    holds(b"Name,\nAnn,a note\nBob,\nCy,\n", "\nlen(t) = 3 and \"Bob\" in t");
    assert!(refusal("Staff\n\nName\nAnn\n", "\ntrue").contains("`with header row 3`"));
}

#[test]
fn keys_keep_their_signs_and_are_never_mistaken_for_row_numbers() {
    assert!(refusal("k,A+,B\na,1,2\n", "\nt[a, \"A-\"] = 1").contains("no column `A-`"));
    assert!(refusal("k\n2\n2\n1\n", "\nt[1].k = 2").contains("`2` comes again"));
    assert!(refusal("k,x\n2,5\n2,6\n", "\nvar v in 1..2\nt[v].x = 5").contains("`2` comes again"));
    holds(b"k,x\n1.1,5\n1.10,6\n", "\nt[\"1.10\"].x = 6");
    let files: [(&str, &[u8]); 2] = [("a", b"k,x\np,1\nq,2\n"), ("b", b"k,x\nq,3\n")];
    let model = "table a from \"a\"\ntable b from \"b\"\np.x = 1";
    assert!(with_files(model, &files).map(drop).unwrap_err().to_string().contains("both"));
}

#[test]
fn values_are_not_guessed_from_unrelated_cells() {
    assert!(refusal("k;at;x\na;8.30;1.500\n", "\nt[a].x = 0").contains("1.500 or 1500?"));
    assert!(refusal("k,x (min)\na,3:30\n", "\nt[a].x = 0").contains("or minutes and seconds?"));
    holds(b"k;y;x\na;8,3;1.500\n", "\nt[a].x = 1500");
    holds(b"k,x\na,01.04.2027\n", " with month first\nt[a].x = \"2027-01-04\"");
    holds(b"k,x\na,2027-02-01 00:00:00\n", "\nlen(t[a].x..t[a].x + 2 days) = 3");
    holds(
        b"k,x,y,z\na,\"1,5; 2,5\",\"007, 010\",1;2\n",
        " with z as text\nsplit(t[a].x) = {1.5, 2.5} and \"007\" in split(t[a].y) and \"1\" in split(t[a].z)",
    );
}

#[test]
fn a_range_that_was_cut_short_is_not_compared_with_finer_values() {
    for rule in ["during(x, x, [open])", "x in open"] {
        let rules = format!("\nlet open = 8..t[a].to\nvar x in 0..20 by 0.5\n{rule}");
        assert!(refusal("k,to\na,12.5\n", &rules).contains("up to 12.5, but its steps end at 12"));
    }
}

#[test]
fn a_formula_for_a_third_is_exact_and_nothing_has_any_unit() {
    let mut book = Workbook::new();
    book.add_worksheet()
        .write_row(0, 0, ["k", "x"])
        .unwrap()
        .write(1, 0, "a")
        .unwrap()
        .write(1, 1, 20.0 / 60.0)
        .unwrap();
    holds(
        &book.save_to_buffer().unwrap(),
        "\nt[a].x * 1 h = 20 min and sum(1 h for r in t if false) / 1 h = 0",
    );
    holds(
        b"k\n2.5\n",
        "\nall(floor(r.k, 1) = 2 and ceil(r.k, 1) = 3 and ceil(-r.k, 2) = -2 for r in t)",
    );
}
