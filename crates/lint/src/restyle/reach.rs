//! The elements whose values an edit can change.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use similar::{Algorithm, DiffOp, capture_diff_slices};
use stylescope_cascade::document::Rendered;
use stylescope_cascade::property::Property;
use stylescope_cascade::survey::{classes_in, may_match, rule_prints, subject_classes};
use stylescope_cascade::value::references;
use stylescope_cascade::{Cascade, Class, Declaration, Element, Rule, Selector};

/// What a selector has if it depends on an element's siblings or descendants.
const RELATIONS: [&str; 7] = ["+", "~", ":has(", ":nth-", "-child", "-of-type", ":empty"];

/// How far below an element a change goes.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Depth {
    #[default]
    Nowhere,
    Itself,
    Children,
    All,
}

pub(super) struct Reach<'c> {
    /// The rules that the edit adds, changes, moves or removes.
    pub(super) rules: Vec<&'c Rule>,
    /// Whether each element after the edit may have changed.
    pub(super) nodes: Vec<bool>,
    /// The only longhands that may be declared otherwise, where the elements themselves are the same.
    pub(super) longhands: Option<BTreeSet<Property>>,
}

impl<'c> Reach<'c> {
    pub(super) fn of(
        cascades: [&'c Cascade; 2],
        documents: [&[Rendered]; 2],
        earlier: &[Option<usize>],
    ) -> Self {
        let ((rules, is_rest_changed), nodes) = (changed_rules(cascades), documents[1]);
        if is_rest_changed {
            return Self { rules, nodes: vec![true; nodes.len()], longhands: None };
        }
        let (variables, inherits) = (
            changed_variables(&rules, cascades[1]),
            cascades[1]
                .rules()
                .flat_map(Rule::declarations)
                .filter(|it| it.value() == "inherit")
                .map(Declaration::name)
                .collect(),
        );
        let reads_one = |text: &str| {
            !variables.is_empty()
                && text.contains("var(")
                && references(text).iter().any(|name| variables.contains(name))
        };
        let readers = cascades[1].rules().map(|rule| {
            (
                rule,
                depth_of(rule.declarations().iter().filter(|it| reads_one(it.value())), &inherits),
            )
        });
        let mut touched: Vec<(&Rule, Depth)> = rules
            .iter()
            .map(|rule| (*rule, depth_of(rule.declarations().iter(), &inherits)))
            .chain(readers)
            .collect();
        touched.retain(|(_, depth)| *depth > Depth::Nowhere);

        let by_class = ByClass::new(&touched);
        let (mut depths, mut verdicts) = (vec![Depth::Nowhere; nodes.len()], FxHashMap::default());
        depths.iter_mut().take(2).for_each(|depth| *depth = depth_by_themes(cascades, &touched));
        let (mut related, mut has_same_elements) = (None, documents[0].len() == nodes.len());
        for (at, node) in nodes.iter().enumerate() {
            let before = earlier[at].map(|it| &documents[0][it]);
            let (by_rules, is_same) = *verdicts
                .entry((
                    Arc::as_ptr(&node.notes),
                    Arc::as_ptr(&node.element),
                    before.map(|it| Arc::as_ptr(&it.notes)),
                ))
                .or_insert_with(|| {
                    let matching = by_class.that_may_match(&node.element);
                    let inline = node
                        .notes
                        .inline
                        .iter()
                        .any(|(text, _)| reads_one(text))
                        .then_some(Depth::All);
                    (
                        matching.chain(inline).max().unwrap_or_default(),
                        before.is_some_and(|before| is_alike(before, node)),
                    )
                });
            let was = |relative: Option<usize>| relative.map(|it| earlier[it]);
            let is_in_place = before.is_some_and(|it| {
                was(node.parent) == it.parent.map(Some)
                    && was(node.previous.node) == it.previous.node.map(Some)
                    && was(node.next.node) == it.next.node.map(Some)
            });
            let has_lost_children = earlier[at].zip(before).is_some_and(|(old, it)| {
                (it.end == old + 1) != (node.end == at + 1) || it.has_text != node.has_text
            });
            depths[at] = depths[at].max(by_rules);
            has_same_elements &= !node
                .notes
                .inline
                .iter()
                .any(|(text, _)| reads_one(text) || text.contains("inherit"));
            if !is_same || !is_in_place || has_lost_children {
                has_same_elements = false;
                depths[at] = Depth::All;
                let selectors: &Vec<(&Selector, Depth)> =
                    related.get_or_insert_with(|| relational(cascades[1], &inherits));
                mark_relatives(
                    nodes,
                    at,
                    before.filter(|_| is_in_place && !has_lost_children),
                    selectors,
                    &mut depths,
                );
            }
        }
        pass_down(nodes, &mut depths);
        let edited = rules.iter().flat_map(|rule| rule.declarations());
        let following = cascades[1]
            .rules()
            .flat_map(Rule::declarations)
            .filter(|it| reads_one(it.value()) || it.value().contains("inherit"));
        let properties = edited.chain(following).filter_map(|it| Property::from_name(it.name()));
        let longhands =
            has_same_elements.then(|| properties.flat_map(Property::longhands).copied().collect());
        Self {
            rules,
            longhands,
            nodes: depths.into_iter().map(|depth| depth > Depth::Nowhere).collect(),
        }
    }
}

/// The rules that differ between two cascades, and whether anything else does.
fn changed_rules(cascades: [&Cascade; 2]) -> (Vec<&Rule>, bool) {
    let [(old, old_rest), (new, new_rest)] = cascades.map(rule_prints);
    let prints = [&old, &new].map(|side| side.iter().map(|(print, _)| *print).collect::<Vec<_>>());
    let steps = capture_diff_slices(Algorithm::Patience, &prints[0], &prints[1])
        .into_iter()
        .filter(|it| !matches!(it, DiffOp::Equal { .. }));
    let rules = steps
        .flat_map(|it| old[it.old_range()].iter().chain(&new[it.new_range()]))
        .map(|(_, rule)| *rule);
    (rules.collect(), old_rest != new_rest)
}

/// The selectors of some rules, each under a class that its element needs, if it needs one.
struct ByClass<'c>(FxHashMap<Option<Class>, Vec<(&'c Selector, Depth)>>);

impl<'c> ByClass<'c> {
    fn new(rules: &[(&'c Rule, Depth)]) -> Self {
        let mut filed: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for (rule, depth) in rules {
            for selector in rule.selectors() {
                filed.entry(subject_classes(selector).pop()).or_default().push((selector, *depth));
            }
        }
        Self(filed)
    }

    fn that_may_match(&self, element: &Element) -> impl Iterator<Item = Depth> {
        let keys = element
            .classes
            .iter()
            .chain(&element.unsettled_classes)
            .cloned()
            .map(Some)
            .chain([None]);
        let selectors = keys.filter_map(|key| self.0.get(&key)).flatten();
        selectors.filter(move |(selector, _)| may_match(selector, element)).map(|(_, depth)| *depth)
    }
}

/// How far some rules reach below the root and the body, on which a theme puts its mark.
fn depth_by_themes(cascades: [&Cascade; 2], touched: &[(&Rule, Depth)]) -> Depth {
    let is_of_theme = |selector: &Selector| {
        !selector.to_string().contains(' ')
            && cascades.iter().any(|it| !it.themes_of(selector).is_empty())
    };
    let depths = touched.iter().filter(|(rule, _)| rule.selectors().iter().any(is_of_theme));
    depths.map(|(_, depth)| *depth).max().unwrap_or_default()
}

fn pass_down(nodes: &[Rendered], depths: &mut [Depth]) {
    for (at, node) in nodes.iter().enumerate() {
        let from_parent = match node.slot.or(node.parent).map(|parent| depths[parent]) {
            Some(Depth::All) => Depth::All,
            Some(Depth::Children) => Depth::Itself,
            _ => Depth::Nowhere,
        };
        depths[at] = depths[at].max(from_parent);
    }
}

fn is_alike(one: &Rendered, other: &Rendered) -> bool {
    let (old, new) = (&one.notes, &other.notes);
    one.element == other.element
        && old.inline.iter().map(|(text, _)| text).eq(new.inline.iter().map(|(text, _)| text))
        && old
            .classes
            .iter()
            .map(|it| (&it.class, &it.when))
            .eq(new.classes.iter().map(|it| (&it.class, &it.when)))
}

/// `inherits` has the properties that some rule takes from a parent.
fn depth_of<'d>(
    declarations: impl Iterator<Item = &'d Declaration>,
    inherits: &FxHashSet<&str>,
) -> Depth {
    let depth = |declaration: &Declaration| {
        let Some(property) = Property::from_name(declaration.name()) else { return Depth::Nowhere };
        let mut names = property.longhands().iter().chain([&property]);
        let is_related = |name: &&str| name.split('-').next() == property.name().split('-').next();
        match property.name() {
            _ if names.any(|it| it.is_inherited()) || inherits.iter().any(is_related) => Depth::All,
            "display" => Depth::Children,
            _ => Depth::Itself,
        }
    };
    declarations.map(depth).max().unwrap_or_default()
}

/// The variables to which some `rules` give other values than before, and all that follow from those.
fn changed_variables(rules: &[&Rule], cascade: &Cascade) -> FxHashSet<String> {
    let mut counts: FxHashMap<_, usize> = FxHashMap::default();
    for rule in rules {
        let place = (
            rule.selectors().iter().map(ToString::to_string).collect::<Vec<_>>(),
            rule.conditions(),
        );
        for declaration in rule.declarations().iter().filter(|it| it.is_custom()) {
            *counts
                .entry((
                    declaration.name(),
                    declaration.value(),
                    declaration.is_important(),
                    place.clone(),
                ))
                .or_default() += 1;
        }
    }
    // Where one rule is edited, what it had before too is the same. Where several are, they may have changed places.
    let is_one_edit =
        rules.iter().filter(|rule| rule.declarations().iter().any(Declaration::is_custom)).count()
            == 2
            && counts.values().any(|count| *count == 1);
    let mut changed: FxHashSet<String> = counts
        .iter()
        .filter(|(_, count)| **count == 1 || !is_one_edit)
        .map(|(key, _)| key.0.to_owned())
        .collect();
    let aliases = cascade
        .rules()
        .flat_map(Rule::declarations)
        .filter(|it| !changed.is_empty() && it.is_custom() && it.value().contains("var("));
    let aliases: Vec<(&str, Vec<String>)> =
        aliases.map(|it| (it.name(), references(it.value()))).collect();
    loop {
        let more: Vec<String> = aliases
            .iter()
            .filter(|(name, read)| {
                !changed.contains(*name) && read.iter().any(|it| changed.contains(it))
            })
            .map(|(name, _)| (*name).to_owned())
            .collect();
        if more.is_empty() {
            return changed;
        }
        changed.extend(more);
    }
}

fn relational<'c>(cascade: &'c Cascade, inherits: &FxHashSet<&str>) -> Vec<(&'c Selector, Depth)> {
    let is_relational = |selector: &&Selector| {
        let text = selector.to_string();
        RELATIONS.iter().any(|it| text.contains(it))
    };
    let depth = |rule: &Rule| {
        if rule.declarations().iter().any(Declaration::is_custom) {
            Depth::All
        } else {
            depth_of(rule.declarations().iter(), inherits)
        }
    };
    cascade
        .rules()
        .flat_map(|rule| {
            rule.selectors().iter().filter(is_relational).map(move |it| (it, depth(rule)))
        })
        .collect()
}

/// Marks what may match otherwise because of the element `at`. `before` is what it was, if it has kept its place.
fn mark_relatives(
    nodes: &[Rendered],
    at: usize,
    before: Option<&Rendered>,
    selectors: &[(&Selector, Depth)],
    depths: &mut [Depth],
) {
    let node = &nodes[at];
    let has = |it: &Rendered, name: &str| {
        it.notes
            .classes
            .iter()
            .find(|written| written.class.name == name)
            .map(|written| written.when.clone())
    };
    let only_classes = before.filter(|it| {
        (&it.element.tag, &it.element.id, &it.element.attributes)
            == (&node.element.tag, &node.element.id, &node.element.attributes)
    });
    let is_moved = |selector: &Selector| {
        only_classes.is_none_or(|before| {
            selector.to_string().contains("[class")
                || classes_in(selector)
                    .iter()
                    .any(|class| has(before, &class.name) != has(node, &class.name))
        })
    };
    let selectors: Vec<_> = selectors.iter().filter(|(selector, _)| is_moved(selector)).collect();
    let Some(parent) =
        node.parent.filter(|parent| !selectors.is_empty() && depths[*parent] < Depth::All)
    else {
        return;
    };
    for other in std::iter::successors(Some(parent), |it| nodes[*it].parent)
        .chain(parent + 1..nodes[parent].end)
    {
        let deeper = selectors.iter().filter(|(selector, depth)| {
            *depth > depths[other] && may_match(selector, &nodes[other].element)
        });
        depths[other] = deeper.map(|(_, depth)| *depth).max().unwrap_or(depths[other]);
    }
}
