//! Holding reads and writes to some folders, with [Landlock](https://docs.kernel.org/userspace-api/landlock.html).

use std::path::{Path, PathBuf};

use landlock::{
    ABI, Access, AccessFs, LandlockStatus, Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetError,
    Scope, path_beneath_rules,
};

/// An older kernel enforces the part of it that it knows.
const NEWEST: ABI = ABI::V6;

/// The system's programs and libraries, and what a process needs to start.
const SYSTEM: [&str; 24] = [
    "/bin",
    "/lib",
    "/lib32",
    "/lib64",
    "/sbin",
    "/usr/bin",
    "/usr/lib",
    "/usr/lib32",
    "/usr/lib64",
    "/usr/libexec",
    "/usr/local/bin",
    "/usr/local/lib",
    "/usr/sbin",
    "/usr/share",
    "/gnu/store",
    "/nix/store",
    "/snap",
    "/home/linuxbrew/.linuxbrew/Cellar",
    "/home/linuxbrew/.linuxbrew/etc/ld.so.cache",
    "/etc/ld.so.cache",
    "/etc/localtime",
    "/dev/random",
    "/dev/urandom",
    "/dev/zero",
];

/// Binds the calling thread, and gives the version of Landlock that does it.
pub(super) fn restrict(readable: &[PathBuf], writable: Option<&Path>) -> Result<ABI, RulesetError> {
    let (read, all) = (AccessFs::from_read(NEWEST), AccessFs::from_all(NEWEST));
    let status = Ruleset::default()
        .handle_access(all)?
        .scope(Scope::from_all(NEWEST))?
        .create()?
        .add_rules(path_beneath_rules(SYSTEM, read))?
        .add_rules(path_beneath_rules(readable, read))?
        // The compiler of `sass-embedded` needs `/proc/self/maps`, and a rule cannot name `self`.
        // Landlock still guards the environment, memory and open files of other processes.
        .add_rules(path_beneath_rules(["/proc"], AccessFs::ReadFile))?
        .add_rules(path_beneath_rules(["/dev/null"], all))?
        .add_rules(path_beneath_rules(writable, all & !(AccessFs::MakeBlock | AccessFs::MakeChar)))?
        .restrict_self()?;
    Ok(match status.landlock {
        LandlockStatus::Available { effective_abi, .. } => effective_abi,
        LandlockStatus::NotEnabled | LandlockStatus::NotImplemented => ABI::Unsupported,
    })
}
