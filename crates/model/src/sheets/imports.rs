//! Following the `@import` rules of a sheet.

use std::path::{Path, PathBuf};

use stylescope_cascade::{Import, Link};
use stylescope_frontend::{Language, Resolver, Sheet as Wanted, is_font_sheet, reach_of_sheet};
use stylescope_project::doubt::Reach;
use stylescope_project::limits::MAX_DEPTH;
use stylescope_project::{Code, Diagnostic, FileKind, limits};

use super::read::{ParsedSheet, parsed_sheet};
use crate::Context;
use crate::settings::build_settings;

/// How many imports are followed from one sheet. Sheets that each import the next twice would have no end.
const MOST_IMPORTS: usize = 4096;

/// What one sheet and its imports bring.
#[derive(Default)]
pub(super) struct LoadedSheet {
    /// The chain of imports that is being followed.
    open: Vec<PathBuf>,
    imports: usize,
    pub(super) files: Vec<String>,
    pub(super) sources: Vec<PathBuf>,
    pub(super) diagnostics: Vec<Diagnostic>,
}

pub(super) fn link_with_imports(
    context: &Context,
    wanted: &Wanted,
    parsed: &ParsedSheet,
    load: &mut LoadedSheet,
) -> Link {
    load.diagnostics.extend_from_slice(&parsed.diagnostics);
    load.sources.extend_from_slice(&parsed.sources);

    let mut link = Link::from(parsed.sheet.clone());
    load.open.push(wanted.path.clone());
    for import in parsed.sheet.imports() {
        let imported = imported_sheet(context, wanted, import, load).unwrap_or_else(|diagnostic| {
            load.diagnostics.push(diagnostic.at(&import.source));
            None
        });
        link.imports.push(imported.map(|imported| {
            link_with_imports(context, &imported, &parsed_sheet(context, &imported), load)
        }));
    }
    load.open.pop();
    if !parsed.sources.is_empty() {
        load.files.push(parsed.sheet.name().to_owned());
    }
    link
}

/// The sheet that an import loads. A browser passes over one that is already being loaded.
fn imported_sheet(
    context: &Context,
    importer: &Wanted,
    import: &Import,
    load: &mut LoadedSheet,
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
    let resolver = Resolver::new(
        &context.view,
        build_settings(context, importer.path.parent().unwrap_or(&importer.path)),
    );
    // Sass moves a partial's plain imports into the entry's CSS.
    let path = resolver.sheet(url, &importer.path).or_else(|missing| {
        resolver.sheet(url, &context.view.absolute(&*import.source.file)).or(Err(missing))
    })?;
    if load.open.contains(&path) {
        return Ok(None);
    }
    let mut wanted = importer.clone();
    let kind = FileKind::of(&path);
    if kind.is_stylesheet() && !kind.is_css_or_sass() {
        let message =
            format!("`{url}` is in a language that is not read, so its rules are missing.");
        return Err(Diagnostic::of(Code::NotModelled, message).reaching(reach_of_sheet(
            &context.view,
            &path,
            None,
            kind,
        )));
    }
    (wanted.language, wanted.path, wanted.embedded) = (language_of(&path), path, None);
    Ok(Some(wanted))
}

fn language_of(path: &Path) -> Language {
    match FileKind::of(path) {
        FileKind::Scss => Language::Scss,
        FileKind::IndentedSass => Language::Sass,
        _ => Language::Css,
    }
}
