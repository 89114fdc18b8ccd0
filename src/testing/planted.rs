//! Random problems of 15 to 40 variables, built around a solution. They are large enough to need backjumps.

use super::models::Maker;
use crate::base::Random;
use crate::problem::model::Comparison::{self, *};
use crate::problem::model::{
    Automaton, Declaration, Element, Expr, Global, Kind, Objective, Problem, Rule, Sense, Set,
};

struct Planter<'a> {
    random: &'a mut Random,
    values: Vec<i64>,
    domains: Vec<Set>,
    /// The first variables form a circuit, from 0.
    nodes: usize,
}

impl Planter<'_> {
    fn below(&mut self, bound: i64) -> i64 {
        self.random.below(bound as usize) as i64
    }

    fn var(&mut self) -> Expr {
        Expr::Var(self.random.below(self.values.len()))
    }

    fn vars(&mut self, least: usize, spread: usize) -> Vec<Expr> {
        let mut all: Vec<Expr> = (0..self.values.len()).map(Expr::Var).collect();
        self.random.shuffle(&mut all);
        all.truncate(least + self.random.below(spread));
        all
    }

    fn value(&self, expr: &Expr) -> i64 {
        expr.evaluate(&self.values).unwrap_or(0)
    }

    fn comparison(&mut self) -> Comparison {
        [Equal, NotEqual, Less, LessOrEqual, Greater, GreaterOrEqual][self.random.below(6)]
    }

    /// A comparison with a value close to the planted one, so that it is hardly ever decided by the domains.
    fn close(&mut self, expr: Expr) -> Expr {
        let value = self.value(&expr) + self.below(3) - 1;
        expr.compare(self.comparison(), Expr::integer(value))
    }

    fn sum(&mut self, least: usize, spread: usize) -> Expr {
        let terms: Vec<_> = self
            .vars(least, spread)
            .into_iter()
            .map(|var| {
                let term = if self.below(3) == 0 { self.close(var) } else { var };
                ([1, 1, -1, -1, 2, -3, 5][self.random.below(7)], term)
            })
            .collect();
        Expr::sum(terms).unwrap()
    }

    fn number(&mut self) -> Expr {
        let pair = Box::new([self.var(), self.var()]);
        match self.below(14) {
            0 => Expr::Times(pair),
            1 => Expr::Div(pair),
            2 => Expr::Mod(pair),
            3 => Expr::Abs(Box::new(self.sum(2, 1))),
            4 => Expr::Max(self.vars(2, 4).into()),
            5 => Expr::Min(self.vars(2, 4).into()),
            6 => {
                let index = (
                    Expr::Var(self.random.below(self.nodes)),
                    Set::Range(0, self.nodes as i64 - 1),
                );
                Expr::Element(Box::new(Element {
                    indices: vec![index],
                    items: self.vars(self.nodes, 1).into(),
                }))
            }
            7..11 => self.sum(2, 1),
            _ => self.var(),
        }
    }

    fn amount(&mut self, most: i64) -> Expr {
        let (amount, var) = (1 + self.below(most), self.var());
        match self.below(6) {
            0 => Expr::sum([(amount, self.close(var))]).unwrap(),
            1 => Expr::sum([(1, self.close(var)), (amount, Expr::integer(1))]).unwrap(),
            _ => Expr::integer(amount),
        }
    }

    fn global(&mut self) -> Global {
        let (kind, mut list) = (self.below(9), self.vars(3, 5));
        let size = list.len();
        if kind < 4 {
            // Offsets lay the planted values out close together.
            let mut time = 0;
            for item in &mut list {
                time += if kind == 2 { self.below(2) } else { 1 + self.below(1 + kind) };
                *item = Expr::sum([(1, item.clone()), (time - self.value(item), Expr::integer(1))])
                    .unwrap();
            }
        }
        match kind {
            0 | 1 => Global::AllDifferent(list),
            2 => {
                let [durations, demands] =
                    [4, 3].map(|most| (0..size).map(|_| self.amount(most)).collect());
                Global::Cumulative { starts: list, durations, demands, capacity: self.amount(7) }
            }
            3 => Global::NoOverlap {
                starts: list,
                durations: (0..size).map(|_| self.amount(3)).collect(),
            },
            4 => Global::Circuit {
                next: (0..self.nodes).map(Expr::Var).collect(),
                nodes: Set::Range(0, self.nodes as i64 - 1),
                may_skip: self.random.coin(),
            },
            5 => {
                list.truncate(3);
                let planted: Vec<i64> = list.iter().map(|item| self.value(item)).collect();
                let rows = (0..90)
                    .map(|place| planted[place % 3] + if place < 3 { 0 } else { self.below(5) - 2 })
                    .collect();
                Global::Table { scope: list, rows }
            }
            6 => {
                let moves: Vec<i64> = (0..8).map(|_| 1 + self.below(4)).collect();
                let word = list
                    .into_iter()
                    .map(|item| Expr::sum([(1, self.close(item)), (1, Expr::integer(1))]).unwrap())
                    .collect();
                Global::Regular {
                    word,
                    automaton: Automaton::new(2, &moves, 1, |state| state % 2 == 0).unwrap().into(),
                }
            }
            7 => Global::LexLess([list, self.vars(size, 1)]),
            _ => Global::Cardinality {
                items: list,
                values: vec![1, 2],
                counts: vec![self.amount(2), self.amount(2)],
            },
        }
    }

    /// Three comparisons, each true about half of the time. Many of these make a problem hard, as long as
    /// they do not give the planted values away, so those that agree with them more than once are made rarer.
    fn clause(&mut self) -> Expr {
        loop {
            let mut comparison = || {
                let (var, other) = (self.random.below(self.values.len()), self.var());
                let domain = &self.domains[var];
                let place =
                    domain.len() / 2 + self.random.below(1 + domain.len() as usize % 2) as u64;
                let middle = Expr::integer(domain.nth(place));
                let side = [Less, GreaterOrEqual][self.random.below(2)];
                match self.random.below(12) {
                    0 => Expr::Var(var).compare(side, other),
                    1 => Expr::Var(var).compare([Equal, NotEqual][self.random.below(2)], middle),
                    _ => Expr::Var(var).compare(side, middle),
                }
            };
            let three = [comparison(), comparison(), comparison()];
            let agreeing = three.iter().filter(|item| item.holds(&self.values)).count();
            if (1..agreeing).all(|_| self.below(5) < 3) {
                return Expr::Or(three.into());
            }
        }
    }

    fn rule(&mut self) -> Expr {
        let atom = |planter: &mut Self| {
            let number = planter.number();
            planter.close(number)
        };
        match self.below(20) {
            0..4 => self.global().into(),
            4 => Expr::Or([atom(self), self.global().into()].into()),
            5..7 => {
                let sum = self.sum(3, 6);
                self.close(sum)
            }
            7 => Expr::Or(
                [
                    atom(self),
                    Maker { numbers: self.values.len(), booleans: 0, random: self.random }
                        .condition(2),
                ]
                .into(),
            ),
            _ => Expr::Or([atom(self), atom(self), atom(self)].into()),
        }
    }
}

/// A problem with an objective, and values that satisfy its rules but the last `false_rules`.
pub(crate) fn planted_problem(random: &mut Random, false_rules: usize) -> (Problem, Vec<i64>) {
    let (count, nodes, mut problem) =
        (15 + random.below(26), 4 + random.below(5), Problem::default());
    let mut tour: Vec<usize> = (0..nodes).collect();
    random.shuffle(&mut tour);
    let mut planter = Planter { random, values: vec![0; count], domains: Vec::new(), nodes };
    for var in 0..count {
        let domain = match planter.below(12) {
            _ if var < nodes => Set::Range(0, nodes as i64 - 1),
            0 => Set::Range(-100, 200),
            1 => [-2, 0, 1, 5].into_iter().collect(),
            2..5 => Set::Range(0, 1),
            _ => Set::Range(0, 2 + planter.below(4)),
        };
        planter.values[var] = domain.nth(planter.below(domain.len() as i64) as u64);
        planter.domains.push(domain.clone());
        problem
            .declare(Declaration::new(format!("x{var}"), Vec::new(), domain, Kind::Integer))
            .unwrap();
    }
    (0..nodes).for_each(|place| planter.values[tour[place]] = tour[(place + 1) % nodes] as i64);
    let structured = count / 5 + planter.random.below(count / 2);
    let rules = structured + 3 * count + planter.random.below(3 * count);
    while problem.rules().len() < rules + false_rules {
        let (rule, line) = (
            if problem.rules().len() < structured { planter.rule() } else { planter.clause() },
            problem.rules().len() + 1,
        );
        if rule.holds(&planter.values) == (line <= rules) {
            problem.add_rule(Rule::new(rule, line, format!("rule {line}"))).unwrap();
        }
    }
    let expr = if planter.below(4) == 0 {
        Expr::Max(planter.vars(3, 5).into())
    } else {
        planter.sum(12, 20)
    };
    problem.set_objective(Objective::new(Sense::Minimize, expr, 0)).unwrap();
    (problem, planter.values)
}
