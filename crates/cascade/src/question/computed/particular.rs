//! The rules by which single properties are computed.

use super::absolute::{number, pixels_in};
use super::computer::Work;
use crate::property::Property;
use crate::value::component::{self, Component};
use crate::value::math::Type;
use crate::value::{self, WideKeyword};

/// The sizes of the keywords of `font-size`: in any other font, and in `monospace` alone.
const FONT_SIZES: [(&str, [f64; 2]); 8] = [
    ("xx-small", [9.0, 9.0]),
    ("x-small", [10.0, 10.0]),
    ("small", [13.0, 12.0]),
    ("medium", [16.0, 13.0]),
    ("large", [18.0, 16.0]),
    ("x-large", [24.0, 20.0]),
    ("xx-large", [32.0, 26.0]),
    ("xxx-large", [48.0, 39.0]),
];

impl Work<'_, '_, '_> {
    pub(super) fn initial(&self) -> Option<String> {
        match self.longhand.name() {
            "font-size" => self.of_text("medium"),
            "color" => self.color("canvastext"),
            "font-family" => None,
            _ => self.of_text(self.longhand.initial()?),
        }
    }

    pub(super) fn inherited(&self) -> Option<String> {
        let name = self.longhand.name();
        let text = self.get(self.parent()?, name)?;
        Some(match name {
            "font-size" => format!("{}px", number(pixels_in(&text)? * self.font_scale()?)),
            "text-align"
                if text == "start"
                    && self.tag() == Some("th")
                    && WideKeyword::parse(&self.specified()?) != Some(WideKeyword::Inherit) =>
            {
                "center".to_owned()
            }
            // `currentcolor` is inherited as it is.
            _ if name != "color"
                && self.longhand.initial() == Some("currentcolor")
                && self.of_parent("color", "").as_ref() == Some(&text) =>
            {
                self.get(self.element, "color")?
            }
            _ => text,
        })
    }

    /// The computed value of a specified one that is no CSS-wide keyword.
    pub(super) fn of_text(&self, text: &str) -> Option<String> {
        let (name, word) = (self.longhand.name(), text.trim().to_ascii_lowercase());
        let in_pixels = |value: f64| format!("{}px", number(value.max(0.0)));
        Some(match name {
            "font-size" => in_pixels(self.font_size(&word)?),
            "font-weight" => number(self.font_weight(&word)?),
            "font-family" => font_family(text)?,
            "line-height" if word != "normal" => {
                let whole = if word.contains('%') {
                    Some(pixels_in(&self.get(self.element, "font-size")?)?)
                } else {
                    None
                };
                let height = self.quantity(&word, whole)?;
                if height.unit == Type::NUMBER {
                    number(height.value)
                } else {
                    in_pixels(height.value)
                }
            }
            "text-align" if word == "match-parent" => return None,
            "box-shadow" | "text-shadow" if word != "none" => {
                self.shadows(text, if name == "box-shadow" { 4 } else { 3 })?
            }
            _ if name.ends_with("opacity") => {
                let share = self.quantity(&word, None)?;
                number(
                    (share.value / if share.unit == Type::PERCENT { 100.0 } else { 1.0 })
                        .clamp(0.0, 1.0),
                )
            }
            _ if is_line_width(name) => {
                let keyword = [("thin", 1.0), ("medium", 3.0), ("thick", 5.0)]
                    .into_iter()
                    .find(|(it, _)| *it == word);
                let width = keyword
                    .map(|(_, width)| width)
                    .or_else(|| Some(self.quantity(&word, None)?.value))?;
                in_pixels(if width > 0.0 { width.floor().max(1.0) } else { 0.0 })
            }
            _ => self.in_range(self.absolute_on(self.element, text)?),
        })
    }

    /// A sum may come out below what the property takes, and a zero has no unit.
    fn in_range(&self, text: String) -> String {
        let is_negative = text.starts_with('-') && pixels_in(&text).is_some();
        match &*text {
            _ if is_negative && !value::is_valid(self.longhand, &text) => "0px".to_owned(),
            "0" | "0px" if self.longhand.name() == "letter-spacing" => "normal".to_owned(),
            _ if self.takes_lengths() && !text.contains('(') => {
                let mut words: Vec<&str> =
                    text.split(' ').map(|word| if word == "0" { "0px" } else { word }).collect();
                if self.longhand.name().ends_with("radius") {
                    words.dedup();
                }
                words.join(" ")
            }
            _ => text,
        }
    }

    /// What other properties, and the kind of element, make of a value.
    pub(super) fn adjusted(&self, text: String) -> Option<String> {
        let name = self.longhand.name();
        let own = |name: &str| self.get(self.element, name);
        let is_native = |tags: &[&str]| {
            self.tag().is_some_and(|tag| tags.contains(&tag))
                && own("appearance").is_none_or(|it| it == "auto")
        };
        let is_toggle = || {
            let node = self.computer.evaluation.page.tree.nodes.get(self.element);
            node.is_some_and(|it| {
                matches!(it.element.attribute("type"), Some("checkbox" | "radio"))
            })
        };
        match name {
            "display" => self.display(&text),
            "float" if text != "none" && matches!(&*own("position")?, "absolute" | "fixed") => {
                Some("none".to_owned())
            }
            "overflow-x" | "overflow-y" if matches!(&*text, "visible" | "clip") => {
                let other = self.specified_of(if name == "overflow-x" {
                    "overflow-y"
                } else {
                    "overflow-x"
                })?;
                Some(match (matches!(&*other, "auto" | "scroll" | "hidden" | "overlay"), &*text) {
                    (true, "visible") => "auto".to_owned(),
                    (true, _) => "hidden".to_owned(),
                    (false, _) => text,
                })
            }
            "line-height" if is_native(&["select"]) => None,
            _ if (name.starts_with("padding") || name.starts_with("border"))
                && is_toggle()
                && is_native(&["input"]) =>
            {
                None
            }

            _ => Some(text),
        }
    }

    /// What the cascade gives another longhand of the element, where that one depends on this.
    fn specified_of(&self, name: &str) -> Option<String> {
        self.specified_on(self.element, Property::from_name(name)?)
    }

    /// <https://drafts.csswg.org/css-display/#transformations>
    fn display(&self, text: &str) -> Option<String> {
        let text = match text {
            "block flow" => "block",
            "inline flow" => "inline",
            "block flex" => "flex",
            "block grid" => "grid",
            "inline flex" => "inline-flex",
            "inline grid" => "inline-grid",
            "inline flow-root" => "inline-block",
            "inline"
                if matches!(self.tag(), Some("input" | "select" | "textarea"))
                    && self.get(self.element, "appearance")? == "auto" =>
            {
                "inline-block"
            }
            other => other,
        };
        let block = match text {
            "inline-flex" | "inline-grid" | "inline-table" => &text["inline-".len()..],
            "-webkit-inline-box" => "-webkit-box",
            "-webkit-box"
                if self.get(self.element, "-webkit-line-clamp").is_none_or(|it| it != "none") =>
            {
                return None;
            }
            "inline" | "inline-block" | "ruby-text" => "block",
            _ if text.starts_with("table-") => "block",
            _ => return Some(text.to_owned()),
        };
        let is_out_of_flow = matches!(&*self.get(self.element, "position")?, "absolute" | "fixed")
            || self.get(self.element, "float")? != "none";
        let is_block =
            self.is_root() || is_out_of_flow || is_container(&self.parent_display(self.element)?);
        Some(if is_block { block } else { text }.to_owned())
    }

    /// The `display` of the nearest ancestor that has a box.
    pub(super) fn parent_display(&self, element: usize) -> Option<String> {
        let parent = self.parent_of(element)?;
        // Whether a box is blockified does not change what it is to its children.
        let written =
            self.specified_on(parent, Property::from_name("display")?)?.to_ascii_lowercase();
        match WideKeyword::parse(&written) {
            Some(WideKeyword::Inherit) => self.parent_display(parent),
            Some(_) => Some("inline".to_owned()),
            None if written == "contents" => self.parent_display(parent),
            None => Some(written),
        }
    }

    fn font_size(&self, word: &str) -> Option<f64> {
        if let Some((_, sizes)) = FONT_SIZES.iter().find(|(it, _)| *it == word) {
            return Some(sizes[usize::from(self.is_monospace(self.element))]);
        }
        let inherited =
            || Some(pixels_in(&self.of_parent("font-size", "16px")?)? * self.font_scale()?);
        match word {
            "larger" => Some(inherited()? * 1.2),
            "smaller" => Some(inherited()? / 1.2),
            _ if word.contains('%') => Some(self.quantity(word, Some(inherited()?))?.value),
            _ if is_of_parent(word) => Some(self.quantity(word, None)?.value * self.font_scale()?),
            _ => Some(self.quantity(word, None)?.value),
        }
    }

    fn is_monospace(&self, element: usize) -> bool {
        let family =
            Property::from_name("font-family").and_then(|it| self.computer.longhand(element, it));
        family.is_some_and(|it| it.text == "monospace")
    }

    /// Where a size goes back to a keyword, `monospace` alone makes it smaller.
    fn font_scale(&self) -> Option<f64> {
        let page = &self.computer.evaluation.page;
        let is_own = self.is_monospace(self.element);
        if is_own == page.parent(self.element).is_some_and(|parent| self.is_monospace(parent)) {
            return Some(1.0);
        }
        for ancestor in page.lineage(self.element).skip(1) {
            let size = self.specified_on(ancestor, self.longhand)?;
            if size.ends_with(')')
                || (size.starts_with(|it: char| it.is_ascii_digit() || it == '.')
                    && !size.ends_with('%')
                    && !is_of_parent(&size))
            {
                return Some(1.0);
            }
        }
        Some(if is_own { 13.0 / 16.0 } else { 16.0 / 13.0 })
    }

    /// <https://drafts.csswg.org/css-fonts/#relative-weights>
    fn font_weight(&self, word: &str) -> Option<f64> {
        let inherited = || self.of_parent("font-weight", "400")?.parse::<f64>().ok();
        Some(match word {
            "normal" => 400.0,
            "bold" => 700.0,
            "bolder" => match inherited()? {
                ..350.0 => 400.0,
                ..550.0 => 700.0,
                weight => weight.max(900.0),
            },
            "lighter" => match inherited()? {
                weight @ ..550.0 => weight.min(100.0),
                ..750.0 => 400.0,
                _ => 700.0,
            },
            _ => self.quantity(word, None)?.value.clamp(1.0, 1000.0),
        })
    }

    /// Each shadow as its colour, all its lengths, and `inset`.
    fn shadows(&self, text: &str, lengths: usize) -> Option<String> {
        let whole = self.absolute_on(self.element, text)?;
        let parts = component::parse(&whole)?;
        let shadow = |parts: &[Component<'_>]| {
            let written = |part: &Component<'_>| whole[part.span.clone()].to_owned();
            let color = parts
                .iter()
                .find(|it| it.function().is_some())
                .map(written)
                .or_else(|| self.color("currentcolor"))?;
            let sizes = parts
                .iter()
                .filter(|it| it.function().is_none() && it.ident().is_none())
                .map(written);
            let sizes = sizes
                .map(|it| if it == "0" { "0px".to_owned() } else { it })
                .chain(std::iter::repeat("0px".to_owned()));
            let inset = parts.iter().any(|it| it.is("inset")).then(|| "inset".to_owned());
            Some(
                [color]
                    .into_iter()
                    .chain(sizes.take(lengths))
                    .chain(inset)
                    .collect::<Vec<_>>()
                    .join(" "),
            )
        };
        Some(parts.split(Component::is_comma).map(shadow).collect::<Option<Vec<_>>>()?.join(", "))
    }
}

fn is_line_width(name: &str) -> bool {
    matches!(name, "outline-width" | "column-rule-width")
        || (name.starts_with("border-") && name.ends_with("-width") && !name.contains("image"))
}

/// Whether a font size is a plain multiple of the parent's.
fn is_of_parent(size: &str) -> bool {
    size.strip_suffix("em").is_some_and(|number| number.parse::<f64>().is_ok())
}

/// Whether the children of a box are flex or grid items.
pub(super) fn is_container(display: &str) -> bool {
    display.ends_with("flex") || display.ends_with("grid")
}

fn font_family(text: &str) -> Option<String> {
    let family = |words: &[Component<'_>]| match words {
        [only] if only.ident().is_some() => component::text(text, words).to_owned(),
        _ => {
            let words = words.iter().filter_map(|it| it.string().or(it.ident().map(|it| &**it)));
            format!("\"{}\"", words.collect::<Vec<_>>().join(" "))
        }
    };
    Some(
        component::parse(text)?
            .split(Component::is_comma)
            .map(family)
            .collect::<Vec<_>>()
            .join(", "),
    )
}
