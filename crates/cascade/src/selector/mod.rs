//! Selectors: their structure, their specificity and their text.

mod attribute;
mod classes;
mod nesting;
mod parse;
mod scoping;
mod specificity;
mod text;
mod variants;

use std::collections::BTreeSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash, Hasher};
use std::sync::{Arc, OnceLock};

pub(crate) use attribute::Attribute;
pub(crate) use parse::{Grammar, Invalid, Relation};
pub use scoping::{Marking, ScopeKind, Scoping};
pub use specificity::Specificity;
pub(crate) use text::Chain;

/// The members of a selector list. Nested rules share their parent's.
pub(crate) type List = Arc<[Selector]>;

/// One member of a selector list. It displays as it was written, with any nesting flattened.
#[derive(Debug, Clone)]
pub struct Selector {
    text: Box<str>,
    /// From left to right, and never empty. The last is the subject.
    pub(crate) compounds: Vec<Compound>,
    pub(crate) pseudo_element: Option<Box<PseudoElement>>,
    specificity: Specificity,
    /// The reach at its end, which the rules that are nested in it start with.
    extent: scoping::ScopeExtent,
    fingerprint: OnceLock<u64>,
}

/// The simple selectors that one element must match.
#[derive(Debug, Clone, Default)]
pub(crate) struct Compound {
    /// How the compound to the left is related to this one.
    pub(crate) combinator: Combinator,
    pub(crate) simples: Vec<Simple>,
    extent: scoping::ScopeExtent,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) enum Combinator {
    #[default]
    Descendant,
    Child,
    NextSibling,
    LaterSibling,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) enum Simple {
    /// In lower case.
    Tag(Box<str>),
    Id(Box<str>),
    /// A class, and the CSS Module that it is local to.
    Class(Box<str>, Option<Arc<str>>),
    Attribute(Box<Attribute>),
    /// A pseudo-class that tests the element's state, without its colon.
    State(Box<str>),
    Root,
    /// `:scope`.
    Scope,
    /// The scope that a selector in `@scope` starts from without saying so.
    ImplicitScope,
    /// The element that a selector in `:has()` starts from.
    Anchor,
    Empty,
    Nth(Box<Nth>),
    /// Both the first and the last.
    Only(Box<[Nth; 2]>),
    Lang(Box<str>),
    Dir(Box<str>),
    Is(List),
    Where(List),
    Not(List),
    Has(List),
    /// What a build adds to confine a selector to the elements of one component.
    Mark(Arc<str>),
    /// The content that other components pass to this one.
    Slotted(Arc<str>),
    /// The host element of a component, or of a shadow tree.
    Host(Option<Arc<str>>),
}

/// A test of the position among siblings: `step * n + offset`.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct Nth {
    pub(crate) step: i32,
    pub(crate) offset: i32,
    pub(crate) from_end: bool,
    pub(crate) among: CountedSiblings,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) enum CountedSiblings {
    Children,
    Type,
    Matching(List),
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct PseudoElement {
    /// With its colons: `::before`, `::part(label)`, `::before::marker`.
    pub(crate) name: String,
    /// The pseudo-classes that follow it, as written.
    pub(crate) states: String,
}

impl Selector {
    /// `:root`.
    pub(crate) fn root() -> Self {
        Self {
            text: ":root".into(),
            compounds: vec![Compound { simples: vec![Simple::Root], ..Compound::default() }],
            pseudo_element: None,
            specificity: Specificity::CLASS,
            extent: scoping::ScopeExtent::Global,
            fingerprint: OnceLock::new(),
        }
    }

    /// What stands for an element that no selector describes.
    pub(crate) fn named(name: &str) -> Self {
        Self { text: name.into(), ..Self::root() }
    }

    /// Its specificity, with what scoping adds.
    pub fn specificity(&self) -> Specificity {
        self.specificity
    }

    /// Whether it selects the root element, whatever that carries: `:root`, `html`, `:where(:root)`.
    #[doc(hidden)]
    pub fn is_root(&self) -> bool {
        self.is_plain_root()
            || matches!(self.only_simple(), Some(Simple::Is(list) | Simple::Where(list)) if list.iter().any(Self::is_plain_root))
    }

    /// Whether it can select only the root, perhaps with some mark: `:root:not(.dark)`.
    #[doc(hidden)]
    pub fn is_on_root(&self) -> bool {
        self.is_root()
            || (self.is_one_compound()
                && self
                    .subject()
                    .iter()
                    .any(|simple| simple.is_root() || *simple == Simple::Host(None)))
    }

    /// Whether it can select only the body, perhaps with some mark: `body.dark`, `.dark body`.
    #[doc(hidden)]
    pub fn is_on_body(&self) -> bool {
        self.pseudo_element.is_none() && self.subject().iter().any(Simple::is_body)
    }

    fn is_plain_root(&self) -> bool {
        self.is_one_compound()
            && !self.subject().is_empty()
            && self.subject().iter().all(Simple::is_root)
    }

    /// Whether its subject must have some tag, id, class or attribute.
    pub(crate) fn needs_a_name(&self) -> bool {
        self.subject().iter().any(|simple| {
            matches!(
                simple,
                Simple::Tag(_)
                    | Simple::Id(_)
                    | Simple::Class(..)
                    | Simple::Attribute(_)
                    | Simple::Root
                    | Simple::Is(_)
                    | Simple::Where(_)
            )
        })
    }

    pub(crate) fn is_one_compound(&self) -> bool {
        self.compounds.len() == 1 && self.pseudo_element.is_none()
    }

    pub(crate) fn only_simple(&self) -> Option<&Simple> {
        match self.subject() {
            [only] if self.is_one_compound() => Some(only),
            _ => None,
        }
    }

    pub(crate) fn text(&self) -> &str {
        &self.text
    }

    /// The simple selectors of the last compound.
    pub(crate) fn subject(&self) -> &[Simple] {
        self.compounds.last().map_or(&[], |compound| &compound.simples)
    }

    /// A hash that is the same whatever the order, spelling and scoping. Comparing structures
    /// would cost exponential time where nested rules share their parents.
    fn fingerprint(&self) -> u64 {
        fn hash(value: impl Hash) -> u64 {
            BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
        }
        let of_simple = |simple: &Simple| match simple {
            Simple::Mark(_) => None,
            Simple::Class(name, _) => Some(hash(name)),
            Simple::Host(_) => Some(hash(Simple::Host(None))),
            _ => Some(hash(simple)),
        };
        let of_compound = |compound: &Compound| {
            (
                compound.combinator,
                compound.simples.iter().filter_map(of_simple).collect::<BTreeSet<_>>(),
            )
        };
        *self.fingerprint.get_or_init(|| {
            hash((self.compounds.iter().map(of_compound).collect::<Vec<_>>(), &self.pseudo_element))
        })
    }

    /// This selector without some of the simple selectors of its own compounds.
    pub(crate) fn without(&self, is_dropped: impl Fn(&Simple) -> bool) -> Self {
        let mut rest = Self { fingerprint: OnceLock::new(), ..self.clone() };
        for compound in &mut rest.compounds {
            compound.simples.retain(|simple| !is_dropped(simple));
        }
        rest
    }

    /// Whether it has such a simple selector, in an argument or not.
    pub(crate) fn mentions(&self, is_wanted: impl Fn(&Simple) -> bool) -> bool {
        let mut is_found = false;
        self.walk(&mut |simple| is_found |= is_wanted(simple));
        is_found
    }

    /// Calls `visit` on each simple selector, those in arguments too. A list that nesting shares is visited once.
    pub(crate) fn walk<'s>(&'s self, visit: &mut impl FnMut(&'s Simple)) {
        let mut seen = rustc_hash::FxHashSet::default();
        let mut pending = vec![self];
        while let Some(selector) = pending.pop() {
            for simple in selector.compounds.iter().flat_map(|compound| &compound.simples) {
                visit(simple);
                if let Simple::Is(list)
                | Simple::Where(list)
                | Simple::Not(list)
                | Simple::Has(list) = simple
                    && seen.insert(list.as_ptr())
                {
                    pending.extend(list.iter().rev());
                }
            }
        }
    }
}

/// Selectors are equal if they differ only in order, spelling and scoping.
impl PartialEq for Selector {
    fn eq(&self, other: &Self) -> bool {
        self.fingerprint() == other.fingerprint()
    }
}

impl Eq for Selector {}

impl Hash for Selector {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.fingerprint());
    }
}

impl Simple {
    pub(crate) fn is_root(&self) -> bool {
        *self == Self::Root || matches!(self, Self::Tag(tag) if &**tag == "html")
    }

    pub(crate) fn is_body(&self) -> bool {
        matches!(self, Self::Tag(tag) if &**tag == "body")
    }
}

impl Combinator {
    pub(crate) fn is_sibling(self) -> bool {
        matches!(self, Self::NextSibling | Self::LaterSibling)
    }
}

impl Nth {
    /// Whether a position, counted from 1, is one of these.
    pub(crate) fn includes(&self, position: usize) -> bool {
        let distance = i64::try_from(position).unwrap_or(i64::MAX / 2) - i64::from(self.offset);
        match i64::from(self.step) {
            0 => distance == 0,
            step => distance % step == 0 && distance / step >= 0,
        }
    }
}
