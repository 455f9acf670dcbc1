//! What can be told of rules without matching them.

use std::hash::{BuildHasher, Hash, Hasher};
use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxBuildHasher;

use crate::cascade::{Cascade, PlacedSheet};
use crate::condition::Environment;
use crate::element::document::Rendered;
use crate::element::{Class, Element};
use crate::selector::{Compound, Selector, Simple};
use crate::sheet::{Declaration, Rule};

/// How deep the arguments of `:is()` are looked into.
const MOST_LEVELS: usize = 3;

/// Some declarations in order, each with a number that stands for all that it does, and a number for what is no rule.
type Prints<'c> = (Vec<(u64, &'c Rule, &'c Declaration)>, u64);

/// The prints of two cascades, but for the sheets with which both start or end.
pub fn declaration_prints(cascades: [&Cascade; 2]) -> [Prints<'_>; 2] {
    let ranks = cascades.map(|it| it.layers.ranks(&Environment::default()));
    let is_same = |(one, other): &(&PlacedSheet, &PlacedSheet)| {
        Arc::ptr_eq(&one.sheet, &other.sheet)
            && one.groups().map(|it| &it.text).eq(other.groups().map(|it| &it.text))
            && one.layers().map(|it| ranks[0].of(it)).eq(other.layers().map(|it| ranks[1].of(it)))
    };
    let [old, new] = cascades.map(|it| &it.placed[..]);
    let start = old.iter().zip(new).take_while(is_same).count();
    let end = old[start..].iter().rev().zip(new[start..].iter().rev()).take_while(is_same).count();
    cascades.map(|it| prints_of(it, start..it.placed.len() - end))
}

fn prints_of(cascade: &Cascade, sheets: Range<usize>) -> Prints<'_> {
    let (ranks, mut prints, mut others) =
        (cascade.layers.ranks(&Environment::default()), Vec::new(), FxBuildHasher.build_hasher());
    for (sheet, placed) in sheets.map(|at| (at, &cascade.placed[at])) {
        for (at, rule) in placed.sheet.rules.iter().enumerate() {
            let mut hasher = FxBuildHasher.build_hasher();
            (placed.sheet.scoping(), ranks.of(cascade.layer(sheet, at))).hash(&mut hasher);
            rule.selectors().iter().for_each(|it| (it.text(), it.specificity()).hash(&mut hasher));
            cascade.groups(sheet, at).for_each(|it| it.text.hash(&mut hasher));
            let all =
                rule.declarations().iter().map(|it| (it.name(), it.value(), it.is_important()));
            for (declaration, own) in rule.declarations().iter().zip(all.clone()) {
                let undone: Vec<_> = all
                    .clone()
                    .take_while(|_| declaration.value().contains("revert-rule"))
                    .collect();
                prints.push((
                    FxBuildHasher.hash_one((hasher.finish(), own, undone)),
                    rule,
                    declaration,
                ));
            }
        }
        // Tailwind registers its own variables as the utilities that need them come and go.
        let registered =
            placed.sheet.registrations.iter().filter(|it| !it.name.starts_with("--tw-"));
        registered.for_each(|it| (&it.name, &it.initial, it.inherits).hash(&mut others));
    }
    (prints, others.finish())
}

/// Whether a selector could match an element, by what it asks of that element alone.
pub fn may_match(selector: &Selector, element: &Element) -> bool {
    selector.pseudo_element.is_none() && fits(selector.subject(), element, 0)
}

/// The same for the element `at` a place of a `document`, by what it asks of the ancestors too.
pub fn may_match_at(
    cascade: &Cascade,
    selector: &Selector,
    document: &[Rendered],
    at: usize,
) -> bool {
    let lineage = || std::iter::successors(Some(&document[at]), |it| Some(&document[it.parent?]));
    let is_on_some_ancestor = |pair: &[Compound]| {
        pair[1].combinator.is_sibling()
            || lineage().skip(1).any(|it| fits(&pair[0].simples, &it.element, 0))
            || lineage().any(|it| it.notes.unknown_wrappers.is_some())
            || may_name_a_theme(cascade, &pair[0].simples)
    };
    may_match(selector, &document[at].element)
        && selector.compounds.windows(2).all(is_on_some_ancestor)
}

/// A theme puts its mark on the root or the body.
fn may_name_a_theme(cascade: &Cascade, simples: &[Simple]) -> bool {
    let themes = cascade.known_themes();
    simples.iter().any(|it| {
        themes.has_mark(it)
            || (!themes.all.is_empty() && matches!(it, Simple::Is(_) | Simple::Where(_)))
    })
}

fn fits(simples: &[Simple], element: &Element, level: usize) -> bool {
    simples.iter().all(|simple| match simple {
        Simple::Tag(tag) => element.tag.as_deref().is_none_or(|own| own == &**tag),
        Simple::Root => element.tag.as_deref() == Some("html"),
        Simple::Id(id) => {
            element.id.as_deref() == Some(id)
                || element.unsettled_attributes.iter().any(|it| it == "id")
        }
        Simple::Class(name, module) => element
            .classes
            .iter()
            .chain(&element.unsettled_classes)
            .any(|class| class.name == **name && class.module.as_deref() == module.as_deref()),
        Simple::Attribute(test) if !matches!(&*test.name, "class" | "id") => {
            matches!(element.tag.as_deref(), Some("html" | "body"))
                || element.attribute(&test.name).is_some()
                || element.unsettled_attributes.iter().any(|it| *it == *test.name)
        }
        Simple::Is(list) | Simple::Where(list) if level < MOST_LEVELS => {
            list.iter().any(|member| fits(member.subject(), element, level + 1))
        }
        _ => true,
    })
}

fn class_of(simple: &Simple) -> Option<Class> {
    let Simple::Class(name, module) = simple else { return None };
    Some(Class { name: name.to_string(), module: module.as_deref().map(str::to_owned) })
}

/// The classes that a selector's own element must have.
pub fn subject_classes(selector: &Selector) -> Vec<Class> {
    selector.subject().iter().filter_map(class_of).collect()
}

/// Every class that a selector mentions.
pub fn classes_in(selector: &Selector) -> Vec<Class> {
    let mut classes = Vec::new();
    selector.walk(&mut |simple| classes.extend(class_of(simple)));
    classes
}
