//! The elements whose values an edit can change.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use similar::{Algorithm, DiffOp, capture_diff_slices};
use stylescope_cascade::document::Rendered;
use stylescope_cascade::property::Property;
use stylescope_cascade::survey::{
    classes_in, declaration_prints, may_match, may_match_at, subject_classes,
};
use stylescope_cascade::value::references;
use stylescope_cascade::{Cascade, Declaration, Rule, Selector, Sheet};
use stylescope_model::elements::Nodes;

/// What a selector has if it depends on an element's siblings or descendants.
const RELATIONS: [&str; 7] = ["+", "~", ":has(", ":nth-", "-child", "-of-type", ":empty"];

/// The inherited longhands from which other values of the element that inherits them may follow.
const BASES: [&str; 7] = [
    "color-scheme",
    "direction",
    "font-family",
    "font-size",
    "font-weight",
    "line-height",
    "writing-mode",
];

/// How far below an element a change goes, apart from what is merely inherited.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Depth {
    #[default]
    Nowhere,
    Itself,
    Children,
    All,
}

/// A declaration in its rule.
type Declared<'c> = (&'c Rule, &'c Declaration);

pub(super) struct Reach<'c> {
    /// The rules in which the edit adds, changes, moves or removes a declaration.
    pub(super) rules: Vec<&'c Rule>,
    /// Whether each element after the edit may have changed.
    pub(super) nodes: Vec<bool>,
    /// Whether each of those can only inherit another value, from which nothing else of it follows.
    pub(super) only_inherits: Vec<bool>,
    /// The only longhands that may be declared otherwise, where the elements themselves are the same.
    pub(super) longhands: Option<BTreeSet<Property>>,
}

impl<'c> Reach<'c> {
    pub(super) fn of(
        cascades: [&'c Cascade; 2],
        documents: [&Nodes; 2],
        earlier: &[Option<usize>],
    ) -> Self {
        let ((edited, is_rest_changed), nodes) = (changed_declarations(cascades), documents[1]);
        let mut rules: Vec<&Rule> = edited.iter().map(|(rule, _)| *rule).collect();
        rules.dedup_by(|one, other| std::ptr::eq(*one, *other));
        if is_rest_changed {
            let (nodes, only_inherits) = (vec![true; nodes.len()], vec![false; nodes.len()]);
            return Self { rules, nodes, only_inherits, longhands: None };
        }
        let variables = changed_variables(&edited, cascades[1]);
        let reads_one = |text: &str| {
            !variables.is_empty()
                && text.contains("var(")
                && references(text).iter().any(|name| variables.contains(name))
        };
        let all = declarations_in(cascades[1].sheets().filter(|_| !variables.is_empty()));
        let touched: Vec<_> =
            edited.into_iter().chain(all.filter(|(_, it)| reads_one(it.value()))).collect();

        let mut depths = marked(cascades, nodes, &touched);
        let has_other_elements = !std::ptr::eq(documents[0], nodes)
            && mark_changed(documents, earlier, cascades[1], &mut depths);
        let handed_down: Vec<_> =
            touched.iter().filter(|(_, it)| is_inherited(it)).copied().collect();
        let mut hands_down: Vec<bool> = marked(cascades, nodes, &handed_down)
            .into_iter()
            .map(|it| it > Depth::Nowhere)
            .collect();

        let inheriting = declarations_in(cascades[1].sheets().filter(|it| it.digest().has_inherit));
        let inheriting: Vec<_> = inheriting
            .filter(|(_, it)| it.value().contains("inherit") && has_uninherited_part(it))
            .collect();
        let families: FxHashSet<&str> = touched.iter().map(|(_, it)| family_of(it)).collect();
        let is_heir = |(_, it): &&Declared<'_>| {
            has_other_elements
                || it.name() == "all"
                || [family_of(it), "all"].iter().any(|it| families.contains(it))
                || (families.contains("color")
                    && longhands_of(it)
                        .iter()
                        .any(|it| it.name().ends_with("color") || it.name().ends_with("shadow")))
        };
        let heirs: Vec<_> = inheriting.iter().filter(is_heir).copied().collect();
        let mut as_heirs = marked(cascades, nodes, &heirs);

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
        pass_down(nodes, &as_heirs, &mut depths, &mut hands_down);
        let properties =
            touched.iter().chain(&inheriting).filter_map(|(_, it)| Property::from_name(it.name()));
        let both = || depths.iter().map(|it| *it > Depth::Nowhere).zip(&hands_down);
        Self {
            rules,
            nodes: both().map(|(is_reached, inherits)| is_reached || *inherits).collect(),
            only_inherits: both().map(|(is_reached, inherits)| !is_reached && *inherits).collect(),
            longhands: (!has_other_elements && !has_inline_followers)
                .then(|| properties.flat_map(Property::longhands).copied().collect()),
        }
    }
}

fn declarations_in<'c>(
    sheets: impl Iterator<Item = &'c Arc<Sheet>>,
) -> impl Iterator<Item = Declared<'c>> {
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

/// The declarations that differ between two cascades, and whether anything else does.
fn changed_declarations(cascades: [&Cascade; 2]) -> (Vec<Declared<'_>>, bool) {
    let [(old, old_rest), (new, new_rest)] = declaration_prints(cascades);
    let prints = [&old, &new].map(|side| side.iter().map(|(print, ..)| *print).collect::<Vec<_>>());
    let steps = capture_diff_slices(Algorithm::Patience, &prints[0], &prints[1])
        .into_iter()
        .filter(|it| !matches!(it, DiffOp::Equal { .. }));
    let changed = steps.flat_map(|it| old[it.old_range()].iter().chain(&new[it.new_range()]));
    (changed.map(|(_, rule, it)| (*rule, *it)).collect(), old_rest != new_rest)
}

/// The depth of each element that some `declarations` may apply to.
fn marked(cascades: [&Cascade; 2], nodes: &Nodes, declarations: &[Declared<'_>]) -> Vec<Depth> {
    let mut depths = vec![Depth::Nowhere; nodes.len()];
    depths.iter_mut().take(2).for_each(|depth| *depth = depth_by_themes(cascades, declarations));
    for (rule, depth) in by_rule(declarations) {
        for selector in rule.selectors() {
            let mut mark = |at: usize| {
                if depth > depths[at]
                    && cascades.iter().any(|it| may_match_at(it, selector, nodes, at))
                {
                    depths[at] = depth;
                }
            };
            match subject_classes(selector).pop() {
                Some(class) => nodes.with_class(&class).iter().copied().for_each(&mut mark),
                None => (0..nodes.len()).for_each(&mut mark),
            }
        }
    }
    depths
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
fn pass_down(
    nodes: &[Rendered],
    as_heirs: &[Depth],
    depths: &mut [Depth],
    hands_down: &mut [bool],
) {
    for (at, node) in nodes.iter().enumerate() {
        let Some(parent) = node.slot.or(node.parent) else { continue };
        hands_down[at] |= hands_down[parent];
        let from_parent = match depths[parent] {
            Depth::All => Depth::All,
            Depth::Children => as_heirs[at].max(Depth::Itself),
            Depth::Nowhere if !hands_down[parent] => Depth::Nowhere,
            Depth::Itself | Depth::Nowhere => as_heirs[at],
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

fn longhands_of(declaration: &Declaration) -> &'static [Property] {
    Property::from_name(declaration.name()).map_or(&[], Property::longhands)
}

fn is_inherited(declaration: &Declaration) -> bool {
    longhands_of(declaration).iter().any(|it| it.is_inherited())
}

fn has_uninherited_part(declaration: &Declaration) -> bool {
    longhands_of(declaration).iter().any(|it| !it.is_inherited())
}

fn depth_of<'d>(declarations: impl Iterator<Item = &'d Declaration>) -> Depth {
    let depth = |longhand: &Property| match longhand.name() {
        name if BASES.contains(&name) => Depth::All,
        "display" => Depth::Children,
        _ => Depth::Itself,
    };
    declarations.flat_map(longhands_of).map(depth).max().unwrap_or_default()
}

/// The variables among some `edited` declarations, and all that follow from those.
fn changed_variables(edited: &[Declared<'_>], cascade: &Cascade) -> FxHashSet<String> {
    let variables = edited.iter().filter(|(_, it)| it.is_custom());
    let mut changed: FxHashSet<String> = variables.map(|(_, it)| it.name().to_owned()).collect();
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
        if rule.declarations().iter().any(|it| it.is_custom() || is_inherited(it)) {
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
