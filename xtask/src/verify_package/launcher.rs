//! The packages of `cargo xtask dist`, installed in an empty folder.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Value, json};
use stylescope_testkit::{Client, Scratch, fixture};

use super::layouts::npm_install;
use super::{DESIGN_SYSTEM, expect, passed};
use crate::dist::{self, Platform, npm_pack, read_json};
use crate::{Result, shell};

/// The whole of a library's own server, as docs/verify-package.md gives it.
const LIBRARY_BIN: &str = r#"#!/usr/bin/env node
import { serveLibrary } from "stylescope";

serveLibrary(new URL("..", import.meta.url));
"#;

pub(super) fn check(binary: &Path) -> Result {
    let (out, host) = (tempfile::tempdir()?, Platform::host()?);
    let mut tarballs = dist::pack(&[(host, binary.to_path_buf())], None, out.path())?;
    tarballs.push(library_with_server(out.path())?);
    let app = Scratch::new(&[
        ("package.json", "{}"),
        ("own.scss", "@mixin own {}"),
        (".gitignore", "node_modules\n"),
    ]);
    // As in any real application, git ignores the folder that the library's server is about.
    shell::read(Command::new("git").args(["init", "--quiet"]).current_dir(app.root()))?;
    npm_install(app.root(), &tarballs.iter().map(PathBuf::as_path).collect::<Vec<_>>())?;
    let npx = |arguments: &[&str]| -> Result<Command> {
        let mut npx = Command::new(which::which("npx")?);
        npx.args(["--offline", "--no-install"]).args(arguments).current_dir(app.root());
        Ok(npx)
    };

    let mut server = Client::spawn(&mut npx(&["stylescope", "serve"])?);
    let version = read_json(&out.path().join("server.json"))?["version"].take();
    expect(
        "the server's version",
        &server.initialize("2025-11-25")["serverInfo"]["version"],
        &version,
    )?;
    expect(
        "the project's mixin",
        &server.call("get_mixin", json!({"name": "own"}))["name"],
        &"own".into(),
    )?;
    expect("the status once the input closes", &server.close().code().into(), &0.into())?;
    let misuse = npx(&["stylescope", "no-such-command"])?.output()?;
    expect("the status of a misuse", &misuse.status.code().into(), &2.into())?;
    passed("`npx stylescope serve` answers an MCP client.");

    let mut server = Client::spawn(&mut npx(&["harbor-ui-mcp"])?);
    server.initialize("2025-11-25");
    expect(
        "the library's mixin",
        &server.call("get_mixin", json!({"name": "button"}))["name"],
        &"button".into(),
    )?;
    let mixins = server.call("list_mixins", json!({}));
    let mut checkout = Client::serve(binary, &fixture(DESIGN_SYSTEM), &[]);
    expect(
        "the number of mixins",
        &mixins["total"],
        &checkout.call("list_mixins", json!({}))["total"],
    )?;
    expect("what the library's server could not use", &mixins["diagnostics"], &Value::Null)?;
    let foreign = server.call("get_mixin", json!({"name": "own"}));
    expect("the application's mixin", &foreign["error"]["code"], &"not_found".into())?;
    server.close();
    passed("A library's own bin serves that library alone, inside a consumer's git repository.");

    let mut node = Command::new("node");
    node.args([
        "--import",
        "data:text/javascript,Object.defineProperty(process,'arch',{value:'mips'})",
    ]);
    expect_refusal(node.arg(app.path("node_modules/stylescope/bin.mjs")), "-mips, only for")?;
    fs::remove_dir_all(app.path("node_modules").join(host.package()))?;
    expect_refusal(&mut npx(&["stylescope"])?, "is not installed")?;
    passed("Without a binary, the launcher says what to do.");
    Ok(())
}

fn library_with_server(out: &Path) -> Result<PathBuf> {
    let library = Scratch::of_fixture(DESIGN_SYSTEM);
    let mut manifest = read_json(&library.path("package.json"))?;
    manifest["bin"] = json!({"harbor-ui-mcp": "bin/mcp.mjs"});
    manifest["dependencies"] = json!({"stylescope": env!("CARGO_PKG_VERSION")});
    manifest["devDependencies"] = json!({"sass": "^1"});
    library.write("package.json", manifest.to_string());
    library.write("bin/mcp.mjs", LIBRARY_BIN);
    npm_pack(library.root(), out)
}

fn expect_refusal(command: &mut Command, reason: &str) -> Result {
    let output = command.output()?;
    let message = String::from_utf8_lossy(&output.stderr);
    if output.status.code() == Some(1) && message.contains(reason) {
        return Ok(());
    }
    Err(format!("the launcher should have said `{reason}`, but gave {}: {message}", output.status)
        .into())
}
