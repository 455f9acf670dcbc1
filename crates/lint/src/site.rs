//! One application of a project that is checked: its sheets, its elements and its themes.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxHashMap, FxHashSet};
use stylescope_cascade::Cascade;
use stylescope_cascade::condition::Environment;
use stylescope_cascade::document::Notes;
use stylescope_model::Context;
use stylescope_model::elements::{Document, WholeApplication};
use stylescope_model::sheets::Styles;
use stylescope_project::Location;

use crate::tally::Tally;

/// The most themes, and combinations of them, that elements are evaluated in.
const MOST_THEMES: usize = 12;

/// One application.
pub(crate) struct Site {
    pub(crate) whole: WholeApplication,
    pub(crate) document: Option<Arc<Document>>,
    /// The elements that an edit can reach. Without one, it is all of them.
    pub(crate) reached: Option<Vec<usize>>,
    pub(crate) tallies: OnceCell<Vec<Tally>>,
    by_file: RefCell<FxHashMap<PathBuf, Arc<Styles>>>,
    own_classes: OnceCell<IndexMap<String, IndexSet<Location>>>,
    global_classes: OnceCell<BTreeSet<String>>,
}

impl Site {
    pub(crate) fn new(whole: WholeApplication) -> Self {
        Self {
            document: whole.document.clone(),
            whole,
            reached: None,
            tallies: OnceCell::new(),
            by_file: RefCell::default(),
            own_classes: OnceCell::new(),
            global_classes: OnceCell::new(),
        }
    }

    pub(crate) fn styles(&self) -> &Arc<Styles> {
        &self.whole.styles
    }

    pub(crate) fn cascade(&self) -> &Cascade {
        &self.whole.styles.cascade
    }

    /// What the templates say of its elements, each once.
    pub(crate) fn notes(&self) -> impl Iterator<Item = &Notes> {
        let mut seen = FxHashSet::default();
        self.document
            .iter()
            .flat_map(|it| it.nodes.iter())
            .filter(move |node| seen.insert(Arc::as_ptr(&node.notes)))
            .map(|node| &*node.notes)
    }

    /// The classes that its rules name, outside CSS Modules.
    pub(crate) fn global_classes(&self) -> &BTreeSet<String> {
        self.global_classes.get_or_init(|| self.cascade().global_classes())
    }

    /// The lines at which the project's templates give each class, outside CSS Modules.
    pub(crate) fn own_classes(&self) -> &IndexMap<String, IndexSet<Location>> {
        self.own_classes.get_or_init(|| {
            let mut lines: IndexMap<String, IndexSet<Location>> = IndexMap::new();
            for written in self
                .notes()
                .flat_map(|it| &it.classes)
                .filter(|it| it.is_own && !it.is_built && it.class.module.is_none())
            {
                lines.entry(written.class.name.clone()).or_default().insert(written.source.clone());
            }
            lines
        })
    }

    /// The elements to check: of those that are alike and have like parents, one.
    pub(crate) fn sample(&self) -> Vec<usize> {
        let Some(document) = &self.document else { return Vec::new() };
        let (mut nodes, mut seen) = (
            self.reached.clone().unwrap_or_else(|| (0..document.nodes.len()).collect()),
            FxHashSet::default(),
        );
        nodes.retain(|node| seen.insert(likeness(document, *node)));
        nodes
    }

    /// The sheets of the pages that show an element.
    pub(crate) fn styles_at(&self, context: &Context, node: usize) -> Arc<Styles> {
        let Some(source) =
            self.document.as_ref().and_then(|it| it.nodes[node].notes.source.as_ref())
        else {
            return self.styles().clone();
        };
        let load = |file: &PathBuf| {
            self.whole.styles_in(context, file).unwrap_or_else(|_| self.styles().clone())
        };
        self.by_file
            .borrow_mut()
            .entry(context.view.absolute(&*source.file))
            .or_insert_with_key(load)
            .clone()
    }

    /// Some elements, in groups that have the same sheets.
    pub(crate) fn by_styles(
        &self,
        context: &Context,
        nodes: &[usize],
    ) -> Vec<(Arc<Styles>, Vec<usize>)> {
        let mut groups: IndexMap<*const Styles, (Arc<Styles>, Vec<usize>)> = IndexMap::new();
        for &node in nodes {
            let styles = self.styles_at(context, node);
            groups.entry(Arc::as_ptr(&styles)).or_insert((styles, Vec::new())).1.push(node);
        }
        groups.into_values().collect()
    }
}

/// Stands for an element and its two nearest ancestors.
pub(crate) fn likeness(document: &Document, node: usize) -> [usize; 3] {
    let mut lineage = std::iter::successors(Some(node), |at| document.nodes[*at].parent)
        .map(|at| Arc::as_ptr(&document.nodes[at].notes).addr());
    [(); 3].map(|()| lineage.next().unwrap_or_default())
}

/// The themes of some sheets besides their default, and each palette in the dark.
pub(crate) fn themes_of(cascade: &Cascade) -> Vec<String> {
    let (all, dark) =
        (cascade.themes(), cascade.themes().iter().find(|theme| theme.name == "dark"));
    let mut names: Vec<String> = all.iter().map(|theme| theme.name.clone()).collect();
    names.extend((dark.is_none() && cascade.follows_color_scheme()).then(|| "dark".to_owned()));
    names.sort_by_key(|name| name != "dark");
    names.extend(
        all.iter()
            .filter(|theme| dark.is_some_and(|dark| dark.axis != theme.axis))
            .map(|theme| format!("{}+dark", theme.name)),
    );
    names.truncate(MOST_THEMES);
    names
}

/// The environment of a theme, or of the default one.
pub(crate) fn in_theme(theme: Option<&str>) -> Environment {
    let mut environment = Environment::default();
    environment.theme = theme.map(str::to_owned);
    environment
}
