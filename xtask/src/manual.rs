//! Makes the Rust in the manual into doctests. The commands in it are run by `grid-cli`'s tests.

#![cfg(doctest)]

macro_rules! pages {
    ($($name:ident: $path:literal),* $(,)?) => {
        $(#[doc = include_str!(concat!("../../", $path))] mod $name {})*
    };
}

pages! {
    readme: "README.md",
    recipes: "docs/recipes.md",
    core: "crates/grid-core/README.md",
    field: "crates/grid-field/README.md",
    io: "crates/grid-io/README.md",
    paths: "crates/grid-paths/README.md",
}
