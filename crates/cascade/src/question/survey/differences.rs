//! The computed values that differ between two versions of some elements.

use std::collections::BTreeSet;

use indexmap::IndexMap;
use rustc_hash::FxHashMap;
use stylescope_project::{Diagnostic, Location};

use super::side::{Alternative, Side};
use crate::cascade::{Cascade, Name};
use crate::property::Property;
use crate::query::Query;
use crate::question::computed::Computer;
use crate::question::gate::Gate;
use crate::style::{Evaluation, Twins};

/// The longhands of an element on which its others depend.
const OWN_BASES: [&str; 12] = [
    "animation-name",
    "color",
    "color-scheme",
    "direction",
    "display",
    "float",
    "font-family",
    "font-size",
    "line-height",
    "overflow-x",
    "overflow-y",
    "position",
];
/// Those of its parent.
const PARENT_BASES: [&str; 6] =
    ["color-scheme", "direction", "display", "font-size", "font-weight", "line-height"];

/// One longhand of one element that changes.
#[derive(Debug, Clone)]
pub struct Difference {
    /// The element, by its order in both queries.
    pub place: usize,
    /// The physical longhand.
    pub property: &'static str,
    /// The value before, and after.
    pub values: [String; 2],
    /// The condition under which it shows, unless it always does.
    pub when: Option<String>,
    /// A width at which that holds, where other longhands may follow from this one there.
    pub width: Option<f64>,
    /// The line that brings it about.
    pub cause: Option<Location>,
}

/// What a comparison may take for granted.
#[derive(Debug, Clone, Copy, Default)]
pub struct Shortcuts<'a> {
    /// The only longhands whose declarations may differ, where that is known.
    pub at_stake: Option<&'a BTreeSet<Property>>,
    /// Whether one element answers for all that match the same rules.
    pub shares_answers: bool,
}

/// What differs between the elements of two queries, place by place. For each, `unlisted` is how many
/// of its nearest ancestors no answer can name, so that what it inherits from them counts as its own.
pub fn differences(
    before: (&Cascade, &Query),
    after: (&Cascade, &Query),
    unlisted: &[usize],
    shortcuts: Shortcuts<'_>,
) -> Result<Vec<Difference>, Diagnostic> {
    let evaluations = [Evaluation::new(before.0, before.1)?, Evaluation::new(after.0, after.1)?];
    let queries = [before.1, after.1];
    let gates = [0, 1].map(|at| Gate::new(&evaluations[at], &queries[at].doubts));
    let sides = [0, 1].map(|at| Side {
        evaluation: &evaluations[at],
        computer: Computer::new(&evaluations[at], &gates[at]),
        generated: &queries[at].generated,
    });
    let mut twins =
        [0, 1].map(|at| Twins::new(&evaluations[at].page, !queries[at].generated.is_empty()));
    let (mut all, mut answers) = (Vec::new(), FxHashMap::default());
    for (place, unlisted) in
        unlisted.iter().enumerate().take_while(|_| !after.1.control.is_cancelled())
    {
        let pair = Pair {
            sides: &sides,
            elements: [0, 1].map(|at| evaluations[at].page.tree.places[place]),
        };
        let kind =
            shortcuts.shares_answers.then(|| [0, 1].map(|at| twins[at].of(pair.elements[at])));
        let own: &Vec<Difference> =
            answers.entry((kind.ok_or(place), unlisted)).or_insert_with(|| {
                let longhands = pair.longhands(*unlisted, shortcuts.at_stake).into_iter();
                longhands.flat_map(|it| pair.differences(place, it, *unlisted == 0)).collect()
            });
        all.extend(own.iter().map(|it| Difference { place, ..it.clone() }));
    }
    Ok(all)
}

/// One element, on both sides.
#[derive(Clone, Copy)]
struct Pair<'s, 'e, 'c> {
    sides: &'s [Side<'e, 'c>; 2],
    elements: [usize; 2],
}

/// The line of the first of some declarations that the `others` lack.
fn first_only(own: &[(String, Location)], others: &[(String, Location)]) -> Option<Location> {
    own.iter()
        .find(|(text, _)| others.iter().all(|(other, _)| other != text))
        .map(|(_, line)| line.clone())
}

fn named(names: &'static [&'static str]) -> impl Iterator<Item = Property> {
    names.iter().filter_map(|name| Property::from_name(name))
}

fn longhands_on(evaluation: &Evaluation<'_>, element: usize) -> impl Iterator<Item = Property> {
    evaluation
        .names(element)
        .into_iter()
        .filter_map(|name| if let Name::Standard(longhand) = name { Some(longhand) } else { None })
}

impl Pair<'_, '_, '_> {
    fn each<T>(&self, read: impl Fn(&Side<'_, '_>, usize) -> T) -> [T; 2] {
        [0, 1].map(|at| read(&self.sides[at], self.elements[at]))
    }

    fn differs<T: PartialEq>(&self, read: impl Fn(&Side<'_, '_>, usize) -> T) -> bool {
        let [before, after] = self.each(read);
        before != after
    }

    fn parent(&self) -> Option<Self> {
        let [before, after] = self.each(|side, element| side.evaluation.page.parent(element));
        Some(Self { elements: [before?, after?], ..*self })
    }

    fn values(&self, longhand: Property) -> [String; 2] {
        self.each(|side, element| side.value(element, longhand))
    }

    /// The longhands that may have changed.
    fn longhands(
        &self,
        unlisted: usize,
        at_stake: Option<&BTreeSet<Property>>,
    ) -> BTreeSet<Property> {
        let set: BTreeSet<Property> = self
            .each(|side, element| longhands_on(side.evaluation, element).collect::<Vec<_>>())
            .concat()
            .into_iter()
            .collect();
        let may_differ = |longhand: &Property| {
            at_stake.is_none_or(|all| longhand.logical_group().any(|it| all.contains(&it)))
        };
        let mut changed: BTreeSet<Property> = set
            .iter()
            .copied()
            .filter(|it| {
                may_differ(it) && self.differs(|side, element| side.declared(element, *it))
            })
            .collect();
        let root = Self { elements: [0, 0], ..*self };
        let has_other_bases = named(&OWN_BASES).any(|it| changed.contains(&it))
            || self.differs(|side, element| {
                side.evaluation.page.tree.nodes[element].element.tag.clone()
            })
            || self.differs(|side, element| {
                side.evaluation.page.tree.nodes[element].element.attributes.clone()
            })
            || self.parent().is_some_and(|parent| {
                named(&PARENT_BASES)
                    .any(|it| parent.differs(|side, element| side.value(element, it)))
            })
            || named(&["font-size"])
                .any(|it| root.differs(|side, element| side.value(element, it)));
        if has_other_bases {
            let of_browser = self.each(|side, element| {
                longhands_on(side.computer.browser(), element).collect::<Vec<_>>()
            });
            changed.extend(set.into_iter().chain(of_browser.concat()).chain(named(&[
                "display",
                "font-size",
                "height",
                "width",
            ])));
        }
        for above in std::iter::successors(self.parent(), Self::parent).take(unlisted) {
            let inherited = above.each(|side, element| {
                longhands_on(side.evaluation, element)
                    .filter(|it| it.is_inherited())
                    .collect::<Vec<_>>()
            });
            changed.extend(inherited.concat());
        }
        changed
    }

    fn differences(
        &self,
        place: usize,
        longhand: Property,
        has_listed_parent: bool,
    ) -> Vec<Difference> {
        let (values, [old, new]) = (
            self.values(longhand),
            self.each(|side, element| side.alternatives(element, longhand)),
        );
        let difference = |values, when, width, cause| Difference {
            place,
            property: longhand.name(),
            values,
            when,
            width,
            cause,
        };
        if values[0] != values[1] {
            let is_inherited = has_listed_parent
                && longhand.is_inherited()
                && self.parent().is_some_and(|parent| parent.values(longhand) == values);
            let follows_color = longhand.name() != "color"
                && named(&["color"]).any(|color| self.values(color) == values);
            let unless = old.keys().chain(new.keys()).next().map(|when| format!("unless {when}"));
            let [one, other] = self.each(|side, element| side.reservation(element, longhand));
            let is_own = !(is_inherited || follows_color);
            return Vec::from_iter(is_own.then(|| {
                difference(values, unless.or(one).or(other), None, self.cause(longhand))
            }));
        }
        let all = |side: &IndexMap<String, Alternative>| {
            side.values()
                .map(|it| it.value.clone())
                .filter(|it| *it != values[0])
                .collect::<Vec<_>>()
        };
        // A condition may only have been worded otherwise.
        if all(&old) == all(&new)
            && old.keys().chain(new.keys()).all(|when| {
                !when.contains('@') || (old.contains_key(when) && new.contains_key(when))
            })
        {
            return Vec::new();
        }
        let conditions = new.keys().chain(old.keys().filter(|when| !new.contains_key(*when)));
        let under = |when: &String| {
            let own =
                [&old, &new].map(|side| side.get(when).map_or(&values[0], |it| &it.value).clone());
            let Alternative { behind, width, .. } = new.get(when).or(old.get(when))?;
            let earlier = old.get(when).map_or(&[][..], |it| &it.behind);
            let cause = first_only(behind, earlier).or_else(|| Some(behind.first()?.1.clone()));
            let width = width.filter(|_| OWN_BASES.contains(&longhand.name()));
            (own[0] != own[1]).then(|| difference(own, Some(when.clone()), width, cause))
        };
        conditions.filter_map(under).collect()
    }

    /// The nearest declaration that has changed, of the longhand itself or of one that it follows.
    fn cause(&self, longhand: Property) -> Option<Location> {
        let lineage = || std::iter::successors(Some(*self), Self::parent);
        let names = [longhand].into_iter().chain(named(&[
            "font-size",
            "display",
            "position",
            "color",
            "color-scheme",
        ]));
        names.into_iter().find_map(|name| {
            lineage()
                .take(if name.is_inherited() { usize::MAX } else { 2 })
                .find_map(|pair| pair.own_cause(name))
        })
    }

    fn own_cause(&self, longhand: Property) -> Option<Location> {
        let [old, new] = self.each(|side, element| side.behind(element, longhand));

        first_only(&new, &old).or_else(|| first_only(&old, &new))
    }
}
