//! Running a program as far as its source decides.
//!
//! Nothing of the project's is executed. What depends on data, state or an unread package is a
//! value that is [`Unknown`], and both sides of a test on one are followed.

mod arrays;
mod barrels;
mod builtins;
mod expressions;
mod files;
mod numbers;
mod objects;
mod operators;
mod packages;
mod statements;
mod strings;
mod unknowns;

use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use stylescope_project::{View, paths};

pub(super) use self::files::{Files, Standing};
use self::unknowns::Unknowns;
use super::condition::Condition;
use super::page::Page;
use super::styles::Made;
use super::value::{FileId, Object, Owner, ScopeId, Unknown, Value};
use crate::code::tree::{Function, Name};

/// The steps that one component, or one definition, may take.
const OWN_STEPS: usize = 2_000_000;
/// The same for a package's, whose failure only leaves it unread.
const PACKAGE_STEPS: usize = 40_000;
/// The steps that a whole application may take.
const ALL_STEPS: usize = 200_000_000;

/// The variables of one call or block.
struct Scope {
    variables: Vec<(Name, Value)>,
    parent: Option<ScopeId>,
    file: FileId,
    function: Option<Arc<Function>>,
    /// Whether a computed value is read with no `.value`, as in Vue's templates.
    unwraps: bool,
}

/// A variable: its scope and its place there.
type Slot = (ScopeId, usize);

/// What is taken to hold in the branch that is being followed.
#[derive(Default)]
struct Assumptions {
    /// By test.
    outcomes: Vec<Option<bool>>,
    conditions: Vec<Condition>,
}

pub(super) struct Machine<'a> {
    pub(super) view: &'a View,
    pub(super) files: Files<'a>,
    pub(super) page: Page<'a>,
    pub(super) made: Made,
    pub(super) owner: Option<Rc<Owner>>,
    /// The top-level name that is being evaluated.
    pub(super) defining: Option<(FileId, Name)>,
    /// The first file to import MUI, from which its other files are found.
    mui_importer: Option<FileId>,
    /// The arguments whose parts the last call changed, by their places.
    changed_arguments: Vec<(usize, Value)>,
    /// Whether some of the project's own code was too long to follow.
    pub(super) is_cut_short: bool,
    /// The packages some of whose code was too long to follow. The rest of theirs is left unread.
    given_up: FxHashSet<String>,
    unknowns: Unknowns,
    scopes: Vec<Scope>,
    /// The scopes before this one may be needed by a closure.
    kept_scopes: usize,
    assumed: Assumptions,
    /// The earlier values of the variables that branches have changed.
    trail: Vec<(Slot, Value)>,
    /// The scopes before this one are older than the innermost branch.
    floor: ScopeId,
    steps: usize,
    last_step: usize,
    calls: usize,
    /// The address of each function that is running, and how many branches were open when it was called.
    running: Vec<(usize, usize)>,
    /// Each top-level name that was asked for.
    definitions: FxHashMap<(FileId, Name), Value>,
    /// What the names that one statement declares together start as.
    declared: FxHashMap<(FileId, Name), Value>,
}

impl<'a> Machine<'a> {
    pub(super) fn new(view: &'a View, files: Files<'a>, page: Page<'a>) -> Self {
        let (unknowns, scopes, assumed, trail, definitions, declared) = Default::default();
        Self {
            view,
            files,
            page,
            made: Made::default(),
            owner: None,
            defining: None,
            mui_importer: None,
            changed_arguments: Vec::new(),
            is_cut_short: false,
            unknowns,
            scopes,
            kept_scopes: 0,
            assumed,
            trail,
            floor: 0,
            steps: 0,
            given_up: FxHashSet::default(),
            last_step: ALL_STEPS,
            calls: 0,
            running: Vec::new(),
            definitions,
            declared,
        }
    }

    /// Counts a step, and says whether it may be taken.
    pub(super) fn step(&mut self) -> bool {
        self.steps += 1;
        if self.steps.is_multiple_of(1 << 16) && self.view.control().is_cancelled() {
            self.steps = ALL_STEPS;
        }
        self.is_cut_short |= self.steps >= ALL_STEPS;
        self.steps < self.last_step
    }

    /// Runs some code of a `file` with an allowance of steps of its own.
    pub(super) fn allowing<T>(&mut self, file: FileId, run: impl FnOnce(&mut Self) -> T) -> T {
        let (is_installed, start) = (self.files[file].standing == Standing::Installed, self.steps);
        let last = ALL_STEPS.min(start + if is_installed { PACKAGE_STEPS } else { OWN_STEPS });
        let outer = std::mem::replace(&mut self.last_step, last);
        let result = run(self);

        if self.steps >= self.last_step && is_installed {
            self.given_up.extend(self.unit_of(file).map(str::to_owned));
        } else {
            self.is_cut_short |= self.steps >= self.last_step;
        }
        self.last_step = ALL_STEPS.min(outer + self.steps.saturating_sub(start));
        result
    }

    pub(super) fn is_given_up(&self, file: FileId) -> bool {
        !self.given_up.is_empty() && self.unit_of(file).is_some_and(|it| self.given_up.contains(it))
    }

    /// What is given up with a file: its package, or in MUI, whose components stand alone, only itself.
    fn unit_of(&self, file: FileId) -> Option<&str> {
        let path = self.files.path(file);
        paths::package_of(path).and_then(|package| {
            if super::models::is_mui(package) { path.to_str() } else { Some(package) }
        })
    }

    /// Runs something whose result is kept, and so must hold in any branch.
    pub(super) fn apart<T>(&mut self, run: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::take(&mut self.assumed);
        let result = run(self);
        self.assumed = outer;
        result
    }

    pub(super) fn file_scope(&mut self, file: FileId) -> ScopeId {
        self.scopes.push(Scope {
            variables: Vec::new(),
            parent: None,
            file,
            function: None,
            unwraps: false,
        });
        self.scopes.len() - 1
    }

    /// A scope inside another, for a call of a `function` or else for a block.
    pub(super) fn inner_scope(
        &mut self,
        parent: ScopeId,
        function: Option<&Arc<Function>>,
    ) -> ScopeId {
        let outer = &self.scopes[parent];
        let function =
            function.or(outer.function.as_ref()).filter(|it| !it.volatile.is_empty()).cloned();
        self.scopes.push(Scope { variables: Vec::new(), parent: Some(parent), function, ..*outer });
        self.scopes.len() - 1
    }

    /// Frees a scope and the later ones, unless a closure may need them.
    fn leave(&mut self, scope: ScopeId) {
        self.scopes.truncate(scope.max(self.kept_scopes));
    }

    pub(super) fn file_of(&self, scope: ScopeId) -> FileId {
        self.scopes[scope].file
    }

    pub(super) fn declare(&mut self, scope: ScopeId, name: &Name, mut value: Value) {
        if self.is_volatile(scope, name) {
            self.escape(&value);
            value = self.unknown();
        }
        if let Value::Unknown(unknown) = &value {
            unknown.name.get_or_init(|| name.clone());
        }
        self.scopes[scope].variables.push((name.clone(), value));
    }

    fn is_volatile(&self, scope: ScopeId, name: &Name) -> bool {
        self.scopes[scope].function.as_ref().is_some_and(|it| it.volatile.contains(name))
    }

    fn slot(&self, scope: ScopeId, name: &str) -> Option<Slot> {
        let mut scopes = std::iter::successors(Some(scope), |it| self.scopes[*it].parent);
        scopes.find_map(|scope| {
            Some((scope, self.scopes[scope].variables.iter().rposition(|(own, _)| **own == *name)?))
        })
    }

    fn get(&self, (scope, at): Slot) -> Value {
        self.scopes[scope].variables[at].1.clone()
    }

    fn set(&mut self, slot: Slot, value: Value) {
        let old = std::mem::replace(&mut self.scopes[slot.0].variables[slot.1].1, value);
        if slot.0 < self.floor {
            self.trail.push((slot, old));
        }
    }

    pub(super) fn local(&self, scope: ScopeId, name: &str) -> Option<Value> {
        self.slot(scope, name).map(|slot| self.get(slot))
    }

    /// What is left of a condition in this branch.
    pub(super) fn decided(&self, condition: &Condition) -> Condition {
        let left =
            condition.given(&|test| self.assumed.outcomes.get(test as usize).copied().flatten());
        if matches!(left, Condition::Split(_))
            && left.needs().next().is_none()
            && self.assumed.conditions.contains(&left)
        {
            return Condition::Always;
        }
        left
    }

    /// The conditions of the branches that are being followed, outermost first.
    pub(super) fn assumptions(&self) -> &[Condition] {
        &self.assumed.conditions
    }

    pub(super) fn assuming<T>(
        &mut self,
        condition: &Condition,
        run: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let (count, outcomes) = (self.unknowns.test_count(), &mut self.assumed.outcomes);
        outcomes.resize(count, None);
        let is_new = |(test, holds): &(u32, bool)| {
            outcomes
                .get_mut(*test as usize)
                .filter(|it| it.is_none())
                .map(|it| *it = Some(*holds))
                .is_some()
        };
        let new: Vec<_> = condition.needs().filter(is_new).collect();
        self.assumed.conditions.push(condition.clone());
        let result = run(self);
        self.assumed.conditions.pop();
        for (test, _) in new {
            self.assumed.outcomes[test as usize] = None;
        }
        result
    }

    /// Follows both sides of an open condition. Each variable is then what either side left it.
    fn both<T>(
        &mut self,
        condition: &Condition,
        mut run: impl FnMut(&mut Self, bool) -> T,
    ) -> [T; 2] {
        let (start, floor) =
            (self.trail.len(), std::mem::replace(&mut self.floor, self.scopes.len()));
        let mut changed: Vec<(Slot, [Value; 2])> = Vec::new();
        let results = [true, false].map(|holds| {
            let result = self
                .assuming(&if holds { condition.clone() } else { condition.not() }, |it| {
                    run(it, holds)
                });
            let undone: Vec<(Slot, Value)> = self.trail.drain(start..).collect();
            for (slot, old) in &undone {
                if changed.iter().all(|(other, _)| other != slot) {
                    changed.push((*slot, [old.clone(), old.clone()]));
                }
            }
            for (slot, sides) in &mut changed {
                sides[usize::from(!holds)] = self.get(*slot);
            }
            for ((scope, at), old) in undone.into_iter().rev() {
                self.scopes[scope].variables[at].1 = old;
            }
            result
        });
        self.floor = floor;
        for (slot, [yes, no]) in changed {
            let either = self.either(condition, yes, no);
            self.set(slot, either);
        }
        results
    }

    /// The value that `run` gives for the outcome of a condition.
    pub(super) fn fork(
        &mut self,
        condition: &Condition,
        mut run: impl FnMut(&mut Self, bool) -> Value,
    ) -> Value {
        match self.decided(condition) {
            Condition::Always => run(self, true),
            Condition::Never => run(self, false),
            _ if !self.step() => self.unknown(),
            open @ Condition::Split(_) => {
                let [yes, no] = self.both(&open, run);
                Value::choice(open, yes, no)
            }
        }
    }

    /// What `run` gives for each value that `value` may be.
    pub(super) fn for_each_case(
        &mut self,
        value: &Value,
        run: &mut dyn FnMut(&mut Self, &Value) -> Value,
    ) -> Value {
        let Value::Choice(choice) = value else { return run(self, value) };
        self.fork(&choice.0, |it, holds| {
            it.for_each_case(if holds { &choice.1 } else { &choice.2 }, run)
        })
    }

    /// The same value, less the cases that this branch rules out.
    pub(super) fn settled(&mut self, value: &Value) -> Value {
        self.for_each_case(value, &mut |_, case| case.clone())
    }

    /// An object of which nothing is known.
    pub(super) fn open_object(&mut self) -> Object {
        Object {
            rest: Some(self.new_unknown(super::value::Origin::None, None)),
            ..Object::default()
        }
    }
}

impl From<Rc<Unknown>> for Value {
    fn from(unknown: Rc<Unknown>) -> Self {
        Self::Unknown(unknown)
    }
}
