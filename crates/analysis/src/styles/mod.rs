//! What applies to an element, and why: the cascade's questions, put to a project's sheets.

mod arguments;

use std::sync::Arc;

use serde::Serialize;
use stylescope_cascade::{Cascade, Manifest, Preview, Query, Resolution, Trace};
use stylescope_project::Code;

pub use arguments::{ImpactPreview, ResolveStyles, Sheets, StyleManifest, TraceProperty};

use crate::sheets::{Selection, Styles};
use crate::{Diagnostic, Error, Snapshot};

/// The length of a manifest's rankings.
const RANKED: usize = 10;

/// The cascade's answer, and the question that it answers.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Answered<T, A> {
    /// The answer.
    #[serde(flatten)]
    pub answer: T,
    /// The question.
    pub query: Asked<A>,
}

/// The arguments of a question, and the sheets that they led to.
#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Asked<A> {
    /// The arguments.
    #[serde(flatten)]
    pub arguments: A,
    /// The entry that was used, and its kind.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub application: Option<String>,
    /// The sheets, in order.
    pub files_analyzed: Vec<String>,
}

impl Snapshot {
    /// The declarations that apply to an element, those that lose, and those that could win instead.
    pub fn resolve_styles(
        &self,
        args: &ResolveStyles,
    ) -> Result<Answered<Resolution, ResolveStyles>, Error> {
        let query = match &args.html {
            Some(html) => Query::in_html(html, &args.selector),
            None => Query::new(&args.selector),
        };
        let mut query = query?.with_environment(args.environment.clone().unwrap_or_default());
        let components = args
            .file
            .iter()
            .chain(&args.component_files)
            .map(|file| self.view.absolute(file))
            .collect();
        let selection = Selection { components, ..Selection::from(&args.sheets) };
        let styles = self.some_styles(&selection.with_classes_of(&query))?;
        query.generated.clone_from(&styles.utilities.directives);
        let placing = self.place(&styles, &mut query, args)?;
        let doubts = self.merge_classes(&styles.utilities, &mut query, args.file.as_deref());

        let properties: Vec<&str> = args.properties.iter().map(String::as_str).collect();
        let mut answer =
            styles.cascade.resolve(&query, &properties).map_err(|error| styles.failure(error))?;
        doubts.qualify(&mut answer, &styles.cascade, &query);
        answer.diagnostics.extend(placing);
        styles.qualify(&mut answer.summary, &mut answer.diagnostics, &answer.variables);
        Ok(styles.answered(answer, args))
    }

    /// Every declaration of a property, and where they compete.
    pub fn trace_property(
        &self,
        args: &TraceProperty,
    ) -> Result<Answered<Trace, TraceProperty>, Error> {
        let query = args.selector.as_deref().map(Query::new).transpose()?;
        let styles = self.some_styles(
            &query.iter().fold(Selection::from(&args.sheets), Selection::with_classes_of),
        )?;
        let start = args.offset.unwrap_or(0);
        let mut answer = styles.cascade.trace(
            &args.property,
            query.as_ref(),
            start..start.saturating_add(args.limit.unwrap_or(usize::MAX)),
        )?;
        styles.qualify(
            &mut answer.summary,
            &mut answer.diagnostics,
            std::slice::from_ref(&args.property),
        );
        Ok(styles.answered(answer, args))
    }

    /// What an edit to one declaration would change. Nothing is written.
    pub fn impact_preview(
        &self,
        args: &ImpactPreview,
    ) -> Result<Answered<Preview, ImpactPreview>, Error> {
        let mut query = Query::new(&args.selector)?;
        query.control = self.view.control().clone();
        let styles = self.some_styles(&Selection::from(&args.sheets).with_classes_of(&query))?;
        query.generated.clone_from(&styles.utilities.directives);
        let mut answer = styles
            .cascade
            .impact(&query, &args.property, args.new_value.as_deref())
            .map_err(|error| styles.failure(error))?;
        styles.qualify(&mut answer.summary, &mut answer.diagnostics, &answer.variables);
        answer.safe_to_change &= answer.diagnostics.is_empty();
        Ok(styles.answered(answer, args))
    }

    /// An overview of the sheets: their order, layers, breakpoints, variables and trouble spots.
    pub fn style_manifest(
        &self,
        args: &StyleManifest,
    ) -> Result<Answered<Manifest, StyleManifest>, Error> {
        let styles = self.some_styles(&Selection::from(&args.sheets))?;
        let mut answer = styles.cascade.manifest(args.max_selectors.unwrap_or(RANKED));
        styles.qualify(&mut answer.summary, &mut answer.diagnostics, &[]);
        Ok(styles.answered(answer, args))
    }

    /// Calls `read` with the cascade of some sheets and their names, for questions that have no method here.
    #[doc(hidden)]
    pub fn with_cascade<T>(
        &self,
        sheets: &Sheets,
        read: impl FnOnce(&Cascade, &[String]) -> T,
    ) -> Result<T, Error> {
        let styles = self.some_styles(&Selection::from(sheets))?;
        Ok(read(&styles.cascade, &styles.files))
    }

    /// With no sheet at all, an answer would be empty by accident.
    pub(crate) fn some_styles(&self, selection: &Selection) -> Result<Arc<Styles>, Error> {
        let styles = self.styles(selection)?;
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
}

impl Styles {
    /// Adds what the sheets lack to an answer that depends on some variables.
    fn qualify(
        &self,
        summary: &mut String,
        diagnostics: &mut Vec<Diagnostic>,
        variables: &[String],
    ) {
        diagnostics.splice(..0, self.diagnostics.iter().cloned());
        diagnostics
            .extend(self.application.variable_diagnostics(variables.iter().map(String::as_str)));
        Diagnostic::dedup(diagnostics);
        summary.extend(self.application.note.iter().flat_map(|note| [" ", note]));
        // A browser drops what does not parse, too.
        let is_dropped = |it: &Diagnostic| matches!(&*it.code, "syntax_error" | "late_import");
        if !self.diagnostics.is_empty() || !diagnostics.iter().all(is_dropped) {
            summary.push_str(" The answer is partial: see `diagnostics`.");
        }
    }

    /// A name may be unknown because its sheet is missing.
    fn failure(&self, cause: Diagnostic) -> Error {
        Error::from(cause).with_diagnostics(self.diagnostics.iter().cloned())
    }

    fn answered<T, A: Clone>(&self, answer: T, arguments: &A) -> Answered<T, A> {
        let application = self.entry.clone();
        Answered {
            answer,
            query: Asked {
                arguments: arguments.clone(),
                application,
                files_analyzed: self.files.clone(),
            },
        }
    }
}
