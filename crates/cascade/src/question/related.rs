//! What else an element could be given that would bring in more rules.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashSet;

use super::report::Reporter;
use crate::cascade::Name;
use crate::property::Property;
use crate::selector::Simple;
use crate::sheet::Declaration;

const MOST: usize = 8;

/// The first few, and how many more there are. With properties asked for, only the rules that bear on those count.
pub(super) fn find(
    reporter: &Reporter<'_, '_>,
    asked: &IndexMap<String, Name>,
) -> (Vec<String>, Option<usize>) {
    let (page, cascade) = (&reporter.evaluation.page, reporter.evaluation.page.cascade);
    let element = &page.tree.nodes[page.subject_node].element;
    let standard = asked
        .values()
        .filter_map(|name| if let Name::Standard(property) = name { Some(property) } else { None });
    let longhands: FxHashSet<Property> = standard
        .flat_map(|property| property.longhands())
        .flat_map(|longhand| longhand.logical_group())
        .collect();
    let bears = |declaration: &Declaration| match declaration.property {
        Some(property) => property.longhands().iter().any(|longhand| longhands.contains(longhand)),
        None => reporter.variables.contains(declaration.name()),
    };
    let is_lacked = |simple: &&Simple| match simple {
        Simple::Tag(_) => element.tag.is_none(),
        Simple::Id(_) => element.id.is_none(),
        Simple::Class(name, _) => !element.has_class(name),
        Simple::Attribute(test) => {
            element.attribute(&test.name).is_none_or(|value| !test.accepts(value))
        }
        _ => false,
    };

    let postings = cascade.family_of(element, page.owners);
    let mut related = IndexSet::new();
    for posting in postings {
        let selector = cascade.selector(posting);
        if selector.pseudo_element == page.pseudo_element
            && (asked.is_empty()
                || cascade.rule(posting.sheet, posting.rule).declarations().iter().any(bears))
        {
            related.extend(selector.subject().iter().filter(is_lacked).map(Simple::to_string));
        }
    }
    let more = related.len().checked_sub(MOST).filter(|more| *more > 0);
    (related.into_iter().take(MOST).collect(), more)
}
