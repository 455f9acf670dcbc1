//! A copy of a package in which npm has nothing to run, and packs what the real packer would.

use std::path::{Path, PathBuf};
use std::{fs, io};

use serde_json::{Value, json};
use stylescope_project::package::Package;
use stylescope_project::{View, paths};

use super::Packer;
use crate::consumer::link_folder;
use crate::manifest::{self, Manifest};

/// Copies the package at the root of `view` to a place under `top`, and returns that place.
pub(super) fn prepare(
    view: &View,
    manifest: &Manifest,
    packer: Packer,
    top: &Path,
) -> io::Result<PathBuf> {
    let workspace = workspace_of(view, packer).filter(|_| packer.reads_workspace_ignores(view));
    let copy = match workspace {
        Some(workspace) => copy_ignore_files(view, workspace, top)?,
        None => top.to_path_buf(),
    };

    let mut fields = manifest.fields().clone();
    // npm 10 runs `prepare` even under `--ignore-scripts`, and no npm packs where `devEngines` names another packer.
    fields.retain(|field, _| field != "scripts" && field != "devEngines");
    packer.translate(&mut fields);
    let main = fields.get("main").and_then(Value::as_str).map(manifest::first_part);
    let may_be_packed = |name: &str| manifest.may_pack(name) || main == Some(name);
    copy_folder(view.root(), &copy, &may_be_packed)?;

    let mut bundled = manifest.bundled_dependencies().peekable();
    if bundled.peek().is_some() && bundled.all(|name| packer.bundles(view, name)) {
        link_folder(&view.absolute("node_modules"), &copy.join("node_modules"))?;
    }
    fs::write(copy.join(manifest::FILE_NAME), Value::Object(fields).to_string())?;
    Ok(copy)
}

/// The root of the workspace that the packer takes the package to be in.
fn workspace_of(view: &View, packer: Packer) -> Option<&Path> {
    let mut above = view.root().ancestors().skip(1).take_while(|it| it.starts_with(view.top()));
    above.find(|folder| match packer {
        Packer::Pnpm { .. } => view.is_file(folder.join("pnpm-workspace.yaml")),
        _ => Package::at(view, folder).is_some_and(|package| package.manifest.has_workspaces()),
    })
}

/// Makes `top` an npm workspace with the ignore files of `workspace`, and returns the package's place in it.
fn copy_ignore_files(view: &View, workspace: &Path, top: &Path) -> io::Result<PathBuf> {
    let way = paths::relative(view.root(), workspace);
    fs::create_dir_all(top.join(&way))?;
    fs::write(top.join(manifest::FILE_NAME), json!({"workspaces": [way]}).to_string())?;
    for folder in Path::new(&way).ancestors().skip(1) {
        for file in [".npmignore", ".gitignore"].map(|name| folder.join(name)) {
            if view.is_file(workspace.join(&file)) {
                fs::copy(workspace.join(&file), top.join(&file))?;
            }
        }
    }
    Ok(top.join(way))
}

/// Copies the files of a folder, and those of its subfolders that are `wanted`. No link is packed,
/// nor the history, the dependencies or npm's settings.
fn copy_folder(from: &Path, to: &Path, is_wanted: &dyn Fn(&str) -> bool) -> io::Result<()> {
    fs::create_dir_all(to)?;
    for entry in from.read_dir()? {
        let entry = entry?;
        let (name, kind) = (entry.file_name(), entry.file_type()?);
        if [".git", ".npmrc", "node_modules"].iter().any(|skipped| name == *skipped) {
            continue;
        }
        if kind.is_file() {
            fs::copy(entry.path(), to.join(name))?;
        } else if kind.is_dir()
            && is_wanted(&name.to_string_lossy())
            && !to.starts_with(entry.path())
        {
            copy_folder(&entry.path(), &to.join(name), &|_| true)?;
        }
    }
    Ok(())
}
