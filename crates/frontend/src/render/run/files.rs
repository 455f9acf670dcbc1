//! The files of a program, and what the names at their tops stand for.

use std::ops::Index;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use stylescope_project::package::split_specifier;
use stylescope_project::{FileKind, View, paths};

use super::barrels::Barrel;
use super::{Machine, builtins};
use crate::code::tree::Name;
use crate::code::{Module, lower_script, read_module};
use crate::render::models::{self, MODELS};
use crate::render::value::{FileId, Origin, UNDEFINED, Unknown, Value};
use crate::resolve::Resolver;
use crate::sheet::is_module;
use crate::source::Source;
use crate::style_libraries::style_library;

/// A larger script of a package is a bundle, which is not read.
const LARGEST_PACKAGE_FILE: usize = 1 << 20;
/// How many `export *` a name is followed through.
const MOST_FORWARDS: usize = 16;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(in crate::render) enum Standing {
    Own,
    Installed,
    /// One of our [`models`].
    Model,
}

pub(in crate::render) struct File {
    pub(in crate::render) module: Arc<Module>,
    pub(in crate::render) standing: Standing,
}

pub(in crate::render) struct Files<'a> {
    view: &'a View,
    resolver: Resolver<'a>,
    /// The models come first, in their order.
    all: IndexMap<PathBuf, File, FxBuildHasher>,
    imported: FxHashMap<(FileId, Name), Option<FileId>>,
    resolved: FxHashMap<(FileId, Name), Option<PathBuf>>,
    pub(super) barrels: FxHashMap<FileId, Barrel>,
}

impl Index<FileId> for Files<'_> {
    type Output = File;

    fn index(&self, file: FileId) -> &File {
        &self.all[file]
    }
}

impl<'a> Files<'a> {
    pub(in crate::render) fn new(view: &'a View, resolver: Resolver<'a>) -> Self {
        static LOWERED: OnceLock<Vec<Arc<Module>>> = OnceLock::new();
        let lowered = LOWERED.get_or_init(|| {
            MODELS.iter().map(|model| Arc::new(lower_script(model.text))).collect()
        });
        let all = MODELS.iter().zip(lowered).map(|(model, module)| {
            (model.name.into(), File { module: module.clone(), standing: Standing::Model })
        });
        Self {
            view,
            resolver,
            all: all.collect(),
            imported: FxHashMap::default(),
            resolved: FxHashMap::default(),
            barrels: FxHashMap::default(),
        }
    }

    pub(in crate::render) fn add(&mut self, path: &Path) -> FileId {
        self.all.get_index_of(path).unwrap_or_else(|| {
            let is_installed =
                paths::is_installed(path.strip_prefix(self.view.top()).unwrap_or(path));
            let is_bundle = is_installed
                && self.view.read(path).is_ok_and(|text| text.len() > LARGEST_PACKAGE_FILE);
            let is_read =
                !is_bundle && (Source::can_read(path) || FileKind::of(path) == FileKind::Json);
            let module = if is_read { read_module(self.view, path) } else { Arc::default() };
            self.all
                .insert_full(
                    path.to_path_buf(),
                    File {
                        module,
                        standing: if is_installed { Standing::Installed } else { Standing::Own },
                    },
                )
                .0
        })
    }

    pub(in crate::render) fn path(&self, file: FileId) -> &Path {
        self.all.get_index(file).map_or(Path::new(""), |(path, _)| path)
    }

    pub(super) fn resolve(&mut self, specifier: &str, from: FileId) -> Option<PathBuf> {
        let (resolver, (importer, _)) = (&self.resolver, self.all.get_index(from)?);
        let known = self.resolved.entry((from, specifier.into()));
        known.or_insert_with(|| resolver.import(specifier, importer)).clone()
    }

    pub(in crate::render) fn paths(&self) -> Vec<PathBuf> {
        self.all.keys().cloned().collect()
    }

    pub(in crate::render) fn count(&self) -> usize {
        self.all.len()
    }

    pub(in crate::render) fn is_own(&self, file: FileId) -> bool {
        self[file].standing == Standing::Own
    }

    /// The file that an import gets, if it is one to follow at once: the project's own, or one of the importer's own makers.
    pub(in crate::render) fn near(&mut self, from: FileId, specifier: &Name) -> Option<FileId> {
        if let Some(known) = self.imported.get(&(from, specifier.clone())) {
            return *known;
        }
        let maker = |path: &Path| Some(paths::package_of(path)?.split('/').next()?.to_owned());
        let importer = self.path(from);
        let is_near = |path: &PathBuf| maker(path).is_none_or(|own| Some(own) == maker(importer));
        let path = self.resolver.import(specifier, importer).filter(is_near);
        let file = path.map(|path| self.add(&path));
        *self.imported.entry((from, specifier.clone())).or_insert(file)
    }
}

impl Machine<'_> {
    /// A name that no function declares.
    pub(in crate::render) fn top_level(&mut self, file: FileId, name: &Name) -> Value {
        let key = (file, name.clone());
        if let Some(known) = self.definitions.get(&key) {
            return known.clone();
        }
        let (module, standing) = (self.files[file].module.clone(), self.files[file].standing);
        let helper = (standing == Standing::Installed)
            .then(|| self.model_export(models::HELPERS, models::helper_name(name)))
            .flatten();
        let value = match (helper, module.imports.get(name)) {
            (Some(helper), _) => helper,
            _ if module.definitions.contains_key(name) => self.define(file, &module, name),
            (_, Some((specifier, exported))) => self.import(file, specifier, exported),
            _ => match builtins::global(name).or_else(|| self.global(name, standing)) {
                Some(global) => global,
                // In a template it may be a field of its component, which differs from one use to the next.
                None => return self.named_unknown(name, Origin::Global),
            },
        };
        if let Value::Unknown(unknown) = &value {
            unknown.name.get_or_init(|| name.clone());
        }
        self.definitions.insert(key, value.clone());
        value
    }

    /// Whether a name at the top of a file has been asked for.
    pub(in crate::render) fn is_evaluated(&self, file: FileId, name: &Name) -> bool {
        self.definitions.contains_key(&(file, name.clone()))
    }

    /// Whether a library makes CSS in a way that following its code would miss.
    fn is_unread_library(&self, specifier: &str) -> bool {
        style_library(specifier).is_some()
            && !(self.page.plan.graph.makes_styles && models::is_mui(specifier))
    }

    /// The name at the top of one of the project's files that stands for a value.
    pub(in crate::render) fn name_of(&self, value: &Value) -> Option<Name> {
        let named = self.definitions.iter().filter(|((file, name), known)| {
            self.files.is_own(*file) && &**name != "default" && known.is(value)
        });
        named.map(|((_, name), _)| name.clone()).min()
    }

    fn global(&mut self, name: &str, standing: Standing) -> Option<Value> {
        let automatic = |it: &mut Self| {
            (standing == Standing::Own).then(|| it.model_export(models::VUE, name)).flatten()
        };
        self.model_export(models::GLOBALS, name).or_else(|| automatic(self))
    }

    fn define(&mut self, file: FileId, module: &Module, name: &Name) -> Value {
        let (key, unknown) = ((file, name.clone()), self.unknown());
        self.definitions.insert(key.clone(), unknown.clone());
        let Some((first, later)) = module.definitions[name].statements.split_first() else {
            return unknown;
        };
        let outer =
            (std::mem::take(&mut self.assumed), self.owner.take(), std::mem::take(&mut self.calls));
        let (scope, defining) = (self.file_scope(file), self.defining.replace(key.clone()));
        self.allowing(file, |it| {
            if let Some(value) = it.declared.remove(&key) {
                it.declare(scope, name, value);
            } else {
                it.run(std::slice::from_ref(first), scope);
                let others = it.scopes[scope].variables.extract_if(.., |(other, _)| other != name);
                it.declared.extend(others.map(|(other, value)| ((file, other), value)));
            }
            it.run(later, scope);
        });
        (self.assumed, self.owner, self.calls) = outer;
        self.defining = defining;
        self.local(scope, name).unwrap_or(unknown)
    }

    pub(super) fn import(&mut self, from: FileId, specifier: &Name, name: &Name) -> Value {
        if self.files[from].standing == Standing::Model {
            let model =
                MODELS.iter().position(|model| specifier.strip_prefix("./") == Some(model.name));
            return model
                .map_or_else(|| builtins::named(name), |model| self.model_export(model, name))
                .unwrap_or(UNDEFINED);
        }
        let exported = self
            .modelled_export(specifier, name)
            .or_else(|| self.import_from_mui(from, specifier, name))
            .or_else(|| {
                let is_modelled =
                    models::of_package(specifier).is_some() || self.is_unread_library(specifier);
                let file = (!is_modelled).then(|| self.files.near(from, specifier)).flatten()?;
                self.export(file, name, 0)
            });
        exported.unwrap_or_else(|| {
            self.new_unknown(Origin::Import(from, specifier.clone(), name.clone()), None).into()
        })
    }

    pub(in crate::render) fn model_export(&mut self, model: FileId, name: &str) -> Option<Value> {
        let (name, _) = self.files[model].module.exports.get_key_value(name)?;
        self.export(model, &name.clone(), 0)
    }

    pub(super) fn modelled_export(&mut self, specifier: &str, name: &str) -> Option<Value> {
        let (model, default) = models::of_package(specifier)
            .filter(|_| self.page.plan.graph.makes_styles || !models::makes_styles(specifier))?;
        self.model_export(model, if name == "default" { default } else { name })
    }

    /// What a file exports under a name, after some `forwards`.
    pub(in crate::render) fn export(
        &mut self,
        file: FileId,
        name: &Name,
        forwards: usize,
    ) -> Option<Value> {
        let module = self.files[file].module.clone();
        match &**name {
            "default" | "*" if is_module(self.files.path(file)) => return Some(Value::Sheet(file)),
            _ if is_module(self.files.path(file)) => {
                return Some(self.member(&Value::Sheet(file), name));
            }
            "*" => return Some(Value::Module(file)),
            "default" if module.template.is_some() => return Some(Value::Component(file)),
            _ if forwards > MOST_FORWARDS => return None,
            _ => {}
        }
        match module.exports.get(name) {
            Some((specifier, local)) if specifier.is_empty() => Some(self.top_level(file, local)),
            Some((specifier, other)) => self.deeper(|it| it.import(file, specifier, other)),
            None => self.forwards_of(file, name).iter().find_map(|specifier| {
                self.modelled_export(specifier, name).or_else(|| {
                    let next = self.files.near(file, specifier)?;
                    self.export(next, name, forwards + 1)
                })
            }),
        }
    }

    /// What an export of a package is, by the package's own code. That is read only for what may be a component.
    pub(in crate::render) fn in_package(&mut self, unknown: &Unknown) -> Option<Value> {
        let found = match &unknown.origin {
            Origin::Import(_, specifier, name)
                if let Some((model, _)) =
                    models::of_package(specifier).filter(|_| &**name == "*") =>
            {
                Some(Value::Module(model))
            }
            Origin::Import(_, specifier, _)
                if self.is_unread_library(specifier)
                    || models::is_framework(split_specifier(specifier).0) =>
            {
                None
            }
            Origin::Import(from, specifier, name) => {
                let path = self.files.resolve(specifier, *from)?;
                let file = self.files.add(&path);
                self.export(file, name, 0)
            }
            Origin::Member(parent, key) => {
                self.in_package(parent).map(|parent| self.member(&parent, key))
            }
            _ => None,
        }?;
        match &found {
            Value::Unknown(next) => self.deeper(|it| it.in_package(next))?.or(Some(found)),
            _ => Some(found),
        }
    }
}
