//! `stylescope verify-package [DIR|TARBALL]`.

use std::env;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Args;
use stylescope_project::paths;
use stylescope_verify::{Count, Finding, Options, Report, verify};

use crate::cli::{Console, complain};
use crate::render::{BAD, DIM, GOOD, WARNING, paint};
use crate::session::Session;

#[derive(Debug, Args)]
pub(crate) struct VerifyPackage {
    /// A package's folder, or a tarball that `npm pack` made [default: the project]
    #[arg(value_name = "DIR|TARBALL")]
    package: Option<PathBuf>,
    /// Pack with the project's own package manager, and run the scripts of a release, such as prepublishOnly and prepack. They may write to its folder
    #[arg(long, conflicts_with = "no_exec")]
    scripts: bool,
}

impl VerifyPackage {
    pub(super) fn run(&self, session: &Session) -> ExitCode {
        let package =
            self.package.as_deref().or(session.flags.root.as_deref()).unwrap_or(Path::new("."));
        let report = session.flags.options().and_then(|analysis| {
            let mut options = Options::default();
            options.runs_scripts = self.scripts;
            options.analysis = analysis;
            verify(package, &options)
        });
        if let Ok(report) = &report
            && env::var_os("GITHUB_ACTIONS").is_some_and(|value| value == "true")
        {
            // The runner reads both streams, and standard output is for the report.
            for line in annotations(report, package) {
                complain(line, ExitCode::FAILURE);
            }
        }
        Console::new(session).report(report, layout)
    }
}

fn layout(report: &Report) -> String {
    let counts = report.families.iter().map(|Count { tool, checkout, installed, .. }| {
        let checkout =
            checkout.map(|count| format!("{count:>6} in the checkout")).unwrap_or_default();
        format!("{tool:<16}{checkout}{installed:>6} installed")
    });
    let entries =
        format!("{} entries, of which {} stylesheets load", report.entries, report.entries_loaded);
    let table = paint(DIM, counts.chain([entries]).collect::<Vec<_>>().join("\n"));

    let notes = report.notes.iter().map(|note| (WARNING, "note", note));
    let problems = report.problems.iter().map(|problem| (BAD, "error", problem));
    let findings =
        notes.chain(problems).map(|(style, level, Finding { code, message, fix, .. })| {
            let fix = fix.as_ref().map(|fix| format!("\n  {fix}")).unwrap_or_default();
            let heading = paint(style, format_args!("{level}[{code}]"));
            format!("{heading}: {}", paint(anstyle::Style::new(), format_args!("{message}{fix}")))
        });
    let verdict = paint(if report.ok { GOOD } else { BAD }, &report.summary);
    [table].into_iter().chain(findings).chain([verdict]).collect::<Vec<_>>().join("\n\n")
}

/// A [workflow command](https://docs.github.com/actions/reference/workflows-and-actions/workflow-commands) for each finding.
#[expect(clippy::disallowed_methods, reason = "a tarball has no line to annotate")]
fn annotations(report: &Report, package: &Path) -> Vec<String> {
    let text = |text: &str| text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A");
    let manifest =
        std::path::absolute(package.join("package.json")).map(|path| paths::normalize(&path));
    let repository =
        env::var_os("GITHUB_WORKSPACE").map(PathBuf::from).or_else(|| env::current_dir().ok());
    let place = manifest.ok().zip(repository).and_then(|(manifest, repository)| {
        let content = std::fs::read_to_string(&manifest).ok()?;
        let line = content.lines().position(|line| line.contains("\"files\"")).unwrap_or(0) + 1;
        let file =
            text(&paths::relative(&manifest, &repository)).replace(':', "%3A").replace(',', "%2C");
        Some(format!("file={file},line={line},"))
    });
    let place = place.unwrap_or_default();

    let problems = report.problems.iter().map(|problem| ("error", problem));
    let findings = problems.chain(report.notes.iter().map(|note| ("notice", note)));
    let annotation = |(level, Finding { code, message, fix, .. }): (&str, &Finding)| {
        let lines: Vec<&str> =
            [Some(message), fix.as_ref()].into_iter().flatten().map(String::as_str).collect();
        format!("::{level} {place}title={code}::{}", text(&lines.join("\n")))
    };
    findings.map(annotation).collect()
}
