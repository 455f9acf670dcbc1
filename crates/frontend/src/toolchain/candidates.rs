//! The files that Tailwind and UnoCSS scan, and the classes that their own extractors find there.

use std::collections::BTreeSet;
use std::hash::BuildHasher;
use std::path::{Path, PathBuf};

use globset::GlobBuilder;
use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashSet};
use serde::Deserialize;
use stylescope_project::{Code, Diagnostic, FileKind, ReadErrorKind, View, discovery, paths};

use super::runner::{Runner, Task};
use super::transform::{Input, Tailwind};
use super::words::{is_template, words_of_file};
use crate::Name;

/// The files that a generator is pointed at.
#[derive(Debug, Default, Deserialize)]
pub struct Templates {
    files: Vec<PathBuf>,
    /// Those that no scanner of the project's was there to find.
    patterns: Vec<Pattern>,
}

/// An `@source`, or the folder that is scanned by default.
#[derive(Debug, Deserialize)]
pub(super) struct Pattern {
    base: PathBuf,
    #[serde(rename = "pattern")]
    glob: String,
    #[serde(default)]
    pub(super) negated: bool,
}

/// The classes that a generator is offered. It ignores those that are none of its own.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Candidates {
    /// Every word.
    pub words: BTreeSet<String>,
    /// Stands for `words` in a cache key.
    pub fingerprint: u64,
    /// The templates that could not be read.
    pub diagnostics: Vec<Diagnostic>,
    scanned: FxHashSet<PathBuf>,
}

#[derive(Deserialize)]
struct Scan {
    words: Vec<String>,
    skipped: FxHashSet<PathBuf>,
}

impl Pattern {
    fn parts(&self) -> (Vec<&str>, Vec<&str>) {
        let mut fixed: Vec<&str> = self.glob.split('/').collect();
        let rest = fixed.split_off(
            fixed
                .iter()
                .position(|part| part.contains(['*', '?', '{', '[']))
                .unwrap_or(fixed.len()),
        );
        (fixed, rest)
    }

    /// The file or folder that it names before its first wildcard.
    pub(super) fn fixed_part(&self) -> PathBuf {
        paths::normalize(&self.base.join(self.parts().0.join("/")))
    }

    fn matcher(&self) -> impl Fn(&Path) -> bool + use<> {
        let (start, rest) = (self.fixed_part(), self.parts().1.join("/"));
        let glob = GlobBuilder::new(&rest)
            .literal_separator(true)
            .build()
            .map(|glob| glob.compile_matcher());
        move |file| {
            let Ok(way) = file.strip_prefix(&start) else { return false };
            let is_any = rest.is_empty() || rest == "**/*";
            if is_any {
                file == start || is_template(file) || FileKind::of(file) == FileKind::Css
            } else {
                glob.as_ref().is_ok_and(|it| it.is_match(way))
            }
        }
    }
}

impl Templates {
    /// The modules of a build, which are what UnoCSS is offered.
    pub fn of_modules(files: Vec<PathBuf>) -> Self {
        Self { files, patterns: Vec::new() }
    }

    fn all(&self, view: &View) -> BTreeSet<PathBuf> {
        let mut files: BTreeSet<PathBuf> =
            self.files.iter().map(|file| paths::normalize(file)).collect();
        for pattern in self.patterns.iter().filter(|it| !it.negated) {
            let (start, matches) = (pattern.fixed_part(), pattern.matcher());
            if view.is_folder(&start) {
                files.extend(
                    discovery::files_under(view, &start)
                        .files
                        .iter()
                        .filter(|file| matches(file))
                        .cloned(),
                );
            } else {
                files.insert(start);
            }
        }
        for matches in self.patterns.iter().filter(|it| it.negated).map(Pattern::matcher) {
            files.retain(|file| !matches(file));
        }
        // A scanner sees only saved files. A new one is taken to be scanned if those around it are.
        if view.has_overlay() && !self.files.is_empty() {
            let found = discovery::files_under(view, view.root());
            let new = found.files.iter().filter(|file| {
                view.is_unsaved(file) && is_template(file) && view.stamp(file).is_none()
            });
            let is_among_scanned = |file: &&PathBuf| {
                file.ancestors()
                    .skip(1)
                    .take(2)
                    .any(|above| self.files.iter().any(|it| it.parent() == Some(above)))
            };
            files.extend(new.filter(is_among_scanned).cloned());
        }
        files
    }
}

impl Runner<'_> {
    /// The files that Tailwind scans for a sheet.
    pub fn templates(&self, input: &Input) -> Result<Templates, Diagnostic> {
        self.view.control().set_activity("running Tailwind");
        let run =
            || self.run(&Task::Sources { tools: self.tools(&[input]), sheet: input }, input.loss());
        self.refusal(input)
            .map_or_else(run, Err)
            .map(|(templates, _)| templates)
            .map_err(|it| self.placed(input, it))
    }

    /// What a sheet's generator finds in its `templates`.
    pub fn candidates(
        &self,
        input: &Input,
        templates: &Templates,
    ) -> Result<Candidates, Diagnostic> {
        let (view, mut candidates) = (self.view, Candidates::default());
        let files: Vec<_> = templates
            .all(view)
            .into_iter()
            .filter(|file| FileKind::of(file) != FileKind::Asset)
            .collect();
        let texts: Vec<_> = files.par_iter().map(|file| view.read(file)).collect();
        let mut templates = Vec::new();
        for (file, text) in files.iter().zip(&texts) {
            match text {
                // A sheet has no classes to offer, but Tailwind emits the theme's variables that it reads.
                Ok(text) if FileKind::of(file) == FileKind::Css => {
                    candidates.words.extend(
                        words_of_file(file, text)
                            .filter(|it| it.starts_with("--"))
                            .map(str::to_owned),
                    );
                }
                Ok(text) => templates.push((file.as_path(), &**text)),
                Err(error) if error.kind == ReadErrorKind::NotFound || !is_template(file) => {}
                Err(error) => candidates.diagnostics.push(error.clone().into()),
            }
        }
        candidates.scanned = templates.iter().map(|(file, _)| file.to_path_buf()).collect();
        if input.tailwind.as_ref().is_none_or(Tailwind::has_extractor) {
            let run = || {
                self.run::<Scan>(
                    &Task::Scan { tools: self.tools(&[input]), sheet: input, templates },
                    input.loss(),
                )
            };
            let (scan, _) =
                self.refusal(input).map_or_else(run, Err).map_err(|it| self.placed(input, it))?;
            candidates.scanned.retain(|file| !scan.skipped.contains(file));
            candidates.words.extend(scan.words);
        } else {
            let words: FxHashSet<&str> = templates
                .par_iter()
                .flat_map_iter(|(file, text)| words_of_file(file, text))
                .collect();
            candidates.words.extend(words.into_iter().map(str::to_owned));
        }
        candidates.fingerprint = FxBuildHasher.hash_one(&candidates.words);
        Ok(candidates)
    }
}

impl Candidates {
    /// Why the build has no rule for a `class` that is none of these, if the sources use it all the same.
    /// The element is in one of `components`, or with none, in any of the application's `sources`.
    pub fn absence(
        &self,
        view: &View,
        class: &str,
        components: &[PathBuf],
        sources: &[PathBuf],
    ) -> Option<Diagnostic> {
        let is_scanned = |file: &Path| self.scanned.contains(file);
        let others = sources.iter().filter(|file| components.is_empty() || !is_scanned(file));
        let line_in = |file: &PathBuf| {
            Name::Class(class).find_in(view, file).lines.into_iter().find(|it| !it.is_definition)
        };
        let written = components
            .iter()
            .chain(others)
            .find_map(|file| Some((file, Some(line_in(file)?.line))));
        let unscanned = || {
            components
                .first()
                .filter(|file| !is_scanned(file) && is_template(file))
                .map(|file| (file, None))
        };
        let (file, line) = written.or_else(unscanned)?;
        let cause = if is_scanned(file) {
            "its name is put together from parts. Write it out whole, or safelist it"
        } else {
            "it does not scan this file. Add the file to `@source` or to `content`"
        };
        let mut diagnostic = Diagnostic::of(
            Code::ClassNotGenerated,
            format!("The build has no rule for `{class}`, since {cause}."),
        );
        diagnostic.line = line;
        Some(diagnostic.about([class]).in_file(view.display(file)))
    }
}
