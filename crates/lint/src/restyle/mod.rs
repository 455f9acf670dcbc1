//! The elements whose computed values an edit changes.

mod part;
mod reach;
mod tags;

use std::sync::Arc;

use indexmap::IndexMap;
use rayon::ThreadPoolBuilder;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use stylescope_cascade::document::Likeness;
use stylescope_cascade::survey::{Difference, Shortcuts, may_match};
use stylescope_model::Error;
use stylescope_model::compare::{Edit, Restyled, StyleChange};
use stylescope_model::elements::Document;
use stylescope_model::sheets::Styles;
use stylescope_project::{Code, FileKind, Location};

use self::part::{Found, Part, joined};
use self::reach::Reach;
use self::tags::{Pairing, Tag};
use crate::checked::{Checked, STACK_BYTES};
use crate::site::Site;

/// How many elements one thread compares at a time, which bounds its memory.
const ELEMENTS_AT_ONCE: usize = 400;

/// What an edit does to the elements.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Restyling {
    /// Those that change. Those in files that the edit did not touch come first.
    pub elements: Vec<Restyled>,
    /// How many tags are new.
    pub added: usize,
    /// How many are gone.
    pub removed: usize,
    /// Why no elements were compared, if none were.
    pub unknown: Option<&'static str>,
}

/// What an `edit` restyles, if the project has elements.
pub fn restyle(edit: &Edit, entry: Option<&str>) -> Result<Option<Restyling>, Error> {
    let has_elements = Checked::of_sheets(&edit.before, entry)?
        .sites
        .iter()
        .any(|site| site.whole.entry.is_some());
    has_elements.then(|| restyle_with(edit, entry, false)).transpose()
}

/// The same, by evaluating every element twice. It is the oracle of the tests.
pub fn restyle_every_element(edit: &Edit) -> Result<Restyling, Error> {
    restyle_with(edit, None, true)
}

fn restyle_with(edit: &Edit, entry: Option<&str>, is_exhaustive: bool) -> Result<Restyling, Error> {
    let [mut before, mut after] = Checked::around(edit, entry)?;
    compare(&mut before, &mut after, is_exhaustive)
}

/// Compares two versions, and tells each which of its elements the edit reaches.
pub(crate) fn compare(
    before: &mut Checked<'_>,
    after: &mut Checked<'_>,
    is_exhaustive: bool,
) -> Result<Restyling, Error> {
    let mut restyling = Restyling::default();
    for new in 0..after.sites.len() {
        let path = |site: &Site| site.whole.entry.as_ref().map(|it| it.path.clone());
        let Some(old) = before.sites.iter().position(|it| path(it) == path(&after.sites[new]))
        else {
            continue;
        };
        let sites = [&before.sites[old], &after.sites[new]];
        let [Some(one), Some(other)] = sites.map(|it| it.document.as_deref()) else { continue };
        let (checked, documents) = ([&*before, &*after], [one, other]);
        let reach_by = |earlier: &[Option<usize>]| {
            Reach::of(sites.map(Site::cascade), documents.map(|it| &*it.nodes), earlier)
        };
        let (pairing, reach) = if Arc::ptr_eq(&one.nodes, &other.nodes) && !is_exhaustive {
            let reach = reach_by(&(0..one.nodes.len()).map(Some).collect::<Vec<_>>());
            (Pairing::of_one(after, other, &reach.nodes), reach)
        } else {
            let pairing = Pairing::of(checked, documents);
            let reach = reach_by(&pairing.earlier);
            (pairing, reach)
        };
        let comparison = Comparison { checked, sites, documents, pairing };
        let [earlier, later] = comparison.add_to(&mut restyling, &reach, is_exhaustive)?;
        (before.sites[old].reached, after.sites[new].reached) = (Some(earlier), Some(later));
    }
    restyling.unknown = after
        .sites
        .iter()
        .all(|site| site.reached.is_none())
        .then_some("no page or application was found, before and after");
    restyling.elements.sort_by_cached_key(|it| {
        (after.is_in_scope(&it.file), it.file.clone(), it.line, it.column)
    });
    restyling.elements.dedup_by(|one, other| {
        (&one.file, one.line, one.column) == (&other.file, other.line, other.column)
    });
    Ok(restyling)
}

/// One application, before and after.
struct Comparison<'a> {
    checked: [&'a Checked<'a>; 2],
    sites: [&'a Site; 2],
    documents: [&'a Document; 2],
    pairing: Pairing,
}

impl Comparison<'_> {
    /// Gives the elements that are reached, on each side.
    fn add_to(
        &self,
        restyling: &mut Restyling,
        reach: &Reach<'_>,
        is_exhaustive: bool,
    ) -> Result<[Vec<usize>; 2], Error> {
        let (nodes, earlier) = (&self.documents[1].nodes, &self.pairing.earlier);

        let reached: Vec<usize> =
            (0..nodes.len()).filter(|node| is_exhaustive || reach.nodes[*node]).collect();
        let (mut is_named, mut is_listed) = (vec![false; nodes.len()], vec![false; nodes.len()]);
        let is_frame = |tag: &Tag| {
            matches!(tag.at.name.as_str(), "html" | "body")
                || (FileKind::of(&tag.at.file) == FileKind::Html && self.pairing.has_components)
        };
        for tag in &self.pairing.tags {
            let is_frame = is_frame(tag);
            for &node in &tag.nodes {
                (is_named[node], is_listed[node]) = (true, is_listed[node] || !is_frame);
            }
        }

        let named = reached.iter().copied().filter(|node| is_named[*node]);
        let found = if is_exhaustive {
            self.differences(named, &is_listed, Shortcuts::default())?
        } else {
            // What is inherited from an element that is listed is left out.
            let may_show = |node: &usize| {
                !reach.only_inherits[*node] || self.unlisted_above(*node, &is_listed) > 0
            };
            let models = self.models(named.filter(may_show), &is_listed);
            let distinct =
                models.iter().filter(|(node, model)| node == model).map(|(node, _)| *node);
            let shortcuts = Shortcuts { at_stake: reach.longhands.as_ref(), shares_answers: true };
            let found = self.differences(distinct, &is_listed, shortcuts)?;
            models
                .iter()
                .filter_map(|(node, model)| Some((*node, found.get(model)?.clone())))
                .collect()
        };
        let edited: Vec<_> = reach
            .rules
            .iter()
            .filter(|rule| self.checked[1].is_own(rule.source()))
            .flat_map(|rule| rule.selectors())
            .collect();
        for tag in self
            .pairing
            .tags
            .iter()
            .filter(|tag| tag.nodes.iter().any(|node| found.contains_key(node)))
        {
            let file = self.checked[1].context.view.display(&tag.at.file);
            let changes = self.changes(tag, &found, &Location::new(&*file, tag.at.line));
            let is_matched = |node: &usize| {
                edited.iter().any(|selector| may_match(selector, &nodes[*node].element))
            };
            let is_direct = tag.is_edited || tag.nodes.iter().any(is_matched);
            restyling.elements.push(Restyled {
                file,
                line: tag.at.line,
                column: tag.at.column,
                element: format!("<{}>", tag.at.name),
                changes,
                is_direct,
            });
        }
        restyling.added += self.pairing.added;
        restyling.removed += self.pairing.removed;
        Ok([
            reached
                .iter()
                .filter_map(|node| earlier[*node])
                .chain(self.pairing.models.iter().copied())
                .collect(),
            reached,
        ])
    }

    /// Each of some `nodes`, and the first that is like it both before and after. A layout has the same elements on each page.
    fn models(
        &self,
        nodes: impl Iterator<Item = usize>,
        is_listed: &[bool],
    ) -> Vec<(usize, usize)> {
        let [mut before, mut after] = self.documents.map(|it| Likeness::new(&it.nodes));
        let mut first = FxHashMap::default();
        let with_model = |node: usize| {
            let earlier = self.pairing.earlier[node]?;
            let kind = (before.of(earlier), after.of(node), self.unlisted_above(node, is_listed));
            Some((node, *first.entry(kind).or_insert(node)))
        };
        nodes.filter_map(with_model).collect()
    }

    /// How many of an element's nearest ancestors no answer can name.
    fn unlisted_above(&self, node: usize, is_listed: &[bool]) -> usize {
        let all = &self.documents[1].nodes;
        std::iter::successors(all[node].parent, |it| all[*it].parent)
            .take_while(|it| !is_listed[*it])
            .count()
    }

    fn differences(
        &self,
        nodes: impl Iterator<Item = usize>,
        is_listed: &[bool],
        shortcuts: Shortcuts<'_>,
    ) -> Result<Found, Error> {
        type Group = ([Arc<Styles>; 2], Vec<[usize; 2]>);
        let mut groups: IndexMap<[*const Styles; 2], Group> = IndexMap::new();
        for pair in nodes.filter_map(|node| Some([self.pairing.earlier[node]?, node])) {
            let styles = [0, 1]
                .map(|side| self.sites[side].styles_at(self.checked[side].context, pair[side]));
            groups
                .entry(styles.each_ref().map(Arc::as_ptr))
                .or_insert((styles, Vec::new()))
                .1
                .push(pair);
        }
        // A value is worked out through every ancestor, which the usual pool has too little stack for.
        let pool = ThreadPoolBuilder::new().stack_size(STACK_BYTES).build().map_err(|error| {
            Error::of(Code::InternalError, format!("No thread could be started: {error}."))
        })?;
        let (documents, contexts) = (self.documents, self.checked.map(|it| it.context));
        let parts: Vec<Part<'_>> = groups
            .values()
            .flat_map(|(styles, pairs)| {
                pairs.chunks(ELEMENTS_AT_ONCE).map(move |pairs| (styles, pairs))
            })
            .map(|(styles, pairs)| Part {
                documents,
                contexts,
                styles,
                nodes: [0, 1].map(|side| pairs.iter().map(|pair| pair[side]).collect()),
                unlisted: pairs
                    .iter()
                    .map(|[_, node]| self.unlisted_above(*node, is_listed))
                    .collect(),
                shortcuts,
            })
            .collect();
        let found: Result<Vec<Found>, Error> =
            pool.install(|| parts.par_iter().with_max_len(1).map(Part::differences).collect());
        Ok(found?.into_iter().flatten().collect())
    }

    /// The changes of a tag, over all the places where it is rendered.
    fn changes(&self, tag: &Tag, found: &Found, own_line: &Location) -> Vec<StyleChange> {
        let mut shared: IndexMap<_, (&Difference, Vec<usize>)> = IndexMap::new();
        for (node, difference) in tag
            .nodes
            .iter()
            .flat_map(|node| found.get(node).into_iter().flatten().map(move |it| (*node, it)))
        {
            shared
                .entry((difference.property, &difference.values, &difference.when))
                .or_insert((difference, Vec::new()))
                .1
                .push(node);
        }
        let is_partial =
            |nodes: &[usize]| nodes.len() < self.documents[1].rendering.nodes_of(&tag.at).count();
        let places: FxHashMap<usize, String> =
            if shared.values().any(|(_, nodes)| is_partial(nodes)) {
                self.documents[1]
                    .rendering
                    .places_of(&self.checked[1].context.view, &tag.at)
                    .into_iter()
                    .collect()
            } else {
                FxHashMap::default()
            };
        let change = |(difference, nodes): (&Difference, Vec<usize>)| {
            let [before, after] = difference.values.clone();
            let place = places.get(&nodes[0]).filter(|_| is_partial(&nodes)).cloned();
            StyleChange {
                property: difference.property.to_owned(),
                before,
                after,
                when: joined(difference.when.clone(), place),
                cause: difference.cause.clone().unwrap_or_else(|| own_line.clone()),
            }
        };
        shared.into_values().map(change).collect()
    }
}
