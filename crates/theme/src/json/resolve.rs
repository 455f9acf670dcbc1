//! Following every reference, to give each definition its value.

use std::cell::LazyCell;
use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};
use stylescope_project::limits::{MAX_BYTES, MAX_DEPTH};
use stylescope_project::{Code, Diagnostic};

use super::document::{Dialect, WrittenToken};
use super::merge::{Merged, ancestors};
use super::tree::Json;
use super::{reference, render, studio};
use crate::problem::{self, Suggester};
use crate::{Problem, Token, Tokens, graph};

/// What all the values of one theme may add up to.
const MAX_TOTAL_BYTES: usize = 4 * MAX_BYTES;

/// A token's value with no reference left in it.
struct Resolved {
    json: Json,
    css: Option<String>,
    kind: Option<Arc<str>>,
    /// Whether its fault is already reported, on it or on a token that it refers to.
    is_invalid: bool,
    extent: Extent,
}

/// Upper bounds on a value, known before it is built.
#[derive(Clone, Copy, Default)]
struct Extent {
    bytes: usize,
    depth: usize,
}

/// Where a reference leads: a definition, and the way to a part of its value.
struct Target {
    index: usize,
    part: Vec<String>,
}

struct Resolver<'a> {
    merged: &'a Merged,
    values: Vec<Option<Resolved>>,
    total_bytes: usize,
}

pub(super) fn resolve(merged: &Merged) -> Tokens {
    let definitions = &merged.definitions;
    let values = definitions.iter().map(|_| None).collect();
    let mut resolver = Resolver { merged, values, total_bytes: 0 };
    let mut problems: Vec<Option<Diagnostic>> = vec![None; definitions.len()];
    let mut suggester = Suggester::default();

    // Each group, with its first token.
    let groups = LazyCell::new(|| -> FxHashMap<&str, &String> {
        let names = definitions.keys().rev();
        names.flat_map(|name| ancestors(name).skip(1).map(move |group| (group, name))).collect()
    });

    let mut edges = vec![Vec::new(); definitions.len()];
    for (index, definition) in definitions.values().enumerate() {
        for json in [&definition.value].into_iter().chain(&definition.modifier) {
            each_reference(json, &mut |name, is_embedded| match resolver.find(name) {
                Some(target) => edges[index].push(target.index),
                None if is_embedded && resolver.is_prose(definition) => {}
                None if problems[index].is_some() => {}
                None => {
                    let missing = reference::steps(name).join(".");
                    problems[index] = Some(match groups.get(&*missing) {
                        Some(member) => refers_to_group(&definition.name, &missing, member),
                        None => suggester.unknown(&definition.name, &missing, definitions.keys()),
                    });
                }
            });
        }
    }

    for members in graph::components(&edges) {
        let index = members[0];
        if graph::is_cycle(&edges, &members) {
            let names: Vec<&str> = members.iter().map(|&at| &*definitions[at].name).collect();
            for (&member, name) in members.iter().zip(&names) {
                problems[member] = Some(problem::cycle(name, &names));
            }
        } else if problems[index].is_none() {
            problems[index] = resolver.evaluate(index, &edges[index]).err();
        }
    }

    let placed = problems
        .into_iter()
        .zip(definitions.values())
        .filter_map(|(problem, at)| Some(Problem::from(problem?).of_token(&at.name, &at.source)));
    let values = resolver.values.into_iter().zip(edges);
    let tokens = (definitions.values().zip(values))
        .map(|(definition, (value, targets))| token(merged, definition, value, &targets));
    tokens.collect::<Tokens>().with_problems(merged.problems.iter().cloned().chain(placed))
}

fn refers_to_group(name: &str, group: &str, member: &str) -> Diagnostic {
    let message = format!(
        "`{name}` refers to the group `{group}`. Name one of its tokens, such as `{member}`."
    );
    Diagnostic::of(Code::UnknownReference, message).suggesting(vec![member.to_owned()])
}

fn token(
    merged: &Merged,
    definition: &WrittenToken,
    value: Option<Resolved>,
    targets: &[usize],
) -> Token {
    let mut token = Token::new(&definition.name, None, definition.source.clone());
    let owned = |text: Option<&Arc<str>>| text.map(|text| String::from(&**text));
    token.description = owned(definition.description.as_ref());
    token.deprecated = owned(definition.deprecated.as_ref());
    let distinct: IndexSet<_, FxBuildHasher> = targets.iter().collect();
    token.references = distinct.iter().map(|&&at| merged.definitions[at].name.clone()).collect();
    match value {
        Some(Resolved { json, css, kind, .. }) => {
            token.other_parts = render::other_parts(kind.as_deref(), &json);
            token.kind = owned(kind.as_ref());
            token.value = css;
        }
        None => token.kind = owned(definition.kind.as_ref().or(merged.group_kind(definition))),
    }
    token
}

/// Calls `visit` with each reference, and whether it is only a part of its text.
fn each_reference(json: &Json, visit: &mut impl FnMut(&str, bool)) {
    match (as_reference(json), json.as_text()) {
        (Some(name), _) => visit(name, false),
        (None, Some(text)) => reference::braced(text).for_each(|(_, name)| visit(name, true)),
        (None, None) => json.children().for_each(|child| each_reference(child, visit)),
    }
}

fn as_reference(json: &Json) -> Option<&str> {
    json.text("$ref").or_else(|| reference::whole(json.as_text()?))
}

impl Resolver<'_> {
    fn find(&self, name: &str) -> Option<Target> {
        let definitions = &self.merged.definitions;
        if let Some(index) = definitions.get_index_of(name) {
            return Some(Target { index, part: Vec::new() });
        }
        let mut steps = reference::steps(name);
        steps.retain(|step| step != "$root");
        (1..=steps.len().min(MAX_DEPTH)).rev().find_map(|length| {
            let index = definitions.get_index_of(&steps[..length].join("."))?;
            let definition = &definitions[index];
            let is_value = |step: &str| {
                step == "$value" || (step == "value" && definition.dialect != Dialect::Dtcg)
            };
            let part = match &steps[length..] {
                [] => Vec::new(),
                [first, part @ ..] if is_value(first) => part.to_vec(),
                part if definition.value.at(part).is_some() => part.to_vec(),
                _ => return None,
            };
            Some(Target { index, part })
        })
    }

    /// DTCG has no references inside a longer text, so there `Hello {name}` may be meant as it is.
    fn is_prose(&self, definition: &WrittenToken) -> bool {
        let kind = definition.kind.as_ref().or(self.merged.group_kind(definition));
        definition.dialect == Dialect::Dtcg
            && kind.is_some_and(|kind| matches!(&**kind, "string" | "text" | "content"))
    }

    /// Stores the value of a definition whose targets are done. It gets none if one of them has none.
    fn evaluate(&mut self, index: usize, targets: &[usize]) -> Result<(), Diagnostic> {
        let definition = &self.merged.definitions[index];
        let used = targets.iter().map(|&at| self.values[at].as_ref().filter(|it| it.css.is_some()));
        let Some(used) = used.collect::<Option<Vec<&Resolved>>>() else { return Ok(()) };
        let extent = self.measure(&definition.value);
        if extent.bytes > MAX_BYTES || self.total_bytes + extent.bytes > MAX_TOTAL_BYTES {
            return Err(problem::too_large(&definition.name));
        }
        if extent.depth > MAX_DEPTH {
            let message = format!("`{}` nests more than {MAX_DEPTH} levels deep.", definition.name);
            return Err(Diagnostic::of(Code::TooDeep, message));
        }

        let mut missing = None;
        let mut json = self.substitute(&definition.value, &mut missing);
        let modifier = definition.modifier.as_ref().map(|it| self.substitute(it, &mut missing));
        if let Some(missing) = missing {
            let message = format!(
                "`{}` refers to `{missing}`, which is no part of that token's value.",
                definition.name
            );
            return Err(Diagnostic::of(Code::UnknownReference, message));
        }
        let kind = self.kind_of(definition, &json);
        if definition.dialect == Dialect::Studio {
            json = studio::transform(kind.as_deref(), &json, modifier.as_ref());
        }
        let is_reported = used.iter().any(|value| value.is_invalid);
        let (css, fault) = match render::css(kind.as_deref(), &json, definition.dialect) {
            Ok(css) => (Some(css), None),
            Err(fault) => (render::scalar(&json), Some(fault)),
        };
        let is_invalid = is_reported || fault.is_some();
        self.total_bytes += extent.bytes;
        self.values[index] = Some(Resolved { json, css, kind, is_invalid, extent });
        match fault.filter(|_| !is_reported) {
            Some(fault) => Err(problem::invalid(&definition.name, &fault)),
            None => Ok(()),
        }
    }

    /// Its own type, else that of the token that it stands for, else its group's, else its shape's.
    fn kind_of(&self, definition: &WrittenToken, json: &Json) -> Option<Arc<str>> {
        let aliased = || {
            let target = self.find(as_reference(&definition.value)?)?;
            self.values[target.index].as_ref().filter(|_| target.part.is_empty())?.kind.clone()
        };
        (definition.kind.clone())
            .or_else(aliased)
            .or_else(|| self.merged.group_kind(definition).cloned())
            .or_else(|| render::kind_by_shape(json).map(Arc::from))
    }

    fn measure(&self, json: &Json) -> Extent {
        /// Room for a number, or for the brackets and separators around a part.
        const OVERHEAD: usize = 24;
        let of = |name| {
            let value = self.find(name).and_then(|target| self.values[target.index].as_ref());
            value.map(|value| value.extent).unwrap_or_default()
        };
        if let Some(name) = as_reference(json) {
            return of(name);
        }
        if let Some(text) = json.as_text() {
            let used = reference::braced(text).map(|(_, name)| of(name).bytes);
            return Extent { bytes: used.fold(text.len(), usize::saturating_add), depth: 0 };
        }
        let keys: usize = json.members().iter().map(|member| member.key.len()).sum();
        let own = Extent { bytes: OVERHEAD + keys, depth: 0 };
        json.children().map(|child| self.measure(child)).fold(own, |all, child| Extent {
            bytes: all.bytes.saturating_add(child.bytes),
            depth: all.depth.max(child.depth + 1),
        })
    }

    fn substitute(&self, json: &Json, missing: &mut Option<String>) -> Json {
        let mut follow = |name: &str| {
            let target = self.find(name)?;
            let value = self.values[target.index].as_ref()?;
            let part = value.json.at(&target.part);
            if part.is_none() {
                *missing = Some(name.to_owned());
            }
            Some((part?, value.css.as_ref().filter(|_| target.part.is_empty())))
        };
        if let Some(name) = as_reference(json) {
            return follow(name).map(|(part, _)| part.clone()).unwrap_or_default();
        }
        let Some(text) = json.as_text().filter(|text| text.contains('{')) else {
            return json.map(|_, child| self.substitute(child, missing));
        };
        let mut filled = String::new();
        let mut done = 0;
        for (range, name) in reference::braced(text) {
            if let Some((part, css)) = follow(name) {
                filled.push_str(&text[done..range.start]);
                filled.push_str(&css.cloned().unwrap_or_else(|| render::plain(part)));
                done = range.end;
            }
        }
        (filled + &text[done..]).into()
    }
}
