//! A compile cut down to what gives variables their values. Most of a build's time goes into CSS.
//!
//! The rules and `@include`s at the top level of each file are left out, and so are the mixins that
//! only they call. Those may assign variables with `!global`, so the slice also knows which values
//! it cannot give. Members are told apart only by name, which errs towards too many of those.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::graph::{Binding, Graph, ModuleId, ScopeId};
use crate::sheet::{Part, Role, Statement, Target};
use crate::{Kind, Member, Sheet, Syntax, canonical_name};

/// The functions that look at variables without naming them.
const VARIABLE_REFLECTION: [&str; 3] =
    ["variable-exists", "global-variable-exists", "module-variables"];
/// The functions that look at mixins without naming them.
const MIXIN_REFLECTION: [&str; 3] = ["mixin-exists", "get-mixin", "module-mixins"];

/// The files of one compile, less what only writes CSS.
#[derive(Debug)]
pub struct Slice {
    pub(crate) texts: Arc<BTreeMap<PathBuf, Arc<str>>>,
    /// The canonical names of the variables that what is left out could change.
    unsettled: FxHashSet<String>,
}

impl Slice {
    /// There is none where a file is missing, broken, or loaded by `meta.load-css`.
    pub(crate) fn of(graph: &Graph, root: ModuleId) -> Option<Self> {
        if graph[root].is_partial {
            return None;
        }
        let program = Program::of(graph, root);
        let running = |is_dropped: bool| {
            let running = program.pieces.iter().filter(|piece| piece.declares.is_none());
            program.reached_from(running.filter(move |piece| piece.is_output() == is_dropped))
        };
        let (by_dropped, by_kept) = (running(true), running(false));
        let load_css = program.id(Kind::Mixin, "load-css");
        if load_css.is_some_and(|id| by_dropped.contains(&id) || by_kept.contains(&id)) {
            return None;
        }
        let mut reflection =
            MIXIN_REFLECTION.iter().filter_map(|it| program.id(Kind::Function, it));
        let needs_all_mixins = reflection.any(|id| by_kept.contains(&id));

        let mut texts: BTreeMap<&Path, BTreeMap<usize, &str>> = BTreeMap::new();
        for piece in program.pieces.iter().filter(|piece| piece.is_scss) {
            // A `!global` declares its variable even if it never runs.
            let is_needless_mixin = piece.part.role == Role::Callable(Kind::Mixin)
                && !needs_all_mixins
                && piece.writes.is_empty()
                && piece.declares.is_some_and(|id| !by_kept.contains(&id));
            let kept = texts.entry(piece.sheet.path()).or_default();
            if !piece.is_output() && !is_needless_mixin {
                kept.insert(piece.part.span.start, piece.sheet.text_of(piece.part));
            }
        }
        let texts = texts.into_iter().map(|(path, kept)| {
            (path.to_path_buf(), kept.into_values().collect::<String>().into())
        });
        let unsettled = program.affected_by(program.writes_of(&by_dropped).collect());
        let unsettled = unsettled.into_iter().map(|id| &program.names[id]);
        let variables = unsettled.filter(|(kind, _)| *kind == Kind::Variable);
        Some(Self {
            texts: Arc::new(texts.collect()),
            unsettled: variables.map(|(_, name)| name.clone()).collect(),
        })
    }

    /// Whether the variable ends with the value that it has in the whole compile.
    pub fn settles(&self, variable: &Member) -> bool {
        !self.unsettled.contains(&*canonical_name(variable.declaration().name()))
    }

    /// What is left of a file, unless it is kept whole.
    pub fn text_of(&self, path: &Path) -> Option<&str> {
        self.texts.get(path).map(|text| &**text)
    }
}

/// The place of a member's name in [`Program::names`].
type NameId = usize;

/// A top-level statement, with the names that it reads and assigns.
struct Piece<'a> {
    sheet: &'a Sheet,
    part: &'a Part,
    /// Only SCSS is cut.
    is_scss: bool,
    /// The mixin or function that it is.
    declares: Option<NameId>,
    reads: Vec<NameId>,
    /// Those of `reads` that can change more than a message.
    inputs: Vec<NameId>,
    writes: Vec<NameId>,
}

impl Piece<'_> {
    fn is_output(&self) -> bool {
        self.is_scss && self.part.role == Role::Output
    }
}

#[derive(Default)]
struct Program<'a> {
    names: IndexSet<(Kind, String), FxBuildHasher>,
    pieces: Vec<Piece<'a>>,
    /// The pieces that a call of each name may run.
    bodies: FxHashMap<NameId, Vec<usize>>,
}

impl<'a> Program<'a> {
    fn of(graph: &'a Graph, root: ModuleId) -> Self {
        let mut program = Self::default();
        for (sheet, scope) in graph.sheets_under(root) {
            for part in &sheet.parts {
                program.add(graph, sheet, part, *scope);
            }
        }
        program
    }

    fn add(&mut self, graph: &Graph, sheet: &'a Sheet, part: &'a Part, scope: ScopeId) {
        let mut piece = Piece {
            sheet,
            part,
            is_scss: Syntax::of(sheet.path()) == Syntax::Scss,
            declares: None,
            reads: Vec::new(),
            inputs: Vec::new(),
            writes: Vec::new(),
        };
        // A `@forward` may have given the member a prefix.
        let mut ids = |kind, written: &str, binding: Option<&Binding>| {
            let declared = binding.map(|binding| graph[binding.slot].first.declaration.name());
            let names = [Some(written), declared.filter(|declared| *declared != written)];
            names.map(|name| Some(self.intern(kind, name?))).into_iter().flatten()
        };
        for it in sheet.references_in(part) {
            for id in ids(it.kind, &it.name.text, graph.resolve(scope, it)) {
                piece.reads.push(id);
                piece.inputs.extend((!it.is_for_message).then_some(id));
            }
        }
        for step in sheet.steps_of(part) {
            match step {
                Statement::Declare(it) if step.is_deferred() => {
                    piece.declares = ids(it.kind(), it.name(), None).next();
                }
                Statement::Declare(it) => {
                    let namespace = match &it.target {
                        Target::Module { namespace, .. } => Some(namespace.as_str()),
                        _ => None,
                    };
                    let binding = graph.lookup(scope, namespace, it.kind(), it.name());
                    piece.writes.extend(ids(it.kind(), it.name(), binding));
                }
                _ => {}
            }
            let Some(load) = step.load() else { continue };
            for it in &load.configuration {
                let loaded = graph.loaded_by(scope, load);
                let binding =
                    loaded.and_then(|loaded| loaded.configurable.get(it.kind(), it.name()));
                piece.writes.extend(ids(it.kind(), it.name(), binding));
            }
        }
        if let (Some(name), Role::Callable(kind)) = (piece.declares, part.role) {
            let by_value = self.intern(kind, indirect_call(kind));
            for id in [name, by_value] {
                self.bodies.entry(id).or_default().push(self.pieces.len());
            }
        }
        self.pieces.push(piece);
    }

    fn intern(&mut self, kind: Kind, name: &str) -> NameId {
        self.names.insert_full((kind, canonical_name(name).into_owned())).0
    }

    fn id(&self, kind: Kind, name: &str) -> Option<NameId> {
        self.names.get_index_of(&(kind, name.to_owned()))
    }

    fn bodies_of(&self, name: NameId) -> impl Iterator<Item = &Piece<'a>> {
        self.bodies.get(&name).into_iter().flatten().map(|at| &self.pieces[*at])
    }

    /// The names that some pieces read, and those that all that they call reads.
    fn reached_from<'p>(&self, pieces: impl Iterator<Item = &'p Piece<'p>>) -> FxHashSet<NameId> {
        let mut waiting: Vec<NameId> = pieces.flat_map(|piece| &piece.reads).copied().collect();
        let mut reached = FxHashSet::default();
        while let Some(name) = waiting.pop() {
            if reached.insert(name) {
                waiting.extend(self.bodies_of(name).flat_map(|body| &body.reads));
            }
        }
        reached
    }

    /// The variables that calls of some names may assign.
    fn writes_of(&self, called: &FxHashSet<NameId>) -> impl Iterator<Item = NameId> {
        called.iter().flat_map(|name| self.bodies_of(*name)).flat_map(|body| &body.writes).copied()
    }

    /// Some variables, and all the members whose values or effects may depend on them.
    fn affected_by(&self, mut waiting: Vec<NameId>) -> FxHashSet<NameId> {
        if !waiting.is_empty() {
            waiting.extend(VARIABLE_REFLECTION.iter().filter_map(|it| self.id(Kind::Function, it)));
        }
        let mut readers: FxHashMap<NameId, Vec<usize>> = FxHashMap::default();
        for (at, piece) in self.pieces.iter().enumerate().filter(|(_, it)| !it.is_output()) {
            piece.inputs.iter().for_each(|name| readers.entry(*name).or_default().push(at));
        }
        let (mut affected, mut visited) = (FxHashSet::default(), FxHashSet::default());
        while let Some(name) = waiting.pop() {
            affected.insert(name);
            for at in readers.remove(&name).into_iter().flatten().filter(|at| visited.insert(*at)) {
                let piece = &self.pieces[at];
                if let Role::Callable(kind) = piece.part.role {
                    waiting.extend(
                        piece.declares.into_iter().chain(self.id(kind, indirect_call(kind))),
                    );
                } else {
                    waiting.extend(&piece.writes);
                    waiting.extend(self.writes_of(&self.reached_from([piece].into_iter())));
                }
            }
        }
        affected
    }
}

/// The member of `sass:meta` that can run any function, or any mixin.
fn indirect_call(kind: Kind) -> &'static str {
    if kind == Kind::Mixin { "apply" } else { "call" }
}
