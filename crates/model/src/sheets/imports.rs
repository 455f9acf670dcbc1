//! Following the `@import` rules of a sheet.

use std::path::PathBuf;
use std::sync::Arc;

use indexmap::IndexSet;
use stylescope_cascade::{Import, Link, Scoping};
use stylescope_frontend::toolchain::{ImportRule, Toolchain};
use stylescope_frontend::{PlacedSheet, Sheet as Wanted, is_font_sheet};
use stylescope_project::doubt::Reach;
use stylescope_project::limits::MAX_DEPTH;
use stylescope_project::{Code, Diagnostic, limits};

use super::custom_media::CustomMedia;
use super::parsed::{ParsedSheet, parsed_sheet};
use super::tools::BuiltSheet;
use crate::Context;
use crate::settings::resolver_for;

/// How many imports are followed from one sheet. Sheets that each import the next twice would have no end.
const MOST_IMPORTS: usize = 4096;

/// What one sheet and its imports bring.
#[derive(Debug, Clone, Default)]
pub(super) struct LoadedSheet {
    pub(super) files: Vec<Arc<str>>,
    pub(super) sources: Vec<PathBuf>,
    pub(super) diagnostics: Vec<Diagnostic>,
}

/// A sheet whose imports are being followed.
#[derive(Default)]
struct Loading {
    /// The chain of imports that leads here.
    open: Vec<PathBuf>,
    imports: usize,
    /// The sheets that a bundler will not import again here, where it drops repeats.
    imported: Option<IndexSet<ScopedFile>>,
    media: CustomMedia,
    texts: Vec<Arc<str>>,
    sheet: LoadedSheet,
}

pub(super) type ScopedFile = (PathBuf, Option<Scoping>);

/// Links the sheets of one page, in order.
pub(super) struct Linker<'a> {
    pub(super) context: &'a Context,
    /// What the sheets so far are sure to have imported, where the bundler does that once for the page.
    pub(super) on_page: IndexSet<ScopedFile>,
}

impl<'a> Linker<'a> {
    pub(super) fn new(context: &'a Context, on_page: &[ScopedFile]) -> Self {
        Self { context, on_page: on_page.iter().cloned().collect() }
    }

    /// A sheet with its imports: as the tools have `built` it, or else as it is written.
    pub(super) fn link(
        &mut self,
        placed: &PlacedSheet,
        built: Option<&BuiltSheet>,
    ) -> (Link, LoadedSheet) {
        let (context, wanted) = (self.context, &placed.sheet);
        let toolchain = Toolchain::for_folder(&context.view, &wanted.built_in);
        let rule = if wanted.is_bundled { toolchain.imports } else { ImportRule::Always };
        let link_under = |media: CustomMedia| {
            let imported = (rule != ImportRule::Always).then(|| self.on_page.clone());
            let mut load = Loading { imported, media, ..Loading::default() };
            let link = if let Some(built) = built {
                load.sheet.files =
                    built.inlined.iter().map(|path| context.view.display(path).into()).collect();
                link_with_imports(
                    context,
                    wanted,
                    built.parsed(&context.view.display(&wanted.path), wanted),
                    &mut load,
                )
            } else {
                link_with_imports(
                    context,
                    wanted,
                    &parsed_sheet(context, wanted, &load.media),
                    &mut load,
                )
            };
            (link, load)
        };
        let (mut link, mut load) = link_under(CustomMedia::default());
        let lowered =
            load.texts.iter().filter(|_| wanted.is_bundled && toolchain.lowers_custom_media);
        let media = CustomMedia::defined_in(lowered.map(AsRef::as_ref));
        if !media.is_empty() {
            (link, load) = link_under(media);
        }
        if rule == ImportRule::OncePerPage && placed.condition.is_none() && placed.media.is_none() {
            self.on_page = load.imported.take().unwrap_or_default();
        }
        (link.media, link.condition) = (placed.media.clone(), placed.condition.clone());
        (link.guess, link.places) = (placed.guess, placed.places.clone());
        (link, load.sheet)
    }
}

fn link_with_imports(
    context: &Context,
    wanted: &Wanted,
    parsed: &ParsedSheet,
    load: &mut Loading,
) -> Link {
    load.sheet.diagnostics.extend_from_slice(&parsed.text.diagnostics);
    load.sheet.sources.extend_from_slice(&parsed.text.sources);
    load.texts.push(parsed.text.css.clone());
    let mut link = Link::from(parsed.sheet.clone());
    load.open.push(wanted.path.clone());
    for import in parsed.sheet.imports() {
        let imported = imported_sheet(context, wanted, import, load).unwrap_or_else(|diagnostic| {
            load.sheet.diagnostics.push(diagnostic.at(&import.source));
            None
        });
        // Under a condition or in a layer, a sheet is another one to a bundler.
        let outside = load.imported.take_if(|_| !import.is_plain());
        link.imports.push(imported.map(|it| {
            link_with_imports(context, &it, &parsed_sheet(context, &it, &load.media), load)
        }));
        load.imported = outside.or(load.imported.take());
    }
    load.open.pop();
    if !parsed.text.sources.is_empty() {
        load.sheet.files.push(parsed.sheet.name().into());
    }
    link
}

/// The sheet that an import loads. A browser passes over one that is already being loaded.
fn imported_sheet(
    context: &Context,
    importer: &Wanted,
    import: &Import,
    load: &mut Loading,
) -> Result<Option<Wanted>, Diagnostic> {
    load.imports += 1;
    if load.open.len() > MAX_DEPTH {
        return Err(limits::too_deep());
    }
    if load.imports > MOST_IMPORTS {
        return Err(Diagnostic::of(
            Code::TooLarge,
            format!(
                "More than {MOST_IMPORTS} imports lead from one sheet, so this one was not followed."
            ),
        ));
    }
    let url = &import.url;
    if url.contains("://") || url.starts_with("//") || url.starts_with("data:") {
        let shown: String = url.chars().take(100).collect();
        let message =
            format!("`{shown}` is no file of the project, so any rules in it are missing.");
        let reach = if is_font_sheet(url) { Reach::Nothing } else { Reach::Everything };
        return Err(Diagnostic::of(Code::RemoteImport, message).about([url]).reaching(reach));
    }
    let resolver = resolver_for(context, &importer.path);
    // Sass moves a partial's plain imports into the entry's CSS.
    let path = resolver.sheet(url, &importer.path).or_else(|missing| {
        resolver.sheet(url, &context.view.absolute(&*import.source.file)).or(Err(missing))
    })?;
    let is_repeated = import.is_plain()
        && load
            .imported
            .as_mut()
            .is_some_and(|seen| !seen.insert((path.clone(), importer.scope.clone())));
    Ok((!is_repeated && !load.open.contains(&path)).then(|| importer.importing(path)))
}
