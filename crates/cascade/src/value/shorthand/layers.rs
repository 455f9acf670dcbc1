//! The shorthands of backgrounds and masks.

use std::slice;
use std::sync::LazyLock;

use cssparser::match_ignore_ascii_case;

use super::{Expansion, Items, divide_among, split_at_slash};
use crate::property::Property;
use crate::value::component::Component;
use crate::value::grammar::{self, Term};

/// The standard spelling of a keyword of the prefixed properties.
pub(super) fn standard_keyword(item: &Component<'_>) -> Option<&'static str> {
    Some(match_ignore_ascii_case! { item.ident()?,
        "border" => "border-box",
        "padding" => "padding-box",
        "content" => "content-box",
        _ => return None,
    })
}

impl Expansion<'_> {
    pub(super) fn background(&mut self, name: &str, items: Items<'_, '_>) -> Option<()> {
        static PLACEMENT: LazyLock<Option<Term>> =
            LazyLock::new(|| grammar::parse("<bg-position> [ / <bg-size> ]?"));
        let own =
            if name == "background" { ["-attachment", "-color"] } else { ["-composite", "-mode"] };
        let suffixes = ["-image", "-repeat", "-origin", "-clip", own[0], own[1]];
        // `-webkit-mask` takes the boxes of the prefixed longhands.
        let term = |suffix| {
            let is_box = matches!(suffix, "-origin" | "-clip");
            Property::from_name(&format!("{name}{suffix}")).filter(|_| is_box).map(grammar::of_item)
        };
        let terms = suffixes.into_iter().map(|suffix| term(suffix).or_else(|| self.term(suffix)));
        let terms = terms.chain([PLACEMENT.as_ref()]).collect::<Option<Vec<_>>>()?;

        let mut color = "";
        self.each_layer(items, |layer, items| {
            let mut parts = divide_among(&terms, items)?;
            let (position, size) = split_at_slash(parts.pop()?);
            layer.position(position);
            layer.set("-size", size);
            // One box is both the origin and the clip.
            if parts[3].is_empty() {
                parts[3] = parts[2];
            } else if parts[2].is_empty() && parts[3].iter().any(|clip| clip.is("border-area")) {
                layer.put("-origin", "border-box");
            }
            for (suffix, part) in suffixes.into_iter().zip(&parts) {
                match part.first().and_then(standard_keyword) {
                    Some(keyword) => layer.put(suffix, keyword),
                    None => layer.set(suffix, part),
                }
            }
            color = layer.text(parts[5]);
            Some(())
        })?;
        self.put("-color", if color.is_empty() { "transparent" } else { color });
        Some(())
    }

    /// Splits a `<bg-position>` into its two axes.
    pub(super) fn position(&mut self, items: Items<'_, '_>) -> Option<()> {
        let (first, second) = match items {
            [] => return None,
            [only] => (slice::from_ref(only), &items[1..]),
            [_, offset, _, ..] if offset.ident().is_none() => items.split_at(2),
            _ => items.split_at(1),
        };
        let is_swapped = first[0].is_any(&["top", "bottom"])
            || second.first().is_some_and(|side| side.is_any(&["left", "right"]));
        let (x, y) = if is_swapped { (second, first) } else { (first, second) };
        for (suffix, axis) in [("-x", x), ("-y", y)] {
            self.put(suffix, if axis.is_empty() { "center" } else { self.text(axis) });
        }
        Some(())
    }
}
