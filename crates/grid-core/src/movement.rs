//! The steps that a route may take, and how they are paid for.

/// The steps that a route may take. A step's length is the straight line between two centres.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Moves {
    /// Through the four sides.
    #[default]
    Four,
    /// Also diagonally.
    Eight,
    /// Also as a knight does.
    Sixteen,
    /// In a volume, through the six faces.
    Six,
    /// Also through the edges.
    Eighteen,
    /// Also through the corners.
    TwentySix,
    /// In any direction: a line of [vertices](crate::Vertex) that may go anywhere between the centres of open
    /// cells. Its costs are approximate, and never above those of [`Self::Eight`]. Only a planner's routes and
    /// surfaces can, and they charge by the [mean](Charge::Mean).
    Any,
}

impl Moves {
    /// How many steps there are. The cells that a line in any direction passes through are joined by 8.
    pub const fn count(self) -> usize {
        match self {
            Self::Four => 4,
            Self::Eight | Self::Any => 8,
            Self::Sixteen => 16,
            Self::Six => 6,
            Self::Eighteen => 18,
            Self::TwentySix => 26,
        }
    }

    /// Whether these are the steps of a volume, and not of a flat map.
    #[doc(hidden)]
    pub const fn are_in_volume(self) -> bool {
        matches!(self, Self::Six | Self::Eighteen | Self::TwentySix)
    }
}

/// Which cells a step needs to be open: its *footprint*.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Corners {
    /// Every cell of the step's bounding box, so a route never slips through a diagonal wall.
    #[default]
    Avoid,
    /// Only the step's ends, and the two cells that a knight's step crosses, as in GRASS.
    Cut,
}

/// Which rate a step's length is multiplied by.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Charge {
    /// The rate of the cell entered.
    #[default]
    Enter,
    /// The mean over the step's ends, and the two cells that a knight's step crosses. Unless corners
    /// are [cut](Corners::Cut), no diagonal step then passes a *crack*: a corner at which a barrier that
    /// is over twice as dear as what lies around it is joined only diagonally. A volume has none.
    Mean,
}
