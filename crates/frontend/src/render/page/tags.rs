//! Adding the elements themselves.

use std::sync::Arc;

use stylescope_project::Code;

use super::Place;
use super::tree::{BODY, Content, NodeId, Order, ROOT};
use crate::code::tree::Name;
use crate::markup::Dialect;
use crate::render::condition::Condition;
use crate::render::description::{Description, Word};
use crate::render::run::Machine;
use crate::render::value::{Element, FileId, Line, Object, STYLED, Value};

/// The tags that are never shown.
const UNSHOWN: [&str; 7] = ["base", "head", "link", "meta", "script", "style", "title"];
/// The tags that a library's components leave alone as their children, but for spacing them.
const NEUTRAL: [&str; 4] = ["div", "p", "section", "span"];

/// Whether a model makes an element for a component that the project itself uses.
fn is_by_model(element: &Element) -> bool {
    element.tag.is_none()
        && element.owner.as_ref().is_some_and(|it| {
            !it.is_installed && it.parent.as_ref().is_none_or(|user| !user.is_installed)
        })
}

impl Machine<'_> {
    pub(super) fn add_tag(&mut self, tag: &Name, element: &Element, place: &Place) {
        if UNSHOWN.contains(&&**tag) && (&**tag != "title" || place.parent == BODY) {
            return self
                .add_child(Content::Unknown, &Place { order: Order::Unknown, ..place.clone() });
        }
        if let Some(component) = self.page.angular.hosted_by(tag, &element.props) {
            return self.add_host(component, tag, element, place);
        }
        if self
            .page
            .custom_elements
            .get(tag)
            .cloned()
            .is_some_and(|class| self.add_shadow_host(&class, element, place))
        {
            return;
        }
        let mut description = self.describe(Some(tag), &element.props, element, place);
        let is_foreign = (tag.contains('-') && &**tag != "router-outlet")
            || element.props.own("$directive").is_some();
        let foreign = is_foreign.then(|| {
            self.doubt(
                Code::NotModelled,
                &format!("What a package gives this `{tag}` is not read."),
                description.line,
            )
        });
        if let Some(doubt) = &foreign {
            description.unknown_classes = Some(doubt.clone());
            description.unknown_styles.push((vec!["*".to_owned()], doubt.clone()));
        }
        let id = description
            .attributes
            .iter()
            .find(|(name, _)| name == "id")
            .map(|(_, id)| format!("#{id}"));
        let (node, inside) = match &**tag {
            "html" => (self.describe_page(ROOT, description), Place::in_body()),
            "body" => (self.describe_page(BODY, description), Place::in_body()),
            _ => self.add_node(description, place),
        };
        self.note_placement(node, element, &element.props);
        let inside = foreign.map_or(inside.clone(), |doubt| inside.behind(doubt, None));
        let is_mounted_here = |(_, selector): &mut (Value, Option<Name>)| {
            selector.is_some() && selector.as_deref() == id.as_deref()
        };
        let mounted: Vec<Value> =
            self.page.mounts.extract_if(.., is_mounted_here).map(|(value, _)| value).collect();
        let children = if mounted.is_empty() {
            self.children_of(&element.props)
        } else {
            self.one_of(&mounted)
        };
        self.expand(&children, &inside);
        if &**tag == "router-outlet" {
            self.add_routed(place);
        }
    }

    /// Adds an element, and gives the place for its children.
    pub(super) fn add_node(&mut self, description: Description, place: &Place) -> (NodeId, Place) {
        let node = self.page.tree.add(description);
        if self.page.plan.graph.makes_styles {
            self.page.tree.nodes[node].assumed = self.assumptions().to_vec();
        }
        self.add_child(Content::Element(node), place);
        let slotted = place.slotted.filter(|(_, goes_on)| *goes_on);
        (
            node,
            Place {
                parent: node,
                guards_from: self.assumptions().len(),
                order: Order::Fixed,
                wrappers: None,
                slotted,
                ..place.clone()
            },
        )
    }

    fn describe_page(&mut self, node: NodeId, description: Description) -> NodeId {
        let description = Description { unknown_wrappers: None, ..description };
        let known = Arc::make_mut(&mut self.page.tree.nodes[node].description);
        if std::mem::replace(&mut self.page.is_described[node], true) {
            known.widen(&description);
        } else {
            *known = description;
        }
        node
    }

    /// Lets the root and the body have the classes that a file's scripts add to them.
    pub(super) fn add_page_classes(&mut self, file: FileId) {
        let (module, scope) = (self.files[file].module.clone(), self.file_scope(file));
        for (is_body, class) in &module.page_classes {
            let (props, mut added) =
                (Object::of([("class", self.evaluate(class, scope))]), Description::default());
            self.add_classes(&props, &mut added);
            let known = Arc::make_mut(
                &mut self.page.tree.nodes[if *is_body { BODY } else { ROOT }].description,
            );
            known.words.extend(
                added
                    .words
                    .into_iter()
                    .map(|word| Word { when: Condition::opaque(&word.start), ..word }),
            );
        }
    }

    pub(super) fn children_of(&mut self, props: &Object) -> Value {
        let is_given = |key: &&str| props.own(key).is_some_and(|it| !it.is_nothing());
        match props.own("$slots").filter(|_| props.own("children").is_none()) {
            _ if ["$html", "dangerouslySetInnerHTML", "innerHTML"].iter().any(is_given) => {
                self.unknown()
            }
            Some(slots) => {
                let default = self.member(slots, &"default".into());
                self.call(&default, &[])
            }
            None => self.field(props, "children"),
        }
    }

    /// Notes that a node is an element's own tag, and that of each use whose class it has.
    pub(super) fn note_placement(&mut self, node: NodeId, element: &Element, props: &Object) {
        if let Some(site) = self.own_site(element) {
            self.page
                .placements
                .entry(site)
                .or_default()
                .push((node, element.owner.as_ref().and_then(|it| it.trail.clone())));
        }
        let mut marks = Vec::new();
        for class in ["class", "className"].iter().filter_map(|key| props.own(key)) {
            self.settled(class).add_marks_to(&mut marks);
        }
        for id in marks.into_iter().filter(|id| *id != STYLED) {
            self.page.place_use(id, node);
        }
    }

    pub(super) fn describe(
        &mut self,
        tag: Option<&Name>,
        props: &Object,
        element: &Element,
        place: &Place,
    ) -> Description {
        let file = element.tag.as_ref().map(|(_, (file, _))| *file);
        let inherited =
            props.own("$scopes").map(|scopes| self.items_of(scopes)).unwrap_or_default();
        let inherited = inherited
            .iter()
            .filter_map(|it| if let Value::Module(file) = it { Some(*file) } else { None });
        let mut description = Description {
            tag: tag.map(|tag| tag.to_ascii_lowercase().into()),
            line: self.line_of(element),
            is_of_package: self.own_site(element).is_none()
                && !(self.page.plan.graph.makes_styles && is_by_model(element)),
            shadow: place.shadow.clone(),

            scopes: file.into_iter().chain(inherited).collect(),
            slotted_into: place.slotted.map(|(file, _)| file),
            is_in_shadow_tree: place.is_in_shadow_tree,
            unknown_wrappers: place
                .wrappers
                .as_ref()
                .map(|it| it.doubt.clone())
                .or_else(|| self.page.tree.nodes[place.parent].left_open.clone()),
            ..Description::default()
        };
        let dialect: Option<Dialect> = file.and_then(|file| self.files[file].module.dialect);
        self.add_classes(props, &mut description);
        self.add_attributes(props, &mut description);
        self.add_inline_styles(props, dialect.is_none(), &mut description);
        if let Some(doubt) = place.wrappers.as_ref().and_then(|it| it.library.clone()) {
            let properties: &[&str] = if tag.is_some_and(|tag| NEUTRAL.contains(&&**tag)) {
                &["box-sizing", "margin"]
            } else {
                &["*"]
            };
            description
                .unknown_styles
                .push((properties.iter().map(ToString::to_string).collect(), doubt));
        }
        description
    }

    /// A line that the project can edit: this one, or else a `fallback`.
    pub(super) fn editable(&self, line: Line, fallback: Line) -> Line {
        if line.number > 0 && self.files.is_own(line.file as usize) { line } else { fallback }
    }
}
