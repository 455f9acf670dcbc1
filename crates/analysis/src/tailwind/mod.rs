//! The sheets that the project's own Tailwind compiles.

mod merge;
mod runs;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::FxHashMap;
use stylescope_cascade::Sheet;
use stylescope_frontend::Resolver;
use stylescope_frontend::tailwind::{self, Candidates, Generated, Role};
use stylescope_project::{Code, Diagnostic, Location};

use crate::Snapshot;

/// What a question needs of Tailwind, beyond what a build generates.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct Request {
    /// Classes that no template has.
    pub(crate) extra: BTreeSet<String>,
    /// Whether to keep the variables of the theme that nothing uses.
    pub(crate) has_whole_theme: bool,
}

/// A sheet for Tailwind to compile.
#[derive(Debug)]
pub(crate) struct Input {
    path: PathBuf,
    css: Arc<str>,
    /// Where each line of `css` comes from.
    origins: Vec<Option<Location>>,
    role: Role,
}

/// A sheet that Tailwind has compiled.
#[derive(Debug)]
pub(crate) struct Output {
    pub(crate) css: String,
    origins: Vec<Option<Location>>,
    pub(crate) inlined: Vec<PathBuf>,
    pub(crate) diagnostics: Vec<Diagnostic>,
}

/// The utilities in some sheets.
#[derive(Debug, Default)]
pub(crate) struct Utilities {
    generated: Vec<Arc<Generated>>,
    /// The `@tailwind` lines that they are generated at.
    pub(crate) directives: Vec<Location>,
}

impl Input {
    /// The sheets that Tailwind inlines.
    pub(crate) fn imports(&self) -> impl Iterator<Item = &PathBuf> {
        self.role.imports.iter()
    }
}

impl Output {
    pub(crate) fn origin(&self, line: u32) -> Option<Location> {
        at_line(&self.origins, line)
    }
}

impl Utilities {
    fn names(&self) -> impl Iterator<Item = &str> {
        self.generated.iter().flat_map(|generated| generated.names())
    }

    /// Those whose CSS passes a `test`.
    pub(crate) fn having(&self, test: impl Fn(&str) -> bool) -> BTreeSet<String> {
        let all = self.generated.iter().flat_map(|generated| generated.utilities());
        all.filter(|(_, css)| test(css)).map(|(name, _)| name.to_owned()).collect()
    }

    /// The utility that each generated selector belongs to.
    pub(crate) fn by_selector(&self) -> FxHashMap<String, String> {
        let mut names = FxHashMap::default();
        for (name, css) in self.generated.iter().flat_map(|generated| generated.utilities()) {
            for rule in Sheet::parse(name, &css).rules() {
                names.extend(
                    rule.selectors().iter().map(|selector| (selector.to_string(), name.to_owned())),
                );
            }
        }
        names
    }
}

impl Snapshot {
    /// The CSS of the sheet at `path` as Tailwind's input, if Tailwind has a part in it.
    pub(crate) fn tailwind_input(
        &self,
        path: &Path,
        css: &str,
        origin: &dyn Fn(u32) -> Option<Location>,
    ) -> Option<Arc<Input>> {
        let role = Role::of(&self.view, path, css, &|| self.resolver_for(path))?;
        let origins = (1..).zip(css.split('\n')).map(|(line, _)| origin(line)).collect();
        Some(Arc::new(Input { path: path.to_path_buf(), css: css.into(), origins, role }))
    }

    /// The words of the templates, if any of `inputs` has utilities.
    pub(crate) fn tailwind_candidates(&self, inputs: &[Arc<Input>]) -> Option<Arc<Candidates>> {
        let mut roles =
            inputs.iter().map(|input| &input.role).filter(|role| role.has_utilities).peekable();
        roles.peek()?;
        let mut places = vec![self.view.root().to_path_buf()];
        places.extend(roles.flat_map(|role| &role.sources).cloned());
        Some(Candidates::under(&self.view, &places))
    }

    /// What Tailwind makes of each of `inputs`.
    pub(crate) fn tailwind_outputs(
        &self,
        inputs: &[Arc<Input>],
        request: &Request,
    ) -> (Vec<Result<Output, Diagnostic>>, Utilities) {
        let candidates = self.tailwind_candidates(inputs).unwrap_or_default();
        let mut utilities = Utilities::default();
        let output = |(input, generated): (&Arc<Input>, Result<Arc<Generated>, Diagnostic>)| {
            let generated = generated.map_err(|failure| self.at_source(input, failure))?;
            let css = generated
                .css_for(|class| candidates.words.contains(class) || request.extra.contains(class));
            let mut diagnostics = Vec::from_iter(self.unmapped(input, &generated));
            let origins = self.origins(input, &generated);
            if input.role.has_utilities {
                diagnostics.extend_from_slice(&candidates.diagnostics);
                utilities.directives.extend(self.directives(&generated, &origins));
                utilities.generated.push(generated);
            }
            Ok(Output { css, origins, inlined: input.imports().cloned().collect(), diagnostics })
        };
        let outputs = inputs
            .iter()
            .zip(self.run_tailwind(inputs, &candidates, request))
            .map(output)
            .collect();
        (outputs, utilities)
    }

    /// The project with a new `value` for a variable that an `@theme` declares in `file`.
    /// Tailwind copies some of those values into its utilities, so they must be generated again.
    pub(crate) fn with_theme_value(&self, file: &str, name: &str, value: &str) -> Option<Self> {
        let text = self.view.read(file).ok()?;
        // Under `prefix(tw)`, the theme's `--color-a` is the page's `--tw-color-a`.
        let unprefixed = || Some(format!("--{}", name.strip_prefix("--")?.split_once('-')?.1));
        let edited = tailwind::with_theme_value(&text, name, value).or_else(|| {
            let is_written = text.contains(&format!("{name}:"));
            tailwind::with_theme_value(&text, &unprefixed().filter(|_| !is_written)?, value)
        })?;
        Some(self.with_files([(file, edited)]))
    }

    fn origins(&self, input: &Input, generated: &Generated) -> Vec<Option<Location>> {
        let mut names: FxHashMap<&Path, Arc<str>> = FxHashMap::default();
        let mut origins: Vec<Option<Location>> = Vec::new();
        for (origin, text) in generated.origins.iter().zip(generated.css.split('\n')) {
            // Tailwind maps none of the fallbacks that it adds after a declaration.
            let is_added = origin.is_none() && generated.is_mapped && text.starts_with(' ');
            let above = origins.last().cloned().flatten().filter(|_| is_added);
            origins.push(match origin {
                Some((path, line)) if *path != input.path => {
                    let name = names.entry(path).or_insert_with(|| self.view.display(path).into());
                    Some(Location::new(name.clone(), *line))
                }
                Some((_, line)) => at_line(&input.origins, *line),
                None => above.or_else(|| at_line(&input.origins, 1)),
            });
        }
        origins
    }

    /// The lines that utilities come from and that hold no rule to edit.
    fn directives(&self, generated: &Generated, origins: &[Option<Location>]) -> Vec<Location> {
        let sources: IndexSet<&Location> =
            generated.starts().filter_map(|at| origins.get(at)?.as_ref()).collect();
        let is_directive = |source: &&Location| {
            self.view.read(&*source.file).is_ok_and(|text| {
                let line = text.lines().nth(source.line.saturating_sub(1) as usize);
                line.is_some_and(|line| line.contains("@tailwind") || line.contains("@import"))
            })
        };
        sources.into_iter().filter(is_directive).cloned().collect()
    }

    /// Moves a failure from a line of the given CSS to the line that was written.
    fn at_source(&self, input: &Input, failure: Diagnostic) -> Diagnostic {
        let line = failure.line.filter(|_| failure.file == Some(self.view.display(&input.path)));
        match line.and_then(|line| at_line(&input.origins, line)) {
            Some(source) => failure.at(&source),
            None => failure,
        }
    }

    fn unmapped(&self, input: &Input, generated: &Generated) -> Option<Diagnostic> {
        let message = "This Tailwind has no source maps, so a declaration whose line is not known is given the sheet's first. Upgrade `tailwindcss`.";
        (!generated.is_mapped).then(|| {
            Diagnostic::of(Code::NoSourceMap, message).in_file(self.view.display(&input.path))
        })
    }

    fn resolver_for(&self, file: &Path) -> Resolver<'_> {
        Resolver::new(&self.view, self.build_settings(file.parent().unwrap_or(file)))
    }
}

fn at_line(origins: &[Option<Location>], line: u32) -> Option<Location> {
    origins.get((line as usize).checked_sub(1)?)?.clone()
}
