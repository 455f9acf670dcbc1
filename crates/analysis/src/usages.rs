//! `find_usages`: where a class, a variable, a token or a Sass member is defined and used.

use std::fmt::Write;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use stylescope_cascade::Confidence;
use stylescope_model::config::config;
use stylescope_model::names::{Usage, lines_of_name};
use stylescope_model::plural::counted;
use stylescope_model::{Context, Error};
use stylescope_project::doubt::Doubts;
use stylescope_project::{Diagnostic, paths};

/// How many definitions a call with a lower `limit` gets. In a monorepo, thousands of CSS Modules have a `.root`.
const LEAST_DEFINITIONS: usize = 200;

/// The arguments of [`Snapshot::find_usages`](crate::Snapshot::find_usages).
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct FindUsages {
    /// `.class`, `--property`, `$variable`, a token, or a mixin or function.
    pub name: String,
    /// The most uses to give.
    pub limit: Option<usize>,
    /// How many uses to skip.
    pub offset: Option<usize>,
}

/// Where a name is defined and used.
#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Usages {
    /// The answer in a sentence.
    pub summary: String,
    /// How many lines use it, on all pages.
    pub total: usize,
    /// Whether no use was found, but something unread could hold one.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub incomplete: bool,
    /// What was searched.
    pub population: String,
    /// The lines that define it, the project's own first.
    pub definitions: Vec<Usage>,
    /// How many those are, where `limit` leaves some out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub definitions_total: Option<usize>,
    /// The lines that use it, the project's own first.
    pub items: Vec<Usage>,
    /// The `offset` of the next page, if there is one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next_offset: Option<usize>,
    /// The sources that could not be searched in full.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub diagnostics: Vec<Diagnostic>,
}

pub(crate) fn find_usages(context: &Context, args: &FindUsages) -> Result<Usages, Error> {
    config(context)?;
    let name = args.name.trim();
    context.view.control().set_activity(format!("searching for {name}"));
    let search = lines_of_name(context, name)?;
    let (definitions, all) = (&search.definitions, &search.uses);
    let (total, installed) =
        (all.len(), all.iter().filter(|it| paths::is_installed(it.file.as_ref())).count());
    let population = format!(
        "lines that use `{name}` in the sheets, scripts and templates that git does not ignore, and in the application's sheets: {} from the project, {installed} from its dependencies",
        total - installed
    );
    let files = all.chunk_by(|a, b| a.file == b.file).count();
    let doubts = Doubts::default().with(search.diagnostics.iter().cloned());
    let incomplete = doubts.verdict(total > 0).is_incomplete();
    let uses = if incomplete {
        "may be used in what was not read".to_owned()
    } else {
        format!("{} in {}", counted(total, "use", "uses"), counted(files, "file", "files"))
    };
    let mut summary = format!(
        "`{name}` has {} and {uses}.",
        counted(definitions.len(), "definition", "definitions")
    );
    match all.iter().filter(|usage| usage.confidence == Confidence::Possible).count() {
        0 => {}
        1 => summary += " One use is only possible: read it before you rename.",
        many => {
            _ = write!(summary, " {many} uses are only possible: read them before you rename.");
        }
    }
    if search.has_utilities {
        summary += " They include the lines with a Tailwind utility that depends on it.";
    }
    summary += doubts.caveat();
    let start = args.offset.unwrap_or(0);
    let most_definitions = args.limit.map_or(usize::MAX, |limit| limit.max(LEAST_DEFINITIONS));
    let items: Vec<_> = all.iter().skip(start).take(args.limit.unwrap_or(total)).cloned().collect();
    Ok(Usages {
        summary,
        total,
        incomplete,
        population,
        definitions: definitions.iter().take(most_definitions).cloned().collect(),
        definitions_total: Some(definitions.len()).filter(|total| *total > most_definitions),
        next_offset: Some(start.saturating_add(items.len())).filter(|&next| next < total),
        items,
        diagnostics: search.diagnostics.clone(),
    })
}
