//! The crates as `cargo publish` would upload them, built and run away from the checkout.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use flate2::read::GzDecoder;
use serde_json::Value;
use stylescope_testkit::{fixture, workspace};
use toml_edit::{DocumentMut, InlineTable, value};

use super::layouts::Layout;
use super::{DESIGN_SYSTEM, agreement, passed};
use crate::Result;
use crate::dist::{LICENSE_FILES, npm_pack};
use crate::shell::{self, cargo};

pub(super) fn check() -> Result {
    let metadata = shell::read(cargo().args(["metadata", "--no-deps", "--format-version", "1"]))?;
    let metadata: Value = serde_json::from_str(&metadata)?;
    let target =
        Path::new(metadata["target_directory"].as_str().ok_or("cargo has no target folder")?);
    let packages = metadata["packages"].as_array().into_iter().flatten();
    let published = packages.filter(|package| package["publish"].is_null());
    let names: Vec<&str> = published.filter_map(|package| package["name"].as_str()).collect();

    // Cargo's own verification would build each crate's dependencies anew.
    let selection = names.iter().flat_map(|name| ["--package", name]);
    shell::run(
        cargo()
            .args(["package", "--no-verify", "--allow-dirty", "--exclude-lockfile"])
            .args(selection),
    )?;
    let outside = tempfile::tempdir()?;
    for name in &names {
        unpack(&target.join("package"), name, outside.path())?;
    }
    write_workspace(&names, outside.path())?;
    let Built { binary, examples } = build(outside.path(), target)?;

    // Nothing that was beside the sources can now be read at run time.
    outside.close()?;
    let empty = tempfile::tempdir()?;
    for example in &examples {
        shell::read(Command::new(example).current_dir(empty.path()))?;
    }
    passed(&format!("{} examples run, built from the archives alone.", examples.len()));

    let alone = empty.path().join(binary.file_name().unwrap_or_default());
    fs::copy(&binary, &alone)?;
    let app =
        Layout::Npm.install(DESIGN_SYSTEM, &npm_pack(&fixture(DESIGN_SYSTEM), empty.path())?)?;
    agreement::check_main_job(&alone, &app.root)?;
    agreement::check_elements(&alone)?;
    passed(
        "The binary from the archives does the main job and checks an edit, with no file beside it.",
    );
    Ok(())
}

fn folder_of(name: &str) -> String {
    format!("{name}-{}", env!("CARGO_PKG_VERSION"))
}

fn unpack(archives: &Path, name: &str, outside: &Path) -> Result {
    let file = File::open(archives.join(format!("{}.crate", folder_of(name))))?;
    let mut archive = tar::Archive::new(GzDecoder::new(file));
    // An archive's files all have one old date, by which cargo would take an earlier build for fresh.
    archive.set_preserve_mtime(false);
    archive.unpack(outside)?;
    for license in LICENSE_FILES {
        let packed = fs::read(outside.join(folder_of(name)).join(license)).ok();
        if packed != Some(fs::read(workspace().join(license))?) {
            return Err(format!("the archive of {name} lacks {license}").into());
        }
    }
    Ok(())
}

/// A workspace in which the archives stand in for the registry. With this one's profiles and lock
/// file, it reuses the dependencies that are already built.
fn write_workspace(names: &[&str], outside: &Path) -> Result {
    let ours: DocumentMut = fs::read_to_string(workspace().join("Cargo.toml"))?.parse()?;
    let mut theirs: DocumentMut =
        "[workspace]\nmembers = ['stylescope-*']\n[patch.crates-io]".parse()?;
    theirs["workspace"]["resolver"] = ours["workspace"]["resolver"].clone();
    theirs["profile"] = ours["profile"].clone();
    for name in names {
        theirs["patch"]["crates-io"][name] =
            value(InlineTable::from_iter([("path", folder_of(name))]));
    }
    fs::write(outside.join("Cargo.toml"), theirs.to_string())?;
    fs::copy(workspace().join("Cargo.lock"), outside.join("Cargo.lock"))?;
    Ok(())
}

struct Built {
    binary: PathBuf,
    examples: Vec<PathBuf>,
}

fn build(outside: &Path, target: &Path) -> Result<Built> {
    let mut cargo = cargo();
    cargo.args([
        "build",
        "--workspace",
        "--bins",
        "--examples",
        "--message-format",
        "json-render-diagnostics",
    ]);
    cargo.arg("--manifest-path").arg(outside.join("Cargo.toml")).arg("--target-dir").arg(target);
    let messages: Vec<Value> = shell::read(&mut cargo)?
        .lines()
        .filter_map(|line| serde_json::from_str(line).ok())
        .collect();
    let programs = |kind: &'static str| {
        let of_kind = messages.iter().filter(move |message| message["target"]["kind"][0] == kind);
        of_kind.filter_map(|message| Some(PathBuf::from(message["executable"].as_str()?)))
    };
    let examples: Vec<PathBuf> = programs("example").collect();
    match programs("bin").next() {
        Some(binary) if !examples.is_empty() => Ok(Built { binary, examples }),
        _ => Err("the archives lack the binary or the examples".into()),
    }
}
