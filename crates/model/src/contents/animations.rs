//! Animations: `@keyframes` rules, with the Sass that plays them.

use std::path::PathBuf;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;
use stylescope_project::FileKind;
use stylescope_project::cache::Cache;
use stylescope_project::package::Package;
use stylescope_scss_index::{Declaration, Kind, Member, Resolver, Sheet};

use super::collection::{Collection, Record};
use super::files::{is_docs_or_tests, library_files, named_css};
use super::keyframes::{Keyframes, keyframes_in};
use crate::library::{Catalogue, CatalogueEntry, catalogue, is_name_letter, rules_and_name};
use crate::sass::sass_entries;
use crate::{Context, Error, PROJECT_ORIGIN};

/// How many functions and variables may stand between a mixin and the map that it reads.
const MAX_HOPS: usize = 3;

/// A `@keyframes` rule.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Animation {
    /// The name in the CSS.
    pub name: String,
    /// Its key in a Sass map.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub slug: Option<String>,
    /// The file of the rule.
    pub path: String,
    /// The line of the rule.
    pub line: u32,
    /// What plays it: an `@include` of the mixin that reads its map, else a declaration.
    pub call: String,
}

/// An animation with a whole snippet.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct AnimationDetail {
    /// What it is.
    #[serde(flatten)]
    pub animation: Animation,
    /// A rule that plays it, after the `@use` line that it needs.
    pub usage: String,
}

type Animations = Collection<Animation, AnimationDetail>;

/// An animation's key, and the mixin that takes it.
struct Slug<'a> {
    key: String,
    player: Option<(&'a CatalogueEntry, String)>,
}

/// The `@keyframes` of the project, its Sass libraries and its other style dependencies.
pub fn animations(context: &Context) -> Result<Arc<Animations>, Error> {
    static ANIMATIONS: Cache<(), Result<Arc<Animations>, Error>> = Cache::new(1);
    (*context.cached(&ANIMATIONS, &(), |context| find_animations(context).map(Arc::new))).clone()
}

fn find_animations(context: &Context) -> Result<Animations, Error> {
    let (owned, catalogue) = (library_files(context)?, catalogue(context)?);
    let mut family =
        Collection::new("animation", "names of `@keyframes` rules".to_owned(), owned.diagnostics);
    for (library, mut files) in owned.libraries.iter().cloned() {
        if library.origin != PROJECT_ORIGIN {
            // A package ships its CSS in many builds, and pages that show it off.
            files.retain(|file| FileKind::of(file).is_sass() && !is_docs_or_tests(&library, file));
            files.extend(
                library.package.as_ref().and_then(|package| named_css(&context.view, package)),
            );
        }
        let entries = || {
            let own = library.package.as_ref().and_then(|package| {
                package
                    .export(".", &["sass"])
                    .filter(|file| FileKind::of(file).is_sass())
                    .or(package.entry("sass"))
            });
            sass_entries(context, context.view.root()).iter().cloned().chain(own).collect()
        };
        let found = keyframes_in(context, &files, entries, &mut family.diagnostics);
        let slugs = slugs(context, &files, &found, &catalogue);
        add_animations(context, &mut family, &library.origin, found, &slugs)?;
    }
    let declared = Package::holding(&context.view, context.view.root());
    for package in declared.iter().flat_map(|root| root.dependencies(&context.view).installed) {
        if owned.libraries.iter().all(|(library, _)| library.folder != package.folder) {
            let rules = keyframes_in(
                context,
                named_css(&context.view, &package).as_slice(),
                Vec::new,
                &mut family.diagnostics,
            );
            add_animations(context, &mut family, &package.name, rules, &FxHashMap::default())?;
        }
    }
    Ok(family)
}

fn add_animations(
    context: &Context,
    family: &mut Animations,
    origin: &str,
    rules: Vec<Keyframes>,
    slugs: &FxHashMap<String, Slug>,
) -> Result<(), Error> {
    let mut seen = FxHashSet::default();
    for Keyframes { name, file, line } in rules {
        if !seen.insert(name.clone()) {
            continue;
        }
        let slug = slugs.get(&name);
        let (loading, call) = match slug.and_then(|slug| slug.player.as_ref()) {
            Some((entry, arguments)) => {
                let (rules, mixin) = rules_and_name(context, entry)?;
                (format!("{rules}\n\n"), format!("@include {mixin}({arguments});"))
            }
            None => (String::new(), format!("animation: {} 1s;", as_value(&name))),
        };
        let usage = format!("{loading}.example {{\n  {call}\n}}");
        let (path, slug) = (context.view.display(file), slug.map(|slug| slug.key.clone()));
        let listed =
            Animation { name: name.clone(), slug: slug.clone(), path: path.clone(), line, call };
        let texts = slug.iter().map(|slug| slug.as_str().into()).collect();
        let detail = AnimationDetail { animation: listed.clone(), usage };
        let origin = origin.to_owned();
        family.records.push(Record { origin, name, alias: slug, path, texts, listed, detail });
    }
    Ok(())
}

/// The slug of each rule that a map in `files` names.
fn slugs<'a>(
    context: &Context,
    files: &[PathBuf],
    rules: &[Keyframes],
    catalogue: &'a Catalogue,
) -> FxHashMap<String, Slug<'a>> {
    let names: FxHashSet<&str> = rules.iter().map(|rule| rule.name.as_str()).collect();
    let mut slugs: FxHashMap<String, Slug> = FxHashMap::default();
    let is_sass = |file: &&PathBuf| !names.is_empty() && FileKind::of(file).is_sass();
    for file in files.iter().filter(is_sass) {
        let sheet = Sheet::read(&context.view, &Resolver::identity(&context.view, file));
        for map in sheet.declarations() {
            for (key, value) in map.map_entries() {
                let mut words = value.split(|letter: char| !is_name_letter(letter));
                let Some(name) = words.find(|word| names.contains(word)) else { continue };
                let is_map = |member: &Member| {
                    member.path() == sheet.path() && member.declaration().name() == map.name()
                };
                let player = player_of(catalogue, &is_map)
                    .map(|entry| (entry, arguments(entry.member.declaration(), map.name(), key)));
                // With no mixin to vouch for it, only a value that is the very name counts.
                let counts = player.is_some() || value.trim_matches(['"', '\'']) == name;
                if counts
                    && slugs
                        .get(name)
                        .is_none_or(|known| known.player.is_none() && player.is_some())
                {
                    slugs.insert(name.to_owned(), Slug { key: key.clone(), player });
                }
            }
        }
    }
    slugs
}

/// The public mixin that sets an animation from the map, by the shortest way and with the fewest demands.
fn player_of<'a>(
    catalogue: &'a Catalogue,
    is_map: &dyn Fn(&Member) -> bool,
) -> Option<&'a CatalogueEntry> {
    let hops = |mixin: &Member| {
        let mut reached = vec![mixin.clone()];
        (0..MAX_HOPS).find(|_| {
            let next = reached.iter().flat_map(Member::references);
            reached = next.filter(|member| member.kind() != Kind::Mixin).collect();
            reached.iter().any(is_map)
        })
    };
    let ranked = catalogue.of_kind(Kind::Mixin).filter_map(|entry| {
        let declaration = entry.member.declaration();
        let sets_animation =
            ["animation:", "animation-name:"].iter().any(|it| declaration.body().contains(it));
        if !sets_animation || declaration.params().is_empty() {
            return None;
        }
        let required = declaration.params().iter().filter(|param| param.is_required()).count();
        Some(((!entry.is_api, hops(&entry.member)?, required), entry))
    });
    ranked.min_by_key(|(rank, _)| *rank).map(|(_, entry)| entry)
}

/// The key, for the parameter that the mixin looks up in `map`, and a placeholder for each other that it needs.
fn arguments(mixin: &Declaration, map: &str, key: &str) -> String {
    let code: String = mixin.body().split_whitespace().collect();
    let is_key =
        |name: &str| [')', ','].iter().any(|end| code.contains(&format!("{map},{name}{end}")));
    let at = mixin.params().iter().position(|param| is_key(&param.name)).unwrap_or(0);
    let arguments = mixin.params().iter().enumerate().filter_map(|(index, param)| match index {
        0 if at == 0 => Some(as_value(key)),
        _ if index == at => Some(format!("{}: {}", param.name, as_value(key))),
        _ => param.is_required().then(|| format!("{0}: {0}", param.name)),
    });
    arguments.collect::<Vec<_>>().join(", ")
}

fn as_value(name: &str) -> String {
    if name.chars().all(|letter| is_name_letter(letter) || letter == '\\') {
        name.to_owned()
    } else {
        format!("{name:?}")
    }
}
