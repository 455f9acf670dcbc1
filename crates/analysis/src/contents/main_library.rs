//! The one library that a project is built on, for clients that know of no other.

use indexmap::IndexSet;
use stylescope_project::{Code, paths};
use stylescope_scss_index::{Kind, Sheet};

use crate::members::{Entry, Library};
use crate::{Callable, Error, Listing, Snapshot, VariableItem};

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

impl Snapshot {
    /// The library called `name`; failing that, the first that is most like a design system.
    #[doc(hidden)]
    pub fn main_library(&self, name: &str) -> Result<MainLibrary, Error> {
        let (libraries, config) = (self.libraries()?, self.config()?);
        let has = |library: &Library, file: &str| self.view.is_file(library.folder.join(file));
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
            problem.code == Code::NotInstalled && problem.message.contains(&format!("`{name}`"))
        });
        match (missing, libraries.all.iter().rev().max_by_key(likeness)) {
            (Some(problem), _) => Err(problem.clone().into()),
            (None, Some(library)) => {
                let folder = paths::relative(&library.folder, self.view.root());
                Ok(MainLibrary { origin: library.origin.clone(), folder })
            }
            (None, None) => Err(Error::not_found("package", name, [""; 0])),
        }
    }

    /// Every mixin of a library, or of one `module`, in full.
    #[doc(hidden)]
    pub fn declared_mixins(
        &self,
        library: &MainLibrary,
        module: Option<&str>,
    ) -> Result<Listing<DeclaredCallable>, Error> {
        self.declared(Kind::Mixin, library, module, Self::declared_callable)
    }

    /// Every function of a library, or of one `module`, in full.
    #[doc(hidden)]
    pub fn declared_functions(
        &self,
        library: &MainLibrary,
        module: Option<&str>,
    ) -> Result<Listing<DeclaredCallable>, Error> {
        self.declared(Kind::Function, library, module, Self::declared_callable)
    }

    /// Every variable of a library, or of one `module`, with its doc and its declaration as text.
    #[doc(hidden)]
    pub fn declared_variables(
        &self,
        library: &MainLibrary,
        module: Option<&str>,
    ) -> Result<Listing<(VariableItem, String)>, Error> {
        self.declared(Kind::Variable, library, module, |snapshot, Entry { member, .. }| {
            let (name, path) = (member.name().to_owned(), snapshot.view.display(member.path()));
            let text = format!("{}\n{}", member.declaration().doc().text, member.signature());
            Ok((VariableItem { name, path, line: member.declaration().line() }, text))
        })
    }

    fn declared_callable(&self, entry: &Entry) -> Result<DeclaredCallable, Error> {
        Ok(DeclaredCallable {
            callable: self.describe(entry)?,
            declared_name: entry.member.declaration().name().to_owned(),
            component: entry.component(&self.config()?.layout).map(str::to_owned),
        })
    }

    fn declared<T>(
        &self,
        kind: Kind,
        library: &MainLibrary,
        module: Option<&str>,
        describe: fn(&Self, &Entry) -> Result<T, Error>,
    ) -> Result<Listing<T>, Error> {
        let catalogue = self.catalogue_of(module)?;
        let declare = |entry: &Entry| Ok((entry.origin.clone(), describe(self, entry)?));
        let wanted = catalogue
            .of_kind(kind)
            .filter(|entry| module.is_some() || entry.origin == library.origin);
        let items = wanted.map(declare).collect::<Result<Vec<_>, Error>>()?;
        Ok(Listing::new(
            &format!("public Sass {kind}s"),
            items,
            None,
            catalogue.diagnostics.clone(),
        ))
    }

    /// The values that a Sass file knows for a parameter such as `speed`: the keys of the maps that
    /// are named after it, and what its mixins compare it with.
    #[doc(hidden)]
    pub fn choices_in(&self, file: &str, parameter: &str) -> Vec<String> {
        let sheet = Sheet::read(&self.view, file.as_ref());
        let comparison = format!("${parameter} ==");
        let mut choices = IndexSet::new();
        for declaration in sheet.declarations() {
            if declaration.name().contains(parameter) {
                choices.extend(declaration.map_entries().iter().map(|(key, _)| key.as_str()));
            }
            let compared = declaration.body().split(&comparison).skip(1);
            let words = compared.filter_map(|rest| {
                rest.split([' ', '{', ')', ',', '\n']).find(|it| !it.is_empty())
            });
            choices.extend(words.map(|word| word.trim_matches(['"', '\''])));
        }
        choices.into_iter().map(str::to_owned).collect()
    }
}
