//! Gives each longhand of a shorthand its own value, in the words of the declaration.
//!
//! The value is checked against its grammar first, so each expansion only has to tell its parts apart.

mod boxes;
mod grid;
mod layers;
mod motion;
mod text;

use std::slice;

use super::component::{self, Component};
use super::grammar::{self, Term};
use super::{WideKeyword, matcher, validity};
use crate::property::Property;

/// Each longhand of `property`, with the value that `property: value` gives it.
///
/// What the value leaves out is given as the longhand's initial value. Nothing if the value is not valid,
/// or is yet to be substituted.
pub fn expand(property: Property, value: &str) -> Option<Vec<(Property, String)>> {
    let value = value.trim_ascii();
    let longhands = property.longhands();
    if WideKeyword::parse(value).is_some() {
        return Some(longhands.iter().map(|&longhand| (longhand, value.to_owned())).collect());
    }
    let items = component::parse(value).filter(|it| validity::is_specified_value(property, it))?;
    let mut expansion = Expansion::new(value, longhands);
    expansion.fill(property, &items)?;
    Some(longhands.iter().copied().zip(expansion.into_values()).collect())
}

/// The value that `shorthand: value` gives one of its longhands. See [`expand`].
pub fn longhand_value(shorthand: Property, value: &str, longhand: Property) -> Option<String> {
    if WideKeyword::parse(value).is_some() {
        return shorthand.longhands().contains(&longhand).then(|| value.trim_ascii().to_owned());
    }
    expand(shorthand, value)?.into_iter().find(|(it, _)| *it == longhand).map(|(_, value)| value)
}

type Items<'i, 'a> = &'i [Component<'a>];

/// The values found so far. A longhand is named by the end of its name: `-color` is each one that ends so.
struct Expansion<'s> {
    source: &'s str,
    longhands: &'static [Property],
    values: Vec<Option<String>>,
}

impl<'s> Expansion<'s> {
    fn new(source: &'s str, longhands: &'static [Property]) -> Self {
        Self { source, longhands, values: vec![None; longhands.len()] }
    }

    fn into_values(self) -> impl Iterator<Item = String> {
        self.longhands.iter().zip(self.values).map(|(longhand, value)| {
            value.unwrap_or_else(|| longhand.initial().unwrap_or("initial").to_owned())
        })
    }

    fn fill(&mut self, property: Property, items: Items<'_, '_>) -> Option<()> {
        let name = property.name();
        match name {
            _ if !property.is_shorthand() => self.put("", self.source),
            "background" | "mask" | "-webkit-mask" => self.background(name, items)?,
            "background-position" | "mask-position" | "-webkit-mask-position" => {
                self.each_layer(items, Self::position)?;
            }
            "animation" | "transition" => self.timing(items)?,
            "animation-range"
            | "timeline-trigger-activation-range"
            | "timeline-trigger-active-range" => {
                self.each_layer(items, |layer, items| layer.range("range", items))?;
            }
            "scroll-timeline" | "view-timeline" => self.each_layer(items, Self::timeline)?,
            "timeline-trigger" => self.each_layer(items, Self::trigger)?,
            "offset" => self.offset(items)?,
            "font" => self.font(items)?,
            "font-variant" => self.font_variant(items),
            "font-synthesis" => self.font_synthesis(items),
            "white-space" => self.white_space(items)?,
            "text-box" => self.text_box(items)?,
            "list-style" => self.list_style(items)?,
            "flex" => self.flex(items)?,
            "grid" | "grid-template" => self.grid(items),
            "grid-area" | "grid-row" | "grid-column" => self.grid_lines(items),
            "border-radius" | "-webkit-border-radius" => self.radii(name, items),
            "border-image" | "-webkit-mask-box-image" => self.border_image(items)?,
            "column-rule" | "row-rule" | "rule" => self.rules(items)?,
            "columns" | "container" => self.around_slash(name, items)?,
            "margin" | "padding" | "inset" | "scroll-margin" | "scroll-padding"
            | "border-color" | "border-style" | "border-width" | "corner-shape" => {
                self.sides(items);
            }
            "border" | "border-block" | "border-inline" => {
                self.border(items)?;
            }
            "flex-flow"
            | "text-wrap"
            | "text-emphasis"
            | "-webkit-text-stroke"
            | "position-try" => {
                self.all_in_any_order(items)?;
            }
            "marker"
            | "rule-break"
            | "rule-color"
            | "rule-style"
            | "rule-width"
            | "rule-visibility-items" => self.put("", self.source),
            _ if name.contains("rule-inset") => self.rule_insets(items),
            _ => match self.longhands {
                [_] => self.legacy(name, items),
                [_, _] => self.pair(items)?,
                _ => self.all_in_any_order(items)?,
            },
        }
        Some(())
    }

    fn text(&self, items: Items<'_, '_>) -> &'s str {
        component::text(self.source, items)
    }

    fn put(&mut self, suffix: &str, text: &str) {
        for (longhand, value) in self.longhands.iter().zip(&mut self.values) {
            if longhand.name().ends_with(suffix) {
                *value = Some(text.to_owned());
            }
        }
    }

    /// Sets longhands to the text of `items`, unless there are none.
    fn set(&mut self, suffix: &str, items: Items<'_, '_>) {
        if !items.is_empty() {
            self.put(suffix, self.text(items));
        }
    }

    /// The grammar of a longhand, or of one item of its list.
    fn term(&self, suffix: &str) -> Option<&'static Term> {
        let longhand = self.longhands.iter().find(|longhand| longhand.name().ends_with(suffix))?;
        Some(grammar::of_item(*longhand))
    }

    /// Gives a longhand as much of the start of `items` as it takes, and returns the rest.
    fn take<'i, 'a>(&mut self, suffix: &str, items: Items<'i, 'a>) -> Items<'i, 'a> {
        let length = self.term(suffix).and_then(|term| matcher::prefixes(term, items).pop());
        let (taken, rest) = items.split_at(length.unwrap_or(0));
        self.set(suffix, taken);
        rest
    }

    /// Shares `items` among longhands as `a || b || c` does. Where two could take a part, the first does.
    fn any_order(&mut self, suffixes: &[&str], items: Items<'_, '_>) -> Option<()> {
        let terms = suffixes.iter().map(|suffix| self.term(suffix)).collect::<Option<Vec<_>>>()?;
        for (suffix, part) in suffixes.iter().zip(divide_among(&terms, items)?) {
            self.set(suffix, part);
        }
        Some(())
    }

    fn all_in_any_order(&mut self, items: Items<'_, '_>) -> Option<()> {
        let names: Vec<_> = self.longhands.iter().map(|longhand| longhand.name()).collect();
        self.any_order(&names, items)
    }

    /// Expands each comma-separated layer alone, and joins each longhand's values.
    fn each_layer(
        &mut self,
        items: Items<'_, '_>,
        mut fill: impl FnMut(&mut Self, Items<'_, '_>) -> Option<()>,
    ) -> Option<()> {
        for items in items.split(Component::is_comma) {
            let mut layer = Self::new(self.source, self.longhands);
            fill(&mut layer, items)?;
            for (list, value) in self.values.iter_mut().zip(layer.into_values()) {
                match list {
                    Some(list) => list.extend([", ", &value]),
                    None => *list = Some(value),
                }
            }
        }
        Some(())
    }

    /// A legacy name of one longhand, with keywords of its own.
    fn legacy(&mut self, name: &str, items: Items<'_, '_>) {
        let words = items.iter().map(|item| {
            let text = self.text(slice::from_ref(item));
            match (name, text.to_ascii_lowercase().as_str()) {
                ("page-break-before" | "page-break-after", "always") => "page".to_owned(),
                ("-webkit-column-break-before" | "-webkit-column-break-after", "always") => {
                    "column".to_owned()
                }
                ("-webkit-ruby-position", "before") => "over".to_owned(),
                ("-webkit-ruby-position", "after") => "under".to_owned(),
                ("-webkit-text-combine", "horizontal") => "all".to_owned(),
                ("-webkit-text-orientation", "vertical-right") => "mixed".to_owned(),
                ("-webkit-perspective", number) if number.parse::<f32>().is_ok() => {
                    format!("{number}px")
                }
                ("-webkit-mask-composite", "source-over") => "add".to_owned(),
                ("-webkit-mask-composite", "source-out") => "subtract".to_owned(),
                ("-webkit-mask-composite", "source-in") => "intersect".to_owned(),
                ("-webkit-mask-composite", "xor") => "exclude".to_owned(),
                ("-webkit-background-size", _) if items.len() == 1 && item.ident().is_none() => {
                    format!("{text} {text}")
                }
                _ => layers::standard_keyword(item).unwrap_or(text).to_owned(),
            }
        });
        self.put("", &words.collect::<Vec<_>>().join(" ").replace(" ,", ","));
    }
}

/// The part of `items` that each term takes in `a || b || c`, empty for one that is left out.
fn divide_among<'i, 'a>(terms: &[&Term], items: Items<'i, 'a>) -> Option<Vec<Items<'i, 'a>>> {
    fn fill<'i, 'a>(terms: &[&Term], items: Items<'i, 'a>, parts: &mut [Items<'i, 'a>]) -> bool {
        for (index, term) in terms.iter().enumerate() {
            if !parts[index].is_empty() {
                continue;
            }
            for length in matcher::prefixes(term, items).into_iter().rev().filter(|&it| it > 0) {
                parts[index] = &items[..length];
                if fill(terms, &items[length..], parts) {
                    return true;
                }
            }
            parts[index] = &[];
        }
        items.is_empty()
    }
    let mut parts = vec![&items[..0]; terms.len()];
    fill(terms, items, &mut parts).then_some(parts)
}

/// What is before the first `/`, and what is after it.
fn split_at_slash<'i, 'a>(items: Items<'i, 'a>) -> (Items<'i, 'a>, Items<'i, 'a>) {
    match items.iter().position(|item| item.is_delim('/')) {
        Some(slash) => (&items[..slash], &items[slash + 1..]),
        None => (items, &[]),
    }
}
