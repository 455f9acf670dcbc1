//! What holds on this system.

use super::{kernel, permissions};
use crate::View;
use crate::process::program::NodeProgram;

/// What this system enforces on a confined script, beside the filtered environment.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
#[expect(clippy::struct_excessive_bools, reason = "a system may have any of them")]
pub struct Enforcement {
    /// Whether Landlock holds its reads and writes. Else only Node's permissions do.
    pub has_landlock: bool,
    /// Whether Landlock also keeps it from signalling other processes, as it does from Linux 6.12.
    pub has_signal_scope: bool,
    /// Whether a seccomp filter refuses it every socket.
    pub has_seccomp: bool,
    /// Whether Node's permissions stand in, and have a say over connections, as they do from Node 25.
    pub has_network_permission: bool,
}

impl Enforcement {
    /// Finds out by trying.
    pub fn probe(view: &View, node: &NodeProgram) -> Self {
        let support = kernel::support();
        Self {
            has_landlock: support.has_landlock,
            has_signal_scope: support.has_signal_scope,
            has_seccomp: support.has_seccomp,
            has_network_permission: !support.has_landlock
                && node.describe(view).is_ok_and(|it| permissions::cover_network(&it.flags)),
        }
    }
}
