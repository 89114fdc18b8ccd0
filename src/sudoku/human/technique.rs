//! The techniques, and the difficulty that each stands for.

use strum::{Display, EnumMessage, IntoStaticStr, VariantArray};

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Display,
    EnumMessage,
    IntoStaticStr,
    VariantArray,
)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Difficulty {
    /// Singles
    Easy,
    /// Locked candidates, pairs or triples
    Medium,
    /// Fish or wings
    Hard,
    /// Guessing
    Expert,
}

/// From the easiest to the hardest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub(crate) enum Technique {
    HiddenSingle,
    NakedSingle,
    LockedCandidates,
    NakedPair,
    HiddenPair,
    NakedTriple,
    HiddenTriple,
    #[strum(to_string = "X-wing")]
    XWing,
    Swordfish,
    Jellyfish,
    #[strum(to_string = "XY-wing")]
    XyWing,
    #[strum(to_string = "XYZ-wing")]
    XyzWing,
    Guessing,
}

impl Technique {
    pub(crate) fn name(self) -> String {
        <&str>::from(self).replace('_', " ")
    }

    pub(crate) fn difficulty(self) -> Difficulty {
        match self {
            _ if self <= Self::NakedSingle => Difficulty::Easy,
            _ if self <= Self::HiddenTriple => Difficulty::Medium,
            _ if self <= Self::XyzWing => Difficulty::Hard,
            _ => Difficulty::Expert,
        }
    }
}
