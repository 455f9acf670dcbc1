//! The attributes that an element's props give it.

use stylescope_cascade::property::Property;

use super::inline::dashed;
use crate::render::description::Description;
use crate::render::run::Machine;
use crate::render::value::{Object, Value};

/// The props that are no attributes, or that are read apart.
const OTHERS: [&str; 10] = [
    "children",
    "class",
    "classList",
    "className",
    "css",
    "dangerouslySetInnerHTML",
    "key",
    "ref",
    "style",
    "sx",
];
/// The attributes whose `true` and `false` are written out, besides `data-` and `aria-`.
const ENUMERATED: [&str; 3] = ["contenteditable", "draggable", "spellcheck"];

fn attribute_name(prop: &str) -> Option<String> {
    let is_handler = prop.starts_with("on") && prop != "open";
    Some(match prop {
        _ if is_handler || prop.starts_with('$') || OTHERS.contains(&prop) => return None,
        "htmlFor" => "for".to_owned(),
        "defaultChecked" => "checked".to_owned(),
        "defaultValue" => "value".to_owned(),
        // SVG's presentation attributes are named as their properties are.
        _ => Some(dashed(prop))
            .filter(|name| Property::from_name(name).is_some())
            .unwrap_or_else(|| prop.to_ascii_lowercase()),
    })
}

/// The value that an attribute has as things stand.
fn standing_value(name: &str, value: &Value) -> Option<String> {
    let is_enumerated =
        name.starts_with("data-") || name.starts_with("aria-") || ENUMERATED.contains(&name);
    match value {
        Value::Choice(choice) => {
            standing_value(name, if choice.0.stands() { &choice.1 } else { &choice.2 })
        }
        Value::Bool(holds) if is_enumerated => Some(holds.to_string()),
        Value::Bool(true) => Some(String::new()),
        Value::Unknown(_) => matches!(name, "href" | "src").then(String::new),
        _ if value.is_nothing() => None,
        _ => Some(value.constant().unwrap_or_default().to_string()),
    }
}

impl Machine<'_> {
    pub(super) fn add_attributes(&mut self, props: &Object, description: &mut Description) {
        for (at, field) in props.fields.iter().enumerate() {
            let is_hidden = props.fields[at + 1..].iter().any(|later| later.key == field.key);
            let Some(name) = attribute_name(&field.key).filter(|_| !is_hidden) else { continue };
            let value = self.spelt_out(&field.value);
            let standing = standing_value(&name, &value);
            let is_fixed =
                |leaf: &Value| leaf.constant().is_some() && standing_value(&name, leaf) == standing;
            if !value.leaves().all(is_fixed) {
                description.unsettled_attributes.push(name.clone());
            }
            description.attributes.extend(standing.map(|value| (name, value)));
        }
    }
}
