//! What the kernel enforces. Only Linux lets a process confine its child without privileges or unsafe code.
//!
//! Landlock and seccomp bind the thread that asks for them, and whatever that starts. So a thread of
//! its own binds itself, starts the child and ends, before the child is given any script.

#[cfg(target_os = "linux")]
mod files;
#[cfg(target_os = "linux")]
mod system_calls;

use std::io;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};

/// What this kernel can do.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Support {
    pub(super) has_landlock: bool,
    pub(super) has_signal_scope: bool,
    pub(super) has_seccomp: bool,
}

#[cfg(target_os = "linux")]
pub(super) fn support() -> Support {
    use landlock::ABI;
    static SUPPORT: std::sync::LazyLock<Support> = std::sync::LazyLock::new(|| {
        let probe = || {
            let abi = files::restrict(&[], None).unwrap_or(ABI::Unsupported);
            Ok(Support {
                has_landlock: abi >= ABI::V1,
                has_signal_scope: abi >= ABI::V6,
                has_seccomp: system_calls::restrict().is_ok(),
            })
        };
        on_own_thread(probe).unwrap_or_default()
    });
    *SUPPORT
}

/// Starts `command` under all that the kernel supports. If any of that fails, nothing starts.
#[cfg(target_os = "linux")]
pub(super) fn spawn(
    command: &mut Command,
    readable: &[PathBuf],
    writable: Option<&Path>,
) -> io::Result<Child> {
    let support = support();
    // Node does not start if it is refused OpenSSL's settings.
    command.env("OPENSSL_CONF", "/dev/null");
    on_own_thread(|| {
        if support.has_landlock {
            // Root's capabilities would get round Landlock's guard on other processes.
            system_calls::drop_capabilities()?;
            files::restrict(readable, writable).map_err(io::Error::other)?;
        }
        if support.has_seccomp {
            system_calls::restrict().map_err(io::Error::other)?;
        }
        command.spawn()
    })
}

#[cfg(target_os = "linux")]
fn on_own_thread<T: Send>(work: impl FnOnce() -> io::Result<T> + Send) -> io::Result<T> {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().spawn_scoped(scope, work)?;
        thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

#[cfg(not(target_os = "linux"))]
pub(super) fn support() -> Support {
    Support::default()
}

#[cfg(not(target_os = "linux"))]
pub(super) fn spawn(command: &mut Command, _: &[PathBuf], _: Option<&Path>) -> io::Result<Child> {
    command.spawn()
}
