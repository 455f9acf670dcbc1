//! The start of every answer's doubts: those that `stylescope.toml` accepts are passed over.

use stylescope_project::cache::Cache;
use stylescope_project::doubt::{Doubts, is_at_or_under};
use stylescope_project::package::{Package, split_specifier};
use stylescope_project::{Code, Diagnostic, View};

use crate::Context;
use crate::config::{FILE_NAME, config};
use crate::named_files::namesakes;

/// No doubts yet, and a warning for each accepted name that matches nothing.
pub fn doubts(context: &Context) -> Doubts {
    static EMPTY: Cache<(), Doubts> = Cache::new(1);
    let empty = context.cached(&EMPTY, &(), |context| {
        // A broken configuration fails the question elsewhere.
        let accepted = config(context).unwrap_or_default().doubts.accept.clone();
        let view = &context.view;
        let unknown = accepted.iter().filter(|name| !is_known(view, name)).map(|name| {
            let near = namesakes(view, &view.absolute(name));
            let message = format!(
                "`[doubts] accept` names `{name}`, which is no file, folder or package of the project.{}",
                stylescope_project::suggest::did_you_mean(&near)
            );
            Diagnostic::of(Code::UnknownAccept, message).suggesting(near).in_file(FILE_NAME)
        });
        Doubts::accepting(accepted.clone().into()).with(unknown)
    });
    (*empty).clone()
}

fn is_known(view: &View, name: &str) -> bool {
    let declares = |package: &Package| {
        let declared = package.manifest.dependencies();
        declared.iter().any(|(it, ..)| is_at_or_under(it, name) || is_at_or_under(name, it))
    };
    name.contains("//")
        || (!name.is_empty() && view.kind(name).is_some())
        || Package::find(view, split_specifier(name).0, view.root()).is_some()
        || Package::holding(view, view.root())
            .iter()
            .chain(Package::below_root(view).iter())
            .any(declares)
}
