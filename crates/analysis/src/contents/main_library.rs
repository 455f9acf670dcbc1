//! The one library that a project is built on, for clients that know of no other.

use indexmap::IndexSet;
use stylescope_model::config::config;
use stylescope_model::library::{CatalogueEntry, Library, catalogue_of, libraries};
use stylescope_model::{Context, Error};
use stylescope_project::{Code, paths};
use stylescope_scss_index::{Kind, Sheet};

use crate::listing::Listing;
use crate::members::{Callable, VariableItem, describe_callable, variable_item};

/// A Sass library: a dependency, or the project itself.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct MainLibrary {
    /// `project`, or the package's name.
    pub origin: String,
    /// Its folder, relative to the root.
    pub folder: String,
}

/// A mixin or a function, with the facts of its declaration.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct DeclaredCallable {
    /// All that `get_mixin` tells of it.
    pub callable: Callable,
    /// Its name before any `@forward` prefix.
    pub declared_name: String,
    /// The component whose file declares it.
    pub component: Option<String>,
}

pub(crate) fn main_library(context: &Context, name: &str) -> Result<MainLibrary, Error> {
    let (libraries, config) = (libraries(context)?, config(context)?);
    let has = |library: &Library, file: &str| context.view.is_file(library.folder.join(file));
    let likeness = |library: &&Library| {
        let has_api = library.api.is_some();
        (
            library.name == name,
            has(library, &config.layout.contract),
            has_api && has(library, "llm.txt"),
            has_api,
        )
    };
    let missing = libraries.diagnostics.iter().find(|problem| {
        problem.code == Code::NotInstalled && problem.subjects().iter().any(|it| it == name)
    });
    match (missing, libraries.all.iter().rev().max_by_key(likeness)) {
        (Some(problem), _) => Err(problem.clone().into()),
        (None, Some(library)) => {
            let folder = paths::relative(&library.folder, context.view.root());
            Ok(MainLibrary { origin: library.origin.clone(), folder })
        }
        (None, None) => Err(Error::not_found("package", name, [""; 0])),
    }
}

pub(crate) fn declared_mixins(
    context: &Context,
    library: &MainLibrary,
    module: Option<&str>,
) -> Result<Listing<DeclaredCallable>, Error> {
    declared(context, Kind::Mixin, library, module, declared_callable)
}

pub(crate) fn declared_functions(
    context: &Context,
    library: &MainLibrary,
    module: Option<&str>,
) -> Result<Listing<DeclaredCallable>, Error> {
    declared(context, Kind::Function, library, module, declared_callable)
}

pub(crate) fn declared_variables(
    context: &Context,
    library: &MainLibrary,
    module: Option<&str>,
) -> Result<Listing<(VariableItem, String)>, Error> {
    declared(context, Kind::Variable, library, module, |context, entry| {
        let member = &entry.member;
        let text = format!("{}\n{}", member.declaration().doc().text, member.signature());
        Ok((variable_item(context, entry), text))
    })
}

fn declared_callable(context: &Context, entry: &CatalogueEntry) -> Result<DeclaredCallable, Error> {
    let mut callable = describe_callable(context, entry)?;
    if callable.doc.is_empty() {
        callable.doc = comment_above(&context.view.read(&callable.path)?, callable.start_line);
    }
    Ok(DeclaredCallable {
        callable,
        declared_name: entry.member.declaration().name().to_owned(),
        component: entry.component(&config(context)?.layout).map(str::to_owned),
    })
}

/// The prose of the `//` block above a line, though blank lines may come between.
fn comment_above(text: &str, line: u32) -> String {
    let above: Vec<&str> = text.lines().take(line as usize - 1).map(str::trim).collect();
    let end = above.iter().rposition(|line| !line.is_empty()).map_or(0, |at| at + 1);
    let start =
        above[..end].iter().rposition(|line| !line.starts_with("//")).map_or(0, |at| at + 1);
    Sheet::parse("comment.scss", &above[start..end].join("\n")).description().to_owned()
}

fn declared<T>(
    context: &Context,
    kind: Kind,
    library: &MainLibrary,
    module: Option<&str>,
    describe: fn(&Context, &CatalogueEntry) -> Result<T, Error>,
) -> Result<Listing<T>, Error> {
    let catalogue = catalogue_of(context, module)?;
    let declare = |entry: &CatalogueEntry| Ok((entry.origin.clone(), describe(context, entry)?));
    let wanted =
        catalogue.of_kind(kind).filter(|entry| module.is_some() || entry.origin == library.origin);
    let items = wanted.map(declare).collect::<Result<Vec<_>, Error>>()?;
    Ok(Listing::new(&format!("public Sass {kind}s"), items, None, catalogue.diagnostics.clone()))
}

pub(crate) fn choices_in(context: &Context, file: &str, parameter: &str) -> Vec<String> {
    let sheet = Sheet::read(&context.view, file.as_ref());
    let comparison = format!("${parameter} ==");
    let mut choices = IndexSet::new();
    for declaration in sheet.declarations() {
        if declaration.name().contains(parameter) {
            choices.extend(declaration.map_entries().iter().map(|(key, _)| key.as_str()));
        }
        let compared = declaration.body().split(&comparison).skip(1);
        let words = compared
            .filter_map(|rest| rest.split([' ', '{', ')', ',', '\n']).find(|it| !it.is_empty()));
        choices.extend(words.map(|word| word.trim_matches(['"', '\''])));
    }
    choices.into_iter().map(str::to_owned).collect()
}
