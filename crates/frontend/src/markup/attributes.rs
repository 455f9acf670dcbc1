//! What the attributes and directives of a tag give its element.

use super::Dialect;
use super::tokens::{Attribute, Tag, closing_bracket};
use crate::script::Excerpt;
use crate::script::literal::Constants;
use crate::source::classes::{ClassName, ClassReader, Classes};
use crate::source::template::{NodeId, Role};
use crate::source::{Source, VariableWrite, imports};

/// The attributes that hold a whole inline style.
const STYLES: [&str; 5] = ["style", ":style", "v-bind:style", "[style]", "[ngStyle]"];

/// What a directive makes of the place where its element is written.
pub(super) fn wrapper(tag: &Tag<'_>) -> Option<Role> {
    let roles = tag.attributes.iter().filter_map(|attribute| match attribute.name {
        "v-slot" | "v-slot:default" | "#default" => None,
        "v-if" | "v-else-if" | "v-else" | "*ngIf" => Some(Role::Branch),
        "v-for" | "*ngFor" => Some(Role::Loop),
        "slot" => Some(Role::Elsewhere),
        name if name.starts_with(['*', '#'])
            && (tag.name == "template" || name.starts_with('*')) =>
        {
            Some(Role::Elsewhere)
        }
        name => name.starts_with("v-slot:").then_some(Role::Elsewhere),
    });
    roles.max_by_key(|role| (*role == Role::Elsewhere, *role == Role::Loop))
}

pub(super) fn read(
    tag: &Tag<'_>,
    node: NodeId,
    excerpt: Excerpt<'_>,
    dialect: Dialect,
    source: &mut Source,
) {
    let mut classes = Classes::default();
    for attribute in &tag.attributes {
        let (name, value) = (attribute.name, excerpt.slice(attribute.range()));
        let toggled = || name.strip_prefix("class:").or(name.strip_prefix("[class."));
        match name {
            ":class" | "v-bind:class" | "[class]" | "[ngClass]" => {
                read_expression(value, source, &mut classes);
            }
            "class" | "className" | "class:list" => read_text(value, dialect, source, &mut classes),
            "active-class" | "exact-active-class" | "routerLinkActive" => {
                classes.add_words(value.text, value.line_at(0), false);
            }
            _ if dialect == Dialect::Astro && attribute.value.starts_with("{...") => {
                classes.is_open = true;
            }
            _ if let Some(class) = toggled() => {
                classes.add_words(class.trim_end_matches(']'), value.line_at(0), false);
            }
            _ if is_plain(attribute) => {
                let pair = (name.to_ascii_lowercase(), attribute.value.to_owned());
                source.template.node_mut(node).attributes.push(pair);
            }
            _ => {}
        }
        let bound = ["style:", "[style."].iter().find_map(|start| name.strip_prefix(start));
        let bound = bound.and_then(|rest| rest.split(['|', ']']).next());
        if let Some(text) = bound.or(STYLES.contains(&name).then_some(attribute.value)) {
            let node = source.template.node_mut(node);
            node.add_style(text, value.line_at(0));
            let is_computed = bound.is_none()
                && (name != "style" || text.contains('{'))
                && (!text.contains(':') || text.contains("..."));
            node.inline.extend(is_computed.then_some(("*", value.line_at(0))));
        }
        source.loads.extend(imports::in_expression(value));
        let computed_keys: Vec<ClassName> = computed_keys(value, source).collect();
        source.loose_classes.extend(computed_keys);
        if dialect != Dialect::Html || name != "style" || value.text.contains("{{") {
            source.variable_writes.extend(variables_set(attribute, value.line_at(0)));
        }
    }
    source.template.node_mut(node).classes = classes;
}

/// Each `$style[size]`, which may be any class of its module.
fn computed_keys<'a>(value: Excerpt<'a>, source: &'a Source) -> impl Iterator<Item = ClassName> {
    value.text.match_indices('[').filter_map(move |(at, _)| {
        let before = &value.text[..at];
        let object = &before
            [before.trim_end_matches(|it: char| it.is_alphanumeric() || "$_".contains(it)).len()..];
        let module = source
            .sheet_bound_to(object)
            .filter(|_| !value.text[at + 1..].starts_with(['"', '\'']))?;
        Some(ClassName {
            name: String::new(),
            module: Some(module.to_owned()),
            line: value.line_at(at),
            always: false,
            is_prefix: true,
        })
    })
}

/// Whether an attribute reaches the element as it is written.
fn is_plain(attribute: &Attribute<'_>) -> bool {
    let name = attribute.name;
    name.starts_with(|first: char| first.is_ascii_alphabetic())
        && !(name.contains(':') || name.starts_with("v-") || name == "style")
        && !attribute.value.contains(['{', '&'])
}

fn variables_set(attribute: &Attribute<'_>, line: u32) -> Vec<VariableWrite> {
    match attribute.name {
        name if STYLES.contains(&name) => VariableWrite::all_in(attribute.value, line),
        name => VariableWrite::bound_by(name, line).into_iter().collect(),
    }
}

fn read_expression(expression: Excerpt<'_>, source: &Source, classes: &mut Classes) {
    let read = expression.parse_expression(|parsed| {
        let constants = Constants::default();
        let reader = ClassReader { excerpt: expression, constants: &constants, source };
        reader.read(parsed)
    });
    match read {
        Some(read) => classes.merge(read),
        None => classes.is_open = true,
    }
}

/// Reads a list of classes in which expressions are interpolated.
fn read_text(text: Excerpt<'_>, dialect: Dialect, source: &Source, classes: &mut Classes) {
    let mut at = 0;
    let mut is_joined = false;
    loop {
        let rest = &text.text[at..];
        let hole = rest.find('{').map(|start| {
            let length = closing_bracket(&rest[start + 1..]).map(|end| end + 2);
            start..length.map_or(rest.len(), |length| start + length)
        });
        let words = &rest[..hole.as_ref().map_or(rest.len(), |hole| hole.start)];
        // In a server's template, the words after a `{% if %}` may be left out.
        let always = at == 0 || dialect != Dialect::Html;
        classes.add_piece(words, text.line_at(at), always, (is_joined, hole.is_some()));
        let Some(hole) = hole else { return };
        let stands_alone = (words.ends_with(char::is_whitespace) || hole.start + at == 0)
            && rest[hole.end..].chars().next().is_none_or(char::is_whitespace);
        if stands_alone {
            let braces = if dialect.has_braces() { 1 } else { 2 };
            let inside = at + hole.start + braces..(at + hole.end).saturating_sub(braces);
            read_expression(text.slice(inside), source, classes);
        }
        (at, is_joined) = (at + hole.end, true);
    }
}
