//! Components: the partials of a `components` folder, with the mixins that each declares.

use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::Serialize;
use stylescope_project::cache::Cache;
use stylescope_project::{Code, Diagnostic, FileKind, paths};
use stylescope_scss_index::{Kind, Member, Resolver, Sheet};

use super::collection::{Collection, Record};
use super::files::{is_docs_or_tests, library_files, partial_stem};
use crate::config::config;
use crate::library::catalogue;
use crate::{Context, Error};

/// A component, as it is listed.
#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Component {
    /// Its file's name, without the `_` and the extension.
    pub name: String,
    /// The file.
    pub path: String,
    /// The file's opening comment.
    pub description: String,
    /// How many public mixins it declares.
    pub mixin_count: usize,
}

/// A component with its mixins.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct ComponentDetail {
    /// What it is.
    #[serde(flatten)]
    pub component: Component,
    /// Its public mixins, in the order of the file.
    pub mixins: Vec<ComponentMixin>,
}

/// A mixin of a component.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct ComponentMixin {
    /// The name that its library exposes.
    pub name: String,
    /// Its head, on one line.
    pub signature: String,
    /// The first line of its doc comment.
    pub summary: String,
    /// Its source, which answers leave to `get_mixin`.
    #[serde(skip)]
    pub body: String,
}

type Components = Collection<Component, ComponentDetail>;

/// The components of the project and its libraries.
pub fn components(context: &Context) -> Result<Arc<Components>, Error> {
    static COMPONENTS: Cache<(), Result<Arc<Components>, Error>> = Cache::new(1);
    (*context.cached(&COMPONENTS, &(), |context| find_components(context).map(Arc::new))).clone()
}

fn find_components(context: &Context) -> Result<Components, Error> {
    let (owned, catalogue, config) =
        (library_files(context)?, catalogue(context)?, config(context)?);
    let folder = &config.layout.components;
    let counted = format!("Sass partials in a `{folder}` folder");
    let mut components = Collection::new("component", counted, owned.diagnostics);
    let mut declared: FxHashMap<&Path, Vec<&Member>> = FxHashMap::default();
    for entry in catalogue.of_kind(Kind::Mixin) {
        declared.entry(entry.member.path()).or_default().push(&entry.member);
    }
    for (library, mut files) in owned.libraries {
        files.retain(|file| FileKind::of(file).is_sass() && !is_docs_or_tests(&library, file));
        if !files.iter().any(|file| is_component(file, folder)) {
            let mut folders = files
                .iter()
                .filter_map(|file| file.strip_prefix(&library.folder).ok())
                .flat_map(Path::ancestors);
            components.diagnostics.extend(folders.find(|way| way.ends_with(folder)).map(|way| {
                let message = format!(
                    "The components of `{}` are not listed, since they are no partials directly in this folder. `list_mixins` has their mixins.",
                    library.name
                );
                Diagnostic::of(Code::OtherLayout, message).in_file(context.view.display(library.folder.join(way)))
            }));
        }
        for file in files.iter().filter(|file| is_component(file, folder)) {
            let file = Resolver::identity(&context.view, file);
            let sheet = Sheet::read(&context.view, &file);
            components.diagnostics.extend(sheet.problem().cloned());
            let mut members = declared.remove(&*file).unwrap_or_default();
            members.sort_by_key(|member| member.declaration().line());
            let mixins: Vec<_> = members.into_iter().map(ComponentMixin::of).collect();
            let (name, path) = (partial_stem(&file).to_owned(), context.view.display(&file));
            let listed = Component {
                name: name.clone(),
                path: path.clone(),
                description: sheet.description().to_owned(),
                mixin_count: mixins.len(),
            };
            let about =
                mixins.iter().map(|mixin| format!("{} {}", mixin.name, mixin.summary).into());
            let texts = std::iter::once(sheet.description().into()).chain(about).collect();
            let detail = ComponentDetail { component: listed.clone(), mixins };
            let origin = library.origin.clone();
            components.records.push(Record {
                origin,
                name,
                alias: None,
                path,
                texts,
                listed,
                detail,
            });
        }
    }
    Ok(components)
}

impl ComponentMixin {
    fn of(member: &Member) -> Self {
        Self {
            name: member.name().to_owned(),
            signature: member.signature(),
            summary: member.declaration().doc().summary().to_owned(),
            body: member.declaration().body().to_owned(),
        }
    }
}

fn is_component(file: &Path, folder: &str) -> bool {
    paths::file_name(file).starts_with('_')
        && partial_stem(file) != "index"
        && !paths::has_extension(partial_stem(file).as_ref(), &["import"])
        && file.parent().is_some_and(|parent| parent.ends_with(folder))
}
