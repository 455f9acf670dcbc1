//! A question's element and its environment.

mod builder;
mod subject;

pub use builder::{QueryBuilder, Relative};

use stylescope_project::doubt::Doubts;
use stylescope_project::limits::Syntax;
use stylescope_project::{Code, Control, Diagnostic, Location, limits, suggest};

use crate::cascade::{Cascade, Link};
use crate::condition::Environment;
use crate::element::document::{self, Rendered};
use crate::element::minimal::Step;
use crate::element::{Element, Tree, html, minimal};
use crate::matching::{Matcher, Owners};
use crate::selector::{Combinator, Grammar, Invalid, List, Selector, Simple};
use crate::sheet::excerpt;

/// The element that a question is about, and the environment that it is shown in.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Query {
    /// What settles `@media` rules and themes.
    pub environment: Environment,

    /// What stops a long question early. Discard the answer of one that was stopped.
    pub control: Control,
    pub(crate) selector: Selector,
    pub(crate) is_owner_known: bool,
    /// Classes that a script removes from the element before a browser sees them. Their rules lose.
    pub(crate) merged_away: Vec<String>,
    /// The lines at which Tailwind or UnoCSS generates its utilities. An edit there would change none of them.
    pub(crate) generated: Vec<Location>,
    /// What was not read of the element's application.
    pub(crate) doubts: Doubts,
    /// The `<style>` elements of its markup.
    page_styles: Vec<html::PageStyle>,
    shape: Shape,
}

#[derive(Debug, Clone)]
enum Shape {
    /// The elements that the selector names, and those that templates put before them.
    Named {
        steps: Vec<Step>,
        context: Vec<Step>,
        last: Combinator,
    },
    Markup(Tree),
}

impl Query {
    /// The minimal element of a selector: the tag, id, classes, attributes and states that it names, in
    /// the ancestors and after the siblings that it names.
    pub fn new(selector: &str) -> Result<Self, Diagnostic> {
        match &*parse(selector)? {
            [only] => Self::of(only).ok_or_else(limits::too_deep),
            list => {
                let message = format!(
                    "`{}` is a list of selectors. Ask about one at a time.",
                    excerpt(selector)
                );
                Err(Diagnostic::of(Code::InvalidSelector, message)
                    .suggesting(list.iter().take(5).map(Selector::to_string).collect()))
            }
        }
    }

    /// The minimal element of a sheet's own selector, unless that names more than 128 elements.
    pub fn of(selector: &Selector) -> Option<Self> {
        let steps = minimal::steps_of(selector)?;
        let is_scoped = selector.mentions(|simple| {
            matches!(simple, Simple::Mark(_) | Simple::Class(_, Some(_)) | Simple::Host(Some(_)))
        });
        let shape = Shape::Named { steps, context: Vec::new(), last: Combinator::Descendant };
        Some(Self { is_owner_known: is_scoped, ..Self::with_shape(selector.clone(), shape) })
    }

    /// The root element.
    pub fn root() -> Self {
        let root = Step {
            element: Element { tag: Some("html".to_owned()), ..Element::default() },
            ..Step::default()
        };
        let shape =
            Shape::Named { steps: vec![root], context: Vec::new(), last: Combinator::Descendant };
        Self::with_shape(Selector::root(), shape)
    }

    /// The first element of a page or a fragment that matches a selector. The states that the
    /// selector names, such as `:hover`, are taken to hold.
    pub fn in_html(html: &str, selector: &str) -> Result<Self, Diagnostic> {
        let list = parse(selector)?;
        let (mut tree, page_styles) = html::parse(html)?;
        let found = list.iter().filter_map(|member| Some((subject::find(&tree, member)?, member)));
        let Some((subject, member)) = found.min_by_key(|(subject, _)| *subject) else {
            let classes = tree
                .nodes
                .iter()
                .flat_map(|node| &node.element.classes)
                .map(|class| format!(".{}", class.name));
            let near = suggest::nearest(
                selector,
                classes.chain(tree.nodes.iter().filter_map(|node| node.element.tag.clone())),
            );
            let message = format!(
                "No element in `html` matches `{}`.{}",
                excerpt(selector),
                suggest::did_you_mean(&near)
            );
            return Err(Diagnostic::of(Code::NoMatch, message).suggesting(near));
        };
        subject::select(&mut tree, subject, member);
        Ok(Self { page_styles, ..Self::with_shape(member.clone(), Shape::Markup(tree)) })
    }

    /// An element that answers call by a `name`, and that is yet to be [placed](Self::placed_in).
    #[doc(hidden)]
    pub fn named(name: &str) -> Self {
        Self { selector: Selector::named(name), ..Self::root() }
    }

    /// Its element at each of the named `places` in an application's `document`, with the states that its selector names.
    #[must_use]
    #[doc(hidden)]
    pub fn placed_in(self, document: &[Rendered], places: Vec<(usize, String)>) -> Self {
        let mut tree = document::tree_around(
            document,
            &places.iter().map(|(node, _)| *node).collect::<Vec<_>>(),
        );
        for (at, (_, place)) in places.into_iter().enumerate().rev() {
            let node = tree.places[at];
            tree.nodes[node].place = place;
            subject::select(&mut tree, node, &self.selector);
        }
        Self { is_owner_known: true, shape: Shape::Markup(tree), ..self }
    }

    /// Whether its selector names no ancestor and no sibling.
    #[doc(hidden)]
    pub fn is_one_compound(&self) -> bool {
        self.selector.is_one_compound()
    }

    /// Those of some `nodes` of a `document` that its selector matches, given the states that it names.
    #[doc(hidden)]
    pub fn places_among(&self, document: &[Rendered], nodes: &[usize]) -> Vec<usize> {
        let tree = document::tree_around(document, nodes);
        let matcher = Matcher::new(&tree, Owners::Ignored);
        let (places, structure) =
            (nodes.iter().zip(&tree.places), self.selector.without(subject::is_assumed));
        places
            .filter(|(_, at)| matcher.selector(&structure, **at).holds())
            .map(|(node, _)| *node)
            .collect()
    }

    fn with_shape(selector: Selector, shape: Shape) -> Self {
        Self {
            environment: Environment::default(),
            merged_away: Vec::new(),
            generated: Vec::new(),
            doubts: Doubts::default(),
            page_styles: Vec::new(),
            control: Control::default(),
            selector,
            is_owner_known: false,
            shape,
        }
    }

    /// The same element in another environment.
    #[must_use]
    pub fn with_environment(self, environment: Environment) -> Self {
        Self { environment, ..self }
    }

    /// Takes out the `<style>` elements of its markup, and gives a `cascade` followed by those whose
    /// text it does not have yet.
    #[doc(hidden)]
    pub fn move_styles_after(
        &mut self,
        cascade: &Cascade,
        is_loaded: impl Fn(&str) -> bool,
    ) -> Option<Cascade> {
        let styles = std::mem::take(&mut self.page_styles).into_iter();
        let own: Vec<Link> =
            styles.filter(|style| !is_loaded(&style.css)).map(|style| style.link).collect();
        (!own.is_empty()).then(|| cascade.followed_by(own))
    }

    /// Whether its markup has a `<style>`.
    #[doc(hidden)]
    pub fn has_styles(&self) -> bool {
        !self.page_styles.is_empty()
    }

    /// The classes of all the elements that it names or shows, sorted.
    #[doc(hidden)]
    pub fn classes(&self) -> Vec<String> {
        let mut classes: Vec<String> = self
            .tree()
            .nodes
            .into_iter()
            .flat_map(|node| node.element.classes)
            .map(|class| class.name)
            .collect();
        classes.sort();
        classes.dedup();
        classes
    }

    /// The element itself.
    #[doc(hidden)]
    pub fn subject(&self) -> Element {
        let mut tree = self.tree();
        tree.nodes.swap_remove(tree.subject).element
    }

    pub(crate) fn tree(&self) -> Tree {
        match &self.shape {
            Shape::Markup(tree) => tree.clone(),
            Shape::Named { steps, context, .. } if context.is_empty() => minimal::tree_of(steps),
            Shape::Named { steps, context, last } => self.in_context(steps, context, *last),
        }
    }

    /// The subject in the context, if that has all that the selector names; else all of the selector inside the context.
    fn in_context(&self, steps: &[Step], context: &[Step], last: Combinator) -> Tree {
        let subject = steps.last().map(|subject| Step { combinator: last, ..subject.clone() });
        let tree = minimal::tree_of(&context.iter().cloned().chain(subject).collect::<Vec<_>>());
        if Matcher::new(&tree, Owners::Ignored).selector(&self.selector, tree.subject).holds() {
            return tree;
        }
        let siblings = context
            .iter()
            .skip(1)
            .map(|step| step.combinator)
            .chain([last])
            .filter(|each| each.is_sibling())
            .count();
        minimal::tree_of(&[&context[..context.len() - siblings], steps].concat())
    }
}

fn parse(selector: &str) -> Result<List, Diagnostic> {
    limits::check_depth(selector, Syntax::Css).map_err(|_| limits::too_deep())?;
    Grammar::default().parse(selector).map_err(|Invalid { reason, offset, suggestions, .. }| {
        let position = selector.get(..offset).map_or(0, |before| before.chars().count()) + 1;
        let hint = if suggestions.is_empty() && selector.contains([':', '/', '[']) {
            r" In a class name, escape punctuation: `.md\:w-1\/2`.".to_owned()
        } else {
            suggest::did_you_mean(&suggestions)
        };
        let message = format!(
            "The selector `{}` does not parse at character {position}: {reason}.{hint}",
            excerpt(selector)
        );
        Diagnostic::of(Code::InvalidSelector, message).suggesting(suggestions)
    })
}
