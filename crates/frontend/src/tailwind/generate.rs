//! Running the project's own Tailwind.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use stylescope_project::package::Package;
use stylescope_project::process::{Deadline, Node, Ran, RunError, Thrown};
use stylescope_project::{Code, Diagnostic, View, paths};

use crate::{Resolver, explain_thrown};

pub(super) const PACKAGE: &str = "tailwindcss";
/// In the order in which Tailwind 3 looks for them.
const CONFIG_EXTENSIONS: [&str; 6] = ["js", "cjs", "mjs", "ts", "cts", "mts"];
const NOT_GENERATED: &str = "Tailwind's utilities and `@apply` are unknown";

/// A stylesheet for Tailwind to compile.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Sheet {
    /// Its file, or the component that holds it.
    pub path: PathBuf,
    /// Its text, as CSS.
    pub css: Arc<str>,
    /// Whether the utilities are generated into it.
    pub has_utilities: bool,
    /// Whether to emit every variable of the theme, and not only those in use.
    pub has_whole_theme: bool,
}

/// What Tailwind makes of a sheet.
#[derive(Debug, Deserialize)]
#[non_exhaustive]
pub struct Build {
    /// For the classes of the templates.
    pub plain: Arc<Generated>,
    /// For those and the extra classes, if there are any.
    pub extended: Option<Arc<Generated>>,
}

/// CSS from Tailwind, with its imports inlined.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Generated {
    /// One declaration to a line.
    pub css: String,
    /// For each line, the file and line that it comes from. In the sheet's own file, that is a line of the given text.
    pub origins: Vec<Option<(PathBuf, u32)>>,
    /// Whether the origins come from a source map. Without one, many are missing.
    pub is_mapped: bool,
    utilities: Vec<Utility>,
    /// What was kept from the config and the plugins, without which this may not be the build's CSS.
    #[serde(skip)]
    pub doubts: Vec<Diagnostic>,
}

/// A rule that is there because of a class.
#[derive(Debug, Deserialize)]
struct Utility {
    /// The candidates in its selector, the utility itself first.
    classes: Vec<String>,
    start: usize,
    end: usize,
}

impl Generated {
    /// The utility of each generated rule.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.utilities.iter().filter_map(|utility| Some(utility.classes.first()?.as_str()))
    }

    /// The line on which each generated rule starts, from 0.
    pub fn starts(&self) -> impl Iterator<Item = usize> {
        self.utilities.iter().map(|utility| utility.start)
    }

    /// The rules of each utility, in the order of the sheet.
    pub fn utilities(&self) -> IndexMap<&str, String> {
        let lines: Vec<_> = self.css.split_inclusive('\n').collect();
        let mut utilities: IndexMap<_, String> = IndexMap::new();
        for Utility { classes, start, end } in &self.utilities {
            if let (Some(name), Some(rule)) = (classes.first(), lines.get(*start..*end)) {
                utilities.entry(name.as_str()).or_default().extend(rule.iter().copied());
            }
        }
        utilities
    }

    /// The CSS with the rules of unwanted classes left out. Each line stays where it is.
    pub fn css_for(&self, is_wanted: impl Fn(&str) -> bool) -> String {
        let mut lines: Vec<_> = self.css.split('\n').collect();
        for Utility { classes, start, end } in &self.utilities {
            if !classes.iter().any(|class| is_wanted(class)) {
                lines.get_mut(*start..*end).unwrap_or_default().fill("");
            }
        }
        lines.join("\n")
    }
}

#[derive(Serialize)]
struct Input<'a> {
    sheets: Vec<Job<'a>>,
    classes: &'a BTreeSet<String>,
    extra: &'a BTreeSet<String>,
}

#[derive(Serialize)]
struct Job<'a> {
    #[serde(flatten)]
    sheet: &'a Sheet,
    /// The package's real folder.
    tailwind: PathBuf,
    config: Option<PathBuf>,
}

#[derive(Deserialize)]
struct Import {
    url: String,
    folder: PathBuf,
}

#[derive(Serialize)]
struct Imported {
    path: PathBuf,
    content: String,
}

#[derive(Deserialize)]
struct Output {
    results: Vec<Result<Build, Failure>>,
    /// The configs and plugins that were loaded.
    scripts: Vec<PathBuf>,
}

#[derive(Deserialize)]
struct Failure {
    thrown: Thrown,
    /// The line of a sheet that causes it.
    place: Option<(PathBuf, u32)>,
}

/// Compiles each of `sheets` in one process: for `classes`, and again for those and the `extra` ones.
pub fn generate(
    view: &View,
    (node, deadline): (Node, Deadline),
    sheets: &[Sheet],
    classes: &BTreeSet<String>,
    extra: &BTreeSet<String>,
    resolver: &Resolver<'_>,
) -> Vec<Result<Build, Diagnostic>> {
    let (mut jobs, mut refusals) = (Vec::new(), Vec::new());
    for sheet in sheets {
        refusals.push(job(view, sheet).map(|job| jobs.push(job)).err());
    }
    let mut output = Err(RunError::Forbidden);
    if !jobs.is_empty() {
        view.control().set_activity("running Tailwind");
        let input = Input { sheets: jobs, classes, extra };
        let script = include_str!("generate.mjs");
        output = node
            .run(view, view.root(), deadline, script, &input, |import| {
                read(view, &import, resolver)
            })
            .map(|Ran { output: Output { mut results, scripts }, doubts, .. }| {
                let builds = results.iter_mut().flatten();
                let all =
                    builds.flat_map(|it| [Some(&mut it.plain), it.extended.as_mut()]).flatten();
                for generated in all.filter_map(Arc::get_mut) {
                    generated.doubts.clone_from(&doubts);
                }
                (results.into_iter(), scripts)
            });
    }
    let outcome = |(sheet, refusal): (&Sheet, Option<Diagnostic>)| {
        let mut failure = match (refusal, &mut output) {
            (Some(refusal), _) => refusal,
            (None, Err(error)) => not_run(error),
            (None, Ok((results, scripts))) => match results.next() {
                Some(Ok(build)) => return Ok(build),
                Some(Err(failure)) => explain(view, sheet, failure, scripts),
                None => not_run(&RunError::Failed("it gave no result".to_owned())),
            },
        };
        failure.file.get_or_insert_with(|| view.display(&sheet.path));
        Err(failure)
    };
    sheets.iter().zip(refusals).map(outcome).collect()
}

fn job<'a>(view: &View, sheet: &'a Sheet) -> Result<Job<'a>, Diagnostic> {
    let folder = sheet.path.parent().unwrap_or(view.root());
    let from =
        [folder, view.root()].into_iter().find(|it| Package::find(view, PACKAGE, it).is_some());
    let from = from.ok_or_else(|| not_installed(view, sheet, PACKAGE))?;
    let package = Package::find_to_run(view, PACKAGE, from)
        .ok_or_else(|| Package::not_declared(PACKAGE, NOT_GENERATED))?;
    let folders =
        folder.ancestors().take_while(|folder| folder.starts_with(view.top())).chain([view.root()]);
    let mut configs = folders.flat_map(|folder| {
        let usual =
            CONFIG_EXTENSIONS.map(|ending| folder.join(format!("tailwind.config.{ending}")));
        named_by_postcss(view, folder).into_iter().chain(usual)
    });
    Ok(Job {
        sheet,
        tailwind: view.real_path(package.folder),
        config: configs.find(|path| view.is_file(path)),
    })
}

/// The script with `tailwind` in its path that the PostCSS config in `folder` names in a string.
fn named_by_postcss(view: &View, folder: &Path) -> Option<PathBuf> {
    let mut configs =
        CONFIG_EXTENSIONS.iter().map(|ending| folder.join(format!("postcss.config.{ending}")));
    let text = configs.find_map(|path| view.read(path).ok())?;
    let mut strings = text.split(['"', '\'', '`']);
    let way = strings.find(|it| {
        it.contains("tailwind") && paths::has_extension(Path::new(it), &CONFIG_EXTENSIONS)
    })?;
    Some(paths::normalize(&folder.join(way)))
}

fn read(
    view: &View,
    Import { url, folder }: &Import,
    resolver: &Resolver<'_>,
) -> Result<Imported, String> {
    let path = resolver.sheet(url, &folder.join("_")).map_err(|miss| miss.message)?;
    let content = view.read(&path).map_err(|error| error.to_string())?.to_string();
    Ok(Imported { path, content })
}

fn not_run(error: &RunError) -> Diagnostic {
    let mut diagnostic = error.diagnostic(NOT_GENERATED);
    if *error == RunError::Forbidden {
        diagnostic.code = Code::TailwindNotRun.into();
    }
    diagnostic
}

fn explain(view: &View, sheet: &Sheet, failure: Failure, scripts: &[PathBuf]) -> Diagnostic {
    let diagnostic = explain_thrown(view, &failure.thrown, NOT_GENERATED, scripts);
    match (failure.thrown.missing_package(), failure.place) {
        (Some(name), _) => not_installed(view, sheet, name),
        (None, Some((path, line))) => diagnostic.in_file(view.display(path)).at_line(line),
        (None, None) => diagnostic,
    }
}

fn not_installed(view: &View, sheet: &Sheet, name: &str) -> Diagnostic {
    // So that the answer changes once the package is there.
    Package::find(view, name, sheet.path.parent().unwrap_or(view.root()));
    let mut diagnostic =
        match Package::holding(view, &sheet.path).filter(|package| package.declares(name)) {
            Some(package) => package.not_installed(view, &[name.to_owned()]),
            None => Diagnostic::of(
                Code::NotInstalled,
                format!(
                    "`{name}` is not installed. Run `npm install --save-dev {name}` in the project."
                ),
            ),
        };
    diagnostic.message = format!("{NOT_GENERATED}: {}", diagnostic.message);
    diagnostic
}
