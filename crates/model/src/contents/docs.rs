//! The documents of the project and its libraries.

use std::path::Path;
use std::sync::Arc;

use serde::Serialize;
use stylescope_project::cache::Cache;
use stylescope_project::{FileKind, paths};

use super::collection::{Collection, Record};
use super::files::library_files;
use super::outline::{Heading, find_sections, outline};
use super::recipes::is_recipe;
use crate::config::config;
use crate::front_matter::Markdown;
use crate::{Context, Error};

/// The plain-text guides that are written for agents.
pub const AGENT_GUIDES: [&str; 3] = ["llm.txt", "llms.txt", "llms-full.txt"];

/// A document, as it is listed.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Document {
    /// The file's name.
    pub name: String,
    /// The file.
    pub path: String,
    /// Its first heading.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
}

/// A document with its text.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct DocumentDetail {
    /// What it is.
    #[serde(flatten)]
    pub document: Document,
    /// The whole file.
    pub body: Arc<str>,
}

impl DocumentDetail {
    /// Its headings, in order.
    pub fn outline(&self) -> Vec<Heading> {
        outline(&self.body)
    }

    /// The headings with this text, in any case. `## Sizes` gives the level too, and `Sizes > Small` the heading above.
    /// It fails with the outline if there is none.
    pub fn sections(&self, heading: &str) -> Result<Vec<Heading>, Error> {
        find_sections(&self.document.path, &self.outline(), heading)
    }
}

type Docs = Collection<Document, DocumentDetail>;

/// The documents of the project and its libraries.
pub fn docs(context: &Context) -> Result<Arc<Docs>, Error> {
    static DOCS: Cache<(), Result<Arc<Docs>, Error>> = Cache::new(1);
    (*context.cached(&DOCS, &(), |context| find_docs(context).map(Arc::new))).clone()
}

fn find_docs(context: &Context) -> Result<Docs, Error> {
    let (owned, config) = (library_files(context)?, config(context)?);
    let counted = "Markdown files and llm.txt guides, less recipes".to_owned();
    let mut docs = Collection::new("doc", counted, owned.diagnostics);
    for (library, mut files) in owned.libraries {
        files.retain(|file| is_document(file) && !is_recipe(file, &library, &config.layout));
        files.sort_by_key(|file| file.components().count());
        for file in files {
            let body = match context.view.read(&file) {
                Ok(text) => text.shared(),
                Err(error) => {
                    docs.diagnostics.push(error.into());
                    continue;
                }
            };
            let (name, path) = (paths::file_name(&file).to_owned(), context.view.display(&file));
            let title = Markdown::new(&body).title();
            let texts = vec![title.as_deref().unwrap_or_default().into(), body.clone()];
            let listed = Document { name: name.clone(), path: path.clone(), title };
            let detail = DocumentDetail { document: listed.clone(), body };
            let origin = library.origin.clone();
            docs.records.push(Record { origin, name, alias: None, path, texts, listed, detail });
        }
    }
    Ok(docs)
}

fn is_document(file: &Path) -> bool {
    FileKind::of(file) == FileKind::Markdown
        || AGENT_GUIDES.iter().any(|name| name.eq_ignore_ascii_case(paths::file_name(file)))
}
