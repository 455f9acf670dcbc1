//! The elements of the whole application, ready for the cascade.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread;

use stylescope_cascade::document::Rendered;
use stylescope_frontend::{Entry, Focus, Rendering, Scopes, SheetClasses};
use stylescope_project::cache::Cache;
use stylescope_project::package::Package;

use super::merge::clash_table;
use super::nodes::Nodes;
use crate::application::{Choice, site_of};
use crate::sheets::{STACK_BYTES, Scene, Styles, styles_in_scene};
use crate::{Context, Error};

/// Every element of a site, at each place where it is rendered.
#[derive(Debug)]
pub struct Document {
    /// What the templates say.
    pub rendering: Arc<Rendering>,
    /// The elements, in document order. An edit to sheets that leaves their class names alone leaves the very same.
    pub nodes: Arc<Nodes>,
    /// All the sheets of the site.
    pub styles: Arc<Styles>,
    scene: Scene,
}

/// Says which document is meant.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct Origin {
    entry: Entry,
    /// The files that are read though nothing imports them.
    extra: Vec<PathBuf>,
    /// The sheets, where they are not the site's own.
    sheets: Option<Choice>,
}

impl Origin {
    pub(super) fn at(entry: Entry) -> Self {
        Self { entry, extra: Vec::new(), sheets: None }
    }

    /// The site that some sheets are chosen from. Where they are of none, a `template` stands alone.
    pub(crate) fn of(context: &Context, choice: &Choice, template: Option<&Path>) -> Option<Self> {
        if let Choice::Visits(entry, extra, _) = choice {
            return Some(Self { entry: (**entry).clone(), extra: extra.clone(), sheets: None });
        }
        let (entry, template) = (Entry::at(&context.view, template?), template?);
        let extra = Vec::from_iter(
            (!site_of(context, &entry, &[]).has(template)).then(|| template.to_path_buf()),
        );
        Some(Self { entry, extra, sheets: Some(choice.clone()) })
    }

    pub(crate) fn document(
        &self,
        context: &Context,
        focus: Option<Focus>,
    ) -> Result<Arc<Document>, Error> {
        type Key = (Origin, Option<Focus>);
        type Classes = (u64, (Vec<u64>, BTreeSet<String>));

        static NODES: Cache<(Key, Classes), Nodes> = Cache::new(4);
        static DOCUMENTS: Cache<Key, Result<Arc<Document>, Error>> = Cache::new(8);
        let key = (self.clone(), focus);
        let document = context.cached(&DOCUMENTS, &key, |context| {
            let site = |context: &Context| site_of(context, &self.entry, &self.extra);
            let sheets = self.sheets.clone().unwrap_or_else(|| {
                Choice::Visits(
                    self.entry.clone().into(),
                    self.extra.clone(),
                    site(context).every_page(),
                )
            });
            let scene = Scene {
                entry: self.entry.clone(),
                extra: self.extra.clone(),
                focus: key.1.clone(),
            };
            // The tools of the sheets take as long as the scripts, and neither needs the other unless those make sheets.
            let styles = thread::scope(|scope| {
                let render = || drop(scene.rendering(context));
                // What a thread that cannot start would have done is done below.
                _ = (!scene.makes_styles(context)).then(|| {
                    thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, render)
                });
                styles_in_scene(context, Some(scene.clone()), sheets.clone())
            })?;
            let rendering = scene.rendering(context);
            let classes = (styles.cascade.classes_fingerprint(), styles.utilities.fingerprint());
            let nodes = context.cached(&NODES, &(key.clone(), classes), |context| {
                // Of the sheets, the elements depend on the application and on what the key stands for.
                _ = sheets.application(context);
                Nodes::new(self.nodes(context, &scene.rendering(context), &styles))
            });
            Ok(Arc::new(Document { rendering, nodes, styles, scene }))
        });
        (*document).clone()
    }

    fn nodes(&self, context: &Context, rendering: &Rendering, styles: &Styles) -> Vec<Rendered> {
        let folder = Package::holding(&context.view, &self.entry.folder)
            .map_or_else(|| self.entry.folder.clone(), |it| it.folder);
        let tables = [false, true].map(|is_extended| {
            let merger = is_extended.then(|| styles.application.merger()).flatten();
            rendering
                .merges(is_extended)
                .then(|| clash_table(context, folder.clone(), merger, &styles.utilities))
                .flatten()
        });
        let (names, local_classes) =
            (styles.cascade.global_classes(), |module: &str| styles.cascade.local_classes(module));
        let alone = [&self.extra[..], std::slice::from_ref(&self.entry.path)].concat();
        let scopes = Scopes::new(&context.view, &styles.application, &alone, &local_classes);
        rendering.document(
            &scopes,
            &SheetClasses { names: &names, clashes: [tables[0].as_deref(), tables[1].as_deref()] },
        )
    }
}

impl Document {
    /// Some chosen sheets, and those that scripts make for these elements.
    pub(super) fn styles_of(
        &self,
        context: &Context,
        choice: Choice,
    ) -> Result<Arc<Styles>, Error> {
        styles_in_scene(context, Some(self.scene.clone()), choice)
    }

    /// Whether some of the ancestors of a node are not known.
    pub fn is_adrift(&self, node: usize) -> bool {
        std::iter::successors(Some(node), |at| self.nodes[*at].parent)
            .any(|at| self.nodes[at].notes.unknown_wrappers.is_some())
    }
}
