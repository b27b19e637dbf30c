//! The program, run as a user runs it: from a shell, in a folder with the sample maps.
#![cfg(unix)]
#![allow(clippy::unwrap_used, reason = "the helpers are test code too")]

mod answers;
mod any_direction;
mod ground;
mod places;
mod process;
mod shell;
mod transcripts;
mod volumes;
