//! One token of a published design system, beside a dart-sass build of the project that uses it.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use serde_json::json;
use stylescope_testkit::{Client, Scratch, npm};

use super::{Question, heading, medians, milliseconds, row};
use crate::{Result, shell};

/// A small project, as the system's own guide sets one up.
struct System {
    name: &'static str,
    packages: [&'static str; 2],
    /// What the `sass` command needs in order to find it.
    flag: &'static str,
    entry: &'static str,
    /// Each token, with a part of its value.
    tokens: &'static [(&'static str, &'static str)],
}

const SYSTEMS: [System; 3] = [
    System {
        name: "nhsuk-frontend",
        packages: ["nhsuk-frontend@10.7.2", "sass@2.3.0"],
        flag: "--pkg-importer=node",
        entry: "@use 'pkg:nhsuk-frontend' as * with ($nhsuk-brand-colour: #330072);",
        tokens: &[
            ("$nhsuk-brand-colour", "#330072"),
            ("$nhsuk-error-colour", "#d5281b"),
            ("--nhsuk-brand-colour", "#330072"),
        ],
    },
    System {
        name: "Carbon",
        packages: ["@carbon/styles@1.121.0", "sass@1.109.0"],
        flag: "--load-path=node_modules",
        entry: "@use '@carbon/styles/scss/theme';
@use '@carbon/styles/scss/spacing';
@use '@carbon/styles/scss/components/button';
:root { @include theme.theme; }",
        tokens: &[
            ("$spacing-05", "1rem"),
            ("$text-error", "#da1e28"),
            ("--cds-text-error", "#da1e28"),
        ],
    },
    System {
        name: "USWDS",
        packages: ["@uswds/uswds@3.14.0", "sass@1.109.0"],
        flag: "--load-path=node_modules/@uswds/uswds/packages",
        entry: "@use 'uswds-core' with ($theme-color-primary: 'red-60v');\n@forward 'uswds';",
        tokens: &[("$theme-color-primary", "red-60v"), ("$project-font-stack-sans", "Source Sans")],
    },
];

pub(super) fn tokens(binary: &Path) -> Result {
    heading("`get_token`", ["stylescope", "The project's build"]);
    SYSTEMS.iter().try_for_each(|system| system.measure(binary))
}

impl System {
    fn measure(&self, binary: &Path) -> Result {
        let project = self.project();
        let build = || {
            let (start, mut sass) = (Instant::now(), Command::new("node"));
            sass.args(["node_modules/sass/sass.js", "--quiet", self.flag, "src/app.scss"]);
            shell::read(sass.current_dir(project.root()).stdout(Stdio::null()))?;
            Ok([milliseconds(start)])
        };
        let [build] = medians(3, |_| build())?;
        for (name, value) in self.tokens {
            let question = Question::new("get_token", json!({"name": name}), *value);
            let [cold, next] = medians(3, |_| {
                let cache = Scratch::new(&[]);
                let time = || question.time_cold(|| serve_with_cache(binary, &project, &cache));
                Ok([time()?, time()?])
            })?;
            row(&format!("{}, `{name}`, with an empty cache", self.name), "ms", [cold, build]);
            row("The same in the next process", "ms", [next, build]);
        }
        Ok(())
    }

    fn project(&self) -> Scratch {
        let versions = self.packages.iter().filter_map(|package| package.rsplit_once('@'));
        let dependencies: serde_json::Map<_, _> =
            versions.map(|(name, version)| (name.to_owned(), version.into())).collect();
        let script = format!("sass {} src/app.scss dist/app.css", self.flag);
        let manifest = json!({"dependencies": dependencies, "scripts": {"build": script}});
        let project = Scratch::new(&[
            ("package.json", &manifest.to_string()),
            ("index.html", r#"<!doctype html><link rel="stylesheet" href="src/app.scss">"#),
            ("src/app.scss", self.entry),
        ]);
        project.copy(&npm::install(&self.packages).join("node_modules"), "node_modules");
        project
    }
}

fn serve_with_cache(binary: &Path, project: &Scratch, cache: &Scratch) -> Client {
    let mut command = Command::new(binary);
    command.arg("serve").current_dir(project.root()).env_remove("STYLESCOPE_NO_CACHE");
    let mut server = Client::spawn(command.env("XDG_CACHE_HOME", cache.root()));
    server.initialize("2025-11-25");
    server
}
