//! Component scoping: selectors are matched and scored as a framework's build rewrites them.

use std::sync::Arc;

use super::{Compound, List, Selector, Simple, Specificity};

/// What confines a sheet to one component.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Scoping {
    /// Whose rules of scoping apply.
    pub kind: ScopeKind,
    /// The name of the component or module. Elements refer to it, and answers show it.
    pub owner: String,
}

/// A way to scope styles.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ScopeKind {
    /// A CSS Module: its classes are local.
    Module,
    /// `<style scoped>`: the last compound is marked, and counts one more class.
    Vue,
    /// Each compound is marked, and the selector counts one more class.
    Svelte,
    /// Each compound is marked, and counts one more class.
    Astro,
    /// Emulated encapsulation: as Astro, with `:host`.
    Angular,
    /// A shadow tree: as Angular, but a mark counts nothing, and global sheets stay outside.
    Shadow,
}

/// How a build departs from the usual marks of its kind of scope.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Marking {
    /// The mark is inside `:where()`, as under Astro's `scopedStyleStrategy: "where"`.
    pub is_weightless: bool,
    /// A nested selector is marked but for its last compound, as from Astro 7. Before, it is not marked.
    pub marks_nested_context: bool,
}

/// How far a part of a selector reaches.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum ScopeExtent {
    /// To the component's own elements.
    #[default]
    Scoped,
    /// To any element.
    Global,
    /// To any element, as does all that follows.
    Onward,
}

impl Scoping {
    /// The selectors as the build emits them, and those that `&` then stands for.
    pub(crate) fn confine(
        &self,
        list: &List,
        marking: Marking,
        parents: Option<&List>,
    ) -> [List; 2] {
        if self.kind == ScopeKind::Module {
            return [list.clone(), list.clone()];
        }
        let confined: List =
            list.iter().map(|it| self.mark(it.clone(), marking, parents)).collect();
        // Astro keeps rules nested, so their parents have been marked. The others are marked anew.
        let parents = if self.kind == ScopeKind::Astro { confined.clone() } else { list.clone() };
        [confined, parents]
    }

    fn mark(&self, mut selector: Selector, marking: Marking, parents: Option<&List>) -> Selector {
        let marked = self.marked_compounds(&selector.compounds, marking, parents);
        for (count, at) in marked.into_iter().enumerate() {
            let compound = &mut selector.compounds[at];
            let unmarked = weight(compound);
            if self.kind == ScopeKind::Angular && self.mark_arguments(compound, marking, parents) {
                selector.specificity = selector.specificity + weight(compound).beyond(unmarked);
                continue;
            }
            let is_weightless = marking.is_weightless
                || self.kind == ScopeKind::Shadow
                || (count > 0 && self.kind == ScopeKind::Svelte);
            compound.simples.push(Simple::Mark(self.owner.as_str().into()));
            if !is_weightless {
                selector.specificity = selector.specificity + Specificity::CLASS;
            }
        }
        selector
    }

    /// The places of the compounds that get a mark, from the last.
    fn marked_compounds(
        &self,
        compounds: &[Compound],
        marking: Marking,
        parents: Option<&List>,
    ) -> Vec<usize> {
        let is_parent = |simple: &Simple| match (simple, parents) {
            (Simple::Is(list), Some(parents)) => Arc::ptr_eq(list, parents),
            _ => matches!(simple, Simple::Mark(_)),
        };
        let is_exempt = |simple: &Simple| match simple {
            Simple::Slotted(_) | Simple::ImplicitScope => true,
            Simple::Root => matches!(self.kind, ScopeKind::Svelte | ScopeKind::Astro),
            _ if self.kind == ScopeKind::Astro => {
                simple.is_root() || simple.is_body() || is_parent(simple)
            }
            _ => is_host(simple),
        };
        // What stands before `:host` is outside the component.
        let first = compounds.iter().position(|it| it.simples.iter().any(is_host)).unwrap_or(0);
        let end = match (self.kind, parents) {
            (ScopeKind::Astro, Some(_)) if marking.marks_nested_context => compounds.len() - 1,
            (ScopeKind::Astro, Some(_)) => 0,
            _ => compounds.len(),
        };
        let scoped = (first..end).rev().filter(|&at| compounds[at].extent == ScopeExtent::Scoped);
        let most = if self.kind == ScopeKind::Vue { 1 } else { usize::MAX };
        scoped.take(most).filter(|&at| !compounds[at].simples.iter().any(is_exempt)).collect()
    }

    /// Angular marks the arguments of a compound that has only `:is()` and `:where()`.
    fn mark_arguments(
        &self,
        compound: &mut Compound,
        marking: Marking,
        parents: Option<&List>,
    ) -> bool {
        // The list for `&` is shared, and copying it could multiply the sheet's size.
        let is_written = |list: &List| parents.is_none_or(|parents| !Arc::ptr_eq(list, parents));
        let is_list = |simple: &Simple| matches!(simple, Simple::Is(list) | Simple::Where(list) if is_written(list));
        let has_only_lists = !compound.simples.is_empty() && compound.simples.iter().all(is_list);
        for simple in compound.simples.iter_mut().filter(|_| has_only_lists) {
            if let Simple::Is(list) | Simple::Where(list) = simple {
                *list =
                    list.iter().map(|member| self.mark(member.clone(), marking, parents)).collect();
            }
        }
        has_only_lists
    }
}

fn is_host(simple: &Simple) -> bool {
    match simple {
        Simple::Is(list) => {
            list.iter().all(|member| matches!(member.subject(), [Simple::Host(_), ..]))
        }
        _ => matches!(simple, Simple::Host(_)),
    }
}

fn weight(compound: &Compound) -> Specificity {
    compound
        .simples
        .iter()
        .map(Specificity::of_simple)
        .fold(Specificity::default(), |sum, each| sum + each)
}
