//! What `cargo metadata` says of the workspace.

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::Value;
use xshell::{Shell, cmd};

pub(crate) fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask lies in the workspace")
}

/// A member of the workspace.
pub(crate) struct Package(Value);

fn metadata(shell: &Shell) -> Result<Value> {
    Ok(serde_json::from_str(&cmd!(shell, "cargo metadata --format-version 1 --no-deps").read()?)?)
}

/// The folder that cargo builds in.
pub(crate) fn target(shell: &Shell) -> Result<PathBuf> {
    Ok(serde_json::from_value(metadata(shell)?["target_directory"].take())?)
}

pub(crate) fn packages(shell: &Shell) -> Result<Vec<Package>> {
    Ok(items(&metadata(shell)?["packages"]).cloned().map(Package).collect())
}

pub(crate) fn published(shell: &Shell) -> Result<Vec<Package>> {
    Ok(packages(shell)?.into_iter().filter(Package::is_published).collect())
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

impl Package {
    pub(crate) fn name(&self) -> &str {
        self.text("name")
    }

    /// A key of `[package]`, with `_` for `-`. It is empty if not set.
    pub(crate) fn text(&self, key: &str) -> &str {
        self.0[key].as_str().unwrap_or_default()
    }

    pub(crate) fn has(&self, key: &str) -> bool {
        !self.text(key).is_empty() || items(&self.0[key]).next().is_some()
    }

    pub(crate) fn is_published(&self) -> bool {
        self.0["publish"].as_array().is_none_or(|registries| !registries.is_empty())
    }

    /// All but `default`.
    pub(crate) fn features(&self) -> impl Iterator<Item = &str> {
        let features = self.0["features"].as_object().into_iter().flatten();
        features.map(|(name, _)| name.as_str()).filter(|&name| name != "default")
    }

    /// All but those of its tests and examples.
    pub(crate) fn dependencies(&self) -> impl Iterator<Item = &str> {
        let needed =
            items(&self.0["dependencies"]).filter(|dependency| dependency["kind"] != "dev");
        needed.filter_map(|dependency| dependency["name"].as_str())
    }

    /// Those that `cargo test` does not run.
    pub(crate) fn untested_examples(&self) -> impl Iterator<Item = &str> {
        let is_untested =
            |target: &&Value| target["kind"][0] == "example" && target["test"] != true;
        items(&self.0["targets"]).filter(is_untested).filter_map(|target| target["name"].as_str())
    }
}
