//! The project's own line at which a variable's value is changed.

use stylescope_project::{Code, Diagnostic, Location};
use stylescope_scss_index::{Definition, Member};

use super::graphs::ModuleGraph;
use super::package::Libraries;
use crate::Context;

/// A line to edit, and what an editor must know of it.
#[derive(Debug)]
pub(super) struct EditAt {
    pub(super) location: Location,
    pub(super) note: Option<Diagnostic>,
}

/// The project's line nearest to the `decider` of a variable: that one, or one that it is made from.
pub(super) fn own_line(
    context: &Context,
    libraries: &Libraries,
    variable: &Member,
    decider: &Definition,
) -> Option<EditAt> {
    let is_own = |definition: &Definition| libraries.is_own(&context.view, definition.path());
    let sources = variable.lineage().into_iter().skip(1);
    let sources = sources.filter(|it| it.declaration().expression().is_some());
    let own = std::iter::once(decider.clone()).chain(sources).find(is_own)?;
    let location = location_of(context, &own);
    let (other, name) = (own.declaration().name(), decider.declaration().name());
    let note = if other == name {
        // To build on the default, as `map.merge` does, a line has to come after it.
        let extends = own.references().iter().any(|it| it.declaration().name() == name);
        let replaced = variable.decided_before(&own).filter(|_| !extends);
        let is_late = replaced.is_some_and(|it| !is_own(&it) && it.declaration().is_configurable());
        is_late.then(|| late_override(name))
    } else {
        Some(computed_from(other, decider))
    };
    let note = note.map(|note| note.at(&location));
    // What `additionalData` declares is in no file.
    context.view.is_file(own.path()).then_some(EditAt { location, note })
}

/// The project's `with (...)` that could set a library's variable, and does not yet.
pub(super) fn open_configuration(
    context: &Context,
    libraries: &Libraries,
    graph: &ModuleGraph,
    variable: &Member,
) -> Option<EditAt> {
    let view = &context.view;
    let mut rules = graph.module.rules_configuring(variable).into_iter();
    let (path, line, name) =
        rules.find(|(it, ..)| libraries.is_own(view, it) && view.is_file(it))?;
    let location = Location::new(view.display(path), line);
    let message =
        format!("`{name}` has its default. To change it, add it to the `with` at `editAt`.");
    let note = Diagnostic::of(Code::NotConfigured, message).at(&location);
    let is_open = variable.decided_by().declaration().is_configurable();
    is_open.then_some(EditAt { location, note: Some(note) })
}

pub(super) fn location_of(context: &Context, definition: &Definition) -> Location {
    Location::new(context.view.display(definition.path()), definition.declaration().line())
}

fn computed_from(other: &str, decider: &Definition) -> Diagnostic {
    let name = decider.declaration().name();
    let alone = if decider.declaration().is_configurable() {
        format!(" To change only this, set `{name}` there too.")
    } else {
        String::new()
    };
    let message = format!(
        "`editAt` sets `{other}`, from which `{name}` is computed, so an edit there moves all else that uses `{other}`.{alone}"
    );
    Diagnostic::of(Code::ComputedFrom, message)
}

fn late_override(name: &str) -> Diagnostic {
    let message = format!(
        "This sets `{name}` after the library has given it its default, so all that the library made from it before this line keeps the old value. To change that too, set it before the library is loaded."
    );
    Diagnostic::of(Code::LateOverride, message)
}
