//! What an expression stands for while a model is unrolled. Lists and arrays are shared, never copied.

use std::cell::OnceCell;
use std::rc::Rc;
use std::sync::Arc;

use super::data;
use super::term::Term;
use super::unroll::Closure;
use crate::problem::model::{Declaration, Expr, Kind, Set, Unit, VarId};

#[derive(Clone)]
pub(super) enum Value {
    One(Expr),
    /// So many steps of a unit.
    Measure(Expr, Unit),
    Set(Set, Kind),
    List(Rc<List>),
    /// The part of an array that is left once `level` indices are chosen.
    Array {
        array: Rc<Array>,
        level: u32,
        first: VarId,
    },
    /// These four stay as they are only where they are named, indexed, repeated over or passed on.
    Table(Rc<data::Table>),
    Row(Rc<data::Table>, usize),
    /// A row and a column. It is not yet read, so it may be blank or hold several values.
    Cell(Rc<data::Table>, usize, usize),
    Function(Rc<Closure>),
}

pub(super) struct List {
    pub(super) items: Vec<Value>,
    pub(super) index: (Set, Kind),
    pub(super) keying: Keying,
    /// Levels of lists, this one included.
    pub(super) depth: usize,
    /// The length of the list once flattened, which sharing can make far greater than its memory.
    leaves: u64,
    pub(super) grid: OnceCell<Option<Grid>>,
    /// The items as a set, if they are constants of one kind.
    pub(super) members: OnceCell<Option<(Set, Kind)>>,
    pub(super) table: OnceCell<Option<Table>>,
    /// If variables chose it, the condition that they are in range.
    pub(super) exists: OnceCell<Expr>,
}

/// Where a list has its index from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Keying {
    /// It only counts the items from 1.
    Places,
    Keys,
    /// A JSON object, whose keys other languages would run over.
    Object,
}

pub(super) struct Array {
    dimensions: Vec<(Set, Kind)>,
    /// The number of variables in a part at each level.
    sizes: Vec<u64>,
    pub(super) kind: Kind,
    pub(super) grid: OnceCell<Option<Grid>>,
}

/// A rectangular list or array laid out by rows, to be shared by all that index it with variables.
#[derive(Clone)]
pub(super) struct Grid {
    pub(super) dimensions: Vec<(Set, Kind)>,
    pub(super) items: Arc<[Expr]>,
    pub(super) kind: Kind,
}

/// Constant rows, end to end, and the kind of each column.
pub(super) struct Table {
    pub(super) kinds: Vec<Kind>,
    pub(super) rows: Arc<[i64]>,
    /// The keys that every row has.
    pub(super) keys: Option<(Set, Kind)>,
    /// The symbols in each column.
    pub(super) symbols: Vec<Set>,
}

impl Value {
    /// A list that is indexed from 1.
    pub(super) fn list(items: Vec<Self>) -> Self {
        let index = (Set::Range(1, items.len() as i64), Kind::Integer);
        Self::indexed(items, index, Keying::Places)
    }

    pub(super) fn indexed(items: Vec<Self>, index: (Set, Kind), keying: Keying) -> Self {
        let depth = 1 + items.iter().map(Self::depth).max().unwrap_or(0);
        let leaves = items.iter().fold(0, |sum: u64, item| sum.saturating_add(item.leaves()));
        let (grid, members, table, exists) = Default::default();
        Self::List(Rc::new(List {
            items,
            index,
            keying,
            depth,
            leaves,
            grid,
            members,
            table,
            exists,
        }))
    }

    pub(super) fn declared(declaration: &Declaration) -> Self {
        let first = declaration.variables().start;
        if declaration.dimensions.is_empty() {
            return Term { expr: Expr::Var(first), kind: declaration.kind }.into();
        }
        let dimensions = declaration.dimensions.clone();
        let mut sizes = vec![1u64; dimensions.len() + 1];
        for (level, (set, _)) in dimensions.iter().enumerate().rev() {
            sizes[level] = sizes[level + 1].saturating_mul(set.len());
        }
        let array = Array { dimensions, sizes, kind: declaration.kind, grid: OnceCell::new() };
        Self::Array { array: Rc::new(array), level: 0, first }
    }

    pub(super) fn depth(&self) -> usize {
        match self {
            Self::Set(..) | Self::Table(_) => 1,
            Self::List(list) => list.depth,
            Self::Array { array, level, .. } => array.dimensions.len() - *level as usize,
            _ => 0,
        }
    }

    pub(super) fn leaves(&self) -> u64 {
        match self {
            Self::Table(table) => table.len() as u64,
            Self::Set(set, _) => set.len(),
            Self::List(list) => list.leaves,
            Self::Array { array, level, .. } => array.sizes[*level as usize],
            _ => 1,
        }
    }

    /// What it is indexed by, unless it is a single value.
    pub(super) fn index(&self) -> Option<(Set, Kind)> {
        match self {
            Self::Table(table) => Some((table.keys().set.clone(), table.keys().kind)),
            Self::Set(set, _) => {
                Some((Set::Range(1, set.len().try_into().unwrap_or(i64::MAX)), Kind::Integer))
            }
            Self::List(list) => Some(list.index.clone()),
            Self::Array { array, level, .. } => Some(array.dimensions[*level as usize].clone()),
            _ => None,
        }
    }

    pub(super) fn keying(&self) -> Keying {
        match self {
            Self::List(list) => list.keying,
            Self::Array { .. } => Keying::Keys,
            _ => Keying::Places,
        }
    }

    /// What it is indexed by, if that says more than the order of its items.
    pub(super) fn keys(&self) -> Option<(Set, Kind)> {
        self.index().filter(|_| self.keying() != Keying::Places)
    }

    /// The length of the first dimension, unless it is a single value.
    pub(super) fn len(&self) -> Option<u64> {
        match self {
            Self::Table(table) => Some(table.len() as u64),
            Self::Set(set, _) => Some(set.len()),
            Self::List(list) => Some(list.items.len() as u64),
            Self::Array { array, level, .. } => Some(array.dimensions[*level as usize].0.len()),
            _ => None,
        }
    }

    /// The item at a place below the length. A single value is its own item.
    pub(super) fn item(&self, place: u64) -> std::borrow::Cow<'_, Self> {
        use std::borrow::Cow::{Borrowed, Owned};
        match self {
            Self::Table(table) => Owned(Self::Row(table.clone(), place as usize)),
            Self::Set(set, kind) => Owned(Term::of(set.nth(place), *kind).into()),
            Self::List(list) => Borrowed(&list.items[place as usize]),
            Self::Array { array, level, first } => {
                let level = level + 1;
                let first = first + (place * array.sizes[level as usize]) as usize;
                Owned(if level as usize == array.dimensions.len() {
                    Term { expr: Expr::Var(first), kind: array.kind }.into()
                } else {
                    Self::Array { array: array.clone(), level, first }
                })
            }
            _ => Borrowed(self),
        }
    }

    pub(super) fn constant(&self) -> Option<(i64, Kind)> {
        match self {
            Self::One(Expr::Const(value, kind)) => Some((*value, *kind)),
            Self::Measure(Expr::Const(value, _), unit) => Some((*value, Kind::Measure(*unit))),
            Self::Row(table, row) => Some((table.keys().set.nth(*row as u64), table.keys().kind)),
            _ => None,
        }
    }
}

/// Numbers and Booleans mix; symbols go only with symbols, and steps only with the same steps.
pub(super) fn are_comparable(one: Kind, other: Kind) -> bool {
    (one == Kind::Symbol) == (other == Kind::Symbol) && one.unit() == other.unit()
}

/// The kind that holds both.
pub(super) fn common_kind(one: Kind, other: Kind) -> Option<Kind> {
    are_comparable(one, other).then_some(if one == other { one } else { Kind::Integer })
}

pub(super) fn noun(kind: Kind) -> &'static str {
    match kind {
        Kind::Integer => "a number",
        Kind::Measure(unit) => unit.noun(),
        Kind::Boolean => "a Boolean",
        Kind::Symbol => "a symbol",
    }
}
