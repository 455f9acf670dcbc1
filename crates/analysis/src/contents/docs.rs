//! The documents of the project and its libraries.

use std::path::Path;
use std::sync::Arc;

use serde::Serialize;
use stylescope_project::cache::Cache;
use stylescope_project::{FileKind, paths};

use super::front_matter::Markdown;
use super::shelf::{Record, Shelf};
use super::{Chosen, GetContent, Hit, ListContents, SearchContents, recipes};
use crate::{Error, Listing, Snapshot};

/// The plain-text guides that are written for agents.
pub(super) const AGENT_GUIDES: [&str; 3] = ["llm.txt", "llms.txt", "llms-full.txt"];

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

type Docs = Shelf<Document, DocumentDetail>;

impl Snapshot {
    /// The documents of the project and its libraries. In each, those nearest its top come first.
    pub fn list_docs(&self, args: &ListContents) -> Result<Listing<Document>, Error> {
        Ok(self.docs()?.list(args))
    }

    /// The documents whose name or text matches, best first.
    pub fn search_docs(&self, args: &SearchContents) -> Result<Listing<Hit<Document>>, Error> {
        self.docs()?.search(args)
    }

    /// The first listed document of that name, or the one at that path.
    pub fn get_doc(&self, args: &GetContent) -> Result<Chosen<DocumentDetail>, Error> {
        self.docs()?.get(args)
    }

    pub(super) fn docs(&self) -> Result<Arc<Docs>, Error> {
        static DOCS: Cache<(), Result<Arc<Docs>, Error>> = Cache::new(1);
        (*self.cached(&DOCS, &(), |snapshot| snapshot.find_docs().map(Arc::new))).clone()
    }

    fn find_docs(&self) -> Result<Docs, Error> {
        let (holdings, config) = (self.holdings()?, self.config()?);
        let counted = "Markdown files and llm.txt guides, less recipes".to_owned();
        let mut docs = Shelf::new("doc", counted, holdings.diagnostics);
        for (library, mut files) in holdings.libraries {
            files.retain(|file| {
                is_document(file) && !recipes::is_recipe(file, &library, &config.layout)
            });
            files.sort_by_key(|file| file.components().count());
            for file in files {
                let body = match self.view.read(&file) {
                    Ok(text) => text.shared(),
                    Err(error) => {
                        docs.diagnostics.push(error.into());
                        continue;
                    }
                };
                let (name, path) = (paths::file_name(&file).to_owned(), self.view.display(&file));
                let title = Markdown::new(&body).title();
                let texts = vec![title.as_deref().unwrap_or_default().into(), body.clone()];
                let listed = Document { name: name.clone(), path: path.clone(), title };
                let detail = DocumentDetail { document: listed.clone(), body };
                let origin = library.origin.clone();
                docs.records.push(Record {
                    origin,
                    name,
                    alias: None,
                    path,
                    texts,
                    listed,
                    detail,
                });
            }
        }
        Ok(docs)
    }
}

fn is_document(file: &Path) -> bool {
    FileKind::of(file) == FileKind::Markdown
        || AGENT_GUIDES.iter().any(|name| name.eq_ignore_ascii_case(paths::file_name(file)))
}
