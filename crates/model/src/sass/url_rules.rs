//! The URLs that the project's own builds take.

use stylescope_frontend::{SassBuild, SassTool};
use stylescope_scss_index::{PackageNames, UrlRules};

/// The rules that refuse only what each of `builds` refuses. There are none where no build is known.
pub(super) fn url_rules(builds: &[SassBuild]) -> Option<UrlRules> {
    let (build, package_names) = builds.iter().map(|it| facts_of(it.tool)).max_by_key(|it| it.1)?;
    Some(UrlRules {
        build: build.to_owned(),
        takes_tilde: builds.iter().any(|build| build.takes_tilde),
        takes_package_scheme: builds.iter().any(|build| build.takes_package_scheme),
        package_names,
    })
}

fn facts_of(tool: SassTool) -> (&'static str, PackageNames) {
    match tool {
        SassTool::Command => ("the `sass` command in `package.json`", PackageNames::Refused),
        SassTool::Vite => ("Vite", PackageNames::Exported),
        SassTool::Webpack => ("webpack", PackageNames::ExportedOrOnLoadPath),
        SassTool::Angular => ("the Angular CLI", PackageNames::Any),
    }
}
