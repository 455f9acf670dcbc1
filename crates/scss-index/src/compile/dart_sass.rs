//! The project's own dart-sass, run in Node.

use std::path::{Path, PathBuf};

use serde::Serialize;
use stylescope_project::View;
use stylescope_project::package::Package;
use stylescope_project::process::{Node, RunError};

use super::job::{Compiler, Load, Output, Run, Sheet};
use super::{CompilerInfo, Engine};
use crate::Resolver;
use crate::resolve::installer_of;

/// In the order in which bundlers prefer them.
const PACKAGES: [&str; 2] = ["sass-embedded", "sass"];

pub(super) struct DartSass {
    package: Package,
    /// A folder from which Node finds the package.
    folder: PathBuf,
}

#[derive(Serialize)]
struct Job<'a> {
    name: &'a str,
    entry: &'a Sheet,
}

impl DartSass {
    /// The dart-sass that builds `entry`: that of its own package in a workspace, else the root's,
    /// else the first in the resolver's other package folders.
    pub(super) fn find(view: &View, entry: &Path, resolver: &Resolver) -> Option<Self> {
        let own = Package::holding(view, &installer_of(view, entry.parent()?)).map(|it| it.folder);
        let own = own.filter(|folder| !stylescope_project::paths::is_installed(folder));
        let folders = own.into_iter().chain([view.root().to_path_buf()]);
        let mut folders = folders.chain(resolver.package_folders.iter().cloned());
        folders.find_map(|folder| {
            let package =
                PACKAGES.iter().find_map(|name| Package::find_to_run(view, name, &folder))?;
            Some(Self { package, folder })
        })
    }
}

impl Compiler for DartSass {
    fn info(&self) -> CompilerInfo {
        let version = self.package.manifest.text("version").unwrap_or("1");
        CompilerInfo { engine: Engine::DartSass, version: version.into() }
    }

    fn compile(&self, run: &Run, entry: &Sheet, load: &mut Load) -> Result<Output, RunError> {
        let node = if run.options.allow_node { Node::Allowed } else { Node::Forbidden };
        let job = Job { name: &self.package.name, entry };
        let script = include_str!("dart_sass.mjs");
        Ok(node.run_reusing(run.view, &self.folder, run.deadline, script, &job, load)?.output)
    }
}
