//! Matching inside `@scope`, by <https://drafts.csswg.org/css-cascade-6/#scoped-styles>.

use rustc_hash::FxHashMap;

use super::{Anchors, ElementRef, Matcher, Verdict, unnamed_below};
use crate::selector::Selector;
use crate::sheet::Scope;

/// One way in which a selector may match.
#[derive(Debug, Clone, Copy)]
pub(crate) struct SelectorMatch {
    pub(crate) verdict: Verdict,
    /// How far the scope's root is; the most for a rule with no scope.
    pub(crate) distance: usize,
    /// Whether the element is in the scope as it stands, whatever the selector says.
    pub(crate) is_in_scope: bool,
    pub(super) root: Option<ElementRef>,
}

impl Matcher<'_> {
    /// The ways in which a selector in some scopes, outermost first, may match a node.
    pub(crate) fn fits(
        &self,
        selector: &Selector,
        scopes: &[&Scope],
        node: usize,
    ) -> Vec<SelectorMatch> {
        let line = if scopes.is_empty() { Vec::new() } else { self.line_from(node) };
        let mut fits = vec![SelectorMatch {
            verdict: Verdict::Always,
            distance: usize::MAX,
            is_in_scope: true,
            root: None,
        }];
        for scope in scopes {
            let mut best: FxHashMap<usize, Verdict> = FxHashMap::default();
            for outer in &fits {
                for distance in (0..line.len()).take_while(|distance| *distance <= outer.distance) {
                    let verdict =
                        outer.verdict.min(self.in_scope(scope, &line[..=distance], outer.root));
                    best.entry(distance)
                        .and_modify(|best| *best = verdict.max(*best))
                        .or_insert(verdict);
                }
            }
            fits = (0..line.len())
                .filter_map(|distance| {
                    Some(SelectorMatch {
                        verdict: *best.get(&distance)?,
                        distance,
                        is_in_scope: true,
                        root: Some(line[distance]),
                    })
                })
                .filter(|fit| fit.verdict != Verdict::Never)
                .collect();
        }
        fits.retain_mut(|fit| {
            let anchors = Anchors { scope: fit.root, has: None };
            fit.is_in_scope = fit.verdict.holds();
            fit.verdict =
                fit.verdict.min(self.chain(&selector.compounds, ElementRef::Known(node), anchors));
            fit.verdict != Verdict::Never
        });
        fits
    }

    /// A node and all that may be above it, nearest first.
    fn line_from(&self, node: usize) -> Vec<ElementRef> {
        let with_stranger = |node: usize| {
            let links = self.tree.nodes[node].links;
            [
                Some(ElementRef::Known(node)),
                links.parent.filter(|_| !links.is_child).map(unnamed_below),
            ]
        };
        self.tree.lineage(node).flat_map(with_stranger).flatten().collect()
    }

    /// Whether the last of a line is a root of the scope, with no limit on the way down to the first.
    fn in_scope(&self, scope: &Scope, line: &[ElementRef], outer: Option<ElementRef>) -> Verdict {
        let Some(&root) = line.last() else { return Verdict::Never };
        let existing = |at: ElementRef, verdict: Verdict| {
            if matches!(at, ElementRef::Unnamed(_)) {
                verdict.min(Verdict::Unknown)
            } else {
                verdict
            }
        };
        let start = scope.start.as_ref().map_or(Verdict::Unknown, |start| {
            self.list(start, root, Anchors { scope: outer, has: None })
        });
        let Some(end) = scope.end.as_ref().filter(|_| start != Verdict::Never) else {
            return existing(root, start);
        };
        let limits = line
            .iter()
            .map(|&at| existing(at, self.list(end, at, Anchors { scope: Some(root), has: None })));
        existing(root, start).min(!Verdict::any(limits))
    }
}
