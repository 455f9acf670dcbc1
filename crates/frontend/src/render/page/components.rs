//! Following the use of a component to the elements that it renders.

use std::rc::Rc;
use std::sync::Arc;

use stylescope_project::package::split_specifier;
use stylescope_project::{Code, paths};

use super::tree::{Content, NodeId, Order};
use super::{Page, Place};
use crate::markup::Dialect;
use crate::render::condition::Condition;
use crate::render::run::{Machine, Standing};
use crate::render::value::{
    ABSENT, Element, FileId, Object, Owner, TagSite, Trail, UNDEFINED, UseId, Value,
};
use crate::style_libraries::style_library;

/// How often a component is followed into itself, where the source does not say when that ends.
const MOST_RECURSIONS: usize = 3;
/// How many components of packages one tag of the project is followed through.
pub(super) const MOST_INNER_COMPONENTS: usize = 4000;
/// A component with one of these in its name is likely to render its children at the end of the body.
const FLOATING: [&str; 14] = [
    "Dialog", "Drawer", "Dropdown", "Menu", "Modal", "Overlay", "Pop", "Portal", "Select", "Sheet",
    "Snackbar", "Teleport", "Toast", "Tooltip",
];

/// One rendering of a tag of the project's own that names a component.
pub(super) struct Use {
    site: TagSite,
    trail: Option<Arc<Trail>>,
    is_placed: bool,
}

impl Page<'_> {
    pub(super) fn place_use(&mut self, id: UseId, node: NodeId) {
        let Use { site, trail, is_placed } = &mut self.uses[id];
        *is_placed = true;
        self.placements.entry(*site).or_default().push((node, trail.clone()));
    }

    /// The elements that may come first among the children of `parent` from `start` on.
    fn roots(&self, parent: NodeId, start: usize) -> Vec<NodeId> {
        let (mut roots, mut taken) = (Vec::new(), Condition::Never);
        for child in &self.tree.nodes[parent].children[start..] {
            if let Some(node) = child.node().filter(|_| taken.and(&child.guard) == Condition::Never)
            {
                roots.push(node);
                taken = taken.or(&child.guard);
            }
        }
        roots
    }
}

impl Machine<'_> {
    pub(super) fn add_use(&mut self, kind: &Value, element: &Element, place: &Place) {
        let (mut props, site) = ((*element.props).clone(), self.own_site(element));
        let dialect = element
            .tag
            .as_ref()
            .and_then(|(_, (file, _))| Some((*file, self.files[*file].module.dialect?)));
        if let Some((file, Dialect::Vue | Dialect::Astro)) = dialect {
            let inherited =
                props.own("$scopes").map(|scopes| self.items_of(scopes)).unwrap_or_default();
            props.set("$scopes", Value::list(inherited.into_iter().chain([Value::Module(file)])));
        }
        let id = site.map(|site| {
            let key = if dialect.is_some() || props.own("class").is_some() {
                "class"
            } else {
                "className"
            };
            let class = if props.rest.is_some() && props.own(key).is_none() {
                self.field(&props, key)
            } else {
                props.own(key).cloned().unwrap_or(ABSENT)
            };
            props.set(key, class.marked(&Some([self.page.uses.len()].into())));
            self.page.uses.push(Use {
                site,
                trail: element.owner.as_ref().and_then(|it| it.trail.clone()),
                is_placed: false,
            });
            self.page.uses.len() - 1
        });
        let (first_child, first_node) =
            (self.page.tree.nodes[place.parent].children.len(), self.page.tree.nodes.len());
        self.add_within_allowance(kind, element, &props, place);

        let Some(id) = id.filter(|id| !self.page.uses[*id].is_placed) else { return };
        let mut roots = self.page.roots(place.parent, first_child);
        if roots.is_empty() && first_node < self.page.tree.nodes.len() {
            roots.push(first_node);
        }
        roots.retain(|root| {
            self.page.tree.nodes[*root].description.unknown_wrappers.as_ref()
                == place.wrappers.as_ref().map(|it| &it.doubt)
                || *root == first_node
        });
        if roots.is_empty()
            && self.page.tree.nodes[place.parent].children[first_child..]
                .iter()
                .any(|it| it.content == Content::Unknown)
        {
            self.add_unread(kind, element, &props, place);
        }
        for root in roots {
            self.page.place_use(id, root);
        }
    }

    /// Adds a component. One of a package that has too many parts may render what it is given anywhere.
    fn add_within_allowance(
        &mut self,
        kind: &Value,
        element: &Element,
        props: &Object,
        place: &Place,
    ) {
        if self.own_site(element).is_none() {
            return self.add_component(kind, element, props.clone(), place);
        }
        let outer = std::mem::replace(&mut self.page.allowance, MOST_INNER_COMPONENTS);
        self.add_component(kind, element, props.clone(), place);
        if std::mem::replace(&mut self.page.allowance, outer) == 0 {
            super::strays::mark_unrendered(props);
            self.add_unread(kind, element, props, place);
        }
    }

    fn add_component(&mut self, kind: &Value, element: &Element, mut props: Object, place: &Place) {
        let (code, file) = match kind {
            Value::Choice(_) => {
                return self.in_each_case(kind, &mut |it, case| {
                    it.add_component(case, element, props.clone(), place);
                });
            }
            Value::Unknown(unknown) => {
                return match self.in_package(unknown).filter(|_| place.level < super::MOST_LEVELS) {
                    Some(Value::Unknown(_)) | None => self.add_unread(kind, element, &props, place),
                    Some(found) => self.add_component(
                        &found,
                        element,
                        props,
                        &Place { level: place.level + 1, ..place.clone() },
                    ),
                };
            }
            Value::Object(object) if let Some(callable) = &object.callable => {
                self.add_defaults(object, &mut props);
                return self.add_component(callable, element, props, place);
            }
            Value::Object(options)
                if let Some(Value::Function(code)) =
                    options.own("setup").or(options.own("render")) =>
            {
                (Arc::as_ptr(&code.function).addr(), self.file_of(code.scope))
            }
            Value::Function(closure) => {
                (Arc::as_ptr(&closure.function).addr(), self.file_of(closure.scope))
            }
            Value::Class(_) if self.add_shadow_host(kind, element, place) => return,
            Value::Class(class) => (class.0.as_ptr().addr(), self.file_of(class.1)),
            Value::Component(file) => (*file, *file),
            _ => return self.add_unread(kind, element, &props, place),
        };
        if self.is_given_up(file) {
            return self.add_unread(kind, element, &props, place);
        }
        if self.files[file].standing == Standing::Installed {
            let Some(left) = self.page.allowance.checked_sub(1) else {
                return self.add_child(Content::Unknown, place);
            };
            self.page.allowance = left;
        }
        let Some(owner) = self.owner_for(code, file, element) else {
            return self.add_child(Content::Unknown, place);
        };
        let props = self.focused_props(kind, file, props);
        self.page.is_adrift = place.is_adrift;
        let outer = self.owner.replace(owner);
        let result = self.allowing(file, |it| it.result_of(kind, &props));
        self.owner = outer;
        if self.is_given_up(file) {
            return self.add_unread(kind, element, &props, place);
        }
        let is_installed = self.files[file].standing == Standing::Installed;
        let slotted = place.slotted.map(|(file, _)| (file, false));
        self.in_each_case(&result, &mut |it, case| match case {
            Value::Unknown(_)
                if is_installed
                    && !props
                        .fields
                        .iter()
                        .any(|field| field.value.leaves().any(|it| it.is(case))) =>
            {
                it.add_unread(kind, element, &props, place);
            }
            _ => it.expand(case, &Place { slotted, ..place.clone() }),
        });
        if is_installed && self.own_site(element).is_some() {
            self.add_lost_children(kind, element, &props, place);
        }
    }

    /// The owner of what a component makes, unless it has been followed into itself too often.
    pub(super) fn owner_for(
        &self,
        code: usize,
        file: FileId,
        element: &Element,
    ) -> Option<Rc<Owner>> {
        let (branches, standing) = (self.assumptions().len(), self.files[file].standing);
        let above = std::iter::successors(element.owner.as_deref(), |it| it.parent.as_deref());
        let recursions = above
            .filter(|it| it.code == code && (it.branches < branches || self.page.is_adrift))
            .count();
        let outer = element.owner.as_ref().and_then(|it| it.trail.clone());
        let trail = self
            .own_site(element)
            .map_or(outer.clone(), |site| Some(Arc::new(Trail { site, outer })));
        let owner = Owner {
            code,
            is_installed: standing == Standing::Installed,
            branches,
            trail,
            parent: element.owner.clone(),
        };
        (standing == Standing::Model || recursions < MOST_RECURSIONS).then(|| Rc::new(owner))
    }

    fn result_of(&mut self, kind: &Value, props: &Rc<Object>) -> Value {
        match kind {
            Value::Function(closure) => {
                // Vue gives its functional components their slots apart.
                let slots = props.own("$slots").cloned().unwrap_or(UNDEFINED);
                let context =
                    Object::of([("attrs", Value::Object(props.clone())), ("slots", slots)]);
                self.enter(closure, &[Value::Object(props.clone()), context.into()])
            }
            Value::Class(class) => {
                let scope = self.inner_scope(class.1, None);
                let (mut this, mut props) = (self.object(&class.0, scope), (**props).clone());
                self.add_defaults(&this, &mut props);
                this.set("props", props.into());
                this.rest = self.open_object().rest;
                let render = self.field(&this, "render");
                self.declare(scope, &"this".into(), this.into());
                self.call(&render, &[])
            }
            Value::Component(file) => self.instantiate(*file, props),
            options => self.vue_instance(None, options, props),
        }
    }

    fn add_defaults(&mut self, component: &Object, props: &mut Object) {
        let Some(Value::Object(defaults)) = component.own("defaultProps") else { return };
        for default in &defaults.fields {
            let given = self.field(props, &default.key);
            props.set(&default.key, self.or_default(&given, &default.value));
        }
    }

    pub(super) fn or_default(&mut self, given: &Value, default: &Value) -> Value {
        let (is_given, marks) = (self.is_given(given), self.marks_of(given));
        Value::choice(is_given, given.clone(), default.marked(&marks))
    }

    /// Adds the element of a component whose markup is not read, and its children somewhere inside it.
    fn add_unread(&mut self, kind: &Value, element: &Element, props: &Object, place: &Place) {
        let mut description = self.describe(None, props, element, place);
        let doubt = self.unread_doubt(Code::NotModelled, kind, element);
        description.unknown_classes = Some(doubt.clone());
        description.unknown_styles.push((vec!["--*".to_owned()], doubt));
        let (node, inside) =
            self.add_node(description, &Place { order: Order::Unknown, ..place.clone() });
        self.add_child(Content::Unknown, &Place { order: Order::Unknown, ..inside });
        self.note_placement(node, element, props);
        self.add_lost_children(kind, element, props, place);
    }

    fn unread_doubt(
        &self,
        code: Code,
        kind: &Value,
        element: &Element,
    ) -> stylescope_project::Diagnostic {
        let name = element
            .tag
            .as_ref()
            .map_or_else(|| "a component".to_owned(), |(name, _)| format!("`{name}`"));
        let doubt = self.doubt(
            code,
            &format!("The markup of {name} is not read, so its classes and wrappers are unknown."),
            self.line_of(element),
        );
        doubt.about(self.package_of(kind))
    }

    /// Adds the elements in some props that their component was not seen to render.
    fn add_lost_children(
        &mut self,
        kind: &Value,
        element: &Element,
        props: &Object,
        place: &Place,
    ) {
        let lost = self.page.strays.in_props(props, &self.files, |scope| self.file_of(scope));
        if lost.is_empty() {
            return;
        }
        let is_floating = element.tag.as_ref().is_some_and(|(name, _)| {
            FLOATING
                .iter()
                .any(|word| name.contains(word) || name.contains(&word.to_ascii_lowercase()))
        });
        let is_automatic = matches!(kind, Value::Unknown(it) if it.specifier().is_none())
            && self.page.plan.graph.has_style_library();
        let library = (is_automatic || self.package_of(kind).and_then(style_library).is_some())
            .then(|| self.unread_doubt(Code::NotModelled, kind, element));
        let outside = if is_floating { place.through_portal() } else { place.clone() };
        let inside =
            outside.behind(self.unread_doubt(Code::UnknownAncestors, kind, element), library);
        for stray in &lost {
            self.add_stray(stray, &inside);
        }
    }

    fn package_of<'s>(&'s self, kind: &'s Value) -> Option<&'s str> {
        match kind {
            Value::Unknown(unknown) => unknown.specifier().map(|it| split_specifier(it).0),
            Value::Function(closure) => {
                paths::package_of(self.files.path(self.file_of(closure.scope)))
            }
            _ => None,
        }
    }
}
