//! Prompts: what an agent should know before one kind of task, as Markdown.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use stylescope_model::contents::{AGENT_GUIDES, RecipeKind, animations, docs};
use stylescope_model::library::libraries;
use stylescope_model::{Context, Error};
use stylescope_project::{Diagnostic, suggest};

use super::browse::{GetContent, ListContents, list_collection};
use super::components::{get_component, list_components};
use super::questions::get_recipe;
use crate::members::{GetMember, get_mixin};
use crate::themes::{GetTheme, ListThemes, get_theme, list_themes};
use crate::tokens::{ListTokens, list_tokens};

/// Asks for a prompt.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct AssemblePrompt {
    /// overview, tokens, animations, mixin:NAME, component:NAME, theme:NAME or recipe:NAME.
    pub intent: String,
    /// The task, which is appended.
    pub args: Option<String>,
}

/// A prompt, ready to send.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct AssembledPrompt {
    /// The intent that was asked for.
    pub intent: String,
    /// The name in it.
    pub target: Option<String>,
    /// The text, which tells of the diagnostics too.
    pub prompt: String,
    /// The sources that could not be used in full.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub diagnostics: Vec<Diagnostic>,
}

/// A kind of prompt.
#[derive(Debug)]
#[non_exhaustive]
pub struct Intent {
    /// The word that asks for it.
    pub name: &'static str,
    /// What it tells.
    pub description: &'static str,
    /// Whether it is about one thing, as in `mixin:NAME`.
    pub takes_name: bool,
    write: fn(&Context, &str, &mut Draft) -> Result<(), Error>,
}

impl Intent {
    /// Every intent.
    pub const ALL: &[Self] = &[
        Self {
            name: "overview",
            description: "The libraries' guides for agents, and the themes.",
            takes_name: false,
            write: write_overview,
        },
        Self {
            name: "tokens",
            description: "Every token, with its value.",
            takes_name: false,
            write: write_tokens,
        },
        Self {
            name: "animations",
            description: "Every animation, and how to play it.",
            takes_name: false,
            write: write_animations,
        },
        Self {
            name: "mixin",
            description: "How to call one mixin.",
            takes_name: true,
            write: write_mixin,
        },
        Self {
            name: "component",
            description: "The classes and mixins of one component.",
            takes_name: true,
            write: write_component,
        },
        Self {
            name: "theme",
            description: "The tokens that one theme sets.",
            takes_name: true,
            write: write_theme,
        },
        Self {
            name: "recipe",
            description: "One recipe, whole.",
            takes_name: true,
            write: write_recipe,
        },
    ];
}

#[derive(Debug, Default)]
struct Draft {
    paragraphs: Vec<String>,
    diagnostics: Vec<Diagnostic>,
}

impl Draft {
    fn say(&mut self, text: impl AsRef<str>) {
        self.paragraphs
            .extend(Some(text.as_ref().trim().to_owned()).filter(|text| !text.is_empty()));
    }

    /// A list under a heading, unless it is empty.
    fn list(&mut self, heading: &str, items: impl IntoIterator<Item = String>) {
        let lines: Vec<_> = items.into_iter().map(|item| format!("- {item}")).collect();
        if !lines.is_empty() {
            self.say(heading);
            self.say(lines.join("\n"));
        }
    }

    fn code(&mut self, sass: &str) {
        let longest_run = sass.split(|letter| letter != '`').map(str::len).max().unwrap_or(0);
        let fence = "`".repeat(longest_run.max(2) + 1);
        self.say(format!("{fence}scss\n{}\n{fence}", sass.trim_end()));
    }
}

pub(crate) fn assemble_prompt(
    context: &Context,
    args: &AssemblePrompt,
) -> Result<AssembledPrompt, Error> {
    let (word, target) = args.intent.split_once(':').unwrap_or((&args.intent, ""));
    let (word, target) = (word.trim(), target.trim());
    let is_meant = |intent: &&Intent| intent.name == word && intent.takes_name != target.is_empty();
    let intent = Intent::ALL.iter().find(is_meant).ok_or_else(|| unknown(&args.intent, word))?;
    let mut draft = Draft::default();
    (intent.write)(context, target, &mut draft)?;

    let mut diagnostics = std::mem::take(&mut draft.diagnostics);
    Diagnostic::dedup(&mut diagnostics);
    draft.list("## What this may be missing", diagnostics.iter().map(ToString::to_string));
    if let Some(task) = args.args.as_ref().filter(|task| !task.trim().is_empty()) {
        draft.paragraphs.extend(["## Task".to_owned(), task.clone()]);
    }
    Ok(AssembledPrompt {
        intent: args.intent.clone(),
        target: intent.takes_name.then(|| target.to_owned()),
        prompt: draft.paragraphs.join("\n\n"),
        diagnostics,
    })
}

fn unknown(asked: &str, word: &str) -> Error {
    let spelled = |intent: &Intent| {
        format!("{}{}", intent.name, if intent.takes_name { ":NAME" } else { "" })
    };
    let all: Vec<_> = Intent::ALL.iter().map(spelled).collect();
    let message = format!("`{asked}` is no `intent`. Give one of `{}`.", all.join("`, `"));
    Error::invalid_argument(message).suggesting(suggest::nearest(word, all))
}

fn described(name: &str, description: &str) -> String {
    match description.lines().next() {
        Some(summary) => format!("`{name}`: {summary}"),
        None => format!("`{name}`"),
    }
}

fn write_overview(context: &Context, _: &str, draft: &mut Draft) -> Result<(), Error> {
    draft.say("# The styles of this project");
    let docs = docs(context)?;
    let mut loads = Vec::new();
    for library in &libraries(context)?.all {
        loads.extend(library.api.as_ref().map(|api| format!("{}: `{}`", library.name, api.rule())));
        let is_guide = |name: &str| {
            docs.records.iter().find(|it| it.origin == library.origin && it.name == name)
        };
        if let Some(guide) = AGENT_GUIDES.into_iter().find_map(is_guide) {
            draft.say(format!("## From `{}`", guide.path));
            draft.say(&guide.detail.body);
        }
    }
    draft.list("## Sass libraries", loads);
    let themes = list_themes(context, &ListThemes::default())?;
    draft.list("## Themes", themes.items.iter().map(|it| described(&it.name, &it.description)));
    let components = list_components(context, &ListContents::default())?;
    draft.list(
        "## Components",
        components.items.iter().map(|it| described(&it.name, &it.description)),
    );
    draft.say("Look a name up before you use it (`search_mixins`, `search_tokens`), and test Sass with `check_scss`.");
    draft.diagnostics =
        [&docs.diagnostics[..], &themes.diagnostics, &components.diagnostics].concat();
    Ok(())
}

fn write_tokens(context: &Context, _: &str, draft: &mut Draft) -> Result<(), Error> {
    let tokens = list_tokens(context, &ListTokens::default())?;
    draft.say(format!(
        "# Tokens\n\nUse these in place of literal values. They are the {}.",
        tokens.population
    ));
    let groups = [
        (Some(true), "## Required of every theme"),
        (Some(false), "## Optional in a theme"),
        (None, if tokens.items.iter().any(|it| it.required.is_some()) { "## Others" } else { "" }),
    ];
    for (required, heading) in groups {
        let group = tokens.items.iter().filter(|token| token.required == required);
        draft.list(
            heading,
            group.map(|it| described(&it.name, it.value.as_deref().unwrap_or_default())),
        );
    }
    draft.diagnostics = tokens.diagnostics;
    Ok(())
}

fn write_animations(context: &Context, _: &str, draft: &mut Draft) -> Result<(), Error> {
    let animations = animations(context)?;
    let listing = list_collection(&animations, &ListContents::default());
    draft.say(format!("# Animations\n\nThese are the {}.", listing.population));
    draft.list("", listing.items.iter().map(|it| format!("`{}`: `{}`", it.name, it.call)));
    if let Some(example) = animations.records.iter().min_by_key(|it| it.alias.is_none()) {
        draft.code(&example.detail.usage);
    }
    draft.diagnostics = listing.diagnostics;
    Ok(())
}

fn write_mixin(context: &Context, name: &str, draft: &mut Draft) -> Result<(), Error> {
    let mixin = get_mixin(context, &GetMember { name: name.to_owned(), ..GetMember::default() })?;
    draft.say(format!("# The mixin `{}`", mixin.name));
    draft.say(&mixin.doc);
    if let Some(advice) = &mixin.deprecated {
        draft.say(format!("It is deprecated. {advice}"));
    }
    draft.code(&mixin.signature);
    let forwarded =
        mixin.forwarded_params.iter().map(|it| format!("`{}`, for `{}`", it.param, it.via));
    draft.list("It also takes these, and passes them on:", forwarded);
    draft.say("## Usage");
    draft.code(&mixin.usage);
    draft.say(format!("## Source, at `{}:{}`", mixin.path, mixin.start_line));
    draft.code(&mixin.body);
    draft.diagnostics = mixin.diagnostics;
    Ok(())
}

fn write_component(context: &Context, name: &str, draft: &mut Draft) -> Result<(), Error> {
    let found = get_component(context, &GetContent::named(name))?;
    let component = &found.item.component;
    draft.say(format!("# The component `{}`, in `{}`", component.name, component.path));
    draft.say(&component.description);
    let quoted = |name: &String| format!("`{name}`");
    let class = |class: &String| match found.item.only_with.get(class) {
        Some(hosts) => format!("`{class}`, only with `{}`", hosts.join("` or `")),
        None => quoted(class),
    };
    draft.list("## Classes", found.item.classes.iter().map(class));
    draft.list("## Its own variables", found.item.variables.iter().map(quoted));
    let mixins = found.item.mixins.iter();
    draft.list("## Mixins", mixins.map(|it| described(&it.signature, &it.summary)));
    if !found.item.mixins.is_empty() {
        draft
            .say("`get_mixin` gives the `@use` line of each, and the arguments that it passes on.");
    }
    draft.diagnostics = found.diagnostics;
    Ok(())
}

fn write_theme(context: &Context, name: &str, draft: &mut Draft) -> Result<(), Error> {
    let theme = get_theme(context, &GetTheme { name: name.to_owned(), ..GetTheme::default() })?;
    draft.say(format!("# The theme `{}`, in `{}`", theme.item.name, theme.item.path));
    draft.say(&theme.item.description);
    let tokens = theme.tokens.iter();
    draft.list(
        "## What it sets",
        tokens.map(|(name, value)| described(name, value.as_deref().unwrap_or_default())),
    );
    draft.diagnostics = theme.diagnostics;
    Ok(())
}

fn write_recipe(context: &Context, name: &str, draft: &mut Draft) -> Result<(), Error> {
    let found = get_recipe(context, &GetContent::named(name))?;
    let recipe = &found.item.recipe;
    draft.say(format!("# The recipe `{}`, in `{}`", recipe.name, recipe.path));
    draft.say(&recipe.description);
    if let Some(usage) = &found.item.usage {
        draft.say(format!("Apply it with `{usage}`"));
    }
    match recipe.kind {
        RecipeKind::Md => draft.say(&found.item.body),
        _ => draft.code(&found.item.body),
    }
    draft.diagnostics = found.diagnostics;
    Ok(())
}
