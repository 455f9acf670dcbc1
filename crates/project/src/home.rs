//! The folders that are too wide to be a project or a package.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

/// Whether a real path is the file system's root, or is or holds the user's home folder.
pub(crate) fn is_too_wide(real: &Path) -> bool {
    static HOME: LazyLock<Option<PathBuf>> =
        LazyLock::new(|| dunce::canonicalize(std::env::home_dir()?).ok());
    real.parent().is_none() || HOME.as_ref().is_some_and(|home| home.starts_with(real))
}
