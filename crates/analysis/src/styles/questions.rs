//! What applies to an element, and why: the cascade's questions, put to a project's sheets.

use rustc_hash::FxHashSet;
use serde::Serialize;
use stylescope_cascade::internal::may_set;
use stylescope_cascade::{Cascade, Manifest, Preview, Query, Resolution, Trace};
use stylescope_model::elements::{ElementQuestion, place_element, preview_edit};
use stylescope_model::sheets::{Selection, Styles, required_styles};
use stylescope_model::{Context, Error};
use stylescope_project::doubt::{Doubt, Doubts};
use stylescope_project::{Code, Diagnostic, paths};

use super::arguments::{ImpactPreview, ResolveStyles, Sheets, StyleManifest, TraceProperty};

/// The length of a manifest's rankings.
const RANKED: usize = 10;
/// An answer for `at` lists more sheets than this only where it cites them.
const LISTED_SHEETS: usize = 4;

/// The same for any other question.
const MOST_LISTED_SHEETS: usize = 200;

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
    /// How many sheets there are, where not all are listed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub files_total: Option<usize>,
}

pub(crate) fn resolve_styles(
    context: &Context,
    args: &ResolveStyles,
) -> Result<Answered<Resolution, ResolveStyles>, Error> {
    let element = place_element(context, &ElementQuestion::from(args))?;
    let properties: Vec<&str> = args.properties.iter().map(String::as_str).collect();
    let (mut answer, styles) = (element.resolve(&properties)?, &element.styles);
    complete(&mut answer.summary, styles, &answer.diagnostics);
    if element.described.is_some() {
        // A rule that a browser drops from a package's sheet is nothing to mend here.
        let is_installed = |it: &Diagnostic| {
            it.file.as_ref().is_some_and(|file| paths::is_installed(file.as_ref()))
        };
        answer.diagnostics.retain(|it| {
            it.code != Code::SyntaxError || Doubt::of(it).is_some() || !is_installed(it)
        });
    }
    if properties.is_empty() {
        // A sheet that does not compile breaks the build, though it has nothing for this element.
        let broken = styles.doubts.iter().filter(|it| it.diagnostic.code == Code::CompileFailed);
        answer.diagnostics.extend(broken.map(|it| it.diagnostic.clone()));
        Diagnostic::dedup(&mut answer.diagnostics);
    }
    let mut answered = answered(styles, answer, args);
    if styles.files.len()
        > if element.described.is_some() { LISTED_SHEETS } else { MOST_LISTED_SHEETS }
    {
        // An application has hundreds of sheets, and the answer should stay short.
        let outcomes =
            answered.answer.properties.values().flat_map(|it| it.longhands.values().chain([it]));
        let entries: Vec<_> = outcomes
            .flat_map(|it| it.winner.iter().chain(&it.overridden).chain(&it.conditional))
            .collect();
        let cited: FxHashSet<&str> = entries.iter().map(|entry| &*entry.source.file).collect();
        answered.query.files_analyzed = styles
            .files
            .iter()
            .filter(|file| cited.contains(file.as_ref()))
            .map(ToString::to_string)
            .collect();
        answered.query.files_total = Some(styles.files.len());
    }
    Ok(answered)
}

pub(crate) fn trace_property(
    context: &Context,
    args: &TraceProperty,
) -> Result<Answered<Trace, TraceProperty>, Error> {
    let query = args.selector.as_deref().map(Query::new).transpose()?;
    let styles = required_styles(
        context,
        &query.iter().fold(Selection::from(&args.sheets), Selection::with_classes_of),
    )?;
    let start = args.offset.unwrap_or(0);
    let mut answer = styles.cascade.trace(
        &args.property,
        query.as_ref(),
        start..start.saturating_add(args.limit.unwrap_or(usize::MAX)),
    )?;
    let property = args.property.trim();
    answer.diagnostics = styles.doubts_reaching(answer.diagnostics, |rule| may_set(rule, property));
    styles.name_variables(&mut answer.diagnostics, &[property.to_owned()]);
    complete(&mut answer.summary, &styles, &answer.diagnostics);
    Ok(answered(&styles, answer, args))
}

pub(crate) fn impact_preview(
    context: &Context,
    args: &ImpactPreview,
) -> Result<Answered<Preview, ImpactPreview>, Error> {
    let (selection, new_value) = (Selection::from(&args.sheets), args.new_value.as_deref());
    let (mut answer, styles) =
        preview_edit(context, selection, &args.selector, &args.property, new_value)?;
    complete(&mut answer.summary, &styles, &answer.diagnostics);
    Ok(answered(&styles, answer, args))
}

pub(crate) fn style_manifest(
    context: &Context,
    args: &StyleManifest,
) -> Result<Answered<Manifest, StyleManifest>, Error> {
    let styles = required_styles(context, &Selection::from(&args.sheets))?;
    let mut answer = styles.cascade.manifest(args.max_selectors.unwrap_or(RANKED));
    answer.diagnostics = styles.doubts_reaching(answer.diagnostics, |_| true);
    // A manifest is about the sheets, which no script's variable changes.
    answer.diagnostics.retain(|it| it.code != Code::SetByScript);
    complete(&mut answer.summary, &styles, &answer.diagnostics);
    Ok(answered(&styles, answer, args))
}

pub(crate) fn with_cascade<T>(
    context: &Context,
    sheets: &Sheets,
    read: impl FnOnce(&Cascade, &[String]) -> T,
) -> Result<T, Error> {
    let styles = required_styles(context, &Selection::from(sheets))?;
    Ok(read(&styles.cascade, &styles.names().collect::<Vec<_>>()))
}

/// Ends a summary with how the sheets were chosen, and with a caveat if a doubt reaches the answer.
fn complete(summary: &mut String, styles: &Styles, diagnostics: &[Diagnostic]) {
    summary.extend(styles.notes().map(|note| format!(" {note}")));
    summary.push_str(Doubts::default().with(diagnostics.iter().cloned()).caveat());
}

fn answered<T, A: Clone>(styles: &Styles, answer: T, arguments: &A) -> Answered<T, A> {
    let application = styles.entry.clone();
    Answered {
        answer,
        query: Asked {
            arguments: arguments.clone(),
            application,
            files_analyzed: styles.names().take(MOST_LISTED_SHEETS).collect(),
            files_total: Some(styles.files.len()).filter(|total| *total > MOST_LISTED_SHEETS),
        },
    }
}
