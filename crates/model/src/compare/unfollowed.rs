//! The changed files whose effect a second evaluation cannot show.

use std::collections::BTreeSet;
use std::path::Path;

use stylescope_frontend::Source;
use stylescope_project::{Code, Diagnostic, View, paths};

use super::history::{EarlierTexts, is_lock_file};
use crate::themes::{TokenModel, page_styles};

/// The configs that are scripts, whose earlier text is run only where git gives it.
const CONFIGS: [&str; 5] =
    ["tailwind.config.", "postcss.config.", ".postcssrc", "uno.config.", "unocss.config."];
/// The packages that make CSS and have no sheet among the application's.
const COMPILERS: [&str; 6] = ["less", "sass", "sass-embedded", "stylus", "tailwindcss", "unocss"];

/// A doubt for each file among `earlier` that bears on styles in a way that the two models do not show.
pub(super) fn unfollowed_changes(
    models: [&TokenModel; 2],
    earlier: &EarlierTexts,
) -> Vec<Diagnostic> {
    let [before, after] = models;
    let is_run = before.context().view.runs_overlay();
    let view = &after.context().view;
    let pages = models.map(|model| page_styles(model.context(), None).ok());
    let sources: BTreeSet<&Path> =
        pages.iter().flatten().flat_map(|page| page.sources().map(AsRef::as_ref)).collect();
    let packages = style_packages(after, &sources);
    let doubt = |(file, text): (&String, &Option<String>)| {
        let path = view.absolute(file);
        let name = paths::file_name(&path);
        if name == "package.json" || is_lock_file(file) {
            return upgraded(&packages, text.as_deref()?, &view.read(&path).ok()?, file);
        }
        let is_config = CONFIGS.iter().any(|start| name.starts_with(start));
        let cause = if !is_run && (is_config || after.is_token_script(&path)) {
            "its other text is never run"
        } else if Source::can_read(&path)
            && models
                .iter()
                .any(|it| Source::read(&it.context().view, &path).imports_style_library())
        {
            "the styles that it makes are not read"
        } else {
            return None;
        };
        let message = format!("`{file}` has changed, and {cause}, so what that does is left out.");
        Some(Diagnostic::of(Code::NotCompared, message).in_file(file))
    };
    earlier
        .iter()
        .filter(|(file, _)| view.absolute(file).starts_with(view.root()) || is_lock_file(file))
        .filter_map(doubt)
        .collect()
}

/// Whether [`unfollowed_changes`] could have something to say of a file.
pub(super) fn may_be_unfollowed(views: [&View; 2], file: &str) -> bool {
    let (path, name) = (views[1].absolute(file), paths::file_name(file.as_ref()));
    name == "package.json"
        || is_lock_file(file)
        || CONFIGS.iter().any(|start| name.starts_with(start))
        || (Source::can_read(&path)
            && views.iter().any(|view| Source::read(view, &path).imports_style_library()))
}

/// The installed packages that the styles come from.
fn style_packages(model: &TokenModel, sources: &BTreeSet<&Path>) -> BTreeSet<String> {
    let installed = sources.iter().filter_map(|path| paths::package_of(path));
    installed.chain(model.packages.installed_names()).chain(COMPILERS).map(str::to_owned).collect()
}

/// A doubt on the `packages` whose versions differ between two texts of a manifest or a lock file.
fn upgraded(
    packages: &BTreeSet<String>,
    before: &str,
    after: &str,
    file: &str,
) -> Option<Diagnostic> {
    let changed: Vec<&str> = packages
        .iter()
        .map(String::as_str)
        .filter(|name| {
            let old = versions_of(name, before);
            !old.is_empty() && old != versions_of(name, after)
        })
        .collect();
    let message = format!(
        "`{file}` asks for another version of `{}`. git does not hold the earlier one, so what the upgrade does is left out.",
        changed.join("`, `")
    );
    (!changed.is_empty())
        .then(|| Diagnostic::of(Code::NotCompared, message).about(changed).in_file(file))
}

/// What stands after each mention of a package as a key: the rest of that entry, or the `version` below it.
fn versions_of<'t>(package: &str, text: &'t str) -> BTreeSet<&'t str> {
    let entries = text.match_indices(package).filter_map(|(at, _)| {
        let (before, after) = (&text[..at], &text[at + package.len()..]);
        let starts_key = before.ends_with(['"', '\'', ' ', '\n'])
            || before.ends_with("node_modules/")
            || before.ends_with(" /");
        (starts_key
            && (after.starts_with(['@', ':'])
                || after.starts_with("\":")
                || after.starts_with("':")))
        .then_some(after)
    });
    let version = |entry: &'t str| {
        let mut lines = entry.lines();
        let own = lines.next().unwrap_or_default().trim_end();
        let below = lines
            .take(2)
            .find(|line| line.trim_start().trim_start_matches('"').starts_with("version"));
        let text = below.filter(|_| own.ends_with([':', '{'])).unwrap_or(own);
        text.split([',', '}']).next().unwrap_or(text).trim()
    };
    entries.map(version).collect()
}

#[cfg(test)]
mod tests {
    use super::versions_of;

    #[test]
    fn a_version_is_found_in_each_kind_of_lock_file() {
        for text in [
            "{\"dependencies\":{\"kit\":\"^1.0.0\",\"other-kit\":\"3.0.0\"}}",
            "\"node_modules/kit\": {\n  \"version\": \"1.0.0\",\n}, \"node_modules/other-kit\": {\n  \"version\": \"3.0.0\"",
            "\nkit@*:\n  version \"1.0.0\"\n\nother-kit@*:\n  version \"3.0.0\"",
            "  kit:\n    specifier: '*'\n    version: 1.0.0\n  other-kit:\n    specifier: '*'\n    version: 3.0.0",
            "\"kit\": [\"kit@1.0.0\", \"\"],\n\"other-kit\": [\"other-kit@3.0.0\"]",
        ] {
            let (upgraded, unrelated) =
                (text.replace("1.0.0", "2.0.0"), text.replace("3.0.0", "4.0.0"));
            assert_ne!(versions_of("kit", text), versions_of("kit", &upgraded), "{text}");
            assert_eq!(versions_of("kit", text), versions_of("kit", &unrelated), "{text}");
        }
    }
}
