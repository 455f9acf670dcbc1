//! Every application of a project, each with all its sheets and elements.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use stylescope_cascade::Query;
use stylescope_cascade::condition::Environment;
use stylescope_cascade::internal::QueryBuilder;
use stylescope_frontend::{Build, Entry};
use stylescope_project::{FileKind, discovery};

use super::document::{Document, Origin};
use crate::application::{Choice, found_entries, site_of};
use crate::named_files::named_file;
use crate::sheets::{Selection, Styles, chosen_styles, styles_with_classes};
use crate::{Context, Error};

/// One application, or a project's sheets where it has none.
#[derive(Debug, Clone)]
pub struct WholeApplication {
    /// Where it starts.
    pub entry: Option<Entry>,
    /// Its elements, if they were asked for and it is more than some sheets.
    pub document: Option<Arc<Document>>,
    /// All its sheets, as if one page loaded them.
    pub styles: Arc<Styles>,
    choice: Choice,
    /// Whether every page has all of those.
    is_uniform: bool,
}

/// The application that starts at `entry`, or else all that the project has.
pub fn whole_applications(
    context: &Context,
    entry: Option<&str>,
    needs_elements: bool,
) -> Result<Vec<WholeApplication>, Error> {
    let mut entries = match entry {
        Some(entry) => vec![Entry::at(&context.view, &named_file(context, "entry", entry)?)],
        None => every_entry(context),
    };
    entries.retain(|start| entry.is_some() || !site_of(context, start, &[]).is_bare());
    if entries.is_empty() {
        let choice = Selection::default().choice(context)?;
        return Ok(vec![WholeApplication {
            entry: None,
            document: None,
            styles: chosen_styles(context, choice.clone())?,
            choice,
            is_uniform: true,
        }]);
    }
    let whole = |mut entry: Entry| {
        entry.route = None;
        let site = site_of(context, &entry, &[]);
        let document = needs_elements
            .then(|| Origin::at(entry.clone()).document(context, None))
            .transpose()?;
        let visits = |visits| Choice::Visits(entry.clone().into(), Vec::new(), visits);
        let (choice, first) = (
            visits(site.every_page()),
            visits(site.visits_to(None, &[], &[])).application(context)?,
        );
        let styles = chosen_styles(context, choice.clone())?;
        let is_uniform = first.sheets.len() == styles.application.sheets.len()
            && first.sheets.iter().all(|it| it.condition.is_none());
        Ok(WholeApplication { entry: Some(entry), document, styles, choice, is_uniform })
    };
    entries.into_iter().map(whole).collect()
}

/// The project's own applications. Where nothing builds them, each page is one.
fn every_entry(context: &Context) -> Vec<Entry> {
    let (view, found) = (&context.view, found_entries(context));
    let mut entries: Vec<Entry> = found
        .main
        .iter()
        .flat_map(|entry| [entry.clone()].into_iter().chain(entry.other_pages(view)))
        .collect();
    if entries.iter().all(|entry| entry.build == Build::Page) {
        let (files, first) = (discovery::files_under(view, view.root()), entries.first().cloned());
        let is_page = |file: &&std::path::PathBuf| {
            first.as_ref().is_some_and(|first| first.is_other_page(view, file))
                && found.main.iter().all(|it| it.path != **file)
        };
        entries.extend(
            files
                .of_kind(|kind| kind == FileKind::Html)
                .filter(is_page)
                .map(|page| Entry::at(view, page)),
        );
    }
    entries
}

impl WholeApplication {
    /// The sheets of the pages that show the elements of a `file`.
    pub fn styles_in(&self, context: &Context, file: &Path) -> Result<Arc<Styles>, Error> {
        let Some(entry) = self.entry.as_ref().filter(|_| !self.is_uniform) else {
            return Ok(self.styles.clone());
        };
        let visits = site_of(context, entry, &[]).visits_to(None, &[file.to_path_buf()], &[]);
        chosen_styles(context, Choice::Visits(entry.clone().into(), Vec::new(), visits))
    }

    /// Whether the sheets of one page stay when the next is shown.
    pub fn keeps_sheets(&self) -> bool {
        self.entry
            .as_ref()
            .is_some_and(|entry| !matches!(entry.build, Build::Astro | Build::Server))
    }

    /// Whether its markup is all in its sources. A server also prints what its libraries and its data hold.
    pub fn writes_all_markup(&self) -> bool {
        self.entry.as_ref().is_some_and(|entry| entry.build != Build::Server)
    }

    /// Those of some `classes` for which its generator would make a rule, if it saw them.
    pub fn utilities_among(
        &self,
        context: &Context,
        classes: &BTreeSet<String>,
    ) -> BTreeSet<String> {
        if classes.is_empty() || !self.styles.utilities.are_generated() {
            return BTreeSet::new();
        }
        let styles = styles_with_classes(context, self.choice.clone(), classes.clone());
        styles.map(|it| &it.utilities.having(|_| true) & classes).unwrap_or_default()
    }

    /// The words that its generator is offered.
    pub fn offered(&self) -> BTreeSet<&str> {
        self.styles.utilities.candidates()
    }
}

impl Document {
    /// The query for some `nodes` under some sheets.
    pub fn query(
        &self,
        context: &Context,
        styles: &Styles,
        nodes: &[usize],
        environment: Environment,
    ) -> Query {
        let mut query = Query::named("")
            .with_environment(environment)
            .placed_in(&self.nodes, nodes.iter().map(|node| (*node, String::new())).collect());
        query.control = context.view.control().clone();
        let doubts = self
            .doubts_beside(context, styles, true)
            .with(styles.cascade.diagnostics().iter().cloned());
        QueryBuilder::new(query)
            .with_generated_lines(styles.utilities.directives.clone())
            .doubting(doubts)
            .build()
    }
}
