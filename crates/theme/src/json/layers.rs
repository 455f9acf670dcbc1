//! A JSON source as documents laid over one another, some of them only in one theme.

use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxHashMap;
use stylescope_project::{Diagnostic, Location};

use super::document::{Document, WrittenToken};
use super::merge::Merged;
use super::resolve::resolve;
use super::tree::Json;
use crate::{Token, Tokens};

#[derive(Debug, Clone)]
pub(super) struct Layer {
    pub(super) document: Arc<Document>,
    /// The theme that it belongs to, by its place among the source's themes.
    pub(super) theme: Option<usize>,
    /// A mode that it needs too.
    pub(super) mode: Option<usize>,
    /// Whether others only build on it, as on Tokens Studio's source sets and on a package's tokens.
    pub(super) is_base: bool,
}

impl Layer {
    pub(super) fn new(document: Arc<Document>, theme: Option<usize>) -> Self {
        Self { document, theme, mode: None, is_base: false }
    }

    fn is_active(&self, themes: &[usize]) -> bool {
        self.theme.iter().chain(&self.mode).all(|theme| themes.contains(theme))
    }
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Layers {
    pub(super) layers: Vec<Layer>,
    edits: Vec<Edit>,
}

/// A new default value. It shows in each theme that shares the definition that it replaces.
#[derive(Debug, Clone)]
struct Edit {
    /// None for a token that comes from `$extends`.
    replaces: Option<Arc<WrittenToken>>,
    definition: Arc<WrittenToken>,
}

impl Layers {
    fn active(&self, themes: &[usize]) -> impl Iterator<Item = &Layer> {
        self.layers.iter().filter(|layer| layer.is_active(themes))
    }

    fn merge(&self, themes: &[usize]) -> Merged {
        let mut merged = Merged::default();
        for layer in self.active(themes) {
            merged.add(&layer.document);
        }
        for Edit { replaces, definition } in &self.edits {
            let current = merged.definitions.get(&definition.name);
            if current.map(Arc::as_ptr) == replaces.as_ref().map(Arc::as_ptr) {
                merged.definitions.insert(definition.name.clone(), definition.clone());
            }
        }
        merged
    }

    pub(crate) fn evaluate(&self, themes: &[usize]) -> Tokens {
        let mut merged = self.merge(themes);
        merged.extend();
        resolve(&merged)
    }

    /// The names that a theme's own documents define.
    pub(crate) fn own_names(&self, theme: usize) -> impl Iterator<Item = &str> {
        let own =
            self.layers.iter().filter(move |it| it.mode.or(it.theme) == Some(theme) && !it.is_base);
        own.flat_map(|layer| &layer.document.definitions).map(|definition| &*definition.name)
    }

    /// Each definition of `name` as written, with its theme. The one that wins under `themes` is last.
    pub(crate) fn definitions(
        &self,
        name: &str,
        themes: &[usize],
    ) -> Vec<(String, Location, Option<usize>)> {
        let layers =
            self.layers.iter().filter(|layer| !layer.is_active(themes)).chain(self.active(themes));
        let mut found: IndexMap<&Location, (&WrittenToken, Option<usize>)> = IndexMap::new();
        for layer in layers {
            for definition in layer.document.definitions.iter().filter(|it| it.name == name) {
                // A definition that several themes share is none's own.
                let is_shared = found.shift_remove(&definition.source).is_some();
                found.insert(
                    &definition.source,
                    (definition, layer.mode.or(layer.theme).filter(|_| !is_shared)),
                );
            }
        }
        found
            .into_values()
            .map(|(it, theme)| (super::render::plain(&it.value), it.source.clone(), theme))
            .collect()
    }

    /// These layers with new values for some of the tokens that the `default` themes give.
    pub(crate) fn with_values(
        &self,
        default: &[usize],
        values: &[(&Token, &serde_json::Value)],
    ) -> Result<Self, Diagnostic> {
        let mut merged = self.merge(default);
        let written = merged.definitions.clone();
        merged.extend();
        let mut edited = self.clone();
        for (token, value) in values {
            let Some(current) = merged.definitions.get(&token.name) else { continue };
            let definition = Arc::new(WrittenToken {
                value: Json::parse(&value.to_string(), "set")?,
                kind: token.kind.as_deref().map(Arc::from),
                modifier: None,
                is_bare_pointer: false,
                ..WrittenToken::clone(current)
            });
            edited.edits.push(Edit { replaces: written.get(&token.name).cloned(), definition });
        }
        Ok(edited)
    }

    /// For each file that defines a name again, the first such name, its two places and the count.
    pub(super) fn repeats(&self) -> impl Iterator<Item = (&WrittenToken, &Location, usize)> {
        let mut places = FxHashMap::default();
        let mut repeats: IndexMap<&str, (&WrittenToken, &Location, usize)> = IndexMap::new();
        let unordered = self.layers.iter().filter(|layer| layer.theme.is_none() && !layer.is_base);
        for definition in unordered.flat_map(|layer| &layer.document.definitions) {
            if let Some(earlier) = places.insert(&definition.name, &definition.source) {
                repeats.entry(&definition.source.file).or_insert((definition, earlier, 0)).2 += 1;
            }
        }
        repeats.into_values()
    }
}
