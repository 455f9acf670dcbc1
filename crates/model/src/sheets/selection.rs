//! From the files that a question names to one cached cascade.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use stylescope_cascade::Query;
use stylescope_project::Code;
use stylescope_project::cache::Cache;

use super::candidates::{Unseen, unseen_classes};
use super::load::{Tools, load_sheets};
use super::made::Scene;
use super::stretches::Chosen;
use super::styles::Styles;
use crate::application::{Choice, Subject, sheets_of};
use crate::named_files::named_sheet;
use crate::{Context, Error};

/// The sheets that a question is about. By default, those of the project's application.
#[derive(Debug, Clone, Default)]
pub struct Selection {
    /// Stylesheets, in cascade order.
    pub(crate) files: Vec<String>,
    /// Or: every stylesheet under this folder.
    pub(crate) project_root: Option<String>,
    /// Or: what this page, script or sheet loads.
    pub(crate) entry: Option<String>,
    /// The element that they are wanted for. With none, all that the application can load counts as loaded.
    pub(crate) subject: Option<Subject>,
    /// The classes that the question names, which may be utilities.
    pub(crate) classes: BTreeSet<String>,
    /// Whether Tailwind keeps the variables of its theme that nothing uses.
    pub(crate) has_whole_theme: bool,
}

impl Selection {
    /// Some stylesheets in cascade order, or all under a folder, or those that an entry loads.
    pub fn new(files: Vec<String>, project_root: Option<String>, entry: Option<String>) -> Self {
        Self { files, project_root, entry, ..Self::default() }
    }

    /// The same sheets, with the utilities for the classes of `query`.
    #[must_use]
    pub fn with_classes_of(mut self, query: &Query) -> Self {
        self.classes.extend(query.classes());
        self
    }

    pub(crate) fn choice(&self, context: &Context) -> Result<Choice, Error> {
        match (&*self.files, &self.project_root, &self.entry) {
            ([], None, entry) => Choice::of_entry(context, entry.as_deref(), self.subject.as_ref()),
            ([], Some(folder), None) => Ok(Choice::Folder(folder.clone())),
            (files, None, None) => files
                .iter()
                .map(|file| named_sheet(context, file))
                .collect::<Result<_, _>>()
                .map(Choice::Files),
            _ => Err(Error::invalid_argument(
                "`files`, `projectRoot` and `entry` each choose the sheets. Pass only one of them.",
            )),
        }
    }
}

/// The cascade of a selection.
pub fn load_styles(context: &Context, selection: &Selection) -> Result<Arc<Styles>, Error> {
    let choice = selection.choice(context)?;
    let components = selection.subject.as_ref().map(Subject::components).unwrap_or_default();
    let unseen = unseen_classes(context, &choice, &selection.classes, &components);
    styles_with(context, Scene::of(&choice), (choice, unseen, selection.has_whole_theme))
}

/// The cascade of some sheets as the build makes them.
pub(crate) fn chosen_styles(context: &Context, choice: Choice) -> Result<Arc<Styles>, Error> {
    styles_in_scene(context, Scene::of(&choice), choice)
}

/// The same, with the sheets that scripts make in a `scene`.
pub(crate) fn styles_in_scene(
    context: &Context,
    scene: Option<Scene>,
    choice: Choice,
) -> Result<Arc<Styles>, Error> {
    styles_with(context, scene, (choice, Unseen::default(), false))
}

/// The same, with the rules that the build would make for some `classes` if it saw them.
pub(crate) fn styles_with_classes(
    context: &Context,
    choice: Choice,
    classes: BTreeSet<String>,
) -> Result<Arc<Styles>, Error> {
    styles_with(
        context,
        Scene::of(&choice),
        (choice, Unseen { new: classes, missed: Vec::new() }, false),
    )
}

fn styles_with(
    context: &Context,
    scene: Option<Scene>,
    files: (Choice, Unseen, bool),
) -> Result<Arc<Styles>, Error> {
    type Key = (Option<Scene>, (Choice, Unseen, bool));
    static STYLES: Cache<Key, Result<Arc<Styles>, Error>> = Cache::new(32);
    let key = (scene.filter(|it| it.makes_styles(context)), files);
    let styles = context.cached(&STYLES, &key, |context| {
        let (scene, (choice, unseen, has_whole_theme)) = &key;
        let rendering = scene.as_ref().map(|it| it.rendering(context));
        let tools = Tools::Run { unseen, has_whole_theme: *has_whole_theme };
        let chosen = Chosen::new(choice, choice.application(context)?);
        Ok(Arc::new(load_sheets(context, &chosen, tools, rendering.as_deref())))
    });
    (*styles).clone()
}

/// The cascade of some files, in that order, as they are compiled and before any other tool.
pub fn styles_of(context: &Context, files: &[PathBuf]) -> Arc<Styles> {
    static STYLES: Cache<Vec<PathBuf>, Styles> = Cache::new(256);
    context.cached(&STYLES, &files.to_vec(), |context| {
        let (choice, application) =
            (Choice::Files(files.to_vec()), sheets_of(context, files, false));
        load_sheets(context, &Chosen::new(&choice, Arc::new(application)), Tools::Skip, None)
    })
}

/// With no sheet at all, an answer would be empty by accident.
pub fn required_styles(context: &Context, selection: &Selection) -> Result<Arc<Styles>, Error> {
    let styles = load_styles(context, selection)?;
    match &*styles.diagnostics {
        _ if !styles.files.is_empty() => Ok(styles),
        [first, others @ ..] => {
            Err(Error::from(first.clone()).with_diagnostics(others.iter().cloned()))
        }
        [] => Err(Error::of(
            Code::NoStylesheets,
            "No stylesheet was found. Name some with `files`, `projectRoot` or `entry`.",
        )),
    }
}
