//! The shorthands of sides, corners, axes, borders and flex items.

use std::slice;
use std::sync::LazyLock;

use super::{Expansion, Items, divide_among, split_at_slash};
use crate::value::component::Component;
use crate::value::grammar::{self, Term};
use crate::value::matcher;

/// The top, right, bottom and left of one to four values.
fn four_sides<'i, 'a>(items: Items<'i, 'a>) -> [Items<'i, 'a>; 4] {
    let indices = match items.len() {
        0 => return [items; 4],
        1 => [0, 0, 0, 0],
        2 => [0, 1, 0, 1],
        3 => [0, 1, 2, 1],
        _ => [0, 1, 2, 3],
    };
    indices.map(|index| slice::from_ref(&items[index]))
}

impl Expansion<'_> {
    pub(super) fn sides(&mut self, items: Items<'_, '_>) {
        self.values = four_sides(items).map(|side| Some(self.text(side).to_owned())).into();
    }

    /// Two longhands, of which the second repeats the first if it is left out.
    pub(super) fn pair(&mut self, items: Items<'_, '_>) -> Option<()> {
        let &[first, second] = self.longhands else { return None };
        let fits = |items| matcher::matches(grammar::of_property(second), items);
        let lengths = matcher::prefixes(grammar::of_property(first), items);
        let length = lengths.into_iter().rfind(|&at| at == items.len() || fits(&items[at..]))?;
        let (start, rest) = items.split_at(length);
        let end = match rest {
            // `justify-content` has no `baseline`.
            [] if !fits(start) => "start",
            [] => self.text(start),
            _ => self.text(rest),
        };
        self.values = vec![Some(self.text(start).to_owned()), Some(end.to_owned())];
        Some(())
    }

    pub(super) fn radii(&mut self, name: &str, items: Items<'_, '_>) {
        let (horizontal, vertical) = match items {
            [_, _] if name == "-webkit-border-radius" => items.split_at(1),
            _ => split_at_slash(items),
        };
        let corners = four_sides(horizontal).into_iter().zip(four_sides(vertical));
        let radius = |(x, y)| format!("{} {}", self.text(x), self.text(y)).trim_end().to_owned();
        self.values = corners.map(radius).map(Some).collect();
    }

    /// Chromium lets commas separate the parts of these.
    pub(super) fn border(&mut self, items: Items<'_, '_>) -> Option<()> {
        let parts: Vec<_> = items.iter().filter(|item| !item.is_comma()).cloned().collect();
        self.any_order(&["-width", "-style", "-color"], &parts)?;
        self.put("border-image-width", "1");
        Some(())
    }

    pub(super) fn border_image(&mut self, items: Items<'_, '_>) -> Option<()> {
        static SLICES: LazyLock<Option<Term>> = LazyLock::new(|| {
            grammar::parse(
                "<'border-image-slice'> [ / <'border-image-width'>? [ / <'border-image-outset'> ]? ]?",
            )
        });
        let parts =
            divide_among(&[self.term("-source")?, SLICES.as_ref()?, self.term("-repeat")?], items)?;
        self.set("-source", parts[0]);
        self.set("-repeat", parts[2]);
        let slices = parts[1].split(|item| item.is_delim('/'));
        for (suffix, part) in ["-slice", "-width", "-outset"].into_iter().zip(slices) {
            self.set(suffix, part);
        }
        if self.term("box-image-slice").is_some()
            && !parts[1].is_empty()
            && !items.iter().any(|it| it.is("fill"))
        {
            self.put("-slice", &format!("{} fill", self.text(split_at_slash(parts[1]).0)));
        }
        Some(())
    }

    pub(super) fn flex(&mut self, items: Items<'_, '_>) -> Option<()> {
        let is_none = items[0].is("none");
        let defaults = if is_none { ["0", "0", "auto"] } else { ["1", "1", "0%"] };
        self.values = defaults.map(|value| Some(value.to_owned())).into();
        if is_none { Some(()) } else { self.all_in_any_order(items) }
    }

    pub(super) fn around_slash(&mut self, name: &str, items: Items<'_, '_>) -> Option<()> {
        let (before, after) = split_at_slash(items);
        if name == "columns" {
            self.set("-height", after);
            return self.any_order(&["-width", "-count"], before);
        }
        self.set("-name", before);
        self.set("-type", after);
        Some(())
    }

    /// A list of [gap rules](https://drafts.csswg.org/css-gaps/#gap-decoration-shorthands), and of `repeat()`s of them.
    pub(super) fn rules(&mut self, items: Items<'_, '_>) -> Option<()> {
        self.each_layer(items, |layer, items| match items {
            [repeat] if repeat.is_call("repeat") => {
                let comma = repeat.children.iter().position(Component::is_comma)?;
                layer.rules(&repeat.children[comma + 1..])?;
                let count = layer.text(&repeat.children[..comma]);
                for value in layer.values.iter_mut().flatten() {
                    *value = format!("repeat({count}, {value})");
                }
                Some(())
            }
            _ => layer.any_order(&["-width", "-style", "-color"], items),
        })
    }

    pub(super) fn rule_insets(&mut self, items: Items<'_, '_>) {
        let (caps, junctions) = split_at_slash(items);
        for (kind, insets) in
            [("cap", caps), ("junction", if junctions.is_empty() { caps } else { junctions })]
        {
            let [start, end, ..] = four_sides(insets);
            self.set(&format!("{kind}-start"), start);
            self.set(&format!("{kind}-end"), end);
        }
    }
}
