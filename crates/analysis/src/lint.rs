//! `check_styles`: what is wrong, or what an edit broke and restyled.

use std::fmt::Write;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use stylescope_lint::{Finding, Report, Request, Restyling, Severity};
use stylescope_model::compare::{EarlierTexts, Edit, Restyled};
use stylescope_model::plural::counted;
use stylescope_model::{Context, Error};
use stylescope_project::Diagnostic;

/// How many causes the summary names.
const MOST_CAUSES: usize = 4;

/// What to check. With neither `against` nor `files`, it is the whole project.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct CheckStyles {
    /// A git ref, such as `HEAD`: check what has changed since.
    pub against: Option<String>,
    /// The whole new text of some files, by path: check that edit.
    pub files: Option<IndexMap<String, String>>,
    /// Keep the findings in these files and folders.
    pub paths: Option<Vec<String>>,
    /// Keep these codes.
    pub codes: Option<Vec<String>>,
    /// The application's page or script.
    pub entry: Option<String>,
    /// The most of each list.
    pub limit: Option<usize>,
    /// How many of each to skip.
    pub offset: Option<usize>,
}

/// The findings, and what an edit restyles.
#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct StyleCheck {
    /// The counts, and the causes of what is restyled.
    pub summary: String,
    /// Whether there is no error, and nothing that could hide one.
    pub ok: bool,
    /// Whether only a doubt withholds `ok`.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub incomplete: bool,
    /// How many findings there are, on all pages.
    pub counts: Counts,
    /// The gravest first. For an edit, only those that it brought.
    pub findings: Vec<Finding>,
    /// The elements whose computed values an edit changes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub restyled: Option<Vec<Restyled>>,
    /// How many those are, on all pages.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub restyled_total: Option<usize>,
    /// The `offset` of the next page, if there is one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next_offset: Option<usize>,
    /// What was not read.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub diagnostics: Vec<Diagnostic>,
}

/// The number of findings of each severity.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Counts {
    /// Those that withhold `ok`.
    pub error: usize,
    /// Those that are probably mistakes.
    pub warning: usize,
    /// Those that could be tidied.
    pub note: usize,
}

pub(crate) fn check_styles(context: &Context, args: &CheckStyles) -> Result<StyleCheck, Error> {
    let edit = match (&args.against, &args.files) {
        (Some(_), Some(_)) => {
            return Err(Error::invalid_argument(
                "`against` and `files` each say which edit is meant. Pass only one of them.",
            ));
        }
        (Some(reference), None) => Some(Edit::against(context, reference)?),
        (None, files) => files.as_ref().map(|files| Edit::candidate(context, files)).transpose()?,
    };
    let request = Request {
        entry: args.entry.as_deref(),
        codes: args.codes.as_deref().unwrap_or_default(),
        paths: args.paths.as_deref().unwrap_or_default(),
        skips_notes: false,
    };
    let mut check = StyleCheck::from(stylescope_lint::check(context, edit.as_ref(), &request)?);
    let offset = args.offset.unwrap_or(0);
    check.findings.drain(..offset.min(check.findings.len()));
    if let Some(restyled) = &mut check.restyled {
        restyled.drain(..offset.min(restyled.len()));
    }
    check.end_page(offset, args.limit.unwrap_or(usize::MAX));
    Ok(check)
}

/// The errors and warnings that have come since some files had their `earlier` texts.
pub(crate) fn check_since(context: &Context, earlier: &EarlierTexts) -> Result<StyleCheck, Error> {
    let request = Request { skips_notes: true, ..Request::default() };
    stylescope_lint::check(context, Some(&Edit::since(context, earlier)?), &request).map(Into::into)
}

impl StyleCheck {
    /// Ends the page that starts at `offset`, after `length` items of each list.
    #[doc(hidden)]
    pub fn end_page(&mut self, offset: usize, length: usize) {
        if self.findings.len().max(self.restyled.as_ref().map_or(0, Vec::len)) > length {
            self.next_offset = Some(offset + length);
            self.findings.truncate(length);
            if let Some(restyled) = &mut self.restyled {
                restyled.truncate(length);
            }
        }
    }
}

impl From<Report> for StyleCheck {
    fn from(Report { findings, restyling, doubts }: Report) -> Self {
        let count = |severity| findings.iter().filter(|it| it.severity == severity).count();
        let counts = Counts {
            error: count(Severity::Error),
            warning: count(Severity::Warning),
            note: count(Severity::Note),
        };
        let verdict = doubts.verdict(counts.error > 0);
        let parts = [
            (counts.error, "error", "errors"),
            (counts.warning, "warning", "warnings"),
            (counts.note, "note", "notes"),
        ];
        let parts: Vec<String> = parts
            .into_iter()
            .filter(|(count, ..)| *count > 0)
            .map(|(count, one, many)| counted(count, one, many))
            .collect();
        let found = match (&restyling, parts.is_empty()) {
            (Some(_), true) => "The change brings no finding".to_owned(),
            (Some(_), false) => format!("The change brings {}", parts.join(", ")),
            (None, true) => "No findings".to_owned(),
            (None, false) => parts.join(", "),
        };
        Self {
            summary: format!(
                "{found}.{}{}",
                restyling.as_ref().map(describe).unwrap_or_default(),
                doubts.caveat()
            ),
            ok: verdict.is_ok(),
            incomplete: verdict.is_incomplete(),
            counts,
            findings,
            restyled_total: restyling.as_ref().map(|it| it.elements.len()),
            restyled: restyling.map(|it| it.elements),
            next_offset: None,
            diagnostics: doubts.into_diagnostics(),
        }
    }
}

fn describe(Restyling { elements, added, removed, unknown }: &Restyling) -> String {
    if let Some(reason) = unknown {
        return format!(" What it restyles is not known: {reason}.");
    }
    let mut causes: IndexMap<String, usize> = IndexMap::new();
    for element in elements {
        let own: indexmap::IndexSet<String> =
            element.changes.iter().map(|it| it.cause.to_string()).collect();
        for cause in own {
            *causes.entry(cause).or_default() += 1;
        }
    }
    causes.sort_by(|_, one, _, other| other.cmp(one));
    let named: Vec<String> = causes
        .iter()
        .take(MOST_CAUSES)
        .map(|(cause, count)| format!("{count} by {cause}"))
        .collect();
    let mut text = match elements.len() {
        0 => " It restyles no element.".to_owned(),
        count => format!(
            " It restyles {}: {}{}.",
            counted(count, "element", "elements"),
            named.join(", "),
            if causes.len() > MOST_CAUSES { ", and more" } else { "" }
        ),
    };
    if added + removed > 0 {
        _ = write!(text, " It adds {added} and removes {removed}.");
    }
    text
}
