//! Matching one simple selector.

use super::{Anchors, ElementRef, Matcher, Owners, Verdict, follows_the_user};
use crate::element::{Class, Element};
use crate::selector::{Attribute, Combinator, List, Simple};

impl Matcher<'_> {
    pub(super) fn simple(&self, simple: &Simple, at: ElementRef, anchors: Anchors) -> Verdict {
        if let Some(claimed) = self.claimed(simple, at) {
            return claimed;
        }
        match (simple, at) {
            (Simple::Is(list) | Simple::Where(list), _) => self.list(list, at, anchors),
            (Simple::Not(list), _) => !self.list(list, at, anchors),
            (Simple::Scope | Simple::ImplicitScope, _) => {
                (at == anchors.scope.unwrap_or(ElementRef::Known(0))).into()
            }
            (Simple::Anchor, _) => (Some(at) == anchors.has).into(),
            (Simple::Root, _) => (at == ElementRef::Known(0)).into(),
            (Simple::Host(None), _) => Verdict::Never,
            (Simple::Nth(_) | Simple::Only(_), ElementRef::Unnamed(_)) => Verdict::Unknown,
            (_, ElementRef::Unnamed(_)) if simple.is_root() || simple.is_body() => Verdict::Never,
            (Simple::State(name), ElementRef::Unnamed(_))
                if self.tree.is_still && follows_the_user(name) =>
            {
                Verdict::Never
            }
            (_, ElementRef::Unnamed(_)) if self.is_theme_mark(simple) => Verdict::Never,
            (_, ElementRef::Unnamed(_)) => Verdict::If,
            (_, ElementRef::Known(node))
                if self.tree.is_open(node) && self.is_theme_mark(simple) =>
            {
                self.known(simple, node, anchors).holds().into()
            }
            (_, ElementRef::Known(node)) => self.known(simple, node, anchors),
        }
    }

    /// In an application, no unknown element is taken to switch the theme.
    fn is_theme_mark(&self, simple: &Simple) -> bool {
        self.tree.is_of_application() && self.themes.is_some_and(|themes| themes.has_mark(simple))
    }

    /// What the query itself says of a simple selector.
    fn claimed(&self, simple: &Simple, at: ElementRef) -> Option<Verdict> {
        let ElementRef::Known(node) = at else { return None };
        self.tree.nodes[node].claims.iter().find_map(|claim| match claim {
            _ if claim == simple => Some(Verdict::Always),
            Simple::Not(list) if list.iter().any(|member| member.only_simple() == Some(simple)) => {
                Some(Verdict::Never)
            }
            _ => None,
        })
    }

    /// A feature that a node has for certain, or else may have if it is open.
    pub(super) fn feature(&self, node: usize, has_it: bool) -> Verdict {
        if !has_it && self.tree.is_open(node) { Verdict::If } else { has_it.into() }
    }

    fn known(&self, simple: &Simple, node: usize, anchors: Anchors) -> Verdict {
        let element = &self.tree.nodes[node].element;
        // A tag or an id that is known rules out the others.
        let single = |known: &Option<String>, wanted: &str| {
            known
                .as_ref()
                .map_or_else(|| self.feature(node, false), |known| (known == wanted).into())
        };
        match simple {
            Simple::Tag(_) if element.tag.is_none() && (simple.is_root() || simple.is_body()) => {
                Verdict::Never
            }
            Simple::Tag(tag) => single(&element.tag, tag),
            Simple::Id(_) if element.unsettled_attributes.iter().any(|name| name == "id") => {
                Verdict::If
            }
            Simple::Id(id) => single(&element.id, id),
            Simple::Class(name, module) => self.class(node, name, module.as_deref()),
            Simple::Attribute(test) => self.attribute(node, test),
            Simple::State(name) => self.settled_state(node, name),
            Simple::Lang(range) => self.language(node, range),
            Simple::Dir(direction) => self.direction(node, direction),
            Simple::Empty => self.emptiness(node),
            Simple::Nth(nth) => self.nth(nth, node, anchors),
            Simple::Only(edges) => Verdict::all(edges.iter().map(|edge| {
                self.simple(&Simple::Nth(Box::new(edge.clone())), ElementRef::Known(node), anchors)
            })),
            Simple::Has(list) => self.has(list, node, anchors),
            Simple::Mark(owner) => self.mark(node, owner),
            Simple::Host(Some(owner)) => self.host(node, owner),
            Simple::Slotted(owner) if self.tree.is_of_application() => {
                element.slotted_into.iter().any(|it| **it == **owner).into()
            }
            Simple::Slotted(owner) if element.scopes.iter().any(|scope| **scope == **owner) => {
                Verdict::Never
            }
            _ => Verdict::If,
        }
    }

    fn class(&self, node: usize, name: &str, module: Option<&str>) -> Verdict {
        let mut namesakes = self.tree.nodes[node]
            .element
            .classes
            .iter()
            .filter(|class| class.name == name)
            .peekable();
        let has_name = namesakes.peek().is_some();
        let is_meant = |class: &Class| {
            class.name == name
                && (self.owners == Owners::Ignored || class.module.as_deref() == module)
        };
        match self.owners {
            _ if self.tree.nodes[node].element.unsettled_classes.iter().any(is_meant) => {
                Verdict::currently(has_name)
            }
            Owners::Ignored => self.feature(node, has_name),
            _ if namesakes.any(|class| class.module.as_deref() == module) => Verdict::Always,
            Owners::Unknown if has_name => Verdict::If,
            Owners::Known | Owners::Unknown => self.feature(node, false),
        }
    }

    fn attribute(&self, node: usize, test: &Attribute) -> Verdict {
        let element = &self.tree.nodes[node].element;
        let value = match &*test.name {
            "class" => {
                let may_gain = element
                    .unsettled_classes
                    .iter()
                    .any(|it| test.accepts(&it.name) || test.accepts(&format!(" {} ", it.name)));
                let maybe = if may_gain { Verdict::If } else { Verdict::Never };
                return self
                    .feature(
                        node,
                        !element.classes.is_empty() && test.accepts(&class_attribute(element)),
                    )
                    .max(maybe);
            }
            "id" => element.id.as_deref(),
            name => element.attribute(name),
        };
        if element.unsettled_attributes.iter().any(|name| **name == *test.name) {
            return Verdict::currently(value.is_some_and(|value| test.accepts(value)));
        }
        value.map_or_else(|| self.feature(node, false), |value| test.accepts(value).into())
    }

    fn mark(&self, node: usize, owner: &str) -> Verdict {
        let element = &self.tree.nodes[node].element;
        let lists = |scopes: &[String]| scopes.iter().any(|scope| scope == owner);
        match self.owners {
            _ if element.is(&["html", "body"]) => Verdict::Never,
            Owners::Ignored => Verdict::Always,
            _ if lists(&element.scopes) => Verdict::Always,
            Owners::Known if !lists(&element.maybe_scopes) => Verdict::Never,
            Owners::Known | Owners::Unknown => Verdict::If,
        }
    }

    fn host(&self, node: usize, owner: &str) -> Verdict {
        let known = &self.tree.nodes[node];
        match &known.element.hosts {
            Some(hosted) => (hosted == owner).into(),
            None if known.claims.contains(&Simple::Host(None)) => self.mark(node, owner),
            None if known.element.is(&["html", "body"]) => Verdict::Never,
            None => self.feature(node, false),
        }
    }

    fn emptiness(&self, node: usize) -> Verdict {
        let (known, inside) =
            (&self.tree.nodes[node], &self.tree.nodes[node + 1..self.tree.end_of(node)]);
        if known.has_text
            || inside.iter().any(|it| it.links.parent == Some(node) && !it.gaps.is_optional)
        {
            Verdict::Never
        } else if self.tree.is_whole && inside.is_empty() && !known.gaps.has_unknown_children {
            Verdict::Always
        } else {
            Verdict::Unknown
        }
    }

    fn has(&self, list: &List, node: usize, anchors: Anchors) -> Verdict {
        // Only `&` can put one `:has()` inside another, and there it matches nothing.
        if anchors.has.is_some() {
            return Verdict::Never;
        }
        let looks_aside = list.iter().any(|member| {
            member.compounds.get(1).is_some_and(|first| first.combinator.is_sibling())
        });
        let extent = self.tree.nodes[node].links.parent.filter(|_| looks_aside).unwrap_or(node);
        let anchors = Anchors { has: Some(ElementRef::Known(node)), ..anchors };
        let nodes = &self.tree.nodes;
        let later = (node + 1..self.tree.end_of(extent)).flat_map(|other| {
            let is_optional = self
                .tree
                .lineage(other)
                .take_while(|it| *it > node)
                .any(|it| nodes[it].gaps.is_optional);
            list.iter().map(move |member| {
                let verdict = self.chain(&member.compounds, ElementRef::Known(other), anchors);
                if is_optional { verdict.min(Verdict::If) } else { verdict }
            })
        });
        let is_near = list.iter().all(|member| {
            member.compounds.len() == 2 && member.compounds[1].combinator != Combinator::Descendant
        });
        let holders = if is_near { extent..extent + 1 } else { extent..self.tree.end_of(extent) };
        let is_all_known =
            self.tree.is_whole && nodes[holders].iter().all(|it| !it.gaps.has_unknown_children);
        Verdict::any(later).max(if is_all_known { Verdict::Never } else { Verdict::If })
    }
}

fn class_attribute(element: &Element) -> String {
    element.classes.iter().map(|class| class.name.as_str()).collect::<Vec<_>>().join(" ")
}
