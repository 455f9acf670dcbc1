//! A stylesheet that loads a member and calls it.

use std::cmp::Reverse;

use stylescope_cascade::property::is_css_function;
use stylescope_scss_index::{Kind, Member, Module, Param};

use super::catalogue::{catalogue, modules_of};
use super::discovery::libraries;
use super::entry::{CatalogueEntry, UrlOrigin, declaration_key};
use super::package::Library;
use super::spellings::load_spellings;
use super::urls::UseRule;
use super::use_rules::{url_of, use_rule_by, use_rule_of};
use crate::{Context, Error};

/// The `@use` rule that gives an entry's member under the entry's name.
pub fn use_rule_for(context: &Context, entry: &CatalogueEntry) -> Result<UseRule, Error> {
    let path = entry.module.path();
    match &entry.source {
        UrlOrigin::Library(library) => use_rule_of(context, library, path),
        UrlOrigin::Url(url) => {
            let libraries = libraries(context)?;
            let mut apis = libraries.all.iter().filter_map(|library| library.api.as_ref());
            let url = url.replace('\\', "%5C").replace('"', "%22");
            match apis.find(|api| api.path == path) {
                Some(api) => Ok(UseRule { url, ..api.clone() }),
                None => use_rule_by(context, url, path),
            }
        }
    }
}

/// A snippet that compiles at the root. Where the member needs arguments, it is a mixin that
/// takes them: any values that we chose would be a guess.
pub fn usage_snippet(context: &Context, entry: &CatalogueEntry) -> Result<String, Error> {
    // Many projects had a `rem()` of their own before CSS did.
    if matches!(entry.source, UrlOrigin::Url(_))
        && !entry.member.is_self_contained(|name| name != "rem" && is_css_function(name))
        && let Some(in_library) = catalogue(context)?.twin_of(entry)
        && (import_rules(context, in_library)?.is_some()
            || !entry.member.is_self_contained(|_| true))
    {
        return usage_snippet(context, in_library);
    }
    let (rules, name) = rules_and_name(context, entry)?;
    Ok(format!("{rules}\n\n{}\n", call(&entry.member, &name)))
}

/// The rules that load an entry's member, and the name that it has after them.
pub fn rules_and_name(
    context: &Context,
    entry: &CatalogueEntry,
) -> Result<(String, String), Error> {
    if let Some(rules) = import_rules(context, entry)? {
        return Ok((rules, entry.member.name().to_owned()));
    }
    let load = match &entry.source {
        UrlOrigin::Library(library) => {
            use_rule_of(context, library, best_module(context, library, entry)?.path())?
        }
        UrlOrigin::Url(_) => use_rule_for(context, entry)?,
    };
    Ok((load.rule(), load.qualify(entry.member.name())))
}

/// The module to load for a member. One that writes no CSS comes first, then one that the project
/// loads, then the entry's own, and then the one that has the most.
fn best_module(
    context: &Context,
    library: &Library,
    entry: &CatalogueEntry,
) -> Result<Module, Error> {
    let (modules, spellings) = (modules_of(context, library)?, load_spellings(context)?);
    let offers = |module: &&Module| {
        hosted(module, entry).is_some_and(|it| it.owner() == entry.member.owner())
    };
    let ranked = modules.iter().filter(offers).filter_map(|module| {
        let (is_own, is_loaded) =
            (module.path() == entry.module.path(), spellings.loads(module.path()));
        let writes_css = module.may_write_css();
        // Within the project, each file is loaded by some other.
        let is_usual = is_loaded && !library.is_project();
        let size: usize = Kind::ALL.into_iter().map(|kind| module.members(kind).count()).sum();
        let is_sound = is_own || ((is_usual || !writes_css) && module.diagnostics().is_empty());
        is_sound.then_some(((writes_css, !is_usual, !is_own, Reverse(size)), module))
    });
    Ok(ranked.min_by_key(|(rank, _)| *rank).map_or(&entry.module, |(_, module)| module).clone())
}

/// The `@import` rules for a member whose file counts on others having been imported, or
/// whose module would write the CSS of all that it imports.
fn import_rules(context: &Context, entry: &CatalogueEntry) -> Result<Option<String>, Error> {
    let UrlOrigin::Library(library) = &entry.source else { return Ok(None) };
    let host = entry.host.as_ref().unwrap_or(&entry.module);
    let Some(member) = hosted(host, entry) else { return Ok(None) };
    let (mut needed, loaded) = (host.imports_for(&member), entry.module.files());
    let spares_css = member.owner() == host.path()
        && !needed.is_empty()
        && !needed.contains(&host.path())
        && entry.module.files_with_rules().any(|file| !needed.contains(&file));
    if !spares_css && needed.iter().all(|file| loaded.contains(file)) {
        return Ok(None);
    }
    if needed.contains(&host.path()) {
        needed = vec![host.path()];
    }
    let libraries = libraries(context)?;
    let rules = needed.into_iter().map(|file| {
        let holder = libraries.all.iter().rfind(|library| file.starts_with(&library.folder));
        Ok(format!("@import \"{}\";", url_of(context, holder.unwrap_or(library), file)?))
    });
    Ok(Some(rules.collect::<Result<Vec<_>, Error>>()?.join("\n")))
}

/// An entry's member as the module that imports its file has it, unless that replaces it.
fn hosted(host: &Module, entry: &CatalogueEntry) -> Option<Member> {
    let member = host.member(entry.member.kind(), entry.member.name())?;
    (declaration_key(member.path(), member.declaration()) == entry.key()).then_some(member)
}

fn call(member: &Member, name: &str) -> String {
    let declaration = member.declaration();
    let required = declaration.params().iter().filter(|param| param.is_required());
    let mut names: Vec<String> = required.map(|param| param.name.clone()).collect();
    let forwarded = member.forwarded_params();
    let needs_rest = names.is_empty() && forwarded.is_empty()
        || forwarded.iter().any(|forwarded| forwarded.param.is_required());
    let rest = declaration.params().iter().filter(|param| param.rest && needs_rest);
    names.extend(rest.map(Param::to_string));
    let list = names.join(", ");

    let statement = if member.kind() == Kind::Mixin {
        let arguments = if list.is_empty() { String::new() } else { format!("({list})") };
        let end = if declaration.accepts_content() { " {\n    // Your styles.\n  }" } else { ";" };
        format!("@include {name}{arguments}{end}")
    } else {
        format!("$result: {name}({list});")
    };
    let wrapper = if name == "example" { "my-example" } else { "example" };
    if list.is_empty() {
        format!(".example {{\n  {statement}\n}}")
    } else {
        format!("@mixin {wrapper}({list}) {{\n  {statement}\n}}")
    }
}
