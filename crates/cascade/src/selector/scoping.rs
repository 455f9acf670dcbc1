//! Component scoping: selectors are matched and scored as a framework's build rewrites them.

use super::{List, Selector, Simple, Specificity};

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
    /// The selectors as the build emits them.
    pub(crate) fn confine(&self, list: &List) -> List {
        if self.kind == ScopeKind::Module {
            return list.clone();
        }
        list.iter().map(|selector| self.mark(selector.clone())).collect()
    }

    fn mark(&self, mut selector: Selector) -> Selector {
        let is_exempt = |simple: &Simple| match simple {
            Simple::Host(_) | Simple::Slotted(_) | Simple::ImplicitScope => true,
            Simple::Is(list)
                if list.iter().all(|member| matches!(member.subject(), [Simple::Host(_), ..])) =>
            {
                true
            }
            Simple::Root => matches!(self.kind, ScopeKind::Svelte | ScopeKind::Astro),
            _ => self.kind == ScopeKind::Astro && (simple.is_root() || simple.is_body()),
        };
        let most = if self.kind == ScopeKind::Vue { 1 } else { usize::MAX };
        let scoped = selector
            .compounds
            .iter_mut()
            .rev()
            .filter(|compound| compound.extent == ScopeExtent::Scoped)
            .take(most);
        for (index, compound) in
            scoped.filter(|compound| !compound.simples.iter().any(is_exempt)).enumerate()
        {
            compound.simples.push(Simple::Mark(self.owner.as_str().into()));
            if index == 0 || self.kind != ScopeKind::Svelte {
                selector.specificity = selector.specificity + Specificity::CLASS;
            }
        }
        selector
    }
}
