//! The lines that a child sends to its parent.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::refusal::Refusal;

/// Starts each line that a child means for its parent. The project's own code may print other lines.
pub(super) const MARK: u8 = 0x1e;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum Message<Q, O> {
    /// A question, which waits for its answer.
    Ask(Q),
    /// The child is about to read this file or folder by itself. It waits for any unsaved text.
    Read(PathBuf),
    /// The child loads this file of an installed package.
    Loaded(PathBuf),
    /// The child has asked whether anything is at this path.
    LookedUp(PathBuf),
    /// The confinement refused something, and the script went on without it.
    Refused(Refusal),
    /// The result rests on something that no file shows, such as another program's output.
    Untracked,
    /// The result tells of an exception, whose cause may pass.
    Threw,
    Done(O),
    Failed(String),
    /// The script failed for what the confinement refused.
    Stopped(Refusal),
}
