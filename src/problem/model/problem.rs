//! Variables with finite domains, rules over them, and perhaps something to optimise.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use compact_str::CompactString;
use rustc_hash::FxHashMap;

use super::{Annotations, Expr, Kind, Presentation, Set};
use crate::base::{grouped, limits};

/// A variable's number, from 0, in the order of declaration; an array's go by rows.
pub(crate) type VarId = usize;

/// One variable, or an array of them with the same domain.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Declaration {
    pub(crate) name: String,
    /// Empty for a single variable.
    pub(crate) dimensions: Vec<(Set, Kind)>,
    pub(crate) domain: Set,
    pub(crate) kind: Kind,
    /// The place on the workbench's canvas.
    pub(crate) position: Option<[f64; 2]>,
    first: VarId,
}

/// One constraint. Each repetition of a written rule is one of its own.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Rule {
    pub(crate) expr: Expr,
    /// What breaking it costs, if it is only a wish.
    pub(crate) weight: Option<i64>,
    pub(crate) line: usize,
    pub(crate) tag: Tag,
    /// The rule as it was written, on one line, without its label and its repetition.
    pub(crate) text: Arc<str>,
    pub(crate) position: Option<Box<[f64; 2]>>,
}

/// What tells a rule from the others that were written with it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Tag {
    /// The user's name for it, with any values filled in.
    Label(CompactString),
    /// Which repetition it is, as in `a = 1, b = 2`; empty if it is not repeated.
    Bindings(CompactString),
}

impl Tag {
    pub(crate) fn of(label: Option<impl AsRef<str>>) -> Self {
        label.map_or(Self::Bindings("".into()), |label| Self::Label(label.as_ref().into()))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sense {
    Minimize,
    Maximize,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Objective {
    pub(crate) sense: Sense,
    pub(crate) expr: Expr,
    /// An integer or a measure. The weights of wishes count in the steps of the first goal.
    pub(crate) kind: Kind,
    pub(crate) line: usize,
}

impl Objective {
    pub(crate) fn new(sense: Sense, expr: Expr, line: usize) -> Self {
        Self { sense, expr, kind: Kind::Integer, line }
    }
}

/// Once a model has read a table, its first `count` symbols also answer to other letter case.
#[derive(Clone, Debug, Default)]
pub(crate) struct Caseless {
    pub(crate) count: usize,
    /// Those that are not in lower case already.
    pub(crate) numbers: FxHashMap<Box<str>, i64>,
}

/// A finite-domain problem, as read from a file or [built](crate::build) in code.
#[derive(Clone, Debug, Default)]
pub(crate) struct Problem {
    pub(crate) title: String,
    pub(crate) description: String,
    pub(crate) annotations: Arc<Annotations>,
    pub(crate) presentation: Arc<Presentation>,
    /// The builder that made it, whose handles then name its variables.
    pub(crate) builder: Option<u64>,
    declarations: Vec<Declaration>,
    /// Each variable's declaration.
    owners: Vec<u32>,
    /// The place of each declaration by its name, made when it is first needed.
    places: OnceLock<FxHashMap<Box<str>, usize>>,
    symbols: Vec<Arc<str>>,
    symbol_numbers: FxHashMap<Arc<str>, i64>,
    pub(crate) caseless: Caseless,
    rules: Vec<Rule>,
    objective: Option<Objective>,
    /// Each decides among the solutions that are best by those before it.
    later_goals: Vec<Objective>,
    /// The weight of all the wishes, if there are any.
    wishes: Option<u64>,
}

impl Declaration {
    pub(crate) fn new(
        name: impl Into<String>,
        dimensions: Vec<(Set, Kind)>,
        domain: Set,
        kind: Kind,
    ) -> Self {
        Self { name: name.into(), dimensions, domain, kind, position: None, first: 0 }
    }

    fn len(&self) -> u64 {
        self.dimensions.iter().fold(1, |count, (set, _)| count.saturating_mul(set.len()))
    }

    pub(crate) fn variables(&self) -> Range<VarId> {
        self.first..self.first + self.len() as usize
    }

    /// The indices of one of its variables.
    pub(crate) fn indices(&self, var: VarId) -> Vec<(i64, Kind)> {
        let mut place = (var - self.first) as u64;
        let index = |(set, kind): &(Set, Kind)| {
            let value = set.nth(place % set.len());
            place /= set.len();
            (value, *kind)
        };
        let mut indices: Vec<_> = self.dimensions.iter().rev().map(index).collect();
        indices.reverse();
        indices
    }
}

impl Rule {
    /// A hard rule without a label.
    pub(crate) fn new(expr: Expr, line: usize, text: impl Into<Arc<str>>) -> Self {
        Self {
            expr,
            weight: None,
            line,
            tag: Tag::Bindings("".into()),
            text: text.into(),
            position: None,
        }
    }

    pub(crate) fn label(&self) -> Option<&str> {
        if let Tag::Label(label) = &self.tag { Some(label) } else { None }
    }

    pub(crate) fn bindings(&self) -> &str {
        if let Tag::Bindings(bindings) = &self.tag { bindings } else { "" }
    }

    pub(crate) fn position(&self) -> Option<[f64; 2]> {
        self.position.as_deref().copied()
    }

    /// Whether it was added to the problem, and so is on no line of its file.
    pub(crate) fn is_extra(&self) -> bool {
        self.line == 0
    }

    /// Its label, or else its text and which repetition it is.
    pub(crate) fn name(&self) -> String {
        match (self.label(), self.bindings()) {
            (Some(label), _) => label.to_string(),
            (None, "") => self.text.to_string(),
            (None, bindings) => format!("{} for {bindings}", self.text),
        }
    }
}

pub(crate) fn overflow() -> String {
    format!("this could overflow: values must stay within ±{}", grouped(limits::MAGNITUDE))
}

/// What adds to a problem fails with a message, for the reader to place.
impl Problem {
    /// Declares variables, and gives their numbers.
    pub(crate) fn declare(&mut self, mut declaration: Declaration) -> Result<Range<VarId>, String> {
        if declaration.len().saturating_add(self.variables() as u64) > limits::MODEL_VARIABLES {
            return Err(limits::too_many("variables", limits::MODEL_VARIABLES));
        }
        let is_too_large = |set: &Set| {
            set.bounds().is_some_and(|(low, high)| {
                low.unsigned_abs().max(high.unsigned_abs()) > limits::MAGNITUDE
            })
        };
        if is_too_large(&declaration.domain)
            || declaration.dimensions.iter().any(|(set, _)| is_too_large(set))
        {
            return Err(overflow());
        }
        declaration.first = self.variables();
        let variables = declaration.variables();
        self.owners.resize(variables.end, self.declarations.len() as u32);
        self.declarations.push(declaration);
        self.places.take();
        Ok(variables)
    }

    pub(crate) fn add_rule(&mut self, mut rule: Rule) -> Result<(), String> {
        if self.rules.len() as u64 >= limits::MODEL_RULES {
            return Err(limits::too_many("rules", limits::MODEL_RULES));
        }
        self.admit(&mut rule.expr)?;
        if let Some(weight) = rule.weight {
            let weight = u64::try_from(weight)
                .map_err(|_| format!("a weight cannot be negative, and this is {weight}"))?;
            let total =
                Some(self.wishes.unwrap_or(0) + weight).filter(|&total| total <= limits::MAGNITUDE);
            self.wishes = Some(total.ok_or_else(overflow)?);
        }
        self.rules.push(rule);
        Ok(())
    }

    pub(crate) fn set_objective(&mut self, mut objective: Objective) -> Result<(), String> {
        if let Some(first) = &self.objective {
            return Err(format!(
                "a problem has one objective, and there is one on line {}",
                first.line
            ));
        }
        self.admit(&mut objective.expr)?;
        self.objective = Some(objective);
        Ok(())
    }

    /// Replaces the objective, and gives each wish the weight at its place among the wishes.
    pub(crate) fn reweigh(&mut self, objective: Objective, weights: &[i64]) -> Result<(), String> {
        let total = weights
            .iter()
            .try_fold(0u64, |total, &weight| total.checked_add(weight.try_into().ok()?));
        self.wishes = Some(total.filter(|&total| total <= limits::MAGNITUDE).ok_or_else(overflow)?);
        let wishes = self.rules.iter_mut().filter_map(|rule| rule.weight.as_mut());
        wishes.zip(weights).for_each(|(own, &weight)| *own = weight);
        self.objective = None;
        self.set_objective(objective)
    }

    /// Adds a goal after the objective. Like that, it has a value in every solution.
    pub(crate) fn add_goal(&mut self, mut goal: Objective) -> Result<(), String> {
        debug_assert!(self.objective.is_some());
        self.admit(&mut goal.expr)?;
        for condition in self.definedness(&goal.expr) {
            self.add_rule(Rule::new(condition, goal.line, "the goal must be defined"))?;
        }
        self.later_goals.push(goal);
        Ok(())
    }

    /// The number of a symbol, which is added if it is new.
    pub(crate) fn intern(&mut self, name: &str) -> i64 {
        self.symbol_number(name).unwrap_or_else(|| {
            let (name, number): (Arc<str>, _) = (name.into(), self.symbols.len() as i64);
            self.symbols.push(name.clone());
            self.symbol_numbers.insert(name, number);
            number
        })
    }

    pub(crate) fn symbol_number(&self, name: &str) -> Option<i64> {
        self.symbol_numbers.get(name).copied()
    }

    pub(crate) fn symbols(&self) -> impl Iterator<Item = &str> {
        self.symbols.iter().map(|name| &**name)
    }

    pub(crate) fn symbol_count(&self) -> usize {
        self.symbols.len()
    }

    pub(crate) fn symbol(&self, number: i64) -> &str {
        &self.symbols[number as usize]
    }

    /// The number of variables, counting each one in an array.
    pub(crate) fn variables(&self) -> usize {
        self.owners.len()
    }

    pub(crate) fn declarations(&self) -> &[Declaration] {
        &self.declarations
    }

    pub(crate) fn declaration(&self, var: VarId) -> &Declaration {
        &self.declarations[self.owners[var] as usize]
    }

    pub(crate) fn declaration_named(&self, name: &str) -> Option<&Declaration> {
        let named = self.declarations.iter().map(|declared| declared.name.as_str().into());
        let places = self.places.get_or_init(|| named.zip(0..).collect());
        places.get(name).map(|&place| &self.declarations[place])
    }

    pub(crate) fn domain(&self, var: VarId) -> &Set {
        &self.declaration(var).domain
    }

    pub(crate) fn rules(&self) -> &[Rule] {
        &self.rules
    }

    pub(crate) fn objective(&self) -> Option<&Objective> {
        self.objective.as_ref()
    }

    pub(crate) fn later_goals(&self) -> &[Objective] {
        &self.later_goals
    }

    /// What the score and the weights count.
    pub(crate) fn score_kind(&self) -> Kind {
        self.objective.as_ref().map_or(Kind::Integer, |objective| objective.kind)
    }

    pub(crate) fn without_objective(&self) -> Self {
        Self { objective: None, later_goals: Vec::new(), ..self.clone() }
    }

    pub(crate) fn drop_goals(&mut self) {
        (self.objective, self.later_goals) = (None, Vec::new());
    }

    /// A copy with other rules, which must be within the limits that `add_rule` checks.
    pub(crate) fn with_rules(&self, rules: Vec<Rule>) -> Self {
        let weights = rules.iter().filter_map(|rule| rule.weight).map(i64::unsigned_abs);
        Self {
            title: self.title.clone(),
            description: self.description.clone(),
            annotations: self.annotations.clone(),
            presentation: self.presentation.clone(),
            builder: self.builder,
            declarations: self.declarations.clone(),
            owners: self.owners.clone(),
            places: OnceLock::new(),
            symbols: self.symbols.clone(),
            symbol_numbers: self.symbol_numbers.clone(),
            caseless: self.caseless.clone(),
            objective: self.objective.clone(),
            later_goals: self.later_goals.clone(),
            wishes: weights.reduce(u64::saturating_add),
            rules,
        }
    }

    /// Which way is better, if there is an objective or a wish.
    pub(crate) fn sense(&self) -> Option<Sense> {
        self.objective
            .as_ref()
            .map(|objective| objective.sense)
            .or(self.wishes.map(|_| Sense::Minimize))
    }

    pub(crate) fn kind(&self, expr: &Expr) -> Kind {
        match expr {
            Expr::Const(_, kind) => *kind,
            Expr::Var(var) => self.declaration(*var).kind.plain(),
            Expr::Element(element) => {
                element.items.first().map_or(Kind::Integer, |item| self.kind(item))
            }
            Expr::If(parts) => self.kind(&parts[1]),
            Expr::Sum(..)
            | Expr::Times(_)
            | Expr::Div(_)
            | Expr::Mod(_)
            | Expr::Abs(_)
            | Expr::Min(_)
            | Expr::Max(_) => Kind::Integer,
            _ => Kind::Boolean,
        }
    }
}
