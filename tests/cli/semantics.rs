//! Random models, as text, against what `docs/language.md` says that they mean. Each piece of text is made
//! together with a function that evaluates it, so nothing here depends on how arcwise does that.

use std::rc::Rc;

use arcwise::{Csp, Engine, Format, Options, count};

const ROUNDS: i32 = 2000;
const VARIABLES: &str =
    "var i in 0..2\nvar j in -1..2\nvar x[1..2] in 1..2\nvar b in bool\nvar s in {red, green}\n";
const DOMAINS: [&[i64]; 6] = [&[0, 1, 2], &[-1, 0, 1, 2], &[1, 2], &[1, 2], &[0, 1], &[0, 1]];

/// `None` is undefined.
type Number = Option<i64>;
/// The values of the variables, and then of the names that repetitions have bound.
type Values = [Number];
type List = Option<Vec<Number>>;

/// The levels of the table of operators, loosest first.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Level {
    If,
    Iff,
    Implies,
    Or,
    Xor,
    And,
    Not,
    Comparison,
    Sum,
    Product,
    Atom,
}
use Level::*;

type Meaning<T> = Rc<dyn Fn(&Values) -> T>;

struct Term<T> {
    text: String,
    level: Level,
    meaning: Meaning<T>,
}

fn term<T>(level: Level, text: String, meaning: impl Fn(&Values) -> T + 'static) -> Term<T> {
    Term { text, level, meaning: Rc::new(meaning) }
}

impl<T> Term<T> {
    /// As an operand of this level, in brackets only if it needs them.
    fn at(self, level: Level) -> (String, Meaning<T>) {
        (if self.level < level { format!("({})", self.text) } else { self.text }, self.meaning)
    }
}

/// The items, if the list and all of them are defined.
fn whole(list: List) -> Option<Vec<i64>> {
    list?.into_iter().collect()
}

fn nth<T: Clone>(items: &[T], index: Number) -> Option<T> {
    items.get(usize::try_from(index? - 1).ok()?).cloned()
}

fn with(values: &Values, bound: Number) -> Vec<Number> {
    [values, &[bound]].concat()
}

struct Maker {
    state: u64,
    /// How many repetitions it is inside.
    bound: usize,
}

impl Maker {
    fn below(&mut self, count: usize) -> usize {
        self.state = self.state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.state >> 33) as usize % count
    }

    /// One of `all` forms, of which the first `leaves` hold no others.
    fn form(&mut self, depth: i32, leaves: usize, all: usize) -> usize {
        self.below(if depth > 0 { all } else { leaves })
    }

    fn index(&mut self, depth: i32) -> (String, Meaning<Number>) {
        let var = self.below(3);
        match var {
            2 => self.number(depth - 1).at(If),
            _ => (["i", "j"][var].into(), Rc::new(move |v| v[var])),
        }
    }

    /// The end of a repetition over a list, and a body that may use its name.
    fn repeated<T: 'static>(
        &mut self,
        depth: i32,
        body: fn(&mut Self, i32) -> Term<T>,
    ) -> (String, Meaning<Option<Vec<T>>>) {
        let (source, items) = self.list(depth - 1, 2).at(If);
        self.bound += 1;
        let (text, each) = body(self, depth - 1).at(If);
        self.bound -= 1;
        let meaning =
            move |v: &Values| Some(items(v)?.iter().map(|&it| each(&with(v, it))).collect());
        (format!("{text} for v{} in {source}", self.bound), Rc::new(meaning))
    }

    fn number(&mut self, depth: i32) -> Term<Number> {
        match self.form(depth, 4, 15) {
            0 => {
                let value = self.below(3) as i64 + 1;
                term(Atom, value.to_string(), move |_| Some(value))
            }
            1 if self.bound > 0 => {
                let name = self.below(self.bound);
                term(Atom, format!("v{name}"), move |v| v[DOMAINS.len() + name])
            }
            1 | 2 => {
                let var = self.below(4);
                term(Atom, ["i", "j", "x[1]", "x[2]"][var].into(), move |v| v[var])
            }
            3 => {
                let (k, index) = self.index(depth);
                term(Atom, format!("x[{k}]"), move |v| nth(&v[2..4], index(v))?)
            }
            form @ (4 | 5) => {
                let ((a, f), (b, g)) =
                    (self.number(depth - 1).at(Sum), self.number(depth - 1).at(Product));
                let (sign, factor) = [("+", 1), ("-", -1)][form - 4];
                term(Sum, format!("{a} {sign} {b}"), move |v| Some(f(v)? + factor * g(v)?))
            }
            6 | 7 => {
                let ((a, f), (b, g)) =
                    (self.number(depth - 1).at(Product), self.number(depth - 1).at(Atom));
                let which = self.below(3);
                let apply = [i64::checked_mul, i64::checked_div, i64::checked_rem][which];
                term(Product, format!("{a} {} {b}", ["*", "div", "mod"][which]), move |v| {
                    apply(f(v)?, g(v)?)
                })
            }
            8 => {
                let (a, f) = self.number(depth - 1).at(Atom);
                match self.below(3) {
                    0 => term(Atom, format!("-{a}"), move |v| Some(-f(v)?)),
                    1 => term(Product, format!("0 * {a}"), move |v| f(v).and(Some(0))),
                    _ => term(Atom, format!("abs({a})"), move |v| Some(f(v)?.abs())),
                }
            }
            9 => {
                let (c, holds) = self.truth(depth - 1).at(If);
                let ((a, f), (b, g)) =
                    (self.number(depth - 1).at(If), self.number(depth - 1).at(If));
                term(
                    If,
                    format!("if {c} then {a} else {b}"),
                    move |v| if holds(v) { f(v) } else { g(v) },
                )
            }
            10 => {
                let ((a, f), (k, index)) = (self.list(depth - 1, 2).at(Atom), self.index(depth));
                term(Atom, format!("{a}[{k}]"), move |v| nth(&f(v)?, index(v))?)
            }
            11 | 12 => {
                let (length, which) = (1 + self.below(3), self.below(4));
                let (a, f) = self.list(depth - 1, length).at(If);
                term(Atom, format!("{}({a})", ["len", "sum", "min", "max"][which]), move |v| {
                    match which {
                        0 => Some(f(v)?.len() as i64),
                        1 => Some(whole(f(v))?.into_iter().sum()),
                        2 => whole(f(v))?.into_iter().min(),
                        _ => whole(f(v))?.into_iter().max(),
                    }
                })
            }
            13 => {
                let (a, f) = self.truths(depth - 1).at(If);
                term(Atom, format!("count({a})"), move |v| {
                    Some(f(v)?.into_iter().map(i64::from).sum())
                })
            }
            _ => {
                let (a, f) = self.truth(depth - 1).at(Sum);
                term(Sum, format!("{a} + 1"), move |v| Some(i64::from(f(v)) + 1))
            }
        }
    }

    fn list(&mut self, depth: i32, length: usize) -> Term<List> {
        match self.form(depth, 2, 7) {
            0 if length == 2 => term(Atom, "x".into(), |v| Some(v[2..4].to_vec())),
            2 | 3 => {
                let ((m, rows), (k, index)) = (self.rows(depth - 1, 2, length), self.index(depth));
                let slice = ["", ", *"][self.below(2)];
                // An index after this one would continue it.
                term(Product, format!("{m}[{k}{slice}]"), move |v| nth(&rows(v), index(v))?)
            }
            4 if length == 2 => {
                let (text, items) = self.repeated(depth, Self::number);
                Term { text: format!("[{text}]"), level: Atom, meaning: items }
            }
            5 => {
                let (a, f) = self.list(depth - 1, length).at(If);
                Term { text: format!("values({a})"), level: Atom, meaning: f }
            }
            _ => {
                let (texts, items): (Vec<_>, Vec<_>) =
                    (0..length).map(|_| self.number(depth - 1).at(If)).unzip();
                term(Atom, format!("[{}]", texts.join(", ")), move |v| {
                    Some(items.iter().map(|f| f(v)).collect())
                })
            }
        }
    }

    fn rows(&mut self, depth: i32, count: usize, length: usize) -> (String, Meaning<Vec<List>>) {
        let (texts, rows): (Vec<_>, Vec<_>) =
            (0..count).map(|_| self.list(depth, length).at(If)).unzip();
        (format!("[{}]", texts.join(", ")), Rc::new(move |v| rows.iter().map(|f| f(v)).collect()))
    }

    /// A list of two Booleans.
    fn truths(&mut self, depth: i32) -> Term<Option<Vec<bool>>> {
        match self.form(depth, 2, 4) {
            0 => {
                let ((a, f), (b, g)) = (self.truth(depth - 1).at(If), self.truth(depth - 1).at(If));
                term(Atom, format!("[{a}, {b}]"), move |v| Some(vec![f(v), g(v)]))
            }
            1 => {
                let ((a, f), (k, index)) = (self.truth(depth - 1).at(If), self.index(depth));
                term(Product, format!("[[{a}, false], [true, {a}]][{k}]"), move |v| {
                    nth(&[vec![f(v), false], vec![true, f(v)]], index(v))
                })
            }
            _ => {
                let (text, items) = self.repeated(depth, Self::truth);
                Term { text: format!("[{text}]"), level: Atom, meaning: items }
            }
        }
    }

    fn symbol(&mut self, depth: i32) -> (String, Meaning<Number>) {
        match self.below(4) {
            0 => ("s".into(), Rc::new(|v| v[5])),
            1 => ("green".into(), Rc::new(|_| Some(1))),
            _ => {
                let (k, index) = self.index(depth);
                (format!("[red, s][{k}]"), Rc::new(move |v| nth(&[Some(0), v[5]], index(v))?))
            }
        }
    }

    /// The two sides of `in`, and whether the one is in the other, if both are defined.
    fn membership(&mut self, depth: i32) -> (String, String, Meaning<Option<bool>>) {
        let (a, f) = self.number(depth - 1).at(Sum);
        let length = self.below(4);
        match self.below(7) {
            0 => {
                let ((b, low), (c, high)) =
                    (self.number(depth - 1).at(Sum), self.number(depth - 1).at(Sum));
                (
                    a,
                    format!("{b}..{c}"),
                    Rc::new(move |v| Some((low(v)?..=high(v)?).contains(&f(v)?))),
                )
            }
            1 => {
                let (b, g) = self.number(depth - 1).at(If);
                (
                    a,
                    format!("{{{b}, 2..3}}"),
                    Rc::new(move |v| Some([g(v)?, 2, 3].contains(&f(v)?))),
                )
            }
            2 => {
                let ((a, f), (b, rows)) =
                    (self.list(depth - 1, 2).at(Sum), self.rows(depth - 1, length, 2));
                let all =
                    move |v: &Values| rows(v).into_iter().map(whole).collect::<Option<Vec<_>>>();
                (a, b, Rc::new(move |v| Some(all(v)?.contains(&whole(f(v))?))))
            }
            3 => {
                let ((a, f), (b, g), (c, h)) =
                    (self.symbol(depth), self.symbol(depth), self.symbol(depth));
                (a, format!("[{b}, {c}]"), Rc::new(move |v| Some([g(v)?, h(v)?].contains(&f(v)?))))
            }
            4 => {
                let ((a, f), (b, g)) =
                    (self.truth(depth - 1).at(Sum), self.truths(depth - 1).at(Sum));
                (a, b, Rc::new(move |v| Some(g(v)?.contains(&f(v)))))
            }
            _ => {
                let (b, g) = self.list(depth - 1, length).at(Sum);
                (a, b, Rc::new(move |v| Some(whole(g(v))?.contains(&f(v)?))))
            }
        }
    }

    fn global(&mut self, depth: i32) -> Term<bool> {
        type Rule = fn(&[i64], &[i64]) -> bool;
        fn load(starts: &[i64], durations: &[i64], demands: [i64; 2]) -> i64 {
            let runs =
                |task: usize, time| (starts[task]..starts[task] + durations[task]).contains(&time);
            let at = |&time: &i64| {
                (0..2).filter(|&task| runs(task, time)).map(|task| demands[task]).sum()
            };
            let is_valid = durations.iter().all(|&duration| duration >= 0);
            if is_valid { starts.iter().map(at).max().unwrap() } else { i64::MAX }
        }
        const RULES: [(&str, Rule); 11] = [
            ("A = B", |a, b| a == b),
            ("A != B", |a, b| a != b),
            ("lex_less(A, B)", |a, b| a < b),
            ("all_different(A, B)", |a, b| {
                a[0] != a[1] && b[0] != b[1] && !a.iter().any(|it| b.contains(it))
            }),
            ("increasing(A, B)", |a, b| [a, b].concat().is_sorted()),
            ("inverse(A, B)", |a, b| a == b && (a == [1, 2] || a == [2, 1])),
            ("circuit(A, [4], [B[1] + 0 * B[2]])", |a, b| {
                [[2, 3, 1], [3, 1, 2]].contains(&[a[0], a[1], b[0]])
            }),
            ("no_overlap(A, B)", |a, b| load(a, b, [1, 1]) <= 1),
            ("cumulative(A, B, [1, 2], 2)", |a, b| load(a, b, [1, 2]) <= 2),
            ("cardinality(A, [1, 2], B)", |a, b| {
                [1, 2].map(|n| a.iter().filter(|&&it| it == n).count() as i64) == b
            }),
            ("regular([A, B], [[1, 2], [1, 0]], 1, {1})", |a, b| {
                let word = [a, b].concat();
                word.iter().all(|it| [1, 2].contains(it))
                    && word[3] == 1
                    && word.windows(2).all(|two| two != [2, 2])
            }),
        ];
        let (text, holds) = RULES[self.below(RULES.len())];
        let ((a, f), (b, g)) = (self.list(depth - 1, 2).at(Atom), self.list(depth - 1, 2).at(Atom));
        term(Comparison, text.replace('A', &a).replace('B', &b), move |v| {
            whole(f(v)).zip(whole(g(v))).is_some_and(|(a, b)| holds(&a, &b))
        })
    }

    fn truth(&mut self, depth: i32) -> Term<bool> {
        match self.form(depth, 3, 15) {
            0 => term(Atom, "b".into(), |v| v[4] == Some(1)),
            1 | 2 => {
                let ((a, f), (b, g)) =
                    (self.number(depth - 1).at(Sum), self.number(depth - 1).at(Sum));
                let which = self.below(6);
                let holds = [i64::eq, i64::ne, i64::lt, i64::le, i64::gt, i64::ge][which];
                let sign = ["=", "!=", "<", "<=", ">", ">="][which];
                term(Comparison, format!("{a} {sign} {b}"), move |v| {
                    f(v).zip(g(v)).is_some_and(|(a, b)| holds(&a, &b))
                })
            }
            3 => {
                let [(a, f), (b, g), (c, h)] = [(); 3].map(|()| self.number(depth - 1).at(Sum));
                let holds = move |v: &Values| Some((f(v)?..h(v)?).contains(&g(v)?));
                term(Comparison, format!("{a} <= {b} < {c}"), move |v| holds(v) == Some(true))
            }
            4..=7 => {
                let ((a, b, is_in), is_plain) = (self.membership(depth), self.below(2) == 0);
                let sign = if is_plain { "in" } else { "not in" };
                term(Comparison, format!("{a} {sign} {b}"), move |v| is_in(v) == Some(is_plain))
            }
            8 => {
                let (a, f) = self.truth(depth).at(Not);
                term(Not, format!("not {a}"), move |v| !f(v))
            }
            9 | 10 => {
                let which = self.below(5);
                let levels = [Iff, Implies, Or, Xor, And, Not];
                let (left, right) =
                    if levels[which] == Implies { (which + 1, which) } else { (which, which + 1) };
                let ((a, f), (b, g)) = (
                    self.truth(depth - 1).at(levels[left]),
                    self.truth(depth - 1).at(levels[right]),
                );
                let word = ["iff", "implies", "or", "xor", "and"][which];
                term(levels[which], format!("{a} {word} {b}"), move |v| {
                    let (a, b) = (f(v), g(v));
                    [a == b, !a || b, a || b, a != b, a && b][which]
                })
            }
            11 | 12 => {
                let (a, f) = self.truths(depth - 1).at(Atom);
                match self.below(5) {
                    0 => term(Atom, format!("all({a})"), move |v| {
                        f(v).is_some_and(|it| !it.contains(&false))
                    }),
                    1 => term(Atom, format!("any({a})"), move |v| {
                        f(v).is_some_and(|it| it.contains(&true))
                    }),
                    2 => term(Comparison, format!("{a} = [false, false]"), move |v| {
                        f(v).is_some_and(|it| it == [false; 2])
                    }),
                    3 => term(Comparison, format!("{a} != [true, false]"), move |v| {
                        f(v).is_some_and(|it| it != [true, false])
                    }),
                    _ => {
                        let (k, index) = self.index(depth);
                        term(Atom, format!("{a}[{k}]"), move |v| {
                            f(v).and_then(|it| nth(&it, index(v))) == Some(true)
                        })
                    }
                }
            }
            _ => self.global(depth),
        }
    }
}

#[test]
fn random_models_have_the_solutions_that_the_manual_gives_them() {
    let assignments = DOMAINS.iter().fold(vec![vec![]], |rows: Vec<Vec<Number>>, domain| {
        rows.iter().flat_map(|row| domain.iter().map(|&value| with(row, Some(value)))).collect()
    });
    let (mut maker, mut telling) = (Maker { state: 14, bound: 0 }, 0);
    for round in 0..ROUNDS {
        let (rule, holds) = maker.truth(1 + round % 3).at(If);
        let text = format!("{VARIABLES}{rule}");
        let csp: Csp = match text.parse() {
            Ok(csp) => csp,
            // With constants, these are errors.
            Err(error)
                if ["is out of range", "divides by zero"]
                    .iter()
                    .any(|it| error.to_string().contains(it)) =>
            {
                continue;
            }
            Err(error) => panic!("{rule}\n{error}"),
        };
        let expected = assignments.iter().filter(|values| holds(values)).count();
        telling += i32::from(0 < expected && expected < assignments.len());
        let mut written = Vec::new();
        csp.write(Format::Model, &mut written).unwrap();
        let written = String::from_utf8(written).unwrap();
        let (csp, engine) = match round % 4 {
            0 => (written.parse().unwrap_or_else(|error| panic!("{written}{error}")), Engine::Auto),
            1 => (csp, Engine::Sat),
            _ => (csp, Engine::Auto),
        };
        let found = count(&csp, &Options::default().threads(1).engine(engine)).unwrap();
        assert_eq!(found.to_u64(), Some(expected as u64), "{engine:?}\n{rule}\n{written}");
    }
    assert!(telling > ROUNDS / 2, "{telling}");
}
