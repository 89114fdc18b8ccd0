//! The rules as a graph of nodes, which never changes during a search.
//!
//! A node is a number, which may be [`UNDEFINED`], or a condition, whose value is its violation: 0 if it
//! holds, and otherwise the greater the further it is from holding. The variables are the first nodes,
//! and each other node comes after its operands.

use std::sync::Arc;

use crate::base::Buckets;
use crate::problem::model::{Automaton, Comparison, Ranges, Set};

pub(super) type NodeId = usize;

/// Also the value of a variable that has none yet.
pub(super) const UNDEFINED: i64 = i64::MIN;

#[derive(Debug)]
pub(super) enum Op {
    Var,
    Const(i64),
    Sum(i64),
    Times,
    Div,
    Mod,
    Abs,
    Min,
    Max,
    /// The operands are the indices, and then the items that can change.
    Element(Box<(Vec<Set>, Arc<[NodeId]>)>),
    If,
    /// 1 if a condition holds. Read as a violation, that is the condition's negation.
    Truth,
    /// `undefined` is the violation when an operand is; symbols are not `is_graded`.
    Compare {
        comparison: Comparison,
        undefined: i64,
        is_graded: bool,
    },
    In {
        values: Box<Ranges>,
        undefined: i64,
        is_graded: bool,
    },
    All,
    Any,
    /// With the number of its tally.
    AllDifferent(usize),
    /// A rule that is graded afresh from all its operands.
    Whole(Box<Whole>),
}

#[derive(Debug)]
pub(super) enum Whole {
    Table(Arc<[i64]>),
    /// With whether nodes may be left out.
    Circuit(Set, bool),
    Inverse(Set, Set),
    /// The operands are the starts, the durations, the demands and the capacity.
    Cumulative,
    /// With the length of the first list.
    LexLess(usize),
    Regular(Arc<Automaton>),
    /// The operands are the items, and then a count for each of these values.
    Cardinality(Vec<i64>),
}

/// One end of an edge. The factor is the operand's coefficient in a sum.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Link {
    pub(super) node: NodeId,
    pub(super) factor: i64,
}

#[derive(Debug)]
pub(super) struct Node {
    pub(super) op: Op,
    /// Whether it depends on no variable.
    pub(super) is_fixed: bool,
    /// The check whose violation this is.
    pub(super) check: Option<u32>,
}

/// What must hold in a solution.
#[derive(Clone, Copy, Debug)]
pub(super) struct Check {
    pub(super) node: NodeId,
    /// The hard rule's place in the problem, or `None` for the demand on the cost.
    pub(super) rule: Option<usize>,
}

#[derive(Debug)]
pub(super) struct Graph {
    pub(super) variables: usize,
    pub(super) nodes: Vec<Node>,
    pub(super) operands: Buckets<Link>,
    pub(super) parents: Buckets<Link>,
    /// The demand on the cost, if there is one, is the last.
    pub(super) checks: Vec<Check>,
    /// The nodes of the cost and of the most that it may be.
    pub(super) goal: Option<(NodeId, NodeId)>,
    /// For each all-different rule, the bounds of its items if they are close together.
    pub(super) tallies: Vec<Option<(i64, i64)>>,
}
