//! Real Python packages, installed by name.

use std::fs;
use std::process::Command;

use crate::npm::locked_cache;

/// What to do where Python or pip is missing.
pub const INSTALL_HINT: &str =
    "install Python 3.10 or later, with pip (Debian: sudo apt-get install python3-pip)";

/// Whether Python and its pip are there.
pub fn is_available() -> bool {
    Command::new("python3")
        .args(["-m", "pip", "--version"])
        .output()
        .is_ok_and(|it| it.status.success())
}

/// Python, with a `package` that is written `name==version`. It is installed once, in the user's cache folder.
pub fn with(package: &str) -> Command {
    let (folder, _lock) = locked_cache(&package.replace("==", "-"));
    let done = folder.join(".installed");
    if !done.exists() {
        let install =
            ["-m", "pip", "install", "--only-binary", ":all:", "--upgrade", package, "--target"];
        let output = Command::new("python3")
            .args(install)
            .arg(&folder)
            .output()
            .unwrap_or_else(|_| panic!("this needs Python: {INSTALL_HINT}"));
        assert!(
            output.status.success(),
            "pip could not install {package}:\n{}",
            String::from_utf8_lossy(&output.stderr)
        );
        fs::write(done, package).expect("the cache folder is writable");
    }
    let mut python = Command::new("python3");
    python.env("PYTHONPATH", folder);
    python
}
