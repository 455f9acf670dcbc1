//! DTCG resolver documents: sets and modifiers, in a resolution order.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;
use stylescope_project::limits::MAX_DEPTH;
use stylescope_project::{Code, Location, paths, suggest};

use super::builder::Builder;
use super::document::Document;
use super::layers::Layer;
use super::tree::{Json, pointer_steps};
use crate::{Problem, Theme};

/// The most references that one resolver may follow: sets that use sets can double them at each step.
const MAX_REFERENCES: usize = 20_000;

/// A part of a file.
#[derive(Clone)]
struct Part {
    json: Json,
    path: PathBuf,
    /// The last key on the way to it, which names a set or a modifier.
    key: String,
}

struct Reader<'a, 'v> {
    builder: &'a mut Builder<'v>,
    /// The references that are being followed, outermost first, as a file and a pointer.
    open: Vec<(PathBuf, String)>,
    followed: usize,
    documents: FxHashMap<PathBuf, Arc<Document>>,
    axes: usize,
}

pub(super) fn read(builder: &mut Builder<'_>, path: &Path) {
    let Some(json) = builder.tree(path) else { return };
    let root = Part { json, path: path.to_path_buf(), key: String::new() };
    let mut reader =
        Reader { builder, open: Vec::new(), followed: 0, documents: FxHashMap::default(), axes: 0 };
    let Some(Json::List(order)) = root.json.get("resolutionOrder") else {
        let message = "A resolver needs a `resolutionOrder`: a list of its sets and modifiers.";
        return reader.report(&root, Problem::of(Code::InvalidValue, message));
    };
    for step in order.iter() {
        reader.follow(root.with(step), &mut |reader, step| {
            if step.json.get("contexts").is_some() {
                reader.modifier(&step);
            } else {
                reader.source(&step, None);
            }
        });
    }
    Theme::name_apart(&mut reader.builder.themes);
    reader.claim_unused(&root);
}

impl Part {
    fn with(&self, json: &Json) -> Self {
        Self { json: json.clone(), ..self.clone() }
    }

    fn file_of(&self, reference: &str) -> PathBuf {
        match reference.split('#').next().unwrap_or_default().replace("%20", " ") {
            file if file.is_empty() => self.path.clone(),
            file => paths::normalize(&self.path.with_file_name(file)),
        }
    }
}

impl Reader<'_, '_> {
    /// Calls `then` with what `part` stands for: itself, or the target of its `$ref`.
    fn follow(&mut self, part: Part, then: &mut dyn FnMut(&mut Self, Part)) {
        let Some(reference) = part.json.text("$ref") else { return then(self, part) };
        let pointer = reference.split_once('#').unwrap_or_default().1;
        let place = (part.file_of(reference), pointer.to_owned());
        self.followed += 1;
        let refusal = if reference.contains("://") {
            Some((Code::UnknownReference, "is on the network, which is never read"))
        } else if self.open.contains(&place) {
            Some((Code::CircularReference, "leads back to itself"))
        } else if self.open.len() >= MAX_DEPTH {
            Some((Code::TooDeep, "lies behind too many other references"))
        } else if self.followed > MAX_REFERENCES {
            Some((Code::TooLarge, "is one of too many references"))
        } else {
            None
        };
        if let Some((code, why)) = refusal {
            return self.report(&part, Problem::of(code, format!("`{reference}` {why}.")));
        }
        let Some(tree) = self.builder.tree(&place.0) else { return };
        let mut steps = pointer_steps(pointer);
        let Some(target) = tree.at(&steps) else {
            let wrong = steps.pop().unwrap_or_default();
            let siblings = tree.at(&steps).map(Json::members).unwrap_or_default();
            let near = suggest::nearest(&wrong, siblings.iter().map(|member| &member.key));
            let message = format!("`{reference}` leads nowhere.{}", suggest::did_you_mean(&near));
            return self.report(&part, Problem::of(Code::UnknownReference, message));
        };
        // Keys beside a `$ref` replace those of its target.
        let local = part.json.members().iter().filter(|member| &*member.key != "$ref");
        let json = if local.clone().next().is_none() {
            target.clone()
        } else {
            let kept = target.members().iter().filter(|it| part.json.get(&it.key).is_none());
            Json::Object(kept.chain(local).cloned().collect())
        };
        let target = Part { json, path: place.0.clone(), key: steps.pop().unwrap_or_default() };
        self.open.push(place);
        self.follow(target, then);
        self.open.pop();
    }

    fn modifier(&mut self, modifier: &Part) {
        let name = modifier.json.text("name").unwrap_or(&modifier.key);
        let contexts = modifier.json.get("contexts").map(Json::members).unwrap_or_default();
        let stated = modifier.json.text("default");
        let default = contexts.iter().position(|context| Some(&*context.key) == stated);
        if let Some(stated) = stated.filter(|_| default.is_none()) {
            let message = format!("The default of `{name}`, `{stated}`, is none of its contexts.");
            self.report(modifier, Problem::of(Code::UnknownReference, message));
        }
        for (place, context) in contexts.iter().enumerate() {
            let source = Location::new(self.builder.file_name(&modifier.path), context.line);
            let is_default = place == default.unwrap_or(0);
            let mut theme = Theme::new(&*context.key, source).on_axis(self.axes, name, is_default);
            theme.description.push_str(modifier.json.text("description").unwrap_or_default());
            self.builder.themes.push(theme);
            self.sources(&modifier.with(&context.value), Some(self.builder.themes.len() - 1));
        }
        self.axes += 1;
    }

    fn sources(&mut self, list: &Part, theme: Option<usize>) {
        for source in list.json.items() {
            self.follow(list.with(source), &mut |reader, source| reader.source(&source, theme));
        }
    }

    /// A set, or a document of tokens.
    fn source(&mut self, source: &Part, theme: Option<usize>) {
        if let Some(list @ Json::List(_)) = source.json.get("sources") {
            return self.sources(&source.with(list), theme);
        }
        if !source.json.is_object() && !matches!(source.json, Json::Null) {
            let message = format!(
                "A source is an object of tokens or `{{\"$ref\": \"file.json\"}}`, not {}.",
                source.json
            );
            return self.report(source, Problem::of(Code::InvalidValue, message));
        }
        let file = self.builder.file_name(&source.path);
        let read = || Arc::new(Document::read(&source.json, &file, None));
        // A file that is used twice is one document, so that a new value for it shows in both places.
        let whole = self.builder.tree(&source.path).unwrap_or_default();
        let document = if std::ptr::eq(whole.members(), source.json.members()) {
            self.documents.entry(source.path.clone()).or_insert_with(read).clone()
        } else {
            read()
        };
        self.builder.layers.layers.push(Layer::new(document, theme));
    }

    /// Files that the resolver names belong to it, even where its order leaves them out.
    fn claim_unused(&mut self, part: &Part) {
        self.builder.log.files.extend(part.json.text("$ref").map(|it| part.file_of(it)));
        for child in part.json.children().filter(|child| child.children().next().is_some()) {
            self.claim_unused(&part.with(child));
        }
    }

    fn report(&mut self, part: &Part, problem: Problem) {
        let line = part.json.members().first().map_or(1, |member| member.line);
        let problem = problem.at(&Location::new(self.builder.file_name(&part.path), line));
        let errors = &mut self.builder.log.errors;
        if !errors.contains(&problem) {
            errors.push(problem);
        }
    }
}
