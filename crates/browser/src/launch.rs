//! Starts a headless Chromium that cannot outlive us.

use std::env;
use std::ffi::OsString;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;

use tempfile::TempDir;
use url::Url;

use crate::deadline::{Deadline, TICK};
use crate::error::Error;

const PROGRAMS: [&str; 9] = [
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "microsoft-edge",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    r"C:\Program Files\Google\Chrome\Application\chrome.exe",
    r"C:\Program Files (x86)\Microsoft\Edge\Application\msedge.exe",
];

const SWITCHES: [&str; 14] = [
    "--headless",
    "--remote-debugging-port=0",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-extensions",
    "--disable-gpu",
    "--disable-dev-shm-usage",
    "--hide-scrollbars",
    "--mute-audio",
    "--password-store=basic",
    "--use-mock-keychain",
    // A desktop's mouse, without which `@media (hover: hover)` does not match.
    "--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4",
];

/// Runs the browser until stdin closes, as it does however we end. Then it ends its own process group, which
/// is the browser's, and removes the profile.
#[cfg(unix)]
const WATCHDOG: &str = r#"
profile=$1; shift
"$@" </dev/null &
exec 2>/dev/null
trap '' TERM
read -r _
kill -KILL $!; kill -TERM 0; wait
rm -rf "$profile" || { sleep 1; rm -rf "$profile"; }
"#;

/// A running browser. Dropping it ends the browser and removes its profile.
#[derive(Debug)]
pub(crate) struct Browser {
    child: Child,
    _profile: TempDir,
}

impl Browser {
    /// The browser, and the address of its debugger.
    pub(crate) fn launch(switches: &[String], deadline: &Deadline) -> Result<(Self, Url), Error> {
        deadline.begin("starting");
        let failed = |error: std::io::Error| Error::NotStarted(error.to_string());
        let program = find()?;
        let profile = TempDir::with_prefix("stylescope-").map_err(failed)?;
        let mut data_dir = OsString::from("--user-data-dir=");
        data_dir.push(profile.path());
        let mut child = command(&program, profile.path())
            .args(SWITCHES)
            .args(switches)
            .arg(data_dir)
            .arg("about:blank")
            .envs(["TMPDIR", "BREAKPAD_DUMP_LOCATION"].map(|name| (name, profile.path())))
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::piped())
            .spawn()
            .map_err(failed)?;

        let (sender, lines) = mpsc::channel();
        let log = child.stderr.take().map(BufReader::new);
        // Reads to the end even when nobody listens, so that the browser never blocks on its log.
        thread::spawn(move || {
            for line in log.into_iter().flat_map(BufRead::lines).map_while(Result::ok) {
                sender.send(line).ok();
            }
        });
        let browser = Self { child, _profile: profile };
        let mut last = "it ended without a word".to_owned();
        loop {
            deadline.check()?;
            match lines.recv_timeout(TICK) {
                Ok(line) => match line.strip_prefix("DevTools listening on ").map(Url::parse) {
                    Some(Ok(address)) => return Ok((browser, address)),
                    _ if line.trim().is_empty() => {}
                    _ => last = line,
                },
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return Err(Error::NotStarted(last)),
            }
        }
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        if cfg!(not(unix)) {
            self.child.kill().ok();
        }
        // Closes stdin first.
        self.child.wait().ok();
    }
}

pub(crate) fn find() -> Result<PathBuf, Error> {
    match env::var_os("CHROMIUM").filter(|named| !named.is_empty()) {
        Some(named) => which::which(&named).map_err(|_| {
            Error::NoBrowser(format!("CHROMIUM is `{}`, which is no program", named.display()))
        }),
        None => (PROGRAMS.iter().find_map(|program| which::which(program).ok())).ok_or_else(|| {
            Error::NoBrowser("No Chromium is on PATH or in its usual place".to_owned())
        }),
    }
}

#[cfg(unix)]
fn command(program: &Path, profile: &Path) -> Command {
    use std::os::unix::fs::MetadataExt;
    use std::os::unix::process::CommandExt;

    let mut command = Command::new("/bin/sh");
    command.args(["-c", WATCHDOG, "sh"]).arg(profile).arg(program).process_group(0);
    // We have just made the profile, so its owner is our user. Chromium has no sandbox for root.
    if profile.metadata().is_ok_and(|folder| folder.uid() == 0) {
        command.arg("--no-sandbox");
    }
    command
}

#[cfg(not(unix))]
fn command(program: &Path, _profile: &Path) -> Command {
    Command::new(program)
}
