//! The ancestors that clip, scroll or form a stacking context.

use std::fmt;
use std::ops::Not;

use serde::{Serialize, Serializer};
use stylescope_cascade::Entry;

use crate::report::Reporter;
use crate::script::{Bounds, Measured};

/// An ancestor that bears on where the element shows.
#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Ancestor {
    /// Its tag, id and first classes.
    pub element: String,
    /// Its position and sizes.
    #[serde(rename = "box")]
    pub bounds: Bounds,
    /// Whether it clips or scrolls, and the element's box reaches past its own.
    #[serde(skip_serializing_if = "Not::not")]
    pub is_exceeded: bool,
    /// Whether the element is positioned out of its reach, so that its `overflow` does not apply.
    #[serde(skip_serializing_if = "Not::not")]
    pub is_escaped: bool,
    /// What it does, and why.
    pub causes: Vec<Cause>,
}

/// A property of an ancestor, and its effect.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Cause {
    /// What it does.
    pub effect: Effect,
    /// The property.
    pub property: &'static str,
    /// Its computed value.
    pub value: String,
    /// The page's declaration of it. Without one, it is the browser's default or an animation.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub declaration: Option<Entry>,
}

/// What an ancestor does to its descendants.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Effect {
    /// It hides what reaches past it.
    Clips,
    /// It scrolls to what reaches past it.
    Scrolls,
    /// It confines their `z-index`.
    Stacks,
}

impl fmt::Display for Effect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Clips => "clips",
            Self::Scrolls => "scrolls",
            Self::Stacks => "stacking context",
        })
    }
}

impl Serialize for Effect {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// The computed values of a property that have an effect.
enum EffectiveValues {
    Has(&'static [&'static str]),
    IsNot(&'static str),
}

const LAYERED: [&str; 14] = [
    "opacity",
    "transform",
    "translate",
    "rotate",
    "scale",
    "perspective",
    "filter",
    "backdrop-filter",
    "clip-path",
    "mask",
    "mask-image",
    "isolation",
    "mix-blend-mode",
    "position",
];

const RULES: [(Effect, &str, EffectiveValues); 28] = {
    use {
        Effect::{Clips, Scrolls, Stacks},
        EffectiveValues::{Has, IsNot},
    };
    [
        (Clips, "overflow-x", Has(&["hidden", "clip"])),
        (Clips, "overflow-y", Has(&["hidden", "clip"])),
        (Clips, "clip-path", IsNot("none")),
        (Clips, "clip", IsNot("auto")),
        (Clips, "mask-image", IsNot("none")),
        (Clips, "contain", Has(&["paint", "content", "strict"])),
        (Clips, "content-visibility", IsNot("visible")),
        (Scrolls, "overflow-x", Has(&["auto", "scroll"])),
        (Scrolls, "overflow-y", Has(&["auto", "scroll"])),
        (Stacks, "position", Has(&["fixed", "sticky"])),
        (Stacks, "z-index", IsNot("auto")),
        (Stacks, "opacity", IsNot("1")),
        (Stacks, "transform", IsNot("none")),
        (Stacks, "translate", IsNot("none")),
        (Stacks, "rotate", IsNot("none")),
        (Stacks, "scale", IsNot("none")),
        (Stacks, "perspective", IsNot("none")),
        (Stacks, "transform-style", IsNot("flat")),
        (Stacks, "filter", IsNot("none")),
        (Stacks, "backdrop-filter", IsNot("none")),
        (Stacks, "clip-path", IsNot("none")),
        (Stacks, "mask-image", IsNot("none")),
        (Stacks, "mix-blend-mode", IsNot("normal")),
        (Stacks, "isolation", IsNot("auto")),
        (Stacks, "contain", Has(&["layout", "paint", "content", "strict"])),
        (Stacks, "content-visibility", IsNot("visible")),
        (Stacks, "view-transition-name", IsNot("none")),
        (Stacks, "will-change", Has(&LAYERED)),
    ]
};

/// The properties whose computed values [`find`] reads.
pub(crate) fn properties() -> impl Iterator<Item = &'static str> {
    RULES.iter().map(|(_, name, _)| *name).chain(["display"])
}

/// The nearest first.
pub(crate) fn find(reporter: &mut Reporter<'_>) -> Vec<Ancestor> {
    let observation = reporter.observation;
    let mut ancestors = Vec::new();
    // The position of the last box on the element's chain of containing blocks.
    let mut position = observation.levels[0].element.computed("position");
    for (index, level) in observation.levels.iter().enumerate().skip(1) {
        let element = &level.element;
        let parent = observation.levels.get(index + 1).map(|it| &it.element);
        let is_container = contains(element, position);
        if is_container {
            position = element.computed("position");
        }
        let mut causes = Vec::new();
        for (effect, property, when) in &RULES {
            let value = element.computed(property);
            let holds = match when {
                EffectiveValues::Has(words) => {
                    value.split([' ', ',']).any(|word| words.contains(&word))
                }
                EffectiveValues::IsNot(initial) => !value.is_empty() && value != *initial,
            };
            if !holds || !applies(*effect, property, element, parent) {
                continue;
            }
            // An axis that is left `visible` scrolls if the other does not.
            let other_axis = match *property {
                "overflow-x" => "overflow-y",
                "overflow-y" => "overflow-x",
                _ => property,
            };
            let declaration = [property, other_axis].into_iter().find_map(|name| {
                let place = observation
                    .setters(index, name)
                    .next()
                    .filter(|&it| observation.is_authors(it))?;
                Some(reporter.winner(place, property))
            });
            causes.push(Cause { effect: *effect, property, value: value.to_owned(), declaration });
        }
        if !causes.is_empty() {
            let is_overflow = |cause: &Cause| cause.property.starts_with("overflow");
            // The `overflow` of the root and the body is the viewport's.
            let overflows = is_container && index + 2 < observation.levels.len();
            let confines = causes
                .iter()
                .any(|it| it.effect != Effect::Stacks && (overflows || !is_overflow(it)));
            let is_exceeded =
                confines && exceeds(&observation.levels[0].element.bounds, &element.bounds);
            let is_escaped = !is_container && causes.iter().any(is_overflow);
            ancestors.push(Ancestor {
                element: element.name.clone(),
                bounds: element.bounds,
                is_exceeded,
                is_escaped,
                causes,
            });
        }
    }
    ancestors
}

/// Whether `ancestor` can be the containing block of a box with this `position`.
fn contains(ancestor: &Measured, position: &str) -> bool {
    let effects =
        ["transform", "translate", "rotate", "scale", "perspective", "filter", "backdrop-filter"];
    let has = |property, words: &[&str]| {
        ancestor.computed(property).split([' ', ',']).any(|it| words.contains(&it))
    };
    let contains_fixed = effects.iter().any(|effect| ancestor.computed(effect) != "none")
        || has("will-change", &effects)
        || has("contain", &["layout", "paint", "content", "strict"])
        || has("content-visibility", &["auto", "hidden"]);
    match position {
        "fixed" => contains_fixed,
        "absolute" => contains_fixed || ancestor.computed("position") != "static",
        _ => true,
    }
}

fn applies(effect: Effect, property: &str, element: &Measured, parent: Option<&Measured>) -> bool {
    let position = element.computed("position");
    let is_item = parent.is_some_and(|it| {
        ["flex", "grid"].iter().any(|kind| it.computed("display").ends_with(kind))
    });
    match (property, element.computed("display")) {
        // The root is a stacking context in any case.
        _ if effect == Effect::Stacks && parent.is_none() => false,
        (_, "contents")
        | (
            "overflow-x" | "overflow-y" | "contain" | "transform" | "translate" | "rotate"
            | "scale",
            "inline",
        ) => false,
        ("z-index", _) => position != "static" || is_item,
        ("clip", _) => matches!(position, "absolute" | "fixed"),
        _ => true,
    }
}

fn exceeds(inner: &Bounds, outer: &Bounds) -> bool {
    let reaches = [
        outer.x - inner.x,
        outer.y - inner.y,
        inner.x + inner.width - outer.x - outer.width,
        inner.y + inner.height - outer.y - outer.height,
    ];
    inner.width * inner.height > 0.0 && reaches.iter().any(|&reach| reach > 0.5)
}
