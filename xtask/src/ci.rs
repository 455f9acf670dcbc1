//! `cargo xtask ci`: every check and test, with the set-up that they need.

use std::env;
use std::process::Command;
use std::time::{Duration, Instant};

use stylescope_testkit::{chromium, npm, python, workspace};

use crate::shell::cargo;
use crate::{Result, shell};

/// The crates that are worth embedding alone.
const EMBEDDABLE: [&str; 3] = ["stylescope-scss-index", "stylescope-cascade", "stylescope-theme"];
/// What none of them may bring in by default: the disk, child processes, compilers and the server.
const HEAVY: [&str; 9] =
    ["clap", "dunce", "grass", "ignore", "memory-stats", "oxc_parser", "rmcp", "sasso", "tokio"];

/// A program that some tests need and this machine lacks.
struct Missing {
    /// The name of the test modules that need it.
    modules: &'static [&'static str],
    hint: &'static str,
}

pub(crate) fn run() -> Result {
    let has_node = npm::is_available();
    // The tests that Chromium judges take their stylesheets and applications from npm.
    let missing: Vec<Missing> = [
        (!has_node).then_some(Missing {
            modules: &["needs_node", "needs_chromium"],
            hint: npm::INSTALL_HINT,
        }),
        npm::path_with_newer_node()
            .is_none()
            .then_some(Missing { modules: &["needs_newer_node"], hint: npm::NEWER_NODE_HINT }),
        (!python::is_available())
            .then_some(Missing { modules: &["needs_python"], hint: python::INSTALL_HINT }),
        chromium::find()
            .is_none()
            .then_some(Missing { modules: &["needs_chromium"], hint: chromium::INSTALL_HINT }),
    ]
    .into_iter()
    .flatten()
    .collect();

    let skips =
        missing.iter().flat_map(|missing| missing.modules).flat_map(|module| ["--skip", module]);
    let test = || {
        let mut cargo = cargo();
        cargo.args(["test", "--workspace", "--locked"]);
        cargo
    };
    let mut steps = Steps::default();
    steps.time("rustfmt", || shell::run(cargo().args(["fmt", "--all", "--check"])))?;
    steps.time("clippy", || clippy(&["--workspace", "--all-targets"]))?;
    steps.time("rustdoc", || {
        let arguments = ["doc", "--workspace", "--no-deps", "--locked"];
        shell::run(cargo().args(arguments).env("RUSTDOCFLAGS", "--deny warnings"))
    })?;
    steps.time("embeddable crates", check_embeddable)?;
    if has_node {
        steps.time("JavaScript", lint_javascript)?;
    }
    steps.time("building the tests", || shell::run(test().arg("--no-run")))?;
    steps.time("tests", || shell::run(test().args(["--no-fail-fast", "--"]).args(skips)))?;
    if has_node {
        // The tests have built the binary beside this one.
        let chores = env::current_exe()?;
        let binary = chores.with_file_name(format!("stylescope{}", env::consts::EXE_SUFFIX));
        steps.time("verify-package", || {
            shell::run(Command::new(&chores).args(["verify-package", "--binary"]).arg(binary))
        })?;
    }
    drop(steps);
    report(&missing, has_node)
}

/// The time that each step took. It is printed at the end, after a failure too.
#[derive(Default)]
struct Steps(Vec<(&'static str, Duration)>);

impl Steps {
    fn time(&mut self, name: &'static str, step: impl FnOnce() -> Result) -> Result {
        let start = Instant::now();
        let outcome = step();
        self.0.push((name, start.elapsed()));
        outcome
    }
}

impl Drop for Steps {
    fn drop(&mut self) {
        let total = ("total", self.0.iter().map(|(_, time)| *time).sum());
        eprintln!();
        for (name, time) in self.0.iter().chain([&total]) {
            eprintln!("{:>6} s  {name}", time.as_secs());
        }
    }
}

fn clippy(selection: &[&str]) -> Result {
    shell::run(
        cargo().args(["clippy", "--locked"]).args(selection).args(["--", "--deny", "warnings"]),
    )
}

/// Checks that the embeddable crates build with their default features alone, and stay light.
fn check_embeddable() -> Result {
    clippy(&EMBEDDABLE.map(|package| ["--package", package]).concat())?;
    EMBEDDABLE.into_iter().try_for_each(check_dependencies)
}

fn check_dependencies(package: &str) -> Result {
    let tree = shell::read(cargo().args([
        "tree",
        "--locked",
        "--edges",
        "normal",
        "--prefix",
        "none",
        "--package",
        package,
    ]))?;
    match tree.lines().filter_map(|line| line.split(' ').next()).find(|name| HEAVY.contains(name)) {
        Some(heavy) => {
            Err(format!("{package} depends on {heavy} by default; put that behind a feature")
                .into())
        }
        None => Ok(()),
    }
}

pub(crate) fn lint_javascript() -> Result {
    let folder = workspace().join("xtask/lint");
    shell::run(
        npm::command()
            .args(["ci", "--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error"])
            .current_dir(&folder),
    )?;
    let tool = |script: &str| {
        let mut command = Command::new("node");
        command.arg(folder.join("node_modules").join(script)).current_dir(workspace());
        command
    };
    shell::run(tool("eslint/bin/eslint.js").args([
        "--config",
        "xtask/lint/eslint.config.mjs",
        "--max-warnings",
        "0",
    ]))?;
    shell::run(tool("typescript/bin/tsc").args(["--project", "xtask/lint"]))
}

/// Names what could not run. In CI that is a failure.
fn report(missing: &[Missing], has_node: bool) -> Result {
    if missing.is_empty() {
        eprintln!("\nEvery check and test passed.");
        return Ok(());
    }
    let modules = missing.iter().flat_map(|missing| missing.modules);
    let listed = shell::read(
        cargo().args(["test", "--workspace", "--locked", "--quiet", "--", "--list"]).args(modules),
    )?;
    eprintln!("\nAll that could run passed. These could not run:");
    for test in listed.lines().filter_map(|line| line.strip_suffix(": test")) {
        eprintln!("  {test}");
    }
    if !has_node {
        eprintln!("  the lint and type check of the JavaScript\n  cargo xtask verify-package");
    }
    for Missing { hint, .. } in missing {
        eprintln!("To run them, {hint}.");
    }
    if env::var_os("CI").is_some() { Err("in CI, every test must run".into()) } else { Ok(()) }
}
