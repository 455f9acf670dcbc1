//! Unpacking an npm tarball, which may come from anyone.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use flate2::read::GzDecoder;
use stylescope_analysis::Error;
use stylescope_project::Code;
use stylescope_project::limits::{MAX_BYTES, MAX_DEPTH, MAX_MEGABYTES};
use tar::{Archive, Entry, EntryType};

const MAX_UNPACKED_MEGABYTES: u64 = 512;
const MAX_ENTRIES: usize = 100_000;

/// The paths of a tarball's files, relative to the package and with `/`.
#[derive(Debug, Default)]
pub(crate) struct Contents(BTreeSet<String>);

impl Contents {
    pub(crate) fn iter(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(String::as_str)
    }

    /// Whether `path` is one of the files, or a folder that holds one.
    pub(crate) fn has(&self, path: &str) -> bool {
        let folder = format!("{path}/");
        self.0.contains(path)
            || self.0.range(folder.clone()..).next().is_some_and(|file| file.starts_with(&folder))
    }
}

/// Unpacks into `folder` as npm does: without the first part of each path, and without links.
#[expect(clippy::disallowed_methods, reason = "a tarball is bytes, and no file of a project")]
pub(crate) fn unpack(tarball: &Path, folder: &Path) -> Result<Contents, Error> {
    let unreadable = |error: io::Error| {
        let message = format!(
            "`{}` cannot be unpacked: {error}. Name a package's folder, or a `.tgz` that `npm pack` made.",
            tarball.display()
        );
        Error::of(Code::InvalidTarball, message)
    };
    let stream = GzDecoder::new(File::open(tarball).map_err(unreadable)?);
    let mut archive = Archive::new(stream.take(MAX_UNPACKED_MEGABYTES << 20));
    let mut contents = Contents::default();
    let outcome = archive.entries().and_then(|entries| {
        for (index, entry) in entries.enumerate() {
            let mut entry = entry?;
            match admit(&entry, index) {
                Ok(Some(path)) => {
                    let target = folder.join(&path);
                    fs::create_dir_all(target.parent().unwrap_or(folder))?;
                    io::copy(&mut entry, &mut File::create(target)?)?;
                    contents.0.insert(path);
                }
                Ok(None) => {}
                Err(refusal) => return Ok(Err(refusal)),
            }
        }
        Ok(Ok(contents))
    });
    if archive.into_inner().limit() == 0 {
        return Err(refusal(
            Code::TooLarge,
            &format!("it unpacks past {MAX_UNPACKED_MEGABYTES} MB"),
        ));
    }
    outcome.map_err(unreadable)?
}

/// Where an entry goes in the package, if it is a file.
fn admit(entry: &Entry<'_, impl Read>, index: usize) -> Result<Option<String>, Error> {
    let name = String::from_utf8_lossy(&entry.path_bytes()).into_owned();
    let outside =
        |what: String| refusal(Code::OutsideRoot, &format!("{what} leads outside the package"));
    let parts: Vec<&str> = parts_of(&name).collect();
    if is_absolute(&name) || parts.iter().any(|part| *part == ".." || is_absolute(part)) {
        return Err(outside(format!("the path `{name}`")));
    }
    if index >= MAX_ENTRIES {
        return Err(refusal(Code::TooLarge, &format!("it has over {MAX_ENTRIES} entries")));
    }
    if parts.len() > MAX_DEPTH {
        return Err(refusal(Code::TooDeep, &format!("its folders nest past {MAX_DEPTH} levels")));
    }
    if entry.size() > MAX_BYTES as u64 {
        return Err(refusal(
            Code::TooLarge,
            &format!("`{name}` is larger than {MAX_MEGABYTES} MB"),
        ));
    }

    let kind = entry.header().entry_type();
    if let (EntryType::Symlink | EntryType::Link, Some(target)) = (kind, entry.link_name_bytes()) {
        let target = String::from_utf8_lossy(&target);
        // A symbolic link starts at its own folder, and a hard one at the top of the archive.
        let start = if kind == EntryType::Symlink { parts.len().saturating_sub(1) } else { 0 };
        if is_absolute(&target) || climbs_out(start, &target) {
            return Err(outside(format!("the link `{name}`, to `{target}`,")));
        }
    }
    let is_file = matches!(kind, EntryType::Regular | EntryType::Continuous);
    Ok((is_file && parts.len() > 1).then(|| parts[1..].join("/")))
}

/// Both separators count, so that a tarball gets one verdict on every platform.
fn parts_of(path: &str) -> impl Iterator<Item = &str> {
    path.split(['/', '\\']).filter(|part| !matches!(*part, "" | "."))
}

fn is_absolute(path: &str) -> bool {
    matches!(path.as_bytes(), [b'/' | b'\\', ..] | [b'a'..=b'z' | b'A'..=b'Z', b':', ..])
}

/// Whether `way` leaves the package from `depth`, where 1 is the package's own folder.
fn climbs_out(depth: usize, way: &str) -> bool {
    let step = |depth: usize, part| match part {
        ".." => depth.checked_sub(1).filter(|&depth| depth > 0),
        _ => Some(depth + 1),
    };
    parts_of(way).try_fold(depth, step).is_none()
}

fn refusal(code: Code, reason: &str) -> Error {
    Error::of(code, format!("The tarball is refused: {reason}."))
}
