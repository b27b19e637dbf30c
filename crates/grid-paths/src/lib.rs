//! Routes on grids.
