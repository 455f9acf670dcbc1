//! `list_`, `get_` and `search_` for mixins and functions.

use indexmap::IndexSet;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use stylescope_model::config::config;
use stylescope_model::library::{
    CatalogueEntry, access, ambiguous, catalogue_of, deprecation, usage_snippet, use_rule_for,
};
use stylescope_model::{Context, Error};
use stylescope_project::{Code, Diagnostic, suggest};
use stylescope_scss_index::{ForwardedParam, Kind, Param};

use super::search::{SearchMembers, population, search_members};
use crate::listing::Listing;

/// The arguments of `list_mixins` and `list_functions`.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ListCallables {
    /// A Sass URL: only what `@use` of it exposes.
    pub module: Option<String>,
    /// The declaring file's stem.
    pub category: Option<String>,
    /// A component's name.
    pub component: Option<String>,
    /// `project`, or a package's name.
    pub origin: Option<String>,
}

/// The arguments of `get_mixin` and `get_function`.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct GetMember {
    /// Its name, without a namespace.
    pub name: String,
    /// A Sass URL: only what `@use` of it exposes.
    pub module: Option<String>,
}

impl GetMember {
    /// Asks for the member of this name in any library.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), module: None }
    }
}

/// A mixin or a function in a list.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct CallableItem {
    /// The name that it is called by.
    pub name: String,
    /// Its head, on one line.
    pub signature: String,
    /// The first line of its doc.
    pub summary: String,
    /// The file that declares it.
    pub path: String,
    /// The line of its `@mixin` or `@function`.
    pub line: u32,
    /// Whether SassDoc marks it `@deprecated`.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub deprecated: bool,
    /// `private`, where SassDoc says so although Sass lets it be called.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub access: Option<&'static str>,
}

/// All about one mixin or function.
#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Callable {
    /// The name that it is called by.
    pub name: String,
    /// Its head, on one line.
    pub signature: String,
    /// Its parameters, in order.
    pub params: Vec<Param>,
    /// The named arguments that its `$args...` accepts, because it passes them on.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub forwarded_params: Vec<ForwardedParam>,
    /// Whether it takes a content block.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub accepts_content: bool,
    /// The comment above it.
    pub doc: String,
    /// What SassDoc's `@deprecated` says.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub deprecated: Option<String>,
    /// `private`, where SassDoc says so although Sass lets it be called.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub access: Option<&'static str>,
    /// A stylesheet that loads it from the root and calls it.
    pub usage: String,
    /// The URL of the module that exposes it.
    pub module: String,
    /// The file that declares it.
    pub path: String,
    /// The line of its `@mixin` or `@function`.
    pub start_line: u32,
    /// The line of its closing brace.
    pub end_line: u32,
    /// Its source text.
    pub body: String,
    /// The sources that could not be used in full.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub diagnostics: Vec<Diagnostic>,
}

pub(crate) fn list_mixins(
    context: &Context,
    args: &ListCallables,
) -> Result<Listing<CallableItem>, Error> {
    list_callables(context, Kind::Mixin, args)
}

pub(crate) fn list_functions(
    context: &Context,
    args: &ListCallables,
) -> Result<Listing<CallableItem>, Error> {
    list_callables(context, Kind::Function, args)
}

pub(crate) fn get_mixin(context: &Context, args: &GetMember) -> Result<Callable, Error> {
    get_callable(context, Kind::Mixin, args)
}

pub(crate) fn get_function(context: &Context, args: &GetMember) -> Result<Callable, Error> {
    get_callable(context, Kind::Function, args)
}

pub(crate) fn search_mixins(
    context: &Context,
    args: &SearchMembers,
) -> Result<Listing<CallableItem>, Error> {
    search_members(context, Kind::Mixin, args, callable_item)
}

pub(crate) fn search_functions(
    context: &Context,
    args: &SearchMembers,
) -> Result<Listing<CallableItem>, Error> {
    search_members(context, Kind::Function, args, callable_item)
}

fn list_callables(
    context: &Context,
    kind: Kind,
    args: &ListCallables,
) -> Result<Listing<CallableItem>, Error> {
    let (catalogue, config) = (catalogue_of(context, args.module.as_deref())?, config(context)?);
    let mut filtered = Filtered {
        entries: catalogue.of_kind(kind).collect(),
        population: population(kind, args.module.as_deref()),
        diagnostics: catalogue.diagnostics.clone(),
    };
    filtered.keep(("category", Code::UnknownCategory), args.category.as_deref(), |entry| {
        Some(entry.category())
    });
    filtered.keep(("component", Code::UnknownComponent), args.component.as_deref(), |it| {
        it.component(&config.layout)
    });
    let items = filtered.entries.iter().map(|entry| (&entry.origin, callable_item(context, entry)));
    Ok(Listing::new(&filtered.population, items, args.origin.as_deref(), filtered.diagnostics))
}

fn callable_item(
    context: &Context,
    CatalogueEntry { member, .. }: &CatalogueEntry,
) -> CallableItem {
    let declaration = member.declaration();
    CallableItem {
        name: member.name().to_owned(),
        signature: member.signature(),
        summary: declaration.doc().summary().to_owned(),
        path: context.view.display(member.path()),
        line: declaration.line(),
        deprecated: declaration.doc().deprecated.is_some(),
        access: access(declaration.doc()),
    }
}

fn get_callable(context: &Context, kind: Kind, args: &GetMember) -> Result<Callable, Error> {
    let catalogue = catalogue_of(context, args.module.as_deref())?;
    match catalogue.candidates(kind, &args.name)?[..] {
        [entry] => Ok(Callable {
            diagnostics: catalogue.diagnostics_for(entry),
            ..describe_callable(context, entry)?
        }),
        ref several => Err(ambiguous(context, several)),
    }
}

/// All about an entry that is a mixin or a function.
pub(crate) fn describe_callable(
    context: &Context,
    entry: &CatalogueEntry,
) -> Result<Callable, Error> {
    let (member, declaration) = (&entry.member, entry.member.declaration());
    Ok(Callable {
        name: member.name().to_owned(),
        signature: member.signature(),
        params: declaration.params().to_vec(),
        forwarded_params: member.forwarded_params(),
        accepts_content: declaration.accepts_content(),
        doc: declaration.doc().text.clone(),
        deprecated: deprecation(declaration.doc()),
        access: access(declaration.doc()),
        usage: usage_snippet(context, entry)?,
        module: use_rule_for(context, entry)?.url,
        path: context.view.display(member.path()),
        start_line: declaration.line(),
        end_line: declaration.end_line(),
        body: declaration.body().to_owned(),
        diagnostics: Vec::new(),
    })
}

/// The entries of a listing, as its filters narrow them.
struct Filtered<'a> {
    entries: Vec<&'a CatalogueEntry>,
    population: String,
    diagnostics: Vec<Diagnostic>,
}

impl<'a> Filtered<'a> {
    /// Keeps the entries whose `field` is `wanted`, and says so if there are none.
    fn keep(
        &mut self,
        (field, unknown): (&str, Code),
        wanted: Option<&str>,
        of: impl Fn(&'a CatalogueEntry) -> Option<&'a str>,
    ) {
        let Some(wanted) = wanted else { return };
        let known: IndexSet<&str> = self.entries.iter().filter_map(|entry| of(entry)).collect();
        if !known.contains(wanted) {
            let near = suggest::nearest(wanted, known);
            let message = format!(
                "None of these has the {field} `{wanted}`.{}",
                suggest::did_you_mean(&near)
            );
            self.diagnostics.push(Diagnostic::of(unknown, message).suggesting(near));
        }
        self.entries.retain(|entry| of(entry) == Some(wanted));
        self.population = format!("{}, in the {field} `{wanted}`", self.population);
    }
}
