//! What the confinement kept from a script, and the flag that would allow it.

use std::path::{Path, PathBuf};
use std::{env, fmt};

use serde::{Deserialize, Serialize};

use crate::{Code, Diagnostic, View, paths};

/// Something that a script tried and did not get.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Refusal {
    tried: Attempt,
    /// The path, address, command or name.
    subject: String,
    /// The line of the project's own script that tried it.
    place: Option<(PathBuf, u32)>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
enum Attempt {
    Read,
    /// Whether a file exists. Only Node's permissions refuse that.
    LookUp,
    Write,
    Connect,
    /// A program, which then failed.
    Run,
    Variable,
    /// Every variable at once.
    Environment,
}

impl Refusal {
    /// Whether the script would have got something without the confinement.
    pub(super) fn matters(&self, view: &View) -> bool {
        match self.tried {
            Attempt::Variable => env::var_os(&self.subject).is_some(),
            Attempt::Read => view.kind(&self.subject).is_some(),
            Attempt::LookUp => view.is_file(&self.subject),
            Attempt::Write | Attempt::Connect | Attempt::Run | Attempt::Environment => true,
        }
    }

    /// Whether it is of the environment, which is withheld whatever the files and the system are.
    pub(super) fn is_of_environment(&self) -> bool {
        matches!(self.tried, Attempt::Variable | Attempt::Environment)
    }

    /// What to add to the message of a failure that one of the `earlier` refusals may have caused.
    pub(super) fn hint(view: &View, earlier: &[Self]) -> String {
        let suspect = earlier.iter().find(|refusal| refusal.matters(view));
        suspect.map(|refusal| format!(" Before that, {refusal}.")).unwrap_or_default()
    }

    /// The doubt `{outcome}: {what it tried}. {the remedy}.`, at the line that tried it.
    pub(super) fn diagnostic(&self, view: &View, outcome: &str) -> Diagnostic {
        let code = if self.is_of_environment() { Code::WithheldVariable } else { Code::Confined };
        let mut diagnostic = Diagnostic::of(code, format!("{outcome}: {self}."));
        if let Some((file, line)) = &self.place {
            diagnostic.file = Some(view.display(file));
            diagnostic.line = has_source_lines(file).then_some(*line);
        }
        diagnostic
    }
}

/// Whether Node's stack counts the lines of a file as it was written. TypeScript and JSON are compiled first.
pub(super) fn has_source_lines(script: &Path) -> bool {
    !paths::has_extension(script, &["ts", "mts", "cts", "tsx", "json"])
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const TRUST: &str = "Pass `--trust` if you trust this project";
        let subject = &self.subject;
        match self.tried {
            Attempt::Read | Attempt::LookUp => write!(
                f,
                "a script tried to read `{subject}`, which is outside the project. Pass `--allow DIR` for its folder, or `--trust`"
            ),
            Attempt::Write => write!(
                f,
                "a script tried to write `{subject}`, and may write only to its temporary folder. {TRUST}"
            ),
            Attempt::Connect if subject.is_empty() => {
                write!(f, "a script tried to open a socket, which it may not. {TRUST}")
            }
            Attempt::Connect => {
                write!(f, "a script tried to connect to `{subject}`, which it may not. {TRUST}")
            }
            Attempt::Run => write!(
                f,
                "a script ran `{subject}`, which failed, perhaps because it is confined too. {TRUST}"
            ),
            Attempt::Variable => write!(
                f,
                "a script reads the environment variable `{subject}`, which is set but withheld from it. Pass `--allow-env {subject}`"
            ),
            Attempt::Environment => write!(
                f,
                "a script reads all of `process.env`, most of which is withheld from it. Have it read each variable by name and pass `--allow-env NAME`, or pass `--trust`"
            ),
        }
    }
}
