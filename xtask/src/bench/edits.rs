//! Asking about an element and checking an edit, beside a browser and the application's own build.

use std::fs::File;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use serde_json::json;
use stylescope_testkit::{Scratch, Site, npm};

use super::{Question, generated, heading, medians, milliseconds, row, serve};
use crate::{Result, shell};

const COMPONENTS: usize = 500;
const PACKAGES: [&str; 4] =
    ["@vitejs/plugin-react@6.4.0", "react@19.3.1", "react-dom@19.3.1", "vite@8.4.5"];
/// The component that is asked about, and whose sheet is edited.
const PART: usize = 300;

pub(super) fn checks(binary: &Path) -> Result {
    let project = repository()?;
    let time = |command: &mut Command, sign: &str| -> Result<f64> {
        let start = Instant::now();
        let output = shell::read(command.current_dir(project.root()))?;
        let time = milliseconds(start);
        output
            .contains(sign)
            .then_some(time)
            .ok_or_else(|| format!("no `{sign}` in {output}").into())
    };
    let build =
        || time(Command::new("node").args(["node_modules/vite/bin/vite.js", "build"]), "built");
    build()?;
    elements(binary, &project)?;

    let (sheet, cache) = (format!("src/parts/Part{PART}.css"), Scratch::new(&[]));
    let event = json!({"tool_name": "Edit", "tool_input": {"file_path": project.path(&sheet)}});
    cache.write("event.json", event.to_string());
    let cold = || {
        let mut command = Command::new(binary);
        command.env_remove("STYLESCOPE_NO_CACHE").env("XDG_CACHE_HOME", cache.root());
        command
    };
    let mut server = serve(binary, &project);
    let [lint, hook, warm, build] = medians(5, |round| {
        let layer = 9000 + round;
        project.write(
            &sheet,
            generated::rules(PART, layer) + &format!(".part{PART} {{ width: 0; color: #eee }}"),
        );
        let candidate = json!({"files": {&sheet: generated::rules(PART, 2 * layer)}});
        Ok([
            time(cold().args(["lint", "--against", "HEAD"]), &layer.to_string())?,
            time(cold().arg("hook").stdin(File::open(cache.path("event.json"))?), "")?,
            Question::new("check_styles", candidate, (2 * layer).to_string()).time(&mut server)?,
            build()?,
        ])
    })?;
    heading("One edited sheet", ["stylescope", "Vite"]);
    row("`lint --against` in a new process, against two builds", "ms", [lint, 2.0 * build]);
    row("Warm `check_styles`, against two builds", "ms", [warm, 2.0 * build]);
    row("The hook, against one build", "ms", [hook, build]);
    Ok(())
}

fn elements(binary: &Path, project: &Scratch) -> Result {
    let (site, mut server) = (Site::of(&project.path("dist")), serve(binary, project));
    let asking = |tool, mut arguments: serde_json::Value, n: usize| {
        arguments["properties"] = json!(["z-index", "color", "padding-top"]);
        Question::new(tool, arguments, format!("\"{n}\""))
    };
    let [at, selector] = medians(51, |round| {
        let (n, file) = (PART + round, generated::component_name(PART + round));
        Ok([
            asking("resolve_styles", json!({"at": format!("{file}:4")}), n).time(&mut server)?,
            asking("resolve_styles", json!({"selector": format!(".part{n}"), "file": file}), n)
                .time(&mut server)?,
        ])
    })?;
    let live = asking(
        "live_resolve",
        json!({"selector": format!(".part{PART}"), "url": site.url("index.html")}),
        PART,
    );
    let [live] = medians(5, |_| Ok([live.time(&mut serve(binary, project))?]))?;
    heading("Three properties of an element", ["Warm `at`", "The other"]);
    row("A warm question by selector", "ms", [at, selector]);
    row("A `live_resolve` that starts its browser", "ms", [at, live]);
    Ok(())
}

/// A generated application that Vite can build, in one commit.
fn repository() -> Result<Scratch> {
    let project = generated::application(COMPONENTS);
    let versions = PACKAGES.iter().filter_map(|package| package.rsplit_once('@'));
    let dependencies: serde_json::Map<_, _> =
        versions.map(|(name, version)| (name.to_owned(), version.into())).collect();
    project
        .write("package.json", json!({"type": "module", "dependencies": dependencies}).to_string());
    project.write(
        "vite.config.js",
        "import react from '@vitejs/plugin-react';\nexport default { plugins: [react()] };",
    );
    project.write(".gitignore", "node_modules\ndist\n");
    project.copy(&npm::install(&PACKAGES).join("node_modules"), "node_modules");
    for step in [
        "init --quiet",
        "add .",
        "-c user.name=Bench -c user.email=bench@example.invalid commit --message First",
    ] {
        shell::read(Command::new("git").args(step.split(' ')).current_dir(project.root()))?;
    }
    Ok(project)
}
