//! Files in and out, through the public API.
#![cfg(all(
    feature = "image",
    feature = "movingai",
    feature = "npy",
    feature = "ros",
    feature = "text"
))]
#![allow(clippy::unwrap_used, reason = "in a test, a panic is a failure")]

mod binary;
mod map;
mod ros;
mod side;
mod support;
mod text;
