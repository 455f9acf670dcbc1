//! Where the project defines and uses a Sass member.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};
use stylescope_project::{Diagnostic, Location};
use stylescope_scss_index::{Kind, Member, Mention, Module, same_name};

use super::catalogue::{catalogue, own_modules};
use super::discovery::libraries;
use super::doc_tags::deprecation;
use super::entry::{DeclarationKey, declaration_key};
use super::lookup::bare_name;
use crate::{Context, Error};

#[derive(Debug, Default)]
pub(crate) struct MemberUsages {
    /// In the project and in its dependencies.
    pub(crate) definitions: Vec<Site>,
    /// In the project's own Sass files and all that they load, by file and line.
    pub(crate) uses: Vec<Site>,
    pub(crate) diagnostics: Vec<Diagnostic>,
}

#[derive(Debug, Clone)]
pub(crate) struct Site {
    pub(crate) path: PathBuf,
    pub(crate) line: u32,
    /// Whether the name is known to stand for the member there.
    pub(crate) is_certain: bool,
}

/// The definitions and uses of every member that is declared, exposed or written as `name`.
pub(crate) fn member_usages(context: &Context, name: &str) -> Result<MemberUsages, Error> {
    let name = bare_name(Kind::Mixin, name);
    let (catalogue, modules) = (catalogue(context)?, own_modules(context)?);
    let libraries = libraries(context)?;
    let is_named = |member: &Member| {
        same_name(member.name(), &name) || same_name(member.declaration().name(), &name)
    };

    // A file that is imported is read in each module that imports it, and alone if there is none.
    let imported: FxHashSet<&Path> =
        modules.iter().flat_map(|module| module.files().into_iter().skip(1)).collect();
    let roots: Vec<&Module> = modules.iter().filter(|it| !imported.contains(it.path())).collect();
    // A library that the project loads may use a member that the project sets.
    let mut seen: FxHashSet<PathBuf> = roots.iter().map(|it| it.path().to_owned()).collect();
    let mut loaded: Vec<Module> = roots.iter().flat_map(|it| it.with_dependencies()).collect();
    loaded.retain(|module| seen.insert(module.path().to_owned()));
    let all = roots.into_iter().chain(&loaded);
    let mentions: Vec<Mention> = all.flat_map(|it| it.mentions(|_| true)).collect();

    let own = modules
        .iter()
        .flat_map(|module| Kind::ALL.into_iter().flat_map(|kind| module.own_members(kind)));
    let listed = catalogue.entries.iter().map(|entry| entry.member.clone());
    // A library's private namesake is not the member that was asked for.
    let mut is_own: FxHashMap<PathBuf, bool> = FxHashMap::default();
    let mut is_own = |path: &Path| {
        *is_own.entry(path.into()).or_insert_with(|| libraries.is_own(&context.view, path))
    };
    let mentioned =
        mentions.iter().filter(|it| is_own(&it.path)).filter_map(|mention| mention.member.clone());
    let members: Vec<Member> = own.chain(listed).chain(mentioned).filter(is_named).collect();
    let places: FxHashSet<DeclarationKey> =
        members.iter().map(|it| declaration_key(it.path(), it.declaration())).collect();

    let definitions =
        members.iter().flat_map(Member::definitions).filter(|it| context.view.is_file(it.path()));
    let definitions = sorted(definitions.map(|definition| Site {
        path: definition.path().into(),
        line: definition.declaration().line(),
        is_certain: true,
    }));
    let uses = mentions.into_iter().filter(|mention| match &mention.member {
        Some(member) => places.contains(&declaration_key(member.path(), member.declaration())),
        // An unknown function is one of CSS's, unless something declares it.
        None => {
            same_name(&mention.name, &name)
                && (mention.kind != Kind::Function || !places.is_empty())
                && is_own(&mention.path)
        }
    });
    let uses = sorted(uses.map(|Mention { path, line, member, is_doubtful, .. }| Site {
        path,
        line,
        is_certain: member.is_some() && !is_doubtful,
    }));
    Ok(MemberUsages { definitions, uses, diagnostics: catalogue.diagnostics.clone() })
}

/// One site for each line.
fn sorted(sites: impl Iterator<Item = Site>) -> Vec<Site> {
    let mut by_line: BTreeMap<(PathBuf, u32), Site> = BTreeMap::new();
    for site in sites {
        let is_certain = site.is_certain;
        by_line.entry((site.path.clone(), site.line)).or_insert(site).is_certain |= is_certain;
    }
    by_line.into_values().collect()
}

/// A line of the project's own that uses a member which its SassDoc marks as deprecated.
#[derive(Debug)]
pub struct DeprecatedUse {
    /// The line.
    pub source: Location,
    /// The member's name there.
    pub name: String,
    /// What its author says.
    pub reason: String,
}

/// Every such use, but for those in the member's own file.
pub fn deprecated_uses(context: &Context) -> Result<Vec<DeprecatedUse>, Error> {
    let (modules, libraries) = (own_modules(context)?, libraries(context)?);
    let mentions = modules.iter().flat_map(|module| module.mentions(|_| true));
    let deprecated =
        mentions.filter_map(|Mention { path, line, name, member, is_doubtful, .. }| {
            let member = member.filter(|it| !is_doubtful && it.path() != path)?;
            let reason = deprecation(member.declaration().doc())
                .filter(|_| libraries.is_own(&context.view, &path))?;
            Some(DeprecatedUse {
                source: Location::new(context.view.display(&path), line),
                name,
                reason,
            })
        });
    Ok(deprecated.collect())
}
