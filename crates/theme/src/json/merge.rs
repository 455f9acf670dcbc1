//! Several documents as one set of definitions, with `$extends` applied.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use stylescope_project::Code;
use stylescope_project::limits::MAX_DEPTH;

use super::document::{Document, Group, WrittenToken};
use super::reference;
use crate::{Problem, problem};

/// The most tokens that `$extends` may lead to: groups that extend one another can double them at each step.
const MAX_TOKENS: usize = 500_000;

#[derive(Debug, Default)]
pub(super) struct Merged {
    pub(super) definitions: IndexMap<String, Arc<WrittenToken>, FxBuildHasher>,
    pub(super) problems: Vec<Problem>,
    group_kinds: FxHashMap<String, Arc<str>>,
    /// The groups that extend another, by name.
    extending: BTreeMap<String, Group>,
}

impl Merged {
    /// Lays a document over those before it.
    pub(super) fn add(&mut self, document: &Document) {
        self.definitions.reserve(document.definitions.len());
        for definition in &document.definitions {
            self.definitions.insert(definition.name.clone(), definition.clone());
        }
        for group in &document.groups {
            if let Some(kind) = &group.kind {
                self.group_kinds.insert(group.name.clone(), kind.clone());
            }
            if group.extends.is_some() {
                self.extending.insert(group.name.clone(), group.clone());
            }
        }
    }

    /// The type that a token has from its groups, in whichever document they state it.
    pub(super) fn group_kind<'a>(&'a self, definition: &'a WrittenToken) -> Option<&'a Arc<str>> {
        let name = definition.name.as_str();
        let stated = || ancestors(name).chain([""]).find_map(|group| self.group_kinds.get(group));
        definition.group_kind.as_ref().or_else(stated)
    }

    /// Gives each extending group the tokens of its base that it does not define itself.
    pub(super) fn extend(&mut self) {
        let has_pointers = self.definitions.values().any(|definition| definition.is_bare_pointer);
        if self.extending.is_empty() && !has_pointers {
            return;
        }
        let names = self.definitions.keys().cloned().collect();
        let mut expansion = Expansion { merged: self, names, open: Vec::new() };
        expansion.adopt_group_pointers();
        while let Some(name) = expansion.merged.extending.keys().next().cloned() {
            expansion.expand(&name);
        }
    }
}

struct Expansion<'a> {
    merged: &'a mut Merged,
    names: BTreeSet<String>,
    /// The groups that are being expanded, outermost first.
    open: Vec<Group>,
}

impl Expansion<'_> {
    /// A bare `$ref` to a group is a group that extends it.
    fn adopt_group_pointers(&mut self) {
        let as_group = |definition: &Arc<WrittenToken>| {
            let pointer = definition.value.text("$ref").filter(|_| definition.is_bare_pointer)?;
            self.tokens_in(&reference::steps(pointer).join(".")).next()?;
            Some(Group {
                name: definition.name.clone(),
                kind: definition.kind.clone(),
                extends: Some(pointer.to_owned()),
                source: definition.source.clone(),
            })
        };
        let groups: BTreeMap<String, Group> = (self.merged.definitions.values())
            .filter_map(as_group)
            .map(|group| (group.name.clone(), group))
            .collect();
        self.merged.definitions.retain(|name, _| !groups.contains_key(name));
        self.names.retain(|name| !groups.contains_key(name));
        self.merged.extending.extend(groups);
    }

    fn tokens_in(&self, group: &str) -> impl Iterator<Item = &String> {
        self.names.range(below(group))
    }

    fn expand(&mut self, name: &str) {
        let Some(group) = self.merged.extending.remove(name) else { return };
        let base = reference::steps(group.extends.as_deref().unwrap_or_default()).join(".");
        self.open.push(group.clone());
        let is_in_base = |open: &Group| open.name == base || below(&base).contains(&open.name);
        if let Some(first) = self.open.iter().position(is_in_base) {
            let names: Vec<&str> = self.open[first..].iter().map(|open| &*open.name).collect();
            let problems = self.open[first..].iter().map(|member| {
                Problem::from(problem::cycle(&member.name, &names))
                    .of_token(&member.name, &member.source)
            });
            self.merged.problems.extend(problems);
        } else if self.open.len() > MAX_DEPTH {
            let message = format!("`$extends` leads through more than {MAX_DEPTH} groups here.");
            self.report(&group, Code::TooDeep, message);
        } else {
            // The group's own subgroups outrank its base, and the base must be whole.
            let extending = &self.merged.extending;
            let inner = extending.range(below(name)).chain(extending.range(below(&base)));
            let first = inner.map(|(name, _)| name.as_str()).chain(ancestors(&base));
            for other in first.map(str::to_owned).collect::<Vec<_>>() {
                self.expand(&other);
            }
            self.inherit(&group, &base);
        }
        self.open.pop();
    }

    fn inherit(&mut self, group: &Group, base: &str) {
        let root = self.names.get(base);
        let inherited: Vec<String> =
            root.into_iter().chain(self.tokens_in(base)).cloned().collect();
        if inherited.len() == usize::from(root.is_some()) {
            let is_cycle = |problem: &Problem| problem.token.as_ref() == Some(&group.name);
            if !self.merged.problems.iter().rev().take(MAX_DEPTH).any(is_cycle) {
                let message =
                    format!("`{}` extends `{base}`, which is no group of tokens.", group.name);
                self.report(group, Code::UnknownReference, message);
            }
            return;
        }
        if self.names.len() + inherited.len() > MAX_TOKENS {
            let message = format!("`{}` would make more than {MAX_TOKENS} tokens.", group.name);
            return self.report(group, Code::TooLarge, message);
        }
        if let Some(kind) = self.merged.group_kinds.get(base).cloned() {
            self.merged.group_kinds.entry(group.name.clone()).or_insert(kind);
        }
        for original in inherited {
            let name = [&group.name, &original[base.len()..]].concat();
            if self.names.insert(name.clone()) {
                let original = &self.merged.definitions[&original];
                let copy = WrittenToken { name: name.clone(), ..WrittenToken::clone(original) };
                self.merged.definitions.insert(name, Arc::new(copy));
            }
        }
    }

    fn report(&mut self, group: &Group, code: Code, message: String) {
        self.merged.problems.push(Problem::of(code, message).of_token(&group.name, &group.source));
    }
}

/// The names that start with `group` and a dot. `/` is the character after `.`.
fn below(group: &str) -> std::ops::Range<String> {
    format!("{group}.")..format!("{group}/")
}

/// `a.b.c`, `a.b` and `a`.
pub(super) fn ancestors(name: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(name), |name| Some(name.rsplit_once('.')?.0))
}
