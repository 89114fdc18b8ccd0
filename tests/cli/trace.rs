use insta::assert_snapshot;
use serde_json::{Value, json};

use crate::common::{Run, arcwise};

const CHAIN: &str = "var A, B, C in 1..4\nA < B\nB < C\n";
const TRIANGLE: &str = "var A, B, C in {red, green}\nA != B\nB != C\nA != C\n";

fn trace(model: &str, flags: &str) -> Run {
    let args = ["trace", "-", "--from", "model"].into_iter().chain(flags.split_whitespace());
    arcwise(&args.collect::<Vec<_>>(), model)
}

fn each(model: &str, algorithms: &[&str], flags: &str) -> String {
    let run = |name| format!("# {name}\n{}", trace(model, &format!("--algorithm {name} {flags}")));
    algorithms.iter().map(run).collect::<Vec<_>>().join("\n")
}

#[test]
fn each_tree_search_tells_its_steps() {
    let algorithms = ["generate-and-test", "backtracking", "forward-checking", "arc-consistency"];
    assert_snapshot!(each("var A, B in 1..2\nA > B\n", &algorithms, "--all"));
}

#[test]
fn each_local_search_tells_its_moves() {
    let algorithms = [
        "random-sampling",
        "random-walk",
        "greedy-descent",
        "min-conflicts",
        "tabu",
        "simulated-annealing",
    ];
    assert_snapshot!(each(CHAIN, &algorithms, "--seed 1 --steps 6"));
}

#[test]
fn each_kind_of_rule_gives_its_reason() {
    let models = [
        CHAIN,
        "var A, B in 1..4\nA >= 2\nA != 3\nB = A + 1\n",
        "var A, B in 1..2\nvar C in 1..4\nvar D in {4}\nall_different([A, B, C, D])\n",
        "var A in {2}\nvar B in 1..3\nall_different([A, B])\n",
        "var A, B in 1..3\n[A, B] in [[1, 2], [2, 3]]\n",
        "var A, B in {5, 3, 2}\nA * B = 6\n",
        "var A, B in 1..1000000000\nA + 1000000 < B\n",
        "var A, B in 1..2\nA > B + 1\n",
        "var A in 1..0\n",
        "var A in 0..1\nprefer A = 0\nminimize 1 div A\n",
    ];
    assert_snapshot!(models.map(|model| trace(model, "--ac-only").to_string()).join("\n"));
}

#[test]
fn only_a_finished_search_says_no() {
    let codes = ["", "--ac-only", "--steps 3", "--algorithm tabu", "--algorithm tabu --all"];
    assert_eq!(codes.map(|flags| trace(TRIANGLE, flags).code), [1, 0, 3, 3, 2]);
    assert_eq!(trace("var A in 0..1\nminimize 1 div A\n", "").code, 0);
    assert!(arcwise(&["trace", "-"], "p cnf 2 2\n1 2 0\n-1 0\n").stdout.contains("x2 = true"));
}

#[test]
fn replaying_the_events_gives_the_domains_and_the_solutions() {
    for (flags, expected) in [("--ac-only --json", 0), ("--all --json", 4)] {
        let output: Value = serde_json::from_str(&trace(CHAIN, flags).stdout).unwrap();
        let mut domains = json!({"A": [1, 2, 3, 4], "B": [1, 2, 3, 4], "C": [1, 2, 3, 4]});
        let (mut saved, mut solutions) = (Vec::new(), 0);
        for event in output["events"].as_array().unwrap() {
            match event["kind"].as_str().unwrap() {
                "split" => saved.push(domains.clone()),
                "backtrack" => domains = saved.pop().unwrap(),
                "solution" => {
                    solutions += 1;
                    for name in ["A", "B", "C"] {
                        assert_eq!(domains[name], json!([event["values"][name]]));
                    }
                }
                _ => {}
            }
            if let Some(removed) = event["removed"].as_array() {
                let domain = &mut domains[event["variable"]["name"].as_str().unwrap()];
                domain.as_array_mut().unwrap().retain(|value| !removed.contains(value));
                assert_eq!(*domain, event["domain"]);
            }
        }
        assert_eq!((solutions, &output["complete"]), (expected, &json!(true)));
        if expected == 0 {
            assert_eq!(domains, output["domains"]);
        }
    }
}

#[test]
fn too_many_arcs_are_refused_before_any_is_built() {
    let clause = (1..=1000).map(|n| format!("{n} ")).collect::<String>() + "0\n";
    let cnf = format!("p cnf 1000 1001\n{}", clause.repeat(1001));
    for text in [&cnf, "var x[1..1000] in 1..1000\nall_different(x) for i in 1..1001"] {
        let run = arcwise(&["trace", "-"], text);
        assert_eq!(run.stderr, "error: too many arcs to take one by one: the limit is 1,000,000\n");
    }
}

#[test]
fn a_population_is_shown_with_where_each_member_came_from() {
    let flags = "--seed 1 --steps 2 --population 3";
    assert_snapshot!(each(TRIANGLE, &["beam-search", "genetic"], flags));
}

#[test]
fn elimination_shows_its_tables_and_learning_its_graphs() {
    let algorithms = ["variable-elimination", "clause-learning"];
    let idle = "var A, B in 1..2\nvar X, Y, Z in 1..3\nX != Y\nY != Z\nX != Z\n\
        A = 1 implies X < 3\nA = 1 implies Y < 3\nA = 1 implies Z < 3\n";
    assert_snapshot!(
        each(TRIANGLE, &algorithms, "") + "\n" + &each(idle, &algorithms[1..], "--var-order input")
    );
}

#[test]
fn elimination_and_learning_list_what_backtracking_lists() {
    let queens = "var q[1..6] in 1..6\nall_different(q)\n\
        abs(q[i] - q[j]) != j - i for i in 1..6, j in i + 1..6\n";
    let sums = "var a, b, c, idle in 0..3\na + 2 * b = c + 3\na != c or b = 0\n";
    for (model, count) in [(CHAIN, 4), (TRIANGLE, 0), (queens, 4), (sums, 32)] {
        let listed = |flags: &str| {
            let output: Value = serde_json::from_str(
                &trace(model, &format!("--all --json --algorithm {flags}")).stdout,
            )
            .unwrap();
            let events =
                output["events"].as_array().unwrap().iter().filter(|it| it["kind"] == "solution");
            let mut found = Vec::from_iter(events.map(|it| it["values"].to_string()));
            found.sort();
            found
        };
        let expected = listed("backtracking");
        assert_eq!(expected.len(), count);
        for flags in ["ve", "ve --var-order min-factor", "ve --var-order degree", "cdcl"] {
            assert_eq!(listed(flags), expected, "{flags} on {model}");
        }
    }
}
