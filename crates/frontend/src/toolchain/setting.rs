//! A part of the build's configuration that a tool is given.

use std::path::PathBuf;
use std::sync::Arc;

use serde::Serialize;
use serde_json::Value;

use crate::settings::config_script::ConfigScript;

/// A script is run only for what its text does not give.
#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum Setting {
    Read(Value),
    /// What the script has under one of `keys`, or with none, all that it exports.
    Run {
        file: PathBuf,
        keys: &'static [&'static str],
    },
}

impl Setting {
    /// What the first of `configs` that has one of `keys` gives it.
    pub(super) fn find(
        configs: &[Arc<ConfigScript>],
        keys: &'static [&'static str],
    ) -> Option<Self> {
        let (config, setting) =
            configs.iter().find_map(|config| Some((config, config.find(keys)?)))?;
        Some(
            setting
                .value
                .to_json()
                .map_or_else(|| Self::Run { file: config.file.clone(), keys }, Self::Read),
        )
    }
}
