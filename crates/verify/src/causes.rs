//! From a file that a tarball lacks to what the author should do.

use std::path::Path;

use stylescope_project::package::Package;
use stylescope_project::{View, paths};

use crate::checkout::Checkout;
use crate::consumer::Consumer;
use crate::omissions::with_folders;

/// Why files of the checkout are not there once the package is installed.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Cause {
    /// They are in, or are, this path, of which nothing is packed.
    NotPacked(String),
    /// They are reached through this link.
    Link(String),
    /// They belong to this package, which a consumer does not get.
    Undeclared(String),
    /// They are above the package's folder.
    Outside,
}

impl Cause {
    /// Nothing, if a consumer gets `file`, which is relative to the checkout.
    pub(crate) fn of(file: &str, checkout: &View, consumer: &Consumer) -> Option<Self> {
        if consumer.contents.has(file) {
            return None;
        }
        if file.starts_with("../") || paths::is_installed(Path::new(file)) {
            let owner = Package::holding(checkout, Path::new(file)).map(|package| package.name);
            let is_dependency =
                |name: &String| Package::find(checkout, name, checkout.root()).is_some();
            return match owner.filter(is_dependency) {
                Some(name) if consumer.manifest.dependencies().any(|it| it.name == name) => None,
                Some(name) => Some(Self::Undeclared(name)),
                None if paths::is_installed(Path::new(file)) => None,
                None => Some(Self::Outside),
            };
        }
        let is_link = |place: &&str| checkout.real_path(place) != checkout.absolute(place);
        let link = with_folders(file).find(is_link).map(|link| Self::Link(link.to_owned()));
        link.or_else(|| {
            let top = with_folders(file).find(|place| !consumer.contents.has(place))?;
            Some(Self::NotPacked(top.to_owned()))
        })
    }

    /// What to do about the loss of `files`, and the line for the manifest's `files` if that is it.
    pub(crate) fn advice(&self, files: &[String], checkout: &Checkout) -> (String, Option<String>) {
        let fix = match self {
            Self::NotPacked(top) => {
                return how_to_pack(if let [only] = files { only } else { top }, checkout);
            }
            Self::Link(link) => {
                format!("npm packs no symbolic link: put a copy in place of {link}.")
            }
            Self::Undeclared(name) => {
                format!("Declare {name} in `dependencies` or `peerDependencies`.")
            }
            Self::Outside => {
                "Move it into the package, or load it from a declared dependency.".to_owned()
            }
        };
        (fix, None)
    }
}

fn how_to_pack(path: &str, checkout: &Checkout) -> (String, Option<String>) {
    let view = checkout.view();
    let has_list = checkout.manifest.files().is_some();
    // `files` overrides the ignore files at the root and above it, but not those in its folders.
    let within = with_folders(path).filter(|folder| *folder != path).map(|it| view.absolute(it));
    let above = view.root().ancestors().take_while(|it| !has_list && it.starts_with(view.top()));
    let ignore_file = within
        .chain(above.map(Path::to_path_buf))
        .flat_map(|folder| [".npmignore", ".gitignore"].map(|name| folder.join(name)))
        .find(|file| view.is_file(file))
        .map(|file| view.display(file));
    match ignore_file {
        Some(file) if !has_list => {
            (format!("Stop {file} from leaving out {path}, or list what to pack in `files`."), None)
        }
        _ => {
            let check =
                ignore_file.map(|file| format!(", and see that {file} does not leave it out"));
            let fix = format!(
                "Add {path:?} to the end of `files` in package.json{}.",
                check.unwrap_or_default()
            );
            (fix, Some(path.to_owned()))
        }
    }
}
