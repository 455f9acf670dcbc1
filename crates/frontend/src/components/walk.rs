//! The way from a node up through its template, and on through each use of its component.

use rustc_hash::{FxHashMap, FxHashSet};
use stylescope_cascade::Element;
use stylescope_project::limits::MAX_DEPTH;

use super::trail::Trail;
use super::{Components, Site};
use crate::markup::{Dialect, pascal_case};
use crate::settings::camel_case;
use crate::source::template::Role;

/// The words in the names of components that usually render their children elsewhere in the page.
const PORTALS: [&str; 13] = [
    "Dialog",
    "Drawer",
    "Dropdown",
    "Menu",
    "Modal",
    "Offcanvas",
    "Overlay",
    "Popover",
    "Portal",
    "Select",
    "Sheet",
    "Toast",
    "Tooltip",
];

/// What is asked of a definition.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
enum Side {
    /// The ancestors of its uses.
    Above,
    /// The earlier siblings of its uses.
    Before,
    /// Its own elements around the children that it is given.
    Around,
}

pub(super) struct Walk<'a> {
    components: &'a Components<'a>,
    known: FxHashMap<(Site, Side), Trail>,
    open: FxHashSet<(Site, Side)>,
}

impl<'a> Walk<'a> {
    pub(super) fn new(components: &'a Components<'a>) -> Self {
        Self { components, known: FxHashMap::default(), open: FxHashSet::default() }
    }

    /// A class that is given to a component ends up somewhere inside it.
    pub(super) fn ancestors_of_subject(&mut self, site: Site) -> Trail {
        let mut trail = match &self.components.node(site).role {
            Role::Component(name) => unknown(name),
            _ => Trail::default(),
        };
        trail.extend(self.ancestors(site));
        trail
    }

    pub(super) fn siblings_of_subject(&mut self, site: Site) -> Trail {
        match &self.components.node(site).role {
            Role::Component(_) => Trail::cut(),
            _ => self.siblings(site),
        }
    }

    /// What `subject` always is, if each of its `places` is the use of a component or the element that
    /// takes that use's classes. Only the uses that give it all its classes count.
    pub(super) fn given_to_subject(&self, places: &[Site], subject: &Element) -> Option<Element> {
        let components = self.components;
        let mut wholes = Vec::new();
        for &site in places {
            let (receiver, uses) = match components.definitions.get(&site) {
                Some(&definition) => (self.receiver_in(definition)?, vec![site]),
                None => (site, self.uses(components.top(site)).to_vec()),
            };
            let own = Some(self.single(receiver))
                .filter(|own| own.receiver.is_some() && !uses.is_empty())?;
            wholes.extend(uses.into_iter().map(|it| self.given(own.clone(), it)));
        }
        let has_all = |whole: &Trail| {
            let has = |name: &str| {
                let mut classes = whole.relatives.iter().flat_map(|it| &it.element.classes);
                classes.any(|class| camel_case(&class.name) == camel_case(name))
            };
            subject.classes.iter().all(|class| has(&class.name))
        };
        Some(Trail::common_to(wholes.into_iter().filter(has_all))?.relatives.pop()?.element)
    }

    /// The one element of a definition that gets the classes which its component is given.
    fn receiver_in(&self, definition: Site) -> Option<Site> {
        let mut receivers = self.nodes_of(definition).filter(|&site| {
            matches!(self.components.node(site).role, Role::Element(_))
                && self.single(site).receiver.is_some()
        });
        receivers.next().filter(|_| receivers.next().is_none())
    }

    fn nodes_of(&self, (file, top): Site) -> impl Iterator<Item = Site> {
        let nodes = self.components.files[file].template.nodes.iter().enumerate().skip(top + 1);
        nodes.take_while(|(_, node)| node.parent.is_some()).map(move |(id, _)| (file, id))
    }

    fn ancestors(&mut self, site: Site) -> Trail {
        let (mut trail, definition) = (self.within(site), self.components.top(site));
        if trail.receiver.is_some() {
            let with_classes =
                self.uses(definition).iter().map(|&it| self.given(trail.clone(), it));
            trail = Trail::common_to(with_classes).unwrap_or(trail);
        }
        trail.extend(self.side(definition, Side::Above));
        trail
    }

    /// The ancestors of a node in its own definition.
    fn within(&mut self, (file, start): Site) -> Trail {
        let components = self.components;
        let mut trail = Trail::default();
        let mut is_child = components.node((file, start)).role != Role::Elsewhere;
        for id in components.files[file].template.above(start) {
            let (site, node) = ((file, id), components.node((file, id)));
            let definition = components.definitions.get(&site).copied();
            let around = definition.filter(|_| is_child).map(|it| self.side(it, Side::Around));
            match (&node.role, around) {
                (Role::Element(tag), around) => {
                    // A custom element may put its children deeper in itself.
                    let own = || {
                        if tag.contains('-') {
                            unknown(&pascal_case(tag))
                        } else {
                            Trail::default()
                        }
                    };
                    trail.extend(around.unwrap_or_else(own));
                    trail.extend(self.single(site));
                }
                (Role::Component(_), Some(around)) => trail.extend(self.given(around, site)),
                (Role::Component(name), None) => {
                    trail.extend(unknown(name));
                    if is_child && !node.classes.names.is_empty() {
                        trail.extend(self.single(site));
                        trail.extend(Trail::gap());
                    }
                }
                (Role::Elsewhere | Role::Opaque, _) => trail.extend(Trail::gap()),
                (Role::Portal, _) => trail.extend(Trail::cut()),
                (Role::Definition(_) | Role::Slot | Role::Branch | Role::Loop, _) => {}
            }
            is_child = node.role != Role::Elsewhere;
        }
        trail
    }

    fn single(&self, site: Site) -> Trail {
        let components = self.components;
        let is_vue_root = Dialect::of(components.path(site.0)) == Some(Dialect::Vue)
            && components.files[site.0].template.is_sole_root(site.1);
        Trail::of(
            components.element(site),
            is_vue_root || components.node(site).classes.takes_given,
        )
    }

    /// The elements of a definition, with the classes that its use at `site` gives it.
    fn given(&self, mut trail: Trail, site: Site) -> Trail {
        if let Some(receiver) = trail.receiver.and_then(|at| trail.relatives.get_mut(at)) {
            let marks = receiver.element.scopes.len();
            self.components.add_written_classes(&mut receiver.element, site);
            // Only Vue puts a parent's mark on a child's root.
            if Dialect::of(self.components.path(site.0)) != Some(Dialect::Vue) {
                receiver.element.scopes.truncate(marks);
            }
        }
        trail.receiver.take_if(|_| !self.components.node(site).classes.takes_given);
        trail
    }

    fn siblings(&mut self, (file, mut id): Site) -> Trail {
        let components = self.components;
        let mut trail = Trail::default();
        while let Some(parent) = components.node((file, id)).parent {
            let node = components.node((file, parent));
            let earlier = &node.children[..node.children.partition_point(|&child| child < id)];
            for &sibling in earlier.iter().rev().take(MAX_DEPTH) {
                trail.extend(self.rendered((file, sibling)));
            }
            match node.role {
                Role::Branch => {}
                Role::Loop => trail.extend(Trail::gap()),
                Role::Definition(_) => trail.extend(self.side((file, parent), Side::Before)),
                _ => break,
            }
            if trail.is_cut() {
                break;
            }
            id = parent;
        }
        trail
    }

    /// The one element that a node always renders, or a gap.
    fn rendered(&self, site: Site) -> Trail {
        let components = self.components;
        let is_element = |site| matches!(components.node(site).role, Role::Element(_));
        if is_element(site) {
            return self.single(site);
        }
        let root = components.definitions.get(&site).and_then(|&(file, top)| {
            let &[only] = components.node((file, top)).children.as_slice() else { return None };
            Some((file, only)).filter(|&root| is_element(root))
        });
        root.map_or_else(Trail::gap, |root| self.given(self.single(root), site))
    }

    fn side(&mut self, definition: Site, side: Side) -> Trail {
        let key = (definition, side);
        if let Some(known) = self.known.get(&key) {
            return known.clone();
        }
        if self.open.len() > MAX_DEPTH || !self.open.insert(key) {
            return Trail::cut();
        }
        let trail = match side {
            Side::Above => self.above(definition),
            Side::Before => self.before(definition),
            Side::Around => self.around(definition),
        };
        self.open.remove(&key);
        self.known.insert(key, trail.clone());
        trail
    }

    fn uses(&self, definition: Site) -> &'a [Site] {
        self.components.uses.get(&definition).map_or(&[], Vec::as_slice)
    }

    fn above(&mut self, definition: Site) -> Trail {
        // A component that uses itself is still inside all that is around its other uses.
        let (own, others): (Vec<Site>, Vec<Site>) =
            self.uses(definition).iter().partition(|&&it| self.components.top(it) == definition);
        let mut trail = if own.is_empty() { Trail::default() } else { Trail::gap() };
        let around_use = |site: Site| {
            let is_host = matches!(self.components.node(site).role, Role::Element(_));
            let mut trail = if is_host { self.single(site) } else { Trail::default() };
            trail.extend(self.ancestors(site));
            trail
        };
        trail.extend(
            Trail::common_to(others.into_iter().map(around_use)).unwrap_or_else(Trail::cut),
        );
        trail
    }

    fn before(&mut self, definition: Site) -> Trail {
        let uses = self.uses(definition).iter();
        let before_use = |&site: &Site| match self.components.node(site).role {
            Role::Component(_) => self.siblings(site),
            _ => Trail::cut(),
        };
        Trail::common_to(uses.map(before_use)).unwrap_or_else(Trail::cut)
    }

    fn around(&mut self, definition: Site) -> Trail {
        let own = self.nodes_of(definition);
        let slots: Vec<Site> =
            own.filter(|&it| self.components.node(it).role == Role::Slot).collect();
        Trail::common_to(slots.into_iter().map(|slot| self.within(slot))).unwrap_or_else(Trail::gap)
    }
}

/// What a component that was not read puts around its children.
fn unknown(name: &str) -> Trail {
    if PORTALS.iter().any(|word| name.contains(word)) { Trail::cut() } else { Trail::gap() }
}
