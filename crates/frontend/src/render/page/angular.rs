//! Angular's components, which an element hosts by its tag or by an attribute.

use std::rc::Rc;

use rustc_hash::FxHashSet;
use stylescope_cascade::ScopeKind;

use super::Place;
use super::tree::Content;
use crate::code::tree::Name;
use crate::render::run::Machine;
use crate::render::value::{Closure, Element, FileId, Object, UNDEFINED, Value};

/// How deep the outlets of the router are followed.
const MOST_OUTLETS: usize = 3;

#[derive(Default)]
pub(super) struct Components {
    all: Vec<Component>,
    /// The routed ones that are being rendered.
    routed: Vec<usize>,
    rendered: FxHashSet<usize>,
}

struct Component {
    selector: Name,
    file: FileId,
    /// Its place among the components of that file.
    index: usize,
    is_routed: bool,
}

/// Whether a selector of a tag, a class or an attribute, or a list of those, matches an element.
fn selects(selector: &str, tag: &str, props: &Object) -> bool {
    selector.split(',').map(str::trim).any(|selector| {
        let (own, rest) = selector.split_at(selector.find(['[', '.']).unwrap_or(selector.len()));
        let name = rest.trim_matches(['[', ']', '.']);
        let has_class = || {
            props.own("class").is_some_and(|it| {
                it.constant().is_none_or(|all| all.split(' ').any(|class| class == name))
            })
        };
        let has_attribute = || props.fields.iter().any(|it| it.key.eq_ignore_ascii_case(name));
        (own.is_empty() || own == tag)
            && (rest.is_empty()
                || if rest.starts_with('.') { has_class() } else { has_attribute() })
    })
}

impl Components {
    pub(super) fn hosted_by(&self, tag: &str, props: &Object) -> Option<usize> {
        match props.own("$hosts").and_then(Value::constant) {
            Some(chosen) => chosen.parse().ok(),
            None => self.all.iter().position(|it| selects(&it.selector, tag, props)),
        }
    }
}

impl Machine<'_> {
    pub(super) fn note_angular_components(&mut self, file: FileId) {
        let is_routing =
            |user: &std::path::Path| stylescope_project::paths::file_name(user).contains("rout");
        for (index, component) in self.files[file].module.angular.iter().enumerate() {
            let is_routed = self.page.plan.graph.users_of(self.files.path(file)).any(is_routing);
            self.page.angular.all.push(Component {
                selector: component.selector.clone(),
                file,
                index,
                is_routed,
            });
        }
    }

    pub(super) fn add_host(&mut self, id: usize, tag: &Name, element: &Element, place: &Place) {
        let Component { selector, file, index, .. } = &self.page.angular.all[id];
        let (selector, file, index, module) =
            (selector.clone(), *file, *index, self.files[*file].module.clone());
        self.page.angular.rendered.insert(id);
        let (scope, mut props) = (self.file_scope(file), (*element.props).clone());
        let host = self.evaluate(&module.angular[index].host, scope);
        let [classes, styles] = ["class", "style"]
            .map(|key| [self.field(&props, key), self.member(&host, &format!("${key}").into())]);
        self.spread(&mut props, &host);
        props.set("class", Value::Classes(classes.into()));
        props.set("style", Value::list(styles));

        let mut description = self.describe(Some(tag), &props, element, place);
        description.hosts = Some(selector.clone());
        let (node, mut inside) = self.add_node(description, place);
        self.note_placement(node, element, &props);
        inside.is_in_shadow_tree |= self
            .page
            .plan
            .graph
            .hosts
            .get(&*selector)
            .is_some_and(|it| it.kind == ScopeKind::Shadow);
        let Some(owner) =
            self.owner_for(std::ptr::from_ref(&module.angular[index]).addr(), file, element)
        else {
            return self.add_child(Content::Unknown, &inside);
        };
        let (outer, given) = (
            self.owner.replace(owner),
            Rc::new(Object::of([("$slots", self.field(&props, "children"))])),
        );
        let result = self.allowing(file, |it| match &module.angular[index].template {
            Ok(function) => {
                it.declare(
                    scope,
                    &"$slots".into(),
                    given.own("$slots").cloned().unwrap_or(UNDEFINED),
                );
                it.enter(&Closure { function: function.clone(), scope, owner: None }, &[])
            }
            Err(url) => {
                match it.files.near(file, &format!("./{}", url.trim_start_matches("./")).into()) {
                    Some(template) => it.instantiate(template, &given),
                    None => it.unknown(),
                }
            }
        });
        self.owner = outer;
        self.expand(&result, &inside);
    }

    /// The `content` of a component that an `<ng-content>` may take. One with no selector may take any of it.
    pub(super) fn projected(&mut self, content: &Value, selector: &str) -> Value {
        let is_taken = |leaf: &Value| matches!(leaf, Value::Element(it) if selects(selector, &it.kind.constant().unwrap_or_default(), &it.props));
        let taken = self
            .flat(content, usize::MAX)
            .into_iter()
            .filter(|item| selector.is_empty() || item.leaves().any(is_taken));
        Value::Repeated(Rc::new(Value::list(taken)))
    }

    fn host_of(&mut self, id: usize) -> Value {
        let tag = self.page.angular.all[id]
            .selector
            .split([',', '[', '.'])
            .next()
            .filter(|it| !it.is_empty())
            .map_or_else(|| Value::text("div"), Value::text);
        self.element(tag, Object::of([("$hosts", Value::count(id))]), None)
    }

    /// Adds, after an outlet, each component that some route has.
    pub(super) fn add_routed(&mut self, place: &Place) {
        self.add_child(Content::Unknown, place);
        let angular = &self.page.angular;
        let is_next = |id: &usize| {
            angular.all[*id].is_routed
                && !angular.routed.contains(id)
                && angular.routed.len() < MOST_OUTLETS
        };
        for id in (0..angular.all.len()).filter(is_next).collect::<Vec<_>>() {
            let host = Value::Repeated(Rc::new(self.host_of(id)));
            self.page.angular.routed.push(id);
            self.expand(&host, place);
            self.page.angular.routed.pop();
        }
    }

    /// The host of a component that nothing has rendered so far.
    pub(super) fn unrendered_host(&mut self) -> Option<Value> {
        let id =
            (0..self.page.angular.all.len()).find(|id| self.page.angular.rendered.insert(*id))?;
        Some(self.host_of(id))
    }
}
