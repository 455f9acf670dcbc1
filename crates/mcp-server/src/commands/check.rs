//! `stylescope check FILE|FOLDER...`.

use std::process::ExitCode;

use annotate_snippets::Level;
use clap::Args;
use indexmap::IndexSet;
use serde::Serialize;
use stylescope_analysis::{CheckScss, Error, ScssCheck, Snapshot};
use stylescope_project::{Code, FileKind, View, discovery};

use crate::cli::Console;
use crate::render::{BAD, GOOD, members, paint};
use crate::session::Session;

#[derive(Debug, Args)]
pub(crate) struct Check {
    /// Sass files, or folders of them, relative to the root
    #[arg(required = true, value_name = "FILE|FOLDER")]
    paths: Vec<String>,
}

#[derive(Serialize)]
struct Verdicts {
    ok: bool,
    files: Vec<Verdict>,
}

#[derive(Serialize)]
struct Verdict {
    file: String,
    #[serde(flatten)]
    check: ScssCheck,
}

impl Check {
    pub(super) fn run(&self, session: &Session) -> ExitCode {
        Console::new(session).answer(|snapshot| self.verdicts(snapshot), layout)
    }

    /// The files that are named, and the Sass files in the folders that are, less those that git ignores.
    fn files(&self, view: &View) -> Result<IndexSet<String>, Error> {
        let mut files = IndexSet::new();
        for path in &self.paths {
            if !view.is_folder(path) {
                files.insert(view.display(path));
                continue;
            }
            let found = discovery::files_under(view, &view.absolute(path));
            if let Some(unread) = found.diagnostics.first() {
                return Err(unread.clone().into());
            }
            let mut sass =
                found.of_kind(FileKind::is_sass).map(|file| view.display(file)).peekable();
            if sass.peek().is_none() {
                let message =
                    format!("`{path}` has no `.scss` or `.sass` file that git does not ignore.");
                return Err(Error::of(Code::NoStylesheets, message));
            }
            files.extend(sass);
        }
        Ok(files)
    }

    fn verdicts(&self, snapshot: &Snapshot) -> Result<Verdicts, Error> {
        let verdict = |file: &String| {
            let mut args = CheckScss::new(&*snapshot.view().read(file)?);
            args.file = Some(file.clone());
            let mut check = snapshot.check_scss(&args)?;
            (check.css, check.own_css) = (None, None);
            Ok(Verdict { file: file.clone(), check })
        };
        let files = self.files(snapshot.view())?;
        let files = files.iter().map(verdict).collect::<Result<Vec<_>, Error>>()?;
        Ok(Verdicts { ok: files.iter().all(|verdict| verdict.check.ok), files })
    }
}

fn layout(verdicts: &Verdicts, snapshot: &Snapshot) -> String {
    let mut text = String::new();
    for Verdict { file, check } in &verdicts.files {
        let source = snapshot.view().read(file);
        let source = source.as_deref().unwrap_or_default();
        let level = if check.ok || check.incomplete { Level::WARNING } else { Level::ERROR };
        let errors = check.diagnostics.iter().map(|finding| (level.clone(), finding));
        let warnings = check.warnings.iter().map(|finding| (Level::WARNING, finding));
        text.extend(
            errors.chain(warnings).map(|(level, it)| members::finding(level, it, file, source)),
        );
    }
    let (total, sound) =
        (verdicts.files.len(), verdicts.files.iter().filter(|it| it.check.ok).count());
    let tally = match (&verdicts.files[..], verdicts.ok) {
        ([only], true) => format!("{} compiles.", only.file),
        ([only], _) if only.check.incomplete => format!("{} may not compile.", only.file),
        ([only], false) => format!("{} does not compile.", only.file),
        _ => format!("{sound} of {total} files compile."),
    };
    text + &paint(if verdicts.ok { GOOD } else { BAD }, tally)
}
