//! The places where an element is rendered, grouped so that each group takes one evaluation.

use std::hash::{BuildHasher, Hash, Hasher};

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::evaluation::Evaluation;
use super::page::Page;
use crate::property::Property;
use crate::sheet::Declaration;

/// The properties that the computed values of others depend on.
const BASES: [&str; 12] = [
    "animation",
    "appearance",
    "color",
    "color-scheme",
    "direction",
    "display",
    "float",
    "font",
    "overflow",
    "position",
    "writing-mode",
    "columns",
];

impl Evaluation<'_> {
    /// The subject's nodes, in groups to which the same declarations of some `longhands` apply, or of all. The largest is first.
    pub(crate) fn alike_places(&self, longhands: Option<&[Property]>) -> Vec<Vec<usize>> {
        let page = &self.page;
        if page.tree.places.len() < 2 {
            return vec![vec![page.subject_node]];
        }
        let bases = BASES
            .into_iter()
            .filter_map(Property::from_name)
            .flat_map(Property::longhands)
            .copied();
        let wanted = longhands.map(|all| {
            all.iter().copied().chain(bases).flat_map(Property::logical_group).collect()
        });
        let mut prints = Fingerprints { page, wanted, known: FxHashMap::default() };
        let mut groups: IndexMap<u64, Vec<usize>> = IndexMap::new();
        for &node in &page.tree.places {
            let lineage = page.tree.lineage(node).enumerate();
            let parts: Vec<u64> =
                lineage.filter_map(|(distance, node)| prints.of(node, distance < 2)).collect();
            groups.entry(FxBuildHasher.hash_one(parts)).or_default().push(node);
        }
        let mut groups: Vec<Vec<usize>> = groups.into_values().collect();
        groups.sort_by_key(|group| std::cmp::Reverse(group.len()));
        groups
    }
}

struct Fingerprints<'p, 'c> {
    page: &'p Page<'c>,
    wanted: Option<FxHashSet<Property>>,
    known: FxHashMap<(usize, bool), Option<u64>>,
}

impl Fingerprints<'_, '_> {
    /// Stands for all that a node gives the subject. One that is not `near` gives only what is inherited,
    /// and has none if that is nothing.
    fn of(&mut self, node: usize, is_near: bool) -> Option<u64> {
        if let Some(known) = self.known.get(&(node, is_near)) {
            return *known;
        }
        let matters = |declaration: &Declaration| {
            let longhands = declaration.property.map_or(&[][..], Property::longhands);
            let is_wanted = |it: &Property| {
                (is_near
                    || it.is_inherited()
                    || matches!(it.name(), "background-color" | "background-image" | "opacity"))
                    && self.wanted.as_ref().is_none_or(|wanted| wanted.contains(it))
            };
            declaration.is_custom() || longhands.iter().any(is_wanted)
        };
        let (mut hasher, mut gives_any) = (FxBuildHasher.build_hasher(), is_near);
        let browser = self.page.browser();
        for (declaration, candidate) in self
            .page
            .declarations(node)
            .chain(browser.declarations(node))
            .filter(|(it, _)| matters(it))
        {
            let place = candidate.hit.map(|hit| (hit.posting, hit.verdict as u8));
            (place, declaration.name(), declaration.value()).hash(&mut hasher);
            gives_any = true;
        }
        let known = &self.page.tree.nodes[node];
        if let Some(notes) = &known.notes {
            let unknown = (
                notes.unknown_classes.is_some(),
                notes.unknown_wrappers.is_some(),
                notes.unknown_styles.len(),
            );
            gives_any |= unknown != (false, false, 0);
            unknown.hash(&mut hasher);
            notes.unknown_styles.iter().for_each(|(properties, _)| properties.hash(&mut hasher));
        }
        let styles = |name: &str| name == "dir" || Property::from_name(name).is_some();
        for attribute in known.element.attributes.iter().filter(|(name, _)| styles(name)) {
            attribute.hash(&mut hasher);
            gives_any = true;
        }
        if is_near {
            known.element.tag.hash(&mut hasher);
        }
        *self.known.entry((node, is_near)).or_insert(gives_any.then(|| hasher.finish()))
    }
}
