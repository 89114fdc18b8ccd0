//! The steps of variable elimination: join the tables on a variable, project it out, and in the end go back
//! through the joins for the solutions.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::step::Table;
use super::words::{Words, list};
use super::{Step, StepKind};
use crate::base::{Error, Random, Result, counted, grouped, limits};
use crate::cp::{Strategy, VarOrder};
use crate::problem::model::{Problem, Ranges, VarId};

/// The rows are in rising order.
struct Relation {
    name: String,
    scope: Vec<VarId>,
    rows: Vec<Vec<i64>>,
}

#[derive(Clone)]
pub(super) struct Elimination {
    pub(super) domains: Vec<Ranges>,
    order: VarOrder,
    random: Random,
    left: BTreeSet<VarId>,
    /// The hard rules that are no table yet, each with its scope.
    rules: Vec<(usize, Arc<[VarId]>)>,
    relations: Vec<Arc<Relation>>,
    /// One for each eliminated variable, which is the last of its scope.
    joins: Vec<Arc<Relation>>,
    /// The row that is taken from each join, from the last one back.
    taken: Vec<usize>,
    values: Vec<i64>,
    solutions: usize,
    is_over: bool,
}

/// A test of some variables' values, among those of all.
type Check<'a> = (&'a [VarId], Box<dyn Fn(&[i64]) -> bool + 'a>);

/// The rows over `scope` that pass every check, unless they are too many to find.
fn rows_where(problem: &Problem, scope: &[VarId], checks: &[Check]) -> Option<Vec<Vec<i64>>> {
    let depth = |check: &Check| scope.iter().rposition(|var| check.0.contains(var)).unwrap_or(0);
    let depths = Vec::from_iter(checks.iter().map(depth));
    let domains = Vec::from_iter(scope.iter().map(|&var| problem.domain(var).ranges()));
    let (mut values, mut rows, mut untried) =
        (vec![0; problem.variables()], Vec::new(), vec![domains[0].iter()]);
    for _ in 0..limits::ELIMINATION_TRIES {
        let Some(place) = untried.len().checked_sub(1) else { return Some(rows) };
        let Some(value) = untried[place].next() else {
            untried.pop();
            continue;
        };
        values[scope[place]] = value;
        if checks.iter().zip(&depths).all(|(check, &depth)| depth != place || check.1(&values)) {
            match domains.get(place + 1) {
                Some(next) => untried.push(next.iter()),
                None if rows.len() == limits::ELIMINATION_ROWS => return None,
                None => rows.push(scope.iter().map(|&var| values[var]).collect()),
            }
        }
    }
    None
}

impl Relation {
    fn step(&self, kind: StepKind, opening: String, words: &Words) -> Step {
        let names = || self.scope.iter().map(|&var| words.problem.name(var));
        let over = if self.scope.is_empty() { "no variable".into() } else { list(names()) };
        let sentence = format!("{opening}: {} over {over}", counted(self.rows.len(), "row"));
        let rows = self.rows.iter().map(|row| {
            self.scope.iter().zip(row).map(|(&var, &value)| words.value(var, value)).collect()
        });
        let table = (!self.scope.is_empty())
            .then(|| Table::new(self.name.clone(), names().collect(), rows));
        Step { table, ..Step::new(kind, 0, sentence) }
    }

    /// The first row from `start` on that agrees with the values of all but its last variable.
    fn agreeing(&self, values: &[i64], start: usize) -> Option<usize> {
        let known =
            Vec::from_iter(self.scope[..self.scope.len() - 1].iter().map(|&var| values[var]));
        let row = self.rows.partition_point(|row| row[..known.len()] < known[..]).max(start);
        self.rows.get(row)?.starts_with(&known).then_some(row)
    }
}

impl Elimination {
    pub(super) fn new(problem: &Problem, strategy: Strategy) -> Result<Self> {
        if strategy.var_order == VarOrder::FailureWeighted {
            return Err(Error::input(
                "variable elimination has no failures to order its variables by",
            ));
        }
        let hard = problem.rules().iter().enumerate().filter(|(_, rule)| rule.weight.is_none());
        Ok(Self {
            domains: (0..problem.variables()).map(|var| problem.domain(var).ranges()).collect(),
            order: strategy.var_order,
            random: Random::new(strategy.seed),
            left: (0..problem.variables()).collect(),
            rules: hard.map(|(index, rule)| (index, rule.expr.scope().into())).collect(),
            relations: Vec::new(),
            joins: Vec::new(),
            taken: Vec::new(),
            values: vec![0; problem.variables()],
            solutions: 0,
            is_over: false,
        })
    }

    pub(super) fn advance(&mut self, words: &Words) -> Vec<Step> {
        if self.is_over {
            return Vec::new();
        }
        let is_false = |(rule, scope): &&(usize, Arc<[VarId]>)| {
            scope.is_empty() && !words.problem.rules()[*rule].expr.holds(&[])
        };
        let mut steps = Vec::new();
        if let Some(&(rule, _)) = self.rules.iter().find(is_false) {
            let sentence = format!("Dead end: {} can never hold", words.rule(rule));
            steps.extend([
                Step { rule: Some(rule), ..Step::new(StepKind::DeadEnd, 0, sentence) },
                self.end(words),
            ]);
        } else if let Some(var) = self.choose() {
            if let Err(scope) = self.eliminate(var, words, &mut steps) {
                let (names, most) = (
                    list(scope.iter().map(|&var| words.problem.name(var))),
                    grouped(limits::ELIMINATION_ROWS as u64),
                );
                let sentence = format!(
                    "Gave up: a table over {names} is too large (the limit is {most} rows), which does not show that there is no solution"
                );
                steps.push(Step::new(StepKind::GaveUp, 0, sentence));
                self.is_over = true;
            }
        } else {
            self.next_solution(words, &mut steps);
        }
        steps
    }

    fn neighbours(&self, var: VarId) -> BTreeSet<VarId> {
        let scopes = self
            .rules
            .iter()
            .map(|it| &it.1[..])
            .chain(self.relations.iter().map(|it| &it.scope[..]));
        scopes
            .filter(|scope| scope.contains(&var))
            .flatten()
            .copied()
            .filter(|&other| other != var)
            .collect()
    }

    fn choose(&mut self) -> Option<VarId> {
        let mut left = self.left.iter().copied();
        let rows = |var: &VarId| {
            self.neighbours(*var)
                .iter()
                .fold(1u64, |rows, &it| rows.saturating_mul(self.domains[it].len()))
        };
        match self.order {
            VarOrder::SmallestDomain => left.min_by_key(rows),
            VarOrder::Degree => left.min_by_key(|&var| self.neighbours(var).len()),
            VarOrder::Random => left.nth(self.random.below(self.left.len().max(1))),
            _ => left.next(),
        }
    }

    /// It fails with the variables of a table that is too large.
    fn eliminate(
        &mut self,
        var: VarId,
        words: &Words,
        steps: &mut Vec<Step>,
    ) -> Result<(), Vec<VarId>> {
        let (problem, name) = (&words.problem, words.problem.name(var));
        let scope = Vec::from_iter(self.neighbours(var).into_iter().chain([var]));
        let mut parts = Vec::from_iter(self.relations.extract_if(.., |it| it.scope.contains(&var)));
        for (rule, scope) in self.rules.extract_if(.., |it| it.1.contains(&var)) {
            let holds = Box::new(|values: &[i64]| problem.rules()[rule].expr.holds(values));
            let rows =
                rows_where(problem, &scope, &[(&scope, holds)]).ok_or_else(|| scope.to_vec())?;
            let part = Relation { name: words.rule(rule).into(), scope: scope.to_vec(), rows };
            let step =
                part.step(StepKind::Tabulate, format!("Write {} as a table", part.name), words);
            steps.push(Step { rule: Some(rule), var: Some(var), ..step });
            parts.push(Arc::new(part));
        }
        let checks = parts.iter().map(|part| -> Check {
            let has = move |values: &[i64]| {
                part.rows
                    .binary_search_by(|row| {
                        row.iter().copied().cmp(part.scope.iter().map(|&var| values[var]))
                    })
                    .is_ok()
            };
            (&part.scope, Box::new(has))
        });
        let rows =
            rows_where(problem, &scope, &Vec::from_iter(checks)).ok_or_else(|| scope.clone())?;
        let mut projected = Vec::from_iter(rows.iter().map(|row| row[..row.len() - 1].to_vec()));
        projected.dedup();
        let result = Relation {
            name: format!("t{}", self.joins.len() + 1),
            scope: scope[..scope.len() - 1].to_vec(),
            rows: projected,
        };
        let join = Relation { name: format!("the join on {name}"), scope, rows };
        let opening = match parts.len() {
            0 => format!("No table has {name}, so its domain is the join"),
            _ => format!(
                "Join the tables that have {name} ({})",
                list(parts.iter().map(|it| it.name.clone()))
            ),
        };
        steps.push(Step { var: Some(var), ..join.step(StepKind::Join, opening, words) });
        if join.rows.is_empty() {
            steps.extend([
                Step {
                    var: Some(var),
                    ..Step::new(StepKind::DeadEnd, 0, "Dead end: the join is empty")
                },
                self.end(words),
            ]);
        } else if !result.scope.is_empty() {
            steps.push(Step {
                var: Some(var),
                ..result.step(
                    StepKind::Project,
                    format!("Eliminate {name}, which leaves {}", result.name),
                    words,
                )
            });
            self.relations.push(Arc::new(result));
        }
        self.left.remove(&var);
        self.joins.push(Arc::new(join));
        Ok(())
    }

    /// No choice can fail, since every row of a join has support in those made before it.
    fn next_solution(&mut self, words: &Words, steps: &mut Vec<Step>) {
        let (count, mut start, mut freed) = (self.joins.len(), 0, Vec::new());
        while self.solutions > 0 && start == 0 {
            let Some(row) = self.taken.pop() else {
                return steps.push(Step { domains: freed, ..self.end(words) });
            };
            let join = &self.joins[count - 1 - self.taken.len()];
            let var = join.scope[join.scope.len() - 1];
            self.domains[var] = words.problem.domain(var).ranges();
            freed.push((var, self.domains[var].clone()));
            start = join.agreeing(&self.values, row + 1).unwrap_or(0);
        }
        for join in self.joins[..count - self.taken.len()].iter().rev() {
            let row = join.agreeing(&self.values, std::mem::take(&mut start));
            debug_assert!(row.is_some());
            let (row, last) = (row.unwrap_or(0), join.scope.len() - 1);
            let (var, value) = (join.scope[last], join.rows[row][last]);
            (self.values[var], self.domains[var]) = (value, Ranges::between(value, value));
            self.taken.push(row);
            freed.retain(|it| it.0 != var);
            freed.push((var, self.domains[var].clone()));
            let given = list(
                join.scope[..last].iter().map(|&other| words.binding(other, self.values[other])),
            );
            let beside = if last == 0 { given } else { format!(", in a row with {given}") };
            let sentence = format!("Take {} from {}{beside}", words.binding(var, value), join.name);
            steps.push(Step {
                var: Some(var),
                domains: std::mem::take(&mut freed),
                ..Step::new(StepKind::Extend, 0, sentence)
            });
        }
        self.solutions += 1;
        steps.push(Step::solution(self.solutions, 0, self.values.clone(), words));
    }

    fn end(&mut self, words: &Words) -> Step {
        self.is_over = true;
        Step::exhausted(self.solutions, &words.problem)
    }
}
