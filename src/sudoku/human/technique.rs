//! The techniques, and the difficulty that each stands for.

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Difficulty {
    Easy,
    Medium,
    Hard,
    Expert,
}

impl Difficulty {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Easy => "easy",
            Self::Medium => "medium",
            Self::Hard => "hard",
            Self::Expert => "expert",
        }
    }
}

/// From the easiest to the hardest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Technique {
    HiddenSingle,
    NakedSingle,
    LockedCandidates,
    NakedPair,
    HiddenPair,
    NakedTriple,
    HiddenTriple,
    XWing,
    Swordfish,
    Jellyfish,
    XyWing,
    XyzWing,
    Guessing,
}

impl Technique {
    pub(super) const ALL: [Self; 13] = [
        Self::HiddenSingle,
        Self::NakedSingle,
        Self::LockedCandidates,
        Self::NakedPair,
        Self::HiddenPair,
        Self::NakedTriple,
        Self::HiddenTriple,
        Self::XWing,
        Self::Swordfish,
        Self::Jellyfish,
        Self::XyWing,
        Self::XyzWing,
        Self::Guessing,
    ];

    pub(crate) fn difficulty(self) -> Difficulty {
        match self {
            _ if self <= Self::NakedSingle => Difficulty::Easy,
            _ if self <= Self::HiddenTriple => Difficulty::Medium,
            _ if self <= Self::XyzWing => Difficulty::Hard,
            _ => Difficulty::Expert,
        }
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::HiddenSingle => "hidden single",
            Self::NakedSingle => "naked single",
            Self::LockedCandidates => "locked candidates",
            Self::NakedPair => "naked pair",
            Self::HiddenPair => "hidden pair",
            Self::NakedTriple => "naked triple",
            Self::HiddenTriple => "hidden triple",
            Self::XWing => "X-wing",
            Self::Swordfish => "swordfish",
            Self::Jellyfish => "jellyfish",
            Self::XyWing => "XY-wing",
            Self::XyzWing => "XYZ-wing",
            Self::Guessing => "guessing",
        }
    }
}
