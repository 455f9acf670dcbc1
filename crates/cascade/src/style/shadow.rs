//! The rules that cross a shadow boundary, by <https://drafts.csswg.org/css-scoping-1/> and
//! <https://drafts.csswg.org/css-shadow-parts-1/>.

use super::page::{Page, RuleMatch};
use crate::cascade::IndexedSelector;
use crate::matching::{Matcher, Verdict};
use crate::query::Query;
use crate::selector::{ScopeKind, Selector};

/// The argument of a selector's `::slotted()` or `::part()`, and the pseudo-element that follows it.
fn argument<'s>(selector: &'s Selector, start: &str) -> Option<(&'s str, &'s str)> {
    selector.pseudo_element.as_ref()?.name.strip_prefix(start)?.rsplit_once(')')
}

impl Page<'_> {
    /// Whether a rule is of a tree around an element's (1), of its own (0), or of one inside it (-1).
    pub(super) fn context_of(&self, element: usize, posting: IndexedSelector) -> i8 {
        let shadow = self.cascade.placed[posting.sheet]
            .sheet
            .scoping
            .as_ref()
            .filter(|it| it.kind == ScopeKind::Shadow);
        let own = &self.tree.nodes[self.node(element)].element;
        if argument(self.cascade.selector(posting), "::part(").is_some() {
            return 1;
        }
        -i8::from(shadow.is_some_and(|it| {
            !own.scopes.contains(&it.owner) || own.hosts.as_ref() == Some(&it.owner)
        }))
    }

    /// The hits of `::slotted()` on an element's slot, and of `::part()` on its host.
    pub(super) fn hits_across_trees(
        &self,
        matcher: &Matcher<'_>,
        element: usize,
        is_wanted: &dyn Fn(IndexedSelector) -> bool,
    ) -> Vec<RuleMatch> {
        let (node, nodes) = (self.node(element), &self.tree.nodes);
        let (own, parts) = (&nodes[node].element, nodes[node].element.attribute("part"));
        let is_host = |other: &usize| {
            nodes[*other].element.hosts.as_ref().is_some_and(|it| own.scopes.contains(it))
        };
        let host = parts.and_then(|_| self.tree.lineage(node).skip(1).find(is_host));
        let pseudo_element = self
            .pseudo_element
            .as_ref()
            .filter(|_| element != node)
            .map_or("", |it| it.name.as_str());
        let verdict_on = |selector: &str| {
            Query::new(selector)
                .map_or(Verdict::Never, |query| matcher.selector(&query.selector, node))
        };
        let mut hits = Vec::new();
        for (origin, start) in [(nodes[node].slot, "::slotted("), (host, "::part(")] {
            let Some(origin) = origin else { continue };
            for posting in self.selectors_for(origin).into_iter().filter(|it| is_wanted(*it)) {
                let selector = self.cascade.selector(posting);
                let is_outside = nodes[origin].element.is_in_shadow_tree
                    && self.cascade.placed[posting.sheet].sheet.scoping.is_none();
                let Some((argument, _)) = argument(selector, start)
                    .filter(|(_, rest)| *rest == pseudo_element && !is_outside)
                else {
                    continue;
                };
                let verdict = if Some(origin) == host {
                    let is_named = argument.split_whitespace().all(|name| {
                        parts.unwrap_or_default().split_whitespace().any(|it| it == name)
                    });
                    let named = if own.unsettled_attributes.iter().any(|it| it == "part") {
                        Verdict::currently(is_named)
                    } else {
                        is_named.into()
                    };
                    named.min(verdict_on(&format!(
                        "*{}",
                        selector.pseudo_element.as_ref().map_or("", |it| &it.states)
                    )))
                } else {
                    verdict_on(argument)
                };
                hits.extend(self.hits_on(matcher, posting, origin, verdict));
            }
        }
        hits
    }
}
