//! Lit's elements: their shadow trees, their styles and their slots.

use std::rc::Rc;
use std::sync::Arc;

use super::Place;
use super::tree::{Content, NodeId};
use crate::code::tree::{Field, Name};
use crate::render::run::Machine;
use crate::render::value::{Element, FileId, Object, Origin, ScopeId, UNDEFINED, Value};

type Class = Rc<(Arc<[Field]>, ScopeId)>;

/// The most classes between an element's own and Lit's.
const MOST_BASES: usize = 16;

impl Machine<'_> {
    pub(super) fn note_custom_elements(&mut self, file: FileId) {
        let (module, scope) = (self.files[file].module.clone(), self.file_scope(file));
        for (tag, class) in &module.custom_elements {
            let class = self.evaluate(class, scope);
            self.page.custom_elements.insert(tag.clone(), class);
        }
    }

    /// A class and those that it extends, outermost last, if the next is `LitElement`.
    fn lit_classes(&mut self, class: &Value) -> Option<Vec<Class>> {
        let (mut classes, mut next) = (Vec::new(), class.clone());
        while let Value::Class(class) = &next
            && classes.len() < MOST_BASES
        {
            classes.insert(0, class.clone());
            next = self.member(&next, &"$super".into());
        }
        matches!(&next, Value::Unknown(base) if matches!(&base.origin, Origin::Import(_, _, name) if &**name == "LitElement")).then_some(classes)
    }

    /// Adds the element of a `class`, and says whether that is one of Lit's with a shadow tree.
    pub(super) fn add_shadow_host(
        &mut self,
        class: &Value,
        element: &Element,
        place: &Place,
    ) -> bool {
        let classes = self
            .page
            .plan
            .graph
            .makes_styles
            .then(|| self.lit_classes(class))
            .flatten()
            .unwrap_or_default();
        let Some(own) = classes.last() else { return false };
        let (code, file, this) =
            (own.0.as_ptr().addr(), self.file_of(own.1), self.instance_of(&classes));
        if this.own("createRenderRoot").is_some() {
            return false;
        }
        self.page.strays.note_class(code);
        let Some(owner) = self.owner_for(code, file, element) else {
            self.add_child(Content::Unknown, place);
            return true;
        };
        let tag: Name = self
            .page
            .custom_elements
            .iter()
            .find(|(_, it)| it.is(class))
            .map_or("custom-element".into(), |(tag, _)| tag.clone());
        let scope: Name = format!("{} <{tag}>", self.view.display(self.files.path(file))).into();
        let selectors = self.add_shadow_styles(&scope, this.own("styles").unwrap_or(&UNDEFINED));

        let mut description = self.describe(Some(&tag), &element.props, element, place);
        description.hosts_shadow = Some(scope.clone());
        if self
            .view
            .read(self.files.path(file))
            .is_ok_and(|text| text.contains("reflect") || text.contains("Attribute("))
        {
            let tested = selectors
                .iter()
                .filter(|it| it.contains(":host("))
                .flat_map(|it| it.split('[').skip(1));
            description.unsettled_attributes.extend(tested.map(|it| {
                it.chars().take_while(|it| it.is_alphanumeric() || *it == '-').collect()
            }));
        }
        let (host, inside) = self.add_node(description, place);
        self.note_placement(host, element, &element.props);

        let outer = self.owner.replace(owner);
        let tree = self.allowing(file, |it| match this.own("render") {
            Some(Value::Function(render)) => it.enter(render, &[]),
            _ => UNDEFINED,
        });
        self.owner = outer;
        self.expand(
            &tree,
            &Place { shadow: Some(scope.clone()), is_in_shadow_tree: true, ..inside.clone() },
        );
        let (built, end) = (&mut self.page.tree.nodes, host + 1);
        built[host].shadow_children = built[host].children.len();
        let slots: Vec<NodeId> = (end..built.len())
            .filter(|it| {
                built[*it].description.tag.as_deref() == Some("slot")
                    && built[*it].description.shadow.as_ref() == Some(&scope)
            })
            .collect();
        let children = self.children_of(&element.props);
        self.expand(&children, &inside);
        self.assign_slots(host, &slots);
        true
    }

    /// The methods of an element of some classes. Its other fields are not known.
    fn instance_of(&mut self, classes: &[Class]) -> Object {
        let (mut this, mut scopes) = (self.open_object(), Vec::new());
        for class in classes {
            let scope = self.inner_scope(class.1, None);
            self.declare(scope, &"$super".into(), Object { rest: None, ..this.clone() }.into());
            self.object(&class.0, scope).fields.into_iter().for_each(|field| this.put(field));
            scopes.push(scope);
        }
        for scope in scopes {
            self.declare(scope, &"this".into(), this.clone().into());
        }
        this
    }

    fn assign_slots(&mut self, host: NodeId, slots: &[NodeId]) {
        let built = &mut self.page.tree.nodes;
        let children: Vec<NodeId> = built[host].children[built[host].shadow_children..]
            .iter()
            .filter_map(super::tree::Child::node)
            .collect();
        for child in children {
            let value = |node: NodeId, name: &str| {
                built[node]
                    .description
                    .attributes
                    .iter()
                    .find(|(own, _)| own == name)
                    .map_or("", |(_, value)| value.as_str())
            };
            let slot =
                slots.iter().copied().find(|slot| value(*slot, "name") == value(child, "slot"));
            built[child].slot = slot;
        }
    }
}
