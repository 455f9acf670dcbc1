//! Each file that `package.json` names must be in the tarball.

use std::collections::{BTreeMap, BTreeSet};

use stylescope_project::{Code, discovery};

use crate::comparison::{Comparison, module_path};
use crate::findings::Findings;
use crate::manifest::{self, Field, Target, is_stylesheet};
use crate::report::{Finding, some_of};

/// What `@use "NAME/api"` and `@use "NAME"` find on a load path, with no word in `package.json`.
const CONVENTIONAL: [&str; 3] = ["api.scss", "_api.scss", "_index.scss"];

/// What Sass and bundlers may add to a path in `sass` or `style`.
const ENDINGS: [&str; 6] = ["", ".scss", ".sass", ".css", "/_index.scss", "/index.scss"];

/// The files that a package tells its consumers to load.
#[derive(Default)]
pub(super) struct Entries {
    /// Those that are in the tarball, by path.
    pub(super) shipped: BTreeMap<String, Entry>,
    /// Those that only the checkout has.
    lost: BTreeSet<String>,
    /// Those that are nowhere, each with what names it.
    absent: BTreeMap<String, String>,
}

pub(super) struct Entry {
    /// What names it first: `sass`, `exports["./api"]`.
    pub(super) label: String,
    pub(super) promise: Promise,
}

/// What a consumer can expect of an entry, the least first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Promise {
    /// Only that it is there: a wildcard covers it, so it may be a partial for other files to load.
    Exists,
    /// What it loads is there too. It may still count on what its user has loaded before it.
    FindsItsImports,
    /// It compiles by itself.
    Compiles,
}

impl Entries {
    /// Adds a file that the tarball or the checkout has.
    pub(super) fn add(
        &mut self,
        file: String,
        entry: Entry,
        comparison: &Comparison<'_>,
        findings: &mut Findings<'_>,
    ) {
        if comparison.consumer.contents.has(&file) {
            let promise = entry.promise;
            let known = self.shipped.entry(file).or_insert(entry);
            known.promise = known.promise.max(promise);
        } else if self.lost.insert(file.clone()) {
            let effect = format!("{} cannot be loaded once installed", entry.label);
            findings.blame(Code::MissingEntry, &effect, &[file]);
        }
    }

    pub(super) fn add_absent(&mut self, path: String, label: String) {
        self.absent.entry(path).or_insert(label);
    }

    /// Whether an entry that the tarball lacks already stands for `path`, with or without its extension.
    /// The empty path is the package's name alone, which any of them may be.
    pub(super) fn already_lacks(&self, path: &str) -> bool {
        let mut missing = self.absent.keys().chain(&self.lost);
        missing.any(|known| path.is_empty() || module_path(known) == module_path(path))
    }

    /// One finding for all the entries that are nowhere, as an unbuilt package has many.
    pub(super) fn report_absent(&self, comparison: &Comparison<'_>, findings: &mut Findings<'_>) {
        findings.report.entries = self.shipped.len() + self.lost.len() + self.absent.len();
        let place = if comparison.checkout.is_some() {
            "the checkout or the tarball"
        } else {
            "the tarball"
        };
        let finding = |entries: Vec<(&String, &String)>| {
            let named: Vec<_> =
                entries.iter().map(|(path, label)| format!("{path} ({label})")).collect();
            let message = format!("The package names what is not in {place}: {}", some_of(&named));
            let files: Vec<_> = entries.into_iter().map(|(path, _)| path.clone()).collect();
            (!files.is_empty())
                .then(|| Finding { files, ..Finding::new(Code::MissingEntry, message) })
        };
        // No script can build a file into the tarball that `files` does not take. `main` always is.
        let (buildable, others) = self.absent.iter().partition(|(path, label)| {
            comparison.skipped_script.is_some()
                && (*label == "main" || comparison.consumer.manifest.may_pack(path))
        });
        if let Some((finding, script)) = finding(buildable).zip(comparison.skipped_script) {
            findings.doubt(finding.fixed_by(format!(
                "Build the package first, or pass --scripts if the `{script}` script builds it."
            )));
        }
        if let Some(finding) = finding(others) {
            findings.problem(finding.fixed_by(
                "Build the package before it is packed and list the result in `files`, or mend the path.",
            ));
        }
    }
}

pub(super) fn check_manifest(
    comparison: &Comparison<'_>,
    entries: &mut Entries,
    findings: &mut Findings<'_>,
) {
    let manifest = &comparison.consumer.manifest;
    let mut targets: Vec<&Target> = manifest.targets.iter().collect();
    for field in manifest.unapplied_fields() {
        let is_shipped = |target: &Target| {
            let files = files_of(comparison, target);
            !files.is_empty() && files.iter().all(|file| comparison.consumer.contents.has(file))
        };
        let own: Vec<&Target> =
            targets.iter().copied().filter(|target| target.field == field).collect();
        let lost: Vec<&str> = own.iter().filter(|it| !is_shipped(it)).map(|it| &*it.path).collect();
        if !own.is_empty() && lost.is_empty() {
            findings.note(unapplied(field, &format!("its own `{field}` counts")));
        } else {
            let effect = if lost.is_empty() {
                format!("the published package has no `{field}`")
            } else {
                format!("`{field}` still names {}, which the tarball lacks", some_of(&lost))
            };
            findings.problem(unapplied(field, &effect));
            targets.retain(|target| target.field != field);
        }
    }

    for target in targets {
        let files = files_of(comparison, target);
        if files.is_empty() {
            entries.add_absent(target.path.clone(), target.label.clone());
            continue;
        }
        let promise =
            if target.path.contains('*') { Promise::Exists } else { Promise::FindsItsImports };
        for file in files {
            entries.add(file, Entry { label: target.label.clone(), promise }, comparison, findings);
        }
    }
    for file in CONVENTIONAL.into_iter().filter(|file| is_expected(comparison, file)) {
        let entry = Entry { label: "the root entry".to_owned(), promise: Promise::FindsItsImports };
        entries.add(file.to_owned(), entry, comparison, findings);
    }
}

fn unapplied(field: Field, effect: &str) -> Finding {
    let message =
        format!("`publishConfig.{field}` is not applied when the package is packed, so {effect}");
    let fix = match field {
        Field::Sass | Field::Style => {
            format!(
                "Move it to the top-level `{field}`: no packer takes that from `publishConfig`."
            )
        }
        Field::Main | Field::Exports => format!(
            "Move it to the top-level `{field}`, or publish with pnpm or Yarn 2 or later and name that in `packageManager`."
        ),
    };
    Finding::new(Code::MissingEntry, message).in_file(manifest::FILE_NAME).fixed_by(fix)
}

/// Whether `file` is shipped, or is in the checkout and not left out on purpose.
fn is_expected(comparison: &Comparison<'_>, file: &str) -> bool {
    comparison.consumer.contents.has(file)
        || comparison
            .checkout
            .is_some_and(|it| it.view().is_file(file) && !it.omissions.is_intended(file))
}

/// The files that a target stands for, in the tarball or in the checkout.
fn files_of(comparison: &Comparison<'_>, target: &Target) -> Vec<String> {
    let Comparison { installed, consumer, checkout, .. } = comparison;
    let contents = &consumer.contents;
    if !target.path.contains('*') {
        let endings = if target.field == Field::Exports { &ENDINGS[..1] } else { &ENDINGS };
        let exists = |file: &String| {
            installed.view().is_file(file) && contents.has(file)
                || checkout.is_some_and(|checkout| checkout.view().is_file(file))
        };
        let mut candidates = endings.iter().map(|ending| format!("{}{ending}", target.path));
        return candidates.find(exists).into_iter().collect();
    }
    // `./*` opens the package as it is, and promises no file in particular.
    if target.path == "*" {
        return vec![manifest::FILE_NAME.to_owned()];
    }
    let is_exported = |file: &str| target.matches(file) && !consumer.manifest.withholds(file);
    let mut files: Vec<String> =
        contents.iter().filter(|file| is_exported(file)).map(str::to_owned).collect();
    if let Some(view) = checkout.map(crate::checkout::Checkout::view) {
        let folder = target.path.split('*').next().and_then(|start| start.rsplit_once('/'));
        let found = discovery::files_under(view, folder.unwrap_or_default().0.as_ref());
        let is_wholly_lost = files.is_empty();
        files.extend(found.files.iter().map(|path| view.display(path)).filter(|file| {
            is_exported(file)
                && !contents.has(file)
                && (is_wholly_lost || (is_stylesheet(file) && is_expected(comparison, file)))
        }));
    }
    files
}
