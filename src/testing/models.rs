//! Random finite-domain problems that use every operator, and their solutions by brute force.

use crate::base::Random;
use crate::problem::model::{
    Automaton, Comparison, Declaration, Element, Expr, Global, Kind, Objective, Problem, Rule,
    Sense, Set,
};

pub(super) struct Maker<'a> {
    pub(super) random: &'a mut Random,
    pub(super) numbers: usize,
    pub(super) booleans: usize,
}

impl Maker<'_> {
    fn small(&mut self) -> i64 {
        self.random.below(7) as i64 - 2
    }

    fn set(&mut self) -> Set {
        match (self.random.below(12), self.small().min(2)) {
            (0..=6, low) => Set::Range(low, low + self.random.below(4) as i64),
            (7, _) => (0..3).map(|_| self.small() * 40).collect(),
            _ => (0..4).map(|_| self.small()).collect(),
        }
    }

    fn index_set(&mut self, size: usize) -> Set {
        let mut values: Vec<i64> = (self.random.below(2) as i64..).take(size).collect();
        if self.random.below(4) == 0 {
            self.random.shuffle(&mut values);
        }
        values.into_iter().collect()
    }

    fn list(&mut self, size: usize, depth: usize) -> Vec<Expr> {
        (0..size).map(|_| self.number(depth)).collect()
    }

    fn number(&mut self, depth: usize) -> Expr {
        let size = 1 + self.random.below(3);
        let Some(depth) = depth.checked_sub(1 + self.random.below(2)) else {
            return match self.random.below(5) {
                0 => Expr::integer(self.small()),
                _ => Expr::Var(self.random.below(self.numbers)),
            };
        };
        match self.random.below(12) {
            0..=2 => Expr::sum((0..size).map(|_| (self.small(), self.number(depth)))).unwrap(),
            3 => Expr::Times(Box::new([self.number(depth), self.number(0)])),
            4 => Expr::Div(Box::new([self.number(depth), self.number(depth)])),
            5 => Expr::Mod(Box::new([self.number(depth), self.number(depth)])),
            6 => Expr::Abs(Box::new(self.number(depth))),
            7 => Expr::Min(self.list(size, depth).into()),
            8 => Expr::Max(self.list(size, depth).into()),
            9 => {
                let sizes = [vec![size], vec![size], vec![2, size], vec![0]]
                    [self.random.below(10) / 3]
                    .clone();
                let indices =
                    sizes.iter().map(|&size| (self.number(depth), self.index_set(size))).collect();
                Expr::Element(Box::new(Element {
                    indices,
                    items: self.list(sizes.iter().product(), depth).into(),
                }))
            }
            10 => {
                Expr::If(Box::new([self.condition(depth), self.number(depth), self.number(depth)]))
            }
            _ => Expr::sum([(1, self.condition(depth))]).unwrap(),
        }
    }

    fn global(&mut self, depth: usize) -> Global {
        let size = [0, 1, 2, 2, 3, 3, 3, 4][self.random.below(8)];
        let mut distinct: Vec<Expr> = (0..self.numbers)
            .cycle()
            .skip(self.random.below(3))
            .take(size)
            .map(Expr::Var)
            .collect();
        if self.random.coin() {
            distinct = self.list(size, depth);
        }
        let amounts = |maker: &mut Self| {
            (0..size)
                .map(|_| {
                    if maker.random.below(4) == 0 {
                        maker.number(0)
                    } else {
                        Expr::integer(maker.random.below(4) as i64)
                    }
                })
                .collect()
        };
        match self.random.below(11) {
            9 => {
                let (states, symbols) = (1 + self.random.below(3), 1 + self.random.below(3));
                let moves: Vec<i64> =
                    (0..states * symbols).map(|_| self.random.below(states + 1) as i64).collect();
                let accepting = self.random.bits() | self.random.bits();
                let automaton =
                    Automaton::new(symbols, &moves, 1, |state| accepting >> state & 1 == 1);
                Global::Regular { word: distinct, automaton: automaton.unwrap().into() }
            }
            10 => {
                let values: Vec<i64> = (0..self.random.below(4)).map(|_| self.small()).collect();
                Global::Cardinality { items: distinct, counts: self.list(values.len(), 0), values }
            }
            0 | 1 => Global::AllDifferent(distinct),
            2 => Global::Increasing(distinct),
            3 => Global::Table {
                scope: self.list(size % 3 + 1, depth),
                rows: (0..(size % 3 + 1) * self.random.below(25)).map(|_| self.small()).collect(),
            },
            4 => Global::Circuit {
                next: distinct,
                nodes: self.index_set(size),
                may_skip: self.random.coin(),
            },
            5 => Global::Inverse([
                (distinct, self.index_set(size)),
                (self.list(size, 0), self.index_set(size)),
            ]),
            6 => Global::NoOverlap { starts: distinct, durations: amounts(self) },
            7 => Global::Cumulative {
                starts: distinct,
                durations: amounts(self),
                demands: amounts(self),
                capacity: self.number(0),
            },
            _ => Global::LexLess([distinct, self.list(2, depth)]),
        }
    }

    pub(super) fn condition(&mut self, depth: usize) -> Expr {
        use Comparison::*;
        let comparison = [Equal, NotEqual, NotEqual, Less, LessOrEqual, Greater, GreaterOrEqual]
            [self.random.below(7)];
        let (size, inner) = (self.random.below(4), depth.saturating_sub(1));
        match self.random.below(if depth == 0 { 6 } else { 15 }) {
            14 => Expr::Var(self.random.below(self.numbers + self.booleans))
                .compare(Equal, if size < 2 { self.number(depth) } else { self.condition(inner) }),
            0 if self.booleans > 0 => Expr::Var(self.numbers),
            0..=4 => self.number(depth).compare(comparison, self.number(depth)),
            5 => Expr::In(Box::new((self.number(depth), self.set()))),
            6 => self.condition(inner + size % 2).negated(),
            7 => Expr::And((0..size).map(|_| self.condition(inner)).collect()),
            8 | 9 => Expr::Or((0..size).map(|_| self.condition(inner)).collect()),
            10 => self.condition(inner).compare([Equal, NotEqual][size % 2], self.condition(inner)),
            _ => self.global(inner).into(),
        }
    }
}

/// Up to five variables, with negative values, repeats, empty lists and now and then an empty domain.
/// If `optimises`, it has wishes or an objective or both.
pub(crate) fn random_problem(random: &mut Random, optimises: bool) -> Problem {
    let (numbers, booleans) = (2 + random.below(3), random.below(2));
    let (mut maker, mut problem) = (Maker { random, numbers, booleans }, Problem::default());
    for index in 0..numbers + booleans {
        let (domain, kind) = match maker.random.below(150) {
            _ if index == numbers => (Set::Range(0, 1), Kind::Boolean),
            0 => (Set::Range(1, 0), Kind::Integer),
            1..50 => (Set::Range(0, 3), Kind::Integer),
            _ => (maker.set(), Kind::Integer),
        };
        problem.declare(Declaration::new(format!("x{index}"), Vec::new(), domain, kind)).unwrap();
    }
    let (hard, wishes) =
        (1 + maker.random.below(5) / 2, if optimises { maker.random.below(4) } else { 0 });
    for line in 1..=hard + wishes {
        let mut rule = Rule::new(maker.condition(2), line, format!("rule {line}"));
        rule.weight = (line > hard).then(|| maker.random.below(4) as i64);
        problem.add_rule(rule).unwrap();
    }
    if optimises && (wishes == 0 || maker.random.coin()) {
        let sense = if maker.random.coin() { Sense::Minimize } else { Sense::Maximize };
        problem.set_objective(Objective::new(sense, maker.number(2), 9)).unwrap();
    }
    problem
}

/// Every assignment of the domains' values, whether or not it is a solution.
pub(crate) fn problem_assignments(problem: &Problem) -> Vec<Vec<i64>> {
    (0..problem.variables()).fold(vec![Vec::new()], |prefixes, var| {
        let extend = |prefix: &Vec<i64>| {
            problem
                .domain(var)
                .iter()
                .map(|value| [&prefix[..], &[value]].concat())
                .collect::<Vec<_>>()
        };
        prefixes.iter().flat_map(extend).collect()
    })
}

/// In increasing order.
pub(crate) fn problem_solutions(problem: &Problem) -> Vec<Vec<i64>> {
    let mut solutions = problem_assignments(problem);
    solutions.retain(|values| problem.is_solved_by(values));
    solutions.sort_unstable();
    solutions
}
