//! Giving the project's tools a task, and answering what they ask on the way.

use std::collections::BTreeSet;
use std::hash::BuildHasher;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use rustc_hash::FxBuildHasher;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use stylescope_project::package::Package;
use stylescope_project::process::{Deadline, Node, RunError, Thrown};
use stylescope_project::{Code, Diagnostic, View, discovery};

use super::Toolchain;
use super::candidates::Pattern;
use super::clashes::MergerCall;
use super::preprocess::{Preprocessor, Source};
use super::transform::{Input, Tools};
use crate::{Resolver, explain_thrown};

/// The scripts as one module, since the runner takes no other. They import one another only for their types' sake.
static SCRIPT: LazyLock<String> = LazyLock::new(|| {
    let modules = [
        include_str!("scripts/node.mjs"),
        include_str!("scripts/imports.mjs"),
        include_str!("scripts/origins.mjs"),
        include_str!("scripts/settings.mjs"),
        include_str!("scripts/preprocess.mjs"),
        include_str!("scripts/plugins.mjs"),
        include_str!("scripts/postcss.mjs"),
        include_str!("scripts/tailwind3.mjs"),
        include_str!("scripts/tailwind4.mjs"),
        include_str!("scripts/uno.mjs"),
        include_str!("scripts/merge.mjs"),
        include_str!("scripts/tokens.mjs"),
        include_str!("scripts/transform.mjs"),
        include_str!("scripts/main.mjs"),
    ];
    let lines = modules.iter().flat_map(|module| module.split_inclusive('\n'));
    lines.filter(|line| !(line.starts_with("import ") && line.contains(" from \"./"))).collect()
});

/// Runs the tools of one build.
pub struct Runner<'a> {
    /// The files.
    pub view: &'a View,
    /// Whether scripts may run.
    pub node: Node,
    /// When a task is stopped.
    pub deadline: Deadline,
    /// The build.
    pub toolchain: &'a Toolchain,
    /// What finds the sheets that others import.
    pub resolver: Resolver<'a>,
    /// The CSS of such a sheet, compiled if it needs that.
    pub css_of: &'a dyn Fn(&Path) -> Result<Arc<str>, Diagnostic>,
}

/// The input of `main.mjs`.
#[derive(Serialize)]
#[serde(tag = "task", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub(super) enum Task<'a> {
    Preprocess(Source<'a>),
    Exports {
        files: &'a [PathBuf],
    },
    Tailwind3Theme {
        folder: &'a Path,
        config: &'a Path,
    },
    UnoTheme {
        tools: Tools<'a>,
    },
    Sources {
        tools: Tools<'a>,
        sheet: &'a Input,
    },
    Scan {
        tools: Tools<'a>,
        sheet: &'a Input,
        templates: Vec<(&'a Path, &'a str)>,
    },
    Transform {
        tools: Tools<'a>,
        sheets: &'a [&'a Input],
        classes: &'a BTreeSet<&'a str>,
        has_whole_theme: bool,
    },
    Merge {
        folder: &'a Path,
        merger: Option<MergerCall<'a>>,
        classes: &'a BTreeSet<&'a str>,
    },
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Question {
    Import {
        url: String,
        folder: PathBuf,
        language: ImportLanguage,
    },
    /// The tool lists these folders by itself.
    Watch(Vec<Pattern>),
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum ImportLanguage {
    Css,
    #[serde(untagged)]
    Other(Preprocessor),
}

#[derive(Serialize)]
#[serde(untagged)]
enum Answer {
    Import(Result<Imported, String>),
    /// It changes with the names of the files, and so tells a later process to run the tool again.
    Fingerprint(u64),
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Imported {
    path: PathBuf,
    content: String,
    is_unsaved: bool,
}

/// An exception of one of the tools.
#[derive(Deserialize)]
struct Exception {
    thrown: Thrown,
    /// The line of a sheet that causes it.
    place: Option<(PathBuf, u32)>,
    /// The configs and plugins that had been loaded.
    scripts: Vec<PathBuf>,
}

/// A task's result with the doubts of its confinement, or why there is none.
pub(super) type Outcome<T> = Result<(T, Vec<Diagnostic>), Diagnostic>;

impl Runner<'_> {
    /// The outcome of a task for each of its sheets. A failure says what it leaves unknown: its `losses` has that for each.
    pub(super) fn run_each<T: DeserializeOwned>(
        &self,
        task: &Task<'_>,
        losses: &[&str],
    ) -> Vec<Outcome<T>> {
        let answer = |question| self.answer(question);
        let ran = self.node.run_reusing(
            self.view,
            &self.toolchain.folder,
            self.deadline,
            &SCRIPT,
            task,
            answer,
        );
        let (mut results, doubts) = match ran {
            Ok(ran) => (Vec::<Result<T, Exception>>::into_iter(ran.output), ran.doubts),
            Err(error) => return losses.iter().map(|loss| Err(error.diagnostic(loss))).collect(),
        };
        let outcome = |loss: &&str| match results.next() {
            Some(Ok(output)) => Ok((output, doubts.clone())),
            Some(Err(exception)) => Err(self.explain(&exception, loss)),
            None => Err(no_result(loss)),
        };
        losses.iter().map(outcome).collect()
    }

    /// The outcome of a task that has one.
    pub(super) fn run<T: DeserializeOwned>(&self, task: &Task<'_>, loss: &str) -> Outcome<T> {
        self.run_each(task, &[loss]).pop().unwrap_or_else(|| Err(no_result(loss)))
    }

    /// The real folder of a package that the build runs, or what its absence means.
    pub(super) fn tool(&self, name: &str, loss: &str) -> Result<PathBuf, Diagnostic> {
        match self.toolchain.package(self.view, name) {
            Some(package) => Ok(self.view.real_path(package.folder)),
            None if Package::find(self.view, name, &self.toolchain.folder).is_some() => {
                Err(Package::not_declared(name, loss))
            }
            None => Err(self.not_installed(name, loss)),
        }
    }

    fn answer(&self, question: Question) -> Answer {
        match question {
            Question::Import { url, folder, language } => Answer::Import(
                self.import(&url, &folder, &language).map_err(|problem| problem.message),
            ),
            Question::Watch(patterns) => {
                let folders = patterns.iter().filter(|it| !it.negated).map(Pattern::fixed_part);
                let found: Vec<_> = folders
                    .map(|it| (self.view.kind(&it), discovery::files_under(self.view, &it)))
                    .collect();
                Answer::Fingerprint(
                    FxBuildHasher.hash_one(
                        found.iter().map(|(kind, it)| (kind, &it.files)).collect::<Vec<_>>(),
                    ),
                )
            }
        }
    }

    fn import(
        &self,
        url: &str,
        folder: &Path,
        language: &ImportLanguage,
    ) -> Result<Imported, Diagnostic> {
        let importer = folder.join("_");
        let (path, content) = match language {
            ImportLanguage::Css => {
                let path = self.resolver.sheet(url, &importer)?;
                let css = (self.css_of)(&path)?.to_string();
                (path, css)
            }
            ImportLanguage::Other(language) => {
                let path =
                    self.resolver.sheet_in_language(url, &importer, language.extensions())?;
                let text = self.view.read(&path)?.to_string();
                (path, text)
            }
        };
        Ok(Imported { is_unsaved: self.view.is_unsaved(&path), path, content })
    }

    fn explain(&self, exception: &Exception, loss: &str) -> Diagnostic {
        let diagnostic = explain_thrown(self.view, &exception.thrown, loss, &exception.scripts);
        match (exception.thrown.missing_package(), &exception.place) {
            (Some(name), _) => self.not_installed(name, loss),
            (None, Some((path, line))) => {
                diagnostic.in_file(self.view.display(path)).at_line(*line)
            }
            (None, None) => diagnostic,
        }
    }

    fn not_installed(&self, name: &str, loss: &str) -> Diagnostic {
        let (view, folder) = (self.view, &self.toolchain.folder);
        // So that the answer changes once the package is there.
        Package::find(view, name, folder);
        let mut diagnostic = match Package::holding(view, folder)
            .filter(|package| package.declares(name))
        {
            Some(package) => package.not_installed(view, &[name.to_owned()]),
            None => Diagnostic::of(
                Code::NotInstalled,
                format!(
                    "`{name}` is not installed. Run `npm install --save-dev {name}` in the project."
                ),
            ),
        };
        diagnostic.message = format!("{loss}: {}", diagnostic.message);
        diagnostic
    }
}

fn no_result(loss: &str) -> Diagnostic {
    RunError::Failed("it gave no result".to_owned()).diagnostic(loss)
}
