//! Plain data: what a search is asked, with nothing of how it is answered.

pub(crate) mod canonical;
pub(crate) mod capacity;
pub(crate) mod cost;
pub(crate) mod cracks;
pub(crate) mod cube;
pub(crate) mod ends;
pub(crate) mod geodesics;
pub(crate) mod grace;
pub(crate) mod lanes;
pub(crate) mod line;
pub(crate) mod line_of_sight;
pub(crate) mod lipschitz;
pub(crate) mod neighbourhood;
pub(crate) mod octile;
pub(crate) mod offset;
pub(crate) mod outcome;
pub(crate) mod places;
pub(crate) mod problem;
pub(crate) mod region;
pub(crate) mod ruler;
pub(crate) mod slope_cost;
pub(crate) mod slopes;
pub(crate) mod sources;
pub(crate) mod squares;
#[cfg(any(test, feature = "serde"))]
pub(crate) mod stored;
