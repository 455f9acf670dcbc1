//! The package managers that publish, and how they differ.

use std::{env, fmt};

use serde_json::{Map, Value};
use stylescope_project::View;
use stylescope_project::package::{Manager, Package};

/// The fields that pnpm and Yarn 2 or later take from `publishConfig`, of those that lead to a
/// stylesheet. No packer takes `style` or `sass` from there.
const OVERRIDDEN_FIELDS: [&str; 3] = ["main", "exports", "imports"];

/// The first pnpm that applies the ignore files of the workspace to its packages.
const PNPM_WITH_WORKSPACE_IGNORES: u32 = 11;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Packer {
    Npm,
    Pnpm {
        major: Option<u32>,
    },
    YarnClassic,
    /// Yarn 2 or later.
    Yarn,
}

impl Packer {
    /// The one that is publishing the package at the root of `view` right now, else the one that
    /// its project uses. Nothing, if there is no sign of any of them.
    pub(crate) fn of(view: &View) -> Option<Self> {
        let is_publishing = env::var("npm_lifecycle_event")
            .is_ok_and(|script| ["prepublishOnly", "prepack"].contains(&script.as_str()));
        let publisher = env::var("npm_config_user_agent").ok().filter(|_| is_publishing);
        let manager = match publisher {
            Some(agent) => Manager::parse(&agent.replacen('/', "@", 1)),
            None => Package::at(view, view.root())?.manager(view)?.0,
        };
        match (manager.name.as_str(), manager.major) {
            ("npm", _) => Some(Self::Npm),
            ("pnpm", major) => Some(Self::Pnpm { major }),
            ("yarn", Some(1)) => Some(Self::YarnClassic),
            ("yarn", _) => Some(Self::Yarn),
            _ => None,
        }
    }

    pub(super) fn program(self) -> &'static str {
        match self {
            Self::Npm => "npm",
            Self::Pnpm { .. } => "pnpm",
            Self::YarnClassic | Self::Yarn => "yarn",
        }
    }

    /// The scripts that its `publish` runs before it packs, in order.
    pub(super) fn scripts_before_packing(self) -> &'static [&'static str] {
        match self {
            Self::Npm => &["prepublishOnly"],
            Self::Pnpm { .. } => &["prepublishOnly", "prepublish"],
            Self::YarnClassic => &["prepublish", "prepare", "prepublishOnly"],
            Self::Yarn => &["prepublish"],
        }
    }

    /// The scripts that can build files into a release.
    pub(crate) fn building_scripts(self) -> impl Iterator<Item = &'static str> {
        let of_pack: &[&str] = match self {
            Self::Npm | Self::Pnpm { .. } => &["prepack", "prepare"],
            Self::YarnClassic | Self::Yarn => &["prepack"],
        };
        of_pack.iter().chain(self.scripts_before_packing()).copied()
    }

    /// Whether it applies `publishConfig`, and writes versions for `workspace:` and `catalog:` ranges.
    pub(crate) fn rewrites_manifest(self) -> bool {
        matches!(self, Self::Pnpm { .. } | Self::Yarn)
    }

    /// Whether the ignore files between the workspace's root and the package apply.
    pub(super) fn reads_workspace_ignores(self, package: &View) -> bool {
        match self {
            Self::Npm => true,
            Self::Pnpm { major } => {
                major.is_none_or(|major| major >= PNPM_WITH_WORKSPACE_IGNORES)
                    && !package.is_file(".npmignore")
            }
            Self::YarnClassic | Self::Yarn => false,
        }
    }

    /// Whether it can put a dependency into the tarball. pnpm follows no link to one.
    pub(super) fn bundles(self, package: &View, name: &str) -> bool {
        let folder = package.absolute("node_modules").join(name);
        match self {
            Self::Npm | Self::YarnClassic => true,
            Self::Pnpm { .. } => package.real_path(&folder) == folder,
            Self::Yarn => false,
        }
    }

    /// Changes a manifest so that npm packs what this packer would.
    pub(super) fn translate(self, fields: &mut Map<String, Value>) {
        if self.rewrites_manifest() {
            for field in OVERRIDDEN_FIELDS {
                if let Some(value) = fields.get("publishConfig").and_then(|it| it.get(field)) {
                    fields.insert(field.to_owned(), value.clone());
                }
            }
        }
        // To Yarn, `scss/*` is the files of that folder. To npm it is its subfolders too.
        if let (Self::Yarn, Some(Value::Array(files))) = (self, fields.get_mut("files")) {
            let is_shallow = |it: &Value| {
                it.as_str().is_some_and(|it| {
                    it.ends_with("/*") && !it.starts_with('!') && !it.contains("**")
                })
            };
            let (shallow, others): (Vec<_>, Vec<_>) = files.drain(..).partition(is_shallow);
            let mut shallow: Vec<&str> = shallow.iter().filter_map(Value::as_str).collect();
            shallow.sort_by_key(|pattern| pattern.matches('/').count());
            let pairs = shallow.iter().flat_map(|it| [(*it).to_owned(), format!("!{it}/*")]);
            *files = pairs.map(Value::from).chain(others).collect();
        }
    }
}

impl fmt::Display for Packer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Npm => "npm",
            Self::Pnpm { .. } => "pnpm",
            Self::YarnClassic => "Yarn 1",
            Self::Yarn => "Yarn",
        })
    }
}
