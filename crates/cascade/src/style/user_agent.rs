//! The browser's own sheet, and the attributes that style an element.

use std::rc::Rc;
use std::sync::LazyLock;

use super::page::Page;
use crate::cascade::{Cascade, Name};
use crate::property::Property;
use crate::sheet::Sheet;

static SHEET: LazyLock<Cascade> =
    LazyLock::new(|| Cascade::new([Sheet::parse("<browser>", include_str!("user_agent.css"))]));

const CONTROL: &str = "color cursor font letter-spacing text-align text-indent text-rendering text-shadow text-transform word-spacing";

/// Attributes, and the properties that they set.
const BY_ATTRIBUTE: [(&str, &str); 7] = [
    ("align", "text-align"),
    ("dir", "direction"),
    ("face", "font-family"),
    ("nowrap", "white-space"),
    ("bgcolor", "background-color"),
    ("valign", "vertical-align"),
    ("border", "border"),
];

/// The value of a system colour, such as `CanvasText`.
pub(crate) fn system_color(name: &str) -> Option<&'static str> {
    let variable = Name::Custom(format!("--{}", name.to_ascii_lowercase()).into());
    Some(SHEET.declaration(*SHEET.declarations_of(&variable).first()?).value())
}

/// Whether the browser's own sheet gives some element a longhand.
pub(crate) fn is_set_by_browser(longhand: Property) -> bool {
    longhand.logical_group().any(|it| !SHEET.declarations_of(&Name::Standard(it)).is_empty())
}

impl Page<'_> {
    pub(crate) fn browser(&self) -> &Rc<Page<'static>> {
        self.browser.get_or_init(|| Rc::new(self.under(&SHEET)))
    }

    /// Whether its sheet is the browser's own, which applies in shadow trees too.
    pub(super) fn is_of_browser(&self) -> bool {
        std::ptr::eq(self.cascade, &raw const *SHEET)
    }

    /// Whether an attribute styles an element in a way that is not worked out.
    pub(crate) fn has_hint(&self, element: usize, longhand: Property) -> bool {
        let includes = |names: &str| {
            names
                .split(' ')
                .filter_map(Property::from_name)
                .any(|it| it.longhands().contains(&longhand))
        };
        let Some(node) = self.tree.nodes.get(element) else { return false };
        BY_ATTRIBUTE.iter().any(|(attribute, names)| {
            node.element.attribute(attribute).is_some() && includes(names)
        })
    }

    /// Whether the browser gives an element a longhand, so that it does not inherit.
    pub(crate) fn browser_sets(&self, element: usize, longhand: Property) -> bool {
        let includes = |names: &str| {
            names
                .split(' ')
                .filter_map(Property::from_name)
                .any(|property| property.longhands().contains(&longhand))
        };
        let Some(node) = self.tree.nodes.get(element) else {
            return match self.pseudo_element.as_ref().map_or("", |pseudo| &pseudo.name) {
                "::after" | "::before" | "::details-content" | "::first-letter"
                | "::first-line" => false,
                "::marker" => includes(
                    "font-variant-numeric text-align text-indent text-transform white-space",
                ),
                "::placeholder" => {
                    includes("color line-height overflow-wrap pointer-events white-space")
                }
                "::file-selector-button" => includes(CONTROL),
                _ => true,
            };
        };
        let browser = self.browser();
        let ranked = browser.ranked(element, [Name::Standard(longhand)].into_iter());
        browser.winner(&ranked).is_some_and(|winner| !matches!(browser.declaration(winner).value(), "inherit" | "unset"))
            || self.has_hint(element, longhand)
            // SVG's presentation attributes have their properties' names.
            || node.element.attribute(longhand.name()).is_some()
    }
}
