//! A table from names to members.

use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::SlotId;
use crate::name::prefixed;
use crate::sheet::Forward;
use crate::{Kind, canonical_name};

/// A member under one of its names.
#[derive(Debug, Clone)]
pub(crate) struct Binding {
    /// As it is declared, after any prefixes.
    pub(crate) name: Arc<str>,
    pub(crate) slot: SlotId,
}

/// The bindings of each kind, by canonical name, in the order of their declaration.
///
/// A module that only forwards another shares that one's tables.
#[derive(Debug, Clone, Default)]
pub(crate) struct Names([Arc<IndexMap<Arc<str>, Binding, FxBuildHasher>>; 3]);

impl Names {
    pub(crate) fn get(&self, kind: Kind, name: &str) -> Option<&Binding> {
        self.0[kind as usize].get(&*canonical_name(name))
    }

    pub(crate) fn of(&self, kind: Kind) -> impl Iterator<Item = &Binding> {
        self.0[kind as usize].values()
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (Kind, &Binding)> {
        Kind::ALL.into_iter().flat_map(|kind| self.of(kind).map(move |binding| (kind, binding)))
    }

    /// Returns the binding that the name had.
    pub(super) fn insert(&mut self, kind: Kind, binding: Binding) -> Option<Binding> {
        let name = &binding.name;
        let key = if name.contains('_') { canonical_name(name).into() } else { name.clone() };
        Arc::make_mut(&mut self.0[kind as usize]).insert(key, binding)
    }

    pub(super) fn extend(&mut self, bindings: impl IntoIterator<Item = (Kind, Binding)>) {
        for (kind, binding) in bindings {
            self.insert(kind, binding);
        }
    }

    /// Drops the names that `others` has.
    pub(super) fn remove_all(&mut self, others: &Self) {
        for (table, others) in self.0.iter_mut().zip(&others.0) {
            if others.keys().any(|name| table.contains_key(name)) {
                Arc::make_mut(table).retain(|name, _| !others.contains_key(name));
            }
        }
    }

    /// Adds all of `others`. Returns the first mixin or function that another member thereby replaces.
    pub(super) fn merge(&mut self, others: &Self) -> Option<(Kind, Binding)> {
        let mut clash = None;
        for (kind, (table, others)) in Kind::ALL.into_iter().zip(self.0.iter_mut().zip(&others.0)) {
            if table.is_empty() || Arc::ptr_eq(table, others) {
                table.clone_from(others);
                continue;
            }
            for (key, binding) in others.iter() {
                let earlier = table.get(key);
                if earlier.is_none_or(|earlier| earlier.slot != binding.slot) {
                    let replaced = Arc::make_mut(table).insert(key.clone(), binding.clone());
                    // dart-sass lets some variables clash, so only a compile can judge those.
                    clash = clash.or(Some(kind).filter(|it| *it != Kind::Variable).zip(replaced));
                }
            }
        }
        clash
    }

    /// The bindings that a `@forward` rule passes on, under their new names.
    pub(super) fn through(&self, rule: &Forward) -> Self {
        if rule.prefix.is_empty() && rule.listed.is_empty() {
            return self.clone();
        }
        let rename = |(kind, binding): (Kind, &Binding)| {
            let name: Arc<str> = prefixed(&rule.prefix, &binding.name).into();
            rule.passes(&name).then_some((kind, Binding { name, slot: binding.slot }))
        };
        let mut passed = Self::default();
        passed.extend(self.iter().filter_map(rename));
        passed
    }
}
