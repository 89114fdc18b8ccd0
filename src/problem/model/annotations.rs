//! What a FlatZinc file says of its problem besides the constraints.

use super::VarId;

#[derive(Clone, Debug, Default)]
pub(crate) struct Annotations {
    /// The search that the file asks for.
    pub(crate) plan: Vec<Phase>,
    pub(crate) restart: Restart,
    /// Values that a solution is expected to have.
    pub(crate) warm_start: Vec<(VarId, i64)>,
    /// How many of the declarations, from the first, are printed.
    pub(crate) outputs: usize,
    /// Variables whose values follow from the others', so that nothing is gained by splitting them.
    pub(crate) derived: Vec<VarId>,
    /// The sides that were declared without a bound.
    pub(crate) unbounded: OpenSides,
    /// Those of them that no rule bounds either, and so were cut short.
    pub(crate) clamped: OpenSides,
}

impl Annotations {
    /// The variables that the search annotations name.
    pub(crate) fn variables_mut(&mut self) -> impl Iterator<Item = &mut VarId> {
        let planned = self.plan.iter_mut().flat_map(|phase| &mut phase.variables);
        planned.chain(self.warm_start.iter_mut().map(|pair| &mut pair.0))
    }
}

/// After how many failures a search starts again. Each has MiniZinc's name and scale.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Restart {
    #[default]
    Never,
    Constant(u64),
    Linear(u64),
    Luby(u64),
    /// The factor by which each run grows, and the first.
    Geometric(f64, u64),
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

impl ValueChoice {
    /// Whether it may single out a value between the bounds.
    pub(crate) fn splits_inside(self) -> bool {
        matches!(self, Self::In(pick) | Self::Out(pick) if !matches!(pick, Pick::Min | Pick::Max))
    }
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
