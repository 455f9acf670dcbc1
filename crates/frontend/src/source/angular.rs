//! Angular components, as they are written and as packages ship them.

use oxc_ast::ast::{Expression, ObjectExpression};
use oxc_span::GetSpan;
use stylescope_cascade::ScopeKind;

use super::classes::Classes;
use super::{Content, Embedded, Load, Source, Style, not_modelled};
use crate::markup::{self, Dialect};
use crate::script::literal::Constants;
use crate::script::{Excerpt, last_name, plain_text};

/// The language of inline styles, which `angular.json` decides.
pub(crate) const INLINE_LANGUAGE: &str = "angular-inline";

#[derive(Debug)]
pub(crate) struct AngularComponent {
    /// As written. It also names the definition of an inline template.
    pub(crate) selector: String,
    pub(crate) kind: ScopeKind,
    pub(crate) template_url: Option<String>,
    /// The classes of its own element.
    pub(crate) host_classes: Classes,
}

/// Reads the argument of `@Component` or `ɵɵngDeclareComponent`.
pub(super) fn read<'a>(
    metadata: &'a ObjectExpression<'a>,
    excerpt: Excerpt<'_>,
    constants: &Constants<'a>,
    source: &mut Source,
) {
    let get = |name: &str| {
        let mut all = metadata.properties.iter().filter_map(|property| property.as_property());
        let value = &all.find(|property| property.key.is_specific_static_name(name))?.value;
        let named = value.get_identifier_reference().and_then(|it| constants.value(&it.name));
        Some(named.unwrap_or(value))
    };
    let is_compiled = get("minVersion").is_some();
    let selector = get("selector").and_then(plain_text).unwrap_or("ng-component");
    let scope = match get("encapsulation").and_then(last_name) {
        Some("None") => None,
        Some(name) if name.ends_with("ShadowDom") => Some(ScopeKind::Shadow),
        _ => Some(ScopeKind::Angular),
    };
    let component = Some(source.components.len());

    // The compiler puts inline styles before those of files.
    for key in ["styles", "styleUrl", "styleUrls"] {
        for item in get(key).map(items).unwrap_or_default() {
            let line = excerpt.line(item.span());
            let named = item.get_identifier_reference().and_then(|it| constants.value(&it.name));
            let item = named.unwrap_or(item);
            let Some(text) = plain_text(item) else {
                source.diagnostics.push(not_modelled("A computed component style").at_line(line));
                continue;
            };
            let style = if key == "styles" {
                source.blocks.push(excerpt.range(item.span()));
                let is_one_line = !item.span().source_text(excerpt.text).contains('\n');
                let text = if is_one_line { text.replace('\n', " ").into() } else { text.into() };
                let embedded = Embedded { text, line: excerpt.line(item.span()) };
                let language = if is_compiled { "css" } else { INLINE_LANGUAGE };
                Style { language: language.to_owned(), ..Style::new(Content::Text(embedded), line) }
            } else {
                Style::new(Content::Import(relative(text)), line)
            };
            source.loads.push(Load::Style(Style { scope, component, ..style }));
        }
    }
    if let Some(span) = get("template").map(GetSpan::span).filter(|_| !is_compiled) {
        let inside = span.start as usize + 1..(span.end as usize).saturating_sub(1);
        markup::read(excerpt.slice(inside), Dialect::Html, Some(selector), source);
    }
    source.components.push(AngularComponent {
        selector: selector.to_owned(),
        kind: scope.unwrap_or(ScopeKind::Angular),
        template_url: get("templateUrl").and_then(plain_text).map(relative),
        host_classes: get("host").map(|host| host_classes(host, excerpt)).unwrap_or_default(),
    });
}

fn items<'a>(value: &'a Expression<'a>) -> Vec<&'a Expression<'a>> {
    match value {
        Expression::ArrayExpression(list) => {
            list.elements.iter().filter_map(|element| element.as_expression()).collect()
        }
        one => vec![one],
    }
}

/// A component's URL is relative even without `./`.
fn relative(url: &str) -> String {
    if url.starts_with('.') { url.to_owned() } else { format!("./{url}") }
}

fn host_classes<'a>(host: &'a Expression<'a>, excerpt: Excerpt<'_>) -> Classes {
    let mut classes = Classes::default();
    let Expression::ObjectExpression(host) = host else { return classes };
    for property in host.properties.iter().filter_map(|property| property.as_property()) {
        let (key, line) =
            (property.key.static_name().unwrap_or_default(), excerpt.line(property.span));
        if let Some(toggled) = key.strip_prefix("[class.") {
            classes.add_words(toggled.trim_end_matches(']'), line, false);
        } else if key == "class" {
            classes.add_words(plain_text(&property.value).unwrap_or_default(), line, true);
        }
    }
    classes
}
