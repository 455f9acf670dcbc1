//! Finding the themes that sheets name, and marking a page for one.

use indexmap::IndexMap;
use stylescope_project::{Code, Diagnostic, Location, suggest};

use super::PlacedSheet;
use crate::element::Tree;
use crate::selector::{Attribute, Compound, Selector, Simple};
use crate::sheet::{Group, GroupKind, Rule};

/// A theme: what `[data-theme=X]`, `[data-*-theme=X]`, `.theme-X`, `.dark`, `.light` or `prefers-color-scheme: X` names.
///
/// `[data-*-color-scheme=X]` does too, and `dark` and `light` have further spellings: `.dark-mode`, `.ui-theme-dark`, `[data-mode=dark]`.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Theme {
    /// Its name.
    pub name: String,
    /// The first rule that names it.
    pub source: Location,
    pub(crate) marks: Vec<ThemeSwitch>,
}

/// An attribute, or a class, that switches a theme on.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct ThemeSwitch {
    pub(crate) attribute: String,
    pub(crate) value: String,
    pub(crate) is_on_body: bool,
}

pub(super) fn find(placed: &[PlacedSheet]) -> Vec<Theme> {
    let mut themes: IndexMap<&str, Theme> = IndexMap::new();
    for (placed, rule) in
        placed.iter().flat_map(|placed| placed.sheet.rules.iter().map(move |rule| (placed, rule)))
    {
        let mut named: Vec<(&str, Option<ThemeSwitch>)> = rule
            .groups()
            .chain(placed.groups())
            .filter_map(scheme_of)
            .map(|name| (name, None))
            .collect();
        for selector in rule.selectors() {
            if !is_widget(rule, selector) {
                named.extend(
                    marks_in(selector, 3).into_iter().map(|(name, mark)| (name, Some(mark))),
                );
            }
        }
        for (name, mark) in named {
            let theme = themes.entry(name).or_insert_with(|| Theme {
                name: name.to_owned(),
                source: rule.source().clone(),
                marks: Vec::new(),
            });
            theme.marks.extend(mark.filter(|mark| !theme.marks.contains(mark)));
        }
    }
    themes.into_values().collect()
}

/// A lone `.theme-toggle` is more likely a widget than a theme, unless it sets variables.
fn is_widget(rule: &Rule, selector: &Selector) -> bool {
    matches!(selector.only_simple(), Some(Simple::Class(name, _)) if name.contains("theme-"))
        && !rule
            .declarations()
            .iter()
            .any(|declaration| declaration.is_custom() || declaration.name() == "color-scheme")
}

/// The marks in a selector, looking so many levels into `:is()` and `:where()`.
fn marks_in(selector: &Selector, depth: usize) -> Vec<(&str, ThemeSwitch)> {
    let mut marks = Vec::new();
    for compound in &selector.compounds {
        let Some((name, mark)) = mark_of(compound) else { continue };
        let switches = compound.simples.iter().filter_map(mode_switch).map(|(attribute, value)| {
            ThemeSwitch { attribute: attribute.to_owned(), value: value.to_owned(), ..mark }
        });
        marks.extend(switches.map(|switch| (name, switch)));
        marks.push((name, mark));
    }
    for simple in selector.compounds.iter().flat_map(|compound| &compound.simples) {
        if let (Simple::Is(list) | Simple::Where(list), Some(depth)) =
            (simple, depth.checked_sub(1))
        {
            marks.extend(list.iter().take(16).flat_map(|member| marks_in(member, depth)));
        }
    }
    marks
}

/// An attribute that says which of several theme attributes counts, as in
/// `[data-color-mode=dark][data-dark-theme=dimmed]`.
fn mode_switch(simple: &Simple) -> Option<(&str, &str)> {
    let Simple::Attribute(test) = simple else { return None };
    (test.is_exact() && test.name.starts_with("data-") && test.name.ends_with("-mode"))
        .then_some((&test.name, &test.value))
}

/// The mark of a compound that asks for nothing else, but perhaps to be the root or the body.
fn mark_of(compound: &Compound) -> Option<(&str, ThemeSwitch)> {
    let is_neutral = |simple: &&Simple| match simple {
        Simple::Is(list) | Simple::Where(list) => list.iter().any(Selector::is_root),
        _ => simple.is_root() || simple.is_body() || matches!(simple, Simple::Not(_)),
    };
    // A mode is a switch only beside another mark.
    let marks = || compound.simples.iter().filter(|simple| !is_neutral(simple));
    let is_alone = marks().nth(1).is_none();
    let mut rest = marks().filter(|simple| is_alone || mode_switch(simple).is_none());
    let (name, attribute, value) = match (rest.next()?, rest.next()) {
        (Simple::Class(class, None), None) => (named_by_class(class)?, "class", class),
        (Simple::Attribute(test), None) if names_theme(test) => {
            (&*test.value, &*test.name, &test.value)
        }
        _ => return None,
    };
    let is_on_body = compound.simples.iter().any(Simple::is_body);
    (!matches!(name, "" | "true" | "false")).then(|| {
        (
            name,
            ThemeSwitch { attribute: attribute.to_owned(), value: value.to_string(), is_on_body },
        )
    })
}

fn named_by_class(class: &str) -> Option<&str> {
    let words: Vec<&str> = class.split('-').filter(|word| !word.is_empty()).collect();
    match words[..] {
        [name @ ("dark" | "light")]
        | [name @ ("dark" | "light"), "theme" | "mode"]
        | [.., "theme", name @ ("dark" | "light")] => Some(name),
        _ => Some(class.strip_prefix("theme-")?.trim_start_matches('-')),
    }
}

fn names_theme(test: &Attribute) -> bool {
    if matches!(&*test.value, "dark" | "light") {
        return matches!(test.name.rsplit('-').next(), Some("theme" | "mode" | "scheme"));
    }
    test.is_exact()
        && test.name.starts_with("data-")
        && ["-theme", "-color-scheme"].iter().any(|end| test.name.ends_with(end))
}

fn scheme_of(group: &Group) -> Option<&'static str> {
    let GroupKind::Media(_) = group.kind else { return None };
    let text = group.text.to_ascii_lowercase();
    let value = text.split_once("prefers-color-scheme")?.1.trim_start_matches([' ', ':']);
    ["dark", "light"].into_iter().find(|scheme| value.starts_with(scheme))
}

impl Theme {
    /// The theme of that name. `light` and `dark` need no rule: they are preferences too.
    pub(crate) fn named<'t>(all: &'t [Self], name: &str) -> Result<Option<&'t Self>, Diagnostic> {
        let found = all.iter().find(|theme| theme.name == name);
        if found.is_some() || matches!(name, "light" | "dark") {
            return Ok(found);
        }
        let names: Vec<&str> = all.iter().map(|theme| theme.name.as_str()).collect();
        let known = if names.is_empty() {
            "These sheets name none.".to_owned()
        } else {
            format!("The sheets name: {}.", names.join(", "))
        };
        Err(Diagnostic::of(Code::NotFound, format!("There is no theme `{name}`. {known}"))
            .suggesting(suggest::nearest(name, names)))
    }

    /// Puts the theme's marks on the root or the body, in the place of those of `all` themes.
    pub(crate) fn mark(&self, all: &[Self], tree: &mut Tree) {
        let body = tree.nodes.iter().position(|node| node.element.is(&["body"]));
        for node in [Some(0), body].into_iter().flatten() {
            let element = &mut tree.nodes[node].element;
            for ThemeSwitch { attribute, value, .. } in all.iter().flat_map(|theme| &theme.marks) {
                element.classes.retain(|class| attribute != "class" || class.name != *value);
                element.attributes.retain(|(name, _)| name != attribute);
            }
            for mark in self.marks.iter().filter(|mark| mark.is_on_body == (node != 0)) {
                element.set_attribute(&mark.attribute, &mark.value);
            }
        }
    }
}

impl Selector {
    /// The theme that it selects the root or the body of: `dark` for `:root.dark` and `.dark body`, but none for `.dark a`.
    pub fn theme(&self) -> Option<&str> {
        let branches = match self.only_simple() {
            Some(Simple::Is(list) | Simple::Where(list)) => &list[..],
            _ => std::slice::from_ref(self),
        };
        branches
            .iter()
            .filter(|branch| branch.is_one_compound() || branch.is_on_body())
            .find_map(|branch| Some(mark_of(branch.compounds.first()?)?.0))
    }
}

impl Rule {
    /// The theme that it belongs to, by a selector or by `prefers-color-scheme`.
    pub fn theme(&self) -> Option<&str> {
        let by_selector = self
            .selectors()
            .iter()
            .filter(|selector| !is_widget(self, selector))
            .find_map(Selector::theme);
        by_selector.or_else(|| self.groups().find_map(scheme_of))
    }
}
