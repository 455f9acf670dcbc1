//! The at-rules that put a condition on the rules inside them.

use std::sync::Arc;

use crate::condition::{self, Environment, MediaQueryList, Truth};
use crate::selector::List;

#[derive(Debug)]
pub(crate) struct Group {
    pub(crate) kind: GroupKind,
    /// The at-rule without its block, on one line.
    pub(crate) text: String,
    parent: Option<Arc<Group>>,
}

#[derive(Debug)]
pub(crate) enum GroupKind {
    Media(MediaQueryList),
    /// With Chromium's answer.
    Supports(bool),
    Container,
    StartingStyle,
    Scope(Scope),
    /// No at-rule: the page may not have loaded the sheet.
    Loading,
}

/// `@scope (start) to (end)`.
#[derive(Debug)]
pub(crate) struct Scope {
    /// Without it, the root is the parent of the `<style>` element.
    pub(crate) start: Option<List>,
    pub(crate) end: Option<List>,
}

impl Group {
    pub(crate) fn new(
        kind: GroupKind,
        name: &str,
        prelude: &str,
        parent: Option<Arc<Self>>,
    ) -> Arc<Self> {
        let words: Vec<&str> = [name].into_iter().chain(prelude.split_whitespace()).collect();
        Arc::new(Self { kind, text: format!("@{}", words.join(" ")), parent })
    }

    pub(crate) fn media(prelude: &str, parent: Option<Arc<Self>>) -> Arc<Self> {
        Self::new(GroupKind::Media(MediaQueryList::parse(prelude)), "media", prelude, parent)
    }

    pub(crate) fn loading(condition: &str) -> Arc<Self> {
        Arc::new(Self { kind: GroupKind::Loading, text: condition.to_owned(), parent: None })
    }

    /// A group and those around it.
    pub(crate) fn outward(innermost: Option<&Self>) -> impl Iterator<Item = &Self> + Clone {
        std::iter::successors(innermost, |group| group.parent.as_deref())
    }

    /// Some groups, each followed by those around it.
    pub(crate) fn around_all(groups: &[Arc<Self>]) -> impl Iterator<Item = &Self> + Clone {
        groups.iter().flat_map(|group| Self::outward(Some(group)))
    }
}

/// Whether the at-rules let the `@layer` and `@property` rules inside them take effect. Those that
/// depend on the element, such as `@container`, always do.
pub(crate) fn hold_for_the_page(conditions: &[Arc<Group>], environment: &Environment) -> Truth {
    let groups = Group::around_all(conditions);
    if conditions.is_empty() {
        Truth::True
    } else if groups.clone().any(|group| matches!(group.kind, GroupKind::Supports(false))) {
        Truth::False
    } else {
        condition::evaluate_all(&media_of(groups), environment)
    }
}

/// The `@media` rules among some conditions that an environment does not settle, outermost first.
pub(crate) fn open_media(conditions: &[Arc<Group>], environment: &Environment) -> Vec<String> {
    let is_open = |group: &&Group| matches!(&group.kind, GroupKind::Media(list) if list.evaluate(environment) == Truth::Unknown);
    let mut texts: Vec<String> =
        Group::around_all(conditions).filter(is_open).map(|group| group.text.clone()).collect();
    texts.reverse();
    texts
}

pub(crate) fn media_of<'a>(groups: impl Iterator<Item = &'a Group>) -> Vec<&'a MediaQueryList> {
    groups
        .filter_map(|group| match &group.kind {
            GroupKind::Media(list) => Some(list),
            _ => None,
        })
        .collect()
}
