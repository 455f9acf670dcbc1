//! Who besides the project may use a name: its users, and its libraries.

use std::cell::OnceCell;
use std::path::PathBuf;

use indexmap::IndexSet;
use rayon::prelude::*;
use stylescope_model::names::{imported_scripts, package_scripts};
use stylescope_project::View;
use stylescope_project::package::Package;

use crate::checked::Checked;
use crate::mentions::is_name_letter;

/// Whether a file is part of what a package publishes.
pub(crate) fn is_published(view: &View, file: &str) -> bool {
    let file = view.absolute(file);
    let Some(package) = Package::holding(view, &file)
        .filter(|it| !it.manifest.is_private() && it.manifest.text("name").is_some())
    else {
        return false;
    };
    let has_entry = package.manifest.has_exports()
        || ["style", "sass", "module"].iter().any(|field| package.manifest.text(field).is_some());
    let holds = |part: &&str| {
        let part = part.trim_start_matches("./").split('*').next().unwrap_or_default();
        // What is built from the sources is published, so they are too.
        file.starts_with(package.folder.join(part))
            || (!view.is_file(package.folder.join(part))
                && ["dist", "lib", "build"]
                    .iter()
                    .any(|it| part.trim_start_matches('/').starts_with(it)))
    };
    package.manifest.texts("files").map_or(has_entry, |files| files.iter().any(holds))
}

/// The scripts of the installed packages that the project imports.
pub(super) struct Libraries<'a> {
    checked: &'a Checked<'a>,
    scripts: OnceCell<Vec<PathBuf>>,
}

impl<'a> Libraries<'a> {
    pub(super) fn of(checked: &'a Checked<'a>) -> Self {
        Self { checked, scripts: OnceCell::new() }
    }

    fn any(&self, test: impl Fn(&str) -> bool + Sync) -> bool {
        let context = self.checked.context;
        let (view, scripts) = (
            &context.view,
            self.scripts.get_or_init(|| {
                let (rendered, imported) = (package_scripts(context), imported_scripts(context));
                let all: IndexSet<&PathBuf> =
                    rendered.iter().chain(imported.iter()).map(|it| &it.path).collect();
                all.into_iter().cloned().collect()
            }),
        );
        scripts.par_iter().any(|path| view.read(path).is_ok_and(|text| test(&text)))
    }

    /// Whether one of them has a class or a variable, or a start of it that ends with a dash.
    pub(super) fn may_use(&self, name: &str) -> bool {
        let dashes = name
            .match_indices('-')
            .map(|(at, _)| &name[..=at])
            .filter(|start| start.contains(char::is_alphanumeric));
        let words: Vec<&str> = dashes.chain([name]).collect();
        self.any(|text| {
            text.match_indices(words[0]).any(|(at, _)| {
                let word = text[at..].split(|it| !is_name_letter(it)).next().unwrap_or_default();
                !text[..at].ends_with(is_name_letter) && words.contains(&word)
            })
        })
    }

    pub(super) fn may_define_keyframes(&self, name: &str) -> bool {
        let rule = format!("keyframes {name}");
        self.any(|text| text.contains(&rule))
    }
}
