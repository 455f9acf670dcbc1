//! Components: the partials of a `components` folder, with the mixins that each declares.

use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::Serialize;
use stylescope_project::cache::Cache;
use stylescope_project::{Code, Diagnostic, FileKind, paths};
use stylescope_scss_index::{Kind, Member, Resolver, Sheet};

use super::shelf::{Record, Shelf};
use super::{Chosen, GetContent, Hit, ListContents, SearchContents, is_aside, stem};
use crate::{Error, Listing, Snapshot};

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

type Components = Shelf<Component, ComponentDetail>;

impl Snapshot {
    /// The components of the project and its libraries.
    pub fn list_components(&self, args: &ListContents) -> Result<Listing<Component>, Error> {
        Ok(self.components()?.list(args))
    }

    /// The components whose name, description or mixins match, best first.
    pub fn search_components(
        &self,
        args: &SearchContents,
    ) -> Result<Listing<Hit<Component>>, Error> {
        self.components()?.search(args)
    }

    /// One component, with its mixins.
    pub fn get_component(&self, args: &GetContent) -> Result<Chosen<ComponentDetail>, Error> {
        self.components()?.get(args)
    }

    fn components(&self) -> Result<Arc<Components>, Error> {
        static COMPONENTS: Cache<(), Result<Arc<Components>, Error>> = Cache::new(1);
        (*self.cached(&COMPONENTS, &(), |snapshot| snapshot.find_components().map(Arc::new)))
            .clone()
    }

    fn find_components(&self) -> Result<Components, Error> {
        let (holdings, catalogue, config) = (self.holdings()?, self.catalogue()?, self.config()?);
        let folder = &config.layout.components;
        let counted = format!("Sass partials in a `{folder}` folder");
        let mut components = Shelf::new("component", counted, holdings.diagnostics);
        let mut declared: FxHashMap<&Path, Vec<&Member>> = FxHashMap::default();
        for entry in catalogue.of_kind(Kind::Mixin) {
            declared.entry(entry.member.path()).or_default().push(&entry.member);
        }
        for (library, mut files) in holdings.libraries {
            files.retain(|file| FileKind::of(file).is_sass() && !is_aside(&library, file));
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
                    Diagnostic::of(Code::OtherLayout, message).in_file(self.view.display(library.folder.join(way)))
                }));
            }
            for file in files.iter().filter(|file| is_component(file, folder)) {
                let file = Resolver::identity(&self.view, file);
                let sheet = Sheet::read(&self.view, &file);
                components.diagnostics.extend(sheet.problem().cloned());
                let mut members = declared.remove(&*file).unwrap_or_default();
                members.sort_by_key(|member| member.declaration().line());
                let mixins: Vec<_> = members.into_iter().map(ComponentMixin::of).collect();
                let (name, path) = (stem(&file).to_owned(), self.view.display(&file));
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
        && stem(file) != "index"
        && !paths::has_extension(stem(file).as_ref(), &["import"])
        && file.parent().is_some_and(|parent| parent.ends_with(folder))
}
