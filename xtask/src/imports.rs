//! Which file imports which, in a crate or in the Python package.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::Result;

/// A module's path from its root.
pub(crate) type Name = Vec<String>;

/// The modules that each module imports from.
pub(crate) type Imports = BTreeMap<Name, BTreeSet<Name>>;

/// What one file's import statements name.
#[derive(Default)]
struct Statements {
    /// The paths that it uses.
    used: Vec<Name>,
    /// The paths that it only passes on, which count for whoever imports them from it.
    exported: Vec<Name>,
}

/// Those of the Rust or Python files under `root`, tests aside.
pub(crate) fn under(root: &Path) -> Result<Imports> {
    let mut files = BTreeMap::new();
    read(root, &[], &mut files)?;
    Ok(resolved(&files))
}

fn read(folder: &Path, parents: &[String], files: &mut BTreeMap<Name, Statements>) -> Result<()> {
    for entry in folder.read_dir()? {
        let file = entry?.path();
        let name = match &*file.file_stem().unwrap_or_default().to_string_lossy() {
            "tests" | "__pycache__" => continue,
            "lib" | "main" | "mod" | "__init__" => parents.to_vec(),
            stem => [parents, &[stem.into()]].concat(),
        };
        let source = || std::fs::read_to_string(&file);
        match file.extension().and_then(|extension| extension.to_str()) {
            None if file.is_dir() => read(&file, &name, files)?,
            Some("rs") => drop(files.insert(name.clone(), of_rust(&name, &source()?))),
            Some("py" | "pyi") => drop(files.insert(name, of_python(parents, &source()?))),
            _ => {}
        }
    }
    Ok(())
}

/// rustfmt starts top-level `use` lines at the margin, so an inline test module's are left out.
fn of_rust(module: &[String], source: &str) -> Statements {
    let paths = |start: &str| {
        let text = format!("\n{source}");
        let trees = text.split(start).skip(1).filter_map(|rest| rest.split(';').next());
        Vec::from_iter(trees.flat_map(|tree| {
            let (prefix, items) = tree.split_once('{').unwrap_or(("", tree));
            let items = items.split([',', '}']).filter_map(|item| item.split_whitespace().next());
            items.map(move |item| absolute(module, &format!("{prefix}{item}")))
        }))
    };
    let exported = ["\npub use ", "\npub(crate) use ", "\npub(super) use "].map(paths).concat();
    Statements { used: paths("\nuse "), exported }
}

/// Another crate's path comes out as one that no module has.
fn absolute(module: &[String], path: &str) -> Name {
    let mut whole = module.to_vec();
    for part in path.split("::") {
        match part {
            "crate" => whole.clear(),
            "super" => drop(whole.pop()),
            "self" => {}
            _ => whole.push(part.into()),
        }
    }
    whole
}

/// Relative imports, those inside functions too.
fn of_python(package: &[String], source: &str) -> Statements {
    let mut used = Vec::new();
    for line in source.lines().filter_map(|line| line.trim().strip_prefix("from .")) {
        let Some((from, names)) = line.split_once(" import ") else { continue };
        let (from, up) =
            (from.trim_start_matches('.'), from.len() - from.trim_start_matches('.').len());
        let base = &package[..package.len().saturating_sub(up)];
        let modules = if from.is_empty() { Vec::from_iter(names.split(", ")) } else { vec![from] };
        used.extend(modules.iter().map(|it| absolute(base, &it.replace('.', "::"))));
    }
    Statements { used, exported: Vec::new() }
}

fn resolved(files: &BTreeMap<Name, Statements>) -> Imports {
    let imports_of = |(name, statements): (&Name, &Statements)| {
        let homes = statements.used.iter().filter_map(|path| home(path, files));
        (name.clone(), homes.filter(|home| home != name).collect())
    };
    files.iter().map(imports_of).collect()
}

/// The module that defines what `path` names, through any re-exports.
fn home(path: &[String], files: &BTreeMap<Name, Statements>) -> Option<Name> {
    let depth = (0..=path.len()).rfind(|&depth| files.contains_key(&path[..depth]))?;
    let exported = &files[&path[..depth]].exported;
    match exported.iter().find(|export| export.last() == path.get(depth) && *export != path) {
        Some(export) => home(export, files).filter(|home| home[..] != path[..depth]),
        None => Some(path[..depth].to_vec()),
    }
}

/// The modules that lie in or between circles of imports.
pub(crate) fn in_circles(imports: &Imports) -> Vec<String> {
    let mut left = imports.clone();
    // A module is in no circle if it imports none that is left, or none that is left imports it.
    while let Some(name) = left.keys().find(|&name| {
        left[name].iter().all(|other| !left.contains_key(other))
            || left.values().all(|imported| !imported.contains(name))
    }) {
        left.remove(&name.clone());
    }
    let describe = |(name, imported): (&Name, &BTreeSet<Name>)| {
        let others = imported.iter().filter(|&it| left.contains_key(it)).map(|it| it.join("::"));
        format!("{} → {}", name.join("::"), Vec::from_iter(others).join(", "))
    };
    left.iter().map(describe).collect()
}

#[test]
fn a_circle_is_found_through_a_re_export() {
    let circles = |of_b: &str| {
        let sources =
            [("", "pub use a::A;"), ("a", "use std::fmt;\nuse super::b::{self, B};"), ("b", of_b)];
        let file = |(name, source): (&str, &str)| {
            let name = Vec::from_iter(name.split_terminator("::").map(String::from));
            (name.clone(), of_rust(&name, source))
        };
        in_circles(&resolved(&sources.into_iter().map(file).collect()))
    };
    assert_eq!(circles("use std::io;"), [""; 0]);
    assert_eq!(circles("use crate::A;"), ["a → b", "b → a"]);
}

#[test]
fn pythons_imports_are_relative_to_its_package() {
    let source = "from .. import _native, _map\ndef f():\n    from .tiling import Box\nimport os";
    let used = of_python(&["_dask".into()], source).used;
    assert_eq!(
        Vec::from_iter(used.iter().map(|it| it.join("."))),
        ["_native", "_map", "_dask.tiling"]
    );
}
