//! Finding token contracts, and holding themes to them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use stylescope_project::cache::{Cache, LastGood};
use stylescope_project::doubt::Reach;
use stylescope_project::{Code, Diagnostic, Location, View, discovery, paths};
use stylescope_theme::{Contract, Problem, TokenSet};

use super::discovery::{style_entry, style_packages};
use crate::Context;
use crate::config::{Layout, config};

/// The contracts of the project and of its style dependencies.
#[derive(Debug, Default)]
pub struct Contracts {
    all: Vec<Arc<Contract>>,
    /// The contracts that cannot be read.
    pub(super) errors: Vec<Diagnostic>,
    missing: Vec<Diagnostic>,
    pub(super) is_stale: bool,
}

pub(super) fn find_contracts(context: &Context) -> Arc<Contracts> {
    static CONTRACTS: Cache<(), Contracts> = Cache::new(1);
    context.cached(&CONTRACTS, &(), |context| {
        let view = &context.view;
        let name = config(context).unwrap_or_default().layout.contract.clone();
        let packages = style_packages(context);
        let own = packages.own.iter().filter(|package| style_entry(view, package).is_some());
        let libraries = own.chain(packages.dependencies.iter().map(|it| &it.package));
        let mut folders: Vec<(&Path, Option<&str>)> =
            libraries.map(|package| (&*package.folder, Some(&*package.name))).collect();
        if folders.iter().all(|(folder, _)| *folder != view.root()) {
            folders.insert(0, (view.root(), None));
        }

        let mut contracts = Contracts::default();
        for (folder, library) in folders {
            let path = folder.join(&name);
            if view.is_file(&path) {
                contracts.read(view, &path);
            } else if let Some(library) = library
                && let Some(witness) = file_mentioning(view, folder, &name)
            {
                let message = format!(
                    "`{witness}` mentions the token contract `{name}`, but `{library}` has no such file, \
                     so tokens may be missing and none is known to be required. Check the `files` of its package.json."
                );
                contracts.report_missing(view.display(path), message);
            }
        }
        if contracts.diagnostics().next().is_none()
            && contracts.is_empty()
            && name != Layout::default().contract
        {
            let message = format!("`layout.contract` names `{name}`, which no package here has.");
            contracts.report_missing(name, message);
        }
        contracts
    })
}

/// Looks in a package's documents, at its top level, and where it keeps its tools.
fn file_mentioning(view: &View, folder: &Path, text: &str) -> Option<String> {
    let is_likely = |path: &&PathBuf| {
        let way = path.parent().and_then(|parent| parent.strip_prefix(folder).ok());
        let is_near = way.is_some_and(|way| {
            way.as_os_str().is_empty()
                || ["scripts", "bin", "mcp"].iter().any(|it| way.starts_with(it))
        });
        paths::has_extension(path, &["md", "txt"])
            || (is_near && paths::has_extension(path, &["json", "js", "mjs", "cjs", "ts", "scss"]))
    };
    let found = discovery::files_under(view, folder);
    let mut files = found.files.iter().filter(is_likely);
    files.find(|path| view.read(path).is_ok_and(|it| it.contains(text))).map(|it| view.display(it))
}

impl Contracts {
    fn read(&mut self, view: &View, path: &Path) {
        static LAST_GOOD: LastGood<PathBuf, Contract> = LastGood::new(64);
        let text = view.read(path).map_err(Diagnostic::from);
        match text.and_then(|text| Contract::parse(&view.display(path), &text)).map(Arc::new) {
            Ok(contract) => {
                LAST_GOOD.keep(view, path.into(), path, contract.clone());
                self.all.push(contract);
            }
            Err(error) => {
                let kept = LAST_GOOD.recall(view, &path.into());
                self.is_stale |= kept.is_some() && !view.has_overlay();
                self.all.extend(kept);
                self.errors.push(error);
            }
        }
    }

    fn report_missing(&mut self, file: String, message: String) {
        self.missing.push(
            Diagnostic::of(Code::MissingContract, message).reaching(Reach::Tokens).in_file(file),
        );
    }

    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    pub(super) fn diagnostics(&self) -> impl Iterator<Item = Diagnostic> {
        self.errors.iter().chain(&self.missing).cloned()
    }

    pub(super) fn tokens(&self) -> impl Iterator<Item = (&str, Location)> {
        self.all.iter().flat_map(|contract| contract.tokens())
    }

    pub fn is_required(&self, name: &str) -> Option<bool> {
        self.all.iter().filter_map(|contract| contract.is_required(name)).max()
    }

    pub(super) fn check(&self, set: &TokenSet) -> impl Iterator<Item = Problem> {
        self.all.iter().flat_map(move |contract| contract.check(set))
    }
}
