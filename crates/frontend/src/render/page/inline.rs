//! The declarations of an element's `style`.

use stylescope_cascade::internal::some;
use stylescope_project::Code;

use super::classes::{HOLE, with_holes};
use crate::render::description::Description;
use crate::render::run::Machine;
use crate::render::value::{Line, Object, Value};

/// The properties whose numbers React gives no `px`.
const UNITLESS: [&str; 41] = [
    "animation-iteration-count",
    "aspect-ratio",
    "border-image-outset",
    "border-image-slice",
    "border-image-width",
    "box-flex",
    "box-ordinal-group",
    "column-count",
    "columns",
    "fill-opacity",
    "flex",
    "flex-grow",
    "flex-shrink",
    "flood-opacity",
    "font-weight",
    "grid-area",
    "grid-column",
    "grid-column-end",
    "grid-column-start",
    "grid-row",
    "grid-row-end",
    "grid-row-start",
    "line-clamp",
    "line-height",
    "opacity",
    "order",
    "orphans",
    "scale",
    "shape-image-threshold",
    "stop-opacity",
    "stroke-dasharray",
    "stroke-dashoffset",
    "stroke-miterlimit",
    "stroke-opacity",
    "stroke-width",
    "tab-size",
    "widows",
    "z-index",
    "zoom",
    "initial-letter",
    "math-depth",
];

/// A property as CSS names it: `-webkit-line-clamp` for `WebkitLineClamp`.
pub(crate) fn dashed(key: &str) -> String {
    if key.starts_with("--") {
        return key.to_owned();
    }
    key.chars()
        .flat_map(|letter| {
            letter
                .is_ascii_uppercase()
                .then_some('-')
                .into_iter()
                .chain([letter.to_ascii_lowercase()])
        })
        .collect()
}

/// What a number in one of React's style objects means for a property.
pub(in crate::render) fn with_unit(property: &str, number: f64) -> String {
    let is_bare = number == 0.0
        || property.starts_with("--")
        || UNITLESS.contains(&property.trim_start_matches("-webkit-"));
    format!("{number}{}", if is_bare { "" } else { "px" })
}

#[derive(Default)]
struct Found {
    /// Each property, its line, and its value where that is always the same.
    declarations: Vec<(String, Line, Option<String>)>,
    adds_units: bool,
}

impl Found {
    fn add(&mut self, property: &str, line: Line, value: Option<String>) {
        self.declarations.push((
            property.trim().replace(HOLE, "*"),
            line,
            value.filter(|_| !property.contains(HOLE)),
        ));
    }

    fn add_text(&mut self, text: &str, line: Line, is_certain: bool) {
        for declaration in text.split(';').filter(|it| !it.trim().is_empty()) {
            match declaration.split_once(':') {
                Some((property, value)) => self.add(
                    property,
                    line,
                    (is_certain && !value.contains(HOLE)).then(|| value.to_owned()),
                ),
                None if declaration.contains(HOLE) => self.add("*", line, None),
                None => {}
            }
        }
    }
}

impl Machine<'_> {
    pub(super) fn add_inline_styles(
        &mut self,
        props: &Object,
        adds_units: bool,
        description: &mut Description,
    ) {
        let mut found = Found { adds_units, ..Found::default() };
        if let Some(style) = props.own("style") {
            self.find_styles(style, true, &mut found);
        }
        let mut open = Vec::new();
        for (property, line, value) in found.declarations {
            self.page.variable_lines.extend(property.starts_with("--").then_some(line));
            match value {
                Some(value) => description
                    .inline
                    .push((format!("{property}: {value}"), self.editable(line, description.line))),
                None if open.contains(&property) => {}
                None => open.push(property),
            }
        }
        if !open.is_empty() {
            let names = open.iter().map(|name| {
                if name == "*" { "any property".to_owned() } else { format!("`{name}`") }
            });
            let cause = format!("This element's `style` may set {} at run time.", some(names, 6));
            description
                .unknown_styles
                .push((open, self.doubt(Code::InlineStyle, &cause, description.line)));
        }
    }

    fn find_styles(&mut self, style: &Value, is_certain: bool, found: &mut Found) {
        match &self.spelt_out(style) {
            choice @ Value::Choice(_) => {
                choice.leaves().for_each(|leaf| self.find_styles(leaf, false, found));
            }
            Value::Array(parts) | Value::Classes(parts) => {
                parts.iter().for_each(|part| self.find_styles(part, is_certain, found));
            }
            // A semicolon may be inside a URL, which only CSS's own parser can tell.
            Value::Text(text, line)
                if is_certain && let Some((property, rest)) = text.split_once(':') =>
            {
                self.page.variable_lines.extend(
                    (line.number..)
                        .take(text.lines().count())
                        .map(|number| Line { number, ..*line }),
                );
                found.add(property, *line, Some(rest.to_owned()));
            }
            Value::Text(text, line) => found.add_text(text, *line, false),
            Value::Join(parts) => found.add_text(&with_holes(parts), Line::default(), is_certain),
            Value::Object(object) => {
                for field in &object.fields {
                    let (property, value) = (dashed(&field.key), self.spelt_out(&field.value));
                    let text = match &value {
                        _ if value.leaves().all(|it| {
                            it.is_nothing() || it.constant().is_some_and(|text| text.is_empty())
                        }) =>
                        {
                            continue;
                        }
                        Value::Number(number) if found.adds_units => {
                            Some(with_unit(&property, *number))
                        }
                        _ => value
                            .constant()
                            .map(|it| it.to_string())
                            .filter(|text| !text.contains([';', '!'])),
                    };
                    found.add(&property, field.line, text.filter(|_| is_certain));
                }
                object.loose.iter().for_each(|(key, _)| {
                    found.add(&with_holes(std::slice::from_ref(key)), Line::default(), None);
                });
                object
                    .rest
                    .iter()
                    .filter(|rest| !rest.is_open_styling())
                    .for_each(|_| found.add("*", Line::default(), None));
            }
            Value::Unknown(unknown) if unknown.is_open_styling() => {}
            other if other.is_nothing() => {}
            _ => found.add("*", Line::default(), None),
        }
    }
}
