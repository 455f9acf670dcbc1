//! The elements of a template, and the children that it gives its components.

use std::sync::Arc;

use super::pieces::{Element, Piece};
use crate::code::lowering::Lowering;
use crate::code::tree::{Expr, Field, Name, Tag};
use crate::markup::{Dialect, pascal_case};

/// The tags that leave nothing but their children.
const TRANSPARENT: [&str; 11] = [
    "Fragment",
    "KeepAlive",
    "Suspense",
    "Transition",
    "keep-alive",
    "ng-container",
    "suspense",
    "svelte:boundary",
    "svelte:fragment",
    "template",
    "transition",
];

impl<'t> Element<'t> {
    pub(super) fn value(&self, names: &[&str]) -> Option<crate::script::Excerpt<'t>> {
        let attribute = self.tag.attributes.iter().find(|it| names.contains(&it.name))?;
        Some(self.template.slice(attribute.range()))
    }

    /// The slot that it fills, and the parameters that it takes.
    fn slot(&self, dialect: Dialect) -> Option<(&'t str, &'t str)> {
        self.tag.attributes.iter().find_map(|it| match it.name {
            "slot" if dialect.has_braces() => Some((it.value, "")),
            "v-slot" => Some(("default", it.value)),
            name => Some((
                name.strip_prefix('#')
                    .or(name.strip_prefix("v-slot:"))
                    .filter(|_| dialect == Dialect::Vue)?,
                it.value,
            )),
        })
    }
}

impl<'t> Lowering<'t> {
    /// An element, but for the directives that repeat it or leave it out.
    pub(super) fn element(&mut self, element: &Element<'t>, dialect: Dialect) -> Expr {
        let written = element.tag.name;
        match written {
            "script" | "style" | "svelte:head" | "svelte:window" | "svelte:body"
            | "svelte:document" | "svelte:options" => return Expr::Null,
            "template" if dialect != Dialect::Vue => return Expr::Null,
            // What it holds is rendered somewhere else, if at all.
            "ng-template" => {
                return Expr::Sequence(vec![
                    Expr::unknown().call([self.markup(&element.children, dialect)]),
                    Expr::Null,
                ]);
            }
            "ng-container"
                if element.tag.attributes.iter().any(|it| it.name.contains("Outlet")) =>
            {
                return Expr::unknown();
            }
            "slot" if dialect != Dialect::Html => return self.slot(element, dialect),
            "ng-content" => {
                return Expr::name("$content")
                    .call([Expr::text(element.tag.get("select").unwrap_or_default())]);
            }
            _ if TRANSPARENT.contains(&written) => return self.markup(&element.children, dialect),
            _ => {}
        }
        let (name, offset) = (self.name(written), element.template.extent().start);
        let start =
            self.note_tag(&name, offset + element.extent.start..offset + element.extent.end);
        let mut props = self.props(element, dialect);
        let mut taken = |key: &str| {
            let at = props.iter().position(
                |it| matches!(it, Field::Keyed(Expr::Text(name, _), _) if &**name == key),
            );
            if let Some(Field::Keyed(_, value)) = at.map(|at| props.remove(at)) {
                value
            } else {
                Expr::unknown()
            }
        };
        let is_named = written.starts_with(char::is_uppercase) || written.contains('.');
        let kind = match (written, dialect) {
            ("svelte:element" | "svelte:component", _) => taken("this"),
            ("svelte:self", _) => Expr::name("$self"),
            ("component" | "Component", Dialect::Vue) => taken("is"),
            (_, Dialect::Vue)
                if !written.contains('.')
                    && (is_named || written.contains('-') || written == "teleport") =>
            {
                Expr::name("$component")
                    .call([Expr::text(&pascal_case(written)), self.mention(&pascal_case(written))])
            }
            _ if is_named && dialect != Dialect::Html => self.path(written),
            _ => Expr::Text(Name::from(written.to_ascii_lowercase()), start.0),
        };
        if matches!(kind, Expr::Text(..)) && !written.contains(':') {
            props.extend(
                (!element.children.is_empty())
                    .then(|| Field::named("children", self.markup(&element.children, dialect))),
            );
        } else {
            props.extend(self.slots(element, dialect));
        }
        Expr::Tag(Arc::new(Tag { name, kind, props, start }))
    }

    fn slot(&mut self, element: &Element<'t>, dialect: Dialect) -> Expr {
        let name = element.value(&[":name"]).map_or_else(
            || Expr::text(element.tag.get("name").unwrap_or("default")),
            |it| self.hole(it),
        );
        let given = Expr::Member(Box::new(Expr::name("$slots")), Box::new(name));
        let content = given.clone().call([Expr::Object(self.props(element, dialect))]);
        given
            .choose(Expr::name("$slotted").call([content]), self.markup(&element.children, dialect))
    }

    /// The children of a component, as `$slots` and as the snippets of Svelte.
    fn slots(&mut self, component: &Element<'t>, dialect: Dialect) -> Vec<Field> {
        let (mut slots, mut props, mut others) = (Vec::new(), Vec::new(), Vec::new());
        for piece in &component.children {
            match piece {
                Piece::Element(element)
                    if let Some((name, parameters)) = element
                        .slot(dialect)
                        .filter(|_| element.tag.name == "template" || dialect.has_braces()) =>
                {
                    let is_open = name.starts_with('[')
                        || ["v-if", "v-else-if", "v-else", "v-for"]
                            .iter()
                            .any(|it| element.tag.has(it));
                    let filling = Expr::Function(
                        self.rendering(parameters, |it| it.element(element, dialect)),
                    );
                    let key =
                        if name.starts_with('[') { Expr::unknown() } else { Expr::text(name) };
                    let field = Expr::Object(vec![Field::Keyed(key, filling)]);
                    slots.push(Field::Spread(if is_open {
                        Expr::unknown().choose(field, Expr::Null)
                    } else {
                        field
                    }));
                }
                Piece::Block(parts) if let Some((name, snippet)) = self.snippet(parts) => {
                    props.push(Field::named(&name, snippet));
                }
                other => others.push(other),
            }
        }
        if !others.is_empty() {
            let parameters = component.slot(dialect).unwrap_or_default().1;
            let children =
                Expr::Function(self.rendering(parameters, |it| it.siblings(&others, dialect)));
            props.extend(
                (dialect == Dialect::Svelte).then(|| Field::named("children", children.clone())),
            );
            slots.push(Field::named("default", children));
        }
        props.extend((!slots.is_empty()).then(|| Field::named("$slots", Expr::Object(slots))));
        props
    }
}
