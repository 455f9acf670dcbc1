//! Real Chromium, as the judge of what CSS means.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

use crate::Site;

const PAGE: &str = "evaluate.html";

/// What to do where Chromium is missing.
pub const INSTALL_HINT: &str =
    "install Chromium (Debian: sudo apt-get install chromium), or name it in CHROMIUM";

/// The browser's program: `$CHROMIUM`, else one on the path.
pub fn find() -> Option<PathBuf> {
    match std::env::var_os("CHROMIUM") {
        Some(named) => which::which(named).ok(),
        None => ["chromium", "chromium-browser", "google-chrome"]
            .into_iter()
            .find_map(|name| which::which(name).ok()),
    }
}

/// Runs `script`, the body of an async function of `input`, in an empty page, and gives what it returns.
///
/// Starting the browser costs far more than a script, so put many cases in one. The page is in
/// standards mode and may read `file:` URLs; an `<iframe>` gives a case its own document and viewport.
pub fn evaluate(script: &str, input: &Value) -> Value {
    let folder = tempfile::tempdir().expect("a temporary folder can be made");
    write_page(folder.path(), script, input);
    let page = url::Url::from_file_path(folder.path().join(PAGE)).expect("the path is absolute");
    open(page.as_str())
}

/// As [`evaluate`], in a page that is added to `site`, so that the script may look into its other pages.
pub fn evaluate_on(site: &Site, script: &str, input: &Value) -> Value {
    write_page(&site.folder, script, input);
    open(&site.url(PAGE))
}

fn write_page(folder: &Path, script: &str, input: &Value) {
    let write = |name: &str, text: &str| {
        fs::write(folder.join(name), text).expect("the folder is writable");
    };
    write(PAGE, "<!doctype html><meta charset=utf-8><body><script src=evaluate.js></script>");
    write(
        "evaluate.js",
        &format!(
            "(async (input) => {{\n{script}\n}})(JSON.parse({input}))
              .then((value) => ({{ value }}), (error) => ({{ error: String(error.stack ?? error) }}))
              .then((result) => {{
                const safe = JSON.stringify(result).replace(/[^ -~]|[<>&]/g, (c) => '\\\\u' + c.charCodeAt(0).toString(16).padStart(4, '0'));
                document.documentElement.replaceChildren(Object.assign(document.createElement('output'), {{ textContent: safe }}));
              }});",
            input = Value::from(input.to_string())
        ),
    );
}

/// What the page at `address` comes to.
fn open(address: &str) -> Value {
    let folder = tempfile::tempdir().expect("a temporary folder can be made");

    let mut command =
        Command::new(find().unwrap_or_else(|| panic!("this needs Chromium: {INSTALL_HINT}")));
    command.args([
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-sync",
    ]);
    command.args([
        "--disable-background-networking",
        "--disable-component-update",
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    ]);
    command.args([
        "--allow-file-access-from-files",
        "--window-size=1280,800",
        "--virtual-time-budget=600000",
        "--dump-dom",
    ]);
    command.arg(format!("--user-data-dir={}", folder.path().join("profile").display()));
    #[cfg(unix)]
    if std::os::unix::fs::MetadataExt::uid(&folder.path().metadata().expect("the folder exists"))
        == 0
    {
        command.arg("--no-sandbox");
    }
    let output = command.arg(address).output().expect("Chromium starts");

    let dom = String::from_utf8_lossy(&output.stdout);
    let json = dom.split_once("<output>").and_then(|(_, rest)| rest.split_once("</output>"));
    let (json, _) = json.unwrap_or_else(|| {
        panic!(
            "the script did not parse, or did not finish:\n{dom}\n{}",
            String::from_utf8_lossy(&output.stderr)
        )
    });
    let mut result: Value = serde_json::from_str(json).expect("the page wrote JSON");
    assert!(result["error"].is_null(), "the script threw: {}", result["error"]);
    result["value"].take()
}
