//! The stylesheets whose custom properties are tokens: the application's, and then those that it does not load.

use std::path::PathBuf;
use std::sync::Arc;

use rustc_hash::FxHashSet;
use stylescope_cascade::{Link, Rule, Sheet};
use stylescope_project::cache::{Cache, LastGood};
use stylescope_project::doubt::{Doubt, Reach};
use stylescope_project::{Code, Diagnostic, FileKind, discovery, paths};
use stylescope_theme::internal::Sheets;

use super::discovery::{StylePackage, stands_alone, style_packages};
use super::failures::{as_problem, is_failure};
use super::sources::TokenSources;
use crate::application::{own_entries, variable_writes};
use crate::config::config;
use crate::sheets::{Selection, Styles, load_styles, styles_of};
use crate::{Context, Error};

/// The sheets of an entry, or of the root's application, or failing that all of the project's.
pub(crate) fn page_styles(context: &Context, entry: Option<&str>) -> Result<Arc<Styles>, Error> {
    load_styles(
        context,
        &Selection {
            entry: entry.map(str::to_owned),
            has_whole_theme: true,
            ..Selection::default()
        },
    )
}

pub(super) fn stylesheet_tokens(context: &Context, entry: Option<&str>) -> Arc<TokenSources> {
    static PARTS: Cache<Option<String>, TokenSources> = Cache::new(4);
    context.cached(&PARTS, &entry.map(str::to_owned), |context| {
        let mut part = TokenSources::default();
        let page = page_styles(context, entry).unwrap_or_else(|error| {
            part.diagnostics.push(Diagnostic::from(error));
            styles_of(context, &[])
        });
        // An entry that is asked for by name answers alone.
        let unloaded = if entry.is_some() { Vec::new() } else { unloaded_sheets(context, &page) };
        let others = links_of(context, &styles_of(context, &unloaded), &mut part);
        // No build runs on a dependency's sheet that nothing loads, so its directives lack nothing.
        part.diagnostics.retain(|it| {
            it.code != Code::NotModelled
                || !it.file.as_ref().is_some_and(|file| paths::is_installed(file.as_ref()))
        });
        if page.entry.is_some() {
            // What the application does not load gives none of its variables a value.
            let unloaded = std::mem::take(&mut part.diagnostics).into_iter();
            let reaches =
                |it: &Diagnostic| Doubt::of(it).is_some_and(|doubt| *doubt.reach != Reach::Nothing);
            part.diagnostics.extend(
                unloaded.map(|it| if reaches(&it) { it.reaching(Reach::Names) } else { it }),
            );
        }
        let loaded = links_of(context, &page, &mut part);
        let sheets = match page.entry {
            Some(_) => Sheets::with_others(loaded, &others, page.cascade.page()),
            None => Sheets::with_others([others, loaded].concat(), &[], page.cascade.page()),
        };
        part.sets.push(Arc::new(sheets.into()));
        part
    })
}

/// The sources of the style dependencies, and the project's own sheets, that a page leaves out.
pub(super) fn unloaded_sheets(context: &Context, page: &Styles) -> Vec<PathBuf> {
    let view = &context.view;
    let variables = page.cascade.rules().flat_map(Rule::declarations);
    let variables = variables.filter(|declaration| declaration.name().starts_with("--"));
    let setters: FxHashSet<&str> = variables.map(|it| &*it.source().file).collect();
    let themes = config(context).unwrap_or_default().layout.themes.clone();

    let mut files = Vec::new();
    for StylePackage { package, prefix, entry } in &style_packages(context).dependencies {
        // A library that the project compiles in its own way must not be read a second time with its defaults.
        if !setters.iter().any(|file| file.starts_with(prefix)) {
            files.push(entry.clone());
        }
        let is_theme = |path: &&PathBuf| {
            path.strip_prefix(&package.folder).is_ok_and(|way| way.iter().any(|it| it == &*themes))
        };
        let found = discovery::files_under(view, &package.folder);
        let sheets = found.of_kind(FileKind::is_css_or_sass).filter(is_theme);
        files.extend(sheets.filter(|path| stands_alone(view, path)).cloned());
    }
    if page.entry.is_some() {
        files.extend(own_entries(context, view.root()));
    }
    let loaded: FxHashSet<&PathBuf> = page.sources().collect();
    files.retain(|path| !loaded.contains(path));
    files
}

/// The sheets of some styles. One that no longer compiles is its last good self.
fn links_of(context: &Context, styles: &Styles, part: &mut TokenSources) -> Vec<Link> {
    static LAST_GOOD: LastGood<String, Link> = LastGood::new(16_384);
    let diagnostics = styles.diagnostics.iter().chain(styles.cascade.diagnostics());
    part.errors.extend(diagnostics.clone().filter(|it| is_failure(it)).map(as_problem));
    part.diagnostics.extend(diagnostics.cloned());

    let loaded: FxHashSet<&str> = styles.files.iter().map(AsRef::as_ref).collect();
    let mut links: Vec<Link> = styles.cascade.links().cloned().collect();
    for link in &mut links {
        let name = link.sheet.name().to_owned();
        if loaded.contains(&*name) {
            LAST_GOOD.keep(&context.view, name.clone(), name.as_ref(), Arc::new(link.clone()));
        } else if let Some(kept) = LAST_GOOD.recall(&context.view, &name)
            && context.view.is_file(&name)
        {
            *link = Link::clone(&kept);
            if !context.view.has_overlay() {
                part.is_stale = true;
                let message =
                    format!("`{name}` no longer builds, so its last good tokens are used.");
                part.diagnostics.push(Diagnostic::of(Code::Stale, message).in_file(name));
            }
        }
    }
    links
}

/// A diagnostic for each script that sets one of these custom properties.
pub(super) fn scripts_setting<'a>(
    context: &Context,
    names: impl IntoIterator<Item = &'a str>,
) -> Vec<Diagnostic> {
    let mut names = names.into_iter().filter(|name| name.starts_with("--")).peekable();
    let writes = names.peek().map(|_| variable_writes(context)).unwrap_or_default();
    let warnings = |name| writes.iter().filter_map(move |write| write.warning_for(name));
    let mut diagnostics = names.flat_map(warnings).collect();
    Diagnostic::dedup(&mut diagnostics);
    diagnostics
}

impl TokenSources {
    /// These stylesheets, and then one more.
    pub(super) fn with_sheet(&self, name: &str, css: &str) -> Self {
        let last = Link::from(Sheet::parse(name, css));
        let sheets = self.sets.iter().filter_map(|set| set.sheets());
        let sets = sheets.map(|sheets| Arc::new(sheets.followed_by(&last).into())).collect();
        let mut part = Self { sets, ..self.clone() };
        part.errors
            .extend(last.sheet.diagnostics().iter().filter(|it| is_failure(it)).map(as_problem));
        part.diagnostics.extend_from_slice(last.sheet.diagnostics());
        part.diagnostics.extend(last.sheet.imports().iter().map(|import| {
            let message = format!(
                "`css` cannot import `{}`. Pass `files` to edit a sheet that does.",
                import.url
            );
            Diagnostic::of(Code::ImportNotFollowed, message).in_file(name)
        }));
        part
    }
}
