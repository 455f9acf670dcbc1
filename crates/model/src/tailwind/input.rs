//! What Tailwind is given: sheets, and the words of templates.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use stylescope_frontend::tailwind::{Candidates, Role};
use stylescope_project::Location;

use crate::Context;
use crate::settings::resolver_for;

/// What a question needs of Tailwind, beyond what a build generates.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct TailwindRequest {
    /// Classes that no template has.
    pub(crate) extra: BTreeSet<String>,
    /// Whether to keep the variables of the theme that nothing uses.
    pub(crate) has_whole_theme: bool,
}

/// A sheet for Tailwind to compile.
#[derive(Debug)]
pub(crate) struct TailwindInput {
    pub(super) path: PathBuf,
    pub(super) css: Arc<str>,
    /// Where each line of `css` comes from.
    pub(super) origins: Vec<Option<Location>>,
    pub(super) role: Role,
}

impl TailwindInput {
    /// The sheets that Tailwind inlines.
    pub(crate) fn imports(&self) -> impl Iterator<Item = &PathBuf> {
        self.role.imports.iter()
    }
}

/// The CSS of the sheet at `path` as Tailwind's input, if Tailwind has a part in it.
pub(crate) fn tailwind_input(
    context: &Context,
    path: &Path,
    css: &str,
    origin: &dyn Fn(u32) -> Option<Location>,
) -> Option<Arc<TailwindInput>> {
    let role = Role::of(&context.view, path, css, &|| resolver_for(context, path))?;
    let origins = (1..).zip(css.split('\n')).map(|(line, _)| origin(line)).collect();
    Some(Arc::new(TailwindInput { path: path.to_path_buf(), css: css.into(), origins, role }))
}

/// The words of the templates, if any of `inputs` has utilities.
pub(crate) fn tailwind_candidates(
    context: &Context,
    inputs: &[Arc<TailwindInput>],
) -> Option<Arc<Candidates>> {
    let mut roles =
        inputs.iter().map(|input| &input.role).filter(|role| role.has_utilities).peekable();
    roles.peek()?;
    let mut places = vec![context.view.root().to_path_buf()];
    places.extend(roles.flat_map(|role| &role.sources).cloned());
    Some(Candidates::under(&context.view, &places))
}

pub(super) fn at_line(origins: &[Option<Location>], line: u32) -> Option<Location> {
    origins.get((line as usize).checked_sub(1)?)?.clone()
}
