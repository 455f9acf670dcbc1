//! Paths as text, without asking the file system.

use std::borrow::Cow;
use std::path::{Component, Path, PathBuf};

/// Removes `.` and `..` from a path that starts at a file-system root.
pub fn normalize(path: &Path) -> PathBuf {
    let mut normal = PathBuf::with_capacity(path.as_os_str().len());
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir => _ = normal.pop(),
            other => normal.push(other),
        }
    }
    normal
}

/// The way from `folder` to `path`, with `/` on every platform.
pub fn relative(path: &Path, folder: &Path) -> String {
    let way = match path.strip_prefix(folder) {
        Ok(inside) => Cow::from(inside),
        Err(_) => pathdiff::diff_paths(path, folder).map_or(path.into(), Cow::from),
    };
    match way.to_string_lossy() {
        text if text.is_empty() => ".".to_owned(),
        text => text.replace(std::path::MAIN_SEPARATOR, "/"),
    }
}

/// The last part of a path, or nothing.
pub fn file_name(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}

/// Whether the path ends in one of `extensions` (written without the dot), in any case.
pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension()
        .is_some_and(|found| extensions.iter().any(|wanted| found.eq_ignore_ascii_case(wanted)))
}

/// Whether the path leads through a `node_modules` folder.
pub fn is_installed(path: &Path) -> bool {
    path.iter().any(|part| part == "node_modules")
}

/// The `DIR` of `DIR/node_modules/name` or `DIR/node_modules/@scope/name`.
pub(crate) fn installer_of(package: &Path) -> Option<&Path> {
    let is_scope = |folder: &Path| file_name(folder).starts_with('@');
    let parent = package.parent().filter(|_| !is_scope(package))?;
    let modules = if is_scope(parent) { parent.parent()? } else { parent };
    modules.parent().filter(|_| file_name(modules) == "node_modules")
}

/// The name of the installed package that holds a path.
pub fn package_of(path: &Path) -> Option<&str> {
    let (_, inside) = path.to_str()?.rsplit_once("node_modules")?;
    let inside = inside.get(1..)?;
    let end =
        inside.match_indices(std::path::is_separator).nth(usize::from(inside.starts_with('@')));
    Some(&inside[..end.map_or(inside.len(), |(at, _)| at)])
}
