//! The environment that a confined script gets.

use std::env;
use std::path::Path;
use std::process::Command;

use crate::View;

/// The variables that every script gets. They hold no secret, and builds or Node itself depend on them.
const HARMLESS: [&str; 12] = [
    "BROWSERSLIST",
    "BROWSERSLIST_ENV",
    "CI",
    "ComSpec",
    "LANG",
    "LC_ALL",
    "NODE_ENV",
    "PATH",
    "PATHEXT",
    "SystemRoot",
    "TZ",
    "windir",
];
/// The variables that lead a script to its scratch folder.
const SCRATCH: [&str; 5] = ["HOME", "USERPROFILE", "TMPDIR", "TMP", "TEMP"];

/// The names of the variables that a confined script gets as they are.
pub(in crate::process) fn given_variables(view: &View) -> impl Iterator<Item = &str> {
    HARMLESS.into_iter().chain(view.policy().allowed_variables.iter().map(String::as_str))
}

/// Gives `command` those variables alone, and a home in `scratch`.
pub(super) fn filter(command: &mut Command, view: &View, scratch: Option<&Path>) {
    command.env_clear();
    command.envs(scratch.into_iter().flat_map(|folder| SCRATCH.map(|name| (name, folder))));
    command.envs(given_variables(view).filter_map(|name| Some((name, env::var_os(name)?))));
}
