//! The files as git has them at an earlier commit.

use std::path::Path;
use std::process::{Command, Stdio};

use indexmap::IndexMap;
use stylescope_project::{Code, Diagnostic, FileKind, paths};

use crate::Error;

/// The mode that git gives a submodule.
const SUBMODULE: &str = "160000";

/// The earlier text of each file that has changed, by its path from the root. A new file has none.
pub type EarlierTexts = IndexMap<String, Option<String>>;

/// How the working tree differs from one commit.
#[derive(Debug, Default)]
pub(super) struct Revision {
    pub(super) texts: EarlierTexts,
    /// The submodules whose earlier files git could not give.
    pub(super) doubts: Vec<Diagnostic>,
}

impl Revision {
    /// The commit at which the current branch left `reference`.
    pub(super) fn at(root: &Path, reference: &str) -> Result<Self, Error> {
        let base = git(root, &["merge-base", "--end-of-options", reference, "HEAD"])
            .map_err(|failure| with_remedy(root, reference, failure))?;
        // The repository's other packages may be loaded too.
        let top = git(root, &["rev-parse", "--show-cdup"])?;
        let mut revision = Self::default();
        revision.add(root, top.trim(), base.trim())?;
        Ok(revision)
    }

    /// Adds the changes since `commit` in the repository whose top is at `prefix`.
    fn add(&mut self, root: &Path, prefix: &str, commit: &str) -> Result<(), Error> {
        let top = root.join(prefix);
        let raw = [
            "diff",
            "--raw",
            "--no-abbrev",
            "--no-renames",
            "--no-relative",
            "--ignore-submodules=none",
            "-z",
        ];
        let changed = git(&top, &[&raw[..], &[commit, "--"]].concat())?;
        let untracked = git(&top, &["ls-files", "--others", "--exclude-standard", "-z"])?;
        let added = untracked.split_terminator('\0').filter(|path| may_bear_on_styles(path));
        self.texts.extend(added.map(|path| (format!("{prefix}{path}"), None)));

        // `:OLD_MODE NEW_MODE OLD_ID NEW_ID STATUS` and the path alternate.
        let fields: Vec<&str> = changed.split_terminator('\0').collect();
        for [entry, path] in fields.as_chunks().0 {
            let parts: Vec<&str> = entry.trim_start_matches(':').split(' ').collect();
            let &[old_mode, new_mode, old_id, _, status] = &parts[..] else { continue };
            let file = format!("{prefix}{path}");
            if old_mode == SUBMODULE || new_mode == SUBMODULE {
                if old_mode != new_mode || self.add(root, &format!("{file}/"), old_id).is_err() {
                    let message = format!(
                        "The submodule `{file}` has changed, and its earlier files are not at hand, so it was not compared. Fetch its history."
                    );
                    self.doubts.push(Diagnostic::of(Code::NotCompared, message).in_file(file));
                }
            } else if may_bear_on_styles(path) {
                let text = (status != "A").then(|| git(&top, &["cat-file", "blob", old_id]));
                self.texts.insert(file, text.transpose()?);
            }
        }
        Ok(())
    }
}

/// Whether an edit to a file could change what a page looks like, as far as its name tells.
pub fn may_bear_on_styles(path: &str) -> bool {
    let kind = FileKind::of(path);
    kind.is_stylesheet()
        || kind.is_markup()
        || kind.is_data()
        || kind == FileKind::Script
        || is_lock_file(path)
        || [".browserslistrc", ".postcssrc"]
            .iter()
            .any(|start| paths::file_name(path.as_ref()).starts_with(start))
}

/// Whether a file records the versions of the installed packages.
pub(super) fn is_lock_file(path: &str) -> bool {
    let names =
        ["package-lock.json", "npm-shrinkwrap.json", "pnpm-lock.yaml", "yarn.lock", "bun.lock"];
    names.contains(&paths::file_name(path.as_ref()))
}

/// Says what to do where no commit is found for a `reference`.
fn with_remedy(root: &Path, reference: &str, mut failure: Error) -> Error {
    let remedy = match git(root, &["rev-parse", "--is-shallow-repository"])
        .as_deref()
        .map(str::trim)
    {
        Ok("true") => format!(
            " This clone is shallow: run `git fetch --unshallow origin` and fetch `{reference}`, or check out with `fetch-depth: 0`."
        ),
        Ok(_) => format!(
            " This clone has no `{reference}`: name a branch, a tag or a commit that it has, such as `origin/main`."
        ),
        Err(_) => " Run it inside a git repository, or pass the edit as `files`.".to_owned(),
    };
    failure.message = format!("{}.{remedy}", failure.message.trim_end_matches('.'));
    failure
}

fn git(folder: &Path, arguments: &[&str]) -> Result<String, Error> {
    let failure = |why: &str| {
        Error::of(Code::GitFailed, format!("`git {}` failed: {why}", arguments.join(" ")))
    };
    // A repository's own settings could name a program to run as its monitor.
    let output = Command::new("git")
        .current_dir(folder)
        .args(["-c", "core.fsmonitor=false"])
        .args(arguments)
        .stdin(Stdio::null())
        .output()
        .map_err(|error| failure(&format!("{error}. `--against` needs git on the PATH.")))?;
    if output.status.success() {
        return Ok(String::from_utf8_lossy(&output.stdout).into_owned());
    }
    Err(match String::from_utf8_lossy(&output.stderr).trim() {
        "" => failure("there is no common commit."),
        message => failure(message),
    })
}

/// The text that `HEAD` has for a file, if it has the file. It fails outside a repository.
pub fn text_at_head(file: &Path) -> Result<Option<String>, Error> {
    let folder = file.ancestors().skip(1).find(|it| git(it, &["rev-parse", "HEAD"]).is_ok());
    let folder = folder.ok_or_else(|| {
        Error::of(Code::GitFailed, "The file is in no git repository that has a commit.")
    })?;
    let name = file
        .strip_prefix(folder)
        .unwrap_or(file)
        .to_string_lossy()
        .replace(std::path::MAIN_SEPARATOR, "/");
    Ok(git(folder, &["cat-file", "blob", &format!("HEAD:./{name}")]).ok())
}

/// The path of a folder from the top of its repository, with a slash at its end. Outside one it is empty.
pub fn path_in_repository(folder: &Path) -> String {
    git(folder, &["rev-parse", "--show-prefix"])
        .unwrap_or_default()
        .trim_end_matches('\n')
        .to_owned()
}
