//! From the files that a tarball lacks to what the author should do.

use std::collections::BTreeMap;
use std::path::Path;

use stylescope_project::package::Package;
use stylescope_project::{Code, View, paths};

use crate::consumer::Consumer;
use crate::omissions::with_folders;
use crate::report::{Finding, some_of};

/// Why files of the checkout are not there once the package is installed.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Cause {
    /// They are in, or are, this path, of which nothing is packed.
    NotPacked(String),
    /// They are reached through this link.
    Link(String),
    /// They belong to this package, which a consumer does not get.
    Undeclared(String),
    /// They are above the package's folder.
    Outside,
}

/// One finding for each reason that keeps some of `files` from a consumer, saying `effect` first.
///
/// `files` are relative to the checkout. Those that a consumer does get cause nothing.
pub(crate) fn explain(
    code: Code,
    effect: &str,
    files: &[String],
    checkout: &View,
    consumer: &Consumer,
) -> Vec<Finding> {
    let mut groups: BTreeMap<Cause, Vec<String>> = BTreeMap::new();
    for file in files {
        if let Some(cause) = cause_of(file, checkout, consumer) {
            groups.entry(cause).or_default().push(file.clone());
        }
    }
    let finding = |(cause, mut files): (Cause, Vec<String>)| {
        files.sort();
        files.dedup();
        let verb = if files.len() == 1 { "is" } else { "are" };
        let message = format!("{effect}; {} {verb} not in the tarball", some_of(&files));
        let (fix, add_to_files) = advice(&cause, &files, checkout, consumer);
        Finding { files, add_to_files, ..Finding::new(code, message).fixed_by(fix) }
    };
    groups.into_iter().map(finding).collect()
}

fn cause_of(file: &str, checkout: &View, consumer: &Consumer) -> Option<Cause> {
    if consumer.contents.has(file) {
        return None;
    }
    if file.starts_with("../") || paths::is_installed(Path::new(file)) {
        let owner = Package::holding(checkout, Path::new(file)).map(|package| package.name);
        let is_dependency =
            |name: &String| Package::find(checkout, name, checkout.root()).is_some();
        return match owner.filter(is_dependency) {
            Some(name)
                if consumer.manifest.dependencies().any(|(declared, _)| declared == name) =>
            {
                None
            }
            Some(name) => Some(Cause::Undeclared(name)),
            None if paths::is_installed(Path::new(file)) => None,
            None => Some(Cause::Outside),
        };
    }
    let is_link = |place: &&str| checkout.real_path(place) != checkout.absolute(place);
    let link = with_folders(file).find(is_link).map(|link| Cause::Link(link.to_owned()));
    link.or_else(|| {
        let top = with_folders(file).find(|place| !consumer.contents.has(place))?;
        Some(Cause::NotPacked(top.to_owned()))
    })
}

/// What to do, and the line for `files` if that is it.
fn advice(
    cause: &Cause,
    files: &[String],
    checkout: &View,
    consumer: &Consumer,
) -> (String, Option<String>) {
    let top = match cause {
        Cause::NotPacked(top) => top,
        Cause::Link(link) => {
            return (format!("npm packs no symbolic link: put a copy in place of {link}."), None);
        }
        Cause::Undeclared(name) => {
            return (format!("Declare {name} in `dependencies` or `peerDependencies`."), None);
        }
        Cause::Outside => {
            return (
                "Move it into the package, or load it from a declared dependency.".to_owned(),
                None,
            );
        }
    };
    let line = if let [only] = files { only } else { top };
    let listed = consumer.manifest.files();
    // `files` overrides the ignore file at the root, but not those in its folders.
    let root = listed.is_none().then_some("");
    let folders = with_folders(line).filter(|folder| folder != line).chain(root);
    let ignore_file = folders
        .flat_map(|folder| [".npmignore", ".gitignore"].map(|name| Path::new(folder).join(name)))
        .find(|path| checkout.is_file(path))
        .map(|path| checkout.display(path));
    match (listed, ignore_file) {
        (None, Some(ignore_file)) => (
            format!("Stop {ignore_file} from leaving out {line}, or list what to pack in `files`."),
            None,
        ),
        (_, ignore_file) => {
            let check =
                ignore_file.map(|file| format!(", and see that {file} does not leave it out"));
            let fix = format!(
                "Add {line:?} to the end of `files` in package.json{}.",
                check.unwrap_or_default()
            );
            (fix, Some(line.clone()))
        }
    }
}
