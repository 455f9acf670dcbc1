//! The components of all libraries.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use stylescope_cascade::internal::some;
use stylescope_project::cache::Cache;
use stylescope_project::{Code, Diagnostic, FileKind, paths};
use stylescope_scss_index::{Kind, Member};

use super::component::{Component, ComponentDetail};
use super::origins::blocks_by_origin;
use super::records::{LibraryRecords, dotted};
use super::sources::Sources;
use crate::config::config;
use crate::contents::collection::Collection;
use crate::contents::files::{is_docs_or_tests, library_files, partial_stem};
use crate::library::{Catalogue, Library, catalogue};
use crate::plural::counted;
use crate::{Context, Error, PROJECT_ORIGIN};

/// The components of the project and its libraries, and what those have beside them.
#[derive(Debug)]
pub struct Components {
    /// The components.
    pub collection: Collection<Component, ComponentDetail>,
    /// By origin, the classes that are in no component, each with its dot.
    pub other_classes: IndexMap<String, Vec<String>>,
    /// By origin, what a library with no components has instead.
    pub absences: IndexMap<String, Diagnostic>,
}

/// The components of the project and its libraries.
pub fn components(context: &Context) -> Result<Arc<Components>, Error> {
    static COMPONENTS: Cache<(), Result<Arc<Components>, Error>> = Cache::new(1);
    (*context.cached(&COMPONENTS, &(), |context| find_components(context).map(Arc::new))).clone()
}

fn find_components(context: &Context) -> Result<Components, Error> {
    let (owned, catalogue, config) =
        (library_files(context)?, catalogue(context)?, config(context)?);
    let (view, folder, sources) =
        (&context.view, &config.layout.components, Sources::find(context)?);
    let counted = format!("blocks of classes, or Sass partials in a `{folder}` folder");
    let mut collection = Collection::new("component", counted, owned.diagnostics);
    let (mut other_classes, mut absences) = (IndexMap::new(), IndexMap::new());

    let project_name = owned.libraries.first().map_or("", |(project, _)| &project.name);
    let mut blocks = blocks_by_origin(&sources, project_name);
    let origins = owned.libraries.iter().map(|(library, _)| &*library.origin);
    for origin in origins.chain(blocks.keys().copied()).collect::<IndexSet<_>>() {
        let library = owned.libraries.iter().find(|(library, _)| library.origin == origin);
        let sass = library.map(|(library, files)| offered_sass(library, files)).unwrap_or_default();
        let mixins = mixins_by_file(&catalogue, origin);
        let is_page_known = sources.page.diagnostics.is_empty();
        let writer = LibraryRecords { view, origin, mixins, is_page_known };
        let mut left = blocks.shift_remove(origin).unwrap_or_default();

        let partials = sass.iter().filter(|file| is_component(file, folder));
        let mut records: Vec<_> = partials
            .map(|file| writer.of_partial(file, &mut left, &mut collection.diagnostics))
            .collect();
        if records.is_empty() {
            records = writer.of_blocks(&std::mem::take(&mut left.blocks));
        }
        let unlisted = left.blocks.iter().flat_map(|it| &it.block.classes).chain(left.loose.keys());
        let others: Vec<String> = unlisted.map(|class| dotted(class)).collect();
        if records.is_empty() {
            let mut note = absence(origin, &catalogue, &others);
            let folders = library.into_iter().flat_map(|(library, _)| {
                sass.iter().flat_map(|file| file.ancestors().take_while(|it| *it != library.folder))
            });
            if let Some(unlisted) = folders.into_iter().find(|way| way.ends_with(folder)) {
                note =
                    Diagnostic::of(Code::OtherLayout, note.message).in_file(view.display(unlisted));
                collection.diagnostics.push(note.clone());
            }
            absences.insert(origin.to_owned(), note);
        }
        collection.records.extend(records);
        other_classes.insert(origin.to_owned(), others);
    }
    let sheets = std::iter::once(&sources.page).chain(sources.unloaded.values());
    collection.diagnostics.extend(sheets.flat_map(|styles| styles.diagnostics.iter().cloned()));
    Ok(Components { collection, other_classes, absences })
}

fn offered_sass<'a>(library: &Library, files: &'a [PathBuf]) -> Vec<&'a PathBuf> {
    let is_offered =
        |file: &&PathBuf| FileKind::of(file).is_sass() && !is_docs_or_tests(library, file);
    files.iter().filter(is_offered).collect()
}

fn mixins_by_file<'a>(
    catalogue: &'a Catalogue,
    origin: &str,
) -> IndexMap<&'a Path, Vec<&'a Member>> {
    let mut by_file: IndexMap<&Path, Vec<&Member>> = IndexMap::new();
    for entry in catalogue.of_kind(Kind::Mixin).filter(|entry| entry.origin == origin) {
        by_file.entry(entry.member.path()).or_default().push(&entry.member);
    }
    for members in by_file.values_mut() {
        members.sort_by_key(|member| member.declaration().line());
    }
    by_file
}

fn is_component(file: &Path, folder: &str) -> bool {
    paths::file_name(file).starts_with('_')
        && partial_stem(file) != "index"
        && !paths::has_extension(partial_stem(file).as_ref(), &["import"])
        && file.parent().is_some_and(|parent| parent.ends_with(folder))
}

/// Says that a library has no components, and what it does have.
fn absence(origin: &str, catalogue: &Catalogue, classes: &[String]) -> Diagnostic {
    let mut offers = Vec::new();
    if !classes.is_empty() {
        let count = counted(classes.len(), "single class", "single classes");
        offers.push(format!("{count} ({}), which `search_components` finds", some(classes, 4)));
    }
    for kind in Kind::ALL {
        let count = catalogue.of_kind(kind).filter(|entry| entry.origin == origin).count();
        if count > 0 {
            let count = counted(count, &format!("Sass {kind}"), &format!("Sass {kind}s"));
            offers.push(format!("{count} (`list_{kind}s`)"));
        }
    }
    let offers =
        if offers.is_empty() { String::new() } else { format!(" It has {}.", offers.join("; ")) };
    let subject =
        if origin == PROJECT_ORIGIN { "The project".to_owned() } else { format!("`{origin}`") };
    let message = format!(
        "{subject} has no components: its CSS has no global class with modifiers or parts.{offers} \
         `list_tokens` has any tokens, and `style_manifest` the sheets."
    );
    Diagnostic::of(Code::NoComponents, message)
}
