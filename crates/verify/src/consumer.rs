//! The package, installed in a scratch project.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use serde_json::{Map, Value, json};
use stylescope_analysis::{Analysis, Error, Options};
use stylescope_project::View;
use stylescope_project::package::Package;

use crate::manifest::{self, Manifest, is_stylesheet};
use crate::tarball::{self, Contents};
use crate::{program, scratch_failure};

/// The packages whose compiler decides what Sass means. A consumer brings its own, so the checkout's stands in.
const COMPILERS: [&str; 2] = ["sass", "sass-embedded"];

#[derive(Debug)]
pub(crate) struct Consumer {
    root: PathBuf,
    /// `node_modules/NAME`.
    package: PathBuf,
    pub(crate) manifest: Arc<Manifest>,
    pub(crate) contents: Arc<Contents>,
}

impl Consumer {
    /// Unpacks `tarball` into the `node_modules` of a new project in `scratch`.
    pub(crate) fn install(tarball: &Path, scratch: &Path) -> Result<Self, Error> {
        let unpacked = scratch.join("unpacked");
        fs::create_dir(&unpacked).map_err(scratch_failure)?;
        let contents = Arc::new(tarball::unpack(tarball, &unpacked)?);
        let analysis = Analysis::open(&unpacked, Options::default())?;
        let manifest =
            Arc::new(Manifest::read_as(analysis.snapshot().view(), Path::new(""), tarball)?);

        // npm would prune a package that it did not put there, so the dependencies go one folder up.
        let root = scratch.join("dependencies");
        let package = root.join("consumer/node_modules").join(&manifest.name);
        with_parent(&package)
            .and_then(|()| fs::rename(unpacked, &package))
            .map_err(scratch_failure)?;
        Ok(Self { root, package, manifest, contents })
    }

    /// The installed copy, as a project of its own.
    pub(crate) fn open(&self, options: &Options) -> Result<Analysis, Error> {
        let mut options = options.clone();
        (options.config, options.is_dependency) = (None, true);
        options.allow.clear();
        Analysis::open(&self.package, options)
    }

    /// Links the declared dependencies to the copies that the checkout resolves. Development ones stay out.
    pub(crate) fn borrow_dependencies(&self, checkout: &View) -> Result<(), Error> {
        let mut names: Vec<&str> = self.manifest.dependencies().map(|it| it.name).collect();
        names.extend(COMPILERS);
        names.sort_unstable();
        names.dedup();
        for name in names {
            if let Some(found) = Package::find(checkout, name, checkout.root()) {
                let link = self.root.join("node_modules").join(name);
                with_parent(&link)
                    .and_then(|()| link_folder(&checkout.real_path(&found.folder), &link))
                    .map_err(scratch_failure)?;
            }
        }
        Ok(())
    }

    /// Installs, from the registry alone, the declared dependencies that the stylesheets mention.
    pub(crate) fn fetch_dependencies(&self) -> Result<(), Error> {
        let snapshot = self.open(&Options::default())?.snapshot();
        let sheets = self.contents.iter().filter(|file| is_stylesheet(file));
        let texts: Vec<_> = sheets.filter_map(|file| snapshot.view().read(file).ok()).collect();
        let is_loaded = |name: &str| {
            let mut lines = texts.iter().flat_map(|text| text.lines());
            lines.any(|line| {
                line.contains(name)
                    && ["@use", "@forward", "@import"].iter().any(|rule| line.contains(rule))
            })
        };
        let wanted: Map<String, Value> = self
            .manifest
            .dependencies()
            .filter(|it| is_version_range(it.range) && is_loaded(it.name))
            .map(|it| (it.name.to_owned(), it.range.into()))
            .collect();
        if wanted.is_empty() {
            return Ok(());
        }
        let text = json!({"private": true, "dependencies": wanted}).to_string();
        fs::write(self.root.join(manifest::FILE_NAME), text).map_err(scratch_failure)?;
        let flags = ["--ignore-scripts", "--legacy-peer-deps", "--no-audit", "--no-fund"];
        program::run(program::command("npm", &self.root)?.arg("install").args(flags), "npm install")
    }
}

/// Whether npm would look `range` up in the registry, and not follow it as a path or a URL.
fn is_version_range(range: &str) -> bool {
    let is_allowed =
        |letter: char| letter.is_ascii_alphanumeric() || " .*^~<>=|+-".contains(letter);
    range.chars().all(is_allowed) && !range.starts_with('.')
}

fn with_parent(path: &Path) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)
}

#[cfg(unix)]
pub(crate) fn link_folder(target: &Path, link: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(target, link)
}

#[cfg(windows)]
pub(crate) fn link_folder(target: &Path, link: &Path) -> io::Result<()> {
    std::os::windows::fs::symlink_dir(target, link)
}
