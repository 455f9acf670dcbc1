//! Token blocks as they are written: the rules that set custom properties on the root, on the body or in a theme.

use std::cell::LazyCell;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxHashMap, FxHashSet};
use stylescope_cascade::condition::Truth;
use stylescope_cascade::{Declaration, Rule, Selector, Sheet};
use stylescope_project::doubt::{Reach, Target};
use stylescope_project::{Code, Diagnostic, Location};

use super::{Sheets, functions};
use crate::{Definition, Theme};

impl Sheets {
    /// Each declaration of a custom property in a token block, under any condition.
    pub fn declared(&self) -> impl Iterator<Item = (&str, Location)> {
        self.token_declarations().map(|(_, it)| (it.name(), it.source().clone()))
    }

    /// The names of the sheets that hold a block of a theme.
    pub fn sheets_of(&self, theme: &str) -> impl Iterator<Item = &str> {
        let has_block =
            move |sheet: &Sheet| sheet.rules().iter().any(|it| self.is_block_of(it, theme));
        self.cascade().sheets().filter(move |sheet| has_block(sheet)).map(|sheet| sheet.name())
    }

    /// A note on the blocks that look like a theme's, but that nothing here knows how to switch on.
    pub(crate) fn unrecognised_themes(&self) -> Option<Diagnostic> {
        const WORDS: [&str; 3] = ["theme", "mode", "scheme"];
        let tokens =
            LazyCell::new(|| self.declared().map(|(name, _)| name).collect::<FxHashSet<_>>());
        let looks_themed = |selector: &Selector| {
            let text = selector.to_string();
            let mut words = text.split(|letter: char| !letter.is_alphabetic());
            // The attribute of a theme that is known already, in a longer selector.
            !text.contains([' ', '('])
                && !text.contains("-theme=")
                && words.any(|word| WORDS.contains(&word))
        };
        // A component's variant sets variables of its own. A theme sets tokens, or is all there is.
        let sets_tokens = |rule: &Rule| {
            variables(rule)
                .filter(|it| tokens.is_empty() || tokens.contains(it.name()))
                .nth(1)
                .is_some()
        };
        let is_unrecognised = |rule: &&Rule| {
            variables(rule).next().is_some()
                && rule.selectors().iter().all(|it| !self.is_token_block(it))
                && rule.selectors().iter().any(looks_themed)
                && sets_tokens(rule)
        };
        let mut rules = self.cascade().rules().filter(is_unrecognised);
        let first = rules.next()?;
        let others = match rules.count() {
            0 => String::new(),
            count => format!(", like {count} more rules,"),
        };
        let message = format!(
            "`{}`{others} sets tokens as a theme does, but it needs more than a class or an attribute, or styles a \
             component too, so its values are left out. Ask `resolve_styles` about it.",
            first.selectors().first()?
        );
        let source = first.source();
        Some(Diagnostic::of(Code::UnrecognisedTheme, message).reaching(Reach::Themes).at(source))
    }

    pub(super) fn token_declarations(&self) -> impl Iterator<Item = (&Rule, &Declaration)> {
        let setters = self.cascade().rules().filter(|rule| variables(rule).next().is_some());
        let blocks =
            setters.filter(|rule| rule.selectors().iter().any(|it| self.is_token_block(it)));
        blocks.flat_map(|rule| variables(rule).map(move |declaration| (rule, declaration)))
    }

    /// The themes that the sheets name. `light-dark()` alone makes `light` and `dark`.
    pub(crate) fn themes(&self) -> Vec<Theme> {
        // A theme's first token says more of where it lives than a selector that a mixin wrote.
        let mut places = FxHashMap::default();
        for rule in self.cascade().rules() {
            let Some(first) = variables(rule).next() else { continue };
            for theme in self.needs_of(rule).flatten() {
                places.entry(theme).or_insert(first.source());
            }
        }
        let cascade = self.cascade();
        let on_page: Vec<&str> = cascade.themes_of_page().map(|theme| &*theme.name).collect();
        let theme = |named: &stylescope_cascade::Theme| {
            let source = places.get(&*named.name).copied().unwrap_or(&named.source).clone();
            let mut theme = Theme::new(&named.name, source).on_axis(
                named.axis,
                "",
                on_page.contains(&&*named.name),
            );
            theme.styles_elements = named.styles_elements;
            theme
        };
        let mut themes: Vec<Theme> = cascade.themes().iter().map(theme).collect();
        let is_scheme = |theme: &Theme| matches!(&*theme.name, "light" | "dark");
        let two_sided =
            self.token_declarations().find(|(_, it)| functions::has_light_dark(it.value()));
        // A page that starts dark is light without its mark.
        let dark_page = themes
            .iter()
            .find(|it| it.name == "dark" && it.is_default())
            .map(|it| it.source.clone());
        if let Some(source) = two_sided.map(|(_, it)| it.source().clone()).or(dark_page) {
            let axis = themes.iter().find(|it| is_scheme(it)).map_or(themes.len(), |it| it.axis);
            for name in ["light", "dark"] {
                if themes.iter().all(|theme| theme.name != name) {
                    themes.push(Theme::new(name, source.clone()).on_axis(axis, "", false));
                }
            }
        }
        for theme in &mut themes {
            theme.is_preference = is_scheme(theme) && cascade.follows_color_scheme();
        }
        themes
    }

    /// For each selector by which a rule is a token block, the themes that it needs.
    fn needs_of<'a>(&'a self, rule: &'a Rule) -> impl Iterator<Item = Vec<&'a str>> {
        rule.selectors().iter().filter_map(move |selector| {
            let names: Vec<&str> =
                self.cascade().themes_of(selector).iter().map(|theme| &*theme.name).collect();
            match names[..] {
                [] => is_on_page(selector).then(|| rule.color_scheme().into_iter().collect()),
                _ => Some(names),
            }
        })
    }

    /// Whether a rule is a token block that needs a theme, and no other but the page's own.
    fn is_block_of(&self, rule: &Rule, theme: &str) -> bool {
        self.needs_of(rule).any(|names| {
            names.contains(&theme)
                && (names.len() == 1 || {
                    let in_force = self.widest().in_force(Some(theme));
                    names.iter().all(|name| in_force.contains(name))
                })
        })
    }

    pub(super) fn is_token_block(&self, selector: &Selector) -> bool {
        is_on_page(selector) || !self.cascade().themes_of(selector).is_empty()
    }

    /// The tokens that a theme sets, alone or together with others.
    pub(crate) fn names_set_by(&self, theme: &str) -> Vec<String> {
        let setters = self.cascade().rules().filter(|rule| variables(rule).next().is_some());
        let own = setters.filter(|rule| self.needs_of(rule).any(|names| names.contains(&theme)));
        own.flat_map(variables).map(|it| it.name().to_owned()).collect()
    }

    /// The variables that every theme of some axis sets, where the page has none of that axis under `theme`.
    pub fn left_to_themes(&self, theme: Option<&str>) -> FxHashSet<String> {
        let (themes, in_force) = (self.cascade().themes(), self.widest().in_force(theme));
        let mut axes: IndexMap<usize, Vec<&str>> = IndexMap::new();
        for theme in themes {
            axes.entry(theme.axis).or_default().push(&theme.name);
        }
        let open = axes
            .values()
            .filter(|names| names.len() > 1 && names.iter().all(|it| !in_force.contains(it)));
        let shared = |names: &Vec<&str>| {
            let sets = names
                .iter()
                .map(|name| self.names_set_by(name).into_iter().collect::<FxHashSet<_>>());
            sets.reduce(|one, other| &one & &other).unwrap_or_default()
        };
        open.flat_map(shared).collect()
    }

    pub(crate) fn own_values(&self, theme: &str) -> IndexMap<String, Option<String>> {
        let environment = self.environment(Some(theme));
        let applies = |rule: &&Rule| rule.applies_in(&environment) == Truth::True;
        let setters = self.cascade().rules().filter(|rule| variables(rule).next().is_some());
        let own = setters.filter(|rule| self.is_block_of(rule, theme)).filter(applies);
        own.flat_map(variables)
            .map(|it| (it.name().to_owned(), Some(it.value().to_owned())))
            .collect()
    }

    /// For a theme whose block is the bare root's too, the tokens that it has when it is loaded without the other themes.
    pub(crate) fn standalone_names(&self, theme: &str) -> Option<FxHashSet<&str>> {
        let is_on_bare_root = |rule: &Rule| rule.selectors().iter().any(Selector::is_root);
        let blocks = || self.token_declarations();
        blocks().find(|(rule, _)| {
            rule.conditions().is_empty() && is_on_bare_root(rule) && self.is_block_of(rule, theme)
        })?;
        let own = blocks().filter(|(rule, _)| {
            self.needs_of(rule).all(|names| names.is_empty()) || self.is_block_of(rule, theme)
        });
        Some(own.map(|(_, declaration)| declaration.name()).collect())
    }

    pub(crate) fn definitions(&self, name: &str) -> Vec<Definition> {
        let declarations = self.token_declarations().filter(|(_, it)| it.name() == name);
        let definition = |(rule, declaration): (&Rule, &Declaration)| Definition {
            value: declaration.value().to_owned(),
            selector: Some(heading(rule)),
            theme: None,
            source: declaration.source().clone(),
        };
        declarations.map(definition).collect()
    }

    /// Where the block that gives a token its value in a theme starts. A mixin may have written the declaration elsewhere.
    pub fn block_of(&self, name: &str, theme: Option<&str>) -> Option<Location> {
        let holders = self.of_theme(theme).token_elements(theme).ok()?;
        let winner = holders.iter().find_map(|it| it.value(name)?.declaration)?;
        let (rule, _) = self.token_declarations().find(|(_, it)| std::ptr::eq(*it, winner))?;
        Some(rule.source().clone())
    }

    /// A note on the tokens to which the body gives other values than the root's.
    pub(crate) fn overridden_on_body(&self) -> Option<Diagnostic> {
        let on_body = |rule: &&Rule| rule.selectors().iter().any(Selector::is_on_body);
        let names: IndexSet<&str> = self
            .cascade
            .rules()
            .filter(on_body)
            .flat_map(variables)
            .map(Declaration::name)
            .collect();
        names.first()?;
        let [root, body] = <[_; 2]>::try_from(self.token_elements(None).ok()?).ok()?;
        let overriding = |name| {
            let (outer, inner) = (root.value(name)?, body.own_value(name)?);
            (outer.declaration.is_some() && outer.value.ok() != inner.value.ok())
                .then_some((name, inner.source))
        };
        let overridden: Vec<_> = names.into_iter().filter_map(overriding).collect();
        let (name, source) = overridden.first()?;
        let others = match overridden.len() - 1 {
            0 => String::new(),
            count => format!(" and {count} more"),
        };
        let message = format!(
            "The body overrides `{name}`{others}, so the page's content does not get the root's value, \
             which is the one given here. `get_token` has both in `definitions`."
        );
        let reach = Reach::properties(
            Target::Tag("body".to_owned()),
            overridden.iter().map(|(name, _)| name.to_string()),
        );
        Some(Diagnostic::of(Code::OverriddenOnBody, message).reaching(reach).at(source))
    }
}

/// A rule's conditions and selectors: `@media print :root, .light`.
pub(super) fn heading(rule: &Rule) -> String {
    let selectors: Vec<String> = rule.selectors().iter().map(ToString::to_string).collect();
    [rule.conditions(), vec![selectors.join(", ")]].concat().join(" ")
}

fn is_on_page(selector: &Selector) -> bool {
    selector.is_on_root() || selector.is_on_body()
}

pub(super) fn variables(rule: &Rule) -> impl Iterator<Item = &Declaration> {
    rule.declarations().iter().filter(|declaration| declaration.name().starts_with("--"))
}
