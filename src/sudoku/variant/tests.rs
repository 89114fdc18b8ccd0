use super::kinds::KINDS;
use super::*;
use crate::base::{Random, Source};
use crate::{Csp, Options, solve_all};

fn random_clue(kind: Kind, size: usize, random: &mut Random) -> Clue {
    loop {
        let mut cells = |most: usize| {
            let cell = |random: &mut Random| Cell {
                row: random.below(size + 2),
                column: random.below(size + 2),
            };
            let mut walk = vec![cell(random)];
            for _ in 1..random.below(most + 1) {
                walk.push(
                    walk[walk.len() - 1]
                        .moved((random.below(3) as isize - 1, random.below(3) as isize - 1)),
                );
            }
            walk.split_off(usize::from(kind.shape() == Shape::Whole))
        };
        let (mut own, others) = (
            cells(if kind == Kind::Arrow { 2 } else { 6 }),
            if kind.shape() == Shape::TwoParts { cells(6) } else { Vec::new() },
        );
        if kind == Kind::Arrow {
            own.sort_unstable();
        }
        let most = [size, 3 * size][random.below(2)];
        let numbers = Vec::from_iter((0..random.below(4)).map(|_| random.below(most + 1) as i64));
        let clue = Clue { others, ..Clue::new(kind, numbers, own) };
        if kind.check(&clue, size).is_ok()
            && !(kind == Kind::Arrow && clue.cells.contains(&clue.others[0]))
        {
            return clue;
        }
    }
}

fn solutions(variant: &Variant) -> Vec<Vec<i64>> {
    let (csp, mut found): (Csp, _) =
        (variant.model().0.parse().unwrap_or_else(|error| panic!("{variant}{error}")), Vec::new());
    let keep = |it: &crate::Verified| {
        found.push(it.values().unwrap().1.to_vec());
        std::ops::ControlFlow::Continue(())
    };
    solve_all(&csp, &Options::default().threads(1), keep).unwrap();
    found.sort();
    found
}

fn parsed(text: &str) -> crate::Result<Variant> {
    read_one(&mut Source::from_text("t", text))
}

#[test]
fn each_rule_agrees_with_its_direct_check_on_every_4x4_grid() {
    let (random, empty) = (&mut Random::new(20), Variant::new(4).unwrap());
    let latin = solutions(&Variant { regions: vec![None; 16], ..empty.clone() });
    assert_eq!((latin.len(), solutions(&empty).len()), (576, 288));
    for (place, (kind, ..)) in KINDS.into_iter().enumerate() {
        assert_eq!(kind as usize, place);
        let mut counts = Vec::new();
        for round in 0..24 {
            let mut variant = empty.clone();
            if round % 3 == 0 {
                variant.regions = [0, 0, 0, 1, 2, 0, 1, 1, 2, 2, 3, 1, 2, 3, 3, 3].map(Some).into();
            }
            // Dots make room in the negative rules, and a minimum beside another makes none.
            let company = [Kind::White, Kind::Black, Kind::V, kind][round % 4];
            // A clue may name a cell twice, and is then refused.
            while variant.clues.is_empty() {
                _ = variant.add(random_clue(kind, 4, random));
            }
            (0..round / 8).for_each(|_| _ = variant.add(random_clue(company, 4, random)));
            let expected =
                Vec::from_iter(latin.iter().filter(|grid| variant.fault(grid).is_none()).cloned());
            assert_eq!(solutions(&variant), expected, "{variant}");
            counts.push(expected.len());
        }
        // No two digits up to 4 add up to 10.
        let has_grids = counts.iter().any(|&count| count > 0)
            || kind.shape() == Shape::Whole
            || kind == Kind::X;
        assert!(has_grids && counts.iter().any(|&count| count < 48), "{kind:?} {counts:?}");
    }
}

#[test]
fn every_form_reads_back_what_was_written() {
    let random = &mut Random::new(21);
    for round in 0..200 {
        let size = [4, 6, 7, 9, 12][round % 5];
        let mut variant = Variant {
            title: "A <b> # é".into(),
            prose: "One.\n\nTwo.".into(),
            ..Variant::new(size).unwrap()
        };
        if random.coin() {
            random.shuffle(&mut variant.regions);
        }
        (0..12).for_each(|_| {
            _ = variant.add(random_clue(KINDS[random.below(KINDS.len())].0, size, random))
        });
        let variant = variant.finished().unwrap();
        for text in [variant.to_string(), variant.json().to_string(), variant.link().unwrap()] {
            assert_eq!(parsed(&text).unwrap(), variant, "{text}");
        }
        assert!(roxmltree::Document::parse(&variant.svg(Some(&variant.givens()))).is_ok());
    }
}

#[test]
fn plain_layouts_of_other_sizes_read_alike() {
    let line = "1..4.6.........2..........3........5";
    let rows = Vec::from_iter(
        (0..6).map(|row| Vec::from_iter(line[6 * row..][..6].split_inclusive(|_| true))),
    );
    let each = |row: &dyn Fn(&[&str]) -> String, gap: &str| {
        Vec::from_iter(rows.iter().map(|it| row(it))).join(gap)
    };
    let expected = Variant::new(6)
        .unwrap()
        .with_givens(line.chars().map(|c| c.to_digit(10).unwrap_or(0).into()));
    for text in [
        line.to_owned(),
        format!(
            "Monday\n{}",
            each(
                &|row| format!("{} | {}", row[..3].join(" "), row[3..].join(" ")),
                "\n------+------\n"
            )
        ),
        each(&|row| row.join(",").replace('.', ""), "\r\n"),
        each(&|row| row.join("\t").replace('.', ""), "\n"),
        each(&|row| row.join("; ").replace('.', "").replace('4', "4.0"), "\n"),
        each(&|row| format!("\"{}\"", row.join("\",\"")).replace('.', ""), "\n"),
        format!("[{}]", each(&|row| format!("[{},]", row.join(",").replace('.', "")), ", ")),
    ] {
        assert_eq!(parsed(&text).unwrap(), expected, "{text}");
    }
    let marks = parsed(&format!("1........ .2.4.....\n{}", "123456789".repeat(79))).unwrap();
    assert_eq!(
        Vec::from_iter(marks.clues.iter().map(Clue::to_string)),
        ["given 1 r1c1", "marks 2 4 r1c2"]
    );
}

#[test]
fn what_is_not_understood_is_refused_by_name() {
    let json = |more: &str| format!("{{\"grid\": [[{{}}, {{}}], [{{}}, {{}}]], {more}}}");
    let bomb = format!(
        "https://f-puzzles.com/?load={}",
        lz_str::compress_to_base64(&" ".repeat(1_100_000))
    );
    for (text, words) in [
        (json("\"lockout\": [{}]"), "the rule `lockout`: arcwise does not know it"),
        (
            json("\"killercage\": [{\"cells\": [\"R1C1\"], \"value\": \"<9\"}]"),
            "expected a whole number",
        ),
        (json("\"odd\": [{\"cell\": \"R3C1\"}]"), "r3c1, which is not in the grid"),
        ("variant 4x4\nthermo r1c1 r1c2".into(), "t:2:1: arcwise does not know the rule `thermo`"),
        ("variant 4x4\nwhite r1c1 r2c2".into(), "needs two cells side by side"),
        ("variant 4x4\n1 2 3 4".into(), "expected 4 rows for the grid, found 1"),
        ("https://f-puzzles.com/?id=abc".into(), "only names a puzzle"),
        ("https://f-puzzles.com/?load=N4IgzglgXg".into(), "cut short"),
        (bomb, "once unpacked"),
        (format!("{{\"puzzle\": \"{}\", \"diagonal\": true}}", ".".repeat(81)), "`diagonal`"),
    ] {
        let error = parsed(&text).unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
    assert!(parsed(&json("\"lockout\": [], \"circle\": [{}]")).unwrap().clues.is_empty());
}
