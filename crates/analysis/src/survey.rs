//! What there is in a project and on the machine, and what to do about what is missing.

use indexmap::IndexSet;
use serde::Serialize;
use stylescope_model::config::{SassEngine, config};
use stylescope_model::sheets::{Selection, load_styles};
use stylescope_model::themes::token_model;
use stylescope_model::{Context, Error, doubts};
use stylescope_project::doubt::Doubt;
use stylescope_project::package::Package;
use stylescope_project::process::NodeProgram;
use stylescope_project::{Code, Diagnostic};

use crate::members::{ListCallables, list_functions, list_mixins};
use crate::tokens::{ListTokens, list_tokens};

/// The oldest Node that runs our scripts.
const MIN_NODE: u32 = 20;

/// How many files an area names.
const NAMED: usize = 8;

/// The sources and programs that the answers rest on.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Survey {
    /// The verdict in a sentence.
    pub summary: String,
    /// Whether every source of the project can be used.
    pub ok: bool,
    /// The project's folder.
    pub root: String,
    /// Sheets, libraries, tokens, engines, Node and Chromium.
    pub areas: Vec<Area>,
    /// The sources that cannot be used in full.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub diagnostics: Vec<Diagnostic>,
}

/// One kind of thing that was looked for.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Area {
    /// What was looked for.
    pub name: &'static str,
    /// What was found, a line each. It is empty if nothing was.
    pub found: Vec<String>,
    /// What to do about what is missing.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub advice: Option<String>,
}

impl Area {
    /// An area that gives the `advice` if nothing was `found`.
    pub fn new(name: &'static str, found: impl IntoIterator<Item = String>, advice: &str) -> Self {
        let found: Vec<String> = found.into_iter().collect();
        Self { name, advice: found.is_empty().then(|| advice.to_owned()), found }
    }
}

pub(crate) fn survey(context: &Context) -> Result<Survey, Error> {
    let mut diagnostics = Vec::new();
    let areas = vec![
        survey_sheets(context, &mut diagnostics)?,
        survey_libraries(context, &mut diagnostics)?,
        survey_tokens(context, &mut diagnostics)?,
        survey_engines(context)?,
        survey_node(context),
        survey_chromium(),
    ];
    let doubts = doubts(context).with(diagnostics);
    let ok = doubts.clone().reaching(is_mendable).verdict(false).is_ok();
    let diagnostics = doubts.into_diagnostics();
    let summary = match (ok, diagnostics.is_empty()) {
        (false, _) => {
            "Some sources cannot be used, so answers will be partial: see the diagnostics."
        }
        (true, false) => "Every source can be used, with the limits that the diagnostics give.",
        (true, true) => "Every source that was found can be used.",
    };
    let root = context.view.root().display().to_string();
    Ok(Survey { summary: summary.to_owned(), ok, root, areas, diagnostics })
}

fn survey_sheets(context: &Context, diagnostics: &mut Vec<Diagnostic>) -> Result<Area, Error> {
    let styles = load_styles(context, &Selection::default())?;
    diagnostics.extend(styles.diagnostics.iter().chain(styles.cascade.diagnostics()).cloned());
    let entry = styles.entry.iter().map(|entry| format!("loaded by {entry}"));
    let advice = "Start in the project's folder or pass `--root DIR`. A package's sheets are named with `files`.";
    let mut area = Area::new(
        "sheets",
        abridged(&styles.names().collect::<Vec<_>>()).into_iter().chain(entry),
        advice,
    );
    area.advice = area.advice.or_else(|| styles.application.note.clone());
    Ok(area)
}

fn survey_libraries(context: &Context, diagnostics: &mut Vec<Diagnostic>) -> Result<Area, Error> {
    let everything = ListCallables::default();
    let mut found = Vec::new();
    for listing in [list_mixins(context, &everything)?, list_functions(context, &everything)?] {
        found.extend((!listing.items.is_empty()).then_some(listing.population));
        diagnostics.extend(listing.diagnostics);
    }
    let advice = "No Sass mixins or functions. A library counts once package.json declares it and it is installed.";
    Ok(Area::new("libraries", found, advice))
}

fn survey_tokens(context: &Context, diagnostics: &mut Vec<Diagnostic>) -> Result<Area, Error> {
    let listing = list_tokens(context, &ListTokens::default())?;
    let (absent, others): (Vec<_>, Vec<_>) =
        listing.diagnostics.into_iter().partition(|it| it.code == Code::NoTokens);
    diagnostics.extend(others);
    let files: IndexSet<String> =
        listing.items.iter().map(|it| it.source.file.to_string()).collect();
    let themes = token_model(context)?.theme_names();
    let mut found = abridged(&Vec::from_iter(files));
    found.extend((!found.is_empty()).then_some(listing.population));
    found.extend((!themes.is_empty()).then(|| format!("themes: {}", abridged(&themes).join(", "))));
    Ok(Area::new("tokens", found, absent.first().map_or("No tokens were found.", |it| &it.message)))
}

fn survey_engines(context: &Context) -> Result<Area, Error> {
    let (view, nested) = (&context.view, Package::below_root(&context.view));
    let folders = nested.iter().map(|package| package.folder.as_path());
    let own = [view.root()].into_iter().chain(folders).filter_map(|folder| {
        let mut names = ["sass-embedded", "sass"].into_iter();
        let Package { name, folder, manifest, .. } =
            names.find_map(|name| Package::find_to_run(view, name, folder))?;
        let version = manifest.text("version").unwrap_or_default();
        Some(format!("the project's {name} {version}, in {}", view.display(folder)))
    });
    let own = abridged(&Vec::from_iter(own.collect::<IndexSet<_>>()));
    let advice = "The project has no dart-sass. Install `sass` in it to have that decide what sasso refuses.";
    let mut area = Area::new("engines", own, advice);
    area.found.push("sasso and grass, built in".to_owned());
    let chosen = match config(context)?.sass.engine {
        SassEngine::Auto => return Ok(area),
        SassEngine::Sasso => "sasso",
        SassEngine::DartSass => "dart-sass",
        SassEngine::Grass => "grass",
    };
    area.found.push(format!("stylescope.toml chooses {chosen}"));
    area.advice.take_if(|_| chosen != "dart-sass");
    Ok(area)
}

fn survey_node(context: &Context) -> Area {
    let version =
        NodeProgram::find(&context.view).and_then(|node| node.version(&context.view)).ok();
    let major =
        version.as_ref().and_then(|it| it.trim_start_matches('v').split('.').next()?.parse().ok());
    let advice = if context.options().no_exec {
        Some(
            "`--no-exec` keeps the project's dart-sass, Tailwind and refract from running."
                .to_owned(),
        )
    } else {
        major.is_none_or(|major: u32| major < MIN_NODE).then(|| {
            format!("Install Node.js {MIN_NODE} or later for the project's dart-sass, Tailwind and refract.")
        })
    };
    Area { name: "node", found: version.into_iter().collect(), advice }
}

fn survey_chromium() -> Area {
    let found =
        stylescope_browser::find_chromium().ok().map(|program| program.display().to_string());
    Area::new(
        "chromium",
        found,
        "Install Chromium or Chrome, or name it in CHROMIUM. Only `live_resolve` needs it.",
    )
}

/// Whether a doubt is a fault that the user can mend, and no limit on what stylescope reads.
fn is_mendable(doubt: Doubt<'_>) -> bool {
    const LIMITS: [Code; 12] = [
        Code::CompiledWithGrass,
        Code::NoExec,
        Code::NotModelled,
        Code::OverriddenOnBody,
        Code::RemoteImport,
        Code::SetByScript,
        Code::TailwindNotRun,
        Code::UncertainExtend,
        Code::UnknownValue,
        Code::UnreadableSetting,
        Code::UnrecognisedTheme,
        Code::UnsupportedFormat,
    ];
    !Code::is_among(&doubt.diagnostic.code, &LIMITS)
}

fn abridged(names: &[String]) -> Vec<String> {
    let others = (names.len() > NAMED).then(|| format!("and {} more", names.len() - NAMED));
    names.iter().take(NAMED).cloned().chain(others).collect()
}
