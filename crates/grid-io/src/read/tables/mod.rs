//! Tables of a few columns: costs of classes and of grades, queries, and points.

mod coordinates;
mod cost_table;
mod grades;
pub(crate) mod points;
mod queries;
mod table;

pub use grades::GradeTable;
pub use queries::{Queries, Query};
