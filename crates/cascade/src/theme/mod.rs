//! The themes that sheets name, and a page marked for some of them.

mod find;
mod mark;

use rustc_hash::FxHashMap;
use stylescope_project::{Code, Diagnostic, Location, suggest};

pub(crate) use self::mark::ThemeSwitch;
use self::mark::{Mark, marks_of};
use crate::cascade::Cascade;
use crate::condition::{ColorScheme, Environment};
use crate::element::{Element, Tree};
use crate::selector::{Selector, Simple};
use crate::sheet::Rule;

/// A theme: a colour scheme, or a class or an attribute that sets the root's tokens anew.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Theme {
    /// Its name.
    pub name: String,
    /// The first rule that names it.
    pub source: Location,
    /// Themes on one axis exclude one another, as two palettes do.
    pub axis: usize,
    /// Whether some rule for it sets more than the tokens of the root or a region.
    #[doc(hidden)]
    pub styles_elements: bool,
    pub(crate) marks: Vec<ThemeSwitch>,
}

/// The themes of a cascade.
#[derive(Debug, Default)]
pub(crate) struct Themes {
    pub(crate) all: Vec<Theme>,
    /// The attribute and the theme of each mark, by its value.
    by_value: FxHashMap<String, Vec<(String, usize)>>,
    /// Whether `light-dark()` or `prefers-color-scheme` is used, so that any theme has a dark side.
    follows_preference: bool,
}

/// Whether a theme is a user's preference too, and so needs no rule.
fn is_scheme(name: &str) -> bool {
    matches!(name, "light" | "dark")
}

impl ColorScheme {
    /// What the user prefers under a theme, or under several joined by `+`. Only `dark` prefers dark.
    #[doc(hidden)]
    pub fn of_theme(theme: Option<&str>) -> Self {
        let is_dark = theme.is_some_and(|name| name.split('+').any(|part| part.trim() == "dark"));
        if is_dark { Self::Dark } else { Self::Light }
    }
}

impl Theme {
    /// A selector for the root under this theme.
    #[doc(hidden)]
    pub fn selector(&self) -> Option<String> {
        self.marks.first().map(ThemeSwitch::selector)
    }

    /// Whether the body is what gets one of its marks.
    #[doc(hidden)]
    pub fn is_on_body(&self) -> bool {
        self.marks.iter().any(|mark| mark.is_on_body)
    }

    fn is_on(&self, element: &Element) -> bool {
        self.marks.iter().any(|mark| !mark.is_shared && mark.is_on(element))
    }
}

impl Themes {
    fn named(&self, name: &str) -> Option<&Theme> {
        self.all.iter().find(|theme| theme.name == name)
    }

    pub(crate) fn has_mark(&self, simple: &Simple) -> bool {
        Mark::of(simple).is_some_and(|mark| self.of_mark(mark).is_some())
    }

    /// Leaves it to the environment, and not to scripts, which themes an application's root and body may have.
    pub(crate) fn settle(&self, tree: &mut Tree) {
        for node in [Some(0), tree.body()].into_iter().flatten() {
            let element = &mut tree.nodes[node].element;
            element
                .unsettled_classes
                .retain(|class| !self.has_mark(&Simple::Class(class.name.as_str().into(), None)));
            element.unsettled_attributes.retain(|name| {
                self.by_value.values().flatten().all(|(attribute, _)| attribute != name)
            });
        }
    }

    /// Leaves an application's root and body open to the themes that an environment does not rule out.
    /// A script may well follow a preference for the dark.
    pub(crate) fn unsettle(&self, environment: &Environment, tree: &mut Tree) {
        let is_open = |theme: &&Theme| match environment.color_scheme {
            None => true,
            Some(scheme) => scheme == ColorScheme::Dark && is_scheme(&theme.name),
        };
        let body = tree.body();
        for mark in self.all.iter().filter(is_open).flat_map(|theme| &theme.marks) {
            if let Some(node) = if mark.is_on_body { body } else { Some(0) } {
                mark.unsettle(&mut tree.nodes[node].element);
            }
        }
    }

    fn of_mark(&self, mark: Mark<'_>) -> Option<&Theme> {
        let mut namesakes = self.by_value.get(mark.value)?.iter();
        namesakes.find(|(attribute, _)| attribute == mark.attribute).map(|(_, at)| &self.all[*at])
    }

    /// The themes to mark a page with for a `name` such as `sea+dark`.
    pub(crate) fn choose(&self, name: &str) -> Result<Vec<&Theme>, Diagnostic> {
        let mut chosen: Vec<&Theme> = Vec::new();
        let parts: Vec<&str> = match self.named(name) {
            Some(_) => vec![name],
            None => name.split('+').map(str::trim).collect(),
        };
        for part in parts {
            let theme = match self.named(part) {
                Some(theme) => theme,
                None if is_scheme(part) => continue,
                None => return Err(self.not_found(part)),
            };
            let Some(rival) = chosen.iter_mut().find(|it| it.axis == theme.axis && it.name != part)
            else {
                chosen.push(theme);
                continue;
            };
            // Beside another value of its own attribute, a scheme is only the user's preference.
            match (self.follows_preference, is_scheme(&rival.name), is_scheme(part)) {
                (true, true, false) => *rival = theme,
                (true, false, true) => {}
                _ => {
                    let message = format!(
                        "The themes `{}` and `{part}` cannot be combined. Name one of them.",
                        rival.name
                    );
                    return Err(Diagnostic::of(Code::InvalidArgument, message));
                }
            }
        }
        Ok(chosen)
    }

    fn not_found(&self, name: &str) -> Diagnostic {
        let names: Vec<&str> = self.all.iter().map(|theme| theme.name.as_str()).collect();
        let known = if names.is_empty() {
            "These sheets name none.".to_owned()
        } else {
            format!("The sheets name: {}.", names.join(", "))
        };
        Diagnostic::of(Code::NotFound, format!("There is no theme `{name}`. {known}"))
            .suggesting(suggest::nearest(name, names))
    }

    /// The marks that a page loses for the theme `name`, and then those that it gets.
    pub(crate) fn switches(&self, name: &str) -> Result<[Vec<&ThemeSwitch>; 2], Diagnostic> {
        let chosen = self.choose(name)?;
        let names_scheme = name.split('+').any(|part| is_scheme(part.trim()));
        let is_replaced = |theme: &&Theme| {
            chosen.iter().any(|it| it.axis == theme.axis)
                || (names_scheme && is_scheme(&theme.name))
        };
        Ok([
            self.all.iter().filter(is_replaced).flat_map(|theme| &theme.marks).collect(),
            chosen.iter().flat_map(|theme| &theme.marks).collect(),
        ])
    }

    /// Puts a theme's marks on the root or the body, in place of the others of its axis.
    pub(crate) fn mark(&self, name: &str, tree: &mut Tree) -> Result<(), Diagnostic> {
        let [lost, gained] = self.switches(name)?;
        for node in [Some(0), tree.body()].into_iter().flatten() {
            let element = &mut tree.nodes[node].element;
            for mark in &lost {
                mark.take_from(element);
            }
            for mark in gained.iter().filter(|mark| mark.is_on_body == (node != 0)) {
                element.set_attribute(&mark.attribute, &mark.value);
            }
        }
        Ok(())
    }

    /// Gives the root or the body what the page's own has. A theme that the query names there stays,
    /// and one of the page's may yet be switched.
    pub(crate) fn furnish(&self, element: &mut Element, of_page: &Element) {
        let mut added = of_page.clone();
        let named: Vec<usize> =
            self.all.iter().filter(|it| it.is_on(element)).map(|it| it.axis).collect();
        for theme in &self.all {
            for mark in theme.marks.iter().filter(|mark| mark.is_on(of_page)) {
                if named.contains(&theme.axis) {
                    mark.take_from(&mut added);
                } else {
                    mark.unsettle(element);
                }
            }
        }
        element.id = element.id.take().or(added.id);
        element.classes.extend(added.classes);
        added.attributes.retain(|(name, _)| element.attribute(name).is_none());
        element.attributes.extend(added.attributes);
    }

    /// The themes that a selector needs, if all that it selects is a root, a body or a region under them.
    pub(crate) fn of_selector(&self, selector: &Selector) -> Vec<&Theme> {
        if let Some(Simple::Is(list) | Simple::Where(list)) = selector.only_simple() {
            let mut branches =
                list.iter().take(mark::MOST_BRANCHES).map(|branch| self.of_plain(branch));
            return branches.find(|themes| !themes.is_empty()).unwrap_or_default();
        }
        self.of_plain(selector)
    }

    fn of_plain(&self, selector: &Selector) -> Vec<&Theme> {
        let of_compounds = || -> Option<Vec<&Theme>> {
            let mut themes = Vec::new();
            for compound in &selector.compounds {
                let marks = marks_of(compound)?;
                if marks.own.is_empty() && !marks.is_on_page {
                    return None;
                }
                for mark in marks.own.iter().chain(&marks.above) {
                    themes.push(self.of_mark(*mark)?);
                }
            }
            Some(themes)
        };
        let is_possible = !self.all.is_empty() && selector.pseudo_element.is_none();
        is_possible.then(of_compounds).flatten().unwrap_or_default()
    }
}

impl Cascade {
    /// The themes that the sheets' selectors and media queries name, in order of appearance.
    pub fn themes(&self) -> &[Theme] {
        &self.known_themes().all
    }

    pub(crate) fn known_themes(&self) -> &Themes {
        self.themes.get_or_init(|| find::themes_in(&self.placed))
    }

    /// The themes under which a selector selects the root, the body or a region: `sea` and `dark` for
    /// `[data-theme=sea].dark`, but none for `.dark a`.
    pub fn themes_of(&self, selector: &Selector) -> Vec<&Theme> {
        self.known_themes().of_selector(selector)
    }

    /// The themes that the page's own root or body has.
    #[doc(hidden)]
    pub fn themes_of_page(&self) -> impl Iterator<Item = &Theme> {
        let is_on_page =
            |theme: &&Theme| theme.is_on(&self.page.root) || theme.is_on(&self.page.body);
        self.themes().iter().filter(is_on_page)
    }

    /// Whether the sheets use `light-dark()` or `prefers-color-scheme`.
    #[doc(hidden)]
    pub fn follows_color_scheme(&self) -> bool {
        self.known_themes().follows_preference
    }
}

impl Rule {
    /// The colour scheme that its `prefers-color-scheme` asks for.
    #[doc(hidden)]
    pub fn color_scheme(&self) -> Option<&'static str> {
        self.groups().find_map(find::scheme_of)
    }
}
