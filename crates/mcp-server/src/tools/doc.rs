//! `get_doc`: a document, one of its sections, or the outline of what does not fit.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use stylescope_analysis::{
    Chosen, Code, Diagnostic, DocumentDetail, Error, GetContent, Heading, Snapshot,
};

use crate::table::size;

/// The most headings of an outline.
const OUTLINE_HEADINGS: usize = 120;

/// The most of a text that comes with its outline.
const OPENING_BYTES: usize = 2000;

#[derive(Debug, Deserialize, JsonSchema)]
pub(super) struct GetDoc {
    #[serde(flatten)]
    document: GetContent,
    /// A heading's text: only what is under it.
    section: Option<String>,
}

#[derive(Debug, Serialize)]
pub(super) struct Excerpt {
    #[serde(flatten)]
    doc: Chosen<DocumentDetail>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    outline: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    truncated: Option<String>,
}

impl Excerpt {
    pub(super) fn body(&self) -> &str {
        &self.doc.item.body
    }
}

pub(super) fn get_doc(
    snapshot: &Snapshot,
    args: &GetDoc,
    max_bytes: usize,
) -> Result<Excerpt, Error> {
    let mut doc = snapshot.get_doc(&args.document)?;
    if let Some(wanted) = &args.section
        && let [first, others @ ..] = &doc.item.sections(wanted)?[..]
    {
        doc.item.body = doc.item.body[first.section.clone()].into();
        doc.diagnostics.extend(namesakes_note(first, others));
    }
    let mut excerpt = Excerpt { doc, outline: Vec::new(), truncated: None };
    if max_bytes == 0 || size(&excerpt) <= max_bytes {
        return Ok(excerpt);
    }
    let outline = excerpt.doc.item.outline();
    // With one heading or none, no section is shorter, so the text is cut as any other is.
    if outline.len() > 1 {
        let (shown, body) = (Heading::abridge(&outline, OUTLINE_HEADINGS), excerpt.body());
        let opening = &body[..body.floor_char_boundary(OPENING_BYTES)];
        let truncated = format!(
            "The text has {} bytes, so `body` is its start, and `outline` has {} of its {} headings. \
             Pass any heading as `section`, or `maxBytes: 0` for the whole text.",
            body.len(),
            shown.len(),
            outline.len()
        );
        excerpt.doc.item.body = opening.into();
        excerpt.outline = shown.iter().map(ToString::to_string).collect();
        excerpt.truncated = Some(truncated);
    }
    Ok(excerpt)
}

fn namesakes_note(first: &Heading, others: &[Heading]) -> Option<Diagnostic> {
    const NAMED: usize = 10;
    let path = |heading: &Heading| match heading.parents.last() {
        Some(parent) => format!("{parent} > {}", heading.text),
        None => heading.to_string(),
    };
    let message = format!(
        "{} headings have this text, and this is `{}`. Pass another in that form as `section`.",
        others.len() + 1,
        path(first)
    );
    let suggestions = others.iter().take(NAMED).map(path).collect();
    (!others.is_empty())
        .then(|| Diagnostic::of(Code::SeveralSections, message).suggesting(suggestions))
}
