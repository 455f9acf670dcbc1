//! `stylescope diff`: what an edit, or a branch, does to the theme.

use std::path::Path;
use std::process::{Command, ExitCode, Stdio};

use clap::Args;
use indexmap::IndexMap;
use stylescope_analysis::Error;
use stylescope_project::Code;

use super::validate::Edit;
use crate::cli::Console;
use crate::render;
use crate::session::Session;

/// The kinds of file that can bear on tokens: their sources, and what decides which sheets are loaded.
const EXTENSIONS: [&str; 18] = [
    "json", "tokens", "css", "scss", "sass", "toml", "html", "vue", "svelte", "astro", "js", "mjs",
    "cjs", "jsx", "ts", "mts", "cts", "tsx",
];

#[derive(Debug, Args)]
pub(crate) struct Diff {
    /// Compare the files as they are with those where this branch left that ref
    #[arg(long, value_name = "GIT_REF", conflicts_with = "Edit", required_unless_present = "Edit")]
    against: Option<String>,

    #[command(flatten)]
    edit: Edit,
}

impl Diff {
    pub(crate) fn run(self, session: &Session) -> ExitCode {
        Console::new(session).answer(
            |snapshot| match &self.against {
                Some(reference) => {
                    snapshot.diff_theme_since(&texts_at(snapshot.view().root(), reference)?)
                }
                None => snapshot.diff_theme(&self.edit.candidate(snapshot)?),
            },
            |answer, snapshot| {
                render::tokens::diff(answer, snapshot) + &render::warnings(&answer.diagnostics)
            },
        )
    }
}

/// The earlier text of each file that has changed since this branch left `reference`.
fn texts_at(root: &Path, reference: &str) -> Result<IndexMap<String, Option<String>>, Error> {
    let base = git(root, &["merge-base", "--end-of-options", reference, "HEAD"])?;
    let base = base.trim();
    // Status and path alternate. The paths are relative to the repository, whose other packages may be loaded.
    let changed =
        git(root, &["diff", "--name-status", "--no-renames", "--no-relative", "-z", base, "--"])?;
    let untracked = git(
        root,
        &["ls-files", "--others", "--exclude-standard", "--full-name", "-z", "--", ":/"],
    )?;
    let top = git(root, &["rev-parse", "--show-cdup"])?;
    let fields: Vec<&str> = changed.split_terminator('\0').collect();
    let changed = fields.as_chunks().0.iter().map(|[status, path]| (*path, *status == "A"));

    let mut texts = IndexMap::new();
    for (path, is_new) in untracked.split_terminator('\0').map(|path| (path, true)).chain(changed) {
        let extension = Path::new(path).extension().unwrap_or_default();
        if EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known)) {
            let text =
                (!is_new).then(|| git(root, &["cat-file", "blob", &format!("{base}:{path}")]));
            texts.insert(format!("{}{path}", top.trim()), text.transpose()?);
        }
    }
    Ok(texts)
}

fn git(folder: &Path, arguments: &[&str]) -> Result<String, Error> {
    let failure = |why: &str| {
        Error::of(Code::GitFailed, format!("`git {}` failed: {why}", arguments.join(" ")))
    };
    let output =
        (Command::new("git").current_dir(folder).args(arguments).stdin(Stdio::null()).output())
            .map_err(|error| failure(&format!("{error}. `--against` needs git on the PATH.")))?;
    if output.status.success() {
        return Ok(String::from_utf8_lossy(&output.stdout).into_owned());
    }
    Err(match String::from_utf8_lossy(&output.stderr).trim() {
        "" => failure("there is no common commit. In a shallow clone, fetch more history."),
        message => failure(message),
    })
}
