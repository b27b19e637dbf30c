//! One module a question. Each takes a [`Setup`](crate::Setup) and a map, asks the libraries, and
//! makes a solution of what they say.

pub(crate) mod arrows;
pub(crate) mod bottleneck;
pub(crate) mod field;
pub(crate) mod info;
mod pairs;
pub(crate) mod planned;
pub(crate) mod route;
pub(crate) mod safest;
pub(crate) mod tradeoff;
pub(crate) mod walk;
