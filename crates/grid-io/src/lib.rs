//! Files to terrain, and results to files.
