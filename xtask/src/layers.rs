//! Which crate may depend on which, and which file may import which.

use anyhow::{Result, ensure};
use xshell::Shell;

use crate::imports::{self, Imports};
use crate::workspace;

/// Each published crate, and what it may use of the others and of [`CONFINED`].
const LAYERS: [(&str, &[&str]); 6] = [
    ("grid-core", &[]),
    ("grid-field", &["grid-core"]),
    ("grid-paths", &["grid-core", "grid-field", "petgraph"]),
    ("grid-io", &["grid-core", "rusqlite"]),
    ("grid-job", &["grid-core", "grid-field", "grid-paths", "grid-io"]),
    ("grid-cli", &["grid-core", "grid-paths", "grid-io", "grid-job", "clap"]),
];

/// The modules of `grid-paths`, from the bottom up. A file is in the last that it lies in.
const SEARCH_LAYERS: [&str; 9] = [
    "collections",
    "model",
    "bitboard",
    "graph",
    "index",
    "search",
    "search::select",
    "solve",
    "query",
];

/// Libraries that belong to one layer, so that users of the others never build them.
const CONFINED: [&str; 3] = ["clap", "petgraph", "rusqlite"];

pub(crate) fn check(shell: &Shell) -> Result<()> {
    let packages = workspace::packages(shell)?;
    let members = Vec::from_iter(packages.iter().map(|package| package.name()));
    let published = packages.iter().filter(|package| package.is_published());
    let faults =
        published.flat_map(|package| faults(package.name(), package.dependencies(), &members));
    let mut faults = Vec::from_iter(faults);
    let roots = LAYERS.iter().map(|(name, _)| format!("crates/{name}/src"));
    for root in roots.chain(["python/src".into(), "python/gridpaths".into()]) {
        let imports = imports::under(&workspace::root().join(&root))?;
        let circles = imports::in_circles(&imports).into_iter();
        faults.extend(circles.map(|imports| format!("{root} has a circle of imports: {imports}")));
        if root.contains("grid-paths") {
            faults.extend(upward_imports(&imports));
        }
    }
    ensure!(faults.is_empty(), "{}\nThe layers are in {}.", faults.join("\n"), file!());
    Ok(())
}

/// Every import in `grid-paths` that reaches up a layer.
fn upward_imports(imports: &Imports) -> Vec<String> {
    let layer_of = |name: &[String]| {
        let path = name.join("::") + "::";
        SEARCH_LAYERS.iter().rposition(|layer| path.starts_with(&format!("{layer}::")))
    };
    let mut faults = Vec::new();
    for (name, imported) in imports.iter().filter(|(name, _)| !name.is_empty()) {
        let (own, name) = (layer_of(name), name.join("::"));
        faults.extend(own.is_none().then(|| format!("{name} is in no layer")));
        let above = imported.iter().filter(|other| layer_of(other) > own);
        faults.extend(above.map(|other| format!("{name} must not import {}", other.join("::"))));
    }
    faults
}

fn faults<'a>(
    name: &str,
    dependencies: impl IntoIterator<Item = &'a str>,
    members: &[&str],
) -> Vec<String> {
    let Some((_, allowed)) = LAYERS.iter().find(|(layer, _)| *layer == name) else {
        return vec![format!("{name} is in no layer")];
    };
    let is_forbidden = |other: &&str| {
        (members.contains(other) || CONFINED.contains(other)) && !allowed.contains(other)
    };
    dependencies
        .into_iter()
        .filter(is_forbidden)
        .map(|other| format!("{name} must not depend on {other}"))
        .collect()
}

#[test]
fn reaching_across_the_layers_is_a_fault() {
    let members = LAYERS.map(|(name, _)| name);
    assert_eq!(faults("grid-field", ["grid-core", "rayon"], &members), [""; 0]);
    assert_eq!(
        faults("grid-io", ["grid-paths"], &members),
        ["grid-io must not depend on grid-paths"]
    );
    assert_eq!(
        faults("grid-core", ["petgraph"], &members),
        ["grid-core must not depend on petgraph"]
    );
    assert_eq!(faults("grid-new", [], &members), ["grid-new is in no layer"]);
}

#[test]
fn reaching_up_in_the_search_core_is_a_fault() {
    let name = |path: &str| Vec::from_iter(path.split("::").map(String::from));
    let faults = |from, to| upward_imports(&[(name(from), [name(to)].into())].into());
    assert_eq!(faults("search::select", "search::astar"), [""; 0]);
    assert_eq!(
        faults("search::astar", "search::select"),
        ["search::astar must not import search::select"]
    );
}
