//! What a FlatZinc file says of its problem besides the constraints.

use super::VarId;

#[derive(Clone, Debug, Default)]
pub(crate) struct Annotations {
    /// The search that the file asks for.
    pub(crate) plan: Vec<Phase>,
    /// How many of the declarations, from the first, are printed.
    pub(crate) outputs: usize,
    /// Variables whose values follow from the others', so that nothing is gained by splitting them.
    pub(crate) derived: Vec<VarId>,
    /// The sides that were declared without a bound.
    pub(crate) unbounded: OpenSides,
    /// Those of them that no rule bounds either, and so were cut short.
    pub(crate) clamped: OpenSides,
}

/// Variables, each with whether it is open below and above.
pub(crate) type OpenSides = Vec<(VarId, [bool; 2])>;

/// These variables are all given values before the next phase starts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Phase {
    pub(crate) variables: Vec<VarId>,
    pub(crate) variable_choice: VariableChoice,
    pub(crate) value_choice: ValueChoice,
}

/// They have MiniZinc's names. A tie goes to the first in the list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum VariableChoice {
    InputOrder,
    FirstFail,
    AntiFirstFail,
    Smallest,
    Largest,
    Occurrence,
    MostConstrained,
    MaxRegret,
    DomWDeg,
    Random,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ValueChoice {
    /// Tries a value, and then the rest.
    In(Pick),
    /// Tries the rest, and then the value.
    Out(Pick),
    /// Tries each value in rising order, before it looks at another variable.
    Each,
    Split,
    ReverseSplit,
    RandomSplit,
    /// Tries the first run of values, or the lower half if there is only one.
    Interval,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pick {
    Min,
    Max,
    /// The nearest to the mean of the bounds.
    Middle,
    Median,
    Random,
}
