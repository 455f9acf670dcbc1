//! Building a page from the elements that a program gives.

mod angular;
mod attributes;
mod classes;
mod components;
mod focus;
mod inline;
mod instances;
mod server;
mod shadow;
mod start;
mod strays;
mod tags;
mod tree;

use std::cell::Cell;
use std::rc::Rc;
use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};
use stylescope_project::{Code, Diagnostic};

pub(super) use self::classes::HOLE;
pub(super) use self::focus::Focused;
pub(crate) use self::inline::dashed;
pub(super) use self::inline::with_unit;
use self::instances::Instance;
use self::strays::Strays;
pub(super) use self::tree::Node;
use self::tree::{BODY, Child, Content, NodeId, Order, Tree};
use super::condition::Condition;
use super::run::Machine;
use super::styles::MadeSheets;
use super::value::{Element, FileId, Line, Object, Origin, TagSite, Trail, UNDEFINED, Value};
use crate::application::Plan;
use crate::code::tree::Name;

/// The most elements of a site.
const MOST_NODES: usize = 300_000;
/// How deep elements and components may nest.
const MOST_LEVELS: usize = 600;

/// An element that a tag stands for, and the uses that lead there.
pub(super) type Placement = (NodeId, Option<Arc<Trail>>);

pub(super) struct Page<'a> {
    pub(super) plan: &'a Plan<'a>,
    tree: Tree,
    pub(super) strays: Strays,
    pub(super) focused: Option<Focused>,
    placements: FxHashMap<TagSite, Vec<Placement>>,
    uses: Vec<components::Use>,
    /// The value of each context where nothing provides it, and whether that holds everywhere.
    defaults: Vec<(Value, bool)>,
    provided: Vec<(usize, Value)>,
    /// Whether what is being rendered may be inside components that are not known.
    is_adrift: bool,
    /// How many more components of packages the innermost tag of the project may lead to.
    allowance: usize,
    /// What scripts render into the page, each with the selector of its container.
    mounts: Vec<(Value, Option<Name>)>,
    /// The components that Vue's templates get by their names.
    registered: FxHashMap<Name, Value>,
    instances: Vec<Instance>,
    instantiated: FxHashSet<FileId>,
    angular: angular::Components,
    /// The class of each custom element that the project defines.
    custom_elements: IndexMap<Name, Value>,
    /// Whether the root, and the body, have been described.
    is_described: [bool; 2],
    /// The lines at which a `style` sets a custom property.
    pub(super) variable_lines: FxHashSet<Line>,
}

/// Where the next element goes.
#[derive(Clone)]
struct Place {
    parent: NodeId,
    /// How many of the open conditions were open for the parent too.
    guards_from: usize,
    order: Order,
    /// What may be between the parent and the element.
    wrappers: Option<Rc<Wrappers>>,
    is_adrift: bool,
    /// The component whose slot it fills, and whether its children fill that too.
    slotted: Option<(FileId, bool)>,
    is_in_shadow_tree: bool,
    /// The owner of that tree's styles, where it is Lit's.
    shadow: Option<Name>,
    level: usize,
}

struct Wrappers {
    doubt: Diagnostic,
    /// The doubt on a library whose own CSS may style the children of its components.
    library: Option<Diagnostic>,
}

impl Place {
    fn in_body() -> Self {
        Self {
            parent: BODY,
            guards_from: 0,
            order: Order::Fixed,
            wrappers: None,
            is_adrift: false,
            slotted: None,
            is_in_shadow_tree: false,
            shadow: None,
            level: 0,
        }
    }

    /// The same place, inside elements that are not known.
    fn behind(&self, doubt: Diagnostic, library: Option<Diagnostic>) -> Self {
        Self {
            order: Order::Unknown,
            wrappers: Some(Rc::new(Wrappers { doubt, library })),
            is_adrift: true,
            ..self.clone()
        }
    }

    /// The end of the body, for what this place sends there.
    fn through_portal(&self) -> Self {
        Self {
            order: Order::Unknown,
            is_adrift: self.is_adrift,
            level: self.level,
            ..Self::in_body()
        }
    }
}

impl<'a> Page<'a> {
    pub(super) fn new(plan: &'a Plan<'a>, focused: Option<Focused>) -> Self {
        let (strays, placements, uses, defaults, provided, mounts) = Default::default();
        let (registered, instances, instantiated, angular, variable_lines) = Default::default();
        Self {
            plan,
            tree: Tree::new(),
            strays,
            focused,
            placements,
            uses,
            defaults,
            provided,
            is_adrift: false,
            allowance: components::MOST_INNER_COMPONENTS,
            mounts,
            registered,
            instances,
            instantiated,
            angular,
            custom_elements: IndexMap::new(),
            is_described: [false; 2],
            variable_lines,
        }
    }

    /// The elements in document order, and those that each tag stands for.
    pub(super) fn finish(
        &mut self,
        sheets: &MadeSheets,
    ) -> (Vec<Node>, FxHashMap<TagSite, Vec<Placement>>) {
        // Scripts and extensions add to the body.
        self.tree.nodes[BODY].children.push(Child {
            content: Content::Unknown,
            guard: Condition::Always,
            order: Order::Unknown,
        });
        let (nodes, places) = self.tree.in_order(sheets);
        let mut placements = std::mem::take(&mut self.placements);
        for all in placements.values_mut() {
            for (node, _) in all.iter_mut() {
                *node = places[*node];
            }
            all.sort_by_key(|(node, _)| *node);
            all.dedup_by_key(|(node, _)| *node);
        }
        (nodes, placements)
    }
}

impl Machine<'_> {
    pub(super) fn element(
        &mut self,
        kind: Value,
        props: Object,
        tag: Option<(Name, TagSite)>,
    ) -> Value {
        Value::Element(Rc::new(Element {
            kind,
            props: Rc::new(props),
            tag,
            owner: self.owner.clone(),
            is_rendered: Rc::new(Cell::new(false)),
        }))
    }

    /// The functions through which the models reach the page.
    pub(super) fn page_builtin(
        &mut self,
        name: &str,
        first: &Value,
        second: &Value,
    ) -> Option<Value> {
        let page = &mut self.page;
        match (name, first) {
            ("context", _) => {
                page.defaults.push((first.clone(), false));
                return Some(Value::Context(page.defaults.len() - 1));
            }
            ("read", _) => return Some(self.for_each_case(first, &mut Self::read_context)),
            ("portal", _) => {
                let props = Object::of([("children", first.clone()), ("to", second.clone())]);
                return Some(self.element(Value::Builtin("portal"), props, None));
            }
            ("provide", Value::Context(context)) => {
                page.defaults[*context] = (second.clone(), true);
            }
            ("register", _) => {
                _ = page
                    .registered
                    .insert(crate::markup::pascal_case(&first.constant()?).into(), second.clone());
            }
            ("mount", _) => page.mounts.push((first.clone(), selector_of(second))),
            _ => return None,
        }
        Some(UNDEFINED)
    }

    fn read_context(&mut self, context: &Value) -> Value {
        let Value::Context(context) = context else { return self.unknown() };
        match (
            self.page.provided.iter().rfind(|(id, _)| id == context),
            &self.page.defaults[*context],
        ) {
            (Some((_, value)), _) => value.clone(),
            (None, (default, is_everywhere)) if *is_everywhere || !self.page.is_adrift => {
                default.clone()
            }
            (None, _) => self.unknown(),
        }
    }

    /// Runs `run` for each value that `value` may be, with that taken to hold.
    fn in_each_case(&mut self, value: &Value, run: &mut dyn FnMut(&mut Self, &Value)) {
        let Value::Choice(choice) = value else { return run(self, value) };
        match self.decided(&choice.0) {
            Condition::Always => self.in_each_case(&choice.1, run),
            Condition::Never => self.in_each_case(&choice.2, run),
            // What holds as things stand comes first.
            open @ Condition::Split(_) => {
                self.assuming(&open.not(), |it| it.in_each_case(&choice.2, run));
                self.assuming(&open, |it| it.in_each_case(&choice.1, run));
            }
        }
    }

    fn add_child(&mut self, content: Content, place: &Place) {
        let guards = self.assumptions().get(place.guards_from..).unwrap_or_default();
        let guard = guards.iter().fold(Condition::Always, |all, guard| all.and(guard));
        self.page.tree.nodes[place.parent].children.push(Child {
            content,
            guard,
            order: place.order,
        });
    }

    /// Adds what a value renders.
    fn expand(&mut self, value: &Value, place: &Place) {
        let is_over =
            self.page.tree.nodes.len() > MOST_NODES || place.level > MOST_LEVELS || !self.step();
        self.is_cut_short |= is_over;
        match value {
            _ if is_over => self.add_child(Content::Unknown, place),
            Value::Choice(_) => self.in_each_case(value, &mut |it, case| it.expand(case, place)),
            Value::Array(items) => items.iter().for_each(|item| self.expand(item, place)),
            Value::Repeated(item) => {
                let (is_there, place) = (
                    self.any_condition(),
                    Place { order: place.order.max(Order::Repeated), ..place.clone() },
                );
                self.assuming(&is_there, |it| it.expand(item, &place));
            }
            Value::Element(element) => {
                self.expand_element(element, &Place { level: place.level + 1, ..place.clone() });
            }
            Value::Text(text, _) if text.trim().is_empty() => {}
            _ if value.is_nothing() => {}
            _ if value.is_text() || matches!(value, Value::Number(_)) => {
                self.add_child(Content::Text, place);
            }
            _ => {
                self.escape(value);
                self.add_child(Content::Unknown, place);
            }
        }
    }

    fn expand_element(&mut self, element: &Element, place: &Place) {
        element.is_rendered.set(true);
        if let Some(styled) = self.with_css_prop(element) {
            return self.expand_element(&styled, place);
        }
        let (kind, own) =
            (self.spelt_out(&element.kind), |key| element.props.own(key).unwrap_or(&UNDEFINED));
        self.in_each_case(&kind, &mut |it, case| match case {
            Value::Text(tag, _) if !tag.starts_with(char::is_uppercase) => {
                it.add_tag(tag, element, place);
            }
            Value::Context(context) => {
                let value = it.field(&element.props, "value");
                it.page.provided.push((*context, value));
                it.expand(own("children"), place);
                it.page.provided.pop();
            }
            Value::Builtin("portal")
                if own("to")
                    .leaves()
                    .all(|it| it.is_nothing() || selector_of(it).as_deref() == Some("body")) =>
            {
                it.expand(own("children"), &place.through_portal());
            }
            Value::Builtin("portal") => {
                let doubt = it.doubt(
                    Code::UnknownAncestors,
                    "A portal puts this into a container that is not known.",
                    it.line_of(element),
                );
                it.expand(own("children"), &place.through_portal().behind(doubt, None));
            }
            Value::Builtin(name @ ("$unclosed" | "$wrapped")) => {
                it.add_marker(name, &element.props, place);
            }
            Value::Builtin("$slotted") => {
                let slotted =
                    if let Value::Module(file) = own("into") { Some((*file, true)) } else { None };
                it.expand(own("children"), &Place { slotted, ..place.clone() });
            }
            _ if case.is_nothing() && matches!(kind, Value::Choice(_) | Value::Null) => {}
            _ => it.add_use(case, element, place),
        });
    }

    /// An element once Emotion has made a class of its `css`, if it has one.
    fn with_css_prop(&mut self, element: &Element) -> Option<Element> {
        let (_, (file, _)) = element.tag.as_ref().filter(|_| {
            element.props.own("css").is_some_and(|it| it.presence() != Condition::Never)
        })?;
        let convert = self
            .page
            .plan
            .graph
            .css_props
            .contains(self.files.path(*file))
            .then(|| self.model_export(super::models::EMOTION, "withCssProp"))??;
        let Value::Object(props) = self.call(&convert, &[Value::Object(element.props.clone())])
        else {
            return None;
        };
        Some(Element { props, ..element.clone() })
    }

    /// The site of an element's tag, if that is in a file of the project's own.
    fn own_site(&self, element: &Element) -> Option<TagSite> {
        element.tag.as_ref().map(|(_, site)| *site).filter(|(file, _)| self.files.is_own(*file))
    }

    /// The nearest line of the project's own that leads to an element.
    fn line_of(&self, element: &Element) -> Line {
        let site =
            self.own_site(element).or_else(|| Some(element.owner.as_ref()?.trail.as_ref()?.site));
        site.map_or_else(Line::default, |(file, (line, _))| Line::new(file, line))
    }

    pub(super) fn doubt(&self, code: Code, message: &str, line: Line) -> Diagnostic {
        let doubt = Diagnostic::of(code, format!("{message} `live_resolve` reads the real page."));
        if line.number == 0 {
            doubt
        } else {
            doubt
                .in_file(self.view.display(self.files.path(line.file as usize)))
                .at_line(line.number)
        }
    }
}

/// The selector by which a script has found an element of the page.
fn selector_of(container: &Value) -> Option<Name> {
    container.leaves().find_map(|leaf| match leaf {
        Value::Unknown(found) if let Origin::Found(selector) = &found.origin => selector.constant(),
        Value::Unknown(found) => found.key().filter(|key| *key == "body").map(Name::from),
        _ => leaf.constant().filter(|_| leaf.is_text()),
    })
}
