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
        let has_block = move |sheet: &Sheet| sheet.rules().iter().any(|it| is_block_of(it, theme));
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
                && rule.selectors().iter().all(|it| it.theme().is_none() && !it.is_root())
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
            "`{}`{others} sets tokens but names no theme, so its values are left out. Themes are \
             `[data-theme=X]`, `[data-*-theme=X]`, `.theme-X`, `.dark`, `.light` and `prefers-color-scheme`; \
             ask `resolve_styles` about other selectors.",
            first.selectors().first()?
        );
        let source = first.source();
        Some(Diagnostic::of(Code::UnrecognisedTheme, message).reaching(Reach::Themes).at(source))
    }

    pub(super) fn token_declarations(&self) -> impl Iterator<Item = (&Rule, &Declaration)> {
        let blocks =
            self.cascade().rules().filter(|rule| rule.selectors().iter().any(is_token_block));
        blocks.flat_map(|rule| variables(rule).map(move |declaration| (rule, declaration)))
    }

    /// The themes that the sheets name. `light-dark()` alone makes `light` and `dark`.
    pub(crate) fn themes(&self) -> Vec<Theme> {
        // A theme's first token says more of where it lives than a selector that a mixin wrote.
        let mut places = FxHashMap::default();
        for rule in self.cascade().rules() {
            if let Some((theme, first)) = rule.theme().zip(variables(rule).next()) {
                places.entry(theme).or_insert(first.source());
            }
        }
        let theme = |named: &stylescope_cascade::Theme| {
            Theme::new(
                &named.name,
                places.get(&*named.name).copied().unwrap_or(&named.source).clone(),
            )
        };
        let mut themes: Vec<Theme> = self.cascade().themes().iter().map(theme).collect();
        let two_sided =
            self.token_declarations().find(|(_, it)| functions::has_light_dark(it.value()));
        if let Some((_, declaration)) = two_sided {
            for name in ["light", "dark"] {
                if themes.iter().all(|theme| theme.name != name) {
                    themes.push(Theme::new(name, declaration.source().clone()));
                }
            }
        }
        themes
    }

    pub(crate) fn own_values(&self, theme: &str) -> IndexMap<String, Option<String>> {
        let environment = self.environment(Some(theme));
        let applies = |rule: &&Rule| rule.applies_in(&environment) == Truth::True;
        let own = self.cascade().rules().filter(|rule| is_block_of(rule, theme)).filter(applies);
        own.flat_map(variables)
            .map(|it| (it.name().to_owned(), Some(it.value().to_owned())))
            .collect()
    }

    /// For a theme whose block is the bare root's too, the tokens that it has when it is loaded without the other themes.
    pub(crate) fn standalone_names(&self, theme: &str) -> Option<FxHashSet<&str>> {
        let is_on_bare_root = |rule: &Rule| rule.selectors().iter().any(Selector::is_root);
        let blocks = || self.token_declarations();
        blocks().find(|(rule, _)| {
            rule.conditions().is_empty() && is_block_of(rule, theme) && is_on_bare_root(rule)
        })?;
        let own = blocks().filter(|(rule, _)| rule.theme().is_none() || is_block_of(rule, theme));
        Some(own.map(|(_, declaration)| declaration.name()).collect())
    }

    pub(crate) fn definitions(&self, name: &str) -> Vec<Definition> {
        let declarations = self.token_declarations().filter(|(_, it)| it.name() == name);
        let definition = |(rule, declaration): (&Rule, &Declaration)| Definition {
            value: declaration.value().to_owned(),
            selector: Some(heading(rule)),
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

pub(super) fn is_token_block(selector: &Selector) -> bool {
    is_on_page(selector) || selector.theme().is_some()
}

fn is_on_page(selector: &Selector) -> bool {
    selector.is_on_root() || selector.is_on_body()
}

fn is_block_of(rule: &Rule, theme: &str) -> bool {
    let mut named = rule.selectors().iter().filter_map(Selector::theme).peekable();
    match named.peek() {
        Some(_) => named.any(|name| name == theme),
        None => rule.theme() == Some(theme) && rule.selectors().iter().any(is_on_page),
    }
}

pub(super) fn variables(rule: &Rule) -> impl Iterator<Item = &Declaration> {
    rule.declarations().iter().filter(|declaration| declaration.name().starts_with("--"))
}
