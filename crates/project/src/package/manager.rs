//! Which package manager a project uses.

use std::path::Path;

use super::Package;
use crate::View;

const LOCK_FILES: [(&str, &str); 6] = [
    ("pnpm-lock.yaml", "pnpm"),
    ("pnpm-workspace.yaml", "pnpm"),
    ("yarn.lock", "yarn"),
    ("bun.lock", "bun"),
    ("bun.lockb", "bun"),
    ("package-lock.json", "npm"),
];

/// A package manager.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Manager {
    /// Its command: `npm`, `pnpm`, `yarn` or `bun`.
    pub name: String,
    /// Its major version, where the project shows it.
    pub major: Option<u32>,
}

impl Manager {
    /// Reads `pnpm`, `pnpm@10.2.0` or `pnpm@^10`.
    pub fn parse(text: &str) -> Self {
        let (name, version) = text.split_once('@').unwrap_or((text, ""));
        let mut numbers = version.split(|letter: char| !letter.is_ascii_digit());
        Self { name: name.to_owned(), major: numbers.find_map(|number| number.parse().ok()) }
    }

    /// The one that the manifest in `folder` names.
    fn declared_in(view: &View, folder: &Path) -> Option<Self> {
        let manifest = Package::at(view, folder)?.manifest;
        let for_development = || {
            let named = manifest.map("devEngines")?.get("packageManager")?;
            let first = named.get(0).unwrap_or(named);
            Some(format!("{}@{}", first["name"].as_str()?, first["version"].as_str().unwrap_or("")))
        };
        let text = manifest.text("packageManager").map(str::to_owned).or_else(for_development)?;
        // The name ends up in commands that an answer tells its reader to run.
        Some(Self::parse(&text)).filter(|it| LOCK_FILES.iter().any(|(_, name)| *name == it.name))
    }

    /// The one whose lock file is in `folder`.
    fn locked_in(view: &View, folder: &Path) -> Option<Self> {
        let (file, name) = LOCK_FILES.iter().find(|(file, _)| view.is_file(folder.join(file)))?;
        let is_yarn_1 = *name == "yarn"
            && view.read(folder.join(file)).is_ok_and(|text| text.contains("# yarn lockfile v1"));
        Some(Self { name: (*name).to_owned(), major: is_yarn_1.then_some(1) })
    }
}

impl Package {
    /// The manager that the nearest manifest or lock file names, and the folder of that file.
    pub fn manager(&self, view: &View) -> Option<(Manager, &Path)> {
        let mut folders = self.folder.ancestors().take_while(|it| it.starts_with(view.top()));
        folders.find_map(|folder| {
            Some((
                Manager::declared_in(view, folder).or_else(|| Manager::locked_in(view, folder))?,
                folder,
            ))
        })
    }
}
