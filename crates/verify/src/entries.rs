//! The entries of `package.json`: each must be there, and each stylesheet must load.

use std::collections::BTreeMap;

use stylescope_project::{Code, discovery};

use crate::Comparison;
use crate::manifest::{self, Target, is_stylesheet};
use crate::report::{Finding, Report, some_of};

/// What `@use "NAME/api"` and `@use "NAME"` find on a load path, with no word in `package.json`.
const CONVENTIONAL: [&str; 3] = ["api.scss", "_api.scss", "_index.scss"];

/// What Sass and bundlers may add to a path in `sass` or `style`.
const ENDINGS: [&str; 6] = ["", ".scss", ".sass", ".css", "/_index.scss", "/index.scss"];

impl Comparison<'_> {
    pub(crate) fn check_entries(&self, report: &mut Report) {
        let conventional = CONVENTIONAL.into_iter().filter(|file| self.is_expected(file));
        let conventional = conventional.map(|file| Target::new("the root entry".to_owned(), file));

        // Each file is checked once, under the first entry that names it.
        let mut labels: BTreeMap<String, String> = BTreeMap::new();
        let mut absent = Vec::new();
        for target in self.consumer.manifest.targets().into_iter().chain(conventional) {
            let files = self.files_of(&target);
            if files.is_empty() && !absent.iter().any(|known: &Target| known.path == target.path) {
                absent.push(target);
                continue;
            }
            let (shipped, lost): (Vec<_>, Vec<_>) =
                files.into_iter().partition(|file| self.consumer.contents.has(file));
            let effect = format!("{} cannot be loaded once installed", target.label);
            report.entries += lost.len();
            report.problems.extend(self.explain(Code::MissingEntry, &effect, &lost));
            for file in shipped {
                labels.entry(file).or_insert_with(|| target.label.clone());
            }
        }
        report.entries += labels.len() + absent.len();
        // No script can build a file into the tarball that `files` does not take.
        let (buildable, others): (Vec<_>, Vec<_>) = absent.into_iter().partition(|target| {
            self.skipped_script.is_some() && self.consumer.manifest.may_take(target)
        });
        self.report_absent(&buildable, self.skipped_script, report);
        self.report_absent(&others, None, report);
        self.load_all(labels.iter().filter(|(file, _)| is_stylesheet(file)), report);
    }

    /// Whether `file` is shipped, or is in the checkout and not left out on purpose.
    fn is_expected(&self, file: &str) -> bool {
        self.consumer.contents.has(file)
            || self
                .checkout
                .is_some_and(|it| it.view().is_file(file) && !it.omissions.is_intended(file))
    }

    /// The files that a target stands for, in the tarball or in the checkout.
    fn files_of(&self, target: &Target) -> Vec<String> {
        let contents = &self.consumer.contents;
        if !target.path.contains('*') {
            let endings =
                if target.label.starts_with("exports") { &ENDINGS[..1] } else { &ENDINGS };
            let exists = |file: &String| {
                self.installed.view().is_file(file) && contents.has(file)
                    || self.checkout.is_some_and(|checkout| checkout.view().is_file(file))
            };
            let mut candidates = endings.iter().map(|ending| format!("{}{ending}", target.path));
            return candidates.find(exists).into_iter().collect();
        }
        // `./*` opens the package as it is, and promises no file in particular.
        if target.path == "*" {
            return vec![manifest::FILE_NAME.to_owned()];
        }
        let mut files: Vec<String> =
            contents.iter().filter(|file| target.matches(file)).map(str::to_owned).collect();
        if let Some(view) = self.checkout.map(crate::checkout::Checkout::view) {
            let folder = target.path.split('*').next().and_then(|start| start.rsplit_once('/'));
            let found = discovery::files_under(view, folder.unwrap_or_default().0.as_ref());
            let is_wholly_lost = files.is_empty();
            files.extend(found.files.iter().map(|path| view.display(path)).filter(|file| {
                target.matches(file)
                    && !contents.has(file)
                    && (is_wholly_lost || (is_stylesheet(file) && self.is_expected(file)))
            }));
        }
        files
    }

    /// One finding for all the targets that are nowhere, as an unbuilt package has many.
    fn report_absent(&self, targets: &[Target], script: Option<&str>, report: &mut Report) {
        if targets.is_empty() {
            return;
        }
        let place =
            if self.checkout.is_some() { "the checkout or the tarball" } else { "the tarball" };
        let named: Vec<String> =
            targets.iter().map(|it| format!("{} ({})", it.path, it.label)).collect();
        let message = format!("package.json names what is not in {place}: {}", some_of(&named));
        let files = targets.iter().map(|target| target.path.clone()).collect();
        let finding = Finding { files, ..Finding::new(Code::MissingEntry, message) };
        match script {
            Some(script) => report.notes.push(finding.fixed_by(format!(
                "If the `{script}` script builds it, pass --scripts to check it."
            ))),
            None => report
                .problems
                .push(finding.fixed_by("Build the package before it is packed and list the result in `files`, or mend the path.")),
        }
    }

    /// Loads each file in the installed copy, and in the checkout if that fails.
    fn load_all<'a>(
        &self,
        entries: impl Iterator<Item = (&'a String, &'a String)>,
        report: &mut Report,
    ) {
        // One lost partial breaks many entries, and is one problem.
        let mut broken_by: BTreeMap<Vec<String>, Vec<String>> = BTreeMap::new();
        for (file, label) in entries {
            let Err(error) = self.installed.load_stylesheet(file) else {
                report.entries_loaded += 1;
                continue;
            };
            let entry = format!("{file} ({label})");
            let finding = |code, how: &str| {
                Finding::new(code, format!("{entry} {how}: {error}")).in_file(file)
            };
            match self.checkout.map(|checkout| checkout.whole.load_stylesheet(file)) {
                Some(Ok(loaded)) => {
                    let causes = self.explain(Code::BrokenEntry, "", &loaded);
                    if causes.is_empty() {
                        report
                            .problems
                            .push(finding(Code::BrokenEntry, "loads only in the checkout"));
                    }
                    for cause in causes {
                        broken_by.entry(cause.files).or_default().push(entry.clone());
                    }
                }
                None if is_lost_file(&error.code) => {
                    report.problems.push(finding(Code::BrokenEntry, "does not load"));
                }
                // A partial may need what its user loads first, so only a difference proves a fault.
                _ => report.notes.push(finding(Code::NotCompared, "does not load by itself")),
            }
        }
        for (files, entries) in broken_by {
            let verb = if entries.len() == 1 { "loads" } else { "load" };
            let effect = format!("{} {verb} only in the checkout", some_of(&entries));
            report.problems.extend(self.explain(Code::BrokenEntry, &effect, &files));
        }
    }
}

/// Whether a diagnostic with this code says that a file of the package is not there.
pub(crate) fn is_lost_file(code: &str) -> bool {
    matches!(
        Code::named(code),
        Some(
            Code::FileNotFound
                | Code::MissingContract
                | Code::ModuleNotFound
                | Code::OutsideRoot
                | Code::UnresolvedImport
        )
    )
}
