//! The compiles in which a variable gets a value: an application's entry, or a module by itself.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};
use stylescope_frontend::Language;
use stylescope_project::cache::Cache;
use stylescope_project::{FileKind, View, paths};
use stylescope_scss_index::{Index, Kind, Member, Module, Resolver, Sheet, Slice};

use super::discovery::libraries;
use super::entry::{DeclarationKey, declaration_key};
use crate::application::application;
use crate::sass::{ROOT_SNIPPET, sass_entries, sass_prelude, sass_resolver};
use crate::{Context, Error};

/// The stylesheet that a compile starts from.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) struct CompileStart {
    pub(super) path: PathBuf,
    /// The Sass of a `<style>` block in that file, on its own lines.
    pub(super) block: Option<Arc<str>>,
    /// Whether the project's build compiles it. Otherwise it is loaded unconfigured.
    pub(super) is_entry: bool,
}

/// One compile's modules.
#[derive(Debug)]
pub(super) struct ModuleGraph {
    pub(super) start: CompileStart,
    pub(super) module: Module,
    /// Whether a file that it needs is missing or broken.
    pub(super) is_partial: bool,
    /// Each variable, by each place that declares, assigns or configures it.
    variables: FxHashMap<DeclarationKey, Member>,
    slice: OnceLock<Option<Slice>>,
}

impl ModuleGraph {
    /// The variable that a declaration is a part of here.
    pub(super) fn variable(&self, place: &DeclarationKey) -> Option<&Member> {
        self.variables.get(place)
    }

    /// What a compile needs in order to give the variables their values, if that can be told.
    pub(super) fn slice(&self) -> Option<&Slice> {
        self.slice.get_or_init(|| self.module.slice_for_variables()).as_ref()
    }
}

pub(super) fn module_graph(
    context: &Context,
    start: CompileStart,
) -> Result<Arc<ModuleGraph>, Error> {
    static GRAPHS: Cache<CompileStart, Result<Arc<ModuleGraph>, Error>> = Cache::new(8192);
    let graph = context.cached(&GRAPHS, &start.clone(), |context| {
        let resolver = sass_resolver(context, start.settings_file())?;
        let prelude = prelude_of(context, &start);
        let index = Index::new(&context.view, &resolver).with_prelude(prelude.as_deref());
        let module = match &start.block {
            Some(source) => index.module_of(&start.path, source),
            None => index.module_at(&start.path),
        };
        let mut variables = FxHashMap::default();
        for owner in module.with_dependencies() {
            for member in owner.own_members(Kind::Variable) {
                for definition in member.definitions() {
                    let key = declaration_key(definition.path(), definition.declaration());
                    variables.entry(key).or_insert_with(|| member.clone());
                }
            }
        }
        let is_partial = !module.diagnostics().is_empty();
        Ok(Arc::new(ModuleGraph { start, module, is_partial, variables, slice: OnceLock::new() }))
    });
    (*graph).clone()
}

pub(super) fn prelude_of(context: &Context, start: &CompileStart) -> Option<String> {
    sass_prelude(context, &start.path).filter(|_| start.is_entry)
}

/// The Sass that `entry` compiles. Without one, that of the project's application, and then its
/// other entries. Within each of those, the one with the most variables comes first.
pub(super) fn application_graphs(
    context: &Context,
    entry: Option<&str>,
) -> Result<Arc<Vec<Arc<ModuleGraph>>>, Error> {
    type Graphs = Result<Arc<Vec<Arc<ModuleGraph>>>, Error>;
    static APPLICATIONS: Cache<Option<String>, Graphs> = Cache::new(16);
    let graphs = context.cached(&APPLICATIONS, &entry.map(str::to_owned), |context| {
        let (view, libraries) = (&context.view, libraries(context)?);
        let mut starts = starts_of(context, entry)?;
        let in_application = starts.len();
        if entry.is_none() {
            let entries = sass_entries(context, view.root());
            let own = entries.iter().filter(|file| libraries.is_own(view, file));
            starts.extend(own.map(|file| CompileStart::entry(view, file)));
        }
        let graphs = starts.into_iter().map(|start| module_graph(context, start));
        let mut graphs = graphs.collect::<Result<Vec<_>, _>>()?;
        let (first, others) = graphs.split_at_mut(in_application);
        for group in [first, others] {
            group.sort_by_key(|graph| std::cmp::Reverse(graph.variables.len()));
        }
        Ok(Arc::new(graphs))
    });
    (*graphs).clone()
}

/// The Sass files and the `<style lang="scss">` blocks of an application.
fn starts_of(context: &Context, entry: Option<&str>) -> Result<IndexSet<CompileStart>, Error> {
    let view = &context.view;
    let is_sass = |file: &Path| FileKind::of(file).is_sass();
    if let Some(file) = entry.map(Path::new).filter(|file| is_sass(file)) {
        view.read(file)?;
        return Ok(IndexSet::from([CompileStart::entry(view, file)]));
    }
    let application = application(context, entry)?;
    let mut starts = IndexSet::new();
    // Most blocks only load what the others do, and one of each kind tells all.
    let mut loads = FxHashSet::default();
    for sheet in application
        .sheets
        .iter()
        .map(|placed| &placed.sheet)
        .filter(|_| application.entry.is_some())
    {
        let start = CompileStart::entry(view, &sheet.path);
        match &sheet.embedded {
            None if is_sass(&sheet.path) => _ = starts.insert(start),
            Some(block) if sheet.language == Language::Scss => {
                let parsed = Sheet::parse(&sheet.path, &block.text);
                let urls: Vec<String> = parsed.urls().map(str::to_owned).collect();
                let folder =
                    sheet.path.parent().filter(|_| urls.iter().any(|it| it.starts_with('.')));
                let may_configure = !urls.is_empty()
                    && (parsed.declarations().next().is_some() || block.text.contains("with"));
                if may_configure || loads.insert((folder, urls)) {
                    let padding = "\n".repeat(block.line.saturating_sub(1) as usize);
                    starts.insert(CompileStart {
                        block: Some((padding + &block.text).into()),
                        ..start
                    });
                }
            }
            _ => {}
        }
    }
    Ok(starts)
}

impl CompileStart {
    fn entry(view: &View, file: &Path) -> Self {
        Self { path: Resolver::identity(view, file), block: None, is_entry: true }
    }

    pub(super) fn module(path: &Path) -> Self {
        Self { path: path.into(), block: None, is_entry: false }
    }

    /// The file whose folder's load paths and aliases apply. A dependency has none of its own.
    pub(super) fn settings_file(&self) -> &Path {
        if self.is_entry || !paths::is_installed(&self.path) {
            &self.path
        } else {
            Path::new(ROOT_SNIPPET)
        }
    }
}
