//! `list_`, `get_` and `search_` for mixins and functions.

use indexmap::IndexSet;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use stylescope_project::{Code, Diagnostic, suggest};
use stylescope_scss_index::{Doc, ForwardedParam, Kind, Param};

use super::Entry;
use super::lookup::counted;
use crate::{Error, Listing, Snapshot};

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

/// The arguments of `search_mixins`, `search_functions` and `search_variables`.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct SearchMembers {
    /// Words to find.
    pub query: String,
    /// A Sass URL: only what `@use` of it exposes.
    pub module: Option<String>,
    /// `project`, or a package's name.
    pub origin: Option<String>,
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

impl Snapshot {
    /// The public mixins of the project and its Sass dependencies, or of one module.
    pub fn list_mixins(&self, args: &ListCallables) -> Result<Listing<CallableItem>, Error> {
        self.list_callables(Kind::Mixin, args)
    }

    /// The public functions of the project and its Sass dependencies, or of one module.
    pub fn list_functions(&self, args: &ListCallables) -> Result<Listing<CallableItem>, Error> {
        self.list_callables(Kind::Function, args)
    }

    /// One mixin. A name that several modules have is the failure `ambiguous_name`.
    pub fn get_mixin(&self, args: &GetMember) -> Result<Callable, Error> {
        self.get_callable(Kind::Mixin, args)
    }

    /// One function. A name that several modules have is the failure `ambiguous_name`.
    pub fn get_function(&self, args: &GetMember) -> Result<Callable, Error> {
        self.get_callable(Kind::Function, args)
    }

    /// The mixins whose name or doc has every word of the query, best first.
    pub fn search_mixins(&self, args: &SearchMembers) -> Result<Listing<CallableItem>, Error> {
        self.search_members(Kind::Mixin, args, Self::callable_item)
    }

    /// The functions whose name or doc has every word of the query, best first.
    pub fn search_functions(&self, args: &SearchMembers) -> Result<Listing<CallableItem>, Error> {
        self.search_members(Kind::Function, args, Self::callable_item)
    }

    pub(super) fn search_members<T>(
        &self,
        kind: Kind,
        args: &SearchMembers,
        item: fn(&Self, &Entry) -> T,
    ) -> Result<Listing<T>, Error> {
        let catalogue = self.catalogue_of(args.module.as_deref())?;
        let found = catalogue.search(kind, &args.query)?;
        Ok(Listing::new(
            &format!("{}, matching `{}`", counted(kind, args.module.as_deref()), args.query),
            found.into_iter().map(|entry| (&entry.origin, item(self, entry))),
            args.origin.as_deref(),
            catalogue.diagnostics.clone(),
        ))
    }

    fn list_callables(
        &self,
        kind: Kind,
        args: &ListCallables,
    ) -> Result<Listing<CallableItem>, Error> {
        let (catalogue, config) = (self.catalogue_of(args.module.as_deref())?, self.config()?);
        let mut selection = Selection {
            entries: catalogue.of_kind(kind).collect(),
            counted: counted(kind, args.module.as_deref()),
            diagnostics: catalogue.diagnostics.clone(),
        };
        selection.keep(("category", Code::UnknownCategory), args.category.as_deref(), |entry| {
            Some(entry.category())
        });
        selection.keep(("component", Code::UnknownComponent), args.component.as_deref(), |it| {
            it.component(&config.layout)
        });
        let items =
            selection.entries.iter().map(|entry| (&entry.origin, self.callable_item(entry)));
        Ok(Listing::new(&selection.counted, items, args.origin.as_deref(), selection.diagnostics))
    }

    fn callable_item(&self, Entry { member, .. }: &Entry) -> CallableItem {
        let declaration = member.declaration();
        CallableItem {
            name: member.name().to_owned(),
            signature: member.signature(),
            summary: declaration.doc().summary().to_owned(),
            path: self.view.display(member.path()),
            line: declaration.line(),
            deprecated: declaration.doc().deprecated.is_some(),
            access: access(declaration.doc()),
        }
    }

    fn get_callable(&self, kind: Kind, args: &GetMember) -> Result<Callable, Error> {
        let catalogue = self.catalogue_of(args.module.as_deref())?;
        match catalogue.candidates(kind, &args.name)?[..] {
            [entry] => Ok(Callable {
                diagnostics: catalogue.diagnostics_for(entry),
                ..self.describe(entry)?
            }),
            ref several => Err(self.ambiguous(several)),
        }
    }

    /// All about an entry that is a mixin or a function.
    pub(crate) fn describe(&self, entry: &Entry) -> Result<Callable, Error> {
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
            usage: self.usage(entry)?,
            module: self.load_for(entry)?.url,
            path: self.view.display(member.path()),
            start_line: declaration.line(),
            end_line: declaration.end_line(),
            body: declaration.body().to_owned(),
            diagnostics: Vec::new(),
        })
    }
}

pub(super) fn access(doc: &Doc) -> Option<&'static str> {
    doc.is_private.then_some("private")
}

/// Never empty, so that a client can test it for truth.
pub(super) fn deprecation(doc: &Doc) -> Option<String> {
    let reason = doc.deprecated.as_deref()?;
    Some(if reason.is_empty() { "Deprecated." } else { reason }.to_owned())
}

/// The entries of a listing, as its filters narrow them.
struct Selection<'a> {
    entries: Vec<&'a Entry>,
    counted: String,
    diagnostics: Vec<Diagnostic>,
}

impl<'a> Selection<'a> {
    /// Keeps the entries whose `field` is `wanted`, and says so if there are none.
    fn keep(
        &mut self,
        (field, unknown): (&str, Code),
        wanted: Option<&str>,
        of: impl Fn(&'a Entry) -> Option<&'a str>,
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
        self.counted = format!("{}, in the {field} `{wanted}`", self.counted);
    }
}
