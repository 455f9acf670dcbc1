//! The project's own ways to write a length. Each is evaluated before it is offered.

use std::sync::Arc;

use indexmap::IndexSet;
use stylescope_model::library::{
    Catalogue, CatalogueEntry, catalogue, libraries, rules_and_name, use_rule_for, use_rule_of,
};
use stylescope_model::sass::{ROOT_SNIPPET, compile_sass, sass_entries, sass_resolver};
use stylescope_model::themes::{GetToken, get_token};
use stylescope_model::{Context, Error};
use stylescope_project::Diagnostic;
use stylescope_scss_index::{Index, Input, Kind, MessageKind};

use super::lengths::{REM, measures, pixels, rounded, same};
use crate::tokens::{ListTokens, list_tokens};

const SPACING_WORDS: [&str; 4] = ["space", "spacing", "spacer", "spacers"];

const SCALE_WORDS: [&str; 9] =
    ["base", "unit", "small", "medium", "large", "sm", "md", "lg", "default"];

pub(super) struct Spacing<'a> {
    context: &'a Context,
    catalogue: Arc<Catalogue>,
    /// The `@use` rules that the answers so far need.
    rules: IndexSet<String>,
    diagnostics: Vec<Diagnostic>,
}

impl<'a> Spacing<'a> {
    pub(super) fn new(context: &'a Context) -> Result<Self, Error> {
        let catalogue = catalogue(context)?;
        Ok(Self {
            context,
            diagnostics: catalogue.diagnostics.clone(),
            catalogue,
            rules: IndexSet::new(),
        })
    }

    pub(super) fn on_grid(&mut self, px: f64) -> Result<String, Error> {
        // The function's own step may not be the one that was asked about.
        let steps = |unit: f64| Some((px / unit).round()).filter(|steps| same(steps * unit, px));
        match self.call("grid", px, steps)? {
            Some(call) => Ok(call),
            None => self.off_grid(px),
        }
    }

    pub(super) fn off_grid(&mut self, px: f64) -> Result<String, Error> {
        if let Some(call) = self.call("px", px, |_| Some(px))? {
            return Ok(call);
        }
        Ok(self.token(px)?.unwrap_or_else(|| format!("{}rem", rounded(px / REM))))
    }

    pub(super) fn finish(mut self) -> (Vec<String>, Vec<Diagnostic>) {
        Diagnostic::dedup(&mut self.diagnostics);
        (self.rules.into_iter().collect(), self.diagnostics)
    }

    /// A call to the function `name` that gives `px`. `argument` gets the pixels that 1 gives.
    fn call(
        &mut self,
        name: &str,
        px: f64,
        argument: impl Fn(f64) -> Option<f64>,
    ) -> Result<Option<String>, Error> {
        let catalogue = self.catalogue.clone();
        let mut functions: Vec<_> =
            catalogue.of_kind(Kind::Function).filter(|it| it.member.name() == name).collect();
        functions.sort_by_key(|entry| !entry.is_api);
        for function in functions {
            let unit = self.evaluate(function, 1.0)?.as_deref().and_then(pixels);
            let Some(argument) = unit.and_then(&argument).map(rounded) else { continue };
            if self.evaluate(function, argument)?.is_some_and(|length| measures(&length, px)) {
                return Ok(Some(format!("{}({argument})", self.reach(function)?)));
            }
        }
        Ok(None)
    }

    /// What a function gives as the application configures it, else as it is.
    fn evaluate(
        &mut self,
        function: &CatalogueEntry,
        argument: f64,
    ) -> Result<Option<String>, Error> {
        let (url, name) = (use_rule_for(self.context, function)?.url, function.member.name());
        let probe = format!("@use \"{url}\" as stylescope;\n@debug stylescope.{name}({argument});");
        let configured = self
            .configuring_url(function)?
            .map(|app| format!("@use \"{app}\" as stylescope-app;\n{probe}"));
        for source in configured.into_iter().chain([probe]) {
            match &*compile_sass(self.context, &Input::text(ROOT_SNIPPET, source)) {
                Ok(compiled) => {
                    let said = compiled.messages.iter().rfind(|it| it.kind == MessageKind::Debug);
                    return Ok(said.map(|message| message.text.clone()));
                }
                // An error in the probe itself only means that the function takes no such argument.
                Err(error) if error.stack.last().is_some_and(|place| place.line > 1) => {}
                Err(error) => self.diagnostics.extend(error.to_diagnostics()),
            }
        }
        Ok(None)
    }

    /// The URL of the first Sass entry that loads the function.
    fn configuring_url(&self, function: &CatalogueEntry) -> Result<Option<String>, Error> {
        let (context, view) = (self.context, &self.context.view);
        for entry in sass_entries(context, view.root()).iter() {
            let modules = Index::new(view, &sass_resolver(context, entry)?)
                .module_at(entry)
                .with_dependencies();
            if modules.iter().any(|module| module.path() == function.member.owner()) {
                let libraries = libraries(context)?;
                let load =
                    libraries.all.first().map(|project| use_rule_of(context, project, entry));
                return Ok(load.transpose()?.map(|load| load.url));
            }
        }
        Ok(None)
    }

    /// A step of the project's spacing scale that is `px`.
    fn token(&mut self, px: f64) -> Result<Option<String>, Error> {
        let tokens = list_tokens(self.context, &ListTokens::default())?;
        self.diagnostics.extend(tokens.diagnostics);
        let catalogue = self.catalogue.clone();
        let libraries = libraries(self.context)?;
        let packages: Vec<_> =
            libraries.all.iter().flat_map(|library| library.name.split(['@', '/', '-'])).collect();
        for token in &tokens.items {
            let fits = token.value.as_ref().is_some_and(|value| measures(value, px));
            if !fits || token.deprecated || !is_spacing(&token.name, &packages) {
                continue;
            }
            if let Some(variable) =
                catalogue.of_kind(Kind::Variable).find(|it| it.member.name() == token.name)
            {
                if self.is_reached_as(variable, px)? {
                    return self.reach(variable).map(Some);
                }
                continue;
            }
            let asked = GetToken::new(&token.name);
            let own_name = token.name.starts_with("--").then(|| token.name.clone());
            if let Some(property) =
                own_name.or_else(|| get_token(self.context, &asked).ok()?.var_name)
            {
                return Ok(Some(format!("var({property})")));
            }
        }
        Ok(None)
    }

    /// Whether a variable is `px` after the rules that load it. `@import` gives a copy that the application has not configured.
    fn is_reached_as(&self, variable: &CatalogueEntry, px: f64) -> Result<bool, Error> {
        let (rules, name) = rules_and_name(self.context, variable)?;
        if !rules.starts_with("@import") {
            return Ok(true);
        }
        let compiled = compile_sass(
            self.context,
            &Input::text(ROOT_SNIPPET, format!("{rules}\n@debug {name};")),
        );
        let said = compiled.as_ref().as_ref().ok().and_then(|compiled| compiled.messages.last());
        Ok(said.is_some_and(|message| measures(&message.text, px)))
    }

    fn reach(&mut self, entry: &CatalogueEntry) -> Result<String, Error> {
        let (rule, name) = rules_and_name(self.context, entry)?;
        self.rules.insert(rule);
        Ok(name)
    }
}

/// Whether a name is of the general scale (`--ui-space-4`, `$spacer`), and not one component's (`$card-spacer`).
/// A word of a package's name may come first.
fn is_spacing(name: &str, packages: &[&str]) -> bool {
    let lower = name.to_lowercase();
    let words: Vec<_> = lower
        .split(|letter: char| !letter.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect();
    let Some(at) = words.iter().position(|word| SPACING_WORDS.contains(word)) else { return false };
    let is_prefix = |word: &&str| {
        (word.len() <= 3 && !name.starts_with('$'))
            || ["size", "base", "global", "core"].contains(word)
            || packages.contains(word)
    };
    let is_step = |word: &&str| {
        SCALE_WORDS.contains(word)
            || word.chars().all(|letter| letter.is_ascii_digit() || "xsml".contains(letter))
                && *word != "x"
    };
    words[..at].iter().all(is_prefix) && words[at + 1..].iter().all(is_step)
}
