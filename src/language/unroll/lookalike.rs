//! Warns of a symbol, from data or a set, that looks like a slip for one that it is compared with.
//!
//! Symbols that meet in a comparison are joined into a group. The groups are searched once the
//! whole model is read, since a later domain may still give a symbol its use.

use std::sync::Arc;

use petgraph::unionfind::UnionFind;
use rustc_hash::{FxHashMap, FxHashSet};

use super::super::fault::Span;
use super::super::spelling::folded;
use super::Unroller;
use crate::base::{limits, quoted};
use crate::problem::model::{Expr, Kind, Problem, Set};

/// Pairs that are tried for a typing slip, outright and for each symbol, so that the time is linear.
const PAIRS: usize = 200_000;
const PAIRS_EACH: usize = 20;
const LONGEST: usize = 60;

pub(in super::super) struct Lookalike {
    pub(in super::super) symbol: i64,
    pub(in super::super) span: Span,
    pub(in super::super) message: String,
    pub(in super::super) help: String,
}

/// How sure it is that a symbol is spelt as was meant.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Role {
    Loose,
    Index,
    Domain,
}

#[derive(Default)]
pub(super) struct Groups {
    joined: UnionFind<usize>,
    /// By symbol: where it was first compared.
    spans: Vec<Option<Span>>,
    /// The sets whose members are joined, kept so that no other gets their address.
    sets: FxHashMap<Identity, Set>,
    /// The place to point at while a setting or an included file is read, whose text is not the model's.
    pub(super) setting: Option<Span>,
}

#[derive(PartialEq, Eq, Hash)]
enum Identity {
    Range(i64, i64),
    Address(usize),
}

fn identity(set: &Set) -> Identity {
    match set {
        Set::Range(low, high) => Identity::Range(*low, *high),
        Set::List(list) => Identity::Address(Arc::as_ptr(list).addr()),
    }
}

impl Groups {
    fn join(&mut self, one: Option<usize>, other: Option<usize>) -> Option<usize> {
        let (Some(one), Some(other)) = (one, other) else { return one.or(other) };
        self.joined.union(one, other);
        Some(one)
    }

    fn of_symbol(&mut self, symbol: i64, span: &Span) -> Option<usize> {
        let symbol = symbol as usize;
        while self.spans.len() <= symbol {
            self.joined.new_set();
            self.spans.push(None);
        }
        self.spans[symbol].get_or_insert_with(|| self.setting.as_ref().unwrap_or(span).clone());
        Some(symbol)
    }

    fn of_set(&mut self, set: &Set, span: &Span) -> Option<usize> {
        if set.len() > 1 && self.sets.insert(identity(set), set.clone()).is_some() {
            return Some(set.nth(0) as usize);
        }
        set.iter().fold(None, |group, symbol| {
            let member = self.of_symbol(symbol, span);
            self.join(group, member)
        })
    }

    /// Joins the symbols that an expression may come to.
    fn of_expr(&mut self, expr: &Expr, problem: &Problem, span: &Span) -> Option<usize> {
        let options = match expr {
            _ if problem.kind(expr) != Kind::Symbol => return None,
            Expr::Const(symbol, _) => return self.of_symbol(*symbol, span),
            Expr::Var(var) => return self.of_set(problem.domain(*var), span),
            Expr::If(parts) => &parts[1..],
            Expr::Element(element) => &element.items,
            _ => return None,
        };
        self.of_all(options, problem, span)
    }

    fn of_all(&mut self, exprs: &[Expr], problem: &Problem, span: &Span) -> Option<usize> {
        exprs.iter().fold(None, |group, expr| {
            let member = self.of_expr(expr, problem, span);
            self.join(group, member)
        })
    }
}

impl Unroller {
    /// Notes that these are all compared with each other.
    pub(super) fn meet(&mut self, some: &[Expr], others: &[Expr], span: &Span) {
        let [one, other] = [some, others].map(|all| self.groups.of_all(all, &self.problem, span));
        self.groups.join(one, other);
    }

    /// Notes that these are looked for in a set.
    pub(super) fn meet_set(&mut self, exprs: &[Expr], set: &Set, kind: Kind, span: &Span) {
        if kind == Kind::Symbol {
            let one = self.groups.of_all(exprs, &self.problem, span);
            let other = self.groups.of_set(set, span);
            self.groups.join(one, other);
        }
    }

    pub(in super::super) fn lookalikes(&mut self) -> Vec<Lookalike> {
        let (mut groups, roles) = (std::mem::take(&mut self.groups), self.roles());
        let mut compared: Vec<(usize, usize)> = Vec::new();
        for symbol in 0..groups.spans.len() {
            if groups.spans[symbol].is_some() && !self.warned.contains(&(symbol as i64)) {
                compared.push((groups.joined.find_mut(symbol), symbol));
            }
        }
        compared.sort_unstable_by_key(|&(root, symbol)| {
            (root, std::cmp::Reverse(roles[symbol]), symbol)
        });
        let (mut pairs, mut found) = (PAIRS + PAIRS_EACH * compared.len(), Vec::new());
        for group in compared.chunk_by(|one, other| one.0 == other.0) {
            let members = group.iter().map(|&(_, symbol)| (symbol, roles[symbol]));
            self.search(&Vec::from_iter(members), &mut pairs, &mut found);
        }
        found.sort_unstable();
        let describe = |(symbol, meant): (usize, usize)| {
            let [text, other] = [symbol, meant].map(|it| quoted(self.problem.symbol(it as i64)));
            let (message, help) = match roles[meant] {
                Role::Domain => (
                    format!("{text} is in no variable's domain, so no variable can equal it"),
                    format!("did you mean {other}?"),
                ),
                _ => (
                    format!("{text} is not the same symbol as {other}, so they never match"),
                    "spell them alike if they are one".into(),
                ),
            };
            Some(Lookalike {
                symbol: symbol as i64,
                span: groups.spans[symbol].clone()?,
                message,
                help,
            })
        };
        found.into_iter().take(limits::REPORTED_ERRORS).filter_map(describe).collect()
    }

    fn roles(&self) -> Vec<Role> {
        let mut roles = vec![Role::Loose; self.problem.symbol_count()];
        let mut seen = FxHashSet::default();
        for declared in self.problem.declarations() {
            let indices = declared.dimensions.iter().map(|(set, kind)| (set, *kind, Role::Index));
            for (set, kind, role) in
                indices.chain([(&declared.domain, declared.kind, Role::Domain)])
            {
                if kind == Kind::Symbol && seen.insert((identity(set), role as u8)) {
                    set.iter().for_each(|it| roles[it as usize] = role.max(roles[it as usize]));
                }
            }
        }
        roles
    }

    /// Adds each slip in a group, which has its surest symbols first, with the symbol that was meant.
    fn search(&self, group: &[(usize, Role)], pairs: &mut usize, found: &mut Vec<(usize, usize)>) {
        if group.last().is_none_or(|&(_, role)| role == Role::Domain) {
            return;
        }
        let texts: Vec<String> = group
            .iter()
            .map(|&(symbol, _)| unpadded(&folded(self.problem.symbol(symbol as i64))))
            .collect();
        let sure = group.partition_point(|&(_, role)| role != Role::Loose);
        let mut firsts = FxHashMap::default();
        for (&(symbol, role), text) in group.iter().zip(&texts) {
            let (first, first_role) =
                *firsts.entry(text.replace('_', "")).or_insert((symbol, role));
            if first != symbol && (role == Role::Loose || role < first_role) {
                found.push((symbol, first));
            } else if role == Role::Loose && sure <= *pairs {
                *pairs -= sure;
                let near = group[..sure]
                    .iter()
                    .zip(&texts)
                    .filter_map(|(&(other, role), meant)| Some((slips(text, meant, role)?, other)));
                found.extend(near.min().map(|(_, meant)| (symbol, meant)));
            }
        }
    }
}

/// How many slips turn one text into the other, if they are few enough to be an accident.
fn slips(text: &str, meant: &str, role: Role) -> Option<usize> {
    if text.len().max(meant.len()) > LONGEST {
        return None;
    }
    let letters = |text: &str| text.chars().filter(|c| c.is_alphabetic()).count();
    let (fewest, most) = (letters(text).min(letters(meant)), letters(text).max(letters(meant)));
    // `room7` is not `room1` mistyped, nor `room_b` `room_a`, nor `S9` `T9`.
    if most < 3 || words(text).eq(words(meant)) {
        return None;
    }
    // Two slips would turn `sunday` into `monday`.
    let allowed = if role == Role::Domain && most > 8 { 2 } else { 1 };
    let is_shortened =
        role == Role::Domain && fewest >= 3 && (text.starts_with(meant) || meant.starts_with(text));
    let distance = strsim::osa_distance(text, meant);
    (distance <= allowed || is_shortened).then_some(distance)
}

/// The words of a folded text, without the digits and lone letters that number things.
fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| c == '_' || c.is_numeric()).filter(|word| word.chars().nth(1).is_some())
}

/// The text without leading zeros in its numbers, which spreadsheets add and drop.
fn unpadded(text: &str) -> String {
    let (mut kept, mut rest) = (String::new(), text.chars().peekable());
    while let Some(c) = rest.next() {
        let is_leading = c == '0' && !kept.ends_with(|c: char| c.is_ascii_digit());
        if !(is_leading && rest.peek().is_some_and(char::is_ascii_digit)) {
            kept.push(c);
        }
    }
    kept
}
