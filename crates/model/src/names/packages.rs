//! The installed packages that could give an element a class.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use stylescope_frontend::PackageScript;
use stylescope_project::cache::Cache;
use stylescope_project::doubt::Reach;
use stylescope_project::{Code, Diagnostic, paths};

use crate::Context;
use crate::application::application;
use crate::sheets::Styles;

/// The scripts of the installed components that the application renders.
pub fn package_scripts(context: &Context) -> Arc<Vec<PackageScript>> {
    static SCRIPTS: Cache<(), Vec<PackageScript>> = Cache::new(1);
    context.cached(&SCRIPTS, &(), |context| {
        let application = application(context, None);
        application
            .map(|it| PackageScript::all_behind(&context.view, &it.sources))
            .unwrap_or_default()
    })
}

/// The scripts of all the installed packages that the application imports, and of those that they import.
pub fn imported_scripts(context: &Context) -> Arc<Vec<PackageScript>> {
    static SCRIPTS: Cache<(), Vec<PackageScript>> = Cache::new(1);
    context.cached(&SCRIPTS, &(), |context| {
        let application = application(context, None);
        application
            .map(|it| PackageScript::all_imported(&context.view, &it.sources))
            .unwrap_or_default()
    })
}

/// The doubts on "no uses" for a class with these `definitions`.
pub(super) fn unseen_writers(
    context: &Context,
    styles: &Styles,
    class: &str,
    definitions: &[&Path],
) -> Vec<Diagnostic> {
    let scripts = package_scripts(context);
    let builders = scripts
        .iter()
        .filter(|it| it.may_build(&context.view, class))
        .filter_map(|it| paths::package_of(&it.path));
    // A package that has both a sheet and scripts gives elements the classes of that sheet.
    let definers = definitions
        .iter()
        .filter_map(|path| paths::package_of(path))
        .filter(|name| styles.application.runs_package(name));
    let writers: BTreeSet<&str> = builders.chain(definers).collect();
    let written = writers.into_iter().map(|package| {
        let message = format!("`{package}` may put `.{class}` together at run time. `live_resolve` shows whether an element has it.");
        Diagnostic::of(Code::WrittenByPackage, message).about([package])
    });
    let unread = styles.doubts.iter().filter(|doubt| *doubt.reach == Reach::PackageElements);
    written.chain(unread.map(|doubt| doubt.diagnostic.clone())).collect()
}
