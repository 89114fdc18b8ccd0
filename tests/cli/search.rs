//! What MiniZinc's users ask of the search, and the constraints that its library passes on, each against
//! a list of solutions made here.

use std::collections::BTreeSet;

use crate::common::arcwise;

type Row = Vec<i64>;

/// FlatZinc with the output variables `x1`, `x2` and so on, from `low` to `high`.
fn variables(count: usize, low: i64, high: i64) -> String {
    (1..=count).map(|n| format!("var {low}..{high}: x{n} :: output_var;\n")).collect()
}

/// The solutions in the order in which they are printed, and all that was said.
fn run(flags: &[&str], text: &str) -> (Vec<Row>, String) {
    let run = arcwise(&[&["flatzinc", "-"], flags].concat(), text);
    assert_eq!((run.code, run.stderr.as_str()), (0, ""), "{text}");
    let value = |line: &str| match line.split_once(" = ")?.1.strip_suffix(';')? {
        "true" => Some(1),
        "false" => Some(0),
        number => number.parse().ok(),
    };
    let mut rows: Vec<Row> = (run.stdout.split("----------\n"))
        .map(|solution| solution.lines().filter_map(value).collect())
        .collect();
    rows.pop();
    (rows, run.stdout)
}

fn statistic(said: &str, name: &str) -> u64 {
    let prefix = format!("%%%mzn-stat: {name}=");
    said.lines().find_map(|line| line.strip_prefix(&prefix)).map_or(0, |it| it.parse().unwrap())
}

/// In lexicographic order.
fn rows(count: usize, low: i64, high: i64) -> Vec<Row> {
    (0..count).fold(vec![Vec::new()], |rows, _| {
        let longer = |row: Row| (low..=high).map(move |value| [&row[..], &[value]].concat());
        rows.into_iter().flat_map(longer).collect()
    })
}

/// `-a` must print each of these once and no other, with a free search and with a fixed one.
fn assert_lists(text: &str, expected: impl IntoIterator<Item = Row>) {
    let expected = Vec::from_iter(BTreeSet::from_iter(expected));
    assert!(!expected.is_empty());
    let plan = ":: int_search([x2, x1], first_fail, indomain_max, complete)";
    for (flags, plan) in [(&["-a", "-f"][..], ""), (&["-a"], plan)] {
        let (mut found, said) = run(flags, &format!("{text}solve {plan} satisfy;"));
        found.sort();
        assert_eq!(found, expected, "{text}");
        assert!(said.ends_with("==========\n"));
    }
}

#[test]
fn a_half_reification_binds_only_where_its_condition_is_true() {
    type Holds = fn(i64, i64) -> bool;
    let cases: [(&str, Holds); 11] = [
        ("int_eq_imp(x1, x2", |x, y| x == y),
        ("int_ne_imp(x1, x2", |x, y| x != y),
        ("int_le_imp(x1, x2", |x, y| x <= y),
        ("int_lt_imp(x1, x2", |x, y| x < y),
        ("int_lin_eq_imp([2, -1], [x1, x2], 1", |x, y| 2 * x - y == 1),
        ("int_lin_ne_imp([2, -1], [x1, x2], 1", |x, y| 2 * x - y != 1),
        ("int_lin_le_imp([2, -1], [x1, x2], 1", |x, y| 2 * x - y <= 1),
        ("set_in_imp(x1, {0, 3}", |x, _| x % 3 == 0),
        ("array_bool_and_imp([p, q]", |x, y| x <= 1 && y <= 1),
        ("array_bool_or_imp([p, q]", |x, y| x <= 1 || y <= 1),
        ("bool_clause_imp([p], [q]", |x, y| x <= 1 || y > 1),
    ];
    for (call, holds) in cases {
        let text = |annotation: &str, rest: &str| {
            format!(
                "{}var bool: b :: {annotation};\nvar bool: p;\nvar bool: q;\nvar bool: r;\n\
                 constraint int_le_reif(x1, 1, p);\nconstraint int_le_reif(x2, 1, q);\n\
                 constraint int_eq_reif(x2, 3, r);\nconstraint {call}, b) :: defines_var(b);\n{rest}",
                variables(2, 0, 3)
            )
        };
        let pairs = rows(2, 0, 3).into_iter();
        let shown = rows(3, 0, 3).into_iter().filter(|r| r[2] <= holds(r[1], r[0]).into());
        assert_lists(&text("output_var", ""), shown.map(|r| vec![r[1], r[0], r[2]]));
        // A hidden condition must not multiply the solutions, nor lose those that need it false.
        let hidden = |clause| text("var_is_introduced", &format!("constraint {clause};\n"));
        let wanted = pairs.clone().filter(|r| holds(r[0], r[1]) || r[1] == 3);
        assert_lists(&hidden("bool_clause([b, r], [])"), wanted);
        assert_lists(&hidden("bool_clause([r], [b])"), pairs);
    }
}

#[test]
fn a_subcircuit_leaves_out_the_nodes_that_follow_themselves() {
    for base in [0, 1, -2] {
        let is_one_cycle = |row: &Row| {
            let next = |node: usize| (row[node] - base) as usize;
            let used: BTreeSet<usize> = (0..5).filter(|&node| next(node) != node).collect();
            let is_permutation = BTreeSet::from_iter(row).len() == 5;
            let tour = std::iter::successors(used.first().copied(), |&node| Some(next(node)));
            is_permutation && BTreeSet::from_iter(tour.take(5)) == used
        };
        let expected: Vec<Row> = rows(5, base, base + 4).into_iter().filter(is_one_cycle).collect();
        assert_eq!(expected.len(), 1 + 10 + 20 + 30 + 24);
        let call = format!("constraint arcwise_subcircuit([x1, x2, x3, x4, x5], {base});\n");
        assert_lists(&(variables(5, base, base + 4) + &call), expected);
    }
}

/// The library gives a task that is absent no duration, or no demand.
#[test]
fn an_absent_task_takes_no_room() {
    let tasks =
        variables(3, 0, 3) + "var {0, 2}: x4 :: output_var;\nvar {0, 3}: x5 :: output_var;\n";
    let all = || rows(5, 0, 3).into_iter().filter(|row| row[3] % 2 == 0 && row[4] % 3 == 0);
    let fits = |row: &Row, durations: [i64; 3], demands: [i64; 3], capacity: i64| {
        (0..6).all(|time| {
            let running = (0..3).filter(|&task| (0..durations[task]).contains(&(time - row[task])));
            running.map(|task| demands[task]).sum::<i64>() <= capacity
        })
    };
    assert_lists(
        &format!("{tasks}constraint fzn_disjunctive([x1, x2, x3], [x4, x5, 1]);\n"),
        all().filter(|row| fits(row, [row[3], row[4], 1], [1; 3], 1)),
    );
    assert_lists(
        &format!("{tasks}constraint fzn_cumulative([x1, x2, x3], [2, 3, 2], [x4, x5, 2], 4);\n"),
        all().filter(|row| fits(row, [2, 3, 2], [row[3], row[4], 2], 4)),
    );
}

/// As the library writes `diffn`: each pair lies apart in some direction, and each shadow fits.
#[test]
fn rectangles_do_not_overlap() {
    let sizes = [[2, 1, 2], [1, 3, 2]];
    let mut text = variables(6, 0, 2);
    let mut rules = format!(
        "constraint fzn_cumulative([x1, x2, x3], {0:?}, {1:?}, 5);\n\
         constraint fzn_cumulative([x4, x5, x6], {1:?}, {0:?}, 4);\n",
        sizes[0], sizes[1]
    );
    let pairs = [(0, 1), (0, 2), (1, 2)];
    let ways = |(i, j): (usize, usize)| [(0, i, j), (0, j, i), (1, i, j), (1, j, i)];
    for pair in pairs {
        let names = ways(pair).map(|(axis, i, j)| {
            let (name, [one, other]) = (format!("b{axis}{i}{j}"), [i, j].map(|n| 1 + 3 * axis + n));
            text += &format!("var bool: {name} :: var_is_introduced :: is_defined_var;\n");
            rules += &format!(
                "constraint int_lin_le_imp([1, -1], [x{one}, x{other}], -{}, {name}) :: defines_var({name});\n",
                sizes[axis][i]
            );
            name
        });
        rules += &format!("constraint bool_clause([{}], []);\n", names.join(", "));
    }
    let are_apart = |row: &Row| {
        let precedes = |(axis, i, j): (usize, usize, usize)| {
            row[3 * axis + i] + sizes[axis][i] <= row[3 * axis + j]
        };
        pairs.into_iter().all(|pair| ways(pair).into_iter().any(precedes))
    };
    assert_lists(&(text + &rules), rows(6, 0, 2).into_iter().filter(are_apart));
}

/// The queens, and a search that takes their rows and columns in order.
fn queens(size: usize) -> (String, String) {
    let mut text = variables(size, 1, size as i64);
    for (i, j) in (1..=size).flat_map(|j| (1..j).map(move |i| (i, j))) {
        for gap in [0, (j - i) as i64, -((j - i) as i64)] {
            text += &format!("constraint int_lin_ne([1, -1], [x{i}, x{j}], {gap});\n");
        }
    }
    let names: Vec<String> = (1..=size).map(|n| format!("x{n}")).collect();
    (text, format!("int_search([{}], input_order, indomain_min, complete)", names.join(", ")))
}

/// The first solution in lexicographic order, which takes many failures to reach.
const FIRST_OF_16: [i64; 16] = [1, 3, 5, 2, 13, 9, 14, 12, 15, 6, 16, 7, 4, 11, 8, 10];

#[test]
fn a_fixed_search_keeps_to_its_annotation_through_failures_and_restarts() {
    let (text, plan) = queens(16);
    let restarts = |annotation: &str| {
        let (found, said) = run(&["-s"], &format!("{text}solve :: {plan} {annotation} satisfy;"));
        assert_eq!(found, [FIRST_OF_16], "{annotation}");
        let [failures, restarts] = ["failures", "restarts"].map(|name| statistic(&said, name));
        assert!(failures > 500, "{said}");
        (failures, restarts)
    };
    assert_eq!([restarts("").1, restarts(":: restart_none").1], [0, 0]);
    // The length of each run, from the first.
    type Length = fn(u64) -> u64;
    let schedules: [(&str, Length); 4] = [
        ("constant(50)", |_| 50),
        ("linear(20)", |run| 20 * (run + 1)),
        ("geometric(2.0, 10)", |run| 10 << run),
        ("luby(100)", |run| 100 * [1, 1, 2, 1, 1, 2, 4, 1, 1, 2, 1, 1, 2, 4, 8][run as usize % 15]),
    ];
    for (schedule, length) in schedules {
        let (failures, restarts) = restarts(&format!(":: restart_{schedule}"));
        let least: u64 = (0..restarts).map(length).sum();
        // A run may go a few failures over, since it ends only where propagation succeeds.
        let most = least + length(restarts) + 5 * restarts;
        assert!((least..=most).contains(&failures), "{schedule}: {failures}, {restarts}");
    }
}

#[test]
fn a_fixed_search_lists_in_order_and_a_free_one_lists_the_same() {
    let (text, plan) = queens(9);
    let text = format!("{text}solve :: {plan} satisfy;");
    let (fixed, mut free) = (run(&["-a"], &text).0, run(&["-a", "-f", "-p", "2"], &text).0);
    assert!(fixed.len() == 352 && fixed.is_sorted_by(|one, other| one < other));
    free.sort();
    assert_eq!(free, fixed);
}

#[test]
fn each_better_solution_of_a_fixed_search_is_the_next_in_its_order() {
    let (text, plan) = queens(8);
    let mut records: Vec<Row> = Vec::new();
    for row in run(&["-a"], &format!("{text}solve :: {plan} satisfy;")).0 {
        records.extend(records.last().is_none_or(|best| row[7] > best[7]).then_some(row));
    }
    let (found, said) = run(&["-a"], &format!("{text}solve :: {plan} maximize x8;"));
    assert!(records.len() > 2 && said.ends_with("==========\n"));
    assert_eq!(found, records);
}

#[test]
fn a_warm_start_is_the_first_solution_and_a_wrong_one_does_no_harm() {
    let (text, _) = queens(8);
    let solve = |flags: &[&str], values: &[i64], goal: &str| {
        let (early, late) = values.split_at(4);
        let start = format!(
            "warm_start_array([warm_start([x1, x2, x3, x4], {early:?}), warm_start([x5, x6, x7, x8], {late:?})])"
        );
        run(flags, &format!("{text}solve :: {start} {goal};"))
    };
    for start in [[4, 2, 7, 3, 6, 8, 5, 1], [6, 3, 1, 8, 5, 2, 4, 7]] {
        for flags in [&["-i"][..], &["-i", "-f"]] {
            assert_eq!(solve(flags, &start, "satisfy").0, [start]);
            let (found, _) = solve(flags, &start, "maximize x1");
            assert_eq!((&found[0][..], found[found.len() - 1][0]), (&start[..], 8));
        }
    }
    let (found, said) = solve(&[], &[1, 1, 1, 99, 1, 1, -4, 1], "maximize x1");
    assert!(found[0][0] == 8 && said.ends_with("==========\n"));
}
