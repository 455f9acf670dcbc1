//! Mixins and functions.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};
use stylescope_analysis::internal::{DeclaredCallable, MainLibrary};
use stylescope_analysis::{Error, GetMember, Listing, Snapshot};
use stylescope_project::Code;

use super::library;
use super::records::{DEFAULT_LIMIT, Record, Reshaped, keep, listed, stem, with};
use crate::table::answer;

type Source = fn(&Snapshot, &MainLibrary, Option<&str>) -> Result<Listing<DeclaredCallable>, Error>;

#[derive(Default, Deserialize, JsonSchema)]
struct Filter {
    /// core, layout, animation, icons, generator, component or recipe.
    category: Option<String>,
    /// A component's name.
    component: Option<String>,
    /// A Sass URL: only what `@use` of it exposes.
    module: Option<String>,
}

pub(super) fn tools() -> Vec<Reshaped> {
    let kinds: [(&str, Source); 2] =
        [("mixin", Snapshot::declared_mixins), ("function", Snapshot::declared_functions)];
    let family = |(kind, source)| {
        let get = answer(move |snapshot, args| get(snapshot, kind, source, args));
        let records =
            move |snapshot: &Snapshot, filter: &Filter| records(snapshot, kind, source, filter);
        listed(kind, DEFAULT_LIMIT, records).into_iter().chain([(format!("get_{kind}"), get)])
    };
    kinds.into_iter().flat_map(family).collect()
}

pub(super) fn mixin(snapshot: &Snapshot, args: &GetMember) -> Result<Value, Error> {
    get(snapshot, "mixin", Snapshot::declared_mixins, args)
}

/// The mixins of the animation files, and any other that one of `calls` includes.
pub(super) fn animation_mixins(snapshot: &Snapshot, calls: &[&str]) -> Result<Vec<Value>, Error> {
    let included: Vec<_> =
        calls.iter().filter_map(|call| call.split_once('(')?.0.rsplit([' ', '.']).next()).collect();
    let plays = |mixin: &Value| {
        mixin["category"] == "animation" || included.iter().any(|name| mixin["name"] == *name)
    };
    let mixins = records(snapshot, "mixin", Snapshot::declared_mixins, &Filter::default())?;
    Ok(mixins.items.into_iter().map(|record| record.json).filter(plays).collect())
}

fn records(
    snapshot: &Snapshot,
    kind: &str,
    source: Source,
    filter: &Filter,
) -> Result<Listing<Record>, Error> {
    let recipes = &snapshot.config()?.layout.recipes;
    let all = source(snapshot, &library(snapshot)?, filter.module.as_deref())?;
    let mut records = all.map(|declared| {
        let callable = &declared.callable;
        let item = json!({
            "name": callable.name,
            "signature": callable.signature,
            "summary": callable.doc.lines().next().unwrap_or_default(),
            "path": callable.path,
            "line": callable.start_line,
        });
        let text = format!("{}\n{}", callable.doc, callable.body).into();
        Record { json: with(item, additions(&declared, kind, recipes)), text }
    });
    keep(&mut records, "category", Code::UnknownCategory, filter.category.as_deref());
    keep(&mut records, "component", Code::UnknownComponent, filter.component.as_deref());
    Ok(records)
}

fn get(snapshot: &Snapshot, kind: &str, source: Source, args: &GetMember) -> Result<Value, Error> {
    let Listing { items, diagnostics, .. } =
        source(snapshot, &library(snapshot)?, args.module.as_deref())?;
    let is_asked = |name: &str| name.replace('_', "-") == args.name.replace('_', "-");
    let exposed = items.iter().find(|it| is_asked(&it.callable.name));
    let Some(found) = exposed.or_else(|| items.iter().find(|it| is_asked(&it.declared_name)))
    else {
        let names = items.iter().map(|it| &it.callable.name);
        return Err(Error::not_found(kind, &args.name, names).with_diagnostics(diagnostics));
    };
    let mut callable = found.callable.clone();
    callable.diagnostics = diagnostics;
    Ok(with(callable, additions(found, kind, &snapshot.config()?.layout.recipes)))
}

fn additions(declared: &DeclaredCallable, kind: &str, recipes: &str) -> Value {
    let path = &declared.callable.path;
    let category = match stem(path) {
        _ if declared.component.is_some() => "component",
        _ if path.split('/').any(|folder| folder == recipes) => "recipe",
        file @ ("layout" | "icons" | "generator") => file,
        file if file.starts_with("animation") => "animation",
        _ => "core",
    };
    let params: Vec<_> = declared.callable.params.iter().map(ToString::to_string).collect();
    json!({"kind": kind, "category": category, "component": declared.component, "params": params.join(", ")})
}
