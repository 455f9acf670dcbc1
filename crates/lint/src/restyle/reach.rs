//! The elements whose values an edit can change.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use similar::{Algorithm, DiffOp, capture_diff_slices};
use stylescope_cascade::document::Rendered;
use stylescope_cascade::property::Property;
use stylescope_cascade::survey::{classes_in, may_match, rule_prints, subject_classes};
use stylescope_cascade::value::references;
use stylescope_cascade::{Cascade, Declaration, Rule, Selector, Sheet};
use stylescope_model::elements::Nodes;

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
        documents: [&Nodes; 2],
        earlier: &[Option<usize>],
    ) -> Self {
        let ((rules, is_rest_changed), nodes) = (changed_rules(cascades), documents[1]);
        if is_rest_changed {
            return Self { rules, nodes: vec![true; nodes.len()], longhands: None };
        }
        let variables = changed_variables(&rules, cascades[1]);
        let reads_one = |text: &str| {
            !variables.is_empty()
                && text.contains("var(")
                && references(text).iter().any(|name| variables.contains(name))
        };
        let edited =
            rules.iter().flat_map(|rule| rule.declarations().iter().map(move |it| (*rule, it)));
        let all = declarations_in(cascades[1].sheets().filter(|_| !variables.is_empty()));
        let touched: Vec<_> = edited.chain(all.filter(|(_, it)| reads_one(it.value()))).collect();

        let mut depths = vec![Depth::Nowhere; nodes.len()];
        depths.iter_mut().take(2).for_each(|depth| *depth = depth_by_themes(cascades, &touched));
        mark_matched(nodes, &touched, &mut depths);
        let has_other_elements = !std::ptr::eq(documents[0], nodes)
            && mark_changed(documents, earlier, cascades[1], &mut depths);

        let inheriting = declarations_in(cascades[1].sheets().filter(|it| it.digest().has_inherit));
        let inheriting: Vec<_> =
            inheriting.filter(|(_, it)| it.value().contains("inherit")).collect();
        let families: FxHashSet<&str> = touched.iter().map(|(_, it)| family_of(it)).collect();
        let is_heir = |(_, it): &&(&Rule, &Declaration)| {
            has_other_elements
                || families.contains(family_of(it))
                || families.contains("all")
                || it.name() == "all"
        };
        let mut as_heirs = vec![Depth::Nowhere; nodes.len()];
        let heirs: Vec<_> = inheriting.iter().filter(is_heir).copied().collect();
        mark_matched(nodes, &heirs, &mut as_heirs);

        let mut has_inline_followers = false;
        for &at in nodes.with_style() {
            for (text, _) in &nodes[at].notes.inline {
                let list = if reads_one(text) {
                    &mut depths
                } else if text.contains("inherit") {
                    &mut as_heirs
                } else {
                    continue;
                };
                (list[at], has_inline_followers) = (Depth::All, true);
            }
        }
        pass_down(nodes, &as_heirs, &mut depths);
        let properties =
            touched.iter().chain(&inheriting).filter_map(|(_, it)| Property::from_name(it.name()));
        let longhands = (!has_other_elements && !has_inline_followers)
            .then(|| properties.flat_map(Property::longhands).copied().collect());
        Self {
            rules,
            longhands,
            nodes: depths.into_iter().map(|depth| depth > Depth::Nowhere).collect(),
        }
    }
}

fn declarations_in<'c>(
    sheets: impl Iterator<Item = &'c Arc<Sheet>>,
) -> impl Iterator<Item = (&'c Rule, &'c Declaration)> {
    let rules = sheets.flat_map(|sheet| sheet.rules());
    rules.flat_map(|rule| rule.declarations().iter().map(move |it| (rule, it)))
}

/// A word that a property shares with its shorthands, its logical twins and those that its computed value follows.
fn family_of(declaration: &Declaration) -> &str {
    match declaration.name().split('-').next().unwrap_or_default() {
        "top" | "right" | "bottom" | "left" => "inset",
        "width" | "height" | "inline" | "block" => "size",
        "row" | "column" | "columns" => "gap",
        "align" | "justify" => "place",
        "position" | "float" => "display",
        word => word,
    }
}

/// The rules that differ between two cascades, and whether anything else does.
fn changed_rules(cascades: [&Cascade; 2]) -> (Vec<&Rule>, bool) {
    let [(old, old_rest), (new, new_rest)] = rule_prints(cascades);
    let prints = [&old, &new].map(|side| side.iter().map(|(print, _)| *print).collect::<Vec<_>>());
    let steps = capture_diff_slices(Algorithm::Patience, &prints[0], &prints[1])
        .into_iter()
        .filter(|it| !matches!(it, DiffOp::Equal { .. }));
    let rules = steps
        .flat_map(|it| old[it.old_range()].iter().chain(&new[it.new_range()]))
        .map(|(_, rule)| *rule);
    (rules.collect(), old_rest != new_rest)
}

/// Marks the elements that some `declarations` may apply to.
fn mark_matched(nodes: &Nodes, declarations: &[(&Rule, &Declaration)], depths: &mut [Depth]) {
    for (rule, depth) in by_rule(declarations) {
        for selector in rule.selectors() {
            let mut mark = |at: usize| {
                if depth > depths[at] && may_match(selector, &nodes[at].element) {
                    depths[at] = depth;
                }
            };
            match subject_classes(selector).pop() {
                Some(class) => nodes.with_class(&class).iter().copied().for_each(&mut mark),
                None => (0..nodes.len()).for_each(&mut mark),
            }
        }
    }
}

/// Marks the elements that are not what or where they were, and those that may match otherwise for it. Says whether there are any.
fn mark_changed(
    [old_nodes, nodes]: [&Nodes; 2],
    earlier: &[Option<usize>],
    cascade: &Cascade,
    depths: &mut [Depth],
) -> bool {
    let (mut selectors, mut verdicts) = (None, FxHashMap::default());
    for (at, node) in nodes.iter().enumerate() {
        let before = earlier[at].map(|it| &old_nodes[it]);
        let is_same = before.is_some_and(|before| {
            let pair = (Arc::as_ptr(&before.notes), Arc::as_ptr(&node.notes));
            *verdicts.entry(pair).or_insert_with(|| is_alike(before, node))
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
        if !is_same || !is_in_place || has_lost_children {
            depths[at] = Depth::All;
            let before = before.filter(|_| is_in_place && !has_lost_children);
            mark_relatives(
                nodes,
                at,
                before,
                selectors.get_or_insert_with(|| relational(cascade)),
                depths,
            );
        }
    }
    selectors.is_some() || old_nodes.len() != nodes.len()
}

/// How far some rules reach below the root and the body, on which a theme puts its mark.
fn depth_by_themes(cascades: [&Cascade; 2], touched: &[(&Rule, &Declaration)]) -> Depth {
    let is_of_theme = |selector: &Selector| {
        !selector.to_string().contains(' ')
            && cascades.iter().any(|it| !it.themes_of(selector).is_empty())
    };
    let depths = by_rule(touched).filter(|(rule, _)| rule.selectors().iter().any(is_of_theme));
    depths.map(|(_, depth)| depth).max().unwrap_or_default()
}

/// `as_heirs` has how far a change goes that an element takes from its parent by `inherit`.
fn pass_down(nodes: &[Rendered], as_heirs: &[Depth], depths: &mut [Depth]) {
    for (at, node) in nodes.iter().enumerate() {
        let from_parent = match node.slot.or(node.parent).map(|parent| depths[parent]) {
            Some(Depth::All) => Depth::All,
            Some(Depth::Children) => as_heirs[at].max(Depth::Itself),
            Some(Depth::Itself) => as_heirs[at],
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

/// The rules of some declarations, each with the greatest depth of those.
fn by_rule<'c>(
    declarations: &[(&'c Rule, &Declaration)],
) -> impl Iterator<Item = (&'c Rule, Depth)> {
    let runs = declarations.chunk_by(|(one, _), (other, _)| std::ptr::eq(*one, *other));
    let depths = runs.map(|run| (run[0].0, depth_of(run.iter().map(|(_, it)| *it))));
    depths.filter(|(_, depth)| *depth > Depth::Nowhere)
}

fn depth_of<'d>(declarations: impl Iterator<Item = &'d Declaration>) -> Depth {
    let depth = |declaration: &Declaration| {
        let Some(property) = Property::from_name(declaration.name()) else { return Depth::Nowhere };
        match property.name() {
            _ if property.longhands().iter().chain([&property]).any(|it| it.is_inherited()) => {
                Depth::All
            }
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
    let setters = cascade.sheets().filter(|it| !changed.is_empty() && it.digest().sets_variables);
    let aliases = setters
        .flat_map(|it| it.rules())
        .flat_map(Rule::declarations)
        .filter(|it| it.is_custom() && it.value().contains("var("));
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

fn relational(cascade: &Cascade) -> Vec<(&Selector, Depth)> {
    let is_relational = |selector: &&Selector| {
        let text = selector.to_string();
        RELATIONS.iter().any(|it| text.contains(it))
    };
    let depth = |rule: &Rule| {
        if rule.declarations().iter().any(Declaration::is_custom) {
            Depth::All
        } else {
            depth_of(rule.declarations().iter())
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
