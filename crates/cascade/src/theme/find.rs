//! Telling the themes of some sheets from their components, and putting them on axes.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxHashMap, FxHashSet};

use super::mark::{MOST_BRANCHES, Mark, Marks, marks_of};
use super::{Theme, Themes, is_scheme};
use crate::cascade::PlacedSheet;
use crate::selector::{Selector, Simple};
use crate::sheet::{Declaration, Group, GroupKind, Rule};

/// What a theme may give its region beside tokens. Anything else styles a component.
const OF_REGIONS: [&str; 8] = [
    "color",
    "background",
    "accent-color",
    "caret-color",
    "scrollbar-color",
    "font",
    "fill",
    "line-height",
];

pub(super) fn themes_in(placed: &[PlacedSheet]) -> Themes {
    // The other sheets matter only to the marks that are themes by what their rules do.
    let finder = Finder::over(placed.iter().filter(|it| !is_themeless(it)));
    if finder.unusual.is_empty() { finder } else { Finder::over(placed) }.finish()
}

fn is_themeless(placed: &PlacedSheet) -> bool {
    let alone = || {
        !placed.sheet.rules.iter().flat_map(Rule::declarations).any(is_token) && {
            let finder = Finder::over([placed]);
            finder.unusual.is_empty() && finder.themes.is_empty() && !finder.follows_preference
        }
    };
    placed.groups().all(|it| scheme_of(it).is_none())
        && *placed.sheet.is_themeless.get_or_init(alone)
}

/// The selectors of a rule, with a lone `:is()` or `:where()` opened.
fn branches(rule: &Rule) -> impl Iterator<Item = &Selector> {
    rule.selectors().iter().flat_map(|selector| match selector.only_simple() {
        Some(Simple::Is(list) | Simple::Where(list)) => &list[..list.len().min(MOST_BRANCHES)],
        _ => std::slice::from_ref(selector),
    })
}

fn is_token(declaration: &Declaration) -> bool {
    declaration.is_custom() || declaration.name() == "color-scheme"
}

/// The marks that are themes by what their rules do, and not by their spelling.
fn unusual_marks<'s>(rules: &[(&'s PlacedSheet, &'s Rule)]) -> FxHashSet<Mark<'s>> {
    let setters = || {
        rules.iter().map(|(_, rule)| *rule).filter(|rule| rule.declarations().iter().any(is_token))
    };
    let is_for_root = |selector: &Selector| {
        let is_usual = |marks: Marks<'_>| {
            (marks.is_on_page || !marks.own.is_empty())
                && marks.own.iter().all(|it| it.usual_name().is_some())
        };
        selector.is_one_compound() && marks_of(&selector.compounds[0]).is_some_and(is_usual)
    };
    let blocks = setters().filter(|rule| branches(rule).any(is_for_root));
    let tokens: FxHashSet<&str> = blocks
        .flat_map(Rule::declarations)
        .filter(|it| it.is_custom())
        .map(Declaration::name)
        .collect();

    let (mut sure, mut likely) = (FxHashSet::default(), FxHashSet::default());
    for rule in setters() {
        let variables = rule.declarations().iter().filter(|it| it.is_custom());
        let (all, anew) =
            (variables.clone().count(), variables.filter(|it| tokens.contains(it.name())).count());
        for selector in branches(rule).filter(|it| it.pseudo_element.is_none()) {
            let Some(compounds) =
                selector.compounds.iter().map(marks_of).collect::<Option<Vec<_>>>()
            else {
                continue;
            };
            let is_on_page = compounds.iter().all(|marks| marks.is_on_page);
            let mut others = compounds
                .iter()
                .flat_map(|marks| &marks.own)
                .filter(|it| it.usual_name().is_none());
            let Some(mark) = others.next().copied() else { continue };
            let is_named_so = mark.name_beside_theme().is_some();
            if others.clone().all(|it| it.name_beside_theme().is_some()) && is_named_so {
                let is_widget = all > 0 && anew == 0 && !tokens.is_empty() && !is_on_page;
                if is_widget { &mut likely } else { &mut sure }
                    .extend(others.copied().chain([mark]));
            } else if others.next().is_some() {
            } else if is_on_page && (anew > 0 || (tokens.is_empty() && all > 1)) {
                sure.insert(mark);
            } else if anew * 2 > all && (anew > 1 || !mark.is_class()) {
                likely.insert(mark);
            }
        }
    }
    let mut components = FxHashSet::default();
    let is_of_region = |it: &Declaration| {
        is_token(it) || OF_REGIONS.iter().any(|start| it.name().starts_with(start))
    };
    for (_, rule) in rules {
        for selector in branches(rule) {
            // A class on the root or the body with `theme` in its name is no widget.
            let on_page = selector
                .compounds
                .first()
                .filter(|it| it.simples.iter().any(|it| it.is_root() || it.is_body()));
            let marks = on_page.into_iter().flat_map(|it| &it.simples).filter_map(Mark::of);
            sure.extend(marks.filter(|it| it.name_beside_theme().is_some()));
            if !likely.is_empty() && selector.pseudo_element.is_none() {
                for mark in selector.subject().iter().filter_map(Mark::of) {
                    if !rule.declarations().iter().all(is_of_region) {
                        components.insert(mark);
                    }
                }
            }
        }
    }
    // `.carousel-dark` is a variant of `.carousel`.
    let is_of_component = |mark: &Mark<'s>| {
        let starts = mark
            .value
            .match_indices('-')
            .map(|(at, _)| &mark.value[..at])
            .filter(|_| mark.is_class());
        starts.chain([mark.value]).any(|value| components.contains(&Mark { value, ..*mark }))
    };
    sure.extend(likely.into_iter().filter(|mark| !is_of_component(mark)));
    sure
}

#[derive(Default)]
struct Finder<'s> {
    unusual: FxHashSet<Mark<'s>>,
    themes: IndexMap<String, Theme>,
    by_mark: FxHashMap<Mark<'s>, usize>,
    /// The pairs of themes that one selector asks for together.
    together: FxHashSet<(usize, usize)>,
    follows_preference: bool,
}

impl<'s> Finder<'s> {
    fn over(sheets: impl IntoIterator<Item = &'s PlacedSheet>) -> Self {
        let mut seen = FxHashSet::default();
        let sheets = sheets
            .into_iter()
            .filter(|it| !it.outer.is_empty() || seen.insert(std::sync::Arc::as_ptr(&it.sheet)));
        let rules: Vec<(&PlacedSheet, &Rule)> =
            sheets.flat_map(|it| it.sheet.rules.iter().map(move |rule| (it, rule))).collect();
        let mut finder = Self { unusual: unusual_marks(&rules), ..Self::default() };
        for (placed, rule) in &rules {
            finder.read(placed, rule);
            finder.follows_preference |=
                rule.declarations().iter().any(|it| it.value().contains("light-dark("));
        }
        finder
    }

    fn read(&mut self, placed: &'s PlacedSheet, rule: &'s Rule) {
        let schemes: Vec<usize> = (rule.groups().chain(placed.groups()).filter_map(scheme_of))
            .map(|name| self.theme_named(name, rule))
            .collect();
        self.follows_preference |= !schemes.is_empty();
        // A lone `.bg-theme-dark` that sets no token is a utility.
        let is_utility = |selector: &&Selector| {
            matches!(selector.only_simple(), Some(Simple::Class(name, _)) if name.contains("theme-"))
                && !rule.declarations().iter().any(is_token)
        };
        for selector in branches(rule).filter(|it| !is_utility(it)) {
            let mut named = IndexSet::new();
            let is_block = self.add_marks(selector, rule, 3, &mut named);
            self.together
                .extend(named.iter().flat_map(|one| named.iter().map(|other| (*one, *other))));
            for &at in named.iter().chain(&schemes) {
                self.themes[at].styles_elements |=
                    !is_block || !rule.declarations().iter().all(Declaration::is_custom);
            }
        }
    }

    /// Adds the themes of a selector to `named`, and says whether it selects only a page or a region under them.
    fn add_marks(
        &mut self,
        selector: &'s Selector,
        rule: &Rule,
        depth: usize,
        named: &mut IndexSet<usize>,
    ) -> bool {
        let mut is_block = selector.pseudo_element.is_none();
        for compound in &selector.compounds {
            let is_theme =
                |mark: &Mark<'_>| self.unusual.contains(mark) || mark.usual_name().is_some();
            let Some(marks) =
                marks_of(compound).filter(|it| it.own.iter().chain(&it.above).all(is_theme))
            else {
                is_block = false;
                self.add_arguments(&compound.simples, rule, depth, named);
                continue;
            };
            is_block &= marks.is_on_page || !marks.own.is_empty();
            for mark in &marks.above {
                named.insert(self.add(*mark, false, rule));
            }
            // Below another theme, a theme is on the body.
            let is_on_body = marks.is_on_body || (!named.is_empty() && !marks.is_on_page);
            for mark in &marks.own {
                let at = self.add(*mark, is_on_body, rule);
                let switches = &mut self.themes[at].marks;
                let shared = marks.shared.iter().map(|it| it.switch(is_on_body, true));
                switches.extend(shared.filter(|it| !switches.contains(it)).collect::<Vec<_>>());
                named.insert(at);
            }
        }
        is_block
    }

    fn add_arguments(
        &mut self,
        simples: &'s [Simple],
        rule: &Rule,
        depth: usize,
        named: &mut IndexSet<usize>,
    ) {
        for simple in simples {
            if let (Simple::Is(list) | Simple::Where(list), Some(depth)) =
                (simple, depth.checked_sub(1))
            {
                // The members of a list are alternatives, so none is below another.
                let mut alternatives = IndexSet::new();
                for member in list.iter().take(MOST_BRANCHES) {
                    let mut own = IndexSet::new();
                    self.add_marks(member, rule, depth, &mut own);
                    alternatives.extend(own);
                }
                for &at in &alternatives {
                    self.themes[at].styles_elements = true;
                }
                named.extend(alternatives.first());
            }
        }
    }

    fn add(&mut self, mark: Mark<'s>, is_on_body: bool, rule: &Rule) -> usize {
        let at = self.by_mark.get(&mark).copied().unwrap_or_else(|| {
            let is_taken = !mark.is_class()
                && mark.usual_name().is_none()
                && self.themes.contains_key(mark.name());
            let full_name =
                || format!("{}:{}", mark.attribute.trim_start_matches("data-"), mark.name());
            self.theme_named(&if is_taken { full_name() } else { mark.name().to_owned() }, rule)
        });
        self.by_mark.insert(mark, at);
        let (switch, switches) = (mark.switch(is_on_body, false), &mut self.themes[at].marks);
        if !switches.contains(&switch) {
            switches.push(switch);
        }
        at
    }

    fn theme_named(&mut self, name: &str, rule: &Rule) -> usize {
        self.themes.get_index_of(name).unwrap_or_else(|| {
            let theme = Theme {
                name: name.to_owned(),
                source: rule.source().clone(),
                axis: 0,
                styles_elements: false,
                marks: Vec::new(),
            };
            self.themes.insert_full(name.to_owned(), theme).0
        })
    }

    /// Whether two themes are of one kind, so that a page has only one of them.
    fn are_rivals(one: &Theme, other: &Theme) -> bool {
        let families = |theme: &'_ Theme| -> Vec<(String, Option<String>)> {
            let own = theme.marks.iter().filter(|it| !it.is_shared).map(|it| it.mark().family());
            own.map(|(attribute, start)| (attribute.to_owned(), start.map(str::to_owned))).collect()
        };
        let theirs = families(other);
        (is_scheme(&one.name) && is_scheme(&other.name))
            || families(one).iter().any(|it| theirs.contains(it))
    }

    fn finish(self) -> Themes {
        let mut all: Vec<Theme> = self.themes.into_values().collect();
        let mut groups: Vec<Vec<usize>> = Vec::new();
        // The schemes come last, so that they join the axis of an attribute that both share.
        let mut order: Vec<usize> = (0..all.len()).collect();
        order.sort_by_key(|&at| (is_scheme(&all[at].name), all[at].name == "light"));
        for at in order {
            let fits = |axis: &Vec<usize>| {
                axis.iter().any(|&other| Self::are_rivals(&all[at], &all[other]))
                    && axis.iter().all(|&other| !self.together.contains(&(at, other)))
            };
            let axis = groups.iter().rposition(fits).unwrap_or(groups.len());
            groups.resize(groups.len().max(axis + 1), Vec::new());
            groups[axis].push(at);
            all[at].axis = axis;
        }
        let mut by_value: FxHashMap<String, Vec<(String, usize)>> = FxHashMap::default();
        for (mark, at) in self.by_mark {
            by_value
                .entry(mark.value.to_owned())
                .or_default()
                .push((mark.attribute.to_owned(), at));
        }
        Themes { all, by_value, follows_preference: self.follows_preference }
    }
}

pub(super) fn scheme_of(group: &Group) -> Option<&'static str> {
    let GroupKind::Media(_) = group.kind else { return None };
    let text = group.text.to_ascii_lowercase();
    let value = text.split_once("prefers-color-scheme")?.1.trim_start_matches([' ', ':']);
    ["dark", "light"].into_iter().find(|scheme| value.starts_with(scheme))
}
