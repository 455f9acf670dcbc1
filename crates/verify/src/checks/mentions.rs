//! Each stylesheet that the README names must be there, and reachable as the README writes it.

use std::path::Path;

use stylescope_project::package::Package;
use stylescope_project::{Code, View};
use stylescope_scss_index::{LoadRule, Resolver};

use super::entries::{Entries, Entry, Promise};
use crate::comparison::Comparison;
use crate::findings::Findings;
use crate::manifest;
use crate::readme::{Mention, Way};
use crate::report::{Finding, some_of};

/// The conditions of `exports` under which bundlers resolve a script's import, and a stylesheet's.
const SCRIPT_CONDITIONS: [&str; 5] = ["import", "require", "module", "browser", "production"];
const SHEET_CONDITIONS: [&str; 6] = ["sass", "style", "less", "import", "require", "production"];

pub(super) fn check(
    comparison: &Comparison<'_>,
    entries: &mut Entries,
    findings: &mut Findings<'_>,
) {
    let installed = comparison.installed.view();
    let Some(package) = Package::at(installed, installed.root()) else { return };
    let mut hidden = Vec::new();
    for mention in &comparison.readme.mentions {
        let specifier = format!("{}/{}", package.name, mention.path);
        let specifier = specifier.trim_end_matches('/');
        let label = format!("the README's `{specifier}`");

        let exported = exported_path(installed, &package, mention);
        let is_hidden =
            mention.way == Way::Bundler && package.manifest.has_exports() && exported.is_none();
        let path = exported.unwrap_or_else(|| mention.path.clone());
        let file = by_package_rules(installed, specifier, mention)
            .or_else(|| find(installed, &path, mention))
            .or_else(|| find(comparison.checkout?.view(), &path, mention));
        let Some(file) = file else {
            if mention.way == Way::Prose || mention.looks_like_a_placeholder() {
                let message =
                    format!("The README names `{specifier}`, which is not in the package");
                findings.note(Finding::new(Code::MissingEntry, message));
            } else if !entries.already_lacks(&path) {
                entries.add_absent(
                    if path.is_empty() { "_index.scss".to_owned() } else { path },
                    label,
                );
            }
            continue;
        };
        if is_hidden {
            hidden.push((mention, file.clone()));
        }
        let promise = match mention.rule {
            Some(LoadRule::Use) if !comparison.readme.configures_modules => Promise::Compiles,
            _ => Promise::FindsItsImports,
        };
        entries.add(file, Entry { label, promise }, comparison, findings);
    }

    // Sass's load paths do not go through `exports`.
    let (on_load_path, blocked) = hidden
        .into_iter()
        .partition(|(mention, _)| mention.rule.is_some() && comparison.readme.sets_load_paths);
    if let Some(finding) = hidden_by_exports(&package.name, on_load_path) {
        findings.note(finding);
    }
    if let Some(finding) = hidden_by_exports(&package.name, blocked) {
        findings.problem(finding);
    }
}

/// The path that `exports` gives for a mention, relative to the package.
fn exported_path(view: &View, package: &Package, mention: &Mention) -> Option<String> {
    let conditions: &[&str] =
        if mention.rule.is_some() { &SHEET_CONDITIONS } else { &SCRIPT_CONDITIONS };
    let target =
        package.export(&subpath(mention), conditions).filter(|_| mention.way != Way::Direct)?;
    Some(view.display(target))
}

/// The key of `exports` that a mention asks for.
fn subpath(mention: &Mention) -> String {
    format!("./{}", mention.path).trim_end_matches('/').to_owned()
}

/// What a `pkg:` URL or the package's name alone leads to, by way of `sass`, `style` and the index file.
fn by_package_rules(installed: &View, specifier: &str, mention: &Mention) -> Option<String> {
    let url = match mention.way {
        Way::PackageImporter => format!("pkg:{specifier}"),
        _ if mention.path.is_empty() => specifier.to_owned(),
        _ => return None,
    };
    resolve(installed, &url, mention.rule?)
}

/// The file that `path` stands for in the package at the root of `view`.
fn find(view: &View, path: &str, mention: &Mention) -> Option<String> {
    let mut spellings = vec![path.to_owned()];
    if mention.rule.is_some() {
        spellings.extend(["less", "styl"].map(|extension| format!("{path}.{extension}")));
    }
    // jsDelivr makes a minified copy of any sheet.
    if mention.way == Way::Direct {
        spellings.extend(path.strip_suffix(".min.css").map(|stem| format!("{stem}.css")));
    }
    let exact = spellings.into_iter().find(|file| view.is_file(file));
    exact.or_else(|| {
        resolve(view, &format!("./{}", if path.is_empty() { "index" } else { path }), mention.rule?)
    })
}

fn resolve(view: &View, url: &str, rule: LoadRule) -> Option<String> {
    let found = Resolver::default().resolve(view, url, Path::new(manifest::FILE_NAME), rule);
    Some(view.display(found.ok()?))
}

fn hidden_by_exports(name: &str, hidden: Vec<(&Mention, String)>) -> Option<Finding> {
    let (first, file) = hidden.first()?;
    let fix = format!("Add {:?}: \"./{file}\" to `exports`, or mend the README.", subpath(first));
    let specifiers: Vec<_> =
        hidden.iter().map(|(mention, _)| format!("`{name}{}`", &subpath(mention)[1..])).collect();
    let message =
        format!("The README loads {}, which `exports` hides from bundlers", some_of(&specifiers));
    let files = hidden.into_iter().map(|(_, file)| file).collect();
    Some(Finding { files, ..Finding::new(Code::HiddenEntry, message).fixed_by(fix) })
}
