//! One evaluation of all the sources of tokens.

use std::cell::OnceCell;
use std::path::Path;
use std::sync::Arc;

use indexmap::IndexSet;
use stylescope_project::doubt::{Doubt, Doubts, Reach};
use stylescope_project::{Code, Diagnostic, FileKind};
use stylescope_theme::internal::Sheets;
use stylescope_theme::{Theme, TokenSet};

use super::contract::{Contracts, find_contracts};
use super::discovery::{StylePackages, style_packages};
use super::failures::is_failure;
use super::files::file_sources;
use super::refract::refract_sources;
use super::sass::{sass_sources, sass_sources_around};
use super::sources::{Family, TokenSources};
use super::stylesheets::{page_styles, stylesheet_tokens};
use crate::application::variable_writes;
use crate::config::config;
use crate::refract::{Refract, refract_build};
use crate::{Context, Error, doubts};

/// The tokens of the project, or of a candidate. Each family is loaded when it is first needed.
#[derive(Debug)]
pub struct TokenModel {
    context: Context,
    /// The application whose values count, where it is not the root's one.
    pub(super) entry: Option<String>,
    /// The packages that the sources are in.
    pub packages: Arc<StylePackages>,
    parts: [OnceCell<Arc<TokenSources>>; 4],
    refract: OnceCell<Option<Refract>>,
    contracts: OnceCell<Arc<Contracts>>,
    /// What could change the value of a token of each family.
    doubts: [OnceCell<Doubts>; 4],
}

/// The tokens of the project's own application.
pub fn token_model(context: &Context) -> Result<TokenModel, Error> {
    token_model_for(context, None)
}

/// The tokens of the application that starts at `entry`, or of the project's own.
pub fn token_model_for(context: &Context, entry: Option<&str>) -> Result<TokenModel, Error> {
    let model = unloaded_model(context, entry)?;
    if entry.is_some() {
        page_styles(context, entry)?;
    }
    Ok(model)
}

/// As [`token_model_for`], for a question about one token. For a Sass variable, or an entry of
/// one's map, that variable alone has a value.
pub(super) fn token_model_around(
    context: &Context,
    entry: Option<&str>,
    name: &str,
) -> Result<TokenModel, Error> {
    let variable = name.split('.').next().filter(|name| name.starts_with('$'));
    let Some(sources) = variable.and_then(|name| sass_sources_around(context, entry, name)) else {
        return token_model_for(context, entry);
    };
    let mut model = unloaded_model(context, entry)?;
    model.replace(Family::Sass, sources);
    Ok(model)
}

fn unloaded_model(context: &Context, entry: Option<&str>) -> Result<TokenModel, Error> {
    config(context)?;
    Ok(TokenModel {
        context: context.clone(),
        entry: entry.map(str::to_owned),
        packages: style_packages(context),
        parts: Default::default(),
        refract: OnceCell::new(),
        contracts: OnceCell::new(),
        doubts: Default::default(),
    })
}

impl TokenModel {
    /// The files that it was made from, which for a candidate have its overlay.
    pub fn context(&self) -> &Context {
        &self.context
    }

    pub(crate) fn refract(&self) -> Option<&Refract> {
        self.refract.get_or_init(|| refract_build(&self.context)).as_ref()
    }

    /// The token contracts of the project and its style dependencies.
    pub fn contracts(&self) -> &Contracts {
        self.contracts.get_or_init(|| find_contracts(&self.context))
    }

    pub(crate) fn part(&self, family: Family) -> &Arc<TokenSources> {
        let entry = self.entry.as_deref();
        self.parts[family as usize].get_or_init(|| match family {
            Family::Refract => Arc::new(self.refract().map(refract_sources).unwrap_or_default()),
            Family::Css => stylesheet_tokens(&self.context, entry),
            Family::Json => file_sources(&self.context),
            Family::Sass => sass_sources(&self.context, entry),
        })
    }

    pub(crate) fn is_token_script(&self, path: &Path) -> bool {
        FileKind::of(path) == FileKind::Script
            && self
                .part(Family::Json)
                .sets
                .iter()
                .any(|set| set.files().iter().any(|it| it == path))
    }

    /// Puts a candidate's sources in place of the project's.
    pub(super) fn replace(&mut self, family: Family, part: Arc<TokenSources>) {
        self.parts[family as usize] = OnceCell::from(part);
    }

    pub(super) fn replace_refract(&mut self, refract: Option<Refract>) {
        self.refract = OnceCell::from(refract);
        self.parts[Family::Refract as usize].take();
    }

    /// Takes a family over from the model that this one is an edit of.
    pub(super) fn share(&mut self, family: Family, base: &Self) {
        self.replace(family, base.part(family).clone());
    }

    /// The stylesheets whose custom properties are tokens.
    pub fn sheets(&self) -> Option<&Sheets> {
        self.part(Family::Css).sets.first()?.sheets()
    }

    /// Each theme with the source that has it. Several sources may have one name.
    pub(super) fn themes(&self) -> impl Iterator<Item = (&TokenSet, &Theme)> {
        let sets = Family::THEMED.into_iter().flat_map(|family| &self.part(family).sets);
        sets.flat_map(|set| set.themes().iter().map(move |theme| (&**set, theme)))
    }

    /// The themes of all sources, each once.
    pub fn theme_names(&self) -> Vec<String> {
        let names: IndexSet<&String> = self.themes().map(|(_, theme)| &theme.name).collect();
        names.into_iter().cloned().collect()
    }

    /// The choices of several themes at once, and a note if there are more than are tried.
    pub fn combinations(&self) -> (Vec<String>, Option<Diagnostic>) {
        let all: Vec<_> = [Family::Css, Family::Json]
            .iter()
            .flat_map(|it| &self.part(*it).sets)
            .map(|set| set.combinations())
            .collect();
        let message = "Not every combination of themes was checked, as there are too many. Name one as `theme`, such as `dark+compact`.";
        let note = all
            .iter()
            .any(|(_, is_cut)| *is_cut)
            .then(|| Diagnostic::of(Code::TooManyThemes, message).reaching(Reach::Themes));
        (
            all.into_iter()
                .flat_map(|(names, _)| names)
                .collect::<IndexSet<_>>()
                .into_iter()
                .collect(),
            note,
        )
    }

    /// Whether a theme leaves some tokens to an axis of which it names no theme, as a mode does to its palettes.
    pub fn leaves_tokens_open(&self, theme: Option<&str>) -> bool {
        self.sheets_in(theme)
            .is_some_and(|(sheets, theme)| !sheets.left_to_themes(theme.as_deref()).is_empty())
    }

    /// Each theme, and each combination of them that the sources tell apart.
    pub fn every_theme(&self) -> Vec<String> {
        [self.theme_names(), self.combinations().0].concat()
    }

    /// The stylesheets, with the part of a theme's name that is theirs.
    pub(crate) fn sheets_in(&self, theme: Option<&str>) -> Option<(&Sheets, Option<String>)> {
        let set = self.part(Family::Css).sets.first()?;
        Some((set.sheets()?, theme.and_then(|name| set.own_part_of(name))))
    }

    fn loaded(&self) -> impl Iterator<Item = &Arc<TokenSources>> {
        self.parts.iter().filter_map(OnceCell::get)
    }

    /// All that could not be read of the sources that have been used so far.
    pub fn doubts(&self) -> Doubts {
        let of_parts = self.loaded().flat_map(|part| part.all_diagnostics());
        let of_contracts = self.contracts.get().into_iter().flat_map(|it| it.diagnostics());
        doubts(&self.context)
            .with(self.packages.diagnostics.iter().cloned().chain(of_parts).chain(of_contracts))
    }

    /// What a list of tokens or themes mentions: all but the unread rules that set no variable.
    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        let bears_on_tokens = |doubt: Doubt<'_>| {
            !matches!(doubt.reach, Reach::Rules(_))
                || doubt.reach.sets_variables()
                || is_failure(doubt.diagnostic)
        };
        self.doubts().reaching(bears_on_tokens).into_diagnostics()
    }

    /// What could change a value that comes from the sources of a family.
    pub(crate) fn doubts_of(&self, family: Family) -> &Doubts {
        self.doubts[family as usize].get_or_init(|| {
            let (all, part) = (doubts(&self.context), self.part(family));
            match family {
                Family::Css => all
                    .with(part.all_diagnostics())
                    .with(variable_writes(&self.context).iter().map(|it| it.diagnostic.clone())),
                // An engine has given each value, whatever else in the libraries is broken.
                Family::Sass if !part.is_stale => all,
                _ => all.with(part.all_diagnostics()),
            }
        })
    }

    /// Whether a source that has been used so far is represented by its last good tokens.
    pub fn is_stale(&self) -> bool {
        self.loaded().any(|part| part.is_stale || part.sets.iter().any(|set| set.is_stale()))
            || self.contracts.get().is_some_and(|contracts| contracts.is_stale)
    }
}
