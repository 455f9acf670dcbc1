//! What the attributes and directives of a tag give it as props.

use super::pieces::Element;
use crate::code::lowering::Lowering;
use crate::code::tree::{Expr, Field};
use crate::markup::Dialect;
use crate::markup::tokens::Attribute;
use crate::script::Excerpt;

/// The attributes of Angular's own that change no element.
const INERT: [&str; 9] = [
    "formControl",
    "formControlName",
    "formGroup",
    "i18n",
    "ngModel",
    "ngProjectAs",
    "ngSrc",
    "queryParams",
    "translate",
];

/// The props of a tag, with its classes and its styles gathered.
#[derive(Default)]
struct Props {
    fields: Vec<Field>,
    /// The parts of `class`, and then those of `style`.
    parts: [Vec<Expr>; 2],
    /// Whether the parts add to what a spread gives. Otherwise the later replaces the earlier.
    merges: bool,
}

impl Props {
    fn set(&mut self, name: &str, value: Expr) {
        match ["class", "style"].iter().position(|it| *it == name) {
            Some(at) if self.merges => self.parts[at].push(value),
            _ => self.fields.push(Field::named(name, value)),
        }
    }

    fn toggle(&mut self, class: &str, line: u32, condition: Expr) {
        self.parts[0].push(condition.choose(Expr::Text(class.into(), line), Expr::Null));
    }

    fn style(&mut self, property: &str, line: u32, value: Expr) {
        self.parts[1]
            .push(Expr::Object(vec![Field::Keyed(Expr::Text(property.into(), line), value)]));
    }

    /// One of Angular's `[name]="value"`.
    fn bind(&mut self, name: &str, line: u32, value: Expr) {
        match name.split('.').collect::<Vec<_>>()[..] {
            ["class" | "ngClass" | "className"] => self.parts[0].push(value),
            ["style" | "ngStyle"] => self.parts[1].push(value),
            ["class", class] => self.toggle(class, line, value),
            ["style", property] => self.style(property, line, value),
            ["style", property, unit] => {
                self.style(property, line, Expr::Join(vec![value, Expr::text(unit)]));
            }
            ["innerHTML" | "innerHtml"] => self.set("$html", value),
            ["routerLink"] => self.set("href", Expr::text("/")),
            ["attr", name] | [name] => self.set(name, value),
            _ => {}
        }
    }

    fn finish(mut self) -> Vec<Field> {
        let added =
            ["$class", "$style"].into_iter().zip(self.parts).filter(|(_, parts)| !parts.is_empty());
        self.fields.extend(added.map(|(name, parts)| Field::named(name, Expr::list(parts))));
        self.fields
    }
}

/// What the `host` of an Angular component gives its element: each key, its value and its line.
pub(in crate::code) fn host_props(bindings: &[(String, &str, u32)]) -> Expr {
    let mut props = Props { merges: true, ..Props::default() };
    for (key, value, line) in bindings.iter().filter(|(key, ..)| !key.starts_with('(')) {
        match key.strip_prefix('[') {
            Some(name) => {
                props.bind(name.trim_end_matches(']'), *line, Expr::Unknown((*value).into()));
            }
            None => props.set(key, Expr::Text((*value).into(), *line)),
        }
    }
    Expr::Object(props.finish())
}

impl<'t> Lowering<'t> {
    pub(super) fn props(&mut self, element: &Element<'t>, dialect: Dialect) -> Vec<Field> {
        let mut props = Props { merges: !dialect.has_braces(), ..Props::default() };
        for attribute in &element.tag.attributes {
            let value = element.template.slice(attribute.range());
            let is_bare = value.text.is_empty()
                && !element.template.text[..attribute.offset].ends_with(['"', '\'']);
            match dialect {
                Dialect::Vue => self.vue_attribute(attribute, value, &mut props),
                Dialect::Html => self.page_attribute(attribute, value, &mut props),
                Dialect::Svelte | Dialect::Astro => {
                    let is_text = dialect == Dialect::Astro
                        && element.template.text[..attribute.offset].ends_with(['"', '\'']);
                    self.braced_attribute(
                        attribute.name,
                        value,
                        [is_bare, is_text],
                        dialect,
                        &mut props,
                    );
                }
            }
        }
        props.finish()
    }

    fn plain(&mut self, value: Excerpt<'t>) -> Expr {
        Expr::Text(self.name(value.text), value.line_at(0))
    }

    fn vue_attribute(&mut self, attribute: &Attribute<'t>, value: Excerpt<'t>, props: &mut Props) {
        let name = attribute.name.split('.').next().unwrap_or_default();
        match (name, name.strip_prefix(':').or(name.strip_prefix("v-bind:"))) {
            (_, Some(bound)) if bound.starts_with('[') => {
                props.fields.push(Field::Spread(Expr::unknown()));
            }
            (_, Some(bound)) if value.text.is_empty() => {
                props.set(bound, self.mention(&crate::settings::camel_case(bound)));
            }
            (_, Some(bound)) => props.set(bound, self.hole(value)),
            ("v-bind", _) => props.fields.push(Field::Spread(self.hole(value))),
            ("v-show", _) => props.style(
                "display",
                value.line_at(0),
                self.hole(value).choose(Expr::Undefined, Expr::text("none")),
            ),
            ("v-html", _) => props.set("$html", Expr::unknown()),
            ("v-text", _) => props.set("children", Expr::Join(vec![Expr::unknown()])),
            ("v-model", _) => ["modelValue", "checked"]
                .into_iter()
                .for_each(|name| props.set(name, Expr::unknown())),
            _ if let Some(model) = name.strip_prefix("v-model:") => {
                props.set(model, self.hole(value));
            }
            _ if name.starts_with(['@', '#']) || name.starts_with("v-") => {}
            _ => props.set(attribute.name, self.plain(value)),
        }
    }

    fn page_attribute(&mut self, attribute: &Attribute<'t>, value: Excerpt<'t>, props: &mut Props) {
        let (name, line) = (attribute.name.trim_matches(['[', ']']), value.line_at(0));
        let is_directive = ["mat", "mtx", "cdk", "nz"].iter().any(|start| {
            name.strip_prefix(start)
                .is_some_and(|rest| rest.starts_with(|it: char| it == '-' || it.is_uppercase()))
        });
        match attribute.name {
            _ if name.starts_with(['(', '*', '#', '@']) || INERT.contains(&name) => {}
            _ if is_directive => props.fields.push(Field::named("$directive", Expr::text(name))),
            "routerLinkActive" => {
                props.toggle(value.text, line, Expr::Unknown("its route is active".into()));
            }
            "routerLink" => props.set("href", self.plain(value)),
            bound if bound.starts_with('[') => props.bind(name, line, self.hole(value)),
            _ => props.set(&name.to_ascii_lowercase(), self.interpolated(value, Dialect::Html)),
        }
    }

    fn braced_attribute(
        &mut self,
        name: &str,
        value: Excerpt<'t>,
        [is_bare, is_text]: [bool; 2],
        dialect: Dialect,
        props: &mut Props,
    ) {
        let line = value.line_at(0);
        if name.is_empty() {
            let inside = value.text.trim_start_matches('{').trim_end_matches('}').trim();
            return match value.text.find("...") {
                Some(at) => props.fields.push(Field::Spread(
                    self.hole(value.slice(at + "...".len()..value.text.len() - 1)),
                )),
                None if inside.starts_with('@') => {}
                None => props.set(inside, self.mention(inside)),
            };
        }
        let (directive, subject) =
            name.split('|').next().and_then(|it| it.split_once(':')).unwrap_or(("", name));
        let given = match (is_bare, is_text) {
            (true, _) if directive.is_empty() => Expr::Bool(true),
            (true, _) => self.mention(subject),
            (_, true) => self.plain(value),
            _ if value.text.starts_with('`') => self.hole(value),
            _ => self.interpolated(value, dialect),
        };
        match (directive, subject) {
            ("class", "list") if dialect == Dialect::Astro => props.parts[0].push(given),
            ("class", class) => props.toggle(class, line, given),
            ("style", property) => props.style(property, line, given),
            ("set", "html") => props.set("$html", given),
            ("bind", bound) => {
                let variable = if is_bare {
                    bound
                } else {
                    value
                        .text
                        .trim_matches(['{', '}', ' '])
                        .split(['.', '['])
                        .next()
                        .unwrap_or_default()
                };
                let variable = self.name(variable);
                self.frame().changed_later.insert(variable);
                props.set(bound, Expr::unknown());
            }
            ("", _) => props.set(name, given),
            _ => {}
        }
    }
}
