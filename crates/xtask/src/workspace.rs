//! What Cargo knows about the workspace.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::Result;
use serde::Deserialize;
use xshell::{Shell, cmd};

#[derive(Deserialize)]
pub struct Workspace {
    packages: Vec<Package>,
    pub target_directory: PathBuf,
}

#[derive(Deserialize)]
pub struct Package {
    pub name: String,
    pub version: String,
    pub rust_version: Option<String>,
    /// What each feature turns on.
    pub features: BTreeMap<String, Vec<String>>,
    /// The registries that it may go to, if they are limited.
    publish: Option<Vec<String>>,
}

impl Package {
    /// Whether `feature` is `other`, or turns it on by any route.
    pub fn enables(&self, feature: &str, other: &str) -> bool {
        feature == other || self.features.get(feature).into_iter().flatten().any(|next| self.enables(next, other))
    }
}

impl Workspace {
    pub fn read(sh: &Shell) -> Result<Self> {
        Ok(serde_json::from_str(&cmd!(sh, "cargo metadata --format-version 1 --no-deps").quiet().read()?)?)
    }

    pub fn published(&self) -> impl Iterator<Item = &Package> {
        self.packages.iter().filter(|package| package.publish.is_none())
    }

    /// The arguments that select the published packages.
    pub fn select_published(&self) -> Vec<String> {
        self.published().map(|package| format!("--package={}", package.name)).collect()
    }
}
