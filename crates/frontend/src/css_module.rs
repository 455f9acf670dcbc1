//! `composes` and `@value` in CSS Modules.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;
use stylescope_project::cache::Cache;
use stylescope_project::limits::MAX_BYTES;
use stylescope_project::lines::Lines;
use stylescope_project::{Diagnostic, View};

use crate::outline::Outline;
use crate::resolve::Resolver;
use crate::sheet::{Embedded, Language};
use crate::source::variables::is_name_letter;

/// How many modules a chain of `@value` imports may pass through.
const MOST_IMPORTS: usize = 8;

/// Where a composed class or a value is defined.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Origin {
    Here,
    Global,
    File(PathBuf),
}

/// One class that another one composes.
#[derive(Debug, PartialEq)]
pub(crate) struct Composition {
    pub(crate) class: String,
    pub(crate) composed: String,
    pub(crate) origin: Origin,
}

#[derive(Debug, PartialEq)]
enum Value {
    Text(String),
    Imported { name: String, from: PathBuf },
}

/// What a CSS Module says beyond CSS.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct CssModule {
    pub(crate) compositions: Vec<Composition>,
    /// The modules that it composes or takes values from, whose rules come first.
    pub(crate) dependencies: Vec<PathBuf>,
    pub(crate) diagnostics: Vec<Diagnostic>,
    values: Vec<(String, Value)>,
}

impl CssModule {
    /// The module in the file at `path`, or in a `block` of it.
    pub(crate) fn read(view: &View, path: &Path, block: Option<&Embedded>) -> Arc<Self> {
        static MODULES: Cache<(PathBuf, Option<Embedded>), CssModule> = Cache::new(65_536);
        MODULES.get_steady(view, (path.to_path_buf(), block.cloned()), |view, (path, block)| {
            let whole = || Some(Embedded { text: view.read(path).ok()?.shared(), line: 1 });
            let mut module = Self::default();
            let is_plain =
                |it: &Embedded| !it.text.contains("composes") && !it.text.contains("@value");
            if let Some(source) = block.clone().or_else(whole).filter(|it| !is_plain(it)) {
                module.parse(view, path, &source);
            }
            module
        })
    }

    fn parse(&mut self, view: &View, path: &Path, source: &Embedded) {
        let outline = Outline::new(&source.text, Language::of(path).unwrap_or(Language::Scss));
        let lines = Lines::new(&source.text);
        let resolver = Resolver::for_file(view, path);
        for clause in &outline.clauses {
            let text = outline.text_of(clause);
            let composes = text.split_once(':').filter(|(name, _)| name.trim_end() == "composes");
            let Some(rest) = composes.map(|(_, rest)| rest).or(text.strip_prefix("@value ")) else {
                continue;
            };
            let (names, origin) =
                match rest.rsplit_once(" from ").map(|(it, from)| (it, from.trim())) {
                    None => (rest, Origin::Here),
                    Some((names, "global")) => (names, Origin::Global),
                    Some((names, from)) => match resolver.sheet(self.url(from), path) {
                        Ok(file) => (names, Origin::File(file)),
                        Err(problem) => {
                            let line = source.line + lines.line_of(clause.range.start) - 1;
                            self.diagnostics
                                .push(problem.in_file(view.display(path)).at_line(line));
                            continue;
                        }
                    },
                };
            if let Origin::File(file) = &origin {
                self.dependencies.push(file.clone());
            }
            match composes {
                Some(_) => self.compose(&outline.parents_of(clause), names, &origin),
                None => self.define(names.trim(), &origin),
            }
        }
    }

    /// The URL after `from`, which is a string or a value that holds one.
    fn url<'a>(&'a self, from: &'a str) -> &'a str {
        let named = self.values.iter().find_map(|(name, value)| match value {
            Value::Text(text) if name == from => Some(text.as_str()),
            _ => None,
        });
        named.unwrap_or(from).trim_matches(['"', '\''])
    }

    fn compose(&mut self, selectors: &[String], names: &str, origin: &Origin) {
        for class in selectors.iter().filter_map(|selector| selector.strip_prefix('.')) {
            for name in names.split([' ', ',', '\n', '\t', '\r']).filter(|name| !name.is_empty()) {
                let (composed, origin) = match name.strip_prefix("global(") {
                    Some(global) => (global.trim_end_matches(')').to_owned(), Origin::Global),
                    None => (name.to_owned(), origin.clone()),
                };
                self.compositions.push(Composition { class: class.to_owned(), composed, origin });
            }
        }
    }

    fn define(&mut self, definition: &str, origin: &Origin) {
        if let Origin::File(from) = origin {
            for item in definition.trim_matches(['(', ')']).split(',').map(str::trim) {
                let (name, local) = item.split_once(" as ").unwrap_or((item, item));
                let value = Value::Imported { name: name.trim().to_owned(), from: from.clone() };
                self.values.push((local.trim().to_owned(), value));
            }
        } else if let Some(end) = definition.find(|letter| !is_name_letter(letter)) {
            let (name, text) = definition.split_at(end);
            let words: Vec<_> = text.trim_start_matches([':', ' ']).split_whitespace().collect();
            self.values.push((name.to_owned(), Value::Text(words.join(" "))));
        }
    }

    /// `source` with this module's values put in, line for line, if it has any.
    pub(crate) fn substitute(&self, view: &View, source: &str) -> Option<String> {
        let values = Some(self.resolve_values(view, 0)).filter(|values| !values.is_empty())?;
        let outline = Outline::new(source, Language::Css);
        let (mut text, mut copied) = (String::new(), 0);
        for clause in &outline.clauses {
            let written = outline.text_of(clause);
            let kept = match written.find(':') {
                _ if written.starts_with("@value") || outline.is_rule(clause) => continue,
                Some(colon) if !written.starts_with('@') => colon,
                _ => 0,
            };
            text += &source[copied..clause.range.start + kept];
            text += &replace_words(&written[kept..], &values)?;
            copied = clause.range.end;
            (text.len() <= MAX_BYTES).then_some(())?;
        }
        Some(text + &source[copied..])
    }

    pub(crate) fn has_values(&self) -> bool {
        !self.values.is_empty()
    }

    fn resolve_values(&self, view: &View, depth: usize) -> FxHashMap<String, String> {
        let mut resolved = FxHashMap::default();
        let mut imported = FxHashMap::default();
        for (local, value) in &self.values {
            let text = match value {
                Value::Text(text) => replace_words(text, &resolved),
                Value::Imported { .. } if depth == MOST_IMPORTS => None,
                Value::Imported { name, from } => {
                    let read = || Self::read(view, from, None).resolve_values(view, depth + 1);
                    imported.entry(from).or_insert_with(read).get(name).cloned()
                }
            };
            resolved.extend(text.map(|text| (local.clone(), text)));
        }
        resolved
    }
}

/// `text` with its words replaced, unless that makes it too large.
fn replace_words(text: &str, values: &FxHashMap<String, String>) -> Option<String> {
    let mut replaced = String::new();
    for part in text.split_inclusive(|letter| !is_name_letter(letter)) {
        let word = part.trim_end_matches(|letter| !is_name_letter(letter));
        replaced.extend([values.get(word).map_or(word, String::as_str), &part[word.len()..]]);
        (replaced.len() <= MAX_BYTES).then_some(())?;
    }
    Some(replaced)
}
